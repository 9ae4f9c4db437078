//! An engine's registrations, and the Eldiro text that declares them to scripts.
//!
//! Registering `|n: i64| n * 2` as `double` adds the line `pub fn double(a: Int) -> Int` to a module
//! that every script sees. So the compiler checks calls of the host as it checks any others.
//!
//! That text may use the library's unchecked internals, so nothing from the host enters it
//! unchecked: names are single identifiers, and types are structs and enums with no hidden names.

use std::any::TypeId;
use std::collections::BTreeMap;

use syntax::SyntaxKind;

use crate::host_function::{Binder, HostFunction};
use crate::rust_type::RustType;

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    /// By the type that they belong to, which may be empty, and their name in the text.
    pub(crate) functions: BTreeMap<(String, String), Registered>,
    opaque_types: BTreeMap<&'static str, TypeId>,
    written_types: String,
    /// The first registration that cannot be used, and why.
    fault: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Registered {
    /// A [`RustType::Function`].
    pub(crate) ty: RustType,
    pub(crate) bind: Binder,
    has_self: bool,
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
        name: &str,
        function: impl HostFunction<M>,
    ) {
        let (ty, bind) = function.erase();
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
        let has_self = role != Role::Function;
        self.functions
            .insert(key, Registered { ty, bind, has_self });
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
        let parse = parser::parse(text);
        if let Some(error) = parse.diagnostics(Default::default()).first() {
            return self.refuse(format!(
                "the declared types do not parse: {}",
                error.message
            ));
        }
        let root = parse.syntax();
        let mut tokens = syntax::tokens(&root);
        if let Some(name) = tokens.find(|it| it.kind() == SyntaxKind::Ident && !is_name(it.text()))
        {
            return self.refuse(format!(
                "the declared types may not use the name `{}`",
                name.text()
            ));
        }
        for stmt in root.children().filter_map(ast::Stmt::cast) {
            let is_public = match &stmt {
                ast::Stmt::StructDef(it) if it.has_braces() => it.is_pub(),
                ast::Stmt::EnumDef(it) => it.is_pub(),
                _ => return self.refuse("only structs and enums can be declared".to_owned()),
            };
            let visibility = if is_public { "" } else { "pub " };
            self.written_types += &format!("{visibility}{}\n", &text[stmt.range()]);
        }
    }

    /// The host module, or why there can be none.
    pub(crate) fn text(&self) -> Result<String, String> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let mut text = self.written_types.clone();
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
        let params = params.iter().zip('a'..).map(|(ty, letter)| match letter {
            'a' if self.has_self => "self".to_owned(),
            _ => format!("{letter}: {ty}"),
        });
        format!(
            "fn {name}({}) -> {}",
            params.collect::<Vec<_>>().join(", "),
            result[0]
        )
    }
}

/// Whether the text is one identifier that a script can see.
fn is_name(text: &str) -> bool {
    let mut tokens = lexer::Lexer::new(text).map(|token| SyntaxKind::from(token.kind));
    !text.starts_with('_') && tokens.next() == Some(SyntaxKind::Ident) && tokens.next().is_none()
}
