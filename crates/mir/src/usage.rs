//! How a function uses each of its locals, as far as one walk from top to bottom can tell.

use crate::{Function, Local, Stmt, walk};

/// How often each local is read and written in the text of a function.
pub struct Usage {
    pub reads: Vec<u32>,
    /// Being passed counts as a write of a parameter.
    pub writes: Vec<u32>,
}

impl Usage {
    pub fn new(function: &Function) -> Self {
        let mut reads = vec![0; function.locals.len()];
        let mut writes = reads.clone();
        writes[..function.param_count].fill(1);
        walk(&function.body, |stmt| {
            stmt.kind.walk_reads(|local| reads[local.index()] += 1);
            for dest in stmt.kind.dests() {
                writes[dest.index()] += 1;
            }
        });
        Self { reads, writes }
    }

    /// A local that is not reassigned has one write, which comes before each of its reads.
    pub fn is_reassigned(&self, local: Local) -> bool {
        self.writes[local.index()] > 1
    }
}

/// For each local, whether it is in static single assignment (SSA) form as it stands: it has one
/// write, and every read is later in the same block or inside a statement that is.
///
/// ```text
/// a = n + 1                                  `a` is
/// if n > 0 { b = a } else { b = 0 }          `b` is not, as it has two writes
/// block '0 { c = b; if a > 9 { break '0 } }
/// return c                                   `c` is not, as the block of its write has ended
/// ```
///
/// The write of such a local dominates its reads, so a back end whose own form is SSA can use the
/// value directly. Each of the others needs a variable.
pub fn ssa_locals(function: &Function) -> Vec<bool> {
    let mut states = vec![State::Unwritten; function.locals.len()];
    states[..function.param_count].fill(State::InScope);
    scan(&function.body, &mut states);
    states.iter().map(|&state| state != State::NotSsa).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unwritten,
    InScope,
    /// The block that wrote it has ended.
    OutOfScope,
    NotSsa,
}

fn scan(block: &[Stmt], states: &mut [State]) {
    for Stmt { kind, .. } in block {
        kind.walk_reads(|local| {
            if states[local.index()] != State::InScope {
                states[local.index()] = State::NotSsa;
            }
        });
        for dest in kind.dests() {
            states[dest.index()] = match states[dest.index()] {
                State::Unwritten => State::InScope,
                _ => State::NotSsa,
            };
        }
        kind.walk_blocks(|inner| scan(inner, states));
    }
    for dest in block.iter().flat_map(|stmt| stmt.kind.dests()) {
        if states[dest.index()] == State::InScope {
            states[dest.index()] = State::OutOfScope;
        }
    }
}
