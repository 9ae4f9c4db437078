# `for` checks the length in every iteration, so it is the way to walk a list while callbacks run.
#
# A run can stop at a loop, a call or an allocation, and here and in the other collections none of
# those comes between the first store of a change and the last. A function with no body is a call
# only if it is native, and `_move_last_to` and `_move_in_heap` are exempt.

impl<T> List<T> {
    ## An empty list, like `[]`.
    fn new() -> List<T> { [] }

    ## A list that holds `item` `count` times. A list, map, set or struct is shared, not copied.
    fn filled(count: Int, item: T) -> List<T> {
        let items: List<T> = List::_with_capacity(List::_checked_count(count))
        if count > 0 {
            items.push(item)
            items._repeat_first(count)
        }
        items
    }

    ## A list of what `make` returns for each index from 0 to `count - 1`.
    fn generate(count: Int, make: fn(Int) -> T) -> List<T> {
        let items: List<T> = List::_with_capacity(List::_checked_count(count))
        for index in 0..count { items.push(make(index)) }
        items
    }

    ## The number of elements.
    fn len(self) -> Int

    ## Whether it has no elements.
    fn is_empty(self) -> Bool { self.len() == 0 }

    ## Adds an element at the end.
    fn push(self, item: T)

    ## Removes and returns the last element.
    fn pop(self) -> Option<T> {
        if self.len() == 0 { return None }
        let last = self.len().wrapping_sub(1)
        let item = self._get(last)
        self._shrink(last)
        Some(item)
    }

    ## Adds an element at an index from 0 to the length, moving later ones up.
    fn insert(self, index: Int, item: T) {
        if index < 0 || index > self.len() {
            panic(f"cannot insert at index {index} in a list of length {self.len()}")
        }
        self.push(item)
        self._move_last_to(index)
    }

    ## Removes and returns the element at an index, moving later ones down.
    fn remove(self, index: Int) -> T {
        let item = self[index]
        self._remove_at(index)
        item
    }

    ## Removes every element.
    fn clear(self) { self._shrink(0) }

    ## Adds the elements of `other` at the end.
    fn extend(self, other: List<T>)

    ## Keeps at most the first `count` elements.
    fn truncate(self, count: Int) {
        if List::_checked_count(count) < self.len() { self._shrink(count) }
    }

    ## Exchanges the elements at two indexes.
    fn swap(self, i: Int, j: Int) {
        let (a, b) = (self[i], self[j])
        self._set(i, b)
        self._set(j, a)
    }

    ## The element at an index, or `None` if that is out of range.
    fn get(self, index: Int) -> Option<T> {
        if index >= 0 && index < self.len() { Some(self._get(index)) } else { None }
    }

    ## The first element.
    fn first(self) -> Option<T> { if self.len() == 0 { None } else { Some(self._get(0)) } }

    ## The last element.
    fn last(self) -> Option<T> {
        if self.len() == 0 { None } else { Some(self._get(self.len().wrapping_sub(1))) }
    }

    ## The index of the first element that passes the test.
    fn position(self, test: fn(T) -> Bool) -> Option<Int> {
        let mut index = 0
        while index < self.len() {
            if test(self._get(index)) { return Some(index) }
            index += 1
        }
        None
    }

    ## The elements, one at a time. Like `for`, it goes by index and sees changes to the list.
    fn iter(self) -> Iter<T> {
        let mut index = 0
        while index < self.len() {
            let item = self._get(index)
            index = index.wrapping_add(1)
            yield item
        }
    }

    ## A new list of the same elements, which are not copied themselves.
    fn copy(self) -> List<T> { self._sublist(0, self.len()) }

    ## Reverses the order, in place.
    fn reverse(self)

    ## Sorts in place by a comparison. Ties keep their order.
    fn sort_by(self, compare: fn(T, T) -> Ordering) { self._assign(self.sorted_by(compare)) }

    ## Sorts in place by a key, which is computed once for each element. Ties keep their order.
    fn sort_by_key<K: Ord>(self, key: fn(T) -> K) { self._assign(self.sorted_by_key(key)) }

    ## Removes, in place, the elements that fail the test.
    fn retain(self, test: fn(T) -> Bool) { self._assign(self.filter(test)) }

    ## The elements in the order of a comparison. Ties keep their order.
    fn sorted_by(self, compare: fn(T, T) -> Ordering) -> List<T> {
        std::_sort::_merge_sort(self.copy(), |a, b| compare(b, a) == Greater)
    }

    ## The elements in the order of a key, which is computed once for each. Ties keep their order.
    fn sorted_by_key<K: Ord>(self, key: fn(T) -> K) -> List<T> {
        let items = self.copy()
        let keys = items.map(key)
        let order = if keys._is_plain() {
            keys._plain_order()
        } else {
            let indexes = List::generate(keys.len(), |index| index)
            std::_sort::_merge_sort(indexes, |a, b| _less(keys._get(a), keys._get(b)))
        }
        order.map(|index| items._get(index))
    }

    ## What `f` returns for each element.
    fn map<U>(self, f: fn(T) -> U) -> List<U> {
        let results: List<U> = List::_with_capacity(self.len())
        for item in self { results.push(f(item)) }
        results
    }

    ## The elements that pass the test.
    fn filter(self, test: fn(T) -> Bool) -> List<T> {
        let kept: List<T> = []
        for item in self {
            if test(item) { kept.push(item) }
        }
        kept
    }

    ## The elements that pass the test, and then those that fail it.
    fn partition(self, test: fn(T) -> Bool) -> (List<T>, List<T>) {
        let passing: List<T> = []
        let failing: List<T> = []
        for item in self {
            if test(item) { passing.push(item) } else { failing.push(item) }
        }
        (passing, failing)
    }

    ## The elements that have each key. Keys and elements stay in order of appearance.
    fn group_by<K: Hash + Eq>(self, key: fn(T) -> K) -> Map<K, List<T>> {
        let groups: Map<K, List<T>> = Map::new()
        for item in self { groups.get_or_insert_with(key(item), || []).push(item) }
        groups
    }

    ## The values inside each `Some` that `f` returns.
    fn filter_map<U>(self, f: fn(T) -> Option<U>) -> List<U> {
        let results: List<U> = []
        for item in self {
            if let Some(result) = f(item) { results.push(result) }
        }
        results
    }

    ## The lists that `f` returns, end to end.
    fn flat_map<U>(self, f: fn(T) -> List<U>) -> List<U> {
        let results: List<U> = []
        for item in self { results.extend(f(item)) }
        results
    }

    ## The values inside each `Ok` that `f` returns, or else the first `Err`, at which it stops.
    fn try_map<U, E>(self, f: fn(T) -> Result<U, E>) -> Result<List<U>, E> {
        let results: List<U> = List::_with_capacity(self.len())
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
    fn reduce(self, f: fn(T, T) -> T) -> Option<T> { self.iter().reduce(f) }

    ## The first element that passes the test.
    fn find(self, test: fn(T) -> Bool) -> Option<T> {
        for item in self {
            if test(item) { return Some(item) }
        }
        None
    }

    ## Whether some element passes the test.
    fn any(self, test: fn(T) -> Bool) -> Bool {
        for item in self {
            if test(item) { return true }
        }
        false
    }

    ## Whether every element passes the test.
    fn all(self, test: fn(T) -> Bool) -> Bool {
        for item in self {
            if !test(item) { return false }
        }
        true
    }

    ## How many elements pass the test.
    fn count(self, test: fn(T) -> Bool) -> Int {
        let mut count = 0
        for item in self {
            if test(item) { count += 1 }
        }
        count
    }

    ## The element with the least key, and the first among ties.
    fn min_by_key<K: Ord>(self, key: fn(T) -> K) -> Option<T> {
        self._best_by_key(key, |candidate, best| _less(candidate, best))
    }

    ## The element with the greatest key, and the last among ties.
    fn max_by_key<K: Ord>(self, key: fn(T) -> K) -> Option<T> {
        self._best_by_key(key, |candidate, best| !_less(candidate, best))
    }

    ## Each element after its index.
    fn enumerate(self) -> List<(Int, T)> {
        List::generate(self.len(), |index| (index, self._get(index)))
    }

    ## Pairs of elements at the same index, up to the end of the shorter list.
    fn zip<U>(self, other: List<U>) -> List<(T, U)> {
        List::generate(min(self.len(), other.len()), |index| (self._get(index), other._get(index)))
    }

    ## At most the first `count` elements.
    fn take(self, count: Int) -> List<T> {
        self._sublist(0, min(List::_checked_count(count), self.len()))
    }

    ## The elements after the first `count`.
    fn skip(self, count: Int) -> List<T> {
        self._sublist(min(List::_checked_count(count), self.len()), self.len())
    }

    ## The elements before the first that fails the test.
    fn take_while(self, test: fn(T) -> Bool) -> List<T> {
        let taken: List<T> = []
        for item in self {
            if !test(item) { break }
            taken.push(item)
        }
        taken
    }

    ## The elements from the first that fails the test on.
    fn skip_while(self, test: fn(T) -> Bool) -> List<T> {
        match self.position(|item| !test(item)) {
            Some(index) => self.skip(index)
            None => []
        }
    }

    ## The elements from last to first.
    fn rev(self) -> List<T> {
        let last = self.len().wrapping_sub(1)
        List::generate(self.len(), |index| self._get(last.wrapping_sub(index)))
    }

    ## The first element and every `step`th after it. The step must be positive.
    fn step_by(self, step: Int) -> List<T> {
        Range::_check_step(step)
        List::generate(self._piece_count(step), |index| self._get(index.wrapping_mul(step)))
    }

    ## The list cut into pieces of `size` elements. The last may be shorter.
    fn chunks(self, size: Int) -> List<List<T>> {
        let len = self.len()
        List::generate(self._piece_count(List::_checked_size(size)), |index| {
            let start = index.wrapping_mul(size)
            self._sublist(start, start.wrapping_add(min(size, len.wrapping_sub(start))))
        })
    }

    ## Every run of `size` neighbouring elements.
    fn windows(self, size: Int) -> List<List<T>> {
        let count = max(self.len() - List::_checked_size(size) + 1, 0)
        List::generate(count, |start| self._sublist(start, start.wrapping_add(size)))
    }

    ## The elements as `print` shows each, with the separator between them.
    fn join(self, separator: String) -> String {
        if self._is_of_strings() { return self._join(separator) }
        let joiner = List::_joiner(separator, self.len())
        for item in self { joiner._add(f"{item}") }
        joiner._finish()
    }

    fn _piece_count(self, size: Int) -> Int {
        if self.is_empty() { 0 } else { (self.len() - 1) / size + 1 }
    }

    fn _best_by_key<K>(self, key: fn(T) -> K, beats: fn(K, K) -> Bool) -> Option<T> {
        let mut best: Option<T> = None
        let mut best_key: Option<K> = None
        for item in self {
            let item_key = key(item)
            if let Some(so_far) = best_key && !beats(item_key, so_far) { continue }
            (best, best_key) = (Some(item), Some(item_key))
        }
        best
    }

    fn _show(self, out: List<String>) {
        out.push("[")
        let mut is_first = true
        for item in self {
            if !is_first { out.push(", ") }
            is_first = false
            _show(item, out)
        }
        out.push("]")
    }

    fn _with_capacity(capacity: Int) -> List<T>
    fn _get(self, index: Int) -> T
    fn _set(self, index: Int, item: T)
    fn _shrink(self, len: Int)
    fn _slice(self, start: Int, end: Int) -> List<T>
    # A slice whose range is known to be in bounds, so the optimiser need not allow for a failure.
    fn _sublist(self, start: Int, end: Int) -> List<T>
    fn _concat(self, other: List<T>) -> List<T>
    fn _repeat_first(self, len: Int)
    fn _move_last_to(self, index: Int)
    fn _move_in_heap(self, from: Int, to: Int)
    fn _remove_at(self, index: Int)
    fn _assign(self, items: List<T>)

    # Whether `T` is an `Int`, `Float`, `Char`, `Bool` or `String`, or a tuple of those. The runtime
    # can sort such elements by their words alone.
    fn _is_plain(self) -> Bool

    fn _is_of_strings(self) -> Bool
    # Only for a list of strings.
    fn _join(self, separator: String) -> String
    fn _plain_sort(self)
    fn _plain_order(self) -> List<Int>
}

impl<T: Eq> List<T> {
    ## Whether some element equals `item`.
    fn contains(self, item: T) -> Bool {
        for candidate in self {
            if candidate == item { return true }
        }
        false
    }

    ## Removes, in place, each element that equals the one before it.
    fn dedup(self) {
        let kept: List<T> = []
        for item in self {
            if kept.last() != Some(item) { kept.push(item) }
        }
        self._assign(kept)
    }
}

impl<T: Ord> List<T> {
    ## Sorts in place, least first. Ties keep their order.
    fn sort(self) {
        if self._is_plain() {
            self._plain_sort()
        } else {
            self._assign(std::_sort::_merge_sort(self.copy(), |a, b| _less(a, b)))
        }
    }

    ## The elements in order, least first.
    fn sorted(self) -> List<T> {
        let items = self.copy()
        items.sort()
        items
    }

    ## In a sorted list, the first index of `item` as `Ok`, or else as `Err` where it would go.
    fn binary_search(self, item: T) -> Result<Int, Int> {
        let mut low = 0
        let mut high = self.len()
        while low < high {
            let middle = (low + high) >> 1
            if _less(self[middle], item) { low = middle + 1 } else { high = middle }
        }
        if low < self.len() && !_less(item, self[low]) { Ok(low) } else { Err(low) }
    }

    ## The least element, and the first among ties.
    fn min(self) -> Option<T> { self.min_by_key(|item| item) }

    ## The greatest element, and the last among ties.
    fn max(self) -> Option<T> { self.max_by_key(|item| item) }

    fn _cmp(self, other: List<T>) -> Ordering {
        let mut index = 0
        while index < self.len() && index < other.len() {
            let order = self._get(index).cmp(other._get(index))
            if order != Equal { return order }
            index += 1
        }
        self.len().cmp(other.len())
    }
}

impl<T: _Number> List<T> {
    ## The sum of a list of `Int`s or `Float`s, which is zero if it is empty.
    fn sum(self) -> T {
        let mut sum = T::_from_int(0)
        for item in self { sum += item }
        sum
    }
}

impl<T: _Number + Mul> List<T> {
    ## The product of a list of `Int`s or `Float`s, which is one if it is empty.
    fn product(self) -> T { self.fold(T::_from_int(1), |product, item| product * item) }
}

impl<T> List<List<T>> {
    ## The lists of a list of lists, end to end.
    fn flatten(self) -> List<T> { self.flat_map(|items| items) }
}

impl<T: Hash + Eq> List<T> {
    ## The distinct elements, in order of first appearance.
    fn to_set(self) -> Set<T> {
        let set: Set<T> = Set::new()
        for item in self { set._claim(item); }
        set
    }
}

impl<K: Hash + Eq, V> List<(K, V)> {
    ## A map of the pairs. A key that is repeated has its first place and its last value.
    fn to_map(self) -> Map<K, V> {
        let map: Map<K, V> = Map::new()
        for (key, value) in self { map._store(key, value) }
        map
    }
}

impl List<String> {
    fn _joiner(separator: String, count: Int) -> _Joiner {
        _Joiner { separator, pieces: List::_with_capacity(min(count, 1024)), batches: [] }
    }
}

# Joins a batch of pieces at a time, because a short string takes far more room than its text does.
struct _Joiner { separator: String, pieces: List<String>, batches: List<String> }

impl _Joiner {
    fn _add(self, piece: String) {
        if self.pieces.len() == 1024 {
            self.batches.push(self.pieces._join(self.separator))
            self.pieces._shrink(0)
        }
        self.pieces.push(piece)
    }

    fn _finish(self) -> String {
        let last = self.pieces._join(self.separator)
        if self.batches.len() == 0 { return last }
        self.batches.push(last)
        self.batches._join(self.separator)
    }
}

# These serve bounds and `dyn`. Where the type is known, an index needs no call.
impl<T> Index<Int, T> for List<T> { fn index(self, key: Int) -> T { self[key] } }
impl<T> Index<Range, List<T>> for List<T> { fn index(self, key: Range) -> List<T> { self[key] } }
impl<T> SetIndex<Int, T> for List<T> {
    fn set_index(self, key: Int, value: T) { self[key] = value }
}

# `Iter` checks its arguments with these too.
impl List<Int> {
    fn _checked_count(count: Int) -> Int {
        if count < 0 { panic(f"a number of elements cannot be negative, but this one is {count}") }
        count
    }

    fn _checked_size(size: Int) -> Int {
        if size <= 0 { panic(f"the size of a piece must be positive, but it is {size}") }
        size
    }
}
