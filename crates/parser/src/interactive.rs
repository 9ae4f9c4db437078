//! Whether a REPL should run what has been typed, or wait for another line.

use lexer::Lexer;
use syntax::BinaryOp;
use syntax::SyntaxKind::{self, *};

/// How the text typed so far ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InputState {
    /// No bracket or `"""` is open, and the text does not end in a binary operator.
    pub is_complete: bool,
    /// The number of brackets that are open.
    pub depth: usize,
    /// A `"""` is open, so indentation would become part of the string.
    pub in_string: bool,
}

pub fn input_state(text: &str) -> InputState {
    let mut open = Vec::new();
    // How many of the open brackets come from earlier lines.
    let mut inherited = 0;
    let mut f_strings = Vec::new();
    let mut in_string = false;
    let mut last = Eof;

    for token in Lexer::new(text) {
        let kind = SyntaxKind::from(token.kind);
        let mut unclosed = None;
        match kind {
            Whitespace if token.text.contains('\n') => inherited = open.len(),
            LParen | LBracket | LBrace => open.push(kind),
            RParen | RBracket => _ = open.pop_if(|opener| *opener != LBrace),
            RBrace => while open.pop().is_some_and(|opener| opener != LBrace) {},
            FStringStart => f_strings.push(token.text),
            FStringEnd => unclosed = f_strings.pop().filter(|_| token.text.is_empty()),
            UnclosedString => unclosed = Some(token.text),
            _ => {}
        }
        match unclosed {
            Some(string) if string.trim_start_matches(['r', 'f']).starts_with("\"\"\"") => {
                in_string = true
            }
            // The string has swallowed the closers of its line, and no further line can mend that.
            Some(_) => open.truncate(inherited),
            None => {}
        }
        if !kind.is_trivia() {
            last = kind;
        }
    }

    let may_continue = BinaryOp::from_token(last).is_some();
    InputState {
        is_complete: open.is_empty() && !in_string && !(may_continue && lacks_last_operand(text)),
        depth: open.len(),
        in_string,
    }
}

/// Tells `a *` from `use a::*`.
fn lacks_last_operand(text: &str) -> bool {
    let root = crate::parse(text).syntax();
    let last =
        std::iter::successors(Some(root), |node| node.last_child_or_token()?.into_node()).last();
    last.is_some_and(|node| node.kind() == InfixExpr)
}
