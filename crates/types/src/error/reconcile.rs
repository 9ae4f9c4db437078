//! Joins the diagnostics of all stages, where a later stage knows better than an earlier one.

use diagnostics::Diagnostic;
use hir::ModuleId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assumptions::TypedFile;
use crate::Db;

/// Puts the diagnostics of all stages in source order, and withdraws the fixes that the types or
/// another diagnostic speak against. Whatever offers fixes must call this first.
pub fn reconcile(db: Db<'_>, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(|it| (it.primary.span.file, it.primary.span.range.start()));
    let errors = diagnostics.iter().filter(|it| it.is_error());
    let causes = errors.flat_map(|error| &error.secondary);
    let causes: FxHashSet<_> = causes.map(|label| label.span).collect();

    let mut files = FxHashMap::default();
    let judge = |diagnostic: Diagnostic| {
        let span = diagnostic.primary.span;
        if let Some(assumption) = diagnostic.assumption() {
            let file = files.entry(span.file);
            let file = file.or_insert_with(|| TypedFile::new(db, ModuleId::of_file(span.file)));
            return file.judge(diagnostic, assumption);
        }
        // A warning about a place that an error also points at is likely a symptom of that error.
        // For example, a private variable looks unused because another module may not reach it. The
        // error's fix makes it `pub`, and the warning's would rename it and break that.
        let is_symptom = !diagnostic.is_error() && causes.contains(&span);
        diagnostic.keep_fix_if(!is_symptom)
    };
    diagnostics.into_iter().map(judge).collect()
}
