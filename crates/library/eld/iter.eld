# Every `Iter` is a generator, and `for` is the one way to resume it. A lazy method checks its
# arguments when it is called, so one that has any to check hands the work to a second function.
#
# Each lazy method yields at the very end of its loop where it can. It then resumes where it starts,
# and needs no state when the optimiser inlines it.

impl<T> Iter<T> {
    ## The values inside each `Some` that `f` returns, up to the first `None`.
    fn from_fn(f: fn() -> Option<T>) -> Iter<T> {
        while let Some(item) = f() { yield item }
    }

    ## Takes the next element, or gives `None` from the end on.
    fn next(self) -> Option<T> {
        for item in self { return Some(item) }
        None
    }

    ## The next element, which the following `next` gives again.
    fn peek(self) -> Option<T> {
        for item in self {
            self._peeked = item
            self._has_peeked = true
            return Some(item)
        }
        None
    }

    ## What `f` returns for each element.
    fn map<U>(self, f: fn(T) -> U) -> Iter<U> {
        for item in self { yield f(item) }
    }

    ## The elements that pass the test.
    fn filter(self, test: fn(T) -> Bool) -> Iter<T> {
        for item in self {
            if test(item) { yield item }
        }
    }

    ## The values inside each `Some` that `f` returns.
    fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iter<U> {
        for item in self {
            if let Some(result) = f(item) { yield result }
        }
    }

    ## The iterators that `f` returns, end to end.
    fn flat_map<U>(self, f: fn(T) -> Iter<U>) -> Iter<U> {
        for item in self {
            for result in f(item) { yield result }
        }
    }

    ## At most the first `count` elements.
    fn take(self, count: Int) -> Iter<T> { self._take(List::_checked_count(count)) }

    ## The elements after the first `count`.
    fn skip(self, count: Int) -> Iter<T> { self._skip_and_step(List::_checked_count(count), 1) }

    ## The first element and every `step`th after it. The step must be positive.
    fn step_by(self, step: Int) -> Iter<T> {
        Range::_check_step(step)
        self._skip_and_step(0, step)
    }

    ## The elements before the first that fails the test. That one is taken too, and dropped.
    fn take_while(self, test: fn(T) -> Bool) -> Iter<T> {
        for item in self {
            if !test(item) { return }
            yield item
        }
    }

    ## The elements from the first that fails the test on.
    fn skip_while(self, test: fn(T) -> Bool) -> Iter<T> {
        let mut is_skipping = true
        for item in self {
            if is_skipping && test(item) { continue }
            is_skipping = false
            yield item
        }
    }

    ## Each element after its index.
    fn enumerate(self) -> Iter<(Int, T)> {
        let mut index = 0
        for item in self {
            let pair = (index, item)
            index = index.wrapping_add(1)
            yield pair
        }
    }

    ## Pairs of an element of each, up to the end of the shorter. This one is asked first.
    fn zip<U>(self, other: Iter<U>) -> Iter<(T, U)> {
        for left in self {
            let Some(right) = other.next() else { return }
            yield (left, right)
        }
    }

    ## Its elements, and then those of `other`.
    fn chain(self, other: Iter<T>) -> Iter<T> {
        for item in self { yield item }
        for item in other { yield item }
    }

    ## The elements in lists of `size`. The last may be shorter.
    fn chunks(self, size: Int) -> Iter<List<T>> { self._chunks(List::_checked_size(size)) }

    ## Every run of `size` neighbouring elements, each in a new list.
    fn windows(self, size: Int) -> Iter<List<T>> { self._windows(List::_checked_size(size)) }

    ## The elements that are left.
    fn to_list(self) -> List<T> {
        let items: List<T> = []
        for item in self { items.push(item) }
        items
    }

    ## The values inside each `Ok` that `f` returns, or else its first `Err`, where it stops.
    fn try_map<U, E>(self, f: fn(T) -> Result<U, E>) -> Result<List<U>, E> {
        let results: List<U> = []
        for item in self { results.push(f(item)?) }
        Ok(results)
    }

    ## Combines the elements from the left: `f` takes the value so far and the next element.
    fn fold<A>(self, initial: A, f: fn(A, T) -> A) -> A {
        let mut value = initial
        for item in self { value = f(value, item) }
        value
    }

    ## Like `fold`, with the first element as the initial value.
    fn reduce(self, f: fn(T, T) -> T) -> Option<T> {
        let mut result: Option<T> = None
        for item in self {
            result = match result {
                Some(value) => Some(f(value, item))
                None => Some(item)
            }
        }
        result
    }

    ## How many elements pass the test, or with no test how many there are.
    fn count(self, test: fn(T) -> Bool = |_| true) -> Int {
        let mut count = 0
        for item in self {
            if test(item) { count += 1 }
        }
        count
    }

    ## Whether some element passes the test. It stops at the first that does.
    fn any(self, test: fn(T) -> Bool) -> Bool {
        for item in self {
            if test(item) { return true }
        }
        false
    }

    ## Whether every element passes the test. It stops at the first that does not.
    fn all(self, test: fn(T) -> Bool) -> Bool { !self.any(|item| !test(item)) }

    ## The first element that passes the test.
    fn find(self, test: fn(T) -> Bool) -> Option<T> {
        for item in self {
            if test(item) { return Some(item) }
        }
        None
    }

    ## How many elements come before the first that passes the test.
    fn position(self, test: fn(T) -> Bool) -> Option<Int> {
        for (index, item) in self.enumerate() {
            if test(item) { return Some(index) }
        }
        None
    }

    ## The element with the least key, and the first among ties.
    fn min_by_key<K: Ord>(self, key: fn(T) -> K) -> Option<T> {
        self._best_by_key(key, |candidate, best| _less(candidate, best))
    }

    ## The element with the greatest key, and the last among ties.
    fn max_by_key<K: Ord>(self, key: fn(T) -> K) -> Option<T> {
        self._best_by_key(key, |candidate, best| !_less(candidate, best))
    }

    ## The last element.
    fn last(self) -> Option<T> { self.fold(None, |_, item| Some(item)) }

    ## The elements as `print` shows each, with the separator between them.
    fn join(self, separator: String) -> String {
        let joiner = List::_joiner(separator, 0)
        for item in self { joiner._add(f"{item}") }
        joiner._finish()
    }

    fn _take(self, mut left: Int) -> Iter<T> {
        if left == 0 { return }
        for item in self {
            yield item
            left = left.wrapping_sub(1)
            if left == 0 { return }
        }
    }

    fn _skip_and_step(self, mut to_skip: Int, step: Int) -> Iter<T> {
        for item in self {
            if to_skip > 0 {
                to_skip -= 1
            } else {
                to_skip = step - 1
                yield item
            }
        }
    }

    fn _chunks(self, size: Int) -> Iter<List<T>> {
        let mut chunk: List<T> = []
        for item in self {
            chunk.push(item)
            if chunk.len() == size {
                let full = chunk
                chunk = []
                yield full
            }
        }
        if !chunk.is_empty() { yield chunk }
    }

    fn _windows(self, size: Int) -> Iter<List<T>> {
        let mut window: List<T> = []
        for item in self {
            window.push(item)
            if window.len() == size {
                let full = window
                # A few elements are quicker to push than to copy, as that needs no call of Rust.
                if size <= 4 {
                    window = []
                    for at in 1..size { window.push(full._get(at)) }
                } else {
                    window = full.copy()
                    window._remove_at(0)
                }
                yield full
            }
        }
    }

    fn _best_by_key<K>(self, key: fn(T) -> K, beats: fn(K, K) -> Bool) -> Option<T> {
        let keyed = self.map(|item| (key(item), item))
        let (_, best) = keyed.reduce(|best, next| if beats(next.0, best.0) { next } else { best })?
        Some(best)
    }
}

impl<T: Ord> Iter<T> {
    ## The least element, and the first among ties.
    fn min(self) -> Option<T> { self.reduce(|best, item| min(best, item)) }

    ## The greatest element, and the last among ties.
    fn max(self) -> Option<T> { self.reduce(|best, item| max(best, item)) }
}

impl<T: _Number> Iter<T> {
    ## The sum of `Int`s or `Float`s, which is zero if there are none.
    fn sum(self) -> T { self.fold(T::_from_int(0), |sum, item| sum + item) }
}

impl<T: _Number + Mul> Iter<T> {
    ## The product of `Int`s or `Float`s, which is one if there are none.
    fn product(self) -> T { self.fold(T::_from_int(1), |product, item| product * item) }
}

impl<T: Hash + Eq> Iter<T> {
    ## The distinct elements, in order of first appearance.
    fn to_set(self) -> Set<T> {
        let set: Set<T> = Set::new()
        for item in self { set._claim(item); }
        set
    }
}

impl<K: Hash + Eq, V> Iter<(K, V)> {
    ## A map of the pairs. A key that is repeated has its first place and its last value.
    fn to_map(self) -> Map<K, V> {
        let map: Map<K, V> = Map::new()
        for (key, value) in self { map._store(key, value) }
        map
    }
}
