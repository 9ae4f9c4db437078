//! Tells a watcher why a check was removed, or why the last pass that could remove it did not.
//!
//! The rewriting leaves behind the [`Evidence`] that it went by, and this file only words it:
//!
//! ```text
//! checks   f: removed the check for overflow in `%3 = i%1 + 1`: with 0..=9 and 1, the result fits
//! checks   f: kept the check for bounds in `%4 = xs%0[n%2]`: the index may be negative
//! ```

use mir::{BinaryOp, Operand, Rvalue, Stmt, StmtKind};

use super::{Extra, Propagation};
use crate::analysis::effects::can_fail;
use mir::interval::Interval;

#[derive(Clone, Copy)]
pub(super) enum Evidence {
    /// The same operation has been done on the same values.
    Repeated,
    /// What was known of an index before its check.
    Index(Interval),
    /// What was known of the two sides of arithmetic that may overflow.
    Operands(Interval, Interval),
}

impl Propagation<'_> {
    #[cold]
    pub(super) fn rewrite_and_explain(&mut self, stmt: &mut Stmt) -> bool {
        let (Some(watcher), Some(check)) = (&self.ctx.watcher, check_of(&stmt.kind)) else {
            return self.rewrite(stmt);
        };
        let before = stmt.clone();
        self.evidence = None;
        let goes_on = self.rewrite(stmt);
        let (verdict, reason) = match check_of(&stmt.kind) {
            None => ("removed", why_removed(self.evidence, &stmt.kind)),
            Some(_) if self.extra == Some(Extra::RemoveChecks) => ("kept", why_kept(self.evidence)),
            Some(_) => return goes_on,
        };
        watcher.explain(self.function, stmt.site, |printer| {
            format!(
                "{verdict} the check for {check} in `{}`: {reason}",
                printer.head(&before)
            )
        });
        goes_on
    }
}

/// What a statement is checked for as it runs.
fn check_of(kind: &StmtKind) -> Option<&'static str> {
    match kind {
        StmtKind::SetItem { item, .. } if item.is_checked => Some("bounds"),
        StmtKind::Assign(_, rvalue) if can_fail(rvalue) => Some(match rvalue {
            Rvalue::Item(_) => "bounds",
            Rvalue::Binary(BinaryOp::Div | BinaryOp::Rem, ..) => "division",
            Rvalue::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::ShrUnsigned, ..) => "shift",
            _ => "overflow",
        }),
        _ => None,
    }
}

fn why_removed(evidence: Option<Evidence>, after: &StmtKind) -> String {
    let rvalue = match after {
        StmtKind::Assign(_, rvalue) => Some(rvalue),
        _ => None,
    };
    match (evidence, rvalue) {
        (Some(Evidence::Repeated), _) => "the same check has been passed already".to_owned(),
        (Some(Evidence::Index(_)), _) => {
            "the index is known to be at least 0, and below the length".to_owned()
        }
        (Some(Evidence::Operands(lhs, rhs)), _) => {
            format!(
                "with {} and {}, the result fits",
                describe(lhs),
                describe(rhs)
            )
        }
        (None, Some(Rvalue::Use(Operand::Int(value)))) => format!("the result is always {value}"),
        (None, Some(Rvalue::Binary(..))) => "the right side is a known, safe number".to_owned(),
        (None, _) => "the result is always one of the operands".to_owned(),
    }
}

fn why_kept(evidence: Option<Evidence>) -> String {
    match evidence {
        Some(Evidence::Index(index)) if index.min < 0 => "the index may be negative".to_owned(),
        Some(Evidence::Index(_)) => "the index is not known to be below the length".to_owned(),
        Some(Evidence::Operands(lhs, rhs)) => {
            format!(
                "with {} and {}, it may not fit",
                describe(lhs),
                describe(rhs)
            )
        }
        Some(Evidence::Repeated) | None => "the right side is not a known, safe number".to_owned(),
    }
}

/// An interval as Eldiro writes a range, with names for the ends of `Int` and for the longest list.
fn describe(interval: Interval) -> String {
    let end = |end: i64| match (end.abs_diff(i64::MIN), end.abs_diff(i64::MAX)) {
        (0, _) => "MIN".to_owned(),
        (_, 0) => "MAX".to_owned(),
        (gap @ ..1000, _) => format!("MIN+{gap}"),
        (_, gap @ ..1000) => format!("MAX-{gap}"),
        _ if end == Interval::LENGTH.max => "MAX_LEN".to_owned(),
        _ if end == Interval::LENGTH.max - 1 => "MAX_LEN-1".to_owned(),
        _ => end.to_string(),
    };
    match interval.single() {
        Some(only) => only.to_string(),
        None if interval == Interval::ANY => "any `Int`".to_owned(),
        None => format!("{}..={}", end(interval.min), end(interval.max)),
    }
}
