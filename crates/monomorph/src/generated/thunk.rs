//! The *thunks* behind function values and `dyn` values: small functions that adapt one calling
//! convention to another.
//!
//! Both kinds of value are a function's index and a `Ref`, which an indirect call passes first. A
//! closure finds its captured variables there. A named function has no such parameter, so as a value it
//! is a thunk that drops the `Ref` and makes the real call.
//!
//! For a `dyn`, the `Ref` holds the value. The thunks of all its methods get consecutive indexes, so
//! they are the *virtual method table*, and to find a method is to add to the index of the first:
//!
//! ```text
//! (n as dyn Pair).right()        %1 = new Record(n%0)
//!                                %2 = &dyn Pair::left<Int> +% 1
//!                                %3 = call *%2(%1)
//! ```

use std::sync::Arc;

use hir::VariantId;
use indexmap::IndexSet;
use mir::{FuncId, Function, Operand, Scalar};
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;
use smol_str::format_smolstr;
use types::{Args, BuiltinTrait, Db, FnRef, TraitRef, Ty};

use crate::Words;
use crate::code::Emitter;
use crate::context::Context;
use crate::debug_info::Environment;
use crate::instance::{Cause, Instance, instance_name};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum DynMethod {
    /// With the arguments of its trait, but not `Self`.
    Declared(FnRef),
    /// Appends the text that the value has inside another.
    Show,
}

impl DynMethod {
    pub(crate) fn to_string(db: Db<'_>) -> Self {
        let function = db.hir[db.lang().trait_id(BuiltinTrait::Display)].methods[0];
        let args = Args::EMPTY;
        Self::Declared(FnRef { function, args })
    }
}

/// The methods of a `dyn`, in the order of their indexes.
pub(crate) type DynMethods = Arc<IndexSet<DynMethod, FxBuildHasher>>;

impl Context<'_> {
    /// Every type can be printed, so there are methods for that too.
    pub(crate) fn dyn_methods(&mut self, object: &Ty) -> DynMethods {
        let db = self.db;
        let methods = self.dyn_methods.entry(object.clone()).or_insert_with(|| {
            let declared =
                db.traits_of_dyn(object)
                    .into_iter()
                    .flat_map(|TraitRef { id, args }| {
                        let methods = db.hir[id].methods.iter();
                        methods.map(move |&function| FnRef {
                            function,
                            args: args.clone(),
                        })
                    });
            let methods = declared.map(DynMethod::Declared).chain([DynMethod::Show]);
            Arc::new(methods.collect())
        });
        Arc::clone(methods)
    }

    pub(crate) fn build_dyn_methods(&mut self, first: FuncId, ty: &Ty, of: &Ty, cause: Cause) {
        for (method, index) in self.dyn_methods(of).iter().zip(first.0..) {
            let mut out = Emitter::new(self, cause);
            out.note_target(of, (index - first.0) as usize, FuncId(index));
            self.program[FuncId(index)] = out.dyn_method(ty, method);
        }
    }
}

impl Emitter<'_, '_> {
    pub(crate) fn make_dyn(&mut self, ty: &Ty, object: &Ty, value: &[Operand]) -> Words {
        if ty == object {
            return value.into();
        }
        let methods = self.request(Instance::Methods(ty.clone(), object.clone()));
        smallvec![Operand::Function(methods), self.pack(value)]
    }

    pub(crate) fn function_value(mut self, callee: &FnRef, param_count: usize) -> Function {
        self.param_word(Scalar::Ref);
        indirect(self.forward("value ", callee, param_count))
    }

    /// Finishes a function that takes the first parameters of the callee and passes them on, and names
    /// it after that.
    pub(crate) fn forward(mut self, prefix: &str, callee: &FnRef, param_count: usize) -> Function {
        let db = self.ctx.db;
        let params = &db.signature(callee.function).params()[..param_count];
        let given = self.params(params, &callee.args).into_iter().map(Some);
        let value = self.call_with_defaults(callee, given.collect());
        let result = self.result_of(callee);
        let name = format!("{prefix}{}", db.function_name(callee.function));
        self.finish(instance_name(db, &name, &callee.args), &result, value)
    }

    pub(crate) fn constructor(mut self, variant: VariantId, ty: &Ty) -> Function {
        let db = self.ctx.db;
        self.param_word(Scalar::Ref);
        let fields = self.params(db.fields(variant), ty.args());
        let value = self.construct(ty, variant.index as usize, &fields);
        let name = format!("value {}", db.hir[variant].name);
        indirect(self.finish(instance_name(db, &name, ty.args()), ty, value))
    }

    fn dyn_method(mut self, ty: &Ty, method: &DynMethod) -> Function {
        let db = self.ctx.db;
        let (packed, scalars) = (self.param_word(Scalar::Ref), self.ctx.scalars(ty));
        self.note_environment(|| Environment::Dyn(ty.clone()));
        let DynMethod::Declared(FnRef { function, args }) = method else {
            let pieces = self.param_word(Scalar::Ref);
            let value = self.unpack(packed, &scalars);
            self.show(ty, &value, pieces);
            let name = instance_name(db, "dyn show", std::slice::from_ref(ty));
            return indirect(self.finish(name, &Ty::UNIT, Words::new()));
        };
        let (function, generics) = (
            *function,
            Args::from_iter([ty].into_iter().chain(&**args).cloned()),
        );
        let signature = db.signature(function);
        let mut args = self.params(&signature.params()[1..], &generics);
        args.insert(0, self.unpack(packed, &scalars));
        let name = format_smolstr!("dyn {}", db.function_name(function));
        let name = instance_name(db, &name, &generics);
        let callee = FnRef {
            function,
            args: generics,
        };
        let value = self.call(&callee, &args);
        indirect(self.finish(name, &signature.result().substitute(&callee.args), value))
    }
}

fn indirect(function: Function) -> Function {
    Function {
        is_address_taken: true,
        ..function
    }
}
