//! Splitting the rows of a `match` by what one part of the value can be.
//!
//! Whatever its type, a pattern accepts an interval of numbers: values, tags or lengths, or the
//! places of strings and floats in a list of those mentioned. Cutting the line at every interval's
//! ends gives pieces that each pattern accepts either whole or not at all.

use hir::{Literal, Pat, PatIdx};
use rustc_hash::FxHashMap;
use types::Ty;

use super::tree::{Case, Key, Load, PartId, Planner, Row};

/// A row without its test of the part, and that test's pattern if it had one.
type Head = (Row, Option<PatIdx>);

/// The strings or floats that patterns mention, numbered from 0.
#[derive(Default)]
struct Literals {
    numbers: FxHashMap<String, i64>,
    in_order: Vec<Literal>,
}

impl Planner<'_> {
    pub(super) fn split(
        &mut self,
        part: PartId,
        ty: &Ty,
        rows: &[Row],
    ) -> Option<Vec<Case<Vec<Row>>>> {
        let mut heads = Vec::new();
        for mut row in rows.iter().cloned() {
            let test = row.tests.iter().rposition(|&(tested, _)| tested == part);
            let pat = test.map(|at| row.tests.remove(at).1);
            self.expand(part, row, pat, &mut heads)?;
        }
        let mut literals = Literals::default();
        let interval = |(_, pat): &Head| pat.map(|pat| self.interval(pat, &mut literals));
        let intervals: Vec<_> = heads.iter().map(interval).collect();
        let pieces = cut(self.domain(ty, &literals), intervals.iter().flatten());

        let case = |&(low, high): &(i64, i64)| {
            let literal = literals.in_order.get(low as usize).cloned();
            let key = literal.map_or(Key::Between(low, high), Key::Literal);
            Case {
                keys: vec![key],
                loads: Vec::new(),
                then: Vec::new(),
            }
        };
        let mut cases: Vec<Case<Vec<Row>>> = pieces.iter().map(case).collect();
        for (head, interval) in heads.iter().zip(intervals) {
            let (low, high) = interval.unwrap_or((i64::MIN, i64::MAX));
            let first = pieces.partition_point(|piece| piece.0 < low);
            let end = pieces.partition_point(|piece| piece.0 <= high);
            self.spend(end - first)?;
            for (case, piece) in cases[first..end].iter_mut().zip(&pieces[first..]) {
                if !case.then.last().is_some_and(Row::always_matches) {
                    self.admit(case, part, head, *piece);
                }
            }
        }
        Some(merge(cases))
    }

    /// Makes a row of each alternative of `p | q`.
    fn expand(
        &mut self,
        part: PartId,
        mut row: Row,
        pat: Option<PatIdx>,
        heads: &mut Vec<Head>,
    ) -> Option<()> {
        self.spend(1)?;
        match pat.map(|pat| (pat, &self.source.body.db[pat])) {
            Some((_, Pat::Or(choices))) => {
                for &choice in choices {
                    mir::recurse(|| self.expand(part, row.clone(), Some(choice), heads))?;
                }
            }
            Some((pat, Pat::Wildcard | Pat::Bind(_) | Pat::Invalid(_))) => {
                self.add_test(&mut row, part, pat);
                heads.push((row, None));
            }
            _ => heads.push((row, pat)),
        }
        Some(())
    }

    fn interval(&self, pat: PatIdx, literals: &mut Literals) -> (i64, i64) {
        let point = |number: i64| (number, number);
        match &self.source.body.db[pat] {
            Pat::Literal(literal) => point(literals.number(literal)),
            Pat::Range { start, end } => (literals.number(start), literals.number(end)),
            Pat::Variant { variant, .. } => point(variant.index.into()),
            Pat::List {
                before, rest: None, ..
            } => point(before.len() as i64),
            Pat::List { before, after, .. } => ((before.len() + after.len()) as i64, i64::MAX),
            _ => point(0),
        }
    }

    /// The numbers that a part can have. One past the literals stands for all other values.
    fn domain(&self, ty: &Ty, literals: &Literals) -> (i64, i64) {
        match ty {
            Ty::Int => (i64::MIN, i64::MAX),
            Ty::Char => (0, char::MAX as i64),
            Ty::Bool => (0, 1),
            Ty::List(_) => (0, i64::MAX),
            Ty::Adt(adt, _) => (0, self.hir[*adt].variants.len().saturating_sub(1) as i64),
            _ => (0, literals.in_order.len() as i64),
        }
    }

    /// Adds a row to a case that its pattern accepts, with tests for the pattern's parts.
    fn admit(&mut self, case: &mut Case<Vec<Row>>, part: PartId, head: &Head, piece: (i64, i64)) {
        let (mut row, pat) = head.clone();
        let db = &self.source.body.db;
        let children = pat.map(|pat| children(&db[pat], piece)).unwrap_or_default();
        for (load, pat) in children
            .into_iter()
            .rev()
            .filter(|it| db[it.1] != Pat::Wildcard)
        {
            let child = self.child(part, load, pat);
            case.loads.push((child, load));
            self.add_test(&mut row, child, pat);
        }
        case.then.push(row);
    }
}

impl Literals {
    fn number(&mut self, literal: &Literal) -> i64 {
        let text = match literal {
            Literal::Int(value) => return *value,
            Literal::Bool(value) => return i64::from(*value),
            Literal::Char(value) => return *value as i64,
            // Adding zero makes `-0.0` the same as `0.0`, as it is to `==`.
            Literal::Float(value) => (value + 0.0).to_string(),
            Literal::String(text) => text.to_string(),
        };
        *self.numbers.entry(text).or_insert_with(|| {
            self.in_order.push(literal.clone());
            self.in_order.len() as i64 - 1
        })
    }
}

fn cut<'i>(
    (low, high): (i64, i64),
    intervals: impl Iterator<Item = &'i (i64, i64)>,
) -> Vec<(i64, i64)> {
    let ends = intervals
        .flat_map(|&(start, end)| [Some(start), end.checked_add(1)])
        .flatten();
    let mut starts: Vec<i64> = ends.chain([low]).filter(|&start| start <= high).collect();
    starts.sort_unstable();
    starts.dedup();
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([high]);
    starts.iter().copied().zip(ends).collect()
}

/// The patterns inside a pattern, each with the way to get its part of the value.
fn children(pat: &Pat, (shortest, longest): (i64, i64)) -> Vec<(Load, PatIdx)> {
    let field = |variant: u32, (index, pat): (u32, PatIdx)| {
        let (variant, index) = (variant as usize, index as usize);
        (Load::Field { variant, index }, pat)
    };
    match pat {
        Pat::Tuple(items) => (0..)
            .zip(items)
            .map(|(at, &it)| field(0, (at, it)))
            .collect(),
        Pat::Variant { variant, fields } => {
            fields.iter().map(|&it| field(variant.index, it)).collect()
        }
        Pat::List {
            before,
            rest,
            after,
        } => {
            let from_end = |count: usize| match shortest == longest {
                true => Load::FromStart(shortest as usize - count),
                false => Load::FromEnd(count),
            };
            let middle = Load::Rest {
                before: before.len(),
                after: after.len(),
            };
            let front = before
                .iter()
                .enumerate()
                .map(|(at, &it)| (Load::FromStart(at), it));
            let back = after
                .iter()
                .enumerate()
                .map(|(at, &it)| (from_end(after.len() - at), it));
            front
                .chain(rest.map(|rest| (middle, rest)))
                .chain(back)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Joins the cases that go on alike, and puts last the one that would be dearest to test for.
fn merge(cases: Vec<Case<Vec<Row>>>) -> Vec<Case<Vec<Row>>> {
    let mut merged: Vec<Case<Vec<Row>>> = Vec::new();
    let mut places: FxHashMap<Vec<Row>, usize> = FxHashMap::default();
    let has_literals = cases
        .iter()
        .any(|case| matches!(case.keys[0], Key::Literal(_)));
    for mut case in cases {
        case.loads
            .sort_unstable_by_key(|&(part, _)| std::cmp::Reverse(part));
        case.loads.dedup();
        match *places.entry(case.then.clone()).or_insert(merged.len()) {
            place if place < merged.len() => merged[place].keys.append(&mut case.keys),
            _ => merged.push(case),
        }
    }
    // Among strings and floats, the case of all other values cannot be tested for at all.
    let cost = |key: &Key| match *key {
        Key::Between(..) if has_literals => u128::from(u64::MAX),
        Key::Between(low, high) => u128::from(high.abs_diff(low)) + 1,
        Key::Literal(_) => 1,
    };
    let costs = merged
        .iter()
        .map(|case| case.keys.iter().map(cost).sum::<u128>());
    let dearest = costs
        .enumerate()
        .max_by_key(|&(_, cost)| cost)
        .map_or(0, |(at, _)| at);
    merged[dearest..].rotate_left(1);
    merged
}
