//! Reads the words of a value by its type, up to the references in it.
//!
//! ```text
//! (Bool, Option<Char>, String)     1, 1, 97, 0x7f3a…     (true, Some('a'), ⟨a String⟩)
//! ```
//!
//! A type only chooses the wording. Whether a word is followed depends on its [`Scalar`], which is
//! what the collector goes by too.

use mir::{FuncId, Program, Scalar};
use monomorph::debug_info::{DebugInfo, Environment, Meaning, Placement, Representations};
use runtime::Runtime;
use types::{Db, Ty};

/// Tuples that are nested deeper than this are left out.
const MAX_DEPTH: usize = 16;
/// A type of more parts than this is too long to read.
const MAX_TYPE_SIZE: u32 = 64;

pub(crate) struct Reader<'a> {
    pub(super) db: Db<'a>,
    pub(super) mir: &'a Program,
    pub(super) debug_info: &'a DebugInfo,
    pub(super) runtime: &'a Runtime,
    pub(super) representations: &'a mut Representations,
}

/// If it is a `Ref`, it is null or live in the runtime of every [`Reader`] that is given it.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub(super) bits: u64,
    pub(super) scalar: Scalar,
}

/// A part of a value's text. The caller chooses how to show a reference.
pub(super) enum Piece {
    Text(String),
    Reference(Reference),
}

/// A live object, and what the way to it says that it is.
#[derive(Clone)]
pub(super) struct Reference {
    pub(super) word: u64,
    pub(super) role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    Value(Ty),
    /// The record that holds a captured, mutable variable.
    Cell(Ty),
    /// The record that holds what the closure of this function captured, or the value of its `dyn`.
    Environment(FuncId),
    Unknown,
}

/// How the fields of a variant are written.
pub(super) struct Notation {
    pub(super) name: String,
    /// Empty if the fields go by position.
    pub(super) field_names: Vec<String>,
}

impl Word {
    /// # Safety
    ///
    /// A `Ref` must be null or live for as long as the word is used.
    pub(crate) unsafe fn new(bits: u64, scalar: Scalar) -> Self {
        Self { bits, scalar }
    }

    pub(crate) fn bits(self) -> u64 {
        self.bits
    }

    /// The object that it refers to, if it does.
    pub(crate) fn object(self) -> Option<u64> {
        (self.scalar == Scalar::Ref && self.bits != 0).then_some(self.bits)
    }

    pub(super) fn untyped(self) -> Piece {
        self.with_role(Role::Unknown)
    }

    fn with_role(self, role: Role) -> Piece {
        match (self.scalar, self.bits) {
            (Scalar::Int, bits) => text(bits as i64),
            (Scalar::Float, bits) => text(format!("{:?}", f64::from_bits(bits))),
            (Scalar::Ref, 0) => text("null"),
            (Scalar::Ref, word) => Piece::Reference(Reference { word, role }),
        }
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(
        db: Db<'a>,
        mir: &'a Program,
        debug_info: &'a DebugInfo,
        runtime: &'a Runtime,
        representations: &'a mut Representations,
    ) -> Self {
        Self {
            db,
            mir,
            debug_info,
            runtime,
            representations,
        }
    }

    pub(crate) fn global(&self, global: mir::GlobalId) -> Word {
        // SAFETY: a global is a root, and the runtime is borrowed for as long as its words are read.
        unsafe { Word::new(self.runtime.global(global), self.mir[global].scalar) }
    }

    pub(super) fn read(&mut self, meaning: &Meaning, words: &[Word]) -> Vec<Piece> {
        match (meaning, words) {
            (Meaning::Value(ty), _) => self.value(ty, words, 0),
            (Meaning::Tag(ty), [tag]) => vec![self.tag(ty, *tag)],
            (Meaning::Cell(ty), [cell]) => vec![cell.with_role(Role::Cell(ty.clone()))],
            _ => untyped(words),
        }
    }

    pub(super) fn value(&mut self, ty: &Ty, words: &[Word], depth: usize) -> Vec<Piece> {
        let typed = match depth {
            MAX_DEPTH => Some(vec![text("…")]),
            _ => self.typed(ty, words, depth),
        };
        typed.unwrap_or_else(|| untyped(words))
    }

    /// `None` if the words are no value of the type.
    fn typed(&mut self, ty: &Ty, words: &[Word], depth: usize) -> Option<Vec<Piece>> {
        let piece = match (ty, words) {
            (Ty::Bool, [word]) => text(word.bits != 0),
            (Ty::Char, [word]) => text(format!("{:?}", char::from_u32(word.bits as u32)?)),
            (Ty::Range, [start, end, is_inclusive]) => {
                let dots = if is_inclusive.bits == 0 { ".." } else { "..=" };
                return Some(vec![start.untyped(), text(dots), end.untyped()]);
            }
            (Ty::Fn(_) | Ty::Dyn(..), &[function, environment]) => {
                return self.function_value(ty, function, environment, depth);
            }
            _ => match self.inline_variant(ty, words) {
                Some(variant) => return self.variant(ty, variant, words, depth),
                None => words.first()?.with_role(Role::Value(ty.clone())),
            },
        };
        Some(vec![piece])
    }

    /// Which variant a value is, if its fields are among its own words.
    pub(super) fn inline_variant(&mut self, ty: &Ty, words: &[Word]) -> Option<usize> {
        match self.representations.placement(self.db, ty)? {
            Placement::Inline => Some(0),
            Placement::Tagged => Some(words.first()?.bits as usize),
            Placement::Nullable => Some(usize::from(words.first()?.bits != 0)),
            Placement::Boxed => None,
        }
    }

    /// `Some(7)`, `(1, 2)` or `Point { x: 1 }`, from the value's words or the record's slots.
    pub(super) fn variant(
        &mut self,
        ty: &Ty,
        index: usize,
        words: &[Word],
        depth: usize,
    ) -> Option<Vec<Piece>> {
        let fields = self.representations.fields(self.db, ty, index)?;
        let Notation { name, field_names } = self.notation(ty, index);
        let (open, close) = match (name.is_empty(), fields.len()) {
            (false, 0) => ("", ""),
            (true, 1) => ("(", ",)"),
            _ if field_names.is_empty() => ("(", ")"),
            _ => (" { ", " }"),
        };
        let mut pieces = vec![text(name + open)];
        for (at, (ty, places)) in fields.iter().enumerate() {
            pieces.extend((at > 0).then(|| text(", ")));
            pieces.extend(field_names.get(at).map(|name| text(format!("{name}: "))));
            pieces.extend(self.value(ty, &pick(words, places)?, depth + 1));
        }
        pieces.push(text(close));
        Some(pieces)
    }

    pub(super) fn notation(&self, ty: &Ty, variant: usize) -> Notation {
        let declared = match *ty {
            Ty::Adt(adt, _) => self.db.hir[adt].variants.get(variant),
            _ => None,
        };
        let named = declared.filter(|it| it.shape == hir::Shape::Named);
        let fields = named.into_iter().flat_map(|it| &it.fields);
        Notation {
            name: declared.map(|it| it.name.to_string()).unwrap_or_default(),
            field_names: fields.map(|field| field.name.to_string()).collect(),
        }
    }

    pub(super) fn tag(&self, ty: &Ty, tag: Word) -> Piece {
        match self.notation(ty, tag.bits as usize).name.as_str() {
            "" => tag.untyped(),
            name => text(format!("tag {name}")),
        }
    }

    /// `fn square`, `fn closure with ⟨its environment⟩` or `⟨a Circle⟩ as dyn Shape`.
    fn function_value(
        &mut self,
        ty: &Ty,
        function: Word,
        environment: Word,
        depth: usize,
    ) -> Option<Vec<Piece>> {
        let name = self.function_name(function)?;
        let packed = self.environment(FuncId(function.bits as u32), environment, depth);
        Some(match ty {
            Ty::Dyn(..) => {
                let cast = text(format!(" as {}", self.type_name(ty)));
                packed.into_iter().chain([cast]).collect()
            }
            _ if packed.is_empty() => vec![text(name)],
            _ => [text(name + " with ")].into_iter().chain(packed).collect(),
        })
    }

    pub(super) fn function_name(&self, function: Word) -> Option<String> {
        let name = &self.mir.functions.get(function.bits as usize)?.name;
        let info = self.debug_info.function(FuncId(function.bits as u32));
        let own_name = info.and_then(|it| it.own_name.as_ref());
        // A function that is used as a value has a thunk of its own.
        let name = own_name.unwrap_or(name).trim_start_matches("value ");
        Some(format!("fn {name}"))
    }

    /// The second word of a closure or a `dyn`. A lone `Ref` stands there for itself, and any other
    /// words are packed in a record.
    pub(super) fn environment(&mut self, function: FuncId, word: Word, depth: usize) -> Vec<Piece> {
        let Some(parts) = self.packed_parts(function) else {
            return Vec::from_iter((word.bits != 0).then(|| word.untyped()));
        };
        if self.is_packed(&parts) {
            return vec![word.with_role(Role::Environment(function))];
        }
        let mut pieces = Vec::new();
        for (name, meaning) in parts {
            pieces.extend((!pieces.is_empty()).then(|| text(", ")));
            pieces.extend(name.map(|name| text(name + " = ")));
            let words = &[word][..self.scalars(&meaning).len()];
            pieces.extend(match &meaning {
                Meaning::Value(ty) => self.value(ty, words, depth + 1),
                _ => self.read(&meaning, words),
            });
        }
        pieces
    }

    /// Whether these parts of an environment are in a record.
    pub(super) fn is_packed(&mut self, parts: &[(Option<String>, Meaning)]) -> bool {
        let scalars = Vec::from_iter(parts.iter().flat_map(|(_, it)| self.scalars(it)));
        !matches!(scalars[..], [] | [Scalar::Ref])
    }

    /// The variables that a closure captures, or the one nameless value of a `dyn`.
    pub(super) fn packed_parts(&self, function: FuncId) -> Option<Vec<(Option<String>, Meaning)>> {
        let environment = self.debug_info.function(function)?.environment.as_ref();
        Some(match environment? {
            Environment::Dyn(ty) => vec![(None, Meaning::Value(ty.clone()))],
            Environment::Captures(captures) => captures
                .iter()
                .map(|(name, meaning)| (Some(name.to_string()), meaning.clone()))
                .collect(),
        })
    }

    pub(super) fn scalars(&mut self, meaning: &Meaning) -> Vec<Scalar> {
        match meaning {
            Meaning::Value(ty) => self.representations.scalars(self.db, ty),
            Meaning::Tag(_) => vec![Scalar::Int],
            Meaning::Cell(_) => vec![Scalar::Ref],
        }
    }

    pub(crate) fn type_name(&self, ty: &Ty) -> String {
        match ty.size() > MAX_TYPE_SIZE {
            true => "…".to_owned(),
            false => self.db.display(ty, &[]),
        }
    }
}

pub(super) fn text(text: impl ToString) -> Piece {
    Piece::Text(text.to_string())
}

pub(super) fn pick<T: Copy>(words: &[T], places: &[usize]) -> Option<Vec<T>> {
    let picked = places.iter().map(|&place| words.get(place).copied());
    picked.collect()
}

pub(super) fn untyped(words: &[Word]) -> Vec<Piece> {
    let pieces = words.iter().flat_map(|word| [text(", "), word.untyped()]);
    pieces.skip(1).collect()
}
