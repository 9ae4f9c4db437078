//! Tokens, and the comments and blank lines between them.
//!
//! Comments can stand between any two tokens, and no layout rule should have to expect them. So the
//! formatter passes each token once, in order, and holds the comments after it until the next
//! [`Formatter::gap`] or token writes them. No rule can then lose a comment, or move it past any
//! token but a separator. A rule need think of comments only where it wants them to look good.

use std::iter::successors;

use syntax::{SyntaxElement, SyntaxKind, SyntaxToken, TextRange};

use crate::doc::{Arena, Doc};

pub(crate) struct Formatter<'a> {
    source: &'a str,
    /// The empty document, from which all others are built.
    pub(crate) nil: Doc<'a>,
    comments: Vec<Comment<'a>>,
    /// What follows the last token or comment in the source.
    pub(crate) spacing: Spacing,
}

struct Comment<'a> {
    before: Spacing,
    text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spacing {
    Inline,
    Break,
    BlankLine,
}

impl<'a> Formatter<'a> {
    pub(crate) fn new(source: &'a str, arena: &'a Arena<'a>) -> Self {
        Self {
            source,
            nil: Doc::nil(arena),
            comments: Vec::new(),
            spacing: Spacing::Inline,
        }
    }

    pub(crate) fn token(&mut self, token: &SyntaxToken) -> Doc<'a> {
        self.verbatim(token.text_range(), token)
    }

    /// The source text in `range`, whose final token is `last`.
    pub(crate) fn verbatim(&mut self, range: TextRange, last: &SyntaxToken) -> Doc<'a> {
        let text = self.nil.text(&self.source[range]);
        let doc = match self.has_comments() {
            false => text,
            true if matches!(last.kind(), SyntaxKind::ElseKw | SyntaxKind::LBrace) => {
                self.gap(self.nil) + text
            }
            true => (self.gap(self.nil) + text).indented(),
        };
        self.spacing = Spacing::Inline;
        self.skip(last);
        doc
    }

    /// Passes a token without writing it.
    pub(crate) fn skip(&mut self, token: &SyntaxToken) {
        self.hold_trivia(token.next_sibling_or_token());
    }

    pub(crate) fn hold_trivia(&mut self, first: Option<SyntaxElement>) {
        let elements = successors(first, SyntaxElement::next_sibling_or_token);
        for trivia in elements.take_while(|element| element.kind().is_trivia()) {
            let text = &self.source[trivia.text_range()];
            if trivia.kind() == SyntaxKind::Whitespace {
                let breaks = text.matches(['\r', '\n']).count() - text.matches("\r\n").count();
                self.spacing = self.spacing.max(match breaks {
                    0 => Spacing::Inline,
                    1 => Spacing::Break,
                    _ => Spacing::BlankLine,
                });
            } else {
                let before = std::mem::replace(&mut self.spacing, Spacing::Break);
                self.comments.push(Comment {
                    before,
                    text: text.trim_end(),
                });
            }
        }
    }

    pub(crate) fn has_comments(&self) -> bool {
        !self.comments.is_empty()
    }

    /// A space, unless comments will end the line here.
    pub(crate) fn space(&self) -> Doc<'a> {
        if self.has_comments() {
            self.nil
        } else {
            self.nil.text(" ")
        }
    }

    /// What goes before the next token: `usual`, or the comments and a line break.
    pub(crate) fn gap(&mut self, usual: Doc<'a>) -> Doc<'a> {
        if self.has_comments() {
            self.line_with_comments()
        } else {
            usual
        }
    }

    /// The gap between two statements or elements, where a blank line is kept too.
    pub(crate) fn gap_between(&mut self, usual: Doc<'a>) -> Doc<'a> {
        if self.spacing == Spacing::BlankLine {
            self.line_with_comments()
        } else {
            self.gap(usual)
        }
    }

    /// The gap after an opening bracket, which starts with no blank line.
    pub(crate) fn first_gap(&mut self, usual: Doc<'a>) -> Doc<'a> {
        self.drop_leading_blank_line();
        self.gap(usual)
    }

    pub(crate) fn drop_leading_blank_line(&mut self) {
        if let Some(first) = self.comments.first_mut() {
            first.before = first.before.min(Spacing::Break);
        }
    }

    /// The comments that open the file. No line break follows the last.
    pub(crate) fn opening_comments(&mut self) -> Option<Doc<'a>> {
        let first = self.has_comments().then(|| self.comments.remove(0))?;
        Some(self.nil.free_text(first.text) + self.comments())
    }

    /// The comments that are held. A line break must follow, if there are any.
    pub(crate) fn comments(&mut self) -> Doc<'a> {
        let comments = std::mem::take(&mut self.comments).into_iter();
        comments.fold(self.nil, |doc, it| {
            doc + self.spaced(it.before).free_text(it.text)
        })
    }

    fn line_with_comments(&mut self) -> Doc<'a> {
        self.comments() + self.spaced(self.spacing)
    }

    fn spaced(&self, spacing: Spacing) -> Doc<'a> {
        match spacing {
            Spacing::Inline => self.nil.free_text(" "),
            Spacing::Break => self.nil.hard_line(),
            // Two hard lines would leave indentation on the blank one.
            Spacing::BlankLine => self.nil.free_text("\n").hard_line(),
        }
    }
}
