//! A colour for every token. It covers keywords and literals too, so an editor needs no grammar.

use hir::{Definition, ModuleId};
use rustc_hash::FxHashMap;
use syntax::{BinaryOp, SyntaxKind, SyntaxToken, TextRange};
use types::Db;

use crate::{Kind, parameters, symbol};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Highlight {
    pub range: TextRange,
    pub style: Style,
    pub is_definition: bool,
    pub is_from_library: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Name(Kind),
    Parameter,
    Comment,
    String,
    Number,
    Operator,
}

/// In the order of the text.
pub fn highlights(db: Db<'_>, module: ModuleId) -> Vec<Highlight> {
    let mut names = FxHashMap::default();
    for occurrence in symbol::occurrences(db, module) {
        // Of a shorthand field, show the variable.
        let known = names.entry(occurrence.range).or_insert(occurrence);
        if matches!(known.def, Definition::Field(_)) {
            *known = occurrence;
        }
    }
    let highlight = |token: SyntaxToken| {
        let range = token.text_range();
        let name = names.get(&range);
        let name = name.filter(|_| matches!(token.kind(), SyntaxKind::Ident | SyntaxKind::Label));
        let style = name.map(|it| of_name(db, it.def));
        Some(Highlight {
            range,
            style: style.or_else(|| of_token(token.kind()))?,
            is_definition: name.is_some_and(|it| it.is_definition),
            is_from_library: name.is_some_and(|it| symbol::is_from_library(db, it.def)),
        })
    };
    let tokens = syntax::tokens(&db.hir.syntax(module));
    tokens.filter_map(highlight).collect()
}

fn of_name(db: Db<'_>, def: Definition) -> Style {
    match parameters::position(db, def) {
        Some(_) => Style::Parameter,
        None => Style::Name(Kind::of(db, def)),
    }
}

fn of_token(kind: SyntaxKind) -> Option<Style> {
    use SyntaxKind::*;
    Some(match kind {
        Comment | ForeignComment => Style::Comment,
        String | UnclosedString | Char | FStringStart | FStringText | FStringEnd | SpecText => {
            Style::String
        }
        Label => Style::Name(Kind::Label),
        Number | Float => Style::Number,
        Equals | Bang | Question | DotDot | DotDotEquals | HoleStart | HoleEnd => Style::Operator,
        _ if kind.is_keyword() => Style::Name(Kind::Keyword),
        _ => BinaryOp::from_token(kind)
            .or(BinaryOp::from_assignment(kind))
            .map(|_| Style::Operator)?,
    })
}
