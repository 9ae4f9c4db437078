//! Finding the cases of one test.
//!
//! The patterns that the rows have for one part are a *column*. Each accepts an interval of keys,
//! and cutting the line of keys at the ends of all those intervals leaves pieces that every pattern
//! accepts either whole or not at all:
//!
//! ```text
//! 0..=9            ├───────────────────┤
//! 5                        ├───┤
//! pieces     ..=-1 │ 0..=4 │ 5 │ 6..=9 │ 10..
//! ```
//!
//! So the work depends on the number of patterns, and not on how many values or variants there are.

use hir::{Literal, Pat};
use rustc_hash::FxHashMap;

use super::{Domain, Keys};

/// The code points that are not characters.
const SURROGATES: Keys = 0xD800..=0xDFFF;

#[derive(Default)]
pub(super) struct Column {
    pub(super) domain: Domain,
    /// The strings or floats that the patterns name, and the position of each by its text.
    pub(super) literals: Vec<Literal>,
    positions: FxHashMap<String, i64>,
    /// The keys at which a piece starts.
    cuts: Vec<i64>,
    /// The most elements that a list pattern has before its `..`, and after it.
    prefix: usize,
    suffix: usize,
}

impl Column {
    /// Adds a pattern that is not a `p | q`, and returns the keys that it accepts unless that is all.
    pub(super) fn add(&mut self, pat: &Pat) -> Option<Keys> {
        let (start, end) = match pat {
            Pat::Literal(literal) => (self.key(literal), self.key(literal)),
            Pat::Range { start, end } => (self.key(start), self.key(end)),
            Pat::Tuple(items) => {
                self.domain = Domain::Tuple(items.len());
                (0, 0)
            }
            Pat::Variant { variant, .. } => {
                self.domain = Domain::Adt(variant.adt);
                (variant.index.into(), variant.index.into())
            }
            Pat::List {
                before,
                rest,
                after,
            } => {
                if rest.is_some() {
                    self.prefix = self.prefix.max(before.len());
                    self.suffix = self.suffix.max(after.len());
                }
                let suffix = self.suffix;
                self.domain = Domain::List { suffix };
                let shortest = (before.len() + after.len()) as i64;
                (shortest, if rest.is_some() { i64::MAX } else { shortest })
            }
            Pat::Wildcard | Pat::Bind(_) | Pat::Invalid(_) | Pat::Or(_) => return None,
        };
        self.cuts.push(start);
        self.cuts.extend(end.checked_add(1));
        Some(start..=end)
    }

    /// Gives a piece to each length of list up to the one from which the patterns treat all alike.
    ///
    /// In a short list, an element counted from the start can be one counted from the end, and the
    /// checker must know: `[] | [true, ..] | [.., false]` misses no list of one element. Code is
    /// smaller without these cuts, at the price of perhaps testing such an element twice.
    pub(super) fn separate_lengths(&mut self) {
        if let Domain::List { .. } = self.domain {
            let both_ends = (self.prefix + self.suffix) as i64;
            let longest = self.cuts.iter().copied().fold(both_ends, i64::max);
            self.cuts.extend(0..=longest);
        }
    }

    /// The pieces of the domain, in order.
    pub(super) fn pieces(&mut self, hir: &hir::Program) -> Vec<Keys> {
        let (first, last) = match self.domain {
            Domain::Int => (i64::MIN, i64::MAX),
            Domain::Literal | Domain::List { .. } => (0, i64::MAX),
            Domain::Bool => (0, 1),
            Domain::Tuple(_) => (0, 0),
            Domain::Adt(adt) => (0, hir[adt].variants.len() as i64 - 1),
            Domain::Char => {
                self.cuts
                    .extend([*SURROGATES.start(), SURROGATES.end() + 1]);
                (0, char::MAX as i64)
            }
        };
        self.cuts.push(first);
        self.cuts.retain(|&cut| cut <= last);
        self.cuts.sort_unstable();
        self.cuts.dedup();
        let ends = self.cuts[1..].iter().map(|next| next - 1).chain([last]);
        let pieces = self.cuts.iter().zip(ends).map(|(&start, end)| start..=end);
        pieces
            .filter(|piece| !matches!(self.domain, Domain::Char) || *piece != SURROGATES)
            .collect()
    }

    fn key(&mut self, literal: &Literal) -> i64 {
        let key;
        (self.domain, key) = match literal {
            Literal::Bool(value) => (Domain::Bool, i64::from(*value)),
            Literal::Int(value) => (Domain::Int, *value),
            Literal::Char(value) => (Domain::Char, *value as i64),
            // Adding zero turns -0.0 into 0.0, which it equals.
            Literal::Float(value) => return self.position(literal, (value + 0.0).to_string()),
            Literal::String(text) => return self.position(literal, text.to_string()),
        };
        key
    }

    fn position(&mut self, literal: &Literal, text: String) -> i64 {
        *self.positions.entry(text).or_insert_with(|| {
            self.literals.push(literal.clone());
            self.literals.len() as i64 - 1
        })
    }
}
