//! Closures, `let fn`, and the variables that they capture.
//!
//! Looking a name up is also the *free-variable analysis* of closures. Each local remembers how many
//! closures were around its declaration, and a use at a greater depth is captured by every closure
//! in between:
//!
//! ```text
//! fn f(a) { |b| |c| a + b + c }
//!
//! a, declared at depth 0, is captured by both closures
//! b, declared at depth 1, is captured by the inner one
//! ```
//!
//! `let fn walk(n) { … }` becomes `let walk = |n| { … }`, with the name in scope inside. The closure
//! cannot capture a variable that has no value until it is made. It need not, as that value is itself.

use rustc_hash::FxHashSet;
use syntax::SyntaxToken;

use super::Context;
use super::pat::{Bindings, Mutability, PatContext};
use crate::resolver::steps::Step;
use crate::*;

/// The outer locals that a closure uses, which are its *free variables*.
#[derive(Default)]
pub(super) struct Captures {
    in_order: Vec<LocalIdx>,
    /// Those, and the closure's own name.
    seen: FxHashSet<LocalIdx>,
}

impl Context<'_> {
    pub(super) fn closure(
        &mut self,
        closure: &ast::ClosureExpr,
        own_name: Option<LocalIdx>,
    ) -> Expr {
        let range = closure.range();
        self.closures.push(Captures {
            in_order: Vec::new(),
            seen: own_name.into_iter().collect(),
        });
        let mut bindings = Bindings::new(PatContext::Irrefutable);
        let param = |it: ast::Param| {
            let pat = self.required_pat(&mut bindings, it.pattern(), it.range());
            (pat, it.ty().map(|ty| self.resolver.type_ref(&ty)))
        };
        let params = closure.params().map(param).collect();
        let ret = self.resolver.return_type(closure.return_type());
        let (body, is_generator) = self.scoped("a closure", range, |ctx| {
            if let Some(local) = own_name {
                let name = ctx.resolver.db[local].name.clone();
                ctx.locals.insert(name, Some(local));
            }
            ctx.declare(&bindings);
            ctx.with_own_exits(|ctx| ctx.required(closure.body(), range))
        });
        Expr::Closure(Box::new(Closure {
            params,
            ret,
            body,
            captures: self.closures.pop().unwrap_or_default().in_order.into(),
            own_name,
            is_generator,
        }))
    }

    /// `let fn name(…) { … }`, whose variable goes into `bindings`.
    pub(super) fn let_fn(
        &mut self,
        mut bindings: Bindings,
        name: &SyntaxToken,
        closure: &ast::ClosureExpr,
    ) -> Stmt {
        let (text, range) = (name.text(), name.text_range());
        let variable = self.bind(&mut bindings, text, range, Mutability::Immutable);
        let pat = self.alloc_pat(Pat::Bind(variable), range);
        self.declare(&bindings);
        let own_name = match variable {
            Variable::Local(local) => local,
            Variable::Global(global) => {
                let local = self.new_local(text.into(), Mutability::Immutable, range);
                self.resolver.db.locals[local].generated = true;
                self.resolver.db.locals[local].stands_for = Some(global);
                local
            }
        };
        let lowered = cancellation::recurse(|| self.closure(closure, Some(own_name)));
        // Its own calls count as uses, or the advice to rename it as unused would break them.
        if let (Variable::Global(global), true) = (variable, self.local_states[own_name].is_read) {
            self.globals.push(global);
        }
        Stmt::VariableDef {
            pat,
            ty: None,
            value: self.alloc(lowered, closure.range()),
        }
    }

    /// Adds a local to the captures of each closure between its declaration and here.
    pub(super) fn capture(&mut self, local: LocalIdx) {
        let depth = self.local_states[local].depth;
        for (index, closure) in self.closures.iter_mut().enumerate().skip(depth).rev() {
            // If this closure has the variable already, those around it need nothing more.
            if !closure.seen.insert(local) {
                break;
            }
            closure.in_order.push(local);
            self.resolver.db.locals[local].captured = true;
            self.resolver.note(Step::Capture(local, index + 1));
        }
    }
}
