//! The match compiler, which turns patterns into a decision tree.
//!
//! The checker reads from the tree which values are missed and which arms can never match, and
//! `monomorph` writes the tree as branches. The method is that of Luc Maranget, "Compiling Pattern
//! Matching to Good Decision Trees" (2008), with the sparse rows of Jules Jacobs, "How to compile
//! pattern matching" (2021).
//!
//! The matched value is part #0, and the fields and elements inside it are numbered as they are
//! met. Each arm starts as a *row*, which lists the tests that stand between a value and that arm:
//!
//! ```text
//! match light {
//!     Some(Light::Red) => …       arm 0: #0 is Some(Light::Red)
//!     None => …                   arm 1: #0 is None
//!     None => …                   arm 2: #0 is None
//! }
//! ```
//!
//! We take the first test of the first row, and make a case for each thing that its part can be. A
//! case keeps the rows that agree with it, in which that test gives way to tests of the fields. So
//! where #0 is `Some(#1)`, the one row left is `arm 0: #1 is Light::Red`. This is *specialisation*,
//! and it goes on until the first row has no tests, or there are no rows:
//!
//! ```text
//! #0 ─┬─ None ────── arm 1
//!     └─ Some(#1) ── #1 ─┬─ Red ─────────── arm 0
//!                        └─ Amber, Green ── no match
//! ```
//!
//! No leaf leads to arm 2, so it is unreachable. The path to "no match" spells the missing cases,
//! `Some(Light::Amber)` and `Some(Light::Green)`. And no path tests a part twice, so the code is fast.
//!
//! A row that does not test a part is copied into all its cases, so a tree can grow exponentially.
//! No method avoids that, as it is NP-hard to decide whether patterns miss a value. So the checker
//! prunes the branches that can tell it nothing, and gives up after a fixed amount of work. Code
//! cannot leave a branch out, so there a tree that is too big gives way to one tree for each arm.
//!
//! `compile` builds the tree, `column` finds the cases of one test, and `missing` spells the paths.
//! `steps` prints the tree for `eldiro steps match`.

mod column;
mod compile;
mod missing;
pub(crate) mod steps;

use std::ops::RangeInclusive;

use hir::{AdtId, Arm, BodyId, Database, Expr, ExprIdx, Literal, Pat, PatIdx, Variable};

use self::compile::{Compiler, Purpose};
use crate::{Db, Ty};

/// The checker gives up after so many steps, each of which copies one test from row to row.
const MAX_WORK: usize = 5_000_000;
/// A tree for code may hold so many rows for each node of its patterns.
const ROWS_PER_NODE: usize = 64;
/// The trees of single arms have nothing to fall back on, so they may hold so many more.
const SPARE_ROWS: usize = 100_000;
/// The search for an error's missing cases stops at this many.
pub(crate) const MAX_REPORTED: usize = 100;
/// An editor that writes the missing arms of one `match` is given more.
const MAX_WRITTEN: usize = 1_000;

/// What an arm has before its `=>`. The pattern of a `let` or of a parameter is a clause too.
#[derive(Debug, Clone, Copy)]
pub struct Clause {
    pub pat: PatIdx,
    pub guard: Option<ExprIdx>,
}

/// The decision tree of some clauses. Its nodes are in one list, so that dropping or printing a
/// deep tree needs no recursion.
#[derive(Debug, Default)]
pub struct Tree {
    /// The decisions to try until one matches. There are several only if each arm has its own tree.
    pub roots: Vec<DecisionId>,
    pub decisions: Vec<Decision>,
    /// For each arm, how many leaves lead to it.
    pub leaf_counts: Vec<usize>,
}

/// A position in [`Tree::decisions`].
pub type DecisionId = usize;

/// The number of a part of the matched value, which is itself part 0.
pub type PartId = usize;

#[derive(Debug)]
pub enum Decision {
    NoMatch,
    /// The value fits the pattern of an arm. If the arm has a guard and that fails, the search goes
    /// on at `otherwise`.
    Arm {
        arm: usize,
        bindings: Vec<(Variable, PartId)>,
        otherwise: Option<DecisionId>,
    },
    Test(Test),
    /// A branch in which the checker found no value missing. A tree for code has none.
    Pruned,
}

/// A choice by what one part of the value is.
#[derive(Debug)]
pub struct Test {
    pub part: PartId,
    /// One of the patterns for the part, which therefore has the part's type.
    pub pat: PatIdx,
    pub domain: Domain,
    /// The strings or floats that the keys of a [`Domain::Literal`] stand for.
    pub literals: Vec<Literal>,
    /// Exactly one case fits each value. They are in order of their first keys.
    pub cases: Vec<Case>,
}

#[derive(Debug)]
pub struct Case {
    pub keys: Vec<Keys>,
    /// Whether the case began as the one for the keys that no pattern names.
    pub is_default: bool,
    /// The parts directly inside the tested one that are needed from here on.
    pub parts: Vec<(PartId, Projection)>,
    pub then: DecisionId,
}

/// Every kind of pattern accepts an interval of integers, so one way of testing serves them all.
pub type Keys = RangeInclusive<i64>;

/// What the keys of a test stand for.
#[derive(Debug, Clone, Copy, Default)]
pub enum Domain {
    /// A position in [`Test::literals`]. The keys past its end stand for all other values.
    #[default]
    Literal,
    Bool,
    Int,
    Char,
    /// A tuple with so many fields, whose key is always 0.
    Tuple(usize),
    /// The position of a variant. A struct has one variant.
    Adt(AdtId),
    /// The length of a list. No pattern has more than `suffix` elements after its `..`.
    List {
        suffix: usize,
    },
}

/// How to get a part from the part that holds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Projection {
    /// A tuple counts as variant 0.
    Field {
        variant: usize,
        index: usize,
    },
    FromStart(usize),
    /// The list without so many elements at each end.
    Rest {
        before: usize,
        after: usize,
    },
    /// The last element is 1 from the end.
    FromEnd(usize),
}

/// What the checker learns of some clauses.
#[derive(Debug, Default)]
pub(crate) struct Coverage {
    /// Patterns, as source text, for some or all of the values that no clause matches.
    pub(crate) missing: Vec<String>,
    /// The positions of the clauses that never match.
    pub(crate) unreachable: Vec<usize>,
}

impl From<&Arm> for Clause {
    fn from(&Arm { pat, guard, .. }: &Arm) -> Self {
        Self { pat, guard }
    }
}

impl Clause {
    pub(crate) fn is_catch_all(&self, code: &Database) -> bool {
        self.guard.is_none() && matches!(code[self.pat], Pat::Wildcard | Pat::Bind(_))
    }
}

impl Db<'_> {
    /// The tree from which to write code for well-typed clauses, whatever types their generics
    /// take. `None` means that even single patterns have too many combinations.
    pub fn decision_tree(self, code: &Database, clauses: &[Clause]) -> Option<Tree> {
        let compile = |arms_per_tree, max_size| {
            let purpose = Purpose::Code { max_size };
            let mut compiler = Compiler::new(self.hir, code, clauses, purpose);
            compiler.compile(arms_per_tree);
            (!compiler.is_over_budget()).then_some(compiler.tree)
        };
        let nodes = clauses.iter().map(|it| self.count_nodes(code, it.pat));
        let max_size = nodes.sum::<usize>() * ROWS_PER_NODE;
        compile(usize::MAX, max_size).or_else(|| compile(1, max_size + SPARE_ROWS))
    }

    /// Patterns, as source text, that would complete a `match` that misses cases.
    pub fn missing_cases(self, body: BodyId, expr: ExprIdx) -> Vec<String> {
        let (code, types) = (&self.hir.body(body).db, self.body(body));
        match &code[expr] {
            Expr::Match { scrutinee, arms } if types.incomplete_matches.contains(&expr) => {
                let clauses: Vec<_> = arms.iter().map(Clause::from).collect();
                let coverage = self.coverage(code, types.expr(*scrutinee), &clauses, MAX_WRITTEN);
                coverage.unwrap_or_default().missing
            }
            _ => Vec::new(),
        }
    }

    /// Checks well-typed clauses for a value of type `subject`. `None` means that it would take too
    /// long to learn whether they miss a value.
    pub(crate) fn coverage(
        self,
        code: &Database,
        subject: &Ty,
        clauses: &[Clause],
        max_missing: usize,
    ) -> Option<Coverage> {
        let mut compiler = Compiler::new(self.hir, code, clauses, Purpose::Check);
        compiler.compile(usize::MAX);
        let tree = &compiler.tree;
        let missing = match tree.roots.first() {
            Some(&root) => missing::in_tree(self.hir, tree, root, max_missing),
            None => missing::everything(self.hir, subject, max_missing),
        };
        let mut unreachable = Vec::new();
        if compiler.is_over_budget() {
            // An unfinished tree does not show that an arm is unreachable, nor that none is missing.
            if missing.is_empty() && !clauses.iter().any(|it| it.is_catch_all(code)) {
                return None;
            }
        } else if missing.len() < max_missing {
            unreachable.extend((0..clauses.len()).filter(|&arm| tree.leaf_counts[arm] == 0));
        }
        Some(Coverage {
            missing,
            unreachable,
        })
    }

    /// The size of a pattern, in which a field that is left out counts as a `_` would.
    fn count_nodes(self, code: &Database, pat: PatIdx) -> usize {
        let mut count = match &code[pat] {
            Pat::Variant { variant, fields } => 1 + self.hir[*variant].fields.len() - fields.len(),
            _ => 1,
        };
        let add = |child| count += self.count_nodes(code, child);
        cancellation::recurse(|| code[pat].walk_children(add));
        count
    }
}
