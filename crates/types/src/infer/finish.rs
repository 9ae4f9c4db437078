//! The end of a unit: applies the defaults, and writes tables that hold no inference variable.
//!
//! While a unit is checked, its tables hold types such as `List<?0>`. This pass replaces each
//! variable by its solution. GHC calls that *zonking*, and rustc *writeback*. A variable with no
//! solution belongs to no value that the program looks at, as in an unused `let xs = []`, so it
//! becomes `()`.
//!
//! The checks that need final types, such as the exhaustiveness of a `match`, run here too.

use std::mem;
use std::sync::Arc;

use hir::{BodyId, Definition, FunctionId};
use la_arena::{Idx, RawIdx};
use smol_str::SmolStr;

use super::settle::Extent;
use super::{Checker, Level, Outcome};
use crate::error::Place;
use crate::{Args, BodyTypes, Generic, Signature, Ty, lints, validate};

impl Checker<'_> {
    pub(crate) fn finish(mut self) -> Outcome {
        let everything = Extent {
            first_obligation: 0,
            first_body: 0,
            level: Level::Script,
        };
        self.settle(everything);
        self.note_open_types(everything);
        self.default_bounded(everything);
        let history = self.take_history().map(Arc::new);

        for index in 0..self.bodies.len() {
            self.current = index;
            let mut types = self.finish_tables();
            types.history.clone_from(&history);
            let (id, mut dropped) = (self.state().id, mem::take(&mut self.state_mut().dropped));
            // Beside an error, a dropped value is more often its symptom than a mistake of its own.
            if self.state().broken {
                dropped.clear();
            }
            let generics = match id {
                BodyId::Function(function) => self.finish_signature(function),
                BodyId::Script(_) | BodyId::Test(_) => Vec::new(),
            };
            let (types, reports) = validate::body(self.db, id, &generics, types, &dropped);
            self.outcome.reports.extend(reports);
            let lints = lints::body(self.db, id, &generics, &types);
            self.outcome.reports.extend(lints);
            self.outcome.bodies.push((id, Arc::new(types)));
        }

        let mut globals: Vec<_> = mem::take(&mut self.globals).into_iter().collect();
        globals.sort_unstable_by_key(|(id, _)| *id);
        globals.retain(|(id, _)| self.db.is_undecided(*id));
        for (id, ty) in &mut globals {
            *ty = self.finish_ty(ty, Place::Def(Definition::Global(*id)));
        }
        self.outcome.globals = globals;
        self.outcome
    }

    fn finish_tables(&mut self) -> BodyTypes {
        fn idx<T>(index: usize) -> Idx<T> {
            Idx::from_raw(RawIdx::from_u32(index as u32))
        }
        let mut types = mem::take(&mut self.state_mut().types);
        let (id, is_open) = (self.state().id, |ty: &Ty| ty.has_vars() || ty.has_params());
        for (index, ty) in types.exprs.iter_mut().enumerate() {
            if is_open(ty) {
                cancellation::check();
                *ty = self.finish_ty(ty, Place::Expr(idx(index)));
            }
        }
        for (index, ty) in types.pats.iter_mut().enumerate() {
            if is_open(ty) {
                *ty = self.finish_ty(ty, Place::Pat(idx(index)));
            }
        }
        for (index, ty) in types.locals.iter_mut().enumerate() {
            if is_open(ty) {
                *ty = self.finish_ty(ty, Place::Def(Definition::Local(id, idx(index))));
            }
        }
        for (&expr, resolution) in &mut types.resolutions {
            for target in resolution.functions_mut() {
                target.args = self.finish_args(&target.args, Place::Expr(expr));
            }
        }
        for (&expr, object) in &mut types.coercions {
            *object = self.finish_ty(object, Place::Expr(expr));
        }
        types
    }

    /// Records the signature of a function if it was inferred, and returns its generics.
    fn finish_signature(&mut self, function: FunctionId) -> Vec<Generic> {
        let Some(ty) = self.functions.get(&function).map(|it| it.ty.clone()) else {
            return self.db.signature(function).generics.to_vec();
        };
        let generics = self.named_generics(function);
        let signature = Signature {
            generics: generics.as_slice().into(),
            ty: self.finish_ty(&ty, Place::Def(Definition::Function(function))),
        };
        self.outcome.signatures.push((function, signature));
        generics
    }

    /// The generics of an inferred function, with a free letter for each that was not written.
    pub(super) fn named_generics(&self, function: FunctionId) -> Vec<Generic> {
        let mut generics = self.own_generics(function);
        let written = self.db.written_generics(function);
        let is_free = |name: &SmolStr| written.iter().all(|it| it.name != *name);
        let names = (0..).map(generic_name).filter(is_free);
        for (generic, name) in generics[written.len()..].iter_mut().zip(names) {
            generic.name = name;
        }
        generics
    }

    fn finish_args(&mut self, args: &Args, place: Place) -> Args {
        args.iter().map(|ty| self.finish_ty(ty, place)).collect()
    }

    /// The final form of `ty`. It has no variables, and its type parameters are numbered as in the
    /// current body's own signature instead of the unit's list.
    fn finish_ty(&mut self, ty: &Ty, place: Place) -> Ty {
        let mut ty = self.resolve(ty, place);
        if ty.has_vars() {
            for var in ty.vars() {
                if self.table.level(var).is_some() {
                    self.default_to(var, Ty::UNIT, place);
                }
            }
            ty = self.resolve(&ty, place);
        }
        let own = &self.state().params;
        if ty.params().all(|param| own.get(&param) == Some(&param)) {
            return ty;
        }
        ty.map_params(&mut |param| match own.get(&param) {
            Some(&position) => Ty::Param(position),
            None => self.generics[param as usize].default_type(),
        })
    }
}

/// `A` to `Z`, then `A1` and so on.
pub(super) fn generic_name(index: u32) -> SmolStr {
    let letter = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => smol_str::format_smolstr!("{letter}"),
        suffix => smol_str::format_smolstr!("{letter}{suffix}"),
    }
}
