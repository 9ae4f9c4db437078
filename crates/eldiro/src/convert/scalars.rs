//! Numbers, `bool`, `char` and strings.

use std::any::type_name;
use std::borrow::Cow;
use std::sync::Arc;

use mir::schema::Shape;

use super::{Converted, Fault, Readable, Value, Writable, Writer};
use crate::rust_type::RustType;

macro_rules! writable_numbers {
    ($($($ty:ty),+ => $script:ident, |$this:ident| $word:expr;)*) => {$($(
        impl Writable for $ty {
            const WIDTH: Option<usize> = Some(1);

            #[inline]
            fn rust_type() -> RustType {
                RustType::$script
            }

            #[inline]
            fn write(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
                let $this = self;
                out.word($word?)
            }

            #[inline(always)]
            fn as_number(&self) -> Option<Converted<u64>> {
                let $this = *self;
                Some($word)
            }
        }
    )+)*};
}

macro_rules! writable_strings {
    ($($ty:ty),+) => {$(
        impl Writable for $ty {
            const WIDTH: Option<usize> = Some(1);

            #[inline]
            fn rust_type() -> RustType {
                RustType::String
            }

            #[inline]
            fn write(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
                out.text(self.as_ref())
            }
        }
    )+};
}

macro_rules! readable {
    ($($($ty:ty),+ => $script:ident, |$value:ident| $read:expr;)*) => {$($(
        impl Readable for $ty {
            const WIDTH: Option<usize> = Some(1);

            fn rust_type() -> RustType {
                RustType::$script
            }

            #[inline]
            fn read($value: Value<'_>) -> Converted<Self> {
                $read
            }
        }
    )+)*};
}

writable_numbers! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => Int,
        |int| narrow::<_, i64>(int).map(i64::cast_unsigned);
    f64 => Float, |float| Converted::Ok(float.to_bits());
    f32 => Float, |float| Converted::Ok(f64::from(float).to_bits());
    bool => Bool, |flag| Converted::Ok(u64::from(flag));
    char => Char, |letter| Converted::Ok(u64::from(letter));
}

writable_strings!(&str, &String, String, Box<str>, Arc<str>, Cow<'_, str>);

readable! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => Int,
        |value| narrow(value.word() as i64);
    f64 => Float, |value| Ok(f64::from_bits(value.word()));
    f32 => Float, |value| round(f64::from_bits(value.word()));
    bool => Bool, |value| Ok(value.word() != 0);
    char => Char, |value| Ok(char::from_u32(value.word() as u32).unwrap_or_default());
    String, Box<str>, Arc<str> => String, |value| value.text().map(Self::from);
    Cow<'_, str> => String, |value| value.text().map(|text| Cow::Owned(text.to_owned()));
}

#[inline]
fn narrow<A: Copy + std::fmt::Display, B: TryFrom<A>>(number: A) -> Converted<B> {
    B::try_from(number).map_err(|_| too_large::<B>(number))
}

/// The nearest `f32`. Losing digits is what that type is for, but no finite number becomes infinite.
#[inline]
fn round(number: f64) -> Converted<f32> {
    let nearest = number as f32;
    match nearest.is_infinite() && number.is_finite() {
        true => Err(too_large::<f32>(format_args!("{number:?}"))),
        false => Ok(nearest),
    }
}

#[cold]
fn too_large<T>(number: impl std::fmt::Display) -> Fault {
    Fault::new(format!("{number} does not fit in `{}`", type_name::<T>()))
}
