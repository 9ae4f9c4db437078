//! Functions and methods.

use std::fmt;

use text_size::TextRange;

use super::index::bound_by;
use super::{Definition, Expression, File};
use crate::{BodyId, FunctionId, FunctionKind};

/// A function or a method of a [`File`]. A closure is an [`Expression`].
#[derive(Clone, Copy)]
pub struct Function<'a> {
    file: &'a File,
    id: FunctionId,
}

impl<'a> Function<'a> {
    pub(super) fn new(file: &'a File, id: FunctionId) -> Self {
        Self { file, id }
    }

    /// Its name, without that of its type or trait.
    pub fn name(self) -> &'a str {
        self.definition().name()
    }

    /// What its name refers to, which tells a method from a function and lists the uses.
    pub fn definition(self) -> Definition<'a> {
        Definition::new(self.file, crate::Definition::Function(self.id))
    }

    /// The range of all of it, from `pub` or `fn` to the end of its body.
    pub fn range(self) -> TextRange {
        self.syntax().range()
    }

    /// The function as it is written, with its types and its documentation. The node of a method has
    /// its `impl` or trait as its parent.
    pub fn syntax(self) -> ast::FnDef {
        let (_, node, _) = self.file.program.code_node(BodyId::Function(self.id));
        ast::FnDef::cast(node).expect("it was declared as one")
    }

    /// The variables that its parameters bind, in the order of the text, `self` included. A pattern
    /// may bind any number, and a method with no [body](Self::body) binds none.
    pub fn params(self) -> Vec<Definition<'a>> {
        let Some(id) = self.body_id() else {
            return Vec::new();
        };
        let body = self.file.program.body(id);
        let mut variables = bound_by(body.params.to_vec(), body, id);
        variables.sort_by_key(|&it| self.file.program.span(it).range.start());
        variables.dedup();
        let handle = |it| Definition::new(self.file, it);
        variables.into_iter().map(handle).collect()
    }

    /// Its code. A trait's method that has no default has none.
    pub fn body(self) -> Option<Expression<'a>> {
        Some(Expression::root(self.file, self.body_id()?))
    }

    fn body_id(self) -> Option<BodyId> {
        let has_body = self.file.program[self.id].kind == FunctionKind::Defined;
        has_body.then_some(BodyId::Function(self.id))
    }
}

impl fmt::Debug for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definition().fmt(f)
    }
}
