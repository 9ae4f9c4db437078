## A queue that grows and shrinks at both ends in amortised constant time.
pub struct Deque<T> {
    # A ring whose length is a power of two. The slots that are not in use are `None`.
    _slots: List<Option<T>>
    _head: Int
    _len: Int
}

impl<T> Deque<T> {
    ## An empty queue.
    fn new() -> Deque<T> { Deque { _slots: [None, None, None, None], _head: 0, _len: 0 } }

    ## The number of elements.
    fn len(self) -> Int { self._len }

    ## Whether it has no elements.
    fn is_empty(self) -> Bool { self._len == 0 }

    ## Adds an element at the front.
    fn push_front(self, item: T) {
        if self._len == self._slots.len() { self._grow() }
        let slot = self._slot(-1)
        self._slots._set(slot, Some(item))
        self._head = slot
        self._len += 1
    }

    ## Adds an element at the back.
    fn push_back(self, item: T) {
        if self._len == self._slots.len() { self._grow() }
        self._slots._set(self._slot(self._len), Some(item))
        self._len += 1
    }

    ## Removes and returns the element at the front.
    fn pop_front(self) -> Option<T> {
        if self._len == 0 { return None }
        let next = self._slot(1)
        let item = self._slots._get(self._head)
        self._slots._set(self._head, None)
        self._head = next
        self._len -= 1
        item
    }

    ## Removes and returns the element at the back.
    fn pop_back(self) -> Option<T> {
        if self._len == 0 { return None }
        let slot = self._slot(self._len - 1)
        let item = self._slots._get(slot)
        self._slots._set(slot, None)
        self._len -= 1
        item
    }

    ## The element at the front.
    fn front(self) -> Option<T> { self._slots._get(self._head) }

    ## The element at the back.
    fn back(self) -> Option<T> { self._slots._get(self._slot(self._len - 1)) }

    ## The elements, from front to back.
    fn to_list(self) -> List<T> {
        List::generate(self._len, |index| self._slots._get(self._slot(index)).unwrap())
    }

    ## The elements, one at a time from the front. Like a list's, it goes by index and sees changes.
    fn iter(self) -> Iter<T> {
        let mut index = 0
        while index < self._len {
            let item = self._slots._get(self._slot(index)).unwrap()
            index = index.wrapping_add(1)
            yield item
        }
    }

    fn _slot(self, index: Int) -> Int {
        self._head.wrapping_add(index) & self._slots.len().wrapping_sub(1)
    }

    fn _grow(self) {
        let slots: List<Option<T>> = List::filled(self._len * 2, None)
        for index in 0..self._len { slots._set(index, self._slots._get(self._slot(index))) }
        self._slots = slots
        self._head = 0
    }
}

impl<T> Display for Deque<T> {
    fn to_string(self) -> String { f"Deque{self.to_list()}" }
}

## A priority queue that gives back its least element first.
pub struct Heap<T> {
    # No element is less than its parent, at `(index - 1) / 2`. All the comparisons of a change
    # come before its first store, so the heap is as it was if one fails or the run is stopped.
    _items: List<T>
}

impl<T: Ord> Heap<T> {
    ## An empty heap.
    fn new() -> Heap<T> { Heap { _items: [] } }

    ## Adds an element, in logarithmic time.
    fn push(self, item: T) {
        let items = self._items
        let len = items.len()
        let mut at = len
        while at > 0 {
            let parent = (at - 1) >> 1
            if !_less(item, items[parent]) { break }
            at = parent
        }
        self._require_len(len)
        items.push(item)
        if at != len { items._move_in_heap(len, at) }
    }

    ## Removes and returns the least element, in logarithmic time.
    fn pop(self) -> Option<T> {
        let items = self._items
        let last = items.last()?
        let len = items.len() - 1
        let mut at = 0
        loop {
            let mut child = at.wrapping_mul(2).wrapping_add(1)
            if child >= len { break }
            # Either child is as likely to be the lesser, so a branch would often be mispredicted.
            if child + 1 < len {
                child = child.wrapping_add(_less(items[child + 1], items[child]) as Int)
            }
            if !_less(items[child], last) { break }
            at = child
        }
        self._require_len(len + 1)
        let least = Some(items._get(0))
        items._set(0, items._get(len))
        items._shrink(len)
        if at != 0 { items._move_in_heap(0, at) }
        least
    }

    # A type's own `cmp` can change the heap.
    fn _require_len(self, len: Int) {
        if self._items.len() != len { panic("the heap changed while two elements were compared") }
    }
}

impl<T> Heap<T> {
    ## The least element.
    fn peek(self) -> Option<T> { self._items.first() }

    ## The number of elements.
    fn len(self) -> Int { self._items.len() }

    ## Whether it has no elements.
    fn is_empty(self) -> Bool { self._items.is_empty() }
}

impl<T> Display for Heap<T> {
    fn to_string(self) -> String { f"Heap{self._items}" }
}
