//! The whole front end as one value, which the engine, the editor and the tests all start from.

use diagnostics::{Diagnostic, Report};
use hir::{Added, Loader, Source};

use crate::{Checked, Db, Ty, Types, reconcile, store};

/// A program's HIR together with its types.
///
/// It starts as the library alone and grows by one text at a time. It accepts any text: the
/// mistakes are in the diagnostics of the [`Addition`], and it is for the caller to go no further.
///
/// ```text
/// let mut program = CheckedProgram::new();
/// let addition = program.add_file(source, &mut NoModules);   // parse, lower, infer
/// program.db().signature(function)                           // ask about it
/// ```
pub struct CheckedProgram {
    hir: hir::Program,
    types: Types,
}

/// What one text, with the modules that it imports, brought to a [`CheckedProgram`].
#[derive(Debug, Clone)]
pub struct Addition {
    pub added: Added,
    pub checked: Checked,
    /// The errors and warnings of every stage, in the order of the files and then of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// A state that a [`CheckedProgram`] can return to.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoint {
    pub hir: hir::Checkpoint,
    types: store::Checkpoint,
}

impl CheckedProgram {
    pub fn new() -> Self {
        let hir = hir::Program::new();
        Self {
            types: Types::new(&hir),
            hir,
        }
    }

    /// Checks an entry file and the modules that it imports.
    pub fn add_file(&mut self, source: Source, loader: &mut dyn Loader) -> Addition {
        let added = self.hir.add_file(source, loader);
        self.check(added, None)
    }

    /// Checks a text that sees the names of the inputs before it, and whose last value is kept.
    pub fn add_input(&mut self, source: Source, loader: &mut dyn Loader) -> Addition {
        let added = self.hir.add_input(source, loader);
        self.check(added, None)
    }

    /// Checks a host's declarations, which every later text sees.
    pub fn add_host(&mut self, source: Source) -> Addition {
        let added = self.hir.add_host(source);
        self.check(added, None)
    }

    /// Checks a file as a program of its own, with the same result as [`add_file`](Self::add_file)
    /// on a new one. It [reuses](hir::memo) the work on `self`, which is either new or an earlier
    /// result of this function.
    pub fn revise(&self, source: Source, loader: &mut dyn Loader) -> (Self, Addition) {
        let hir = self.hir.next_version();
        let types = Types::new(&hir);
        let mut next = Self { hir, types };
        let added = next.hir.add_file(source, loader);
        let addition = next.check(added, Some(self.db()));
        (next, addition)
    }

    /// The bodies whose types [`revise`](Self::revise) had to infer to make this program.
    pub fn rechecked(&self) -> &[hir::BodyId] {
        &self.types.rechecked
    }

    fn check(&mut self, mut added: Added, earlier: Option<Db<'_>>) -> Addition {
        let mut checked = self.types.check_after(&self.hir, &added, earlier);
        let mut diagnostics = std::mem::take(&mut added.diagnostics);
        diagnostics.append(&mut checked.diagnostics);
        Addition {
            added,
            checked,
            diagnostics: reconcile(self.db(), diagnostics),
        }
    }

    /// Requires the value of every later input to have this concrete type.
    pub fn set_input_type(&mut self, ty: Ty) {
        self.types.set_input_type(ty);
    }

    /// The view that answers questions.
    pub fn db(&self) -> Db<'_> {
        self.types.db(&self.hir)
    }

    pub fn hir(&self) -> &hir::Program {
        &self.hir
    }

    /// For changing which names later texts see. A text must be added through `self`.
    pub fn hir_mut(&mut self) -> &mut hir::Program {
        &mut self.hir
    }

    /// Joins diagnostics to the texts that they point into.
    pub fn report(&self, diagnostics: Vec<Diagnostic>) -> Report {
        Report::new(diagnostics, |file| {
            (self.hir.file_name(file), self.hir.file_text(file))
        })
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            hir: self.hir.checkpoint(),
            types: self.types.checkpoint(),
        }
    }

    /// Removes every text that was added since the checkpoint, even one whose check was cancelled.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        self.hir.rollback(checkpoint.hir);
        self.types.rollback(checkpoint.types);
    }
}

impl Default for CheckedProgram {
    fn default() -> Self {
        Self::new()
    }
}

impl Addition {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
