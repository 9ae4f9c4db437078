//! Pairs the brackets before the grammar runs.
//!
//! In a sound file this is a plain stack. In a broken one the task is to blame the right bracket:
//!
//! ```text
//! fn f() {
//!     if a {
//!         g()
//! }
//! ```
//!
//! A stack would give the `}` to the `if` and blame the `fn`. But the file has one `{` too many,
//! and the `}` is indented less than the line of the `if`, so that `{` is the unclosed one. Layout
//! is asked only where the counts are off, so it never changes the meaning of a sound file.

use syntax::SyntaxKind::{self, *};

use crate::error::{Mistake, SyntaxError};
use crate::input::Token;
use crate::token_set::TokenSet;

/// Sets each opener's `closer`, and reports the closers that close nothing. The grammar reports
/// unclosed openers, because it knows where their contents end.
pub(crate) fn pair(tokens: &mut [Token], errors: &mut Vec<SyntaxError>) {
    let mut pairing = Pairing {
        tokens,
        errors,
        open: Vec::new(),
        surplus: [0; SHAPES],
        line_has_error: false,
    };
    pairing.count();
    pairing.run();
}

const SHAPES: usize = 5;
const BRACE: usize = 2;
const HOLE: usize = 3;

enum Side {
    Opens(usize),
    Closes(usize),
}

fn side(kind: SyntaxKind) -> Option<Side> {
    Some(match kind {
        LParen => Side::Opens(0),
        RParen => Side::Closes(0),
        LBracket => Side::Opens(1),
        RBracket => Side::Closes(1),
        LBrace => Side::Opens(BRACE),
        RBrace => Side::Closes(BRACE),
        HoleStart => Side::Opens(HOLE),
        HoleEnd => Side::Closes(HOLE),
        FStringStart => Side::Opens(4),
        FStringEnd => Side::Closes(4),
        _ => return None,
    })
}

struct Pairing<'a> {
    tokens: &'a mut [Token],
    errors: &'a mut Vec<SyntaxError>,
    /// The index and the shape of each bracket that is open.
    open: Vec<(usize, usize)>,
    /// For each shape, openers less closers, leaving out those already blamed.
    surplus: [isize; SHAPES],
    line_has_error: bool,
}

impl Pairing<'_> {
    fn count(&mut self) {
        for token in &*self.tokens {
            match side(token.kind) {
                Some(Side::Opens(shape)) => self.surplus[shape] += 1,
                Some(Side::Closes(shape)) => self.surplus[shape] -= 1,
                None => {}
            }
        }
    }

    fn run(&mut self) {
        const NEVER_IN_PARENS: TokenSet =
            TokenSet::new(&[LetKw, StructKw, EnumKw, ImplKw, TraitKw, UseKw, PubKw]);

        for index in 0..self.tokens.len() {
            let token = self.tokens[index];
            self.line_has_error &= !token.starts_line;
            match side(token.kind) {
                Some(Side::Opens(shape)) => self.open.push((index, shape)),
                Some(Side::Closes(shape)) => self.close(index, shape),
                None if token.starts_line && NEVER_IN_PARENS.contains(token.kind) => {
                    while self.open.last().is_some_and(|&(_, shape)| shape < BRACE)
                        && !matches!(self.tokens[index - 1].kind, IfKw | WhileKw)
                    {
                        self.give_up_innermost();
                    }
                }
                None => {}
            }
        }
    }

    fn close(&mut self, index: usize, shape: usize) {
        let closer = self.tokens[index];
        while let Some(&(opener_index, opener_shape)) = self.open.last() {
            let opener = self.tokens[opener_index];
            if opener_shape == shape {
                let by_layout = shape <= BRACE && closer.starts_line;
                if by_layout && self.surplus[shape] < 0 && closer.indent > opener.indent {
                    break;
                }
                let is_outdented = by_layout && closer.indent < opener.indent;
                if !(is_outdented && self.surplus[shape] > 0 && self.open.len() > 1) {
                    return self.join(opener_index, index);
                }
            } else if shape < HOLE && opener_shape >= HOLE {
                // The lexer has settled where a hole ends: nothing in it closes anything outside.
                break;
            } else if shape < HOLE && self.surplus[shape] < 0 {
                if self.surplus[opener_shape] <= 0 {
                    break;
                }
                self.surplus[opener_shape] -= 1;
                let mistake = Mistake::WrongCloser {
                    opener: opener.kind,
                    opener_range: opener.range,
                    found: closer.kind,
                };
                self.blame(index, shape, mistake);
                return self.join(opener_index, index);
            }
            self.give_up_innermost();
        }
        if shape < HOLE {
            self.blame(index, shape, Mistake::StrayCloser { found: closer.kind });
        }
    }

    fn join(&mut self, opener: usize, closer: usize) {
        self.tokens[opener].closer = closer as u32;
        self.open.pop();
    }

    fn give_up_innermost(&mut self) {
        if let Some((_, shape)) = self.open.pop() {
            self.surplus[shape] -= 1;
        }
    }

    fn blame(&mut self, closer: usize, shape: usize, mistake: Mistake) {
        self.surplus[shape] += 1;
        self.tokens[closer].is_broken = true;
        if !std::mem::replace(&mut self.line_has_error, true) {
            self.errors.push(mistake.at(self.tokens[closer].range));
        }
    }
}
