//! Write barriers, through which the collector learns of the references that code stores.
//!
//! The collector does not look again at an object that it has finished with. If code then stores
//! into it the only reference to a new object, that would be freed. So each store of a reference is
//! followed by a statement that tells the collector:
//!
//! ```text
//! node%0.next = other%1              node%0.next = other%1
//! node%0.count = 1            →      barrier node%0, other%1
//!                                    node%0.count = 1
//! ```
//!
//! They are inserted last of all, so that no pass has to keep a store and its barrier together. Null
//! and the constants need none, as the collector always keeps those. Nor does a store to a global,
//! since every collection reads the globals afresh.

use crate::walk::retain;
use crate::{Block, Function, LocalDecl, Operand, Program, Scalar, Stmt, StmtKind};

/// Makes `program.functions[first_new..]` fit for a back end, where no optimiser does.
pub fn lower_unoptimized(program: &mut Program, first_new: usize) {
    crate::generator::lower(program, first_new);
    for function in &mut program.functions[first_new..] {
        insert(function);
    }
}

/// Puts a barrier after each store of a reference, in place of any that the function has, and
/// returns their number.
pub fn insert(function: &mut Function) -> usize {
    insert_in(&function.locals, &mut function.body)
}

/// Takes the barriers out again, so that finished code can be optimised after all.
pub fn remove(function: &mut Function) {
    retain(&mut function.body, |kind| {
        !matches!(kind, StmtKind::Barrier { .. })
    });
}

fn insert_in(locals: &[LocalDecl], block: &mut Block) -> usize {
    cancellation::check();
    block.retain(|stmt| !matches!(stmt.kind, StmtKind::Barrier { .. }));
    let (mut count, mut nested) = (0, 0);
    for stmt in &mut *block {
        stmt.kind
            .walk_blocks_mut(|inner| nested += insert_in(locals, inner));
        count += barriers(locals, &stmt.kind).count();
    }
    if count == 0 {
        return nested;
    }
    for stmt in std::mem::replace(block, Vec::with_capacity(block.len() + count)) {
        let (at, site) = (block.len(), stmt.site);
        block.extend(barriers(locals, &stmt.kind).map(|kind| Stmt::new(kind, site)));
        block.insert(at, stmt);
    }
    count + nested
}

/// Those that must follow a statement.
fn barriers(locals: &[LocalDecl], kind: &StmtKind) -> impl Iterator<Item = StmtKind> {
    let (object, values) = match kind {
        StmtKind::SetField { object, value, .. } => (*object, std::slice::from_ref(value)),
        StmtKind::SetItem { item, value } => (item.list, std::slice::from_ref(value)),
        StmtKind::Push { list, values, .. } => (*list, &values[..]),
        _ => (Operand::Null, &[][..]),
    };
    let stored = values.iter().filter_map(|value| value.as_local());
    stored
        .filter(|local| locals[local.index()].scalar == Scalar::Ref)
        .map(move |local| StmtKind::Barrier {
            object,
            value: local.into(),
        })
}
