//! The requests that change text: formatting, renaming and code actions.

use std::collections::HashMap;

use diagnostics::{TextRange, TextSize};
use ide::{ActionKind, Refusal};
use lsp_server::ResponseError;
use lsp_types::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::buffer::STAND_INS;
use crate::files::Files;
use crate::problems;
use crate::server::{Result, Server, decode};
use crate::transport::{failed, invalid_params};

/// The command that stands for a code action, for a client that knows no other form of one.
pub(crate) const APPLY_ACTION: &str = "eldiro.applyAction";

/// The argument of that command. The edit is made when it is chosen, and only for the same text.
#[derive(Serialize, Deserialize)]
struct ChosenAction {
    uri: Uri,
    version: Option<i32>,
    range: Range,
    title: String,
}

/// With syntax errors, which the editor already shows, there is nothing to do.
pub(super) fn format(
    server: &mut Server,
    params: DocumentFormattingParams,
) -> Result<Option<Vec<TextEdit>>> {
    let uri = &params.text_document.uri;
    let path = server.path(uri);
    if let Some(doubt) = server.files.doubt(&path) {
        return Err(doubt);
    }
    let lines = server
        .files
        .lines(&path)
        .ok_or_else(|| super::unknown(uri))?;
    let formatted = fmt::format_as(ide::dialect_of(&path, &lines.text), &lines.text).ok();
    let Some(formatted) = formatted.filter(|_| !server.files.is_in_library(&path)) else {
        return Ok(None);
    };

    // The editor may hold something else where we have a stand-in, so no edit covers one. They are
    // in strings and comments, which the formatter keeps in order.
    let end = TextSize::of(&*lines.text);
    let stand_ins = lines.text.match_indices(STAND_INS);
    let stand_ins =
        stand_ins.map(|(at, it)| TextRange::at(TextSize::new(at as u32), TextSize::of(it)));
    let (mut edits, mut start) = (Vec::new(), TextSize::new(0));
    for (kept, new) in stand_ins
        .chain([TextRange::empty(end)])
        .zip(formatted.split(STAND_INS))
    {
        let old = TextRange::new(start, kept.start());
        if lines.text[old] != *new {
            edits.push(TextEdit::new(lines.range(old), new.to_owned()));
        }
        start = kept.end();
    }
    Ok(Some(edits))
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

pub(super) fn rename(server: &mut Server, params: RenameParams) -> Result<WorkspaceEdit> {
    let (path, offset) = server.cursor_in_workspace(&params.text_document_position_params)?;
    if let Some(doubt) = server.files.any_doubt() {
        return Err(doubt);
    }
    let edits = server.workspace.rename(&path, offset, &params.new_name);
    workspace_edit(&server.files, edits.map_err(refused)?)
}

pub(super) fn code_actions(
    server: &mut Server,
    params: CodeActionParams,
) -> Result<Vec<CodeActionResponse>> {
    let (uri, range) = (&params.text_document.uri, params.range);
    let mut actions = actions(server, uri, range)?;
    if let Some(wanted) = &params.context.only {
        let is_wanted = |kind: &CodeActionKind| {
            wanted
                .iter()
                .any(|it| kind.as_str().starts_with(it.as_str()))
        };
        actions.retain(|it| it.kind.as_ref().is_some_and(is_wanted));
    }

    let client = &server.client;
    let offer = |action: CodeAction| match action.edit {
        _ if client.takes_action_literals => {
            (action.edit.is_some() || client.shows_disabled_actions).then(|| action.into())
        }
        Some(_) if client.applies_edits => {
            let chosen = ChosenAction {
                uri: uri.clone(),
                version: server.files.version(uri),
                range,
                title: action.title.clone(),
            };
            let arguments = Some(vec![json!(chosen)]);
            Some(Command::new(action.title, None, APPLY_ACTION.into(), arguments).into())
        }
        _ => None,
    };
    Ok(actions.into_iter().filter_map(offer).collect())
}

pub(super) fn execute_command(server: &mut Server, params: ExecuteCommandParams) -> Result<()> {
    if params.command != APPLY_ACTION {
        let message = format!("there is no command `{}`", params.command);
        return Err(invalid_params(message));
    }
    let (chosen,): (ChosenAction,) = decode(Value::from(params.arguments))?;
    let mut actions = actions(server, &chosen.uri, chosen.range)?.into_iter();
    let edit = actions
        .find(|it| it.title == chosen.title)
        .and_then(|it| it.edit);
    let edit = edit.filter(|_| server.files.version(&chosen.uri) == chosen.version);
    let edit = edit.ok_or_else(|| failed("the text has changed since"))?;
    let params = ApplyWorkspaceEditParams::new(Some(chosen.title), edit, None);
    server.ask::<ApplyWorkspaceEditRequest>(params);
    Ok(())
}

/// Each has an edit, or else says why it is disabled.
fn actions(server: &mut Server, uri: &Uri, range: Range) -> Result<Vec<CodeAction>> {
    let path = server.path(uri);
    let range = server.document(uri)?.lines.text_range(range);
    let actions = server.workspace.actions(&path, range);

    let doc = server.document(uri)?;
    let convert = |it: ide::Action| {
        let edit = it
            .edits
            .map_err(refused)
            .and_then(|edits| workspace_edit(doc.files, edits));
        let is_preferred = it.diagnostic.is_some() && doc.client.shows_preferred_actions;
        let convert =
            |it| Vec::from_iter(problems::convert(doc.client, doc.files, doc.analysis, it));
        CodeAction {
            title: it.title,
            kind: Some(action_kind(it.kind)),
            is_preferred: is_preferred.then_some(true),
            diagnostics: it.diagnostic.as_ref().map(convert),
            disabled: edit
                .as_ref()
                .err()
                .map(|it| CodeActionDisabled::new(it.message.clone())),
            edit: edit.ok(),
            ..Default::default()
        }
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

fn workspace_edit(files: &Files, edits: Vec<ide::Edit>) -> Result<WorkspaceEdit> {
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    for ide::Edit { location, text } in edits {
        if let Some(doubt) = files.doubt(&location.path) {
            return Err(doubt);
        }
        let unnamed = || failed(format!("`{}` has no URI", location.path.display()));
        let Location { uri, range } = files.location(&location).ok_or_else(unnamed)?;
        if text.contains(STAND_INS) && files.has_stand_ins(&uri) {
            return Err(failed("it would move text that is not valid Unicode"));
        }
        changes
            .entry(uri)
            .or_default()
            .push(TextEdit::new(range, text));
    }
    Ok(WorkspaceEdit {
        changes: Some(changes),
        ..Default::default()
    })
}

fn refused(refusal: Refusal) -> ResponseError {
    failed(refusal.to_string())
}
