//! Top-level statements and variables.
//!
//! A variable with no annotation has one type, which the functions that use it help to decide. So
//! those functions are checked inside the script's unit, each when the script first mentions it,
//! which lets one be generic in whatever no variable holds.

use std::collections::BTreeSet;

use hir::{BodyId, Expr, ExprIdx, FunctionId, GlobalId, ModuleId, ModuleKind, Pat, PatIdx};
use hir::{Owner, Value, Variable};

use super::control::{Exit, Frame};
use super::obligation::Extent;
use super::{Checker, Expectation, Level};
use crate::error::{Cause, ObligationCause, Place};
use crate::reuse::Read;
use crate::schedule::signed_bodies;
use crate::store::OpenGlobal;
use crate::{Db, Generic, Resolution, Ty};

/// The variables and functions whose types are still open once a script's statements are checked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Unsettled {
    globals: BTreeSet<GlobalId>,
    functions: BTreeSet<FunctionId>,
}

impl Db<'_> {
    /// The bodies with written signatures that have to join the script's unit.
    pub(crate) fn users_of(self, module: ModuleId, unsettled: &Unsettled) -> Vec<BodyId> {
        let _read = hir::memo::read(|| Read::UsersOf(module, unsettled.clone()));
        let is_open = |id| unsettled.globals.contains(id) || self.open_global(*id).is_some();
        let mut bodies = signed_bodies(self, module);
        bodies.retain(|&body| {
            let code = self.hir.body(body);
            let mut functions = code.functions.iter();
            code.globals.iter().any(is_open) || functions.any(|it| unsettled.functions.contains(it))
        });
        bodies
    }
}

impl Checker<'_> {
    /// Checks a module's script, then `tied`, its inferred functions that depend on top-level
    /// variables, then the other bodies that still can teach the unit something.
    pub(crate) fn check_script(&mut self, module: ModuleId, tied: &[FunctionId]) {
        let hir = self.db.hir;
        self.current = self.add_body(BodyId::Script(module), &[], Level::Script);
        let root = self.state().body.root;
        if hir.kind(module) == ModuleKind::Input {
            let wanted = self.db.types().input_type.clone();
            let value = wanted.unwrap_or_else(|| self.fresh());
            self.returning(root, Exit::input(value.clone(), Cause::Returned(None)));
            self.globals.extend(hir[module].items.it.zip(Some(value)));
        } else {
            self.frame = Frame::new(Exit::program());
            self.expr(root, &Expectation::Dropped);
        }
        for &function in tied {
            self.check_on_demand(function);
        }
        let unsettled = self.unsettled();
        for body in self.db.users_of(module, &unsettled) {
            self.check_signed(body);
        }
        self.awaited_scripts.remove(&module);
    }

    /// Whether a function of this unit uses a variable whose script is still to be checked, as can
    /// happen when modules import each other.
    pub(crate) fn awaits_a_script(&self) -> bool {
        !self.awaited_scripts.is_empty()
    }

    fn unsettled(&mut self) -> Unsettled {
        self.solve();
        let table = &mut self.table;
        let mut is_open = |ty: &Ty| table.resolve(ty).is_some_and(|ty| ty.has_vars());
        let globals = self.globals.iter().filter(|(_, ty)| is_open(ty));
        let globals = globals.map(|(id, _)| *id).collect();
        let functions = self.functions.iter().filter(|(_, it)| is_open(&it.ty));
        let functions = functions.map(|(id, _)| *id).collect();
        Unsettled { globals, functions }
    }

    /// The type of a top-level variable that `expr` mentions.
    pub(super) fn global(&mut self, expr: ExprIdx, global: GlobalId) -> Ty {
        if let Some(ty) = self.globals.get(&global) {
            return ty.clone();
        }
        if let Some((_, open)) = self.outcome.waiting.iter().find(|(id, _)| *id == global) {
            return open.ty.substitute(&open.args());
        }
        let ty = match self.db.open_global(global) {
            Some(open) if !self.is_displayed(expr) || self.is_used(global) => {
                self.fix(expr, global, open)
            }
            _ if !self.db.is_undecided(global) => return self.db.global(global),
            // Only a `pub let` in a cycle of imports gets here, and that has been reported.
            _ if self.plan.is_none() => return self.recover(&[]),
            _ => {
                self.awaited_scripts.insert(global.module);
                self.table.fresh(Level::Script)
            }
        };
        self.globals.insert(global, ty.clone());
        ty
    }

    pub(super) fn define_global(&mut self, pat: PatIdx, global: GlobalId, ty: &Ty) {
        if let Some(used_as) = self.globals.get(&global).cloned() {
            self.demand(Place::Pat(pat), ty, &used_as, Cause::Usage);
        } else if self.db.is_undecided(global) {
            self.globals.insert(global, ty.clone());
        }
    }

    /// Whether `expr` is the final expression of a REPL input, which only shows a variable.
    fn is_displayed(&self, expr: ExprIdx) -> bool {
        let state = self.state();
        matches!(state.id, BodyId::Script(_))
            && matches!(self.code()[state.body.root], Expr::Block { tail, .. } if tail == Some(expr))
    }

    /// Lets this unit decide the open parts of an earlier input's variable.
    fn fix(&mut self, expr: ExprIdx, global: GlobalId, open: &OpenGlobal) -> Ty {
        let fresh = |_| self.table.fresh(Level::Script);
        let args: crate::Args = open.generics.iter().map(fresh).collect();
        for (generic, arg) in open.generics.iter().zip(args.iter()) {
            for &bound in &generic.bounds {
                self.require(
                    expr,
                    arg,
                    bound,
                    ObligationCause::Bound(hir::Definition::Global(global)),
                );
            }
        }
        let ty = open.ty.substitute(&args);
        self.outcome.fixed.push((global, args));
        ty
    }

    /// Makes a REPL's `let xs = []` wait for a later input to say what it holds. Its value is then
    /// like the body of a generic function, to be instantiated once.
    pub(super) fn wait_if_open(&mut self, pat: PatIdx, value: ExprIdx, first_obligation: usize) {
        let Pat::Bind(Variable::Global(global)) = self.code()[pat] else {
            return;
        };
        if self.db.hir.kind(global.module) != ModuleKind::Input {
            return;
        }
        let place = Place::Pat(pat);
        let Some(ty) = self.globals.get(&global).cloned() else {
            return;
        };
        if !self.resolve(&ty, place).has_vars() || !self.is_inert(value) || self.is_used(global) {
            return;
        }
        let mut bounds = self.bounds(Extent {
            first_obligation,
            first_body: self.current,
            level: Level::Script,
        });
        let first = self.generics.len() as u32;
        let ty = self.generalise(&ty, Level::Script, &mut bounds, place);
        let generics: Box<[Generic]> = self.generics[first as usize..].into();
        let positions = (0..generics.len() as u32).map(|at| (first + at, at));
        self.state_mut().params.extend(positions);
        self.globals.remove(&global);
        let open = OpenGlobal {
            value,
            generics,
            ty: ty.map_params(&mut |param| Ty::Param(param - first)),
            fixed: None,
        };
        self.outcome.waiting.push((global, open));
    }

    /// Whether evaluating `value` later, or more than once, makes no difference.
    fn is_inert(&self, value: ExprIdx) -> bool {
        let (code, hir) = (self.code(), self.db.hir);
        let mut parts = vec![value];
        while let Some(part) = parts.pop() {
            let is_constructor = |expr| match (&code[expr], self.state().types.resolution(expr)) {
                (Expr::VariableRef { def, .. }, _) => matches!(def, Value::Variant(_)),
                (Expr::Associated { name, .. }, Some(Resolution::Function(it))) => {
                    let is_method = matches!(hir[it.function].owner, Owner::Impl(_));
                    name == "new" && is_method && self.db.is_library(it.function.module)
                }
                _ => false,
            };
            match &code[part] {
                Expr::Call { callee, args } if is_constructor(*callee) => parts.extend(args),
                Expr::Unary { expr, .. } if matches!(code[*expr], Expr::Literal(_)) => {}
                node @ (Expr::Literal(_)
                | Expr::Tuple(_)
                | Expr::List(_)
                | Expr::Map(_)
                | Expr::Struct { .. }) => node.walk_children(|child| parts.push(child)),
                _ if is_constructor(part) => {}
                _ => return false,
            }
        }
        true
    }

    /// Whether the current input does more with the variable than display it.
    fn is_used(&self, global: GlobalId) -> bool {
        let hir = self.db.hir;
        let mentions = |body| hir.body(body).globals.binary_search(&global).is_ok();
        hir.bodies(self.state().id.module())
            .into_iter()
            .any(|body| {
                mentions(body)
                && (body != self.state().id || self.code().exprs.iter().any(|(expr, node)| {
                    matches!(node, Expr::VariableRef { def, .. } if *def == Value::Global(global))
                        && !self.is_displayed(expr)
                }))
            })
    }
}
