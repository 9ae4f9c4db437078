//! The shape of a file: its symbols, its folds and the ranges around a cursor.

use ide::{FoldKind, Item, Kind};
use lsp_types::*;

use super::Document;
use crate::client::Kinds;
use crate::server::{Result, Server};

/// Each range holds the next, and common readers of JSON refuse more than 128 levels.
const MAX_SELECTION_RANGES: usize = 100;

pub(super) fn document_symbols(
    server: &mut Server,
    params: DocumentSymbolParams,
) -> Result<DocumentSymbolResponse> {
    let uri = &params.text_document.uri;
    let doc = server.document(uri)?;
    let symbols = symbols(&doc, ide::items(&doc.analysis.db().hir.syntax(doc.module)));
    Ok(match doc.client.nests_symbols {
        true => symbols.into(),
        false => flatten(uri, None, symbols).into(),
    })
}

#[expect(deprecated, reason = "the field has no default")]
fn symbols(doc: &Document<'_>, items: Vec<Item>) -> Vec<DocumentSymbol> {
    let symbol = |item: Item| DocumentSymbol {
        name: item.name,
        kind: symbol_kind(&doc.client.document_symbol_kinds, item.kind),
        range: doc.lines.range(item.range),
        selection_range: doc.lines.range(item.name_range),
        children: Some(symbols(doc, item.children)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    items.into_iter().map(symbol).collect()
}

fn flatten(
    uri: &Uri,
    container: Option<&str>,
    symbols: Vec<DocumentSymbol>,
) -> Vec<SymbolInformation> {
    let mut flat = Vec::new();
    for symbol in symbols {
        let members = flatten(uri, Some(&symbol.name), symbol.children.unwrap_or_default());
        let base =
            BaseSymbolInformation::new(symbol.name, symbol.kind, None, container.map(Into::into));
        flat.push(SymbolInformation::new(
            None,
            Location::new(uri.clone(), symbol.range),
            base,
        ));
        flat.extend(members);
    }
    flat
}

pub(super) fn workspace_symbols(
    server: &mut Server,
    params: WorkspaceSymbolParams,
) -> Result<Vec<SymbolInformation>> {
    server.files.search(&mut server.workspace);
    let symbol = |it: ide::Found| {
        let kind = symbol_kind(&server.client.workspace_symbol_kinds, it.kind);
        let base = BaseSymbolInformation::new(it.name, kind, None, it.container);
        Some(SymbolInformation::new(
            None,
            server.files.location(&it.location)?,
            base,
        ))
    };
    let found = ide::search(&server.workspace, &params.query);
    Ok(found.into_iter().filter_map(symbol).collect())
}

pub(super) fn folds(server: &mut Server, params: FoldingRangeParams) -> Result<Vec<FoldingRange>> {
    let doc = server.document(&params.text_document.uri)?;
    let fold = |it: ide::Fold| {
        let Range { start, end } = doc.lines.range(it.range);
        let (kind, end_line) = match it.kind {
            // The closer's line stays in view, since it may go on: `} else {`.
            FoldKind::Brackets => (None, end.line.saturating_sub(1)),
            FoldKind::Comments => (Some(FoldingRangeKind::Comment), end.line),
            FoldKind::Imports => (Some(FoldingRangeKind::Imports), end.line),
        };
        let start_line = start.line;
        (start_line < end_line).then(|| FoldingRange {
            start_line,
            end_line,
            kind,
            ..Default::default()
        })
    };
    let folds = ide::folds(&doc.analysis.db().hir.syntax(doc.module));
    let mut folds: Vec<_> = folds.into_iter().filter_map(fold).collect();
    folds.dedup();
    folds.truncate(doc.client.max_folds);
    Ok(folds)
}

pub(super) fn selection_ranges(
    server: &mut Server,
    params: SelectionRangeParams,
) -> Result<Vec<SelectionRange>> {
    let doc = server.document(&params.text_document.uri)?;
    let root = doc.analysis.db().hir.syntax(doc.module);
    let chain = |position| {
        let mut ranges = ide::selection_ranges(&root, doc.lines.offset(position));
        if ranges.len() > MAX_SELECTION_RANGES {
            ranges.drain(MAX_SELECTION_RANGES - 1..ranges.len() - 1);
        }
        ranges.into_iter().rfold(None, |parent, range| {
            Some(SelectionRange {
                range: doc.lines.range(range),
                parent: parent.map(Box::new),
            })
        })
    };
    Ok(params.positions.into_iter().filter_map(chain).collect())
}

pub(super) fn symbol_kind(known: &Kinds, kind: Kind) -> SymbolKind {
    match kind {
        Kind::Module => SymbolKind::Module,
        Kind::Struct | Kind::Alias => known.choose(SymbolKind::Struct, SymbolKind::Class),
        Kind::Enum => SymbolKind::Enum,
        Kind::Trait => SymbolKind::Interface,
        Kind::Impl => known.choose(SymbolKind::Object, SymbolKind::Class),
        Kind::TypeParam => known.choose(SymbolKind::TypeParameter, SymbolKind::Class),
        Kind::Variant => known.choose(SymbolKind::EnumMember, SymbolKind::Constant),
        Kind::Field => SymbolKind::Field,
        Kind::Function | Kind::Test => SymbolKind::Function,
        Kind::Method => SymbolKind::Method,
        Kind::Constant => SymbolKind::Constant,
        Kind::Variable => SymbolKind::Variable,
        Kind::Keyword | Kind::Label => known.choose(SymbolKind::Key, SymbolKind::Constant),
    }
}
