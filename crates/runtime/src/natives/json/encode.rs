//! A value of any type as JSON text.

use std::cell::RefCell;
use std::{fmt, io};

use mir::schema::{Family, Kind};
use serde::ser::{Error, Serialize, SerializeMap, Serializer};

use crate::data::{Converted, Fault, MAX_DEPTH, Part, Parts, Reader, Single, Value};
use crate::natives::spool::Spool;
use crate::piecewise::{PIECE_BYTES, pieces};
use crate::{Cx, Failure, List, Outcome, Str};

/// A value, and the number of arrays and objects around it.
struct Json<'a> {
    part: Part<'a>,
    place: Place<'a>,
}

/// The fields of a tuple, a struct or a variant.
struct Fields<'a> {
    parts: Parts<'a>,
    place: Place<'a>,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    depth: usize,
    /// Why the writing has ended, which serde's errors cannot carry.
    failure: &'a RefCell<Option<Failure>>,
}

/// The text so far, which is held to the memory limit.
struct Output<'c, 'a> {
    cx: &'c Cx<'a>,
    text: Spool,
    place: Place<'c>,
}

/// Takes a list of the one value.
pub(in crate::natives) fn encode<'a>(
    cx: &mut Cx<'a>,
    list: List<'a>,
    pretty: bool,
) -> Outcome<Str<'a>> {
    let (schema, words, failure) = (cx.schema(), [list.word()], RefCell::new(None));
    // SAFETY: the schema is that of the list.
    let reader = unsafe { Reader::new(cx.runtime, schema) };
    let part = reader.value(&schema.shapes[0], &words).elements()?.next();
    let place = Place {
        depth: 0,
        failure: &failure,
    };
    let json = part.map(|part| Json { part, place });
    let mut out = Output {
        cx,
        text: Spool::default(),
        place,
    };
    let written = match pretty {
        true => serde_json::to_writer_pretty(&mut out, &json),
        false => serde_json::to_writer(&mut out, &json),
    };
    let text = out.text;
    drop(json);
    written.map_err(|error| {
        failure
            .take()
            .unwrap_or_else(|| Failure::message(error.to_string()))
    })?;
    // SAFETY: serde_json writes UTF-8.
    unsafe { text.finish(cx) }
}

impl<'a> Place<'a> {
    #[inline]
    fn keep<T, E: Error>(self, converted: Converted<T>) -> Result<T, E> {
        converted.map_err(|fault| {
            self.failure.replace(Some(fault.into()));
            E::custom("stopped")
        })
    }

    /// Writes an array or an object, whose parts are at the place that `write` is given.
    #[inline]
    fn nested<T, E: Error>(self, write: impl FnOnce(Self) -> Result<T, E>) -> Result<T, E> {
        if self.depth == MAX_DEPTH {
            let cause = format!("holds itself or nests more than {MAX_DEPTH} deep");
            return self.keep(Err(Fault::new(format!("cannot write JSON that {cause}"))));
        }
        let depth = self.depth + 1;
        cancellation::grow_stack(|| write(Self { depth, ..self }))
    }

    fn of(self, part: Part<'a>) -> Json<'a> {
        Json { part, place: self }
    }

    fn write<S: Serializer>(self, value: Value<'a>, out: S) -> Result<S::Ok, S::Error> {
        match self.keep(value.single())? {
            Some(Single::Int(int)) => return out.serialize_i64(int),
            Some(Single::Float(float)) => return out.serialize_f64(float),
            Some(Single::Bool(truth)) => return out.serialize_bool(truth),
            Some(Single::Char(letter)) => return out.serialize_char(letter),
            Some(Single::String(text)) if text.len() > PIECE_BYTES => {
                return out.collect_str(&InPieces(text));
            }
            Some(Single::String(text)) => return out.serialize_str(text),
            Some(Single::Name(name)) => return out.serialize_str(&name),
            None => {}
        }
        match value.shape.family() {
            None if matches!(value.shape.kind, Kind::Map { .. }) => self.nested(|inside| {
                let entries = self.keep(value.entries())?;
                out.collect_map(entries.map(|(key, value)| (inside.of(key), inside.of(value))))
            }),
            None | Some(Family::Deque) => self.nested(|inside| {
                out.collect_seq(self.keep(value.elements())?.map(|part| inside.of(part)))
            }),
            Some(Family::Option | Family::Json) => match self.keep(value.parts())?.first() {
                Some(part) => cancellation::grow_stack(|| self.of(part).serialize(out)),
                None => out.serialize_unit(),
            },
            Some(Family::Enum) => self.nested(|place| {
                let (parts, mut object) = (self.keep(value.parts())?, out.serialize_map(Some(1))?);
                let name = parts.variant.name.as_str();
                match parts.variant.is_positional() && parts.variant.fields.len() == 1 {
                    true => object.serialize_entry(name, &place.of(parts.get(0)))?,
                    false => object.serialize_entry(name, &Fields { parts, place })?,
                }
                object.end()
            }),
            Some(family) => match self.keep(value.parts())? {
                parts if family == Family::Tuple && parts.first().is_none() => out.serialize_unit(),
                parts => Fields { parts, place: self }.serialize(out),
            },
        }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.place.write(self.part.value(), out)
    }
}

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.place.nested(|inside| {
            let fields = self
                .parts
                .iter()
                .map(|(name, part)| (name, inside.of(part)));
            match self.parts.variant.is_positional() {
                true => out.collect_seq(fields.map(|(_, json)| json)),
                false => out.collect_map(fields),
            }
        })
    }
}

/// A long string, which serde_json would otherwise search for escapes without a poll.
struct InPieces<'t>(&'t str);

impl fmt::Display for InPieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        pieces(self.0).try_for_each(|piece| f.write_str(piece))
    }
}

impl io::Write for Output<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.text.push(self.cx, bytes).map_err(|failure| {
            self.place.failure.replace(Some(failure));
            io::Error::other("stopped")
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
