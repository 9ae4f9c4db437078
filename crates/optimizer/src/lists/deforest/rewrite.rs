//! Carries out a [`Plan`]. The producer moves down to where the consumer was:
//!
//! ```text
//! the middle
//! block 'consumer {               a `break` of the consumer's loop leaves this
//!     block 'finished {           and reaching its limit leaves this
//!         the producer, with an iteration of the consumer for each `push`
//!         what was put off
//!     }
//!     what the consumer did at the end of the list
//! }
//! ```

use mir::{
    BinaryOp, Block, CompareOp, Cond, Function, Item, Label, Local, Operand, Program, Rvalue,
    Scalar, Site, Stmt, StmtKind, walk_mut,
};
use rustc_hash::FxHashSet;

use super::plan::{Fusion, Plan};
use super::{defer, text};
use crate::edit::{self, Writer};
use crate::lists::{Contents, ListOp, NewList, list_op, native_call};

pub(super) fn run(program: &Program, function: &mut Function, plan: &Plan) {
    let mut body = std::mem::take(&mut function.body);
    let mut rewriter = Rewriter {
        program,
        made: plan.made,
        count: None,
        unassigned: Vec::new(),
    };
    if plan
        .fusion
        .as_ref()
        .is_none_or(|it| it.lengths.is_read_later)
    {
        rewriter.count = Some(function.new_local(Scalar::Int, Some("count".into())));
    }
    rewriter.find(function, &mut body, plan);

    if let Some(count) = rewriter.count {
        replace_lens(program, &mut body, plan.made.list, count);
    }
    let mut out = Writer::new(function, Site::ENTRY);
    clear(&mut out, &rewriter.unassigned);
    out.block.append(&mut body);
    function.body = out.block;
}

struct Rewriter<'a> {
    program: &'a Program,
    made: NewList,
    /// The number of elements so far, if anything needs it.
    count: Option<Local>,
    /// Locals that the verifier could no longer see to be assigned before they are read.
    unassigned: Vec<Local>,
}

/// One iteration of the consumer, ready to be copied.
struct Iteration {
    stmt: Stmt,
    /// The locals that all copies share.
    shared: FxHashSet<Local>,
}

impl Rewriter<'_> {
    fn find(&mut self, function: &mut Function, block: &mut Block, plan: &Plan) {
        let makes_list = |stmt: &Stmt| stmt.kind.dests() == [plan.made.list];
        let Some(at) = block.iter().position(makes_list) else {
            for stmt in block {
                (stmt.kind).walk_blocks_mut(|inner| self.find(function, inner, plan));
            }
            return;
        };
        let Some(version) = plan.fusion.as_ref().and_then(|it| it.version.as_ref()) else {
            return self.remove_list(function, block, at, plan);
        };
        let mut fused = Block::from_iter(block.drain(at..at + version.len));
        let mut original = edit::duplicate(function, &fused, |it| version.own.contains(&it));
        // With one local for both, it is plain that this copy is not worth another try.
        let [a, b] = version.objects;
        walk_mut(&mut original, |stmt| {
            edit::rename_locals(&mut stmt.kind, |it| if it == b { a } else { it });
        });
        self.remove_list(function, &mut fused, 0, plan);
        let differ = Cond::new(CompareOp::Ne, a.into(), b.into());
        block.insert(
            at,
            Stmt::new(StmtKind::branch(differ, fused, original), plan.site),
        );
    }

    /// The statement at this index makes the list.
    fn remove_list(&mut self, function: &mut Function, block: &mut Block, at: usize, plan: &Plan) {
        let range = at + plan.producer.start..at + plan.producer.end;
        let mut out = Writer::new(function, plan.site);
        // Lists that were to be as long as this one get its capacity.
        let (capacity, mut producer) = match plan.made.contents {
            Contents::Empty { capacity } => {
                let capacity = out.compute(Scalar::Int, Rvalue::Use(capacity));
                (capacity, Block::from_iter(block.drain(range.clone())))
            }
            Contents::Text(unit, text) => {
                let text = out.compute(Scalar::Ref, Rvalue::Use(text)).into();
                let capacity = out.compute(Scalar::Int, Rvalue::StringLen(text));
                let mut producer = Writer::new(out.function, plan.site);
                text::write_producer(&mut producer, unit, text, plan.made.list);
                (capacity, producer.block)
            }
        };
        clear(&mut out, self.count.as_slice());
        let start = out.block;
        block[at].kind = edit::sequence(function, start);

        let Some(fusion) = &plan.fusion else {
            self.replace_appends(function, &mut producer, None);
            block.splice(range.start..range.start, producer);
            return;
        };
        let mut stmts = &mut block[range.start..];
        for &at in &fusion.path {
            let (middle, rest) = stmts.split_at_mut(at);
            replace_lens(self.program, middle, plan.made.list, capacity);
            match &mut rest[0] {
                Stmt {
                    kind: StmtKind::Block { body, .. },
                    ..
                } => stmts = body,
                consumer => return self.fuse(function, fusion, producer, consumer),
            }
        }
    }

    fn fuse(
        &mut self,
        function: &mut Function,
        fusion: &Fusion,
        mut producer: Block,
        consumer: &mut Stmt,
    ) {
        let StmtKind::Loop { label, body } = &mut consumer.kind else {
            return;
        };
        let (label, site) = (*label, consumer.site);
        let [finished, iteration] = [(); 2].map(|()| function.new_label());
        let (mut body, mut at_end) = take_apart(function, fusion, std::mem::take(body), finished);
        walk_mut(&mut body, |Stmt { kind, .. }| match kind {
            StmtKind::Continue(target) if *target == label => *kind = StmtKind::Break(iteration),
            StmtKind::Assign(_, Rvalue::Item(item)) if item.list == self.made.list.into() => {
                item.is_checked = false;
            }
            _ => {}
        });
        let deferred = defer::run(function, fusion.deferral, (iteration, site), &mut body);
        if deferred.has_jump {
            let locals = fusion
                .shared
                .iter()
                .filter(|it| it.index() >= function.param_count);
            self.unassigned.extend(locals);
            self.unassigned.sort();
        }
        let iteration = Iteration {
            stmt: Stmt::new(
                StmtKind::Block {
                    label: iteration,
                    body,
                },
                site,
            ),
            shared: fusion
                .shared
                .iter()
                .chain(&deferred.locals)
                .copied()
                .collect(),
        };
        self.replace_appends(function, &mut producer, Some(&iteration));

        let mut out = Writer::new(function, site);
        clear(&mut out, &deferred.locals);
        out.block.append(&mut producer);
        if let Some(count) = self.count {
            for &local in &fusion.lengths.locals {
                out.copy(local, count.into());
            }
        }
        out.block.extend(deferred.finish);
        let body = std::mem::take(&mut out.block);
        out.add(StmtKind::Block {
            label: finished,
            body,
        });
        out.block.append(&mut at_end);
        consumer.kind = StmtKind::Block {
            label,
            body: out.block,
        };
    }

    fn replace_appends(
        &self,
        function: &mut Function,
        block: &mut [Stmt],
        iteration: Option<&Iteration>,
    ) {
        for stmt in block {
            if list_op(self.program, &stmt.kind) != Some((ListOp::Append, self.made.list)) {
                (stmt.kind)
                    .walk_blocks_mut(|inner| self.replace_appends(function, inner, iteration));
                continue;
            }
            let mut out = Writer::new(function, stmt.site);
            if let StmtKind::Push { values, .. } = &stmt.kind {
                self.add_to_count(&mut out, Operand::Int(1));
                if let Some(iteration) = iteration {
                    self.consume(&mut out, iteration, values);
                }
            } else if let Some((_, &[_, other])) = native_call(self.program, &stmt.kind) {
                let len = out.compute(Scalar::Int, Rvalue::Len(other));
                self.add_to_count(&mut out, len.into());
                if let Some(iteration) = iteration {
                    self.consume_all(&mut out, iteration, other);
                }
            }
            let body = out.block;
            stmt.kind = edit::sequence(function, body);
        }
    }

    fn add_to_count(&self, out: &mut Writer<'_>, amount: Operand) {
        if let Some(count) = self.count {
            out.increase(count, amount);
        }
    }

    /// Writes an iteration for the element that has these words.
    fn consume(&self, out: &mut Writer<'_>, iteration: &Iteration, values: &[Operand]) {
        let is_own = |local| !iteration.shared.contains(&local);
        let mut copy = edit::duplicate(out.function, std::slice::from_ref(&iteration.stmt), is_own);
        walk_mut(&mut copy, |stmt| {
            if let StmtKind::Assign(dest, Rvalue::Item(item)) = stmt.kind
                && item.list == self.made.list.into()
            {
                stmt.kind = StmtKind::Assign(dest, Rvalue::Use(values[item.slot as usize]));
            }
        });
        out.block.append(&mut copy);
    }

    /// Writes a loop with an iteration for each element of another list.
    fn consume_all(&self, out: &mut Writer<'_>, iteration: &Iteration, list: Operand) {
        let (stride, slots) = self.made.element(self.program);
        let index = out.compute(Scalar::Int, Rvalue::Use(Operand::Int(0)));
        let mut each = Writer::new(out.function, out.site);
        let values = Vec::from_iter(slots.iter().zip(0..).map(|(&scalar, slot)| {
            let item = Item {
                list,
                index: index.into(),
                stride,
                slot,
                is_checked: false,
            };
            Operand::from(each.compute(scalar, Rvalue::Item(item)))
        }));
        self.consume(&mut each, iteration, &values);
        let body = each.block;
        out.count_up(index, Rvalue::Len(list), body);
    }
}

/// Parts the body of the consumer's loop into what it does for an element and what it does at the end.
fn take_apart(
    function: &mut Function,
    fusion: &Fusion,
    mut body: Block,
    finished: Label,
) -> (Block, Block) {
    let (counted, mut at_end) = (&fusion.counted, Block::new());
    if fusion.keeps_counter {
        if let StmtKind::Assign(_, Rvalue::Binary(op, ..)) = &mut body[counted.sum].kind {
            *op = BinaryOp::WrappingAdd;
        }
    } else {
        body.remove(counted.step);
        if counted.sum != counted.step {
            body.remove(counted.sum);
        }
    }
    let mut rest = body.split_off(counted.test + 1);
    let test = &mut body[counted.test];
    if let StmtKind::If { then, .. } = &mut test.kind {
        at_end = std::mem::take(then);
    }
    let mut out = Writer::new(function, test.site);
    if let Some(limit) = fusion.lengths.limit {
        let leave = vec![Stmt::new(StmtKind::Break(finished), test.site)];
        out.if_all(&[(counted.counter.into(), CompareOp::Ge, limit)], leave);
    }
    out.block.append(&mut rest);
    (out.block, at_end)
}

fn replace_lens(program: &Program, block: &mut [Stmt], list: Local, length: Local) {
    walk_mut(block, |stmt| {
        if list_op(program, &stmt.kind) == Some((ListOp::Len, list)) {
            stmt.kind = StmtKind::Assign(stmt.kind.dests()[0], Rvalue::Use(length.into()));
        }
    });
}

fn clear(out: &mut Writer<'_>, locals: &[Local]) {
    for &local in locals {
        out.copy(local, Operand::zero(out.function.scalar_of(local.into())));
    }
}
