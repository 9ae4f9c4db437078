//! The natives that the optimiser puts in place of `concat`, so that no piece needs a string of its
//! own. [`crate::string`] says what an owned string is.

use crate::string::{Owned, Packed};
use crate::{Arg, Cx, Outcome, Str};

/// The string that is appended to, and whether it is owned.
pub(super) struct Target<'a>(Str<'a>, Option<Owned>);

impl<'a> Arg<'a> for Target<'a> {
    const WORDS: usize = 2;

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: an append starts with the string and the owned one, for which the optimiser vouches.
        unsafe {
            let string = Str::take(cx);
            Self(string, Owned::check(string, u64::take(cx)))
        }
    }
}

pub(super) fn text<'a>(cx: &mut Cx<'a>, to: Target<'a>, text: &str) -> Outcome<Str<'a>> {
    cx.append(to.0, text, to.1)
}

pub(super) fn char<'a>(cx: &mut Cx<'a>, to: Target<'a>, c: char) -> Outcome<Str<'a>> {
    cx.append_packed(to.0, Packed::from(c), to.1)
}

pub(super) fn int<'a>(cx: &mut Cx<'a>, to: Target<'a>, int: i64) -> Outcome<Str<'a>> {
    cx.append_int(to.0, int, to.1)
}

pub(super) fn concat_int<'a>(
    cx: &mut Cx<'a>,
    before: Option<Str<'a>>,
    int: i64,
    after: Option<Str<'a>>,
) -> Outcome<Str<'a>> {
    cx.concat_ints([(before, int)], after)
}

pub(super) fn concat_ints<'a>(
    cx: &mut Cx<'a>,
    before: Option<Str<'a>>,
    first: i64,
    between: Option<Str<'a>>,
    second: i64,
) -> Outcome<Str<'a>> {
    cx.concat_ints([(before, first), (between, second)], None)
}
