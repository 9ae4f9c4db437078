//! From a text to its MIR.

use diagnostics::{Diagnostic, Report};
use hir::{Added, Loader, Source};
use mir::FuncId;
use monomorph::{Builder, Entry};
use types::Types;

/// The files of a text in which a line `# file: NAME.eld` starts a module.
pub struct Files<'a>(Vec<generator::File<'a>>);

impl<'a> Files<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(generator::files(text))
    }

    /// The file to run.
    pub fn main(&self) -> Source {
        source(&self.0[0])
    }
}

impl Loader for Files<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let name = path.join("/") + ".eld";
        Ok(self.0.iter().find(|file| file.name == name).map(source))
    }
}

fn source(file: &generator::File<'_>) -> Source {
    Source {
        name: file.name.into(),
        text: file.text.into(),
    }
}

/// A program that grows by files or by REPL inputs. A text that has errors leaves it as it was.
pub(crate) struct Build {
    pub(crate) hir: hir::Program,
    pub(crate) mir: mir::Program,
    types: Types,
    builder: Builder,
}

impl Build {
    pub(crate) fn new() -> Self {
        let hir = hir::Program::new();
        Self {
            types: Types::new(&hir),
            hir,
            mir: mir::Program::default(),
            builder: Builder::default(),
        }
    }

    /// Returns the function that runs the text, which may hold [several files](Files).
    pub(crate) fn add_files(&mut self, text: &str) -> Result<FuncId, Report> {
        let mut files = Files::new(text);
        self.add(|hir| hir.add_file(files.main(), &mut files))
    }

    /// Returns the function that runs the input.
    pub(crate) fn add_input(&mut self, text: &str) -> Result<FuncId, Report> {
        let mut files = Files::new(text);
        self.add(|hir| hir.add_input(files.main(), &mut files))
    }

    fn add(&mut self, lower: impl FnOnce(&mut hir::Program) -> Added) -> Result<FuncId, Report> {
        let before = (self.hir.checkpoint(), self.types.checkpoint());
        let added = lower(&mut self.hir);
        let built = self.check_and_build(&added);
        if built.is_err() {
            self.hir.rollback(before.0);
            self.types.rollback(before.1);
        }
        built
    }

    fn check_and_build(&mut self, added: &Added) -> Result<FuncId, Report> {
        let hir = &self.hir;
        let report = |errors: Vec<Diagnostic>| {
            Report::new(errors, |file| (hir.file_name(file), hir.file_text(file)))
        };
        let checked = self.types.check(hir, added);
        let diagnostics = added.diagnostics.iter().chain(&checked.diagnostics);
        let errors: Vec<_> = diagnostics.filter(|it| it.is_error()).cloned().collect();
        if !errors.is_empty() {
            return Err(report(errors));
        }
        let entry = Entry::Script(added, &checked);
        let built = self.builder.build(self.types.db(hir), &mut self.mir, entry);
        built.map_err(|error| report(vec![*error]))
    }
}
