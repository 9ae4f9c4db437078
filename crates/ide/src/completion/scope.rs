//! The names in scope and the keywords, for a word that nothing qualifies.

use hir::{AdtId, AdtKind, Definition};
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{
    BreakExpr, ClosureExpr, FixityDecl, FnDef, ImplDef, Label, MatchArm, TraitDef, TypeParamList,
};
use syntax::{SyntaxNode, SyntaxToken};
use types::Ty;

use super::place::Role;
use super::{Completion, Context, expected, keywords, plain};
use crate::{Kind, locate, patterns, symbol};

/// The keywords that can start an expression.
const VALUE_KEYWORDS: &[&str] = &[
    "break", "continue", "false", "for", "if", "loop", "match", "return", "true", "while", "yield",
];

impl Context<'_> {
    pub(super) fn unqualified(&self, role: &Role) -> Option<Vec<Completion>> {
        let fitting = || self.in_scope(|def| self.fits(role, def));
        let mut all = match role {
            Role::Pattern(pattern) => return self.patterns(role, pattern),
            Role::Operator => return Some(fitting()),
            Role::Import => self.in_scope(|def| self.has_imports(def)),
            Role::Statement | Role::Value | Role::Condition => self.values(),
            Role::Type | Role::TypeOrTrait => [self.type_params(), fitting()].concat(),
            Role::Trait => fitting(),
        };
        let word = self.around().next();
        if word
            .as_ref()
            .and_then(SyntaxNode::parent)
            .is_some_and(|it| it.kind() == BreakExpr)
        {
            all.splice(..0, self.labels());
        }
        all.extend(
            word.and_then(|it| self.argument_names(&it))
                .unwrap_or_default(),
        );
        all.push(plain("std", Kind::Module));
        let words: &'static [&str] = match role {
            Role::Statement => syntax::KEYWORDS,
            Role::Value => VALUE_KEYWORDS,
            Role::Condition => &["false", "if", "let", "match", "true"],
            Role::Type => &["dyn", "fn"],
            _ => &[],
        };
        // In a method, `self` is among the variables.
        all.extend(keywords(words).filter(|it| it.name != "self"));
        all.extend(
            self.self_keyword()
                .filter(|_| matches!(role, Role::Value | Role::Condition | Role::Type)),
        );
        Some(all)
    }

    fn in_scope(&self, is_wanted: impl Fn(Definition) -> bool) -> Vec<Completion> {
        let names = self.db.hir.names_at(self.module, self.start()).into_iter();
        let wanted = names.filter(|it| is_wanted(it.1));
        wanted.map(|(name, def)| self.of(&name, def)).collect()
    }

    /// Whether a `use` may start with this. The variants of the prelude need none.
    fn has_imports(&self, def: Definition) -> bool {
        let hir = self.db.hir;
        match def {
            Definition::Adt(adt) => hir[adt].kind == AdtKind::Enum && adt.module != hir.prelude(),
            Definition::Module(module) => hir.is_host_module(module),
            _ => false,
        }
    }

    fn values(&self) -> Vec<Completion> {
        let (db, module) = (self.db, self.module);
        let locals = locate::locals_at(db, module, self.start()).into_iter();
        let mut all: Vec<_> = locals.map(|def| (db.hir.name(def), def)).collect();
        let taken: FxHashSet<_> = all.iter().map(|&(name, _)| name).collect();
        let mut names = db.hir.names_at(module, self.start());
        names.sort_by_key(|&(_, def)| symbol::is_from_library(db, def));
        let names = names.iter().map(|(name, def)| (name.as_str(), *def));
        all.extend(names.filter(|(name, _)| !taken.contains(name)));

        let previous = locate::code_before(&db.hir.syntax(module), self.start());
        let wanted = previous.and_then(|it| expected::after(db, module, &it));
        if wanted.is_some() {
            all.sort_by_cached_key(|&(_, def)| expected::value_of(db, def) != wanted);
        }
        all.iter().map(|(name, def)| self.of(name, *def)).collect()
    }

    fn type_params(&self) -> Vec<Completion> {
        let lists = self
            .around()
            .filter_map(|it| it.first_child_by_kind(&|kind| kind == TypeParamList));
        let params = lists.flat_map(|list| list.children());
        let names = params.filter_map(|it| ast::TypeParam::cast(it)?.name());
        names
            .map(|name| plain(name.text(), Kind::TypeParam))
            .collect()
    }

    /// The labels of the loops that a jump here can reach, innermost first.
    pub(super) fn labels(&self) -> Vec<Completion> {
        let around = self.around().skip(1);
        let within = around.take_while(|it| !matches!(it.kind(), ClosureExpr | FnDef));
        let labels = within.filter_map(|it| it.first_child_or_token()?.into_token());
        let mut seen = FxHashSet::default();
        labels
            .filter(|it| it.kind() == Label && seen.insert(it.text().to_owned()))
            .map(|it| plain(it.text(), Kind::Label))
            .collect()
    }

    fn self_keyword(&self) -> Option<Completion> {
        let has_self = self
            .around()
            .any(|it| matches!(it.kind(), ImplDef | TraitDef));
        has_self.then(|| plain("Self", Kind::Keyword))
    }

    /// What can start a pattern for the type that is matched here. Where that has no variants or
    /// fields to name, the word is a new variable.
    fn patterns(&self, role: &Role, pattern: &SyntaxNode) -> Option<Vec<Completion>> {
        let whole = patterns::enclosing(pattern).last()?;
        let binder = whole.parent()?;
        let owner = if binder.kind() == MatchArm {
            binder.parent()?
        } else {
            binder
        };
        let subject = owner.children().find_map(ast::Expr::cast);
        let subject = subject.and_then(|it| self.type_of(&it));
        let ty = subject.and_then(|(_, ty)| patterns::type_of(self.db, ty, pattern));

        let mut all = match ty {
            Some(Ty::Adt(adt, _)) => self.in_scope(|def| match def {
                Definition::Variant(variant) => variant.adt == adt,
                _ => {
                    symbol::unaliased(self.db, def) == Some(Definition::Adt(adt))
                        || def == Definition::Module(adt.module)
                        || self.starts_path_to(adt, def)
                }
            }),
            Some(Ty::Bool) => return Some(keywords(&["false", "true"]).collect()),
            None if whole == *pattern => self.in_scope(|def| self.fits(role, def)),
            _ => return None,
        };
        all.extend(self.self_keyword());
        Some(all)
    }

    /// Whether `def` is the outermost of the host's modules that hold a type.
    fn starts_path_to(&self, adt: AdtId, def: Definition) -> bool {
        let path = self.db.hir.qualified_name(Definition::Adt(adt));
        let module = path
            .split_once("::")
            .and_then(|it| self.db.hir.host_module(it.0));
        module.map(Definition::Module) == Some(def)
    }

    /// The named operators of the file, and the keywords that stand between two things.
    pub(super) fn joining_words(&self) -> Vec<Completion> {
        let declarations = self.around().flat_map(|scope| scope.children());
        let declarations = declarations.filter(|it| it.kind() == FixityDecl);
        let names: Vec<_> = declarations
            .filter_map(|it| ast::FixityDecl::cast(it)?.name())
            .collect();
        let mut all = self.in_scope(|def| matches!(def, Definition::Function(_)));
        all.retain(|it| names.iter().any(|name| name.text() == it.name));
        all.extend(keywords(&["as", "else", "for", "if", "in"]));
        all
    }

    /// The nodes around the cursor, innermost first.
    fn around(&self) -> impl Iterator<Item = SyntaxNode> {
        self.cursor
            .name
            .iter()
            .flat_map(SyntaxToken::parent_ancestors)
    }
}
