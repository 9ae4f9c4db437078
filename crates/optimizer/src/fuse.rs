//! Fusion: makes one loop of a generator and the loop that consumes it, by putting the consumer's body
//! in place of each `yield`.
//!
//! ```text
//! fn evens::body(n) {                   i = 0
//!     i = 0                             loop '0 {
//!     loop '0 {                             if i >= n { break '0 }
//!         if i >= n { break '0 }            x = i
//!         yield(i)                          sum = sum + x
//!         i = i + 2                         i = i + 2
//!     }                           →     }
//! }
//!
//! it = start evens::body(n)
//! loop '1 {
//!     has_item, x = resume(it)
//!     if has_item == 0 { break '1 }
//!     sum = sum + x
//! }
//! ```
//!
//! No iterator and no state are left, and the loops are those that one would write by hand. It takes an
//! iterator that [does not escape](iterators), is resumed in one place only, at the top of a loop, and
//! is started anew before each run of that loop. The rest are for [`crate::resume`].
//!
//! This turns a stream that is *pulled* into one that *pushes*: see Kiselyov, Biboudis, Palladinos and
//! Smaragdakis, *Stream Fusion, to Completeness* (2017).

use std::ops::RangeInclusive;

use mir::{
    Block, CompareOp, Cond, Function, GeneratorOp, Label, Local, Operand, Site, Stmt, StmtKind,
    walk, walk_mut,
};
use observation::counted;
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::iterators::{self, OwnIterator, OwnIterators};
use crate::edit::{self, Import};
use crate::inline::{LARGE, Template};

/// So many statements may be added by copying the consumer for the second `yield` and later ones.
const MAX_COPIED: usize = LARGE;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let iterators = iterators::find(ctx, function);
    if iterators.is_empty() {
        return;
    }
    let mut planner = Planner {
        ctx,
        function,
        iterators,
        started_in: FxHashMap::default(),
        chosen: Vec::new(),
        mentions: vec![None; function.locals.len()],
        position: 0,
    };
    planner.block(&function.body, None);
    let Planner {
        chosen, mentions, ..
    } = planner;

    let mut fusions = FxHashMap::default();
    for (iterator, generator, span) in chosen {
        let import = Import::new(function, generator);
        fusions.insert(iterator, Fusion { import, span });
    }
    let mut body = std::mem::take(&mut function.body);
    let mut fuser = Fuser {
        function,
        fusions: &fusions,
        mentions,
    };
    fuser.block(&mut body);
    function.body = body;
}

/// The positions of some statements, in the order of the text.
type Span = RangeInclusive<usize>;

/// Chooses the loops to fuse.
struct Planner<'p, 'a> {
    ctx: &'p mut Context<'a>,
    function: &'p Function,
    iterators: OwnIterators,
    /// For each of those, the innermost loop around its `Start`.
    started_in: FxHashMap<Local, Option<Label>>,
    /// An iterator, its body, and where its loop is.
    chosen: Vec<(Local, &'a Function, Span)>,
    /// For each local, from the first statement that has it to the last.
    mentions: Vec<Option<Span>>,
    /// It leaves room for the code that will be added, so the length of a span is its future size.
    position: usize,
}

impl Planner<'_, '_> {
    fn block(&mut self, block: &[Stmt], innermost_loop: Option<Label>) {
        for Stmt { kind, .. } in block {
            self.position += 1;
            let here = self.position;
            let mut mention = |local: Local| {
                let span = &mut self.mentions[local.index()];
                *span = Some(span.as_ref().map_or(here, |it| *it.start())..=here);
            };
            kind.walk_reads(&mut mention);
            kind.dests().iter().copied().for_each(mention);

            if let Some((GeneratorOp::Start(_), _)) = kind.generator_op() {
                self.started_in.insert(kind.dests()[0], innermost_loop);
            }
            let StmtKind::Loop { label, body } = kind else {
                kind.walk_blocks(|inner| self.block(inner, innermost_loop));
                continue;
            };
            mir::recurse(|| self.block(body, Some(*label)));
            if let Some(iterator) = consumed_by(*label, body)
                && self.started_in.get(&iterator) == Some(&innermost_loop)
            {
                self.consider(iterator, here..=self.position);
            }
        }
    }

    fn consider(&mut self, iterator: Local, span: Span) {
        let is_simple = |it: &&OwnIterator| (it.resumes, it.stores, it.clearings) == (1, 0, 0);
        let Some(found) = self.iterators.get(&iterator).filter(is_simple) else {
            return;
        };
        let Ok(template) = Template::of(self.ctx, found.body) else {
            return;
        };
        let mut yields = 0_usize;
        walk(&template.function.body, |stmt| {
            yields += usize::from(stmt.kind.is_yield());
        });
        let copied = yields.saturating_sub(1) * (span.end() - span.start());
        let growth = template.size + copied;
        if copied > MAX_COPIED || !self.ctx.spend_on_generator(growth) {
            return;
        }
        if let Some(watcher) = &self.ctx.watcher {
            watcher.explain(self.function, found.site, |_| {
                let (name, yields) = (&template.function.name, counted(yields, "`yield`"));
                format!("fused `{name}`, which has {yields}, as one loop consumes it")
            });
        }
        self.position += growth;
        self.chosen.push((iterator, &template.function, span));
    }
}

/// The iterator that a loop starts by resuming, if it leaves as soon as that has no item.
fn consumed_by(label: Label, body: &[Stmt]) -> Option<Local> {
    let [resume, test, ..] = body else {
        return None;
    };
    let (Some((GeneratorOp::Resume, [iterator])), StmtKind::If { cond, then, .. }) =
        (resume.kind.generator_op(), &test.kind)
    else {
        return None;
    };
    let has_no_item = Cond::new(
        CompareOp::Eq,
        resume.kind.dests()[0].into(),
        Operand::Int(0),
    );
    let mut leaves = then.last()?.kind.is_jump();
    walk(then, |stmt| {
        leaves &= stmt.kind != StmtKind::Continue(label)
    });
    iterator
        .as_local()
        .filter(|_| *cond == has_no_item && leaves)
}

struct Fusion<'a> {
    import: Import<'a>,
    /// Where the consumer's loop is.
    span: Span,
}

struct Fuser<'a> {
    function: &'a mut Function,
    /// By iterator.
    fusions: &'a FxHashMap<Local, Fusion<'a>>,
    mentions: Vec<Option<Span>>,
}

/// The body of a loop, less the `Resume` and its test.
struct Consumer<'a> {
    label: Label,
    span: &'a Span,
    /// What the `Resume` assigned.
    dests: &'a [Local],
    body: Block,
}

impl Fuser<'_> {
    /// Inner loops come first, so that what is copied is finished.
    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            stmt.kind.walk_blocks_mut(|inner| self.block(inner));
            if let Some((GeneratorOp::Start(_), args)) = stmt.kind.generator_op()
                && let Some(fusion) = self.fusions.get(&stmt.kind.dests()[0])
            {
                let arguments = fusion.import.pass(1, args, stmt.site);
                stmt.kind = edit::sequence(self.function, arguments);
            } else if let StmtKind::Loop { label, body } = &mut stmt.kind
                && let Some(fusion) = consumed_by(*label, body).and_then(|it| self.fusions.get(&it))
            {
                // A `break` of the loop now leaves this block.
                let (label, body) = (*label, self.fuse(fusion, *label, std::mem::take(body)));
                stmt.kind = StmtKind::Block { label, body };
            }
        }
    }

    fn fuse(&mut self, fusion: &Fusion<'_>, label: Label, mut looped: Block) -> Block {
        let rest = looped.split_off(2);
        let (mut test, resume) = (looped.remove(1), looped.remove(0));
        let mut branches = Vec::new();
        (test.kind).walk_blocks_mut(|branch| branches.push(std::mem::take(branch)));
        let (on_item, mut on_finish) = (branches.remove(1), branches.remove(0));
        let consumer = Consumer {
            label,
            span: &fusion.span,
            dests: resume.kind.dests(),
            body: on_item.into_iter().chain(rest).collect(),
        };

        let (finished, mut body) = fusion.import.body(self.function, resume.site, &[]);
        self.replace_yields(&consumer, &mut body);
        let generator = StmtKind::Block {
            label: finished,
            body,
        };
        let mut fused = vec![Stmt::new(generator, resume.site)];
        for &dest in consumer.dests {
            let zero = Operand::zero(self.function.scalar_of(dest.into()));
            fused.push(Stmt::copy(dest, zero, resume.site));
        }
        fused.append(&mut on_finish);
        edit::discard(consumer.body);
        fused
    }

    fn replace_yields(&mut self, consumer: &Consumer<'_>, block: &mut Block) {
        for stmt in block {
            let Some((GeneratorOp::Yield, item)) = stmt.kind.generator_op() else {
                (stmt.kind).walk_blocks_mut(|inner| self.replace_yields(consumer, inner));
                continue;
            };
            stmt.kind = self.iteration(consumer, item, stmt.site);
        }
    }

    /// A copy of the consumer's body, for one item.
    ///
    /// A local that only the loop has is assigned in each iteration before it is read. Each copy gets
    /// its own, because the other passes know most about a local that is assigned once.
    fn iteration(&mut self, consumer: &Consumer<'_>, item: &[Operand], site: Site) -> StmtKind {
        let Self {
            function, mentions, ..
        } = self;
        let param_count = function.param_count;
        let is_own = |local: Local| match mentions.get(local.index()) {
            _ if local.index() < param_count => false,
            Some(Some(at)) => {
                consumer.span.contains(at.start()) && consumer.span.contains(at.end())
            }
            // It has come with a generator that was fused inside this loop.
            _ => true,
        };
        let words = [Operand::Int(1)].into_iter().chain(item.iter().copied());
        let given =
            (consumer.dests.iter().zip(words)).map(|(&it, word)| Stmt::copy(it, word, site));
        let original = Block::from_iter(given.chain(consumer.body.iter().cloned()));
        let mut body = edit::duplicate(function, &original, is_own);
        edit::discard(original);

        let label = function.new_label();
        walk_mut(&mut body, |Stmt { kind, .. }| {
            if *kind == StmtKind::Continue(consumer.label) {
                *kind = StmtKind::Break(label);
            }
        });
        StmtKind::Block { label, body }
    }
}
