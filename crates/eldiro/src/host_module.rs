//! The host's side of a program: its declarations checked, and each joined to its closure.

use std::sync::Arc;

use engine::Stop;
use hir::{FunctionId, FunctionKind, Owner};
use mir::schema::Schema;
use runtime::HostFunctions;
use rustc_hash::FxHashMap;
use types::CheckedProgram;

use crate::compilation::Compilation;
use crate::loaded::Loaded;
use crate::rust_type::RustType;
use crate::{Engine, Error, ErrorKind, IntoScript};

/// What all the scripts of a program share of their host.
pub(crate) struct HostModule {
    /// Each was fitted to its declaration, and writes its result by that type whenever it succeeds.
    pub(crate) functions: Arc<HostFunctions>,
    /// By the name of the native, as are the functions.
    pub(crate) signatures: FxHashMap<String, HostSignature>,
}

/// The type of a host function, as the script and as Rust have it.
pub(crate) struct HostSignature {
    pub(crate) schema: Arc<Schema>,
    pub(crate) ty: RustType,
}

impl HostModule {
    /// Adds the engine's declarations to a compilation that has no script yet.
    pub(crate) fn new(engine: &Engine, compilation: &mut Compilation) -> Result<Self, Error> {
        let text = engine.declarations.text().map_err(Error::mismatch)?;
        let unit = compilation.check("<host>", &text, CheckedProgram::add_host)?;
        let host = unit.module();
        if unit.report().has_errors() {
            let stop = Stop::Error(unit.into_report());
            return Err(Error::from_stop(ErrorKind::Mismatch, stop));
        }
        compilation.scopes = [host; 2];
        let (mut functions, mut signatures) = (HostFunctions::default(), FxHashMap::default());
        let db = compilation.checked.db();
        // The others are the defaults of fields.
        let is_native = |&function: &FunctionId| db.hir[function].kind == FunctionKind::Native;
        for function in db.hir.functions(host).filter(is_native) {
            let owner = match db.hir[function].owner {
                Owner::Impl(owner) => db.display(db.impl_self(owner), &[]),
                _ => String::new(),
            };
            let own_name = db.hir[function].name.to_string();
            let name = match owner.is_empty() {
                true => own_name.clone(),
                false => format!("{owner}::{own_name}"),
            };
            let registered = &engine.declarations.functions[&(owner, own_name)];
            let ty = registered.ty.clone();
            let schema =
                compilation.describe(&format!("`{name}`"), &ty, &db.signature(function).ty)?;
            let path = format!("host::{name}");
            functions.insert(path.as_str().into(), (registered.bind)(schema.clone()));
            signatures.insert(path, HostSignature { schema, ty });
        }
        Ok(Self {
            functions: Arc::new(functions),
            signatures,
        })
    }
}

impl Loaded {
    /// Sets a variable that the host has declared, before the top level runs.
    pub(crate) fn give<T: IntoScript>(&mut self, name: &str, _value: T) -> Result<(), Error> {
        Err(Error::missing(format!(
            "the host has declared no variable `{name}`"
        )))
    }

    /// The last step before the top level runs.
    pub(crate) fn check_given(&mut self) -> Result<(), Error> {
        Ok(())
    }
}
