//! Writes a variable's value at each of its uses, and removes its `let`.
//!
//! `let n = a + b; n * 2` becomes `(a + b) * 2`. Parentheses are added only where the value binds
//! less tightly than its new place requires.

use std::string::String;

use diagnostics::Span;
use hir::Definition;
use syntax::SyntaxKind::*;
use syntax::{SyntaxNode, TextRange, TextSize};

use super::motion::Motion;
use super::patch::Patch;
use super::refusal::Quote;
use super::{Action, ActionKind, Edit, Refusal, Site, layout};
use crate::{locate, symbol};

pub(super) fn variable(site: &Site<'_>) -> Option<Action> {
    let symbol = symbol::symbol_at(site.db, site.module, site.selection.start())?;
    let is_variable = matches!(symbol.def, Definition::Local(..) | Definition::Global(_));
    let is_here = symbol.def.module() == Some(site.module);
    if !is_variable || !is_here || !symbol.range.contains_range(site.selection) {
        return None;
    }
    let name = syntax::token_at(&site.root, site.db.hir.span(symbol.def).range.start())?;
    let def = ast::VariableDef::cast(name.parent()?)
        .filter(|it| it.else_block().is_none() && !it.is_fn())?;
    let occurrences = symbol::occurrences_of(site.db, site.module, symbol.def).into_iter();
    let uses = occurrences.filter(|it| !it.is_definition);
    let inlining = Inlining {
        site,
        name: name.text().to_owned(),
        value: def.value()?,
        def,
        uses: uses
            .map(|it| syntax::token_at(&site.root, it.range.start())?.parent())
            .collect::<Option<_>>()?,
    };
    let edits = inlining.may_move().and_then(|()| inlining.edits());
    let title = format!("Inline `{}`", inlining.name);
    Some(Action::new(ActionKind::Inline, title, edits))
}

struct Inlining<'a> {
    site: &'a Site<'a>,
    name: String,
    def: ast::VariableDef,
    value: ast::Expr,
    /// The node around each use of the name.
    uses: Vec<SyntaxNode>,
}

impl Inlining<'_> {
    fn may_move(&self) -> Result<(), Refusal> {
        let (db, module, name) = (self.site.db, self.site.module, self.name.clone());
        let quote = |node: &SyntaxNode| {
            Quote::new(db, Span::new(module.file(), syntax::trimmed_range(node)))
        };
        let lowered = |node: &SyntaxNode| {
            let expr = ast::Expr::cast(node.clone());
            let found = expr.and_then(|expr| locate::lowered(db, module, &expr));
            found.ok_or_else(|| Refusal::Unclear(quote(node)))
        };
        if self.def.is_pub() {
            return Err(Refusal::Exported { name });
        }
        if self.uses.is_empty() {
            return Err(Refusal::Unused { name });
        }
        let is_stored_back = |(body, expr)| db.body(body).is_stored_back(expr);
        for node in &self.uses {
            if node.kind() != VariableRef {
                return Err(Refusal::Regrouped(quote(node)));
            } else if locate::is_assigned(node) || lowered(node).is_ok_and(is_stored_back) {
                return Err(Refusal::Assigned(quote(node)));
            }
        }
        let (body, value) = lowered(self.value.syntax())?;
        if db.body(body).coercion(value).is_some() {
            return Err(Refusal::Converted { name });
        }

        let motion = Motion::new(db, body);
        let mut moved = motion.moved_value(&[value]);
        if moved.effects.is_constant() && !moved.is_fresh {
            return Ok(());
        }
        if self.uses.len() > 1 && (moved.effects.acts() || moved.is_fresh) {
            return Err(Refusal::Copied(motion.quote(value)));
        }
        for node in &self.uses {
            let (user, expr) = lowered(node)?;
            let block = motion.parent(value).filter(|_| user == body);
            let block = block.ok_or_else(|| Refusal::Deferred(quote(node)))?;
            motion.check(&moved, expr, block, Some(value))?;
            // A value that fails would do so at its first use, so the later ones need not worry.
            moved.effects.fails = false;
        }
        Ok(())
    }

    /// A named operator may bind more tightly than it looks, so more parentheses get a second try.
    fn edits(&self) -> Result<Vec<Edit>, Refusal> {
        let attempt = |parens_below| self.site.attempt(self.patch(parens_below));
        attempt(LOOSEST).or_else(|refusal| attempt(TIGHTEST).map_err(|_| refusal))
    }

    /// A value whose binding power is below `parens_below` gets parentheses, needed or not.
    fn patch(&self, parens_below: u8) -> Patch {
        let text = self.site.text;
        let mut patch = Patch::default();
        self.remove_def(&mut patch);
        for node in &self.uses {
            let range = syntax::trimmed_range(node);
            let mut value = layout::moved(text, self.value.syntax(), range.start());
            if needs_parens(self.value.syntax(), node) || power(self.value.syntax()) < parens_below
            {
                value = value.in_parens();
            }
            patch.replace(range, layout::label(node).then(value));
        }
        patch
    }

    /// Takes the `let` away with its `;`, and with its line if no comment or other code is left there.
    fn remove_def(&self, patch: &mut Patch) {
        let (text, range) = (self.site.text, self.def.range());
        for start in layout::docs_above(&self.site.root, text, range.start()) {
            // Left as it is, it would document the next item.
            patch.replace(TextRange::at(start, 1.into()), "");
        }
        let line = layout::line_after(text, range.end());
        let rest = line.trim_start_matches(|c| c == ';' || layout::BLANKS.contains(&c));
        let end = range.end() + TextSize::of(line) - TextSize::of(rest);
        let comments = layout::comments(self.def.syntax());
        let comments = comments.filter(|it| !self.value.range().contains_range(it.text_range()));
        let mut kept: Vec<_> = comments.map(|it| it.text().to_owned()).collect();

        let before = layout::line_before(text, range.start());
        let mut removed = TextRange::new(range.start(), end);
        if !rest.is_empty() {
            kept.push(String::new());
        } else if kept.is_empty() {
            let blanks =
                TextSize::of(before) - TextSize::of(before.trim_end_matches(layout::BLANKS));
            let after = &text[end.into()..];
            let line_end = ["\r\n", "\n", "\r"]
                .into_iter()
                .find(|it| after.starts_with(it));
            let line_end = line_end.filter(|_| layout::starts_line(text, range.start()));
            removed = TextRange::new(
                range.start() - blanks,
                end + TextSize::of(line_end.unwrap_or("")),
            );
        }
        // In `f() let x = 1; g()` the `let` is all that separates its neighbours.
        let code_before = before.trim_end().chars().next_back();
        let needs_semicolon = code_before.is_some_and(|c| !matches!(c, ';' | '{' | '}'))
            && kept == [""]
            && !rest.starts_with(['#', '}']);
        let new_line = layout::new_line(text, range.start());
        patch.replace(
            removed,
            if needs_semicolon {
                "; ".to_owned()
            } else {
                kept.join(&new_line)
            },
        );
    }
}

const LOOSEST: u8 = 0;
/// Tighter than the `&&` that joins the links of a condition.
const LINK: u8 = 3;
const CAST: u8 = 10;
const PREFIX: u8 = 11;
const TIGHTEST: u8 = 12;

/// The binding power of an expression, on the scale of the binary operators.
fn power(expr: &SyntaxNode) -> u8 {
    match expr.kind() {
        InfixExpr => builtin_op(expr).map_or(LOOSEST, |op| op.level()),
        CastExpr => CAST,
        PrefixExpr => PREFIX,
        AssignExpr | RangeExpr | ClosureExpr | ReturnExpr | BreakExpr | YieldExpr => LOOSEST,
        Block | IfExpr | MatchExpr | LoopExpr | WhileExpr | ForExpr => LOOSEST,
        _ => TIGHTEST,
    }
}

fn builtin_op(binary: &SyntaxNode) -> Option<syntax::BinaryOp> {
    ast::BinaryExpr::cast(binary.clone())?.builtin_op()
}

fn needs_parens(value: &SyntaxNode, place: &SyntaxNode) -> bool {
    let Some(parent) = place.parent() else {
        return false;
    };
    let is_first = place.text_range().start() == parent.text_range().start();
    let least = match parent.kind() {
        // `s.f(x)` would call a method.
        CallExpr if value.kind() == FieldExpr => return true,
        // `{{` would be a brace, and the colon of `|x: Int|` would start a spec.
        Hole => return matches!(value.kind(), Block | ClosureExpr),
        CallExpr | MethodCallExpr | FieldExpr | IndexExpr | TryExpr if is_first => TIGHTEST,
        PrefixExpr => PREFIX,
        CastExpr => CAST,
        InfixExpr => match builtin_op(&parent) {
            Some(op) => op.level() + u8::from(!is_first || op.is_comparison()),
            None => CAST,
        },
        LetChain => LINK,
        LetCondition if parent.parent().is_some_and(|it| it.kind() == LetChain) => LINK,
        RangeExpr => 1,
        _ => LOOSEST,
    };
    power(value) < least
        || value.descendants().any(|it| it.kind() == StructExpr) && is_in_head(place)
}

/// Whether `place` is between a keyword and its block, where a `{` would open that block.
fn is_in_head(place: &SyntaxNode) -> bool {
    let holder = place.ancestors().skip(1).find(|it| {
        !matches!(
            it.kind(),
            InfixExpr
                | PrefixExpr
                | CastExpr
                | RangeExpr
                | CallExpr
                | MethodCallExpr
                | FieldExpr
                | IndexExpr
                | TryExpr
                | LetCondition
                | LetChain
        )
    });
    holder.is_some_and(|it| matches!(it.kind(), IfExpr | WhileExpr | ForExpr | MatchExpr))
}
