//! The host's side of a program: its declarations checked, and each joined to its closure or value.

mod variables;

use std::sync::Arc;

use hir::{Definition, FunctionId, FunctionKind, GlobalId, ModuleId};
use mir::schema::Schema;
use runtime::{HostFunctions, HostTypes};
use rustc_hash::FxHashMap;
use types::{CheckedProgram, Db};

pub(crate) use self::variables::HostVariable;
use crate::compilation::Compilation;
use crate::declarations::{Constant, HostText, Registered, Variable};
use crate::rust_type::RustType;
use crate::{Engine, Error};

/// What all the scripts of a program share of their host.
pub(crate) struct HostModule {
    /// Each was fitted to its declaration, and writes its result by that type whenever it succeeds.
    pub(crate) functions: Arc<HostFunctions>,
    /// By the name of the native, as are the functions.
    pub(crate) signatures: FxHashMap<String, Arc<HostSignature>>,
    pub(crate) types: Arc<HostTypes>,
    /// All of its variables, and the constants that the program mentions.
    pub(crate) variables: Vec<HostVariable>,
}

/// The type of a host function, as the script and as Rust have it.
pub(crate) struct HostSignature {
    pub(crate) schema: Arc<Schema>,
    pub(crate) ty: RustType,
}

/// An engine's declarations in a compilation, each with the registration behind it.
pub(crate) struct CheckedHost<'a> {
    engine: &'a Engine,
    pub(crate) text: String,
    functions: Vec<(FunctionId, &'a Registered)>,
    variables: Vec<(GlobalId, &'a Variable)>,
}

impl HostModule {
    /// The registration behind a variable, if that is a constant which the program mentions.
    pub(crate) fn constant(&self, id: GlobalId) -> Option<&Constant> {
        let variable = self.variables.iter().find(|it| it.id == id)?;
        variable.constant.as_ref()
    }
}

impl<'a> CheckedHost<'a> {
    /// Adds the engine's declarations to a compilation that has no script yet.
    pub(crate) fn new(engine: &'a Engine, compilation: &mut Compilation) -> Result<Self, Error> {
        let HostText {
            text,
            functions,
            variables,
        } = engine.declarations.text()?;
        let unit = compilation.check("<host>", &text, CheckedProgram::add_host)?;
        let host = unit.module();
        if unit.report().has_errors() {
            return Err(engine.declarations.error_in_text(unit.report()));
        }
        compilation.scopes = [host; 2];

        let hir = compilation.checked.hir();
        // The other functions are the defaults of fields.
        let natives = (hir.functions(host)).filter(|&it| hir[it].kind == FunctionKind::Native);
        let globals = host_variables(hir, host);
        Ok(Self {
            engine,
            text,
            functions: pair_in_written_order(hir, natives, Definition::Function, functions),
            variables: pair_in_written_order(hir, globals, Definition::Global, variables),
        })
    }

    /// Joins the declarations to Rust, for a script that has been checked and not yet built.
    pub(crate) fn link(self, compilation: &Compilation) -> Result<HostModule, Error> {
        let db = compilation.checked.db();
        let (mut functions, mut signatures) = (HostFunctions::default(), FxHashMap::default());
        for (id, Registered { function, .. }) in self.functions {
            let (what, ty) = (format!("`{}`", db.function_name(id)), function.ty.clone());
            let schema = compilation.describe(&what, &ty, &db.signature(id).ty)?;
            let path = db.function_path(id);
            functions.insert(path.clone(), (function.bind)(schema.clone()));
            signatures.insert(path.into(), Arc::new(HostSignature { schema, ty }));
        }
        Ok(HostModule {
            functions: Arc::new(functions),
            signatures,
            types: Arc::new(self.engine.declarations.host_types()),
            variables: variables::reserve(compilation, &self.variables)?,
        })
    }
}

pub(crate) fn host_variables(hir: &hir::Program, host: ModuleId) -> impl Iterator<Item = GlobalId> {
    (0..hir[host].items.globals.len()).map(move |index| GlobalId::new(host, index))
}

fn pair_in_written_order<Id: Copy, T>(
    hir: &hir::Program,
    ids: impl Iterator<Item = Id>,
    definition: fn(Id) -> Definition,
    registrations: Vec<T>,
) -> Vec<(Id, T)> {
    let mut ids = Vec::from_iter(ids);
    ids.sort_by_cached_key(|&id| hir.span(definition(id)).range.start());
    ids.into_iter().zip(registrations).collect()
}

/// The cause of a misfit, if it is that the script does not know an opaque type by its name.
pub(crate) fn unknown_opaque_type(
    db: Db<'_>,
    [script, host]: [ModuleId; 2],
    rust: &RustType,
) -> Option<String> {
    let RustType::Opaque { name, .. } = rust else {
        let mut parts = rust.parts().iter();
        return parts.find_map(|it| unknown_opaque_type(db, [script, host], it));
    };
    let declared = db
        .hir
        .find_type(host, name)
        .filter(|it| it.module() == Some(host));
    if declared.is_none() {
        return Some(format!(
            "the engine does not know `{name}`, so call `register_type::<{name}>()`"
        ));
    }
    (db.hir.find_type(script, name))
        .is_some_and(|own| Some(own) != declared)
        .then(|| format!("the script's own `{name}` hides the host's, so remove it or rename it"))
}
