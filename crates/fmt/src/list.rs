//! Lists in brackets: statements, arms, fields, arguments and elements.
//!
//! A list is one group, so it is either on one line or has a line for each element. A last argument
//! that ends in a bracket of its own may instead *hug* the parentheses, to use Prettier's word:
//!
//! ```text
//! xs.fold(0, |sum, x| {
//!     sum + x
//! })
//! ```

use syntax::SyntaxKind::{self, *};
use syntax::{SyntaxElement, SyntaxNode};
use unicode_width::UnicodeWidthStr;

use crate::doc::{Doc, TAIL, Wrap};
use crate::node::parts;
use crate::tokens::{Formatter, Spacing};

/// How a list is laid out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// `(a, b)`, or each on a line with a comma.
    Tight,
    /// The same, but broken only as a last resort: `<A, B>` and `|a, b|`.
    Compact,
    /// `(a)` or `[a]`, which holds one thing and takes no comma.
    Single,
    /// `{ a, b }`, or each on a line with a comma.
    Padded,
    /// `{ a, b }`, or each on a line without.
    Declarations,
    /// Each on a line.
    Lines,
    /// `{ a }`, or each on a line.
    Statements,
}

impl Style {
    /// The style of the list that the token `opener` opens, if it opens one.
    pub(crate) fn of(parent: SyntaxKind, opener: SyntaxKind) -> Option<Self> {
        Some(match (parent, opener) {
            (ParenExpr | ParenPattern | ParenType | IndexExpr, LParen | LBracket) => Self::Single,
            (TypeArgList | TypeParamList, Less) | (ParamList, Pipe) => Self::Compact,
            (TupleType | FnType, LParen) => Self::Compact,
            (_, LParen | LBracket) | (UseTree, LBrace) => Self::Tight,
            (StructExpr | StructPattern, LBrace) => Self::Padded,
            (StructDef | EnumDef | Variant, LBrace) => Self::Declarations,
            (MatchExpr, LBrace) => Self::Lines,
            (_, LBrace) => Self::Statements,
            _ => return None,
        })
    }
}

/// The widest element of a list that is packed several to a line.
const SHORT: usize = 10;

struct Element<'a> {
    /// What comes before it.
    gap: Doc<'a>,
    doc: Doc<'a>,
}

impl<'a> Formatter<'a> {
    pub(crate) fn file(&mut self, root: &SyntaxNode) -> Doc<'a> {
        let parts = parts(root);
        self.hold_trivia(root.first_child_or_token());
        let parts = self.skip_separators(&parts);
        let mut file = self.opening_comments();
        let line = self.nil.hard_line();
        if let Some(comments) = file.as_mut().filter(|_| !parts.is_empty()) {
            *comments += self.gap_between(line);
        }
        if file.is_none() && parts.is_empty() {
            return self.nil;
        }
        let stmts = self.elements(parts, self.nil, line);
        file.unwrap_or(self.nil) + self.join(&stmts, self.nil) + self.comments() + line
    }

    /// `parts` are the two brackets and all between them.
    pub(crate) fn list(
        &mut self,
        parent: SyntaxKind,
        style: Style,
        parts: &[SyntaxElement],
    ) -> Doc<'a> {
        let [opener, inside @ .., closer] = parts else {
            return self.nil;
        };
        let opener = self.part(opener);
        let has_comma = inside.last().is_some_and(|last| last.kind() == Comma);
        let inside = self.skip_separators(inside);
        if inside.is_empty() {
            self.drop_leading_blank_line();
            let (comments, line) = self.closing_gap(self.nil);
            return opener + comments.indented() + line + self.part(closer);
        }

        // The colon of `[:]` is no element.
        if let [part] = inside
            && (style == Style::Single || part.kind() == Colon)
        {
            return self.single(opener, part, closer);
        }

        let was_broken = self.spacing != Spacing::Inline;
        let count = inside.iter().filter(|part| !is_separator(part)).count();
        let padding = match style {
            Style::Tight | Style::Compact | Style::Single => self.nil.line_or(""),
            Style::Lines => self.nil.hard_line(),
            Style::Statements if count > 1 => self.nil.hard_line(),
            _ if was_broken => self.nil.hard_line(),
            _ => self.nil.line_or(" "),
        };
        let is_packed = parent == UseTree || parent == ListExpr && inside.iter().all(is_short);
        let between = match style {
            Style::Lines | Style::Statements => self.nil.hard_line(),
            _ if is_packed => self.nil.line_or(" ").group(),
            _ => self.nil.line_or(" "),
        };
        let first_gap = self.first_gap(padding);
        let elements = self.elements(inside, first_gap, between);
        let (comments, line) = self.closing_gap(padding);
        let closer = self.part(closer);

        let comma = self.nil.text(",");
        let is_one_tuple =
            count == 1 && has_comma && matches!(parent, TupleExpr | TuplePattern | TupleType);
        let last = inside.iter().rfind(|part| !is_separator(part));
        let (separator, trailing) = match style {
            // Nothing can be added after the `..base` of a struct literal.
            _ if last.is_some_and(|it| it.kind() == StructBase) => (comma, self.nil),
            _ if is_one_tuple => (comma, comma),
            Style::Tight | Style::Compact | Style::Padded => (comma, comma.or_flat(self.nil)),
            Style::Declarations => (self.nil.or_flat(comma), self.nil),
            Style::Single | Style::Lines | Style::Statements => (self.nil, self.nil),
        };
        let contents = self.join(&elements, separator) + trailing + comments;
        let list = opener + contents.indented() + line + closer;
        match last {
            // The owner of a body makes the group, so that the body breaks if the header does.
            _ if matches!(
                parent,
                Block | StructDef | EnumDef | TraitDef | ImplDef | ModDef
            ) =>
            {
                list
            }
            _ if style == Style::Compact && !list.must_break() => {
                let docs = elements.iter().map(|element| element.doc);
                let joined = docs.reduce(|all, doc| all.text(", ") + doc);
                let lone_comma = if is_one_tuple { comma } else { self.nil };
                let flat = opener + joined.unwrap_or(self.nil) + lone_comma + closer;
                let width = flat.width;
                list.group()
                    .last_resort(flat, move |at| !at.fits(width + TAIL))
            }
            Some(last) if parent == ArgList && !line.must_break() => {
                self.hug(opener, &elements, last, closer, list.group())
            }
            _ => list.group(),
        }
    }

    /// Brackets around one thing. They stay next to it, unless a comment stands there or the line
    /// cannot be shortened in any other way.
    fn single(&mut self, opener: Doc<'a>, part: &SyntaxElement, closer: &SyntaxElement) -> Doc<'a> {
        let first_gap = self.first_gap(self.nil.line_or(""));
        let inner = self.part(part);
        let (comments, line) = self.closing_gap(self.nil.line_or(""));
        let closer = self.part(closer);
        let open = (opener + (first_gap + inner + comments).indented() + line + closer).group();
        let hugged = opener + inner + closer;
        if first_gap.must_break() || line.must_break() {
            open
        } else if part.kind() == Colon {
            hugged
        } else {
            open.last_resort(hugged, inner.gains_from_new_line(opener.width, Wrap::VALUE))
        }
    }

    fn elements(
        &mut self,
        mut parts: &[SyntaxElement],
        mut gap: Doc<'a>,
        between: Doc<'a>,
    ) -> Vec<Element<'a>> {
        let mut elements = Vec::new();
        while let [part, rest @ ..] = parts {
            if !elements.is_empty() {
                gap = self.gap_between(between);
            }
            let mut doc = self.part(part);
            parts = self.skip_separators(rest);
            let had_semicolon = rest.first().is_some_and(|next| next.kind() == Semicolon);
            if had_semicolon && semicolon_matters(part, parts.first()) {
                doc = doc.text(";");
            }
            elements.push(Element { gap, doc });
        }
        elements
    }

    fn join(&self, elements: &[Element<'a>], separator: Doc<'a>) -> Doc<'a> {
        let docs = elements.iter().map(|element| element.gap + element.doc);
        docs.reduce(|all, doc| all + separator + doc)
            .unwrap_or(self.nil)
    }

    fn skip_separators<'p>(&mut self, mut parts: &'p [SyntaxElement]) -> &'p [SyntaxElement] {
        while let [part @ SyntaxElement::Token(token), rest @ ..] = parts
            && is_separator(part)
        {
            self.skip(token);
            parts = rest;
        }
        parts
    }

    /// The comments before a closing bracket, and the line break after them.
    fn closing_gap(&mut self, usual: Doc<'a>) -> (Doc<'a>, Doc<'a>) {
        let line = if self.has_comments() {
            self.nil.hard_line()
        } else {
            usual
        };
        (self.comments(), line)
    }

    /// Offers the layout in which only the last argument breaks: `xs.fold(0, |a, b| {` and so on.
    fn hug(
        &self,
        opener: Doc<'a>,
        args: &[Element<'a>],
        last_part: &SyntaxElement,
        closer: Doc<'a>,
        usual: Doc<'a>,
    ) -> Doc<'a> {
        let [others @ .., last] = args else {
            return usual;
        };
        let is_text = matches!(last_part.kind(), Literal | FString);
        let is_lone = others.is_empty() && (is_text || last_part.kind() == CallExpr);
        let has_comments = args.iter().any(|arg| arg.gap.must_break());
        if has_comments || !is_lone && !opens_and_closes(last_part) {
            return usual;
        }
        let start = others
            .iter()
            .fold(opener, |start, arg| (start + arg.doc).text(", "));
        let head = start.width + last.doc.head();
        let is_closure = endings(last_part).any(|it| it.kind() == ClosureExpr);
        let width = last.doc.width;
        let hugged = start + last.doc + closer;
        hugged.choose(usual, move |at| {
            // A string that fits nowhere gains nothing from a line of its own.
            (is_text || at.fits(head)) && (is_closure || !at.fits_below(width + 1))
        })
    }
}

/// Whether an expression, when broken, ends its first line by opening a bracket and starts its
/// last by closing one. It then reads well wherever it starts.
pub(crate) fn opens_and_closes(expr: &SyntaxElement) -> bool {
    endings(expr).last().is_some_and(|node| {
        matches!(
            node.kind(),
            Block | IfExpr | MatchExpr | LoopExpr | StructExpr | ListExpr | MapExpr | TupleExpr
        )
    })
}

/// An expression or a named argument, and each value or closure's body that it ends in.
fn endings(part: &SyntaxElement) -> impl Iterator<Item = SyntaxNode> + use<> {
    std::iter::successors(part.as_node().cloned(), |node| {
        (node.last_child()).filter(|_| matches!(node.kind(), ClosureExpr | NamedArg))
    })
}

fn is_separator(part: &SyntaxElement) -> bool {
    matches!(part.kind(), Comma | Semicolon)
}

/// Whether an element is a literal or a name that is short enough to share a line with others.
fn is_short(part: &SyntaxElement) -> bool {
    let Some(node) = part.as_node() else {
        return true;
    };
    let (is_signed, operand) = match node.first_child() {
        Some(operand) if node.kind() == PrefixExpr => (true, operand),
        _ => (false, node.clone()),
    };
    let is_word = matches!(operand.kind(), Literal | VariableRef);
    let word = is_word.then(|| operand.first_token()).flatten();
    word.is_some_and(|word| {
        word.text().width() + usize::from(is_signed) <= SHORT && !word.text().contains(['\r', '\n'])
    })
}

/// Whether a line break would not do in place of the `;` after `stmt`.
fn semicolon_matters(stmt: &SyntaxElement, next: Option<&SyntaxElement>) -> bool {
    let Some(node) = stmt.as_node() else {
        return false;
    };
    match next.and_then(SyntaxElement::as_node) {
        // It drops the value of the block.
        None => ast::Expr::cast(node.clone()).is_some(),
        // The block would become the body of the item.
        Some(next) => {
            let is_bodyless = matches!(node.kind(), FnDef | StructDef)
                && !parts(node)
                    .last()
                    .is_some_and(|last| matches!(last.kind(), Block | RBrace));
            let starts_with_brace = next.first_token().is_some_and(|it| it.kind() == LBrace);
            is_bodyless && starts_with_brace
        }
    }
}
