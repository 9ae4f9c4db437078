//! Small values that a traced type accepts.
//!
//! An `Option` is `None` and a list is empty, unless the example is to reach some place inside them.
//! A scalar may be an id or a date, so a few are tried until one is accepted.

use super::place::{Place, Sample, Step};
use super::reply::Reply;
use crate::serde_bridge::format::{
    Container, Containers, Field, Format, Obstacle, Scalar, Style, Tagging,
};

/// The forms of text that types most often insist on.
const TEXTS: [&str; 12] = [
    "a",
    "1",
    "00000000-0000-0000-0000-000000000000",
    "2000-01-01T00:00:00Z",
    "2000-01-01T00:00:00",
    "2000-01-01",
    "00:00:00",
    "0.0.0.0",
    "0.0.0.0:1",
    "1.0.0",
    "https://example.com",
    "a@example.com",
];

pub(super) struct Examples<'a> {
    containers: &'a Containers,
    target: Option<&'a Place>,
    /// The containers whose examples are being made, and so cannot be used in them.
    open: Vec<&'a str>,
}

/// A value that is valid at a place of this format, if one can be found.
pub(super) fn example(containers: &Containers, place: &Place, format: &Format) -> Option<Sample> {
    Examples::new(containers).of(place, format)
}

/// Whether a variant is known to refuse input that lacks this field. The input has the `unknown`
/// names too, as one of them may be the field's alias.
pub(crate) fn is_required<'a>(
    containers: &Containers,
    container: &Container,
    variant: usize,
    name: &str,
    unknown: impl Iterator<Item = &'a str>,
) -> bool {
    let place = container.place_of(&container.place, variant);
    let others = container.variants[variant].fields.iter();
    let entries = (others.filter(|field| field.name != name))
        .filter_map(|field| Examples::new(containers).entry(&place, field))
        .chain(unknown.map(|name| (Sample::text(name), Sample::Bool)));
    matches!(place.reply_to(Sample::Map(entries.collect())), Reply::Missing(it) if it == name)
}

impl<'a> Examples<'a> {
    fn new(containers: &'a Containers) -> Self {
        Self {
            containers,
            target: None,
            open: Vec::new(),
        }
    }

    /// Examples that have a value at the target.
    pub(super) fn reaching(containers: &'a Containers, target: &'a Place) -> Self {
        let target = Some(target);
        Self {
            target,
            ..Self::new(containers)
        }
    }

    pub(super) fn of(&mut self, place: &Place, format: &Format) -> Option<Sample> {
        let first = Step::Element { before: Vec::new() };
        match format {
            Format::Scalar { kind, .. } => accepted(place, scalars(*kind)),
            Format::Option(value) => self.empty_or_one(place, Step::Some, value, Sample::None),
            Format::List(element) | Format::Set(element) => {
                self.empty_or_one(place, first, element, Sample::Seq(Vec::new()))
            }
            Format::Array(element, len) => {
                Some(Sample::Seq(vec![
                    self.of(&place.then(first), element)?;
                    *len
                ]))
            }
            Format::Map(_) if !self.leads_inside(place) => Some(Sample::Map(Vec::new())),
            Format::Map(pair) => {
                let key = self.of(&place.then(Step::Key), &pair[0])?;
                let value = self.of(&place.then(Step::Entry(key.clone())), &pair[1])?;
                Some(Sample::Map(vec![(key, value)]))
            }
            Format::Tuple(items) if items.is_empty() => {
                accepted(place, vec![Sample::Unit, Sample::Seq(Vec::new())])
            }
            Format::Tuple(items) => self.elements(place, items.iter()),
            Format::Named(key) => self.container(place, key),
            Format::Unknown(Obstacle::ManyForms) => accepted(place, anything()),
            Format::Unknown(_) => None,
        }
    }

    fn leads_to_target(&self, place: &Place) -> bool {
        self.target.is_some_and(|target| place.contains(target))
    }

    fn leads_inside(&self, place: &Place) -> bool {
        self.leads_to_target(place) && self.target.is_some_and(|target| !target.contains(place))
    }

    fn empty_or_one(
        &mut self,
        place: &Place,
        step: Step,
        part: &Format,
        empty: Sample,
    ) -> Option<Sample> {
        match self.leads_inside(place) {
            true => Some(step.around(self.of(&place.then(step.clone()), part)?)),
            false => Some(empty),
        }
    }

    fn elements<'f>(
        &mut self,
        place: &Place,
        formats: impl Iterator<Item = &'f Format>,
    ) -> Option<Sample> {
        let mut items = Vec::new();
        for format in formats {
            let before = items.clone();
            items.push(self.of(&place.then(Step::Element { before }), format)?);
        }
        Some(Sample::Seq(items))
    }

    fn container(&mut self, place: &Place, key: &str) -> Option<Sample> {
        let (key, container) = self.containers.get_key_value(key)?;
        if container.tagging == Tagging::Untagged {
            return accepted(place, anything());
        }
        let mut indexes = Vec::from_iter(0..container.variants.len());
        // The way to the target has an end, so a type on it may still be used beside it.
        if self.leads_inside(place) {
            let is_on_way = |&it: &usize| self.leads_to_target(&container.place_of(place, it));
            let index = indexes.into_iter().find(is_on_way)?;
            return self.variant(place, container, index);
        }
        if self.open.contains(&key.as_str()) {
            return None;
        }
        indexes.sort_by_key(|&index| container.variants[index].fields.len());
        self.open.push(key);
        let found = (indexes.into_iter()).find_map(|it| self.variant(place, container, it));
        self.open.pop();
        found
    }

    fn variant(&mut self, place: &Place, container: &Container, index: usize) -> Option<Sample> {
        let (variant, place) = (&container.variants[index], container.place_of(place, index));
        if variant.obstacle == Some(Obstacle::NoExample) {
            return None;
        }
        let fields = variant.fields.iter();
        let payload = match variant.style {
            Style::Unit if !matches!(container.tagging, Tagging::Internal { .. }) => Sample::Unit,
            Style::Newtype => self.of(&place, &variant.fields[0].format)?,
            Style::Tuple => self.elements(&place, fields.map(|field| &field.format))?,
            Style::Unit | Style::Struct => {
                let entries = fields.map(|field| self.entry(&place, field));
                Sample::Map(entries.collect::<Option<_>>()?)
            }
        };
        Some(match container.step_to(index) {
            Some(step) => step.around(payload),
            None => payload,
        })
    }

    fn entry(&mut self, place: &Place, field: &Field) -> Option<(Sample, Sample)> {
        let step @ (Step::Entry(key) | Step::FlatEntry { key, .. }) = field.step.as_ref()? else {
            return None;
        };
        Some((
            key.clone(),
            self.of(&place.then(step.clone()), &field.format)?,
        ))
    }
}

fn accepted(place: &Place, samples: Vec<Sample>) -> Option<Sample> {
    let mut samples = samples.into_iter();
    samples.find(|sample| !place.reply_to(sample.clone()).is_refusal())
}

fn scalars(kind: Scalar) -> Vec<Sample> {
    match kind {
        Scalar::Int => [1, 0, 100].map(Sample::Int).into(),
        Scalar::Float => [1.0, 0.0].map(Sample::Float).into(),
        Scalar::Bool => vec![Sample::Bool],
        Scalar::Char | Scalar::String => TEXTS.map(Sample::text).into(),
        Scalar::Bytes => vec![Sample::Bytes],
    }
}

/// For a type that takes several forms, of which one is likely to be simple.
fn anything() -> Vec<Sample> {
    let kinds = [Scalar::Int, Scalar::String, Scalar::Bool];
    let others = [
        Sample::Unit,
        Sample::Seq(Vec::new()),
        Sample::Map(Vec::new()),
    ];
    kinds.into_iter().flat_map(scalars).chain(others).collect()
}
