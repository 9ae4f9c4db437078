//! Range analysis: an interval for each local that holds everywhere in its function.
//!
//! This is what is left to go on at the top of a loop. A counter with `i = 0` and `i = i + 1` is
//! first taken to be 0, then up to 1, and when it keeps growing, up to the largest `Int`. It never
//! becomes negative, because the addition would fail first.
//!
//! The leap to the largest `Int` is *widening*, which makes the sweeps end. It is from Cousot and
//! Cousot, *Abstract Interpretation* (1977).

use mir::{Function, Operand, StmtKind, Usage, walk};

use mir::interval::Interval;

/// After this many sweeps, an end that still moves is taken to have no limit.
const SWEEPS_BEFORE_WIDENING: usize = 2;
const MAX_SWEEPS: usize = 12;

/// `None` if the intervals do not settle in time.
pub(crate) fn of_locals(function: &Function, usage: &Usage) -> Option<Vec<Interval>> {
    let mut bounds = vec![None; function.locals.len()];
    bounds[..function.param_count].fill(Some(Interval::ANY));
    let mut assignments = Vec::new();
    walk(&function.body, |stmt| match &stmt.kind {
        StmtKind::Assign(dest, rvalue) => assignments.push((*dest, rvalue)),
        other => {
            for dest in other.dests() {
                bounds[dest.index()] = Some(Interval::ANY);
            }
        }
    });

    for sweep in 0..MAX_SWEEPS {
        let mut is_settled = true;
        for &(dest, rvalue) in &assignments {
            let assigned = Interval::of_rvalue(rvalue, |operand| match operand {
                Operand::Local(local) => bounds[local.index()].unwrap_or(Interval::ANY),
                constant => Interval::of_constant(constant),
            });
            let old = bounds[dest.index()];
            let new = match old {
                None => assigned,
                // Every cycle of assignments goes through a reassigned local.
                Some(old) if sweep >= SWEEPS_BEFORE_WIDENING && usage.is_reassigned(dest) => {
                    widen(old, assigned)
                }
                Some(old) => old.union(assigned),
            };
            is_settled &= old == Some(new);
            bounds[dest.index()] = Some(new);
        }
        if is_settled {
            let or_any = |bound: Option<_>| bound.unwrap_or(Interval::ANY);
            return Some(bounds.into_iter().map(or_any).collect());
        }
    }
    None
}

fn widen(old: Interval, new: Interval) -> Interval {
    let min = match new.min {
        min if min >= old.min => old.min,
        0.. => 0,
        _ => i64::MIN,
    };
    Interval::new(min, if new.max > old.max { i64::MAX } else { old.max })
}
