//! Calls, once it is known what they run.
//!
//! Here every type is concrete, so the method of a trait is found at compile time, which is *static
//! dispatch*. With `T` chosen to be `Point`, `x.to_string()` is a direct call of `Point`'s own method,
//! or else of the code that is generated for it. Only a `dyn` and a function value need an indirect call.

use hir::{FunctionId, FunctionKind};
use mir::{BinaryOp, Callee, FuncId, Intrinsic, Native, NativeDecl, Operand, StmtKind, Subject};
use smallvec::smallvec;
use types::{BuiltinTrait, Dispatch, FnRef, Ty};

use crate::Words;
use crate::code::{Emitter, Structured, words};
use crate::error::Error;
use crate::generated::DynMethod;
use crate::instance::Instance;

impl Emitter<'_, '_> {
    /// Calls a function or method at concrete types.
    pub(crate) fn call(&mut self, callee: &FnRef, args: &[Words]) -> Words {
        let (db, result) = (self.ctx.db, self.result_of(callee));
        if self.is_dead() {
            return self.zeros(&result);
        }
        match db.resolve(callee).expect("a checked call has a target") {
            Dispatch::Function(function) if let Some(ty) = self.changed_value_type(&function) => {
                let (method, ty) = (db.hir[function.function].name.clone(), db.display(&ty, &[]));
                self.report(Error::LostChange { method, ty });
                self.zeros(&result)
            }
            Dispatch::Function(function)
                if db.hir[function.function].kind == FunctionKind::Native =>
            {
                self.call_bodiless(&function, args, &result)
            }
            Dispatch::Function(function) => {
                self.call_instance(Instance::Function(function), &args.concat(), &result)
            }
            Dispatch::Builtin(builtin) => self.call_builtin(builtin, &callee.args[0], args),
            Dispatch::Dynamic => {
                let method = DynMethod::Declared(FnRef {
                    function: callee.function,
                    args: callee.args[1..].iter().cloned().collect(),
                });
                self.call_dyn(&callee.args[0], method, &args.concat(), &result)
            }
        }
    }

    /// Like [`call`](Self::call), where the first argument is a copy that no other code has seen.
    pub(crate) fn call_on_copy(&mut self, callee: &FnRef, args: &[Words]) -> Words {
        match self.ctx.db.resolve(callee) {
            Some(Dispatch::Function(function)) if self.changed_value_type(&function).is_some() => {
                self.call_bodiless(&function, args, &self.result_of(callee))
            }
            _ => self.call(callee, args),
        }
    }

    /// The `Copy` type of the host's that a function changes. Many variables may share the object that
    /// holds such a value, so the function may be run only on a new one.
    fn changed_value_type(&self, function: &FnRef) -> Option<Ty> {
        let db = self.ctx.db;
        if !db.changes_host_object(function) {
            return None;
        }
        let ty = &db.signature(function.function).params()[0];
        db.copier(ty).map(|_| ty.clone())
    }

    /// Like [`call`](Self::call), but first evaluates the default of each parameter that has no value.
    pub(crate) fn call_with_defaults(
        &mut self,
        callee: &FnRef,
        given: Vec<Option<Words>>,
    ) -> Words {
        let args = self.with_defaults(callee, given);
        self.call(callee, &args)
    }

    pub(crate) fn with_defaults(
        &mut self,
        callee: &FnRef,
        given: Vec<Option<Words>>,
    ) -> Vec<Words> {
        let (params, mut given) = (&self.ctx.db.hir[callee.function].params, given.into_iter());
        Vec::from_iter(params.iter().map(|param| {
            given
                .next()
                .flatten()
                .unwrap_or_else(|| self.default_value(param.default, &callee.args))
        }))
    }

    /// Evaluates the default of a parameter or a field, for the type arguments of its function or type.
    pub(crate) fn default_value(
        &mut self,
        default: Option<FunctionId>,
        owner_args: &[Ty],
    ) -> Words {
        let function = default.expect("only what has a default is left out");
        // The generics that were inferred come last, and a default has none of them.
        let count = self.ctx.db.signature(function).generics.len();
        let args = owner_args[..count].iter().cloned().collect();
        self.call(&FnRef { function, args }, &[])
    }

    pub(crate) fn result_of(&self, callee: &FnRef) -> Ty {
        let signature = self.ctx.db.signature(callee.function);
        signature.result().substitute(&callee.args)
    }

    /// Calls a function that the library defines for a built-in type, such as `_slice`.
    pub(crate) fn call_library(&mut self, ty: &Ty, name: &str, args: &[Operand]) -> Words {
        let method = self.library_method(ty, name);
        self.call(&method, &[args.into()])
    }

    pub(crate) fn library_method(&self, ty: &Ty, name: &str) -> FnRef {
        let method = self.ctx.db.library_method(ty, name);
        method.expect("the library defines every function that generated code calls")
    }

    pub(crate) fn call_instance(&mut self, of: Instance, args: &[Operand], result: &Ty) -> Words {
        let function = self.request(of);
        self.call_words(Callee::Direct(function), args, result)
    }

    pub(crate) fn request(&mut self, instance: Instance) -> FuncId {
        let cause = self.cause();
        self.ctx.request(instance, cause)
    }

    /// Calls a method of a `dyn`, whose two words come first in `args`.
    pub(crate) fn call_dyn(
        &mut self,
        object: &Ty,
        method: DynMethod,
        args: &[Operand],
        result: &Ty,
    ) -> Words {
        let offset = self.ctx.dyn_methods(object).get_index_of(&method);
        let offset = offset.expect("a `dyn` has every method of its traits");
        let function = match offset {
            0 => args[0],
            offset => self.binary(BinaryOp::WrappingAdd, args[0], Operand::Int(offset as i64)),
        };
        let name = match method {
            DynMethod::Declared(method) => self.ctx.db.function_name(method.function),
            DynMethod::Show => "show".into(),
        };
        let subject = self
            .keeps_debug_info()
            .then(|| Subject::Method(name).into());
        self.about(subject, |this| {
            this.call_indirect((object, offset), function, &args[1..], result)
        })
    }

    pub(crate) fn call_native(&mut self, native: Native, args: &[Operand], result: &Ty) -> Words {
        self.call_by_path(native.path(), &[], args, result)
    }

    /// Calls a function of the runtime or of the host.
    fn call_by_path(&mut self, path: &str, types: &[Ty], args: &[Operand], result: &Ty) -> Words {
        let is_collection = matches!(result, Ty::List(_) | Ty::Bytes | Ty::Map(_) | Ty::Set(_));
        let result_layout = is_collection.then(|| self.ctx.collection_layout(result));
        let native = Native::find(path);
        let native = NativeDecl {
            name: path.into(),
            native,
            params: self.code.scalars_of(args).to_vec(),
            results: self.ctx.scalars(result).to_vec(),
            result_layout: result_layout.map(|layout| self.ctx.layout(layout)),
            schema: native.and_then(|native| self.schema_for(native, types)),
        };
        let native = self.ctx.native(native);
        self.call_words(Callee::Native(native), args, result)
    }

    pub(crate) fn call_words(&mut self, callee: Callee, args: &[Operand], result: &Ty) -> Words {
        let dests = self.locals(result);
        self.emit(StmtKind::Call {
            dests: dests.to_vec(),
            callee,
            args: args.to_vec(),
        });
        words(&dests)
    }

    /// Calls a function that the library or the host declares without a body.
    fn call_bodiless(&mut self, function: &FnRef, args: &[Words], result: &Ty) -> Words {
        let path = self.ctx.db.function_path(function.function);
        let args = args.concat();
        if let Some(intrinsic) = Intrinsic::find(&path) {
            return self.intrinsic(intrinsic, function, &args, result);
        }
        if !self.ctx.db.signature(function.function).diverges() {
            return self.call_by_path(&path, &function.args, &args, result);
        }
        self.call_by_path(&path, &function.args, &args, &Ty::UNIT);
        self.unreachable();
        self.zeros(result)
    }

    /// The method of a built-in trait, on a type that has not written its own.
    fn call_builtin(&mut self, builtin: BuiltinTrait, ty: &Ty, args: &[Words]) -> Words {
        match builtin {
            BuiltinTrait::Display => smallvec![self.text(ty, &args[0])],
            BuiltinTrait::Ord => smallvec![self.compare(ty, &args[0], &args[1])],
            BuiltinTrait::Neg => self.negate(ty, &args[0]),
            _ => self.arithmetic(builtin, ty, &args[0], &args[1]),
        }
    }
}
