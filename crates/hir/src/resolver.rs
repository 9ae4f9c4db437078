//! Resolving paths and lowering types: the work that signatures and bodies share.
//!
//! A path is resolved from left to right. Its first segment is looked up in the scopes, and each
//! later one inside the definition found so far:
//!
//! ```text
//! shapes::Shape::Circle     a module, then its enum, then that enum's variant
//! shapes::Shape::unit       a module, then its enum, and then no variant of that name
//! ```
//!
//! The second is no error. `unit` may be a function of an `impl`, which only the type checker can
//! find, so the path is left [`Resolved::Associated`]. rustc calls such a path type-relative.
//!
//! A function here that returns `None` has reported why, unless an earlier step has.

pub(crate) mod steps;
mod types;

use diagnostics::{Diagnostic, Span};
use observation::{Observer, Topic};
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxToken};
use text_size::TextRange;

use self::steps::Step;
pub(crate) use self::types::type_params;
use crate::aliases::Expansion;
use crate::declarations::{FILE_SCOPE, ScopeId};
use crate::error::{Error, ImportError, NameError, UnknownName};
use crate::names::{Binding, Meaning, Namespace};
use crate::program::{Env, Tier};
use crate::suggest::{self, Expected};
use crate::*;

/// What a step learns on the way to its result.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The indexes of the imports whose names were used.
    pub(crate) used_imports: Vec<u32>,
    /// How many of the errors could be given a suggestion.
    pub(crate) unknown_names: usize,
    /// The top-level variables that a body uses, leaving out a script's uses outside closures.
    pub(crate) shared_globals: Vec<GlobalId>,
}

impl Findings {
    /// Takes in what a header or an alias of the same module has found.
    pub(crate) fn include(&mut self, part: &Self) {
        self.diagnostics.extend_from_slice(&part.diagnostics);
        self.used_imports.extend(&part.used_imports);
        self.unknown_names += part.unknown_names;
    }
}

/// A body, a function's header or an alias, with all else that lowering it has given.
pub(crate) struct Lowered<T> {
    pub(crate) value: T,
    pub(crate) source_map: SourceMap,
    pub(crate) findings: Findings,
}

pub(crate) struct Resolver<'a> {
    pub(crate) env: Env<'a>,
    pub(crate) scope: ScopeId,
    /// The type parameters in scope; a `TypeRef::Param` indexes this.
    pub(crate) generics: Vec<(SmolStr, Definition)>,
    /// The `impl` or trait that gives `Self` a meaning, if any.
    pub(crate) owner: Owner,
    /// Whether `_` is a type here.
    pub(crate) infers: bool,
    pub(crate) expansion: Expansion,
    /// For how many unknown names to look for a similar one.
    suggestions: usize,
    pub(crate) db: Database,
    pub(crate) source_map: SourceMap,
    pub(crate) findings: Findings,
    pub(crate) observer: Observer,
    /// How far the observer's rows are indented: by the body, and by each scope.
    pub(crate) depth: usize,
}

/// What a path, or the start of one, names.
#[derive(Clone, Copy)]
pub(crate) enum Head {
    Def(Definition),
    SelfType,
}

/// What a whole path names.
pub(crate) enum Resolved {
    Head(Head),
    /// `Type::name`, with the range of the type.
    Associated(Head, TextRange, SyntaxToken),
    /// `Alias::Variant`, with the range of the alias.
    AliasedVariant(AliasId, TextRange, VariantId),
}

impl Resolved {
    /// As much of it as names alone can resolve.
    pub(crate) fn head(&self) -> Head {
        match *self {
            Self::Head(head) | Self::Associated(head, ..) => head,
            Self::AliasedVariant(.., variant) => Head::Def(Definition::Variant(variant)),
        }
    }
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(program: &'a Program, module: ModuleId, suggestions: usize) -> Self {
        Self {
            env: Env::new(program, module),
            scope: FILE_SCOPE,
            generics: Vec::new(),
            owner: Owner::Module,
            infers: false,
            expansion: Expansion::default(),
            suggestions,
            db: Database::default(),
            source_map: SourceMap::default(),
            findings: Findings::default(),
            // A run with suggestions repeats one that has been seen.
            observer: Observer::of(Topic::Resolve).only_if(|| suggestions == 0),
            depth: 0,
        }
    }

    /// Ends a step. `value` is given the nodes that have been made.
    pub(crate) fn finish<T>(self, value: impl FnOnce(Database) -> T) -> Lowered<T> {
        Lowered {
            value: value(self.db),
            source_map: self.source_map,
            findings: self.findings,
        }
    }

    /// Lowers something that another step lowers too, and so must not be recorded a second time.
    pub(crate) fn quietly<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let findings = std::mem::take(&mut self.findings);
        let references = self.source_map.references.len();
        let lowered = lower(self);
        self.findings = findings;
        self.source_map.references.truncate(references);
        lowered
    }

    pub(crate) fn report(&mut self, range: TextRange, error: impl Error) {
        let span = Span::new(self.env.module.file(), range);
        // Near a syntax error the tree may not be what was meant, so a fix could make things worse.
        let is_understood = !self.env.program.is_near_syntax_error(span);
        let diagnostic = error.into_diagnostic(span).keep_fix_if(is_understood);
        self.findings.diagnostics.push(diagnostic);
    }

    pub(crate) fn refer(&mut self, range: TextRange, def: Definition) {
        self.source_map.references.push(Reference { range, def });
    }

    /// Counts an unknown name, and says whether to spend time on a suggestion for it.
    pub(crate) fn may_suggest(&mut self) -> bool {
        self.findings.unknown_names += 1;
        self.findings.unknown_names <= self.suggestions
    }

    /// What a name means here. A type parameter hides any item.
    pub(crate) fn lookup(&self, namespace: Namespace, name: &SyntaxToken) -> Option<Binding> {
        self.note(Step::Lookup(namespace, name));
        if namespace == Namespace::Type && !self.generics.is_empty() {
            let param = self.generics.iter().rfind(|it| it.0 == name.text());
            let found = param.map(|&(_, def)| Binding::new(def, false));
            self.note(Step::Searched(Tier::TypeParams, found));
            if found.is_some() {
                return found;
            }
        }
        self.lookup_item(namespace, name)
    }

    /// The rest of a lookup that has found no local variable or type parameter.
    pub(crate) fn lookup_item(&self, namespace: Namespace, name: &SyntaxToken) -> Option<Binding> {
        let (text, at) = (name.text(), name.text_range().start());
        let note = |tier, found| self.note(Step::Searched(tier, found));
        self.env.search(self.scope, namespace, text, at, note)
    }

    /// Records that `name` uses a binding.
    pub(crate) fn accept(&mut self, name: &SyntaxToken, binding: Binding) -> Option<Definition> {
        self.findings.used_imports.extend(binding.import);
        match binding.meaning {
            Meaning::Def(def) => self.refer(name.text_range(), def),
            Meaning::Ambiguous(first, second) => {
                let places = [first, second].map(|def| self.env.program.span(def));
                self.report(
                    name.text_range(),
                    NameError::AmbiguousGlob {
                        name: name.text().into(),
                        places,
                    },
                );
            }
            Meaning::Broken => {}
        }
        binding.def()
    }

    /// Reports a name that is not in scope. `locals` are further names that it may be a slip for.
    pub(crate) fn unknown(
        &mut self,
        name: &SyntaxToken,
        expected: Expected,
        locals: impl FnOnce() -> Vec<SmolStr>,
    ) {
        let mut scopes = self.env.declarations().scope_chain(self.scope);
        if scopes.any(|scope| self.env.imports(scope).has_broken_glob)
            || self.env.program.lacks_declarations()
        {
            return;
        }
        let error = match self.may_suggest() {
            true => self.unknown_with_hint(name, expected, &locals()),
            false => NameError::Unknown {
                expected,
                name: name.text().into(),
                hint: None,
            },
        };
        self.report(name.text_range(), error);
    }

    fn unknown_with_hint(
        &self,
        token: &SyntaxToken,
        expected: Expected,
        locals: &[SmolStr],
    ) -> NameError {
        let mut error = suggest::unknown_name(self, token, expected, locals.to_vec());
        if let NameError::Unknown { hint, .. } = &mut error {
            let name = UnknownName {
                resolver: self,
                token,
                expected,
                locals,
            };
            *hint = hint.take().and_then(|hint| name.weigh(hint));
        }
        error
    }

    pub(crate) fn wrong_kind<T>(
        &mut self,
        range: TextRange,
        head: Head,
        expected: &'static str,
    ) -> Option<T> {
        let error = match head {
            Head::Def(def) => NameError::wrong_kind(self.env.program, def, expected),
            Head::SelfType => NameError::WrongKind {
                name: "Self".into(),
                noun: "type",
                expected,
                defined: None,
                help: None,
            },
        };
        self.report(range, error);
        None
    }

    /// Resolves a path whose last segment should be the `expected` kind of thing.
    pub(crate) fn path(&mut self, path: &ast::Path, expected: Expected) -> Option<Resolved> {
        let mut segments = path.segments().peekable();
        let first = segments.next()?;
        let is_complete = path.is_complete();
        let is_lone = is_complete && segments.peek().is_none();
        let mut range = first.text_range();
        let mut head = if is_lone {
            self.first_segment(&first, expected)?
        } else if let Some(name) = segments.next_if(|_| first.text() == "std") {
            range = range.cover(name.text_range());
            self.std_module(&name)?
        } else {
            self.first_segment(&first, Expected::ModuleOrType)?
        };
        while let Some(name) = segments.next() {
            let is_last = is_complete && segments.peek().is_none();
            let expected = if is_last {
                expected
            } else {
                Expected::ModuleOrType
            };
            let is_value = matches!(expected, Expected::Value | Expected::Constructor);
            let parent = match head {
                Head::SelfType if is_value => self.self_adt().map(Definition::Adt),
                Head::SelfType => None,
                Head::Def(Definition::Alias(alias)) if is_value => {
                    Some(self.env.program.aliased(alias)?)
                }
                Head::Def(def) => Some(def),
            };
            let is_type = !matches!(parent, Some(Definition::Module(_) | Definition::Trait(_)));
            let member = parent.and_then(|parent| {
                let found = self.member(parent, &name, expected);
                self.note(Step::Member(parent, &name, found));
                found
            });
            head = match member {
                Some(binding) => match (head, self.accept_member(&name, binding)?) {
                    (Head::Def(Definition::Alias(alias)), Definition::Variant(variant)) => {
                        return Some(Resolved::AliasedVariant(alias, range, variant));
                    }
                    (_, def) => Head::Def(def),
                },
                None if is_type && expected == Expected::Value => {
                    return Some(Resolved::Associated(head, range, name));
                }
                None => {
                    let Some(parent) = parent else {
                        return self.wrong_kind(range, head, "a module or an enum");
                    };
                    let viewer = self.may_suggest().then_some(self.env.module);
                    let error = NameError::no_member(self.env.program, parent, name.text(), viewer);
                    self.report(name.text_range(), error);
                    return None;
                }
            };
            range = range.cover(name.text_range());
        }
        is_complete.then_some(Resolved::Head(head))
    }

    fn first_segment(&mut self, name: &SyntaxToken, expected: Expected) -> Option<Head> {
        if name.kind() == SyntaxKind::SelfTypeKw {
            if matches!(self.owner, Owner::Module | Owner::Block) {
                self.report(name.text_range(), NameError::SelfTypeOutsideImpl);
                return None;
            }
            return Some(Head::SelfType);
        }
        let found = expected
            .namespaces()
            .iter()
            .filter_map(|&it| self.lookup(it, name));
        // `Point { … }` may name a struct or a variant, and `Int(n)` a variant although `Int` is a
        // type. So the first meaning that fits the place wins, and failing that the first of all.
        let fits = |def| expected.fits(self.env.program, def);
        let Some(binding) = found.min_by_key(|it| (!it.def().is_some_and(fits), it.gives_way))
        else {
            self.unknown(name, expected, Vec::new);
            return None;
        };
        self.accept(name, binding).map(Head::Def)
    }

    /// The `io` of `std::io::write`, which needs no import.
    fn std_module(&mut self, name: &SyntaxToken) -> Option<Head> {
        let path = format!("std::{}", name.text());
        let Some(module) = self.env.program.library_module(&path) else {
            self.report(
                name.text_range(),
                ImportError::unknown_std_module(name.text()),
            );
            return None;
        };
        self.refer(name.text_range(), Definition::Module(module));
        Some(Head::Def(Definition::Module(module)))
    }

    fn member(
        &self,
        parent: Definition,
        name: &SyntaxToken,
        expected: Expected,
    ) -> Option<Binding> {
        let Env {
            program, module, ..
        } = self.env;
        if let (Definition::Trait(id), Expected::Value) = (parent, expected) {
            let methods = program[id]
                .methods
                .iter()
                .filter(|_| !program.hides(module, id.module, name.text()));
            let method = methods
                .copied()
                .find(|&it| program[it].name == name.text())?;
            return Some(Binding::new(Definition::Function(method), true));
        }
        expected
            .namespaces()
            .iter()
            .find_map(|&it| program.member(module, parent, it, name.text()))
    }

    fn accept_member(&mut self, name: &SyntaxToken, binding: Binding) -> Option<Definition> {
        let def = self.accept(name, binding)?;
        if !binding.public && def.module() != Some(self.env.module) {
            self.report(name.text_range(), NameError::private(self.env.program, def));
        }
        Some(def)
    }

    /// The struct or enum that `Self` stands for. This reads the module's signatures, so it must not
    /// be called while they are being lowered.
    pub(crate) fn self_adt(&self) -> Option<AdtId> {
        let Owner::Impl(id) = self.owner else {
            return None;
        };
        let block = &self.env.program[id];
        match block.db[block.self_ty] {
            TypeRef::Adt { adt, .. } => Some(adt),
            _ => None,
        }
    }
}
