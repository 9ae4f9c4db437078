//! Text to a concrete syntax tree.
//!
//! ```
//! let parse = parser::parse("let a = let b = 1");
//! assert!(parse.has_errors());
//! assert_eq!(parse.syntax().to_string(), "let a = let b = 1");
//! assert_eq!(parse.syntax().children().count(), 2);
//! ```
//!
//! Parsing never fails: any text gives a tree that holds exactly that text and is at most 2,048
//! nodes deep, in linear time. The parser does not know what a literal is worth, what a name
//! means, or how tightly a named operator binds. Hidden items serve Eldiro's own crates and may
//! change.
//!
//! The work has four steps. `input` lexes and notes each token's place on its line. `brackets`
//! pairs the brackets, so that a mistake inside a pair stays inside it. `grammar` turns the tokens
//! into a flat list of events, and `sink` builds the tree from those and puts the trivia back.

#![forbid(unsafe_code)]

mod brackets;
mod error;
mod grammar;
mod input;
mod marker;
mod parser;
mod pool;
mod sink;
mod token_set;

use std::sync::Arc;

use diagnostics::{Diagnostic, FileId};
use syntax::{GreenNode, SyntaxNode};

use crate::error::SyntaxError;

/// Parses a file or a REPL input of less than 4 GiB.
pub fn parse(text: &str) -> Parse {
    let mut errors = Vec::new();
    let mut input = input::read(text, &mut errors);
    brackets::pair(&mut input.tokens, &mut errors);

    let mut p = parser::Parser::new(text, input.tokens, errors);
    let mut sink = sink::Sink::new(text, &input.trivia);
    // A statement at a time, so that the events never outgrow the processor's cache.
    while grammar::top_level_stmt(&mut p) {
        sink.drain(&mut p.events);
    }

    let mut errors = p.into_errors();
    errors.sort_by_key(|error| error.range.start());
    let errors = error::raw_string::explain(text, &input.raw_openers, errors);
    Parse {
        green: sink.into_root(),
        errors: errors.into(),
    }
}

/// A tree and its syntax errors. It is cheap to clone and can be sent to another thread.
#[derive(Debug, Clone)]
pub struct Parse {
    green: GreenNode,
    errors: Arc<[SyntaxError]>,
}

impl Parse {
    /// The `Root` node.
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// Every node and token with its range, one to a line, with no line break after the last.
    pub fn debug_tree(&self) -> String {
        let mut tree = format!("{:#?}", self.syntax());
        tree.pop();
        tree
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The errors in source order. Those of literals come from `ast::validate`.
    #[doc(hidden)]
    pub fn diagnostics(&self, file: FileId) -> Vec<Diagnostic> {
        error::diagnostics(self, file)
    }
}
