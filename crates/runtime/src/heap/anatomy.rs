//! Where the parts of an object lie and how much room they take, for people to look at.

use std::mem::offset_of;

use mir::LayoutId;

use super::{MAX_SMALL, mark, size_class};
use crate::list::RawList;
use crate::map::RawMap;
use crate::shape::Kind;
use crate::string::RawString;
use crate::{Obj, Runtime, Str, abi};

/// What [`Object`](crate::Object) leaves out. Offsets are in bytes, from the header.
pub struct Anatomy {
    pub layout: LayoutId,
    pub cell_bytes: usize,
    /// The size of a second cell that holds the contents, or zero.
    pub buffer_bytes: usize,
    /// The offset, the name and the value of each count that a string, a list or a map keeps.
    pub counts: Vec<(usize, &'static str, usize)>,
    /// The offset and the name of the pointer that such an object has to its contents.
    pub pointer: Option<(usize, &'static str)>,
    /// The offset of the contents, if they are in the object's own cell.
    pub contents: Option<usize>,
}

impl Runtime {
    /// # Safety
    ///
    /// The word must be live.
    pub unsafe fn anatomy(&self, word: u64) -> Anatomy {
        // SAFETY: the caller says that it is live, and its shape says what its fields are.
        unsafe {
            let object = Obj::from_word(word);
            let shape = self.heap.shape(object.layout());
            let cell_bytes = match mark::known_bytes(shape) {
                bytes if bytes > MAX_SMALL => bytes,
                _ => self.heap.pool.table().page_of(object.cast()).cell_bytes(),
            };
            let mut anatomy = Anatomy {
                layout: object.layout(),
                cell_bytes,
                buffer_bytes: 0,
                counts: Vec::new(),
                pointer: None,
                contents: None,
            };
            match shape.kind {
                Kind::Opaque => {}
                Kind::Record => anatomy.contents = Some(abi::SLOTS),
                Kind::String => {
                    let len = Str::from_word(word).len();
                    anatomy.counts = vec![(offset_of!(RawString, len), "len", len)];
                    anatomy.pointer = Some((offset_of!(RawString, bytes), "bytes"));
                    anatomy.contents = Some(size_of::<RawString>());
                }
                Kind::List | Kind::Map => {
                    let list = object.cast::<RawList>().as_ref();
                    anatomy.counts = vec![
                        (offset_of!(RawList, len), "len", list.len),
                        (offset_of!(RawList, capacity), "capacity", list.capacity),
                    ];
                    anatomy.pointer = Some((offset_of!(RawList, items), "items"));
                    anatomy.contents = Some(size_of::<RawList>());
                }
            }
            if shape.kind == Kind::Map {
                let keys = object.cast::<RawMap>().as_ref().key_count;
                let count = (offset_of!(RawMap, key_count), "keys", keys);
                anatomy.counts.push(count);
                anatomy.contents = None;
            }
            let own_cell = word as usize..word as usize + cell_bytes;
            if let Some((buffer, bytes @ 1..)) = mark::buffer_of(object, shape)
                && !own_cell.contains(&buffer.addr().get())
            {
                anatomy.buffer_bytes = size_class(bytes).map_or(bytes, |(_, bytes)| bytes);
                anatomy.contents = None;
            }
            anatomy
        }
    }
}
