//! The host's constants and variables, which are stored in each instance before its top level runs.
//!
//! Compiled code reads them with no test, as it does a variable whose `let` has run. So a script does
//! not start until each one that its program mentions has a value. Those that it does not mention
//! cost an instance nothing, unless they are given.

use std::sync::Arc;

use diagnostics::{FileId, Span};
use hir::{Definition, GlobalId, ModuleId, Variable};
use mir::schema::Schema;
use rustc_hash::FxHashMap;

use crate::compilation::Compilation;
use crate::declarations::{self, Constant};
use crate::loaded::Loaded;
use crate::rust_type::RustType;
use crate::{Error, IntoScript};

pub(crate) struct HostVariable {
    pub(crate) id: GlobalId,
    /// With its module or its type, as in `math::PI`.
    pub(crate) name: String,
    pub(crate) constant: Option<Constant>,
    ty: RustType,
    schema: Arc<Schema>,
    words: Vec<mir::GlobalId>,
    /// A place where the program mentions it.
    mention: Option<Span>,
}

/// Gives words to each variable, and to each constant that the program mentions.
pub(super) fn reserve(
    compilation: &Compilation,
    declared: &[(GlobalId, &declarations::Variable)],
) -> Result<Vec<HostVariable>, Error> {
    if declared.is_empty() {
        return Ok(Vec::new());
    }
    let hir = compilation.checked.hir();
    let mentions = mentions(hir, compilation.scopes[1]);
    let mut variables = Vec::new();
    for &(id, variable) in declared {
        let mention = mentions.get(&id).copied();
        if mention.is_some() || variable.constant.is_none() {
            variables.push(HostVariable {
                id,
                name: hir.qualified_name(Definition::Global(id)),
                constant: variable.constant.clone(),
                ty: variable.ty.clone(),
                schema: compilation.describe_variable(id, &variable.ty)?,
                words: compilation.reserve(id),
                mention,
            });
        }
    }
    Ok(variables)
}

/// The host's variables that any code of the program names, even code that is built only later.
fn mentions(hir: &hir::Program, host: ModuleId) -> FxHashMap<GlobalId, Span> {
    let mut mentions = FxHashMap::default();
    // The library's modules come before the host's, and all others after it.
    let modules = (host.index()..hir.module_count()).map(|it| ModuleId::of_file(FileId(it as u32)));
    for body in modules.flat_map(|module| hir.bodies(module)) {
        for (expr, node) in hir.body(body).db.exprs.iter() {
            if let Some(Variable::Global(id)) = node.as_variable()
                && id.module == host
            {
                let span = || Span::new(body.module().file(), hir.source_map(body).expr(expr));
                mentions.entry(id).or_insert_with(span);
            }
        }
    }
    mentions
}

impl Loaded {
    /// Sets a variable that the host has declared, before the top level runs.
    pub(crate) fn give<T: IntoScript>(&mut self, name: &str, value: T) -> Result<(), Error> {
        let program = self.program.clone();
        let mut variables = program.0.host.variables.iter();
        let Some(variable) = variables.find(|it| it.name == name && it.constant.is_none()) else {
            return Err(Error::missing(format!(
                "cannot give a script `{name}`, which the engine has not declared with `declare_variable`"
            )));
        };
        let rust = T::rust_type();
        if rust != variable.ty {
            // It may still fit, and then by the same schema.
            (program.0.compilation).describe_variable(variable.id, &rust)?;
        }
        self.store(
            variable.id,
            &variable.words,
            &variable.schema,
            |out, shape| value.encode(out, shape),
        )
    }

    /// Stores the constants, and sees that no variable that the program mentions is left without a value.
    pub(crate) fn check_given(&mut self) -> Result<(), Error> {
        let program = self.program.clone();
        for variable in &program.0.host.variables {
            match (&variable.constant, variable.mention) {
                (Some(write), _) => {
                    self.store(variable.id, &variable.words, &variable.schema, &**write)?
                }
                (None, Some(span)) if !self.given.contains(&variable.id) => {
                    return Err(not_given(
                        program.0.compilation.checked.hir(),
                        &variable.name,
                        span,
                    ));
                }
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// Whether a top-level variable may be read, once the top level has run.
    pub(crate) fn has_value(&self, variable: GlobalId) -> bool {
        variable.module != self.program.0.compilation.scopes[1] || self.given.contains(&variable)
    }
}

fn not_given(hir: &hir::Program, name: &str, Span { file, range }: Span) -> Error {
    let line = hir.file_text(file)[..range.start().into()]
        .matches('\n')
        .count()
        + 1;
    Error::mismatch(format!(
        "`{name}` is used at {}:{line}, but has not been given a value: start the script with \
         `program.instance().set({name:?}, …).start()`",
        hir.file_name(file)
    ))
}
