//! A traced Rust type beside a script's type, before any value crosses.
//!
//! `struct Order { lines: Vec<Line> }` and `struct Order { lines: List<Item> }` are walked together,
//! field by field. That pairs `Line` with `Item`, and finds where the two cannot agree.

use std::collections::HashSet;

use mir::schema::{self, Family, FieldDefault, Kind, Schema, Shape};

use super::format::{Container, Format, Registry, Scalar, Style, Tagging};
use super::names::{find_in_rust, find_in_script};
use super::trace::{Trace, is_required};
use super::type_name::TypeName;
use super::{
    SerdeType, family_of, field_not_given, is_named, mismatch, no_field, no_variant, only_field,
};
use crate::convert::{Converted, Fault};
use crate::rust_type::RustType;

/// The index of a script's struct or enum in its schema, and the key of the Rust one that it meets.
pub(super) struct Pair {
    pub(super) shape: usize,
    pub(super) container: String,
}

/// Which differences count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strictness {
    None,
    /// Those that no value gets past. So nothing inside an `Option`, a collection or an enum counts.
    Certain,
    All,
}

struct Comparison<'a> {
    registry: &'a Registry,
    /// It fills in the fields that `registry` lacks.
    declared: &'a Registry,
    schema: &'a Schema,
    strictness: Strictness,
    is_into_script: bool,
    met: HashSet<(usize, &'a str)>,
    pairs: Vec<Pair>,
}

/// Checks each `Serde` in a Rust type against the schema that it has been fitted to.
///
/// A type that the engine has declared must fit in every part. Any other has always been checked one
/// value at a time, so it is refused only as a result that no call could give.
pub(crate) fn check(declared: &Registry, rust: &RustType, schema: &Schema) -> Converted<()> {
    let root = &schema.shapes[0];
    for_each_serde(rust, schema, root, true, &mut |ty, shape, _| {
        let format = TypeName::parse(ty.name).format(declared);
        match mentions_any(&format, declared) {
            true => compare(declared, schema, Strictness::All, ty, &format, shape),
            false => Ok(()),
        }
    })?;
    let (RustType::Function(parts), Kind::Function { result, .. }) = (rust, &root.kind) else {
        return Ok(());
    };
    let (rust, shape) = (&parts[parts.len() - 1], &schema.shapes[*result]);
    for_each_serde(
        rust,
        schema,
        shape,
        true,
        &mut |ty, shape, is_always_there| {
            let Some(attempt) = ty.attempt.filter(|_| is_always_there) else {
                return Ok(());
            };
            let Trace { root, registry } = &*Trace::cached(attempt);
            compare(registry, schema, Strictness::Certain, ty, root, shape)
        },
    )
}

/// The structs and enums that meet when a value of this shape becomes the traced type.
pub(super) fn pairs(
    trace: &Trace,
    declared: &Registry,
    schema: &Schema,
    shape: &Shape,
) -> Vec<Pair> {
    let mut comparison = Comparison::new(&trace.registry, schema, Strictness::None);
    comparison.declared = declared;
    _ = comparison.format(&trace.root, shape);
    comparison.pairs
}

fn for_each_serde(
    rust: &RustType,
    schema: &Schema,
    shape: &Shape,
    is_always_there: bool,
    visit: &mut dyn FnMut(&SerdeType, &Shape, bool) -> Converted<()>,
) -> Converted<()> {
    let parts = match (rust, &shape.kind) {
        (RustType::Serde(ty), _) => return visit(ty, shape, is_always_there),
        (_, Kind::List { element, .. } | Kind::Set { element, .. }) => vec![*element],
        (_, Kind::Map { key, value, .. }) => vec![*key, *value],
        (_, Kind::Function { params, result, .. }) => [params, &[*result][..]].concat(),
        (_, Kind::Compound(it)) => {
            let fields = it.variants.iter().flat_map(|variant| &variant.fields);
            fields.map(|field| field.shape).collect()
        }
        _ => Vec::new(),
    };
    let is_always_there = is_always_there && matches!(rust, RustType::Tuple(_));
    (rust.parts().iter().zip(parts)).try_for_each(|(part, shape)| {
        for_each_serde(part, schema, &schema.shapes[shape], is_always_there, visit)
    })
}

fn mentions_any(format: &Format, registry: &Registry) -> bool {
    matches!(format, Format::Named(key) if registry.containers.contains_key(key))
        || format.parts().iter().any(|it| mentions_any(it, registry))
}

fn compare(
    registry: &Registry,
    schema: &Schema,
    strictness: Strictness,
    ty: &SerdeType,
    format: &Format,
    shape: &Shape,
) -> Converted<()> {
    let mut comparison = Comparison::new(registry, schema, strictness);
    comparison.is_into_script = ty.attempt.is_none();
    comparison.format(format, shape).map_err(|fault| {
        let rust = RustType::Serde(ty.clone());
        Fault::new(format!("does not fit Rust's `{rust}`: {fault}"))
    })
}

impl<'a> Comparison<'a> {
    fn new(registry: &'a Registry, schema: &'a Schema, strictness: Strictness) -> Self {
        Self {
            registry,
            declared: registry,
            schema,
            strictness,
            is_into_script: false,
            met: HashSet::new(),
            pairs: Vec::new(),
        }
    }

    fn format(&mut self, format: &'a Format, shape: &Shape) -> Converted<()> {
        let (schema, family) = (self.schema, family_of(shape));
        let element = schema.element(shape);
        match (format, &shape.kind) {
            (Format::Unknown(_), _) => Ok(()),
            (&Format::Scalar { kind, is_plain }, _) => {
                let is_known = is_plain || self.strictness == Strictness::All;
                self.require(!is_known || self.takes(kind, shape), || {
                    mismatch(shape, words(kind))
                })
            }
            (Format::Option(value), _) if family == Some(Family::Option) => {
                self.if_present(value, schema.without_option(shape), "")
            }
            (Format::Option(_), _) => self.require(false, || mismatch(shape, "an `Option`")),
            (Format::List(it) | Format::Set(it) | Format::Array(it, _), _) => match element {
                Some(element) => self.if_present(it, element, "[_]"),
                None => {
                    let may_be_tuple = !self.is_into_script || matches!(format, Format::Array(..));
                    let fits = may_be_tuple && family == Some(Family::Tuple);
                    self.require(fits, || mismatch(shape, "a sequence"))
                }
            },
            (Format::Map(pair), &Kind::Map { key, value, .. }) => {
                self.if_present(&pair[0], &schema.shapes[key], "[_]")?;
                self.if_present(&pair[1], &schema.shapes[value], "[_]")
            }
            (Format::Map(_), _) => {
                let has_names = matches!(family, Some(Family::Struct | Family::Enum));
                self.require(has_names, || mismatch(shape, "a map"))
            }
            (Format::Tuple(items), Kind::Compound(tuple)) if family == Some(Family::Tuple) => {
                let fields = &tuple.variants[0].fields;
                // The last fields of a tuple struct may have defaults.
                let may_lack = self.strictness == Strictness::Certain && fields.len() < items.len();
                self.require(fields.len() == items.len() || may_lack, || {
                    mismatch(shape, &format!("a tuple of {}", items.len()))
                })?;
                (items.iter().zip(fields)).try_for_each(|(item, field)| self.field(item, field))
            }
            (Format::Tuple(_), _) => self.require(element.is_some(), || mismatch(shape, "a tuple")),
            (Format::Named(key), _) => match self.registry.fullest(self.declared, key) {
                Some(container) => self.container(key, container, shape),
                None => Ok(()),
            },
        }
    }

    fn require(&self, fits: bool, fault: impl FnOnce() -> Fault) -> Converted<()> {
        match fits || self.strictness == Strictness::None {
            true => Ok(()),
            false => Err(fault()),
        }
    }

    fn takes(&self, kind: Scalar, shape: &Shape) -> bool {
        let is_date = matches!(shape.family(), Some(Family::Date | Family::DateTime));
        match (kind, &shape.kind) {
            (Scalar::Int, Kind::Int) | (Scalar::Float, Kind::Float) => true,
            (Scalar::Bool, Kind::Bool) | (Scalar::Char, Kind::Char) => true,
            (Scalar::String, Kind::String) => true,
            (Scalar::String, _) if is_date => true,
            (Scalar::Bytes, _) => self.schema.element(shape).is_some(),
            _ if self.is_into_script => false,
            // Serde's own visitors take these too. A plain variant is its name.
            (Scalar::Float, Kind::Int) | (Scalar::Char, Kind::String) => true,
            (Scalar::String, Kind::Char) => true,
            (Scalar::Char | Scalar::String, _) => family_of(shape) == Some(Family::Enum),
            _ => false,
        }
    }

    /// Compares a part that some values do not have.
    fn if_present(&mut self, format: &'a Format, shape: &Shape, step: &str) -> Converted<()> {
        match self.strictness {
            Strictness::Certain => Ok(()),
            _ => self.format(format, shape).map_err(|it| it.inside(step)),
        }
    }

    fn field(&mut self, format: &'a Format, field: &schema::Field) -> Converted<()> {
        let compared = self.format(format, &self.schema.shapes[field.shape]);
        compared.map_err(|fault| fault.inside(format_args!(".{}", field.name)))
    }

    fn container(&mut self, key: &'a str, rust: &'a Container, shape: &Shape) -> Converted<()> {
        // An `Option` of a type that takes anything looks just like that type in serde's buffer.
        let shape = match rust.tagging {
            Tagging::Untagged => self.schema.without_option(shape),
            _ => shape,
        };
        let family = family_of(shape);
        let (is_pair, may_cross) = match rust.tagging {
            Tagging::None => {
                // Serde also makes a struct of a map, or of its fields in order.
                let has_parts = shape.compound().is_some() || self.schema.element(shape).is_some();
                let is_in_order = !self.is_into_script
                    && has_parts
                    && !matches!(family, Some(Family::Option | Family::Enum));
                let is_map = matches!(shape.kind, Kind::Map { .. });
                (family == Some(Family::Struct), is_map || is_in_order)
            }
            Tagging::External => (family == Some(Family::Enum), false),
            // The script may have the tag as a field of a struct.
            Tagging::Internal { .. } | Tagging::Adjacent => {
                (family == Some(Family::Enum), !shape.is_single())
            }
            Tagging::Untagged => {
                let has_name = is_named(shape, rust.name.as_deref().unwrap_or_default());
                (family == Some(Family::Enum) && has_name, true)
            }
        };
        let index = self.schema.shapes.element_offset(shape);
        let (true, Some(index), Some(script)) = (is_pair, index, shape.compound()) else {
            let given = if rust.tagging == Tagging::None {
                "a struct"
            } else {
                "an enum"
            };
            return self.require(may_cross, || mismatch(shape, given));
        };
        if !self.met.insert((index, key)) {
            return Ok(());
        }
        self.pairs.push(Pair {
            shape: index,
            container: key.to_owned(),
        });
        cancellation::grow_stack(|| match rust.tagging {
            Tagging::None => self.fields(rust, 0, shape, &script.variants[0]),
            _ if self.strictness == Strictness::Certain || rust.obstacle.is_some() => Ok(()),
            _ => self.variants(rust, shape, &script.variants),
        })
    }

    fn variants(
        &mut self,
        rust: &'a Container,
        shape: &Shape,
        script: &[schema::Variant],
    ) -> Converted<()> {
        let script_names = script.iter().map(|it| it.name.as_str());
        for (index, name) in rust.variant_names().enumerate() {
            let Some(at) = find_in_script(script_names.clone(), name) else {
                self.require(!self.is_into_script, || no_variant(shape, name))?;
                continue;
            };
            // Beside an internal tag, the fields of a struct stand for that struct.
            let held = only_field(self.schema, shape, at).filter(|held| {
                matches!(rust.tagging, Tagging::Internal { .. })
                    && held.family() == Some(Family::Struct)
            });
            let compared = match held.and_then(|held| Some((held, held.compound()?))) {
                Some((held, fields)) => self.fields(rust, index, held, &fields.variants[0]),
                None => self.fields(rust, index, shape, &script[at]),
            };
            compared.map_err(|fault| fault.inside(format_args!(".{}", script[at].name)))?;
        }
        for own in script_names.clone() {
            let name = find_in_rust(rust.variant_names(), script_names.clone(), own);
            let is_known = rust.variant_names().any(|it| it == name);
            self.require(is_known || self.is_into_script, || {
                Fault::new(format!("Rust has no variant `{own}` for `{}`", shape.name))
            })?;
        }
        Ok(())
    }

    fn fields(
        &mut self,
        container: &'a Container,
        index: usize,
        shape: &Shape,
        script: &schema::Variant,
    ) -> Converted<()> {
        let rust = &container.variants[index];
        let script_names = script.fields.iter().map(|it| it.name.as_str());
        let (mut matched, mut unknown) = (Vec::new(), Vec::new());
        for field in &script.fields {
            let name = find_in_rust(rust.field_names(), script_names.clone(), &field.name);
            match rust.fields.iter().find(|it| it.name == name) {
                Some(partner) => {
                    self.field(&partner.format, field)?;
                    matched.push(name);
                }
                None => unknown.push(field),
            }
        }
        // A variant that was not wholly traced may have more fields, and under other names.
        if self.strictness == Strictness::None || rust.obstacle.is_some() {
            return Ok(());
        }
        let is_needed = |name: &str| {
            let unknown = unknown.iter().map(|it| it.name.as_str());
            self.is_into_script
                || rust.style != Style::Struct
                || is_required(&self.registry.containers, container, index, name, unknown)
        };
        if let Some(name) = rust
            .field_names()
            .find(|it| !matched.contains(it) && is_needed(it))
        {
            return Err(no_field(shape, name));
        }
        // A struct whose every field has a default would take any other, and lose all that it holds.
        if let Some(field) = unknown.first().filter(|_| matched.is_empty())
            && self.strictness == Strictness::All
            && !rust.fields.is_empty()
        {
            let (own, name) = (&field.name, &shape.name);
            return Err(Fault::new(format!(
                "Rust has no field `{own}`, nor any other of `{name}`"
            )));
        }
        let can_be_left_out = |field: &schema::Field| {
            self.schema.shapes[field.shape].family() == Some(Family::Option)
                || !matches!(field.default, None | Some(FieldDefault::Computed(_)))
        };
        match unknown.iter().find(|field| !can_be_left_out(field)) {
            Some(field) if self.is_into_script => Err(field_not_given(shape, &field.name)),
            _ => Ok(()),
        }
    }
}

fn words(kind: Scalar) -> &'static str {
    match kind {
        Scalar::Int => "an integer",
        Scalar::Float => "a float",
        Scalar::Bool => "a `bool`",
        Scalar::Char => "a `char`",
        Scalar::String => "a string",
        Scalar::Bytes => "bytes",
    }
}
