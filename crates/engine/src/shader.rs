//! From a checked function to a compute shader.

use diagnostics::Diagnostic;
use hir::{Definition, FunctionId};
use monomorph::Entry;
use spirv::{Element, Environment, Kernel, Precision, Shader, SignatureError};
use types::{Db, FnRef, Ty};

use crate::compiler::Compiler;
use crate::stop::report;
use crate::{Session, Stop, Unit};

impl Session {
    /// Compiles a function as a kernel. Nothing runs, and the session is untouched.
    ///
    /// Its constants come from the statements of `units`: a file, or the inputs that have run.
    pub fn shader(
        &self,
        units: &[Unit],
        function: FunctionId,
        precision: Precision,
    ) -> Result<Shader, Stop> {
        units.iter().try_for_each(Unit::require_valid)?;
        let db = self.db();
        let stop = |error: Diagnostic| Stop::Error(report(db.hir, vec![error]));
        let (params, result) = elements(db, function).map_err(|error| {
            let def = Definition::Function(function);
            stop(error.at(db.hir.name(def), db.hir.span(def)))
        })?;

        self.guard(function.module, || {
            let build = |compiler: &mut Compiler| {
                for unit in units {
                    compiler.build(db, unit.entry())?;
                }
                let args = Default::default();
                compiler.build(db, Entry::Function(&FnRef { function, args }))
            };
            // A first build shows which structs are ever changed. The others become plain values.
            let [mut first, mut compiler] = [false; 2].map(Compiler::new);
            build(&mut first)?;
            compiler.builder = first.builder.avoiding_heap();
            let kernel = Kernel {
                function: build(&mut compiler)?,
                params,
                result,
            };
            let env = Environment {
                is_library: &|file| db.hir.is_library(file),
                precision,
            };
            spirv::compile(env, compiler.program, &kernel).map_err(|error| stop(*error))
        })
    }
}

/// What the input buffers and the output buffer hold.
fn elements(db: Db<'_>, function: FunctionId) -> Result<(Vec<Element>, Element), SignatureError> {
    let signature = db.signature(function);
    if !signature.generics.is_empty() {
        return Err(SignatureError::Generic);
    }
    let element = |ty: &Ty| match ty {
        Ty::Int => Ok(Element::Int),
        Ty::Float => Ok(Element::Float),
        Ty::Bool => Ok(Element::Bool),
        _ => Err(db.display(ty, &[])),
    };
    let params: Result<_, _> = signature.params().iter().map(element).collect();
    let params = params.map_err(|ty| SignatureError::Param { ty })?;
    let result = element(signature.result()).map_err(|ty| SignatureError::Result { ty })?;
    Ok((params, result))
}
