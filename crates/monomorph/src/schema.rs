//! How types are flattened, written out for an embedder that reads and makes values.

use mir::LayoutId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;
use types::{MAX_TYPE_SIZE, Ty};

use crate::context::Context;
use crate::repr::Form;

/// A type that holds itself at ever larger types has no end of parts.
const MAX_SHAPES: usize = 2_000;

/// One type and every type inside it, which refer to each other by their index here.
#[derive(Debug)]
pub struct Schema {
    /// The first is that of the type itself.
    pub shapes: Vec<Shape>,
}

#[derive(Debug)]
pub struct Shape {
    /// The type as a program writes it.
    pub name: String,
    /// The number of words in a value.
    pub width: usize,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Int,
    Float,
    Bool,
    Char,
    String,
    List {
        layout: LayoutId,
        element: usize,
    },
    /// Its element is an `Int`, which must fit in a byte.
    Bytes {
        layout: LayoutId,
        element: usize,
    },
    Set {
        layout: LayoutId,
        element: usize,
    },
    Map {
        layout: LayoutId,
        key: usize,
        value: usize,
    },
    Function {
        params: Vec<usize>,
        result: usize,
    },
    Compound(Compound),
    /// An opaque type, a range, a `dyn`, or a type whose fields are the library's secret.
    Sealed,
}

/// A tuple, a struct or an enum. Only an enum has other than one variant.
#[derive(Debug)]
pub struct Compound {
    pub family: Family,
    pub storage: Storage,
    pub variants: Vec<Variant>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Tuple,
    Struct,
    Option,
    Enum,
}

#[derive(Debug)]
pub enum Storage {
    /// An enum's first word is its tag, and the words that a variant does not use are zero.
    Inline,
    /// `None` is null.
    Nullable,
    /// A record, with one layout for each variant.
    Boxed(Vec<LayoutId>),
}

#[derive(Debug)]
pub struct Variant {
    pub name: SmolStr,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    /// A positional field is named by its number.
    pub name: SmolStr,
    pub shape: usize,
    /// Where each of its words is, among the value's words or the record's slots.
    pub places: SmallVec<[u32; 2]>,
}

#[derive(Default)]
struct Numbering {
    types: Vec<Ty>,
    indexes: FxHashMap<Ty, usize>,
}

impl Context<'_> {
    pub(crate) fn schema(&mut self, root: &Ty) -> Option<Schema> {
        let mut numbering = Numbering::default();
        numbering.index(root);
        let mut shapes = Vec::new();
        while let Some(ty) = numbering.types.get(shapes.len()).cloned() {
            if shapes.len() == MAX_SHAPES || ty.size() > MAX_TYPE_SIZE {
                return None;
            }
            let (name, width) = (self.db.display(&ty, &[]), self.scalars(&ty).len());
            shapes.push(Shape {
                name,
                width,
                kind: self.kind(&ty, &mut numbering),
            });
        }
        Some(Schema { shapes })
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
                    params,
                    result: arg(args.len() - 1),
                }
            }
            Ty::Tuple(_) => Kind::Compound(self.describe(ty, Family::Tuple, numbering)),
            &Ty::Adt(adt, _) => {
                let family = match self.db.hir[adt].kind {
                    hir::AdtKind::Enum if adt == self.db.lang().option => Family::Option,
                    hir::AdtKind::Enum => Family::Enum,
                    hir::AdtKind::Struct if !self.db.hir.is_library(adt.module.file()) => {
                        Family::Struct
                    }
                    hir::AdtKind::Struct | hir::AdtKind::Opaque => return Kind::Sealed,
                };
                Kind::Compound(self.describe(ty, family, numbering))
            }
            _ => Kind::Sealed,
        }
    }

    fn describe(&mut self, ty: &Ty, family: Family, numbering: &mut Numbering) -> Compound {
        let compound = self.compound(ty);
        let mut variants = Vec::new();
        for (index, variant) in compound.variants.iter().enumerate() {
            let declared = self.declared_variant(ty, index);
            let fields = variant.fields.iter().enumerate().map(|(at, field)| Field {
                name: declared
                    .map_or_else(|| at.to_string().into(), |it| it.fields[at].name.clone()),
                shape: numbering.index(&field.ty),
                places: field.places.clone(),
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
        }
    }
}

impl Numbering {
    fn index(&mut self, ty: &Ty) -> usize {
        *self.indexes.entry(ty.clone()).or_insert_with(|| {
            self.types.push(ty.clone());
            self.types.len() - 1
        })
    }
}
