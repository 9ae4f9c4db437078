//! The functions that the library declares without a body. Their documentation is there.
//!
//! No argument may make one panic or abort. A result that can be much larger than the arguments is
//! measured against the heap limit before it is built. Every wait polls, and so does all work that
//! is slower than a pass over memory.

mod char;
mod console;
mod difference;
mod format;
mod fs;
mod json;
mod list;
mod regex;
mod sort;
mod string;
mod system;
mod worker;

use std::time::Duration;

use mir::LayoutId;

use crate::{Cx, Failure, FailureKind, List, NativeFn, Outcome, Str};

/// How long a wait may go on after an interrupt or a deadline.
const NAP: Duration = Duration::from_millis(10);

/// Whether the runtime has a native function of this name.
pub fn has_native(name: &str) -> bool {
    crate::builtins::find(name).or_else(|| find(name)).is_some()
}

pub(crate) fn find(name: &str) -> Option<NativeFn> {
    let modules = [
        console::find,
        difference::find,
        format::find,
        string::find,
        char::find,
        list::find,
        sort::find,
        fs::find,
        system::find,
        json::find,
        regex::find,
    ];
    modules.iter().find_map(|find| find(name))
}

/// The indexes from `start` up to `end`, if they are within `len`.
fn checked_range(start: i64, end: i64, len: usize, of: &str) -> Outcome<std::ops::Range<usize>> {
    match (usize::try_from(start), usize::try_from(end)) {
        (Ok(from), Ok(to)) if from <= to && to <= len => Ok(from..to),
        (Ok(from), Ok(to)) if from.max(to) <= len => Err(Failure::message(format!(
            "the slice {start}..{end} starts after its end"
        ))),
        _ => Err(Failure::message(format!(
            "the slice {start}..{end} is out of range for a {of} of length {len}"
        ))),
    }
}

/// A `List<String>` of what `make` makes of each text.
#[inline]
fn string_list<'a, T>(
    cx: &mut Cx<'a>,
    texts: impl IntoIterator<Item = T>,
    mut make: impl FnMut(&mut Cx<'a>, T) -> Outcome<Str<'a>>,
) -> Outcome<List<'a>> {
    let texts = texts.into_iter();
    let list = cx.new_list(LayoutId::REF_LIST, texts.size_hint().0)?;
    for text in texts {
        cx.poll()?;
        let string = make(cx, text)?;
        list.push(cx, &[string.word()])?;
    }
    Ok(list)
}

/// A list of so many `Int`s or `Char`s.
#[inline]
fn int_list<'a>(cx: &mut Cx<'a>, len: usize, ints: impl Iterator<Item = u64>) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::INT_LIST, len)?;
    for int in ints {
        cx.poll()?;
        list.push(cx, &[int])?;
    }
    Ok(list)
}

/// Appends to a buffer outside the heap, whose size the program decides.
fn append(cx: &Cx<'_>, buffer: &mut Vec<u8>, bytes: &[u8]) -> Outcome<()> {
    cx.poll()?;
    if buffer.capacity() - buffer.len() < bytes.len() {
        cx.check_room(buffer.len() + bytes.len())?;
        buffer
            .try_reserve(bytes.len().max(64))
            .map_err(|_| FailureKind::OutOfMemory)?;
    }
    buffer.extend_from_slice(bytes);
    Ok(())
}

/// The text of a file or of standard input, or where it stops being UTF-8.
fn decode(bytes: &[u8]) -> Result<&str, String> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        format!("it is not UTF-8 (byte {:#04x} at offset {at})", bytes[at])
    })?;
    Ok(without_bom(text))
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}
