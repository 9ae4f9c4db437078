//! Stable ids: an item keeps its index when others are added or removed around it.
//!
//! Items are first numbered in the order of the text. A new function at the top of a file would then
//! change the id of every other, and so every body that calls one. So in a later version of a module
//! each item takes the index of its namesake in the earlier one, and the rest fill the gaps:
//!
//! ```text
//! earlier     a:0  b:1  c:2
//! add x       x:3  a:0  b:1  c:2
//! remove a    x:0  b:1  c:2          the indexes stay dense, so the last item moves
//! ```
//!
//! Any numbering gives a correct result, because the [memos](crate::memo) compare what an id stands
//! for. What follows is that the order of ids means nothing: a result that depends on the order of
//! the text must ask [`Program::position`](crate::Program::position). Traits are not renumbered,
//! since an inferred signature lists its bounds by their ids.

use std::mem;

use rustc_hash::FxHashMap;

use super::{Declarations, DefaultSite, Site};
use crate::{Definition, ItemId, Owner};

impl Declarations {
    pub(super) fn renumber(&mut self, earlier: &Self) {
        let impls = reorder(&mut self.impls, &earlier.impls, |it| (&it.0, None));
        for (_, owner) in &mut self.functions {
            if let Owner::Impl(id) = owner {
                id.index = impls[id.index as usize];
            }
        }
        let functions = reorder(&mut self.functions, &earlier.functions, |(site, owner)| {
            (site, Some(*owner))
        });
        let adts = reorder(&mut self.adts, &earlier.adts, |it| (&it.site, None));
        let aliases = reorder(&mut self.aliases, &earlier.aliases, |it| (&it.site, None));
        let globals = reorder(&mut self.globals, &earlier.globals, |it| (&it.site, None));
        reorder(&mut self.tests, &earlier.tests, |site| (site, None));

        let of_traits = self.traits.iter_mut().flat_map(|it| &mut it.methods);
        for id in of_traits.chain(self.impls.iter_mut().flat_map(|it| &mut it.1)) {
            id.index = functions[id.index as usize];
        }
        for DefaultSite { function, item } in self.defaults.values_mut() {
            function.index = functions[function.index as usize];
            match item {
                ItemId::Function(id) => id.index = functions[id.index as usize],
                ItemId::Adt(id) => id.index = adts[id.index as usize],
                _ => {}
            }
        }
        for id in self.globals_by_name.values_mut().flatten() {
            id.index = globals[id.index as usize];
        }
        for def in self.scopes.iter_mut().flat_map(|it| it.names.defs_mut()) {
            match def {
                Definition::Function(id) => id.index = functions[id.index as usize],
                Definition::Adt(id) => id.index = adts[id.index as usize],
                Definition::Alias(id) => id.index = aliases[id.index as usize],
                _ => {}
            }
        }
    }
}

/// Moves each of `items` to its stable index, and returns those indexes in the order of the text.
fn reorder<T>(
    items: &mut Vec<T>,
    earlier: &[T],
    site: impl Fn(&T) -> (&Site, Option<Owner>),
) -> Vec<u32> {
    let key = |item| {
        let (site, owner) = site(item);
        (&site.name, site.scope, owner)
    };
    // Namesakes, such as variables that shadow each other, are paired in the order of the text.
    let mut candidates: Vec<_> = earlier.iter().zip(0..).take(items.len()).collect();
    candidates.sort_by_key(|(item, _)| site(item).0.name_range.start());
    let mut namesakes = FxHashMap::<_, Vec<u32>>::default();
    for (item, index) in candidates.into_iter().rev() {
        namesakes.entry(key(item)).or_default().push(index);
    }
    let kept = items.iter().map(|it| namesakes.get_mut(&key(it))?.pop());
    let kept: Vec<Option<u32>> = kept.collect();

    let mut gaps: Vec<u32> = namesakes.into_values().flatten().collect();
    gaps.extend(earlier.len() as u32..items.len() as u32);
    gaps.sort_unstable_by(|a, b| b.cmp(a));
    let indexes = kept.into_iter().filter_map(|it| it.or_else(|| gaps.pop()));
    let indexes: Vec<u32> = indexes.collect();

    let mut numbered: Vec<_> = indexes.iter().zip(mem::take(items)).collect();
    numbered.sort_by_key(|&(&index, _)| index);
    items.extend(numbered.into_iter().map(|(_, item)| item));
    indexes
}
