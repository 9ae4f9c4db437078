//! Gives a definition, or the alias of an import, a new name wherever the old one is written.
//!
//! A shorthand field is one token with two meanings, so it is written out when only one is renamed.
//! Renaming the variable `x` to `left` turns `Point { x }` into `Point { x: left }`.

use std::collections::BTreeMap;
use std::path::Path;

use diagnostics::Span;
use hir::{Definition, Owner};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{ColonColon, Dot, Ident, Label, MutKw, NamedArg, UseDecl};
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize, tokens, trimmed_range};
use types::Db;

use super::patch::{self, Patch, Patches, Role, Snippet};
use super::refusal::Quote;
use super::{Edit, Refusal, Site, layout, trial};
use crate::{Kind, Workspace, locate, parameters, symbol};

impl Workspace {
    /// The name at `offset`, if it can be changed.
    pub fn prepare_rename(&mut self, path: &Path, offset: TextSize) -> Result<TextRange, Refusal> {
        Ok(name_at_cursor(&self.site(path, offset)?)?.0.text_range())
    }

    /// Renames what is named at `offset`, in every program that can use it.
    pub fn rename(
        &mut self,
        path: &Path,
        offset: TextSize,
        new_name: &str,
    ) -> Result<Vec<Edit>, Refusal> {
        let site = self.site(path, offset)?;
        let (name, alias) = name_at_cursor(&site)?;
        let new_name = &match name.kind() {
            Label => format!("'{}", new_name.strip_prefix('\'').unwrap_or(new_name)),
            _ => new_name.to_owned(),
        };
        if !can_replace(&site, &name, new_name) {
            return Err(Refusal::NotAName {
                text: new_name.to_owned(),
            });
        }
        if *new_name == name.text() {
            return Ok(Vec::new());
        }
        if let Some(import) = alias {
            let mut patch = Patch::default();
            for token in alias_tokens(&site, &import) {
                respell(&mut patch, &token, Role::Other, new_name);
            }
            return site.attempt(patch);
        }

        let meanings = self.meanings(path, offset);
        // A file that several programs share is patched once, for what any of them finds in it.
        let mut found = BTreeMap::new();
        for &(analysis, def) in &meanings {
            for def in [vec![def], parameters::in_impls(analysis.db(), def)].concat() {
                for (span, token) in tokens_of(analysis.db(), def)? {
                    let place = (analysis.path(span.file), span.range.start());
                    found.insert(place, (token, Role::of(def)));
                }
            }
        }
        let mut patches = Patches::new();
        for ((path, _), (token, role)) in found {
            respell(patches.entry(path).or_default(), &token, role, new_name);
        }
        for (analysis, _) in meanings {
            trial::run(analysis, &patches)?;
        }
        Ok(patch::edits(&patches))
    }

    fn site(&mut self, path: &Path, offset: TextSize) -> Result<Site<'_>, Refusal> {
        let (analysis, module) = self.analysis(path).ok_or(Refusal::NoName)?;
        Site::new(analysis, module, TextRange::empty(offset)).ok_or(Refusal::NoName)
    }
}

/// The name under the cursor and, if it is an alias, the import that makes it.
fn name_at_cursor(site: &Site<'_>) -> Result<(SyntaxToken, Option<ast::UseTree>), Refusal> {
    let (db, offset) = (site.db, site.selection.start());
    let touching = [syntax::token_at, syntax::token_before].map(|find| find(&site.root, offset));
    let token = touching.into_iter().flatten().find(is_word);
    let token = token.ok_or(Refusal::NoName)?;
    if let Some(import) = token.parent().and_then(ast::UseTree::cast) {
        return Ok((token, Some(import)));
    }

    let symbol = symbol::symbol_at(db, site.module, offset).ok_or(Refusal::NoName)?;
    let (def, name) = (symbol::canonical(db, symbol.def), token.text().to_owned());
    // A field of the host is a getter with another name, and no alias.
    if db.hir.name(def) != name && Kind::of(db, def) != Kind::Field {
        let import = import_as(&token).ok_or(Refusal::NoName)?;
        return Ok((token, Some(import)));
    }
    match def {
        _ if symbol::is_from_library(db, def) => Err(Refusal::InLibrary { name }),
        _ if symbol::is_from_host(db, def) => Err(Refusal::InHost { name }),
        Definition::Module(_) => Err(Refusal::Module { name }),
        _ => Ok((token, None)),
    }
}

fn is_word(token: &SyntaxToken) -> bool {
    matches!(token.kind(), Ident | Label)
}

/// Whether `text` is the same sort of word as `name`. A field may be named by a kept word too.
fn can_replace(site: &Site<'_>, name: &SyntaxToken, text: &str) -> bool {
    let symbol = symbol::symbol_at(site.db, site.module, name.text_range().start());
    match symbol.map(|it| it.def) {
        Some(Definition::Label(..)) => is_word_between("", text, ": loop {}"),
        Some(Definition::Field(_)) => is_word_between("struct S { ", text, ": Int }"),
        _ => is_name(text),
    }
}

pub(crate) fn is_name(text: &str) -> bool {
    is_word_between("let ", text, " = 0")
}

fn is_word_between(before: &str, text: &str, after: &str) -> bool {
    let parse = parser::parse(&[before, text, after].concat());
    let token = syntax::token_at(&parse.syntax(), TextSize::of(before));
    !parse.has_errors() && token.is_some_and(|it| is_word(&it) && it.text() == text)
}

/// The innermost import whose alias is `name`.
fn import_as(name: &SyntaxToken) -> Option<ast::UseTree> {
    let declarations = name.parent_ancestors().flat_map(|scope| scope.children());
    let declarations = declarations.filter(|it| it.kind() == UseDecl);
    let trees = declarations.flat_map(|it| it.descendants());
    trees
        .filter_map(ast::UseTree::cast)
        .find(|tree| tree.alias().is_some_and(|it| it.text() == name.text()))
}

fn alias_tokens(site: &Site<'_>, import: &ast::UseTree) -> Vec<SyntaxToken> {
    let Some(alias) = import.alias() else {
        return Vec::new();
    };
    let occurrences = symbol::occurrences(site.db, site.module).into_iter();
    let aliased = occurrences.filter(|it| {
        &site.text[it.range] == alias.text() && site.db.hir.name(it.def) != alias.text()
    });
    let mut found: Vec<_> = aliased
        .filter_map(|it| syntax::token_at(&site.root, it.range.start()))
        .filter(|it| import_as(it).as_ref() == Some(import))
        .collect();
    found.dedup();
    found.push(alias);
    found
}

/// Every token that spells the name of `def`. Those that reach it through an alias stay as they are.
fn tokens_of(db: Db<'_>, def: Definition) -> Result<Vec<(Span, SyntaxToken)>, Refusal> {
    let name = db.hir.name(def);
    let is_member = match def {
        Definition::Field(_) => true,
        Definition::Function(id) => matches!(db.hir[id].owner, Owner::Impl(_) | Owner::Trait(_)),
        _ => false,
    };
    let is_private = symbol::is_private(db, def);
    let is_parameter = parameters::position(db, def).is_some();
    let mut found = Vec::new();
    for module in db
        .hir
        .own_modules()
        .filter(|&it| !is_private || def.module() == Some(it))
    {
        let occurrences = symbol::occurrences(db, module);
        let known: FxHashSet<_> = occurrences.iter().map(|it| it.range).collect();
        let own = occurrences.iter();
        let own = own.filter(|it| symbol::canonical(db, it.def) == def);
        let own: FxHashSet<_> = own.map(|it| it.range).collect();

        let root = db.hir.syntax(module);
        let may_be_use = |token: &SyntaxToken| {
            let before = locate::code_before(&root, token.text_range().start());
            let follows_owner = before.is_some_and(|it| matches!(it.kind(), Dot | ColonColon));
            let is_in_reach = match def {
                Definition::Local(body, _) | Definition::Label(body, _) => {
                    body.module() == module
                        && db.hir.body_range(body).contains_range(token.text_range())
                }
                _ => true,
            };
            let names_argument = token.parent().is_some_and(|it| it.kind() == NamedArg);
            is_parameter && names_argument
                || is_in_reach
                    && (is_member && follows_owner || db.hir.has_syntax_errors(module))
                    && !token.parent_ancestors().any(|it| it.kind() == UseDecl)
        };
        for token in tokens(&root).filter(|it| is_word(it) && it.text() == name) {
            let span = Span::new(module.file(), token.text_range());
            if own.contains(&span.range) {
                found.push((span, token));
            } else if !known.contains(&span.range) && may_be_use(&token) {
                return Err(Refusal::Unclear(Quote::new(db, span)));
            }
        }
    }
    Ok(found)
}

/// Writes the new name, opening a shorthand field whose names now differ and closing one whose
/// names now agree.
fn respell(patch: &mut Patch, token: &SyntaxToken, role: Role, new_name: &str) {
    let range = token.text_range();
    let spelling = |of: Role, old: &SyntaxToken| match of == role {
        true => new_name.to_owned(),
        false => old.text().to_owned(),
    };
    let word = |of: Role| Snippet::token(&spelling(of, token), &[(of, range)]);
    match token.parent_ancestors().take(2).find_map(named_field) {
        Some(Field { label, value, node }) if label == value => {
            patch.insert(node.text_range().start(), word(Role::Field).then(": "));
            patch.replace(range, word(Role::Other));
        }
        Some(Field { label, value, node })
            if spelling(Role::Field, &label) == spelling(Role::Other, &value)
                && !layout::has_comment(&node) =>
        {
            let is_mut = tokens(&node).any(|it| it.kind() == MutKw);
            let keyword = Snippet::from(if is_mut { "mut " } else { "" });
            let origins = [(Role::Field, label), (Role::Other, value)];
            let name = Snippet::token(new_name, &origins.map(|(of, it)| (of, it.text_range())));
            patch.replace(trimmed_range(&node), keyword.then(name));
        }
        _ => patch.replace(range, word(role)),
    }
}

/// `label: value` in a struct's literal or pattern, where the value is a lone name. In the shorthand
/// the two are one token.
struct Field {
    node: SyntaxNode,
    label: SyntaxToken,
    value: SyntaxToken,
}

fn named_field(node: SyntaxNode) -> Option<Field> {
    let (label, value) = match ast::FieldInit::cast(node.clone()) {
        Some(field) => (
            field.name()?,
            ast::VariableRef::cast(node.first_child()?)?.name()?,
        ),
        None => (
            ast::FieldPattern::cast(node.clone())?.name()?,
            ast::NamePattern::cast(node.first_child()?)?.name()?,
        ),
    };
    Some(Field { node, label, value })
}
