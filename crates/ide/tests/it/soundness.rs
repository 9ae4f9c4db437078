//! What holds of the answers about any text. The fuzzer checks the same.

use std::path::Path;

use ide::{Grain, Stage, Workspace};
use syntax::{SyntaxKind, TextRange, TextSize};

use crate::fixture::{MAIN, offset};

/// Each range that comes back is used to slice the text, which it must be fit for.
pub(crate) fn ask_everything(
    workspace: &mut Workspace,
    text: &str,
    cursors: impl IntoIterator<Item = usize>,
) {
    ask_everything_in(workspace, Path::new(MAIN), text, cursors);
}

pub(crate) fn ask_everything_in(
    workspace: &mut Workspace,
    path: &Path,
    text: &str,
    cursors: impl IntoIterator<Item = usize>,
) {
    let (analysis, module) = workspace.analysis(path).unwrap();
    let (db, whole) = (analysis.db(), TextRange::up_to(TextSize::of(text)));
    let root = db.hir.syntax(module);
    let mut ranges = Vec::from_iter(ide::highlights(db, module).iter().map(|it| it.range));
    assert!(ranges.is_sorted_by(|a, b| a.end() <= b.start()));
    ranges.extend(ide::folds(&root).iter().map(|it| it.range));
    ranges.extend(
        ide::inlay_hints(db, module, whole)
            .iter()
            .map(|it| TextRange::empty(it.offset)),
    );
    for item in ide::items(&root) {
        assert!(!item.name.is_empty() && item.range.contains_range(item.name_range));
    }

    for at in cursors
        .into_iter()
        .filter(|&at| text.is_char_boundary(at))
        .map(offset)
    {
        let (analysis, module) = workspace.analysis(path).unwrap();
        let db = analysis.db();
        ranges.extend(ide::hover(db, module, at).map(|it| it.range));
        ranges.push(ide::completions(db, module, at).0);
        let types = ide::type_definitions(db, module, at);
        for span in ide::definition(db, module, at).into_iter().chain(types) {
            _ = &db.hir.file_text(span.file)[span.range];
        }
        let around = ide::selection_ranges(&db.hir.syntax(module), at);
        assert!(around[0].contains_inclusive(at) && around.ends_with(&[whole]));
        assert!(around.is_sorted_by(|a, b| a != b && b.contains_range(*a)));
        ranges.extend(around);
        if let Some(help) = ide::signature_help(db, module, at) {
            help.params
                .into_iter()
                .for_each(|param| _ = &help.label[param]);
        }
        if let Some(symbol) = ide::symbol_at(db, module, at) {
            ranges.extend(
                ide::occurrences_of(db, module, symbol.def)
                    .iter()
                    .map(|it| it.range),
            );
        }
        let selections = [TextRange::empty(at), TextRange::new(at, whole.end())];
        for selection in selections {
            ide::inlay_hints(db, module, selection);
            ranges.push(ide::focus(db, module, selection, Grain::Function));
            for stage in [Stage::Cst, Stage::Ast, Stage::Hir] {
                ide::tree(db, module, stage, Some(selection));
            }
        }

        let mut places = Vec::from_iter(workspace.references(path, at).into_iter().map(|it| it.0));
        places.extend(ide::search(workspace, "").into_iter().map(|it| it.location));
        places.extend(workspace.implementations(path, at));
        let name = workspace.callable(path, at).map(|it| it.name_range);
        let outgoing = workspace.outgoing_calls(path, name.unwrap_or_default());
        for calls in [workspace.incoming_calls(path, at), outgoing].concat() {
            assert!(calls.other.range.contains_range(calls.other.name_range));
        }
        ranges.extend(workspace.prepare_rename(path, at));
        let actions = selections.map(|it| workspace.actions(path, it)).concat();
        let changes = actions.into_iter().map(|it| it.edits);
        let changes = changes.chain([workspace.rename(path, at, "fresh")]);
        places.extend(changes.flatten().flatten().map(|edit| edit.location));
        ranges.extend(
            places
                .iter()
                .filter(|it| it.path == path)
                .map(|it| it.range),
        );
    }
    for range in ranges {
        assert!(
            text.get(std::ops::Range::from(range)).is_some(),
            "{range:?} of {text}"
        );
    }
}

/// All that is known of `main.eld`, with its positions.
pub(crate) fn everything(workspace: &mut Workspace) -> String {
    let (analysis, module) = workspace.analysis(Path::new(MAIN)).unwrap();
    let db = analysis.db();
    let trees = [Stage::Cst, Stage::Hir].map(|stage| ide::tree(db, module, stage, None));
    let hints = ide::inlay_hints(db, module, db.hir.syntax(module).text_range());
    let colours = ide::highlights(db, module);
    let meaning = |it: hir::Reference| (it.range, db.hir.span(it.def));
    let mut meanings: Vec<_> = db.hir.references(module).map(meaning).collect();
    meanings.sort_by_key(|(range, _)| range.start());
    let method = ide::Style::Name(ide::Kind::Method);
    let methods = colours.iter().filter(|it| it.style == method);
    meanings.extend(
        methods.filter_map(|it| Some((it.range, ide::definition(db, module, it.range.start())?))),
    );
    let types = db.outline_types(module);
    format!(
        "{:?}\n{hints:?}\n{colours:?}\n{meanings:?}\n{types:?}\n{}",
        analysis.diagnostics(),
        trees.concat()
    )
}

/// The range of every node and token.
pub(crate) fn selections(text: &str) -> Vec<TextRange> {
    let root = parser::parse(text).syntax();
    let nodes = root.descendants().map(|it| syntax::trimmed_range(&it));
    let names = root
        .descendants_with_tokens()
        .filter(|it| it.kind() == SyntaxKind::Ident);
    let mut ranges: Vec<_> = nodes.chain(names.map(|it| it.text_range())).collect();
    ranges.sort_by_key(|it| (it.start(), it.end()));
    ranges.dedup();
    ranges
}
