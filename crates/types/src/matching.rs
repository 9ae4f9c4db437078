//! Which values a list of patterns misses, and which patterns can never match.
//!
//! We walk the decision tree of the patterns without building it, as in Jules Jacobs's "How to
//! compile pattern matching" (2021). A row holds the tests that one pattern has left, each on a
//! numbered part of the value. For
//!
//! ```text
//! match light { Some(Red) => …, None => … }
//! ```
//!
//! the rows are `[#0 is Some(Red)]` and `[#0 is None]`. The first row's first test picks the part to
//! split on. Supposing that `#0` is `Some(#1)` leaves the row `[#1 is Red]`. Supposing that `#1` is
//! `Red` leaves that row with no tests, so its arm is reachable; supposing `Amber` leaves no rows,
//! so what we have supposed, `Some(Amber)`, is a missing case.
//!
//! Every kind of test is an interval of integers (a variant's position, a list's length, a number
//! given to each string), so one way of splitting serves them all.

use std::ops::RangeInclusive;

use cancellation::recurse;
use hir::{AdtKind, BodyId, Database, Expr, ExprIdx, Literal, Pat, PatIdx, Shape, VariantId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Db, Ty};

#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// Patterns, as source text, for some or all of the values that no row matches.
    pub(crate) missing: Vec<String>,
    /// The positions of the patterns that never match.
    pub(crate) unreachable: Vec<usize>,
}

/// The check would take too long. The problem is NP-hard, so some limit is needed.
#[derive(Debug)]
pub(crate) struct TooComplex;

/// The most tests that may be copied from row to row.
const MAX_WORK: usize = 5_000_000;
/// The search for an error's missing cases stops at this many.
pub(crate) const MAX_REPORTED: usize = 100;
/// An editor that writes the missing arms of one `match` is given more.
const MAX_WRITTEN: usize = 1_000;

impl Db<'_> {
    /// Patterns, as source text, that would complete a `match` that misses cases.
    pub fn missing_cases(self, body: BodyId, expr: ExprIdx) -> Vec<String> {
        let (code, types) = (&self.hir.body(body).db, self.body(body));
        match &code[expr] {
            Expr::Match { scrutinee, arms } if types.incomplete_matches.contains(&expr) => {
                let rows: Vec<_> = arms.iter().map(|it| (it.pat, it.guard.is_some())).collect();
                let verdict = check(self, code, types.expr(*scrutinee), &rows, MAX_WRITTEN);
                verdict.unwrap_or_default().missing
            }
            _ => Vec::new(),
        }
    }
}

/// Checks `arms`, which are well-typed patterns for a `subject`, each with whether it has a guard.
pub(crate) fn check(
    db: Db<'_>,
    code: &Database,
    subject: &Ty,
    arms: &[(PatIdx, bool)],
    max_missing: usize,
) -> Result<Verdict, TooComplex> {
    if let (Ty::Adt(adt, _), []) = (subject, arms)
        && db.hir[*adt].kind == AdtKind::Enum
    {
        return Ok(Verdict {
            missing: all_variants(db, *adt).take(max_missing).collect(),
            unreachable: Vec::new(),
        });
    }
    let mut walker = Walker {
        db,
        code,
        supposed: FxHashMap::default(),
        part_count: 1,
        reachable: vec![false; arms.len()],
        missing: Vec::new(),
        max_missing,
        work: 0,
    };
    let row = |(arm, &(pat, guarded))| Row {
        arm,
        guarded,
        tests: walker.test(0, pat).into_iter().collect(),
    };
    let rows: Vec<Row> = arms.iter().enumerate().map(row).collect();
    let has_catch_all = rows.iter().any(Row::always_matches);
    let unreachable = match walker.walk(rows) {
        Ok(()) => (0..arms.len())
            .filter(|&arm| !walker.reachable[arm])
            .collect(),
        Err(TooComplex) if has_catch_all || !walker.missing.is_empty() => Vec::new(),
        Err(TooComplex) => return Err(TooComplex),
    };
    Ok(Verdict {
        missing: walker.missing,
        unreachable,
    })
}

struct Walker<'a> {
    db: Db<'a>,
    code: &'a Database,
    /// What each part of the value is taken to be on the way to the current node.
    supposed: FxHashMap<usize, Case>,
    /// How many parts have a number at the current node.
    part_count: usize,
    reachable: Vec<bool>,
    missing: Vec<String>,
    max_missing: usize,
    work: usize,
}

#[derive(Clone)]
struct Row {
    arm: usize,
    guarded: bool,
    /// A part of the value and a pattern that can fail or has parts. The next test is the last.
    tests: SmallVec<[(usize, PatIdx); 4]>,
}

#[derive(Clone)]
struct Case {
    domain: Domain,
    keys: RangeInclusive<i128>,
    /// The number of the first of its own parts.
    first_part: usize,
}

/// What the keys of the tests on one part stand for.
#[derive(Clone, Copy)]
enum Domain {
    Bool,
    Int,
    Char,
    /// Strings and floats, of which no patterns name all.
    Endless,
    Tuple(usize),
    Adt(hir::AdtId),
    /// Lengths. The tests treat all lists from `longest` up alike.
    List {
        longest: usize,
        /// How many elements of such a list are counted from its end.
        suffix: usize,
    },
}

impl Row {
    fn always_matches(&self) -> bool {
        self.tests.is_empty() && !self.guarded
    }
}

impl Walker<'_> {
    fn test(&self, part: usize, pat: PatIdx) -> Option<(usize, PatIdx)> {
        (!matches!(self.code[pat], Pat::Wildcard | Pat::Bind(_))).then_some((part, pat))
    }

    fn spend(&mut self, work: usize) -> Result<(), TooComplex> {
        self.work += work;
        if self.work > MAX_WORK || self.missing.len() >= self.max_missing {
            return Err(TooComplex);
        }
        Ok(())
    }

    fn walk(&mut self, mut rows: Vec<Row>) -> Result<(), TooComplex> {
        if let Some(last) = rows.iter().position(Row::always_matches) {
            rows.truncate(last + 1);
            if rows.iter().all(|row| self.reachable[row.arm]) {
                return Ok(());
            }
        }
        let matched = rows.iter().take_while(|row| row.tests.is_empty()).count();
        for row in rows.drain(..matched) {
            self.reachable[row.arm] = true;
            if !row.guarded {
                return Ok(());
            }
        }
        match rows.first().and_then(|row| row.tests.last()) {
            Some(&(part, _)) => recurse(|| self.split(part, rows)),
            None => {
                let case = self.describe(0);
                self.spend(case.len())?;
                if !self.missing.contains(&case) {
                    self.missing.push(case);
                }
                Ok(())
            }
        }
    }

    fn split(&mut self, part: usize, rows: Vec<Row>) -> Result<(), TooComplex> {
        let rows = self.take_tests(part, rows)?;
        let pats = || rows.iter().filter_map(|(pat, _)| *pat);
        let Some(domain) = self.domain(pats()) else {
            return self.walk(rows.into_iter().map(|(_, row)| row).collect());
        };
        let mut names = FxHashMap::default();
        let keys: Vec<_> = (rows.iter())
            .map(|(pat, _)| pat.map(|pat| self.keys(pat, domain, &mut names)))
            .collect();
        let cases = self.cases(domain, keys.iter().flatten());

        // For each case, the rows that test for it.
        let mut named = vec![Vec::new(); cases.len()];
        for (index, keys) in keys.iter().enumerate() {
            let Some(keys) = keys else { continue };
            let first = cases.partition_point(|case| case.start() < keys.start());
            let end = cases.partition_point(|case| case.start() <= keys.end());
            self.spend(1 + end - first)?;
            named[first..end].iter_mut().for_each(|it| it.push(index));
        }
        let untested: Vec<usize> = (0..rows.len()).filter(|&it| keys[it].is_none()).collect();

        // The cases that no row names all fare alike, so one stands for the rest unless it is missed.
        let mut unnamed_are_covered = false;
        for (keys, mut members) in cases.into_iter().zip(named) {
            let is_named = !members.is_empty();
            if !is_named && unnamed_are_covered {
                continue;
            }
            members.extend(&untested);
            members.sort();
            let domain = match domain {
                Domain::Int | Domain::Char if !is_named => Domain::Endless,
                _ => domain,
            };
            let missing = self.missing.len();
            self.suppose(part, domain, keys, members.iter().map(|&it| &rows[it]))?;
            unnamed_are_covered |=
                !is_named && (self.missing.len() == missing || matches!(domain, Domain::Endless));
        }
        Ok(())
    }

    /// Takes each row's test of `part` out of it, with one row for each alternative of `p | q`.
    fn take_tests(
        &mut self,
        part: usize,
        rows: Vec<Row>,
    ) -> Result<Vec<(Option<PatIdx>, Row)>, TooComplex> {
        let mut taken = Vec::with_capacity(rows.len());
        for mut row in rows {
            let position = row.tests.iter().rposition(|&(tested, _)| tested == part);
            let Some((_, pat)) = position.map(|at| row.tests.remove(at)) else {
                taken.push((None, row));
                continue;
            };
            let mut alternatives: SmallVec<[PatIdx; 4]> = smallvec::smallvec![pat];
            while let Some(pat) = alternatives.pop() {
                self.spend(1 + row.tests.len())?;
                match &self.code[pat] {
                    Pat::Or(more) => alternatives.extend(more.iter().rev().copied()),
                    _ => taken.push((self.test(part, pat).map(|_| pat), row.clone())),
                }
            }
        }
        Ok(taken)
    }

    fn suppose<'r>(
        &mut self,
        part: usize,
        domain: Domain,
        keys: RangeInclusive<i128>,
        members: impl Iterator<Item = &'r (Option<PatIdx>, Row)>,
    ) -> Result<(), TooComplex> {
        let first_part = self.part_count;
        let case = Case {
            domain,
            keys,
            first_part,
        };
        let arity = self.arity(&case);
        self.spend(arity)?;
        let mut rows = Vec::new();
        for (pat, row) in members {
            let mut row = row.clone();
            let (front, back): (&[PatIdx], &[PatIdx]) = match pat.map(|pat| &self.code[pat]) {
                Some(Pat::Tuple(items)) => (items, &[]),
                Some(Pat::Variant { fields, .. }) => {
                    let test = |&(at, pat)| self.test(first_part + at as usize, pat);
                    row.tests.extend(fields.iter().rev().filter_map(test));
                    (&[], &[])
                }
                Some(Pat::List { before, after, .. }) => (before, after),
                _ => (&[], &[]),
            };
            let front = (first_part..first_part + front.len()).zip(front);
            let back = (first_part + arity - back.len()..first_part + arity).zip(back);
            let parts = front.chain(back).rev();
            row.tests
                .extend(parts.filter_map(|(part, &pat)| self.test(part, pat)));
            self.spend(1 + row.tests.len())?;
            let is_last = row.always_matches();
            rows.push(row);
            if is_last {
                break;
            }
        }
        self.supposed.insert(part, case);
        self.part_count += arity;
        self.walk(rows)?;
        self.part_count = first_part;
        self.supposed.remove(&part);
        Ok(())
    }

    fn domain(&self, pats: impl Iterator<Item = PatIdx>) -> Option<Domain> {
        let (mut domain, mut exact, mut prefix, mut suffix) = (None, 0, 0, 0);
        for pat in pats {
            return Some(match &self.code[pat] {
                Pat::Literal(literal) | Pat::Range { start: literal, .. } => match literal {
                    Literal::Bool(_) => Domain::Bool,
                    Literal::Int(_) => Domain::Int,
                    Literal::Char(_) => Domain::Char,
                    Literal::Float(_) | Literal::String(_) => Domain::Endless,
                },
                Pat::Tuple(items) => Domain::Tuple(items.len()),
                Pat::Variant { variant, .. } => Domain::Adt(variant.adt),
                Pat::List {
                    before,
                    rest,
                    after,
                } => {
                    match rest {
                        None => exact = exact.max(before.len() + 1),
                        Some(_) => {
                            (prefix, suffix) = (prefix.max(before.len()), suffix.max(after.len()));
                        }
                    }
                    let longest = exact.max(prefix + suffix);
                    domain = Some(Domain::List { longest, suffix });
                    continue;
                }
                Pat::Invalid(_) | Pat::Wildcard | Pat::Bind(_) | Pat::Or(_) => continue,
            });
        }
        domain
    }

    fn keys(
        &self,
        pat: PatIdx,
        domain: Domain,
        names: &mut FxHashMap<String, i128>,
    ) -> RangeInclusive<i128> {
        let mut key = |literal: &Literal| {
            let name = match literal {
                Literal::Bool(it) => return i128::from(*it),
                Literal::Int(it) => return i128::from(*it),
                Literal::Char(it) => return i128::from(u32::from(*it)),
                // Adding zero turns -0.0 into 0.0, which it equals.
                Literal::Float(it) => (it + 0.0).to_string(),
                Literal::String(it) => it.to_string(),
            };
            let next = names.len() as i128;
            *names.entry(name).or_insert(next)
        };
        match (&self.code[pat], domain) {
            (Pat::Literal(literal), _) => key(literal)..=key(literal),
            (Pat::Range { start, end }, _) => key(start)..=key(end),
            (Pat::Variant { variant, .. }, _) => variant.index.into()..=variant.index.into(),
            (
                Pat::List {
                    before,
                    rest,
                    after,
                },
                Domain::List { longest, .. },
            ) => {
                let least = before.len() + after.len();
                least as i128..=rest.map_or(least, |_| longest) as i128
            }
            _ => 0..=0,
        }
    }

    /// Cuts the domain into intervals, in order, that no test tells apart.
    fn cases<'k>(
        &self,
        domain: Domain,
        tests: impl Iterator<Item = &'k RangeInclusive<i128>>,
    ) -> Vec<RangeInclusive<i128>> {
        const SURROGATES: RangeInclusive<i128> = 0xD800..=0xDFFF;
        let each = |count: usize| (0..count as i128).map(|key| key..=key).collect();
        let mut cuts = match domain {
            Domain::Bool => return each(2),
            Domain::Tuple(_) => return each(1),
            Domain::Adt(adt) => return each(self.db.hir[adt].variants.len()),
            Domain::List { longest, .. } => return each(longest + 1),
            Domain::Int => vec![i64::MIN.into(), i128::from(i64::MAX) + 1],
            Domain::Char => vec![0, *SURROGATES.start(), SURROGATES.end() + 1, 0x11_0000],
            Domain::Endless => vec![0, i128::MAX],
        };
        cuts.extend(tests.flat_map(|keys| [*keys.start(), keys.end() + 1]));
        cuts.sort_unstable();
        cuts.dedup();
        let cases = cuts.windows(2).map(|pair| pair[0]..=pair[1] - 1);
        cases
            .filter(|case| !matches!(domain, Domain::Char) || *case != SURROGATES)
            .collect()
    }

    fn arity(&self, case: &Case) -> usize {
        let key = *case.keys.start() as usize;
        match case.domain {
            Domain::Tuple(count) => count,
            Domain::Adt(adt) => self.db.hir[adt].variants[key].fields.len(),
            Domain::List { .. } => key,
            Domain::Bool | Domain::Int | Domain::Char | Domain::Endless => 0,
        }
    }

    /// A pattern for what is supposed of `part`.
    fn describe(&self, part: usize) -> String {
        let Some(case) = self.supposed.get(&part) else {
            return "_".to_owned();
        };
        let parts = case.first_part..case.first_part + self.arity(case);
        let mut parts: Vec<String> = recurse(|| parts.map(|it| self.describe(it)).collect());
        let (start, end) = (*case.keys.start(), *case.keys.end());
        let character = |key| char::from_u32(key as u32).unwrap_or_default();
        match case.domain {
            Domain::Bool => (start == 1).to_string(),
            Domain::Int if start == end => start.to_string(),
            Domain::Int => format!("{start}..={end}"),
            Domain::Char if start == end => format!("{:?}", character(start)),
            Domain::Char => format!("{:?}..={:?}", character(start), character(end)),
            Domain::Endless => "_".to_owned(),
            Domain::Tuple(1) => format!("({},)", parts[0]),
            Domain::Tuple(_) => format!("({})", parts.join(", ")),
            Domain::List { longest, suffix } => {
                if parts.len() == longest {
                    parts.insert(longest - suffix, "..".to_owned());
                }
                format!("[{}]", parts.join(", "))
            }
            Domain::Adt(adt) => {
                let index = start as u32;
                describe_variant(self.db, VariantId { adt, index }, &parts)
            }
        }
    }
}

/// A pattern for each variant of an enum: what a `match` with no arms lacks.
fn all_variants(db: Db<'_>, adt: hir::AdtId) -> impl Iterator<Item = String> {
    let describe = move |(variant, index): (&hir::Variant, u32)| {
        let parts = vec!["_".to_owned(); variant.fields.len()];
        describe_variant(db, VariantId { adt, index }, &parts)
    };
    db.hir[adt].variants.iter().zip(0..).map(describe)
}

fn describe_variant(db: Db<'_>, id: VariantId, parts: &[String]) -> String {
    let hir = db.hir;
    let (adt, variant) = (&hir[id.adt], &hir[id]);
    let name = match adt.kind {
        AdtKind::Enum if id.adt.module != hir.prelude() => {
            format!("{}::{}", adt.name, variant.name)
        }
        _ => variant.name.to_string(),
    };
    match variant.shape {
        Shape::Unit => name,
        Shape::Tuple => format!("{name}({})", parts.join(", ")),
        Shape::Named => {
            let tested = variant
                .fields
                .iter()
                .zip(parts)
                .filter(|(_, it)| *it != "_");
            let mut fields: Vec<_> = tested
                .map(|(it, pat)| format!("{}: {pat}", it.name))
                .collect();
            if fields.len() < parts.len() {
                fields.push("..".to_owned());
            }
            format!("{name} {{ {} }}", fields.join(", "))
        }
    }
}
