//! Generalisation: turns what is unknown in an inferred signature into type parameters.
//!
//! Functions are inferred one *binding group* at a time, as in Haskell (Jones, "Typing Haskell in
//! Haskell", 1999). A group is a set of functions that call each other, directly or not, and it is
//! checked after every other function that it mentions.
//!
//! ```text
//! fn twice(f, x) { f(f(x)) }
//!
//! after its body    fn(fn(?0) -> ?0, ?0) -> ?0
//! generalised       fn<A>(fn(A) -> A, A) -> A
//! each later use    gets a new variable for A, which is called instantiation
//! ```
//!
//! Inside its own group a function has just one type, apart from its written generics. Inference
//! with *polymorphic recursion* is undecidable (Henglein, "Type Inference with Polymorphic
//! Recursion", 1993), so a function that needs it must have a written signature.
//!
//! An unknown that a top-level variable also holds is not generalised. After `let items = []`,
//! `fn add(x) { items.push(x) }` takes one type, whichever `items` turns out to hold. Its [`Level`]
//! says so.

use std::mem;

use hir::{BodyId, Definition, ExprIdx, FunctionId};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::history::Solution;
use super::settle::{Extent, PendingBounds};
use super::steps::Step;
use super::{Checker, Level};
use crate::error::{Cause, Place, TypeError};
use crate::{Args, Generic, Resolution, Ty};

/// The type of a function of this unit, in terms of the unit's generics.
pub(super) struct Provisional {
    pub(super) ty: Ty,
    /// Which of the unit's generics are its own, the written ones first.
    pub(super) params: Vec<u32>,
    /// Its index in the checker's `bodies`.
    pub(super) body: usize,
    generalised: bool,
}

/// A mention of a function from inside its own group.
pub(super) struct RecursiveUse {
    body: usize,
    expr: ExprIdx,
    function: FunctionId,
    written_args: Args,
    ty: Ty,
}

impl Checker<'_> {
    /// Checks functions that call each other, after every other function that they mention.
    pub(crate) fn check_group(&mut self, group: &[FunctionId]) {
        let outer = self.current;
        let extent = Extent {
            first_obligation: self.obligations.all.len(),
            first_body: self.bodies.len(),
            level: Level::Local,
        };
        let types: Vec<_> = group.iter().map(|&it| self.declare(it)).collect();
        for (index, (&function, ty)) in group.iter().zip(&types).enumerate() {
            self.current = extent.first_body + index;
            self.function_body(function, ty);
        }
        let uses = mem::take(&mut self.recursive_uses);
        for it in &uses {
            self.check_written_args(it);
        }
        self.settle(extent);
        let mut bounds = self.bounds(extent);
        for &function in group {
            self.generalise_function(function, &mut bounds);
        }
        for it in &uses {
            self.complete_use(it);
        }
        self.solve();
        self.current = outer;
    }

    /// Gives a function its provisional type, with a new variable for each part that is not
    /// written.
    fn declare(&mut self, function: FunctionId) -> Ty {
        let params = self.add_generics(self.db.written_generics(function));
        let body = self.add_body(BodyId::Function(function), &params, Level::Local);
        self.current = body;
        let (header, name) = (
            &self.db.hir[function],
            Place::Def(Definition::Function(function)),
        );
        let pats = self.state().body.params.iter().map(|&it| Place::Pat(it));
        let written = header.params.iter().zip(pats);
        let parts = written.map(|(param, pat)| (param.ty, "the parameter", pat));
        let ty = Ty::Fn(
            (parts.chain([(header.ret, "the result of", name)]))
                .map(|(written, role, place)| match written {
                    Some(ty) => self.state().scope.lower_item(&header.db, ty),
                    None => self.fresh(role, place),
                })
                .collect(),
        );
        self.note(Step::Declare(function, &ty));
        self.keep_open_type(BodyId::Function(function), name, &ty);
        let provisional = Provisional {
            ty: ty.clone(),
            params,
            body,
            generalised: false,
        };
        self.functions.insert(function, provisional);
        ty
    }

    /// The type arguments and the type for a mention of a function that is inferred in this unit,
    /// which is checked first if need be.
    pub(super) fn instantiate_provisional(
        &mut self,
        expr: ExprIdx,
        function: FunctionId,
    ) -> Option<(Args, Ty)> {
        if !self.db.is_inferred(function) {
            return None;
        }
        self.check_on_demand(function);
        let provisional = self.functions.get(&function)?;
        let (count, generalised) = (provisional.params.len(), provisional.generalised);
        let args = self.type_arguments(count);
        let ty = self.provisional_type(function, &args, Place::Expr(expr));
        if !generalised {
            self.recursive_uses.push(RecursiveUse {
                body: self.current,
                expr,
                function,
                written_args: args.clone(),
                ty: ty.clone(),
            });
        }
        Some((args, ty))
    }

    /// In a script's unit, checks a function and those that it needs when it is first mentioned.
    pub(super) fn check_on_demand(&mut self, function: FunctionId) {
        let (Some(plan), db) = (self.plan, self.db) else {
            return;
        };
        let is_done = |it: FunctionId| self.functions.contains_key(&it) || !db.awaits_inference(it);
        for group in plan.groups_needed_by(function, is_done) {
            self.check_group(group);
        }
    }

    /// The generics of a function of this unit, numbered as its signature will number them.
    pub(super) fn own_generics(&self, function: FunctionId) -> Vec<Generic> {
        let provisional = &self.functions[&function];
        let own = &self.bodies[provisional.body].params;
        let position = |param| own.get(&param).map_or(Ty::Error, |&at| Ty::Param(at));
        let generics = provisional
            .params
            .iter()
            .map(|&at| &self.generics[at as usize]);
        generics.map(|it| it.map_params(position)).collect()
    }

    fn provisional_type(&mut self, function: FunctionId, args: &[Ty], place: Place) -> Ty {
        let ty = self.resolve(&self.functions[&function].ty.clone(), place);
        let own = &self.bodies[self.functions[&function].body].params;
        ty.map_params(&mut |param| match own.get(&param) {
            Some(&position) => args[position as usize].clone(),
            None => Ty::Param(param),
        })
    }

    pub(super) fn never_returns(&mut self, function: FunctionId) -> bool {
        let Some(provisional) = self.functions.get(&function) else {
            return self.db.signature(function).diverges();
        };
        let generalised = provisional.generalised;
        let ty = self.table.resolve(&provisional.ty.clone());
        generalised && ty.is_some_and(|ty| crate::signature::diverges(&ty, &self.generics))
    }

    /// A recursive call may choose its own arguments for the written generics, but it has shared
    /// the inferred parts of the function's type. That is sound only if those parts, now that they
    /// are known, do not depend on the choice.
    fn check_written_args(&mut self, it: &RecursiveUse) {
        if it.written_args.is_empty() {
            return;
        }
        self.current = it.body;
        let ty = self.provisional_type(it.function, &it.written_args, Place::Expr(it.expr));
        let place = Place::Expr(it.expr);
        if self.unify(place, &ty, &it.ty, Cause::Usage).is_err() {
            self.needs_signature(it.function, place);
        }
    }

    fn needs_signature(&mut self, function: FunctionId, place: Place) {
        if !self.state().broken {
            self.report(place, TypeError::NeedsSignature { function });
        }
    }

    fn generalise_function(&mut self, function: FunctionId, bounds: &mut PendingBounds) {
        let place = Place::Def(Definition::Function(function));
        let ty = self.functions[&function].ty.clone();
        self.current = self.functions[&function].body;
        let inferred_type = self.resolve(&ty, place);
        let mut ty = self.generalise(function, &inferred_type, bounds);

        let mut params = self.functions[&function].params.clone();
        let mut seen: FxHashSet<u32> = params.iter().copied().collect();
        params.extend(ty.params().filter(|&param| seen.insert(param)));
        let inferred = &params[self.functions[&function].params.len()..];
        let mut inferred = inferred.iter().map(|&param| &self.generics[param as usize]);
        if inferred.any(|it| !it.name.is_empty() || it.mentions().any(|it| !seen.contains(&it))) {
            // It mentions a generic that another function of the group wrote, or one that it lacks.
            self.needs_signature(function, place);
            ty = ty.map_args(|_| Ty::Error);
        }

        let state = self.state_mut();
        state.params = params.iter().copied().zip(0..).collect();
        // Whatever is still to be learnt about this body comes from the script.
        state.level = Level::Script;
        let provisional = Provisional {
            ty,
            params,
            body: self.current,
            generalised: true,
        };
        self.functions.insert(function, provisional);
        self.note(Step::Generalize(function, &inferred_type));
    }

    /// Turns the local unknowns of a function's resolved type into nameless generics of the unit.
    fn generalise(&mut self, function: FunctionId, ty: &Ty, bounds: &mut PendingBounds) -> Ty {
        let first = self.generics.len();
        for var in ty.vars() {
            if self.table.level(var) == Some(Level::Local) {
                let mut bounds = bounds.remove(&var).unwrap_or_default();
                bounds.sort_by_key(|it| it.id);
                let param = Ty::Param(self.generics.len() as u32);
                self.table.assign(var, param);
                self.keep_solution(var, Solution::Generalised(function));
                let name = SmolStr::default();
                self.generics.push(Generic { name, bounds });
            }
        }
        // An argument that is still unknown cannot be in the signature. It has an obligation of its
        // own, which reports it.
        let place = Place::Def(Definition::Function(function));
        for at in first..self.generics.len() {
            for bound in mem::take(&mut self.generics[at].bounds) {
                let bound = self.resolve_trait(&bound, place);
                let bound = bound.map_args(|arg| arg.map_vars(&mut |_| Ty::Error));
                self.generics[at].bounds.push(bound);
            }
        }
        self.resolve(ty, place)
    }

    /// Gives a recursive call its arguments for the inferred generics, which did not exist when the
    /// call was checked. Each generic is its own argument.
    fn complete_use(&mut self, it: &RecursiveUse) {
        self.current = it.body;
        let inferred = &self.functions[&it.function].params[it.written_args.len()..];
        let inferred = inferred.iter().copied().map(Ty::Param);
        let args = Ty::tuple(it.written_args.iter().cloned().chain(inferred));
        let args = self.resolve(&args, Place::Expr(it.expr));

        // If the caller lacks one of the callee's generics, the call passes the default, `Int`,
        // which must then meet the bounds.
        let mut foreign = args
            .params()
            .filter(|it| !self.state().params.contains_key(it));
        if foreign.any(|param| {
            let mut bounds = self.generics[param as usize].bounds.iter();
            bounds.any(|bound| !self.db.holds_by_default(bound))
        }) {
            self.needs_signature(it.function, Place::Expr(it.expr));
        }
        let resolution = self.state_mut().types.resolutions.get_mut(&it.expr);
        if let Some(Resolution::Function(target)) = resolution {
            target.args = args.args().iter().cloned().collect();
        }
    }
}
