//! Made-up input, and the places in a type where it can be put.
//!
//! The place of a line's price in an `Order` is three steps: the entry `lines`, the first element and
//! the entry `price`. Trying `true` there gives the whole type the input `{"lines": [{"price": true}]}`.

use super::reply::{Attempt, Reply};

/// No visitor of a name takes this. It follows each field that is tried, and so ends the attempt
/// before the struct around that field can complain of anything else.
pub(super) const STOP: f64 = -1.25e-300;

/// A value in serde's data model.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Sample {
    /// It answers nothing, and reports what it was asked for.
    Hole,
    Unit,
    Bool,
    Int(u64),
    Float(f64),
    Text(String),
    Bytes,
    None,
    Some(Box<Self>),
    Seq(Vec<Self>),
    Map(Vec<(Self, Self)>),
    Variant(&'static str, Box<Self>),
}

/// From a value to one of its parts. Serde reads in order, so what comes `before` must be valid.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step {
    Some,
    Element {
        before: Vec<Sample>,
    },
    Key,
    Entry(Sample),
    /// To a field of a struct that flattens. That reads every key first, so no `STOP` may follow.
    FlatEntry {
        before: Vec<(Sample, Sample)>,
        key: Sample,
    },
    Variant(&'static str),
    /// To the fields that stand beside an internal tag.
    Tagged {
        tag: &'static str,
        variant: &'static str,
    },
    /// To what follows the adjacent tag of this variant.
    Content(&'static str),
}

#[derive(Debug, Clone)]
pub(crate) struct Place {
    attempt: Attempt,
    steps: Vec<Step>,
}

impl Sample {
    pub(super) fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl Place {
    pub(super) fn root(attempt: Attempt) -> Self {
        Self {
            attempt,
            steps: Vec::new(),
        }
    }

    pub(super) fn then(&self, step: Step) -> Self {
        let mut inner = self.clone();
        inner.steps.push(step);
        inner
    }

    /// What the whole type says to input that has the sample at this place.
    pub(super) fn reply_to(&self, sample: Sample) -> Reply {
        let steps = self.steps.iter().rev();
        let reply = (self.attempt)(&steps.fold(sample, |inner, step| step.around(inner)));
        match (&reply, self.last_step()) {
            // This is said of the `STOP` that stands for the key's value.
            (Reply::Invalid(message), Some(Step::Key)) if message.contains("untagged enum") => {
                Reply::Accepted
            }
            _ => reply,
        }
    }

    /// Whether `inner` is this place or inside it.
    pub(super) fn contains(&self, inner: &Self) -> bool {
        let mut pairs = self.steps.iter().zip(&inner.steps);
        self.steps.len() <= inner.steps.len() && pairs.all(|(a, b)| a.goes_like(b))
    }

    pub(super) fn last_step(&self) -> Option<&Step> {
        self.steps.last()
    }
}

impl Step {
    /// The value that has `inner` as this part.
    pub(super) fn around(&self, inner: Sample) -> Sample {
        let stop = || Sample::Float(STOP);
        match (self, inner) {
            (Self::Some, inner) => Sample::Some(Box::new(inner)),
            (Self::Element { before }, inner) => Sample::Seq([before, &[inner][..]].concat()),
            (Self::Key, inner) => Sample::Map(vec![(inner, stop())]),
            (Self::Entry(key), inner) => Sample::Map(vec![(key.clone(), inner), (stop(), stop())]),
            (Self::FlatEntry { before, key }, inner) => {
                Sample::Map([before, &[(key.clone(), inner)][..]].concat())
            }
            (Self::Variant(name), inner) => Sample::Variant(name, Box::new(inner)),
            (Self::Content(name), inner) => Sample::Seq(vec![Sample::text(name), inner]),
            (Self::Tagged { tag, variant }, Sample::Map(mut entries)) => {
                entries.insert(0, (Sample::text(tag), Sample::text(variant)));
                Sample::Map(entries)
            }
            // Nothing but entries can stand beside a tag, or else nothing at all.
            (Self::Tagged { variant, .. }, _) => Sample::Seq(vec![Sample::text(variant)]),
        }
    }

    /// Whether both lead to the same part, whatever values they pass on the way.
    fn goes_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Element { before: a }, Self::Element { before: b }) => a.len() == b.len(),
            (Self::FlatEntry { key: a, .. }, Self::FlatEntry { key: b, .. }) => a == b,
            _ => self == other,
        }
    }
}
