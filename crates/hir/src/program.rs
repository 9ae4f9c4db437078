//! A whole program: the library, the host's declarations, files and inputs.
//!
//! A program is a list of modules that grows only at its end. Adding `main.eld`, which says
//! `use shapes`, gives:
//!
//! ```text
//! library files …   main.eld   shapes.eld
//!                 ^ a checkpoint taken before
//! ```
//!
//! A [`ModuleId`] is a position in that list, and the id of an item is its module and its position
//! there. No module refers to one that a later addition brought, so taking an addition back is a
//! truncation of the list, and a [`Checkpoint`] is only its length.
//!
//! The result of each step of lowering is kept in a cell of the module's [`Slot`], which the first
//! question about it fills. This is demand-driven compilation, as with rustc's queries, and it is
//! why a program that never names a library file never parses it. Of a file that it does name,
//! it parses and lowers only the functions that it reaches, as `skeleton` describes.

mod add;
mod copies;
mod declaration_files;
mod enclosure;
mod env;
mod host;
mod index;
mod outer;
mod parse;
mod queries;
mod report;
mod reuse;
mod skeleton;

use std::sync::{Arc, OnceLock};

use diagnostics::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub(crate) use add::Probes;
pub use declaration_files::{DECLARATIONS_SUFFIX, dialect_of};
pub(crate) use env::{Env, Tier};
pub use parse::Parsed;
pub(crate) use reuse::Placed;
pub use reuse::Read;

use self::enclosure::Enclosure;
use self::host::HostScope;
use self::outer::OuterScope;
use self::skeleton::{FilledTrees, skeleton};
use crate::aliases::LoweredAlias;
use crate::declarations::{Declarations, Site, declare};
use crate::imports::{self, Imports};
use crate::resolver::Findings;
use crate::undo_map::History;
use crate::*;

/// The trees of more text than this, in bytes, take milliseconds to free, so another thread does it.
const SLOW_TO_DROP: usize = 256 * 1024;

/// Supplies the text of the modules that a program imports.
pub trait Loader {
    /// Reads the module at `path`, which is `["geometry", "shapes"]` for `geometry/shapes.eld`.
    /// `Ok(None)` means that there is no such file, and `Err` says why one cannot be read.
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String>;

    /// Whether it may have any file at all. If not, its refusals do not hide a module of the host.
    fn has_files(&self) -> bool {
        true
    }

    /// The files that stand in for a host that is not there, for a program that will not run. An
    /// `Err` says why one cannot be read.
    fn declarations(&mut self) -> Vec<Result<Source, String>> {
        Vec::new()
    }

    /// The tree of a source, if the loader has it at hand, as an editor does.
    fn parsed(&self, _source: &Source) -> Option<&Parsed> {
        None
    }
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
    /// A text that sees the names of earlier inputs, as a line of a REPL does.
    Input,
}

/// One source text and what it declares.
pub struct Module {
    pub kind: ModuleKind,
    /// The path that imports it, such as `std::io`; empty for an entry file or an input.
    pub path: String,
    pub items: Items,
    /// The lowered header of each function, with its source map. The library's wait until needed.
    pub(crate) headers: Vec<OnceLock<Placed<Function>>>,
    /// The ranges of the types that the other items write.
    pub(crate) source_maps: FxHashMap<ItemId, SourceMap>,
    /// The names that are used outside functions and tests.
    pub(crate) references: Vec<Reference>,
    /// The modules that it imports, in written order.
    pub imports: Vec<ModuleId>,
}

/// What adding a text to a program brought.
#[derive(Debug, Clone)]
pub struct Added {
    /// The module of the text itself.
    pub module: ModuleId,
    /// Every new module outside the library, in the order that their scripts run. The host's come
    /// first, and `module` is last unless it is one of them.
    pub run_order: Vec<ModuleId>,
    /// The syntax and name errors and the warnings of those modules.
    pub diagnostics: Vec<Diagnostic>,
}

/// A state that a program can return to.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoint(usize);

/// The modules of a program. Read an item with `program[id]`.
pub struct Program {
    slots: Vec<Slot>,
    /// The files that have been imported, by their module paths.
    paths: History<ModuleId>,
    /// Every file, by the name of its source.
    files: History<ModuleId>,
    host: HostScope,
    outer: OuterScope,
    /// The version that this one [takes results from](crate::memo), in an editor.
    earlier: Option<Box<Program>>,
}

/// A module and the result of each step on it. A library module takes a step when first asked.
#[derive(Clone)]
struct Slot {
    kind: ModuleKind,
    path: String,
    /// `None` in the library, whose texts are static.
    source: Option<Source>,
    syntax_errors: Vec<Diagnostic>,
    /// If it is a [copy](Program::add_copies), what its variables and functions are copies of.
    originals: FxHashMap<Definition, Definition>,
    enclosure: Option<Enclosure>,
    declarations: OnceLock<Arc<Declarations>>,
    trees: OnceLock<Arc<FilledTrees>>,
    imports: OnceLock<Arc<Imports>>,
    aliases: OnceLock<Arc<[OnceLock<LoweredAlias>]>>,
    signatures: OnceLock<Arc<(Module, Findings)>>,
    bodies: OnceLock<Arc<BodyCells>>,
    /// For each top-level variable, the answer of [`Program::is_shared`].
    shared_globals: OnceLock<Box<[bool]>>,
    /// The answer of [`Program::has_same_names`].
    has_same_names: OnceLock<bool>,
    /// These two tables find a variant or a field by its name, without a search of its type.
    variants: OnceLock<Arc<FxHashMap<(AdtId, SmolStr), Definition>>>,
    fields: OnceLock<Arc<FxHashMap<(VariantId, SmolStr), u32>>>,
}

/// One list for the script, one for the functions and one for the tests.
type BodyCells = [Box<[OnceLock<Placed<Body>>]>; 3];

impl Slot {
    fn new(kind: ModuleKind, path: &str, source: Option<Source>) -> Self {
        Self {
            kind,
            path: path.to_owned(),
            source,
            syntax_errors: Vec::new(),
            originals: FxHashMap::default(),
            enclosure: None,
            declarations: OnceLock::new(),
            trees: OnceLock::new(),
            imports: OnceLock::new(),
            aliases: OnceLock::new(),
            signatures: OnceLock::new(),
            bodies: OnceLock::new(),
            shared_globals: OnceLock::new(),
            has_same_names: OnceLock::new(),
            variants: OnceLock::new(),
            fields: OnceLock::new(),
        }
    }
}

impl Checkpoint {
    /// The state just before a module was added.
    pub fn before(module: ModuleId) -> Self {
        Self(module.index())
    }

    /// The modules that were added after the checkpoint and before `end`.
    pub fn modules_until(self, end: ModuleId) -> impl Iterator<Item = ModuleId> {
        (self.0 as u32..end.0).map(ModuleId)
    }

    /// The number of modules that the program had.
    pub fn module_count(self) -> usize {
        self.0
    }

    /// Whether the module was added before the checkpoint, and so outlives a rollback to it.
    pub fn keeps(self, module: ModuleId) -> bool {
        module.index() < self.0
    }
}

impl ModuleKind {
    pub fn dialect(self) -> Dialect {
        match self {
            Self::Host => Dialect::Declarations,
            Self::Library | Self::File | Self::Input => Dialect::Script,
        }
    }

    pub(crate) fn is_privileged(self) -> bool {
        matches!(self, Self::Library | Self::Host)
    }
}

impl Default for Program {
    fn default() -> Self {
        Self::new()
    }
}

impl Program {
    /// A program that holds only the library, none of which is parsed until it is needed.
    pub fn new() -> Self {
        let slot = |file: &library::File| Slot::new(ModuleKind::Library, file.name, None);
        Self {
            slots: library::FILES.iter().map(slot).collect(),
            paths: History::default(),
            files: History::default(),
            host: HostScope::default(),
            outer: OuterScope::default(),
            earlier: None,
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.slots.len())
    }

    /// Removes every module added since the checkpoint. Their ids will be used again.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        self.forget_names(checkpoint);
        let first = checkpoint.module_count().min(self.slots.len());
        let files = (first..self.slots.len()).map(|index| ModuleId(index as u32).file());
        let len: usize = files.map(|file| self.file_text(file).len()).sum();
        let removed = self.slots.split_off(first);
        if len > SLOW_TO_DROP {
            cancellation::drop_in_background(removed);
        }
    }

    /// Keeps the modules added since the checkpoint, but hides their names from later inputs. A file
    /// among them may not have run to its end, so the next `use` of it loads it afresh.
    pub fn forget_names(&mut self, checkpoint: Checkpoint) {
        self.paths.rollback(checkpoint);
        self.files.rollback(checkpoint);
        self.outer.rollback(checkpoint);
        self.host.rollback(checkpoint);
    }

    /// One more than the highest module id.
    pub fn module_count(&self) -> usize {
        self.slots.len()
    }

    pub fn prelude(&self) -> ModuleId {
        ModuleId(library::PRELUDE as u32)
    }

    /// The library file with this path, such as `list` or `std::io`.
    pub fn library_module(&self, path: &str) -> Option<ModuleId> {
        library::find(path).map(|index| ModuleId(index as u32))
    }

    /// The imported file with this path, such as `geometry::shapes`.
    pub fn file_module(&self, path: &str) -> Option<ModuleId> {
        self.paths.get(path).map(|(_, module)| module)
    }

    pub fn kind(&self, module: ModuleId) -> ModuleKind {
        // This is not recorded as a read, since a module has one kind in every version.
        self.slots[module.index()].kind
    }

    /// The path that imports a module, such as `std::io`; empty if nothing does.
    pub fn module_path(&self, module: ModuleId) -> &str {
        &self.slot(module).path
    }

    pub fn file_name(&self, file: FileId) -> &str {
        let slot = self.slot(ModuleId::of_file(file));
        slot.source
            .as_ref()
            .map_or(&slot.path, |source| &source.name)
    }

    pub fn file_text(&self, file: FileId) -> &str {
        let module = ModuleId::of_file(file);
        match &self.slot(module).source {
            Some(source) => &source.text,
            None => library::FILES[module.index()].source,
        }
    }

    pub fn is_library(&self, file: FileId) -> bool {
        ModuleId::of_file(file).index() < library::FILES.len()
    }

    /// Whether the module may use names that start with `_` in the library: a library or host module.
    pub fn is_privileged(&self, module: ModuleId) -> bool {
        self.kind(module).is_privileged()
    }

    pub fn has_syntax_errors(&self, module: ModuleId) -> bool {
        self.slot(module)
            .syntax_errors
            .iter()
            .any(Diagnostic::is_error)
    }

    /// Whether a syntax error starts inside the span, which leaves its meaning a guess.
    pub fn holds_syntax_error(&self, span: Span) -> bool {
        let errors = &self.slot(ModuleId::of_file(span.file)).syntax_errors;
        let start = |error: &Diagnostic| error.primary.span.range.start();
        let next = errors.partition_point(|it| start(it) <= span.range.start());
        errors
            .get(next)
            .is_some_and(|it| start(it) < span.range.end())
    }

    /// The syntax errors in a span after which the tree may not say what the author meant.
    ///
    /// An error whose fix rests on an assumption about types is left out. The parser reads `not x`
    /// as `!x`, and that fix is offered only if `x` turns out to be a `Bool`. If the error held back
    /// other fixes, such as the one that corrects the spelling of `x`, each would wait for the other.
    pub(crate) fn misreadings(&self, span: Span) -> impl Iterator<Item = &Diagnostic> {
        let errors = &self.slot(ModuleId::of_file(span.file)).syntax_errors;
        let start = |error: &Diagnostic| error.primary.span.range.start();
        let first = errors.partition_point(|it| start(it) < span.range.start());
        errors[first..]
            .iter()
            .take_while(move |it| start(it) <= span.range.end())
            .filter(|it| it.is_error() && it.assumption().is_none())
    }

    /// The functions of a module, with its methods, nested functions and defaults.
    pub fn functions(&self, module: ModuleId) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        let count = self.declarations(module).functions.len();
        (0..count).map(move |index| FunctionId::new(module, index))
    }

    pub fn body(&self, body: BodyId) -> &Body {
        let _read = memo::read(|| Read::Body(body));
        self.lowered(body).value()
    }

    pub fn source_map(&self, body: BodyId) -> &SourceMap {
        self.lowered(body).source_map()
    }

    /// The script, then the functions that have a body and the defaults, then the tests, each by its
    /// [position](Self::position).
    pub fn bodies(&self, module: ModuleId) -> Vec<BodyId> {
        let items = &self[module].items;
        let functions = self
            .functions(module)
            .filter(|&id| self[id].kind.has_body());
        let tests = (0..items.tests.len()).map(|index| BodyId::Test(TestId::new(module, index)));
        let mut bodies = vec![BodyId::Script(module)];
        bodies.extend(functions.map(BodyId::Function).chain(tests));
        let declarations = self.declarations(module);
        bodies.sort_by_key(|&body| {
            let position = declarations.body_site(body).map(Site::position);
            (matches!(body, BodyId::Test(_)), position)
        });
        bodies
    }

    /// Whether anything but the top-level statements of its own script may use the variable: a
    /// function, closure, test, other module or later input. If not, it can be a local.
    pub fn is_shared(&self, global: GlobalId) -> bool {
        let module = global.module;
        if self.kind(module) != ModuleKind::File {
            return true;
        }
        let shared = self.slot(module).shared_globals.get_or_init(|| {
            let globals = &self[module].items.globals;
            let mut shared: Box<[bool]> = globals.iter().map(|it| it.public).collect();
            for body in self.bodies(module) {
                for used in &self.lowered(body).findings().shared_globals {
                    if used.module == module {
                        shared[used.index as usize] = true;
                    }
                }
            }
            shared
        });
        shared[global.index as usize]
    }

    /// The only way to what a module holds, so that no read can escape a [memo](crate::memo).
    fn slot(&self, module: ModuleId) -> &Slot {
        if !self.is_library(module.file()) {
            memo::untracked_read();
        }
        &self.slots[module.index()]
    }

    pub(crate) fn declarations(&self, module: ModuleId) -> &Declarations {
        self.slot(module).declarations.get_or_init(|| {
            let root = skeleton(self.file_text(module.file()));
            Arc::new(declare(module, self.kind(module), &root, None))
        })
    }

    pub(crate) fn imports(&self, module: ModuleId) -> &Imports {
        self.slot(module).imports.get_or_init(|| {
            let _pause = memo::pause();
            Arc::new(imports::resolve(self, module, &Probes::default()))
        })
    }

    pub(crate) fn alias_cells(&self, module: ModuleId) -> &[OnceLock<LoweredAlias>] {
        let cells = || self.aliases(module).map(|_| OnceLock::new()).collect();
        self.slot(module).aliases.get_or_init(cells)
    }

    fn signatures(&self, module: ModuleId) -> &(Module, Findings) {
        self.slot(module).signatures.get_or_init(|| {
            let _pause = memo::pause();
            Arc::new(signatures::lower(self, module, 0))
        })
    }

    fn lowered_header(&self, id: FunctionId) -> &Placed<Function> {
        self[id.module].headers[id.index as usize].get_or_init(|| {
            let _pause = memo::pause();
            signatures::header(self, id, &self.syntax_with(id), None, 0)
        })
    }

    fn lowered(&self, body: BodyId) -> &Placed<Body> {
        let cells = self.body_cells(body.module());
        let (list, index) = match body {
            BodyId::Script(_) => (0, 0),
            BodyId::Function(id) => (1, id.index as usize),
            BodyId::Test(id) => (2, id.index as usize),
        };
        cells[list][index].get_or_init(|| {
            let earlier = self.earlier_with(body.module());
            let earlier = earlier.and_then(|it| it.body_cells(body.module())[list].get(index));
            let lower = || lower::body(self, body, 0);
            self.memoise(body, earlier.and_then(OnceLock::get), lower)
        })
    }

    fn body_cells(&self, module: ModuleId) -> &BodyCells {
        self.slot(module).bodies.get_or_init(|| {
            let items = &self[module].items;
            let counts = [1, self.functions(module).len(), items.tests.len()];
            Arc::new(counts.map(|count| (0..count).map(|_| OnceLock::new()).collect()))
        })
    }
}
