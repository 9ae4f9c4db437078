//! Which field or variant a name in the input means.
//!
//! People spell one name in many ways, so `User Name`, `userName` and `user-name` all mean the field
//! `user_name`. A name that is spelled exactly comes first.

use smol_str::SmolStr;

use crate::piecewise::SHORT_BYTES;

/// The names of the fields of a variant, or of the variants of an enum.
pub(crate) struct Names<I>(pub(crate) I);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    Exact(usize),
    Loose(usize),
    /// It is spelled like two of them.
    Ambiguous(usize, usize),
    Nothing,
}

impl<'a, I: Iterator<Item = &'a SmolStr> + Clone> Names<I> {
    pub(crate) fn find(self, name: &str) -> Found {
        if let Some(at) = self.0.clone().position(|it| it == name) {
            return Found::Exact(at);
        }
        if name.len() > SHORT_BYTES || essence(name).next().is_none() {
            return Found::Nothing;
        }
        let mut alike = (self.0.enumerate()).filter(|(_, it)| are_alike(it, name));
        match (alike.next(), alike.next()) {
            (Some((first, _)), Some((second, _))) => Found::Ambiguous(first, second),
            (Some((only, _)), None) => Found::Loose(only),
            (None, _) => Found::Nothing,
        }
    }
}

impl Found {
    pub(crate) fn index(self) -> Option<usize> {
        match self {
            Self::Exact(at) | Self::Loose(at) => Some(at),
            Self::Ambiguous(..) | Self::Nothing => None,
        }
    }
}

fn are_alike(a: &str, b: &str) -> bool {
    // Most pairs differ in their first letter, which is much quicker to see.
    let first = |name: &str| name.bytes().next().filter(u8::is_ascii_alphabetic);
    let differ = first(a)
        .zip(first(b))
        .is_some_and(|(a, b)| !a.eq_ignore_ascii_case(&b));
    !differ && essence(a).eq(essence(b))
}

/// What is left of a name without its case, `_`, `-` and spaces.
fn essence(name: &str) -> impl Iterator<Item = char> {
    let is_filler = |c: char| c == '_' || c == '-' || c.is_whitespace();
    (name.chars().filter(move |&c| !is_filler(c))).flat_map(char::to_lowercase)
}
