//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use mir::schema::Shape;

use super::{Converted, Decode, Encode, Fault, Readable, Value, Writable, Writer};
use crate::rust_type::RustType;

macro_rules! writable_sequences {
    ($([$($generics:tt)*] $ty:ty => $script:ident, |$this:ident| $items:expr;)*) => {$(
        impl<$($generics)*> Writable for $ty {
            fn rust_type() -> RustType {
                RustType::$script(Box::new(T::rust_type()))
            }

            fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
                let $this = self;
                write_elements($items, out, shape)
            }
        }
    )*};
}

writable_sequences! {
    [T: Encode] Vec<T> => List, |items| items;
    [T: Encode] VecDeque<T> => List, |items| items;
    [T: Encode] Box<[T]> => List, |items| items;
    [T: Encode, const N: usize] [T; N] => List, |items| items;
    [T: Encode + Clone] &[T] => List, |items| items.iter().cloned();
    [T: Encode + Clone] &Vec<T> => List, |items| items.iter().cloned();
    [T: Encode + Clone] Arc<[T]> => List, |items| items.iter().cloned();
    [T: Encode + Clone, const N: usize] &[T; N] => List, |items| items.iter().cloned();
    [T: Encode] BTreeSet<T> => Set, |items| items;
    [T: Encode, S] HashSet<T, S> => Set, |items| items;
}

fn write_elements(
    items: impl IntoIterator<Item: Encode>,
    out: &mut Writer<'_>,
    shape: &Shape,
) -> Converted<()> {
    let [element, _] = out.begin(shape)?;
    items.into_iter().enumerate().try_for_each(|(at, item)| {
        (item.encode(out, element)).map_err(|it| it.inside(format_args!("[{at}]")))?;
        out.add(shape)
    })
}

macro_rules! readable_sequences {
    ($([$($generics:tt)*] $ty:ty => $script:ident;)*) => {$(
        impl<$($generics)*> Readable for $ty {
            fn rust_type() -> RustType {
                RustType::$script(Box::new(T::rust_type()))
            }

            fn read(value: Value<'_>) -> Converted<Self> {
                let parts = value.elements()?.enumerate();
                parts
                    .map(|(at, part)| {
                        T::decode(part.value()).map_err(|it| it.inside(format_args!("[{at}]")))
                    })
                    .collect()
            }
        }
    )*};
}

readable_sequences! {
    [T: Decode] Vec<T> => List;
    [T: Decode] VecDeque<T> => List;
    [T: Decode] Box<[T]> => List;
    [T: Decode] Arc<[T]> => List;
    [T: Decode + Ord] BTreeSet<T> => Set;
    [T: Decode + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> => Set;
}

impl<T: Decode, const N: usize> Readable for [T; N] {
    fn rust_type() -> RustType {
        RustType::List(Box::new(T::rust_type()))
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        Self::try_from(Vec::read(value)?).map_err(|items: Vec<T>| {
            let len = items.len();
            Fault::new(format!("a list of {len} does not fit in an array of {N}"))
        })
    }
}

macro_rules! maps {
    ($($ty:ident<K, V $(, $hasher:ident)?> where K: $($bound:path),*;)*) => {$(
        impl<K: Encode, V: Encode $(, $hasher)?> Writable for $ty<K, V $(, $hasher)?> {
            fn rust_type() -> RustType {
                RustType::Map(Box::new([K::rust_type(), V::rust_type()]))
            }

            fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
                let [key_shape, value_shape] = out.begin(shape)?;
                self.into_iter().try_for_each(|(key, value)| {
                    key.encode(out, key_shape)?;
                    value.encode(out, value_shape)?;
                    out.add(shape)
                })
            }
        }

        impl<K: Decode $(+ $bound)*, V: Decode $(, $hasher: BuildHasher + Default)?> Readable
            for $ty<K, V $(, $hasher)?>
        {
            fn rust_type() -> RustType {
                RustType::Map(Box::new([K::rust_type(), V::rust_type()]))
            }

            fn read(map: Value<'_>) -> Converted<Self> {
                map.entries()?
                    .map(|(key, value)| Ok((K::decode(key.value())?, V::decode(value.value())?)))
                    .collect()
            }
        }
    )*};
}

maps! {
    BTreeMap<K, V> where K: Ord;
    HashMap<K, V, S> where K: Eq, Hash;
}
