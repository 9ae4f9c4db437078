//! From a pattern to automata, within the memory that the program may still use.
//!
//! Each step can be far larger than the one before: `\w` is 2 bytes of pattern, some 6 KiB as a list
//! of ranges, and more again as states. So the size of each is bounded before it is made.

use std::sync::Mutex;

use regex_automata::meta;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_syntax::ast::{self, Ast, ClassSetItem};
use regex_syntax::hir::translate::Translator;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::search::Scratch;
use crate::failure::abridged;
use crate::heap::Charge;
use crate::{Cx, Failure, FailureKind, Outcome, Str, check_system_room};

/// The limit on the states of one regex, and the most that its other parts may take.
const MAX_AUTOMATON_BYTES: usize = 10 << 20;
const MAX_ONE_PASS_BYTES: usize = 1 << 20;
const MAX_LAZY_DFA_BYTES: usize = 2 << 20;

/// The most that parsing takes for a byte of the pattern, and for a class of Unicode's.
const PARSED_BYTES_PER_BYTE: usize = 256;
const PARSED_BYTES_PER_CLASS: usize = 8 << 10;
/// About the most that making the automata takes for a range of characters, and in all.
const BUILD_BYTES_PER_RANGE: usize = 256;
const MAX_BUILD_BYTES: usize = 4 * MAX_AUTOMATON_BYTES;

/// In a metered program, what parsing costs for a byte of the pattern.
pub(super) const FUEL_PER_PATTERN_BYTE: usize = 256;

/// A longer pattern is compiled on the worker.
const MAX_SHORT_PATTERN_BYTES: usize = 32;
/// If keeping track of the groups may take more, searches that want none get their own automaton.
const MAX_SHARED_TABLE_BYTES: usize = 64 << 10;

pub(crate) struct Compiled {
    pub(super) automata: Automata,
    /// What the searches of each automaton keep for the next.
    pub(super) scratch: Mutex<[Option<Box<Scratch>>; 2]>,
    pub(super) charge: Charge,
}

pub(super) struct Automata {
    pub(super) with_groups: meta::Regex,
    pub(super) without_groups: Option<meta::Regex>,
    /// The most that a search with [`Self::with_groups`] takes to keep track of the groups.
    pub(super) table_bytes: usize,
    /// The most steps that a search takes for a byte of text.
    pub(super) steps: usize,
    /// What making them costs in a metered program, which is a unit for each byte that it takes.
    pub(super) fuel: usize,
}

/// What there is memory for.
#[derive(Clone, Copy)]
struct Budget {
    room: usize,
    limit: usize,
}

enum Refusal {
    /// The pattern is at fault, which is for the program to handle.
    Invalid(String),
    /// Likewise, but it took all that a regex may to find that out.
    TooBig(String),
    NoRoom(Failure),
}

pub(super) fn compile(cx: &mut Cx<'_>, pattern: Str<'_>) -> Outcome<Result<Compiled, String>> {
    let budget = Budget {
        room: cx.room(),
        limit: cx.runtime.limits().memory.unwrap_or(usize::MAX),
    };
    // A count, as in `\w{100}`, is the only way for a short pattern to take long.
    let automata = if pattern.len() <= MAX_SHORT_PATTERN_BYTES && !pattern.as_str().contains('{') {
        build(pattern.as_str(), budget)
    } else {
        let pattern = cx.pin(pattern);
        cx.on_worker(move |_| build(pattern.as_str(), budget))?
    };
    let automata = match automata {
        Ok(automata) => automata,
        Err(Refusal::Invalid(message)) => return Ok(Err(message)),
        Err(Refusal::TooBig(message)) => {
            return cx.use_fuel(MAX_BUILD_BYTES).map(|()| Err(message));
        }
        Err(Refusal::NoRoom(failure)) => return Err(failure),
    };
    let without_groups = automata.without_groups.as_ref();
    let bytes =
        automata.with_groups.memory_usage() + without_groups.map_or(0, meta::Regex::memory_usage);
    Ok(Ok(Compiled {
        // A regex does not count the structs that it is made of.
        charge: cx.charge_external(bytes + (8 << 10))?,
        automata,
        scratch: Mutex::default(),
    }))
}

fn build(pattern: &str, budget: Budget) -> Result<Automata, Refusal> {
    let hir = parse(pattern, budget)?;
    let build_bytes = positions(&hir, range_count).saturating_mul(BUILD_BYTES_PER_RANGE);
    let build_bytes = build_bytes.min(MAX_BUILD_BYTES);
    check_system_room(build_bytes).map_err(Refusal::NoRoom)?;
    // The states are made twice, forwards and backwards.
    let size_limit = MAX_AUTOMATON_BYTES.min(budget.room / 2);
    let too_big = || match size_limit {
        MAX_AUTOMATON_BYTES => Refusal::TooBig(format!(
            "the regex `{}` is too big to compile",
            abridged(pattern)
        )),
        _ => budget.exceeded(),
    };
    let automaton = |captures: WhichCaptures| {
        let config = meta::Config::new()
            .which_captures(captures)
            .pool_capacity(1)
            .nfa_size_limit(Some(size_limit))
            .onepass_size_limit(Some(MAX_ONE_PASS_BYTES.min(budget.room / 8)))
            .hybrid_cache_capacity(MAX_LAZY_DFA_BYTES.min(budget.limit / 8));
        let built = meta::Builder::new().configure(config).build_from_hir(&hir);
        built.map_err(|error| match error.size_limit() {
            Some(_) => too_big(),
            None => Refusal::Invalid(format!("invalid regex `{}`: {error}", abridged(pattern))),
        })
    };

    let with_groups = automaton(WhichCaptures::All)?;
    let mut table_bytes = 0;
    if with_groups.captures_len() > 1 {
        // The slowest search has two tables, each with a start and an end for every group in
        // every state. A regex does not tell its states, so they are made once more to be counted.
        let config = thompson::Config::new().nfa_size_limit(Some(size_limit));
        let states = thompson::Compiler::new()
            .configure(config)
            .build_from_hir(&hir);
        let state_count = states.map_err(|_| too_big())?.states().len();
        table_bytes =
            state_count.saturating_mul(with_groups.captures_len() * 4 * size_of::<usize>());
    }
    let without_groups =
        (table_bytes > MAX_SHARED_TABLE_BYTES).then(|| automaton(WhichCaptures::Implicit));
    Ok(Automata {
        with_groups,
        without_groups: without_groups.transpose()?,
        table_bytes,
        steps: positions(&hir, |_| 1),
        fuel: build_bytes,
    })
}

fn parse(pattern: &str, budget: Budget) -> Result<Hir, Refusal> {
    let tree_bytes = pattern.len().saturating_mul(PARSED_BYTES_PER_BYTE);
    budget.require(tree_bytes)?;
    let ast = ast::parse::Parser::new().parse(pattern);
    let ast = ast.map_err(|error| invalid(pattern, error.kind(), error.span()))?;
    let Ok(class_count) = ast::visit(&ast, WideClasses(0));
    budget
        .require(tree_bytes.saturating_add(class_count.saturating_mul(PARSED_BYTES_PER_CLASS)))?;
    let hir = Translator::new().translate(pattern, &ast);
    hir.map_err(|error| invalid(pattern, error.kind(), error.span()))
}

/// The crate's own message takes four lines, and does not give its position as a number.
fn invalid(pattern: &str, cause: impl std::fmt::Display, span: &ast::Span) -> Refusal {
    let position = pattern[..span.start.offset].chars().count() + 1;
    let pattern = abridged(pattern);
    Refusal::Invalid(format!(
        "invalid regex `{pattern}`: {cause} at character {position}"
    ))
}

impl Budget {
    fn require(self, bytes: usize) -> Result<(), Refusal> {
        if bytes > self.room {
            return Err(self.exceeded());
        }
        check_system_room(bytes).map_err(Refusal::NoRoom)
    }

    fn exceeded(self) -> Refusal {
        Refusal::NoRoom(FailureKind::MemoryLimit { limit: self.limit }.into())
    }
}

/// Counts the classes that may become hundreds of ranges.
struct WideClasses(usize);

impl ast::Visitor for WideClasses {
    type Output = usize;
    type Err = std::convert::Infallible;

    fn finish(self) -> Result<usize, Self::Err> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Self::Err> {
        self.0 += usize::from(matches!(ast, Ast::ClassPerl(_) | Ast::ClassUnicode(_)));
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        self.0 += match item {
            ClassSetItem::Perl(_) | ClassSetItem::Unicode(_) => 1,
            // Ignoring case adds a range for each letter, and there are some thousands.
            ClassSetItem::Range(range) => {
                (range.end.c as usize - range.start.c as usize).min(4096) / 1024
            }
            _ => 0,
        };
        Ok(())
    }
}

fn range_count(part: &Hir) -> usize {
    match part.kind() {
        // In UTF-8, even the few ranges of `.` become a dozen.
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => class.ranges().len() + 12,
        _ => 1,
    }
}

/// How many parts a pattern has with its repetitions written out, each counted by its weight. A
/// search may be at all of them.
fn positions(hir: &Hir, weight: impl Fn(&Hir) -> usize) -> usize {
    let (mut count, mut pending) = (0_usize, vec![(hir, 1_usize)]);
    while let Some((hir, times)) = pending.pop() {
        let repeats = match hir.kind() {
            HirKind::Repetition(it) => it.max.unwrap_or(it.min).max(1) as usize,
            HirKind::Literal(literal) => literal.0.len(),
            _ => 1,
        };
        let times = times.saturating_mul(repeats);
        count = count.saturating_add(times.saturating_mul(weight(hir)));
        pending.extend(hir.kind().subs().iter().map(|sub| (sub, times)));
    }
    count
}
