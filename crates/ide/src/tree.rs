//! What a selection stands for in the stages of the compiler: its CST, AST or HIR, as the REPL would
//! print it, and the focus of any other stage.

use hir::ModuleId;
use syntax::outline::Outline;
use syntax::{SyntaxElement, SyntaxKind, SyntaxNode, TextRange, TextSize, trimmed_range};
use types::Db;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Cst,
    Ast,
    Hir,
}

/// The least part of a text that makes sense by itself in some stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grain {
    Token,
    /// A function, a method, or else a top-level statement.
    Function,
}

impl Stage {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "cst" => Some(Self::Cst),
            "ast" => Some(Self::Ast),
            "hir" => Some(Self::Hir),
            _ => None,
        }
    }
}

/// The smallest node that holds the selection, or the whole file. Of several top-level statements,
/// only those are shown that the selection touches.
pub fn tree(db: Db<'_>, module: ModuleId, stage: Stage, selection: Option<TextRange>) -> String {
    let root = db.hir.syntax(module);
    let mut selection = selection.map(|it| without_blanks(db.hir.file_text(module.file()), it));
    let outline = match stage {
        Stage::Cst => return cst(&root, selection),
        Stage::Ast => ast::outline(&ast::Root::cast(root).expect("every parse has a root")),
        Stage::Hir => {
            selection = selection.map(|it| without_parens(&root, it));
            db.hir.outline(module)
        }
    };
    match selection {
        Some(selection) => narrowed(outline, selection).to_string(),
        None => outline.to_string(),
    }
}

/// A selection without the blanks around it, and widened to all of each part that it touches.
pub fn focus(db: Db<'_>, module: ModuleId, selection: TextRange, grain: Grain) -> TextRange {
    let text = db.hir.file_text(module.file());
    let code = without_blanks(text, selection);
    if grain == Grain::Token {
        return code;
    }
    // A cursor at the end of a function's last line is still on that function.
    let is_touched = |node: &SyntaxNode| match selection.is_empty() {
        true => trimmed_range(node).contains_inclusive(selection.start()),
        false => overlaps(trimmed_range(node), code),
    };
    let mut parts = Vec::new();
    for stmt in db.hir.syntax(module).children().filter(is_touched) {
        let has_methods = matches!(stmt.kind(), SyntaxKind::ImplDef | SyntaxKind::TraitDef);
        let methods = stmt.children().filter(|it| it.kind() == SyntaxKind::FnDef);
        let methods = Vec::from_iter(methods.filter(is_touched));
        match has_methods && !methods.is_empty() {
            true => parts.extend(methods),
            false => parts.push(stmt),
        }
    }
    let ranges = parts.iter().map(trimmed_range);
    ranges.reduce(TextRange::cover).unwrap_or(code)
}

/// A bare cursor selects the character after it.
fn without_blanks(text: &str, selection: TextRange) -> TextRange {
    let selected = text[selection].trim_start();
    let start = selection.end() - TextSize::of(selected);
    let len = match selected.trim_end() {
        "" => text[start.into()..].chars().next().map(TextSize::of),
        code => Some(TextSize::of(code)),
    };
    TextRange::at(start, len.unwrap_or_default())
}

/// The HIR has no node for parentheses.
fn without_parens(root: &SyntaxNode, selection: TextRange) -> TextRange {
    let around = root.covering_element(selection).ancestors().next();
    let inside =
        |node: &SyntaxNode| Some(ast::ParenExpr::cast(node.clone())?.expr()?.syntax().clone());
    let inner = std::iter::successors(around, inside).skip(1).last();
    inner.map_or(selection, |it| trimmed_range(&it))
}

fn cst(root: &SyntaxNode, selection: Option<TextRange>) -> String {
    let Some(selection) = selection.filter(|it| !it.is_empty()) else {
        return format!("{root:#?}");
    };
    let node = match root.covering_element(selection) {
        SyntaxElement::Node(node) => node,
        SyntaxElement::Token(token) => token.parent().unwrap_or_else(|| root.clone()),
    };
    if node != *root {
        return format!("{node:#?}");
    }
    let stmts = root
        .children()
        .filter(|it| overlaps(it.text_range(), selection));
    stmts.map(|stmt| format!("{stmt:#?}")).collect()
}

fn narrowed(mut root: Outline, selection: TextRange) -> Outline {
    let holds = |it: &&Outline| {
        it.range
            .is_some_and(|range| range.contains_range(selection))
    };
    // The parts of one piece of sugar share a range, and the outermost stands for them all.
    let smallest = (root.rows().skip(1).map(|row| row.outline))
        .filter(|it| it.style == syntax::outline::Style::Node)
        .filter(holds)
        .min_by_key(|it| it.range.map(TextRange::len));
    if let Some(smallest) = smallest {
        let mut smallest = smallest.clone();
        smallest.role = None;
        return smallest;
    }
    root.children
        .retain(|it| it.range.is_some_and(|range| overlaps(range, selection)));
    root
}

fn overlaps(a: TextRange, b: TextRange) -> bool {
    a.intersect(b).is_some_and(|it| !it.is_empty())
}
