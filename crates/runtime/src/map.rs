//! Maps and sets that keep their insertion order.
//!
//! The entries are a list, each the key's hash, the key and the value. A small map is searched
//! from end to end; a larger one has a hash table of entry numbers. Removing an entry zeroes it,
//! and the list is closed up once half of it is holes. Holes at the front are stepped over at
//! once, so taking the oldest key again and again never walks past them.

use std::ptr::NonNull;

use hashbrown::HashTable;
use mir::LayoutId;

use crate::deep::Walk;
use crate::list::RawList;
use crate::object::Header;
use crate::{Cx, FailureKind, Heap, Obj, Outcome};

/// Up to this many entries, a map has no index.
const MAX_UNINDEXED: usize = 8;

#[repr(C)]
pub(crate) struct RawMap {
    pub(crate) entries: RawList,
    pub(crate) key_count: usize,
    pub(crate) version: u64,
    /// The holes before `entries`, in the same buffer. The numbers in the index count them.
    skipped: usize,
    index: Option<Box<HashTable<u32>>>,
}

/// A reference to a map or a set, valid until the next collection.
#[derive(Debug, Clone, Copy)]
pub struct Map<'a> {
    object: Obj<'a>,
    entry_words: usize,
}

impl RawMap {
    /// The start and the size of the cell that holds the entries.
    pub(crate) fn buffer(&self, stride: usize) -> (NonNull<u8>, usize) {
        // SAFETY: `items` was moved forward by this much within the buffer.
        let start = unsafe { self.entries.items.sub(self.skipped * stride) };
        (start, (self.skipped + self.entries.capacity) * stride)
    }

    pub(crate) fn index_bytes(&self) -> usize {
        self.index
            .as_ref()
            .map_or(0, |index| index.allocation_size())
    }
}

impl Heap {
    pub fn new_map<'a>(&mut self, layout: LayoutId) -> Outcome<Map<'a>> {
        let cell = self.allocate(size_of::<RawMap>())?.cast::<RawMap>();
        let header = Header {
            layout: layout.0,
            tag: 0,
        };
        let items = NonNull::<u64>::dangling().cast();
        let entries = RawList {
            header,
            len: 0,
            capacity: 0,
            items,
        };
        // SAFETY: the cell is new and of this size.
        unsafe {
            cell.write(RawMap {
                entries,
                key_count: 0,
                version: 0,
                skipped: 0,
                index: None,
            })
        };
        Ok(Map::from_word(self, Obj::from_cell(cell).word()))
    }

    /// Sets the value of a key, for the host.
    pub fn insert(&mut self, map: Map<'_>, key: &[u64], value: &[u64]) -> Outcome<()> {
        let (hash, found) = Walk::new(self, None).find(map, key)?;
        let at = found.map_or_else(|| map.append(self, hash, key), Ok)?;
        map.entry_mut(at)[1 + key.len()..].copy_from_slice(value);
        Ok(())
    }
}

impl<'a> Map<'a> {
    /// The word must be a reference to a live map or set.
    #[inline]
    pub fn from_word(heap: &Heap, word: u64) -> Self {
        let object = Obj::from_word(word);
        Self {
            object,
            entry_words: heap.shape(object.layout()).scalars.len(),
        }
    }

    #[inline]
    pub fn word(self) -> u64 {
        self.object.word()
    }

    #[inline]
    pub fn layout(self) -> LayoutId {
        self.object.layout()
    }

    #[inline]
    fn raw(self) -> &'a RawMap {
        // SAFETY: the object is a live map, and no method holds this across a change to it.
        unsafe { self.object.cast().as_ref() }
    }

    #[inline]
    fn raw_mut(self) -> &'a mut RawMap {
        // SAFETY: the object is a live map, and no method uses it otherwise while it holds this.
        unsafe { self.object.cast().as_mut() }
    }

    /// The number of keys.
    pub fn len(self) -> usize {
        self.raw().key_count
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The words of each key followed by those of its value, in insertion order.
    pub fn entries(self, _: &Heap) -> impl Iterator<Item = &[u64]> {
        let map = Map {
            object: Obj::from_word(self.word()),
            entry_words: self.entry_words,
        };
        map.hashed_entries().map(|entry| &entry[1..])
    }

    pub(crate) fn hashed_entries(self) -> impl DoubleEndedIterator<Item = &'a [u64]> {
        self.words()
            .chunks_exact(self.entry_words)
            .filter(|entry| entry[0] != 0)
    }

    #[inline]
    fn words(self) -> &'a [u64] {
        let entries = &self.raw().entries;
        // SAFETY: the first `len` entries are initialised.
        unsafe {
            std::slice::from_raw_parts(
                entries.items.cast().as_ptr(),
                entries.len * self.entry_words,
            )
        }
    }

    #[inline]
    fn words_mut(self) -> &'a mut [u64] {
        let entries = &self.raw().entries;
        // SAFETY: the first `len` entries are initialised, and each caller drops this at once.
        unsafe {
            std::slice::from_raw_parts_mut(
                entries.items.cast().as_ptr(),
                entries.len * self.entry_words,
            )
        }
    }

    #[inline]
    pub(crate) fn entry(self, at: usize) -> &'a [u64] {
        &self.words()[at * self.entry_words..][..self.entry_words]
    }

    #[inline]
    fn entry_mut(self, at: usize) -> &'a mut [u64] {
        &mut self.words_mut()[at * self.entry_words..][..self.entry_words]
    }

    /// The entry with this hash whose words, from the key on, pass the test.
    #[inline(always)]
    pub(crate) fn probe(
        self,
        hash: u64,
        mut is_key: impl FnMut(&'a [u64]) -> bool,
    ) -> Option<usize> {
        let raw = self.raw();
        let mut matches = |at: usize| {
            // SAFETY: both callers below pass the number of an entry.
            let entry = unsafe {
                self.words()
                    .get_unchecked(at * self.entry_words..(at + 1) * self.entry_words)
            };
            entry
                .split_first()
                .is_some_and(|(stored, rest)| *stored == hash && is_key(rest))
        };
        match &raw.index {
            Some(index) => {
                let number = index.find(hash, |&number| matches(number as usize - raw.skipped))?;
                Some(*number as usize - raw.skipped)
            }
            None => (0..raw.entries.len).find(|&at| matches(at)),
        }
    }

    /// The entry of a key, which is added with a zero value if it is new.
    #[inline]
    pub(crate) fn claim(self, cx: &mut Cx<'_>, key: &[u64]) -> Outcome<usize> {
        let (hash, found) = Walk::of(cx).find(self, key)?;
        found.map_or_else(|| self.append(cx, hash, key), Ok)
    }

    #[inline(never)]
    fn append(self, heap: &mut Heap, hash: u64, key: &[u64]) -> Outcome<usize> {
        if self.raw().entries.len == self.raw().entries.capacity {
            self.make_room(heap)?;
        }
        self.reserve_index(heap)?;
        let raw = self.raw_mut();
        let at = raw.entries.len;
        // SAFETY: there is room for one more entry.
        unsafe {
            raw.entries
                .items
                .cast::<u64>()
                .add(at * self.entry_words)
                .write_bytes(0, self.entry_words)
        };
        raw.entries.len += 1;
        raw.key_count += 1;
        raw.version += 1;
        let entry = self.entry_mut(at);
        entry[0] = hash;
        entry[1..]
            .iter_mut()
            .zip(key)
            .for_each(|(word, key)| *word = *key);
        self.add_to_index(at..at + 1);
        Ok(at)
    }

    /// Closes up the holes if they are many, and otherwise doubles the buffer.
    fn make_room(self, heap: &mut Heap) -> Outcome<()> {
        let raw = self.raw();
        let total = raw.skipped + raw.entries.capacity;
        if raw.key_count < total / 2 {
            self.close_up();
            return Ok(());
        }
        self.resize(heap, (total * 2).max(4))
    }

    fn resize(self, heap: &mut Heap, total: usize) -> Outcome<()> {
        u32::try_from(total).map_err(|_| FailureKind::OutOfMemory)?;
        let (raw, stride) = (self.raw_mut(), self.entry_words * 8);
        let (start, old_bytes) = raw.buffer(stride);
        // SAFETY: the map alone owns the buffer, and the new one is larger.
        raw.entries.items = unsafe {
            heap.reallocate(start, old_bytes, total * stride)?
                .add(raw.skipped * stride)
        };
        raw.entries.capacity = total - raw.skipped;
        Ok(())
    }

    /// Makes sure that one more entry can be indexed without allocating.
    fn reserve_index(self, heap: &mut Heap) -> Outcome<()> {
        let raw = self.raw();
        let has_room = match &raw.index {
            Some(index) => index.len() < index.capacity(),
            None => raw.entries.len < MAX_UNINDEXED,
        };
        if has_room {
            return Ok(());
        }
        // Building it afresh reads the entries in order, where growing it would jump about.
        let capacity = (raw.key_count + raw.key_count / 2).max(2 * MAX_UNINDEXED);
        heap.check_room(capacity * size_of::<u64>())?;
        let mut index = HashTable::new();
        index
            .try_reserve(capacity, |_| 0)
            .map_err(|_| FailureKind::OutOfMemory)?;
        heap.charge(index.allocation_size().saturating_sub(raw.index_bytes()))?;
        if self.raw_mut().index.replace(Box::new(index)).is_none() {
            heap.finalize_later(self.object);
        }
        self.add_to_index(0..self.raw().entries.len);
        Ok(())
    }

    #[inline]
    fn add_to_index(self, entries: std::ops::Range<usize>) {
        let (words, skipped) = (self.words(), self.raw().skipped);
        let Some(index) = &mut self.raw_mut().index else {
            return;
        };
        let hash_of = |number: &u32| words[(*number as usize - skipped) * self.entry_words];
        for number in entries.map(|at| (skipped + at) as u32) {
            if hash_of(&number) != 0 {
                index.insert_unique(hash_of(&number), number, hash_of);
            }
        }
    }

    /// Removes an entry. The others keep their order, but may get new numbers.
    pub(crate) fn remove_at(self, at: usize) {
        let hash = self.entry(at)[0];
        if hash == 0 {
            return;
        }
        self.entry_mut(at).fill(0);
        let is_hole = |entry: &&[u64]| entry[0] == 0;
        let entries = || self.words().chunks_exact(self.entry_words);
        let leading = entries().take_while(is_hole).count();
        let trailing = entries().skip(leading).rev().take_while(is_hole).count();

        let raw = self.raw_mut();
        let number = (raw.skipped + at) as u32;
        if let Some(Ok(entry)) = raw
            .index
            .as_mut()
            .map(|index| index.find_entry(hash, |it| *it == number))
        {
            entry.remove();
        }
        raw.key_count -= 1;
        raw.version += 1;
        raw.skipped += leading;
        raw.entries.capacity -= leading;
        raw.entries.len -= leading + trailing;
        // SAFETY: these entries were in the buffer.
        raw.entries.items = unsafe { raw.entries.items.add(leading * self.entry_words * 8) };
        if raw.entries.len > 2 * raw.key_count + MAX_UNINDEXED {
            self.close_up();
        }
    }

    /// Moves the live entries to the start of the buffer.
    fn close_up(self) {
        let (raw, stride) = (self.raw_mut(), self.entry_words * 8);
        let (start, _) = raw.buffer(stride);
        let mut kept = 0;
        for at in 0..raw.entries.len {
            // SAFETY: both are entries in the buffer.
            unsafe {
                let entry = raw.entries.items.add(at * stride);
                if entry.cast::<u64>().read() != 0 {
                    start.add(kept * stride).copy_from(entry, stride);
                    kept += 1;
                }
            }
        }
        raw.entries.items = start;
        raw.entries.len = kept;
        raw.entries.capacity += std::mem::take(&mut raw.skipped);
        if let Some(index) = &mut raw.index {
            // Clearing takes time in proportion to the table, so it must shrink with the map.
            index.clear();
            if index.capacity() > 8 * (kept + MAX_UNINDEXED) {
                **index = HashTable::with_capacity(2 * kept);
            }
        }
        self.add_to_index(0..kept);
    }

    pub(crate) fn clear(self) {
        let raw = self.raw_mut();
        raw.version += u64::from(raw.key_count != 0);
        raw.entries.len = 0;
        let had = std::mem::take(&mut raw.key_count);
        // A map that is refilled to the same size keeps its table, and one that shrank does not.
        if let Some(index) = &mut raw.index {
            if index.capacity() > 8 * (had + MAX_UNINDEXED) {
                **index = HashTable::new();
            }
            index.clear();
        }
    }

    pub(crate) fn copy(self, heap: &mut Heap) -> Outcome<Self> {
        let copy = heap.new_map(self.layout())?;
        if self.is_empty() {
            return Ok(copy);
        }
        copy.resize(heap, self.len())?;
        let raw = copy.raw_mut();
        for (at, entry) in self.hashed_entries().enumerate() {
            // SAFETY: the new buffer has room for every live entry.
            unsafe {
                let to = raw.entries.items.cast::<u64>().add(at * self.entry_words);
                to.as_ptr()
                    .copy_from_nonoverlapping(entry.as_ptr(), entry.len());
            }
        }
        (raw.entries.len, raw.key_count) = (self.len(), self.len());
        if self.len() > MAX_UNINDEXED {
            copy.reserve_index(heap)?;
        }
        Ok(copy)
    }
}
