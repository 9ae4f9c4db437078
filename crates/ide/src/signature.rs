//! The parameters of the call that is being typed.

use std::ops::Range;

use hir::{Definition, FunctionId, ModuleId};
use syntax::{SyntaxKind, SyntaxNode, TextSize};
use types::Db;

use crate::{hover, locate, parameters};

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
    let def = parameters::callee(db, module, &args);
    let (label, skipped, docs) = match def {
        Some(def @ (Definition::Function(_) | Definition::Variant(_))) => (
            hover::describe(db, def),
            usize::from(is_method),
            hover::docs(db, def),
        ),
        _ if is_method => return None,
        _ => (function_type(db, module, &call)?, 0, None),
    };
    let (params, by_name) = match def {
        Some(Definition::Function(function)) => (
            params(&without_defaults(db, function, &label)),
            named_position(db, function, &args, offset),
        ),
        _ => (params(&label), None),
    };
    Some(SignatureHelp {
        params: params.into_iter().skip(skipped).collect(),
        active: by_name.map_or(commas_before(&args, offset), |it| {
            it.saturating_sub(skipped)
        }),
        label,
        docs,
    })
}

fn commas_before(args: &SyntaxNode, offset: TextSize) -> usize {
    let tokens = args.children_with_tokens();
    let before = tokens.take_while(|it| it.text_range().end() <= offset);
    before.filter(|it| it.kind() == SyntaxKind::Comma).count()
}

/// The parameter that the cursor is at, once the call has begun to name its arguments: the one that is
/// named there, or else the first that has no value yet.
fn named_position(
    db: Db<'_>,
    function: FunctionId,
    args: &SyntaxNode,
    offset: TextSize,
) -> Option<usize> {
    let commas = |node: &SyntaxNode| commas_before(args, node.text_range().start());
    let here = commas_before(args, offset);
    let first_named = args
        .children()
        .find(|it| it.kind() == SyntaxKind::NamedArg)?;
    if here < commas(&first_named) {
        return None;
    }
    let (current, params) = (
        args.children().find(|it| commas(it) == here),
        &db.hir[function].params,
    );
    let position = match current
        .clone()
        .and_then(|it| ast::NamedArg::cast(it)?.name())
    {
        Some(name) => params.iter().position(|it| it.name == name.text()),
        None => parameters::not_given(db, function, args, current.as_ref())
            .first()
            .copied(),
    };
    Some(position.unwrap_or(params.len()))
}

/// The label with its defaults blanked out, since they may hold any commas and brackets.
fn without_defaults(db: Db<'_>, function: FunctionId, label: &str) -> String {
    let defaults = db.hir[function].params.iter().filter_map(|it| it.default);
    defaults.fold(label.to_owned(), |label, default| {
        let text = format!(" = {}", db.display_default(default));
        label.replacen(&text, &" ".repeat(text.len()), 1)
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
