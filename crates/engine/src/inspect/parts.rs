//! The parts of a value, one level down and a page at a time, for a person to open in turn.
//!
//! ```text
//! Some(Point { x: 1, y: 2 })      0: Point { x: 1, y: 2 }
//! ["a": 1, "b": 2]                "a": 1      "b": 2
//! a closure                       the variables that it has captured
//! a `dyn`                         the parts of the value inside it
//! a long string                   pieces of its text
//! ```
//!
//! Nothing is followed until it is asked for, so neither the size of a value nor a cycle matters.

use std::ops::Range;

use mir::FuncId;
use monomorph::debug_info::Meaning;
use runtime::Object;
use types::Ty;

use super::library::Texts;
use super::object::{Entry, Key};
use super::preview::MAX_LEN;
use super::reader::{Reader, Reference, Role, Word, pick};

/// About how many bytes of a long string make one part.
const PIECE_LEN: usize = 100;

#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) ty: Ty,
    pub(crate) words: Vec<Word>,
}

pub(crate) enum Part {
    Value(Value),
    /// A piece of a string, as a literal.
    Text(String),
}

#[derive(Default)]
pub(crate) struct Parts {
    /// Those that were asked for, with their names.
    pub(crate) page: Vec<(String, Part)>,
    pub(crate) count: usize,
    /// Whether they are elements rather than fields.
    pub(crate) is_indexed: bool,
}

impl Reader<'_> {
    /// The value of a variable, which may be in a cell.
    pub(crate) fn load(&self, meaning: &Meaning, words: &[Word]) -> Value {
        let cell = reference(words, Role::Unknown).filter(|_| matches!(meaning, Meaning::Cell(_)));
        let slots = cell.and_then(|cell| self.record(&cell));
        Value {
            ty: meaning.ty().clone(),
            words: slots.map_or_else(|| words.to_vec(), |(_, slots)| slots),
        }
    }

    /// The whole text of a value, if it is a string.
    pub(crate) fn string(&self, value: &Value) -> Option<&str> {
        let object = reference(&value.words, Role::Unknown).filter(|_| value.ty == Ty::String)?;
        self.object(&object).0.text()
    }

    pub(crate) fn parts(&mut self, value: &Value, range: Range<usize>, texts: &mut Texts) -> Parts {
        let Value { ty, words } = value;
        match (ty, &words[..]) {
            (Ty::Range, _) => None,
            (Ty::Fn(_), &[function, environment]) => {
                let captures = self.unpack(FuncId(function.bits as u32), environment);
                captures.map(|captures| fields(captures, range))
            }
            (Ty::Dyn(..), &[function, environment]) => {
                let inner = self.unpack(FuncId(function.bits as u32), environment);
                let inner = inner.and_then(|mut inner| inner.pop());
                inner.map(|(_, inner)| self.parts(&inner, range, texts))
            }
            _ => match (
                self.inline_variant(ty, words),
                reference(words, Role::Value(ty.clone())),
            ) {
                (None, Some(object)) if !self.has_fields(&object) => {
                    self.elements(&object, range, texts)
                }
                _ => self.fields_of(value).map(|it| fields(it, range)),
            },
        }
        .unwrap_or_default()
    }

    pub(super) fn is_dyn(&self, function: FuncId) -> bool {
        matches!(self.packed_parts(function).as_deref(), Some([(None, _)]))
    }

    /// The fields of a tuple, a struct or a variant.
    pub(super) fn fields_of(&mut self, value: &Value) -> Option<Vec<(String, Value)>> {
        let (variant, words) = match self.inline_variant(&value.ty, &value.words) {
            Some(variant) => (variant, value.words.clone()),
            None => self.record(&reference(&value.words, Role::Unknown)?)?,
        };
        let mut names = self.notation(&value.ty, variant).field_names.into_iter();
        let field = |(at, (ty, places)): (usize, (Ty, Vec<usize>))| {
            let words = pick(&words, &places)?;
            Some((
                names.next().unwrap_or_else(|| at.to_string()),
                Value { ty, words },
            ))
        };
        let fields = self.representations.fields(self.db, &value.ty, variant)?;
        fields.into_iter().enumerate().map(field).collect()
    }

    /// The types of what a generator keeps are lost when it is lowered, so its record shows none.
    fn has_fields(&mut self, object: &Reference) -> bool {
        matches!(self.object(object).0, Object::Record { .. })
            && self.generator_of(object).is_none()
            && self.library_printer(object).is_none()
            && self.library_entries(object, 0..0).is_none()
    }

    /// What the second word of a closure or a `dyn` holds.
    fn unpack(&mut self, function: FuncId, environment: Word) -> Option<Vec<(String, Value)>> {
        let parts = self.packed_parts(function)?;
        let words = match self.is_packed(&parts) {
            true => self.record(&reference(&[environment], Role::Unknown)?)?.1,
            false => vec![environment],
        };
        let mut rest = &words[..];
        let unpacked = parts.into_iter().map(|(name, meaning)| {
            let words = rest.split_off(..self.scalars(&meaning).len())?;
            Some((name.unwrap_or_default(), self.load(&meaning, words)))
        });
        unpacked.collect()
    }

    fn elements(
        &mut self,
        object: &Reference,
        range: Range<usize>,
        texts: &mut Texts,
    ) -> Option<Parts> {
        let (entries, omitted) = match self.object(object).0 {
            Object::String(text) => return text.chars().nth(MAX_LEN).map(|_| pieces(text, range)),
            Object::Opaque(_) => return None,
            Object::Record { .. } => self.library_entries(object, range)?,
            Object::Bytes(_) | Object::List { .. } | Object::Map { .. } => {
                self.entries_in(object, range)
            }
        };
        let count = entries.len() + omitted;
        let part = |entry: Entry| {
            let (meaning, words) = entry.typed?;
            let name = match entry.key {
                Key::Name(name) => name,
                Key::Index(index) => format!("[{index}]"),
                Key::Value(key) => self.preview_pieces(&key, texts).0,
            };
            Some((name, Part::Value(self.load(&meaning, &words))))
        };
        Some(Parts {
            page: entries.into_iter().filter_map(part).collect(),
            count,
            is_indexed: true,
        })
    }
}

fn reference(words: &[Word], role: Role) -> Option<Reference> {
    let word = words.first()?.object()?;
    Some(Reference { word, role })
}

fn fields(all: Vec<(String, Value)>, range: Range<usize>) -> Parts {
    let count = all.len();
    let page = all.into_iter().take(range.end).skip(range.start);
    Parts {
        page: page.map(|(name, it)| (name, Part::Value(it))).collect(),
        count,
        is_indexed: false,
    }
}

/// Each is named by its range of bytes.
fn pieces(text: &str, range: Range<usize>) -> Parts {
    let count = text.len().div_ceil(PIECE_LEN);
    let piece = |index: usize| {
        let [start, end] = [index, index + 1].map(|it| text.floor_char_boundary(it * PIECE_LEN));
        let literal = format!("{:?}", &text[start..end]);
        (format!("[{start}..{end}]"), Part::Text(literal))
    };
    Parts {
        page: (range.start..range.end.min(count)).map(piece).collect(),
        count,
        is_indexed: true,
    }
}
