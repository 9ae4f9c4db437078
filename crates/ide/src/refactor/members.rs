//! Adds the methods that an `impl` lacks, and the fields that a struct literal lacks.
//!
//! What has a default is not missing. A method is written with the trait's arguments in the place of
//! its parameters, and without the defaults of its own, which only the trait may write:
//!
//! ```text
//! trait Sink<T> { fn put(self, item: T, times: Int = 1) }
//! impl Sink<Char> for Bin {}           gains    fn put(self, item: Char, times: Int) { … }
//! ```

use diagnostics::Code;
use hir::{FunctionId, FunctionKind, ImplId};
use syntax::SyntaxKind::{Comma, LBrace};
use syntax::TextRange;
use types::{Generic, Ty};

use super::layout::{self, Braces};
use super::naming::Names;
use super::patch::Patch;
use super::{Action, ActionKind, Edit, PLACEHOLDER, Refusal, Site};
use crate::{literals, locate};

const MISSING_FIELDS: Code = Code::Error(212);
const MISSING_METHODS: Code = Code::Error(407);

pub(super) fn add_methods(site: &Site<'_>) -> Option<Action> {
    let hir = site.db.hir;
    let around = site.token()?.parent_ancestors();
    let mut outside_methods = around.take_while(|it| ast::FnDef::cast(it.clone()).is_none());
    let def = outside_methods.find_map(ast::ImplDef::cast)?;
    let braces = Braces::of(def.syntax())?;
    let header = TextRange::new(def.range().start(), braces.open.text_range().start());
    let block = (0..hir[site.module].items.impls.len())
        .map(|index| ImplId::new(site.module, index))
        .find(|&it| header.contains_range(hir.impl_span(it).range))?;

    let is_missing = |&method: &FunctionId| {
        let mut written = hir[block].methods.iter();
        hir[method].kind == FunctionKind::Required
            && written.all(|&it| hir[it].name != hir[method].name)
    };
    let declared = hir[hir[block].trait_id()?].methods.iter().copied();
    let missing: Vec<_> = declared.filter(is_missing).collect();
    if missing.is_empty() {
        return None;
    }
    let edits = method_edits(site, &def, &braces, block, &missing);
    Some(Action {
        diagnostic: site.diagnostic(MISSING_METHODS, header),
        ..Action::new(ActionKind::Fix, "Add the missing methods".to_owned(), edits)
    })
}

fn method_edits(
    site: &Site<'_>,
    def: &ast::ImplDef,
    braces: &Braces,
    block: ImplId,
    missing: &[FunctionId],
) -> Result<Vec<Edit>, Refusal> {
    let (text, start) = (site.text, def.range().start());
    let (level, line_end) = (layout::level(text), layout::line_end(text));
    let new_line = layout::new_line(text, start) + level;
    let mut names = Names::new(site, start);
    let mut methods = String::new();
    for &method in missing {
        if !methods.is_empty() || def.fns().next().is_some() {
            methods += line_end;
        }
        let header = method_header(site, &mut names, block, method)?;
        methods += &format!("{new_line}{header} {{{new_line}{level}{PLACEHOLDER}{new_line}}}");
    }
    let mut patch = names.imports();
    braces.append_lines(text, &mut patch, start, methods);
    site.attempt(patch)
}

fn method_header(
    site: &Site<'_>,
    names: &mut Names<'_>,
    block: ImplId,
    method: FunctionId,
) -> Result<String, Refusal> {
    let (db, declared) = (site.db, &site.db.hir[method]);
    let signature = db.signature(method);
    let named = |name: &str| Generic {
        name: name.into(),
        ..Generic::default()
    };
    // The header's types are in terms of the generics of the `impl`, `Self`, and then its own.
    let mut generics = Vec::from_iter(db.hir[block].generics.iter().map(|it| named(&it.name)));
    let self_type = Ty::Param(generics.len() as u32);
    generics.push(named("Self"));
    let own = generics.len()..generics.len() + declared.generics.len();

    let mut args = vec![self_type.clone()];
    for arg in db.impl_trait(block).iter().flat_map(|it| it.args.iter()) {
        // Only the missing method could tell what an operator on two types gives.
        let is_self = arg == db.impl_self(block) || *arg == Ty::Error;
        args.push(if is_self { &self_type } else { arg }.clone());
    }
    let inherited = args.len();
    args.extend(own.clone().map(|at| Ty::Param(at as u32)));
    for mut generic in signature.generics.iter().skip(inherited).cloned() {
        let is_free = |name: &str| generics.iter().all(|it| it.name != name);
        generic.name = names.free_name(&generic.name, is_free).into();
        for bound in &mut generic.bounds {
            bound.args = bound.args.substitute(&args);
        }
        generics.push(generic);
    }

    let own = own.map(|at| names.type_param(&generics, at));
    let own = own.collect::<Result<Vec<_>, _>>()?.join(", ");
    let mut params = Vec::new();
    for (param, ty) in declared.params.iter().zip(signature.params()) {
        params.push(match param.name.as_str() {
            "self" => "self".to_owned(),
            name => format!("{name}: {}", names.ty(&ty.substitute(&args), &generics)?),
        });
    }
    let mut header = format!("fn {}", declared.name);
    if !own.is_empty() {
        header += &format!("<{own}>");
    }
    header += &format!("({})", params.join(", "));
    let result = signature.result().substitute(&args);
    if !result.is_unit() {
        header += &format!(" -> {}", names.ty(&result, &generics)?);
    }
    Ok(header)
}

pub(super) fn add_fields(site: &Site<'_>) -> Option<Action> {
    let (hir, text) = (site.db.hir, site.text);
    let literal = (site.token()?.parent_ancestors()).find_map(ast::StructExpr::cast)?;
    let diagnostic = site.diagnostic(MISSING_FIELDS, literal.range())?;
    let braces = Braces::of(literal.syntax())?;
    let mut missing = literals::absent_fields(site.db, site.module, literal.syntax(), None)?;
    missing.retain(|&it| hir[it].default.is_none());
    // A misspelt field, and a base with no comma before it, have fixes of their own.
    if missing.is_empty() || literal.base().is_some() || diagnostic.fix.is_some() {
        return None;
    }
    let fields = missing
        .iter()
        .map(|&it| format!("{}: {PLACEHOLDER}", hir[it].name));

    let mut patch = Patch::default();
    let start = literal.range().start();
    let last_code = locate::code_before(&site.root, braces.close.text_range().start())?;
    if text[braces.inside()].contains(layout::BREAKS) {
        let new_line = layout::new_line(text, start) + layout::level(text);
        let comma = if last_code.kind() == Comma { "," } else { "" };
        let lines = fields.map(|it| format!("{new_line}{it}{comma}")).collect();
        braces.append_lines(text, &mut patch, start, lines);
    } else {
        let comma = match last_code.kind() {
            LBrace | Comma => "",
            _ => ",",
        };
        let blanks = TextRange::new(last_code.text_range().end(), braces.inside().end());
        let fields = Vec::from_iter(fields).join(", ");
        patch.replace(blanks, format!("{comma} {fields} "));
    }
    let title = "Add the missing fields".to_owned();
    Some(Action {
        diagnostic: Some(diagnostic),
        ..Action::new(ActionKind::Fix, title, site.attempt(patch))
    })
}
