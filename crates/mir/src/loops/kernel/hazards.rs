//! Dependence analysis: whether a step, which loads before it stores, sees what the loop would.
//!
//! ```text
//! a[i] = b[i + 1]        safe even if `a` is `b`, as each element is read before it is changed
//! a[i] = b[i - 1]        safe if `a` is not `b`
//! a[i] = a[i - k]        safe unless `k` is from 1 to the size of a step
//! a[i] = a[i - 1]        never safe
//! a[i] = a[k]            safe but for the step in which `i` is `k`
//! ```
//!
//! What depends on the lists or on `k` is a hazard, which is tested before the strip. In the last case
//! that one step stops, as if a lane were to leave the loop.

use std::ops::Range;

use crate::loops::iteration::{Access, Iteration};
use crate::loops::{Node, NodeId, Refusal};
use crate::{CompareOp, Scalar};

/// The most iterations in one step.
pub(super) const MAX_STEP: u32 = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hazard {
    /// These two are the same list.
    Aliased(NodeId, NodeId),
    /// The first index less the second is in this range.
    Near(NodeId, NodeId, Range<i64>),
}

pub(super) fn find<'a>(
    iteration: &mut Iteration<'a>,
    is_ascending: bool,
) -> Result<Vec<Hazard>, Refusal<'a>> {
    let (mut hazards, mut meetings) = (Vec::new(), Vec::new());
    let accesses = || iteration.accesses.iter().enumerate();
    for (store_at, store) in accesses().filter(|it| it.1.is_store) {
        for (other_at, other) in accesses() {
            if other.place.list == store.place.list && iteration.graph.is_fixed(other.place.index) {
                let meeting = Node::Compare(CompareOp::Eq, store.place.index, other.place.index);
                meetings.push((meeting, store.stmt));
                continue;
            }
            // How many iterations after the store the other access must not come to the same element.
            let step = i64::from(MAX_STEP);
            let delays = match other.is_store {
                true if other_at >= store_at || other.place == store.place => continue,
                true => 1 - step..step,
                false if other.earlier_stores.contains(&store.place) => 0..step,
                false => 1..step,
            };
            let hazard = between(iteration, store, other, delays, is_ascending)?;
            hazards.extend(hazard.filter(|it| !hazards.contains(it)));
        }
    }
    for (meeting, stmt) in meetings {
        let mask = iteration.graph.add(meeting, Scalar::Int, stmt);
        iteration.exits.push(mask);
    }
    Ok(hazards)
}

fn between<'a>(
    iteration: &Iteration<'a>,
    store: &Access<'a>,
    other: &Access<'a>,
    delays: Range<i64>,
    is_ascending: bool,
) -> Result<Option<Hazard>, Refusal<'a>> {
    let (graph, stored, met) = (&iteration.graph, store.place, other.place);
    if (stored.stride, stored.scalar) != (met.stride, met.scalar) {
        return Ok(None);
    }
    let (ahead, behind) = match is_ascending {
        true => (stored.index, met.index),
        false => (met.index, stored.index),
    };
    let [(base, offset), (other_base, other_offset)] =
        [ahead, behind].map(|it| graph.split_offset(it));
    if base == other_base && !delays.contains(&(offset - other_offset)) {
        Ok(None)
    } else if stored.list != met.list {
        Ok(Some(Hazard::Aliased(stored.list, met.list)))
    } else if base != other_base {
        Ok(Some(Hazard::Near(ahead, behind, delays)))
    } else {
        Err(Refusal::Dependent {
            store: store.stmt,
            other: other.stmt,
        })
    }
}
