//! The message of a failed `assert_eq`, which says where two long values differ.
//!
//! A value arrives as the pieces of its text, in which each literal is one piece, and so is the
//! punctuation between two. `[P { x: 1 }]` is `[`, `P { x: `, `1`, ` }` and `]`. That is enough to take
//! two values of any type apart side by side, down to the first parts that differ: here `[0].x`.

use std::collections::HashMap;

use super::reserve;
use super::string::Builder;
use crate::piecewise::PIECE_BYTES;
use crate::string::as_strings;
use crate::{Cx, List, Outcome, Str};

/// A text of more characters than this is not read at a glance.
const MAX_SHORT: usize = 60;
/// How many characters are shown before the first one that differs.
const CONTEXT: usize = 20;
/// Each level reads its pieces again, so what lies deeper is compared as text.
const MAX_DEPTH: usize = 16;
/// About what the comparison takes for each piece, besides the text.
const BYTES_PER_PIECE: usize = 64;

/// The comparison does not poll, so long values are copied and compared on the worker.
pub(super) fn describe(cx: &mut Cx<'_>, left: List<'_>, right: List<'_>) -> Outcome<String> {
    let copies = [Text::of(cx, left)?, Text::of(cx, right)?];
    let bytes = copies.iter().map(Text::weight).sum();
    cx.check_room(bytes)?;
    let describe = move || message(&copies[0].pieces(), &copies[1].pieces());
    match bytes < PIECE_BYTES {
        true => Ok(describe()),
        false => cx.on_worker(move |_| describe()),
    }
}

/// Puts the program's own message, if it gives one, at the end of the first line of a failure.
pub(super) fn add_message<'a>(cx: &mut Cx<'a>, failure: &str, message: &str) -> Outcome<Str<'a>> {
    let (headline, rest) = failure.split_at(failure.find('\n').unwrap_or(failure.len()));
    let colon = if message.is_empty() { "" } else { ": " };
    let len = failure.len() + colon.len() + message.len();
    cx.join_strings(len, [headline, colon, message, rest])
}

/// The pieces of a value, end to end.
#[derive(Default)]
struct Text {
    joined: Builder,
    ends: Vec<usize>,
}

impl Text {
    fn of(cx: &Cx<'_>, pieces: List<'_>) -> Outcome<Self> {
        let mut text = Self::default();
        reserve(cx, &mut text.ends, pieces.len())?;
        // SAFETY: the library declares both arguments to be lists of strings.
        for piece in unsafe { as_strings(pieces.words(cx)) } {
            text.joined.push(cx, piece.as_str())?;
            text.ends.push(text.joined.as_str().len());
        }
        Ok(text)
    }

    fn weight(&self) -> usize {
        2 * self.joined.as_str().len() + BYTES_PER_PIECE * self.ends.len()
    }

    fn pieces(&self) -> Vec<&str> {
        let starts = std::iter::once(&0).chain(&self.ends);
        let ranges = starts.zip(&self.ends).map(|(&start, &end)| start..end);
        ranges.map(|range| &self.joined.as_str()[range]).collect()
    }
}

type Pieces<'a> = &'a [&'a str];

/// The first parts of two values that are not alike.
struct Difference {
    /// The way to them, such as `[3].name`.
    path: String,
    /// The place inside a text, or what else there is to say.
    remark: String,
    left: String,
    right: String,
    is_in_lines: bool,
}

fn message(left: Pieces<'_>, right: Pieces<'_>) -> String {
    let texts = [left, right].map(<[_]>::concat);
    let is_long = texts
        .iter()
        .any(|text| text.chars().nth(MAX_SHORT).is_some());
    let Some(found) = compare(left, right, 0).filter(|it| is_long || it.is_in_lines) else {
        return format!("assertion failed: {} != {}", texts[0], texts[1]);
    };
    let [left, right] = texts.each_ref().map(|text| shorten(text));
    let place = [found.path, found.remark]
        .into_iter()
        .filter(|it| !it.is_empty());
    format!(
        "assertion failed: {left} != {right}\nthey first differ at {}\n left: {}\nright: {}",
        place.collect::<Vec<_>>().join(", "),
        found.left,
        found.right
    )
}

fn compare(left: Pieces<'_>, right: Pieces<'_>, depth: usize) -> Option<Difference> {
    // The two zeros are equal.
    if left == right || matches!((left, right), (["0.0"], ["-0.0"]) | (["-0.0"], ["0.0"])) {
        return None;
    }
    match (Compound::of(left), Compound::of(right)) {
        (Some(left), Some(right)) if left.opener == right.opener && depth < MAX_DEPTH => {
            match left.is_unordered || right.is_unordered {
                true => compare_by_key(&left, &right, depth),
                false => compare_in_order(&left, &right, depth),
            }
        }
        _ => Some(compare_texts(&left.concat(), &right.concat())),
    }
}

fn compare_in_order(left: &Compound<'_>, right: &Compound<'_>, depth: usize) -> Option<Difference> {
    let lengths = [left, right].map(|it| it.parts.len());
    let mut found = (0..lengths[0].max(lengths[1])).find_map(|index| {
        let parts = [left, right].map(|it| it.parts.get(index));
        compare_parts(parts, depth)
    })?;
    if lengths[0] != lengths[1] && found.remark.is_empty() {
        found.remark = format!("and their lengths are {} and {}", lengths[0], lengths[1]);
    }
    Some(found)
}

fn compare_by_key(left: &Compound<'_>, right: &Compound<'_>, depth: usize) -> Option<Difference> {
    let by_key = [left, right]
        .map(|it| HashMap::<_, _>::from_iter(it.parts.iter().map(|part| (&part.step, part))));
    let mut steps = left.parts.iter().chain(&right.parts).map(|part| &part.step);
    steps.find_map(|step| compare_parts(by_key.each_ref().map(|it| it.get(step).copied()), depth))
}

fn compare_parts(parts: [Option<&Part<'_>>; 2], depth: usize) -> Option<Difference> {
    let mut found = match parts {
        [Some(left), Some(right)] => compare(left.value, right.value, depth + 1)?,
        _ => {
            let [left, right] = parts
                .map(|part| part.map_or("(nothing)".to_owned(), |it| shorten(&it.value.concat())));
            Difference::new(left, right)
        }
    };
    found
        .path
        .insert_str(0, &parts[0].or(parts[1])?.step.to_string());
    Some(found)
}

fn compare_texts(left: &str, right: &str) -> Difference {
    let is_string = left.starts_with('"') && right.starts_with('"');
    let is_in_lines = is_string
        && characters(left)
            .chain(characters(right))
            .any(|it| it == r"\n");
    if !is_in_lines
        && [left, right]
            .iter()
            .all(|it| it.chars().nth(MAX_SHORT).is_none())
    {
        return Difference::new(left.to_owned(), right.to_owned());
    }

    let [left, right] = [left, right].map(|text| match is_string {
        true => text[1..].strip_suffix('"').unwrap_or(&text[1..]),
        false => text,
    });
    let (mut line, mut column, mut line_start, mut offset) = (1, 1, 0, 0);
    let pairs = characters(left).zip(characters(right));
    for (character, _) in pairs.take_while(|(left, right)| left == right) {
        offset += character.len();
        column += 1;
        if is_string && character == r"\n" {
            (line, column, line_start) = (line + 1, 1, offset);
        }
    }

    let quote = if is_string { "\"" } else { "" };
    let [left, right] = [left, right].map(|text| {
        let excerpt = excerpt(&text[line_start..], column - 1);
        format!("{quote}{excerpt}{quote}")
    });
    let remark = match is_in_lines {
        true => format!("line {line}, column {column}"),
        false => format!("character {column}"),
    };
    Difference {
        remark,
        is_in_lines,
        ..Difference::new(left, right)
    }
}

/// The characters around the one at `index`, up to the end of the first line.
fn excerpt(text: &str, index: usize) -> String {
    let skipped = index.saturating_sub(CONTEXT);
    let mut excerpt = String::from(if skipped > 0 { "…" } else { "" });
    for (count, character) in characters(text).skip(skipped).enumerate() {
        if count == MAX_SHORT {
            return excerpt + "…";
        }
        excerpt.push_str(character);
        if character == r"\n" {
            break;
        }
    }
    excerpt
}

/// The characters of a quoted text, where an escape such as `\n` or `\u{7f}` is one.
fn characters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let len = match text.as_bytes() {
            [] => return None,
            [b'\\', b'u', b'{', code @ ..] => {
                4 + code.iter().take_while(|it| it.is_ascii_hexdigit()).count()
            }
            [b'\\', ..] => 2,
            _ => 1,
        };
        let character;
        (character, text) = text.split_at(text.ceil_char_boundary(len));
        Some(character)
    })
}

fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_SHORT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl Difference {
    fn new(left: String, right: String) -> Self {
        Self {
            path: String::new(),
            remark: String::new(),
            left,
            right,
            is_in_lines: false,
        }
    }
}

/// A collection, a tuple, a struct or a variant, one level deep.
struct Compound<'a> {
    opener: &'a str,
    is_unordered: bool,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    step: Step<'a>,
    value: Pieces<'a>,
}

/// The way from a value to one of its parts.
#[derive(PartialEq, Eq, Hash)]
enum Step<'a> {
    Index(usize),
    Position(usize),
    Field(&'a str),
    Key(Pieces<'a>),
}

impl<'a> Compound<'a> {
    fn of(value: Pieces<'a>) -> Option<Self> {
        let (is_set, value) = match value {
            ["Set", rest @ ..] => (true, rest),
            ["Bytes", rest @ ..] => (false, rest),
            ["[:]"] => (true, &["[", "]"][..]),
            _ => (false, value),
        };
        let [opener, inside @ .., closer] = value else {
            return None;
        };
        if !opens(opener) || !closes(closer) {
            return None;
        }

        let mut parts = Vec::new();
        let mut is_unordered = is_set;
        let mut label = *opener;
        let mut rest = inside;
        while !rest.is_empty() {
            let end = find_outside_brackets(rest, separates).unwrap_or(rest.len());
            let value = &rest[..end];
            let (step, value) = match find_outside_brackets(value, |it| it == ": ") {
                Some(colon) => (Step::Key(&value[..colon]), &value[colon + 1..]),
                None if is_set => (Step::Key(value), value),
                None if let Some(name) = field_name(label) => (Step::Field(name), value),
                None if *opener == "[" => (Step::Index(parts.len()), value),
                None => (Step::Position(parts.len()), value),
            };
            is_unordered |= matches!(step, Step::Key(_));
            parts.push(Part { step, value });
            label = rest.get(end).unwrap_or(&"");
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        Some(Self {
            opener,
            is_unordered,
            parts,
        })
    }
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Position(position) => write!(f, ".{position}"),
            Self::Field(name) => write!(f, ".{name}"),
            Self::Key(key) => write!(f, "[{}]", shorten(&key.concat())),
        }
    }
}

fn find_outside_brackets(pieces: Pieces<'_>, is_wanted: fn(&str) -> bool) -> Option<usize> {
    let mut depth = 0_isize;
    pieces.iter().position(|piece| {
        depth += isize::from(opens(piece)) - isize::from(closes(piece));
        depth == 0 && is_wanted(piece)
    })
}

fn opens(piece: &str) -> bool {
    piece == "[" || piece.ends_with('(') || piece.contains(" { ") && field_name(piece).is_some()
}

fn closes(piece: &str) -> bool {
    matches!(piece, "]" | ")" | ",)" | " }")
}

fn separates(piece: &str) -> bool {
    piece == ", " || piece.starts_with(", ") && field_name(piece).is_some()
}

/// The `x` of the pieces `P { x: ` and `, x: `.
fn field_name(piece: &str) -> Option<&str> {
    Some(piece.strip_suffix(": ")?.rsplit_once(' ')?.1)
}
