//! One function for each request. Each turns positions into offsets, asks [`ide`], and turns back.

pub(crate) mod edits;
mod hierarchy;
mod navigation;
mod structure;
pub(crate) mod tokens;
mod tree;
mod typing;

use std::path::PathBuf;

use diagnostics::TextSize;
use hir::ModuleId;
use ide::Analysis;
use lsp_server::{ErrorCode, ResponseError};
use lsp_types::{LspRequestMethod, TextDocumentPositionParams, Uri};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::Client;
use crate::files::Files;
use crate::lines::Lines;
use crate::server::{Result, Server, decode};
use crate::transport::{error, invalid_params};

pub(crate) fn answer(server: &mut Server, method: &str, params: Value) -> Result<Value> {
    use LspRequestMethod::*;
    let call = Call { server, params };
    match LspRequestMethod::from(method) {
        TextDocumentHover => call.to(typing::hover),
        TextDocumentCompletion => call.to(typing::completion),
        TextDocumentSignatureHelp => call.to(typing::signature_help),
        TextDocumentInlayHint => call.to(typing::inlay_hints),
        TextDocumentDefinition => call.to(navigation::definition),
        TextDocumentTypeDefinition => call.to(navigation::type_definitions),
        TextDocumentImplementation => call.to(navigation::implementations),
        TextDocumentPrepareCallHierarchy => call.to(hierarchy::prepare),
        CallHierarchyIncomingCalls => call.to(hierarchy::incoming),
        CallHierarchyOutgoingCalls => call.to(hierarchy::outgoing),
        TextDocumentReferences => call.to(navigation::references),
        TextDocumentDocumentHighlight => call.to(navigation::highlights),
        TextDocumentDocumentSymbol => call.to(structure::document_symbols),
        WorkspaceSymbol => call.to(structure::workspace_symbols),
        TextDocumentFoldingRange => call.to(structure::folds),
        TextDocumentSelectionRange => call.to(structure::selection_ranges),
        TextDocumentSemanticTokensFull => call.to(tokens::semantic_tokens),
        TextDocumentFormatting => call.to(edits::format),
        TextDocumentPrepareRename => call.to(edits::prepare_rename),
        TextDocumentRename => call.to(edits::rename),
        TextDocumentCodeAction => call.to(edits::code_actions),
        WorkspaceExecuteCommand => call.to(edits::execute_command),
        Custom("eldiro/entries") => call.to(navigation::entries),
        Custom("eldiro/tree") => call.to(tree::tree),
        _ => Err(error(
            ErrorCode::MethodNotFound,
            format!("there is no request `{method}`"),
        )),
    }
}

struct Call<'a> {
    server: &'a mut Server,
    params: Value,
}

impl Call<'_> {
    fn to<P: DeserializeOwned, R: Serialize>(
        self,
        handler: fn(&mut Server, P) -> Result<R>,
    ) -> Result<Value> {
        Ok(json!(handler(self.server, decode(self.params)?)?))
    }
}

/// A file that a request is about, in the first program that holds it.
struct Document<'a> {
    client: &'a Client,
    files: &'a Files,
    lines: &'a Lines,
    analysis: &'a Analysis,
    module: ModuleId,
}

impl Server {
    /// The real path of a file, which need not be open.
    fn path(&mut self, uri: &Uri) -> PathBuf {
        self.files.attend_to(&mut self.workspace, uri);
        self.files.path(uri)
    }

    fn document(&mut self, uri: &Uri) -> Result<Document<'_>> {
        let path = self.path(uri);
        if let Some(bug) = self.files.bug(&path) {
            return Err(bug);
        }
        let lines = self.files.lines(&path).ok_or_else(|| unknown(uri))?;
        let (analysis, module) = self.workspace.analysis(&path).ok_or_else(|| unknown(uri))?;
        Ok(Document {
            client: &self.client,
            files: &self.files,
            lines,
            analysis,
            module,
        })
    }

    fn cursor(&mut self, at: &TextDocumentPositionParams) -> Result<(Document<'_>, TextSize)> {
        let document = self.document(&at.text_document.uri)?;
        let offset = document.lines.offset(at.position);
        Ok((document, offset))
    }

    /// The same, for a request that must not miss a file that is new on the disk.
    fn cursor_in_workspace(
        &mut self,
        at: &TextDocumentPositionParams,
    ) -> Result<(PathBuf, TextSize)> {
        self.files.search(&mut self.workspace);
        self.files.refresh_all(&mut self.workspace);
        Ok((self.path(&at.text_document.uri), self.cursor(at)?.1))
    }
}

fn unknown(uri: &Uri) -> ResponseError {
    invalid_params(format!("`{uri}` is neither open nor a file"))
}
