//! Struct literals, and the constructors and fields that they share with patterns.

use rustc_hash::FxHashMap;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::TextRange;

use super::Context;
use crate::error::{FieldError, NameError, Similar};
use crate::resolver::{Head, Resolved};
use crate::suggest::Expected;
use crate::*;

/// How many of the fields that are left out an error names.
const MAX_NAMED_FIELDS: usize = 16;

/// Where the fields of a struct are listed, with the range to blame if one is left out.
#[derive(Clone, Copy)]
pub(super) enum FieldList {
    /// It may leave out the fields that have defaults.
    Literal(TextRange),
    Pattern(TextRange),
    /// A pattern that ends in `..` or a literal that ends in `..base`, which may leave out any.
    WithRest,
}

/// The struct or variant at the start of a literal or a pattern.
#[derive(Clone, Copy)]
pub(super) struct Constructor {
    pub(super) variant: VariantId,
    /// What the alias stands for through which it is written, if it is.
    pub(super) alias: Option<TypeRefIdx>,
}

impl Context<'_> {
    pub(super) fn struct_literal(&mut self, literal: &ast::StructExpr) -> ExprIdx {
        let constructor = self.constructor(literal.path(), Shape::Named);
        let lowered = self.struct_fields(literal, constructor.map(|it| it.variant));
        let name = literal.path().and_then(|it| it.segments().last());
        let expr = self.alloc_focused(lowered, literal.range(), name.map(|it| it.text_range()));
        if let Some(alias) = constructor.and_then(|it| it.alias) {
            self.resolver.db.expr_aliases.insert(expr, alias);
        }
        expr
    }

    fn struct_fields(&mut self, literal: &ast::StructExpr, variant: Option<VariantId>) -> Expr {
        let mut fields: Vec<_> = literal
            .fields()
            .map(|it| (it.name(), it.value(), it.range()))
            .collect();
        let mut written_base = literal.base().map(|it| (it.value(), it.range()));
        if let (None, Some(variant), Some((name, value, _))) =
            (&written_base, variant, fields.last_mut())
            && let Some(range) = self.base_without_comma(variant, name, value)
        {
            (*value, written_base) = (range.start(), Some((range.end(), range.range())));
        }
        let (names, values): (Vec<_>, Vec<_>) = fields
            .into_iter()
            .map(|(name, value, range)| (name, self.required(value, range)))
            .unzip();
        let base_range = written_base.as_ref().map(|it| it.1);
        let base = written_base.map(|(value, range)| self.required(value, range));
        // The fields that seem to be left out may be in the part that did not parse.
        let is_broken = |node: SyntaxNode| node.kind() == SyntaxKind::Error;
        let variant = variant.filter(|_| !literal.syntax().children().any(is_broken));
        let indexes = variant.and_then(|variant| match base_range {
            Some(range) if self.program[variant.adt].kind == AdtKind::Enum => {
                let name = self.program[variant].name.clone();
                self.report(range, FieldError::BaseOfVariant { name });
                None
            }
            Some(_) => self.field_indexes(variant, &names, FieldList::WithRest),
            None => {
                let head = literal.path().map_or(literal.range(), |it| it.range());
                self.field_indexes(variant, &names, FieldList::Literal(head))
            }
        });
        let Some((variant, indexes)) = variant.zip(indexes) else {
            return Expr::Invalid(values.into_iter().chain(base).collect());
        };
        let init = |(index, value)| FieldInit { index, value };
        Expr::Struct {
            variant,
            fields: indexes.into_iter().zip(values).map(init).collect(),
            base,
        }
    }

    /// Reports the last field of `Point { x: 1 ..p }`, whose value reads as a range that the field
    /// cannot hold, and gives that range.
    fn base_without_comma(
        &mut self,
        variant: VariantId,
        name: &Option<SyntaxToken>,
        value: &Option<ast::Expr>,
    ) -> Option<ast::RangeExpr> {
        let Some(ast::Expr::RangeExpr(range)) = value else {
            return None;
        };
        let adt = &self.program[variant.adt];
        let index = self.program.field_named(variant, name.as_ref()?.text())?;
        let may_be_range = matches!(
            adt.db[self.program[FieldId { variant, index }].ty],
            TypeRef::Builtin {
                ty: BuiltinType::Range,
                ..
            } | TypeRef::Param(_)
                | TypeRef::Dyn(_)
                | TypeRef::Missing
        );
        let (value_end, dots) = (range.start()?.range().end(), range.op()?.text_range());
        let end = range.end()?.range();
        let looks_like_base =
            value_end < dots.start() && dots.end() == end.start() && !range.is_inclusive();
        if may_be_range || !looks_like_base || adt.kind != AdtKind::Struct {
            return None;
        }
        self.report(dots.cover(end), FieldError::BaseWithoutComma { value_end });
        Some(range.clone())
    }

    /// The struct or variant that a path names, if its fields are written in this shape.
    pub(super) fn constructor(
        &mut self,
        path: Option<ast::Path>,
        shape: Shape,
    ) -> Option<Constructor> {
        let path = path?;
        let resolved = self.resolver.path(&path, Expected::Constructor)?;
        let head = resolved.head();
        let (def, alias) = match (resolved, head) {
            (Resolved::AliasedVariant(alias, range, variant), _) => {
                (Some(Definition::Variant(variant)), Some((alias, range)))
            }
            (_, Head::Def(Definition::Alias(alias))) => {
                let def = self.program.aliased(alias)?;
                (Some(def), Some((alias, path.range())))
            }
            (_, Head::Def(def)) => (Some(def), None),
            (_, Head::SelfType) => (self.resolver.self_adt().map(Definition::Adt), None),
        };
        let variant = match def {
            Some(Definition::Variant(variant)) => variant,
            Some(Definition::Adt(adt)) if self.program[adt].kind == AdtKind::Struct => {
                VariantId { adt, index: 0 }
            }
            _ => {
                return self
                    .resolver
                    .wrong_kind(path.range(), head, "a struct or a variant");
            }
        };
        let (module, declared) = (self.id.module(), &self.program[variant]);
        let is_hidden = |field: &Field| self.program.hides(module, variant.adt.module, &field.name);
        if self.program.is_privileged(variant.adt.module) && declared.fields.iter().any(is_hidden) {
            let name = declared.name.clone();
            self.report(path.range(), NameError::HiddenFields { name });
            return None;
        }
        if declared.shape != shape {
            self.report(path.range(), FieldError::wrong_shape(self.program, variant));
            return None;
        }
        let expand =
            |(id, range)| (self.resolver).qualifier(Head::Def(Definition::Alias(id)), range);
        let alias = alias.map(expand);
        Some(Constructor { variant, alias })
    }

    /// The position of each named field in its declaration, or `None` once an error is reported.
    pub(super) fn field_indexes(
        &mut self,
        variant: VariantId,
        names: &[Option<SyntaxToken>],
        list: FieldList,
    ) -> Option<Vec<u32>> {
        let (owner, fields) = (&self.program[variant].name, &self.program[variant].fields);
        let mut written = FxHashMap::default();
        let mut indexes = Vec::with_capacity(names.len());
        for name in names.iter().flatten() {
            let range = name.text_range();
            let Some(index) = self.program.field_named(variant, name.text()) else {
                let is_absent =
                    |field: &&Field| names.iter().flatten().all(|it| it.text() != field.name);
                let absent = fields.iter().filter(is_absent).map(|it| &*it.name);
                let similar =
                    (self.resolver.may_suggest()).then(|| Similar::among(name.text(), absent));
                let defined = self.program.span(Definition::Variant(variant));
                let error = FieldError::UnknownField {
                    owner: owner.clone(),
                    name: name.text().into(),
                    similar: similar.flatten(),
                    shorthand: shorthand_field(name),
                    defined,
                };
                self.report(range, error);
                continue;
            };
            self.resolver
                .refer(range, Definition::Field(FieldId { variant, index }));
            match written.insert(index, range) {
                Some(first) => {
                    let name = name.text().into();
                    self.report(range, FieldError::FieldTwice { name, first });
                }
                None => indexes.push(index),
            }
        }
        if indexes.len() < names.len() {
            return None;
        }
        let (range, in_pattern) = match list {
            FieldList::Literal(range) => (range, false),
            FieldList::Pattern(range) => (range, true),
            FieldList::WithRest => return Some(indexes),
        };
        let missing = fields.iter().zip(0..).filter(|(field, index)| {
            !written.contains_key(index) && (in_pattern || field.default.is_none())
        });
        let count = missing.clone().count();
        if count == 0 {
            return Some(indexes);
        }
        let names = missing.map(|(field, _)| field.name.clone());
        let error = FieldError::MissingFields {
            owner: owner.clone(),
            first: names.take(MAX_NAMED_FIELDS).collect(),
            count,
            in_pattern,
        };
        self.report(range, error);
        None
    }
}

/// The range and the text of the field that has this name, if it is written as `x` or `mut x`.
fn shorthand_field(name: &SyntaxToken) -> Option<(TextRange, String)> {
    let value = name
        .parent()
        .filter(|it| matches!(it.kind(), SyntaxKind::VariableRef | SyntaxKind::NamePattern))?;
    let range = syntax::trimmed_range(&value);
    Some((range, value.text().slice(..range.len()).to_string()))
}
