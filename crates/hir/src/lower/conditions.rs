//! The conditions of `if` and `while`, which may be chains of `let`s and tests.
//!
//! A chain becomes an ordinary `&&` of its links, in which a `let` is a `Bool` that binds names. Those
//! are in scope for the later links and the first branch.
//!
//! The parser finds most chains. It leaves a lone first `let` with all of its value where only names
//! can tell whether an `&&` in there starts another link:
//!
//! ```text
//! if let Some(n) = o && n divides 12       two links, after `infix 3 divides`
//! if let Some(n) = a && b then 12          one value, after `infix 1 then`
//! if let both = a && b                     one value, unless `both` is a variant
//! ```

use std::cmp::Ordering;

use syntax::{SyntaxKind, SyntaxToken};
use text_size::TextRange;

use super::Context;
use super::infix::Operand;
use super::pat::PatContext;
use crate::declarations::is_capitalised;
use crate::error::ExprError;
use crate::names::Namespace;
use crate::*;

pub(super) enum Condition {
    Bool(ExprIdx),
    /// A lone `let`, with its pattern and its value.
    Let(PatIdx, ExprIdx),
}

/// An operator of a flattened expression, with the operand after it.
type Operation = (SyntaxToken, Option<ast::Expr>);

impl Context<'_> {
    pub(super) fn condition(
        &mut self,
        condition: Option<ast::Condition>,
        around: TextRange,
    ) -> Condition {
        match condition {
            Some(ast::Condition::LetCondition(it)) => self.lone_let(&it),
            Some(ast::Condition::LetChain(it)) => Condition::Bool(self.let_chain(&it)),
            Some(ast::Condition::Expr(it)) => Condition::Bool(self.expr(&it)),
            _ => Condition::Bool(self.missing(around)),
        }
    }

    fn lone_let(&mut self, condition: &ast::LetCondition) -> Condition {
        if let Some(ast::Expr::BinaryExpr(value)) = condition.value()
            && let (first, rest) = value.flatten()
            && let Some(end) = self.end_of_first_link(&rest)
            && (condition.pattern()).is_none_or(|it| {
                !self.may_match_bool(&it) || self.report_intended_chain(&it, &rest[end..])
            })
        {
            let value = self.regroup(first, &rest[..end], TextRange::empty(value.range().start()));
            let mut chain = self.let_link(condition, value);
            let links = rest[end..].chunk_by(|_, (op, _)| !self.is_and(op));
            for part in Vec::from_iter(links) {
                let (and, first) = &part[0];
                let link = self.regroup(first.clone(), &part[1..], and.text_range());
                chain = self.join(chain, and, link);
            }
            return Condition::Bool(chain.0);
        }
        let value = self.required(condition.value(), condition.range());
        let pat = self.declared_pat(
            PatContext::Refutable,
            condition.pattern(),
            condition.range(),
        );
        Condition::Let(pat, value)
    }

    /// Reports `if let n = len() && n > 2`, in which the second `n` could only mean the first.
    fn report_intended_chain(&mut self, pattern: &ast::Pattern, later: &[Operation]) -> bool {
        let ast::Pattern::NamePattern(pattern) = pattern else {
            return false;
        };
        let Some(name) = pattern.name().filter(|it| !self.is_in_scope(it)) else {
            return false;
        };
        let operands = later.iter().filter_map(|(_, operand)| operand.as_ref());
        let mentions = operands.flat_map(|it| syntax::tokens(it.syntax()));
        let mentions =
            mentions.filter(|it| it.text() == name.text() || it.kind() == SyntaxKind::UseKw);
        let mentions = Vec::from_iter(mentions.filter_map(|it| it.parent()));
        // Any other kind of mention may declare the name again, as a closure's parameter or a `use` can.
        let is_intended = !mentions.is_empty()
            && (mentions.iter()).all(|it| it.kind() == SyntaxKind::VariableRef);
        if is_intended {
            let error = ExprError::NameStartsChain {
                name: name.text().into(),
            };
            self.report(name.text_range(), error);
        }
        is_intended
    }

    fn is_in_scope(&self, name: &SyntaxToken) -> bool {
        self.locals.get(name.text()).is_some()
            || self.resolver.lookup(Namespace::Value, name).is_some()
    }

    /// The value of a `let … else`, which takes no chain.
    pub(super) fn value_before_else(&mut self, def: &ast::VariableDef) -> ExprIdx {
        if let Some(ast::Expr::BinaryExpr(value)) = def.value()
            && let (_, rest) = value.flatten()
            && let Some(end) = self.end_of_first_link(&rest)
            && def.pattern().is_some_and(|it| !self.may_match_bool(&it))
        {
            self.report(rest[end].0.text_range(), ExprError::ChainBeforeElse);
            return self.missing(value.range());
        }
        self.required(def.value(), def.range())
    }

    /// The position of the first `&&` that joins links, if `&&` is the loosest operator.
    fn end_of_first_link(&self, operations: &[Operation]) -> Option<usize> {
        let mut end = None;
        for (index, (op, _)) in operations.iter().enumerate() {
            match self.level_against_and(op) {
                _ if self.is_and(op) => end = end.or(Some(index)),
                Some(Ordering::Less) => return None,
                // It groups to the left, so it takes in every `&&` before it.
                Some(Ordering::Equal) => end = None,
                Some(Ordering::Greater) | None => {}
            }
        }
        end
    }

    fn level_against_and(&self, op: &SyntaxToken) -> Option<Ordering> {
        Some(self.fixity(op)?.level.cmp(&syntax::BinaryOp::And.level()))
    }

    /// Whether a pattern is made of `true`, `false`, `_` and names for variables.
    fn may_match_bool(&self, pattern: &ast::Pattern) -> bool {
        let is_variant = |name: SyntaxToken| {
            let def = (self.resolver.lookup(Namespace::Value, &name)).and_then(|it| it.def());
            is_capitalised(name.text()) || matches!(def, Some(Definition::Variant(_)))
        };
        let mut parts = pattern
            .syntax()
            .descendants()
            .filter_map(ast::Pattern::cast);
        parts.all(|part| match part {
            ast::Pattern::NamePattern(it) => it.is_mut() || !it.name().is_some_and(is_variant),
            ast::Pattern::LiteralPattern(it) => matches!(it.value(), Some(ast::Value::Bool(_))),
            ast::Pattern::WildcardPattern(_)
            | ast::Pattern::ParenPattern(_)
            | ast::Pattern::OrPattern(_) => true,
            _ => false,
        })
    }

    fn let_chain(&mut self, chain: &ast::LetChain) -> ExprIdx {
        let tokens = chain.syntax().children_with_tokens();
        let mut ands = tokens
            .filter_map(|it| it.into_token())
            .filter(|it| it.kind() == SyntaxKind::AmpAmp);
        let mut joined = None;
        for link in chain.links() {
            let link = match link {
                ast::Condition::LetCondition(it) => {
                    let value = self.link_operand(it.value(), it.range());
                    self.let_link(&it, value)
                }
                ast::Condition::Expr(it) => self.link_operand(Some(it), chain.range()),
                other => self.operand(None, other.range()),
            };
            joined = Some(match joined.and_then(|it| Some((it, ands.next()?))) {
                Some((earlier, and)) => self.join(earlier, &and, link),
                None => link,
            });
        }
        joined.map_or_else(|| self.missing(chain.range()), |it| it.0)
    }

    /// A link or the value of its `let`, in which every operator must bind more tightly than `&&`.
    fn link_operand(&mut self, operand: Option<ast::Expr>, around: TextRange) -> Operand {
        let operations = match &operand {
            Some(ast::Expr::BinaryExpr(it)) => it.flatten().1,
            _ => Vec::new(),
        };
        let mut named = operations
            .iter()
            .filter(|(op, _)| op.kind() == SyntaxKind::Ident);
        let loose = named.find(|(op, _)| self.level_against_and(op).is_some_and(|it| it.is_le()));
        if let Some((op, _)) = loose {
            let name = op.text().into();
            self.report(op.text_range(), ExprError::LooseInChain { name });
        }
        self.operand(operand, around)
    }

    /// The syntax of the `let` may hold the later links too, so it ends with the value.
    fn let_link(&mut self, condition: &ast::LetCondition, (value, range): Operand) -> Operand {
        let whole = condition.range();
        let pat = self.declared_pat(PatContext::Refutable, condition.pattern(), whole);
        let range = range.cover_offset(whole.start());
        (self.alloc(Expr::Let { pat, value }, range), range)
    }

    fn join(&mut self, left: Operand, and: &SyntaxToken, right: Operand) -> Operand {
        if and.kind() == SyntaxKind::Ident {
            let (name, fits_symbol) = (and.text().into(), false);
            self.report(and.text_range(), ExprError::NotInfix { name, fits_symbol });
        }
        let (op, lhs, rhs, range) = (BinaryOp::And, left.0, right.0, left.1.cover(right.1));
        let joined = Expr::Binary { op, lhs, rhs };
        (
            self.alloc_focused(joined, range, Some(and.text_range())),
            range,
        )
    }

    /// Python's `and` is an error unless it is declared, but the names before it are still in scope.
    fn is_and(&self, op: &SyntaxToken) -> bool {
        op.kind() == SyntaxKind::AmpAmp || op.text() == "and" && self.fixity(op).is_none()
    }
}
