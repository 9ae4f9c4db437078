# A map is a list of entries in insertion order, with holes where keys were removed. `at` is an
# index into that list, which is good until the map gains or loses a key.

impl<K: Hash + Eq, V> Map<K, V> {
    ## An empty map, like `[:]`.
    fn new() -> Map<K, V>

    ## The value of a key.
    fn get(self, key: K) -> Option<V> {
        let at = self._find(key)
        if at < 0 { None } else { Some(self._value(at)) }
    }

    ## Sets the value of a key and returns the old one. A key that is already there keeps its place.
    fn insert(self, key: K, value: V) -> Option<V> {
        let len = self.len()
        let at = self._claim(key)
        let old = if self.len() == len { Some(self._value(at)) } else { None }
        self._set_value(at, value)
        old
    }

    ## Removes a key and returns its value. The other keys keep their order.
    fn remove(self, key: K) -> Option<V> {
        let at = self._find(key)
        if at < 0 { return None }
        let value = self._value(at)
        self._remove_at(at)
        Some(value)
    }

    ## Whether it has the key.
    fn contains_key(self, key: K) -> Bool { self._find(key) >= 0 }

    ## The value of a key, which is first set to `value` if the key is missing.
    fn get_or_insert(self, key: K, value: V) -> V {
        let len = self.len()
        let at = self._claim(key)
        if self.len() != len { self._set_value(at, value) }
        self._value(at)
    }

    ## The value of a key, which is first set to what `make` returns if the key is missing.
    fn get_or_insert_with(self, key: K, make: fn() -> V) -> V {
        if let Some(value) = self.get(key) { return value }
        let value = make()
        self._store(key, value)
        value
    }

    ## Sets a key to what `f` returns for its value, or for `initial` if the key is missing.
    fn update(self, key: K, initial: V, f: fn(V) -> V) {
        let (at, version) = (self._find(key), self._version())
        let value = f(if at < 0 { initial } else { self._value(at) })
        let is_in_place = at >= 0 && self._version() == version
        if is_in_place { self._set_value(at, value) } else { self._store(key, value) }
    }

    fn _index(self, key: K) -> V {
        let at = self._find(key)
        if at < 0 { panic(f"the map has no key {key:?}") }
        self._value(at)
    }

    fn _store(self, key: K, value: V) { self._set_value(self._claim(key), value) }

    fn _find(self, key: K) -> Int
    fn _claim(self, key: K) -> Int
}

impl<K, V> Map<K, V> {
    ## The number of keys.
    fn len(self) -> Int

    ## Whether it has no keys.
    fn is_empty(self) -> Bool { self.len() == 0 }

    ## The keys, in insertion order.
    fn keys(self) -> List<K> { self._collect(|at| self._key(at)) }

    ## The values, in the order of their keys.
    fn values(self) -> List<V> { self._collect(|at| self._value(at)) }

    ## The pairs of key and value, in insertion order.
    fn entries(self) -> List<(K, V)> { self._collect(|at| (self._key(at), self._value(at))) }

    ## The pairs of key and value, one at a time. Until they end, the map may not gain or lose a key.
    fn iter(self) -> Iter<(K, V)> { self._walk().iter() }

    ## Removes, in place, the keys that fail the test. Meanwhile the map may not gain or lose a key.
    fn retain(self, test: fn(K, V) -> Bool) {
        let failing: List<Int> = []
        let walk = self._walk()
        for (key, value) in walk {
            if !test(key, value) { failing.push(walk.at - 1) }
        }
        if !failing.is_empty() { self._remove_each(failing) }
    }

    ## Removes every key.
    fn clear(self)

    ## A new map of the same keys and values, which are not copied themselves.
    fn copy(self) -> Map<K, V>

    fn _collect<T>(self, read: fn(Int) -> T) -> List<T> {
        let items: List<T> = List::_with_capacity(self.len())
        for at in 0..self._entry_count() {
            if self._is_live(at) { items.push(read(at)) }
        }
        items
    }

    fn _walk(self) -> _MapWalk<K, V> { _MapWalk { map: self, at: 0, version: self._version() } }

    fn _show(self, out: List<String>) {
        if self.is_empty() {
            out.push("[:]")
            return
        }
        let mut before = "["
        for (key, value) in self {
            out.push(before)
            _show(key, out)
            out.push(": ")
            _show(value, out)
            before = ", "
        }
        out.push("]")
    }

    fn _entry_count(self) -> Int
    fn _version(self) -> Int
    fn _is_live(self, at: Int) -> Bool
    fn _key(self, at: Int) -> K
    fn _value(self, at: Int) -> V
    fn _set_value(self, at: Int, value: V)
    fn _remove_at(self, at: Int)
    fn _remove_each(self, entries: List<Int>)
}

# These serve bounds and `dyn`.
impl<K: Hash + Eq, V> Index<K, V> for Map<K, V> { fn index(self, key: K) -> V { self[key] } }
impl<K: Hash + Eq, V> SetIndex<K, V> for Map<K, V> {
    fn set_index(self, key: K, value: V) { self[key] = value }
}

struct _MapWalk<K, V> { map: Map<K, V>, at: Int, version: Int }

impl<K, V> _MapWalk<K, V> {
    fn iter(self) -> Iter<(K, V)> {
        for entry in self { yield entry }
    }

    fn next(self) -> Option<(K, V)> {
        if self.map._version() != self.version {
            panic("the map gained or lost a key during this loop over it")
        }
        while self.at < self.map._entry_count() {
            let at = self.at
            self.at += 1
            if self.map._is_live(at) { return Some((self.map._key(at), self.map._value(at))) }
        }
        None
    }
}
