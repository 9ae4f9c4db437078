//! Describes how a type is flattened, for code that reads and makes its values at run time.

use hir::{Expr, FunctionId, Literal, UnaryOp, Value};
use mir::schema::{Compound, Family, Field, FieldDefault, Kind, Schema, Shape, Storage, Variant};
use rustc_hash::FxHashMap;
use types::{Args, LibraryData, MAX_TYPE_SIZE, Ty};

use crate::context::Context;
use crate::repr::Form;

/// A type that holds itself at ever larger types has no end of parts.
pub(crate) const MAX_SHAPES: usize = 2_000;

pub(crate) struct Described {
    pub(crate) schema: Schema,
    /// The type of each shape.
    pub(crate) types: Vec<Ty>,
    /// The function behind each computed default, with the arguments of the type that has the field.
    pub(crate) defaults: Vec<(FunctionId, Args)>,
}

/// How much of a value a schema describes.
#[derive(Clone, Copy, Default, PartialEq)]
enum Depth {
    /// What a program may see.
    #[default]
    Public,
    /// Also a range, and the fields that are the library's secret. So only an opaque type is sealed.
    /// A `dyn` and an `Iter` refer to code, and are described as functions.
    Full,
}

#[derive(Default)]
struct Numbering {
    depth: Depth,
    types: Vec<Ty>,
    indexes: FxHashMap<Ty, usize>,
    defaults: Vec<(FunctionId, Args)>,
}

impl Context<'_> {
    /// It gives `None` for a type that has too many parts.
    pub(crate) fn describe(&mut self, root: &Ty) -> Option<Described> {
        self.describe_to(Depth::Public, root)
    }

    pub(crate) fn describe_in_full(&mut self, root: &Ty) -> Option<Described> {
        self.describe_to(Depth::Full, root)
    }

    fn describe_to(&mut self, depth: Depth, root: &Ty) -> Option<Described> {
        let mut numbering = Numbering {
            depth,
            ..Numbering::default()
        };
        numbering.index(root);
        let mut shapes = Vec::new();
        while let Some(ty) = numbering.types.get(shapes.len()).cloned() {
            if shapes.len() == MAX_SHAPES || ty.size() > MAX_TYPE_SIZE {
                return None;
            }
            let (name, width) = (self.db.display(&ty, &[]), self.scalars(&ty).len());
            cancellation::spend(size_of::<Shape>() + name.len());
            shapes.push(Shape {
                name,
                width,
                kind: self.kind(&ty, &mut numbering),
            });
        }
        Some(Described {
            schema: Schema { shapes },
            types: numbering.types,
            defaults: numbering.defaults,
        })
    }

    fn kind(&mut self, ty: &Ty, numbering: &mut Numbering) -> Kind {
        let mut layout = || {
            let layout = self.collection_layout(ty);
            self.layout(layout)
        };
        let mut arg = |at: usize| numbering.index(&ty.args()[at]);
        match ty {
            Ty::Int => Kind::Int,
            Ty::Float => Kind::Float,
            Ty::Bool => Kind::Bool,
            Ty::Char => Kind::Char,
            Ty::String => Kind::String,
            Ty::List(_) => Kind::List {
                layout: layout(),
                element: arg(0),
            },
            Ty::Bytes => Kind::Bytes {
                layout: layout(),
                element: numbering.index(&Ty::Int),
            },
            Ty::Set(_) => Kind::Set {
                layout: layout(),
                element: arg(0),
            },
            Ty::Map(_) => Kind::Map {
                layout: layout(),
                key: arg(0),
                value: arg(1),
            },
            Ty::Fn(args) => {
                let params = (0..args.len() - 1).map(&mut arg).collect();
                Kind::Function {
                    id: self.function_type_id(ty),
                    params,
                    result: arg(args.len() - 1),
                }
            }
            _ => match self.family(ty) {
                Some(family) => Kind::Compound(self.describe_compound(ty, family, numbering)),
                None if numbering.depth == Depth::Full => self.unseal(ty, numbering),
                None => Kind::Sealed,
            },
        }
    }

    fn unseal(&mut self, ty: &Ty, numbering: &mut Numbering) -> Kind {
        match *ty {
            Ty::Adt(adt, _) if self.db.hir[adt].kind == hir::AdtKind::Opaque => Kind::Sealed,
            Ty::Adt(adt, _) if adt != self.db.lang().iter => {
                Kind::Compound(self.describe_compound(ty, Family::Struct, numbering))
            }
            Ty::Range => Kind::Compound(self.describe_compound(ty, Family::Tuple, numbering)),
            _ => Kind::Function {
                id: self.function_type_id(ty),
                params: Vec::new(),
                result: numbering.index(&Ty::UNIT),
            },
        }
    }

    fn function_type_id(&mut self, ty: &Ty) -> u32 {
        let count = self.built.function_types.len() as u32;
        *self.built.function_types.entry(ty.clone()).or_insert(count)
    }

    fn family(&self, ty: &Ty) -> Option<Family> {
        let &Ty::Adt(adt, _) = ty else {
            return matches!(ty, Ty::Tuple(_)).then_some(Family::Tuple);
        };
        Some(match self.db.library_data(adt) {
            Some(LibraryData::Json) => Family::Json,
            Some(LibraryData::Deque) => Family::Deque,
            Some(LibraryData::Date) => Family::Date,
            Some(LibraryData::DateTime) => Family::DateTime,
            None if self.db.hides_structure(adt) => return None,
            None if adt == self.db.lang().option => Family::Option,
            None if self.db.hir[adt].kind == hir::AdtKind::Enum => Family::Enum,
            None => Family::Struct,
        })
    }

    fn describe_compound(
        &mut self,
        ty: &Ty,
        family: Family,
        numbering: &mut Numbering,
    ) -> Compound {
        let compound = self.compound(ty);
        let mut variants = Vec::new();
        for (index, variant) in compound.variants.iter().enumerate() {
            cancellation::spend(size_of::<Variant>() + variant.fields.len() * size_of::<Field>());
            let declared = self.declared_variant(ty, index);
            let fields = variant.fields.iter().enumerate().map(|(at, field)| {
                let declared = declared.map(|it| &it.fields[at]);
                let default = declared.and_then(|it| it.default).map(|function| {
                    let literal = self.literal_default(function, &field.ty);
                    literal.unwrap_or_else(|| numbering.computed_default(function, ty))
                });
                Field {
                    name: declared.map_or_else(|| at.to_string().into(), |it| it.name.clone()),
                    shape: numbering.index(&field.ty),
                    places: field.places.clone(),
                    default,
                    docs: None,
                }
            });
            variants.push(Variant {
                name: declared.map(|it| it.name.clone()).unwrap_or_default(),
                fields: fields.collect(),
            });
        }
        let storage = match &compound.form {
            Form::Inline { .. } => Storage::Inline,
            Form::Nullable => Storage::Nullable,
            Form::Boxed { layouts, .. } => Storage::Boxed(layouts.clone()),
        };
        Compound {
            family,
            storage,
            variants,
            docs: None,
        }
    }

    /// The type is tested too, because a literal may be converted, as to a `dyn`.
    fn literal_default(&self, function: FunctionId, ty: &Ty) -> Option<FieldDefault> {
        use FieldDefault::{Empty, Word};
        let body = self.db.hir.body(hir::BodyId::Function(function));
        Some(match (&body.db[body.root], ty) {
            (&Expr::Literal(Literal::Int(int)), Ty::Int) => Word(int as u64),
            (Expr::Literal(Literal::Float(float)), Ty::Float) => Word(float.to_bits()),
            (&Expr::Literal(Literal::Bool(truth)), Ty::Bool) => Word(truth.into()),
            (&Expr::Literal(Literal::Char(letter)), Ty::Char) => Word(letter.into()),
            (Expr::Literal(Literal::String(text)), Ty::String) => {
                FieldDefault::String(text.clone())
            }
            (
                &Expr::Unary {
                    op: UnaryOp::Neg,
                    expr,
                },
                _,
            ) => match (&body.db[expr], ty) {
                (Expr::Literal(Literal::Int(int)), Ty::Int) => Word(int.checked_neg()? as u64),
                (Expr::Literal(Literal::Float(float)), Ty::Float) => Word((-float).to_bits()),
                _ => return None,
            },
            (Expr::List(items), Ty::List(_)) if items.is_empty() => Empty,
            (Expr::Map(entries), Ty::Map(_)) if entries.is_empty() => Empty,
            (
                Expr::VariableRef {
                    def: Value::Variant(variant),
                    ..
                },
                Ty::Adt(..),
            ) => FieldDefault::Variant(variant.index as usize),
            _ => return None,
        })
    }
}

impl Numbering {
    fn index(&mut self, ty: &Ty) -> usize {
        *self.indexes.entry(ty.clone()).or_insert_with(|| {
            self.types.push(ty.clone());
            self.types.len() - 1
        })
    }

    fn computed_default(&mut self, function: FunctionId, owner: &Ty) -> FieldDefault {
        let args = owner.args().iter().cloned().collect();
        self.defaults.push((function, args));
        FieldDefault::Computed(self.defaults.len() as u32 - 1)
    }
}
