//! The arenas that hold one body's nodes.
//!
//! An *arena* is a vector of nodes that name each other by index instead of by pointer: `1 + 2` is
//! `[Literal(1), Literal(2), Binary { lhs: 0, rhs: 1, .. }]`. An index is small and can be copied,
//! and it lets a later stage attach a fact to a node without changing the tree.

use std::ops::Index;

use la_arena::{Arena, ArenaMap, Idx};
use smol_str::SmolStr;

use crate::{BodyId, Definition, Expr, GlobalId, Pat, Sugar, TypeRef, Value, Variable};

/// The place of an expression in a [`Database`].
pub type ExprIdx = Idx<Expr>;
/// The place of a pattern in a [`Database`].
pub type PatIdx = Idx<Pat>;
/// The place of a local variable in a [`Database`].
pub type LocalIdx = Idx<Local>;
/// The place of a written type in a [`Database`].
pub type TypeRefIdx = Idx<TypeRef>;
/// The place of a loop's label in a [`Database`].
#[doc(hidden)]
pub type LabelIdx = Idx<Label>;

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
    #[doc(hidden)]
    pub labels: Arena<Label>,
    pub(crate) sugar: ArenaMap<ExprIdx, Sugar>,
    pub(crate) expr_aliases: ArenaMap<ExprIdx, TypeRefIdx>,
    pub(crate) pat_aliases: ArenaMap<PatIdx, TypeRefIdx>,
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
    /// Inside a top-level `let fn`, its name is a generated local that stands for this variable.
    pub(crate) stands_for: Option<GlobalId>,
}

/// The label of a loop. No node refers to one, as a jump counts the loops that it leaves.
#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(hidden)]
pub struct Label {
    /// With its quote.
    pub name: SmolStr,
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

    /// The variables, fields and elements on the left side of an assignment, from left to right.
    #[doc(hidden)]
    pub fn places(&self, left_side: ExprIdx) -> Vec<ExprIdx> {
        let (mut places, mut waiting) = (Vec::new(), vec![left_side]);
        while let Some(part) = waiting.pop() {
            match &self[part] {
                Expr::Tuple(parts) => waiting.extend(parts.iter().rev()),
                Expr::Discard => {}
                _ => places.push(part),
            }
        }
        places
    }

    /// What the user wrote, if lowering made this expression up.
    #[doc(hidden)]
    pub fn sugar(&self, expr: ExprIdx) -> Option<Sugar> {
        self.sugar.get(expr).copied()
    }

    /// What the alias stands for through which a struct literal or a variant is written. After
    /// `type Ints = Pair<Int>`, the literal `Ints { … }` must be a `Pair<Int>` and no other `Pair`.
    #[doc(hidden)]
    pub fn expr_alias(&self, expr: ExprIdx) -> Option<TypeRefIdx> {
        self.expr_aliases.get(expr).copied()
    }

    /// Like [`Self::expr_alias`], for the pattern of a struct or a variant.
    #[doc(hidden)]
    pub fn pat_alias(&self, pat: PatIdx) -> Option<TypeRefIdx> {
        self.pat_aliases.get(pat).copied()
    }

    /// What a name in `body`, whose nodes these are, refers to, unless it is unresolved.
    pub(crate) fn definition(&self, body: BodyId, value: Value) -> Option<Definition> {
        Some(match value {
            Value::Local(local) => match self[local].stands_for {
                Some(global) => Definition::Global(global),
                None => Definition::Local(body, local),
            },
            Value::Global(id) => Definition::Global(id),
            Value::Function(id) => Definition::Function(id),
            Value::Variant(id) => Definition::Variant(id),
            Value::Unresolved => return None,
        })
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

index_by!(Expr => exprs, Pat => pats, Local => locals, Label => labels, TypeRef => type_refs);
