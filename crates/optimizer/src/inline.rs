//! Inlining: replaces a call by the body of its callee, where that is worth the extra code.
//!
//! ```text
//! fn square(x) {                                block '0 {
//!     t = x * x                                     x = a
//!     return t                                      t = x * x
//! }                                     →           b = t
//!                                                   break '0
//! b = call square(a)                            }
//! ```
//!
//! The other passes then remove the copies and the block. The saved call matters less than what they
//! can do once they see both sides of it. Each copied site is chained to the site of the call, so a
//! trace still shows both functions.
//!
//! Calls are chosen greedily under a limit on growth, as in Scheifler, *An Analysis of Inline
//! Substitution for a Structured Programming Language* (1977).

use std::fmt;

use mir::{
    Block, Callee, FuncId, Function, GeneratorOp, Local, Operand, Rvalue, Scalar, Site, Stmt,
    StmtKind, Subject, walk,
};
use observation::counted;

use crate::Context;
use crate::analysis::effects::is_call_of;
use crate::edit::{self, Import, size_within};

/// A callee of this many statements is no bigger than the call, so it needs no budget.
const TINY: usize = 4;
/// The largest callee that is inlined at an ordinary call.
const SMALL: usize = 24;
/// The largest callee that is inlined in a loop.
pub(crate) const MEDIUM: usize = 72;
/// The largest callee that is inlined when it is handed a known function or a new iterator.
pub(crate) const LARGE: usize = 240;
/// The largest function that is inlined into itself.
const RECURSIVE: usize = 20;
/// A call passes so many words in registers at next to no cost.
const FREE_WORDS: usize = 6;
/// For each further word that goes in or comes out, a callee may have so many more statements.
const PER_WORD: usize = 3;
/// A call that ignores so many of its results may well be paying for much that it does not need.
const MANY_RESULTS: usize = 4;

/// What is known of a call, for [`Settings::inline_limit`](crate::Settings::inline_limit) to judge.
#[derive(Debug)]
pub struct CallSite {
    pub frequency: Frequency,
    /// Whether an argument is a known function. The callee's calls of it would become direct.
    pub passes_function: bool,
    /// Whether a new record goes in or comes out. It might then need no allocation.
    pub may_save_record: bool,
    /// Whether a new iterator goes in or comes out. It might then be fused with its consumer.
    pub may_save_iterator: bool,
    /// Whether it is of a closure, in a function that has iterators.
    pub may_be_in_chain: bool,
    /// Whether the caller is a thunk, so that each indirect call of that would be two calls.
    pub is_forwarded: bool,
    /// The number of arguments and results.
    pub words: usize,
    /// The number of results that nothing reads.
    pub ignored_results: usize,
    pub callee_has_loop: bool,
    pub callee_has_references: bool,
}

/// How often a call is likely to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frequency {
    /// It is on the way to an error.
    Cold,
    Plain,
    InLoop,
}

/// The size, in statements, of the largest callee that is worth inlining at some kind of call.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    size: usize,
    /// That kind of call, in words.
    applies_to: &'static str,
}

/// Why a call is not inlined.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Refusal {
    UnknownCallee,
    /// The callee is not optimised yet, which happens only in a cycle of calls.
    InCycle,
    Recursive,
    /// No copy was kept of the callee, as it is over this size.
    Huge(usize),
    OverLimit {
        size: usize,
        limit: Limit,
    },
    OverBudget {
        size: usize,
        budget: usize,
    },
}

/// A function as its callers copy it.
#[derive(Debug)]
pub(crate) struct Template {
    pub(crate) function: Function,
    pub(crate) size: usize,
    has_loop: bool,
    has_references: bool,
    returns_new_record: bool,
    starts_generator: bool,
    returns_new_iterator: bool,
}

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let caller = Caller::new(function);
    let mut body = std::mem::take(&mut function.body);
    let mut calls = calls_in(&mut body);
    // Loops have the first claim on the budget.
    calls.sort_by_key(|(_, frequency)| *frequency != Frequency::InLoop);

    for (call, frequency) in calls {
        let StmtKind::Call {
            callee,
            args,
            dests,
        } = &call.kind
        else {
            continue;
        };
        let choice = match *callee {
            Callee::Direct(id) => choose(ctx, id, |it| {
                it.call_site(ctx, &caller, frequency, args, dests)
            }),
            Callee::Indirect(_) => Err(Refusal::UnknownCallee),
            Callee::Native(_) | Callee::Generator(_) => continue,
        };
        explain(ctx, function, call.site, *callee, choice);
        if let Ok((callee, _)) = choice {
            expand(function, call, &callee.function);
            ctx.inline_budget -= callee.growth();
            ctx.has_progressed = true;
            if callee.starts_generator {
                ctx.note_generator();
            }
        }
    }
    function.body = body;
}

/// The code to put in place of a call, with the limit that it is within.
type Choice<'a> = Result<(&'a Template, Limit), Refusal>;

fn choose<'a>(
    ctx: &Context<'a>,
    callee: FuncId,
    call_site: impl FnOnce(&Template) -> CallSite,
) -> Choice<'a> {
    let template = Template::of(ctx, callee)?;
    let limit = (ctx.settings().inline_limit)(&call_site(template));
    let (size, budget) = (template.size, ctx.inline_budget);
    if size > limit.size {
        Err(Refusal::OverLimit { size, limit })
    } else if template.growth() > budget {
        Err(Refusal::OverBudget { size, budget })
    } else {
        Ok((template, limit))
    }
}

fn explain(
    ctx: &mut Context<'_>,
    caller: &Function,
    site: Site,
    callee: Callee,
    choice: Choice<'_>,
) {
    let Some(watcher) = &mut ctx.watcher else {
        return;
    };
    let callee = match (callee, caller.subject(site).and_then(Subject::method)) {
        (Callee::Direct(id), _) => format!("`{}`", ctx.program[id].name),
        (_, Some(method)) => format!("`{method}` of a `dyn`"),
        (_, None) => "a function value".to_owned(),
    };
    match choice {
        Ok((template, limit)) => watcher.explain(caller, site, |_| {
            format!("inlined, as {callee} {}", limit.compare(template.size))
        }),
        Err(why) => watcher.explain_once(caller, site, format!("not inlined, as {callee} {why}")),
    }
}

/// What follows the name of the callee.
impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OverLimit { size, limit } => f.write_str(&limit.compare(size)),
            Self::UnknownCallee => f.write_str("is not known to be one function here"),
            Self::InCycle => f.write_str("leads back here, and is not optimised yet"),
            Self::Recursive => f.write_str("calls itself"),
            Self::Huge(limit) => write!(f, "is over the limit of {limit} for any call"),
            Self::OverBudget { size, budget } => {
                write!(
                    f,
                    "has {size} statements, and the budget for growth is down to {budget}"
                )
            }
        }
    }
}

/// Inlines a small recursive function into itself. One level is enough to save half of its calls.
pub(crate) fn run_on_recursion(ctx: &mut Context<'_>, function: &mut Function) {
    if size_within(&function.body, RECURSIVE).is_some()
        && (1..=2).contains(&self_calls(ctx.id, function))
        && let Some(template) = Template::new(function, RECURSIVE)
        && !template.has_loop
    {
        let mut body = std::mem::take(&mut function.body);
        for (call, _) in calls_in(&mut body) {
            if is_call_of(ctx.id, &call.kind) {
                let limit = Limit::new(RECURSIVE, "one level of recursion");
                let callee = Callee::Direct(ctx.id);
                explain(ctx, function, call.site, callee, Ok((&template, limit)));
                expand(function, call, &template.function);
            }
        }
        function.body = body;
        ctx.has_progressed = true;
    }
}

/// Decides how many statements the function may gain. Without a budget, a chain of functions that
/// each call the next one twice would double in size at every level.
pub(crate) fn set_budget(ctx: &mut Context<'_>, function: &Function) {
    let settings = ctx.settings();
    ctx.inline_budget = settings.inline_budget;
    walk(&function.body, |stmt| {
        ctx.inline_budget += settings.inline_budget_per_statement;
        if let Some((GeneratorOp::Start(_), _)) = stmt.kind.generator_op() {
            ctx.note_generator();
        }
    });
}

pub(crate) fn default_limit(call: &CallSite) -> Limit {
    let widened = |size: usize| LARGE.min(size + PER_WORD * (call.words - FREE_WORDS));
    let (size, applies_to) = match call.frequency {
        Frequency::Cold => (1, "a call on the way to an error"),
        _ if call.passes_function => (LARGE, "a call that passes a known function"),
        _ if call.may_save_iterator => (LARGE, "a call with a new iterator"),
        _ if call.may_be_in_chain && call.may_save_record => (LARGE, "a closure of a chain"),
        _ if call.is_forwarded => (LARGE, "the one call of a thunk"),
        Frequency::InLoop if call.ignored_results >= MANY_RESULTS => {
            (LARGE, "a call in a loop that ignores many results")
        }
        Frequency::InLoop if call.words > FREE_WORDS => {
            (widened(MEDIUM), "a call of many words in a loop")
        }
        Frequency::InLoop => (MEDIUM, "a call in a loop"),
        Frequency::Plain if call.may_save_record => (2 * SMALL, "a call with a new record"),
        Frequency::Plain if call.words > FREE_WORDS && !call.callee_has_loop => {
            (widened(2 * SMALL), "a call of many words")
        }
        // Beside the time that the callee's loop takes, the call costs next to nothing.
        Frequency::Plain if call.callee_has_loop => (SMALL / 2, "a callee with a loop"),
        Frequency::Plain => (SMALL, "an ordinary call"),
    };
    Limit { size, applies_to }
}

impl Limit {
    pub fn new(size: usize, applies_to: &'static str) -> Self {
        Self { size, applies_to }
    }

    fn compare(self, size: usize) -> String {
        let word = if size > self.size { "over" } else { "within" };
        let (size, calls) = (counted(size, "statement"), self.applies_to);
        format!("has {size}, {word} the limit of {} for {calls}", self.size)
    }
}

impl Template {
    pub(crate) fn of<'a>(ctx: &Context<'a>, callee: FuncId) -> Result<&'a Self, Refusal> {
        match ctx.summary(callee) {
            Some(summary) => summary.template.as_ref().map_err(|refusal| *refusal),
            None if callee == ctx.id => Err(Refusal::Recursive),
            None => Err(Refusal::InCycle),
        }
    }

    pub(crate) fn for_callers(ctx: &Context<'_>, function: &Function) -> Result<Self, Refusal> {
        let limit = ctx.settings().max_inlined_size;
        let template = Self::new(function, limit).ok_or(Refusal::Huge(limit))?;
        // A generator calls itself through the function that starts it.
        let is_recursive = match function.generator {
            Some(_) => is_in_cycle(ctx, function),
            None => self_calls(ctx.id, function) > 0,
        };
        if is_recursive {
            Err(Refusal::Recursive)
        } else {
            Ok(template)
        }
    }

    /// What a copy takes from its caller's budget.
    fn growth(&self) -> usize {
        self.size.saturating_sub(TINY)
    }

    fn new(function: &Function, limit: usize) -> Option<Self> {
        // A long chain of one-line functions is few statements but many sites.
        let size = size_within(&function.body, limit)?.max(function.sites.len() / 8);
        let made = Allocations::new(function);
        let (mut has_loop, mut returned) = (false, Vec::new());
        walk(&function.body, |stmt| match &stmt.kind {
            StmtKind::Loop { .. } => has_loop = true,
            StmtKind::Return(values) => returned.extend_from_slice(values),
            _ => {}
        });
        (size <= limit).then(|| Self {
            function: function.clone(),
            size,
            has_loop,
            has_references: function.locals.iter().any(|it| it.scalar == Scalar::Ref),
            returns_new_record: made.is_among(Allocation::Record, &returned),
            starts_generator: made.0.contains(&Some(Allocation::Iterator)),
            returns_new_iterator: made.is_among(Allocation::Iterator, &returned),
        })
    }

    fn call_site(
        &self,
        ctx: &Context<'_>,
        caller: &Caller,
        frequency: Frequency,
        args: &[Operand],
        dests: &[Local],
    ) -> CallSite {
        let made = &caller.made;
        CallSite {
            frequency,
            passes_function: args.iter().any(|arg| matches!(arg, Operand::Function(_))),
            may_save_record: self.returns_new_record || made.is_among(Allocation::Record, args),
            may_save_iterator: self.returns_new_iterator
                || made.is_among(Allocation::Iterator, args),
            may_be_in_chain: ctx.starts_generator && self.function.is_address_taken,
            is_forwarded: caller.is_thunk,
            words: args.len() + dests.len(),
            ignored_results: dests
                .iter()
                .filter(|it| !caller.is_read[it.index()])
                .count(),
            callee_has_loop: self.has_loop,
            callee_has_references: self.has_references,
        }
    }
}

/// Lists the calls in a function's body, each with a guess at how often it runs.
pub(crate) fn calls_in(body: &mut Block) -> Vec<(&mut Stmt, Frequency)> {
    let mut calls = Vec::new();
    collect_calls(body, Frequency::Plain, &mut calls);
    calls
}

fn collect_calls<'a>(
    block: &'a mut Block,
    frequency: Frequency,
    calls: &mut Vec<(&'a mut Stmt, Frequency)>,
) {
    let fails = mir::ends_in_failure(block);
    let last_branch = block.iter().rposition(|stmt| edit::has_blocks(&stmt.kind));
    for (at, stmt) in block.iter_mut().enumerate() {
        match stmt.kind {
            StmtKind::Call { .. } if fails && Some(at) > last_branch => {
                calls.push((stmt, Frequency::Cold));
            }
            StmtKind::Call { .. } => calls.push((stmt, frequency)),
            StmtKind::Loop { .. } => {
                stmt.kind
                    .walk_blocks_mut(|body| collect_calls(body, Frequency::InLoop, calls));
            }
            _ => stmt
                .kind
                .walk_blocks_mut(|inner| collect_calls(inner, frequency, calls)),
        }
    }
}

/// Puts a copy of the callee in place of the call.
pub(crate) fn expand(caller: &mut Function, call: &mut Stmt, callee: &Function) {
    let StmtKind::Call { dests, args, .. } = &call.kind else {
        return;
    };
    let import = Import::new(caller, callee);
    let (label, mut inlined) = import.body(caller, call.site, dests);
    let mut body = import.pass(0, args, call.site);
    body.append(&mut inlined);
    call.kind = StmtKind::Block { label, body };
}

/// Whether a function calls or starts one that is not optimised yet, and so leads back to it.
fn is_in_cycle(ctx: &Context<'_>, function: &Function) -> bool {
    let mut is_in_cycle = false;
    walk(&function.body, |stmt| {
        if let StmtKind::Call { callee, .. } = stmt.kind
            && let Callee::Direct(id) | Callee::Generator(GeneratorOp::Start(id)) = callee
        {
            is_in_cycle |= ctx.summary(id).is_none();
        }
    });
    is_in_cycle
}

fn self_calls(id: FuncId, function: &Function) -> usize {
    let mut count = 0;
    walk(&function.body, |stmt| {
        count += usize::from(is_call_of(id, &stmt.kind));
    });
    count
}

/// What the choices need to know of the function that has the calls.
struct Caller {
    made: Allocations,
    is_read: Vec<bool>,
    is_thunk: bool,
}

impl Caller {
    fn new(function: &Function) -> Self {
        let reads = mir::Usage::new(function).reads;
        Self {
            made: Allocations::new(function),
            is_read: reads.into_iter().map(|count| count > 0).collect(),
            // No one wrote it, and nothing has been inlined into it yet.
            is_thunk: function.is_address_taken
                && function.sites.iter().all(|it| it.span.is_none()),
        }
    }
}

/// What a local may be assigned that inlining could keep off the heap.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Allocation {
    Record,
    Iterator,
}

/// For each local of a function, whether it is assigned one.
struct Allocations(Vec<Option<Allocation>>);

impl Allocations {
    fn new(function: &Function) -> Self {
        let mut made = vec![None; function.locals.len()];
        walk(&function.body, |Stmt { kind, .. }| {
            if let StmtKind::Assign(dest, Rvalue::NewRecord(..)) = kind {
                made[dest.index()] = Some(Allocation::Record);
            } else if let Some((GeneratorOp::Start(_), _)) = kind.generator_op() {
                made[kind.dests()[0].index()] = Some(Allocation::Iterator);
            }
        });
        Self(made)
    }

    fn is_among(&self, allocation: Allocation, operands: &[Operand]) -> bool {
        let mut locals = operands.iter().filter_map(|operand| operand.as_local());
        locals.any(|local| self.0[local.index()] == Some(allocation))
    }
}
