//! The arguments of calls.
//!
//! A named argument keeps its name and its place. Which parameter it is for depends on which function
//! is called, and for a method only the type checker knows that.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxToken};
use text_size::TextRange;

use super::Context;
use crate::error::ExprError;
use crate::names::Namespace;
use crate::*;

/// `name: value`, as it is written.
struct Named {
    name: Option<SyntaxToken>,
    value: Option<ast::Expr>,
    range: TextRange,
}

impl Context<'_> {
    pub(super) fn arguments(
        &mut self,
        positional: impl Iterator<Item = ast::Expr>,
        named: impl Iterator<Item = ast::NamedArg>,
    ) -> Box<[ExprIdx]> {
        let mut named = named.peekable();
        let first_named = named.peek().map(|it| it.range().start());
        let is_early = |arg: &ast::Expr| first_named.is_none_or(|it| arg.range().start() < it);
        let (mut positional, late): (Vec<_>, Vec<_>) = positional.partition(is_early);
        let mut misspelt = Vec::new();
        while let Some(arg) = positional.last().and_then(|it| self.named_with_equals(it)) {
            positional.pop();
            misspelt.push(arg);
        }
        let named = named.map(|it| Named {
            name: it.name(),
            value: it.value(),
            range: it.range(),
        });

        let mut args: Vec<_> = positional.iter().map(|it| self.expr(it)).collect();
        let mut seen = FxHashMap::default();
        for Named { name, value, range } in misspelt.into_iter().rev().chain(named) {
            let value = self.required(value, range);
            let Some(token) = name else { continue };
            let (name, focus) = (SmolStr::from(token.text()), token.text_range());
            match seen.insert(name.clone(), focus) {
                Some(first) => self.report(focus, ExprError::ArgumentTwice { name, first }),
                None => {
                    args.push(self.alloc_focused(Expr::Named { name, value }, range, Some(focus)))
                }
            }
        }
        // The parser has reported these. Left behind a name, they are matched with no parameter.
        args.extend(late.iter().map(|it| self.expr(it)));
        args.into()
    }

    /// Reports Python's `f(width = 3)`, unless it can be the assignment that it looks like.
    fn named_with_equals(&mut self, arg: &ast::Expr) -> Option<Named> {
        let ast::Expr::AssignExpr(assign) = arg else {
            return None;
        };
        let (ast::Expr::VariableRef(place), None) = (assign.place()?, assign.compound_op()) else {
            return None;
        };
        let name = place.name()?;
        let is_mutable = match self.locals.get(name.text()).flatten() {
            Some(local) => self.resolver.db[local].mutable,
            None => {
                let def = (self.resolver.lookup(Namespace::Value, &name)).and_then(|it| it.def());
                matches!(def, Some(Definition::Global(it)) if self.program[it].mutable)
            }
        };
        if is_mutable || name.kind() != SyntaxKind::Ident {
            return None;
        }
        let (range, value) = (assign.range(), assign.value()?);
        let error = ExprError::NamedWithEquals {
            name: name.text().into(),
            value_start: value.range().start(),
        };
        self.report(name.text_range().cover(assign.op()?.text_range()), error);
        Some(Named {
            name: Some(name),
            value: Some(value),
            range,
        })
    }
}
