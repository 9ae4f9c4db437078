//! From a name to its definition and its uses.

use std::path::Path;

use lsp_types::*;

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
    let location = doc.analysis.location(span);
    reveal(doc.files, &location.path)?;
    Ok(doc.files.location(&location))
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
    Ok(found
        .iter()
        .filter_map(|it| server.files.location(it))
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
