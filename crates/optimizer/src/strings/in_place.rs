//! Lets an append lengthen its string in place, where nothing else can refer to that string.
//!
//! An append gives a string that has no other reference. A new local, `owned`, remembers that string,
//! and is cleared wherever a second reference could be made. The next append is given `owned`, and
//! changes its string only if that is the one:
//!
//! ```text
//! loop {                                 loop {
//!     s = append(s, null, "x")               s = append(s, owned, "x")
//!     if c {                      →          owned = s
//!         push xs, s                         if c {
//!     }                                          owned = null
//! }                                              push xs, s
//!                                            }
//!                                        }
//! ```
//!
//! So the question is left to run time, and no analysis of paths is needed. It is the one-bit reference
//! count of Wise and Friedman, *The One-Bit Reference Count* (1977), with the bit in a local.
//!
//! The one reference may also be in a field or a global, from the store right after an append to the
//! next load, append and store of that place. Any other load from the same slot of any record clears
//! `owned`, as does a call that could make one.
//!
//! A run may stop between two appends, and what is in memory outlasts it. So of the appends for
//! `self.out += f"{a}{b}"` the first makes a new string, and the field never shows half of the text.

use mir::liveness::{Liveness, Precision, Tracked};
use mir::{Block, Callee, Function, Local, Native, Operand, Program, Scalar, Site, Stmt, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, as_native_call};
use crate::Context;
use crate::analysis::MAX_TRACKED;

/// Each call clears the local of each kind of place, so a function has only so many.
const MAX_PLACES: usize = 4;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    if ctx.optimizer.string_natives.is_none() {
        return;
    }
    let mut appends = Vec::new();
    mir::walk(&function.body, |stmt| {
        appends.extend(as_append(ctx.program, stmt))
    });
    if appends.is_empty() {
        return;
    }
    let first_new = function.locals.len() as u32;
    let mut rewriter = Rewriter {
        ctx,
        last_reads: find_last_reads(ctx.program, function, &appends),
        for_locals: group_locals(function, &appends),
        for_places: Vec::new(),
        function,
    };
    let mut body = std::mem::take(&mut rewriter.function.body);
    rewriter.find_places(&body);
    rewriter.block(&mut body);
    let new_locals = (first_new..function.locals.len() as u32).map(Local);
    function.body = new_locals
        .map(|owned| clear(owned, Site::ENTRY))
        .chain(body)
        .collect();
    // Most of the new assignments are never read.
    crate::dead_code::run(ctx, function);
}

/// `dest = append(string, null, piece)`
#[derive(Clone, Copy)]
struct Append {
    dest: Local,
    string: Option<Local>,
    piece: Option<Local>,
}

struct Rewriter<'a> {
    ctx: &'a Context<'a>,
    function: &'a mut Function,
    /// The appends and the stores after which nothing reads their string again.
    last_reads: FxHashSet<*const Stmt>,
    /// For each local that an append writes, the one that says which string it owns.
    for_locals: FxHashMap<Local, Local>,
    /// Likewise for a place, and all others that [may be it](may_be_same).
    for_places: Vec<(Place, Local)>,
}

fn as_append(program: &Program, stmt: &Stmt) -> Option<Append> {
    let (dest, native, args) = as_native_call(program, &stmt.kind)?;
    matches!(
        native,
        Native::Append | Native::AppendChar | Native::AppendInt
    )
    .then(|| Append {
        dest,
        string: args[0].as_local(),
        piece: args[2].as_local(),
    })
}

fn find_last_reads(
    program: &Program,
    function: &Function,
    appends: &[Append],
) -> FxHashSet<*const Stmt> {
    let locals = appends.iter().flat_map(|it| [Some(it.dest), it.string]);
    let tracked = Tracked::new(function, locals.flatten(), MAX_TRACKED);
    let mut last_reads = FxHashSet::default();
    Liveness::new(function, &tracked, Precision::Conservative).visit(function, |stmt, live| {
        let string = match as_append(program, stmt) {
            Some(append) => append.string.filter(|&it| Some(it) != append.piece),
            None => Place::of_store(&stmt.kind).and_then(|(value, _)| value.as_local()),
        };
        if string.is_some_and(|it| stmt.kind.dests() == [it] || tracked.is_dead(it, live)) {
            last_reads.insert(std::ptr::from_ref(stmt));
        }
    });
    last_reads
}

/// Locals that a string is passed between by appends share their `owned`. Any grouping is correct, and
/// this one keeps strings that grow side by side from taking it from each other.
fn group_locals(function: &mut Function, appends: &[Append]) -> FxHashMap<Local, Local> {
    let mut for_locals = FxHashMap::default();
    for append in appends {
        let inherited = append.string.and_then(|it| for_locals.get(&it).copied());
        let new = || function.new_local(Scalar::Ref, Some("owned".into()));
        (for_locals.entry(append.dest)).or_insert_with(|| inherited.unwrap_or_else(new));
    }
    for_locals
}

impl Rewriter<'_> {
    fn find_places(&mut self, block: &[Stmt]) {
        for (at, stmt) in block.iter().enumerate() {
            if let Some(place) = self.updated_place(block, at)
                && self.owned_in(place).is_none()
                && self.for_places.len() < MAX_PLACES
            {
                let owned = self.function.new_local(Scalar::Ref, Some("owned".into()));
                self.for_places.push((place, owned));
            }
            stmt.kind.walk_blocks(|inner| self.find_places(inner));
        }
    }

    /// A statement is known by its address, so none moves until its whole block has been looked at.
    fn block(&mut self, block: &mut Block) {
        let mut edits = Vec::with_capacity(block.len());
        for at in 0..block.len() {
            let cleared = self.cleared_by(block, at);
            edits.push((cleared, self.owned_after(block, at)));
            if let Some(owned) = self.owned_before(block, at)
                && let StmtKind::Call { args, .. } = &mut block[at].kind
            {
                args[1] = owned.into();
            }
            block[at].kind.walk_blocks_mut(|inner| self.block(inner));
        }
        for (stmt, (cleared, set)) in std::mem::take(block).into_iter().zip(edits) {
            let site = stmt.site;
            block.extend(cleared.into_iter().map(|owned| clear(owned, site)));
            block.push(stmt);
            block.extend(set.map(|(owned, string)| Stmt::copy(owned, string.into(), site)));
        }
    }

    /// What the statement should be given as the owned string, if it is an append.
    fn owned_before(&self, block: &[Stmt], at: usize) -> Option<Local> {
        let (stmt, string) = (&block[at], self.append_at(block, Some(at))?.string?);
        let (owned, reason) = if let Some(place) = self.updated_place(block, at) {
            let reason = "in place, if nothing has loaded the string since it was last appended to";
            (self.owned_in(place)?, reason)
        } else if !self.is_last_read(stmt) {
            return None;
        } else if self.is_just_made(block, at, string) {
            (string, "in place, as the string has just been made")
        } else {
            let reason = "in place, if nothing has read the string since it was last appended to";
            (*self.for_locals.get(&string)?, reason)
        };
        if let Some(watcher) = &self.ctx.watcher {
            watcher.explain(self.function, stmt.site, |_| reason.to_owned());
        }
        Some(owned)
    }

    /// The `owned` that the statement sets, and the string that then has only one reference.
    fn owned_after(&self, block: &[Stmt], at: usize) -> Option<(Local, Local)> {
        if let Some(append) = self.append_at(block, Some(at)) {
            return Some((self.for_locals[&append.dest], append.dest));
        }
        let (value, place) = Place::of_store(&block[at].kind)?;
        let string = value.as_local()?;
        let is_moved = self.is_just_made(block, at, string) && self.is_last_read(&block[at]);
        Some((self.owned_in(place).filter(|_| is_moved)?, string))
    }

    /// Each `owned` whose string the statement may copy. One whose string it may drop is among them,
    /// so that `owned` keeps nothing alive.
    fn cleared_by(&self, block: &[Stmt], at: usize) -> Vec<Local> {
        let kind = &block[at].kind;
        let mut cleared = Vec::new();
        let mut mention = |local| cleared.extend(self.for_locals.get(&local));
        match self.append_at(block, Some(at)) {
            Some(append) => append.piece.into_iter().for_each(mention),
            None => {
                kind.walk_reads(&mut mention);
                kind.dests().iter().copied().for_each(mention);
            }
        }
        let loaded = Place::of_load(kind).map(|(dest, place)| (Operand::from(dest), place));
        if let Some((value, place)) = loaded.or(Place::of_store(kind)) {
            let is_update = self.updated_place(block, at + 1).is_some();
            if self.function.scalar_of(value) == Scalar::Ref && !is_update {
                cleared.extend(self.owned_in(place));
            }
        } else if may_load_strings(self.ctx.program, kind) {
            cleared.extend(self.for_places.iter().map(|&(_, owned)| owned));
        }
        cleared
    }

    /// The place of `t = place; u = append(t, null, x); place = u`, if that append is here.
    fn updated_place(&self, block: &[Stmt], at: usize) -> Option<Place> {
        let append = self.append_at(block, Some(at))?;
        let (loaded, place) = Place::of_load(&block[..at].last()?.kind)?;
        let is_update = append.string == Some(loaded)
            && self.is_last_read(&block[at])
            && Place::of_store(&block.get(at + 1)?.kind) == Some((append.dest.into(), place))
            && ![Some(loaded), Some(append.dest)].contains(&place.object());
        is_update.then_some(place)
    }

    fn append_at(&self, block: &[Stmt], at: Option<usize>) -> Option<Append> {
        as_append(self.ctx.program, block.get(at?)?)
    }

    fn is_just_made(&self, block: &[Stmt], at: usize, string: Local) -> bool {
        let previous = self.append_at(block, at.checked_sub(1));
        previous.is_some_and(|append| append.dest == string)
    }

    fn is_last_read(&self, stmt: &Stmt) -> bool {
        self.last_reads.contains(&std::ptr::from_ref(stmt))
    }

    fn owned_in(&self, place: Place) -> Option<Local> {
        let found = self
            .for_places
            .iter()
            .find(|(it, _)| may_be_same(*it, place));
        found.map(|&(_, owned)| owned)
    }
}

fn may_be_same(a: Place, b: Place) -> bool {
    match (a, b) {
        (Place::Field { slot: a, .. }, Place::Field { slot: b, .. }) => a == b,
        _ => a == b,
    }
}

/// Whether it is a call that may take a string out of a field or a global, and keep it.
fn may_load_strings(program: &Program, kind: &StmtKind) -> bool {
    let StmtKind::Call { callee, .. } = *kind else {
        return false;
    };
    let Callee::Native(id) = callee else {
        return true;
    };
    match program[id].native {
        Some(Native::Concat | Native::MapFind | Native::MapClaim) => false,
        Some(native) if native.path().starts_with("String::") => false,
        Some(_) => program[id].params.contains(&Scalar::Ref),
        None => true,
    }
}

fn clear(owned: Local, site: Site) -> Stmt {
    Stmt::copy(owned, Operand::Null, site)
}
