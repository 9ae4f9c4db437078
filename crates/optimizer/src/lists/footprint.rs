//! All that some statements touch and do, which tells whether they can change places with others.
//!
//! Two pieces of code can if neither writes what the other reads or writes. These are the conditions
//! of Bernstein, *Analysis of Programs for Parallel Processing* (1966). Failing and printing are kept
//! apart from memory, because a failure can be put off.

use mir::{
    Callee, Effect, Function, Label, Local, Native, Operand, Rvalue, Scalar, Stmt, StmtKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{Census, accessed_object};
use super::counted::Counted;
use super::{ListOp, count_ops, list_op, native_call};
use crate::Context;
use crate::analysis::effects::{self, Region, Regions};

/// A function, with what is known of it as a whole.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) ctx: &'a Context<'a>,
    pub(super) function: &'a Function,
    pub(super) census: &'a Census,
}

/// The regions that are touched in each object. `None` is any object.
type Accesses = FxHashMap<Option<Local>, Regions>;

#[derive(Default)]
pub(super) struct Footprint {
    /// How many times each local is read and written.
    local_reads: FxHashMap<Local, u32>,
    pub(super) local_writes: FxHashMap<Local, u32>,
    loads: Accesses,
    stores: Accesses,
    /// Whether it does something that could be seen after a failure, as printing does.
    pub(super) has_effect: bool,
    /// Whether it has a `fail`, or an operation that can fail and that a comparison could foresee.
    pub(super) has_check: bool,
    /// Whether it may fail in another way, or never end.
    pub(super) has_other_failure: bool,
    pub(super) has_loop: bool,
    /// Whether it has a loop that is not over a list.
    pub(super) has_long_loop: bool,
    pub(super) may_append_for_ever: bool,
    pub(super) returns: bool,
    pub(super) jumps_out: bool,
    labels: FxHashSet<Label>,
    /// The objects that it allocates itself, which no code before it can reach.
    new_objects: FxHashSet<Local>,
    /// Where counted loops put their next count, which cannot overflow.
    safe_sums: FxHashSet<Local>,
}

impl Footprint {
    /// That of some statements, less what they do to one list.
    pub(super) fn new<'s>(
        scope: Scope<'_>,
        stmts: impl IntoIterator<Item = &'s Stmt>,
        list: Local,
    ) -> Self {
        let mut this = Self::default();
        for stmt in stmts {
            this.add(scope, stmt, list);
        }
        this
    }

    pub(super) fn add(&mut self, scope: Scope<'_>, stmt: &Stmt, list: Local) {
        stmt.walk(&mut |Stmt { kind, .. }| {
            kind.walk_reads(|local| *self.local_reads.entry(local).or_default() += 1);
            for &dest in kind.dests() {
                *self.local_writes.entry(dest).or_default() += 1;
                if scope.census[dest].is_new_object() {
                    self.new_objects.insert(dest);
                }
            }
            if let Some((Native::ListExtend, &[_, other])) = native_call(scope.ctx.program, kind) {
                self.load(scope, other.as_local(), Regions::COLLECTIONS);
            }
            if list_op(scope.ctx.program, kind).is_none_or(|(_, it)| it != list) {
                self.add_control(scope, kind, list);
                self.add_memory(scope, kind);
            }
        });
    }

    fn add_control(&mut self, scope: Scope<'_>, kind: &StmtKind, list: Local) {
        self.labels.extend(kind.declared_label());
        match kind {
            StmtKind::Assign(dest, rvalue) => {
                self.has_check |= effects::can_fail(rvalue) && !self.safe_sums.contains(dest);
            }
            StmtKind::SetItem { item, .. } => self.has_other_failure |= item.is_checked,
            StmtKind::Fail(_) => self.has_check = true,
            StmtKind::Return(_) => self.returns = true,
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                self.jumps_out |= !self.labels.contains(label);
            }
            StmtKind::Loop { label, body } => {
                let counted = Counted::of(*label, body);
                self.has_loop = true;
                if counted.is_none() {
                    self.has_other_failure = true;
                    self.may_append_for_ever |=
                        count_ops(scope.ctx.program, body, ListOp::Append, list) > 0;
                }
                self.has_long_loop |= !counted.as_ref().is_some_and(|it| it.is_over_list);
                if let Some(counted) = counted.filter(|it| it.is_plain) {
                    let sum = body[counted.sum].kind.dests()[0];
                    // Another write of that local might overflow.
                    self.safe_sums
                        .extend((scope.census[sum].writes == 1).then_some(sum));
                }
            }
            StmtKind::Call { .. } => {
                let native = native_call(scope.ctx.program, kind);
                // Hashing fails only on a key that contains itself.
                if let Some((Native::MapFind | Native::MapClaim, [_, key @ ..])) = native
                    && key
                        .iter()
                        .all(|&it| scope.function.scalar_of(it) != Scalar::Ref)
                {
                    return;
                }
                for effect in native.map_or(&[Effect::Anything][..], |(it, _)| it.effects()) {
                    self.has_effect |= matches!(effect, Effect::Io | Effect::Anything);
                    self.has_other_failure |= *effect != Effect::Mutates;
                }
            }
            _ => {}
        }
    }

    fn add_memory(&mut self, scope: Scope<'_>, kind: &StmtKind) {
        let Scope { ctx, function, .. } = scope;
        let object = accessed_object(ctx.program, kind);
        let is_reference = |operand: &Operand| function.scalar_of(*operand) == Scalar::Ref;
        let mut stored = effects::writes(ctx, function, kind);
        match kind {
            // Even one that is set once must not be read before it is.
            &StmtKind::Assign(dest, Rvalue::Global(global)) => {
                let store = StmtKind::SetGlobal(global, dest.into());
                self.load(scope, None, effects::writes(ctx, function, &store));
            }
            StmtKind::Assign(dest, rvalue) => {
                let scalar = function.scalar_of((*dest).into());
                if let Some(region) = effects::read_region(ctx.program, rvalue, scalar) {
                    self.load(scope, object, region.into());
                }
            }
            StmtKind::Return(values) => {
                for value in values.iter().filter(|it| is_reference(it)) {
                    self.load(scope, value.as_local(), Regions::ALL);
                }
            }
            StmtKind::Call { callee, .. } => match native_call(ctx.program, kind) {
                Some((native, _)) if reads_only_strings(native) => {}
                Some((native, args)) => {
                    self.load(
                        scope,
                        object,
                        object.map_or(Regions::NONE, |_| Regions::COLLECTIONS),
                    );
                    let others = &args[usize::from(object.is_some())..];
                    if native != Native::ListExtend && others.iter().any(is_reference) {
                        self.load(scope, None, Regions::ALL);
                    }
                }
                None => {
                    self.load(scope, None, Regions::ALL);
                    if *callee == Callee::Direct(ctx.id) {
                        stored = scope.census.own_writes(ctx, function);
                    }
                }
            },
            _ => {}
        }
        if stored != Regions::NONE {
            let is_hidden = |it| self.new_objects.contains(&it) || scope.census.is_unshared(it);
            self.has_effect |= !object.is_some_and(is_hidden);
            note(scope, &mut self.stores, object, stored);
        }
    }

    fn load(&mut self, scope: Scope<'_>, object: Option<Local>, regions: Regions) {
        note(scope, &mut self.loads, object, regions);
    }

    /// The pairs of objects that must differ for some of this to run after some of the code that
    /// follows it. `None` if that would not be enough.
    pub(super) fn conflicts(&self, scope: Scope<'_>, later: &Self) -> Option<Vec<[Local; 2]>> {
        let writes_local_of = |a: &Self, b: &Self| {
            let mut written = a.local_writes.keys();
            written.any(|it| b.local_reads.contains_key(it) || b.local_writes.contains_key(it))
        };
        if writes_local_of(self, later) || writes_local_of(later, self) {
            return None;
        }
        let mut pairs = Vec::new();
        let orders = [
            (&self.loads, &later.stores),
            (&self.stores, &later.stores),
            (&self.stores, &later.loads),
        ];
        for (earlier, own) in orders {
            for [a, b] in later.overlaps(scope, earlier, own) {
                let pair = (a != b).then_some([a?, b?])?;
                pairs.extend((!pairs.contains(&pair)).then_some(pair));
            }
        }
        Some(pairs)
    }

    /// Whether it may change the elements that a list has as it starts.
    pub(super) fn may_change_items(&self, scope: Scope<'_>, list: Operand) -> bool {
        let mut items = Accesses::default();
        for region in Regions::COLLECTIONS
            .iter()
            .filter(|&it| it != Region::SIZES)
        {
            note(scope, &mut items, list.as_local(), region.into());
        }
        self.overlaps(scope, &items, &self.stores).next().is_some()
    }

    /// The objects of each earlier access and each of its own that may be to the same word.
    fn overlaps(
        &self,
        scope: Scope<'_>,
        earlier: &Accesses,
        own: &Accesses,
    ) -> impl Iterator<Item = [Option<Local>; 2]> {
        let old = own
            .iter()
            .filter(|(object, _)| object.is_none_or(|it| !self.new_objects.contains(&it)));
        old.flat_map(move |(&b, regions)| {
            let meets = move |&(&a, others): &(_, &Regions)| {
                regions.overlaps(*others) && scope.census.may_alias(a, b)
            };
            earlier.iter().filter(meets).map(move |(&a, _)| [a, b])
        })
    }

    /// Whether nothing could tell if it were left unfinished, except by the locals that it writes.
    pub(super) fn only_computes(&self) -> bool {
        let may_leave = self.has_check || self.has_other_failure || self.returns;
        !may_leave && !self.has_effect && self.stores.is_empty()
    }

    /// Whether no other code has the local.
    pub(super) fn owns(&self, census: &Census, local: Local) -> bool {
        let writes = self.local_writes.get(&local).copied().unwrap_or(0);
        (self.reads_of(local), writes) == (census[local].reads, census[local].writes)
    }

    pub(super) fn reads_of(&self, local: Local) -> u32 {
        self.local_reads.get(&local).copied().unwrap_or(0)
    }
}

fn note(scope: Scope<'_>, accesses: &mut Accesses, object: Option<Local>, regions: Regions) {
    let object = object.filter(|&it| scope.census[it].writes == 1);
    *accesses.entry(object).or_default() |= regions;
}

/// A string never changes. Leaving a native out of this list only makes the passes cautious.
fn reads_only_strings(native: Native) -> bool {
    use Native::*;
    matches!(
        native,
        Concat
            | Print
            | StringEq
            | StringCompare
            | StringSlice
            | StringTrim
            | StringStartsWith
            | StringEndsWith
            | StringContains
            | StringToLower
            | StringToUpper
            | StringSplit
    )
}
