//! Blocks and `let`.
//!
//! A `let` lowers its value before it declares its names, so that in `let x = x + 1` the second `x`
//! is the earlier variable.

use cancellation::recurse;
use syntax::SyntaxNode;
use text_size::TextRange;

use super::pat::{Bindings, Mutability, PatContext};
use super::{Context, LetBinds};
use crate::declarations::holds_items;
use crate::error::ItemError;
use crate::names::Namespace;
use crate::{Expr, ExprIdx, PatIdx, Stmt};

impl Context<'_> {
    pub(super) fn required_block(
        &mut self,
        block: Option<ast::Block>,
        around: TextRange,
    ) -> ExprIdx {
        match block {
            Some(block) => recurse(|| self.block(&block)),
            None => self.missing(around),
        }
    }

    pub(super) fn block(&mut self, block: &ast::Block) -> ExprIdx {
        let (env, outer, range) = (self.resolver.env, self.resolver.scope, block.range());
        let lowered = self.scoped("a block", range, |ctx| {
            if holds_items(&block.syntax().green())
                && let Some(scope) = env.declarations().block_scope(range.start())
            {
                ctx.resolver.scope = scope;
                // The block's own items and imports shadow the variables around it.
                let declared = env.declarations().scopes[scope].names.iter();
                let items = declared.chain(env.imports(scope).named.iter());
                for (_, name, _) in items.filter(|(namespace, ..)| *namespace == Namespace::Value) {
                    ctx.locals.insert(name.clone(), None);
                }
            }
            ctx.stmts(block.syntax(), block.tail(), LetBinds::Locals)
        });
        self.resolver.scope = outer;
        self.alloc(lowered, range)
    }

    pub(super) fn stmts(
        &mut self,
        parent: &SyntaxNode,
        tail: Option<ast::Expr>,
        binds: LetBinds,
    ) -> Expr {
        let mut stmts = Vec::new();
        for stmt in parent.children().filter_map(ast::Stmt::cast) {
            match stmt {
                ast::Stmt::VariableDef(def) => stmts.extend(self.variable_def(&def, binds)),
                ast::Stmt::Expr(expr) if Some(&expr) != tail.as_ref() => {
                    stmts.push(Stmt::Expr(self.expr(&expr)))
                }
                ast::Stmt::FixityDecl(decl) => {
                    decl.name().iter().for_each(|name| self.mention(name))
                }
                _ => {}
            }
        }
        Expr::Block {
            stmts: stmts.into(),
            tail: tail.map(|tail| self.expr(&tail)),
        }
    }

    fn variable_def(&mut self, def: &ast::VariableDef, binds: LetBinds) -> Option<Stmt> {
        let range = def.range();
        let name = def.name();
        let name_range = name
            .as_ref()
            .map(|it| it.text_range())
            .or_else(|| Some(def.pattern()?.range()))?;
        if binds == LetBinds::Locals && def.is_pub() {
            self.report(name_range, ItemError::NestedPub);
        }
        let globals_at = (binds == LetBinds::Globals).then_some(range.end());
        let mut bindings = Bindings {
            globals_at,
            ..Bindings::new(PatContext::Irrefutable)
        };
        if def.is_fn()
            && let (Some(name), Some(ast::Expr::ClosureExpr(closure))) = (&name, def.value())
        {
            return Some(self.let_fn(bindings, name, &closure));
        }
        let ty = def.ty().map(|ty| self.resolver.type_ref(&ty));
        if let Some(otherwise) = def.else_block() {
            let value = self.value_before_else(def);
            return Some(self.let_else(def, ty, value, &otherwise, globals_at));
        }
        let value = self.required(def.value(), range);
        let pat = self.let_pat(&mut bindings, def);
        self.declare(&bindings);
        Some(Stmt::VariableDef { pat, ty, value })
    }

    pub(super) fn let_pat(&mut self, bindings: &mut Bindings, def: &ast::VariableDef) -> PatIdx {
        match def.name() {
            Some(name) => {
                let pat =
                    self.name_pat(bindings, &name, Mutability::from_mut_keyword(def.is_mut()));
                self.alloc_pat(pat, name.text_range())
            }
            None => self.required_pat(bindings, def.pattern(), def.range()),
        }
    }
}
