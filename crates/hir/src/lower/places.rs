//! Assignments. A *place* is something that can be assigned to: a `mut` variable, a field or an
//! element. The left side of an `=` may also be a tuple of places, in which `_` takes no value.

use cancellation::recurse;
use diagnostics::Span;

use super::Context;
use super::infix::binary_op;
use super::variables::Access;
use crate::error::{HostError, VariableError};
use crate::*;

impl Context<'_> {
    pub(super) fn assignment(&mut self, assign: &ast::AssignExpr) -> Expr {
        let op = assign.compound_op().map(binary_op);
        // `x += 1` reads the variable too.
        let access = op.map_or(Access::Write, |_| Access::Read);
        let place = match assign.place() {
            Some(place) => self.place(&place, access),
            None => self.missing(assign.range()),
        };
        let value = self.required(assign.value(), assign.range());
        let is_place = match (&self.resolver.db[place], assign.op()) {
            (Expr::Tuple(_), Some(token)) if op.is_some() => {
                let op = token.text().into();
                self.report(token.text_range(), VariableError::CompoundOnTuple { op });
                false
            }
            (Expr::Discard, _) => {
                self.report(self.range_of(place), VariableError::DiscardAsValue);
                false
            }
            _ => self.check_place(place),
        };
        if is_place {
            return Expr::Assign { place, op, value };
        }
        self.forget_discards(place);
        Expr::Invalid([place, value].into())
    }

    fn place(&mut self, place: &ast::Expr, access: Access) -> ExprIdx {
        recurse(|| match place {
            ast::Expr::VariableRef(it) if let Some(name) = it.name() => {
                self.name_expr(&name, access)
            }
            ast::Expr::ParenExpr(it) if let Some(inner) = it.expr() => self.place(&inner, access),
            ast::Expr::TupleExpr(it) => {
                let parts = it.elements().map(|it| self.place(&it, access)).collect();
                self.alloc(Expr::Tuple(parts), it.range())
            }
            ast::Expr::DiscardExpr(it) => self.alloc(Expr::Discard, it.range()),
            _ => self.expr(place),
        })
    }

    /// Reports what is wrong with assigning to an expression, and says whether it is a place at all.
    fn check_place(&mut self, place: ExprIdx) -> bool {
        let range = self.range_of(place);
        let error = match &self.resolver.db[place] {
            Expr::Field { .. } | Expr::Index { .. } | Expr::Discard => return true,
            Expr::Tuple(parts) if !parts.is_empty() => {
                let parts = parts.clone().into_iter();
                let wrong = parts.filter(|&part| !recurse(|| self.check_place(part)));
                return wrong.count() == 0;
            }
            node if let Some(variable) = node.as_variable() => {
                self.check_mutable(variable, place);
                return true;
            }
            Expr::VariableRef {
                def: Value::Unresolved,
                ..
            }
            | Expr::Missing
            | Expr::Invalid(_) => return false,
            other => VariableError::NotAPlace {
                is_tuple_field: matches!(other, Expr::TupleField { .. }),
            },
        };
        self.report(range, error);
        false
    }

    fn check_mutable(&mut self, variable: Variable, place: ExprIdx) {
        let span = |range| Span::new(self.id.module().file(), range);
        let (name, bound) = match variable {
            Variable::Local(local) => {
                self.local_states[local].is_assigned = true;
                let Local { name, mutable, .. } = &self.resolver.db[local];
                if *mutable {
                    return;
                }
                (name.clone(), span(self.resolver.source_map.local(local)))
            }
            Variable::Global(global) if self.program[global].mutable => return,
            Variable::Global(global) if self.program.kind(global.module) == ModuleKind::Host => {
                let name = self.program.qualified_name(Definition::Global(global));
                let error = HostError::AssignedConstant { name };
                return self.report(self.range_of(place), error);
            }
            Variable::Global(global) => {
                let name = self.program[global].name.clone();
                (name, self.program.span(Definition::Global(global)))
            }
        };
        let range = self.range_of(place);
        let error = VariableError::immutable(self.program, name, bound, span(range));
        self.report(range, error);
    }

    /// The parts of a wrong assignment are checked as values, and `_` is none.
    fn forget_discards(&mut self, place: ExprIdx) {
        let mut waiting = vec![place];
        while let Some(part) = waiting.pop() {
            match &mut self.resolver.db.exprs[part] {
                Expr::Tuple(parts) => waiting.extend_from_slice(parts),
                node @ Expr::Discard => *node = Expr::Invalid(Box::default()),
                _ => {}
            }
        }
    }
}
