//! JSON text into a value of any type.
//!
//! serde_json calls a visitor for each value that it meets, and the [`Expecting`] that it calls knows
//! the shape. For `[1, 2]` as a `List<Float>`, it begins a list and adds `1.0` and `2.0`.
//!
//! A value that does not fit does not end the reading. It may be that of `"Name"`, which a later `"name"`
//! overrules. So a visitor succeeds with a [`Fault`], and fails only if the text is no JSON.

/// Like `?`, for the inner result of a [`Read`].
macro_rules! fit {
    ($converted:expr) => {
        match $converted {
            Ok(value) => value,
            Err(fault) => return Ok(Err(fault)),
        }
    };
}

mod record;
mod tokens;

use std::{fmt, io};

use mir::schema::{Family, Kind, Shape, Variant};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use self::tokens::{Atom, Key, Step, Token};
use crate::data::{Converted, Decoder, Fault, MAX_DEPTH, Names, quoted};
use crate::natives::mark_len;
use crate::{Cx, List, Outcome, StopFlag};

/// We poll between tokens, but one token of so large a document may take long by itself, and so may
/// skipping a value. It is read as a stream, which is slower but polls as it goes.
const HUGE_DOCUMENT_BYTES: usize = 64 << 20;

struct Document<'d, 'a> {
    decoder: &'d mut Decoder<'a>,
    depth: usize,
    /// What stopped the run, which is not the document's fault.
    failure: Option<Fault>,
}

/// Reads one value, and leaves its words on the stack. After a fault, the stack may hold anything more.
struct Expecting<'e, 'd, 'a> {
    document: &'e mut Document<'d, 'a>,
    shape: &'a Shape,
    /// The variant whose fields come next, if the shape is an enum and its name has been read.
    variant: Option<usize>,
}

/// The outer error is serde_json's, and ends the reading.
type Read<E> = Result<Converted<()>, E>;

/// Gives a list of the one value.
pub(in crate::natives) fn decode<'a>(
    cx: &mut Cx<'a>,
    text: &str,
    wanted: List<'a>,
    made: List<'a>,
) -> Outcome<Result<List<'a>, String>> {
    // A string with an escape is gathered in a buffer of serde_json's, which may be as long.
    crate::check_system_room(text.len())?;
    let (text, flag) = (&text[mark_len(text.as_bytes())..], cx.flag.clone());
    let decoded = Decoder::run(cx, text.len(), [wanted, made], |decoder, list| {
        let [shape, _] = decoder.out.begin(list)?;
        let mut document = Document {
            decoder,
            depth: 0,
            failure: None,
        };
        let read = if text.len() < HUGE_DOCUMENT_BYTES {
            document.read(shape, serde_json::Deserializer::from_str(text))
        } else {
            let stream = io::BufReader::new(Polled(text.as_bytes(), flag));
            document.read(shape, serde_json::Deserializer::from_reader(stream))
        };
        document.failure.map_or_else(|| decoder.poll(), Err)?;
        read.map_err(|error| Fault::new(format!("invalid JSON: {error}")))??;
        decoder.add(list, 1)
    })?;
    Ok(decoded.map_err(|fault| fault.to_string()))
}

/// Bytes that can no longer be read once the run is stopped.
struct Polled<'t>(&'t [u8], StopFlag);

impl io::Read for Polled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.poll().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

impl<'d, 'a> Document<'d, 'a> {
    fn read<'t>(
        &mut self,
        shape: &'a Shape,
        mut reader: serde_json::Deserializer<impl serde_json::de::Read<'t>>,
    ) -> Read<serde_json::Error> {
        reader.disable_recursion_limit();
        let read = self.expecting(shape).deserialize(&mut reader)?;
        reader.end().map(|()| read)
    }

    #[inline]
    fn expecting(&mut self, shape: &'a Shape) -> Expecting<'_, 'd, 'a> {
        Expecting {
            document: self,
            shape,
            variant: None,
        }
    }

    /// Ends the reading if the run has been stopped or is out of memory.
    #[inline]
    fn unless_stopped<E: de::Error>(&mut self, converted: Converted<()>) -> Read<E> {
        match converted {
            Err(fault) if fault.failure().is_some() => {
                self.failure = Some(fault);
                Err(E::custom("stopped"))
            }
            converted => Ok(converted),
        }
    }

    #[inline]
    fn height(&self) -> usize {
        self.decoder.out.words.len()
    }

    /// Reads the one field of a variant, and makes the variant.
    #[inline]
    fn wrapped<E: de::Error>(
        &mut self,
        shape: &Shape,
        variant: usize,
        read: impl FnOnce(Expecting<'_, 'd, 'a>) -> Read<E>,
    ) -> Read<E> {
        let field = self.decoder.out.field(shape, variant, 0);
        let made =
            read(self.expecting(field))?.and_then(|()| self.decoder.out.assemble(shape, variant));
        self.unless_stopped(made)
    }
}

impl<'d, 'a> Expecting<'_, 'd, 'a> {
    /// The fields that are expected, if the value is a tuple, a struct or a variant's payload.
    fn fields(&self) -> Option<(usize, &'a Variant)> {
        let compound = self.shape.compound()?;
        let is_product = matches!(compound.family, Family::Tuple | Family::Struct);
        let index = self.variant.or(is_product.then_some(0))?;
        Some((index, &compound.variants[index]))
    }

    #[cold]
    fn mismatch(&self, found: impl fmt::Display) -> Fault {
        match self.fields().filter(|_| self.variant.is_some()) {
            Some((_, variant)) => {
                let form = if variant.is_positional() {
                    "an array"
                } else {
                    "an object"
                };
                Fault::new(format!(
                    "expected {form} of the variant's fields, found {found}"
                ))
            }
            None => Fault::expected(self.shape, found),
        }
    }

    #[inline]
    fn atom<E: de::Error>(self, atom: Atom<'_>) -> Read<E> {
        let (shape, decoder) = (self.shape, &mut *self.document.decoder);
        let written = match (&shape.kind, atom) {
            (Kind::Int, Atom::Int(int)) => decoder.out.word(int as u64),
            (Kind::Int, Atom::Float(float)) if float.abs() >= i64::MAX as f64 => {
                Err(self.mismatch("a number that is too large"))
            }
            (Kind::Float, Atom::Int(int)) => decoder.out.word((int as f64).to_bits()),
            (Kind::Float, Atom::Float(float)) => decoder.out.word(float.to_bits()),
            (Kind::Bool, Atom::Bool(truth)) => decoder.out.word(truth.into()),
            (Kind::String, Atom::String(text)) => decoder.text(text),
            (Kind::Char, Atom::String(text)) => decoder.parse(shape, text, '.'),
            (Kind::Compound(compound), _) if self.variant.is_none() => {
                match (compound.family, atom) {
                    (Family::Json, Atom::Null) => decoder.out.assemble(shape, Token::Null as usize),
                    (Family::Json, _) => {
                        return (self.document)
                            .wrapped(shape, atom.token() as usize, |it| it.atom(atom));
                    }
                    (Family::Tuple, Atom::Null) if compound.variants[0].fields.is_empty() => Ok(()),
                    (Family::Enum | Family::Date | Family::DateTime, Atom::String(text)) => {
                        decoder.parse(shape, text, '.')
                    }
                    _ => Err(self.mismatch(atom)),
                }
            }
            _ => Err(self.mismatch(atom)),
        };
        self.document.unless_stopped(written)
    }

    /// Reads an array or an object, one level further in.
    #[inline]
    fn nested<E: de::Error>(
        self,
        token: Token,
        read: impl FnOnce(Expecting<'_, 'd, 'a>) -> Read<E>,
    ) -> Read<E> {
        let Self {
            document,
            shape,
            variant,
        } = self;
        if document.depth == MAX_DEPTH {
            return Err(E::custom(format!("nested more than {MAX_DEPTH} deep")));
        }
        document.depth += 1;
        let read = cancellation::grow_stack(|| match shape.family() {
            Some(Family::Json) => document.wrapped(shape, token as usize, read),
            _ => read(Expecting {
                document,
                shape,
                variant,
            }),
        })?;
        document.depth -= 1;
        document.unless_stopped(read)
    }

    fn array<'t, A: SeqAccess<'t>>(self, items: &mut A) -> Read<A::Error> {
        if let Some((index, variant)) = self.fields().filter(|(_, it)| it.is_positional()) {
            return self.tuple(index, variant, items);
        }
        if self
            .document
            .decoder
            .out
            .schema
            .element(self.shape)
            .is_none()
        {
            return Ok(Err(self.mismatch("an array")));
        }
        let Self {
            document, shape, ..
        } = self;
        let [element, _] = fit!(document.decoder.out.begin(shape));
        let height = document.height();
        for at in 0_usize.. {
            let Some(read) = items.next_element_seed(document.expecting(element))? else {
                break;
            };
            let added = read.and_then(|()| document.decoder.add(shape, height));
            fit!(added.map_err(|fault| fault.inside(format_args!("[{at}]"))));
        }
        Ok(document.decoder.out.end(shape))
    }

    fn tuple<'t, A: SeqAccess<'t>>(
        self,
        index: usize,
        variant: &Variant,
        items: &mut A,
    ) -> Read<A::Error> {
        let (document, count) = (self.document, variant.fields.len());
        let miscounted = |found| {
            Fault::new(format!(
                "expected an array of {count} values, found {found}"
            ))
        };
        for (at, field) in variant.fields.iter().enumerate() {
            let shape = document.decoder.out.shape(field.shape);
            let read = items.next_element_seed(document.expecting(shape))?;
            let read = fit!(read.ok_or_else(|| miscounted(at.to_string())));
            fit!(read.map_err(|fault| fault.inside(format_args!("[{at}]"))));
        }
        Ok(match items.next_element::<IgnoredAny>()? {
            Some(_) => Err(miscounted("more".to_owned())),
            None => document.decoder.out.assemble(self.shape, index),
        })
    }

    fn object<'t, A: MapAccess<'t>>(self, entries: &mut A) -> Read<A::Error> {
        let is_unit = self.shape.family() == Some(Family::Tuple);
        match self.fields() {
            Some((index, variant)) if !variant.is_positional() && !is_unit => {
                self.record(index, variant, entries)
            }
            None if matches!(self.shape.kind, Kind::Map { .. }) => self.map(entries),
            None if self.shape.family() == Some(Family::Enum) => self.tagged(entries),
            _ => Ok(Err(self.mismatch("an object"))),
        }
    }

    fn map<'t, A: MapAccess<'t>>(self, entries: &mut A) -> Read<A::Error> {
        let Self {
            document, shape, ..
        } = self;
        let [key_shape, value_shape] = fit!(document.decoder.out.begin(shape));
        let height = document.height();
        while let Some(key) = entries.next_key_seed(Key)? {
            let parsed = document.decoder.parse(key_shape, &key, '.');
            let parsed = document.unless_stopped(parsed)?;
            let read = entries.next_value_seed(document.expecting(value_shape))?;
            let added = parsed
                .and(read)
                .and_then(|()| document.decoder.add(shape, height));
            fit!(added.map_err(|fault| fault.inside(Step(&key))));
        }
        Ok(Ok(()))
    }

    /// Reads `{"Name": …}`.
    fn tagged<'t, A: MapAccess<'t>>(self, entries: &mut A) -> Read<A::Error> {
        let Some(key) = entries.next_key_seed(Key)? else {
            return Ok(Err(self.mismatch("an empty object")));
        };
        let variants = &self
            .shape
            .compound()
            .expect("the shape is an enum")
            .variants;
        let found = Names(variants.iter().map(|it| &it.name)).find(&key).index();
        let Some(index) = found.filter(|&at| !variants[at].fields.is_empty()) else {
            entries.next_value::<IgnoredAny>()?;
            let but = if found.is_some() {
                ", which has no fields and is written as text"
            } else {
                ""
            };
            return Ok(Err(
                self.mismatch(format_args!("the key {}{but}", quoted(&key)))
            ));
        };
        let Self {
            document, shape, ..
        } = self;
        let read = if variants[index].is_positional() && variants[index].fields.len() == 1 {
            document.wrapped(shape, index, |field| entries.next_value_seed(field))?
        } else {
            let variant = Some(index);
            entries.next_value_seed(Expecting {
                document,
                shape,
                variant,
            })?
        };
        fit!(read.map_err(|fault| fault.inside(Step(&key))));
        Ok(match entries.next_entry::<IgnoredAny, IgnoredAny>()? {
            Some(_) => Err(Fault::expected(shape, "an object with several keys")),
            None => Ok(()),
        })
    }
}

impl<'t> DeserializeSeed<'t> for Expecting<'_, '_, '_> {
    type Value = Converted<()>;

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, reader: D) -> Read<D::Error> {
        match self.shape.family() {
            Some(Family::Option) => reader.deserialize_option(self),
            _ => reader.deserialize_any(self),
        }
    }
}

impl<'t> Visitor<'t> for Expecting<'_, '_, '_> {
    type Value = Converted<()>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_none<E: de::Error>(self) -> Read<E> {
        let made = self.document.decoder.out.assemble(self.shape, 0);
        self.document.unless_stopped(made)
    }

    fn visit_some<D: Deserializer<'t>>(self, reader: D) -> Read<D::Error> {
        cancellation::grow_stack(|| {
            self.document
                .wrapped(self.shape, 1, |it| it.deserialize(reader))
        })
    }

    fn visit_unit<E: de::Error>(self) -> Read<E> {
        self.atom(Atom::Null)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Read<E> {
        self.atom(Atom::Bool(truth))
    }

    fn visit_i64<E: de::Error>(self, int: i64) -> Read<E> {
        self.atom(Atom::Int(int))
    }

    fn visit_u64<E: de::Error>(self, int: u64) -> Read<E> {
        self.atom(i64::try_from(int).map_or(Atom::Float(int as f64), Atom::Int))
    }

    fn visit_f64<E: de::Error>(self, float: f64) -> Read<E> {
        self.atom(Atom::Float(float))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Read<E> {
        self.atom(Atom::String(text))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut items: A) -> Read<A::Error> {
        let read = self.nested(Token::List, |it| it.array(&mut items))?;
        while read.is_err() && items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(read)
    }

    fn visit_map<A: MapAccess<'t>>(self, mut entries: A) -> Read<A::Error> {
        let read = self.nested(Token::Object, |it| it.object(&mut entries))?;
        while read.is_err() && entries.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(read)
    }
}
