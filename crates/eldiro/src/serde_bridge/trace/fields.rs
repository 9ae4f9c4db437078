//! Finding the named fields of a struct or a variant.
//!
//! A request for a struct lists them. In serde's buffer there is no such request, but a derived
//! visitor also knows its fields by number, and `{0: value, 0: value}` is "duplicate field `id`". One
//! that flattens knows no numbers, and names only the field that it misses next.

use super::Tracer;
use super::example::example;
use super::place::{Place, Sample, Step};
use super::reply::{Kind, Reply};
use crate::serde_bridge::format::{Field, Format, Obstacle};

/// A visitor that seems to have this many fields takes any key.
const MAX_FIELDS: u64 = 1_000;

/// The fields that were found, and why they may not be all.
type Found = (Vec<Field>, Option<Obstacle>);

impl Tracer {
    /// `candidates` are names that the optional fields may have, if the variant flattens any.
    pub(super) fn named_fields(
        &mut self,
        place: &Place,
        asked: Kind,
        candidates: Option<Vec<String>>,
    ) -> Found {
        let has_field = |number| has_key(place, &[], Sample::Int(number));
        if let Kind::Struct { fields: Some(listed), .. } = asked
            // The list has aliases too, if it is longer than the numbers go.
            && (listed.is_empty() || has_field(listed.len() as u64 - 1))
        {
            let field = |name: &&str| self.field(place, name, Step::Entry(Sample::text(name)));
            return (listed.iter().map(field).collect(), None);
        }
        match (0..MAX_FIELDS).find(|&number| !has_field(number)) {
            None | Some(0) => self.flattened_fields(place, candidates),
            Some(count) => self.numbered_fields(place, count),
        }
    }

    fn field(&mut self, place: &Place, name: &str, step: Step) -> Field {
        Field {
            name: name.to_owned(),
            format: self.format(&place.then(step.clone())),
            step: Some(step),
        }
    }

    fn numbered_fields(&mut self, place: &Place, count: u64) -> Found {
        let (mut fields, mut obstacle) = (Vec::new(), None);
        for number in 0..count {
            let step = Step::Entry(Sample::Int(number));
            let mut field = self.field(place, &number.to_string(), step.clone());
            let valid = example(&self.containers, &place.then(step), &field.format);
            let twice = valid.map(|valid| Sample::Map(vec![(Sample::Int(number), valid); 2]));
            match twice.map(|sample| place.reply_to(sample)) {
                Some(Reply::Duplicate(name)) => field.name = name.to_owned(),
                _ => obstacle = Some(Obstacle::NoExample),
            }
            fields.push(field);
        }
        (fields, obstacle)
    }

    fn flattened_fields(&mut self, place: &Place, candidates: Option<Vec<String>>) -> Found {
        let (mut fields, mut before) = (Vec::new(), Vec::new());
        let step = |before: &Vec<_>, name: &str| Step::FlatEntry {
            before: before.clone(),
            key: Sample::text(name),
        };
        while let Reply::Missing(name) = place.reply_to(Sample::Map(before.clone())) {
            let inner = place.then(step(&before, name));
            // If giving the field does not help, it is a struct around this one that misses it.
            if [Reply::Missing(name), Reply::Unknown].contains(&inner.reply_to(Sample::Bool)) {
                break;
            }
            let field = self.field(place, name, step(&before, name));
            // A tag, which is the first thing that a flattened enum misses, may be text or a number.
            if field.format == Format::Unknown(Obstacle::ManyForms) {
                return (fields, Some(Obstacle::FlattenedOpen));
            }
            let valid = example(&self.containers, &inner, &field.format);
            fields.push(field);
            match valid {
                Some(valid) => before.push((Sample::text(name), valid)),
                None => return (fields, Some(Obstacle::NoExample)),
            }
        }
        // Only a map would look at a key that is no name.
        if has_key(place, &before, Sample::Int(MAX_FIELDS)) {
            return (fields, Some(Obstacle::FlattenedOpen));
        }
        // What flattens takes no sequence, so this simply has no fields.
        if fields.is_empty() && !place.reply_to(Sample::Seq(Vec::new())).is_refusal() {
            return (fields, None);
        }
        let Some(candidates) = candidates else {
            return (fields, Some(Obstacle::Flattened));
        };
        for name in &candidates {
            let is_new = fields.iter().all(|it| it.name != *name);
            if is_new && has_key(place, &before, Sample::text(name)) {
                fields.push(self.field(place, name, step(&before, name)));
            }
        }
        // The `Serialize` has given them in the order that they were declared.
        fields.sort_by_key(|field| candidates.iter().rposition(|it| *it == field.name));
        (fields, None)
    }
}

/// Whether a visitor heeds a key. If so, it minds either the value or that the key comes twice.
fn has_key(place: &Place, before: &[(Sample, Sample)], key: Sample) -> bool {
    let before = [before, &[(key.clone(), Sample::Bool)][..]].concat();
    match place
        .then(Step::FlatEntry { before, key })
        .reply_to(Sample::Bool)
    {
        Reply::Unknown => false,
        reply => reply.is_refusal() || matches!(reply, Reply::Duplicate(_)),
    }
}
