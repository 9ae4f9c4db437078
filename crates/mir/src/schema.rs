//! Types described at run time, for code that reads and makes values of any type. This is reflection.
//!
//! Words carry no tags, so `json::decode` and an embedder are each handed a [`Schema`] that says what
//! the words of one type mean. That of `List<Point>`, given `struct Point { x: Int, y: Int = 0 }`, is:
//!
//! ```text
//! 0  List<Point>   a list of shape 1
//! 1  Point         a record: `x` of shape 2 in slot 0, and `y` of shape 2 in slot 1, by default 0
//! 2  Int
//! ```

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::LayoutId;

/// One type and every type inside it, which refer to each other by their index here.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Schema {
    /// The first is that of the type itself.
    pub shapes: Vec<Shape>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The type as a program writes it.
    pub name: String,
    /// The number of words in a value.
    pub width: usize,
    pub kind: Kind,
}

#[derive(Debug, PartialEq, Eq, Hash)]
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
        /// Within one program, two function types are the same exactly if this is.
        id: u32,
        params: Vec<usize>,
        result: usize,
    },
    Compound(Compound),
    /// An opaque type, a range, a `dyn`, or a type whose fields are the library's secret.
    Sealed,
}

/// A tuple, a struct or an enum. Only an enum has other than one variant.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Compound {
    pub family: Family,
    pub storage: Storage,
    pub variants: Vec<Variant>,
    /// Its `##` comment, if the schema is one of options.
    pub docs: Option<String>,
}

/// What a compound stands for as data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Tuple,
    Struct,
    Option,
    Enum,
    /// An enum whose variants are the kinds of JSON value.
    Json,
    /// A sequence. Its fields are a ring of `Option`s, the index of the front and the length.
    Deque,
    /// Text in ISO 8601.
    Date,
    DateTime,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// An enum's first word is its tag, and the words that a variant does not use are zero.
    Inline,
    /// `None` is null.
    Nullable,
    /// A record, with one layout for each variant.
    Boxed(Vec<LayoutId>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub name: SmolStr,
    pub fields: Vec<Field>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// A positional field is named by its number.
    pub name: SmolStr,
    pub shape: usize,
    /// Where each of its words is, among the value's words or the record's slots.
    pub places: SmallVec<[u32; 2]>,
    pub default: Option<FieldDefault>,
    /// Its `##` comment, if the schema is one of options.
    pub docs: Option<String>,
}

/// A default, which is spelled out if that can be done without running it.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum FieldDefault {
    /// A number, a `Bool` or a `Char`.
    Word(u64),
    String(SmolStr),
    /// A new list or map with nothing in it.
    Empty,
    /// A variant with no fields, such as `None`.
    Variant(usize),
    /// Any other expression. These are numbered from 0 in each schema.
    Computed(u32),
}

impl Schema {
    /// The shape inside an `Option`, or else the shape itself.
    pub fn without_option<'a>(&'a self, shape: &'a Shape) -> &'a Shape {
        match shape.compound() {
            Some(it) if it.family == Family::Option => &self.shapes[it.variants[1].fields[0].shape],
            _ => shape,
        }
    }

    /// The shape of what a list, a set, `Bytes` or a `Deque` holds.
    pub fn element(&self, shape: &Shape) -> Option<&Shape> {
        match &shape.kind {
            Kind::List { element, .. }
            | Kind::Set { element, .. }
            | Kind::Bytes { element, .. } => Some(&self.shapes[*element]),
            Kind::Compound(deque) if deque.family == Family::Deque => {
                let ring = &self.shapes[deque.variants[0].fields[0].shape];
                Some(self.without_option(self.element(ring)?))
            }
            _ => None,
        }
    }
}

impl Shape {
    #[inline]
    pub fn compound(&self) -> Option<&Compound> {
        match &self.kind {
            Kind::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    #[inline]
    pub fn family(&self) -> Option<Family> {
        self.compound().map(|compound| compound.family)
    }

    /// Whether it is an enum of the program's kind, none of whose variants has fields.
    pub fn is_plain_enum(&self) -> bool {
        self.compound().is_some_and(|it| {
            it.family == Family::Enum && it.variants.iter().all(|it| it.fields.is_empty())
        })
    }

    /// Whether each of its values is one piece of text, such as fits a cell of a table.
    pub fn is_single(&self) -> bool {
        use Kind::{Bool, Char, Float, Int, String};
        matches!(self.kind, Int | Float | Bool | Char | String)
            || matches!(self.family(), Some(Family::Date | Family::DateTime))
            || self.is_plain_enum()
    }
}

impl Variant {
    /// Whether it has fields, which go by their number.
    pub fn is_positional(&self) -> bool {
        self.fields.first().is_some_and(|field| field.name == "0")
    }
}
