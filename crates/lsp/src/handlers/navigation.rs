//! From a name to its definition, its type and its uses, and from a file to its programs.

use std::path::{Path, PathBuf};

use lsp_types::*;
use serde::Deserialize;

use crate::files::Files;
use crate::server::{Result, Server};
use crate::transport::failed;

pub(super) fn definition(
    server: &mut Server,
    params: DefinitionParams,
) -> Result<Option<Location>> {
    let (doc, offset) = server.cursor(&params.text_document_position_params)?;
    let Some(span) = ide::definition(doc.analysis.db(), doc.module, offset) else {
        return Ok(None);
    };
    Ok(revealed(doc.files, [doc.analysis.location(span)])?.pop())
}

pub(super) fn type_definitions(
    server: &mut Server,
    params: TypeDefinitionParams,
) -> Result<Vec<Location>> {
    let (doc, offset) = server.cursor(&params.text_document_position_params)?;
    let spans = ide::type_definitions(doc.analysis.db(), doc.module, offset).into_iter();
    revealed(doc.files, spans.map(|span| doc.analysis.location(span)))
}

/// Places that the editor can open, which may be in the library.
fn revealed(
    files: &Files,
    places: impl IntoIterator<Item = ide::Location>,
) -> Result<Vec<Location>> {
    let mut locations = Vec::new();
    for place in places {
        reveal(files, &place.path)?;
        locations.extend(files.location(&place));
    }
    Ok(locations)
}

/// Writes out a file of the library, so that the editor can open it.
pub(super) fn reveal(files: &Files, path: &Path) -> Result<()> {
    let failure = |cause| failed(format!("cannot write `{}`: {cause}", path.display()));
    files.reveal(path).map_err(failure)
}

pub(super) fn implementations(
    server: &mut Server,
    params: ImplementationParams,
) -> Result<Vec<Location>> {
    let (path, offset) = server.cursor_in_workspace(&params.text_document_position_params)?;
    let found = server.workspace.implementations(&path, offset);
    revealed(&server.files, found)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntriesParams {
    text_document: TextDocumentIdentifier,
}

/// `eldiro/entries`: the files that an editor may run, to run the code of this one.
pub(super) fn entries(server: &mut Server, params: EntriesParams) -> Result<Vec<Uri>> {
    let start = TextDocumentPositionParams::new(params.text_document, Position::default());
    let (path, _) = server.cursor_in_workspace(&start)?;
    // An entry that is a link keeps its own name, since its imports are found beside that.
    let uri = |entry: &PathBuf| (server.files.uri(entry)).or(Uri::from_file_path(entry).ok());
    Ok(server
        .workspace
        .entries(&path)
        .iter()
        .filter_map(uri)
        .collect())
}

pub(super) fn references(server: &mut Server, params: ReferenceParams) -> Result<Vec<Location>> {
    let (path, offset) = server.cursor_in_workspace(&params.text_document_position_params)?;
    let found = server.workspace.references(&path, offset);
    Ok(found
        .iter()
        .filter(|(_, it)| params.context.include_declaration || !it.is_definition)
        .filter_map(|(location, _)| server.files.location(location))
        .collect())
}

pub(super) fn highlights(
    server: &mut Server,
    params: DocumentHighlightParams,
) -> Result<Vec<DocumentHighlight>> {
    let (doc, offset) = server.cursor(&params.text_document_position_params)?;
    let db = doc.analysis.db();
    let symbol = ide::symbol_at(db, doc.module, offset).into_iter();
    let highlight = |it: ide::Occurrence| {
        let kind = match it.is_write || it.is_definition {
            true => DocumentHighlightKind::Write,
            false => DocumentHighlightKind::Read,
        };
        DocumentHighlight::new(doc.lines.range(it.range), Some(kind))
    };
    Ok(symbol
        .flat_map(|it| ide::occurrences_of(db, doc.module, it.def))
        .map(highlight)
        .collect())
}
