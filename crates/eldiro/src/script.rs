//! A loaded script, across its reloads.
//!
//! A reload builds a whole new [`Loaded`] beside the old one, and swaps them only once it has run.
//! So a failed reload has nothing to undo.

use std::fmt;
use std::slice::Iter;
use std::sync::Arc;

use crate::convert::{Converted, Writer};
use crate::function::{Callee, FunctionRef};
use crate::loaded::Loaded;
use crate::rust_type::RustType;
use crate::{Diagnostic, Engine, Error, FromScript, Function, IntoScript, Signature};

/// A checked script with its own heap and variables. Dropping it frees them, and its code.
pub struct Script {
    engine: Engine,
    name: String,
    loaded: Loaded,
    /// Tells this script's [`Function`]s from those of others.
    identity: Arc<()>,
    exports: Vec<Export>,
}

/// A function that the host has asked for by name.
struct Export {
    name: String,
    ty: RustType,
    callee: Callee,
}

impl Script {
    /// The top-level function of this name, if it has this signature. A generic function is
    /// compiled for the types that the signature gives.
    pub fn function<S: Signature>(&mut self, name: &str) -> Result<Function<S>, Error> {
        let ty = S::function_type();
        let mut exports = self.exports.iter();
        let known = exports.position(|it| it.name == name && it.ty == ty);
        let index = known.unwrap_or(self.exports.len());
        if known.is_none() {
            let callee = self.loaded.function(name, &ty)?;
            self.exports.push(Export {
                name: name.to_owned(),
                ty,
                callee,
            });
        }
        Ok(Function::new(FunctionRef::Named {
            script: self.identity.clone(),
            index,
        }))
    }

    /// A copy of the value of a top-level variable.
    pub fn get<T: FromScript>(&mut self, name: &str) -> Result<T, Error> {
        let variable = self.loaded.variable(name)?;
        self.loaded.get(variable)
    }

    /// Assigns to a top-level variable, which the script must declare with `let mut`.
    pub fn set<T: IntoScript>(&mut self, name: &str, value: T) -> Result<(), Error> {
        let variable = self.loaded.variable(name)?;
        self.loaded.set(variable, value)
    }

    /// Replaces the script by a new text, with fresh variables.
    ///
    /// The new text must compile, have every function that [`function`](Self::function) has given
    /// out, and run its top-level statements. Otherwise the old script goes on as it was.
    pub fn reload(&mut self, text: &str) -> Result<(), Error> {
        let mut loaded = Loaded::compile(&self.engine, &self.name, text)?;
        let exports = self.exports.iter();
        let callees = exports.map(|export| loaded.function(&export.name, &export.ty));
        let callees = callees.collect::<Result<Vec<_>, _>>()?;
        loaded.run()?;
        for (export, callee) in self.exports.iter_mut().zip(callees) {
            export.callee = callee;
        }
        self.loaded = loaded;
        Ok(())
    }

    /// The warnings about the script's text.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.loaded.warnings
    }

    /// Frees what the script can no longer reach, and so drops its unused
    /// [`Opaque`](crate::Opaque) values now rather than when memory next runs short.
    pub fn collect_garbage(&mut self) {
        self.loaded.collect();
    }

    pub(crate) fn new(engine: Engine, name: &str, text: &str) -> Result<Self, Error> {
        let mut loaded = Loaded::compile(&engine, name, text)?;
        loaded.run()?;
        let (name, identity) = (name.to_owned(), Arc::new(()));
        Ok(Self {
            engine,
            name,
            loaded,
            identity,
            exports: Vec::new(),
        })
    }

    #[inline]
    pub(crate) fn call<R: FromScript>(
        &mut self,
        reference: &FunctionRef,
        write_args: impl FnOnce(&mut Writer<'_>, &mut Iter<'_, usize>) -> Converted<()>,
    ) -> Result<R, Error> {
        let callee = match reference {
            FunctionRef::Named { script, index } if Arc::ptr_eq(script, &self.identity) => {
                &self.exports[*index].callee
            }
            FunctionRef::Closure(callee) if self.loaded.owns(callee) => callee,
            FunctionRef::Named { .. } => {
                return Err(Error::mismatch("the function is another script's"));
            }
            FunctionRef::Closure(_) => {
                return Err(Error::mismatch(
                    "the closure is another script's, or from before a reload",
                ));
            }
        };
        self.loaded.call(callee, write_args)
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
