//! The arenas that hold one body's nodes.
//!
//! An *arena* is a vector of nodes that name each other by index instead of by pointer: `1 + 2` is
//! `[Literal(1), Literal(2), Binary { lhs: 0, rhs: 1, .. }]`. An index is small and can be copied,
//! and it lets a later stage attach a fact to a node without changing the tree.

use std::ops::Index;

use la_arena::{Arena, ArenaMap, Idx};
use smol_str::SmolStr;

use crate::{Expr, Pat, Sugar, TypeRef, Value, Variable};

/// The place of an expression in a [`Database`].
pub type ExprIdx = Idx<Expr>;
/// The place of a pattern in a [`Database`].
pub type PatIdx = Idx<Pat>;
/// The place of a local variable in a [`Database`].
pub type LocalIdx = Idx<Local>;
/// The place of a written type in a [`Database`].
pub type TypeRefIdx = Idx<TypeRef>;

/// The nodes of one body, read with `db[idx]`. It holds no source positions, so it stays equal when
/// the text around it moves.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Database {
    #[doc(hidden)]
    pub exprs: Arena<Expr>,
    #[doc(hidden)]
    pub pats: Arena<Pat>,
    #[doc(hidden)]
    pub locals: Arena<Local>,
    #[doc(hidden)]
    pub type_refs: Arena<TypeRef>,
    pub(crate) sugar: ArenaMap<ExprIdx, Sugar>,
}

/// A parameter, or a variable bound anywhere but by a top-level `let`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Local {
    /// Its name, which other locals of the body may share.
    pub name: SmolStr,
    /// Whether anything may assign to it, the step of a counted `for` included.
    pub mutable: bool,
    /// Whether a closure other than the one that declares it uses it.
    pub captured: bool,
    /// Whether lowering made it up.
    pub generated: bool,
}

impl Database {
    /// The name that a pattern binds, if the pattern is a lone name.
    pub fn bound_name(&self, pat: PatIdx) -> Option<&str> {
        match self[pat] {
            Pat::Bind(Variable::Local(local)) => Some(&self[local].name),
            _ => None,
        }
    }

    /// What an expression refers to, if it is a lone name.
    #[doc(hidden)]
    pub fn referent(&self, expr: ExprIdx) -> Option<Value> {
        match self[expr] {
            Expr::VariableRef { def, .. } => Some(def),
            _ => None,
        }
    }

    /// What the user wrote, if lowering made this expression up.
    #[doc(hidden)]
    pub fn sugar(&self, expr: ExprIdx) -> Option<Sugar> {
        self.sugar.get(expr).copied()
    }
}

macro_rules! index_by {
    ($($node:ty => $arena:ident),*) => {$(
        impl Index<Idx<$node>> for Database {
            type Output = $node;

            fn index(&self, idx: Idx<$node>) -> &$node {
                &self.$arena[idx]
            }
        }
    )*};
}

index_by!(Expr => exprs, Pat => pats, Local => locals, TypeRef => type_refs);
