//! From a place in the text to the syntax and the HIR that are there.

use hir::{BodyId, Definition, ExprIdx, Local, LocalIdx, ModuleId};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::*;
use syntax::{
    SyntaxElement, SyntaxNode, SyntaxToken, TextRange, TextSize, has_token, token_at, token_before,
    trimmed_range,
};
use types::Db;

/// The last token that ends at or before `offset` and is not trivia.
pub(crate) fn code_before(root: &SyntaxNode, offset: TextSize) -> Option<SyntaxToken> {
    let before = |token: &SyntaxToken| token_before(root, token.text_range().start());
    let mut tokens = std::iter::successors(token_before(root, offset), before);
    tokens.find(|token| !token.kind().is_trivia() && token.text_range().end() <= offset)
}

/// Whether a cursor at `offset` is inside `node`. One that lacks its closer goes on through its
/// trailing blanks, which is where the user is typing.
pub(crate) fn is_inside(node: &SyntaxNode, offset: TextSize) -> bool {
    let range = trimmed_range(node);
    let is_closed = || match node.kind() {
        FnDef | TestDef => node
            .last_child()
            .is_some_and(|body| has_token(&body, RBrace)),
        _ => has_token(node, RBrace) || has_token(node, RParen),
    };
    range.start() < offset
        && (offset < range.end() || offset <= node.text_range().end() && !is_closed())
}

/// The nodes that a cursor is inside, innermost first.
pub(crate) fn nodes_around(
    root: &SyntaxNode,
    offset: TextSize,
) -> impl Iterator<Item = SyntaxNode> + use<> {
    let ancestors = token_before(root, offset)
        .into_iter()
        .flat_map(|token| token.parent_ancestors());
    ancestors.filter(move |node| is_inside(node, offset))
}

/// The innermost function, default or test around `offset`, or else the script.
pub(crate) fn body_at(db: Db<'_>, module: ModuleId, offset: TextSize) -> BodyId {
    let bodies = db.hir.bodies(module);
    let owners = nodes_around(&db.hir.syntax(module), offset);
    let body_of = |owner: SyntaxNode| {
        let mut functions = bodies.iter().skip(1).copied();
        functions.find(|&body| db.hir.body_range(body).start() == owner.text_range().start())
    };
    let mut owners =
        owners.filter(|node| matches!(node.kind(), FnDef | TestDef | Param | FieldDef));
    owners.find_map(body_of).unwrap_or(BodyId::Script(module))
}

/// The HIR of an expression of `module`.
pub(crate) fn lowered(db: Db<'_>, module: ModuleId, expr: &ast::Expr) -> Option<(BodyId, ExprIdx)> {
    expr_with_range(db, module, unparenthesized(expr).range())
}

/// The expression of which the token at `offset` is a direct part, and its HIR.
pub(crate) fn expr_at(
    db: Db<'_>,
    module: ModuleId,
    offset: TextSize,
) -> Option<(ast::Expr, BodyId, ExprIdx)> {
    let token = token_at(&db.hir.syntax(module), offset).filter(|it| !it.kind().is_trivia())?;
    let expr = ast::Expr::cast(token.parent()?)?;
    let (body, idx) = lowered(db, module, &expr)?;
    Some((expr, body, idx))
}

/// The range that stands for an operator at `offset`. An index has no one token, so it is all of that.
pub(crate) fn operator_at(root: &SyntaxNode, offset: TextSize) -> Option<TextRange> {
    let token = token_at(root, offset)?;
    let index = token.parent().and_then(ast::IndexExpr::cast);
    Some(index.map_or(token.text_range(), |it| it.range()))
}

/// Parentheses leave nothing of their own in the HIR.
pub(crate) fn unparenthesized(expr: &ast::Expr) -> ast::Expr {
    let mut expr = expr.clone();
    while let ast::Expr::ParenExpr(paren) = &expr
        && let Some(inner) = paren.expr()
    {
        expr = inner;
    }
    expr
}

/// The outermost expression that has exactly this range.
pub(crate) fn expr_with_range(
    db: Db<'_>,
    module: ModuleId,
    range: TextRange,
) -> Option<(BodyId, ExprIdx)> {
    let body = body_at(db, module, range.start());
    let (code, source_map) = (db.hir.body(body), db.hir.source_map(body));
    // A script is a block that may have the range of its only statement.
    let is_script = |expr| expr == code.root && body == BodyId::Script(module);
    let exprs = code.db.exprs.iter().map(|(expr, _)| expr);
    let matching = exprs.filter(|&expr| source_map.expr(expr) == range && !is_script(expr));
    let is_written = |&expr: &ExprIdx| code.db.sugar(expr).is_none();
    Some((body, matching.max_by_key(is_written)?))
}

/// The local variables that code at `offset` could name, the latest first.
pub(crate) fn locals_at(db: Db<'_>, module: ModuleId, offset: TextSize) -> Vec<Definition> {
    let root = db.hir.syntax(module);
    let body = body_at(db, module, offset);
    let source_map = db.hir.source_map(body);
    let locals = db.hir.body(body).db.locals.iter();
    let is_visible = |&(id, local): &(LocalIdx, &Local)| {
        let name = source_map.local(id);
        let token = token_at(&root, name.start()).filter(|_| name.end() < offset);
        token.is_some_and(|name| match local.generated {
            // A top-level `let fn` has one of these for itself.
            true => is_in_own_closure(&name, offset),
            false => is_in_scope(&name, offset),
        })
    };
    let mut locals: Vec<_> = locals.filter(is_visible).collect();
    locals.sort_by_key(|&(local, _)| std::cmp::Reverse(source_map.local(local).start()));
    let mut seen = FxHashSet::default();
    let unshadowed = locals.into_iter().filter(|(_, it)| seen.insert(&it.name));
    unshadowed
        .map(|(local, _)| Definition::Local(body, local))
        .collect()
}

fn is_in_scope(name: &SyntaxToken, offset: TextSize) -> bool {
    let Some(binder) = binder(name) else {
        return false;
    };
    let in_block = |node: &SyntaxNode| {
        let block = node
            .children()
            .filter(|it| it.kind() == Block)
            .find(|it| it.text_range().start() > name.text_range().start());
        block.is_some_and(|block| is_inside(&block, offset))
    };
    match binder.kind() {
        VariableDef if is_in_own_closure(name, offset) => true,
        VariableDef => {
            let is_done = trimmed_range(&binder).end() < offset
                && ast::VariableDef::cast(binder.clone()).is_some_and(|it| it.value().is_some());
            is_done
                && binder
                    .parent()
                    .is_some_and(|block| is_inside(&block, offset))
        }
        LetCondition => match binder.parent() {
            Some(chain) if chain.kind() == LetChain => {
                let is_later_link = binder.text_range().end() < offset && is_inside(&chain, offset);
                is_later_link || chain.parent().is_some_and(|it| in_block(&it))
            }
            owner => owner.is_some_and(|it| in_block(&it)),
        },
        ForExpr => in_block(&binder),
        Param | SelfParam => binder
            .ancestors()
            .nth(2)
            .is_some_and(|owner| is_inside(&owner, offset)),
        _ => offset <= binder.text_range().end(),
    }
}

/// Whether `name` is that of a `let fn` that `offset` is inside.
fn is_in_own_closure(name: &SyntaxToken, offset: TextSize) -> bool {
    let def = name.parent().and_then(ast::VariableDef::cast);
    def.is_some_and(|it| it.is_fn() && name.kind() == Ident && offset < it.range().end())
}

/// Whether an expression is the left side of an assignment, or one of several places there.
pub(crate) fn is_assigned(expr: &SyntaxNode) -> bool {
    let groups = expr.ancestors().skip(1);
    let groups = groups.take_while(|it| matches!(it.kind(), ParenExpr | TupleExpr));
    let side = groups.last().unwrap_or_else(|| expr.clone());
    side.parent().is_some_and(|it| it.kind() == AssignExpr) && side.prev_sibling().is_none()
}

/// The `let`, parameter, `for` or arm whose pattern holds `name`.
pub(crate) fn binder(name: &SyntaxToken) -> Option<SyntaxNode> {
    SyntaxElement::from(name.clone()).ancestors().find(|it| {
        matches!(
            it.kind(),
            VariableDef | LetCondition | ForExpr | Param | SelfParam | MatchArm
        )
    })
}
