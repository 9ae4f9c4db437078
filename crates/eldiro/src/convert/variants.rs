//! Tuples, `Option`, `Result` and `Ordering`.

use std::cmp::Ordering;

use mir::schema::Shape;

use super::{Converted, Decode, Encode, Readable, Value, Writable, Writer};
use crate::rust_type::RustType;

impl Writable for () {
    const WIDTH: Option<usize> = Some(0);

    #[inline]
    fn rust_type() -> RustType {
        RustType::UNIT
    }

    #[inline]
    fn write(self, _: &mut Writer<'_>, _: &Shape) -> Converted<()> {
        Ok(())
    }
}

impl Readable for () {
    const WIDTH: Option<usize> = Some(0);

    fn rust_type() -> RustType {
        RustType::UNIT
    }

    #[inline]
    fn read(_: Value<'_>) -> Converted<Self> {
        Ok(())
    }
}

macro_rules! tuples {
    ($(($($item:ident $at:tt),+))*) => {$(
        impl<$($item: Encode),+> Writable for ($($item,)+) {
            fn rust_type() -> RustType {
                RustType::Tuple(vec![$($item::rust_type()),+])
            }

            fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
                $(self.$at.encode(out, out.field(shape, 0, $at))?;)+
                out.assemble(shape, 0)
            }
        }

        impl<$($item: Decode),+> Readable for ($($item,)+) {
            fn rust_type() -> RustType {
                RustType::Tuple(vec![$($item::rust_type()),+])
            }

            fn read(value: Value<'_>) -> Converted<Self> {
                let parts = value.parts()?;
                Ok(($($item::decode(parts.get($at).value())?,)+))
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

impl<T: Encode> Writable for Option<T> {
    fn rust_type() -> RustType {
        RustType::Option(Box::new(T::rust_type()))
    }

    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        match self {
            None => out.assemble(shape, 0),
            Some(value) => encode_variant(out, shape, 1, value),
        }
    }
}

impl<T: Decode> Readable for Option<T> {
    fn rust_type() -> RustType {
        RustType::Option(Box::new(T::rust_type()))
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        let held = value.parts()?.first();
        held.map(|part| T::decode(part.value())).transpose()
    }
}

impl<T: Encode, E: Encode> Writable for Result<T, E> {
    fn rust_type() -> RustType {
        RustType::Result(Box::new([T::rust_type(), E::rust_type()]))
    }

    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        match self {
            Ok(value) => encode_variant(out, shape, 0, value),
            Err(error) => encode_variant(out, shape, 1, error),
        }
    }
}

impl<T: Decode, E: Decode> Readable for Result<T, E> {
    fn rust_type() -> RustType {
        RustType::Result(Box::new([T::rust_type(), E::rust_type()]))
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        let parts = value.parts()?;
        match parts.index {
            0 => T::decode(parts.get(0).value()).map(Ok),
            _ => E::decode(parts.get(0).value()).map(Err),
        }
    }
}

impl Writable for Ordering {
    fn rust_type() -> RustType {
        RustType::Ordering
    }

    #[inline]
    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        out.assemble(shape, (self as isize + 1) as usize)
    }
}

impl Readable for Ordering {
    fn rust_type() -> RustType {
        RustType::Ordering
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        Ok([Self::Less, Self::Equal, Self::Greater][value.parts()?.index])
    }
}

fn encode_variant(
    out: &mut Writer<'_>,
    shape: &Shape,
    variant: usize,
    field: impl Encode,
) -> Converted<()> {
    field.encode(out, out.field(shape, variant, 0))?;
    out.assemble(shape, variant)
}
