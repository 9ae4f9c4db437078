//! The requests that change text: formatting, renaming and code actions.

use std::collections::HashMap;

use diagnostics::{TextRange, TextSize};
use ide::{ActionKind, Refusal};
use lsp_server::{ErrorCode, ResponseError};
use lsp_types::*;

use crate::files::{Files, path_of};
use crate::problems;
use crate::server::{Result, Server};
use crate::transport::error;

/// With syntax errors, which the editor already shows, there is nothing to do.
pub(super) fn format(
    server: &mut Server,
    params: DocumentFormattingParams,
) -> Result<Option<Vec<TextEdit>>> {
    let lines = server.document(&params.text_document.uri)?.lines;
    let everything = lines.range(TextRange::up_to(TextSize::of(&*lines.text)));
    Ok(fmt::format(&lines.text).ok().map(|formatted| {
        Vec::from_iter((formatted != *lines.text).then(|| TextEdit::new(everything, formatted)))
    }))
}

pub(super) fn prepare_rename(
    server: &mut Server,
    params: PrepareRenameParams,
) -> Result<Option<Range>> {
    let (path, offset) = server.cursor_in_workspace(&params.text_document_position_params)?;
    let name = server
        .workspace
        .prepare_rename(&path, offset)
        .map_err(refused)?;
    Ok(server.files.lines(&path).map(|lines| lines.range(name)))
}

pub(super) fn rename(server: &mut Server, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
    let (path, offset) = server.cursor_in_workspace(&params.text_document_position_params)?;
    let edits = server.workspace.rename(&path, offset, &params.new_name);
    Ok(workspace_edit(&server.files, edits.map_err(refused)?))
}

pub(super) fn code_actions(
    server: &mut Server,
    params: CodeActionParams,
) -> Result<Vec<CodeAction>> {
    let uri = &params.text_document.uri;
    let range = server.document(uri)?.lines.text_range(params.range);
    let mut actions = server.workspace.actions(&path_of(uri), range);
    actions.retain(|it| it.edits.is_ok() || server.client.shows_disabled_actions);
    if let Some(wanted) = &params.context.only {
        actions.retain(|it| {
            wanted
                .iter()
                .any(|wanted| action_kind(it.kind).as_str().starts_with(wanted.as_str()))
        });
    }

    let doc = server.document(uri)?;
    let convert = |it: ide::Action| CodeAction {
        title: it.title,
        kind: Some(action_kind(it.kind)),
        is_preferred: it.diagnostic.is_some().then_some(true),
        diagnostics: (it.diagnostic)
            .map(|it| Vec::from_iter(problems::convert(doc.files, doc.analysis, &it))),
        disabled: (it.edits.as_ref().err())
            .map(|refusal| CodeActionDisabled::new(refusal.to_string())),
        edit: it
            .edits
            .ok()
            .and_then(|edits| workspace_edit(doc.files, edits)),
        ..Default::default()
    };
    Ok(actions.into_iter().map(convert).collect())
}

fn action_kind(kind: ActionKind) -> CodeActionKind {
    match kind {
        ActionKind::Fix => CodeActionKind::QuickFix,
        ActionKind::Extract => CodeActionKind::RefactorExtract,
        ActionKind::Inline => CodeActionKind::RefactorInline,
        ActionKind::Rewrite => CodeActionKind::RefactorRewrite,
    }
}

fn workspace_edit(files: &Files, edits: Vec<ide::Edit>) -> Option<WorkspaceEdit> {
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    for edit in edits {
        let Location { uri, range } = files.location(&edit.location)?;
        changes
            .entry(uri)
            .or_default()
            .push(TextEdit::new(range, edit.text));
    }
    Some(WorkspaceEdit {
        changes: Some(changes),
        ..Default::default()
    })
}

fn refused(refusal: Refusal) -> ResponseError {
    error(ErrorCode::RequestFailed, refusal.to_string())
}
