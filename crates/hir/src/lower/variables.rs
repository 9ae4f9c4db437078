//! Names in expressions: declaring and reading variables.
//!
//! Scoping is lexical. A name is looked up first among the locals in scope, and then among the
//! items of the enclosing blocks and the module.

use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::TextRange;

use super::pat::{Bindings, Mutability};
use super::{Context, LocalState};
use crate::error::{DefaultError, ExprError, FieldError, Mentions, NameError, VariableError};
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
            stands_for: None,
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
        let local = local.and_then(|it| self.resolver.db.definition(self.id, Value::Local(it)));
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
            let def = self.resolver.db.definition(self.id, Value::Local(local))?;
            self.resolver.refer(name.text_range(), def);
            self.local_states[local].is_read |= access == Access::Read;
            self.capture(local);
            return Some(Value::Local(local));
        }
        if let Some(error) = self.misuse_in_default(name) {
            self.report(name.text_range(), error);
            return None;
        }
        let is_enclosed = || self.resolver.env.enclosing_name(Namespace::Value, "self");
        if name.kind() == SyntaxKind::SelfKw && is_enclosed().is_none() {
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

    /// The error for a name in a default that means a parameter of its function, or a field of its
    /// type. A parameter hides the names outside, as it does in the body, and a field does not.
    fn misuse_in_default(&self, name: &SyntaxToken) -> Option<DefaultError> {
        let list = self.defaulted.as_ref()?.parent()?;
        let is_field = list.kind() != SyntaxKind::ParamList;
        let is_block_item = self.locals.get(name.text()).is_some();
        if is_block_item || is_field && self.resolver.lookup(Namespace::Value, name).is_some() {
            return None;
        }
        let patterns = list
            .children()
            .filter_map(|it| ast::Param::cast(it)?.pattern());
        let binders = patterns.flat_map(|it| it.syntax().descendants());
        let binders = binders.filter(|it| ast::Pattern::cast(it.clone()).is_some());
        let mut names = (list.children().chain(binders)).filter_map(|node| {
            let is_name = |kind| matches!(kind, SyntaxKind::Ident | SyntaxKind::SelfKw);
            node.first_child_or_token_by_kind(&is_name)?.into_token()
        });
        Some(DefaultError::NamesSibling {
            declared: names.find(|it| it.text() == name.text())?.text_range(),
            name: name.text().into(),
            noun: if is_field { "field" } else { "parameter" },
        })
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
        let mut alias = None;
        let expr = match self.resolver.path(path, Expected::Value) {
            Some(Resolved::Associated(head, range, name)) => Expr::Associated {
                ty: self.resolver.qualifier(head, range),
                name: name.text().into(),
            },
            resolved => {
                if let Some(Resolved::AliasedVariant(id, range, _)) = resolved {
                    let head = Head::Def(Definition::Alias(id));
                    alias = Some(self.resolver.qualifier(head, range));
                }
                let def = resolved.and_then(|it| self.item_value(it.head(), range));
                Expr::VariableRef {
                    var: var(),
                    def: def.unwrap_or(Value::Unresolved),
                }
            }
        };
        let expr = self.alloc_focused(expr, range, segments.last().map(SyntaxToken::text_range));
        if let Some(alias) = alias {
            self.resolver.db.expr_aliases.insert(expr, alias);
        }
        expr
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
