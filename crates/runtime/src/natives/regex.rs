//! `std::regex`.

use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::string::Splicer;
use crate::call::native;
use crate::{Arg, Cx, List, NativeFn, Obj, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("Regex::")? {
        "new" => native!(new),
        "is_match" => native!(|_: &mut _, regex: Shared, text: &str| Ok(regex.is_match(text))),
        "find" => native!(find_first),
        "find_all" => native!(find_all),
        "split" => native!(|cx: &mut Cx, regex: Shared, text| strings(cx, regex.split(text))),
        "captures" => native!(captures),
        "replace_all" => native!(replace_all),
        _ => return None,
    })
}

/// A regex does not tell its size, so its weight on the heap comes from the first of these limits
/// that it compiles within.
const SIZE_LIMITS: [usize; 3] = [128 << 10, 1 << 20, 10 << 20];

/// Shared, so that a native can allocate while it searches.
type Shared = Arc<Regex>;

impl<'a> Arg<'a> for Shared {
    const IS_REF: bool = true;

    fn take(cx: &mut Cx<'a>) -> Self {
        let regex = Obj::take(cx).opaque::<Self>(cx);
        regex.expect("only `Regex::new` makes a `Regex`").clone()
    }
}

fn new<'a>(cx: &mut Cx<'a>, pattern: &str) -> Outcome<Result<Obj<'a>, String>> {
    // Parsing alone takes some hundred bytes for each one of the pattern.
    cx.check_room(pattern.len().saturating_mul(256))?;
    for limit in SIZE_LIMITS {
        cx.check_room(limit)?;
        match RegexBuilder::new(pattern).size_limit(limit).build() {
            Ok(regex) => {
                let regex = Box::new(Shared::new(regex));
                return cx.new_weighty_opaque(regex, limit).map(Ok);
            }
            Err(regex::Error::CompiledTooBig(_)) => cx.poll()?,
            Err(error) => return Ok(Err(invalid(pattern, &error))),
        }
    }
    Ok(Err(format!("the regex `{pattern}` is too big to compile")))
}

/// The crate's own message takes four lines, and does not give its position as a number.
fn invalid(pattern: &str, error: &regex::Error) -> String {
    let (cause, span) = match regex_syntax::parse(pattern) {
        Err(regex_syntax::Error::Parse(error)) => (error.kind().to_string(), *error.span()),
        Err(regex_syntax::Error::Translate(error)) => (error.kind().to_string(), *error.span()),
        _ => return format!("invalid regex `{pattern}`: {error}"),
    };
    let position = pattern[..span.start.offset].chars().count() + 1;
    format!("invalid regex `{pattern}`: {cause} at character {position}")
}

fn find_first<'a>(_: &mut Cx<'a>, regex: Shared, text: &'a str) -> Outcome<Option<&'a str>> {
    Ok(regex.find(text).map(|found| found.as_str()))
}

fn find_all<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str) -> Outcome<List<'a>> {
    strings(cx, regex.find_iter(text).map(|found| found.as_str()))
}

fn captures<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str) -> Outcome<Option<List<'a>>> {
    let Some(groups) = regex.captures(text) else {
        return Ok(None);
    };
    let texts = groups.iter().map(|group| group.map_or("", |g| g.as_str()));
    cx.new_string_list(texts).map(Some)
}

fn replace_all<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str, new: &str) -> Outcome<Str<'a>> {
    let references = new.matches('$').count();
    let (mut splicer, mut expansion) = (Splicer::new(text), String::new());
    for groups in regex.captures_iter(text) {
        let found = groups.get_match();
        cx.check_room(references.saturating_mul(found.len()))?;
        expansion.clear();
        groups.expand(new, &mut expansion);
        splicer.replace(cx, found.range(), &expansion)?;
    }
    splicer.finish(cx)
}

/// Each search is linear, but all of them together can be quadratic, so this polls between them.
fn strings<'a, 't>(cx: &mut Cx<'_>, texts: impl Iterator<Item = &'t str>) -> Outcome<List<'a>> {
    let list = cx.new_list(mir::LayoutId::REF_LIST, 0)?;
    for text in texts {
        cx.poll()?;
        let string = cx.new_string(text)?;
        list.push(cx, &[string.word()])?;
    }
    Ok(list)
}
