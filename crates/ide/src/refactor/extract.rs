//! Gives the selected expression a name, in a `let` just before its statement.
//!
//! With `xs.len()` selected, `print(xs.len() + 1)` becomes `let len = xs.len()` and `print(len + 1)`.
//! The body of a closure or of an arm is no statement, so it is first put in braces.

use hir::{BodyId, ExprIdx};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{
    Block, ClosureExpr, FieldDef, FieldExpr, FieldInit, FnDef, ForExpr, Guard, Ident, IfExpr,
    LetElse, LoopExpr, MatchArm, MethodCallExpr, NamedArg, ParenExpr, Root, TestDef, WhileExpr,
};
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize, tokens, trimmed_range};
use types::Ty;

use super::motion::Motion;
use super::naming::Names;
use super::patch::{Patch, Snippet};
use super::{Action, ActionKind, Edit, Refusal, Site, layout};
use crate::locate;

pub(super) fn variable(site: &Site<'_>) -> Option<Action> {
    let outer = selected(site)?;
    let (body, parts, ty) = lowered(site, &outer)?;
    if ty.is_unit() || ty.has_error() {
        return None;
    }
    let anchor = outer.syntax().ancestors().find(is_anchor)?;
    let whole = match ast::VariableDef::cast(anchor.clone()) {
        Some(def) => def.value()?,
        None => ast::Expr::cast(anchor.clone())?,
    };
    let (_, whole) = locate::lowered(site.db, site.module, &whole)?;
    let extraction = Extraction {
        site,
        name: fresh_name(&outer, &anchor),
        outer,
        anchor,
    };
    let edits = extraction
        .may_move(body, &parts, whole)
        .and_then(|()| extraction.edits(body, &ty));
    let title = "Extract into a variable".to_owned();
    Some(Action::new(ActionKind::Extract, title, edits))
}

/// The smallest expression that holds the selection, with the parentheses around it.
fn selected(site: &Site<'_>) -> Option<ast::Expr> {
    let text = &site.text[site.selection];
    let start = site.selection.end() - TextSize::of(text.trim_start());
    let range =
        Some(TextRange::at(start, TextSize::of(text.trim()))).filter(|it| !it.is_empty())?;
    // A path may be part of a type, a pattern or a struct's literal.
    let is_code = |stmt: &ast::Stmt| match stmt {
        ast::Stmt::Expr(path @ ast::Expr::Path(_)) => lowered(site, path).is_some(),
        _ => true,
    };
    let around = site.root.covering_element(range).ancestors();
    let ast::Stmt::Expr(expr) = around.filter_map(ast::Stmt::cast).find(is_code)? else {
        return None;
    };
    let parent = expr.syntax().parent()?;
    if ast::FieldInit::cast(parent.clone()).is_some_and(|it| it.is_shorthand()) {
        return None;
    }
    let must_stay = match expr {
        ast::Expr::Block(_) => {
            expr.range() != range
                || matches!(
                    parent.kind(),
                    FnDef | TestDef | LetElse | IfExpr | WhileExpr | ForExpr | LoopExpr
                )
        }
        ast::Expr::IfExpr(_) => {
            ast::IfExpr::cast(parent).is_some_and(|it| it.else_branch().as_ref() == Some(&expr))
        }
        ast::Expr::ClosureExpr(ref it) => it.own_name().is_some(),
        _ => false,
    };
    let parens = expr.syntax().ancestors().skip(1);
    let outermost = parens.take_while(|it| it.kind() == ParenExpr).last();
    (!must_stay).then(|| outermost.and_then(ast::Expr::cast).unwrap_or(expr))
}

/// The HIR of `expr` and its type. Of a range in the head of a `for`, only the two ends are left.
fn lowered(site: &Site<'_>, expr: &ast::Expr) -> Option<(BodyId, Vec<ExprIdx>, Ty)> {
    let find = |expr: &ast::Expr| locate::lowered(site.db, site.module, expr);
    if let ast::Expr::RangeExpr(range) = locate::unparenthesized(expr) {
        let ((body, start), (_, end)) = (find(&range.start()?)?, find(&range.end()?)?);
        return Some((body, vec![start, end], Ty::Range));
    }
    let (body, idx) = find(expr)?;
    Some((body, vec![idx], site.db.body(body).expr(idx).clone()))
}

/// Whether a `let` can go before `node`: it is a statement, or the body of an arm or a closure.
fn is_anchor(node: &SyntaxNode) -> bool {
    let parent = node.parent().map(|it| it.kind());
    matches!(parent, Some(Root | Block | MatchArm | ClosureExpr)) && node.kind() != Guard
}

/// A name that says what the value is, if the code has one, and hides nothing.
fn fresh_name(expr: &ast::Expr, anchor: &SyntaxNode) -> String {
    let hint = (expr.syntax().parent())
        .filter(|it| matches!(it.kind(), FieldInit | NamedArg))
        .and_then(|it| syntax::child_token(&it, Ident))
        .or_else(|| match locate::unparenthesized(expr) {
            ast::Expr::FieldExpr(it) => it.name(),
            ast::Expr::MethodCallExpr(it) => it.name(),
            _ => None,
        })
        .filter(|it| super::is_name(it.text()));
    let is_variable = |token: &SyntaxToken| {
        let parent = token.parent().map(|it| it.kind());
        token.kind() == Ident
            && !matches!(
                parent,
                Some(FieldExpr | MethodCallExpr | FieldInit | FieldDef | NamedArg)
            )
    };
    let scope = anchor
        .ancestors()
        .find(|it| matches!(it.kind(), FnDef | TestDef | Root));
    let taken = scope.iter().flat_map(tokens).filter(is_variable);
    let taken: FxHashSet<_> = taken.map(|it| it.text().to_owned()).collect();
    let mut name = hint.map_or("value".to_owned(), |it| it.text().to_owned());
    let stem = name.len();
    for number in 2.. {
        if !taken.contains(&name) {
            break;
        }
        name.replace_range(stem.., &number.to_string());
    }
    name
}

struct Extraction<'a> {
    site: &'a Site<'a>,
    outer: ast::Expr,
    anchor: SyntaxNode,
    name: String,
}

impl Extraction<'_> {
    fn may_move(&self, body: BodyId, parts: &[ExprIdx], whole: ExprIdx) -> Result<(), Refusal> {
        let types = self.site.db.body(body);
        if locate::is_assigned(self.outer.syntax())
            || parts.iter().any(|&it| types.is_stored_back(it))
        {
            return Err(Refusal::Place);
        }
        let motion = Motion::new(self.site.db, body);
        let mut moved = motion.moved_value(parts);
        // Moved out of a branch, a sum might overflow in a run that used to skip it.
        moved.effects.fails |= moved.effects.overflows;
        motion.check(&moved, parts[0], whole, None)
    }

    /// The type is written only if the value got it from its old place.
    fn edits(&self, body: BodyId, ty: &Ty) -> Result<Vec<Edit>, Refusal> {
        let site = self.site;
        site.attempt(self.patch(Patch::default(), ""))
            .or_else(|refusal| {
                let mut names = Names::new(site, self.anchor.text_range().start());
                let annotated = names
                    .ty(ty, site.db.generics(body))
                    .and_then(|ty| site.attempt(self.patch(names.imports(), &format!(": {ty}"))));
                annotated.map_err(|_| refusal)
            })
    }

    fn patch(&self, mut patch: Patch, annotation: &str) -> Patch {
        let (text, name) = (self.site.text, &self.name);
        let (range, anchor) = (self.outer.range(), trimmed_range(&self.anchor));
        let head = format!("let {name}{annotation} = ");
        let holder = self.anchor.parent();
        let is_statement = holder
            .as_ref()
            .is_some_and(|it| matches!(it.kind(), Root | Block));
        let tail = holder.clone().and_then(|it| ast::Block::cast(it)?.tail());
        if is_statement && anchor == range && tail.as_ref() != Some(&self.outer) {
            patch.insert(range.start(), head);
            return patch;
        }

        // Parentheses that span lines may be what keeps those lines together.
        let inner = locate::unparenthesized(&self.outer);
        let is_one_line = !text[range].contains(layout::BREAKS);
        let value = if is_one_line { &inner } else { &self.outer };
        let definition =
            Snippet::from(head).then(layout::moved(text, value.syntax(), anchor.start()));
        let new_line = layout::new_line(text, anchor.start());
        let is_tidy_arm = |arm: &SyntaxNode| {
            let arm = trimmed_range(arm);
            layout::starts_line(text, arm.start()) && !text[arm].contains(layout::BREAKS)
        };
        if is_statement && layout::starts_line(text, anchor.start()) {
            let docs = layout::docs_above(&self.site.root, text, anchor.start());
            let top = docs.last().copied().unwrap_or(anchor.start());
            patch.insert(top, definition.then(new_line));
        } else if is_statement {
            patch.insert(anchor.start(), definition.then("; "));
        } else if holder.is_some_and(|it| it.kind() == MatchArm && is_tidy_arm(&it)) {
            let inside = [&new_line, layout::level(text)].concat();
            let opening = Snippet::from(format!("{{{inside}")).then(definition);
            patch.wrap(anchor, opening.then(inside), format!("{new_line}}}"));
        } else {
            patch.wrap(
                anchor,
                Snippet::from("{ ").then(definition).then("; "),
                " }",
            );
        }
        patch.replace(range, name);
        patch
    }
}
