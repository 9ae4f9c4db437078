//! Each editor's grammar has its own list of keywords, which must be the lexer's.

#![cfg(test)]

use std::collections::BTreeSet;

use lexer::{Lexer, TokenKind};
use serde_json::Value;

/// The lexer has no list of its keywords, but the file that declares them must spell each one. So
/// they are the words of that file which the lexer does not take for names.
fn keywords_of_lexer() -> BTreeSet<&'static str> {
    let declarations = include_str!("../../lexer/src/kind.rs");
    let words = declarations.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = words.filter(|word| word.starts_with(char::is_alphabetic));
    let is_keyword = |word: &&str| Lexer::new(word).any(|token| token.kind != TokenKind::Ident);
    words.filter(is_keyword).collect()
}

fn check<'a>(listed: impl Iterator<Item = &'a str>) {
    let listed: BTreeSet<_> = listed.collect();
    let keywords = keywords_of_lexer();
    assert!(keywords.contains("let") && keywords.contains("yield"));
    let missing: Vec<_> = keywords.difference(&listed).collect();
    let extra: Vec<_> = listed.difference(&keywords).collect();
    assert!(missing.is_empty(), "the grammar lacks {missing:?}");
    assert!(extra.is_empty(), "these are no keywords: {extra:?}");
}

#[test]
fn textmate_grammar() {
    let grammar = include_str!("../editors/vscode/syntaxes/eldiro.tmLanguage.json");
    let grammar: Value = serde_json::from_str(grammar).unwrap();
    let rules = grammar["repository"]["keywords"]["patterns"].as_array();
    check(rules.unwrap().iter().flat_map(|rule| {
        // Each pattern starts like `\b(false|true)\b`.
        let pattern = rule["match"].as_str().unwrap();
        pattern.split(['(', ')']).nth(1).unwrap().split('|')
    }));
}

#[test]
fn vim_syntax() {
    let lines = include_str!("../editors/vim/syntax/eldiro.vim").lines();
    let groups = lines.filter_map(|line| line.strip_prefix("syntax keyword "));
    // The first word is the name of the group.
    check(groups.flat_map(|group| group.split_whitespace().skip(1)));
}
