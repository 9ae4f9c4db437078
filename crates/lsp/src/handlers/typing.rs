//! What helps while reading and writing a line: hovers, completions, signatures and hints.

use ide::Kind;
use lsp_types::*;

use crate::client::Kinds;
use crate::server::{Result, Server};

pub(super) fn hover(server: &mut Server, params: HoverParams) -> Result<Option<Hover>> {
    let (doc, offset) = server.cursor(&params.text_document_position_params)?;
    let Some(hover) = ide::hover(doc.analysis.db(), doc.module, offset) else {
        return Ok(None);
    };
    let docs = hover.docs.map_or(String::new(), |it| format!("\n\n{it}"));
    let format = doc.client.hover_format.clone();
    let text = match format {
        MarkupKind::Markdown => format!("```eldiro\n{}\n```{docs}", hover.code),
        _ => hover.code + &docs,
    };
    let contents = MarkupContent::new(format, text);
    let range = doc.lines.range(hover.range);
    Ok(Some(Hover::new(contents.into(), Some(range))))
}

pub(super) fn completion(
    server: &mut Server,
    params: CompletionParams,
) -> Result<Vec<CompletionItem>> {
    let at = &params.text_document_position_params;
    let (uri, offset) = (&at.text_document.uri, server.cursor(at)?.1);
    let (word, completions) = server
        .workspace
        .completions(&server.files.path(uri), offset);
    let doc = server.document(uri)?;
    let word = doc.lines.range(word);
    let item = |(rank, it): (usize, ide::Completion)| CompletionItem {
        kind: Some(completion_kind(&doc.client.completion_kinds, it.kind)),
        detail: Some(it.detail).filter(|detail| !detail.is_empty()),
        documentation: it
            .docs
            .map(|docs| documentation(&doc.client.completion_format, docs)),
        sort_text: Some(format!("{rank:06}")),
        text_edit: Some(TextEdit::new(word, it.name.clone()).into()),
        label: it.name,
        ..Default::default()
    };
    Ok(completions.into_iter().enumerate().map(item).collect())
}

pub(super) fn signature_help(
    server: &mut Server,
    params: SignatureHelpParams,
) -> Result<Option<SignatureHelp>> {
    let (doc, offset) = server.cursor(&params.text_document_position_params)?;
    let Some(help) = ide::signature_help(doc.analysis.db(), doc.module, offset) else {
        return Ok(None);
    };
    let column = |at: usize| doc.lines.width(&help.label[..at]);
    let mut parameters = Vec::new();
    for range in help.params {
        let label = match doc.client.takes_label_offsets {
            true => ParameterInformationLabel::Tuple((column(range.start), column(range.end))),
            false => help.label[range].into(),
        };
        parameters.push(ParameterInformation::new(label, None));
    }
    let format = &doc.client.signature_format;
    let signature = SignatureInformation {
        parameters: Some(parameters),
        documentation: help.docs.map(|docs| documentation(format, docs)),
        label: help.label,
        active_parameter: None,
    };
    let active = Some(ActiveParameter::Int(help.active as u32));
    Ok(Some(SignatureHelp::new(vec![signature], Some(0), active)))
}

pub(super) fn inlay_hints(server: &mut Server, params: InlayHintParams) -> Result<Vec<InlayHint>> {
    let doc = server.document(&params.text_document.uri)?;
    let range = doc.lines.text_range(params.range);
    let hints = ide::inlay_hints(doc.analysis.db(), doc.module, range);
    let hint = |it: ide::Hint| InlayHint {
        position: doc.lines.position(it.offset),
        label: it.label.into(),
        kind: Some(InlayHintKind::Type),
        text_edits: None,
        tooltip: None,
        padding_left: None,
        padding_right: None,
        data: None,
    };
    Ok(hints.into_iter().map(hint).collect())
}

fn documentation(format: &MarkupKind, text: String) -> Documentation {
    match format {
        MarkupKind::Markdown => MarkupContent::new(MarkupKind::Markdown, text).into(),
        _ => text.into(),
    }
}

fn completion_kind(known: &Kinds, kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Module => CompletionItemKind::Module,
        Kind::Struct | Kind::Alias | Kind::Impl => {
            known.choose(CompletionItemKind::Struct, CompletionItemKind::Class)
        }
        Kind::Enum => CompletionItemKind::Enum,
        Kind::Trait => CompletionItemKind::Interface,
        Kind::TypeParam => {
            known.choose(CompletionItemKind::TypeParameter, CompletionItemKind::Class)
        }
        Kind::Variant => known.choose(CompletionItemKind::EnumMember, CompletionItemKind::Value),
        Kind::Field => CompletionItemKind::Field,
        Kind::Function | Kind::Test => CompletionItemKind::Function,
        Kind::Method => CompletionItemKind::Method,
        Kind::Constant => known.choose(CompletionItemKind::Constant, CompletionItemKind::Value),
        Kind::Label => CompletionItemKind::Reference,
        Kind::Variable => CompletionItemKind::Variable,
        Kind::Keyword => CompletionItemKind::Keyword,
    }
}
