//! Types as values.
//!
//! A type is an immutable tree: `Map<String, List<Int>>` is `Map([String, List([Int])])`. Subtrees are
//! shared, and each caches its size, its hash and whether it holds a parameter, a variable or an error.
//! So substitution skips the parts that it would not change, and most comparisons end at a pointer or
//! a hash. Unlike interning, this needs no table that threads would have to share.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use cancellation::{grow_stack, recurse};
use hir::{AdtId, BuiltinType, TraitId};
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::TraitRef;

/// The most nodes that one type may have.
pub const MAX_TYPE_SIZE: u32 = 10_000;

/// A type. Cloning and hashing take constant time.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Ty {
    Int,
    Float,
    Bool,
    Char,
    String,
    Range,
    Bytes,
    /// `[element]`
    List(Args),
    /// `[key, value]`
    Map(Args),
    /// `[element]`
    Set(Args),
    /// `()` is the tuple of nothing.
    Tuple(Args),
    /// The parameters, then the result; see [`Ty::as_fn`].
    Fn(Args),
    /// A struct, an enum or an opaque type.
    Adt(AdtId, Args),
    /// With the arguments of the trait.
    Dyn(TraitId, Args),
    /// An index into the generics of the item that the type belongs to.
    Param(u32),
    /// The type of something broken. It fits everywhere, so that one mistake gives one error.
    Error,
    /// A type still being inferred. None leaves this crate.
    Var(u32),
}

/// A shared list of types that knows its own size and hash.
#[derive(Clone, Default)]
pub struct Args(Option<Arc<Node>>);

struct Node {
    items: SmallVec<[Ty; 2]>,
    hash: u64,
    size: u32,
    flags: u8,
}

const HAS_PARAM: u8 = 1;
const HAS_ERROR: u8 = 2;
const HAS_VAR: u8 = 4;

/// Recursion through fewer nodes than this fits in what is left of any stack.
const SHALLOW: u32 = 16;

impl Ty {
    pub const UNIT: Ty = Ty::Tuple(Args::EMPTY);

    pub fn builtin(ty: BuiltinType, args: Args) -> Ty {
        match ty {
            BuiltinType::Int => Ty::Int,
            BuiltinType::Float => Ty::Float,
            BuiltinType::Bool => Ty::Bool,
            BuiltinType::Char => Ty::Char,
            BuiltinType::String => Ty::String,
            BuiltinType::Range => Ty::Range,
            BuiltinType::Bytes => Ty::Bytes,
            BuiltinType::List => Ty::List(args),
            BuiltinType::Map => Ty::Map(args),
            BuiltinType::Set => Ty::Set(args),
        }
    }

    /// The reverse of [`builtin`](Self::builtin).
    pub fn as_builtin(&self) -> Option<BuiltinType> {
        Some(match self {
            Ty::Int => BuiltinType::Int,
            Ty::Float => BuiltinType::Float,
            Ty::Bool => BuiltinType::Bool,
            Ty::Char => BuiltinType::Char,
            Ty::String => BuiltinType::String,
            Ty::Range => BuiltinType::Range,
            Ty::Bytes => BuiltinType::Bytes,
            Ty::List(_) => BuiltinType::List,
            Ty::Map(_) => BuiltinType::Map,
            Ty::Set(_) => BuiltinType::Set,
            Ty::Tuple(_) | Ty::Fn(_) | Ty::Adt(..) | Ty::Dyn(..) => return None,
            Ty::Param(_) | Ty::Error | Ty::Var(_) => return None,
        })
    }

    pub fn list(element: Ty) -> Ty {
        Ty::List(Args::from_iter([element]))
    }

    pub fn map(key: Ty, value: Ty) -> Ty {
        Ty::Map(Args::from_iter([key, value]))
    }

    pub fn tuple(items: impl IntoIterator<Item = Ty>) -> Ty {
        Ty::Tuple(items.into_iter().collect())
    }

    pub fn function(params: impl IntoIterator<Item = Ty>, result: Ty) -> Ty {
        Ty::Fn(params.into_iter().chain([result]).collect())
    }

    /// The parameters and the result of a function type.
    pub fn as_fn(&self) -> Option<(&[Ty], &Ty)> {
        let Ty::Fn(args) = self else { return None };
        args.split_last().map(|(result, params)| (params, result))
    }

    /// The trait of a `dyn`.
    pub(crate) fn as_dyn(&self) -> Option<TraitRef> {
        let Ty::Dyn(id, args) = self else { return None };
        let (id, args) = (*id, args.clone());
        Some(TraitRef { id, args })
    }

    /// The type of an element of a list or of `Bytes`.
    pub fn element(&self) -> &Ty {
        self.args().first().unwrap_or(&Ty::Int)
    }

    pub(crate) fn as_var(&self) -> Option<u32> {
        match *self {
            Ty::Var(var) => Some(var),
            _ => None,
        }
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Ty::Tuple(items) if items.is_empty())
    }

    /// The types directly inside this one.
    pub fn args(&self) -> &[Ty] {
        self.inner().map_or(&[], |args| args)
    }

    /// The number of nodes in the type when it is written out.
    pub fn size(&self) -> u32 {
        self.node().map_or(1, |node| node.size.saturating_add(1))
    }

    pub fn has_params(&self) -> bool {
        self.flags() & HAS_PARAM != 0
    }

    pub fn has_error(&self) -> bool {
        self.flags() & HAS_ERROR != 0
    }

    pub(crate) fn has_vars(&self) -> bool {
        self.flags() & HAS_VAR != 0
    }

    /// Replaces each `Param(i)` with `args[i]`.
    pub fn substitute(&self, args: &[Ty]) -> Ty {
        self.map_params(&mut |index| args.get(index as usize).cloned().unwrap_or(Ty::Error))
    }

    pub(crate) fn map_params(&self, replace: &mut impl FnMut(u32) -> Ty) -> Ty {
        match self {
            Ty::Param(index) => replace(*index),
            _ if self.has_params() => self.map_args(|arg| arg.map_params(replace)),
            _ => self.clone(),
        }
    }

    pub(crate) fn map_vars(&self, replace: &mut impl FnMut(u32) -> Ty) -> Ty {
        match self {
            Ty::Var(var) => replace(*var),
            _ if self.has_vars() => self.map_args(|arg| arg.map_vars(replace)),
            _ => self.clone(),
        }
    }

    /// The same constructor with `change` applied to each argument.
    pub(crate) fn map_args(&self, change: impl FnMut(&Ty) -> Ty) -> Ty {
        let args = || {
            cancellation::spend(size_of::<Node>() + size_of_val(self.args()));
            grow_stack(|| self.args().iter().map(change).collect())
        };
        match self {
            Ty::List(_) => Ty::List(args()),
            Ty::Map(_) => Ty::Map(args()),
            Ty::Set(_) => Ty::Set(args()),
            Ty::Tuple(_) => Ty::Tuple(args()),
            Ty::Fn(_) => Ty::Fn(args()),
            Ty::Adt(adt, _) => Ty::Adt(*adt, args()),
            Ty::Dyn(id, _) => Ty::Dyn(*id, args()),
            _ => self.clone(),
        }
    }

    /// Whether the two differ at most in their arguments.
    pub(crate) fn same_head(&self, other: &Ty) -> bool {
        match (self, other) {
            (Ty::List(_), Ty::List(_)) | (Ty::Map(_), Ty::Map(_)) | (Ty::Set(_), Ty::Set(_)) => {
                true
            }
            (Ty::Tuple(a), Ty::Tuple(b)) | (Ty::Fn(a), Ty::Fn(b)) => a.len() == b.len(),
            (Ty::Adt(a, _), Ty::Adt(b, _)) => a == b,
            (Ty::Dyn(a, _), Ty::Dyn(b, _)) => a == b,
            _ => self == other,
        }
    }

    /// The parameters and variables in the type, left to right, repeats included.
    pub(crate) fn unknowns(&self) -> impl Iterator<Item = &Ty> {
        let mut stack: SmallVec<[&Ty; 8]> = smallvec::smallvec![self];
        std::iter::from_fn(move || {
            while let Some(ty) = stack.pop() {
                match ty {
                    Ty::Param(_) | Ty::Var(_) => return Some(ty),
                    _ if ty.has_params() || ty.has_vars() => stack.extend(ty.args().iter().rev()),
                    _ => {}
                }
            }
            None
        })
    }

    pub(crate) fn params(&self) -> impl Iterator<Item = u32> {
        self.unknowns().filter_map(|ty| match ty {
            Ty::Param(index) => Some(*index),
            _ => None,
        })
    }

    pub(crate) fn vars(&self) -> impl Iterator<Item = u32> {
        self.unknowns().filter_map(|ty| match ty {
            Ty::Var(var) => Some(*var),
            _ => None,
        })
    }

    fn inner(&self) -> Option<&Args> {
        match self {
            Ty::List(args)
            | Ty::Map(args)
            | Ty::Set(args)
            | Ty::Tuple(args)
            | Ty::Fn(args)
            | Ty::Adt(_, args)
            | Ty::Dyn(_, args) => Some(args),
            _ => None,
        }
    }

    fn node(&self) -> Option<&Node> {
        self.inner()?.0.as_deref()
    }

    fn flags(&self) -> u8 {
        match self {
            Ty::Param(_) => HAS_PARAM,
            Ty::Error => HAS_ERROR,
            Ty::Var(_) => HAS_VAR,
            _ => self.node().map_or(0, |node| node.flags),
        }
    }
}

impl Args {
    pub const EMPTY: Args = Args(None);

    /// `Param(0)` to `Param(count - 1)`: the arguments that leave a generic item as it is.
    pub fn identity(count: usize) -> Args {
        (0..count as u32).map(Ty::Param).collect()
    }

    /// Replaces each `Param(i)` in every type with `args[i]`.
    pub fn substitute(&self, args: &[Ty]) -> Args {
        match &self.0 {
            Some(node) if node.flags & HAS_PARAM != 0 => {
                self.iter().map(|ty| ty.substitute(args)).collect()
            }
            _ => self.clone(),
        }
    }
}

impl FromIterator<Ty> for Args {
    fn from_iter<I: IntoIterator<Item = Ty>>(items: I) -> Self {
        let items: SmallVec<[Ty; 2]> = items.into_iter().collect();
        if items.is_empty() {
            return Args::EMPTY;
        }
        let mut hasher = FxHasher::default();
        items.hash(&mut hasher);
        Args(Some(Arc::new(Node {
            hash: hasher.finish(),
            size: items.iter().map(Ty::size).fold(0, u32::saturating_add),
            flags: items.iter().fold(0, |flags, ty| flags | ty.flags()),
            items,
        })))
    }
}

impl Deref for Args {
    type Target = [Ty];

    fn deref(&self) -> &[Ty] {
        self.0.as_ref().map_or(&[], |node| &node.items)
    }
}

impl PartialEq for Args {
    fn eq(&self, other: &Args) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) if Arc::ptr_eq(a, b) => true,
            (Some(a), Some(b)) if a.hash != b.hash => false,
            (Some(a), Some(b)) if a.size < SHALLOW => a.items == b.items,
            (Some(a), Some(b)) => recurse(|| a.items == b.items),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl Eq for Args {}

impl Hash for Args {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.as_ref().map_or(0, |node| node.hash));
    }
}

impl fmt::Debug for Args {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        recurse(|| f.debug_list().entries(self.iter()).finish())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if self.size >= SHALLOW {
            grow_stack(|| self.items.clear());
        }
    }
}
