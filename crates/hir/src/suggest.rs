//! Guesses what an unknown name was meant to be.
//!
//! The guesses are tried from the most specific to the least, and the first that fits is given:
//!
//! | The name is | Example | Advice |
//! |---|---|---|
//! | a variable out of reach | used above its `let` | an error of its own |
//! | a variant of a visible enum | `Red` | `Color::Red` |
//! | the closure that it is in | `let f = \|\| f()` | `let fn f` |
//! | bound by the condition of its `else` | `if let Some(n) = o {} else { n }` | a note |
//! | from another language | `null` | `None` |
//! | another kind of thing | a trait where a type belongs | an error of its own |
//! | a member of `self` | `width` | `self.width` |
//! | in a module | `read_line` | a path or a `use` |
//! | close to a visible name | `totl` | `total` |
//! | assigned to | `x = 1` | `let x` |

use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxToken};

use crate::error::{Hint, NameError};
use crate::habits::habit;
use crate::names::Namespace;
use crate::resolver::Resolver;
use crate::{AdtKind, Definition, ModuleId, Program};

/// What a name has to be where it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expected {
    Value,
    Type,
    Trait,
    /// Before `::`.
    ModuleOrType,
    /// Before the fields of a literal or a pattern.
    Constructor,
    /// A lone capitalised name in a pattern.
    Variant,
}

impl Expected {
    pub(crate) fn namespaces(self) -> &'static [Namespace] {
        match self {
            Self::Value | Self::Variant => &[Namespace::Value],
            Self::Type | Self::Trait => &[Namespace::Type],
            Self::ModuleOrType => &[Namespace::Module, Namespace::Type],
            Self::Constructor => &[Namespace::Type, Namespace::Value],
        }
    }

    pub(crate) fn fits(self, program: &Program, def: Definition) -> bool {
        match (self, def) {
            (Self::Constructor | Self::Variant, Definition::Variant(_)) => true,
            // No literal can make the library's `Iter`, so it does not hide a variant of that name.
            (Self::Constructor, Definition::Adt(adt)) => {
                program[adt].kind == AdtKind::Struct && !program.is_in_prelude(def)
            }
            (Self::Constructor, Definition::Alias(alias)) => {
                let aliased = program.aliased(alias);
                aliased.is_none_or(|it| it != def && self.fits(program, it))
            }
            (Self::Constructor | Self::Variant, _) => false,
            (Self::Trait, _) => matches!(def, Definition::Trait(_)),
            (Self::Value | Self::Type | Self::ModuleOrType, _) => {
                self.namespaces().contains(&Namespace::of(def))
            }
        }
    }

    /// The noun for it, bare and with its article.
    pub(crate) fn nouns(self) -> (&'static str, &'static str) {
        match self {
            Self::Value => ("name", "a value"),
            Self::Type => ("type", "a type"),
            Self::Trait => ("trait", "a trait"),
            Self::ModuleOrType => ("module or type", "a module or a type"),
            Self::Constructor => ("struct or variant", "a struct or a variant"),
            Self::Variant => ("variant", "a variant"),
        }
    }
}

/// The candidate that `name` is most likely a misspelling of.
///
/// The measure is the *edit distance*: how many letters must be added, dropped, changed or swapped
/// (Damerau, 1964; Levenshtein, 1966). One edit is allowed for every three characters, and a name
/// that differs only in case or underscores counts as equal.
pub(crate) fn closest<'a>(
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<SmolStr> {
    let length = name.chars().count();
    // The distance takes quadratic time, so it is not computed for very long names.
    let limit = if length > 64 { 0 } else { length / 3 };
    let plain = name.to_lowercase().replace('_', "");
    let near =
        candidates.filter(|it| *it != name && it.chars().count().abs_diff(length) <= limit + 1);
    let distance = |candidate: &str| match candidate.to_lowercase().replace('_', "") == plain {
        true => 0,
        false if limit == 0 => usize::MAX,
        false => strsim::osa_distance(name, candidate),
    };
    let (distance, best) = near.map(|it| (distance(it), it)).min()?;
    (distance <= limit).then(|| best.into())
}

pub(crate) fn std_modules<'a>() -> impl Iterator<Item = &'a str> {
    library::FILES.iter().filter_map(|file| file.std_name())
}

/// The most helpful error for a name that is not in scope.
pub(crate) fn unknown_name(
    resolver: &Resolver<'_>,
    token: &SyntaxToken,
    expected: Expected,
    locals: Vec<SmolStr>,
) -> NameError {
    let (program, name) = (resolver.env.program, token.text());
    if expected == Expected::Value
        && let Some(error) = out_of_reach(resolver, token)
    {
        return error;
    }
    let other = Namespace::ALL
        .into_iter()
        .find_map(|it| resolver.lookup(it, token)?.def());
    let other = other.filter(|def| !matches!(def, Definition::TypeParam(..)));
    let visible = resolver.env.visible_near(resolver.scope, token);
    let is_module = matches!(other, Some(Definition::Module(_)));
    let hint = variant_of_visible_enum(resolver, &visible, name, expected)
        .or_else(|| own_closure(token))
        .or_else(|| bound_for_other_branch(token))
        .or_else(|| habit(token, expected).filter(|_| !is_module));
    if let Some(def) = other.filter(|_| hint.is_none()) {
        return NameError::wrong_kind(program, def, expected.nouns().1);
    }
    let similar = || {
        let items = visible
            .iter()
            .chain(&resolver.generics)
            .filter(|it| expected.fits(program, it.1));
        closest(name, items.map(|it| &it.0).chain(&locals).map(|it| &**it)).map(Hint::Similar)
    };
    let hint = hint
        .or_else(|| member_of_self(resolver, name, expected))
        .or_else(|| importable(resolver, &visible, token, expected))
        .or_else(similar);
    NameError::Unknown {
        expected,
        name: name.into(),
        hint: (hint.or_else(|| undeclared(token, expected)))
            .or_else(|| unregistered(resolver, name, expected)),
    }
}

/// A variable that exists, but below this use or outside this nested function.
fn out_of_reach(resolver: &Resolver<'_>, token: &SyntaxToken) -> Option<NameError> {
    let name = SmolStr::from(token.text());
    let function = token
        .parent_ancestors()
        .find(|it| it.kind() == SyntaxKind::FnDef);
    let outermost = function
        .iter()
        .flat_map(|it| it.ancestors().skip(1))
        .filter(|it| it.kind() != SyntaxKind::Root)
        .last();
    let outermost = outermost.filter(|_| resolver.owner == crate::Owner::Block);
    let before = outermost.iter().flat_map(syntax::tokens);
    let before = before.take_while(|it| {
        function
            .as_ref()
            .is_some_and(|function| it.text_range().end() <= function.text_range().start())
    });
    let binds = |it: &SyntaxToken| {
        it.parent().is_some_and(|it| {
            matches!(it.kind(), SyntaxKind::VariableDef | SyntaxKind::NamePattern)
        })
    };
    if let Some(bound) = before.filter(|it| it.text() == name && binds(it)).last() {
        return Some(NameError::NestedFnCaptures {
            name,
            bound: bound.text_range(),
        });
    }

    let declarations = resolver.env.declarations();
    let site =
        &declarations.globals[declarations.globals_by_name.get(&name)?[0].index as usize].site;
    let is_own_value = site.node.text_range().contains_range(token.text_range());
    Some(NameError::UsedBeforeLet {
        name,
        bound: site.name_range,
        is_own_value,
    })
}

/// The `walk` inside `let walk = |n| walk(n)`.
fn own_closure(token: &SyntaxToken) -> Option<Hint> {
    let closures = token.parent_ancestors().filter_map(ast::ClosureExpr::cast);
    let mut names = closures.filter_map(|it| ast::VariableDef::cast(it.syntax().parent()?)?.name());
    let name = names.find(|it| it.text() == token.text())?;
    Some(Hint::Note(format!(
        "a closure that calls itself is written `let fn {name}(…) {{ … }}`"
    )))
}

/// The last `n` of `if let Some(n) = o && n > 0 {} else { n }`.
fn bound_for_other_branch(token: &SyntaxToken) -> Option<Hint> {
    let mut ifs = token.parent_ancestors().filter_map(ast::IfExpr::cast);
    let binds = |link: ast::LetCondition| {
        let mut names = link
            .pattern()
            .into_iter()
            .flat_map(|it| syntax::tokens(it.syntax()));
        names.any(|it| {
            it.text() == token.text() && it.parent().and_then(ast::NamePattern::cast).is_some()
        })
    };
    let is_bound = ifs.any(|it| {
        let is_in_else =
            (it.else_branch()).is_some_and(|it| it.range().contains_range(token.text_range()));
        is_in_else
            && match it.condition() {
                Some(ast::Condition::LetCondition(link)) => binds(link),
                Some(ast::Condition::LetChain(chain)) => {
                    let mut links = chain
                        .syntax()
                        .children()
                        .filter_map(ast::LetCondition::cast);
                    links.any(binds)
                }
                _ => false,
            }
    });
    is_bound
        .then(|| Hint::Note("`else` sees none of the names that the condition binds".to_owned()))
}

fn variant_of_visible_enum(
    resolver: &Resolver<'_>,
    visible: &[(SmolStr, Definition)],
    name: &str,
    expected: Expected,
) -> Option<Hint> {
    let (program, module) = (resolver.env.program, resolver.env.module);
    let enums = visible.iter().filter(|it| {
        matches!(it.1, Definition::Adt(_)) && expected.namespaces().contains(&Namespace::Value)
    });
    let mut owners = enums.filter(|it| {
        program
            .member(module, it.1, Namespace::Value, name)
            .is_some()
    });
    owners
        .next()
        .map(|(owner, _)| Hint::Replace(format!("{owner}::{name}")))
}

fn member_of_self(resolver: &Resolver<'_>, name: &str, expected: Expected) -> Option<Hint> {
    let program = resolver.env.program;
    let crate::Owner::Impl(id) = resolver.owner else {
        return None;
    };
    if expected != Expected::Value {
        return None;
    }
    let adt = &program[resolver.self_adt()?];
    if adt.kind == AdtKind::Struct && adt.variants[0].fields.iter().any(|it| it.name == name) {
        return Some(Hint::Replace(format!("self.{name}")));
    }
    let method = program[id]
        .methods
        .iter()
        .map(|&it| &program[it])
        .find(|it| it.name == name)?;
    let prefix = if method.has_self { "self." } else { "Self::" };
    Some(Hint::Replace(format!("{prefix}{name}")))
}

/// Something of this name in an imported module or in `std`.
fn importable(
    resolver: &Resolver<'_>,
    visible: &[(SmolStr, Definition)],
    token: &SyntaxToken,
    expected: Expected,
) -> Option<Hint> {
    let (program, name) = (resolver.env.program, token.text());
    let has = |module: ModuleId| {
        let members = expected.namespaces().iter().filter_map(|&it| {
            program.member(resolver.env.module, Definition::Module(module), it, name)
        });
        members
            .filter(|it| it.public)
            .any(|it| it.def().is_some_and(|def| expected.fits(program, def)))
    };
    if let Some((module, _)) = visible
        .iter()
        .find(|it| matches!(it.1, Definition::Module(module) if has(module)))
    {
        return Some(Hint::Replace(format!("{module}::{name}")));
    }
    let path = if expected == Expected::ModuleOrType && std_modules().any(|it| it == name) {
        format!("std::{name}")
    } else {
        let mut paths = std_modules().map(|it| format!("std::{it}"));
        let module = paths.find(|path| program.library_module(path).is_some_and(has))?;
        format!("{module}::{name}")
    };
    // The `use` goes above the file's first statement, and above that statement's doc comment.
    let first_stmt = token.parent_ancestors().last()?.first_child()?;
    let above_docs = std::iter::successors(first_stmt.first_token(), |it| {
        it.prev_token().filter(|it| {
            it.text().starts_with("##")
                || it.text().trim().is_empty() && it.text().matches('\n').count() == 1
        })
    });
    let at = above_docs
        .filter(|it| it.kind() != SyntaxKind::Whitespace)
        .last()?
        .text_range()
        .start();
    Some(Hint::Import { path, at })
}

/// A script knows only the types that its host has registered or mentioned.
fn unregistered(resolver: &Resolver<'_>, name: &str, expected: Expected) -> Option<Hint> {
    let env = &resolver.env;
    let is_type = matches!(expected, Expected::Type | Expected::ModuleOrType)
        && name.starts_with(char::is_uppercase);
    let is_embedded = env.program.has_host() && !env.program.is_privileged(env.module);
    (is_type && is_embedded).then(|| {
        Hint::Note(format!(
            "if this is a type of the host's, the host must call `register_type::<{name}>()`"
        ))
    })
}

/// `x = 1` with no `let`, or a type parameter that nothing declares.
fn undeclared(token: &SyntaxToken, expected: Expected) -> Option<Hint> {
    let name = token.text();
    match expected {
        Expected::Type if name.len() == 1 => Some(Hint::Note(format!(
            "a type parameter is declared after the item's name, as in `fn first<{name}>(…)`"
        ))),
        Expected::Variant => Some(Hint::Note(
            "a name that binds a value starts with a lower-case letter".into(),
        )),
        Expected::Value => {
            let assign = ast::AssignExpr::cast(token.parent()?.parent()?)?;
            let is_stmt = matches!(
                assign.syntax().parent()?.kind(),
                SyntaxKind::Root | SyntaxKind::Block
            );
            let is_place = assign.range().start() == token.text_range().start();
            (is_stmt && is_place && assign.compound_op().is_none())
                .then(|| Hint::Replace(format!("let {name}")))
        }
        _ => None,
    }
}
