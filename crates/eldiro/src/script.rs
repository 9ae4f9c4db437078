//! A script, across its reloads, and the functions that the host has asked it for.

#![allow(
    unsafe_code,
    reason = "a handle is checked here before its code is called"
)]

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use crate::arguments::{Arguments, Pass};
use crate::compilation::Job;
use crate::function::{Callee, Export, FunctionRef, Named};
use crate::loaded::Loaded;
use crate::loan::Loans;
use crate::ties::{ANOTHER_PROGRAMS, ANOTHER_SCRIPTS};
use crate::{Diagnostic, Error, FromScript, Function, IntoScript, Run, Signature};

/// A running [`Program`](crate::Program), with its own heap and variables. Dropping it frees them.
pub struct Script {
    pub(crate) loaded: Loaded,
    /// A place is used again once the host has dropped every handle to it.
    exports: Vec<(Weak<Export>, Callee)>,
}

/// The code that each export is to have after a reload.
pub(crate) struct Rebinding(Vec<(Arc<Export>, Arc<Named>)>);

impl Script {
    /// The top-level function of this name, if it has this signature. A generic function is
    /// compiled for the types that the signature gives.
    ///
    /// For a function that a script may leave out, see [`Error::is_missing`].
    pub fn function<S: Signature>(&mut self, name: &str) -> Result<Function<S>, Error> {
        let ty = S::function_type();
        let known = self
            .held_exports()
            .find(|it| it.name == name && it.ty == ty);
        if let Some(export) = known {
            return Ok(Function::new(FunctionRef::OfScript(export)));
        }
        let job = self.new_job();
        let named = self.loaded.grow(|it| it.function(name, &ty, &job))?;
        let free = self.exports.iter().position(|it| it.0.strong_count() == 0);
        let export = Arc::new(Export {
            script: self.loaded.script.clone(),
            index: free.unwrap_or(self.exports.len()),
            current: Mutex::new(named.clone()),
            name: name.to_owned(),
            ty,
        });
        let entry = (Arc::downgrade(&export), named.callee.clone());
        match free {
            Some(index) => self.exports[index] = entry,
            None => self.exports.push(entry),
        }
        Ok(Function::new(FunctionRef::OfScript(export)))
    }

    /// A copy of the value of a top-level variable.
    pub fn get<T: FromScript>(&mut self, name: &str) -> Result<T, Error> {
        let variable = self.loaded.program.0.compilation.variable(name)?;
        self.loaded.get(variable)
    }

    /// Assigns to a top-level variable, which the script must declare with `let mut`.
    pub fn set<T: IntoScript>(&mut self, name: &str, value: T) -> Result<(), Error> {
        let compilation = &self.loaded.program.0.compilation;
        let variable = compilation.variable(name)?;
        if !compilation.checked.hir()[variable].mutable {
            return Err(Error::mismatch(format!(
                "cannot set `{name}`, which is not `mut`"
            )));
        }
        self.loaded.set(variable, value)
    }

    /// The warnings about the script's text.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.loaded.program.warnings()
    }

    /// Frees what the script can no longer reach, and so drops its unused
    /// [`Opaque`](crate::Opaque) values now rather than when memory next runs short.
    pub fn collect_garbage(&mut self) {
        self.loaded.collect();
    }

    pub(crate) fn new(loaded: Loaded) -> Self {
        Self {
            loaded,
            exports: Vec::new(),
        }
    }

    /// A load of another text, to replace this one.
    pub(crate) fn compile_next(&self, text: &str) -> Result<Loaded, Error> {
        let (old, job) = (&self.loaded.program.0, self.new_job());
        let program = old.engine.compile_in(&job, &old.name, text)?;
        let next = Loaded::new(program, self.loaded.script.clone());
        job.hand_over(&next);
        Ok(next)
    }

    /// Finds, in the load that is to replace this one, each function that the host still holds.
    pub(crate) fn rebind(&self, next: &mut Loaded) -> Result<Rebinding, Error> {
        next.grow(|compilation| {
            let find = |export: Arc<Export>| {
                let named = compilation.function(&export.name, &export.ty, &self.new_job());
                Ok((export, named.map_err(Error::of_held_function)?))
            };
            self.held_exports().map(find).collect::<Result<_, _>>()
        })
        .map(Rebinding)
    }

    /// Goes on with another load, whose top level has run.
    pub(crate) fn replace(&mut self, next: Loaded, rebinding: Rebinding) {
        for (export, named) in rebinding.0 {
            *export.current() = named.clone();
            self.exports[export.index].1 = named.callee.clone();
        }
        self.loaded = next;
    }

    #[inline(always)]
    pub(crate) fn call<R: FromScript>(
        &mut self,
        function: &FunctionRef,
        arguments: Arguments<impl Pass>,
    ) -> Result<R, Error> {
        let target = find(&self.loaded, &self.exports, function)?;
        // SAFETY: `find` has checked the handle, and a host gets a script only once it has started.
        unsafe { self.loaded.call(target, arguments) }
    }

    pub(crate) fn start<R: FromScript>(
        &mut self,
        function: &FunctionRef,
        arguments: Arguments<impl Pass>,
    ) -> Result<Run<R>, Error> {
        let target = find(&self.loaded, &self.exports, function)?;
        let mut loans = Loans::default();
        // SAFETY: as for `call`, and the loans are closed below or dropped.
        let progress = unsafe { (self.loaded).start(target, arguments, &mut loans)? };
        Ok(Run::new(&self.loaded, target.0, progress, loans.close()))
    }

    fn new_job(&self) -> Job {
        Job::new(&self.loaded.program.0.engine, Some(&self.loaded.script))
    }

    pub(crate) fn owns(&self, function: &FunctionRef) -> bool {
        find(&self.loaded, &self.exports, function).is_ok()
    }

    fn held_exports(&self) -> impl Iterator<Item = Arc<Export>> {
        self.exports.iter().filter_map(|it| it.0.upgrade())
    }
}

/// The code of a handle and, for a closure, its environment.
#[inline(always)]
fn find<'a>(
    loaded: &Loaded,
    exports: &'a [(Weak<Export>, Callee)],
    function: &'a FunctionRef,
) -> Result<(&'a Callee, Option<u64>), Error> {
    let found = match function {
        FunctionRef::OfScript(export) if Arc::ptr_eq(&export.script, &loaded.script) => {
            Ok((&exports[export.index].1, None))
        }
        FunctionRef::OfScript(_) => Err(ANOTHER_SCRIPTS),
        FunctionRef::OfProgram(named) if loaded.program.owns(named) => Ok((&named.callee, None)),
        FunctionRef::OfProgram(_) => Err(ANOTHER_PROGRAMS),
        FunctionRef::Closure(closure) => {
            let environment = closure.environment_in(loaded.instance.runtime.identity());
            environment.map(|word| (&closure.callee, Some(word)))
        }
    };
    found.map_err(Error::mismatch)
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script")
            .field("name", &self.loaded.program.0.name)
            .finish_non_exhaustive()
    }
}
