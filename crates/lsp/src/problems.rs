//! The diagnostics that the editor shows: those of every program that has an open file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use diagnostics::Label;
use ide::{Analysis, Workspace};
use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams,
    Uri,
};
use rustc_hash::FxHashSet;

use crate::client::Client;
use crate::files::Files;
use crate::server::surviving;

const SOURCE: &str = "eldiro";

/// What the client has last been told of each document.
#[derive(Default)]
pub(crate) struct Problems(BTreeMap<Uri, PublishDiagnosticsParams>);

impl Problems {
    /// What to tell the client now. Each new version of a buffer gets an answer, changed or not.
    pub(crate) fn update(
        &mut self,
        client: &Client,
        files: &Files,
        workspace: &mut Workspace,
    ) -> Vec<PublishDiagnosticsParams> {
        let mut current = BTreeMap::new();
        for (path, diagnostics) in by_file(client, files, workspace) {
            for uri in files.uris(&path) {
                let version = files.version(&uri);
                let params =
                    PublishDiagnosticsParams::new(uri.clone(), version, diagnostics.clone());
                current.insert(uri, params);
            }
        }

        let old = std::mem::replace(&mut self.0, current);
        let gone = old.keys().filter(|uri| !self.0.contains_key(uri));
        let gone = gone.map(|uri| PublishDiagnosticsParams::new(uri.clone(), None, Vec::new()));
        let changed = self.0.values().filter(|&it| old.get(&it.uri) != Some(it));
        gone.chain(changed.cloned()).collect()
    }
}

fn by_file(
    client: &Client,
    files: &Files,
    workspace: &mut Workspace,
) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
    let mut by_file = BTreeMap::new();
    // Each file is tried by itself, so that a panic in one program does not silence the others.
    let mut checked = Vec::new();
    for path in files.open_paths() {
        let bug = surviving(|| drop(workspace.analyses([path]))).err();
        checked.extend(bug.is_none().then_some(path));
        let own = bug
            .or_else(|| files.doubt(path))
            .map(|it| about_whole_file(it.message));
        by_file.insert(path.to_owned(), Vec::from_iter(own));
    }

    // A module that two programs import would have each of its errors twice.
    let mut seen = FxHashSet::default();
    for analysis in workspace.analyses(checked) {
        for diagnostic in analysis.diagnostics() {
            let location = analysis.location(diagnostic.primary.span);
            if seen.insert((location.clone(), &diagnostic.message)) {
                let converted = convert(client, files, analysis, diagnostic);
                by_file.entry(location.path).or_default().extend(converted);
            }
        }
    }
    by_file
}

fn about_whole_file(message: String) -> Diagnostic {
    Diagnostic {
        severity: Some(DiagnosticSeverity::Error),
        source: Some(SOURCE.to_owned()),
        message: message.into(),
        ..Default::default()
    }
}

pub(crate) fn convert(
    client: &Client,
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
    let labels = it
        .secondary
        .iter()
        .filter(|_| client.shows_related_information);
    let related: Vec<_> = labels.filter_map(related).collect();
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
        source: Some(SOURCE.to_owned()),
        message: Vec::from_iter(lines).join("\n").into(),
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    })
}
