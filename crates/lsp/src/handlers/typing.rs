//! What helps while reading and writing a line: hovers, completions, signatures and hints.

use ide::Kind;
use lsp_types::*;

use crate::client::Kinds;
use crate::server::{Result, Server};

pub(super) fn hover(server: &mut Server, params: HoverParams) -> Result<Option<Hover>> {
    let (doc, offset) = server.cursor(&params.text_document_position_params)?;
    Ok(
        ide::hover(doc.analysis.db(), doc.module, offset).map(|hover| {
            let docs = hover
                .docs
                .map(|docs| format!("\n\n{docs}"))
                .unwrap_or_default();
            let format = doc.client.hover_format.clone();
            let text = match format {
                MarkupKind::Markdown => format!("```eldiro\n{}\n```{docs}", hover.code),
                _ => hover.code + &docs,
            };
            let contents = MarkupContent::new(format, text);
            Hover::new(contents.into(), Some(doc.lines.range(hover.range)))
        }),
    )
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
    Ok(
        ide::signature_help(doc.analysis.db(), doc.module, offset).map(|help| {
            let column = |at: usize| doc.lines.width(&help.label[..at]);
            let labels = help
                .params
                .iter()
                .map(|it| match doc.client.takes_label_offsets {
                    true => ParameterInformationLabel::Tuple((column(it.start), column(it.end))),
                    false => help.label[it.clone()].into(),
                });
            let signature = SignatureInformation {
                parameters: Some(
                    labels
                        .map(|label| ParameterInformation::new(label, None))
                        .collect(),
                ),
                documentation: help
                    .docs
                    .map(|docs| documentation(&doc.client.signature_format, docs)),
                label: help.label,
                active_parameter: None,
            };
            SignatureHelp::new(
                vec![signature],
                Some(0),
                Some(ActiveParameter::Int(help.active as u32)),
            )
        }),
    )
}

pub(super) fn inlay_hints(server: &mut Server, params: InlayHintParams) -> Result<Vec<InlayHint>> {
    let doc = server.document(&params.text_document.uri)?;
    let hints = ide::inlay_hints(
        doc.analysis.db(),
        doc.module,
        doc.lines.text_range(params.range),
    );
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
        Kind::Struct | Kind::Impl => {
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
        Kind::Variable => CompletionItemKind::Variable,
        Kind::Keyword => CompletionItemKind::Keyword,
    }
}
