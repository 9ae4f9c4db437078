//! Chains of operators and of method calls.
//!
//! The tree nests `a.b().c()` as `(a.b()).c()`, but a reader sees one sequence, which should break
//! at every `.` or at none. So a chain is first flattened along its *left spine*, the path down
//! through first children, and then laid out as one group.

use syntax::SyntaxKind::{self, *};
use syntax::{BinaryOp, SyntaxNode};

use crate::doc::{Doc, Wrap};
use crate::node::parts;
use crate::tokens::Formatter;

/// A method call or a field, with the `?`s, indexes and calls after it.
struct Link<'a> {
    /// The break before its `.`.
    gap: Doc<'a>,
    doc: Doc<'a>,
    is_call: bool,
}

impl<'a> Formatter<'a> {
    /// `a + b - c`, broken before each operator. A named one must stay on its left operand's line.
    pub(crate) fn operators(&mut self, node: &SyntaxNode) -> Doc<'a> {
        let level = |node: &SyntaxNode| {
            let op = ast::BinaryExpr::cast(node.clone())?.builtin_op();
            Some(op.map(BinaryOp::level))
        };
        let (first, spine) = left_spine(node, |inner| level(inner) == level(node));
        let first = self.node(&first);
        let line = self.nil.line_or(" ");
        let mut rest = self.nil;
        for node in &spine {
            let [_, op, operand] = &parts(node)[..] else {
                continue;
            };
            rest += match op.kind() {
                Ident => self.space() + self.part(op) + self.gap(line),
                _ => self.gap(line) + self.part(op) + self.space(),
            };
            rest += self.part(operand);
        }
        (first + rest.indented()).group()
    }

    /// `let p = a && b`, on one line or broken before each `&&`.
    pub(crate) fn let_chain(&mut self, node: &SyntaxNode) -> Doc<'a> {
        self.separated(node, AmpAmp, self.nil.line_or(" ")).group()
    }

    /// `A | B | C`, as many to a line as fit.
    pub(crate) fn alternatives(&mut self, node: &SyntaxNode) -> Doc<'a> {
        self.separated(node, Pipe, self.nil.line_or(" ").group())
    }

    /// The children of a node, with `line` before each `separator`.
    fn separated(&mut self, node: &SyntaxNode, separator: SyntaxKind, line: Doc<'a>) -> Doc<'a> {
        let parts = parts(node);
        let [first, others @ ..] = &parts[..] else {
            return self.nil;
        };
        let first = self.part(first);
        let mut rest = self.nil;
        for part in others {
            rest += if part.kind() == separator {
                self.gap(line)
            } else {
                self.space()
            };
            rest += self.part(part);
        }
        first + rest.indented()
    }

    /// `base.a().b()`, broken before each `.` from the first call on, if there are several calls.
    pub(crate) fn postfix_chain(&mut self, node: &SyntaxNode) -> Doc<'a> {
        let is_postfix = |node: &SyntaxNode| {
            matches!(
                node.kind(),
                MethodCallExpr | FieldExpr | CallExpr | IndexExpr | TryExpr
            )
        };
        let (first, spine) = left_spine(node, is_postfix);
        let mut base = self.node(&first);
        if would_be_float(&first, &spine[0]) {
            base += self.space();
        }

        // The fields before the first call count as part of the base.
        let mut fields: Vec<Doc<'a>> = Vec::new();
        let mut links: Vec<Link<'a>> = Vec::new();
        for node in &spine {
            let is_call = node.kind() == MethodCallExpr;
            if is_call || node.kind() == FieldExpr && (!links.is_empty() || self.has_comments()) {
                let usual = if links.is_empty() {
                    self.break_after_base()
                } else {
                    self.nil.line_or("")
                };
                links.push(Link {
                    gap: self.gap(usual),
                    doc: self.nil,
                    is_call,
                });
            } else if node.kind() == FieldExpr {
                fields.push(self.nil);
            }
            let doc = self.row(node.kind(), &parts(node)[1..]);
            match (links.last_mut(), fields.last_mut()) {
                (Some(link), _) => link.doc += doc,
                (None, Some(field)) => *field += doc,
                (None, None) => base += doc,
            }
        }
        base + self.filled(fields) + self.links(&links)
    }

    /// Documents that each start with a `.`, on one line for as long as it has room.
    fn filled(&self, docs: impl IntoIterator<Item = Doc<'a>>) -> Doc<'a> {
        let docs = docs.into_iter().map(|doc| doc.after("", Wrap::VALUE));
        docs.fold(self.nil, |all, doc| all + doc)
    }

    /// A base that is no wider than the indentation keeps the first call: `xs.map(f)`.
    fn break_after_base(&self) -> Doc<'a> {
        self.nil
            .choose(self.nil.line_or(""), |at| at.column <= at.indent)
    }

    fn links(&self, links: &[Link<'a>]) -> Doc<'a> {
        let [others @ .., last] = links else {
            return self.nil;
        };
        let broken = links
            .iter()
            .fold(self.nil, |all, link| all + link.gap + link.doc);
        let broken = broken.indented().group();
        if links.iter().any(|link| link.gap.must_break()) {
            return broken;
        }
        let start = self.filled(others.iter().map(|link| link.doc));
        let joined = start + self.filled([last.doc]);
        if links.iter().filter(|link| link.is_call).count() < 2 {
            return joined;
        }
        // If the last call needs several lines anyway, they may as well be the only break.
        let (head, width) = (start.width + last.doc.head(), last.doc.width);
        joined.choose(broken, move |at| at.fits(head) && !at.fits_below(width))
    }
}

/// Goes down first children for as long as they are links. Returns the node reached, and the links
/// from the innermost out.
fn left_spine(
    node: &SyntaxNode,
    is_link: impl Fn(&SyntaxNode) -> bool,
) -> (SyntaxNode, Vec<SyntaxNode>) {
    let mut spine = Vec::new();
    let mut node = node.clone();
    while let Some(first) = node.first_child().filter(|_| is_link(&node)) {
        spine.push(std::mem::replace(&mut node, first));
    }
    spine.reverse();
    (node, spine)
}

/// `1 .0` must keep its space.
fn would_be_float(base: &SyntaxNode, link: &SyntaxNode) -> bool {
    let has_number = |node: &SyntaxNode| parts(node).iter().any(|it| it.kind() == Number);
    base.kind() == Literal && has_number(base) && has_number(link)
}
