//! Inlining of generators: keeps a generator in locals, and puts its state machine where it is resumed.
//!
//! ```text
//! fn count_from::body(n) {              m = k; state = 1
//!     loop { yield(n); n = n + 1 }      loop {
//! }                                         …
//!                                           if state == 2 { m = m + 1 }
//! it = start count_from::body(k)    →       state = 2
//! loop {                                    has_item = 1; x = m
//!     …                                 }
//!     has_item, x = resume(it)
//! }
//! ```
//!
//! That saves the frame and the calls. It works for any iterator that [does not escape](iterators),
//! however it is resumed, but may leave a test of the state. So it waits until [`crate::fuse`] has
//! taken what it can. Of the two sides of a `zip`, that takes the left and this the right.

use mir::generator::{FIRST_STATE, InlineMachine};
use mir::{Function, GeneratorOp, Local, Operand, Rvalue, Stmt, StmtKind, walk_mut};
use observation::counted;
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::iterators::{self, OwnIterator};
use crate::edit::{self, Import};
use crate::inline::{LARGE, Template};

/// The most statements that all the copies of one machine may have.
const MAX_GROWTH: usize = 2 * LARGE;

/// A generator, in the two parts that replace its `Start` and each `Resume`.
struct Inlined {
    /// The copies with which its body began. With those out of the way, a generator that yields at
    /// the end of its loop starts where it resumes, and needs no state to tell the two apart.
    first_values: Vec<(Local, Operand)>,
    machine: InlineMachine,
}

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let mut iterators = Vec::from_iter(iterators::find(ctx, function));
    iterators.sort_by_key(|&(local, _)| local);
    let choose = |(local, iterator)| Some((local, Inlined::new(choose(ctx, function, iterator)?)));
    let chosen = Vec::from_iter(iterators.into_iter().filter_map(choose));
    if chosen.is_empty() {
        return;
    }
    let mut imports = FxHashMap::default();
    for (local, inlined) in &chosen {
        imports.insert(
            *local,
            (inlined, Import::new(function, &inlined.machine.function)),
        );
    }

    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |Stmt { kind, site }| match kind.generator_op() {
        Some((GeneratorOp::Start(_), args))
            if let Some((inlined, import)) = imports.get(&kind.dests()[0]) =>
        {
            let start = inlined.start(import, args, *site);
            *kind = edit::sequence(function, start);
        }
        Some((GeneratorOp::Resume, [Operand::Local(it)]))
            if let Some((inlined, import)) = imports.get(it) =>
        {
            let InlineMachine { state, saved, .. } = &inlined.machine;
            let import = import.again(function, &[&[*state], &saved[..]].concat());
            let (label, body) = import.body(function, *site, kind.dests());
            *kind = StmtKind::Block { label, body };
        }
        _ => {}
    });
    function.body = body;
}

fn choose<'a>(
    ctx: &mut Context<'a>,
    user: &Function,
    iterator: OwnIterator,
) -> Option<&'a Function> {
    let (template, places) = (Template::of(ctx, iterator.body), iterator.resumes as usize);
    let growth = template.map_or(0, |it| it.size * places);
    let is_chosen = template.is_ok() && growth <= MAX_GROWTH && ctx.spend_on_generator(growth);
    if let Some(watcher) = &mut ctx.watcher {
        let (name, places) = (&ctx.program[iterator.body].name, counted(places, "place"));
        let text = match template {
            Err(refusal) => format!("not inlined, as `{name}` {refusal}"),
            Ok(_) if is_chosen => format!("inlined `{name}`, which is resumed in {places}"),
            Ok(_) => format!("not inlined, as `{name}` in {places} would add {growth} statements"),
        };
        watcher.explain_once(user, iterator.site, text);
    }
    template.ok().filter(|_| is_chosen).map(|it| &it.function)
}

impl Inlined {
    fn new(generator: &Function) -> Self {
        let mut generator = generator.clone();
        let as_copy = |stmt: &Stmt| match stmt.kind {
            StmtKind::Assign(dest, Rvalue::Use(value)) => Some((dest, value)),
            _ => None,
        };
        let first_values = Vec::from_iter(generator.body.iter().map_while(as_copy));
        generator.body.drain(..first_values.len());
        Self {
            first_values,
            machine: InlineMachine::new(generator),
        }
    }

    /// The switch hides which locals each state has assigned, so all start as zero.
    fn start(&self, import: &Import<'_>, args: &[Operand], site: mir::Site) -> mir::Block {
        let InlineMachine {
            function,
            state,
            saved,
        } = &self.machine;
        let has_value = |local: Local| {
            local.index() < function.param_count || self.first_values.iter().any(|it| it.0 == local)
        };
        let unset = saved.iter().copied().filter(|&local| !has_value(local));
        let zeros = unset.map(|local| (local, Operand::zero(function.scalar_of(local.into()))));
        let values = zeros.chain(self.first_values.iter().copied());

        let mut code = import.pass(1, args, site);
        for (local, value) in values.chain([(*state, Operand::Int(FIRST_STATE))]) {
            let value = value.as_local().map_or(value, |it| import.local(it).into());
            code.push(Stmt::copy(import.local(local), value, site));
        }
        code
    }
}
