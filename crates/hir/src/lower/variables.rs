//! Names in expressions: declaring, reading, capturing and assigning variables.
//!
//! Scoping is lexical. A name is looked up first among the locals in scope, and then among the
//! items of the enclosing blocks and the module.
//!
//! The same lookup is the *free-variable analysis* of closures. Each local remembers how many
//! closures were around its declaration, and a use at a greater depth is captured by every closure
//! in between:
//!
//! ```text
//! fn f(a) { |b| |c| a + b + c }
//!
//! a, declared at depth 0, is captured by both closures
//! b, declared at depth 1, is captured by the inner one
//! ```

use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::TextRange;

use super::pat::{Bindings, Mutability};
use super::{Context, LocalState};
use crate::error::{ExprError, FieldError, Mentions, NameError, VariableError};
use crate::names::Namespace;
use crate::resolver::steps::Step;
use crate::resolver::{Head, Resolved};
use crate::suggest::Expected;
use crate::*;

/// How an expression uses a variable. One that is never read gets a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// It is the target of a plain `=`.
    Write,
}

impl Context<'_> {
    pub(super) fn new_local(
        &mut self,
        name: SmolStr,
        mutability: Mutability,
        range: TextRange,
    ) -> LocalIdx {
        let local = self.resolver.db.locals.alloc(Local {
            name,
            mutable: mutability == Mutability::Mutable,
            captured: false,
            generated: false,
        });
        self.resolver.source_map.locals.insert(local, range);
        let state = LocalState {
            depth: self.closures.len(),
            is_read: false,
            is_assigned: false,
        };
        self.local_states.insert(local, state);
        local
    }

    /// Brings a pattern's names into scope. A top-level variable needs no entry, because the
    /// resolver finds the last `let` of that name before the use.
    pub(super) fn declare(&mut self, bindings: &Bindings) {
        for binding in &bindings.list {
            self.resolver
                .note(Step::Declare(binding.variable, binding.range));
            if let Variable::Local(local) = binding.variable {
                self.locals.insert(binding.name.clone(), Some(local));
            }
        }
    }

    /// Records a name that is written without being used, as in `infix 8 plus`.
    pub(super) fn mention(&mut self, name: &SyntaxToken) {
        let local = self.locals.get(name.text()).flatten();
        let local = local.map(|it| Definition::Local(self.id, it));
        if let Some(def) = local.or_else(|| self.resolver.lookup(Namespace::Value, name)?.def()) {
            self.resolver.refer(name.text_range(), def);
        }
    }

    pub(super) fn name_expr(&mut self, name: &SyntaxToken, access: Access) -> ExprIdx {
        let def = self.value_named(name, access).unwrap_or(Value::Unresolved);
        if def != Value::Unresolved && habits::opens_hashed_raw_string(name) {
            self.report(
                name.text_range(),
                ExprError::HashedRawString { is_known: true },
            );
        }
        let var = name.text().into();
        self.alloc(Expr::VariableRef { var, def }, name.text_range())
    }

    fn value_named(&mut self, name: &SyntaxToken, access: Access) -> Option<Value> {
        self.resolver.note(Step::Lookup(Namespace::Value, name));
        let local = self.locals.get(name.text()).flatten();
        self.resolver.note(Step::Locals(&self.locals, local));
        if let Some(local) = local {
            self.resolver
                .refer(name.text_range(), Definition::Local(self.id, local));
            self.use_local(local, access);
            return Some(Value::Local(local));
        }
        if name.kind() == SyntaxKind::SelfKw {
            self.report(name.text_range(), NameError::SelfOutsideMethod);
            return None;
        }
        let Some(binding) = self.resolver.lookup_item(Namespace::Value, name) else {
            if habits::opens_hashed_raw_string(name) {
                let error = ExprError::HashedRawString { is_known: false };
                self.report_unless_broken(name.text_range(), error);
                return None;
            }
            let locals = || {
                let names = self.locals.names().iter().cloned();
                names
                    .filter(|it| self.locals.get(it).flatten().is_some())
                    .collect()
            };
            self.resolver.unknown(name, Expected::Value, locals);
            return None;
        };
        let def = self.resolver.accept(name, binding)?;
        self.item_value(Head::Def(def), name.text_range())
    }

    fn use_local(&mut self, local: LocalIdx, access: Access) {
        let state = &mut self.local_states[local];
        state.is_read |= access == Access::Read;
        for (index, closure) in self.closures.iter_mut().enumerate().skip(state.depth).rev() {
            // If this closure has captured the variable before, so have those around it.
            if !closure.seen.insert(local) {
                break;
            }
            closure.in_order.push(local);
            self.resolver.db.locals[local].captured = true;
            self.resolver.note(Step::Capture(local, index + 1));
        }
    }

    fn item_value(&mut self, head: Head, range: TextRange) -> Option<Value> {
        match head {
            Head::Def(Definition::Function(function)) => {
                self.functions.push(function);
                Some(Value::Function(function))
            }
            Head::Def(Definition::Global(global)) => {
                self.globals.push(global);
                if !self.closures.is_empty() || !matches!(self.id, BodyId::Script(_)) {
                    self.resolver.findings.shared_globals.push(global);
                }
                Some(Value::Global(global))
            }
            Head::Def(Definition::Variant(variant))
                if self.program[variant].shape == Shape::Named =>
            {
                self.report(range, FieldError::wrong_shape(self.program, variant));
                None
            }
            Head::Def(Definition::Variant(variant)) => Some(Value::Variant(variant)),
            _ => self.resolver.wrong_kind(range, head, "a value"),
        }
    }

    pub(super) fn path_expr(&mut self, path: &ast::Path) -> ExprIdx {
        let range = path.range();
        let segments: Vec<_> = path.segments().collect();
        let var = || {
            let names: Vec<_> = segments.iter().map(SyntaxToken::text).collect();
            names.join("::").into()
        };
        let expr = match self.resolver.path(path, Expected::Value) {
            Some(Resolved::Associated(head, range, name)) => {
                let ty = self
                    .resolver
                    .named_type(head, Box::default(), range)
                    .unwrap_or(TypeRef::Missing);
                Expr::Associated {
                    ty: self.resolver.alloc_type(ty, range),
                    name: name.text().into(),
                }
            }
            Some(Resolved::Head(head)) => Expr::VariableRef {
                var: var(),
                def: self.item_value(head, range).unwrap_or(Value::Unresolved),
            },
            None => Expr::VariableRef {
                var: var(),
                def: Value::Unresolved,
            },
        };
        self.alloc_focused(expr, range, segments.last().map(SyntaxToken::text_range))
    }

    /// `place = value`. A *place* is something that can be assigned to: a `mut` variable, a field
    /// or an element.
    pub(super) fn assignment(&mut self, assign: &ast::AssignExpr) -> Expr {
        let op = assign.compound_op().map(super::infix::binary_op);
        let place = match assign.place() {
            Some(ast::Expr::VariableRef(it)) if let Some(name) = it.name() => {
                // `x += 1` reads the variable too.
                self.name_expr(&name, op.map_or(Access::Write, |_| Access::Read))
            }
            place => self.required(place, assign.range()),
        };
        let value = self.required(assign.value(), assign.range());
        let range = self.range_of(place);
        let file = self.id.module().file();
        let span = |range| diagnostics::Span::new(file, range);
        let immutable = match self.resolver.db[place] {
            Expr::Field { .. } | Expr::Index { .. } => None,
            Expr::VariableRef {
                def: Value::Local(local),
                ..
            } => {
                self.local_states[local].is_assigned = true;
                let Local { name, mutable, .. } = &self.resolver.db[local];
                (!mutable).then(|| (name.clone(), span(self.resolver.source_map.local(local))))
            }
            Expr::VariableRef {
                def: Value::Global(global),
                ..
            } => {
                let Global { name, mutable, .. } = &self.program[global];
                (!mutable).then(|| (name.clone(), self.program.span(Definition::Global(global))))
            }
            Expr::VariableRef {
                def: Value::Unresolved,
                ..
            }
            | Expr::Missing
            | Expr::Invalid(_) => return Expr::Invalid([place, value].into()),
            ref other => {
                let error = VariableError::NotAPlace {
                    is_tuple_field: matches!(other, Expr::TupleField { .. }),
                    is_tuple: matches!(other, Expr::Tuple(_)),
                };
                self.report(range, error);
                return Expr::Invalid([place, value].into());
            }
        };
        if let Some((name, bound)) = immutable {
            let error = VariableError::immutable(self.program, name, bound, span(range));
            self.report(range, error);
        }
        Expr::Assign { place, op, value }
    }

    pub(super) fn warn_of_unused_locals(&mut self, file: &SyntaxNode) {
        let unused = self.local_states.iter().filter(|(_, state)| !state.is_read);
        let unused: Vec<_> = unused
            .map(|(local, state)| (local, state.is_assigned))
            .collect();
        let mut mentions = Mentions::default();
        for (local, is_assigned) in unused {
            let Local {
                name, generated, ..
            } = &self.resolver.db[local];
            if !generated && !name.starts_with('_') {
                let range = self.resolver.source_map.local(local);
                let error = VariableError::unused_variable(
                    file,
                    name.clone(),
                    range,
                    is_assigned,
                    &mut mentions,
                );
                self.report(range, error);
            }
        }
    }
}
