//! A script that is compiled once, and run on any number of fresh states.

use std::fmt;
use std::sync::Arc;

use engine::Unit;
use mir::FuncId;
use types::Ty;

use crate::compilation::{Compilation, Job};
use crate::function::{FunctionRef, Named};
use crate::host_module::{CheckedHost, HostModule};
use crate::loaded::Loaded;
use crate::rust_type::{Fitting, RustType};
use crate::{Diagnostic, Engine, Error, FromScript, Function, IntoScript, Script, Signature};

/// A checked and compiled script that has not run. It is `Send` and `Sync`, and a clone is cheap.
///
/// Each [`Script`] that is made from it has its own heap and variables, and shares its code.
///
/// ```
/// let text = "let mut total = 0; fn add(n: Int) -> Int { total += n; total }";
/// let program = eldiro::Engine::new().compile("total.eld", text)?;
/// let add = program.function::<fn(i64) -> i64>("add")?;
/// let (mut first, mut second) = (program.instantiate()?, program.instantiate()?);
/// assert_eq!(add.call(&mut first, 2)?, 2);
/// assert_eq!(add.call(&mut second, 5)?, 5);
/// assert_eq!(add.call(&mut first, 1)?, 3);
/// # Ok::<(), eldiro::Error>(())
/// ```
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub(crate) engine: Engine,
    pub(crate) name: String,
    pub(crate) compilation: Compilation,
    pub(crate) host: HostModule,
    /// The top-level statements.
    pub(crate) statements: FuncId,
    warnings: Vec<Diagnostic>,
}

/// A [`Script`] whose top level has not run yet, from [`Program::instance`].
#[must_use = "the script runs only when it is started"]
pub struct ScriptBuilder {
    pub(crate) script: Script,
    /// The first step that has failed.
    pub(crate) outcome: Result<(), Error>,
}

impl Engine {
    /// Runs code on fresh state, and gives its last value. With `()` any value is dropped.
    pub fn eval<T: FromScript>(&self, code: &str) -> Result<T, Error> {
        let (rust, job) = (T::rust_type(), Job::new(self, None));
        let (program, unit) = Program::new(self, "<eval>", &job, |compilation| {
            // The Rust type settles what code such as `None` or `[]` leaves open.
            if rust != RustType::UNIT
                && !rust.has_serde()
                && let Some(ty) =
                    Fitting::new(compilation.checked.db(), &compilation.scopes, 0).translate(&rust)
            {
                compilation.checked.set_input_type(ty);
            }
            compilation.check("<eval>", code, |program, source| {
                program.add_input(source, &mut self.modules.clone())
            })
        })?;
        let compilation = &program.0.compilation;
        let it = compilation.checked.hir()[unit.module()].items.it;
        let it = it.filter(|_| rust != RustType::UNIT);
        let ty = it.map_or(Ty::UNIT, |it| compilation.checked.db().global(it));
        let schema = compilation.describe("the value", &rust, &ty)?;
        program.instantiate_after(job)?.loaded.read(it, &schema)
    }

    /// Checks a script and runs its top-level statements. Errors call it by `name`.
    pub fn load(&self, name: &str, text: &str) -> Result<Script, Error> {
        let job = Job::new(self, None);
        self.compile_in(&job, name, text)?.instantiate_after(job)
    }

    /// Checks and compiles a script, and runs none of it. Errors call it by `name`.
    pub fn compile(&self, name: &str, text: &str) -> Result<Program, Error> {
        self.compile_in(&Job::new(self, None), name, text)
    }

    pub(crate) fn compile_in(&self, job: &Job, name: &str, text: &str) -> Result<Program, Error> {
        let compiled = Program::new(self, name, job, |compilation| {
            compilation.check(name, text, |program, source| {
                program.add_file(source, &mut self.modules.clone())
            })
        });
        Ok(compiled?.0)
    }
}

impl Program {
    /// A script on fresh state, whose top-level statements have run.
    pub fn instantiate(&self) -> Result<Script, Error> {
        self.instance().start()
    }

    /// The same in steps, so that the script can be given variables before it runs.
    pub fn instance(&self) -> ScriptBuilder {
        let mut loaded = Loaded::new(self.clone(), Arc::default());
        ScriptBuilder {
            outcome: loaded.link(),
            script: Script::new(loaded),
        }
    }

    /// The top-level function of this name, if it has this signature, for every script of the program.
    /// A generic function is compiled for the types that the signature gives.
    pub fn function<S: Signature>(&self, name: &str) -> Result<Function<S>, Error> {
        let job = Job::new(&self.0.engine, None);
        let named = self
            .0
            .compilation
            .function(name, &S::function_type(), &job)?;
        Ok(Function::new(FunctionRef::OfProgram(named)))
    }

    /// The warnings about its text.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    #[inline]
    pub(crate) fn owns(&self, function: &Named) -> bool {
        Arc::ptr_eq(&function.program, &self.0.compilation.identity)
    }

    /// Runs it in such a way that no interrupt is lost since the job that compiled it.
    fn instantiate_after(&self, job: Job) -> Result<Script, Error> {
        let builder = self.instance();
        job.hand_over(&builder.script.loaded);
        builder.run_top_level()
    }

    /// `check` adds the script after the host's declarations.
    fn new(
        engine: &Engine,
        name: &str,
        job: &Job,
        check: impl FnOnce(&mut Compilation) -> Result<Unit, Error>,
    ) -> Result<(Self, Unit), Error> {
        let mut compilation = Compilation::new(engine, job);
        let host = CheckedHost::new(engine, &mut compilation)?;
        let unit = check(&mut compilation)?;
        let host = host.link(&compilation)?;
        let compiled = Compiled {
            statements: compilation.build_script(&unit)?,
            engine: engine.clone(),
            name: name.to_owned(),
            compilation,
            host,
            warnings: Diagnostic::all(unit.report()),
        };
        Ok((Self(Arc::new(compiled)), unit))
    }
}

impl ScriptBuilder {
    /// Gives a value to a variable that the engine has declared. A mistake here is an error when the
    /// script is started.
    pub fn set<T: IntoScript>(mut self, name: &str, value: T) -> Self {
        if self.outcome.is_ok() {
            self.outcome = self.script.loaded.give(name, value);
        }
        self
    }

    /// Runs the top-level statements.
    pub fn start(self) -> Result<Script, Error> {
        let mut script = self.run_top_level()?;
        // A host may keep thousands of these.
        script.loaded.instance.runtime.trim();
        Ok(script)
    }

    fn run_top_level(self) -> Result<Script, Error> {
        let mut script = self.into_script()?;
        script.loaded.run_top_level()?;
        Ok(script)
    }

    /// The script, whose top level the caller must run before anybody else gets it.
    pub(crate) fn into_script(mut self) -> Result<Script, Error> {
        self.outcome?;
        self.script.loaded.check_ready()?;
        Ok(self.script)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("name", &self.0.name)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for ScriptBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScriptBuilder").field(&self.script).finish()
    }
}
