//! What could be written at the cursor.
//!
//! Completion has two steps, as in rust-analyzer. [`place`] decides from the syntax what sort of word
//! belongs there, and then the checked program is asked for the words of that sort. After `p.` the
//! place is a member of `p`, so the answer is the fields and methods of the type of `p`. After
//! `let x: ` it is a path in the role of a type, so the answer is the types and modules in scope.

mod arguments;
mod expected;
mod files;
mod place;
mod scope;

use hir::{Definition, FieldId, ModuleId};
use syntax::SyntaxKind::SelfTypeKw;
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize};
use types::{Args, Db, Member, MemberKind, Ty};

use crate::{Kind, hover, literals, locate, symbol};
use place::{Cursor, Place, Role};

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
    let cursor = &Cursor::new(db.hir, module, offset);
    let ctx = Context { db, module, cursor };
    (cursor.word, ctx.complete().unwrap_or_default())
}

struct Context<'a> {
    db: Db<'a>,
    module: ModuleId,
    cursor: &'a Cursor,
}

impl Context<'_> {
    fn complete(&self) -> Option<Vec<Completion>> {
        match self.cursor.place()? {
            Place::Member { receiver } => {
                let (body, ty) = self.type_of(&receiver)?;
                Some(self.of_members(self.db.members(ty, body)))
            }
            Place::Field { field } => self.absent_fields(&field),
            Place::Path { qualifier, role } if qualifier.is_empty() => self.unqualified(&role),
            Place::Path { qualifier, role } => self.under_path(&qualifier, &role),
            Place::ArgumentName { argument } => self.argument_names(&argument),
            Place::Label => Some(self.labels()),
            Place::Infix => Some(self.joining_words()),
            Place::Keyword(words) => Some(keywords(words).collect()),
        }
    }

    /// Where the word that is being typed starts.
    fn start(&self) -> TextSize {
        self.cursor.word.start()
    }

    /// The type of an expression of the cursor's tree, and the body that it is in.
    fn type_of(&self, expr: &ast::Expr) -> Option<(hir::BodyId, &Ty)> {
        let range = self
            .cursor
            .real_range(locate::unparenthesized(expr).range());
        let (body, idx) = locate::expr_with_range(self.db, self.module, range)?;
        let ty = self.db.body(body).expr(idx);
        (*ty != Ty::Error).then_some((body, ty))
    }

    /// Whether a path that ends in `def`, or goes on through it, could serve in this role.
    fn fits(&self, role: &Role, def: Definition) -> bool {
        use Definition::*;
        match role {
            Role::Statement | Role::Value | Role::Condition | Role::Import => true,
            Role::Type => matches!(def, Module(_) | Builtin(_) | Adt(_) | Alias(_)),
            Role::Trait => matches!(def, Module(_) | Trait(_)),
            Role::TypeOrTrait => {
                matches!(def, Module(_) | Builtin(_) | Adt(_) | Alias(_) | Trait(_))
            }
            Role::Pattern(_) => matches!(def, Module(_) | Adt(_) | Alias(_) | Variant(_)),
            Role::Operator => matches!(def, Function(_)),
        }
    }

    /// After `path::`, or in the braces of `use path::{…}`.
    fn under_path(&self, segments: &[SyntaxToken], role: &Role) -> Option<Vec<Completion>> {
        let hir = self.db.hir;
        let names: Vec<_> = segments.iter().map(SyntaxToken::text).collect();
        if names == ["std"] {
            let completion = |file: &library::File| {
                let module = Definition::Module(hir.library_module(file.name)?);
                Some(self.of(file.std_name()?, module))
            };
            return Some(library::FILES.iter().filter_map(completion).collect());
        }

        let last = segments.last()?;
        let body = locate::body_at(self.db, self.module, self.start());
        let is_value = role.is_expression();
        let symbol = symbol::symbol_at(self.db, self.module, last.text_range().start());
        let def = symbol.map(|it| it.def).or_else(|| self.look_up(&names));
        let ty = match def.and_then(|it| symbol::unaliased(self.db, it)) {
            None if last.kind() == SelfTypeKw => literals::self_type(self.db, body)?,
            Some(Definition::Adt(adt)) => Ty::Adt(adt, unknown(hir[adt].generics.len())),
            Some(Definition::Builtin(builtin)) => Ty::builtin(builtin, unknown(builtin.arity())),
            Some(Definition::TypeParam(..)) => {
                let mut generics = self.db.generics(body).iter();
                let index = generics.rposition(|it| it.name == last.text())?;
                Ty::Param(index as u32)
            }
            Some(Definition::Trait(id)) if is_value => {
                let completion =
                    |&it: &hir::FunctionId| self.of(&hir[it].name, Definition::Function(it));
                return Some(hir[id].methods.iter().map(completion).collect());
            }
            def => {
                let members = hir.members_seen_from(self.module, def?)?;
                let fitting = members.iter().filter(|(_, def)| self.fits(role, *def));
                return Some(fitting.map(|(name, def)| self.of(name, *def)).collect());
            }
        };
        // Only an expression can name a type's functions, and nothing under a type is a type.
        let takes_variants = matches!(role, Role::Import | Role::Pattern(_));
        let mut members = self.db.associated(&ty, body);
        members.retain(|it| is_value || takes_variants && it.kind == MemberKind::Variant);
        Some(self.of_members(members))
    }

    /// The module or type that a path names. The checker gives none to the start of a broken import.
    fn look_up(&self, path: &[&str]) -> Option<Definition> {
        let hir = self.db.hir;
        let mut found = None;
        for (index, name) in path.iter().enumerate() {
            let candidates = match found {
                _ if index == 0 => Some(hir.names_at(self.module, self.start())),
                Some(parent) => hir.members_seen_from(self.module, parent),
                None => None,
            };
            let named = candidates.into_iter().flatten().filter(|it| it.0 == *name);
            let mut named = named.map(|it| it.1);
            let item = named.find(|it| {
                matches!(
                    it,
                    Definition::Module(_) | Definition::Adt(_) | Definition::Alias(_)
                )
            });

            let so_far = path[..=index].join("::");
            let in_std = hir.library_module(&so_far).filter(|_| path[0] == "std");
            found = item.or(hir.file_module(&so_far).or(in_std).map(Definition::Module));
        }
        found
    }

    /// In `Point { x: 1, … }`.
    fn absent_fields(&self, field: &SyntaxNode) -> Option<Vec<Completion>> {
        let absent = literals::absent_fields(self.db, self.module, &field.parent()?, Some(field))?;
        let completion = |id: FieldId| self.of(&self.db.hir[id].name, Definition::Field(id));
        Some(absent.into_iter().map(completion).collect())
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

fn keywords(words: &'static [&'static str]) -> impl Iterator<Item = Completion> {
    words.iter().map(|word| plain(word, Kind::Keyword))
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
