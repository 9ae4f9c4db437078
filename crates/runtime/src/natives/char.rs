//! What only Unicode's tables know about a character.

use crate::NativeFn;
use crate::call::native;

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("Char::")? {
        "_is_alphabetic" => native!(|_: &mut _, c: char| Ok(c.is_alphabetic())),
        "_is_alphanumeric" => native!(|_: &mut _, c: char| Ok(c.is_alphanumeric())),
        "_is_whitespace" => native!(|_: &mut _, c: char| Ok(c.is_whitespace())),
        "_is_uppercase" => native!(|_: &mut _, c: char| Ok(c.is_uppercase())),
        "_is_lowercase" => native!(|_: &mut _, c: char| Ok(c.is_lowercase())),
        "_to_upper" => native!(|_: &mut _, c: char| Ok(only(c.to_uppercase()).unwrap_or(c))),
        "_to_lower" => native!(|_: &mut _, c: char| Ok(only(c.to_lowercase()).unwrap_or(c))),
        _ => return None,
    })
}

fn only(mut chars: impl Iterator<Item = char>) -> Option<char> {
    chars.next().filter(|_| chars.next().is_none())
}
