//! Diagnostics together with their sources.

use std::collections::BTreeMap;
use std::fmt;

use crate::{Diagnostic, FileId, SourceFile, Style};

/// Diagnostics with a copy of each text that they point into, so that they outlive the program.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    files: BTreeMap<FileId, SourceFile>,
}

impl Report {
    /// `source` gives the name and the text of a file.
    pub fn new<'a>(
        diagnostics: Vec<Diagnostic>,
        source: impl Fn(FileId) -> (&'a str, &'a str),
    ) -> Self {
        let mut files = BTreeMap::new();
        for diagnostic in &diagnostics {
            let labels = diagnostic.labels().map(|label| label.span);
            let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits);
            for span in labels.chain(edits.map(|edit| edit.span)) {
                files.entry(span.file).or_insert_with(|| {
                    let (name, text) = source(span.file);
                    SourceFile::new(name, text)
                });
            }
        }
        Self { diagnostics, files }
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// `keep` is also given the file that the diagnostic blames.
    pub fn retain(&mut self, mut keep: impl FnMut(&SourceFile, &Diagnostic) -> bool) {
        self.diagnostics
            .retain(|it| keep(&self.files[&it.primary.span.file], it));
    }

    /// A file that one of the diagnostics points into.
    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[&file]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(Style::default()).trim_end())
    }
}
