## A map whose keys are small numbers, which are indexes into a list.
pub struct Table<T> { entries: List<Option<T>> = [] }

impl<T> Table<T> {
    fn get(self, key: Int) -> Option<T> { self.entries.get(key)? }

    fn set(self, key: Int, value: T) {
        while self.entries.len() <= key { self.entries.push(None) }
        self.entries[key] = Some(value)
    }

    fn copy(self) -> Table<T> { Table { entries: self.entries.copy() } }
}
