//! A value whose parts are still arriving. They wait outside the writer until it is whole.
//!
//! A tagged enum arrives as a struct whose first field names the variant. With `{"type": "Move",
//! "x": 1}` the tag is text, and the variant's fields follow. With `{"type": Move, "data": {"x": 1}}`
//! it is a variant, and one field holds them all.

use mir::schema::{Family, Kind, Shape};
use serde::ser::{self, Serialize};

use super::{ValueSerializer, words_of, words_of_variant};
use crate::convert::{Converted, Fault};
use crate::serde_bridge::names::find_in_script;
use crate::serde_bridge::trace::{Word, only_word};
use crate::serde_bridge::{field_not_given, is_named, mismatch, no_field, only_field};

pub(super) struct Parts<'t, 'a> {
    serializer: ValueSerializer<'t, 'a>,
    form: Form<'t>,
    count: usize,
    /// The name of the next field, if that has come as the key of a map.
    name: Option<Word>,
}

enum Form<'t> {
    Fields(Fields<'t>),
    /// The variant at this index holds one struct, which has these fields.
    Holding(usize, Fields<'t>),
    BeforeTag,
    /// An adjacent tag has named the variant at this index, whose words its content gives.
    Content(usize, Option<Vec<u64>>),
    /// Its reference is the writer's last word.
    Collection {
        parts: [&'t Shape; 2],
        key: Option<Vec<u64>>,
    },
}

/// The words of each field of a variant, once they have come.
struct Fields<'t> {
    shape: &'t Shape,
    index: usize,
    words: Vec<Option<Vec<u64>>>,
}

impl<'t, 'a> Parts<'t, 'a> {
    pub(super) fn of_variant(serializer: ValueSerializer<'t, 'a>, index: usize) -> Self {
        let fields = Fields::new(serializer.shape, index);
        Self::new(serializer, Form::Fields(fields))
    }

    pub(super) fn before_tag(serializer: ValueSerializer<'t, 'a>) -> Self {
        Self::new(serializer, Form::BeforeTag)
    }

    pub(super) fn of_collection(serializer: ValueSerializer<'t, 'a>) -> Converted<Self> {
        let parts = serializer.out.begin(serializer.shape)?;
        Ok(Self::new(serializer, Form::Collection { parts, key: None }))
    }

    fn new(serializer: ValueSerializer<'t, 'a>, form: Form<'t>) -> Self {
        Self {
            serializer,
            form,
            count: 0,
            name: None,
        }
    }

    pub(super) fn with(mut self, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        self.add(None, value)?;
        self.finish()
    }

    /// Adds the field of this name, or else the next field or element.
    fn add(&mut self, name: Option<&str>, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        let position = self.count;
        self.count += 1;
        let ValueSerializer {
            out, shape, depth, ..
        } = &mut self.serializer;
        match &mut self.form {
            Form::Fields(fields) | Form::Holding(_, fields) => match name {
                Some(name) => fields.add(&mut self.serializer, name, value),
                None => fields.add(&mut self.serializer, &position.to_string(), value),
            },
            Form::BeforeTag => {
                self.form = self.after_tag(name.unwrap_or_default(), value)?;
                Ok(())
            }
            Form::Content(index, words) => {
                *words = Some(words_of_variant(out, shape, *index, *depth, value)?);
                Ok(())
            }
            Form::Collection { parts, key } => {
                let words = words_of(out, parts[1], *depth, value);
                let words = words.map_err(|fault| fault.inside(format_args!("[{position}]")))?;
                let key = match shape.kind {
                    Kind::Map { .. } => key.take().ok_or_else(no_key)?,
                    _ => Vec::new(),
                };
                out.words.extend(key.into_iter().chain(words));
                out.add(shape)
            }
        }
    }

    fn after_tag(&self, name: &str, value: &(impl Serialize + ?Sized)) -> Converted<Form<'t>> {
        let ValueSerializer {
            out,
            shape,
            is_tagged,
            ..
        } = &self.serializer;
        // What an untagged variant starts with is no tag, even if it spells a variant.
        let is_tag = |word: &Word| match word {
            Word::Text(_) => !self.may_be_field(name) && !self.may_be_map(),
            Word::Variant { of, .. } => !self.may_be_field(name) || is_named(shape, of),
        };
        let tag = only_word(value).filter(is_tag);
        let tag = tag.ok_or_else(|| mismatch(shape, "a struct"))?;
        let index = self.serializer.variant_index(tag.as_str())?;
        is_tagged.set(true);
        Ok(match (tag, only_field(out.schema, shape, index)) {
            (Word::Variant { .. }, _) => Form::Content(index, None),
            (Word::Text(_), Some(held)) if held.family() == Some(Family::Struct) => {
                Form::Holding(index, Fields::new(held, 0))
            }
            (Word::Text(_), _) => Form::Fields(Fields::new(shape, index)),
        })
    }

    fn may_be_field(&self, name: &str) -> bool {
        self.held_by_variants().enumerate().any(|(index, held)| {
            let fields = match held {
                Some(held) if held.family() == Some(Family::Struct) => declared(held, 0),
                _ => declared(self.serializer.shape, index),
            };
            fields.iter().any(|field| field.name == name)
        })
    }

    fn may_be_map(&self) -> bool {
        (self.held_by_variants().flatten()).any(|held| matches!(held.kind, Kind::Map { .. }))
    }

    /// For each variant, the shape of its one positional field if it has just that.
    fn held_by_variants(&self) -> impl Iterator<Item = Option<&Shape>> {
        let ValueSerializer { out, shape, .. } = &self.serializer;
        let count = shape.compound().map_or(0, |it| it.variants.len());
        (0..count).map(|index| only_field(out.schema, shape, index))
    }

    pub(super) fn finish(mut self) -> Converted<()> {
        let shape = self.serializer.shape;
        match self.form {
            Form::Fields(fields) => fields.finish(&mut self.serializer),
            Form::Holding(index, fields) => {
                fields.finish(&mut self.serializer)?;
                self.serializer.out.assemble(shape, index)
            }
            Form::BeforeTag => Err(mismatch(shape, "a struct")),
            Form::Content(index, None) => Fields::new(shape, index).finish(&mut self.serializer),
            Form::Content(_, Some(words)) => {
                self.serializer.out.words.extend(words);
                Ok(())
            }
            Form::Collection { .. } => self.serializer.out.end(shape),
        }
    }
}

impl<'t> Fields<'t> {
    fn new(shape: &'t Shape, index: usize) -> Self {
        let words = vec![None; declared(shape, index).len()];
        Self {
            shape,
            index,
            words,
        }
    }

    fn add(
        &mut self,
        ValueSerializer { out, depth, .. }: &mut ValueSerializer<'_, '_>,
        name: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Converted<()> {
        let declared = declared(self.shape, self.index);
        let at = find_in_script(declared.iter().map(|it| it.name.as_str()), name)
            // A key of a flattened map may only look like a field that has come already.
            .filter(|&at| self.words[at].is_none() || declared[at].name == name)
            .ok_or_else(|| no_field(self.shape, name))?;
        let words = words_of(out, out.shape(declared[at].shape), *depth, value);
        self.words[at] = Some(match self.shape.family() {
            Some(Family::Option) => words?,
            _ => words.map_err(|fault| fault.inside(format_args!(".{}", declared[at].name)))?,
        });
        Ok(())
    }

    fn finish(self, ValueSerializer { out, .. }: &mut ValueSerializer<'_, '_>) -> Converted<()> {
        for (words, field) in self.words.into_iter().zip(declared(self.shape, self.index)) {
            let field_shape = out.shape(field.shape);
            match words {
                Some(words) => out.words.extend(words),
                // Serde leaves a field out because it is `None`, whatever the script's default is.
                None if field_shape.family() == Some(Family::Option) => {
                    out.assemble(field_shape, 0)?
                }
                None if out.omitted(field)? => {}
                None => {
                    let fault = field_not_given(self.shape, &field.name);
                    return Err(Fault::new(format!(
                        "{fault}; if `skip_serializing_if` leaves it out, declare it with a default"
                    )));
                }
            }
        }
        out.assemble(self.shape, self.index)
    }
}

fn declared(shape: &Shape, variant: usize) -> &[mir::schema::Field] {
    let compound = shape.compound().expect("the shape has fields");
    &compound.variants[variant].fields
}

fn no_key() -> Fault {
    Fault::new("a value has no key")
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($name:ident)?);)*) => {$(
        impl ser::$trait for Parts<'_, '_> {
            type Ok = ();
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Converted<()> {
                self.add(None $(.or(Some($name)))?, value)
            }

            fn end(self) -> Converted<()> {
                self.finish()
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(name);
    SerializeStructVariant::serialize_field(name);
}

impl ser::SerializeMap for Parts<'_, '_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, value: &T) -> Converted<()> {
        let ValueSerializer {
            out, shape, depth, ..
        } = &mut self.serializer;
        match &mut self.form {
            Form::Collection { parts, key } => *key = Some(words_of(out, parts[0], *depth, value)?),
            _ => self.name = Some(only_word(value).ok_or_else(|| mismatch(shape, "a map"))?),
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Converted<()> {
        match (&self.form, self.name.take()) {
            (Form::Collection { .. }, _) => self.add(None, value),
            (_, name) => self.add(Some(name.ok_or_else(no_key)?.as_str()), value),
        }
    }

    fn end(self) -> Converted<()> {
        self.finish()
    }
}
