//! Turns a guess at an unknown name into a fix, where the guess is certain.
//!
//! `suggest` stops at the first thing that fits. This module asks whether something else fits as
//! well, and how the guess must be written where the name stands. For `totl`, `total` is a fix if
//! it is the only name that close, and only help if there is a `toll` too.

use ast::Position;
use diagnostics::{Span, is_misspelling};
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::{TextRange, TextSize};

use super::Hint;
use crate::names::Namespace;
use crate::resolver::Resolver;
use crate::suggest::Expected;
use crate::{Definition, ModuleKind, Owner};

/// The unknown name, and what is around it.
pub(crate) struct UnknownName<'a> {
    pub(crate) resolver: &'a Resolver<'a>,
    pub(crate) token: &'a SyntaxToken,
    pub(crate) expected: Expected,
    pub(crate) locals: &'a [SmolStr],
}

impl UnknownName<'_> {
    /// Turns the hint into an edit if it is certain, and drops it if it would mislead.
    pub(crate) fn weigh(&self, hint: Hint) -> Option<Hint> {
        let edit = match &hint {
            Hint::Similar(similar) if self.is_sure_typo(similar) => {
                self.edit(format!("did you mean `{similar}`?"), similar)
            }
            // `map` is one letter from `max`, and means something else.
            Hint::Similar(similar)
                if self.is_library_function(similar)
                    && !is_misspelling(self.token.text(), similar) =>
            {
                return None;
            }
            Hint::Replace(code) if self.is_sure_replacement(code) => {
                self.edit(format!("write `{code}`"), code)
            }
            Hint::Import { path, .. } if !is_distinctive(path) => {
                return Some(Hint::Note(format!("the library has `{path}`")));
            }
            Hint::Import { path, at } => self.import(path, *at),
            _ => None,
        };
        Some(edit.unwrap_or(hint))
    }

    fn edit(&self, title: String, code: &str) -> Option<Hint> {
        let parent = self.token.parent()?;
        let text = match parent.kind() {
            SyntaxKind::VariableRef => ast::Expr::cast(parent)?.replacement(code)?,
            // A named operator cannot be a path, and the name of a shorthand field must stay.
            SyntaxKind::InfixExpr => return None,
            _ if super::variables::is_shorthand(&parent) => return None,
            _ => code.to_owned(),
        };
        let range = self.token.text_range();
        Some(Hint::Edit { title, range, text })
    }

    /// The edit covers the character after it, so that the same fix from a second use of the name
    /// overlaps the first and is not applied twice.
    fn import(&self, path: &str, at: TextSize) -> Option<Hint> {
        let env = self.resolver.env;
        // A `use` that failed may be meant for the same thing.
        if !env.program.imports(env.module).diagnostics.is_empty() {
            return None;
        }
        let text = env.program.file_text(env.module.file());
        let next = text[at.into()..].chars().next()?;
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Some(Hint::Edit {
            title: format!("add `use {path}`"),
            range: TextRange::at(at, TextSize::of(next)),
            text: format!("use {path}{line_end}{next}"),
        })
    }

    fn is_sure_typo(&self, similar: &str) -> bool {
        let name = self.token.text();
        let declared = self.declared().filter(|(_, def)| {
            def.is_none_or(|def| self.expected.fits(self.resolver.env.program, def))
        });
        let mut rivals = declared.map(|(name, _)| name).chain(self.locals);
        let distance = |other: &str| strsim::osa_distance(name, other);
        let is_as_near =
            |other: &str| other.len().abs_diff(name.len()) <= 1 && distance(other) == 1;
        // A syntax error may have swallowed the declaration of the name itself.
        let env = self.resolver.env;
        let file = env.module.file();
        let length = TextSize::of(env.program.file_text(file));
        let whole = Span::new(file, TextRange::up_to(length));
        env.program.misreadings(whole).next().is_none()
            && is_misspelling(name, similar)
            && !rivals.any(|it| it != similar && (is_misspelling(name, it) || is_as_near(it)))
    }

    fn is_library_function(&self, name: &str) -> bool {
        let (env, at) = (self.resolver.env, self.token.text_range().start());
        let binding = env.lookup(self.resolver.scope, Namespace::Value, name, at);
        let is_in_library = matches!(binding.and_then(|it| it.def()),
            Some(Definition::Function(it)) if env.program.is_library(it.module.file()));
        is_in_library && !self.locals.iter().any(|it| it == name)
    }

    fn is_sure_replacement(&self, code: &str) -> bool {
        let has_self = self.locals.iter().any(|it| it == "self");
        match code {
            "self" => has_self,
            _ if code.starts_with("let ") => {
                let env = self.resolver.env;
                let is_input = env.program.kind(env.module) == ModuleKind::Input;
                declares_for_all_uses(self.token, is_input)
            }
            // In Python, `n = 1` makes a local even if there is a field `n`.
            _ if code.starts_with("self.") && is_assigned_like_a_local(self.token) => false,
            _ if code.starts_with("self.") => has_self && self.fits_method_of_self(),
            _ if code.contains("::") => self.owners() <= 1,
            _ => true,
        }
    }

    /// Whether a call has the arguments of the method, as `area(other)` has not.
    fn fits_method_of_self(&self) -> bool {
        let call = (self.token.parent()).and_then(|it| ast::CallExpr::cast(it.parent()?));
        let (Some(call), Owner::Impl(id)) = (call, self.resolver.owner) else {
            return true;
        };
        let program = self.resolver.env.program;
        let mut methods = program[id].methods.iter().map(|&it| &program[it]);
        methods.any(|it| it.name == self.token.text() && it.params.len() == call.args().count() + 1)
    }

    /// How many of the enums and modules in scope have a member of this name.
    fn owners(&self) -> usize {
        let env = self.resolver.env;
        let has_member = |owner: &Definition| {
            let find = |&namespace| {
                env.program
                    .member(env.module, *owner, namespace, self.token.text())
            };
            let mut members = self.expected.namespaces().iter().filter_map(find);
            members.any(|it| it.public)
        };
        let owners = self.declared().filter_map(|(_, def)| def);
        owners.filter(has_member).count()
    }

    /// The names that this module declares or imports. Top-level variables come with no definition.
    fn declared(&self) -> impl Iterator<Item = (&SmolStr, Option<Definition>)> {
        let env = self.resolver.env;
        let scopes = env.declarations().scope_chain(self.resolver.scope);
        let items = scopes.flat_map(move |scope| env.items(scope));
        let expects_value = self.expected.namespaces() == [Namespace::Value];
        let globals = env.declarations().globals_by_name.keys();
        let globals = globals.filter(move |_| expects_value);
        let items = items.map(|(_, name, binding)| (name, binding.def()));
        items.chain(globals.map(|name| (name, None)))
    }
}

/// Whether the last name of a path in `std` is unlikely to mean anything else. `read_line` is such
/// a name, and `parse` is not.
fn is_distinctive(path: &str) -> bool {
    let (parent, name) = path.rsplit_once("::").unwrap_or_default();
    parent == "std"
        || name.starts_with(char::is_uppercase)
        || matches!(name, "exit" | "sleep" | "read_line" | "read_all")
}

/// Whether the function around a name has `name = …`, and mentions it again afterwards.
fn is_assigned_like_a_local(name: &SyntaxToken) -> bool {
    let function = name
        .parent_ancestors()
        .find(|it| it.kind() == SyntaxKind::FnDef);
    let variables =
        (function.iter().flat_map(SyntaxNode::descendants)).filter_map(ast::VariableRef::cast);
    let mentions: Vec<_> = variables
        .filter(|it| it.name().is_some_and(|it| it.text() == name.text()))
        .collect();
    let last = mentions
        .last()
        .map_or_else(TextSize::default, |it| it.range().start());
    mentions.iter().any(|mention| {
        let assignment = mention.syntax().parent().and_then(ast::AssignExpr::cast);
        assignment.is_some_and(|it| {
            it.compound_op().is_none()
                && it.range().start() == mention.range().start()
                && it.range().end() <= last
        })
    })
}

/// Whether a `let` before the assignment to `name` would declare it for all code that mentions it.
///
/// In Python, the first assignment in a function does. A `let` at any later one would start another
/// variable, and one inside an `if` would end with it.
fn declares_for_all_uses(name: &SyntaxToken, is_input: bool) -> bool {
    let Some(assignment) = name.parent().and_then(|it| ast::Expr::cast(it.parent()?)) else {
        return false;
    };
    let is_body = |it: &SyntaxNode| matches!(it.kind(), SyntaxKind::FnDef | SyntaxKind::Root);
    let (Some(block), Some(body)) = (
        assignment.syntax().parent(),
        name.parent_ancestors().find(is_body),
    ) else {
        return false;
    };
    let variables = body.descendants().filter_map(ast::VariableRef::cast);
    let names = variables.filter_map(|it| it.name());
    let uses: Vec<_> = names
        .filter(|it| it.text() == name.text() && it != name)
        .collect();
    if is_assigned_above_and_in_function(name) {
        return false;
    }
    let scope = assignment.range().end()..block.text_range().end();
    // Code that only assigns most likely means another variable. At the top level it may instead
    // set out a constant, or a value for later inputs.
    let is_constant = || {
        let parts = assignment.syntax().descendants();
        parts.filter_map(ast::VariableRef::cast).count() == 1
    };
    assignment.position() == Position::Statement
        && (!uses.is_empty() || block.kind() == SyntaxKind::Root && (is_input || is_constant()))
        && (uses.iter()).all(|it| scope.contains(&it.text_range().start()))
}

/// Whether the script assigns to the name, and then a function does. In Python those are two
/// variables, and in JavaScript and Lua they are one.
fn is_assigned_above_and_in_function(name: &SyntaxToken) -> bool {
    let Some(root) = name.parent_ancestors().last() else {
        return false;
    };
    let assigns_name = |it: &ast::AssignExpr| {
        matches!(it.place(), Some(ast::Expr::VariableRef(place))
            if place.name().is_some_and(|it| it.text() == name.text()))
    };
    let is_in_function = |it: ast::AssignExpr| {
        let mut around = it.syntax().ancestors();
        around.any(|it| it.kind() == SyntaxKind::FnDef)
    };
    let assignments = root.descendants().filter_map(ast::AssignExpr::cast);
    let places = assignments.filter(assigns_name).map(is_in_function);
    let mut from_script_on = places.skip_while(|&in_function| in_function);
    from_script_on.any(|in_function| in_function)
}
