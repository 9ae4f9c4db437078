//! What the client and the server tell each other that they can do.

use std::path::PathBuf;

use line_index::WideEncoding;
use lsp_types::*;
use serde_json::json;

use crate::files::path_of;
use crate::handlers::tokens;
use crate::lines::Encoding;

/// What the server needs to know of its client.
pub(crate) struct Client {
    pub(crate) encoding: Encoding,
    pub(crate) shows_disabled_actions: bool,
    pub(crate) watches_files: bool,
}

const ENCODINGS: [(PositionEncodingKind, Encoding); 3] = [
    (PositionEncodingKind::UTF16, Some(WideEncoding::Utf16)),
    (PositionEncodingKind::UTF8, None),
    (PositionEncodingKind::UTF32, Some(WideEncoding::Utf32)),
];

impl Client {
    pub(crate) fn new(it: ClientCapabilities) -> Self {
        let offered = it
            .general
            .and_then(|it| it.position_encodings)
            .into_iter()
            .flatten();
        let mut known = offered.filter_map(|kind| ENCODINGS.into_iter().find(|it| it.0 == kind));
        let disabled = it
            .text_document
            .and_then(|it| it.code_action?.disabled_support);
        let watches = it
            .workspace
            .and_then(|it| it.did_change_watched_files?.dynamic_registration);
        Self {
            encoding: known.next().map_or(Some(WideEncoding::Utf16), |it| it.1),
            shows_disabled_actions: disabled == Some(true),
            watches_files: watches == Some(true),
        }
    }
}

#[expect(deprecated, reason = "some clients send only `rootUri`")]
pub(crate) fn roots(params: &InitializeParams) -> Vec<PathBuf> {
    match &params.workspace_folders_initialize_params.workspace_folders {
        Some(WorkspaceFolders::WorkspaceFolderList(folders)) if !folders.is_empty() => {
            folders.iter().map(|folder| path_of(&folder.uri)).collect()
        }
        _ => params.root_uri.iter().map(path_of).collect(),
    }
}

pub(crate) fn of_server(client: &Client) -> InitializeResult {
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
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    };
    let capabilities = ServerCapabilities {
        position_encoding: encoding.map(|it| it.0),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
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
        document_formatting_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        code_action_provider: Some(actions.into()),
        workspace: Some(WorkspaceOptions {
            workspace_folders: Some(folders),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = ServerInfo::new("eldiro".into(), Some(env!("CARGO_PKG_VERSION").into()));
    InitializeResult {
        capabilities,
        server_info: Some(server_info),
    }
}

/// Asks the client to tell of changes to sources on the disk.
pub(crate) fn watch_request() -> lsp_server::Request {
    let method = DidChangeWatchedFilesNotification::METHOD.to_string();
    let options = json!({ "watchers": [{ "globPattern": "**/*.eld" }] });
    let registration = Registration::new(method.clone(), method, Some(options));
    let params = RegistrationParams::new(vec![registration]);
    lsp_server::Request::new(0.into(), RegistrationRequest::METHOD.into(), params)
}
