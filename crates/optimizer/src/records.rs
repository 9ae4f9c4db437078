//! Keeps the slots of a record in locals, when nothing outside the function can see it.
//!
//! After inlining this is true of most closure environments, captured variables and iterators.
//! Locals that are copied to one another form a family, which is replaced together or not at all.
//! A copy then copies each slot, which is the same as sharing unless a slot is written afterwards.
//! A family that can be null gets one more slot, which says whether it is.

use mir::{
    Block, Function, Layout, LayoutId, Local, Operand, Program, Rvalue, Scalar, Stmt, StmtKind,
};

use crate::analysis::fold;
use crate::analysis::liveness::{self, Tracked};
use crate::edit::{copy, walk};
use crate::{Context, Target};

/// Copying a larger record slot by slot would cost more than allocating it.
const MAX_COPIED_SLOTS: usize = 16;

/// Returns whether it replaced any.
pub(crate) fn run(ctx: Context<'_>, function: &mut Function) -> bool {
    let program = ctx.program;
    let Some(mut families) = Families::new(function) else {
        return false;
    };
    walk(&function.body, |stmt| {
        families.inspect(ctx, function, &stmt.kind);
    });
    families.reject_shared_writes(function);

    let mut records = vec![None; function.locals.len()];
    for (local, record) in (0..).map(Local).zip(&mut records) {
        let family = *families.get(local);
        if let Some(layout) = family.replaceable_layout() {
            let first_slot = Local(function.locals.len() as u32);
            let name = function.locals[local.index()].name.clone();
            for &scalar in slots(program, layout) {
                function.new_local(scalar, name.clone());
            }
            let is_present = (family.is_nullable).then(|| function.new_local(Scalar::Int, None));
            *record = Some(Record {
                layout,
                first_slot,
                is_present,
            });
        }
    }
    let replaces_any = records.iter().any(Option::is_some);
    if replaces_any {
        rewrite(program, &records, &mut function.body);
    }
    replaces_any
}

#[derive(Clone, Copy)]
struct Record {
    layout: LayoutId,
    first_slot: Local,
    is_present: Option<Local>,
}

#[derive(Clone, Copy, Default)]
struct Family {
    layout: Option<LayoutId>,
    escapes: bool,
    is_written: bool,
    is_copied: bool,
    is_nullable: bool,
}

impl Family {
    fn replaceable_layout(&self) -> Option<LayoutId> {
        self.layout.filter(|_| !self.escapes)
    }
}

/// A union-find forest of locals.
struct Families {
    parents: Vec<usize>,
    families: Vec<Family>,
}

impl Families {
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
            families: vec![Family::default(); function.locals.len()],
        };
        for sides in copies {
            let [dest, source] = sides.map(|local| this.root(local));
            this.parents[dest] = source;
            this.families[source].is_copied = true;
        }
        for (dest, layout) in allocations {
            let family = this.get(dest);
            family.escapes |= family.layout.replace(layout).is_some_and(|it| it != layout);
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

    fn get(&mut self, local: Local) -> &mut Family {
        let root = self.root(local);
        &mut self.families[root]
    }

    fn escape(&mut self, operand: Operand) {
        if let Operand::Local(local) = operand {
            self.get(local).escapes = true;
        }
    }

    fn inspect(&mut self, ctx: Context<'_>, function: &Function, kind: &StmtKind) {
        let program = ctx.program;
        // Code that never runs may take a record for one of another layout.
        let mut access = |object, slot: u32, value| {
            let family = self.get(object);
            let slots = family.layout.map_or(&[][..], |it| slots(program, it));
            family.escapes |= slots.get(slot as usize) != Some(&function.scalar_of(value));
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
                let family = self.get(dest);
                let size = family.layout.map_or(0, |it| slots(program, it).len());
                family.escapes |= size > MAX_COPIED_SLOTS && ctx.target() == Target::Cpu;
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
    fn reject_shared_writes(&mut self, function: &mut Function) {
        let mut is_at_risk = |local| {
            let family = self.get(local);
            family.replaceable_layout().is_some() && family.is_written && family.is_copied
        };
        let locals = (0..function.locals.len() as u32).map(Local);
        let at_risk: Vec<_> = locals.filter(|&local| is_at_risk(local)).collect();
        if at_risk.is_empty() {
            return;
        }
        let tracked = Tracked::new(function, at_risk);
        liveness::retain(function, &tracked, |stmt, live| {
            if let StmtKind::Assign(_, Rvalue::Use(Operand::Local(source))) = stmt.kind {
                let is_move = (tracked.number(source)).is_some_and(|n| !live.contains(n));
                let family = self.get(source);
                family.escapes |= family.is_written && !is_move;
            }
            true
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
        (stmt.kind).walk_blocks_mut(|inner| rewrite(program, records, inner));
        if let StmtKind::If { cond, .. } | StmtKind::Assign(_, Rvalue::Compare(cond)) =
            &mut stmt.kind
            && let Some(tested) = record(cond.lhs)
        {
            cond.lhs = tested.is_present.map_or(Operand::Int(1), Operand::Local);
            cond.rhs = Operand::Int(0);
        }
        let Stmt { kind, site } = &stmt;
        let mut assign = |dest, value| block.push(copy(dest, value, *site));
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
