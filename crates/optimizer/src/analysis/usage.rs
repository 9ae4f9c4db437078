//! How many statements read and write each local.

use mir::{Function, Local, Operand};

use crate::edit::walk;

pub(crate) struct Usage {
    pub(crate) reads: Vec<u32>,
    /// Being passed counts as a write of a parameter.
    writes: Vec<u32>,
}

impl Usage {
    pub(crate) fn new(function: &Function) -> Self {
        let mut reads = vec![0; function.locals.len()];
        let mut writes = reads.clone();
        writes[..function.param_count].fill(1);
        walk(&function.body, |stmt| {
            stmt.kind.walk_operands(|operand| {
                if let Operand::Local(local) = operand {
                    reads[local.index()] += 1;
                }
            });
            for dest in stmt.kind.dests() {
                writes[dest.index()] += 1;
            }
        });
        Self { reads, writes }
    }

    /// A local that is not reassigned has one write, which comes before each of its reads.
    pub(crate) fn is_reassigned(&self, local: Local) -> bool {
        self.writes[local.index()] > 1
    }
}
