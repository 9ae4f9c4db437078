//! Building the decision tree, by specialising the rows for one case of one test at a time.

use cancellation::{recurse, spend};
use hir::{Database, Pat, PatIdx, Variable};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::column::Column;
use super::{Case, Clause, Decision, DecisionId, Keys, MAX_WORK, PartId, Projection, Test, Tree};

/// The checker stops at this many paths to missing values, which is far more than anyone is shown.
const MAX_MISSES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// Only the paths to missing values are kept, and variables are ignored. Time is what is limited.
    Check,
    /// The whole tree is kept, and so its size is what is limited.
    Code { max_size: usize },
}

pub(super) struct Compiler<'a> {
    hir: &'a hir::Program,
    code: &'a Database,
    clauses: &'a [Clause],
    purpose: Purpose,
    pub(super) tree: Tree,
    /// The number of each part, by the part that holds it and its place there.
    parts: FxHashMap<(PartId, Projection), PartId>,
    /// How many leaves are a [`Decision::NoMatch`].
    miss_count: usize,
    /// How many tests have been copied, which measures time.
    work: usize,
    /// How many rows have been offered to cases, which measures the tree.
    size: usize,
}

/// What is left to do before an arm is taken. In a list of rows, only the last may always match.
#[derive(Default, PartialEq, Eq, Hash)]
struct Row {
    arm: usize,
    /// The last is made first, so that the tests inside a pattern can take its place cheaply.
    tests: SmallVec<[(PartId, PatIdx); 2]>,
    bindings: Vec<(Variable, PartId)>,
}

/// A row, with its pattern for the part that is being tested. `p | q` makes two of these.
type Head<'r> = (&'r Row, Option<PatIdx>);

impl<'a> Compiler<'a> {
    pub(super) fn new(
        hir: &'a hir::Program,
        code: &'a Database,
        clauses: &'a [Clause],
        purpose: Purpose,
    ) -> Self {
        Self {
            hir,
            code,
            clauses,
            purpose,
            tree: Tree::default(),
            parts: FxHashMap::default(),
            miss_count: 0,
            work: 0,
            size: 0,
        }
    }

    /// Gives the tree a root for each run of so many arms.
    pub(super) fn compile(&mut self, arms_per_tree: usize) {
        self.tree.leaf_counts = vec![0; self.clauses.len()];
        let mut rows = Vec::new();
        for (arm, clause) in self.clauses.iter().enumerate() {
            let mut row = Row {
                arm,
                ..Row::default()
            };
            self.add_pattern(&mut row, 0, clause.pat);
            rows.push(row);
            if self.is_exhaustive(&rows) {
                break;
            }
        }
        let roots = rows.chunks(arms_per_tree).map(|rows| self.subtree(rows));
        self.tree.roots = roots.collect();
    }

    /// Whether the compiler has given up, and pruned the branches that were left.
    pub(super) fn is_over_budget(&self) -> bool {
        match self.purpose {
            Purpose::Check => self.work > MAX_WORK || self.miss_count > MAX_MISSES,
            Purpose::Code { max_size } => self.size > max_size,
        }
    }

    fn subtree(&mut self, rows: &[Row]) -> DecisionId {
        let words = |row: &Row| row.tests.len() + row.bindings.len();
        spend(size_of_val(rows) + rows.iter().map(words).sum::<usize>() * size_of::<usize>());
        let (start, miss_count) = (self.tree.decisions.len(), self.miss_count);
        let mut decision = recurse(|| self.decide(rows));
        if self.purpose == Purpose::Check && self.miss_count == miss_count {
            // Its leaves have been counted, and the checker wants nothing else from it.
            self.tree.decisions.truncate(start);
            decision = Decision::Pruned;
        }
        self.tree.decisions.push(decision);
        self.tree.decisions.len() - 1
    }

    fn decide(&mut self, rows: &[Row]) -> Decision {
        let Some((first, rest)) = rows.split_first() else {
            self.miss_count += 1;
            return Decision::NoMatch;
        };
        let Some(&(part, pat)) = first.tests.last() else {
            self.tree.leaf_counts[first.arm] += 1;
            return Decision::Arm {
                arm: first.arm,
                bindings: first.bindings.clone(),
                otherwise: self.clauses[first.arm].guard.map(|_| self.subtree(rest)),
            };
        };
        // Such rows miss no value and reach no new arm. Skipping them is what keeps the check of
        // most large matches fast.
        let is_reached = |row: &Row| self.tree.leaf_counts[row.arm] > 0;
        if self.purpose == Purpose::Check && self.is_exhaustive(rows) && rows.iter().all(is_reached)
        {
            return Decision::Pruned;
        }
        self.test(part, pat, rows)
            .map_or(Decision::Pruned, Decision::Test)
    }

    /// Splits the rows by what `part` can be. `None` means that the budget ran out first.
    fn test(&mut self, part: PartId, pat: PatIdx, rows: &[Row]) -> Option<Test> {
        let heads = self.heads(part, rows)?;
        let mut column = Column::default();
        let accepted = |&(_, pat): &Head<'_>| column.add(&self.code[pat?]);
        let accepted: Vec<Option<Keys>> = heads.iter().map(accepted).collect();
        if self.purpose == Purpose::Check {
            column.separate_lengths();
        }
        let pieces = column.pieces(self.hir);

        // For each piece we list the heads that name it. Those that accept all are listed once.
        let mut naming = vec![SmallVec::<[usize; 2]>::new(); pieces.len()];
        let mut wildcards = Vec::new();
        for (head, keys) in accepted.iter().enumerate() {
            if let Some(keys) = keys {
                let first = pieces.partition_point(|piece| piece.start() < keys.start());
                let end = pieces.partition_point(|piece| piece.start() <= keys.end());
                spend((end - first) * size_of::<usize>());
                naming[first..end].iter_mut().for_each(|it| it.push(head));
                self.work += 1 + end - first;
                self.size += 1 + end - first;
            } else {
                wildcards.push(head);
                self.size += 1 + pieces.len();
            }
            if self.is_over_budget() {
                return None;
            }
        }

        // Pieces that leave the same rows share a case, as all those that no head names do.
        let mut cases: Vec<Case> = Vec::new();
        let (mut case_of_rows, mut default) = (FxHashMap::default(), None);
        for (piece, mut members) in pieces.into_iter().zip(naming) {
            let is_default = members.is_empty();
            let case = match default {
                Some(case) if is_default => case,
                _ if self.is_over_budget() => break,
                _ => {
                    members.extend_from_slice(&wildcards);
                    members.sort();
                    let members = members.iter().map(|&head| heads[head]);
                    let (rows, parts) = self.specialize(part, &piece, members);
                    *case_of_rows.entry(rows).or_insert_with_key(|rows| {
                        cases.push(Case {
                            keys: Vec::new(),
                            is_default,
                            parts,
                            then: self.subtree(rows),
                        });
                        cases.len() - 1
                    })
                }
            };
            if is_default {
                default = Some(case);
            }
            cases[case].keys.push(piece);
        }
        Some(Test {
            part,
            pat,
            domain: column.domain,
            literals: column.literals,
            cases,
        })
    }

    fn heads<'r>(&mut self, part: PartId, rows: &'r [Row]) -> Option<Vec<Head<'r>>> {
        let mut heads = Vec::with_capacity(rows.len());
        let mut pending = SmallVec::<[PatIdx; 4]>::new();
        for row in rows {
            match row.tests.iter().rfind(|&&(tested, _)| tested == part) {
                Some(&(_, pat)) => pending.push(pat),
                None => heads.push((row, None)),
            }
            while let Some(pat) = pending.pop() {
                self.work += row.tests.len();
                if let Pat::Or(alternatives) = &self.code[pat] {
                    self.size += 1;
                    pending.extend(alternatives.iter().rev().copied());
                } else {
                    heads.push((row, Some(pat)));
                }
            }
            if self.is_over_budget() {
                return None;
            }
        }
        Some(heads)
    }

    /// The rows that are left once the key of `part` is known to be in `piece`, which all the heads
    /// accept, and the parts of `part` that those rows need.
    fn specialize<'r>(
        &mut self,
        part: PartId,
        piece: &Keys,
        heads: impl Iterator<Item = Head<'r>>,
    ) -> (Vec<Row>, Vec<(PartId, Projection)>) {
        let (mut rows, mut parts) = (Vec::new(), Vec::new());
        for (old, pat) in heads {
            let other_tests = old.tests.iter().filter(|&&(tested, _)| tested != part);
            let mut row = Row {
                arm: old.arm,
                tests: other_tests.copied().collect(),
                bindings: old.bindings.clone(),
            };
            if let Some(pat) = pat {
                if let Pat::Bind(_) = self.code[pat] {
                    self.add_pattern(&mut row, part, pat);
                }
                for (projection, inner) in subpatterns(&self.code[pat], piece).into_iter().rev() {
                    if self.code[inner] != Pat::Wildcard {
                        let next = self.parts.len() + 1;
                        let child = *self.parts.entry((part, projection)).or_insert(next);
                        parts.push((child, projection));
                        self.add_pattern(&mut row, child, inner);
                    }
                }
            }
            self.work += 1 + row.tests.len();
            rows.push(row);
            if self.is_exhaustive(&rows) {
                break;
            }
        }
        parts.sort_unstable_by_key(|&(_, projection)| projection);
        parts.dedup();
        (rows, parts)
    }

    /// Makes a row ask that a part fits a pattern.
    fn add_pattern(&self, row: &mut Row, part: PartId, pat: PatIdx) {
        match self.code[pat] {
            Pat::Wildcard | Pat::Invalid(_) => {}
            Pat::Bind(_) if self.purpose == Purpose::Check => {}
            Pat::Bind(variable) => row.bindings.push((variable, part)),
            _ => row.tests.push((part, pat)),
        }
    }

    /// Whether the last row always matches, so that no value is missed and no later row matters.
    fn is_exhaustive(&self, rows: &[Row]) -> bool {
        rows.last()
            .is_some_and(|row| row.tests.is_empty() && self.clauses[row.arm].guard.is_none())
    }
}

/// The patterns directly inside a pattern, each with the way to its part of a value in `piece`.
fn subpatterns(pat: &Pat, piece: &Keys) -> SmallVec<[(Projection, PatIdx); 4]> {
    let mut found = SmallVec::new();
    let field = |variant: u32, index: u32| Projection::Field {
        variant: variant as usize,
        index: index as usize,
    };
    match pat {
        Pat::Tuple(items) => found.extend((0..).zip(items).map(|(at, &it)| (field(0, at), it))),
        Pat::Variant { variant, fields } => {
            found.extend(
                fields
                    .iter()
                    .map(|&(at, it)| (field(variant.index, at), it)),
            );
        }
        Pat::List {
            before,
            rest,
            after,
        } => {
            for (index, &pat) in before.iter().enumerate() {
                found.push((Projection::FromStart(index), pat));
            }
            let middle = Projection::Rest {
                before: before.len(),
                after: after.len(),
            };
            found.extend(rest.map(|pat| (middle, pat)));
            for (count, &pat) in (1..=after.len()).rev().zip(after) {
                // Where the length is known we count from the start, so each element has one number.
                let projection = if piece.start() == piece.end() {
                    Projection::FromStart(*piece.start() as usize - count)
                } else {
                    Projection::FromEnd(count)
                };
                found.push((projection, pat));
            }
        }
        _ => {}
    }
    found
}
