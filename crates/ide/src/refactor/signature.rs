//! Writes into a function's header the types that inference found for it.
//!
//! `fn first(a, b) { a }` becomes `fn first<A, B>(a: A, b: B) -> A { a }`.

use hir::Definition;
use syntax::SyntaxKind::{Ident, ParamList, RParen, TypeParamList};
use syntax::{SyntaxNode, TextRange, tokens, trimmed_range};
use types::{Generic, Signature};

use super::naming::Names;
use super::patch::Patch;
use super::{Action, ActionKind, Refusal, Site};
use crate::symbol;

pub(super) fn write(site: &Site<'_>) -> Option<Action> {
    let function = site
        .token()?
        .parent_ancestors()
        .find_map(ast::FnDef::cast)?;
    let header = TextRange::new(function.range().start(), function.body()?.range().start());
    let params = (function.syntax()).first_child_by_kind(&|kind| kind == ParamList)?;
    let is_closed = syntax::has_token(&params, RParen);
    if !header.contains_range(site.selection) || !is_closed {
        return None;
    }
    let name = function.name()?.text_range();
    let Definition::Function(id) = symbol::symbol_at(site.db, site.module, name.start())?.def
    else {
        return None;
    };
    let (written, signature) = (&site.db.hir[id], site.db.signature(id));
    let lacks_type = written.params.iter().any(|it| it.ty.is_none())
        || written.ret.is_none() && !signature.result().is_unit();
    if !lacks_type || signature.ty.has_error() {
        return None;
    }
    let edits = patch(site, &function, &params, signature).and_then(|it| site.attempt(it));
    let title = "Write the inferred signature".to_owned();
    Some(Action::new(ActionKind::Rewrite, title, edits))
}

fn patch(
    site: &Site<'_>,
    function: &ast::FnDef,
    params: &SyntaxNode,
    signature: &Signature,
) -> Result<Patch, Refusal> {
    let mut names = Names::new(site, function.range().start());
    let written: Vec<_> = function.type_params().collect();
    let generics = with_free_names(function, &names, &signature.generics, written.len());
    let mut insertions = Vec::new();

    let inferred = (written.len()..generics.len()).map(|at| names.type_param(&generics, at));
    let inferred = inferred.collect::<Result<Vec<_>, _>>()?.join(", ");
    let list = (function.syntax()).first_child_by_kind(&|kind| kind == TypeParamList);
    match (written.last(), list) {
        _ if inferred.is_empty() => {}
        (Some(last), _) => insertions.push((last.range().end(), format!(", {inferred}"))),
        (None, Some(empty)) => insertions.push((
            empty.text_range().start() + syntax::TextSize::of('<'),
            inferred,
        )),
        (None, None) => insertions.push((params.text_range().start(), format!("<{inferred}>"))),
    }
    for (param, ty) in function.params().zip(signature.params()) {
        if param.ty().is_none() {
            insertions.push((
                param.range().end(),
                format!(": {}", names.ty(ty, &generics)?),
            ));
        }
    }
    if function.return_type().is_none() && !signature.result().is_unit() {
        let result = names.ty(signature.result(), &generics)?;
        insertions.push((trimmed_range(params).end(), format!(" -> {result}")));
    }

    let mut patch = names.imports();
    for (offset, text) in insertions {
        patch.insert(offset, text);
    }
    Ok(patch)
}

/// The generics, with the inferred ones renamed where they would hide something.
fn with_free_names(
    function: &ast::FnDef,
    names: &Names<'_>,
    generics: &[Generic],
    written: usize,
) -> Vec<Generic> {
    let words = tokens(function.syntax()).filter(|it| it.kind() == Ident);
    let mut taken: rustc_hash::FxHashSet<_> = words.map(|it| it.text().to_owned()).collect();
    let mut generics = generics.to_vec();
    for generic in generics.iter_mut().skip(written) {
        generic.name = names
            .free_name(&generic.name, |it| taken.insert(it.to_owned()))
            .into();
    }
    generics
}
