//! Values that are one piece of text, such as fits a cell, an argument or the key of an object.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::num::IntErrorKind;

use mir::schema::{Family, Kind, Shape};

use super::{Converted, Fault, Names, Value, Writer, quoted};
use crate::natives::time::{from_iso, to_iso};
use crate::piecewise::PIECE_BYTES;

/// A value with no parts.
#[derive(Debug, Clone, PartialEq)]
pub enum Single<'a> {
    Int(i64),
    Float(f64),
    Bool(bool),
    Char(char),
    String(&'a str),
    /// The name of a plain variant, or a date in ISO 8601.
    Name(Cow<'a, str>),
}

impl Single<'_> {
    /// A number, a `Bool` or a `Char`.
    #[inline]
    pub(crate) fn of_word(kind: &Kind, word: u64) -> Option<Self> {
        match kind {
            Kind::Int => Some(Self::Int(word as i64)),
            Kind::Float => Some(Self::Float(f64::from_bits(word))),
            Kind::Bool => Some(Self::Bool(word != 0)),
            Kind::Char => char::from_u32(word as u32).map(Self::Char),
            _ => None,
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn single(self) -> Converted<Option<Single<'a>>> {
        Ok(Some(match &self.shape.kind {
            Kind::String => Single::String(self.text()?),
            Kind::Compound(compound) => match compound.family {
                Family::Enum => match self.uncounted_parts().variant {
                    plain if plain.fields.is_empty() => Single::Name(plain.name.as_str().into()),
                    _ => return Ok(None),
                },
                family @ (Family::Date | Family::DateTime) => {
                    // SAFETY: by the invariant these are the fields of that type.
                    Single::Name(unsafe { to_iso(family, self.parts()?.slots()) }?.into())
                }
                _ => return Ok(None),
            },
            kind => return Ok(Single::of_word(kind, self.word())),
        }))
    }
}

impl Writer<'_> {
    /// Writes the value that a text spells. A number may have a `,` for its point.
    pub fn parse(&mut self, shape: &Shape, text: &str, point: char) -> Converted<()> {
        let mismatch = || Fault::expected(shape, quoted(text));
        match &shape.kind {
            Kind::String => self.text(text),
            // Parsing does not poll, and no real value comes near this length.
            _ if text.len() > PIECE_BYTES => Err(mismatch()),
            Kind::Int => match text.parse::<i64>() {
                Ok(int) => self.word(int as u64),
                Err(error) => Err(match error.kind() {
                    IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                        Fault::expected(shape, format_args!("{}, which is too large", quoted(text)))
                    }
                    _ => mismatch(),
                }),
            },
            Kind::Float => {
                let float = match point {
                    '.' => text.parse::<f64>().ok(),
                    _ if text.contains('.') => None,
                    _ => text.replace(point, ".").parse().ok(),
                };
                self.word(float.ok_or_else(mismatch)?.to_bits())
            }
            // A spreadsheet writes these in capitals.
            Kind::Bool if text.eq_ignore_ascii_case("true") => self.word(1),
            Kind::Bool if text.eq_ignore_ascii_case("false") => self.word(0),
            Kind::Char => self.word(text.parse::<char>().map_err(|_| mismatch())?.into()),
            Kind::Compound(compound) if compound.family == Family::Enum => {
                let names = Names(compound.variants.iter().map(|variant| &variant.name));
                let at = names.find(text).index().ok_or_else(mismatch)?;
                if !compound.variants[at].fields.is_empty() {
                    let found = format_args!("{} without its fields", quoted(text));
                    return Err(Fault::expected(shape, found));
                }
                self.assemble(shape, at)
            }
            Kind::Compound(it) if matches!(it.family, Family::Date | Family::DateTime) => {
                let fields = from_iso(self.allocator.0, it.family, text)?;
                self.words.extend(fields.map_err(|_| mismatch())?);
                self.assemble(shape, 0)
            }
            _ => Err(mismatch()),
        }
    }
}

/// As `print` writes it.
impl Display for Single<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Char(letter) => letter.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}
