//! An engine's registrations, from which [`text`] writes the Eldiro that declares them to scripts.
//!
//! Registering `|n: i64| n * 2` as `double` adds the line `pub fn double(a: Int) -> Int` to a module
//! that every script sees. So the compiler checks calls of the host as it checks any others.
//!
//! That text may use the library's unchecked internals, so nothing from the host enters it
//! unchecked: each name is a single identifier that a script could write, and docs are comments.
//!
//! Registering cannot fail, so that calls can be chained. The first fault is kept until a script is
//! compiled, and those that involve two registrations are looked for only then.

mod copy_types;
mod data_types;
mod names;
mod operators;
mod text;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use diagnostics::Report;
use engine::Stop;
use mir::schema::Shape;
use runtime::{HostType, HostTypes};

pub(crate) use self::copy_types::CopyTypes;
use self::data_types::DataTypes;
pub(crate) use self::data_types::DeclaredTypes;
pub(crate) use self::names::is_name;
use self::names::{Path, parameter_names, split_head};
pub(crate) use self::operators::Operator;
pub(crate) use self::text::HostText;
use crate::convert::{Converted, Writer};
use crate::host_function::Erased;
use crate::rust_type::RustType;
use crate::serde_bridge::trace::Trace;
use crate::{Error, ErrorKind, Opaque, opaque};

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    root: Scope,
    opaque_types: BTreeMap<&'static str, OpaqueType>,
    pub(crate) copy_types: CopyTypes,
    data_types: DataTypes,
    /// What [`Self::document`] applies to.
    latest: Option<Item>,
    /// The first registration that cannot be used, and why.
    fault: Option<String>,
}

/// What belongs to a module or to a type, or to neither.
#[derive(Clone, Default)]
struct Scope {
    variables: BTreeMap<String, Variable>,
    /// By their name in the text, which for a getter starts with `_get_`.
    functions: BTreeMap<String, Registered>,
    operators: BTreeMap<OperatorKey, Registered>,
    children: BTreeMap<String, Scope>,
}

/// An operator with the types that choose it.
type OperatorKey = (Operator, Vec<String>);

#[derive(Clone)]
pub(crate) struct Registered {
    pub(crate) function: Erased,
    role: Role,
    /// The name of each parameter, `self` included.
    params: Vec<String>,
    doc: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Function,
    Method,
    Getter,
    Setter,
    Operator(Operator),
}

#[derive(Clone)]
pub(crate) struct Variable {
    pub(crate) ty: RustType,
    /// A constant has its value here. Any other variable is given one by each instance.
    pub(crate) constant: Option<Constant>,
    doc: String,
}

/// Writes a copy of a constant's value.
pub(crate) type Constant = Arc<dyn Fn(&mut Writer<'_>, &Shape) -> Converted<()> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct OpaqueType {
    id: TypeId,
    /// The Rust types that its objects may hold, and how the runtime compares those.
    comparison: Option<([TypeId; 2], HostType)>,
    doc: String,
}

#[derive(Clone)]
enum Item {
    Type(&'static str),
    /// By the name of the Rust type.
    Traced(&'static str),
    Variable(Path),
    Function(Path),
    Operator(String, OperatorKey),
}

/// Why a registration cannot be used.
type Fault = String;

impl Declarations {
    pub(crate) fn add_function(&mut self, role: Role, head: &str, function: Erased) {
        self.record(|this| {
            this.add_types_in(&function.ty)?;
            let (name, written_params) = split_head(head);
            let path = function_path(role, name, &function)?;
            let params = parameter_names(role, function.params().len(), written_params);
            let params = params.map_err(|fault| format!("in `{head}`, {fault}"))?;
            let registered = Registered::new(function, role, params);
            let functions = &mut this.scope(&path.scope).functions;
            functions.insert(path.name.clone(), registered);
            Ok(Item::Function(path))
        });
    }

    pub(crate) fn add_operator(&mut self, symbol: &str, function: Erased) {
        self.record(|this| {
            let operator = Operator::find(symbol, &function)?;
            let (owner, key) = operator.key(&function)?;
            if this.operators_of(&owner).contains_key(&key) {
                let written = operator.example(&key.1);
                return Err(format!("the operator in `{written}` is registered twice"));
            }
            this.insert_operator(operator, function)
        });
    }

    /// Gives a type `Ord` or `Display`. Doing so again changes nothing, as Rust has one of each.
    pub(crate) fn add_trait<T: Opaque>(&mut self, method: Operator, function: Erased) {
        self.record(|this| {
            this.insert_operator(method, function)?;
            Ok(Item::Type(T::NAME))
        });
    }

    pub(crate) fn add_variable(&mut self, name: &str, ty: RustType, constant: Option<Constant>) {
        self.record(|this| {
            this.add_types_in(&ty)?;
            let what = constant.as_ref().map_or("variable", |_| "constant");
            let path = Path::parse(name, what)?;
            let doc = String::new();
            let variables = &mut this.scope(&path.scope).variables;
            variables.insert(path.name.clone(), Variable { ty, constant, doc });
            Ok(Item::Variable(path))
        });
    }

    pub(crate) fn add_type<T: Opaque>(&mut self) {
        self.change_type::<T>(|_| {});
    }

    /// Makes a type a value, which this function copies.
    pub(crate) fn add_copy<T: Opaque + Copy>(&mut self, copy: Erased) {
        let doc =
            "It is a value, as a number is: a change to one variable changes no other.".into();
        let copy = Registered::new(copy, Role::Method, vec!["self".to_owned()]);
        let functions = &mut self.scope(&[T::NAME.to_owned()]).functions;
        functions.insert("_copy".to_owned(), Registered { doc, ..copy });
        self.copy_types.add::<T>();
        self.add_type::<T>();
    }

    /// Fills in a part of how the runtime compares a type.
    pub(crate) fn add_comparison<T: Opaque>(&mut self, fill: impl FnOnce(&mut HostType)) {
        self.change_type::<T>(|ty| {
            let empty = || {
                (
                    opaque::type_ids::<T>(),
                    HostType {
                        name: T::NAME,
                        ..HostType::default()
                    },
                )
            };
            fill(&mut ty.comparison.get_or_insert_with(empty).1);
        });
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        self.latest = None;
        if let Err(fault) = self.data_types.add_text(text) {
            self.fault.get_or_insert(fault);
        }
    }

    pub(crate) fn add_traced(&mut self, rust_name: &'static str, trace: Trace) {
        self.data_types.add_traced(rust_name, trace);
        self.latest = Some(Item::Traced(rust_name));
    }

    /// The structs and enums.
    pub(crate) fn data_types(&self) -> &Arc<DeclaredTypes> {
        self.data_types.declared()
    }

    /// The error for what the compiler has found in the [text](Self::text).
    pub(crate) fn error_in_text(&self, report: &Report) -> Error {
        let report = self.data_types.relocate(report);
        Error::from_stop(ErrorKind::Mismatch, Stop::Error(report))
    }

    pub(crate) fn document(&mut self, text: &str) {
        match self.latest.clone().and_then(|item| self.doc_of(item)) {
            Some(doc) => text.clone_into(doc),
            None => {
                let fault = "`doc` must follow the registration that it documents; \
                             in `declare_types`, write `##` comments";
                self.fault.get_or_insert(fault.to_owned());
            }
        }
    }

    /// The runtime's table of the types that can be compared.
    pub(crate) fn host_types(&self) -> HostTypes {
        let comparisons = self.opaque_types.values().flat_map(|it| &it.comparison);
        comparisons
            .flat_map(|(ids, ty)| ids.iter().map(move |id| (*id, *ty)))
            .collect()
    }

    fn record(&mut self, add: impl FnOnce(&mut Self) -> Result<Item, Fault>) {
        match add(self) {
            Ok(item) => self.latest = Some(item),
            Err(fault) => _ = self.fault.get_or_insert(fault),
        }
    }

    fn change_type<T: Opaque>(&mut self, change: impl FnOnce(&mut OpaqueType)) {
        self.record(|this| {
            change(this.opaque_type(T::NAME, TypeId::of::<T>())?);
            Ok(Item::Type(T::NAME))
        });
    }

    fn add_types_in(&mut self, ty: &RustType) -> Result<(), Fault> {
        match ty {
            &RustType::Opaque { name, id, .. } => _ = self.opaque_type(name, id)?,
            RustType::Serde(serde) => self.data_types.add_mentioned(serde),
            _ => {}
        }
        ty.parts().iter().try_for_each(|it| self.add_types_in(it))
    }

    fn opaque_type(&mut self, name: &'static str, id: TypeId) -> Result<&mut OpaqueType, Fault> {
        if !is_name(name) {
            return Err(format!("{name:?} cannot be the name of a type"));
        }
        let ty = self.opaque_types.entry(name).or_insert_with(|| OpaqueType {
            id,
            comparison: None,
            doc: String::new(),
        });
        match ty.id == id {
            true => Ok(ty),
            false => Err(format!("two opaque types are named `{name}`")),
        }
    }

    fn insert_operator(&mut self, operator: Operator, function: Erased) -> Result<Item, Fault> {
        self.add_types_in(&function.ty)?;
        let (owner, key) = operator.key(&function)?;
        let params = operator.params().iter().map(|&it| it.to_owned()).collect();
        let registered = Registered::new(function, Role::Operator(operator), params);
        self.operators_of(&owner).insert(key.clone(), registered);
        Ok(Item::Operator(owner, key))
    }

    fn operators_of(&mut self, owner: &str) -> &mut BTreeMap<OperatorKey, Registered> {
        &mut self.scope(&[owner.to_owned()]).operators
    }

    fn scope(&mut self, path: &[String]) -> &mut Scope {
        path.iter().fold(&mut self.root, |scope, name| {
            scope.children.entry(name.clone()).or_default()
        })
    }

    fn doc_of(&mut self, item: Item) -> Option<&mut String> {
        Some(match item {
            Item::Type(name) => &mut self.opaque_types.get_mut(name)?.doc,
            Item::Traced(rust_name) => self.data_types.doc_of(rust_name)?,
            Item::Variable(path) => &mut self.scope(&path.scope).variables.get_mut(&path.name)?.doc,
            Item::Function(path) => &mut self.scope(&path.scope).functions.get_mut(&path.name)?.doc,
            Item::Operator(owner, key) => &mut self.operators_of(&owner).get_mut(&key)?.doc,
        })
    }
}

impl Erased {
    fn params(&self) -> &[RustType] {
        &self.ty.parts()[..self.changes.len()]
    }

    fn result(&self) -> &RustType {
        &self.ty.parts()[self.changes.len()]
    }
}

impl Registered {
    fn new(function: Erased, role: Role, params: Vec<String>) -> Self {
        Self {
            function,
            role,
            params,
            doc: String::new(),
        }
    }
}

/// Where a function is declared, and under which name. A member belongs to its first parameter.
fn function_path(role: Role, name: &str, function: &Erased) -> Result<Path, Fault> {
    use RustType::Opaque;
    let returns_nothing = *function.result() == RustType::UNIT;
    let (owner, prefix) = match (role, function.params()) {
        (Role::Function, _) => return Path::parse(name, "function"),
        (Role::Method, [Opaque { name, .. }, ..]) => (name, ""),
        (Role::Getter, [Opaque { name, .. }]) => (name, "_get_"),
        (Role::Setter, [Opaque { name, .. }, _]) if returns_nothing => (name, "_set_"),
        (Role::Getter, _) => {
            return Err(format!("the getter `{name}` must take only an opaque type"));
        }
        (Role::Setter, _) => {
            return Err(format!(
                "the setter `{name}` must take an opaque type and a value, and return nothing"
            ));
        }
        (Role::Method | Role::Operator(_), _) => {
            return Err(format!(
                "the method `{name}` must take an opaque type first"
            ));
        }
    };
    if !is_name(name) {
        return Err(format!("{name:?} cannot be the name of a function"));
    }
    Ok(Path {
        scope: vec![(*owner).to_owned()],
        name: format!("{prefix}{name}"),
    })
}
