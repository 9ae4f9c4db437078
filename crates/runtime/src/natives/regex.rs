//! `std::regex`, on the `regex-automata` crate, whose searches take time linear in the text.
//!
//! That crate neither polls nor knows the memory limit. So [`compile`] bounds the size of a pattern
//! before it is built, and [`search`] sends any search that may be long to the worker thread.

mod cache;
mod compile;
mod search;

use std::sync::Arc;

use mir::LayoutId;
use regex_automata::util::interpolate;
use regex_automata::{PatternID, Span};

pub(crate) use cache::RegexCache;
use compile::{Compiled, FUEL_PER_PATTERN_BYTE};
use search::{Goal, Spans};

use super::string::Builder;
use super::string_list;
use crate::{Arg, Cx, List, Obj, Outcome, Str};

/// Shared by the objects that were made of one pattern, the cache, and a search on the worker.
type Regex = Arc<Compiled>;

impl<'a> Arg<'a> for Regex {
    const IS_REF: bool = true;

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: a `Regex` is one reference.
        let regex = unsafe { Obj::take(cx) }
            .opaque_value()
            .downcast_ref::<Self>();
        regex.expect("only `Regex::new` makes a `Regex`").clone()
    }
}

pub(super) fn new<'a>(cx: &mut Cx<'a>, pattern: Str<'a>) -> Outcome<Result<Obj<'a>, String>> {
    // What the cache holds depends on the collections, so it saves no fuel.
    cx.use_fuel(pattern.len().saturating_mul(FUEL_PER_PATTERN_BYTE))?;
    let regex = match cx.runtime.regexes.get(pattern.as_str()) {
        Some(regex) => regex,
        None => {
            let regex = match compile::compile(cx, pattern)? {
                Ok(compiled) => Arc::new(compiled),
                Err(message) => return Ok(Err(message)),
            };
            let limit = cx.runtime.limits().memory;
            cx.runtime.regexes.add(pattern.as_str(), &regex, limit);
            regex
        }
    };
    cx.use_fuel(regex.automata.fuel)?;
    cx.new_opaque(Box::new(regex)).map(Ok)
}

pub(super) fn is_match(cx: &mut Cx<'_>, regex: Regex, text: Str<'_>) -> Outcome<bool> {
    let mut is_found = false;
    search::run(cx, &regex, text, Goal::Any, |_, _| {
        is_found = true;
        Ok(())
    })?;
    Ok(is_found)
}

pub(super) fn find_first<'a>(
    cx: &mut Cx<'a>,
    regex: Regex,
    text: Str<'a>,
) -> Outcome<Option<Str<'a>>> {
    let mut found = None;
    search::run(cx, &regex, text, Goal::First(Spans::Whole), |cx, spans| {
        found = Some(cx.new_string(&text.as_str()[spans[0]])?);
        Ok(())
    })?;
    Ok(found)
}

pub(super) fn find_all<'a>(cx: &mut Cx<'a>, regex: Regex, text: Str<'a>) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::REF_LIST, 0)?;
    search::run(cx, &regex, text, Goal::All(Spans::Whole), |cx, spans| {
        push_text(cx, list, &text.as_str()[spans[0]])
    })?;
    Ok(list)
}

pub(super) fn split<'a>(cx: &mut Cx<'a>, regex: Regex, text: Str<'a>) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::REF_LIST, 0)?;
    let mut start = 0;
    search::run(cx, &regex, text, Goal::All(Spans::Whole), |cx, spans| {
        let piece = start..spans[0].start;
        start = spans[0].end;
        push_text(cx, list, &text.as_str()[piece])
    })?;
    push_text(cx, list, &text.as_str()[start..])?;
    Ok(list)
}

pub(super) fn captures<'a>(
    cx: &mut Cx<'a>,
    regex: Regex,
    text: Str<'a>,
) -> Outcome<Option<List<'a>>> {
    let mut groups = None;
    search::run(cx, &regex, text, Goal::First(Spans::Groups), |cx, spans| {
        groups = Some(group_list(cx, text, spans)?);
        Ok(())
    })?;
    Ok(groups)
}

pub(super) fn captures_all<'a>(cx: &mut Cx<'a>, regex: Regex, text: Str<'a>) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::REF_LIST, 0)?;
    search::run(cx, &regex, text, Goal::All(Spans::Groups), |cx, spans| {
        let groups = group_list(cx, text, spans)?;
        list.push(cx, &[groups.word()])
    })?;
    Ok(list)
}

fn group_list<'a>(cx: &mut Cx<'a>, text: Str<'a>, spans: &[Span]) -> Outcome<List<'a>> {
    string_list(cx, spans, |cx, span| cx.new_string(&text.as_str()[*span]))
}

pub(super) fn offsets<'a>(cx: &mut Cx<'a>, regex: Regex, text: Str<'a>) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::INT_LIST, 0)?;
    search::run(cx, &regex, text, Goal::All(Spans::Groups), |cx, spans| {
        let mut offsets = spans.iter().flat_map(|span| [span.start, span.end]);
        offsets.try_for_each(|offset| list.push(cx, &[offset as u64]))
    })?;
    Ok(list)
}

pub(super) fn group_index(_: &mut Cx<'_>, regex: Regex, name: &str) -> Outcome<Option<usize>> {
    // Comparing with each name is quick even if `name` is very long, which hashing it is not.
    Ok(names(&regex).position(|it| it == Some(name)))
}

pub(super) fn group_names<'a>(cx: &mut Cx<'a>, regex: Regex) -> Outcome<List<'a>> {
    string_list(cx, names(&regex), |cx, name| {
        cx.new_string(name.unwrap_or_default())
    })
}

fn names(regex: &Regex) -> impl Iterator<Item = Option<&str>> {
    let groups = regex.automata.with_groups.group_info();
    groups.pattern_names(PatternID::ZERO)
}

pub(super) fn replace_all<'a>(
    cx: &mut Cx<'a>,
    regex: Regex,
    text: Str<'a>,
    new: &str,
) -> Outcome<Str<'a>> {
    cx.check_room(new.len())?;
    let spans = if new.contains('$') {
        Spans::Groups
    } else {
        Spans::Whole
    };
    let groups = regex.automata.with_groups.group_info();
    let index_of = |name: &str| groups.to_index(PatternID::ZERO, name);
    let (mut replaced, mut copied) = (Builder::default(), 0);
    let mut plain = String::new();
    search::run(cx, &regex, text, Goal::All(spans), |cx, spans| {
        let text = text.as_str();
        let mut outcome = replaced.push(cx, &text[copied..spans[0].start]);
        copied = spans[0].end;
        // Each group is pushed by itself, as many long ones could outgrow any limit.
        let add_group = |index: usize, plain: &mut String| {
            let group = spans.get(index).map_or("", |span| &text[*span]);
            if outcome.is_ok() {
                outcome = replaced
                    .push(cx, plain)
                    .and_then(|()| replaced.push(cx, group));
            }
            plain.clear();
        };
        plain.clear();
        interpolate::string(new, add_group, index_of, &mut plain);
        outcome.and_then(|()| replaced.push(cx, &plain))
    })?;
    replaced.push(cx, &text.as_str()[copied..])?;
    replaced.finish(cx)
}

fn push_text(cx: &mut Cx<'_>, list: List<'_>, text: &str) -> Outcome<()> {
    let string = cx.new_string(text)?;
    list.push(cx, &[string.word()])
}
