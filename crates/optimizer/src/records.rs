//! Scalar replacement: keeps the slots of a record in locals, when nothing outside the function can
//! see it.
//!
//! ```text
//! p = new Record(a, b)              p0 = a; p1 = b
//! p.0 = c                     →     p0 = c
//! x = p.1                           x = p1
//! ```
//!
//! An *escape analysis* decides that. A record escapes if it is passed, returned, stored in another
//! object or compared with one. After inlining, most closure environments, captured variables and
//! iterators do not.
//!
//! Locals that are copied to one another form an *alias set*, which is replaced together or not at
//! all. A copy then copies each slot, which is the same as sharing unless a slot is written
//! afterwards. A set that can be null gets one more slot, which says whether it is.
//!
//! See Choi and others, *Escape Analysis for Java* (1999). The sets are joined by union-find, as in
//! Steensgaard, *Points-to Analysis in Almost Linear Time* (1996).

use mir::liveness::{Liveness, Precision, Tracked};
use mir::{
    Block, Function, Layout, LayoutId, Local, Operand, Program, Rvalue, Scalar, Stmt, StmtKind,
    walk,
};

use crate::Context;
use crate::analysis::{MAX_TRACKED, fold};

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let program = ctx.program;
    let Some(mut sets) = AliasSets::new(function) else {
        return;
    };
    walk(&function.body, |stmt| {
        sets.inspect(ctx, function, &stmt.kind);
    });
    sets.reject_shared_writes(function);

    let mut records = vec![None; function.locals.len()];
    for (local, record) in (0..).map(Local).zip(&mut records) {
        let set = *sets.get(local);
        if let Some(layout) = set.replaceable_layout() {
            let first_slot = Local(function.locals.len() as u32);
            let name = function.locals[local.index()].name.clone();
            for &scalar in slots(program, layout) {
                function.new_local(scalar, name.clone());
            }
            let is_present = set
                .is_nullable
                .then(|| function.new_local(Scalar::Int, None));
            *record = Some(Record {
                layout,
                first_slot,
                is_present,
            });
        }
    }
    if records.iter().any(Option::is_some) {
        rewrite(program, &records, &mut function.body);
        ctx.has_progressed = true;
    }
}

/// The locals that stand for one local that held a record. Its slots have consecutive numbers.
#[derive(Clone, Copy)]
struct Record {
    layout: LayoutId,
    first_slot: Local,
    is_present: Option<Local>,
}

#[derive(Clone, Copy, Default)]
struct AliasSet {
    layout: Option<LayoutId>,
    escapes: bool,
    is_written: bool,
    is_copied: bool,
    is_nullable: bool,
}

impl AliasSet {
    fn replaceable_layout(&self) -> Option<LayoutId> {
        self.layout.filter(|_| !self.escapes)
    }
}

/// A union-find forest of locals.
struct AliasSets {
    parents: Vec<usize>,
    sets: Vec<AliasSet>,
}

impl AliasSets {
    /// `None` if the function makes no records.
    fn new(function: &Function) -> Option<Self> {
        let (mut copies, mut allocations) = (Vec::new(), Vec::new());
        walk(&function.body, |stmt| match stmt.kind {
            StmtKind::Assign(dest, Rvalue::Use(Operand::Local(source))) => {
                copies.push([dest, source]);
            }
            StmtKind::Assign(dest, Rvalue::NewRecord(layout, _)) => {
                allocations.push((dest, layout));
            }
            _ => {}
        });
        if allocations.is_empty() {
            return None;
        }
        let mut this = Self {
            parents: (0..function.locals.len()).collect(),
            sets: vec![AliasSet::default(); function.locals.len()],
        };
        for sides in copies {
            let [dest, source] = sides.map(|local| this.root(local));
            this.parents[dest] = source;
            this.sets[source].is_copied = true;
        }
        for (dest, layout) in allocations {
            let set = this.get(dest);
            set.escapes |= set.layout.replace(layout).is_some_and(|it| it != layout);
        }
        for param in 0..function.param_count as u32 {
            this.get(Local(param)).escapes = true;
        }
        Some(this)
    }

    fn root(&mut self, local: Local) -> usize {
        let mut at = local.index();
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    fn get(&mut self, local: Local) -> &mut AliasSet {
        let root = self.root(local);
        &mut self.sets[root]
    }

    fn escape(&mut self, operand: Operand) {
        if let Operand::Local(local) = operand {
            self.get(local).escapes = true;
        }
    }

    /// Notes what one statement does with records. Any use that is not listed here is an escape.
    fn inspect(&mut self, ctx: &Context<'_>, function: &Function, kind: &StmtKind) {
        let program = ctx.program;
        // Code that never runs may take a record for one of another layout.
        let mut access = |object, slot: u32, value| {
            let set = self.get(object);
            let slots = set.layout.map_or(&[][..], |it| slots(program, it));
            set.escapes |= slots.get(slot as usize) != Some(&function.scalar_of(value));
        };
        match *kind {
            StmtKind::Assign(
                dest,
                Rvalue::Field {
                    object: Operand::Local(object),
                    slot,
                    ..
                },
            ) => {
                access(object, slot, dest.into());
                self.escape(dest.into());
            }
            StmtKind::SetField {
                object: Operand::Local(object),
                slot,
                value,
            } => {
                access(object, slot, value);
                self.get(object).is_written = true;
                self.escape(value);
            }
            StmtKind::Assign(dest, Rvalue::Use(Operand::Local(_))) => {
                let set = self.get(dest);
                let size = set.layout.map_or(0, |it| slots(program, it).len());
                set.escapes |= size > ctx.settings().max_copied_slots;
            }
            StmtKind::Assign(dest, Rvalue::Use(Operand::Null)) => self.get(dest).is_nullable = true,
            StmtKind::If { cond, .. } if cond.rhs == Operand::Null => {}
            StmtKind::Assign(_, Rvalue::Compare(cond)) if cond.rhs == Operand::Null => {}
            StmtKind::Assign(_, Rvalue::Tag(_)) => {}
            StmtKind::Assign(_, Rvalue::NewRecord(..)) => {
                kind.walk_operands(|operand| self.escape(*operand));
            }
            _ => {
                kind.walk_operands(|operand| self.escape(*operand));
                (kind.dests().iter()).for_each(|&dest| self.escape(dest.into()));
            }
        }
    }

    /// A record that is written must have one holder at a time: each copy has to be a move.
    fn reject_shared_writes(&mut self, function: &Function) {
        let at_risk = function.local_ids().filter(|&local| {
            let set = self.get(local);
            set.replaceable_layout().is_some() && set.is_written && set.is_copied
        });
        let tracked = Tracked::new(function, at_risk, MAX_TRACKED);
        if tracked.locals.is_empty() {
            return;
        }
        Liveness::new(function, &tracked, Precision::Conservative).visit(function, |stmt, live| {
            if let StmtKind::Assign(_, Rvalue::Use(Operand::Local(source))) = stmt.kind {
                let set = self.get(source);
                set.escapes |= set.is_written && !tracked.is_dead(source, live);
            }
        });
    }
}

fn slots(program: &Program, layout: LayoutId) -> &[Scalar] {
    match &program[layout] {
        Layout::Record { slots, .. } => slots,
        _ => &[],
    }
}

fn rewrite(program: &Program, records: &[Option<Record>], block: &mut Block) {
    let record = |operand: Operand| records[operand.as_local()?.index()];
    let slot_of = |record: Record, slot: u32| Local(record.first_slot.0 + slot);

    for mut stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
        stmt.kind
            .walk_blocks_mut(|inner| rewrite(program, records, inner));
        if let StmtKind::If { cond, .. } | StmtKind::Assign(_, Rvalue::Compare(cond)) =
            &mut stmt.kind
            && let Some(tested) = record(cond.lhs)
        {
            cond.lhs = tested.is_present.map_or(Operand::Int(1), Operand::Local);
            cond.rhs = Operand::Int(0);
        }
        let Stmt { kind, site } = &stmt;
        let mut assign = |dest, value| block.push(Stmt::copy(dest, value, *site));
        match *kind {
            StmtKind::Assign(dest, Rvalue::NewRecord(_, ref values))
                if let Some(dest) = record(dest.into()) =>
            {
                (values.iter().zip(0..)).for_each(|(value, at)| assign(slot_of(dest, at), *value));
                (dest.is_present.into_iter()).for_each(|flag| assign(flag, Operand::Int(1)));
            }
            StmtKind::Assign(dest, Rvalue::Use(Operand::Null))
                if let Some(dest) = record(dest.into()) =>
            {
                for (&scalar, at) in slots(program, dest.layout).iter().zip(0..) {
                    assign(slot_of(dest, at), Operand::zero(scalar));
                }
                (dest.is_present.into_iter()).for_each(|flag| assign(flag, Operand::Int(0)));
            }
            StmtKind::Assign(dest, Rvalue::Use(source))
                if let (Some(dest), Some(source)) = (record(dest.into()), record(source)) =>
            {
                for at in 0..slots(program, dest.layout).len() as u32 {
                    assign(slot_of(dest, at), slot_of(source, at).into());
                }
                if let (Some(dest), Some(source)) = (dest.is_present, source.is_present) {
                    assign(dest, source.into());
                }
            }
            StmtKind::Assign(dest, Rvalue::Field { object, slot, .. })
                if let Some(object) = record(object) =>
            {
                assign(dest, slot_of(object, slot).into());
            }
            StmtKind::Assign(dest, Rvalue::Tag(object))
                if let Some(tag) = record(object).and_then(|it| fold::tag(&program[it.layout])) =>
            {
                assign(dest, tag);
            }
            StmtKind::SetField {
                object,
                slot,
                value,
            } if let Some(object) = record(object) => assign(slot_of(object, slot), value),
            _ => block.push(stmt),
        }
    }
}
