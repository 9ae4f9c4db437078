//! Renumbering: drops the locals, labels and sites that nothing mentions, and numbers the rest in the
//! order in which they appear.
//!
//! ```text
//! %7 = n%0 + 1                  %1 = n%0 + 1
//! %4 = %7 * %7            →     %2 = %1 * %1
//! return %4                     return %2
//! ```
//!
//! Every pass has tables indexed by these numbers, and inlining adds many that are soon unused. The
//! code does the same work afterwards, but later passes do less.

use mir::{Function, Label, Local, Site, walk_mut};

use crate::Context;
use crate::edit::{label_mut, rename_locals};

pub(crate) fn run(_: &mut Context<'_>, function: &mut Function) {
    let mut locals = Numbering::new(function.locals.len(), function.param_count);
    let mut labels = Numbering::new(function.label_count as usize, 0);
    let mut sites = Numbering::new(function.sites.len(), 1);
    walk_mut(&mut function.body, |stmt| {
        rename_locals(&mut stmt.kind, |local| Local(locals.number(local.0)));
        if let Some(label) = label_mut(&mut stmt.kind) {
            *label = Label(labels.number(label.0));
        }
        stmt.site = Site(sites.number(stmt.site.0));
    });

    function.label_count = labels.kept.len() as u32;
    let kept_locals = locals.kept.iter();
    function.locals = (kept_locals.map(|&old| function.locals[old as usize].clone())).collect();

    // A site keeps the calls that it was inlined at, so the list grows as it is read.
    let mut kept_sites = Vec::with_capacity(sites.kept.len());
    while let Some(&old) = sites.kept.get(kept_sites.len()) {
        let mut data = function.sites[old as usize].clone();
        data.inlined_at = data.inlined_at.map(|call| Site(sites.number(call.0)));
        kept_sites.push(data);
    }
    function.sites = kept_sites;
}

struct Numbering {
    new_numbers: Vec<Option<u32>>,
    /// The old numbers, in their new order.
    kept: Vec<u32>,
}

impl Numbering {
    /// The first `fixed` numbers stay as they are.
    fn new(count: usize, fixed: usize) -> Self {
        let mut numbering = Self {
            new_numbers: vec![None; count],
            kept: Vec::with_capacity(count),
        };
        for old in 0..fixed as u32 {
            numbering.number(old);
        }
        numbering
    }

    fn number(&mut self, old: u32) -> u32 {
        *self.new_numbers[old as usize].get_or_insert_with(|| {
            self.kept.push(old);
            self.kept.len() as u32 - 1
        })
    }
}
