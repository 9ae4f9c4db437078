//! Warnings about strings that compile, but were written for another language or lack their `f`.
//!
//! These are heuristics. Each warns where a mistake is likely, and offers a fix only where it is
//! nearly certain.

use diagnostics::FileId;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

use super::Context;
use crate::Definition;
use crate::error::ExprError;
use crate::names::Namespace;

/// How far from a template its `replace` is looked for, in bytes.
const TEMPLATE_REACH: usize = 16 * 1024;

impl Context<'_> {
    /// Warns of `"{x}"` where `x` is a variable, which most likely lacks its `f`.
    pub(super) fn check_for_forgotten_f(&mut self, literal: &ast::Literal) {
        let Some(token) = literal.token().filter(|it| it.text().starts_with('"')) else {
            return;
        };
        let holes = token.text().split('{').skip(1);
        let mut names =
            holes.filter_map(|hole| hole.split_once('}')?.0.split([':', '.', '[']).next());
        let Some(name) = names.find(|name| self.is_variable(name, &token)) else {
            return;
        };

        // In `template.replace("{name}", name)` the braces are meant.
        let calls = literal.syntax().ancestors().take(3);
        let is_searched = calls
            .filter_map(ast::MethodCallExpr::cast)
            .filter_map(|call| call.name())
            .any(|it| matches!(it.text(), "replace" | "contains" | "find" | "split"));
        if !is_searched && !token.text().contains(&format!("\\u{{{name}")) {
            let error = ExprError::ForgottenF {
                name: name.into(),
                is_sure: is_finished_text(literal)
                    && self.has_only_holes(&token)
                    && !self.is_template(name, &token),
            };
            self.report(token.text_range(), error);
        }
    }

    /// Warns of `\033`, which is `\0` and two digits, in a literal or in the text of an f-string.
    pub(super) fn check_for_octal_escape(&mut self, string: &SyntaxNode) {
        let tokens = string
            .children_with_tokens()
            .filter_map(|it| it.into_token());
        let is_raw = |opener: SyntaxToken| opener.text().trim_start_matches('f').starts_with('r');
        if string.first_token().is_none_or(is_raw) {
            return;
        }
        let texts =
            tokens.filter(|it| matches!(it.kind(), SyntaxKind::String | SyntaxKind::FStringText));
        for text in texts {
            if let Some(digits) = octal_escape(text.text()) {
                let digits = digits.into();
                return self.report(text.text_range(), ExprError::OctalEscape { digits });
            }
        }
    }

    fn is_variable(&self, name: &str, place: &SyntaxToken) -> bool {
        let (env, at) = (self.resolver.env, place.text_range().start());
        let item = || {
            env.lookup(self.resolver.scope, Namespace::Value, name, at)?
                .def()
        };
        self.locals.get(name).flatten().is_some() || matches!(item(), Some(Definition::Global(_)))
    }

    /// Whether, with an `f` before it, every brace of the string would be part of a hole that starts
    /// with a variable. The `$` of `${x}` and the `#` of `#{x}` may belong to the hole or to the text.
    fn has_only_holes(&self, string: &SyntaxToken) -> bool {
        let has_other_braces = ["{{", "}}", "${", "#{"]
            .iter()
            .any(|it| string.text().contains(it));
        let parse = parser::parse(&format!("f{string}"));
        let Some(root) = ast::Root::cast(parse.syntax()) else {
            return false;
        };
        let starts_with_variable = |hole: ast::Hole| {
            let first = hole.expr().and_then(|it| it.syntax().first_token());
            first.is_some_and(|name| self.is_variable(name.text(), string))
        };
        let mut holes = root.syntax().descendants().filter_map(ast::Hole::cast);
        !has_other_braces
            && !parse.has_errors()
            && ast::validate(&root, FileId::default()).is_empty()
            && holes.all(starts_with_variable)
    }

    /// Whether code nearby fills in the placeholder itself.
    fn is_template(&self, name: &str, string: &SyntaxToken) -> bool {
        let text = self.program.file_text(self.id.module().file());
        let at = usize::from(string.text_range().start());
        let start = text.floor_char_boundary(at.saturating_sub(TEMPLATE_REACH));
        let nearby = &text[start..text.ceil_char_boundary(at + TEMPLATE_REACH)];
        let placeholder = format!("\"{{{name}}}\"");
        nearby.match_indices(".replace(").any(|(at, call)| {
            let args = nearby[at + call.len()..]
                .trim_start()
                .trim_start_matches('r');
            args.starts_with(&placeholder) || args.starts_with("f\"{{") || args.starts_with("\"{\"")
        })
    }
}

/// The digits of the first escape such as `\033`.
fn octal_escape(mut text: &str) -> Option<&str> {
    loop {
        let (_, rest) = text.split_once('\\')?;
        if let [b'0', b'0'..=b'7', b'0'..=b'7', ..] = rest.as_bytes() {
            return Some(&rest[..3]);
        }
        text = rest.strip_prefix('\\').unwrap_or(rest);
    }
}

/// Whether a string is shown or returned as it is. Elsewhere it may be a pattern for other code to
/// read, as a route or a regular expression is.
fn is_finished_text(literal: &ast::Literal) -> bool {
    use SyntaxKind::{ArgList, Block, FnDef, InfixExpr, ParenExpr, ReturnExpr};
    let mut around = literal.syntax().ancestors().skip(1);
    let user = around.find(|it| !matches!(it.kind(), ParenExpr | InfixExpr));
    user.is_some_and(|user| match user.kind() {
        ReturnExpr => true,
        Block => user.parent().is_some_and(|it| it.kind() == FnDef),
        ArgList => {
            let callee = user.first_token().and_then(|it| it.prev_token());
            let shows = [
                "print", "eprint", "write", "panic", "expect", "Err", "ok_or",
            ];
            callee.is_some_and(|it| shows.contains(&it.text()))
        }
        _ => false,
    })
}
