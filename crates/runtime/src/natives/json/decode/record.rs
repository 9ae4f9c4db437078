//! An object as the fields of a struct or a variant.
//!
//! Its keys may come in any order, so the values wait on the writer's stack until it closes. Then they are
//! copied into the order of the fields. For `{"y": 2, "x": 1}` as a `Point`:
//!
//! ```text
//! 2 1   →   2 1 1 2   →   2 1 point   →   point
//! ```

use std::borrow::Cow;

use mir::schema::Variant;
use serde::de::{IgnoredAny, MapAccess};
use smallvec::SmallVec;

use super::tokens::{Key, Step};
use super::{Expecting, Read};
use crate::data::{Converted, Fault, Found, Names, quoted};

/// What an object has given for a field.
struct Given<'t> {
    key: Cow<'t, str>,
    is_exact: bool,
    /// Where its words are on the stack.
    start: Converted<usize>,
}

impl Expecting<'_, '_, '_> {
    pub(super) fn record<'t, A: MapAccess<'t>>(
        self,
        index: usize,
        variant: &Variant,
        entries: &mut A,
    ) -> Read<A::Error> {
        let (document, fields) = (self.document, &variant.fields);
        let mut given: SmallVec<[Option<Given<'t>>; 12]> = fields.iter().map(|_| None).collect();
        let (bottom, mut next) = (document.height(), 0);
        while let Some(key) = entries.next_key_seed(Key)? {
            fit!(document.decoder.poll());
            // Keys mostly come in the order of the fields.
            let found = match fields.get(next) {
                Some(field) if field.name == *key => Found::Exact(next),
                _ => Names(fields.iter().map(|it| &it.name)).find(&key),
            };
            let is_exact = matches!(found, Found::Exact(_));
            let is_open =
                |&at: &usize| given[at].as_ref().is_none_or(|it| is_exact && !it.is_exact);
            let Some(at) = found.index().filter(is_open) else {
                entries.next_value::<IgnoredAny>()?;
                note_conflict(&mut given, found, key, variant);
                continue;
            };
            let (start, shape) = (
                document.height(),
                document.decoder.out.shape(fields[at].shape),
            );
            let read = entries.next_value_seed(document.expecting(shape))?;
            let start = read.map(|()| start);
            (given[at], next) = (
                Some(Given {
                    key,
                    is_exact,
                    start,
                }),
                at + 1,
            );
        }

        let decoder = &mut *document.decoder;
        for (field, given) in fields.iter().zip(given) {
            match given {
                Some(Given { key, start, .. }) => {
                    let start = fit!(start.map_err(|fault| fault.inside(Step(&key))));
                    (decoder.out.words).extend_from_within(start..start + field.places.len());
                }
                None if fit!(decoder.omitted(field)) => {}
                None => {
                    let fault = Fault::expected(decoder.out.shape(field.shape), "no such key");
                    return Ok(Err(fault.inside(Step(&field.name))));
                }
            }
        }
        fit!(decoder.out.assemble(self.shape, index));
        let top = decoder.out.words.len() - self.shape.width;
        decoder.out.words.drain(bottom..top);
        Ok(Ok(()))
    }
}

/// Blames the fields that a key cannot be given to, unless a better key has settled them.
#[inline]
fn note_conflict<'t>(
    given: &mut [Option<Given<'t>>],
    found: Found,
    key: Cow<'t, str>,
    variant: &Variant,
) {
    match found {
        Found::Nothing => {}
        Found::Exact(at) | Found::Loose(at) => {
            let is_exact = found == Found::Exact(at);
            if let Some(rival) = given[at].as_mut().filter(|it| it.is_exact == is_exact) {
                let (field, keys) = (
                    &variant.fields[at].name,
                    [&rival.key, &key].map(|it| quoted(it)),
                );
                let message = format!(
                    "the keys {} both mean the field `{field}`",
                    keys.join(" and ")
                );
                rival.start = Err(Fault::new(message));
            }
        }
        Found::Ambiguous(first, second) => {
            let [a, b] = [first, second].map(|at| &variant.fields[at].name);
            for at in [first, second] {
                if given[at].is_none() {
                    let start = Err(Fault::new(format!("the key could mean `{a}` or `{b}`")));
                    given[at] = Some(Given {
                        key: key.clone(),
                        is_exact: false,
                        start,
                    });
                }
            }
        }
    }
}
