//! `eldiro/tree`: what a stage of the compiler makes of a file, or of a selection.

use lsp_types::{Range, TextDocumentIdentifier};
use serde::Deserialize;

use crate::server::{Result, Server};
use crate::transport::{failed, invalid_params};
use crate::{Stage, Subject};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TreeParams {
    text_document: TextDocumentIdentifier,
    stage: String,
    range: Option<Range>,
}

pub(super) fn tree(server: &mut Server, params: TreeParams) -> Result<String> {
    let stages = server.stages.clone();
    let stage = stage_named(&stages, &params.stage)?;
    let doc = server.document(&params.text_document.uri)?;
    let (db, module) = (doc.analysis.db(), doc.module);
    let selection = params.range.map(|range| doc.lines.text_range(range));
    if let Some(tree) = ide::Stage::named(stage.name) {
        return Ok(ide::tree(db, module, tree, selection));
    }
    let focus = selection.map(|it| ide::focus(db, module, it, stage.grain));
    let shown = match doc.analysis.standalone(module) {
        Some((source, mut loader)) => (stage.show)(Subject::Entry(source, &mut loader), focus),
        None => (stage.show)(Subject::Library(db, module), focus),
    };
    shown.map_err(failed)
}

fn stage_named<'a>(stages: &'a [Stage], name: &str) -> Result<&'a Stage> {
    stages.iter().find(|it| it.name == name).ok_or_else(|| {
        let names = Vec::from_iter(stages.iter().map(|it| format!("`{}`", it.name))).join(", ");
        invalid_params(format!("there is no stage `{name}`; there are {names}"))
    })
}
