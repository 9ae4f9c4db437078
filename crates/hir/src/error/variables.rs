//! Fixes that edit the place where a variable is bound: adding `mut`, or marking it as unused.
//!
//! In `A(n) | B(n)` one variable is bound in several places, and all of them must change.

use diagnostics::{Edit, Span};
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::{TextRange, TextSize};

use super::Mentions;

// Each diagnostic reads the code around its variable. These bounds, in bytes, keep many of them cheap.
const MAX_SCOPE_OF_ASSIGNED: TextSize = TextSize::new(4 * 1024);
const MAX_ALTERNATIVES: TextSize = TextSize::new(2 * 1024);

/// The edits that make a variable `mut`, if it can be. Each covers a name, so that the same fix from
/// a second assignment overlaps the first and is not applied twice.
pub(super) fn make_mutable(root: &SyntaxNode, bound: Span) -> Option<Vec<Edit>> {
    let edit = |name: SyntaxToken| {
        let parent = name.parent()?.kind();
        let span = Span::new(bound.file, name.text_range());
        matches!(parent, SyntaxKind::NamePattern | SyntaxKind::VariableDef)
            .then(|| Edit::replace(span, format!("mut {name}")))
    };
    let names = binders(&name_at(root, bound.range)?)?;
    names.into_iter().map(edit).collect()
}

/// Whether an assignment to a parameter or a pattern's variable was surely meant to change the
/// value that the variable came from. In `for x in xs { x *= 2 }`, nothing reads `x` afterwards, so
/// adding `mut` would only hide the mistake.
pub(super) fn is_meant_for_source(
    root: &SyntaxNode,
    bound: TextRange,
    assigned: TextRange,
) -> bool {
    let Some(name) = name_at(root, bound) else {
        return false;
    };
    let mut around = name.parent_ancestors();
    let scope = around.find(|it| ends_scope(it.kind()) || it.kind() == SyntaxKind::VariableDef);
    let scope = scope.filter(|it| it.kind() != SyntaxKind::VariableDef);
    let Some(scope) = scope.filter(|it| it.text_range().len() <= MAX_SCOPE_OF_ASSIGNED) else {
        return false;
    };
    // A loop or a closure may run the code above the assignment again.
    let around = root
        .covering_element(assigned)
        .ancestors()
        .take_while(|it| *it != scope);
    let repeated = around.filter(|it| may_repeat(it.kind())).last();
    let start = repeated.map_or(assigned.end(), |it| it.text_range().start());

    let is_name = |node: &SyntaxNode| {
        node.kind() == SyntaxKind::VariableRef
            && node
                .first_token()
                .is_some_and(|it| it.text() == name.text())
    };
    let assigns_name = |node: SyntaxNode| {
        node.kind() == SyntaxKind::AssignExpr && node.first_child().is_some_and(|it| is_name(&it))
    };
    let mut uses = scope
        .descendants()
        .filter(|it| it.text_range().start() >= start && is_name(it));
    uses.all(|it| {
        it.ancestors()
            .take_while(|it| *it != scope)
            .any(assigns_name)
    })
}

pub(super) fn starts_as_list_literal(root: &SyntaxNode, bound: TextRange) -> bool {
    let def = name_at(root, bound).and_then(|it| ast::VariableDef::cast(it.parent()?));
    matches!(def.and_then(|it| it.value()), Some(ast::Expr::ListExpr(_)))
}

pub(super) fn is_let_fn(root: &SyntaxNode, bound: TextRange) -> bool {
    let def = name_at(root, bound).and_then(|it| ast::VariableDef::cast(it.parent()?));
    def.is_some_and(|it| it.is_fn())
}

fn may_repeat(kind: SyntaxKind) -> bool {
    use SyntaxKind::*;
    matches!(kind, WhileExpr | ForExpr | LoopExpr | ClosureExpr)
}

/// What to write at each place that binds an unused variable, to say that this is intended.
pub(super) fn mark_unused(
    root: &SyntaxNode,
    bound: TextRange,
    mentions: &mut Mentions,
) -> Option<Vec<(TextRange, String)>> {
    let name = name_at(root, bound)?;
    let scope = name.parent_ancestors().find(|it| ends_scope(it.kind()))?;
    let underscored = format!("_{name}");
    if hides_later_arms(&name.parent()?) || mentions.is_in_hole(&scope, name.text()) {
        return None;
    }
    if scope.kind() == SyntaxKind::FnDef && mentions.names_argument(root, name.text()) {
        return None;
    }
    let is_taken = mentions.is_taken(&scope, &underscored);
    // `_name` could hide another variable, and `_` cannot.
    let names = binders(&name)?;
    let mut patterns = names.iter().filter_map(SyntaxToken::parent);
    let keeps_name = !is_taken && !patterns.any(|it| is_shorthand(&it));

    let edit = |name: SyntaxToken| {
        let parent = name.parent()?;
        let keyword = syntax::child_token(&parent, SyntaxKind::MutKw);
        let range = name.text_range();
        let with_mut = keyword.map_or(range, |it| range.cover(it.text_range()));
        Some(match parent.kind() {
            _ if keeps_name => (range, underscored.clone()),
            _ if is_shorthand(&parent) => (with_mut, format!("{name}: _")),
            SyntaxKind::RestPattern => (range, String::new()),
            _ => (with_mut, "_".to_owned()),
        })
    };
    names.into_iter().map(edit).collect()
}

/// Whether a name is all of an arm's pattern, though more arms follow. It was then meant to match one
/// value, as `red` is for `Color::Red`.
fn hides_later_arms(pattern: &SyntaxNode) -> bool {
    let arm = pattern.parent().and_then(ast::MatchArm::cast);
    arm.is_some_and(|arm| arm.guard().is_none() && arm.syntax().next_sibling().is_some())
}

/// Whether a pattern is the `x` of `P { x }`.
pub(super) fn is_shorthand(pattern: &SyntaxNode) -> bool {
    let field = pattern.parent().and_then(ast::FieldPattern::cast);
    pattern.kind() == SyntaxKind::NamePattern && field.is_some_and(|it| it.is_shorthand())
}

fn name_at(root: &SyntaxNode, range: TextRange) -> Option<SyntaxToken> {
    let token = root.covering_element(range).into_token()?;
    (token.kind() == SyntaxKind::Ident && token.text_range() == range).then_some(token)
}

/// The name, and the same in each other alternative of its pattern.
fn binders(name: &SyntaxToken) -> Option<Vec<SyntaxToken>> {
    let is_pattern = |it: &SyntaxNode| {
        it.kind() == SyntaxKind::FieldPattern || ast::Pattern::cast(it.clone()).is_some()
    };
    let around = name.parent_ancestors().take_while(is_pattern);
    let Some(alternatives) = around
        .filter(|it| it.kind() == SyntaxKind::OrPattern)
        .last()
    else {
        return Some(vec![name.clone()]);
    };
    if alternatives.text_range().len() > MAX_ALTERNATIVES {
        return None;
    }
    let patterns = alternatives.descendants();
    let names = patterns
        .filter(|it| matches!(it.kind(), SyntaxKind::NamePattern | SyntaxKind::RestPattern))
        .flat_map(|it| it.children_with_tokens())
        .filter_map(|it| it.into_token())
        .filter(|it| it.text() == name.text());
    Some(names.collect())
}

fn ends_scope(kind: SyntaxKind) -> bool {
    use SyntaxKind::*;
    matches!(
        kind,
        Root | Block | FnDef | ClosureExpr | MatchArm | IfExpr | WhileExpr | ForExpr
    )
}
