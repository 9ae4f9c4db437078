//! What a running script knows of where it came from.
//!
//! A host function is given only the runtime, since its [`Script`](crate::Script) is borrowed by the
//! call. So each runtime keeps a [`Ties`], by which a [`Caller`](crate::Caller) finds the code to call
//! back, and by which a [`Function`](crate::Function) is known to belong here.

use std::sync::{Arc, Mutex, Weak};

use engine::{Executor, Module};
use runtime::Embedder;

use crate::Program;
use crate::function::{Callee, FunctionRef, Named};
use crate::interrupt::Watchlist;

pub(crate) const ANOTHER_SCRIPTS: &str = "the function is another script's";
pub(crate) const ANOTHER_PROGRAMS: &str =
    "the function is another program's, or the script has been reloaded";

pub(crate) struct Ties {
    pub(crate) program: Program,
    /// The module that the runtime has linked. It is weak so that the module can grow in place.
    pub(crate) module: Weak<Module>,
    pub(crate) version: u64,
    /// The identities of the script and of its runtime.
    pub(crate) script: Arc<Watchlist>,
    pub(crate) runtime: Arc<()>,
    /// Whether the top level has run to its end, which functions that the host names take for granted.
    pub(crate) has_started: bool,
    /// Those of earlier calls back, the outermost last.
    pub(crate) executors: Mutex<Vec<Executor>>,
}

impl Ties {
    pub(crate) fn of(embedder: Option<&Embedder>) -> &Self {
        let ties = embedder.and_then(|it| it.downcast_ref());
        ties.expect("a script's runtime is given its ties")
    }

    /// The code and the environment of a function as a value, or why it cannot be one here.
    pub(crate) fn value_of(&self, function: &FunctionRef) -> Result<(Callee, u64), &'static str> {
        match function {
            FunctionRef::Closure(closure) => {
                let environment = closure.environment_in(&self.runtime)?;
                Ok((closure.callee.clone(), environment))
            }
            FunctionRef::OfScript(export) if Arc::ptr_eq(&export.script, &self.script) => {
                self.value_of_named(&export.current())
            }
            FunctionRef::OfScript(_) => Err(ANOTHER_SCRIPTS),
            FunctionRef::OfProgram(named) => self.value_of_named(named),
        }
    }

    fn value_of_named(&self, named: &Named) -> Result<(Callee, u64), &'static str> {
        if !self.has_started {
            return Err(
                "a function cannot be used by its name until the script's top level has run",
            );
        }
        if !self.program.owns(named) {
            return Err(ANOTHER_PROGRAMS);
        }
        if named.version > self.version {
            return Err("the function was taken from the program after this call began");
        }
        let callee = Callee {
            function: named.as_value,
            ..named.callee.clone()
        };
        Ok((callee, 0))
    }
}
