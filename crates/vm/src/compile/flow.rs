//! Branch optimisation: removes the jumps that lowering leaves behind.
//!
//! An unconditional jump does no work, so where it leads to a short run of instructions that ends
//! in a jump of its own, a copy of that run takes its place. For a loop this is *loop inversion*, which
//! puts the test at the bottom:
//!
//! ```text
//! top:  if i >= n goto end              if i >= n goto end
//!       body                     →      more: body
//!       goto top                        if i < n goto more
//! end:                                  end:
//! ```
//!
//! See Mueller and Whalley, *Avoiding Unconditional Jumps by Code Replication* (1992).

use std::mem;

use rustc_hash::FxHashMap;

use super::{Draft, Node};
use crate::instr::{Field, Instr, Label};

/// The most instructions that are copied to save one jump.
const MAX_COPIED: usize = 5;

pub(super) fn simplify(mut draft: Draft) -> Draft {
    tidy(&mut draft);
    copy_short_runs(&mut draft);
    tidy(&mut draft);
    draft
}

fn tidy(draft: &mut Draft) {
    cancellation::check();
    thread_jumps(draft);
    remove_unreachable(draft);
    remove_needless_jumps(draft);
    remove_unreachable(draft);
}

/// Makes each jump to a jump go straight to where that one ends up.
fn thread_jumps(draft: &mut Draft) {
    let places = draft.label_places();
    let mut ends: Vec<Option<u32>> = vec![None; places.len()];
    let mut chain = Vec::new();
    for start in 0..draft.label_count {
        let mut label = start;
        let end = loop {
            if let Some(end) = ends[label as usize] {
                break end;
            }
            // Marking each label as its own end stops the walk in an empty endless loop.
            ends[label as usize] = Some(label);
            chain.push(label);
            if let Some(Node::Instr(Instr::Jump { to }, _)) =
                draft.nodes.get(places[label as usize])
            {
                label = to.0;
            }
        };
        chain
            .drain(..)
            .for_each(|label| ends[label as usize] = Some(end));
    }
    let redirect = |label: &mut u32| *label = ends[*label as usize].unwrap_or(*label);
    for node in &mut draft.nodes {
        let Node::Instr(instr, _) = node else {
            continue;
        };
        instr.walk_fields(&mut |field| match field {
            Field::Label(label) => redirect(label),
            Field::Labels(list) => draft.lists.get_mut(*list).iter_mut().for_each(redirect),
            _ => {}
        });
    }
}

/// Removes the instructions that never run, and the labels that nothing jumps to.
fn remove_unreachable(draft: &mut Draft) {
    let places = draft.label_places();
    let mut is_reached = vec![false; draft.nodes.len()];
    let mut is_used = vec![false; places.len()];
    let mut pending = vec![0];
    while let Some(start) = pending.pop() {
        for (node, is_reached) in draft.nodes[start..].iter().zip(&mut is_reached[start..]) {
            if mem::replace(is_reached, true) {
                break;
            }
            let Node::Instr(instr, _) = *node else {
                continue;
            };
            draft.lists.walk_targets(instr, |label| {
                is_used[label as usize] = true;
                pending.push(places[label as usize]);
            });
            if !instr.falls_through() {
                break;
            }
        }
    }
    let mut is_reached = is_reached.into_iter();
    draft.nodes.retain(|node| match (node, is_reached.next()) {
        (Node::Label(label), _) => is_used[label.0 as usize],
        (Node::Instr(..), is_reached) => is_reached == Some(true),
    });
}

/// Rewrites neighbours, from the end backwards so that each rewrite can enable the one before it.
fn remove_needless_jumps(draft: &mut Draft) {
    // For each label that has been passed, how many kept instructions come after it.
    let mut distances = vec![usize::MAX; draft.label_count as usize];
    let mut kept: Vec<Node> = Vec::with_capacity(draft.nodes.len());
    let mut count = 0;
    for &node in draft.nodes.iter().rev() {
        let (instr, site) = match node {
            Node::Instr(instr, site) => (instr, site),
            Node::Label(label) => {
                distances[label.0 as usize] = count;
                kept.push(node);
                continue;
            }
        };
        let distance = instr.target().map(|to| distances[to.0 as usize]);
        if distance == Some(count) {
            continue;
        }
        let merged = match (instr, kept.last()) {
            (_, Some(&Node::Instr(Instr::Jump { to }, _))) if distance == Some(count - 1) => {
                instr.inverted(to)
            }
            (Instr::Move { dst, src }, Some(&Node::Instr(Instr::Return { src: returned }, _))) => {
                (dst.0 == returned.0).then_some(Instr::Return { src })
            }
            _ => None,
        };
        if merged.is_some() {
            kept.pop();
            count -= 1;
        }
        kept.push(Node::Instr(merged.unwrap_or(instr), site));
        count += 1;
    }
    kept.reverse();
    draft.nodes = kept;
}

fn copy_short_runs(draft: &mut Draft) {
    let places = draft.label_places();
    // For each jump that is replaced, the indexes of the run to copy.
    let mut copies = FxHashMap::default();
    // The labels to put after conditional jumps, for their copies to go on from.
    let mut resumptions = FxHashMap::default();
    for index in 0..draft.nodes.len() {
        let Node::Instr(Instr::Jump { to }, _) = draft.nodes[index] else {
            continue;
        };
        let start = places[to.0 as usize];
        let Some((end, last)) = short_run(&draft.nodes, start) else {
            continue;
        };
        // A backward jump is a safepoint, where the program may be stopped. A copy of a store would
        // move it into the middle of a change that must not be left half made.
        let is_store = |node: &Node| matches!(node, Node::Instr(instr, _) if instr.is_store());
        if start <= index && draft.nodes[start..end].iter().any(is_store) {
            continue;
        }
        if last.falls_through() {
            resumptions.entry(end).or_insert_with(|| draft.new_label());
        }
        copies.insert(index, start..=end);
    }

    let nodes = mem::take(&mut draft.nodes);
    for (index, &node) in nodes.iter().enumerate() {
        let Some(run) = copies.remove(&index) else {
            draft.nodes.push(node);
            draft
                .nodes
                .extend(resumptions.get(&index).map(|label| Node::Label(*label)));
            continue;
        };
        let resumption = resumptions.get(run.end()).copied();
        draft.nodes.extend(
            nodes[run]
                .iter()
                .filter(|node| matches!(node, Node::Instr(..))),
        );
        if let Some(to) = resumption {
            end_copy(&mut draft.nodes, to, |exit| places[exit.0 as usize] > index);
        }
    }
}

/// The end of the run from here to the next jump or return, if it is worth copying.
fn short_run(nodes: &[Node], start: usize) -> Option<(usize, Instr)> {
    let instrs = (start..)
        .zip(nodes.get(start..)?)
        .take(4 * MAX_COPIED)
        .filter_map(|(index, node)| match node {
            Node::Instr(instr, _) => Some((index, *instr)),
            Node::Label(_) => None,
        });
    let mut run = instrs.take(MAX_COPIED);
    let (end, last) = run.find(|(_, instr)| !instr.falls_through() || instr.target().is_some())?;
    // A table may be long, and every copy would be another way into each of its arms.
    (!matches!(last, Instr::JumpTable { .. })).then_some((end, last))
}

/// Ends a copy whose last instruction is a conditional jump, so that it goes on where the original
/// does. A jump backwards is the likely way, so it gets the condition and saves a step.
fn end_copy(nodes: &mut Vec<Node>, resumption: Label, is_ahead: impl Fn(Label) -> bool) {
    let Some(Node::Instr(last, site)) = nodes.last_mut() else {
        return;
    };
    let (mut to, site) = (resumption, *site);
    if let (Some(exit), Some(inverted)) = (last.target(), last.inverted(resumption))
        && is_ahead(exit)
    {
        (*last, to) = (inverted, exit);
    }
    nodes.push(Node::Instr(Instr::Jump { to }, site));
}
