//! A checked program, and the module that grows as the host asks for more of it.
//!
//! A generic function is built only once the host names its types, which may be while scripts of the
//! program are running. Each script holds the version of the module that it has linked. If any does,
//! the next version is a clone, which shares the compiled code, and each moves on between its calls.
//!
//! A value crosses only with a [`Schema`], and there is one only for a type that has been fitted to
//! the Rust type.

mod job;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use engine::{Compiler, Module, Source, Stop, Unit};
use hir::{Definition, FunctionId, GlobalId, ModuleId};
use mir::FuncId;
use mir::schema::Schema;
use rustc_hash::FxHashMap;
use types::{Addition, Args, CheckedProgram, FnRef, Ty};

pub(crate) use self::job::Job;
use crate::declarations::{CopyTypes, DeclaredTypes};
use crate::function::{Callee, Named};
use crate::host_module::{host_variables, unknown_opaque_type};
use crate::reload::Outline;
use crate::rust_type::{Fitting, RustType};
use crate::{Engine, Error};

pub(crate) struct Compilation {
    pub(crate) checked: CheckedProgram,
    /// The script's module, then the host's.
    pub(crate) scopes: [ModuleId; 2],
    pub(crate) identity: Arc<()>,
    data_types: Arc<DeclaredTypes>,
    copy_types: CopyTypes,
    /// That of the latest module, which a call reads without the lock.
    version: AtomicU64,
    growth: Mutex<Growth>,
}

struct Growth {
    compiler: Compiler,
    module: Arc<Module>,
    functions: FxHashMap<FnRef, Arc<Named>>,
    schemas: FxHashMap<Ty, Arc<Schema>>,
    outline: Option<Arc<Outline>>,
}

impl Compilation {
    /// The job covers all that is checked and built until a function is asked for.
    pub(crate) fn new(engine: &Engine, job: &Job) -> Self {
        let checked = CheckedProgram::new();
        let mut compiler = Compiler::new(&engine.options, job.flag.clone());
        compiler.set_budget(job.budget.clone());
        compiler.keep_variables();
        Self {
            scopes: [checked.hir().prelude(); 2],
            checked,
            identity: Arc::default(),
            data_types: engine.declarations.data_types().clone(),
            copy_types: engine.declarations.copy_types.clone(),
            version: AtomicU64::new(0),
            growth: Mutex::new(Growth {
                compiler,
                module: Arc::default(),
                functions: FxHashMap::default(),
                schemas: FxHashMap::default(),
                outline: None,
            }),
        }
    }

    /// Runs the front end: `add` is one of the checked program's own ways to add a text.
    pub(crate) fn check(
        &mut self,
        name: &str,
        text: &str,
        add: impl FnOnce(&mut CheckedProgram, Source) -> Addition + Send,
    ) -> Result<Unit, Error> {
        let (name, text) = (name.to_owned(), text.into());
        let growth = self
            .growth
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        growth.compile(|compiler, _| compiler.check(&mut self.checked, Source { name, text }, add))
    }

    /// Builds the top-level statements of the script, whose names the host sees from now on.
    pub(crate) fn build_script(&mut self, unit: &Unit) -> Result<FuncId, Error> {
        self.scopes[0] = unit.module();
        let script = self.grow(|growth| {
            growth.compile(|compiler, module| compiler.build_script(&self.checked, module, unit))
        });
        Ok(script?.function)
    }

    pub(crate) fn module(&self) -> Arc<Module> {
        self.lock().module.clone()
    }

    #[inline]
    pub(crate) fn version(&self) -> u64 {
        self.version.load(Relaxed)
    }

    /// The top-level function of this name, built for the Rust type.
    pub(crate) fn function(
        &self,
        name: &str,
        rust: &RustType,
        job: &Job,
    ) -> Result<Arc<Named>, Error> {
        let db = self.checked.db();
        let function = match db.hir.find_value(self.scopes[0], name) {
            Some(Definition::Function(function)) => function,
            Some(Definition::Global(_)) => {
                return Err(Error::mismatch(format!(
                    "`{name}` is a variable: take it with `get`"
                )));
            }
            _ => {
                return Err(Error::missing(format!(
                    "the script has no function `{name}`"
                )));
            }
        };
        let what = format!("`{name}`");
        let args = self.generics(function, rust);
        let args = args.ok_or_else(|| self.misfit(&what, &db.display_scheme(function), rust))?;
        let schema = self.describe(&what, rust, &db.signature(function).ty.substitute(&args))?;
        let function = FnRef { function, args };
        self.grow(|growth| {
            if let Some(known) = growth.functions.get(&function) {
                return Ok(known.clone());
            }
            growth.compiler.set_budget(job.budget.clone());
            let (direct, as_value) = growth.compile(|compiler, module| {
                let direct = compiler.build_function(&self.checked, module, &function)?;
                let as_value = compiler.build_function_value(&self.checked, module, &function)?;
                Ok((direct, as_value))
            })?;
            let named = Arc::new(Named {
                callee: Callee {
                    function: direct,
                    schema,
                    shape: 0,
                },
                as_value,
                program: self.identity.clone(),
                version: growth.module.version(),
            });
            growth.functions.insert(function, named.clone());
            Ok(named)
        })
    }

    pub(crate) fn variable(&self, name: &str) -> Result<GlobalId, Error> {
        let hir = self.checked.hir();
        let mut of_host = host_variables(hir, self.scopes[1]).map(Definition::Global);
        let own = hir.find_value(self.scopes[0], name);
        match own.or_else(|| of_host.find(|&it| hir.qualified_name(it) == name)) {
            Some(Definition::Global(variable)) => Ok(variable),
            _ => Err(Error::missing(format!(
                "the script has no top-level variable `{name}`"
            ))),
        }
    }

    /// Gives words to one of the host's variables, which must be filled before any code that is built
    /// later can read them.
    pub(crate) fn reserve(&self, variable: GlobalId) -> Vec<mir::GlobalId> {
        self.grow(|growth| {
            let module = Arc::make_mut(&mut growth.module);
            (growth.compiler).host_variable(&self.checked, module, variable)
        })
    }

    /// Where a variable's words are.
    pub(crate) fn slots(&self, variable: GlobalId) -> Result<Vec<mir::GlobalId>, Error> {
        let name = &self.checked.hir()[variable].name;
        let slots = self.lock().compiler.variable_words(variable);
        slots.ok_or_else(|| Error::mismatch(format!("the type of `{name}` is not known")))
    }

    pub(crate) fn describe_variable(
        &self,
        id: GlobalId,
        rust: &RustType,
    ) -> Result<Arc<Schema>, Error> {
        let db = self.checked.db();
        self.describe(&format!("`{}`", db.hir[id].name), rust, &db.global(id))
    }

    /// Checks that the Rust type fits the concrete type of `what`. The module gains the layouts of that
    /// type, which a script must link before it makes a value of it.
    pub(crate) fn describe(
        &self,
        what: &str,
        rust: &RustType,
        ty: &Ty,
    ) -> Result<Arc<Schema>, Error> {
        let db = self.checked.db();
        if Fitting::new(db, &self.scopes, 0).fit(rust, ty).is_none() {
            return Err(self.misfit(what, &db.display(ty, &[]), rust));
        }
        self.copy_types.check_loans(rust).map_err(Error::mismatch)?;
        let schema = self.grow(|growth| {
            if let Some(known) = growth.schemas.get(ty) {
                return Ok(known.clone());
            }
            let module = Arc::make_mut(&mut growth.module);
            let schema = growth.compiler.schema(&self.checked, module, ty);
            let endless = || Error::mismatch(format!("the type of {what} has no end"));
            let schema = Arc::new(schema.ok_or_else(endless)?);
            growth.schemas.insert(ty.clone(), schema.clone());
            Ok::<_, Error>(schema)
        })?;
        if rust.has_serde() {
            self.data_types.check(what, rust, &schema)?;
        }
        Ok(schema)
    }

    /// The schema of `fn()`, which the top-level statements are.
    pub(crate) fn describe_statements(&self) -> Result<Arc<Schema>, Error> {
        let ty = Ty::Fn([Ty::UNIT].into_iter().collect());
        self.describe(
            "the top level",
            &RustType::Function(vec![RustType::UNIT]),
            &ty,
        )
    }

    /// The module gains the layouts of all the variables' types, as for [`describe`](Self::describe).
    pub(crate) fn outline(&self, job: &Job) -> Result<Arc<Outline>, Error> {
        self.grow(|growth| {
            if let Some(known) = &growth.outline {
                return Ok(known.clone());
            }
            growth.compiler.set_budget(job.budget.clone());
            let outline =
                growth.compile(|compiler, module| Outline::new(&self.checked, compiler, module))?;
            Ok(growth.outline.insert(Arc::new(outline)).clone())
        })
    }

    /// The choice of a function's generics that gives it this type and meets their bounds.
    fn generics(&self, function: FunctionId, rust: &RustType) -> Option<Args> {
        let db = self.checked.db();
        let types::Signature { generics, ty } = db.signature(function);
        let mut rust = rust.clone();
        // A serde type that the engine has not declared may be the script's own.
        _ = self.data_types.look_up(&mut rust);
        let args = Fitting::new(db, &self.scopes, generics.len()).fit(&rust, ty)?;
        db.meets_bounds(generics, &args).then_some(args)
    }

    fn misfit(&self, what: &str, actual: &str, rust: &RustType) -> Error {
        let cause = unknown_opaque_type(self.checked.db(), self.scopes, rust).or_else(|| {
            (actual == rust.to_string()).then(|| "two different types have one name".to_owned())
        });
        let remark = cause.map_or(String::new(), |it| format!(": {it}"));
        Error::mismatch(format!(
            "{what} is `{actual}`, but the host asks for `{rust}`{remark}"
        ))
    }

    fn grow<T>(&self, append: impl FnOnce(&mut Growth) -> T) -> T {
        let mut growth = self.lock();
        let result = append(&mut growth);
        self.version.store(growth.module.version(), Relaxed);
        result
    }

    /// A step of the compiler that fails leaves all as it was, so a poisoned lock is no harm.
    fn lock(&self) -> MutexGuard<'_, Growth> {
        self.growth.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Growth {
    /// Runs a step of the compiler, which its job may stop.
    fn compile<T>(
        &mut self,
        step: impl FnOnce(&mut Compiler, &mut Module) -> Result<T, Stop>,
    ) -> Result<T, Error> {
        let compiled = step(&mut self.compiler, Arc::make_mut(&mut self.module));
        compiled.map_err(Error::from_compiler)
    }
}
