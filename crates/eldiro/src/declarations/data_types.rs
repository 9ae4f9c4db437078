//! The structs and enums that a host declares, whose values are copied as they cross.
//!
//! Some are [written] in Eldiro. The others are traced from their Rust types, either because the host
//! has asked, or because a registered function takes one that is not written. Registrations may come
//! in any order, so which of those to trace is settled only when a script is compiled.

mod written;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use diagnostics::Report;
use mir::schema::Schema;

use self::written::WrittenTypes;
use super::Fault;
use super::text::doc_comment;
use crate::Error;
use crate::rust_type::RustType;
use crate::serde_bridge::declare::{Namer, Written};
use crate::serde_bridge::format::Registry;
use crate::serde_bridge::trace::{Attempt, Trace};
use crate::serde_bridge::{SerdeType, compare};

#[derive(Clone, Default)]
pub(super) struct DataTypes {
    written: WrittenTypes,
    /// By the name of the Rust type, as are the mentions.
    registered: BTreeMap<&'static str, RegisteredType>,
    mentioned: BTreeMap<&'static str, Attempt>,
    /// Clones of an engine share this until one of them changes.
    declared: Arc<OnceLock<Arc<DeclaredTypes>>>,
}

#[derive(Clone)]
struct RegisteredType {
    trace: Arc<Trace>,
    doc: String,
}

/// What all of an engine's registrations come to.
pub(crate) struct DeclaredTypes {
    written: Written,
    registry: Registry,
    /// The text of each traced type, by its name in scripts.
    traced: Result<BTreeMap<String, String>, Fault>,
}

impl DataTypes {
    pub(super) fn add_text(&mut self, text: &str) -> Result<(), Fault> {
        self.declared = Arc::default();
        self.written.add(text)
    }

    pub(super) fn add_traced(&mut self, rust_name: &'static str, trace: Trace) {
        self.declared = Arc::default();
        let (trace, doc) = (Arc::new(trace), String::new());
        (self.registered.entry(rust_name)).or_insert(RegisteredType { trace, doc });
    }

    /// Notes a type in the signature of a registered function.
    pub(super) fn add_mentioned(&mut self, ty: &SerdeType) {
        if let Some(attempt) = ty.attempt {
            self.declared = Arc::default();
            self.mentioned.insert(ty.name, attempt);
        }
    }

    pub(super) fn doc_of(&mut self, rust_name: &str) -> Option<&mut String> {
        Some(&mut self.registered.get_mut(rust_name)?.doc)
    }

    pub(super) fn syntax_errors(&self) -> Option<&Report> {
        self.written.syntax_errors()
    }

    /// Their declarations, with which the host's module must start.
    pub(super) fn text(&self) -> Result<String, Fault> {
        let declared = self.declared();
        let mut text = self.written.text().to_owned();
        for (name, declaration) in declared.traced.as_ref()? {
            if !text.is_empty() {
                text.push('\n');
            }
            let is_this = |rust_name: &str| matches!(declared.namer().name(rust_name), Ok(RustType::Named { name: own, .. }) if own == *name);
            let mut documented = self.registered.iter().filter(|(_, it)| !it.doc.is_empty());
            if let Some((_, ty)) = documented.find(|(rust_name, _)| is_this(rust_name)) {
                text.extend(doc_comment(&ty.doc).map(|line| line + "\n"));
            }
            text += declaration;
        }
        Ok(text)
    }

    /// A report about the host's module, with what it says of written types moved to the host's text.
    pub(super) fn relocate(&self, report: &Report) -> Report {
        self.written.relocate(report)
    }

    pub(super) fn declared(&self) -> &Arc<DeclaredTypes> {
        self.declared.get_or_init(|| {
            let written = self.written.names().clone();
            let mut registry = Registry::default();
            let mut roots = Vec::from_iter(self.registered.keys().copied());
            for (&rust_name, &attempt) in &self.mentioned {
                if !Namer::is_all_written(&written, rust_name) {
                    registry.extend(&Trace::cached(attempt).registry);
                    roots.push(rust_name);
                }
            }
            // These come last, as they have been traced with the help of their `Serialize`.
            for ty in self.registered.values() {
                registry.extend(&ty.trace.registry);
            }
            let namer = Namer::new(&registry, &written);
            let traced = namer.declarations(&roots);
            Arc::new(DeclaredTypes {
                written,
                registry,
                traced,
            })
        })
    }
}

impl DeclaredTypes {
    pub(super) fn has(&self, name: &str) -> bool {
        self.written.contains_key(name)
            || self.traced.as_ref().is_ok_and(|it| it.contains_key(name))
    }

    /// Notes in each `Serde` of a type what it stands for. One that is not declared is passed over,
    /// and the first of those is the error.
    pub(crate) fn look_up(&self, ty: &mut RustType) -> Result<(), Fault> {
        if let RustType::Serde(serde) = ty {
            serde.declared = Some(Box::new(self.namer().name(serde.name)?));
        }
        let parts = ty.parts_mut().iter_mut();
        Vec::from_iter(parts.map(|part| self.look_up(part)))
            .into_iter()
            .collect()
    }

    /// Compares the serde types in the Rust type of `what` with the script's, which have this schema.
    pub(crate) fn check(&self, what: &str, rust: &RustType, schema: &Schema) -> Result<(), Error> {
        let checked = compare::check(&self.registry, rust, schema);
        checked.map_err(|fault| Error::mismatch(format!("{what} {fault}")))
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    fn namer(&self) -> Namer<'_> {
        Namer::new(&self.registry, &self.written)
    }
}
