//! Traced types as the declarations that a script would write.
//!
//! Tracing sees `Page<Order>` and `Page<u8>` as two structs. They become one generic declaration by
//! *anti-unification*: where each has its own argument, the declaration has the parameter.
//!
//! ```text
//! Page<Order>   { items: List<Order>, total: Int }
//! Page<Int>     { items: List<Int>,   total: Int }
//! Page<T>       { items: List<T>,     total: Int }
//! ```
//!
//! Every name in the text has been through [`names`](super::names), and so is one identifier.

use std::collections::BTreeMap;

use super::format::{Container, Format, Obstacle, Registry, Scalar, Style, Tagging, Variant};
use super::names::{field_identifier, identifier};
use super::type_name::TypeName;
use crate::rust_type::RustType;

/// The types of the prelude that a Rust type of the same name stands for, if it cannot be traced.
const PRELUDE: [(&str, usize); 12] = [
    ("Bool", 0),
    ("Bytes", 0),
    ("Char", 0),
    ("Float", 0),
    ("Int", 0),
    ("List", 1),
    ("Map", 2),
    ("Option", 1),
    ("Ordering", 0),
    ("Result", 2),
    ("Set", 1),
    ("String", 0),
];

/// This leaves room for an indent within the formatter's width.
const MAX_LINE_BYTES: usize = 95;

/// The types in `declare_types`, with the number of parameters of each.
pub(crate) type Written = BTreeMap<String, usize>;

/// Gives formats their names in scripts.
#[derive(Clone, Copy)]
pub(crate) struct Namer<'a> {
    registry: &'a Registry,
    /// With `None`, every name is taken to be that of a script's type.
    written: Option<&'a Written>,
}

/// Why a format has no type in scripts.
enum Gap {
    /// It has been neither traced nor written.
    Undeclared(String),
    /// It is an enum whose name only a `Serialize` tells.
    Nameless(String),
    Untraceable(Obstacle),
}

/// A struct or an enum, at one choice of its arguments.
struct Instance<'a> {
    key: &'a str,
    args: Vec<RustType>,
    container: &'a Container,
}

impl<'a> Namer<'a> {
    pub(crate) fn new(registry: &'a Registry, written: &'a Written) -> Self {
        let written = Some(written);
        Self { registry, written }
    }

    /// Whether the name of a Rust type mentions only written types and those of the standard library.
    pub(crate) fn is_all_written(written: &Written, type_name: &str) -> bool {
        fn is_written(written: &Written, ty: &RustType) -> bool {
            !matches!(ty, RustType::Named { name, .. } if !written.contains_key(name))
                && ty.parts().iter().all(|part| is_written(written, part))
        }
        is_written(written, &Self::guess(type_name))
    }

    /// What a Rust type's name alone suggests.
    pub(super) fn guess(type_name: &str) -> RustType {
        let (registry, written) = (&Registry::default(), None);
        let named = Namer { registry, written }.name(type_name);
        named.unwrap_or(RustType::UNIT)
    }

    /// The type in scripts of the Rust type that has this name.
    pub(crate) fn name(self, type_name: &str) -> Result<RustType, String> {
        let name = TypeName::parse(type_name);
        self.ty(&name.format(self.registry)).map_err(|gap| match gap {
            Gap::Undeclared(name) => format!(
                "`{name}` is not declared to scripts: call `register_serde::<{name}>()`, or write it \
                 in `declare_types`"
            ),
            _ => gap.explain(&format!("`{}`", name.ident()), "a part of it"),
        })
    }

    /// The declaration of each traced type that these Rust types lead to, by its name.
    pub(crate) fn declarations(self, roots: &[&str]) -> Result<BTreeMap<String, String>, String> {
        for root in roots {
            self.name(root)?;
        }
        let mut instances = BTreeMap::<String, Vec<Instance<'_>>>::new();
        let format_of = |name: &&str| TypeName::parse(name).format(self.registry);
        let mut waiting = Vec::from_iter(roots.iter().map(format_of));
        let mut met = Vec::new();
        while let Some(format) = waiting.pop() {
            waiting.extend_from_slice(format.parts());
            let Format::Named(key) = &format else {
                continue;
            };
            waiting.extend(TypeName::parse(key).args.iter().map(format_of));
            let Some((key, container)) = self.container(key).filter(|it| !met.contains(&it.0))
            else {
                continue;
            };
            met.push(key);
            match self.ty(&format) {
                Ok(RustType::Named { name, .. }) if self.is_written(&name) => continue,
                Ok(RustType::Named { name, args }) => {
                    let instance = Instance {
                        key,
                        args,
                        container,
                    };
                    instances.entry(name).or_default().push(instance);
                }
                // It is the prelude's, or else whatever mentions it will report it.
                _ => {}
            }
            let fields = container
                .variants
                .iter()
                .flat_map(|variant| &variant.fields);
            waiting.extend(fields.map(|field| field.format.clone()));
        }
        let declare = |(name, instances): (String, Vec<_>)| {
            self.declaration(&name, &instances).map(|text| (name, text))
        };
        instances.into_iter().map(declare).collect()
    }

    fn ty(self, format: &Format) -> Result<RustType, Gap> {
        let inner = |format| self.ty(format).map(Box::new);
        Ok(match format {
            Format::Scalar { kind, .. } => match kind {
                Scalar::Int => RustType::Int,
                Scalar::Float => RustType::Float,
                Scalar::Bool => RustType::Bool,
                Scalar::Char => RustType::Char,
                Scalar::String => RustType::String,
                Scalar::Bytes => RustType::Bytes,
            },
            Format::Option(value) => RustType::Option(inner(value)?),
            Format::List(element) | Format::Array(element, _) => RustType::List(inner(element)?),
            Format::Set(element) => RustType::Set(inner(element)?),
            Format::Map(pair) => RustType::Map(Box::new([self.ty(&pair[0])?, self.ty(&pair[1])?])),
            Format::Tuple(items) => RustType::Tuple(
                items
                    .iter()
                    .map(|it| self.ty(it))
                    .collect::<Result<_, _>>()?,
            ),
            Format::Named(key) => self.named(key)?,
            Format::Unknown(obstacle) => return Err(Gap::Untraceable(*obstacle)),
        })
    }

    fn named(self, key: &str) -> Result<RustType, Gap> {
        let traced = self.container(key);
        let rust = TypeName::parse(traced.map_or(key, |it| it.0));
        let args = rust
            .args
            .iter()
            .map(|it| TypeName::parse(it).format(self.registry));
        let args = args.map(|format| self.ty(&format));
        let (name, args) = match traced {
            Some((_, container)) if !self.is_written(rust.ident()) => {
                if let Some(own) = self.prelude_enum(container) {
                    return own;
                }
                let name = container.name.as_deref();
                let name = name.ok_or_else(|| Gap::Nameless(key.to_owned()))?;
                // An argument that no value holds, as in a `PhantomData`, has not been traced.
                (
                    identifier(name),
                    args.map(|it| it.unwrap_or(RustType::UNIT)).collect(),
                )
            }
            _ => {
                let name = identifier(rust.ident());
                let is_known = self.written.is_none_or(|it| it.contains_key(&name))
                    || PRELUDE.contains(&(&name, rust.args.len()));
                if !is_known {
                    return Err(Gap::Undeclared(rust.ident().to_owned()));
                }
                let count = self.written.and_then(|it| it.get(&name).copied());
                (
                    name,
                    args.take(count.unwrap_or(usize::MAX))
                        .collect::<Result<_, _>>()?,
                )
            }
        };
        Ok(
            match (name.as_str(), <[_; 2]>::try_from(Vec::clone(&args))) {
                ("Result", Ok(pair)) if !self.is_written(&name) => RustType::Result(Box::new(pair)),
                _ => RustType::Named { name, args },
            },
        )
    }

    /// Rust's `Result`, and an enum just like the prelude's `Ordering`, need no declaration.
    fn prelude_enum(self, container: &Container) -> Option<Result<RustType, Gap>> {
        let is = |name, variants: &[&str]| {
            container.name.as_deref().is_none_or(|own| own == name)
                && container.variant_names().eq(variants.iter().copied())
        };
        if is("Ordering", &["Less", "Equal", "Greater"]) {
            return Some(Ok(RustType::Ordering));
        }
        let held = |at: usize| match container.variants[at].fields.first() {
            Some(field) => self.ty(&field.format),
            None => Ok(RustType::UNIT),
        };
        is("Result", &["Ok", "Err"]).then(|| Ok(RustType::Result(Box::new([held(0)?, held(1)?]))))
    }

    /// The container of a key. One that was met in serde's buffer gives way to the same met outside it,
    /// of which more is known.
    fn container(self, key: &str) -> Option<(&'a str, &'a Container)> {
        let containers = &self.registry.containers;
        let (key, own) = containers.get_key_value(key).or_else(|| {
            // In the buffer a type has no path, so it is found by its name alone.
            let rust = Some(TypeName::parse(key)).filter(|it| it.args.is_empty())?;
            let mut buffered = containers.iter().filter(|(_, it)| it.is_buffered);
            buffered.find(|(_, it)| it.name.as_deref() == Some(rust.ident()))
        })?;
        let is_twin = |(other_key, other): &(&String, &Container)| {
            let rust = TypeName::parse(other_key);
            let is_named_alike =
                own.name.is_none() || own.name == other.name || rust.ident() == key;
            !other.is_buffered
                && rust.args.is_empty()
                && is_named_alike
                && have_same_parts(own, other)
        };
        let twin = own.is_buffered.then(|| containers.iter().find(is_twin));
        let (key, container) = twin.flatten().unwrap_or((key, own));
        Some((key, container))
    }

    fn is_written(self, name: &str) -> bool {
        self.written.is_some_and(|it| it.contains_key(name))
    }

    fn declaration(self, name: &str, instances: &[Instance<'_>]) -> Result<String, String> {
        let (first, quoted) = (&instances[0], format!("`{name}`"));
        for Instance { container, .. } in instances {
            if let Some(obstacle) = container.obstacle {
                return Err(Gap::Untraceable(obstacle).explain(&quoted, "it"));
            }
        }
        let differs = |other: &&Instance<'_>| {
            other.args.len() != first.args.len()
                || !have_same_parts(first.container, other.container)
        };
        if let Some(other) = instances.iter().find(differs) {
            return Err(clash(name, first, other));
        }
        let mut members = Vec::new();
        for (index, variant) in first.container.variants.iter().enumerate() {
            let (fields, name) = (
                self.fields(name, instances, index)?,
                identifier(variant.name),
            );
            match variant.style {
                _ if first.container.tagging == Tagging::None => members = fields,
                Style::Unit => members.push(name),
                Style::Struct => members.push(braced(&name, &fields)),
                Style::Newtype | Style::Tuple => {
                    members.push(format!("{name}({})", fields.join(", ")))
                }
            }
        }
        let variants = first.container.variant_names();
        require_distinct(name, variants.map(|it| (it, identifier(it))))?;
        let params = (0..first.args.len()).map(|at| parameter(at, first.args.len()));
        let head = RustType::Named {
            name: name.to_owned(),
            args: params.collect(),
        };
        let keyword = if first.container.tagging == Tagging::None {
            "struct"
        } else {
            "enum"
        };
        Ok(braced(&format!("pub {keyword} {head}"), &members) + "\n")
    }

    /// How each field of a variant is declared.
    fn fields(
        self,
        name: &str,
        instances: &[Instance<'_>],
        index: usize,
    ) -> Result<Vec<String>, String> {
        let (first, quoted) = (&instances[0], format!("`{name}`"));
        let variant = &first.container.variants[index];
        let subject = match variant.name {
            "" => "it".to_owned(),
            own => format!("its variant `{own}`"),
        };
        let mut fields = Vec::new();
        for (at, field) in variant.fields.iter().enumerate() {
            let mut uses = Vec::new();
            for instance in instances {
                let ty = self.ty(&instance.container.variants[index].fields[at].format);
                let subject = match (variant.name, variant.obstacle) {
                    ("", None) => format!("its field `{}`", field.name),
                    _ => format!("a field of {subject}"),
                };
                uses.push((
                    &instance.args[..],
                    ty.map_err(|gap| gap.explain(&quoted, &subject))?,
                ));
            }
            let ty = generalize(&uses).ok_or_else(|| clash(name, first, &instances[1]))?;
            fields.push(match variant.style {
                Style::Struct => format!("{}: {ty}", field_identifier(&field.name)),
                _ => ty.to_string(),
            });
        }
        let mut obstacles = instances
            .iter()
            .filter_map(|it| it.container.variants[index].obstacle);
        if let Some(obstacle) = obstacles.next() {
            return Err(Gap::Untraceable(obstacle).explain(&quoted, &subject));
        }
        require_distinct(
            name,
            variant.field_names().map(|it| (it, field_identifier(it))),
        )?;
        Ok(fields)
    }
}

impl Gap {
    /// `subject` is the part of the type `owner` that has the gap.
    fn explain(&self, owner: &str, subject: &str) -> String {
        let write = format!("write {owner} in `declare_types`");
        let register = format!("give {owner} to `register_serde`");
        let (cause, advice) = match self {
            Self::Undeclared(name) => (format!("holds a `{name}`, which is not declared"), write),
            Self::Nameless(variants) => (
                format!("holds the enum `{variants}`, whose name only a `Serialize` tells"),
                register,
            ),
            Self::Untraceable(Obstacle::Flattened) => (
                "flattens a field, and only a `Serialize` tells all that it then has".to_owned(),
                register,
            ),
            Self::Untraceable(obstacle) => {
                let cause = match obstacle {
                    Obstacle::ManyForms => {
                        "takes values of several forms, as an untagged enum does"
                    }
                    Obstacle::TakesAnyVariant => "hides its variants behind `#[serde(other)]`",
                    Obstacle::Endless => "holds itself with no struct or enum in between",
                    Obstacle::NoExample => "has a part that refuses every value that was tried",
                    Obstacle::Flattened | Obstacle::FlattenedOpen => {
                        "flattens a map or an enum, so its fields depend on the value"
                    }
                };
                (cause.to_owned(), write)
            }
        };
        format!("cannot declare {owner} from its Rust type, because {subject} {cause}: {advice}")
    }
}

/// The one type that gives each of these when its parameters are replaced by the arguments beside it.
fn generalize(uses: &[(&[RustType], RustType)]) -> Option<RustType> {
    let (args, first) = &uses[0];
    if let Some(at) = (0..args.len()).find(|&at| uses.iter().all(|(args, ty)| args[at] == *ty)) {
        return Some(parameter(at, args.len()));
    }
    let outline = |ty: &RustType| {
        let mut outline = ty.clone();
        outline.parts_mut().fill(RustType::UNIT);
        outline
    };
    let mut general = outline(first);
    if uses.iter().any(|(_, ty)| outline(ty) != general) {
        return None;
    }
    for (at, part) in general.parts_mut().iter_mut().enumerate() {
        let parts = uses
            .iter()
            .map(|(args, ty)| (*args, ty.parts()[at].clone()));
        *part = generalize(&Vec::from_iter(parts))?;
    }
    Some(general)
}

/// `head { a, b }`, with a line for each member if it is long.
fn braced(head: &str, members: &[String]) -> String {
    let line = format!("{head} {{ {} }}", members.join(", "));
    match members {
        [] => format!("{head} {{}}"),
        _ if line.len() <= MAX_LINE_BYTES => line,
        _ => {
            let lines = members
                .iter()
                .map(|it| format!("    {}\n", it.replace('\n', "\n    ")));
            format!("{head} {{\n{}}}", String::from_iter(lines))
        }
    }
}

fn parameter(at: usize, count: usize) -> RustType {
    let name = if count == 1 {
        "T".to_owned()
    } else {
        format!("T{}", at + 1)
    };
    let args = Vec::new();
    RustType::Named { name, args }
}

fn have_same_parts(a: &Container, b: &Container) -> bool {
    let is_same = |(a, b): (&Variant, &Variant)| {
        a.name == b.name && a.style == b.style && a.field_names().eq(b.field_names())
    };
    a.variants.len() == b.variants.len() && a.variants.iter().zip(&b.variants).all(is_same)
}

fn clash(name: &str, a: &Instance<'_>, b: &Instance<'_>) -> String {
    format!(
        "the Rust types `{}` and `{}` would both be `{name}` to scripts: give one a `#[serde(rename)]`",
        a.key, b.key
    )
}

/// `names` has serde's name and the script's for each field or variant of a type.
fn require_distinct<'a>(
    owner: &str,
    names: impl Iterator<Item = (&'a str, String)>,
) -> Result<(), String> {
    let mut taken = BTreeMap::new();
    for (own, name) in names {
        if let Some(other) = taken.insert(name.clone(), own) {
            return Err(format!(
                "in `{owner}`, {other:?} and {own:?} would both be `{name}` to scripts: rename one"
            ));
        }
    }
    Ok(())
}
