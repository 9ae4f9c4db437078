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

use mir::generator::FramelessMachine;
use mir::{Block, Function, GeneratorOp, Operand, Rvalue, Site, Stmt, StmtKind, Usage, walk_mut};
use observation::counted;
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::iterators::{self, OwnIterator};
use crate::edit::{self, Import};
use crate::inline::{LARGE, Template};

/// The most statements that all the copies of one machine may have.
const MAX_GROWTH: usize = 2 * LARGE;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    start_in_place(&Usage::new(function), &mut function.body);
    let mut iterators = Vec::from_iter(iterators::find(ctx, function));
    iterators.sort_by_key(|&(local, _)| local);
    let mut chosen = Vec::new();
    for (local, iterator) in iterators {
        if let Some(body) = choose(ctx, function, &iterator) {
            chosen.push((local, iterator, FramelessMachine::new(body.clone())));
        }
    }
    let inlined = chosen.iter().map(|(local, iterator, machine)| {
        let import = Import::new(function, &machine.function);
        (
            *local,
            Inlined {
                iterator,
                machine,
                import,
            },
        )
    });
    let inlined = FxHashMap::from_iter(inlined);

    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |stmt| {
        let iterator = match stmt.kind.generator_op() {
            Some((GeneratorOp::Start(_), _)) => Some(stmt.kind.dests()[0]),
            _ => iterators::used_iterator(&stmt.kind),
        };
        if let Some(inlined) = iterator.and_then(|it| inlined.get(&it)) {
            stmt.kind = inlined.replacement(function, stmt);
        }
    });
    function.body = body;
}

/// Makes `t = start …; it = t` one statement. That is what is left of `it = f(x)` in an inlined
/// `flat_map`, where the copy would count as an escape.
fn start_in_place(usage: &Usage, block: &mut Block) {
    block.dedup_by(
        |next, start| match (&next.kind, start.kind.generator_op()) {
            (
                &StmtKind::Assign(dest, Rvalue::Use(Operand::Local(source))),
                Some((GeneratorOp::Start(_), _)),
            ) if start.kind.dests() == [source] && usage.reads[source.index()] == 1 => {
                start.kind.dests_mut()[0] = dest;
                true
            }
            _ => false,
        },
    );
    for stmt in block {
        (stmt.kind).walk_blocks_mut(|inner| start_in_place(usage, inner));
    }
}

fn choose<'a>(
    ctx: &mut Context<'a>,
    user: &Function,
    iterator: &OwnIterator,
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

struct Inlined<'a> {
    iterator: &'a OwnIterator,
    machine: &'a FramelessMachine,
    import: Import<'a>,
}

impl Inlined<'_> {
    /// What takes the place of a statement that has the iterator in it.
    fn replacement(&self, function: &mut Function, Stmt { kind, site }: &Stmt) -> StmtKind {
        let body = match (kind, kind.generator_op()) {
            (_, Some((GeneratorOp::Start(_), args))) => self.start(args, *site),
            (_, Some(_)) => {
                let import = self.import.again(function, &self.machine.kept);
                let (label, body) = import.body(function, *site, kind.dests());
                return StmtKind::Block { label, body };
            }
            (&StmtKind::SetField { slot, value, .. }, _) => {
                let field = self
                    .machine
                    .peek_field(slot)
                    .map(|it| self.import.local(it));
                Vec::from_iter(field.map(|field| Stmt::copy(field, value, *site)))
            }
            // A null iterator is never resumed, so any values will do. These keep a constant constant.
            _ => {
                let stand_in = |&arg: &Operand| match arg {
                    Operand::Local(_) => Operand::zero(function.scalar_of(arg)),
                    constant => constant,
                };
                self.start(
                    &Vec::from_iter(self.iterator.args.iter().map(stand_in)),
                    *site,
                )
            }
        };
        edit::sequence(function, body)
    }

    fn start(&self, args: &[Operand], site: Site) -> Block {
        let mut code = self.import.pass(1, args, site);
        for &(local, value) in &self.machine.first_values {
            let value = value
                .as_local()
                .map_or(value, |it| self.import.local(it).into());
            code.push(Stmt::copy(self.import.local(local), value, site));
        }
        code
    }
}
