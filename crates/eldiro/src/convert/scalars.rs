//! Numbers, `bool`, `char` and strings.

use mir::schema::Shape;

use super::{Converted, Decode, Encode, Fault, Typed, Value, Writer};
use crate::rust_type::RustType;

macro_rules! scalars {
    ($($($ty:ty),+ => $script:ident, |$this:ident, $out:ident| $encode:expr, |$value:ident| $decode:expr;)*) => {$($(
        impl Typed for $ty {
            const IS_WORD: bool = true;

            fn rust_type() -> RustType {
                RustType::$script
            }
        }

        impl Encode for $ty {
            #[inline]
            fn encode(self, $out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
                let $this = self;
                $encode
            }
        }

        impl Decode for $ty {
            #[inline]
            fn decode($value: Value<'_>) -> Converted<Self> {
                $decode
            }
        }
    )+)*};
}

scalars! {
    i64, i32, u8, u32, u64, usize => Int,
        |int, out| out.word(narrow::<_, i64>(int)? as u64),
        |value| narrow(value.word() as i64);
    f64 => Float, |float, out| out.word(float.to_bits()), |value| Ok(f64::from_bits(value.word()));
    bool => Bool, |flag, out| out.word(flag.into()), |value| Ok(value.word() != 0);
    char => Char,
        |letter, out| out.word(letter.into()),
        |value| Ok(char::from_u32(value.word() as u32).unwrap_or_default());
    String => String, |text, out| out.text(&text), |value| value.text().map(str::to_owned);
}

impl Typed for &str {
    fn rust_type() -> RustType {
        RustType::String
    }
}

impl Encode for &str {
    fn encode(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
        out.text(self)
    }
}

#[inline]
fn narrow<A: Copy + std::fmt::Display, B: TryFrom<A>>(number: A) -> Converted<B> {
    let name = std::any::type_name::<B>;
    B::try_from(number).map_err(|_| Fault::new(format!("{number} does not fit in `{}`", name())))
}
