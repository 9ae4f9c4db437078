//! The call hierarchy. An item is found again by the place of its name, so it carries no data.

use lsp_types::*;

use super::navigation::reveal;
use super::structure::symbol_kind;
use crate::server::{Result, Server};

pub(super) fn prepare(
    server: &mut Server,
    params: CallHierarchyPrepareParams,
) -> Result<Option<[CallHierarchyItem; 1]>> {
    let (path, offset) = server.cursor_in_workspace(&params.text_document_position_params)?;
    let Some(callable) = server.workspace.callable(&path, offset) else {
        return Ok(None);
    };
    reveal(&server.files, &callable.path)?;
    Ok(item(server, callable).map(|it| [it]))
}

pub(super) fn incoming(
    server: &mut Server,
    params: CallHierarchyIncomingCallsParams,
) -> Result<Vec<CallHierarchyIncomingCall>> {
    let name = params.item.selection_range;
    let document = TextDocumentIdentifier::new(params.item.uri);
    let at = TextDocumentPositionParams::new(document, name.start);
    let (path, offset) = server.cursor_in_workspace(&at)?;
    // A file has no name, and must not be taken for a function that its first word calls.
    if name.start == name.end {
        return Ok(Vec::new());
    }
    let found = server.workspace.incoming_calls(&path, offset);
    let incoming = |calls: ide::Calls| {
        let lines = server.files.lines(&calls.other.path)?;
        Some(CallHierarchyIncomingCall {
            from_ranges: calls.ranges.iter().map(|&it| lines.range(it)).collect(),
            from: item(server, calls.other)?,
        })
    };
    Ok(found.into_iter().filter_map(incoming).collect())
}

pub(super) fn outgoing(
    server: &mut Server,
    params: CallHierarchyOutgoingCallsParams,
) -> Result<Vec<CallHierarchyOutgoingCall>> {
    let CallHierarchyItem {
        uri,
        selection_range,
        ..
    } = params.item;
    let name = server.document(&uri)?.lines.text_range(selection_range);
    let path = server.files.path(&uri);
    let found = server.workspace.outgoing_calls(&path, name);
    for calls in &found {
        reveal(&server.files, &calls.other.path)?;
    }
    let outgoing = |calls: ide::Calls| {
        let lines = server.files.lines(&path)?;
        Some(CallHierarchyOutgoingCall {
            from_ranges: calls.ranges.iter().map(|&it| lines.range(it)).collect(),
            to: item(server, calls.other)?,
        })
    };
    Ok(found.into_iter().filter_map(outgoing).collect())
}

fn item(server: &Server, callable: ide::Callable) -> Option<CallHierarchyItem> {
    let lines = server.files.lines(&callable.path)?;
    Some(CallHierarchyItem {
        name: callable.name,
        kind: symbol_kind(&server.client.document_symbol_kinds, callable.kind),
        uri: server.files.uri(&callable.path)?,
        range: lines.range(callable.range),
        selection_range: lines.range(callable.name_range),
        tags: None,
        detail: None,
        data: None,
    })
}
