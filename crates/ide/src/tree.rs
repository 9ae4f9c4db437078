//! The CST, AST or HIR of a selection, as the REPL would print it.

use hir::ModuleId;
use syntax::outline::Outline;
use syntax::{SyntaxElement, SyntaxNode, TextRange, TextSize};
use types::Db;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Cst,
    Ast,
    Hir,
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
    inner.map_or(selection, |it| syntax::trimmed_range(&it))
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
