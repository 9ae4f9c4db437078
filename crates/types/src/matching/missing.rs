//! Writing the values that a decision tree misses as patterns, which are known as *witnesses*.
//!
//! The search goes down every path that ends in [`Decision::NoMatch`], and notes on the way what
//! each test found. If #0 was `Some(#1)` and #1 was `Amber`, the witness is `Some(Light::Amber)`. A
//! part that the path did not test can be anything, and is written `_`.

use cancellation::recurse;
use hir::{AdtKind, Program, Shape, VariantId};
use rustc_hash::FxHashMap;

use super::{Case, Decision, DecisionId, Domain, Keys, MAX_WORK, PartId, Projection, Tree};
use crate::Ty;

/// The first `max` witnesses of a tree that was built for the checker, in order of their keys.
pub(super) fn in_tree(hir: &Program, tree: &Tree, root: DecisionId, max: usize) -> Vec<String> {
    let mut search = Search {
        hir,
        tree,
        path: FxHashMap::default(),
        witnesses: Vec::new(),
        max,
        work: 0,
    };
    search.visit(root);
    search.witnesses
}

/// What a `match` with no arms misses. Only the type can say, as no pattern names an enum.
pub(super) fn everything(hir: &Program, subject: &Ty, max: usize) -> Vec<String> {
    match *subject {
        Ty::Adt(adt, _) if hir[adt].kind == AdtKind::Enum => {
            let variants = (0..).zip(&hir[adt].variants).take(max);
            let spell = |(index, variant): (u32, &hir::Variant)| {
                let fields = vec!["_".to_owned(); variant.fields.len()];
                spell_variant(hir, VariantId { adt, index }, &fields)
            };
            variants.map(spell).collect()
        }
        _ => vec!["_".to_owned()],
    }
}

struct Search<'a> {
    hir: &'a Program,
    tree: &'a Tree,
    /// What each part was found to be on the way to the current decision.
    path: FxHashMap<PartId, (Domain, &'a Case, Keys)>,
    witnesses: Vec<String>,
    max: usize,
    /// How much text has been written. Many paths can spell one witness, so `max` is no bound on it.
    work: usize,
}

impl Search<'_> {
    /// Returns `None` once the search has found enough.
    fn visit(&mut self, decision: DecisionId) -> Option<()> {
        let test = match &self.tree.decisions[decision] {
            Decision::Test(test) => test,
            Decision::Pruned => return Some(()),
            Decision::Arm { otherwise, .. } => {
                return otherwise.map_or(Some(()), |next| recurse(|| self.visit(next)));
            }
            Decision::NoMatch => {
                let witness = self.spell(0);
                self.work += witness.len();
                if !self.witnesses.contains(&witness) {
                    self.witnesses.push(witness);
                }
                return (self.witnesses.len() < self.max && self.work <= MAX_WORK).then_some(());
            }
        };
        let mut choices = Vec::new();
        for case in &test.cases {
            // Where a case is written `_`, one of its keys says as much as all.
            let is_unnamed = is_unnamed(test.domain, case);
            let keys = &case.keys[..if is_unnamed { 1 } else { case.keys.len() }];
            choices.extend(keys.iter().map(|keys| (keys, case)));
        }
        choices.sort_unstable_by_key(|(keys, _)| keys.start());

        // Once the default case stops giving new witnesses, its other keys are not tried.
        let mut is_default_done = false;
        for (keys, case) in choices {
            // No pattern names a range of variants, so each has witnesses of its own.
            let last = match test.domain {
                Domain::Adt(_) => *keys.end(),
                _ => *keys.start(),
            };
            for start in *keys.start()..=last {
                if case.is_default && is_default_done {
                    break;
                }
                let known = self.witnesses.len();
                let found = (test.domain, case, start..=*keys.end());
                self.path.insert(test.part, found);
                recurse(|| self.visit(case.then))?;
                is_default_done |= case.is_default && self.witnesses.len() == known;
            }
        }
        self.path.remove(&test.part);
        Some(())
    }

    /// A pattern for what the current path knows of a part.
    fn spell(&self, part: PartId) -> String {
        let Some((domain, case, keys)) = self.path.get(&part) else {
            return "_".to_owned();
        };
        let (start, end) = (*keys.start(), *keys.end());
        match *domain {
            Domain::Literal => "_".to_owned(),
            _ if is_unnamed(*domain, case) => "_".to_owned(),
            Domain::Bool => (start == 1).to_string(),
            Domain::Int | Domain::Char => spell_range(*domain, keys),
            Domain::Tuple(1) => format!("({},)", self.spell_parts(case, 1)[0]),
            Domain::Tuple(count) => format!("({})", self.spell_parts(case, count).join(", ")),
            Domain::List { suffix } => {
                let mut elements = self.spell_parts(case, start as usize);
                if start < end {
                    elements.insert(elements.len() - suffix, "..".to_owned());
                }
                format!("[{}]", elements.join(", "))
            }
            Domain::Adt(adt) => {
                let index = start as u32;
                let variant = VariantId { adt, index };
                let fields = self.spell_parts(case, self.hir[variant].fields.len());
                spell_variant(self.hir, variant, &fields)
            }
        }
    }

    /// A pattern for each of the `count` fields or elements of a value in this case.
    fn spell_parts(&self, case: &Case, count: usize) -> Vec<String> {
        let mut patterns = vec!["_".to_owned(); count];
        for &(part, projection) in &case.parts {
            let index = match projection {
                Projection::Field { index, .. } | Projection::FromStart(index) => index,
                Projection::FromEnd(distance) => count - distance,
                Projection::Rest { .. } => continue,
            };
            if self.path.contains_key(&part) {
                patterns[index] = recurse(|| self.spell(part));
            }
        }
        patterns
    }
}

/// Whether a case is written `_`. No patterns can name all strings or floats, and the numbers and
/// characters that are left over would make a long list that helps nobody.
fn is_unnamed(domain: Domain, case: &Case) -> bool {
    match domain {
        Domain::Literal => true,
        Domain::Int | Domain::Char => case.is_default,
        Domain::Bool | Domain::Tuple(_) | Domain::Adt(_) | Domain::List { .. } => false,
    }
}

/// The numbers or the characters that some keys stand for.
pub(super) fn spell_range(domain: Domain, keys: &Keys) -> String {
    let spell = |&key: &i64| match domain {
        Domain::Char => format!("{:?}", char::from_u32(key as u32).unwrap_or_default()),
        _ => key.to_string(),
    };
    match keys.start() == keys.end() {
        true => spell(keys.start()),
        false => format!("{}..={}", spell(keys.start()), spell(keys.end())),
    }
}

pub(super) fn spell_variant(hir: &Program, id: VariantId, fields: &[String]) -> String {
    let (adt, variant) = (&hir[id.adt], &hir[id]);
    let name = match adt.kind {
        AdtKind::Enum if id.adt.module != hir.prelude() => {
            format!("{}::{}", adt.name, variant.name)
        }
        _ => variant.name.to_string(),
    };
    match variant.shape {
        Shape::Unit => name,
        Shape::Tuple => format!("{name}({})", fields.join(", ")),
        Shape::Named => {
            let named = variant.fields.iter().zip(fields);
            let mut tested: Vec<_> = named
                .filter(|(_, pattern)| *pattern != "_")
                .map(|(field, pattern)| format!("{}: {pattern}", field.name))
                .collect();
            if tested.len() < fields.len() {
                tested.push("..".to_owned());
            }
            format!("{name} {{ {} }}", tested.join(", "))
        }
    }
}
