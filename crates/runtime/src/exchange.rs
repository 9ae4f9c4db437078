//! How code outside this crate reads and makes objects.
//!
//! Outside, a reference is only a word, and making one is safe because a word can do no harm. Every
//! function that follows a word is `unsafe`, and asks that it be *live*, as the [crate](crate)
//! defines it. What is read borrows the runtime, so the borrow checker rules out a collection
//! meanwhile. Copying the string `"hi"` in and out looks like this:
//!
//! ```text
//! let word = runtime.making_arguments(|mut allocator, _| allocator.new_string("hi"))?;
//! let text = unsafe { runtime.object(word) }.text();   // Some("hi")
//! ```

use std::any::Any;
use std::iter::FilterMap;
use std::slice::ChunksExact;

use mir::LayoutId;

use crate::deep::Walk;
use crate::shape::Kind;
use crate::{Heap, List, Map, Obj, Outcome, Runtime, Str, TraceFn};

/// The contents of an object.
pub enum Object<'a> {
    String(&'a str),
    Record {
        tag: u32,
        slots: &'a [u64],
    },
    /// A list that takes one byte for each element, such as `Bytes` or a `List<Bool>`.
    Bytes(&'a [u8]),
    List {
        len: usize,
        words: &'a [u64],
    },
    /// A map or a set, and the number of its keys.
    Map {
        len: usize,
        entries: Entries<'a>,
    },
    Opaque(&'a dyn Any),
}

/// The words of each key followed by those of its value, in insertion order.
pub type Entries<'a> = FilterMap<ChunksExact<'a, u64>, fn(&[u64]) -> Option<&[u64]>>;

/// Makes objects, and gives their words. Nothing is collected while one exists.
///
/// It stands in for a `&mut Heap`, with which safe code could swap the heaps of two runtimes.
pub struct Allocator<'a>(pub(crate) &'a mut Heap);

impl<'a> Object<'a> {
    /// The text of a string.
    #[inline]
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }
}

impl Runtime {
    /// Looks inside an object. It panics on null.
    ///
    /// # Safety
    ///
    /// The word must be null or live.
    #[inline(always)]
    pub unsafe fn object(&self, word: u64) -> Object<'_> {
        let heap = &self.heap;
        // SAFETY: the caller says that it is live, and its header says which kind of object it is.
        unsafe {
            let object = Obj::from_word(word);
            match heap.shape(object.layout()).kind {
                Kind::String => Object::String(Str::from_word(word).as_str()),
                Kind::Opaque => Object::Opaque(object.opaque_value()),
                Kind::Record => Object::Record {
                    tag: object.tag(),
                    slots: object.slots(heap),
                },
                Kind::List => match List::from_word(heap, word) {
                    list if list.stride() == 1 => Object::Bytes(list.bytes(heap)),
                    list => Object::List {
                        len: list.len(),
                        words: list.words(heap),
                    },
                },
                Kind::Map => {
                    let map = Map::from_word(heap, word);
                    Object::Map {
                        len: map.len(),
                        entries: map.entries(),
                    }
                }
            }
        }
    }
}

impl Allocator<'_> {
    /// Nothing can be collected while a host's values are made. So until they all are, what is in use now
    /// does not count against the memory limit.
    #[inline]
    pub fn discount_garbage(&mut self) {
        self.0.commit();
    }

    /// The same allocator for a shorter time.
    pub fn reborrow(&mut self) -> Allocator<'_> {
        Allocator(self.0)
    }

    #[inline]
    pub fn new_string(&mut self, text: &str) -> Outcome<u64> {
        self.0.new_string(text).map(Str::word)
    }

    /// A list of bytes. It panics on any other layout.
    pub fn new_bytes(&mut self, layout: LayoutId, bytes: &[u8]) -> Outcome<u64> {
        self.0.new_bytes(layout, bytes).map(List::word)
    }

    /// A record whose first slots are these words. It is live only if its references are.
    pub fn new_record(&mut self, layout: LayoutId, slots: &[u64]) -> Outcome<u64> {
        self.0.new_record(layout, slots).map(Obj::word)
    }

    /// An object that drops the value when it is collected, or when the runtime is dropped.
    pub fn new_opaque(&mut self, value: Box<dyn Any + Send>) -> Outcome<u64> {
        self.0.new_opaque(value).map(Obj::word)
    }

    /// As [`new_opaque`](Self::new_opaque), for a value that may hold [roots](crate::Root).
    pub fn new_traced_opaque(
        &mut self,
        value: Box<dyn Any + Send>,
        trace: TraceFn,
    ) -> Outcome<u64> {
        self.0.new_traced_opaque(value, Some(trace)).map(Obj::word)
    }

    /// An empty list, map or set. It panics on any other layout.
    pub fn new_collection(&mut self, layout: LayoutId) -> Outcome<u64> {
        let kind = self.0.shape(layout).kind;
        assert!(matches!(kind, Kind::List | Kind::Map), "it is a collection");
        match kind {
            Kind::List => self.0.new_list(layout, 0).map(List::word),
            _ => self.0.new_map(layout).map(Map::word),
        }
    }

    /// Appends an element to a list, or gives a map a key, whose words come before its value's.
    ///
    /// # Safety
    ///
    /// The collection must be live, and the words must be a value of its element or entry type.
    pub unsafe fn add(&mut self, collection: u64, words: &[u64]) -> Outcome<()> {
        let heap = &mut *self.0;
        // SAFETY: the caller vouches for every word, and the header says which kind it is.
        unsafe {
            let shape = heap.shape(Obj::from_word(collection).layout());
            if shape.kind == Kind::List {
                // Even an element of type `()` takes a word.
                let element = if words.is_empty() { &[0] } else { words };
                return List::from_word(heap, collection).push(heap, element);
            }
            // A stop may have left this map without its index, and the caller may have ignored that
            // failure. A poll goes on failing until the run ends, so the map is never searched.
            heap.poll()?;
            let (key, value) = words.split_at(shape.key_words);
            let map = Map::from_word(heap, collection);
            let (hash, found) = Walk::new(heap).find(map, key)?;
            let at = found.map_or_else(|| map.append(heap, hash, key), Ok)?;
            map.entry_mut(at)[1 + key.len()..].copy_from_slice(value);
            heap.write_barrier_for_slots(Obj::from_word(collection), 1 + key.len(), value);
            Ok(())
        }
    }
}
