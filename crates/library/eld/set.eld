# A set is a map with no values.

impl<T: Hash + Eq> Set<T> {
    ## An empty set.
    fn new() -> Set<T>

    ## Adds an element, and tells whether it is new.
    fn insert(self, item: T) -> Bool {
        let len = self.len()
        self._claim(item)
        self.len() != len
    }

    ## Removes an element, and tells whether it was there. The others keep their order.
    fn remove(self, item: T) -> Bool {
        let at = self._find(item)
        if at >= 0 { self._remove_at(at) }
        at >= 0
    }

    ## Whether it holds the element.
    fn contains(self, item: T) -> Bool { self._find(item) >= 0 }

    ## The elements of this set, then those that only `other` holds.
    fn union(self, other: Set<T>) -> Set<T> {
        let both = self.copy()
        for item in other { both._claim(item); }
        both
    }

    ## The elements that `other` holds too, in this set's order.
    fn intersection(self, other: Set<T>) -> Set<T> { self._filter(|item| other.contains(item)) }

    ## The elements that `other` does not hold, in this set's order.
    fn difference(self, other: Set<T>) -> Set<T> { self._filter(|item| !other.contains(item)) }

    fn _filter(self, test: fn(T) -> Bool) -> Set<T> {
        let kept: Set<T> = Set::new()
        for item in self {
            if test(item) { kept._claim(item); }
        }
        kept
    }

    fn _find(self, item: T) -> Int
    fn _claim(self, item: T) -> Int
}

impl<T> Set<T> {
    ## The number of elements.
    fn len(self) -> Int

    ## Whether it has no elements.
    fn is_empty(self) -> Bool { self.len() == 0 }

    ## The elements, in insertion order.
    fn to_list(self) -> List<T> {
        let items: List<T> = List::_with_capacity(self.len())
        for item in self { items.push(item) }
        items
    }

    ## The elements, one at a time. Until they end, the set may not gain or lose one.
    fn iter(self) -> Iter<T> { self._walk().iter() }

    ## Removes every element.
    fn clear(self)

    ## A new set of the same elements, which are not copied themselves.
    fn copy(self) -> Set<T>

    fn _walk(self) -> _SetWalk<T> { _SetWalk { set: self, at: 0, version: self._version() } }

    fn _show(self, out: List<String>) {
        out.push("Set")
        self.to_list()._show(out)
    }

    fn _entry_count(self) -> Int
    fn _version(self) -> Int
    fn _is_live(self, at: Int) -> Bool
    fn _key(self, at: Int) -> T
    fn _remove_at(self, at: Int)
}

struct _SetWalk<T> { set: Set<T>, at: Int, version: Int }

impl<T> _SetWalk<T> {
    fn iter(self) -> Iter<T> {
        for item in self { yield item }
    }

    fn next(self) -> Option<T> {
        if self.set._version() != self.version {
            panic("the set gained or lost an element during this loop over it")
        }
        while self.at < self.set._entry_count() {
            let at = self.at
            self.at += 1
            if self.set._is_live(at) { return Some(self.set._key(at)) }
        }
        None
    }
}
