//! `std::regex`.

use std::sync::Arc;

use mir::LayoutId;
use regex::{Regex, RegexBuilder};
use regex_automata::util::interpolate;
use regex_syntax::hir::{Hir, HirKind};

use super::string::Builder;
use super::worker;
use crate::call::native;
use crate::{Arg, Cx, List, NativeFn, Obj, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("Regex::")? {
        "new" => native!(new),
        "is_match" => native!(is_match),
        "find" => native!(find_first),
        "find_all" => native!(find_all),
        "split" => native!(split),
        "captures" => native!(captures),
        "replace_all" => native!(replace_all),
        _ => return None,
    })
}

/// A regex does not tell its size, so its weight on the heap comes from the first of these limits
/// that it compiles within.
const SIZE_LIMITS: [usize; 3] = [128 << 10, 1 << 20, 10 << 20];

/// A longer pattern, or a search that may take more steps, is left to a [`worker`].
const MAX_PATTERN_BYTES: usize = 256;
const MAX_STEPS: usize = 1 << 24;
/// How much text a worker gathers before it sends.
const BATCH_BYTES: usize = 16 * 1024;

struct Compiled {
    regex: Regex,
    /// The most steps that a search takes for a byte of text.
    steps: usize,
    weight: usize,
}

/// Shared, so that a native can allocate while it searches.
type Shared = Arc<Compiled>;

/// Takes the pieces of text that a search comes up with.
type Sink<'s> = &'s mut dyn FnMut(&str) -> Outcome<()>;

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
    let room = SIZE_LIMITS.map(|bytes| cx.check_room(bytes));
    let mut compiled = Err(String::new());
    if pattern.len() <= MAX_PATTERN_BYTES {
        compiled = compile(pattern, room)?;
    } else {
        let pattern = pattern.to_owned();
        worker::run(
            cx,
            move |send| send(compile(&pattern, room)?),
            |_, result| {
                compiled = result;
                Ok(())
            },
        )?;
    }
    match compiled {
        Ok(compiled) => {
            let weight = compiled.weight;
            cx.new_weighty_opaque(Box::new(Shared::new(compiled)), weight)
                .map(Ok)
        }
        Err(message) => Ok(Err(message)),
    }
}

/// `room` says whether the heap can take each of the [`SIZE_LIMITS`].
fn compile(
    pattern: &str,
    room: [Outcome<()>; SIZE_LIMITS.len()],
) -> Outcome<Result<Compiled, String>> {
    let steps = match regex_syntax::parse(pattern) {
        Ok(hir) => positions(&hir),
        Err(error) => return Ok(Err(invalid(pattern, &error))),
    };
    for (weight, room) in SIZE_LIMITS.into_iter().zip(room) {
        room?;
        match RegexBuilder::new(pattern).size_limit(weight).build() {
            Ok(regex) => {
                return Ok(Ok(Compiled {
                    regex,
                    steps,
                    weight,
                }));
            }
            Err(regex::Error::CompiledTooBig(_)) => {}
            Err(error) => return Ok(Err(format!("invalid regex `{pattern}`: {error}"))),
        }
    }
    Ok(Err(format!("the regex `{pattern}` is too big to compile")))
}

/// How many parts a pattern has with its repetitions written out. A search may be at all of them.
fn positions(hir: &Hir) -> usize {
    let (mut count, mut pending) = (0_usize, vec![(hir, 1_usize)]);
    while let Some((hir, times)) = pending.pop() {
        let repeats = match hir.kind() {
            HirKind::Repetition(it) => it.max.unwrap_or(it.min).max(1) as usize,
            HirKind::Literal(literal) => literal.0.len(),
            _ => 1,
        };
        let times = times.saturating_mul(repeats);
        count = count.saturating_add(times);
        pending.extend(hir.kind().subs().iter().map(|sub| (sub, times)));
    }
    count
}

/// The crate's own message takes four lines, and does not give its position as a number.
fn invalid(pattern: &str, error: &regex_syntax::Error) -> String {
    let (cause, span) = match error {
        regex_syntax::Error::Parse(error) => (error.kind().to_string(), error.span()),
        regex_syntax::Error::Translate(error) => (error.kind().to_string(), error.span()),
        _ => return format!("invalid regex `{pattern}`: {error}"),
    };
    let position = pattern[..span.start.offset].chars().count() + 1;
    format!("invalid regex `{pattern}`: {cause} at character {position}")
}

fn is_match(cx: &mut Cx<'_>, regex: Shared, text: &str) -> Outcome<bool> {
    let mut is_found = false;
    let job = |regex: &Regex, text: &str, sink: Sink<'_>| match regex.is_match(text) {
        true => sink(""),
        false => Ok(()),
    };
    search(cx, regex, text, job, |_, _| {
        is_found = true;
        Ok(())
    })?;
    Ok(is_found)
}

fn find_first<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str) -> Outcome<Option<Str<'a>>> {
    let mut found = None;
    let job = |regex: &Regex, text: &str, sink: Sink<'_>| {
        regex
            .find(text)
            .map_or(Ok(()), |found| sink(found.as_str()))
    };
    search(cx, regex, text, job, |cx, piece| {
        found = Some(cx.new_string(piece)?);
        Ok(())
    })?;
    Ok(found)
}

fn find_all<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str) -> Outcome<List<'a>> {
    list_of(cx, regex, text, |regex, text, sink| {
        regex
            .find_iter(text)
            .try_for_each(|found| sink(found.as_str()))
    })
}

fn split<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str) -> Outcome<List<'a>> {
    list_of(cx, regex, text, |regex, text, sink| {
        regex.split(text).try_for_each(sink)
    })
}

fn captures<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str) -> Outcome<Option<List<'a>>> {
    let groups = list_of(cx, regex, text, |regex, text, sink| {
        let found = regex.captures(text);
        let mut groups = found.iter().flat_map(|found| found.iter());
        groups.try_for_each(|group| sink(group.map_or("", |group| group.as_str())))
    })?;
    Ok((!groups.is_empty()).then_some(groups))
}

fn replace_all<'a>(cx: &mut Cx<'a>, regex: Shared, text: &str, new: &str) -> Outcome<Str<'a>> {
    cx.check_room(new.len())?;
    let new = new.to_owned();
    let job = move |regex: &Regex, text: &str, sink: Sink<'_>| {
        let (mut copied, mut plain) = (0, String::new());
        for groups in regex.captures_iter(text) {
            let found = groups.get_match();
            let mut outcome = sink(&text[copied..found.start()]);
            copied = found.end();
            // Each group goes to the sink by itself, as many long ones could outgrow any limit.
            let add_group = |index: usize, plain: &mut String| {
                let group = groups.get(index).map_or("", |group| group.as_str());
                if outcome.is_ok() {
                    outcome = sink(plain).and_then(|()| sink(group));
                }
                plain.clear();
            };
            let index_of = |name: &str| regex.capture_names().position(|it| it == Some(name));
            interpolate::string(&new, add_group, index_of, &mut plain);
            outcome.and_then(|()| sink(&plain))?;
            plain.clear();
        }
        sink(&text[copied..])
    };
    let mut replaced = Builder::default();
    search(cx, regex, text, job, |cx, piece| replaced.push(cx, piece))?;
    replaced.finish(cx)
}

fn list_of<'a>(
    cx: &mut Cx<'a>,
    regex: Shared,
    text: &str,
    job: fn(&Regex, &str, Sink<'_>) -> Outcome<()>,
) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::REF_LIST, 0)?;
    search(cx, regex, text, job, |cx, piece| {
        let string = cx.new_string(piece)?;
        list.push(cx, &[string.word()])
    })?;
    Ok(list)
}

/// Gives `take` each piece that `job` comes up with, in a way that limits can cut short.
fn search<'a>(
    cx: &mut Cx<'a>,
    compiled: Shared,
    text: &str,
    job: impl FnOnce(&Regex, &str, Sink<'_>) -> Outcome<()> + Send + 'static,
    mut take: impl FnMut(&mut Cx<'a>, &str) -> Outcome<()>,
) -> Outcome<()> {
    if text.len().saturating_mul(compiled.steps) <= MAX_STEPS {
        // All the searches of a job together can still be quadratic.
        return job(&compiled.regex, text, &mut |piece| {
            cx.poll()?;
            take(cx, piece)
        });
    }
    cx.check_room(text.len())?;
    let text = text.to_owned();
    let work = move |send: &dyn Fn(Batch) -> Outcome<()>| {
        let mut batch = Batch::default();
        job(&compiled.regex, &text, &mut |piece| {
            batch.text.push_str(piece);
            batch.ends.push(batch.text.len());
            if batch.text.len() + 8 * batch.ends.len() < BATCH_BYTES {
                return Ok(());
            }
            send(std::mem::take(&mut batch))
        })?;
        send(batch)
    };
    worker::run(cx, work, |cx, Batch { text, ends }| {
        let starts = std::iter::once(&0).chain(&ends);
        starts
            .zip(&ends)
            .try_for_each(|(start, end)| take(cx, &text[*start..*end]))
    })
}

/// Pieces of text, end to end.
#[derive(Default)]
struct Batch {
    text: String,
    ends: Vec<usize>,
}
