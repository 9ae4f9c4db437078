//! The shape of a file, from its syntax alone: its items, and the parts that can be folded away.

use ast::Stmt;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken, TextRange, trimmed_range};

use crate::Kind;

/// An entry of a file's table of contents.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    pub range: TextRange,
    pub name_range: TextRange,
    pub children: Vec<Item>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fold {
    pub range: TextRange,
    pub kind: FoldKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoldKind {
    /// From an opening bracket to its closer.
    Brackets,
    Comments,
    Imports,
}

/// The top-level items and variables, each with its fields, variants, methods or items.
pub fn items(root: &SyntaxNode) -> Vec<Item> {
    let stmts = root.children().filter_map(Stmt::cast);
    stmts.flat_map(|stmt| of_stmt(&stmt)).collect()
}

fn of_stmt(stmt: &Stmt) -> Vec<Item> {
    let node = stmt.syntax();
    let field = |field: ast::FieldDef| named(field.syntax(), field.name(), Kind::Field, None);
    let variant = |it: ast::Variant| {
        named(
            it.syntax(),
            it.name(),
            Kind::Variant,
            it.fields().filter_map(field),
        )
    };
    let method = |it: ast::FnDef| {
        let kind = if it.self_param().is_some() {
            Kind::Method
        } else {
            Kind::Function
        };
        named(it.syntax(), it.name(), kind, None)
    };
    let titled = |range: TextRange, kind, children| Item {
        name: words(node, range),
        kind,
        range: trimmed_range(node),
        name_range: range,
        children,
    };
    let item = match stmt {
        Stmt::FnDef(it) => method(it.clone()),
        Stmt::StructDef(it) => named(node, it.name(), Kind::Struct, it.fields().filter_map(field)),
        Stmt::EnumDef(it) => named(
            node,
            it.name(),
            Kind::Enum,
            it.variants().filter_map(variant),
        ),
        Stmt::TraitDef(it) => named(node, it.name(), Kind::Trait, it.fns().filter_map(method)),
        Stmt::TypeAlias(it) => named(node, it.name(), Kind::Alias, None),
        Stmt::VariableDef(it) if it.is_fn() => named(node, it.name(), Kind::Function, None),
        Stmt::ImplDef(it) => it.self_type().map(|ty| {
            let header = ty.range().cover_offset(node.text_range().start());
            titled(header, Kind::Impl, items(node))
        }),
        Stmt::ModDef(it) => named(node, it.name(), Kind::Module, items(node)),
        Stmt::TestDef(it) => it
            .name()
            .map(|name| titled(name.range(), Kind::Test, Vec::new())),
        Stmt::VariableDef(it) => {
            let in_pattern = it
                .pattern()
                .into_iter()
                .flat_map(|it| it.syntax().descendants());
            let names = in_pattern
                .filter_map(|it| ast::NamePattern::cast(it)?.name())
                .chain(it.name());
            return names
                .filter_map(|name| named(node, Some(name), Kind::Variable, None))
                .collect();
        }
        _ => None,
    };
    item.into_iter().collect()
}

/// A part of a node's text, on one line.
fn words(node: &SyntaxNode, range: TextRange) -> String {
    let text = node.text().slice(range - node.text_range().start());
    Vec::from_iter(text.to_string().split_whitespace()).join(" ")
}

fn named(
    node: &SyntaxNode,
    name: Option<SyntaxToken>,
    kind: Kind,
    children: impl IntoIterator<Item = Item>,
) -> Option<Item> {
    name.map(|name| Item {
        name: name.text().to_owned(),
        kind,
        range: trimmed_range(node),
        name_range: name.text_range(),
        children: children.into_iter().collect(),
    })
}

/// The pairs of brackets, and the runs of comments and of imports. Some are within one line.
pub fn folds(root: &SyntaxNode) -> Vec<Fold> {
    use SyntaxKind::*;
    let text = &root.to_string();
    let mut folds: Vec<Fold> = Vec::new();
    let mut open = Vec::new();
    for token in syntax::tokens(root) {
        let (range, parent) = (token.text_range(), token.parent());
        match token.kind() {
            LParen | LBracket | LBrace => open.push((parent, range)),
            RParen | RBracket | RBrace => {
                // An opener with no closer is left behind by the closer of an outer pair.
                if let Some(index) = open.iter().rposition(|(owner, _)| *owner == parent) {
                    folds.push(Fold {
                        range: open[index].1.cover(range),
                        kind: FoldKind::Brackets,
                    });
                    open.truncate(index);
                }
            }
            Comment if starts_line(text, range) => {
                extend_run(&mut folds, text, range, FoldKind::Comments)
            }
            UseKw => {
                let range = parent.as_ref().map_or(range, trimmed_range);
                extend_run(&mut folds, text, range, FoldKind::Imports);
            }
            _ => {}
        }
    }
    folds.sort_by_key(|fold| fold.range.start());
    folds
}

fn starts_line(text: &str, range: TextRange) -> bool {
    let before = text[..range.start().into()].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Adds `range` to the run on the line above, or starts one.
fn extend_run(folds: &mut Vec<Fold>, text: &str, range: TextRange, kind: FoldKind) {
    let is_adjacent = |run: &Fold| {
        let between = text.get(usize::from(run.range.end())..usize::from(range.start()));
        between.is_some_and(|it| it.trim_start().is_empty() && it.matches('\n').count() == 1)
    };
    match folds
        .iter_mut()
        .rfind(|fold| fold.kind == kind)
        .filter(|run| is_adjacent(run))
    {
        Some(run) => run.range = run.range.cover(range),
        None => folds.push(Fold { range, kind }),
    }
}
