//! One load of a script: its program, module and instance, and the checks between them and the host.
//!
//! A value crosses only with a [`Schema`], and there is one only for a type that has been
//! fitted to the Rust type.

#![allow(
    unsafe_code,
    reason = "this file and `convert::trusted` are the crate's boundary"
)]

use std::slice::Iter;
use std::sync::Arc;

use engine::{Compiler, Instance, Module, Source, Stop, Unit};
use hir::{Definition, FunctionId, FunctionKind, GlobalId, ModuleId, Owner};
use mir::FuncId;
use mir::schema::Schema;
use types::{Addition, Args, CheckedProgram, FnRef, Ty};

use crate::convert::{Converted, Writer, reader, signature, writer};
use crate::function::Callee;
use crate::rust_type::{Fitting, RustType};
use crate::{Diagnostic, Engine, Error, ErrorKind, FromScript, IntoScript};

pub(crate) struct Loaded {
    program: CheckedProgram,
    compiler: Compiler,
    module: Module,
    instance: Instance,
    /// The script's module, then the host's.
    scopes: [ModuleId; 2],
    statements: Option<FuncId>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The arguments of a call, and then its results.
    words: Vec<u64>,
    _interruptible: Arc<runtime::InterruptHandle>,
}

impl Loaded {
    pub(crate) fn compile(engine: &Engine, name: &str, text: &str) -> Result<Self, Error> {
        let mut loaded = Self::new(engine)?;
        let unit = loaded.check(name, text, |program, source| {
            program.add_file(source, &mut engine.modules.clone())
        })?;
        loaded.warnings = Diagnostic::all(unit.report());
        loaded.add(&unit)?;
        Ok(loaded)
    }

    pub(crate) fn eval<T: FromScript>(engine: &Engine, code: &str) -> Result<T, Error> {
        let mut loaded = Self::new(engine)?;
        let rust = T::rust_type();
        // The Rust type settles what code such as `None` or `[]` leaves open.
        if rust != RustType::UNIT
            && !rust.has_serde()
            && let Some(ty) = Fitting::new(loaded.program.db(), &loaded.scopes, 0).translate(&rust)
        {
            loaded.program.set_input_type(ty);
        }
        let unit = loaded.check("<eval>", code, |program, source| {
            program.add_input(source, &mut engine.modules.clone())
        })?;
        loaded.add(&unit)?;
        let it = loaded.program.hir()[unit.module()].items.it;
        let it = it.filter(|_| rust != RustType::UNIT);
        let ty = it.map_or(Ty::UNIT, |it| loaded.program.db().global(it));
        let schema = loaded.describe("the value", &rust, &ty)?;
        loaded.run()?;
        loaded.read(it, &schema)
    }

    /// Runs the top-level statements.
    pub(crate) fn run(&mut self) -> Result<(), Error> {
        let Some(statements) = self.statements.take() else {
            return Ok(());
        };
        // SAFETY: the module is the instance's own, and this is its only script.
        let outcome = unsafe { self.instance.call(&self.module, statements, &[], &mut []) };
        outcome.map_err(|failure| self.error(&failure))
    }

    pub(crate) fn function(&mut self, name: &str, rust: &RustType) -> Result<Callee, Error> {
        let db = self.program.db();
        let function = match db.hir.find_value(self.scopes[0], name) {
            Some(Definition::Function(function)) => function,
            Some(Definition::Global(_)) => {
                return Err(Error::mismatch(format!(
                    "`{name}` is a variable: take it with `get`"
                )));
            }
            _ => {
                return Err(Error::mismatch(format!(
                    "the script has no function `{name}`"
                )));
            }
        };
        let what = format!("`{name}`");
        let args = self.generics(function, rust);
        let args = args.ok_or_else(|| misfit(&what, &db.display_scheme(function), rust))?;
        let ty = db.signature(function).ty.substitute(&args);
        let schema = self.describe(&what, rust, &ty)?;
        let function = FnRef { function, args };
        let build = || (self.compiler).build_function(&self.program, &mut self.module, &function);
        let compiled = self.instance.compiling(build);
        if self.statements.is_none() {
            // The host may call it much later, and an interrupt until then is not meant for that.
            self.instance.runtime.stop_compiling();
        }
        let function = compiled.map_err(Error::from_compiler)?;
        Ok(Callee {
            function,
            environment: None,
            runtime: self.instance.runtime.identity().clone(),
            schema,
            shape: 0,
        })
    }

    pub(crate) fn owns(&self, callee: &Callee) -> bool {
        Arc::ptr_eq(&callee.runtime, self.instance.runtime.identity())
    }

    #[inline]
    pub(crate) fn call<R: FromScript>(
        &mut self,
        callee: &Callee,
        write_args: impl FnOnce(&mut Writer<'_>, &mut Iter<'_, usize>) -> Converted<()>,
    ) -> Result<R, Error> {
        let schema = &callee.schema;
        let (params, result) = signature(schema, callee.shape);
        let words = &mut self.words;
        words.clear();
        if let Some((environment, _)) = callee.environment {
            words.push(environment);
        }
        let written = self.instance.runtime.making_arguments(|allocator| {
            let mut out = writer(allocator, schema, words);
            write_args(&mut out, &mut params.iter())
        });
        written
            .inspect_err(|_| self.collect())
            .map_err(Error::of_fault)?;

        let arg_count = self.words.len();
        let width = if R::IS_WORD { 1 } else { result.width };
        self.words.resize(arg_count + width, 0);
        let (args, results) = self.words.split_at_mut(arg_count);
        // SAFETY: the arguments were written by the schema of the function's type. A host gets a
        // load only after its statements have run to their end.
        let outcome = unsafe { (self.instance).call(&self.module, callee.function, args, results) };
        if let Err(failure) = outcome {
            return Err(self.error(&failure));
        }
        let reader = reader(&self.instance.runtime, schema);
        R::decode(reader.value(result, results)).map_err(Error::of_fault)
    }

    pub(crate) fn variable(&self, name: &str) -> Result<GlobalId, Error> {
        match self.program.hir().find_value(self.scopes[0], name) {
            Some(Definition::Global(variable)) => Ok(variable),
            _ => Err(Error::mismatch(format!(
                "the script has no top-level variable `{name}`"
            ))),
        }
    }

    pub(crate) fn get<T: FromScript>(&mut self, variable: GlobalId) -> Result<T, Error> {
        let schema = self.describe_variable(variable, &T::rust_type())?;
        self.read(Some(variable), &schema)
    }

    pub(crate) fn set<T: IntoScript>(&mut self, variable: GlobalId, value: T) -> Result<(), Error> {
        let hir::Global { name, mutable, .. } = &self.program.hir()[variable];
        if !mutable {
            return Err(Error::mismatch(format!(
                "cannot set `{name}`, which is not `mut`"
            )));
        }
        let schema = self.describe_variable(variable, &T::rust_type())?;
        let (slots, mut words) = (self.slots(variable)?, Vec::new());
        let runtime = &mut self.instance.runtime;
        let written = runtime.making_arguments(|allocator| {
            let mut out = writer(allocator, &schema, &mut words);
            value.encode(&mut out, &schema.shapes[0])
        });
        if written.is_ok() {
            for (slot, word) in slots.into_iter().zip(words) {
                // SAFETY: `describe_variable` fitted `T` to the variable's type, so the words are a
                // value of it, and this loop stores them all.
                unsafe { runtime.set_global(slot, word) };
            }
        }
        runtime.collect_if_due();
        written.map_err(Error::of_fault)
    }

    pub(crate) fn collect(&mut self) {
        self.instance.runtime.collect();
    }

    /// A load that has the engine's functions and types, and no script yet.
    fn new(engine: &Engine) -> Result<Self, Error> {
        let module = Module::default();
        let instance = Instance::new(&module, &engine.options, engine.host());
        let program = CheckedProgram::new();
        let mut loaded = Self {
            _interruptible: engine.interrupt.watch(instance.runtime.interrupt_handle()),
            compiler: Compiler::new(&engine.options, instance.runtime.stop_flag().clone()),
            scopes: [program.hir().prelude(); 2],
            program,
            module,
            instance,
            statements: None,
            warnings: Vec::new(),
            words: Vec::new(),
        };
        loaded.compiler.keep_variables();
        let text = engine.declarations.text().map_err(Error::mismatch)?;
        let unit = loaded.check("<host>", &text, CheckedProgram::add_host)?;
        let host = unit.module();
        if unit.report().has_errors() {
            let stop = Stop::Error(unit.into_report());
            return Err(Error::from_stop(ErrorKind::Mismatch, stop));
        }
        loaded.scopes = [host; 2];
        for function in loaded.program.hir().functions(host) {
            // The others are the defaults of fields.
            if loaded.program.hir()[function].kind == FunctionKind::Native {
                loaded.link(engine, function)?;
            }
        }
        Ok(loaded)
    }

    fn check(
        &mut self,
        name: &str,
        text: &str,
        add: impl FnOnce(&mut CheckedProgram, Source) -> Addition + Send,
    ) -> Result<Unit, Error> {
        let (name, text) = (name.to_owned(), text.into());
        let check = || (self.compiler).check(&mut self.program, Source { name, text }, add);
        self.instance.compiling(check).map_err(Error::from_compiler)
    }

    /// Joins a declaration in the host's module to its closure.
    fn link(&mut self, engine: &Engine, function: FunctionId) -> Result<(), Error> {
        let db = self.program.db();
        let owner = match db.hir[function].owner {
            Owner::Impl(owner) => db.display(db.impl_self(owner), &[]),
            _ => String::new(),
        };
        let own_name = db.hir[function].name.to_string();
        let name = if owner.is_empty() {
            own_name.clone()
        } else {
            format!("{owner}::{own_name}")
        };
        let registered = &engine.declarations.functions[&(owner, own_name)];
        let ty = db.signature(function).ty.clone();
        let schema = self.describe(&format!("`{name}`"), &registered.ty, &ty)?;

        let function = (registered.bind)(schema);
        let path = format!("host::{name}");
        // SAFETY: `describe` fitted the closure's Rust type to this declaration, and its wrapper
        // writes the result by that schema whenever it succeeds.
        unsafe { self.instance.runtime.register(&path, function) };
        Ok(())
    }

    fn add(&mut self, unit: &Unit) -> Result<(), Error> {
        let build = || (self.compiler).build_script(&self.program, &mut self.module, unit);
        let script = self.instance.compiling(build);
        self.statements = Some(script.map_err(Error::from_compiler)?.function);
        self.scopes[0] = unit.module();
        Ok(())
    }

    /// The choice of a function's generics that gives it this type and meets their bounds.
    fn generics(&self, function: FunctionId, rust: &RustType) -> Option<Args> {
        let db = self.program.db();
        let types::Signature { generics, ty } = db.signature(function);
        let args = Fitting::new(db, &self.scopes, generics.len()).fit(rust, ty)?;
        db.meets_bounds(generics, &args).then_some(args)
    }

    fn describe_variable(&mut self, id: GlobalId, rust: &RustType) -> Result<Arc<Schema>, Error> {
        let db = self.program.db();
        self.describe(&format!("`{}`", db.hir[id].name), rust, &db.global(id))
    }

    /// Checks that the Rust type fits the concrete type of `what`.
    fn describe(&mut self, what: &str, rust: &RustType, ty: &Ty) -> Result<Arc<Schema>, Error> {
        let db = self.program.db();
        if Fitting::new(db, &self.scopes, 0).fit(rust, ty).is_none() {
            return Err(misfit(what, &db.display(ty, &[]), rust));
        }
        let schema = self.compiler.schema(&self.program, &mut self.module, ty);
        // The host makes objects of the type's layouts before any call would link them.
        let linked = self.instance.link(&self.module);
        linked.map_err(|failure| self.error(&failure))?;
        let schema =
            schema.ok_or_else(|| Error::mismatch(format!("the type of {what} has no end")))?;
        Ok(Arc::new(schema))
    }

    /// Reads a variable, or with `None` the value `()`.
    fn read<T: FromScript>(
        &self,
        variable: Option<GlobalId>,
        of: &Arc<Schema>,
    ) -> Result<T, Error> {
        let slots = variable
            .map(|it| self.slots(it))
            .transpose()?
            .unwrap_or_default();
        let runtime = &self.instance.runtime;
        let words: Vec<u64> = slots.into_iter().map(|slot| runtime.global(slot)).collect();
        T::decode(reader(runtime, of).value(&of.shapes[0], &words)).map_err(Error::of_fault)
    }

    fn slots(&self, variable: GlobalId) -> Result<Vec<mir::GlobalId>, Error> {
        let name = &self.program.hir()[variable].name;
        let slots = self.compiler.variable_words(variable);
        slots.ok_or_else(|| Error::mismatch(format!("the type of `{name}` is not known")))
    }

    #[cold]
    fn error(&mut self, failure: &runtime::Failure) -> Error {
        let limits = self.instance.runtime.limits();
        let explained = Stop::explain(&self.program, &self.module, limits, self.scopes[0], failure);
        let error = Error::from_failure(self.program.hir(), failure, explained);
        if error.kind() == ErrorKind::MemoryLimit {
            self.collect();
        }
        error
    }
}

fn misfit(what: &str, actual: &str, rust: &RustType) -> Error {
    let remark = match actual == rust.to_string() {
        true => ": two different types have one name",
        false => "",
    };
    Error::mismatch(format!(
        "{what} is `{actual}`, but the host asks for `{rust}`{remark}"
    ))
}
