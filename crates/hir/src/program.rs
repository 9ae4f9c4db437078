//! A whole program: the library, the host's declarations, files and REPL inputs.
#![allow(unused_variables, clippy::unimplemented)]

use std::ops::Index;
use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, Span};

use crate::*;

/// Supplies the text of the modules that a program imports.
pub trait Loader {
    /// Reads the module at `path`, which is `["geometry", "shapes"]` for `geometry/shapes.eld`.
    /// `Ok(None)` means that there is no such file, and `Err` says why one cannot be read.
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String>;
}

/// The loader of a program that may not import files.
pub struct NoModules;

impl Loader for NoModules {
    fn load(&mut self, _path: &[&str]) -> Result<Option<Source>, String> {
        Ok(None)
    }
}

/// A source text, with the name that diagnostics show. Sources with one name are one module, which
/// is how an import of the entry file is recognised.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: Arc<str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModuleKind {
    Library,
    Host,
    File,
    /// One input of a REPL.
    Input,
}

/// One source text and what it declares.
pub struct Module {
    pub kind: ModuleKind,
    /// The path that imports it, such as `std::io`; empty for an entry file or an input.
    pub path: String,
    pub items: Items,
    /// The ranges of the types in `items.db`, and the names used outside bodies.
    pub source_map: SourceMap,
    /// The modules that it imports, in written order.
    pub imports: Vec<ModuleId>,
}

/// What adding a text to a program brought.
#[derive(Debug, Clone)]
pub struct Added {
    /// The module of the text itself.
    pub module: ModuleId,
    /// Every new module outside the library, in the order that their scripts run; `module` is last.
    pub run_order: Vec<ModuleId>,
    /// The syntax and name errors and the warnings of those modules.
    pub diagnostics: Vec<Diagnostic>,
}

/// A state that a program can return to.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoint {}

/// The modules of a program. Read an item with `program[id]`.
#[derive(Default)]
pub struct Program {}

impl Program {
    /// A program that holds only the library, none of which is parsed until it is needed.
    pub fn new() -> Self {
        Self {}
    }
    /// Adds an embedder's declarations. Their `pub` items are in scope in every later module.
    pub fn add_host(&mut self, source: Source) -> Added {
        unimplemented!()
    }
    /// Adds an entry file and the modules that it imports.
    pub fn add_file(&mut self, source: Source, loader: &mut dyn Loader) -> Added {
        unimplemented!()
    }
    /// Adds a REPL input, which sees the names of the inputs before it.
    pub fn add_input(&mut self, source: Source, loader: &mut dyn Loader) -> Added {
        unimplemented!()
    }
    pub fn checkpoint(&self) -> Checkpoint {
        unimplemented!()
    }
    /// Removes every module added since the checkpoint. Their ids will be used again.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        unimplemented!()
    }
    /// Keeps the modules added since the checkpoint, but hides their names from later inputs.
    pub fn forget_names(&mut self, checkpoint: Checkpoint) {
        unimplemented!()
    }
    /// Lets `it` keep its earlier meaning, for a latest input whose value turned out to be `()`.
    pub fn forget_it(&mut self) {
        unimplemented!()
    }

    /// One more than the highest module id.
    pub fn module_count(&self) -> usize {
        unimplemented!()
    }
    pub fn prelude(&self) -> ModuleId {
        unimplemented!()
    }
    /// The library file with this path, such as `list` or `std::io`.
    pub fn library_module(&self, path: &str) -> Option<ModuleId> {
        unimplemented!()
    }
    /// The type or trait that a module declares under this name, public or not.
    pub fn find_type(&self, module: ModuleId, name: &str) -> Option<Definition> {
        unimplemented!()
    }
    /// The function, variable or variant that a module has under this name, public or not.
    pub fn find_value(&self, module: ModuleId, name: &str) -> Option<Definition> {
        unimplemented!()
    }
    pub fn file_name(&self, file: FileId) -> &str {
        unimplemented!()
    }
    pub fn file_text(&self, file: FileId) -> &str {
        unimplemented!()
    }
    pub fn is_library(&self, file: FileId) -> bool {
        unimplemented!()
    }
    /// Whether the module may use names that start with `_` in the library: a library or host module.
    pub fn is_privileged(&self, module: ModuleId) -> bool {
        unimplemented!()
    }

    pub fn body(&self, body: BodyId) -> &Body {
        unimplemented!()
    }
    pub fn source_map(&self, body: BodyId) -> &SourceMap {
        unimplemented!()
    }
    /// The script, then the functions that have a body, then the tests.
    pub fn bodies(&self, module: ModuleId) -> Vec<BodyId> {
        unimplemented!()
    }
    /// Whether anything but the top-level statements of its own script may use the variable: a
    /// function, closure, test, other module or later input. If not, it can be a local.
    pub fn is_shared(&self, global: GlobalId) -> bool {
        unimplemented!()
    }

    pub fn name(&self, def: Definition) -> &str {
        unimplemented!()
    }
    /// The name where it is defined. A built-in type has the start of the prelude.
    pub fn span(&self, def: Definition) -> Span {
        unimplemented!()
    }
    /// The header of an `impl`, up to its brace.
    pub fn impl_span(&self, id: ImplId) -> Span {
        unimplemented!()
    }
    /// The name of a test.
    pub fn test_span(&self, id: TestId) -> Span {
        unimplemented!()
    }
    /// The `##` comment above a definition.
    pub fn docs(&self, def: Definition) -> Option<String> {
        unimplemented!()
    }
    /// Every use outside the library that can be resolved without types.
    pub fn uses(&self, def: Definition) -> Vec<Span> {
        unimplemented!()
    }
    /// The names that the next REPL input would see.
    pub fn input_names(&self) -> Vec<(smol_str::SmolStr, Definition)> {
        unimplemented!()
    }
}

impl Index<ModuleId> for Program {
    type Output = Module;
    fn index(&self, id: ModuleId) -> &Module {
        unimplemented!()
    }
}

macro_rules! index_items {
    ($($id:ty => $list:ident: $item:ty),*) => {$(
        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self[id.module].items.$list[id.index as usize]
            }
        }
    )*};
}

index_items!(
    FunctionId => functions: Function,
    AdtId => adts: Adt,
    TraitId => traits: Trait,
    ImplId => impls: Impl,
    GlobalId => globals: Global,
    TestId => tests: Test
);

impl Index<VariantId> for Program {
    type Output = Variant;

    fn index(&self, id: VariantId) -> &Variant {
        &self[id.adt].variants[id.index as usize]
    }
}

impl Index<FieldId> for Program {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self[id.variant].fields[id.index as usize]
    }
}
