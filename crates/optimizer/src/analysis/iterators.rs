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

use mir::{FuncId, Function, GeneratorOp, Local, Site, Usage, walk};
use rustc_hash::FxHashMap;

use crate::Context;

/// An iterator that does not escape.
#[derive(Clone, Copy)]
pub(crate) struct OwnIterator {
    pub(crate) body: FuncId,
    /// That of its `Start`.
    pub(crate) site: Site,
    /// The number of statements that resume it.
    pub(crate) resumes: u32,
}

/// By the local that holds it.
pub(crate) type OwnIterators = FxHashMap<Local, OwnIterator>;

pub(crate) fn find(ctx: &Context<'_>, function: &Function) -> OwnIterators {
    let mut found = OwnIterators::default();
    if !ctx.optimizer.has_generators {
        return found;
    }
    walk(&function.body, |stmt| match stmt.kind.generator_op() {
        Some((GeneratorOp::Start(body), _)) => {
            let (site, resumes) = (stmt.site, 0);
            found.insert(
                stmt.kind.dests()[0],
                OwnIterator {
                    body,
                    site,
                    resumes,
                },
            );
        }
        Some((GeneratorOp::Resume, &[resumed])) => {
            if let Some(iterator) = resumed.as_local().and_then(|it| found.get_mut(&it)) {
                iterator.resumes += 1;
            }
        }
        _ => {}
    });
    if !found.is_empty() {
        let usage = Usage::new(function);
        found.retain(|&local, it| {
            !usage.is_reassigned(local) && usage.reads[local.index()] == it.resumes
        });
    }
    found
}
