//! The questions that can be asked about a checked program.

use std::sync::{Arc, OnceLock};

use hir::{BodyId, FunctionId, GlobalId, ImplId, ModuleId, Owner, Program, VariantId};
use rustc_hash::FxHashMap;

use crate::schedule::check_signed;
use crate::signature::Scope;
use crate::store::{ModuleTypes, OpenGlobal};
use crate::{Args, BodyTypes, Generic, Initializer, Lang, Signature, Ty, Types};

/// A program together with its types.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    pub hir: &'a Program,
    pub(crate) types: &'a Types,
}

impl<'a> Db<'a> {
    pub fn lang(self) -> &'a Lang {
        &self.types.lang
    }

    pub fn signature(self, function: FunctionId) -> &'a Signature {
        self.signature_cell(function)
            .get_or_init(|| self.written_signature(function))
    }

    /// The side tables of a body. One of the library is checked when first asked for.
    pub fn body(self, body: BodyId) -> &'a BodyTypes {
        self.body_cell(body).get_or_init(|| {
            let checked = check_signed(self, body).bodies.pop();
            checked.map(|(_, types)| types).unwrap_or_default()
        })
    }

    /// The types of a variant's fields, in terms of its struct's or enum's generics.
    pub fn fields(self, variant: VariantId) -> &'a Args {
        let adt = variant.adt;
        let variants = self.module(adt.module).fields[adt.index as usize].get_or_init(|| {
            let (db, scope) = (&self.hir[adt.module].items.db, Scope::starting_at(0));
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
        self.module(id.module).impl_types[id.index as usize].get_or_init(|| {
            Scope::starting_at(0).lower_item(&self.hir[id.module].items.db, self.hir[id].self_ty)
        })
    }

    /// The type of a top-level variable. While it waits, its open parts have their defaults.
    pub fn global(self, global: GlobalId) -> Ty {
        if let Some(open) = self.types.open.get(&global) {
            return open.ty.substitute(&open.args());
        }
        match (self.global_cell(global).get(), self.hir[global].ty) {
            (Some(inferred), _) => inferred.clone(),
            (None, Some(written)) => {
                Scope::starting_at(0).lower_item(&self.hir[global.module].items.db, written)
            }
            (None, None) => Ty::Error,
        }
    }

    /// For a REPL variable that still waits, the value to evaluate afresh where it is displayed.
    pub fn waiting(self, global: GlobalId) -> Option<Initializer> {
        self.open_global(global).map(|open| Initializer {
            global,
            value: open.value,
            args: open.args(),
        })
    }

    /// The function of this name that a trait or an `impl` has written in it.
    pub(crate) fn method_named(self, owner: Owner, name: &str) -> Option<FunctionId> {
        let module = match owner {
            Owner::Trait(id) => id.module,
            Owner::Impl(id) => id.module,
            Owner::Module | Owner::Block => return None,
        };
        let methods = self.module(module).methods.get_or_init(|| {
            let mut methods = FxHashMap::default();
            for (index, function) in self.hir[module].items.functions.iter().enumerate() {
                if matches!(function.owner, Owner::Trait(_) | Owner::Impl(_)) {
                    let key = (function.owner, function.name.clone());
                    methods.entry(key).or_insert(FunctionId::new(module, index));
                }
            }
            methods
        });
        methods.get(&(owner, name.into())).copied()
    }

    /// Whether a variable's type is neither written nor inferred yet.
    pub(crate) fn is_undecided(self, global: GlobalId) -> bool {
        self.hir[global].ty.is_none()
            && self.global_cell(global).get().is_none()
            && !self.types.open.contains_key(&global)
    }

    pub(crate) fn open_global(self, global: GlobalId) -> Option<&'a OpenGlobal> {
        let open = self.types.open.get(&global);
        open.filter(|open| open.fixed.is_none())
    }

    pub(crate) fn module(self, module: ModuleId) -> &'a ModuleTypes {
        self.types.modules[module.index()].get_or_init(|| ModuleTypes::new(&self.hir[module].items))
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

impl OpenGlobal {
    pub(crate) fn args(&self) -> Args {
        let defaults = || self.generics.iter().map(Generic::default_type).collect();
        self.fixed.clone().unwrap_or_else(defaults)
    }
}

impl Generic {
    /// What the parameter stands for when nothing says.
    pub(crate) fn default_type(&self) -> Ty {
        if self.bounds.is_empty() {
            Ty::UNIT
        } else {
            Ty::Int
        }
    }
}
