//! What the client has said that it can do. What it has not said, it cannot.
//!
//! Each capability is read by itself, so one that is newer than the server spoils no other.

use std::path::PathBuf;

use line_index::WideEncoding;
use lsp_types::{MarkupKind, PositionEncodingKind, Uri};
use serde::Deserialize;
use serde_json::Value;

use crate::files::name_of;
use crate::lines::Encoding;

pub(crate) struct Client {
    pub(crate) encoding: Encoding,
    pub(crate) watches_files: bool,
    pub(crate) applies_edits: bool,
    pub(crate) prepares_renames: bool,
    /// Without these, a code action is only a command.
    pub(crate) takes_action_literals: bool,
    pub(crate) shows_disabled_actions: bool,
    pub(crate) shows_preferred_actions: bool,
    pub(crate) shows_related_information: bool,
    pub(crate) nests_symbols: bool,
    pub(crate) takes_label_offsets: bool,
    pub(crate) max_folds: usize,
    pub(crate) hover_format: MarkupKind,
    pub(crate) completion_format: MarkupKind,
    pub(crate) signature_format: MarkupKind,
    pub(crate) completion_kinds: Kinds,
    pub(crate) document_symbol_kinds: Kinds,
    pub(crate) workspace_symbol_kinds: Kinds,
}

/// The kinds of symbol or of completion that a client lists.
pub(crate) struct Kinds(Vec<u32>);

pub(crate) const ENCODINGS: [(PositionEncodingKind, Encoding); 3] = [
    (PositionEncodingKind::UTF16, Some(WideEncoding::Utf16)),
    (PositionEncodingKind::UTF8, None),
    (PositionEncodingKind::UTF32, Some(WideEncoding::Utf32)),
];

impl Client {
    pub(crate) fn new(capabilities: &Value) -> Self {
        let workspace = &capabilities["workspace"];
        let document = &capabilities["textDocument"];
        let (action, completion) = (&document["codeAction"], &document["completion"]);
        let signature = &document["signatureHelp"]["signatureInformation"];
        let symbol = &document["documentSymbol"];

        let offered = each::<PositionEncodingKind>(&capabilities["general"]["positionEncodings"]);
        let mut known = offered.filter_map(|kind| ENCODINGS.into_iter().find(|it| it.0 == kind));
        let max_folds = usize::deserialize(&document["foldingRange"]["rangeLimit"]);
        Self {
            encoding: known.next().map_or(Some(WideEncoding::Utf16), |it| it.1),
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            applies_edits: workspace["applyEdit"] == true,
            prepares_renames: document["rename"]["prepareSupport"] == true,
            takes_action_literals: action["codeActionLiteralSupport"].is_object(),
            shows_disabled_actions: action["disabledSupport"] == true,
            shows_preferred_actions: action["isPreferredSupport"] == true,
            shows_related_information: document["publishDiagnostics"]["relatedInformation"] == true,
            nests_symbols: symbol["hierarchicalDocumentSymbolSupport"] == true,
            takes_label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            max_folds: max_folds.unwrap_or(usize::MAX),
            hover_format: format(&document["hover"]["contentFormat"]),
            completion_format: format(&completion["completionItem"]["documentationFormat"]),
            signature_format: format(&signature["documentationFormat"]),
            completion_kinds: Kinds::new(&completion["completionItemKind"]),
            document_symbol_kinds: Kinds::new(&symbol["symbolKind"]),
            workspace_symbol_kinds: Kinds::new(&workspace["symbol"]["symbolKind"]),
        }
    }
}

impl Kinds {
    fn new(capability: &Value) -> Self {
        Self(each(&capability["valueSet"]).collect())
    }

    /// A kind that later versions of the protocol added, or else the nearest in the first version.
    pub(crate) fn choose<K: Copy + Into<u32>>(&self, newer: K, original: K) -> K {
        if self.0.contains(&newer.into()) {
            newer
        } else {
            original
        }
    }
}

/// The folders of the workspace, from the newest of three ways to give them that the client uses.
pub(crate) fn roots(params: &Value) -> Vec<PathBuf> {
    let from_uri = |uri: &Value| Some(name_of(&Uri::deserialize(uri).ok()?));
    let folders = params["workspaceFolders"].as_array().into_iter().flatten();
    let folders: Vec<_> = folders
        .filter_map(|folder| from_uri(&folder["uri"]))
        .collect();
    if !folders.is_empty() {
        return folders;
    }
    let root = from_uri(&params["rootUri"]).or_else(|| Some(params["rootPath"].as_str()?.into()));
    Vec::from_iter(root)
}

/// Formats are listed in the order that the client prefers them.
fn format(formats: &Value) -> MarkupKind {
    let mut known =
        each(formats).filter(|it| matches!(it, MarkupKind::Markdown | MarkupKind::PlainText));
    known.next().unwrap_or(MarkupKind::PlainText)
}

/// The elements of a list that make sense.
fn each<'a, T: Deserialize<'a>>(list: &'a Value) -> impl Iterator<Item = T> {
    let elements = list.as_array().into_iter().flatten();
    elements.filter_map(|it| T::deserialize(it).ok())
}
