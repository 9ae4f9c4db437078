//! The parameters of the call that is being typed.

use std::ops::Range;

use hir::{Definition, ModuleId};
use syntax::{SyntaxKind, SyntaxNode, TextSize};
use types::Db;

use crate::{hover, locate, symbol};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SignatureHelp {
    pub label: String,
    /// The range in the label of each parameter, leaving out the `self` of a method call.
    pub params: Vec<Range<usize>>,
    /// Which argument the cursor is in. There may be no parameter for it.
    pub active: usize,
    pub docs: Option<String>,
}

pub fn signature_help(db: Db<'_>, module: ModuleId, offset: TextSize) -> Option<SignatureHelp> {
    let around = locate::nodes_around(&db.hir.syntax(module), offset);
    // In the block of a closure, the call outside is no longer what is being typed.
    let args = around
        .take_while(|it| it.kind() != SyntaxKind::Block)
        .find(|it| it.kind() == SyntaxKind::ArgList)?;
    let call = args.parent()?;
    let is_method = call.kind() == SyntaxKind::MethodCallExpr;
    let callee = locate::code_before(&db.hir.syntax(module), args.text_range().start())?;
    let def = symbol::symbol_at(db, module, callee.text_range().start())
        .filter(|it| it.range == callee.text_range());

    let (label, skipped, docs) = match def.map(|it| it.def) {
        Some(def @ (Definition::Function(_) | Definition::Variant(_))) => (
            hover::describe(db, def),
            usize::from(is_method),
            hover::docs(db, def),
        ),
        _ if is_method => return None,
        _ => (function_type(db, module, &call)?, 0, None),
    };
    let commas = args
        .children_with_tokens()
        .filter(|it| it.kind() == SyntaxKind::Comma);
    Some(SignatureHelp {
        params: params(&label).into_iter().skip(skipped).collect(),
        active: commas
            .filter(|comma| comma.text_range().end() <= offset)
            .count(),
        label,
        docs,
    })
}

fn function_type(db: Db<'_>, module: ModuleId, call: &SyntaxNode) -> Option<String> {
    let (body, callee) = locate::lowered(db, module, &ast::Expr::cast(call.first_child()?)?)?;
    let ty = db.body(body).expr(callee);
    ty.as_fn().map(|_| db.display(ty, db.generics(body)))
}

/// The parts between the commas of the first parentheses that are in no other brackets.
fn params(label: &str) -> Vec<Range<usize>> {
    let (mut params, mut depth, mut start) = (Vec::new(), 0, None);
    for (at, c) in label.char_indices() {
        match (c, depth, start) {
            ('(', 0, _) => start = Some(at + 1),
            (',' | ')', 1, Some(from)) => {
                params.extend((from < at).then_some(from..at));
                start = Some(at + ", ".len());
                if c == ')' {
                    break;
                }
            }
            _ => {}
        }
        depth += match c {
            '(' | '<' => 1,
            ')' => -1,
            '>' if !label[..at].ends_with('-') => -1,
            _ => 0,
        };
    }
    params
}
