//! What the server tells the client that it can do.

use lsp_types::*;
use serde_json::json;

use crate::Stage;
use crate::client::{Client, ENCODINGS};
use crate::handlers::{edits, tokens};

pub(crate) fn of_server(client: &Client, stages: &[Stage]) -> InitializeResult {
    let strings = |all: &[&str]| all.iter().map(ToString::to_string).collect::<Vec<_>>();
    let encoding = ENCODINGS.into_iter().find(|it| it.1 == client.encoding);
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let semantic_tokens = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: strings(&tokens::TYPES),
            token_modifiers: strings(&tokens::MODIFIERS),
        },
        full: Some(true.into()),
        ..Default::default()
    };
    let rename = RenameOptions {
        prepare_provider: Some(true),
        ..Default::default()
    };
    let kinds = [
        CodeActionKind::QuickFix,
        CodeActionKind::RefactorExtract,
        CodeActionKind::RefactorInline,
        CodeActionKind::RefactorRewrite,
    ];
    let actions = CodeActionOptions {
        code_action_kinds: Some(kinds.into()),
        ..Default::default()
    };
    let takes_commands = client.applies_edits && !client.takes_action_literals;
    let commands = ExecuteCommandOptions::new(strings(&[edits::APPLY_ACTION]), Default::default());
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    };
    let stage = |it: &Stage| json!({ "name": it.name, "description": it.description });
    let capabilities = ServerCapabilities {
        position_encoding: encoding.map(|it| it.0),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        type_definition_provider: Some(true.into()),
        implementation_provider: Some(true.into()),
        call_hierarchy_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(strings(&[".", ":"])),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(strings(&["(", ","])),
            ..Default::default()
        }),
        inlay_hint_provider: Some(true.into()),
        semantic_tokens_provider: Some(semantic_tokens.into()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(match client.prepares_renames {
            true => rename.into(),
            false => true.into(),
        }),
        code_action_provider: Some(match client.takes_action_literals {
            true => actions.into(),
            false => true.into(),
        }),
        execute_command_provider: takes_commands.then_some(commands),
        workspace: Some(WorkspaceOptions {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        experimental: Some(json!({ "stages": Vec::from_iter(stages.iter().map(stage)) })),
        ..Default::default()
    };
    let server_info = ServerInfo::new("eldiro".into(), Some(env!("CARGO_PKG_VERSION").into()));
    InitializeResult {
        capabilities,
        server_info: Some(server_info),
    }
}

/// Asks the client to tell of changes to sources on the disk.
pub(crate) fn watch_params() -> RegistrationParams {
    let method = DidChangeWatchedFilesNotification::METHOD.to_string();
    let options = json!({ "watchers": [{ "globPattern": "**/*.eld" }] });
    let registration = Registration::new(method.clone(), method, Some(options));
    RegistrationParams::new(vec![registration])
}
