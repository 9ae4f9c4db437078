//! Adds an arm to a `match` for each case that it misses.
//!
//! The match checker gives the cases as text, such as `Shape::Line(_, _)`. Each is then respelt with
//! the names that this file has for those types, and given a body that panics.

use diagnostics::Code;
use hir::{AdtId, AdtKind, Definition, Expr};
use syntax::SyntaxKind::{Comma, Path};
use syntax::{TextRange, trimmed_range};
use types::Ty;

use super::layout::{self, Braces};
use super::naming::Names;
use super::patch::{self, Patch};
use super::{Action, ActionKind, Edit, PLACEHOLDER, Refusal, Site, trial};
use crate::{locate, patterns, symbol};

const MISSING_CASES: Code = Code::Error(420);
const UNREACHABLE_ARM: Code = Code::Warning(401);

pub(super) fn add_missing(site: &Site<'_>) -> Option<Action> {
    let around = site.token()?.parent_ancestors();
    let (expr, subject, cases) = around.filter_map(ast::MatchExpr::cast).find_map(|expr| {
        let (body, idx) = locate::expr_with_range(site.db, site.module, expr.range())?;
        let (types, code) = (site.db.body(body), &site.db.hir.body(body).db);
        let Expr::Match { scrutinee, .. } = code[idx] else {
            return None;
        };
        let cases = site.db.missing_cases(body, idx);
        (!cases.is_empty()).then(|| (expr, types.expr(scrutinee), cases))
    })?;

    let arms = Arms {
        site,
        braces: Braces::of(expr.syntax())?,
        subject,
        expr,
    };
    let start = TextRange::empty(arms.expr.range().start());
    let title = "Add the missing arms".to_owned();
    Some(Action {
        diagnostic: site.diagnostic(MISSING_CASES, start),
        ..Action::new(ActionKind::Fix, title, arms.edits(&cases))
    })
}

struct Arms<'a> {
    site: &'a Site<'a>,
    expr: ast::MatchExpr,
    braces: Braces,
    subject: &'a Ty,
}

impl Arms<'_> {
    fn edits(&self, cases: &[String]) -> Result<Vec<Edit>, Refusal> {
        let site = self.site;
        let mut names = Names::new(site, self.expr.range().start());
        let prefixes = self.written_prefixes();
        let patterns = cases
            .iter()
            .map(|it| self.respell(&mut names, &prefixes, it));
        let patterns = patterns.collect::<Result<Vec<_>, _>>()?;
        let patches = site.patches(self.patch(names.imports(), &patterns));
        let diagnostics = trial::run(site.analysis, &patches)?;

        // One missing case may cover another, as `(_, _)` does `(0, false)`.
        let (text, _) = patches
            .values()
            .next()
            .map(|it| it.apply(site.text))
            .unwrap_or_default();
        let is_needed = |pattern: &&String| {
            !diagnostics.iter().any(|it| {
                let span = it.primary.span;
                it.code == UNREACHABLE_ARM
                    && span.file == site.module.file()
                    && text[span.range] == ***pattern
                    && text[span.range.end().into()..].starts_with(&arm(""))
                    && span.range.start() > self.braces.open.text_range().start()
            })
        };
        let needed: Vec<_> = patterns.iter().filter(is_needed).cloned().collect();
        Ok(patch::edits(
            &site.patches(self.patch(names.imports(), &needed)),
        ))
    }

    /// How the arms that are there lead up to the variants of each enum: `Shape::`, `Self::`.
    fn written_prefixes(&self) -> Vec<(AdtId, &str)> {
        let site = self.site;
        let patterns: Vec<_> = self.expr.arms().filter_map(|arm| arm.pattern()).collect();
        let occurrences = symbol::occurrences(site.db, site.module).into_iter();
        let inside = occurrences.filter(|it| self.expr.range().contains_range(it.range));
        let prefix = |name: crate::Occurrence| {
            let Definition::Variant(variant) = name.def else {
                return None;
            };
            patterns
                .iter()
                .find(|it| it.range().contains_range(name.range))?;
            let path = syntax::token_at(&site.root, name.range.start())?.parent()?;
            let start = Some(path)
                .filter(|it| it.kind() == Path)?
                .text_range()
                .start();
            let prefix = &site.text[TextRange::new(start, name.range.start())];
            (!prefix.is_empty()).then_some((variant.adt, prefix))
        };
        inside.filter_map(prefix).collect()
    }

    /// A case names types as their declarations do, and this file may know them by other paths.
    fn respell(
        &self,
        names: &mut Names<'_>,
        prefixes: &[(AdtId, &str)],
        case: &str,
    ) -> Result<String, Refusal> {
        const START: &str = "if let ";
        let (db, mut text) = (self.site.db, format!("{START}{case}"));
        let nodes: Vec<_> = parser::parse(&text).syntax().descendants().collect();
        for pattern in nodes
            .iter()
            .rev()
            .filter(|&it| ast::Pattern::cast(it.clone()).is_some())
        {
            let ty = patterns::type_of(db, self.subject, pattern);
            let Some(id) = ty.and_then(|ty| patterns::variant_of(db, &ty, pattern)) else {
                continue;
            };
            let spelling = match prefixes.iter().find(|it| it.0 == id.adt) {
                Some((_, prefix)) => format!("{prefix}{}", db.hir[id].name),
                None if db.hir[id.adt].kind == AdtKind::Enum => names.variant(id)?,
                None => names.item(Definition::Adt(id.adt))?,
            };
            let name = trimmed_range(&pattern.first_child().unwrap_or(pattern.clone()));
            text.replace_range(std::ops::Range::<usize>::from(name), &spelling);
        }
        Ok(text.split_off(START.len()))
    }

    /// The new arms go last, laid out as the old ones are.
    fn patch(&self, mut patch: Patch, patterns: &[String]) -> Patch {
        let Site { text, root, .. } = self.site;
        let inside = self.braces.inside();
        let last_arm = self.expr.arms().last();
        let last_code = locate::code_before(root, inside.end()).unwrap_or(self.braces.open.clone());
        let has_comma = last_code.kind() == Comma;
        let arms = patterns.iter().map(|pattern| arm(pattern));
        if last_arm.is_some() && !text[inside].contains(layout::BREAKS) {
            let arms = arms.collect::<Vec<_>>().join(", ");
            let arms = if has_comma {
                format!(" {arms},")
            } else {
                format!(", {arms}")
            };
            patch.insert(last_code.text_range().end(), arms);
            return patch;
        }

        let start = self.expr.range().start();
        let new_line = match last_arm.map(|arm| arm.range().start()) {
            Some(start) if layout::starts_line(text, start) => layout::new_line(text, start),
            _ => layout::new_line(text, start) + layout::level(text),
        };
        let has_commas = syntax::has_token(self.expr.syntax(), Comma);
        let comma = if has_commas { "," } else { "" };
        let arms: String = arms.map(|arm| format!("{new_line}{arm}{comma}")).collect();
        self.braces.append_lines(text, &mut patch, start, arms);
        patch
    }
}

fn arm(pattern: &str) -> String {
    format!("{pattern} => {PLACEHOLDER}")
}
