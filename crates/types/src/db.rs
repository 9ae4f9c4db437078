//! The questions that can be asked about a checked program.
//!
//! Each is a *query*: it is answered when it is first asked, and the answer is kept. So the signature
//! of a library function that no program calls is never worked out.

use std::sync::{Arc, OnceLock};

use hir::memo;
use hir::{
    BodyId, Definition, FunctionId, GlobalId, ImplId, ModuleId, Owner, Program, TraitId, VariantId,
};
use rustc_hash::FxHashMap;

use crate::reuse::Read;
use crate::schedule::check_signed;
use crate::signature::Scope;
use crate::store::ModuleTypes;
use crate::{
    Args, BodyTypes, BuiltinTrait, Generic, Lang, OpenType, Signature, TraitRef, Ty, Types,
};

/// A program together with its types.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    pub hir: &'a Program,
    types: &'a Types,
}

impl Types {
    /// The view that answers questions.
    pub fn db<'a>(&'a self, hir: &'a Program) -> Db<'a> {
        Db { hir, types: self }
    }
}

impl<'a> Db<'a> {
    pub fn lang(self) -> &'a Lang {
        &self.types.lang
    }

    pub fn signature(self, function: FunctionId) -> &'a Signature {
        let _read = memo::read(|| Read::Signature(function));
        self.signature_cell(function)
            .get_or_init(|| self.written_signature(function))
    }

    /// The side tables of a body. One of the library is checked when first asked for.
    pub fn body(self, body: BodyId) -> &'a BodyTypes {
        self.body_cell(body).get_or_init(|| {
            let checked = check_signed(self, body, false).bodies.pop();
            checked.map(|(_, types)| types).unwrap_or_default()
        })
    }

    /// The types of a variant's fields, in terms of its struct's or enum's generics.
    pub fn fields(self, variant: VariantId) -> &'a Args {
        let _read = memo::read(|| Read::Fields(variant));
        let adt = variant.adt;
        let variants = self.module(adt.module).fields[adt.index as usize].get_or_init(|| {
            let (db, scope) = (&self.hir[adt].db, Scope::starting_at(0));
            let lower = |field: &hir::Field| scope.lower_item(db, field.ty);
            let variants = self.hir[adt].variants.iter();
            variants
                .map(|variant| variant.fields.iter().map(lower).collect())
                .collect()
        });
        &variants[variant.index as usize]
    }

    /// The type that an `impl` is for, in terms of its generics.
    pub fn impl_self(self, id: ImplId) -> &'a Ty {
        let _read = memo::read(|| Read::ImplSelf(id));
        self.module(id.module).impl_types[id.index as usize].get_or_init(|| {
            Scope::starting_at(0).lower_item(&self.hir[id].db, self.hir[id].self_ty)
        })
    }

    /// The trait that an `impl` is of, in terms of its generics.
    pub fn impl_trait(self, id: ImplId) -> Option<&'a TraitRef> {
        let _read = memo::read(|| Read::ImplTrait(id));
        let cell = &self.module(id.module).impl_traits[id.index as usize];
        cell.get_or_init(|| self.written_trait(id)).as_ref()
    }

    /// The type of a top-level variable.
    pub fn global(self, global: GlobalId) -> Ty {
        let _read = memo::read(|| Read::Global(global));
        match (self.global_cell(global).get(), self.hir[global].ty) {
            (Some(inferred), _) => inferred.clone(),
            (None, Some(written)) => {
                Scope::starting_at(0).lower_item(&self.hir[global].db, written)
            }
            (None, None) => Ty::Error,
        }
    }

    /// The type of a top-level variable before its defaults, if it needed any.
    pub fn open_type(self, global: GlobalId) -> Option<&'a OpenType> {
        self.module(global.module).script.get()?.open.get(&global)
    }

    /// The function of this name that a trait or an `impl` has written in it.
    pub(crate) fn method_named(self, owner: Owner, name: &str) -> Option<FunctionId> {
        let _read = memo::read(|| Read::MethodNamed(owner, name.into()));
        let module = match owner {
            Owner::Trait(id) => id.module,
            Owner::Impl(id) => id.module,
            Owner::Module | Owner::Block => return None,
        };
        let methods = self.module(module).methods.get_or_init(|| {
            let mut methods = FxHashMap::default();
            let items = &self.hir[module].items;
            let of_traits = (items.traits.iter().enumerate())
                .map(|(index, it)| (Owner::Trait(TraitId::new(module, index)), &it.methods));
            let of_impls = (items.impls.iter().enumerate())
                .map(|(index, it)| (Owner::Impl(ImplId::new(module, index)), &it.methods));
            for (owner, functions) in of_traits.chain(of_impls) {
                for &id in functions {
                    // Asking for the header would lower every one in a file of the library.
                    let name = self.hir.name(Definition::Function(id));
                    methods.entry((owner, name.into())).or_insert(id);
                }
            }
            methods
        });
        methods.get(&(owner, name.into())).copied()
    }

    /// Whether a variable's type is neither written nor inferred yet.
    pub(crate) fn is_undecided(self, global: GlobalId) -> bool {
        let answer = || self.hir[global].ty.is_none() && self.global_cell(global).get().is_none();
        let _read = memo::read(|| Read::IsUndecided(global, answer()));
        answer()
    }

    /// Whether a function's signature is neither written in full nor inferred yet.
    pub(crate) fn awaits_inference(self, function: FunctionId) -> bool {
        let answer = || self.is_inferred(function) && self.signature_cell(function).get().is_none();
        let _read = memo::read(|| Read::AwaitsInference(function, answer()));
        answer()
    }

    /// This and [`module`](Self::module) are the only ways to the tables, so that no read can
    /// escape a [memo](hir::memo).
    pub(crate) fn types(self) -> &'a Types {
        memo::untracked_read();
        self.types
    }

    pub(crate) fn module(self, module: ModuleId) -> &'a ModuleTypes {
        if !self.is_library(module) {
            memo::untracked_read();
        }
        self.types.modules[module.index()].get_or_init(|| ModuleTypes::new(self.hir, module))
    }

    pub(crate) fn signature_cell(self, function: FunctionId) -> &'a OnceLock<Signature> {
        &self.module(function.module).signatures[function.index as usize]
    }

    pub(crate) fn global_cell(self, global: GlobalId) -> &'a OnceLock<Ty> {
        &self.module(global.module).globals[global.index as usize]
    }

    pub(crate) fn body_cell(self, body: BodyId) -> &'a OnceLock<Arc<BodyTypes>> {
        let module = self.module(body.module());
        match body {
            BodyId::Script(_) => &module.script,
            BodyId::Function(id) => &module.functions[id.index as usize],
            BodyId::Test(id) => &module.tests[id.index as usize],
        }
    }
}

impl Generic {
    /// Whether a bound may let code make a value of its default type out of nothing, as `Add` lets
    /// `sum`. Comparing and printing cannot, and a trait that the default lacks cannot be used at all.
    pub fn may_make_values(&self, db: Db<'_>) -> bool {
        self.bounds.iter().any(|bound| {
            let builtin = db.lang().builtin(bound.id);
            !builtin.is_some_and(BuiltinTrait::is_structural) && db.holds_by_default(bound)
        })
    }

    /// What the parameter stands for when nothing says.
    pub(crate) fn default_type(&self) -> Ty {
        if self.bounds.is_empty() {
            Ty::UNIT
        } else {
            Ty::Int
        }
    }
}
