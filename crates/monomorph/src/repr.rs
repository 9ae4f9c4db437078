//! How each type is flattened into words, which is its *representation*.
//!
//! Values are *unboxed* wherever nobody could tell. `(1, Some(2.5))` is the three words `1, 1, 2.5`
//! and allocates nothing, whether it is in variables, in a list or in a field.
//!
//! | Type | Words |
//! |---|---|
//! | `()` | none |
//! | `Int`, `Bool`, `Char`; `Float` | an `Int`; a `Float` |
//! | string, list, `Bytes`, map, set, struct, opaque type | a `Ref` |
//! | function, `dyn` | the index of a function, and a `Ref` to pass it |
//! | tuple, range, [struct that is a value](crate::value_structs) | those of its parts |
//! | `Option` of a `Ref` that cannot be null | that `Ref`, or null, which is a *niche* |
//! | other enum | a tag, then words that the variants share |
//! | recursive enum; tuple or enum of many words | a `Ref` to a record |
//!
//! So `Option<(Int, Float)>` is three words: a tag, an `Int` and a `Float`. `Option<String>` is one.
//!
//! A back end can move the line between words and records with a [`Representation`].

use std::sync::Arc;

use hir::{AdtId, AdtKind, VariantId};
use mir::{Layout, LayoutId, Scalar, Stride};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use types::{Args, Db, Ty};

use crate::context::Context;
use crate::subject::Subjects;
use crate::value_structs::{self, MAX_NESTING};

/// Copying more words than this costs more than an allocation saves.
const MAX_INLINE_WORDS: usize = 8;
/// The limit for what holds a flattened struct. As an object, that struct would be one word, and its
/// `Option` would allocate nothing.
const MAX_WORDS_AROUND_STRUCT: usize = 24;

pub(crate) type Scalars = SmallVec<[Scalar; MAX_INLINE_WORDS]>;

/// The choices of representation that depend on the back end.
#[derive(Debug, Clone, Copy)]
pub struct Representation {
    /// A tuple or an enum of more words than this is a record on the heap.
    pub max_inline_words: usize,
    /// Whether a struct is flattened like a tuple, if no code can tell it from a copy.
    pub flattens_structs: bool,
    /// Whether a `let` of a string or a function is a statement. Otherwise the constant stands in
    /// for the variable, and the MIR does not show where it was bound.
    pub assigns_constants: bool,
}

impl Default for Representation {
    fn default() -> Self {
        Self {
            max_inline_words: MAX_INLINE_WORDS,
            flattens_structs: false,
            assigns_constants: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Reprs {
    compounds: FxHashMap<Ty, Arc<Compound>>,
    is_recursive: FxHashMap<AdtId, bool>,
}

/// A type made of fields: a tuple, a range, a struct or an enum. Only an enum has other than one
/// variant.
pub(crate) struct Compound {
    pub(crate) form: Form,
    pub(crate) variants: Vec<Variant>,
    pub(crate) subjects: Subjects,
    /// How deeply flattened structs are nested in its words, counting itself if it is one.
    nesting: usize,
}

pub(crate) enum Form {
    /// An enum's first word is its tag, and the words that a variant does not use are zero.
    Inline {
        scalars: Scalars,
        has_tag: bool,
    },
    Nullable,
    /// A record, with one layout for each variant.
    Boxed {
        layouts: Vec<LayoutId>,
        is_mutable: bool,
    },
}

pub(crate) struct Variant {
    pub(crate) fields: Vec<Field>,
}

pub(crate) struct Field {
    pub(crate) ty: Ty,
    /// Where each of its words is, among the value's words or the record's slots.
    pub(crate) places: SmallVec<[u32; 2]>,
}

impl Context<'_> {
    pub(crate) fn scalars(&mut self, ty: &Ty) -> Scalars {
        match ty {
            Ty::Int | Ty::Bool | Ty::Char => smallvec![Scalar::Int],
            Ty::Float => smallvec![Scalar::Float],
            Ty::Fn(_) | Ty::Dyn(..) => smallvec![Scalar::Int, Scalar::Ref],
            _ if ty.is_unit() => smallvec![],
            _ if self.is_always_ref(ty) => smallvec![Scalar::Ref],
            _ => match &self.compound(ty).form {
                Form::Inline { scalars, .. } => scalars.clone(),
                Form::Nullable | Form::Boxed { .. } => smallvec![Scalar::Ref],
            },
        }
    }

    pub(crate) fn compound(&mut self, ty: &Ty) -> Arc<Compound> {
        if let Some(compound) = self.built.reprs.compounds.get(ty) {
            return compound.clone();
        }
        let (form, variants) = cancellation::recurse(|| self.arrange(ty));
        let subjects = match *ty {
            Ty::Adt(adt, _) if self.built.debug_info.is_on => {
                Subjects::new(&self.db.hir[adt], &form, &variants)
            }
            _ => Subjects::default(),
        };
        let nesting = match form {
            Form::Inline { .. } => usize::from(self.is_struct(ty)) + self.nesting_in(&variants),
            Form::Nullable | Form::Boxed { .. } => 0,
        };
        let compound = Arc::new(Compound {
            nesting,
            form,
            variants,
            subjects,
        });
        let compounds = &mut self.built.reprs.compounds;
        compounds.insert(ty.clone(), compound.clone());
        compound
    }

    /// The size of one element of a list, or of one entry of a map or set.
    pub(crate) fn stride(&mut self, collection: &Ty) -> Stride {
        match self.collection_layout(collection) {
            Layout::List(slots) => Stride::Words(slots.len() as u32),
            Layout::Map { key, value } => Stride::Words((1 + key.len() + value.len()) as u32),
            _ => Stride::Byte,
        }
    }

    pub(crate) fn collection_layout(&mut self, collection: &Ty) -> Layout {
        if *collection == Ty::Bytes {
            return Layout::ByteList;
        }
        let args = collection.args();
        let first = self.scalars(&args[0]).to_vec();
        match collection {
            Ty::Map(_) => Layout::Map {
                key: first,
                value: self.scalars(&args[1]).to_vec(),
            },
            Ty::Set(_) => Layout::Map {
                key: first,
                value: Vec::new(),
            },
            _ if first.is_empty() => Layout::List(vec![Scalar::Int]),
            _ if self.fits_in_byte(&args[0]) => Layout::ByteList,
            _ => Layout::List(first),
        }
    }

    /// Whether a copy is as good as the original.
    pub(crate) fn is_value(&self, adt: AdtId) -> bool {
        match self.db.hir[adt].kind {
            AdtKind::Enum => true,
            AdtKind::Struct => {
                self.built.value_structs.is_candidate(adt)
                    || self.built.representation.flattens_structs
                        && !self.built.has_identity.contains(&adt)
            }
            AdtKind::Opaque => false,
        }
    }

    pub(crate) fn is_struct(&self, ty: &Ty) -> bool {
        matches!(*ty, Ty::Adt(adt, _) if self.db.hir[adt].kind == AdtKind::Struct)
    }

    pub(crate) fn is_flat_struct(&mut self, ty: &Ty) -> bool {
        self.is_struct(ty)
            && !self.is_always_ref(ty)
            && matches!(self.compound(ty).form, Form::Inline { .. })
    }

    /// The fields have been placed, so those that are inline have been arranged.
    pub(crate) fn nesting_in(&self, variants: &[Variant]) -> usize {
        let fields = variants.iter().flat_map(|variant| &variant.fields);
        let compounds = fields.filter_map(|field| self.built.reprs.compounds.get(&field.ty));
        compounds.map(|it| it.nesting).max().unwrap_or(0)
    }

    fn fits_inline(&self, ty: &Ty, variants: &[Variant], words: &[Scalar]) -> bool {
        if self.is_candidate(ty) {
            return value_structs::is_small(words) && self.nesting_in(variants) < MAX_NESTING;
        }
        words.len() <= self.built.representation.max_inline_words
            || words.len() <= MAX_WORDS_AROUND_STRUCT && self.nesting_in(variants) > 0
    }

    pub(crate) fn note_identity(&mut self, ty: &Ty) {
        if let Ty::Adt(adt, _) = *ty {
            self.built.has_identity.insert(adt);
        }
    }

    fn fits_in_byte(&self, ty: &Ty) -> bool {
        let &Ty::Adt(adt, _) = ty else {
            return *ty == Ty::Bool;
        };
        let hir::Adt { kind, variants, .. } = &self.db.hir[adt];
        *kind == AdtKind::Enum
            && variants.len() <= 256
            && variants.iter().all(|variant| variant.fields.is_empty())
    }

    /// Whether a value is one `Ref` whatever its parts are, which is what ends recursion.
    pub(crate) fn is_always_ref(&mut self, ty: &Ty) -> bool {
        match *ty {
            Ty::String | Ty::Bytes | Ty::List(_) | Ty::Map(_) | Ty::Set(_) => true,
            Ty::Adt(adt, _) if !self.is_value(adt) => true,
            Ty::Adt(adt, _) => {
                if !self.built.reprs.is_recursive.contains_key(&adt) {
                    self.find_recursive_types(adt);
                }
                self.built.reprs.is_recursive[&adt]
            }
            _ => false,
        }
    }

    /// Decides, for a type and all that it holds, which hold themselves with nothing shared in
    /// between. This reads declarations, not instances, so it ends even for a type that holds itself
    /// at ever larger types.
    fn find_recursive_types(&mut self, root: AdtId) {
        let mut adts = vec![root];
        let mut nodes = FxHashMap::from_iter([(root, 0)]);
        let mut edges: Vec<Vec<usize>> = Vec::new();
        while let Some(&adt) = adts.get(edges.len()) {
            let mut held = self.values_held_by(adt);
            // A type that has been decided holds no undecided one, so no new cycle runs through it.
            held.retain(|it| !self.built.reprs.is_recursive.contains_key(it));
            let node_of = |held: AdtId| {
                *nodes.entry(held).or_insert_with(|| {
                    adts.push(held);
                    adts.len() - 1
                })
            };
            edges.push(held.into_iter().map(node_of).collect());
        }
        for members in types::components(&edges) {
            let is_cycle = members.len() > 1 || edges[members[0]].contains(&members[0]);
            let verdicts = members.iter().map(|&member| (adts[member], is_cycle));
            self.built.reprs.is_recursive.extend(verdicts);
        }
    }

    /// The types that are copied whole and that the fields of `adt` name.
    pub(crate) fn values_held_by(&self, adt: AdtId) -> Vec<AdtId> {
        let mut held = Vec::new();
        let mut stack: Vec<&Ty> = variants_of(self.db, adt).flat_map(|it| it.iter()).collect();
        while let Some(ty) = stack.pop() {
            match ty {
                Ty::Adt(adt, args) if self.is_value(*adt) => {
                    held.push(*adt);
                    stack.extend(args.iter());
                }
                Ty::Tuple(items) => stack.extend(items.iter()),
                _ => {}
            }
        }
        held
    }

    fn is_non_null_ref(&mut self, ty: &Ty) -> bool {
        self.is_always_ref(ty)
            || matches!(ty, Ty::Adt(..) | Ty::Tuple(_))
                && matches!(self.compound(ty).form, Form::Boxed { .. })
    }

    /// Chooses the cheapest form that fits: a nullable `Ref`, inline words, or else a record.
    fn arrange(&mut self, ty: &Ty) -> (Form, Vec<Variant>) {
        let (variants, kind) = match ty {
            Ty::Adt(adt, args) => {
                let fields = variants_of(self.db, *adt).map(|fields| fields.substitute(args));
                (fields.collect(), Some(self.db.hir[*adt].kind))
            }
            Ty::Range => (vec![Args::from_iter([Ty::Int, Ty::Int, Ty::Bool])], None),
            _ => (vec![ty.args().iter().cloned().collect()], None),
        };
        if let Ty::Adt(adt, args) = ty
            && *adt == self.db.lang().option
            && self.is_non_null_ref(&args[0])
        {
            let variants = variants
                .iter()
                .map(|fields| self.place(fields, &mut Vec::new(), 0));
            return (Form::Nullable, variants.collect());
        }
        if !self.is_always_ref(ty) {
            let has_tag = kind == Some(AdtKind::Enum);
            let mut slots = if has_tag {
                vec![Scalar::Int]
            } else {
                Vec::new()
            };
            let taken = slots.len();
            let variants: Vec<_> = variants
                .iter()
                .map(|it| self.place(it, &mut slots, taken))
                .collect();
            if self.fits_inline(ty, &variants, &slots) {
                let scalars = slots.into();
                return (Form::Inline { scalars, has_tag }, variants);
            }
        }
        let boxed = variants.iter().zip(0..).map(|(fields, tag)| {
            let mut slots = Vec::new();
            let variant = self.place(fields, &mut slots, 0);
            (variant, self.layout(Layout::Record { tag, slots }))
        });
        let (variants, layouts) = boxed.unzip();
        let is_mutable = self.is_struct(ty)
            && !matches!(*ty, Ty::Adt(adt, _) if self.built.value_structs.is_never_changed(adt));
        let form = Form::Boxed {
            layouts,
            is_mutable,
        };
        (form, variants)
    }

    /// Finds a slot for each word of one variant, using those after the first `taken` where their
    /// scalar fits and adding the rest.
    fn place(&mut self, fields: &[Ty], slots: &mut Vec<Scalar>, taken: usize) -> Variant {
        // Each field also takes its slots in the layout, and in the index of layouts.
        cancellation::spend(2 * fields.len() * size_of::<Field>());
        let mut free: Vec<usize> = (taken..slots.len()).collect();
        let mut place = |scalar: Scalar| match free.iter().position(|&at| slots[at] == scalar) {
            Some(found) => free.remove(found) as u32,
            None => {
                slots.push(scalar);
                slots.len() as u32 - 1
            }
        };
        let fields = fields.iter().map(|ty| {
            let places = self.scalars(ty).into_iter().map(&mut place).collect();
            Field {
                ty: ty.clone(),
                places,
            }
        });
        Variant {
            fields: fields.collect(),
        }
    }
}

pub(crate) fn variants_of<'a>(db: Db<'a>, adt: AdtId) -> impl Iterator<Item = &'a Args> {
    (0..db.hir[adt].variants.len() as u32).map(move |index| db.fields(VariantId { adt, index }))
}
