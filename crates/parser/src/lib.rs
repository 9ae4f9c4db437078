//! The parser: turns text into a concrete syntax tree.
//!
//! ```
//! let parse = parser::parse("let a = let b = 1");
//! assert_eq!(parse.errors()[0].message(), "expected an expression, found `let`");
//! assert_eq!(parse.syntax().to_string(), "let a = let b = 1");
//! assert_eq!(parse.syntax().children().count(), 2);
//! ```
//!
//! It is a *recursive-descent* parser, with one function for each rule of the grammar, and *Pratt
//! parsing* for operators. It is also *resilient*: an editor mostly sees broken code, so the parser
//! reports a mistake, finds its place again and goes on. Above, the first `let` lacks its value,
//! and the second is still found. The design follows rust-analyzer's; see Kladov, "Resilient LL
//! Parsing Tutorial" (2023).
//!
//! The work has four steps, each in a module.
//!
//! 1. `input` runs the lexer, sets the trivia aside, and notes each token's place on its line.
//! 2. `brackets` pairs the brackets, so that a mistake inside a pair stays inside it.
//! 3. `grammar` turns the tokens into a flat list of events. It is the place to start reading.
//! 4. `sink` builds the tree from the events, and puts the trivia back.
//!
//! Parsing never fails: any text gives a tree that holds exactly that text and is at most 2,048
//! nodes deep, in linear time. The parser does not know the value of a literal, what a name means,
//! or how tightly a named operator binds. Hidden items serve Eldiro's own crates and may change.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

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

pub use syntax::SourceError;

/// Parses a file or a REPL input of less than 4 GiB.
pub fn parse(text: &str) -> Parse {
    parse_as(Dialect::Script, text)
}

/// Which grammar a text has.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Script,
    /// What a host gives to its scripts. It may also hold a `mod`, and a `let` with no value.
    Declarations,
}

#[doc(hidden)]
pub fn parse_as(dialect: Dialect, text: &str) -> Parse {
    let mut errors = Vec::new();
    let mut input = input::read(text, &mut errors);
    brackets::pair(&mut input.tokens, &mut errors);

    let mut p = parser::Parser::new(dialect, text, input.tokens, errors);
    let mut sink = sink::Sink::new(text, &input.trivia);
    // The events are drained after each statement, so that they stay in the processor's cache.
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

    /// Whether there are any [errors](Self::errors).
    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The syntax errors, in the order of the text. A bad literal, such as `0xZZ`, is not among
    /// them: `ast::Root::literal_errors` finds those.
    pub fn errors(&self) -> Vec<SourceError> {
        let errors = self.errors.iter();
        SourceError::among(
            errors
                .map(|it| it.to_diagnostic(FileId::default()))
                .collect(),
        )
    }

    /// The errors in source order. Those of literals come from `ast::validate`.
    #[doc(hidden)]
    pub fn diagnostics(&self, file: FileId) -> Vec<Diagnostic> {
        error::diagnostics(self, file)
    }
}
