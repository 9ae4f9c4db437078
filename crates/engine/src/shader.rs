//! From a checked function to a compute shader.

use diagnostics::Diagnostic;
use hir::{Definition, FunctionId};
use monomorph::{Builder, Entry};
use spirv::{Element, Environment, Kernel, Precision, Shader, SignatureError};
use types::{CheckedProgram, Db, FnRef, Ty};

use crate::compiler::MiddleEnd;
use crate::{Compiler, Stop, Unit};

impl Compiler {
    /// Compiles a function as a kernel. Nothing runs, and no module changes.
    ///
    /// Its constants come from the statements of `units`: a file, or the inputs that have run.
    pub fn shader(
        &self,
        program: &CheckedProgram,
        units: &[Unit],
        function: FunctionId,
        precision: Precision,
    ) -> Result<Shader, Stop> {
        units.iter().try_for_each(Unit::require_valid)?;
        let db = program.db();
        let stop = |error: Diagnostic| Stop::Error(program.report(vec![error]));
        let (params, result) = elements(db, function).map_err(|error| {
            let def = Definition::Function(function);
            stop(error.at(db.hir.name(def), db.hir.span(def)))
        })?;

        self.supervisor.run_on(program, function.module, || {
            let build = |builder: Builder| {
                let mut middle_end = MiddleEnd {
                    builder,
                    ..MiddleEnd::default()
                };
                let mut mir = mir::Program::default();
                for unit in units {
                    middle_end.build(program, &mut mir, unit.entry())?;
                }
                let args = Default::default();
                let kernel = Entry::Function(&FnRef { function, args });
                let kernel = middle_end.build(program, &mut mir, kernel)?;
                Ok((middle_end.builder, mir, kernel))
            };
            // A first build shows which structs are ever changed. The others become plain values.
            let (builder, ..) = build(Builder::default())?;
            let (_, mir, function) = build(builder.restart_with(spirv::REPRESENTATION))?;
            let kernel = Kernel {
                function,
                params,
                result,
            };
            let env = Environment {
                is_library: &|file| db.hir.is_library(file),
                precision,
            };
            spirv::compile(env, mir, &kernel).map_err(|error| stop(*error))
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
