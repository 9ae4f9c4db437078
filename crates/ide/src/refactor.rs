//! Changes to the text that keep its comments, its layout and what the program does.
//!
//! A refactoring writes a [`patch`] that touches as little text as it can, and never predicts how
//! that text will be read. Instead a [`trial`] checks the patched program, and refuses it unless
//! every name, expression and type has come through as it was. The one thing that a trial cannot
//! see is the order of effects, which [`motion`] checks.

mod arms;
mod effects;
mod extract;
mod inline;
mod layout;
mod members;
mod motion;
mod naming;
mod patch;
mod refusal;
mod rename;
mod signature;
mod trial;

use std::path::Path;

use diagnostics::{Code, Diagnostic};
use hir::ModuleId;
use syntax::{SyntaxNode, SyntaxToken, TextRange};
use types::Db;

use crate::{Analysis, Location, Workspace};
use patch::{Patch, Patches};
pub use refusal::Refusal;
pub(crate) use rename::is_name;

/// Stands for code that the user has yet to write.
const PLACEHOLDER: &str = r#"panic("not written yet")"#;

/// Replaces a range of a file. The edits of one change are sorted, and no two of them touch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub location: Location,
    pub text: String,
}

/// A change that makes sense at the selection.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// The error or warning that it removes.
    pub diagnostic: Option<Diagnostic>,
    pub edits: Result<Vec<Edit>, Refusal>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActionKind {
    Fix,
    Extract,
    Inline,
    Rewrite,
}

impl Workspace {
    /// The fixes and refactorings for a selection, which may be empty.
    pub fn actions(&mut self, path: &Path, selection: TextRange) -> Vec<Action> {
        let site = self
            .analysis(path)
            .and_then(|(analysis, module)| Site::new(analysis, module, selection));
        let Some(site) = site else {
            return Vec::new();
        };
        let mut actions = fixes(&site);
        actions.extend(arms::add_missing(&site));
        actions.extend(members::add_methods(&site));
        actions.extend(members::add_fields(&site));
        actions.extend(extract::variable(&site));
        actions.extend(inline::variable(&site));
        actions.extend(signature::write(&site));
        actions
    }
}

/// A selection in a file that may be changed.
struct Site<'a> {
    analysis: &'a Analysis,
    db: Db<'a>,
    module: ModuleId,
    root: SyntaxNode,
    text: &'a str,
    selection: TextRange,
}

impl<'a> Site<'a> {
    fn new(analysis: &'a Analysis, module: ModuleId, selection: TextRange) -> Option<Self> {
        let db = analysis.db();
        let text = db.hir.file_text(module.file());
        text.get(std::ops::Range::from(selection))?;
        (!db.hir.is_library(module.file())).then(|| Self {
            analysis,
            db,
            module,
            root: db.hir.syntax(module),
            text,
            selection,
        })
    }

    /// The token where the selection starts or, if that is blank, the one that ends there.
    fn token(&self) -> Option<SyntaxToken> {
        let start = self.selection.start();
        let at = syntax::token_at(&self.root, start).filter(|it| !it.kind().is_trivia());
        at.or_else(|| syntax::token_before(&self.root, start))
    }

    /// The first diagnostic with this code that starts within `range`.
    fn diagnostic(&self, code: Code, range: TextRange) -> Option<Diagnostic> {
        let found = self.analysis.diagnostics().iter().find(|it| {
            let span = it.primary.span;
            it.code == code
                && span.file == self.module.file()
                && range.contains_inclusive(span.range.start())
        });
        found.cloned()
    }

    fn patches(&self, patch: Patch) -> Patches {
        Patches::from([(self.analysis.path(self.module.file()), patch)])
    }

    /// The edits of a patch to this file, if it passes its trial.
    fn attempt(&self, patch: Patch) -> Result<Vec<Edit>, Refusal> {
        let patches = self.patches(patch);
        trial::run(self.analysis, &patches)?;
        Ok(patch::edits(&patches))
    }
}

impl Action {
    fn new(kind: ActionKind, title: String, edits: Result<Vec<Edit>, Refusal>) -> Self {
        Self {
            title,
            kind,
            diagnostic: None,
            edits,
        }
    }
}

/// A fix is meant to change the program, so it needs no trial.
fn fixes(site: &Site<'_>) -> Vec<Action> {
    let is_selected = |diagnostic: &&Diagnostic| {
        let span = diagnostic.primary.span;
        span.file == site.module.file() && span.range.intersect(site.selection).is_some()
    };
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let mut patches = Patches::new();
        for edit in &fix.edits {
            let line_end = layout::line_end(site.db.hir.file_text(edit.span.file));
            let text = edit.text.replace("\r\n", "\n").replace('\n', line_end);
            let patch = patches.entry(site.analysis.path(edit.span.file));
            patch.or_default().replace(edit.span.range, text);
        }
        let mut letters = fix.title.chars();
        let title = letters.next()?.to_uppercase().chain(letters).collect();
        Some(Action {
            diagnostic: Some(diagnostic.clone()),
            ..Action::new(ActionKind::Fix, title, Ok(patch::edits(&patches)))
        })
    };
    let diagnostics = site.analysis.diagnostics().iter();
    diagnostics.filter(is_selected).filter_map(action).collect()
}
