//! Rust types as the words that Eldiro's types flatten to, which is known as marshalling.
//!
//! An `Option<Int>` is a tag and a number, so `Some(5)` is returned as the words `[1, 5]` and `None`
//! as `[0, 0]`. An `Option<String>` needs no tag, because `None` can be null. These forms must agree
//! with `monomorph/src/repr.rs`.
//!
//! This is the one place where a native's arguments turn from words into handles.

#![expect(
    unsafe_op_in_unsafe_fn,
    reason = "each `take` passes on the contract of the trait"
)]

use mir::Scalar;

use crate::{Cx, List, Map, Obj, Outcome, Str};

/// A parameter of a native function.
pub(crate) trait Arg<'a>: Sized {
    /// Whether it is one reference that is never null, so that an `Option` of it needs no tag.
    const IS_REF: bool = false;
    const WORDS: usize = 1;

    /// # Safety
    ///
    /// The next words of the call must be a value of the Eldiro type that this one stands for.
    unsafe fn take(cx: &mut Cx<'a>) -> Self;
}

/// A result of a native function.
pub(crate) trait Ret {
    /// Whether it is one reference that is never null, so that an `Option` of it needs no tag.
    const IS_REF: bool = false;
    const WORDS: usize = 1;

    fn give(self, cx: &mut Cx<'_>) -> Outcome<()>;
}

/// All the remaining words, for a last parameter whose type is generic.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rest<'a>(pub(crate) &'a [u64]);

/// A raw word.
impl<'a> Arg<'a> for u64 {
    #[inline]
    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        let word = cx.args[0];
        cx.args = &cx.args[1..];
        word
    }
}

impl Ret for u64 {
    #[inline]
    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        cx.results[cx.results_given] = self;
        cx.results_given += 1;
        Ok(())
    }
}

/// In a debug build, catches a Rust type that cannot be the one which the library declares.
#[inline]
fn check_declared(cx: &Cx<'_>, declared: &[Scalar], at: usize, scalar: Scalar) {
    let name = &cx.native.name;
    debug_assert_eq!(
        declared.get(at),
        Some(&scalar),
        "`{name}` declares another type"
    );
}

macro_rules! one_word {
    ($($ty:ty, $scalar:ident, |$cx:pat_param, $word:ident| $take:expr, |$value:ident| $give:expr;)*) => {$(
        impl<'a> Arg<'a> for $ty {
            const IS_REF: bool = matches!(Scalar::$scalar, Scalar::Ref);

            #[inline]
            unsafe fn take(cx: &mut Cx<'a>) -> Self {
                let declared = &cx.native.params;
                check_declared(cx, declared, declared.len() - cx.args.len(), Scalar::$scalar);
                let ($word, $cx) = (u64::take(cx), cx);
                $take
            }
        }

        impl<'a> Ret for $ty {
            const IS_REF: bool = matches!(Scalar::$scalar, Scalar::Ref);

            #[inline]
            fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
                check_declared(cx, &cx.native.results, cx.results_given, Scalar::$scalar);
                let $value = self;
                u64::give($give, cx)
            }
        }
    )*};
}

one_word! {
    i64, Int, |_, word| word as i64, |int| int as u64;
    f64, Float, |_, word| f64::from_bits(word), |float| float.to_bits();
    bool, Int, |_, word| word != 0, |flag| flag.into();
    char, Int, |_, word| char::from_u32(word as u32).unwrap_or_default(), |c| c.into();
    Obj<'a>, Ref, |_, word| Obj::from_word(word), |object| object.word();
    Str<'a>, Ref, |_, word| Str::from_word(word), |string| string.word();
    List<'a>, Ref, |cx, word| List::from_word(cx, word), |list| list.word();
    Map<'a>, Ref, |cx, word| Map::from_word(cx, word), |map| map.word();
}

impl Ret for usize {
    #[inline]
    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        (self as i64).give(cx)
    }
}

impl<'a> Arg<'a> for &'a str {
    const IS_REF: bool = true;

    #[inline]
    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        Str::take(cx).as_str()
    }
}

/// `Bytes`, for a native that changes no list: the change could move what this refers to.
impl<'a> Arg<'a> for &'a [u8] {
    const IS_REF: bool = true;

    #[inline]
    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        &*std::ptr::from_ref(List::take(cx).bytes(cx))
    }
}

impl Ret for &str {
    const IS_REF: bool = true;

    #[inline]
    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        cx.new_string(self)?.give(cx)
    }
}

impl Ret for String {
    const IS_REF: bool = true;

    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        self.as_str().give(cx)
    }
}

impl<'a> Arg<'a> for Rest<'a> {
    #[inline]
    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        Self(std::mem::take(&mut cx.args))
    }
}

impl Ret for () {
    const WORDS: usize = 0;

    #[inline]
    fn give(self, _: &mut Cx<'_>) -> Outcome<()> {
        Ok(())
    }
}

impl<A: Ret, B: Ret> Ret for (A, B) {
    const WORDS: usize = A::WORDS + B::WORDS;

    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        self.0.give(cx)?;
        self.1.give(cx)
    }
}

impl<'a, T: Arg<'a>> Arg<'a> for Option<T> {
    const WORDS: usize = if T::IS_REF { 1 } else { 1 + T::WORDS };

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        if cx.args[0] == 0 {
            cx.args = &cx.args[Self::WORDS..];
            return None;
        }
        cx.args = &cx.args[Self::WORDS - T::WORDS..];
        Some(T::take(cx))
    }
}

impl<T: Ret> Ret for Option<T> {
    const WORDS: usize = if T::IS_REF { 1 } else { 1 + T::WORDS };

    #[inline]
    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        match self {
            Some(value) if T::IS_REF => value.give(cx),
            Some(value) => (1_u64, value).give(cx),
            None => (0..Self::WORDS).try_for_each(|_| 0_u64.give(cx)),
        }
    }
}

/// Only as the whole result: the message shares the first reference of the other variant, if any.
impl<T: Ret> Ret for Result<T, String> {
    fn give(self, cx: &mut Cx<'_>) -> Outcome<()> {
        cx.results.fill(0);
        match self {
            Ok(value) => (0_u64, value).give(cx),
            Err(message) => {
                1_u64.give(cx)?;
                let scalars = cx.native.results.iter();
                cx.results_given = scalars.take_while(|scalar| **scalar != Scalar::Ref).count();
                message.give(cx)
            }
        }
    }
}
