//! What inference learns about one body.

use std::sync::Arc;

use hir::{ExprIdx, FunctionId, GlobalId, LocalIdx, PatIdx, TraitId};
use la_arena::Idx;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::infer::history::History;
use crate::{Args, Generic, Ty};

/// The side tables of one body. A [`Ty::Param`] in them is a generic of the body's function.
///
/// - An expression that never finishes has whatever type was expected of it. So a block with no tail
///   and a type other than `()` diverges, as does the `else` of a `let`.
/// - A block, `if` or `match` of type `()`, and a closure that returns `()`, may end in an
///   expression of any type, whose value is dropped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BodyTypes {
    pub(crate) exprs: Vec<Ty>,
    pub(crate) pats: Vec<Ty>,
    pub(crate) locals: Vec<Ty>,
    pub(crate) resolutions: FxHashMap<ExprIdx, Resolution>,
    pub(crate) coercions: FxHashMap<ExprIdx, TraitId>,
    /// In a script, the top-level variables whose types needed a default.
    pub(crate) open: FxHashMap<GlobalId, OpenType>,
    pub(crate) incomplete_matches: FxHashSet<ExprIdx>,
    /// How the types were found, if that was kept. The bodies of a unit share it.
    pub(crate) history: Option<Arc<History>>,
}

/// A type as it stood before the defaults were applied, with a [`Ty::Param`] for each part that
/// nothing had decided. After `let m = [:]` alone it is `Map<K, V>`, where `K` must be `Hash`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenType {
    pub ty: Ty,
    pub generics: Vec<Generic>,
}

/// A function with an argument for each of its generics. For a trait's method the first is `Self`,
/// and [`Db::resolve`](crate::Db::resolve) says what runs.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FnRef {
    pub function: FunctionId,
    pub args: Args,
}

/// The meaning of an expression that the HIR could not settle without types.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resolution {
    /// A `VariableRef` or `Associated` that names a function, or a `MethodCall`.
    Function(FnRef),
    /// An `Associated` such as `Int::MAX`, whose value is the result of a call with no arguments.
    Constant(FnRef),
    /// A `Field` of a struct, by its position in the declaration.
    Field(u32),
    /// A `Field` of an opaque type, whose value is the result of calling this on it.
    Getter(FnRef),
    /// A `For`.
    Iteration(Iteration),
}

/// What a `for` iterates over.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Iteration {
    Range,
    /// A list or `Bytes`.
    List,
    Set,
    Map,
    String,
    /// A value with this `fn next(self) -> Option<T>`.
    Next(FnRef),
}

impl BodyTypes {
    pub(crate) fn unknown(code: &hir::Database) -> Self {
        Self {
            exprs: vec![Ty::Error; code.exprs.len()],
            pats: vec![Ty::Error; code.pats.len()],
            locals: vec![Ty::Error; code.locals.len()],
            ..Self::default()
        }
    }

    /// The type of an expression, before any [`coercion`](Self::coercion).
    pub fn expr(&self, expr: ExprIdx) -> &Ty {
        &self.exprs[slot(expr)]
    }

    pub fn pat(&self, pat: PatIdx) -> &Ty {
        &self.pats[slot(pat)]
    }

    pub fn local(&self, local: LocalIdx) -> &Ty {
        &self.locals[slot(local)]
    }

    pub fn resolution(&self, expr: ExprIdx) -> Option<&Resolution> {
        self.resolutions.get(&expr)
    }

    /// The function that an expression names, or the method that it calls.
    pub fn function(&self, expr: ExprIdx) -> Option<&FnRef> {
        match self.resolution(expr)? {
            Resolution::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The trait whose `dyn` the expression's value turns into. The operand of `as dyn Trait` is
    /// marked like any other, which leaves nothing for the cast itself to do.
    pub fn coercion(&self, expr: ExprIdx) -> Option<TraitId> {
        self.coercions.get(&expr).copied()
    }
}

impl FnRef {
    /// Replaces each `Param(i)` in the generic arguments with `args[i]`.
    pub fn substitute(&self, args: &[Ty]) -> FnRef {
        FnRef {
            function: self.function,
            args: self.args.substitute(args),
        }
    }
}

/// The place of a node in a table that has an entry for each node of its arena.
pub(crate) fn slot<T>(idx: Idx<T>) -> usize {
    idx.into_raw().into_u32() as usize
}
