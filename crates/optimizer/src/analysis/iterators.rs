//! Escape analysis for generators: finds the iterators that a function starts and then only resumes.
//!
//! ```text
//! a = start evens::body(n)
//! b = start Iter::map::body(a, &f)         `a` is passed on, so it escapes
//! has_item, x = resume(b)                  `b` does not
//! ```
//!
//! Nothing else can see such an iterator, so its body can become a part of the function. Once that of
//! `map` has, `a` is only resumed too. So a chain is taken apart from its end, one link at a time.

use mir::generator::PEEKED;
use mir::{
    FuncId, Function, GeneratorOp, Local, Operand, Rvalue, Scalar, Site, StmtKind, Usage, walk,
};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::inline::Template;

/// An iterator that does not escape.
pub(crate) struct OwnIterator {
    pub(crate) body: FuncId,
    /// Those of its `Start`.
    pub(crate) site: Site,
    pub(crate) args: Vec<Operand>,
    /// The number of statements that resume it.
    pub(crate) resumes: u32,
    /// The number of stores in it, which `peek` makes.
    pub(crate) stores: u32,
    /// The number of statements that make its local null. The state machine that it belongs to does
    /// that at its own start.
    pub(crate) clearings: u32,
}

/// By the local that holds it.
pub(crate) type OwnIterators = FxHashMap<Local, OwnIterator>;

pub(crate) fn find(ctx: &Context<'_>, function: &Function) -> OwnIterators {
    let mut found = OwnIterators::default();
    if !ctx.starts_generator {
        return found;
    }
    walk(&function.body, |stmt| {
        if let Some((GeneratorOp::Start(body), args)) = stmt.kind.generator_op() {
            let iterator = OwnIterator {
                body,
                site: stmt.site,
                args: args.to_vec(),
                resumes: 0,
                stores: 0,
                clearings: 0,
            };
            found.insert(stmt.kind.dests()[0], iterator);
        }
    });
    walk(&function.body, |stmt| {
        if let Some(iterator) = used_iterator(&stmt.kind).and_then(|it| found.get_mut(&it))
            && fits(ctx, function, iterator.body, &stmt.kind)
        {
            match stmt.kind {
                StmtKind::Assign(..) => iterator.clearings += 1,
                StmtKind::SetField { .. } => iterator.stores += 1,
                _ => iterator.resumes += 1,
            }
        }
    });
    let usage = Usage::new(function);
    found.retain(|local, it| {
        usage.writes[local.index()] == 1 + it.clearings
            && usage.reads[local.index()] == it.resumes + it.stores
    });
    found
}

/// The local that a statement resumes, stores in or clears. No other use keeps an iterator inside.
pub(crate) fn used_iterator(kind: &StmtKind) -> Option<Local> {
    match (kind, kind.generator_op()) {
        (_, Some((GeneratorOp::Resume, [object]))) | (StmtKind::SetField { object, .. }, _) => {
            object.as_local()
        }
        (StmtKind::Assign(dest, Rvalue::Use(Operand::Null)), _) => Some(*dest),
        _ => None,
    }
}

/// Code that never runs may take an iterator for one of other items, or for a record.
fn fits(ctx: &Context<'_>, function: &Function, body: FuncId, used: &StmtKind) -> bool {
    let Some(item) = Template::of(ctx, body)
        .ok()
        .and_then(|it| it.function.yielded())
    else {
        return true;
    };
    match *used {
        StmtKind::SetField { slot, value, .. } => {
            let header = [&[Scalar::Int; PEEKED as usize][..], item].concat();
            header.get(slot as usize) == Some(&function.scalar_of(value))
        }
        StmtKind::Call { ref dests, .. } => {
            let given = dests[1..].iter().map(|&it| function.scalar_of(it.into()));
            given.eq(item.iter().copied())
        }
        _ => true,
    }
}
