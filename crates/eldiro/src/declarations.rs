//! An engine's registrations, and the Eldiro text that declares them to scripts.
//!
//! Registering `|n: i64| n * 2` as `double` adds the line `pub fn double(a: Int) -> Int` to a module
//! that every script sees. So the compiler checks calls of the host as it checks any others.
//!
//! That text may use the library's unchecked internals, so nothing from the host enters it
//! unchecked: each name is a single identifier that a script could write.

mod data_types;

use std::any::TypeId;
use std::collections::BTreeMap;

use syntax::SyntaxKind;

use self::data_types::DataTypes;
use crate::host_function::{Binder, Erased, HostFunction};
use crate::rust_type::RustType;

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// By the type that they belong to, which may be empty, and their name in the text.
    pub(crate) functions: BTreeMap<(String, String), Registered>,
    opaque_types: BTreeMap<&'static str, TypeId>,
    data_types: DataTypes,
    /// The first registration that cannot be used, and why.
    fault: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Registered {
    /// A [`RustType::Function`].
    pub(crate) ty: RustType,
    pub(crate) bind: Binder,
    /// The name of each parameter, `self` included.
    params: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Function,
    Method,
    Getter,
}

impl Declarations {
    pub(crate) fn add_function<M>(
        &mut self,
        role: Role,
        head: &str,
        function: impl HostFunction<M>,
    ) {
        let Erased { ty, bind, .. } = function.erase();
        let (name, written_params) = split_head(head);
        self.add_types_in(&ty);
        let (owner, own_name) = match (role, ty.parts()) {
            (Role::Function, _) => name.split_once("::").unwrap_or(("", name)),
            (Role::Method, [RustType::Opaque { name: owner, .. }, _, ..])
            | (Role::Getter, [RustType::Opaque { name: owner, .. }, _]) => (*owner, name),
            (Role::Method, _) => {
                return self.refuse(format!(
                    "the method `{name}` must take an opaque type first"
                ));
            }
            (Role::Getter, _) => {
                return self.refuse(format!("the getter `{name}` must take only an opaque type"));
            }
        };
        if !is_name(own_name) || name.contains("::") && !is_name(owner) {
            return self.refuse(format!("{name:?} cannot be the name of a function"));
        }
        let prefix = if role == Role::Getter { "_get_" } else { "" };
        let key = (owner.to_owned(), format!("{prefix}{own_name}"));
        match parameter_names(role, ty.parts().len() - 1, written_params) {
            Ok(params) => drop(self.functions.insert(key, Registered { ty, bind, params })),
            Err(fault) => self.refuse(format!("in `{head}`, {fault}")),
        }
    }

    pub(crate) fn add_types_in(&mut self, ty: &RustType) {
        ty.parts().iter().for_each(|part| self.add_types_in(part));
        let &RustType::Opaque { name, id } = ty else {
            return;
        };
        if !is_name(name) {
            self.refuse(format!("{name:?} cannot be the name of a type"));
        } else if *self.opaque_types.entry(name).or_insert(id) != id {
            self.refuse(format!("two opaque types are named `{name}`"));
        }
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        if let Err(fault) = self.data_types.add_text(text) {
            self.refuse(fault);
        }
    }

    /// The host module, or why there can be none.
    pub(crate) fn text(&self) -> Result<String, String> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let mut text = self.data_types.text();
        text.extend(
            self.opaque_types
                .keys()
                .map(|name| format!("pub struct {name}\n")),
        );
        for ((owner, name), function) in &self.functions {
            let header = function.header(name);
            text += &match owner.as_str() {
                "" => format!("pub {header}\n"),
                _ if self.opaque_types.contains_key(owner.as_str()) => {
                    format!("impl {owner} {{ {header} }}\n")
                }
                _ => {
                    return Err(format!(
                        "`{owner}` in `{owner}::{name}` is not an opaque type"
                    ));
                }
            };
        }
        Ok(text)
    }

    fn refuse(&mut self, fault: String) {
        self.fault.get_or_insert(fault);
    }
}

impl Registered {
    fn header(&self, name: &str) -> String {
        let (params, result) = self.ty.parts().split_at(self.ty.parts().len() - 1);
        let params = self
            .params
            .iter()
            .zip(params)
            .map(|(name, ty)| match name.as_str() {
                "self" => name.clone(),
                _ => format!("{name}: {ty}"),
            });
        format!(
            "fn {name}({}) -> {}",
            params.collect::<Vec<_>>().join(", "),
            result[0]
        )
    }
}

/// Takes `pad(text, width)` apart. The list may be missing.
fn split_head(head: &str) -> (&str, Option<Vec<&str>>) {
    match head.strip_suffix(')').and_then(|it| it.split_once('(')) {
        Some((name, list)) => {
            let params = list.trim().split_terminator(',').map(str::trim);
            (name, Some(params.collect()))
        }
        None => (head, None),
    }
}

/// The names of so many parameters. Those that the host does not name get a letter each.
fn parameter_names(
    role: Role,
    count: usize,
    written: Option<Vec<&str>>,
) -> Result<Vec<String>, String> {
    let mut names = Vec::from_iter((role != Role::Function).then(|| "self".to_owned()));
    let Some(written) = written else {
        names.extend(('a'..).take(count).skip(names.len()).map(String::from));
        return Ok(names);
    };
    if let Some(name) = written.iter().find(|name| !is_name(name)) {
        return Err(format!("{name:?} cannot be the name of a parameter"));
    }
    let (given, wanted) = (written.len(), count - names.len());
    if given != wanted {
        return Err(format!(
            "the number of parameters is {given}, but the closure has {wanted} to name"
        ));
    }
    names.extend(written.into_iter().map(String::from));
    Ok(names)
}

/// Whether the text is one identifier that a script can see.
fn is_name(text: &str) -> bool {
    let mut tokens = lexer::Lexer::new(text).map(|token| SyntaxKind::from(token.kind));
    !text.starts_with('_') && tokens.next() == Some(SyntaxKind::Ident) && tokens.next().is_none()
}
