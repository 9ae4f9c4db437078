//! Pairs the brackets before the grammar runs.
//!
//! With the pairs known, a mistake inside brackets cannot make the parser lose its place outside
//! them. In a correct file, pairing needs only a stack. In a broken one, the task is to blame the
//! right bracket:
//!
//! ```text
//! fn f() {
//!     if a {
//!         g()
//! }
//! ```
//!
//! A stack would give the `}` to the `if` and blame the `fn`. But the file has one `{` too many,
//! and the `}` is indented less than the line of the `if`, so that `{` is the unclosed one.
//! Indentation is consulted only where the counts are off, so it never changes the meaning of a
//! correct file. For the idea, see de Jonge, Nilsson-Nyman, Kats and Visser, "Natural and Flexible
//! Error Recovery for Generated Parsers" (2009).

use syntax::SyntaxKind::{self, *};

use crate::error::{Mistake, SyntaxError};
use crate::input::Token;
use crate::parser::steps::{note_bracket, note_early_error};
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

// The shapes of bracket. Those from `HOLE` on have been paired by the lexer already.
const PAREN: usize = 0;
const SQUARE: usize = 1;
const BRACE: usize = 2;
const HOLE: usize = 3;
const F_STRING: usize = 4;
const SHAPES: usize = 5;

enum Side {
    Opens(usize),
    Closes(usize),
}

fn side(kind: SyntaxKind) -> Option<Side> {
    Some(match kind {
        LParen => Side::Opens(PAREN),
        RParen => Side::Closes(PAREN),
        LBracket => Side::Opens(SQUARE),
        RBracket => Side::Closes(SQUARE),
        LBrace => Side::Opens(BRACE),
        RBrace => Side::Closes(BRACE),
        HoleStart => Side::Opens(HOLE),
        HoleEnd => Side::Closes(HOLE),
        FStringStart => Side::Opens(F_STRING),
        FStringEnd => Side::Closes(F_STRING),
        _ => return None,
    })
}

struct Pairing<'a> {
    tokens: &'a mut [Token],
    errors: &'a mut Vec<SyntaxError>,
    /// The index and the shape of each bracket that is open.
    open: Vec<(usize, usize)>,
    /// For each shape, the file's openers minus its closers, leaving out those already blamed. If
    /// it is positive an opener must be unclosed, and if it is negative a closer must be stray.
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
                // A definition starts here, so any `(` or `[` that is still open was never closed.
                None if token.starts_line && NEVER_IN_PARENS.contains(token.kind) => {
                    while self.open.last().is_some_and(|&(_, shape)| shape < BRACE)
                        && !matches!(self.tokens[index - 1].kind, IfKw | WhileKw | AmpAmp)
                    {
                        self.leave_innermost_unclosed("is left unclosed, as a definition starts");
                    }
                }
                None => {}
            }
        }
    }

    /// Finds the opener of the closer at `index`. There are four outcomes: the innermost opener is
    /// its partner, or is unclosed and is passed over, or the closer has the wrong shape, or it is
    /// stray.
    fn close(&mut self, index: usize, shape: usize) {
        let closer = self.tokens[index];
        while let Some(&(opener_index, opener_shape)) = self.open.last() {
            let opener = self.tokens[opener_index];
            if opener_shape == shape {
                let by_layout = shape <= BRACE && closer.starts_line;
                // There are too many closers, and this one is indented too far: it is stray.
                if by_layout && self.surplus[shape] < 0 && closer.indent > opener.indent {
                    break;
                }
                let is_outdented = by_layout && closer.indent < opener.indent;
                let is_unclosed = is_outdented && self.surplus[shape] > 0 && self.open.len() > 1;
                if !is_unclosed {
                    return self.join(opener_index, index);
                }
                self.leave_innermost_unclosed("is left unclosed, as the closer is indented less");
                continue;
            } else if shape < HOLE && opener_shape >= HOLE {
                // The lexer has settled where a hole ends: nothing in it closes anything outside.
                break;
            } else if shape < HOLE && self.surplus[shape] < 0 {
                if self.surplus[opener_shape] <= 0 {
                    break;
                }
                // One shape has a spare opener and the other a spare closer, as in `(a]`.
                self.surplus[opener_shape] -= 1;
                let mistake = Mistake::WrongCloser {
                    opener: opener.kind,
                    opener_range: opener.range,
                    found: closer.kind,
                };
                self.blame(index, shape, mistake);
                note_bracket(
                    &closer,
                    "is taken for the closer, as no better one is spare",
                );
                return self.join(opener_index, index);
            }
            self.leave_innermost_unclosed(
                "is left unclosed, as a closer of another shape comes first",
            );
        }
        if shape < HOLE {
            self.blame(index, shape, Mistake::StrayCloser { found: closer.kind });
            note_bracket(
                &closer,
                "is paired with nothing, as there are too many closers",
            );
        }
    }

    fn join(&mut self, opener: usize, closer: usize) {
        self.tokens[opener].closer = closer as u32;
        self.open.pop();
    }

    fn leave_innermost_unclosed(&mut self, why: &str) {
        if let Some((opener, shape)) = self.open.pop() {
            note_bracket(&self.tokens[opener], why);
            self.surplus[shape] -= 1;
        }
    }

    fn blame(&mut self, closer: usize, shape: usize, mistake: Mistake) {
        self.surplus[shape] += 1;
        self.tokens[closer].is_broken = true;
        if !std::mem::replace(&mut self.line_has_error, true) {
            let error = mistake.at(self.tokens[closer].range);
            note_early_error(&error);
            self.errors.push(error);
        }
    }
}
