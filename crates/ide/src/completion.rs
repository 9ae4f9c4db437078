//! What could be written at the cursor.

mod expected;
mod files;

use std::string::String;

use hir::{Definition, FieldId, ModuleId, VariantId};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{self, *};
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize};
use types::{Args, Db, Member, Ty};

use crate::{Kind, hover, locate, symbol};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completion {
    pub name: String,
    pub kind: Kind,
    /// Its declaration, or nothing.
    pub detail: String,
    pub docs: Option<String>,
}

/// The part of a word before `offset`, and all that could stand in its place: first what has the
/// type that is wanted there, and then the nearest in scope. Matching them against the word is left
/// to the caller.
pub fn completions(db: Db<'_>, module: ModuleId, offset: TextSize) -> (TextRange, Vec<Completion>) {
    let root = db.hir.syntax(module);
    let token = locate::token_before(&root, offset);
    let word = token
        .clone()
        .filter(|it| matches!(it.kind(), Ident | Underscore) || it.kind().is_keyword());
    let start = word.map_or(offset, |word| word.text_range().start());
    let is_in_text = token.is_some_and(|token| match token.kind() {
        SyntaxKind::String | Char | CurlyQuoted => offset < token.text_range().end(),
        Comment | ForeignComment | UnclosedString | FStringStart | FStringText | HoleEnd
        | SpecText => true,
        Number | Float => true,
        _ => false,
    });
    let ctx = Context {
        db,
        module,
        root,
        start,
        offset,
    };
    (
        TextRange::new(start, offset),
        if is_in_text {
            Vec::new()
        } else {
            ctx.complete()
        },
    )
}

struct Context<'a> {
    db: Db<'a>,
    module: ModuleId,
    root: SyntaxNode,
    /// Where the word that is being typed starts.
    start: TextSize,
    offset: TextSize,
}

impl Context<'_> {
    fn complete(&self) -> Vec<Completion> {
        let Some(previous) = locate::code_before(&self.root, self.start) else {
            return self.in_scope(None);
        };
        let Some(parent) = previous.parent() else {
            return Vec::new();
        };
        let word =
            locate::token_before(&self.root, self.offset).filter(|_| self.start < self.offset);
        let in_type = word
            .and_then(|word| word.parent()?.parent())
            .is_some_and(|it| it.kind() == PathType);
        let found = match (previous.kind(), parent.kind()) {
            (Dot, _) => self.members(&parent),
            (ColonColon, _) | (LBrace | Comma, UseTree) => self.under_path(&previous),
            (UseKw, _) => Some(vec![plain("std", Kind::Module)]),
            (LetKw | FnKw | StructKw | EnumKw | TraitKw | MutKw | ForKw, kind)
                if kind != ImplDef =>
            {
                None
            }
            (LBrace | Comma, StructExpr | StructPattern) => self.absent_fields(&parent),
            (Colon, VariableDef | Param | FieldDef | TypeParam | TraitDef)
            | (Arrow | AsKw | DynKw | ImplKw | ForKw, _)
            | (Less | Comma, TypeArgList) => Some(self.types()),
            _ if in_type => Some(self.types()),
            _ => Some(self.in_scope(expected::after(self.db, self.module, &previous))),
        };
        found.unwrap_or_default()
    }

    /// After `value.`
    fn members(&self, access: &SyntaxNode) -> Option<Vec<Completion>> {
        let receiver = ast::Expr::cast(access.first_child()?)?;
        let (body, idx) = locate::lowered(self.db, self.module, &receiver)?;
        let ty = Some(self.db.body(body).expr(idx)).filter(|ty| **ty != Ty::Error)?;
        Some(self.of_members(self.db.members(ty, body)))
    }

    /// After `path::`, or in the braces of `use path::{…}`.
    fn under_path(&self, previous: &SyntaxToken) -> Option<Vec<Completion>> {
        let hir = self.db.hir;
        let segments = segments_before(previous);
        let names: Vec<_> = segments.iter().map(SyntaxToken::text).collect();
        if names == ["std"] {
            let modules = library::FILES.iter().filter_map(|file| {
                file.name
                    .strip_prefix("std::")
                    .zip(hir.library_module(file.name))
            });
            return Some(
                modules
                    .map(|(name, module)| self.of(name, Definition::Module(module)))
                    .collect(),
            );
        }

        let last = segments.last()?;
        let body = locate::body_at(self.db, self.module, self.start);
        let path = names.join("::");
        let by_path = || {
            hir.file_module(&path)
                .or(hir.library_module(&path).filter(|_| names[0] == "std"))
        };
        let ty = match symbol::symbol_at(self.db, self.module, last.text_range().start())
            .map(|it| it.def)
        {
            None if last.kind() == SelfTypeKw => self.self_type(body)?,
            Some(Definition::Adt(adt)) => Ty::Adt(adt, unknown(hir[adt].generics.len())),
            Some(Definition::Builtin(builtin)) => Ty::builtin(builtin, unknown(builtin.arity())),
            Some(Definition::TypeParam(..)) => {
                let index = self
                    .db
                    .generics(body)
                    .iter()
                    .rposition(|it| it.name == last.text())?;
                Ty::Param(index as u32)
            }
            Some(Definition::Trait(id)) => {
                let methods = hir[id]
                    .methods
                    .iter()
                    .map(|&it| self.of(&hir[it].name, Definition::Function(it)));
                return Some(methods.collect());
            }
            def => {
                let parent = def.or_else(|| by_path().map(Definition::Module))?;
                let members = hir.members_seen_from(self.module, parent)?;
                return Some(
                    members
                        .iter()
                        .map(|(name, def)| self.of(name, *def))
                        .collect(),
                );
            }
        };
        Some(self.of_members(self.db.associated(&ty, body)))
    }

    fn self_type(&self, body: hir::BodyId) -> Option<Ty> {
        let hir::BodyId::Function(function) = body else {
            return None;
        };
        match self.db.hir[function].owner {
            hir::Owner::Impl(id) => Some(self.db.impl_self(id).clone()),
            hir::Owner::Trait(_) => Some(Ty::Param(0)),
            hir::Owner::Module | hir::Owner::Block => None,
        }
    }

    /// In `Point { x: 1, … }`.
    fn absent_fields(&self, literal: &SyntaxNode) -> Option<Vec<Completion>> {
        let name = ast::Path::cast(literal.first_child()?)?.segments().last()?;
        let def =
            symbol::symbol_at(self.db, self.module, name.text_range().start()).map(|it| it.def);
        let own = || self.self_type(locate::body_at(self.db, self.module, self.start));
        let variant = match def {
            Some(Definition::Variant(id)) => id,
            Some(Definition::Adt(adt)) => VariantId { adt, index: 0 },
            _ => match own().filter(|_| name.kind() == SelfTypeKw)? {
                Ty::Adt(adt, _) => VariantId { adt, index: 0 },
                _ => return None,
            },
        };
        let others = literal
            .children()
            .skip(1)
            .filter(|field| field.text_range().start() != self.start);
        let given: Vec<_> = others.filter_map(|field| field.first_token()).collect();
        let data = self.db.hir[variant.adt]
            .variants
            .get(variant.index as usize)?;
        let absent = data
            .fields
            .iter()
            .zip(0..)
            .filter(|(field, _)| given.iter().all(|it| it.text() != field.name));
        Some(
            absent
                .map(|(field, index)| {
                    self.of(&field.name, Definition::Field(FieldId { variant, index }))
                })
                .collect(),
        )
    }

    fn types(&self) -> Vec<Completion> {
        let owners = locate::nodes_around(&self.root, self.offset);
        let lists =
            owners.filter_map(|owner| owner.first_child_by_kind(&|kind| kind == TypeParamList));
        let params = lists
            .flat_map(|list| list.children())
            .filter_map(|it| ast::TypeParam::cast(it)?.name());
        let names = self.db.hir.names_at(self.module, self.start).into_iter();
        let names = names.filter(|(_, def)| {
            matches!(
                def,
                Definition::Module(_)
                    | Definition::Builtin(_)
                    | Definition::Adt(_)
                    | Definition::Trait(_)
            )
        });
        let mut seen = FxHashSet::default();
        params
            .map(|name| plain(name.text(), Kind::TypeParam))
            .chain(names.map(|(name, def)| self.of(&name, def)))
            .chain(["Self", "dyn", "fn"].map(|word| plain(word, Kind::Keyword)))
            .filter(|it| seen.insert(it.name.clone()))
            .collect()
    }

    fn in_scope(&self, wanted: Option<Ty>) -> Vec<Completion> {
        let hir = self.db.hir;
        let locals = locate::locals_at(self.db, self.module, self.start).into_iter();
        let mut all: Vec<_> = locals.map(|def| (hir.name(def), def)).collect();
        let taken: FxHashSet<_> = all.iter().map(|&(name, _)| name).collect();
        let mut names = hir.names_at(self.module, self.start);
        names.sort_by_key(|(_, def)| def.module().is_none_or(|it| hir.is_library(it.file())));
        let names = names.iter().map(|(name, def)| (name.as_str(), *def));
        all.extend(names.filter(|(name, _)| !taken.contains(name)));
        if wanted.is_some() {
            all.sort_by_cached_key(|&(_, def)| expected::value_of(self.db, def) != wanted);
        }
        let keywords = syntax::KEYWORDS.iter().filter(|word| **word != "self");
        (all.into_iter().map(|(name, def)| self.of(name, def)))
            .chain([plain("std", Kind::Module)])
            .chain(keywords.map(|word| plain(word, Kind::Keyword)))
            .collect()
    }

    fn of_members(&self, members: Vec<Member>) -> Vec<Completion> {
        let completion = |member: Member| match member.def {
            Some(def) => self.of(&member.name, def),
            None => plain(&member.name, Kind::Field),
        };
        members.into_iter().map(completion).collect()
    }

    fn of(&self, name: &str, def: Definition) -> Completion {
        Completion {
            name: name.to_owned(),
            kind: Kind::of(self.db, def),
            detail: hover::describe(self.db, def),
            docs: hover::docs(self.db, def),
        }
    }
}

/// The names of the path that leads up to `previous`, through the braces of a `use` too.
fn segments_before(previous: &SyntaxToken) -> Vec<SyntaxToken> {
    let trees = previous
        .parent_ancestors()
        .take_while(|it| matches!(it.kind(), Path | UseTree));
    let mut paths: Vec<_> = trees
        .filter_map(|node| ast::Path::cast(node.first_child().unwrap_or(node)))
        .collect();
    paths.dedup();
    let segments = paths.iter().rev().flat_map(ast::Path::segments);
    segments
        .filter(|it| it.text_range().end() <= previous.text_range().end())
        .collect()
}

fn plain(name: &str, kind: Kind) -> Completion {
    Completion {
        name: name.to_owned(),
        kind,
        detail: Default::default(),
        docs: None,
    }
}

fn unknown(count: usize) -> Args {
    std::iter::repeat_n(Ty::Error, count).collect()
}
