//! Choosing the tests of a `match`, so that no part of the value is tested twice.
//!
//! Each arm is a row of things still to test. Take the first row's first test, split all rows by
//! what that part can be, and go on in each case until a first row has nothing left:
//!
//! ```text
//! match (a, b) {              a is None ── b is 0 ── arm 1
//!     (None, 0) => …               │          └ else ── arm 3
//!     (Some(x), _) => …            └ is Some ── arm 2, with x bound to its field
//!     _ => …
//! }
//! ```
//!
//! This is the method of Luc Maranget's "Compiling Pattern Matching to Good Decision Trees". Rows
//! that do not test a part are copied into all its cases, so a tree can grow exponentially. Past a
//! budget each arm gets a tree of its own instead, and those are tried in turn.

use hir::{Literal, Pat, PatIdx, Variable};
use rustc_hash::FxHashMap;
use types::Ty;

use crate::body::Source;

/// The rows that may be handled for each node of the patterns.
const WORK_PER_NODE: usize = 64;

/// A part of the matched value, which is itself part 0.
pub(super) type PartId = usize;

pub(super) struct Tree {
    /// The decisions to try in turn.
    pub(super) alternatives: Vec<Decision>,
    pub(super) part_types: Vec<Ty>,
    /// How many leaves lead to each arm.
    pub(super) leaves: Vec<usize>,
}

pub(super) enum Decision {
    NoMatch,
    /// An arm that has a guard says what to do if that refuses.
    Arm {
        arm: usize,
        bindings: Vec<(Variable, PartId)>,
        otherwise: Option<Box<Decision>>,
    },
    /// The last case is taken if no other is.
    Test {
        part: PartId,
        cases: Vec<Case>,
    },
}

pub(super) struct Case<Then = Decision> {
    pub(super) keys: Vec<Key>,
    /// The parts of the tested part that are needed from here on.
    pub(super) loads: Vec<(PartId, Load)>,
    pub(super) then: Then,
}

pub(super) enum Key {
    /// An `Int`, `Char` or `Bool`, the tag of an enum or the length of a list. Both ends count.
    Between(i64, i64),
    /// A string or a float.
    Literal(Literal),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Load {
    Field {
        variant: usize,
        index: usize,
    },
    FromStart(usize),
    /// The last element is 1 from the end.
    FromEnd(usize),
    Rest {
        before: usize,
        after: usize,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Row {
    /// The last is tested first.
    pub(super) tests: Vec<(PartId, PatIdx)>,
    bindings: Vec<(Variable, PartId)>,
    arm: usize,
    has_guard: bool,
}

pub(super) struct Planner<'p> {
    pub(super) hir: &'p hir::Program,
    pub(super) source: &'p Source<'p>,
    part_types: Vec<Ty>,
    parts: FxHashMap<(PartId, Load), PartId>,
    leaves: Vec<usize>,
    budget: usize,
}

impl Tree {
    /// Plans the tests for patterns, each with whether it has a guard. `None` means that a single
    /// pattern has too many combinations.
    pub(super) fn new(
        hir: &hir::Program,
        source: &Source<'_>,
        arms: &[(PatIdx, bool)],
    ) -> Option<Self> {
        let nodes: usize = arms
            .iter()
            .map(|&(pat, _)| count_nodes(hir, &source.body.db, pat))
            .sum();
        let ty = arms
            .first()
            .map_or(Ty::UNIT, |&(pat, _)| source.pat_type(pat));
        let plan = |arms_per_tree: usize, budget: usize| {
            let (part_types, leaves) = (vec![ty.clone()], vec![0; arms.len()]);
            let parts = FxHashMap::default();
            let mut planner = Planner {
                hir,
                source,
                part_types,
                parts,
                leaves,
                budget,
            };
            let rows = arms.iter().enumerate().map(|(arm, &(pat, has_guard))| {
                let mut row = Row {
                    tests: Vec::new(),
                    bindings: Vec::new(),
                    arm,
                    has_guard,
                };
                planner.add_test(&mut row, 0, pat);
                row
            });
            let rows: Vec<Row> = rows.collect();
            let trees = rows.chunks(arms_per_tree).map(|rows| planner.decide(rows));
            let alternatives = trees.collect::<Option<_>>()?;
            Some(Self {
                alternatives,
                part_types: planner.part_types,
                leaves: planner.leaves,
            })
        };
        let budget = nodes * WORK_PER_NODE;
        plan(usize::MAX, budget).or_else(|| plan(1, budget + 100_000))
    }
}

impl Planner<'_> {
    /// Asks that a part of the value fits a pattern.
    pub(super) fn add_test(&self, row: &mut Row, part: PartId, pat: PatIdx) {
        match self.source.body.db[pat] {
            Pat::Wildcard | Pat::Invalid(_) => {}
            Pat::Bind(variable) => row.bindings.push((variable, part)),
            _ => row.tests.push((part, pat)),
        }
    }

    /// The part that `load` gives of `parent`, and that `pat` is matched against.
    pub(super) fn child(&mut self, parent: PartId, load: Load, pat: PatIdx) -> PartId {
        *self.parts.entry((parent, load)).or_insert_with(|| {
            self.part_types.push(self.source.pat_type(pat));
            self.part_types.len() - 1
        })
    }

    pub(super) fn spend(&mut self, work: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(work)?;
        Some(())
    }

    fn decide(&mut self, rows: &[Row]) -> Option<Decision> {
        let Some((first, rest)) = rows.split_first() else {
            return Some(Decision::NoMatch);
        };
        mir::recurse(|| {
            let Some(&(part, _)) = first.tests.last() else {
                self.leaves[first.arm] += 1;
                let otherwise = match first.has_guard {
                    true => Some(Box::new(self.decide(rest)?)),
                    false => None,
                };
                let bindings = first.bindings.clone();
                return Some(Decision::Arm {
                    arm: first.arm,
                    bindings,
                    otherwise,
                });
            };
            let ty = self.part_types[part].clone();
            let cases = self.split(part, &ty, rows)?.into_iter().map(|case| {
                Some(Case {
                    keys: case.keys,
                    loads: case.loads,
                    then: self.decide(&case.then)?,
                })
            });
            Some(Decision::Test {
                part,
                cases: cases.collect::<Option<_>>()?,
            })
        })
    }
}

impl Row {
    /// Whether no later row can be reached past this one.
    pub(super) fn always_matches(&self) -> bool {
        self.tests.is_empty() && !self.has_guard
    }
}

impl Drop for Decision {
    /// A tree can be deeper than the stack.
    fn drop(&mut self) {
        mir::recurse(|| match self {
            Self::NoMatch => {}
            Self::Arm { otherwise, .. } => *otherwise = None,
            Self::Test { cases, .. } => cases.clear(),
        });
    }
}

/// A field that is left out counts as a `_` would.
fn count_nodes(hir: &hir::Program, db: &hir::Database, pat: PatIdx) -> usize {
    let mut count = match &db[pat] {
        Pat::Variant { variant, fields } => 1 + hir[*variant].fields.len() - fields.len(),
        _ => 1,
    };
    mir::recurse(|| db[pat].walk_children(|child| count += count_nodes(hir, db, child)));
    count
}
