//! The lexer: cuts text into tokens.
//!
//! ```text
//! if iffy<=1.5      IfKw  Whitespace  Ident  LessEquals  Float
//! ```
//!
//! Each kind of token is described by a regular expression on [`TokenKind`], and the `logos` crate
//! compiles them all into one finite automaton. Where several match, the longest match wins, so
//! `iffy` is one name and `<=` is one operator. That rule is called *maximal munch*. Between
//! matches of equal length, a keyword wins over a name. See Aho, Lam, Sethi and Ullman, "Compilers:
//! Principles, Techniques, and Tools" (2nd edition, 2006), chapter 3.
//!
//! The lexer is total and lossless: any text gives tokens, and their texts joined are that text. It
//! reports nothing and does not compute the value of a literal. A character that starts no token is
//! a [`TokenKind::Error`], and `0xZZ` is a number that a later stage rejects.
//!
//! # F-strings
//!
//! A *hole* of an f-string, the part in braces, holds code, which may hold another f-string. No
//! regular expression can describe such nesting. So the lexer keeps a stack of the open f-strings,
//! each in a *mode* that says whether it is reading text, code or a format:
//!
//! ```text
//! f"              a            {          x      :      >4        }        "
//! FStringStart    FStringText  HoleStart  Ident  Colon  SpecText  HoleEnd  FStringEnd
//! ```
//!
//! Every `FStringStart` has its `FStringEnd`, which is empty if the closing quote is missing. No
//! other token is ever empty.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod kind;
mod labels;
mod strings;

use logos::Logos;
use text_size::{TextRange, TextSize};

pub use kind::TokenKind;
use strings::Quotes;

/// An iterator over the tokens of a text of less than 4 GiB.
pub struct Lexer<'a> {
    code: logos::Lexer<'a, TokenKind>,
    /// The f-strings that are open, innermost last.
    f_strings: Vec<FString>,
    /// The kind of the last token.
    previous: TokenKind,
}

/// One token: its kind, its text, and the range of that text in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// What sort of token it is.
    pub kind: TokenKind,
    /// The piece of the text that it covers.
    pub text: &'a str,
    /// Where that piece lies.
    pub range: TextRange,
}

#[derive(Clone, Copy)]
struct FString {
    quotes: Quotes,
    mode: Mode,
}

#[derive(Clone, Copy)]
enum Mode {
    Text,
    /// In a hole, inside this many of the hole's own brackets.
    Hole(u32),
    /// After the colon of a hole.
    Spec,
}

impl<'a> Lexer<'a> {
    /// Starts at the beginning of the text.
    pub fn new(text: &'a str) -> Self {
        Self {
            code: TokenKind::lexer(text),
            f_strings: Vec::new(),
            previous: TokenKind::Whitespace,
        }
    }

    /// The next token of ordinary code, outside the text of any f-string.
    #[inline]
    fn code_token(&mut self) -> Option<TokenKind> {
        let rest = self.code.remainder();
        // In `t.0.1` the digits are two field names, not a float.
        if self.previous == TokenKind::Dot && rest.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(self.take(word_len(rest), TokenKind::Number));
        }
        if rest.starts_with('\'')
            && let Some(len) = labels::len(&self.code.source()[..self.code.span().end], rest)
        {
            return Some(self.take(len, TokenKind::Label));
        }
        let kind = self.code.next()?.unwrap_or(TokenKind::Error);
        let text = self.code.slice();
        if kind == TokenKind::FStringStart {
            let quotes = Quotes::opened_by(text);
            let mode = Mode::Text;
            self.f_strings.push(FString { quotes, mode });
        } else if kind == TokenKind::Error || !self.next_is_ascii() {
            return Some(self.unicode_word().unwrap_or(kind));
        }
        Some(kind)
    }

    fn next_is_ascii(&self) -> bool {
        let next = self.code.remainder().as_bytes().first();
        next.is_none_or(u8::is_ascii)
    }

    /// Extends the token just read to a whole identifier, if it is the start of one with letters
    /// outside ASCII. The automaton knows only ASCII words, which keeps it small.
    fn unicode_word(&mut self) -> Option<TokenKind> {
        let text = self.code.slice();
        let more = word_len(self.code.remainder());
        let is_word = text.starts_with(starts_word) && word_len(text) == text.len();
        (is_word && (more > 0 || !text.is_ascii())).then(|| self.take(more, TokenKind::Ident))
    }

    fn f_string_token(&mut self, FString { quotes, mode }: FString) -> Option<TokenKind> {
        let rest = self.code.remainder();
        if quotes.is_cut_off(rest) {
            return Some(self.end_f_string(0));
        }
        match mode {
            Mode::Text => Some(self.text_token(quotes)),
            Mode::Hole(depth) => self.hole_token(quotes, depth),
            Mode::Spec => Some(self.spec_token(quotes)),
        }
    }

    fn text_token(&mut self, quotes: Quotes) -> TokenKind {
        let rest = self.code.remainder();
        match quotes.text_len(rest) {
            0 if rest.starts_with('{') => self.enter(Mode::Hole(0), TokenKind::HoleStart),
            0 => self.end_f_string(quotes.closer().len()),
            len => self.take(len, TokenKind::FStringText),
        }
    }

    fn hole_token(&mut self, quotes: Quotes, depth: u32) -> Option<TokenKind> {
        let rest = self.code.remainder();
        match rest.as_bytes() {
            [b'}', ..] if depth == 0 => return Some(self.enter(Mode::Text, TokenKind::HoleEnd)),
            // `::` is part of a path, except in `{x::>8}`, where the second colon is the fill.
            [b':', b':', next, ..] if !b"<^>".contains(next) => {}
            [b':', ..] if self.previous == TokenKind::Label => {}
            [b':', ..] if depth == 0 => return Some(self.enter(Mode::Spec, TokenKind::Colon)),
            // In `f"{x"` the quote is better read as the end than as the start of another string.
            [b'"', ..] if rest.starts_with(quotes.closer()) && !strings::is_closed(rest) => {
                return Some(self.end_f_string(quotes.closer().len()));
            }
            // A whitespace token would run over a line break, where this f-string must end.
            [b' ' | b'\t', ..] if !quotes.triple => {
                let blanks = rest.len() - rest.trim_start_matches([' ', '\t']).len();
                return Some(self.take(blanks, TokenKind::Whitespace));
            }
            [b'(' | b'[' | b'{', ..] => self.set_mode(Mode::Hole(depth + 1)),
            [b')' | b']' | b'}', ..] => self.set_mode(Mode::Hole(depth.saturating_sub(1))),
            _ => {}
        }
        self.code_token()
    }

    /// The next token of a format specification. The `width` of `{x:>width$}` is a token of its
    /// own, because it is a use of a variable.
    fn spec_token(&mut self, quotes: Quotes) -> TokenKind {
        let rest = self.code.remainder();
        if rest.starts_with('}') {
            return self.enter(Mode::Text, TokenKind::HoleEnd);
        }
        if rest.starts_with(quotes.closer()) {
            return self.end_f_string(quotes.closer().len());
        }
        let mut len = 0;
        while let Some(c) = rest[len..].chars().next() {
            let here = &rest[len..];
            if c == '}' || here.starts_with(quotes.closer()) || quotes.is_cut_off(here) {
                break;
            }
            let word = if starts_word(c) { word_len(here) } else { 0 };
            let is_variable = word > 0 && here[word..].starts_with('$');
            match is_variable {
                true if len == 0 => return self.take(word, TokenKind::Ident),
                // The text before the variable is this token, and the variable is the next.
                true => break,
                false => len += word.max(c.len_utf8()),
            }
        }
        self.take(len, TokenKind::SpecText)
    }

    /// Makes the next `len` bytes a token of this kind.
    fn take(&mut self, len: usize, kind: TokenKind) -> TokenKind {
        self.code.bump(len);
        kind
    }

    /// Takes the one character that switches the innermost f-string to `mode`.
    fn enter(&mut self, mode: Mode, kind: TokenKind) -> TokenKind {
        self.set_mode(mode);
        self.take(1, kind)
    }

    fn set_mode(&mut self, mode: Mode) {
        if let Some(f_string) = self.f_strings.last_mut() {
            f_string.mode = mode;
        }
    }

    fn end_f_string(&mut self, len: usize) -> TokenKind {
        self.f_strings.pop();
        self.take(len, TokenKind::FStringEnd)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let start = self.code.span().end;
        let kind = match self.f_strings.last() {
            None => self.code_token()?,
            Some(&f_string) => self.f_string_token(f_string)?,
        };
        let end = self.code.span().end;
        self.previous = kind;
        Some(Token {
            kind,
            text: &self.code.source()[start..end],
            range: TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32)),
        })
    }
}

/// Identifiers follow Unicode Standard Annex #31, as Rust's do.
fn starts_word(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

fn word_len(text: &str) -> usize {
    let end = text.find(|c| !unicode_ident::is_xid_continue(c));
    end.unwrap_or(text.len())
}
