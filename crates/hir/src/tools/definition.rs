//! Definitions, and the places that use them.

use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use text_size::TextRange;

use super::index::Access;
use super::{File, Function};
use crate::{AdtKind, Definition as Id, Owner};

/// Something that a name can refer to, in a [`File`] or in what that imports.
///
/// Two are equal if they are the same thing in the same `File`, so a variable differs from one that
/// shadows it.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    file: &'a File,
    id: Id,
}

/// What sort of thing a [`Definition`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DefinitionKind {
    /// A variable that a `let`, a `for` or the pattern of an arm binds, at any level.
    Variable,
    /// A variable that a parameter of a function or a closure binds, `self` included.
    Parameter,
    /// A function outside any `impl` or trait.
    Function,
    /// A function in an `impl` or a trait, with or without `self`.
    Method,
    /// A struct.
    Struct,
    /// An enum.
    Enum,
    /// A variant of an enum.
    Variant,
    /// A named field of a struct or a variant.
    Field,
    /// A trait.
    Trait,
    /// The `T` of `fn f<T>`.
    TypeParameter,
    /// A type whose insides are not written in Eldiro, such as `Int`.
    BuiltinType,
    /// A file, or a module of the library.
    Module,
    /// A `type Name = …`.
    TypeAlias,
    /// The label of a loop, whose name has its quote.
    Label,
}

/// A place where a name refers to a [`Definition`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Use {
    range: TextRange,
    access: Access,
}

impl<'a> Definition<'a> {
    pub(super) fn new(file: &'a File, id: Id) -> Self {
        Self { file, id }
    }

    /// The name that it was declared with, whatever an import calls it.
    pub fn name(self) -> &'a str {
        self.file.program.name(self.id)
    }

    /// What sort of thing it is.
    pub fn kind(self) -> DefinitionKind {
        let program = &self.file.program;
        match self.id {
            Id::Local(..) if self.file.index.params.contains(&self.id) => DefinitionKind::Parameter,
            Id::Local(..) | Id::Global(_) => DefinitionKind::Variable,
            Id::Function(id) => match program[id].owner {
                Owner::Module | Owner::Block => DefinitionKind::Function,
                Owner::Impl(_) | Owner::Trait(_) => DefinitionKind::Method,
            },
            Id::Adt(id) => match program[id].kind {
                AdtKind::Struct => DefinitionKind::Struct,
                AdtKind::Enum => DefinitionKind::Enum,
                AdtKind::Opaque => DefinitionKind::BuiltinType,
            },
            Id::Variant(_) => DefinitionKind::Variant,
            Id::Field(_) => DefinitionKind::Field,
            Id::Trait(_) => DefinitionKind::Trait,
            Id::TypeParam(..) => DefinitionKind::TypeParameter,
            Id::Builtin(_) => DefinitionKind::BuiltinType,
            Id::Module(_) => DefinitionKind::Module,
            Id::Alias(_) => DefinitionKind::TypeAlias,
            Id::Label(..) => DefinitionKind::Label,
        }
    }

    /// The range of its name where it is defined, or `None` if that is not in this file.
    pub fn range(self) -> Option<TextRange> {
        let is_here = self.id.module() == Some(self.file.module);
        is_here.then(|| self.file.program.span(self.id).range)
    }

    /// Whether it is declared with `pub`, so that other files may use it. A variant, a field or a
    /// method has no `pub` of its own.
    pub fn is_pub(self) -> bool {
        let program = &self.file.program;
        match self.id {
            Id::Global(id) => program[id].public,
            Id::Function(id) => program[id].public && program[id].owner == Owner::Module,
            Id::Adt(id) => program[id].public,
            Id::Alias(id) => program[id].public,
            Id::Trait(id) => program[id].public,
            Id::Local(..) | Id::TypeParam(..) | Id::Variant(_) | Id::Field(_) => false,
            Id::Builtin(_) | Id::Module(_) | Id::Label(..) => false,
        }
    }

    /// Its uses in this file, in the order of the text. Those that only types can resolve are not
    /// here: `p.x`, `p.area()`, `Point::new` and the name of an argument.
    pub fn uses(self) -> &'a [Use] {
        let uses = self.file.index.uses.get(&self.id);
        uses.map_or(&[], Vec::as_slice)
    }

    /// The function or method that it is, if it is one of this file.
    pub fn as_function(self) -> Option<Function<'a>> {
        match self.id {
            Id::Function(id) if id.module == self.file.module => Some(Function::new(self.file, id)),
            _ => None,
        }
    }
}

impl Use {
    pub(super) fn new(range: TextRange, access: Access) -> Self {
        Self { range, access }
    }

    /// The range of the name. Of a path, that is one segment.
    pub fn range(self) -> TextRange {
        self.range
    }

    /// Whether the name is evaluated here, as in `x + 1`, `x += 1`, `x.y = 1` and `f()`. A name in a
    /// type, a pattern or an import is not, and neither is the `x` of `x = 1`.
    pub fn is_read(self) -> bool {
        matches!(self.access, Access::Read | Access::Update)
    }

    /// Whether the variable itself is assigned to here, as in `x = 1` and `x += 1`.
    pub fn is_write(self) -> bool {
        matches!(self.access, Access::Write | Access::Update)
    }
}

impl PartialEq for Definition<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.file, other.file) && self.id == other.id
    }
}

impl Eq for Definition<'_> {}

impl Hash for Definition<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Debug for Definition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.kind(), self.name())?;
        self.range().map_or(Ok(()), |range| write!(f, "@{range:?}"))
    }
}
