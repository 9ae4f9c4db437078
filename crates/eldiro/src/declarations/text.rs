//! Writes an engine's registrations as the text of the host's module.
//!
//! Scripts are checked against this text, and editors read it from a `.d.eld` file. So it is laid out
//! as `eldiro fmt` would, in an order that does not depend on that of the registrations:
//!
//! ```text
//! ## A point.
//! pub struct Vec2
//!
//! impl Vec2 {
//!     let ZERO: Vec2
//!     fn _get_x(self) -> Float
//! }
//!
//! pub mod math {
//!     pub fn lerp(from: Float, to: Float, t: Float) -> Float
//! }
//! ```
//!
//! The rules that involve two registrations, such as that a setter has a getter, are checked here.

use engine::Stop;

use super::{Declarations, Fault, OpaqueType, Operator, Registered, Role, Scope, Variable};
use crate::rust_type::RustType;
use crate::{Error, ErrorKind};

/// The formatter's, in columns.
const LINE_WIDTH: usize = 100;
const INDENT: &str = "    ";

/// The host's module, with what stands behind its declarations in the order that it has them.
#[derive(Default)]
pub(crate) struct HostText<'a> {
    pub(crate) text: String,
    pub(crate) functions: Vec<&'a Registered>,
    pub(crate) variables: Vec<&'a Variable>,
}

struct Printer<'a> {
    declarations: &'a Declarations,
    out: HostText<'a>,
    depth: usize,
    /// Whether the latest item had a doc, which must not seem to cover the next one too.
    follows_doc: bool,
}

impl Declarations {
    /// The host's module, or why there can be none.
    pub(crate) fn text(&self) -> Result<HostText<'_>, Error> {
        match self.data_types.syntax_errors() {
            Some(report) => Err(Error::from_stop(
                ErrorKind::Mismatch,
                Stop::Error(report.clone()),
            )),
            None => self.print().map_err(Error::mismatch),
        }
    }

    fn print(&self) -> Result<HostText<'_>, Fault> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let mut printer = Printer {
            declarations: self,
            out: HostText {
                text: self.data_types.text()?,
                ..HostText::default()
            },
            depth: 0,
            follows_doc: false,
        };
        for (name, ty) in &self.opaque_types {
            printer.opaque_type(name, ty)?;
        }
        printer.module("", &self.root)?;
        Ok(printer.out)
    }

    /// A type as the host's module writes it.
    fn written(&self, ty: &RustType) -> Result<String, Fault> {
        let mut ty = ty.clone();
        self.data_types().look_up(&mut ty)?;
        Ok(ty.to_string())
    }

    /// Whether a name is that of one of the host's types, and so not of a module.
    fn has_type(&self, name: &str) -> bool {
        self.opaque_types.contains_key(name) || self.data_types().has(name)
    }
}

impl<'a> Printer<'a> {
    fn opaque_type(&mut self, name: &str, ty: &OpaqueType) -> Result<(), Fault> {
        self.paragraph();
        self.item(&ty.doc, &format!("pub struct {name}"));
        if let Some((_, comparison)) = &ty.comparison {
            self.paragraph();
            self.line(&(self.impl_head("Eq", name)? + " {}"));
            if comparison.hash.is_some() {
                self.line(&(self.impl_head("Hash", name)? + " {}"));
            }
        }
        match self.declarations.root.children.get(name) {
            Some(scope) => self.members(name, scope),
            None => Ok(()),
        }
    }

    /// Writes the `impl`s of a type.
    fn members(&mut self, ty: &str, scope: &'a Scope) -> Result<(), Fault> {
        if let Some(inner) = scope.children.keys().next() {
            return Err(format!(
                "`{ty}` is a type, so `{ty}::{inner}` cannot be a module"
            ));
        }
        if scope.first_name().is_some() {
            self.block(&format!("impl {ty}"), |this| {
                this.values(&format!("{ty}::"), "", scope)
            })?;
        }
        for ((operator, operands), registered) in &scope.operators {
            let getter = scope.operators.get(&(Operator::Index, operands.clone()));
            if let (Operator::SetIndex, Some(getter)) = (operator, getter) {
                self.check_accessors(&Operator::Index.example(operands), getter, registered)?;
            }
            let types = self.types(registered)?;
            let head = self.impl_head(&operator.of_trait(&types), &types[0])?;
            self.block(&head, |this| {
                this.function(
                    &operator.example(operands),
                    "fn",
                    operator.method(),
                    registered,
                )
            })?;
        }
        Ok(())
    }

    fn impl_head(&self, of_trait: &str, ty: &str) -> Result<String, Fault> {
        let name = of_trait.split('<').next().unwrap_or(of_trait);
        match self.declarations.has_type(name) {
            false => Ok(format!("impl {of_trait} for {ty}")),
            true => Err(format!(
                "the type `{name}` hides the trait `{name}`, which `{ty}` is given: name the type otherwise"
            )),
        }
    }

    /// `prefix` is the module's path and `::`, or nothing for the top level.
    fn module(&mut self, prefix: &str, scope: &'a Scope) -> Result<(), Fault> {
        if scope.first_name().is_some() {
            self.paragraph();
            self.values(prefix, "pub ", scope)?;
        }
        for (name, inner) in &scope.children {
            let path = format!("{prefix}{name}");
            if self.declarations.opaque_types.contains_key(path.as_str()) {
                continue;
            }
            if self.declarations.has_type(&path) || !inner.operators.is_empty() {
                self.members(&path, inner)?;
            } else if name.starts_with(char::is_uppercase) {
                return Err(unknown_owner(prefix, name, inner));
            } else {
                self.block(&format!("pub mod {name}"), |this| {
                    this.module(&format!("{path}::"), inner)
                })?;
            }
        }
        Ok(())
    }

    /// Writes the variables and the functions of a module or a type.
    fn values(&mut self, prefix: &str, visibility: &str, scope: &'a Scope) -> Result<(), Fault> {
        for (name, variable) in &scope.variables {
            if scope.functions.contains_key(name) {
                return Err(format!("`{prefix}{name}` is both a function and a value"));
            }
            self.check_loans(&format!("{prefix}{name}"), &variable.ty)?;
            let mutability = variable.constant.as_ref().map_or("mut ", |_| "");
            let ty = self.declarations.written(&variable.ty)?;
            self.item(
                &variable.doc,
                &format!("{visibility}let {mutability}{name}: {ty}"),
            );
            self.out.variables.push(variable);
        }
        for (name, registered) in &scope.functions {
            let field = name.strip_prefix("_set_");
            let own_name = field.or(name.strip_prefix("_get_")).unwrap_or(name);
            let path = format!("{prefix}{own_name}");
            if let Some(field) = field {
                let getter = scope.functions.get(&format!("_get_{field}"));
                let lacks_getter =
                    || format!("`{path}` has a setter and no getter: call `register_getter` too");
                self.check_accessors(&path, getter.ok_or_else(lacks_getter)?, registered)?;
            }
            self.function(&path, &format!("{visibility}fn"), name, registered)?;
        }
        Ok(())
    }

    /// `what` is how a message names the function.
    fn function(
        &mut self,
        what: &str,
        keyword: &str,
        name: &str,
        registered: &'a Registered,
    ) -> Result<(), Fault> {
        let changes_self = self.changes_self(what, registered)?;
        self.check_loans(what, &registered.function.ty)?;
        let types = self.types(registered)?;
        let param = |(name, ty): (&String, &String)| match name.as_str() {
            "self" if changes_self => "mut self".to_owned(),
            "self" => name.clone(),
            _ => format!("{name}: {ty}"),
        };
        let params = Vec::from_iter(registered.params.iter().zip(&types).map(param));
        let result = match types[params.len()].as_str() {
            "()" => String::new(),
            ty => format!(" -> {ty}"),
        };

        let header = format!("{keyword} {name}({}){result}", params.join(", "));
        if params.is_empty() || self.depth * INDENT.len() + header.chars().count() <= LINE_WIDTH {
            self.item(&registered.doc, &header);
        } else {
            self.item(&registered.doc, &format!("{keyword} {name}("));
            for param in params {
                self.line(&format!("{INDENT}{param},"));
            }
            self.line(&format!("){result}"));
        }
        self.out.functions.push(registered);
        Ok(())
    }

    /// Whether the function is to be declared with `mut self`. A value of a `Copy` type can be changed
    /// in no other way, because only then does the compiler copy it first.
    fn changes_self(&self, what: &str, registered: &Registered) -> Result<bool, Fault> {
        let may_change_self = matches!(
            registered.role,
            Role::Method | Role::Setter | Role::Operator(Operator::SetIndex)
        );
        let function = &registered.function;
        let params = function.params().iter().zip(&function.changes);
        for (ty, &is_mutable) in params.skip(may_change_self.into()) {
            if is_mutable && self.declarations.copy_types.has(ty) {
                return Err(format!(
                    "`{what}` takes a `&mut {ty}`, but `{ty}` is a `Copy` type, which only its own \
                     methods and setters can change: take a `{ty}`, and return the new value"
                ));
            }
        }
        Ok(may_change_self && function.changes[0])
    }

    fn check_loans(&self, what: &str, ty: &RustType) -> Result<(), Fault> {
        let checked = self.declarations.copy_types.check_loans(ty);
        checked.map_err(|fault| format!("`{what}` {fault}"))
    }

    /// Checks that a setter takes what its getter gives.
    fn check_accessors(
        &self,
        what: &str,
        getter: &Registered,
        setter: &Registered,
    ) -> Result<(), Fault> {
        let (read, set) = (self.types(getter)?, self.types(setter)?);
        let (read, set) = (&read[read.len() - 1], &set[read.len() - 1]);
        match read == set {
            true => Ok(()),
            false => Err(format!(
                "`{what}` is read as `{read}`, but is set as `{set}`"
            )),
        }
    }

    /// The types of the parameters, and then that of the result.
    fn types(&self, registered: &Registered) -> Result<Vec<String>, Fault> {
        let types = registered.function.ty.parts().iter();
        types.map(|ty| self.declarations.written(ty)).collect()
    }

    fn block(
        &mut self,
        head: &str,
        body: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.paragraph();
        self.line(&format!("{head} {{"));
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        self.line("}");
        Ok(())
    }

    fn item(&mut self, doc: &str, first_line: &str) {
        let has_doc = !doc.trim().is_empty();
        if std::mem::replace(&mut self.follows_doc, has_doc) || has_doc {
            self.paragraph();
        }
        doc_comment(doc).for_each(|line| self.line(&line));
        self.line(first_line);
    }

    /// Leaves a line empty, unless this is the start of the text or of a block.
    fn paragraph(&mut self) {
        let text = &mut self.out.text;
        if !(text.is_empty() || text.ends_with("{\n") || text.ends_with("\n\n")) {
            text.push('\n');
        }
    }

    fn line(&mut self, line: &str) {
        let text = &mut self.out.text;
        text.extend(std::iter::repeat_n(INDENT, self.depth).chain([line, "\n"]));
    }
}

impl Scope {
    /// The name of a variable or a function, if it has any.
    fn first_name(&self) -> Option<&String> {
        self.variables.keys().chain(self.functions.keys()).next()
    }
}

/// The lines of a doc as `##` comments. A control character could end one, or hide a part of it.
pub(super) fn doc_comment(doc: &str) -> impl Iterator<Item = String> {
    let is_unsafe = |it: char| it.is_control() && it != '\t';
    let lines = doc.trim().lines();
    lines.map(move |line| {
        format!("## {}", line.replace(is_unsafe, " "))
            .trim_end()
            .to_owned()
    })
}

fn unknown_owner(prefix: &str, name: &str, scope: &Scope) -> Fault {
    let member = scope.first_name().or(scope.children.keys().next());
    let path = format!("{prefix}{name}::{}", member.map_or("", |it| it));
    let advice = match prefix {
        "" => "call `register_type` if it is one, or give a module a name in lower case",
        _ => "a type is in no module, and a module has a name in lower case",
    };
    format!("`{name}` in `{path}` is not an opaque type: {advice}")
}
