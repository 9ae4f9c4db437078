//! Learning the form of a type from its `Deserialize`. This is known as tracing.
//!
//! A derived `Deserialize` says what it wants as it asks for it. So it is given input that has a *hole*
//! at one [place](Place), and the attempt ends there with the request. For an `Order`:
//!
//! ```text
//! hole                           a struct `Order` with the fields `id` and `lines`
//! {"id": hole}                   a `u32`
//! {"lines": hole}                a sequence
//! {"lines": [hole]}              a struct `Line` with the field `price`
//! {"lines": [{"price": hole}]}   an `f64`
//! ```
//!
//! Unlike in serde-reflection, no whole value is made, so a type that checks its input is no obstacle.
//! Three things need more:
//!
//! - The second element of a tuple is reached only past a valid first. That takes an [example], and a
//!   variant whose example is not known yet is traced again in a later round.
//! - Inside a tagged enum or a flattened struct serde first copies the input to a buffer, which asks
//!   for nothing in particular. There the [probe] tries values of each kind, and reads the errors.
//! - Some names in such a buffer are shown to no deserializer. If the type has a `Serialize` too, an
//!   example is [echoed](echo) through that.

mod echo;
mod example;
mod fields;
mod place;
mod probe;
mod reply;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use self::echo::{Echo, echo};
pub(super) use self::echo::{Word, only_word};
pub(super) use self::example::is_required;
use self::example::{Examples, example};
use self::place::Sample;
pub(super) use self::place::{Place, Step};
use self::probe::{request_at, variants_of_tag};
pub(crate) use self::reply::{Attempt, attempt};
use self::reply::{Kind, Reply, Request};
use super::format::{
    Container, Containers, Field, Format, Obstacle, Registry, Style, Tagging, Variant,
};
use super::type_name::TypeName;

/// The most parts that the types in one variant may have. A newtype that holds itself has no end.
const MAX_PARTS: usize = 2_000;
const MAX_NESTING: usize = 32;

/// All that has been learned of a type.
#[derive(Debug)]
pub(crate) struct Trace {
    pub(crate) root: Format,
    pub(crate) registry: Registry,
}

#[derive(Default)]
struct Tracer {
    containers: Containers,
    types: BTreeMap<&'static str, Format>,
    /// What an echo has shown that the fields of a flattened variant may be called.
    candidates: BTreeMap<(String, usize), Vec<String>>,
    part_count: usize,
    nesting: usize,
}

impl Trace {
    pub(crate) fn new(attempt: Attempt, echo: Option<Echo>) -> Self {
        let (mut tracer, place) = (Tracer::default(), Place::root(attempt));
        let mut root = tracer.settle(&place);
        if let Some(echo) = echo {
            while tracer.listen(echo, &place, &root) {
                root = tracer.settle(&place);
            }
            let variants = tracer
                .containers
                .values_mut()
                .flat_map(|it| &mut it.variants);
            for unheard in variants.filter(|it| it.obstacle == Some(Obstacle::Flattened)) {
                unheard.obstacle = Some(Obstacle::NoExample);
            }
        }
        let Tracer {
            containers, types, ..
        } = tracer;
        let registry = Registry { containers, types };
        Self { root, registry }
    }

    /// Each value of a tagged enum needs its trace, which takes far longer than the value does.
    pub(crate) fn cached(attempt: Attempt) -> Arc<Self> {
        thread_local! {
            /// Two types have one address only if their code is the same, and then so is their trace.
            static TRACES: RefCell<BTreeMap<usize, Arc<Trace>>> = RefCell::default();
        }
        let key = attempt as usize;
        if let Ok(Some(known)) = TRACES.try_with(|it| it.borrow().get(&key).cloned()) {
            return known;
        }
        let trace = Arc::new(Self::new(attempt, None));
        // A thread that is ending has no cache any more.
        _ = TRACES.try_with(|it| it.borrow_mut().insert(key, trace.clone()));
        trace
    }
}

impl Tracer {
    /// Traces the unfinished variants until a round learns nothing, and gives the root's format.
    fn settle(&mut self, root: &Place) -> Format {
        loop {
            self.part_count = 0;
            let format = self.format(root);
            let mut has_changed = false;
            for (key, index) in self.variants_where(Variant::lacks_example) {
                self.part_count = 0;
                let traced = self.variant(&key, index);
                let known = self.variant_mut(&key, index);
                has_changed |= *known != traced;
                *known = traced;
            }
            if !has_changed {
                return format;
            }
        }
    }

    /// Learns names from the `Serialize`, and returns whether any variant is to be traced again.
    fn listen(&mut self, echo: Echo, root: &Place, format: &Format) -> bool {
        let hear = |containers: &Containers, target: &Place| {
            echo(&Examples::reaching(containers, target).of(root, format)?)
        };
        for key in Vec::from_iter(self.containers.keys().cloned()) {
            let container = &self.containers[&key];
            if container.name.is_none()
                && let Some(heard) = hear(&self.containers, &container.place)
            {
                let name = heard.name_of(container, &self.containers);
                self.containers.entry(key).and_modify(|it| it.name = name);
            }
        }
        let mut retraced = Vec::new();
        for (key, index) in self.variants_where(|it| it.obstacle == Some(Obstacle::Flattened)) {
            let container = &self.containers[&key];
            let target = container.place_of(&container.place, index);
            if let Some(heard) = hear(&self.containers, &target) {
                let mut names = heard.texts();
                if let Tagging::Internal { tag } = container.tagging {
                    names.retain(|name| name != tag);
                }
                self.candidates.insert((key.clone(), index), names);
                retraced.push((key, index));
            }
        }
        for (key, index) in &retraced {
            self.variant_mut(key, *index).obstacle = Some(Obstacle::NoExample);
        }
        !retraced.is_empty()
    }

    fn variants_where(&self, test: impl Fn(&Variant) -> bool) -> Vec<(String, usize)> {
        let mut found = Vec::new();
        for (key, container) in &self.containers {
            let passing = (container.variants.iter().enumerate()).filter(|(_, it)| test(it));
            found.extend(passing.map(|(index, _)| (key.clone(), index)));
        }
        found
    }

    fn variant_mut(&mut self, key: &str, index: usize) -> &mut Variant {
        let container = self.containers.get_mut(key);
        &mut container.expect("no container is removed").variants[index]
    }

    fn format(&mut self, place: &Place) -> Format {
        self.part_count += 1;
        if self.part_count > MAX_PARTS || self.nesting == MAX_NESTING {
            return Format::Unknown(Obstacle::Endless);
        }
        let Some(request) = request_at(place) else {
            return Format::Unknown(Obstacle::ManyForms);
        };
        self.nesting += 1;
        let format = self.answer(place, &request);
        self.nesting -= 1;
        if let Some(part) = request
            .part
            .filter(|_| place.last_step() != Some(&Step::Some))
        {
            (self.types).insert(TypeName::parse(part).whole, format.clone());
        }
        format
    }

    fn answer(&mut self, place: &Place, request: &Request) -> Format {
        let made = TypeName::parse(request.made);
        let first = || place.then(Step::Element { before: Vec::new() });
        match request.kind {
            Kind::Scalar(kind) => Format::Scalar {
                kind,
                is_plain: made.std_ident() == Some("String") || !made.whole.contains("::"),
            },
            Kind::Unit | Kind::Tuple(0) => Format::Tuple(Vec::new()),
            Kind::Option => Format::Option(Box::new(self.format(&place.then(Step::Some)))),
            Kind::Seq if matches!(made.std_ident(), Some("HashSet" | "BTreeSet")) => {
                Format::Set(Box::new(self.format(&first())))
            }
            Kind::Seq => Format::List(Box::new(self.format(&first()))),
            Kind::Tuple(len) if request.expected.starts_with("an array") => {
                Format::Array(Box::new(self.format(&first())), len)
            }
            Kind::Tuple(len) => Format::Tuple(self.elements(place, len)),
            Kind::Map if !request.expected.starts_with("struct ") => self.map(place),
            Kind::Map | Kind::Struct { .. } | Kind::Enum { .. } | Kind::Any => {
                self.container(place, request)
            }
        }
    }

    fn elements(&mut self, place: &Place, len: usize) -> Vec<Format> {
        let (mut formats, mut before) = (Vec::new(), Vec::new());
        while formats.len() < len {
            let element = place.then(Step::Element {
                before: before.clone(),
            });
            let format = self.format(&element);
            let is_last = formats.len() + 1 == len;
            let valid = (!is_last).then(|| example(&self.containers, &element, &format));
            formats.push(format);
            let Some(valid) = valid.flatten() else { break };
            before.push(valid);
        }
        formats.resize(len, Format::Unknown(Obstacle::NoExample));
        formats
    }

    fn map(&mut self, place: &Place) -> Format {
        let key_place = place.then(Step::Key);
        let key = self.format(&key_place);
        let value = match example(&self.containers, &key_place, &key) {
            Some(valid) => self.format(&place.then(Step::Entry(valid))),
            None => Format::Unknown(Obstacle::NoExample),
        };
        Format::Map(Box::new([key, value]))
    }

    /// Notes a struct or an enum, whose variants the next round traces.
    fn container(&mut self, place: &Place, request: &Request) -> Format {
        let Some((key, name)) = request.key_and_name() else {
            return Format::Unknown(Obstacle::ManyForms);
        };
        if self.containers.contains_key(&key) {
            return Format::Named(key);
        }
        let (tagging, variants) = match request.kind {
            Kind::Any => (Tagging::Untagged, Err(Obstacle::ManyForms)),
            Kind::Enum { variants, .. } => (Tagging::External, Ok(variants)),
            _ if request.expected.starts_with("adjacently tagged") => {
                (Tagging::Adjacent, variants_of_tag(place))
            }
            _ if request.expected.starts_with("internally tagged")
                && let Reply::Missing(tag) = place.reply_to(Sample::Map(Vec::new())) =>
            {
                (Tagging::Internal { tag }, variants_of_tag(place))
            }
            _ => (Tagging::None, Ok(&[""][..])),
        };
        let unfinished = |&name| Variant {
            name,
            style: Style::Unit,
            fields: Vec::new(),
            obstacle: Some(Obstacle::NoExample),
        };
        let container = Container {
            name,
            tagging,
            variants: variants
                .unwrap_or_default()
                .iter()
                .map(unfinished)
                .collect(),
            is_buffered: request.part.is_none(),
            obstacle: variants.err(),
            place: place.clone(),
        };
        self.containers.insert(key.clone(), container);
        Format::Named(key)
    }

    fn variant(&mut self, key: &str, index: usize) -> Variant {
        let container = &self.containers[key];
        let (tagging, name) = (container.tagging, container.variants[index].name);
        let place = container.place_of(&container.place, index);
        let request = match tagging {
            Tagging::Internal { .. } => None,
            _ => request_at(&place),
        };
        let (kind, expected) =
            request.map_or((Kind::Any, String::new()), |it| (it.kind, it.expected));
        let has_named_fields = matches!(tagging, Tagging::None | Tagging::Internal { .. })
            || expected.starts_with("struct variant");
        let (style, (fields, obstacle)) = match kind {
            _ if has_named_fields => {
                let candidates = self.candidates.get(&(key.to_owned(), index)).cloned();
                let found = self.named_fields(&place, kind, candidates);
                let is_unit = tagging != Tagging::None && expected.is_empty() && found.0.is_empty();
                (if is_unit { Style::Unit } else { Style::Struct }, found)
            }
            Kind::Unit if expected.starts_with("unit variant") => (Style::Unit, (Vec::new(), None)),
            Kind::Tuple(len) if expected.starts_with("tuple variant") => {
                (Style::Tuple, (numbered(self.elements(&place, len)), None))
            }
            _ => (Style::Newtype, (numbered(vec![self.format(&place)]), None)),
        };
        Variant {
            name,
            style,
            fields,
            obstacle,
        }
    }
}

impl Container {
    /// The place of a variant's fields, in a value that is at `place`.
    fn place_of(&self, place: &Place, index: usize) -> Place {
        match self.step_to(index) {
            Some(step) => place.then(step),
            None => place.clone(),
        }
    }

    fn step_to(&self, index: usize) -> Option<Step> {
        let variant = self.variants[index].name;
        match self.tagging {
            Tagging::None | Tagging::Untagged => None,
            Tagging::External => Some(Step::Variant(variant)),
            Tagging::Internal { tag } => Some(Step::Tagged { tag, variant }),
            Tagging::Adjacent => Some(Step::Content(variant)),
        }
    }
}

fn numbered(formats: Vec<Format>) -> Vec<Field> {
    let field = |(at, format): (usize, Format)| Field {
        name: at.to_string(),
        format,
        step: None,
    };
    formats.into_iter().enumerate().map(field).collect()
}
