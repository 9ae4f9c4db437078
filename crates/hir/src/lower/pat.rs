//! Patterns.
//!
//! A lone name in a pattern is ambiguous. In `match x { None => …, n => … }`, the first is a
//! variant to compare with and the second is a new variable. The parser cannot tell them apart, so
//! name resolution does it here.
//!
//! The names that a pattern binds are collected in [`Bindings`], and come into scope together once
//! the whole pattern has been lowered.

use cancellation::recurse;
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxToken};
use text_size::{TextRange, TextSize};

use super::Context;
use super::expr::literal;
use super::fields::FieldList;
use crate::declarations::is_capitalised;
use crate::error::{FieldError, PatternError};
use crate::names::Namespace;
use crate::suggest::Expected;
use crate::*;
use Mutability::{Immutable, Mutable};

/// Whether a pattern is allowed to fail to match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatContext {
    /// A plain `let`, a parameter or a `for`, where every lone name binds.
    Irrefutable,
    /// An arm or a conditional `let`, where a lone name may be a variant.
    Refutable,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mutability {
    Immutable,
    Mutable,
}

impl Mutability {
    pub(super) fn from_mut_keyword(is_written: bool) -> Self {
        if is_written { Mutable } else { Immutable }
    }
}

/// The names bound by one pattern, or by one list of parameters.
pub(super) struct Bindings {
    pub(super) context: PatContext,
    /// The end of the top-level `let` whose variables these are.
    pub(super) globals_at: Option<TextSize>,
    pub(super) list: Vec<Bound>,
    /// The indexes in `list` of what is bound so far, leaving out other alternatives of or-patterns.
    pub(super) taken: Vec<usize>,
}

pub(super) struct Bound {
    pub(super) name: SmolStr,
    pub(super) range: TextRange,
    pub(super) variable: Variable,
    pub(super) mutability: Mutability,
}

impl Bindings {
    pub(super) fn new(context: PatContext) -> Self {
        Self {
            context,
            globals_at: None,
            list: Vec::new(),
            taken: Vec::new(),
        }
    }
}

impl Context<'_> {
    /// Lowers a whole pattern and brings its names into scope.
    pub(super) fn declared_pat(
        &mut self,
        context: PatContext,
        pat: Option<ast::Pattern>,
        around: TextRange,
    ) -> PatIdx {
        let mut bindings = Bindings::new(context);
        let pat = self.required_pat(&mut bindings, pat, around);
        self.declare(&bindings);
        pat
    }

    pub(super) fn required_pat(
        &mut self,
        bindings: &mut Bindings,
        pat: Option<ast::Pattern>,
        around: TextRange,
    ) -> PatIdx {
        match pat {
            Some(pat) => recurse(|| self.pat(bindings, &pat)),
            None => self.alloc_pat(Pat::Invalid(Box::default()), TextRange::empty(around.end())),
        }
    }

    fn pats(&mut self, bindings: &mut Bindings, pats: &[ast::Pattern]) -> Box<[PatIdx]> {
        pats.iter()
            .map(|pat| recurse(|| self.pat(bindings, pat)))
            .collect()
    }

    fn pat(&mut self, bindings: &mut Bindings, pat: &ast::Pattern) -> PatIdx {
        let range = pat.range();
        let constructor = match pat {
            ast::Pattern::PathPattern(it) => self.constructor(it.path(), Shape::Unit),
            ast::Pattern::VariantPattern(it) => self.constructor(it.path(), Shape::Tuple),
            ast::Pattern::StructPattern(it) => self.constructor(it.path(), Shape::Named),
            _ => None,
        };
        let variant = constructor.map(|it| it.variant);
        let lowered = match pat {
            ast::Pattern::ParenPattern(it) => {
                return self.required_pat(bindings, it.pattern(), range);
            }
            ast::Pattern::WildcardPattern(_) => Some(Pat::Wildcard),
            ast::Pattern::NamePattern(it) => it.name().map(|name| {
                self.name_pat(bindings, &name, Mutability::from_mut_keyword(it.is_mut()))
            }),
            ast::Pattern::RestPattern(it) => Some(it.name().map_or(Pat::Wildcard, |name| {
                Pat::Bind(self.bind(bindings, name.text(), name.text_range(), Immutable))
            })),
            ast::Pattern::LiteralPattern(it) => it.value().and_then(literal).map(Pat::Literal),
            ast::Pattern::RangePattern(it) => self.range_pat(it),
            ast::Pattern::TuplePattern(it) => {
                Some(self.tuple_pat(bindings, &it.elements().collect::<Vec<_>>()))
            }
            ast::Pattern::ListPattern(it) => {
                Some(self.list_pat(bindings, &it.elements().collect::<Vec<_>>()))
            }
            ast::Pattern::PathPattern(_) => variant.map(|variant| Pat::Variant {
                variant,
                fields: Box::default(),
            }),
            ast::Pattern::VariantPattern(it) => Some(self.variant_pat(bindings, variant, it)),
            ast::Pattern::StructPattern(it) => Some(self.struct_pat(bindings, variant, it)),
            ast::Pattern::OrPattern(it) => Some(self.or_pat(bindings, it)),
            _ => None,
        };
        let pat = self.alloc_pat(lowered.unwrap_or(Pat::Invalid(Box::default())), range);
        if let Some(alias) = constructor.and_then(|it| it.alias) {
            self.resolver.db.pat_aliases.insert(pat, alias);
        }
        pat
    }

    pub(super) fn name_pat(
        &mut self,
        bindings: &mut Bindings,
        name: &SyntaxToken,
        mutability: Mutability,
    ) -> Pat {
        let (text, range) = (name.text(), name.text_range());
        let may_fail = bindings.context == PatContext::Refutable;
        let must_be_variant = may_fail && is_capitalised(text);
        if mutability == Mutable || !(may_fail || is_capitalised(text)) {
            return Pat::Bind(self.bind(bindings, text, range, mutability));
        }

        let found = self.resolver.lookup(Namespace::Value, name);
        match found.map(|binding| (binding, binding.def())) {
            Some((binding, Some(Definition::Variant(variant)))) if may_fail => {
                self.resolver.accept(name, binding);
                if self.program[variant].shape == Shape::Unit {
                    return Pat::Variant {
                        variant,
                        fields: Box::default(),
                    };
                }
                self.report(range, FieldError::wrong_shape(self.program, variant));
            }
            // A plain `let` may shadow a variant, but in `let (a, None) = …` one is surely meant.
            Some((_, Some(Definition::Variant(_))))
                if text == "None" || is_inside_pattern(name) =>
            {
                self.report(
                    range,
                    PatternError::VariantInIrrefutablePattern { name: text.into() },
                );
                let bound = Pat::Bind(self.bind(bindings, text, range, Immutable));
                return Pat::Invalid([self.alloc_pat(bound, range)].into());
            }
            _ if !must_be_variant => return Pat::Bind(self.bind(bindings, text, range, Immutable)),
            Some((binding, None)) => _ = self.resolver.accept(name, binding),
            _ => self.resolver.unknown(name, Expected::Variant, Vec::new),
        }
        Pat::Invalid(Box::default())
    }

    /// The variable for a name in a pattern. It is new, unless another alternative of an or-pattern
    /// has bound the same name.
    pub(super) fn bind(
        &mut self,
        bindings: &mut Bindings,
        name: &str,
        range: TextRange,
        mutability: Mutability,
    ) -> Variable {
        if let Some(index) = bindings.list.iter().position(|it| it.name == name) {
            let bound = &bindings.list[index];
            let (name, first) = (name.into(), bound.range);
            if bindings.taken.contains(&index) {
                self.report(range, PatternError::BoundTwice { name, first });
            } else if bound.mutability != mutability {
                self.report(range, PatternError::MutInOneAlternative { name, first });
            }
            bindings.taken.push(index);
            self.resolver
                .refer(range, bound.variable.definition(self.id));
            return bound.variable;
        }
        let global = bindings
            .globals_at
            .and_then(|end| self.resolver.env.global_before(name, end));
        let variable = match global {
            Some(global) => Variable::Global(global),
            None => Variable::Local(self.new_local(name.into(), mutability, range)),
        };
        bindings.taken.push(bindings.list.len());
        bindings.list.push(Bound {
            name: name.into(),
            range,
            variable,
            mutability,
        });
        variable
    }

    /// `p | q`. Every alternative must bind the same names, since any of them may be the one to
    /// match.
    fn or_pat(&mut self, bindings: &mut Bindings, or: &ast::OrPattern) -> Pat {
        let before = bindings.taken.len();
        let mut alternatives = Vec::new();
        for alternative in or.alternatives() {
            let pat = recurse(|| self.pat(bindings, &alternative));
            alternatives.push((pat, alternative.range(), bindings.taken.split_off(before)));
        }
        let mut all: Vec<usize> = alternatives.iter().flat_map(|it| &it.2).copied().collect();
        all.sort_unstable();
        all.dedup();

        let pats = alternatives.iter().map(|it| it.0).collect();
        let lacking = alternatives.iter().find_map(|(_, range, taken)| {
            Some((*range, *all.iter().find(|it| !taken.contains(it))?))
        });
        bindings.taken.extend(all);
        let Some((range, index)) = lacking else {
            return Pat::Or(pats);
        };
        let lacked = &bindings.list[index];
        let (name, bound) = (lacked.name.clone(), lacked.range);
        self.report(range, PatternError::NotInEveryAlternative { name, bound });
        Pat::Invalid(pats)
    }

    fn range_pat(&mut self, range: &ast::RangePattern) -> Option<Pat> {
        let [start, end] = [range.start(), range.end()].map(|end| literal(end?.value()?));
        let (start, end) = (start?, end?);
        let error = match (&start, &end) {
            (Literal::Int(start), Literal::Int(end)) => {
                (start > end).then_some(PatternError::EmptyRangePattern)
            }
            (Literal::Char(start), Literal::Char(end)) => {
                (start > end).then_some(PatternError::EmptyRangePattern)
            }
            _ => Some(PatternError::RangePatternType),
        };
        let Some(error) = error else {
            return Some(Pat::Range { start, end });
        };
        self.report(range.range(), error);
        None
    }

    fn tuple_pat(&mut self, bindings: &mut Bindings, elements: &[ast::Pattern]) -> Pat {
        let pats = self.pats(bindings, elements);
        let Some(rest) = rest_position(elements) else {
            return Pat::Tuple(pats);
        };
        self.report(elements[rest].range(), PatternError::RestInTuple);
        Pat::Invalid(pats)
    }

    fn list_pat(&mut self, bindings: &mut Bindings, elements: &[ast::Pattern]) -> Pat {
        let pats = self.pats(bindings, elements);
        match rest_position(elements) {
            Some(rest) => Pat::List {
                before: pats[..rest].into(),
                rest: Some(pats[rest]),
                after: pats[rest + 1..].into(),
            },
            None => Pat::List {
                before: pats,
                rest: None,
                after: Box::default(),
            },
        }
    }

    fn variant_pat(
        &mut self,
        bindings: &mut Bindings,
        variant: Option<VariantId>,
        pat: &ast::VariantPattern,
    ) -> Pat {
        let elements: Vec<_> = pat.elements().collect();
        let mut fields = self.pats(bindings, &elements).into_vec();
        let Some(variant) = variant else {
            return Pat::Invalid(fields.into());
        };

        let expected = self.program[variant].fields.len();
        if let Some(rest) = rest_position(&elements) {
            let skipped = (expected + 1).saturating_sub(fields.len());
            let wildcards: Vec<_> = (0..skipped)
                .map(|_| self.alloc_pat(Pat::Wildcard, elements[rest].range()))
                .collect();
            fields.splice(rest..=rest, wildcards);
        }
        if fields.len() != expected {
            let def = Definition::Variant(variant);
            let error = FieldError::FieldCount {
                name: self.program.name(def).into(),
                expected,
                found: fields.len(),
                defined: self.program.span(def),
            };
            self.report(pat.range(), error);
            return Pat::Invalid(fields.into());
        }
        Pat::Variant {
            variant,
            fields: (0..).zip(fields).collect(),
        }
    }

    fn struct_pat(
        &mut self,
        bindings: &mut Bindings,
        variant: Option<VariantId>,
        pat: &ast::StructPattern,
    ) -> Pat {
        let (names, pats): (Vec<_>, Vec<_>) = pat
            .fields()
            .map(|it| {
                let pat = self.required_pat(bindings, it.pattern(), it.range());
                (it.name(), pat)
            })
            .unzip();
        let list = match pat.has_rest() {
            true => FieldList::WithRest,
            false => FieldList::Pattern(pat.range()),
        };
        let indexes = variant.and_then(|variant| self.field_indexes(variant, &names, list));
        let Some((variant, indexes)) = variant.zip(indexes) else {
            return Pat::Invalid(pats.into());
        };

        let mut fields: Box<[_]> = indexes.into_iter().zip(pats).collect();
        fields.sort_unstable_by_key(|&(index, _)| index);
        Pat::Variant { variant, fields }
    }
}

fn rest_position(elements: &[ast::Pattern]) -> Option<usize> {
    elements
        .iter()
        .position(|it| matches!(it, ast::Pattern::RestPattern(_)))
}

fn is_inside_pattern(name: &SyntaxToken) -> bool {
    let mut around = name
        .parent_ancestors()
        .skip_while(|it| it.kind() == SyntaxKind::NamePattern);
    around.next().and_then(ast::Pattern::cast).is_some()
}
