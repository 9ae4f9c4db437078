//! Lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use mir::schema::Shape;

use super::{Converted, Decode, Encode, Typed, Value, Writer};
use crate::rust_type::RustType;

macro_rules! sequences {
    ($($ty:ident<T $(, $hasher:ident)?> => $script:ident where T: $($bound:path),*;)*) => {$(
        impl<T: Typed $(, $hasher)?> Typed for $ty<T $(, $hasher)?> {
            fn rust_type() -> RustType {
                RustType::$script(Box::new(T::rust_type()))
            }
        }

        impl<T: Encode $(, $hasher)?> Encode for $ty<T $(, $hasher)?> {
            fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
                let [element, _] = out.begin(shape)?;
                self.into_iter().enumerate().try_for_each(|(at, item)| {
                    item.encode(out, element).map_err(|it| it.inside(format_args!("[{at}]")))?;
                    out.add(shape)
                })
            }
        }

        impl<T: Decode $(+ $bound)* $(, $hasher: BuildHasher + Default)?> Decode
            for $ty<T $(, $hasher)?>
        {
            fn decode(value: Value<'_>) -> Converted<Self> {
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

sequences! {
    Vec<T> => List where T:;
    BTreeSet<T> => Set where T: Ord;
    HashSet<T, S> => Set where T: Eq, Hash;
}

macro_rules! maps {
    ($($ty:ident<K, V $(, $hasher:ident)?> where K: $($bound:path),*;)*) => {$(
        impl<K: Typed, V: Typed $(, $hasher)?> Typed for $ty<K, V $(, $hasher)?> {
            fn rust_type() -> RustType {
                RustType::Map(Box::new([K::rust_type(), V::rust_type()]))
            }
        }

        impl<K: Encode, V: Encode $(, $hasher)?> Encode for $ty<K, V $(, $hasher)?> {
            fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
                let [key_shape, value_shape] = out.begin(shape)?;
                self.into_iter().try_for_each(|(key, value)| {
                    key.encode(out, key_shape)?;
                    value.encode(out, value_shape)?;
                    out.add(shape)
                })
            }
        }

        impl<K: Decode $(+ $bound)*, V: Decode $(, $hasher: BuildHasher + Default)?> Decode
            for $ty<K, V $(, $hasher)?>
        {
            fn decode(map: Value<'_>) -> Converted<Self> {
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
