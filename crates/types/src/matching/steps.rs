//! A decision tree in words, as `eldiro steps match` prints it.
//!
//! ```text
//! match  `light`
//! test     the variant of light
//! case       None
//! arm          arm 2, `None`
//! case       Some(_)
//! test         the variant of light.0
//! ```
//!
//! It is the tree that `monomorph` turns into branches. A part of the value is named by the way to it.

use cancellation::recurse;
use diagnostics::Span;
use hir::{AdtKind, Arm, BodyId, Expr, ExprIdx, Literal, Pat, Shape, VariantId};
use observation::{Observer, Row, first_few, quote, string_literal};
use rustc_hash::FxHashMap;

use super::missing::{spell_range, spell_variant};
use super::{
    Case, Clause, Coverage, Decision, DecisionId, Domain, Keys, PartId, Projection, Test, Tree,
};
use crate::Db;
use crate::error::{Place, span};
use crate::origin::code_at;

/// Of a run of variants, only so many are spelt, which is more than a row lists.
const MAX_SPELT: usize = 16;
/// The name of a part is cut at its start once it has more characters than this.
const MAX_NAME_LEN: usize = 40;

/// Reports the tree of a `match` whose patterns are well typed, and what the checker read from it.
pub(crate) fn report(
    db: Db<'_>,
    observer: Observer,
    body: BodyId,
    expr: ExprIdx,
    coverage: &Coverage,
) {
    let code = &db.hir.body(body).db;
    let Expr::Match { scrutinee, arms } = &code[expr] else {
        return;
    };
    let subject = match &code[*scrutinee] {
        Expr::VariableRef { var, .. } => var.to_string(),
        _ => "value".to_owned(),
    };
    let mut writer = Writer {
        db,
        observer,
        body,
        arms,
        names: FxHashMap::from_iter([(0, subject)]),
    };
    observer.record(|| {
        let value = code_at(db, body, Place::Expr(*scrutinee));
        let from = if code.sugar(expr).is_some() {
            ", in a `match` that lowering made"
        } else {
            ""
        };
        Row::new("match", format!("{value}{from}")).with_span(writer.span(Place::Expr(expr)))
    });

    let clauses = Vec::from_iter(arms.iter().map(Clause::from));
    match db.decision_tree(code, &clauses) {
        Some(tree) => writer.tree(&tree),
        None => writer.row(1, "note", None, || {
            "the tree is too large to build".to_owned()
        }),
    }
    for &arm in &coverage.unreachable {
        let place = Some(Place::Pat(arms[arm].pat));
        writer.row(1, "unreachable", place, || {
            format!("no path leads to arm {}", arm + 1)
        });
    }
    for witness in &coverage.missing {
        writer.row(1, "missing", None, || {
            format!("no arm takes {}", quote(witness))
        });
    }
}

struct Writer<'a> {
    db: Db<'a>,
    observer: Observer,
    body: BodyId,
    arms: &'a [Arm],
    names: FxHashMap<PartId, String>,
}

impl Writer<'_> {
    fn span(&self, place: Place) -> Span {
        span(self.db, self.body, place)
    }

    fn row(
        &self,
        depth: usize,
        kind: &'static str,
        place: Option<Place>,
        text: impl FnOnce() -> String,
    ) {
        let span = place.map(|place| self.span(place));
        (self.observer).record(|| Row::new(kind, text()).with_span(span).with_depth(depth));
    }

    fn tree(&mut self, tree: &Tree) {
        if tree.roots.len() > 1 {
            let text = "one tree would be too large, so each arm has its own, tried in turn";
            self.row(1, "note", None, || text.to_owned());
        }
        for &root in &tree.roots {
            self.decision(tree, root, 1);
        }
    }

    fn decision(&mut self, tree: &Tree, id: DecisionId, depth: usize) {
        match &tree.decisions[id] {
            _ if !self.observer.is_on() => {}
            Decision::NoMatch | Decision::Pruned => {
                self.row(depth, "fail", None, || "no arm".to_owned());
            }
            Decision::Arm {
                arm,
                bindings,
                otherwise,
            } => {
                let Arm { pat, guard, .. } = self.arms[*arm];
                self.row(depth, "arm", Some(Place::Pat(pat)), || {
                    // A `_` that lowering made has no text of its own.
                    let pattern = match self.db.hir.body(self.body).db[pat] {
                        Pat::Wildcard => quote("_"),
                        _ => code_at(self.db, self.body, Place::Pat(pat)),
                    };
                    let mut bindings = bindings.clone();
                    bindings.sort_by_key(|it| {
                        self.db.hir.span(it.0.definition(self.body)).range.start()
                    });
                    let mut text = format!("arm {}, {pattern}", arm + 1);
                    for (index, (variable, part)) in bindings.iter().enumerate() {
                        let name = self.db.hir.name(variable.definition(self.body));
                        let lead = if index == 0 { " with" } else { "," };
                        text += &format!("{lead} {name} = {}", self.names[part]);
                    }
                    text
                });
                if let Some((guard, otherwise)) = guard.map(Place::Expr).zip(*otherwise) {
                    let text =
                        || format!("but if {} is false:", code_at(self.db, self.body, guard));
                    self.row(depth, "guard", Some(guard), text);
                    recurse(|| self.decision(tree, otherwise, depth + 1));
                }
            }
            Decision::Test(test) => self.test(tree, test, depth),
        }
    }

    fn test(&mut self, tree: &Tree, test: &Test, depth: usize) {
        let property = match test.domain {
            Domain::Adt(adt) if self.db.hir[adt].kind == AdtKind::Enum => Some("the variant of "),
            Domain::List { .. } => Some("the length of "),
            // A tuple or a struct is only taken apart.
            Domain::Adt(_) | Domain::Tuple(_) => None,
            Domain::Literal | Domain::Bool | Domain::Int | Domain::Char => Some(""),
        };
        if let Some(property) = property {
            let text = || format!("{property}{}", self.names[&test.part]);
            self.row(depth, "test", Some(Place::Pat(test.pat)), text);
        }
        // The case for all other values reads best at the end.
        let mut cases = Vec::from_iter(&test.cases);
        cases.sort_by_key(|case| case.is_default);
        for case in cases {
            for &(part, projection) in &case.parts {
                self.names.insert(part, self.part_name(test, projection));
            }
            if property.is_some() {
                self.row(depth + 1, "case", None, || self.values(test, case));
            }
            let depth = depth + if property.is_some() { 2 } else { 0 };
            recurse(|| self.decision(tree, case.then, depth));
        }
    }

    fn part_name(&self, test: &Test, projection: Projection) -> String {
        let whole = &self.names[&test.part];
        let name = match (projection, test.domain) {
            (Projection::Field { variant, index }, Domain::Adt(adt))
                if let variant = &self.db.hir[adt].variants[variant]
                    && variant.shape == Shape::Named =>
            {
                format!("{whole}.{}", variant.fields[index].name)
            }
            (Projection::Field { index, .. }, _) => format!("{whole}.{index}"),
            (Projection::FromStart(index), _) => format!("{whole}[{index}]"),
            (Projection::FromEnd(distance), _) => format!("{whole}[len - {distance}]"),
            (Projection::Rest { before, after: 0 }, _) => format!("{whole}[{before}..]"),
            (Projection::Rest { before, after }, _) => format!("{whole}[{before}..len - {after}]"),
        };
        match name.char_indices().nth_back(MAX_NAME_LEN) {
            Some((start, _)) => format!("…{}", &name[start..]),
            None => name,
        }
    }

    /// The values that a case takes.
    fn values(&self, test: &Test, case: &Case) -> String {
        if case.is_default && matches!(test.domain, Domain::Literal | Domain::Int | Domain::Char) {
            return "any other".to_owned();
        }
        first_few(
            case.keys.iter().flat_map(|keys| self.spell(test, keys)),
            " | ",
        )
    }

    fn spell(&self, test: &Test, keys: &Keys) -> Vec<String> {
        let (start, end) = (*keys.start(), *keys.end());
        let each = keys.clone().take(MAX_SPELT);
        match test.domain {
            Domain::Adt(adt) => Vec::from_iter(each.map(|index| {
                let variant = VariantId {
                    adt,
                    index: index as u32,
                };
                let fields = vec!["_".to_owned(); self.db.hir[variant].fields.len()];
                spell_variant(self.db.hir, variant, &fields)
            })),
            Domain::Bool => Vec::from_iter(each.map(|key| (key == 1).to_string())),
            Domain::Literal => vec![match test.literals.get(start as usize) {
                Some(Literal::String(text)) => string_literal(text),
                Some(Literal::Float(value)) => format!("{value:?}"),
                _ => "any other".to_owned(),
            }],
            Domain::List { .. } if end == i64::MAX => vec![format!("{start} or more")],
            domain => vec![spell_range(domain, keys)],
        }
    }
}
