//! Decides where an input ends.
//!
//! An input is complete at the first line that leaves no bracket and no `"""` string open:
//!
//! ```text
//! fn f() {       one bracket is open, so another line is read
//!     "}"        this brace is part of a string token, and does not count
//! }              nothing is open, and the input is answered
//! ```
//!
//! We ask the lexer and not the parser, so that a line with a mistake, such as `1 +`, is answered
//! at once with its error rather than met with a prompt for more. To see what becomes of a bracket
//! that is never closed, the user gives the input up with two empty lines.

use lexer::{Lexer, TokenKind};

use views::{closes, opens};

const TRIPLE_QUOTE: &str = "\"\"\"";

/// An input that grows line by line. Each line is lexed once, so a long input costs linear time.
#[derive(Default)]
pub struct Draft {
    text: String,
    /// The text from here on is a `"""` string that is still open.
    scanned: usize,
    open_brackets: usize,
    last_token: Option<TokenKind>,
    ends_in_doc_comment: bool,
    /// How many of the last lines hold only space.
    empty_lines: usize,
}

impl Draft {
    /// What an editor starts each later line with. It is as wide as a prompt, which is drawn over it.
    pub const MARGIN: &str = "  ";

    pub fn new(text: &str) -> Self {
        let mut draft = Self::default();
        text.split_inclusive('\n').for_each(|line| draft.push(line));
        draft
    }

    pub(crate) fn push(&mut self, line: &str) {
        let stays_in_string = self.is_in_string() && !line.contains(TRIPLE_QUOTE);
        self.text.push_str(line);
        self.empty_lines = match line.trim().is_empty() {
            true => self.empty_lines + 1,
            false => 0,
        };
        if !stays_in_string {
            self.scan();
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// Whether a bracket or a `"""` is open, or a `##` comment still lacks its item.
    pub fn is_open(&self) -> bool {
        self.open_brackets > 0
            || self.is_in_string()
            || (self.ends_in_doc_comment && self.last_token.is_none())
    }

    /// Whether it ends in two empty lines. Inside a `"""` string those are only text.
    pub fn is_given_up(&self) -> bool {
        self.empty_lines >= 2 && !self.is_in_string()
    }

    pub fn is_in_string(&self) -> bool {
        self.scanned < self.text.len()
    }

    pub fn open_brackets(&self) -> usize {
        self.open_brackets
    }

    /// Whether the input stops after an operator or `=`, and would parse with an operand added, and
    /// with a block too if it stops in the head of an `if` or a loop.
    pub(crate) fn lacks_only_an_operand(&self) -> bool {
        use TokenKind::*;
        let ends_in_no_operand = self.last_token.is_some_and(|kind| {
            let is_operand = matches!(kind, Ident | Number | Float | String | FStringEnd);
            !is_operand && !matches!(kind, RParen | RBracket | RBrace)
        });
        let is_valid = |text: &str| !parser::parse(text).has_errors();
        let completes = |end: &str| is_valid(&format!("{} {end}", self.text));
        ends_in_no_operand && !is_valid(&self.text) && (completes("x") || completes("x {}"))
    }

    /// Whether the last token is an operator that no valid input ends in. That leaves out `*` and
    /// `>`, because `use a::*` and a type such as `List<Int>` end in them.
    pub(crate) fn ends_in_operator(&self) -> bool {
        use TokenKind::*;
        self.last_token.is_some_and(|kind| {
            matches!(
                kind,
                Plus | Minus | Slash | Percent | Amp | Pipe | Caret | AmpAmp | PipePipe
            )
        })
    }

    /// Lexes the text that has not been scanned, and counts its brackets. Those in the holes of an
    /// f-string do not count, since the string must close them itself.
    fn scan(&mut self) {
        let start = self.scanned;
        let brackets_before = self.open_brackets;
        // The start of each f-string that is open, and whether it may span lines.
        let mut f_strings = Vec::new();
        for token in Lexer::new(&self.text[start..]) {
            let string = (token.range.start(), token.text.contains(TRIPLE_QUOTE));
            let unclosed = match token.kind {
                TokenKind::Whitespace => continue,
                TokenKind::Comment => {
                    self.ends_in_doc_comment = token.text.starts_with("##");
                    continue;
                }
                TokenKind::FStringStart => {
                    f_strings.push(string);
                    None
                }
                TokenKind::FStringEnd => f_strings.pop().filter(|_| token.text.is_empty()),
                TokenKind::UnclosedString => Some(string),
                _ => None,
            };
            self.last_token = Some(token.kind);
            match unclosed {
                _ if !f_strings.is_empty() => {}
                Some((offset, true)) => {
                    self.scanned = start + usize::from(offset);
                    return;
                }
                // In `print("a)` the string has swallowed the bracket, so no more lines would help.
                Some((_, false)) => self.open_brackets = self.open_brackets.min(brackets_before),
                None if opens(&token) => self.open_brackets += 1,
                None if closes(&token) => self.open_brackets = self.open_brackets.saturating_sub(1),
                None => {}
            }
        }
        self.scanned = self.text.len();
    }
}

#[cfg(test)]
mod tests;
