//! Lines and indentation, so that new text looks like the text around it.

use syntax::SyntaxKind::{LBrace, RBrace, Whitespace};
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize, child_token, trimmed_range};

use super::patch::{Patch, Role, Snippet};

pub(super) const BREAKS: [char; 2] = ['\n', '\r'];
pub(super) const BLANKS: [char; 3] = [' ', '\t', '\u{A0}'];

/// The file's way of ending a line.
pub(super) fn line_end(text: &str) -> &'static str {
    match text.find(BREAKS).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The part of a line before `offset`.
pub(super) fn line_before(text: &str, offset: TextSize) -> &str {
    let before = text[..offset.into()].trim_start_matches('\u{FEFF}');
    before.rsplit(BREAKS).next().unwrap_or_default()
}

/// The part of a line from `offset` on, without the line end.
pub(super) fn line_after(text: &str, offset: TextSize) -> &str {
    let mut lines = text[offset.into()..].split(BREAKS);
    lines.next().unwrap_or_default()
}

/// The indentation of the line that holds `offset`.
pub(super) fn indent(text: &str, offset: TextSize) -> &str {
    let line = line_before(text, offset);
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

pub(super) fn starts_line(text: &str, offset: TextSize) -> bool {
    line_before(text, offset) == indent(text, offset)
}

/// A line break, and the indentation of the line that holds `offset`.
pub(super) fn new_line(text: &str, offset: TextSize) -> String {
    [line_end(text), indent(text, offset)].concat()
}

/// One level of indentation: that of the first line that has any.
pub(super) fn level(text: &str) -> &str {
    let mut indents = text.split(BREAKS).filter_map(|line| {
        let width = line.find(|c| !BLANKS.contains(&c))?;
        (width > 0).then(|| &line[..width])
    });
    indents.next().unwrap_or("    ")
}

/// The comments in `node`, without those that trail it.
pub(super) fn comments(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    let end = trimmed_range(node).end();
    let inside = syntax::tokens(node).take_while(move |it| it.text_range().end() < end);
    inside.filter(|it| it.kind().is_trivia() && it.kind() != Whitespace)
}

pub(super) fn has_comment(node: &SyntaxNode) -> bool {
    comments(node).next().is_some()
}

/// The start of each `##` comment above the item at `offset`, the top one last.
pub(super) fn docs_above(root: &SyntaxNode, text: &str, offset: TextSize) -> Vec<TextSize> {
    let before = |offset| syntax::token_before(root, offset);
    let tokens = std::iter::successors(before(offset), |it| before(it.text_range().start()));
    let attached =
        tokens.take_while(|it| it.kind().is_trivia() && it.text().matches('\n').count() < 2);
    let docs = attached.filter(|it| it.text().starts_with("##"));
    docs.map(|it| it.text_range().start())
        .filter(|&start| starts_line(text, start))
        .collect()
}

/// The text of `node`, with its later lines indented for a place on the line that holds `to`.
pub(super) fn moved(text: &str, node: &SyntaxNode, to: TextSize) -> Snippet {
    let range = trimmed_range(node);
    let (old, new) = (indent(text, range.start()), indent(text, to));
    let tokens = syntax::tokens(node).take_while(|it| it.text_range().end() <= range.end());
    tokens.fold(Snippet::default(), |snippet, token| {
        let word = token.text();
        let last_line = word.rfind(BREAKS).filter(|_| token.kind() == Whitespace);
        match last_line.map(|at| word.split_at(at + 1)) {
            Some((breaks, line)) => {
                let rest = line.strip_prefix(old).unwrap_or_default();
                snippet.then([breaks, new, rest].concat())
            }
            None => {
                let origins = [Role::Field, Role::Other].map(|role| (role, token.text_range()));
                snippet.then(Snippet::token(word, &origins))
            }
        }
    })
}

/// What must precede the replacement of `variable`: if it is a shorthand field, the field's name.
pub(super) fn label(variable: &SyntaxNode) -> Snippet {
    let field = variable.parent().and_then(ast::FieldInit::cast);
    match field
        .filter(|it| it.is_shorthand())
        .and_then(|it| it.name())
    {
        Some(name) => Snippet::token(name.text(), &[(Role::Field, name.text_range())]).then(": "),
        None => Snippet::default(),
    }
}

/// The pair of braces around a list of members or arms.
pub(super) struct Braces {
    pub(super) open: SyntaxToken,
    pub(super) close: SyntaxToken,
}

impl Braces {
    pub(super) fn of(node: &SyntaxNode) -> Option<Self> {
        Some(Self {
            open: child_token(node, LBrace)?,
            close: child_token(node, RBrace)?,
        })
    }

    pub(super) fn inside(&self) -> TextRange {
        TextRange::new(
            self.open.text_range().end(),
            self.close.text_range().start(),
        )
    }

    /// Puts `lines`, each led by its line break, last. The closer then has a line of its own, indented
    /// as the one that holds `owner`.
    pub(super) fn append_lines(
        &self,
        text: &str,
        patch: &mut Patch,
        owner: TextSize,
        lines: String,
    ) {
        let inside = self.inside();
        let end = inside.start() + TextSize::of(text[inside].trim_end());
        if starts_line(text, inside.end()) {
            patch.insert(end, lines);
        } else {
            let blanks = TextRange::new(end, inside.end());
            patch.replace(blanks, lines + &new_line(text, owner));
        }
    }
}
