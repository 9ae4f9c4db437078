//! Prepares the lexer's tokens for the grammar.
//!
//! The trivia goes into a list of its own, so that no rule has to skip it. But a line break can end
//! a statement, so each token records whether it starts a line, and how far its line is indented:
//!
//! ```text
//! let a = 1       `let` starts a line, at indent 0
//!     - 2         `-` starts a line, at indent 4, so it continues the statement
//! ```

use lexer::Lexer;
use syntax::{SyntaxKind, TextRange, TextSize};

use crate::error::{Mistake, SyntaxError, raw_string};
use crate::parser::steps::note_early_error;

pub(crate) struct Input {
    /// Ends with one `Eof`.
    pub(crate) tokens: Vec<Token>,
    pub(crate) trivia: Vec<(SyntaxKind, TextRange)>,
    /// Each `r#`, which in Rust would open a string.
    pub(crate) raw_openers: Vec<TextRange>,
}

/// A token that is not trivia.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub(crate) kind: SyntaxKind,
    pub(crate) range: TextRange,
    pub(crate) starts_line: bool,
    /// The column at which the token's line begins.
    pub(crate) indent: u32,
    /// It has been reported already, so an error that it causes need not be.
    pub(crate) is_broken: bool,
    /// For an opening bracket, the index of its closing bracket, or zero if it has none.
    pub(crate) closer: u32,
}

impl Token {
    pub(crate) fn closer(&self) -> Option<usize> {
        (self.closer != 0).then_some(self.closer as usize)
    }

    /// Whether a string without its closing quotes, or a stray quote or backslash, may have
    /// swallowed closing brackets here.
    pub(crate) fn cuts_string(&self) -> bool {
        self.is_broken
            && matches!(
                self.kind,
                SyntaxKind::UnclosedString | SyntaxKind::FStringEnd | SyntaxKind::Error
            )
    }
}

/// About what the whole front end takes for a file, for each byte of it, and for each token.
const MEMORY_PER_FILE: usize = 4096;
const MEMORY_PER_BYTE: usize = 12;
const MEMORY_PER_TOKEN: usize = 256;

/// Lexes `text` and reports the tokens that are wrong wherever they stand.
pub(crate) fn read(text: &str, errors: &mut Vec<SyntaxError>) -> Input {
    cancellation::spend(MEMORY_PER_FILE + text.len() * MEMORY_PER_BYTE);
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 4);
    let mut trivia = Vec::with_capacity(text.len() / 6);
    let mut f_string_starts = Vec::new();
    let mut raw_openers = Vec::new();
    let (mut starts_line, mut indent) = (true, 0);
    let mut line_has_error = false;

    for (count, token) in Lexer::new(text).enumerate() {
        cancellation::spend_at_intervals(count, MEMORY_PER_TOKEN);
        let (kind, range) = (SyntaxKind::from(token.kind), token.range);
        let mut blamed = range;
        let mistake = match kind {
            SyntaxKind::Whitespace => {
                let after_break = token.text.bytes().rposition(|byte| b"\r\n".contains(&byte));
                if after_break.is_some() || range.start() == TextSize::new(0) {
                    indent = width(&token.text[after_break.map_or(0, |at| at + 1)..]);
                    (starts_line, line_has_error) = (true, false);
                }
                None
            }
            SyntaxKind::Comment => {
                if let Some(name) = tokens.last().map(|it| it.range)
                    && name.end() == range.start()
                    && raw_string::is_opener(&text[name], token.text)
                {
                    raw_openers.push(name.cover_offset(range.start() + TextSize::of('#')));
                }
                None
            }
            SyntaxKind::FStringStart => {
                f_string_starts.push(range);
                None
            }
            SyntaxKind::FStringEnd => {
                blamed = f_string_starts.pop().unwrap_or(range);
                let is_unclosed = range.is_empty();
                is_unclosed.then(|| Mistake::unclosed_string(&text[blamed]))
            }
            SyntaxKind::UnclosedString => {
                let quotes = token.text.trim_start_matches('r').trim_start_matches('"');
                blamed = TextRange::new(range.start(), range.end() - TextSize::of(quotes));
                Some(Mistake::unclosed_string(&text[blamed]))
            }
            _ => lexical_mistake(kind, token.text, &text[range.end().into()..]),
        };

        let is_broken = mistake.is_some();
        if let Some(mistake) = mistake {
            // After a stray quote or backslash, the code on the rest of the line is lexed as a
            // string and its strings as code. So only the first such error of a line is real.
            let is_independent =
                matches!(kind, SyntaxKind::ForeignComment | SyntaxKind::CurlyQuoted);
            if is_independent || !std::mem::replace(&mut line_has_error, true) {
                let error = mistake.at(blamed);
                note_early_error(&error);
                errors.push(error);
            }
        }
        if kind.is_trivia() {
            trivia.push((kind, range));
        } else {
            tokens.push(Token {
                kind,
                range,
                starts_line,
                indent,
                is_broken,
                closer: 0,
            });
            starts_line = false;
        }
    }

    tokens.push(Token {
        kind: SyntaxKind::Eof,
        range: TextRange::empty(TextSize::of(text)),
        starts_line: true,
        indent: 0,
        is_broken: false,
        closer: 0,
    });
    Input {
        tokens,
        trivia,
        raw_openers,
    }
}

/// What is wrong with a token that is never allowed. `rest` is the text after it.
fn lexical_mistake(kind: SyntaxKind, text: &str, rest: &str) -> Option<Mistake> {
    Some(match kind {
        SyntaxKind::ForeignComment => Mistake::ForeignComment {
            text: text.into(),
            ends_line: ends_line(rest),
        },
        SyntaxKind::CurlyQuoted => Mistake::CurlyQuotes { text: text.into() },
        SyntaxKind::Error => Mistake::StrayCharacter {
            found: text.chars().next()?,
        },
        _ => return None,
    })
}

/// The columns that blanks fill, with a tab stop every four.
fn width(blanks: &str) -> u32 {
    blanks.chars().fold(0, |column, blank| match blank {
        '\t' => (column - column % 4).saturating_add(4),
        '\u{FEFF}' => column,
        _ => column.saturating_add(1),
    })
}

fn ends_line(rest: &str) -> bool {
    let next = rest.trim_start_matches([' ', '\t']).chars().next();
    matches!(next, None | Some('\r' | '\n'))
}
