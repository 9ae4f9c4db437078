//! Looks a key up once where the program asks for it twice in a row. This is common subexpression
//! elimination for two natives that value numbering takes to be unrelated.
//!
//! `counts[key] = counts.get(key).unwrap_or(0) + 1` finds the key's entry and then claims it. If
//! nothing has changed in between, only a key that was missing needs the second search:
//!
//! ```text
//! at = _find(m, k); …; to = _claim(m, k)   →   …; if at < 0 { to = _claim(m, k) } else { to = at }
//! ```
//!
//! The searches that every path has made are the *available expressions* of Aho, Lam, Sethi and
//! Ullman, *Compilers: Principles, Techniques, and Tools* (2006), chapter 9.

use mir::{
    Block, Callee, CompareOp, Cond, Function, Local, Native, Operand, Scalar, Stmt, StmtKind,
};

use crate::Context;
use crate::analysis::effects::{self, Regions};

/// Only so many of the latest searches are tried, to keep the pass linear.
const MAX_CANDIDATES: usize = 8;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    let mut merger = Merger {
        ctx,
        function,
        searches: Vec::new(),
        clock: 0,
        last_write: vec![0; function.locals.len()],
        last_change: Changes::default(),
        last_change_anywhere: Changes::default(),
    };
    merger.block(&mut body);
    function.body = body;
}

struct Merger<'a> {
    ctx: &'a Context<'a>,
    function: &'a Function,
    /// Those that every path to this statement has made, oldest first.
    searches: Vec<Search>,
    /// Counts statements.
    clock: u32,
    last_write: Vec<u32>,
    /// On a path to here.
    last_change: Changes,
    /// Likewise on any path so far, which covers those that jump.
    last_change_anywhere: Changes,
}

/// When a search last may have come to give another answer.
#[derive(Clone, Copy, Default)]
struct Changes {
    /// For a key that is only numbers, a map must gain or lose a key, which takes a call.
    for_flat_keys: u32,
    /// Any store counts for another key, which may be mutable.
    for_any_keys: u32,
}

impl Changes {
    /// These, and those of the others that came after a time.
    fn merge(self, other: Self, since: u32) -> Self {
        let later = |own: u32, other: u32| if other > since { own.max(other) } else { own };
        Self {
            for_flat_keys: later(self.for_flat_keys, other.for_flat_keys),
            for_any_keys: later(self.for_any_keys, other.for_any_keys),
        }
    }
}

struct Search {
    /// The map and the words of the key.
    args: Vec<Operand>,
    entry: Local,
    time: u32,
}

impl Merger<'_> {
    fn block(&mut self, block: &mut Block) {
        let outer = self.searches.len();
        block.iter_mut().for_each(|stmt| self.stmt(stmt));
        self.searches.truncate(outer);
    }

    fn stmt(&mut self, current: &mut Stmt) {
        self.clock += 1;
        let writes = effects::writes(self.ctx, self.function, &current.kind);
        let lookup = self.lookup(&current.kind);
        let earlier = lookup.and_then(|(_, _, args)| self.earlier_entry(args));
        for dest in current.kind.dests() {
            self.last_write[dest.index()] = self.clock;
        }
        // A loop's later iterations come after changes that have not been seen yet.
        let is_loop = matches!(current.kind, StmtKind::Loop { .. });
        if writes != Regions::NONE || is_loop {
            let may_change_keys = is_loop || matches!(current.kind, StmtKind::Call { .. });
            for changes in [&mut self.last_change, &mut self.last_change_anywhere] {
                changes.for_any_keys = self.clock;
                if may_change_keys {
                    changes.for_flat_keys = self.clock;
                }
            }
        }
        match (lookup, earlier) {
            (Some((Native::MapFind, dest, _)), Some(entry)) => {
                *current = Stmt::copy(dest, entry.into(), current.site);
            }
            (Some((Native::MapClaim, dest, _)), Some(entry)) => {
                let is_missing = Cond::new(CompareOp::Lt, entry.into(), Operand::Int(0));
                let reuse = Stmt::copy(dest, entry.into(), current.site);
                current.kind = StmtKind::branch(is_missing, vec![current.clone()], vec![reuse]);
            }
            (Some((Native::MapFind, entry, args)), None) => self.searches.push(Search {
                args: args.to_vec(),
                entry,
                time: self.clock,
            }),
            _ => self.inner_blocks(&mut current.kind),
        }
    }

    fn inner_blocks(&mut self, kind: &mut StmtKind) {
        let (began, before) = (self.clock, self.last_change);
        let mut after = before;
        kind.walk_blocks_mut(|block| {
            self.last_change = before;
            self.block(block);
            if !block.last().is_some_and(|last| last.kind.is_jump()) {
                after = after.merge(self.last_change, began);
            }
        });
        let is_jump_target = matches!(kind, StmtKind::Block { .. } | StmtKind::Loop { .. });
        self.last_change = match is_jump_target {
            true => after.merge(self.last_change_anywhere, began),
            false => after,
        };
    }

    fn lookup<'s>(&self, kind: &'s StmtKind) -> Option<(Native, Local, &'s [Operand])> {
        let StmtKind::Call {
            dests,
            callee: Callee::Native(id),
            args,
        } = kind
        else {
            return None;
        };
        let native = self.ctx.program[*id].native?;
        let is_lookup = matches!(native, Native::MapFind | Native::MapClaim);
        is_lookup.then_some((native, *dests.first()?, args))
    }

    /// The local that still holds what searching with these arguments would give.
    fn earlier_entry(&self, args: &[Operand]) -> Option<Local> {
        let mut candidates = self.searches.iter().rev().take(MAX_CANDIDATES);
        let search = candidates.find(|search| search.args == args)?;
        let mut inputs = args.iter().filter_map(|arg| arg.as_local());
        let is_flat = (args[1..].iter()).all(|&word| self.function.scalar_of(word) != Scalar::Ref);
        let last_change = match is_flat {
            true => self.last_change.for_flat_keys,
            false => self.last_change.for_any_keys,
        };
        let is_current = last_change < search.time
            && self.last_write[search.entry.index()] == search.time
            && inputs.all(|local| self.last_write[local.index()] < search.time);
        is_current.then_some(search.entry)
    }
}
