//! The whole front end as one value, which the engine, the editor and the tests all start from.

use diagnostics::{Diagnostic, Report, Span};
use hir::{Added, Checkpoint, Definition, GlobalId, Loader, ModuleId, Source};
use smol_str::SmolStr;

use crate::{Db, Ty, Types, reconcile};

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
    /// The errors and warnings of every stage, in the order of the files and then of the text.
    pub diagnostics: Vec<Diagnostic>,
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

    /// Checks a text that sees the names of the inputs before it, and passes its own on to later
    /// ones. Its last value is among those as `it`, unless that is `()`.
    pub fn add_input(&mut self, source: Source, loader: &mut dyn Loader) -> Addition {
        self.add_input_after(&[], source, loader)
    }

    /// Like [`add_input`](Self::add_input), after [copies](hir::Program::add_copies) of some earlier
    /// statements. Their types are inferred anew, together with those of the input.
    pub fn add_input_after(
        &mut self,
        statements: &[Span],
        source: Source,
        loader: &mut dyn Loader,
    ) -> Addition {
        let (first, copies) = (self.checkpoint(), self.hir.add_copies(statements));
        let mut added = self.hir.add_input(source, loader);
        let input = added.module;
        added
            .run_order
            .splice(..0, copies.iter().map(|it| it.module));
        added
            .diagnostics
            .extend(copies.into_iter().flat_map(|it| it.diagnostics));
        let mut addition = self.check(added, None);
        // The warnings of a copy were given for its original.
        let is_copy = |module| !first.keeps(module) && module < input;
        (addition.diagnostics)
            .retain(|it| it.is_error() || !is_copy(ModuleId::of_file(it.primary.span.file)));

        // An input's own `let it` wins over its value.
        let mut variables = self.hir[input].items.globals.iter().rev().skip(1);
        let has_own_it = variables.any(|it| it.name == "it");
        self.hir.export(input);
        if let Some(it) = self.hir[input].items.it
            && !has_own_it
            && !self.has_iterator_named_it()
            && !self.db().global(it).is_unit()
        {
            self.hir.bind(input, "it".into(), Definition::Global(it));
        }
        addition
    }

    /// Checks a debugger's expression as an input that stands [at a place](hir::Program::add_enclosed),
    /// where there are these variables. Its names are not passed on.
    pub fn add_expression(
        &mut self,
        source: Source,
        place: Span,
        variables: &[(SmolStr, Ty)],
    ) -> (Addition, Vec<GlobalId>) {
        let names = Vec::from_iter(variables.iter().map(|(name, _)| name.clone()));
        let (added, ids) = self.hir.add_enclosed(source, place, &names);
        (self.types.modules).resize_with(self.hir.module_count(), Default::default);
        for (&id, (_, ty)) in ids.iter().zip(variables) {
            self.db().global_cell(id).get_or_init(|| ty.clone());
        }
        (self.check(added, None), ids)
    }

    /// After `let it = xs.iter()`, the first `it.next()` must not take the name from the second.
    fn has_iterator_named_it(&self) -> bool {
        let Some(Definition::Global(it)) = self.hir.outer_value("it") else {
            return false;
        };
        let db = self.db();
        self.hir[it.module].items.it != Some(it) && db.lang().item_of(&db.global(it)).is_some()
    }

    /// Hides the names and the `impl`s of the latest input, which was added after `before` and has
    /// failed as it ran. Its module stays, as values that it stored may need that, and so do its copies.
    pub fn withdraw(&mut self, before: Checkpoint, input: ModuleId) {
        self.hir.forget_names(Checkpoint::before(input));
        // A copied function that has yet to be built may have been checked against those `impl`s.
        let mut copies = before.modules_until(input);
        if copies.all(|it| self.hir.functions(it).len() == 0) {
            self.types.withdraw_impls(Checkpoint::before(input));
        }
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
        let mut diagnostics = std::mem::take(&mut added.diagnostics);
        diagnostics.extend(self.types.check_after(&self.hir, &added, earlier));
        Addition {
            added,
            diagnostics: reconcile(self.db(), diagnostics),
        }
    }

    /// Makes every later check remember how it found each type, which [`Db::why`] needs.
    pub fn keep_history(&mut self) {
        self.types.keeps_history = true;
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

    /// Joins diagnostics to the texts that they point into.
    pub fn report(&self, diagnostics: Vec<Diagnostic>) -> Report {
        Report::new(diagnostics, |file| {
            (self.hir.file_name(file), self.hir.file_text(file))
        })
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.hir.checkpoint()
    }

    /// Removes every text that was added since the checkpoint, even one whose check was cancelled.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        self.hir.rollback(checkpoint);
        self.types.rollback(checkpoint);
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
