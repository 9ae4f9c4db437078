//! The diagnostics that the editor shows: those of every program that has an open file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use diagnostics::Label;
use ide::{Analysis, Workspace};
use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams,
};
use rustc_hash::FxHashSet;

use crate::files::Files;

/// What the client has last been told of each file.
#[derive(Default)]
pub(crate) struct Problems(BTreeMap<PathBuf, PublishDiagnosticsParams>);

impl Problems {
    /// What to tell the client now. Each new version of a buffer gets an answer, changed or not.
    pub(crate) fn update(
        &mut self,
        files: &Files,
        workspace: &mut Workspace,
    ) -> Vec<PublishDiagnosticsParams> {
        let open = files.open_paths().map(|path| (path.to_owned(), Vec::new()));
        let mut by_file: BTreeMap<PathBuf, Vec<Diagnostic>> = open.collect();
        // A module that two programs import would have each of its errors twice.
        let mut seen = FxHashSet::default();
        for analysis in workspace.analyses(files.open_paths()) {
            for diagnostic in analysis.diagnostics() {
                let location = analysis.location(diagnostic.primary.span);
                if seen.insert((location.clone(), &diagnostic.message)) {
                    by_file
                        .entry(location.path)
                        .or_default()
                        .extend(convert(files, analysis, diagnostic));
                }
            }
        }

        let mut old = std::mem::take(&mut self.0);
        let mut news = Vec::new();
        for (path, diagnostics) in by_file {
            let Some(params) = params(files, &path, diagnostics) else {
                continue;
            };
            if old.remove(&path).as_ref() != Some(&params) {
                news.push(params.clone());
            }
            self.0.insert(path, params);
        }
        let gone = old
            .into_values()
            .map(|it| PublishDiagnosticsParams::new(it.uri, None, Vec::new()));
        gone.chain(news).collect()
    }
}

fn params(
    files: &Files,
    path: &Path,
    diagnostics: Vec<Diagnostic>,
) -> Option<PublishDiagnosticsParams> {
    Some(PublishDiagnosticsParams::new(
        files.uri(path)?,
        files.version(path),
        diagnostics,
    ))
}

pub(crate) fn convert(
    files: &Files,
    analysis: &Analysis,
    it: &diagnostics::Diagnostic,
) -> Option<Diagnostic> {
    let related = |label: &Label| {
        let location = analysis.location(label.span);
        files.reveal(&location.path).ok()?;
        Some(DiagnosticRelatedInformation::new(
            files.location(&location)?,
            label.message.clone(),
        ))
    };
    let related: Vec<_> = it.secondary.iter().filter_map(related).collect();
    let help = it.help.iter().chain(it.fix.as_ref().map(|fix| &fix.title));
    let lines = ([it.message.clone(), it.primary.message.clone()].into_iter())
        .chain(it.notes.iter().map(|note| format!("note: {note}")))
        .chain(help.map(|help| format!("help: {help}")))
        .filter(|line| !line.is_empty());
    let location = analysis.location(it.primary.span);
    Some(Diagnostic {
        range: files.lines(&location.path)?.range(location.range),
        severity: Some(match it.is_error() {
            true => DiagnosticSeverity::Error,
            false => DiagnosticSeverity::Warning,
        }),
        code: Some(Code::String(it.code.to_string())),
        source: Some("eldiro".to_owned()),
        message: Vec::from_iter(lines).join("\n").into(),
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    })
}
