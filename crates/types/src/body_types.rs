//! What inference learns about one body.

use std::sync::Arc;

use hir::{Database, Expr, ExprIdx, FunctionId, GlobalId, LocalIdx, PatIdx, Program};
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
    pub(crate) coercions: FxHashMap<ExprIdx, Ty>,
    pub(crate) stored_back: FxHashSet<ExprIdx>,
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
    /// A `Field` of an opaque type, whose value is the result of calling this on it. An assignment
    /// calls its [setter](crate::Db::setter).
    Getter(FnRef),
    /// A `For`.
    Iteration(Iteration),
    /// A `Named` argument, by the position of its parameter. A `self` counts.
    Parameter(FunctionId, u32),
    /// A `Binary` or an `Assign` whose operands may have two types, with the method of its trait.
    Operator(FnRef),
    /// An `Index` that is not built in, with the `index` that reads it and the `set_index` that assigns it.
    Index {
        get: Option<FnRef>,
        set: Option<FnRef>,
    },
    /// A `Try` whose error is not of the type that is passed on.
    Conversion(Conversion),
}

/// How `?` turns one type of error into another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Conversion {
    From(FnRef),
    Dyn,
}

/// Where a call gets the value of one parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// It is written, and this is the value without its name.
    Given(ExprIdx),
    Default(FunctionId),
    /// Nowhere. The error has been reported.
    Missing,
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
    /// A collection of the library, which is walked by this `iter`.
    Iter(FnRef),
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

    /// The function that a call names, as a method or not. A call of a value has none.
    pub fn callee(&self, code: &Database, call: ExprIdx) -> Option<&FnRef> {
        match code[call] {
            // In `a.b()(c)`, the resolution is that of `b`, and its result is what is called.
            Expr::Call { callee, .. } if !matches!(code[callee], Expr::MethodCall { .. }) => {
                self.function(callee)
            }
            Expr::MethodCall { .. } => self.function(call),
            _ => None,
        }
    }

    /// What a call gives to each parameter of its [`callee`](Self::callee), a `self` included.
    pub fn arguments(&self, hir: &Program, code: &Database, call: ExprIdx) -> Vec<Argument> {
        let params = self
            .callee(code, call)
            .map_or(&[][..], |it| &hir[it.function].params);
        let omitted = |it: &hir::Param| it.default.map_or(Argument::Missing, Argument::Default);
        let mut arguments = Vec::from_iter(params.iter().map(omitted));
        for (position, value) in self.given_arguments(code, call) {
            if let Some(argument) = arguments.get_mut(position) {
                *argument = Argument::Given(value);
            }
        }
        arguments
    }

    /// The values that a call writes, in that order, each with the position of its parameter.
    pub fn given_arguments(
        &self,
        code: &Database,
        call: ExprIdx,
    ) -> impl Iterator<Item = (usize, ExprIdx)> {
        let (receiver, args) = match &code[call] {
            Expr::MethodCall { receiver, args, .. } => (Some(receiver), &args[..]),
            Expr::Call { args, .. } => (None, &args[..]),
            _ => (None, &[][..]),
        };
        let written = receiver.into_iter().chain(args).enumerate();
        written.filter_map(|(position, &arg)| match code[arg] {
            Expr::Named { value, .. } => match self.resolution(arg)? {
                Resolution::Parameter(_, position) => Some((*position as usize, value)),
                _ => None,
            },
            _ => Some((position, arg)),
        })
    }

    /// The methods that an operator, an index, a `?` or a `for` calls by the choice of the checker.
    /// An operator on one type chooses nothing, and has none.
    pub fn implicit_calls(&self, expr: ExprIdx) -> impl Iterator<Item = &FnRef> {
        let calls = match self.resolution(expr) {
            Some(
                Resolution::Operator(it)
                | Resolution::Conversion(Conversion::From(it))
                | Resolution::Iteration(Iteration::Next(it) | Iteration::Iter(it)),
            ) => [Some(it), None],
            Some(Resolution::Index { get, set }) => [get.as_ref(), set.as_ref()],
            _ => [None, None],
        };
        calls.into_iter().flatten()
    }

    /// Whether the expression gives a copy that is changed, and then assigned to the expression.
    pub fn is_stored_back(&self, expr: ExprIdx) -> bool {
        self.stored_back.contains(&expr)
    }

    /// The `dyn` that the expression's value turns into. The operand of `as dyn Trait` is
    /// marked like any other, which leaves nothing for the cast itself to do.
    pub fn coercion(&self, expr: ExprIdx) -> Option<&Ty> {
        self.coercions.get(&expr)
    }

    /// The expressions that have a [`coercion`](Self::coercion), in the order of their indexes.
    pub fn coerced(&self) -> Vec<ExprIdx> {
        let mut coerced = Vec::from_iter(self.coercions.keys().copied());
        coerced.sort();
        coerced
    }
}

impl Resolution {
    pub(crate) fn functions_mut(&mut self) -> impl Iterator<Item = &mut FnRef> {
        let functions = match self {
            Self::Function(it)
            | Self::Constant(it)
            | Self::Getter(it)
            | Self::Operator(it)
            | Self::Conversion(Conversion::From(it))
            | Self::Iteration(Iteration::Next(it) | Iteration::Iter(it)) => [Some(it), None],
            Self::Index { get, set } => [get.as_mut(), set.as_mut()],
            Self::Field(_) | Self::Parameter(..) | Self::Iteration(_) | Self::Conversion(_) => {
                [None, None]
            }
        };
        functions.into_iter().flatten()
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
