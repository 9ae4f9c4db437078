//! Finds the references among the words of a variable, a record, an element or an entry.
//!
//! The two programs of a reload number their layouts differently, so this goes by the variable's schema.
//! That also tells a function from other values, which a layout does not.

use mir::schema::{Kind, Schema, Storage};
use smallvec::SmallVec;

use crate::Obj;

/// The values in a row of words: the shape of each, and where each of its words is.
pub(super) type Parts = SmallVec<[(usize, SmallVec<[u32; 2]>); 8]>;

/// A word of a row that refers to an object, or is the first of a function.
pub(super) struct Reference {
    pub(super) place: usize,
    pub(super) shape: usize,
}

/// Values of these shapes, whose words come one after another.
pub(super) fn parts_in_a_row(schema: &Schema, shapes: &[usize]) -> Parts {
    let mut places = 0..;
    let parts = shapes.iter().map(|&shape| {
        let width = schema.shapes[shape].width;
        (shape, places.by_ref().take(width).collect())
    });
    parts.collect()
}

/// The parts of each row of an object of this shape.
pub(super) fn parts_of(schema: &Schema, shape: usize, object: Obj<'_>) -> Parts {
    match schema.shapes[shape].kind {
        Kind::List { element, .. } | Kind::Set { element, .. } => {
            parts_in_a_row(schema, &[element])
        }
        Kind::Map { key, value, .. } => parts_in_a_row(schema, &[key, value]),
        Kind::Compound(ref compound) => {
            let fields = compound.variants[object.tag() as usize].fields.iter();
            fields.map(|it| (it.shape, it.places.clone())).collect()
        }
        _ => Parts::new(),
    }
}

/// Those that are null are left out, and so are the words of variants that the row does not hold.
pub(super) fn references(schema: &Schema, row: &[u64], parts: &Parts) -> SmallVec<[Reference; 8]> {
    let (mut found, mut pending) = (SmallVec::new(), parts.clone());
    while let Some((shape, places)) = pending.pop() {
        let Some(place) = places.first().map(|&at| at as usize) else {
            continue;
        };
        match &schema.shapes[shape].kind {
            Kind::Int | Kind::Float | Kind::Bool | Kind::Char => {}
            Kind::Function { .. } => found.push(Reference { place, shape }),
            Kind::Compound(compound) if compound.storage == Storage::Inline => {
                let variant = match &compound.variants[..] {
                    [only] => only,
                    variants => &variants[row[place] as usize],
                };
                for field in &variant.fields {
                    let field_places = field.places.iter().map(|&at| places[at as usize]);
                    pending.push((field.shape, field_places.collect()));
                }
            }
            _ if row[place] == 0 => {}
            Kind::Compound(option) if option.storage == Storage::Nullable => {
                pending.push((option.variants[1].fields[0].shape, places));
            }
            _ => found.push(Reference { place, shape }),
        }
    }
    found
}
