//! JSON text into a value of any type.
//!
//! serde_json calls a visitor for each value that it meets, and the [`Expecting`] that it calls knows
//! the shape. An object's keys may come in any order, so the values wait on the writer's stack until it
//! closes. For `{"y": 2, "x": 1}` as a `Point`:
//!
//! ```text
//! 2 1   →   2 1 1 2   →   point
//! ```
//!
//! A value that does not fit does not end the reading. It may be that of `"Name"`, which a later `"name"`
//! overrules. So a visitor succeeds with a [`Fault`], and fails only if the text is no JSON.

use std::borrow::Cow;
use std::{fmt, io};

use mir::schema::{Family, Kind, Shape, Variant};
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use smallvec::SmallVec;

use crate::data::{Converted, Decoder, Fault, Found, MAX_DEPTH, Names, quoted};
use crate::natives::mark_len;
use crate::{Cx, List, Outcome, StopFlag};

/// We poll between tokens, but one token of so large a document may take long by itself, and so may
/// skipping a value. It is read as a stream, which is slower but polls as it goes.
const HUGE_DOCUMENT_BYTES: usize = 64 << 20;

/// The variants of `Json`, in the order of their declaration.
#[derive(Clone, Copy)]
enum Token {
    Null,
    Bool,
    Int,
    Float,
    String,
    List,
    Object,
}

/// A value with no parts, as serde_json found it.
#[derive(Clone, Copy)]
enum Atom<'t> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(&'t str),
}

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

/// What an object has given for a field.
struct Given<'t> {
    key: Cow<'t, str>,
    is_exact: bool,
    /// Where its words are on the stack.
    start: Converted<usize>,
}

/// The outer error is serde_json's, and ends the reading.
type Read<E> = Result<Converted<()>, E>;

/// Like `?`, for the inner result of a [`Read`].
macro_rules! fit {
    ($converted:expr) => {
        match $converted {
            Ok(value) => value,
            Err(fault) => return Ok(Err(fault)),
        }
    };
}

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

    fn record<'t, A: MapAccess<'t>>(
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

/// Reads a key, which is borrowed from the text unless it has an escape.
struct Key;

impl<'t> DeserializeSeed<'t> for Key {
    type Value = Cow<'t, str>;

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_str(self)
    }
}

impl<'t> Visitor<'t> for Key {
    type Value = Cow<'t, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, key: &'t str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_owned().into())
    }
}

/// A key as a step of a path: `.name`, or `["first name"]`.
struct Step<'t>(&'t str);

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = quoted(self.0);
        let bare = quoted.trim_matches('"');
        match !bare.is_empty() && bare.chars().all(|c| c.is_alphanumeric() || c == '_') {
            true => write!(f, ".{bare}"),
            false => write!(f, "[{quoted}]"),
        }
    }
}

impl Atom<'_> {
    fn token(self) -> Token {
        match self {
            Self::Null => Token::Null,
            Self::Bool(_) => Token::Bool,
            Self::Int(_) => Token::Int,
            Self::Float(_) => Token::Float,
            Self::String(_) => Token::String,
        }
    }
}

impl fmt::Display for Atom<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::String(text) => write!(f, "the text {}", quoted(text)),
        }
    }
}
