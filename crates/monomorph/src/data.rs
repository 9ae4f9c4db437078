//! What the library's functions of `Data` need to know about each type that they are used for.
//!
//! No code is generated to read or write a format. `json::decode<Point>` calls the same native as
//! `json::decode<Int>` does, and only the [`Schema`] in its declaration differs. A format that cannot
//! hold the type is refused here, where the type is known even if the caller is generic.

use std::sync::Arc;

use hir::{Definition, FieldId, VariantId};
use mir::schema::{Family, Kind, Schema};
use mir::{Native, Operand, Scalar};
use types::{Args, FnRef, Ty};

use crate::Words;
use crate::code::{Emitter, Structured, words};
use crate::error::Error;
use crate::schema::Described;
use crate::value_structs::Obstacle;

/// The schema of a native is that of a `List<T>`, so `T` comes second.
const ELEMENT: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Json,
    Csv,
    Options,
}

impl Format {
    fn of(native: Native) -> Option<Self> {
        match native {
            Native::JsonDecode | Native::JsonEncode => Some(Self::Json),
            Native::CsvDecode | Native::CsvOpen | Native::CsvRead | Native::CsvEncode => {
                Some(Self::Csv)
            }
            Native::EnvOptions => Some(Self::Options),
            _ => None,
        }
    }

    fn check(self, schema: &Schema) -> Result<(), Error> {
        match self {
            Self::Json => check_keys(schema),
            Self::Csv => check_flat(schema, "a row of CSV"),
            Self::Options => check_flat(schema, "a set of options"),
        }
    }
}

impl Emitter<'_, '_> {
    /// The schema for a native with these type arguments, if it is one that needs it.
    pub(crate) fn schema_for(&mut self, native: Native, args: &[Ty]) -> Option<Arc<Schema>> {
        let format = Format::of(native)?;
        let mut described = self.describe_list_of(&args[0])?;
        for ty in &described.types {
            self.object_to_value(ty, Obstacle::UsedAsData);
        }
        if let Err(error) = format.check(&described.schema) {
            self.report(error);
        } else if format == Format::Options {
            self.add_docs(&mut described);
        }
        Some(Arc::new(described.schema))
    }

    /// Evaluates the computed default that has this number in the schema, and puts its words in a record.
    pub(crate) fn computed_default(&mut self, function: &FnRef, number: Operand) -> Words {
        let described = self.describe_list_of(&function.args[0]);
        let defaults = described.map(|it| it.defaults).unwrap_or_default();
        let record = [self.local(Scalar::Ref)];
        let cases = (0..defaults.len() as i64).map(|it| vec![it]).collect();
        self.switch(number, cases, |this, at| {
            let Some((default, args)) = defaults.get(at) else {
                return this.unreachable();
            };
            let value = this.default_value(Some(*default), args);
            let made = this.new_record(&value);
            this.set(&record, &[made]);
        });
        words(&record)
    }

    fn describe_list_of(&mut self, ty: &Ty) -> Option<Described> {
        let described = self.ctx.describe(&Ty::List(Args::from_iter([ty.clone()])));
        if described.is_none() {
            let ty = self.ctx.db.display(ty, &[]);
            self.report(Error::TooManyParts { ty });
        }
        described
    }

    /// The comments of a struct of options become its usage.
    fn add_docs(&self, Described { schema, types, .. }: &mut Described) {
        if let (Kind::Compound(compound), &Ty::Adt(adt, _)) =
            (&mut schema.shapes[ELEMENT].kind, &types[ELEMENT])
        {
            let (hir, variant) = (self.ctx.db.hir, VariantId { adt, index: 0 });
            compound.docs = hir.docs(Definition::Adt(adt));
            for (field, index) in compound.variants[0].fields.iter_mut().zip(0..) {
                field.docs = hir.docs(Definition::Field(FieldId { variant, index }));
            }
        }
    }
}

fn check_keys(schema: &Schema) -> Result<(), Error> {
    for shape in &schema.shapes {
        let Kind::Map { key, .. } = shape.kind else {
            continue;
        };
        let key = &schema.shapes[key];
        if !matches!(key.kind, Kind::String | Kind::Int) && !key.is_plain_enum() {
            let (map, key) = (shape.name.clone(), key.name.clone());
            return Err(Error::NotJsonKey { map, key });
        }
    }
    Ok(())
}

fn check_flat(schema: &Schema, role: &'static str) -> Result<(), Error> {
    let shape = &schema.shapes[ELEMENT];
    let error = |field| Error::NotFlat {
        ty: shape.name.clone(),
        role,
        field,
    };
    let compound = shape.compound().filter(|it| it.family == Family::Struct);
    for field in &compound.ok_or_else(|| error(None))?.variants[0].fields {
        let shape = &schema.shapes[field.shape];
        if !schema.without_option(shape).is_single() {
            return Err(error(Some((field.name.clone(), shape.name.clone()))));
        }
    }
    Ok(())
}
