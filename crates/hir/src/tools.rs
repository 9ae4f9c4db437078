//! What a linter or an indexer needs to know of a file: its errors, its functions, their code, and
//! what each name refers to.
//!
//! ```
//! let file = hir::tools::File::new("fn double(n) { n + n }");
//! let double = file.functions().next().unwrap();
//! let n = double.params()[0];
//! assert_eq!((double.name(), n.name(), n.uses().len()), ("double", "n", 2));
//! ```
//!
//! The answers come from the compiler's own lowering. A [`File`] owns the result, and the other types
//! here are small handles that borrow from it. They show no id and no arena, so the HIR can change
//! beneath them. A range counts bytes from the start of the text.
//!
//! No types are known at this stage. So `p.x`, `p.area()` and `Point::new` are not resolved to a
//! field or a method, and the errors do not include those of types.

mod definition;
mod expression;
mod function;
mod index;

use std::fmt;

pub use definition::{Definition, DefinitionKind, Use};
pub use expression::{Expression, ExpressionKind};
pub use function::Function;
pub use syntax::{SourceError, TextRange};

use self::index::Index;
use crate::{BodyId, Loader, ModuleId, Program, Source};

/// One source text, lowered, with its names resolved.
pub struct File {
    program: Program,
    module: ModuleId,
    errors: Vec<SourceError>,
    index: Index,
}

impl File {
    /// Lowers any text of less than 4 GiB. It may import the standard library, and an import of
    /// another file is an error.
    pub fn new(text: &str) -> Self {
        Self::with_imports(text, |_| None)
    }

    /// Like [`new`](Self::new), for a text that imports other files. `read` gets a path such as
    /// `geometry/shapes.eld`, relative to the folder of the program's entry file, and returns that
    /// file's text if there is one.
    pub fn with_imports(text: &str, read: impl FnMut(&str) -> Option<String>) -> Self {
        let source = Source {
            name: String::new(),
            text: text.into(),
        };
        let mut program = Program::new();
        let mut added = program.add_file(source, &mut Reader(read));
        let module = added.module;
        (added.diagnostics).retain(|it| it.primary.span.file == module.file());
        Self {
            errors: SourceError::among(added.diagnostics),
            index: Index::new(&program, module),
            program,
            module,
        }
    }

    /// The errors of syntax, literals, imports and names in this text, in its order. Every other
    /// question has an answer even if there are some.
    pub fn errors(&self) -> &[SourceError] {
        &self.errors
    }

    /// The syntax tree, which has what lowering drops: comments, parentheses and the sugar.
    pub fn syntax(&self) -> ast::Root {
        ast::Root::cast(self.program.syntax(self.module)).expect("every parse has a root")
    }

    /// Every function, in the order of the text, methods and nested functions included.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.definitions().filter_map(Definition::as_function)
    }

    /// The top-level statements, as one block.
    pub fn script(&self) -> Expression<'_> {
        Expression::root(self, BodyId::Script(self.module))
    }

    /// All the code of the file: the script, and then the body of each function, default and test.
    /// No body is inside another, not even that of a nested function.
    pub fn bodies(&self) -> impl Iterator<Item = Expression<'_>> {
        let bodies = self.program.bodies(self.module).into_iter();
        bodies.map(|body| Expression::root(self, body))
    }

    /// Everything that the text gives a name to, at any depth, in the order of those names. An
    /// import defines nothing, and neither does the parameter of a method that has no body.
    pub fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        let ids = self.index.definitions.iter();
        ids.map(|&id| Definition::new(self, id))
    }

    /// What the name at a byte offset defines or refers to. In the shorthand `Point { x }`, which is
    /// both a field and a variable, that is the variable.
    pub fn definition_at(&self, offset: usize) -> Option<Definition<'_>> {
        let id = self.index.named_at(offset.try_into().ok()?)?;
        Some(Definition::new(self, id))
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut file = f.debug_struct("File");
        file.field("errors", &self.errors).finish_non_exhaustive()
    }
}

/// The caller's way to read an imported file.
struct Reader<F>(F);

impl<F: FnMut(&str) -> Option<String>> Loader for Reader<F> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let name = format!("{}.eld", path.join("/"));
        Ok(self.0(&name).map(|text| Source {
            name,
            text: text.into(),
        }))
    }
}
