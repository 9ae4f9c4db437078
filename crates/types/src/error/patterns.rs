//! Messages about patterns that match too little, or that can never match.

use diagnostics::Diagnostic;
use hir::{Pat, PatIdx};

use super::Place;
use super::wording::{Writer, listed_among};
use crate::Ty;
use crate::matching::MAX_REPORTED;

impl Writer<'_> {
    pub(super) fn missing_cases(
        &self,
        subject: &Ty,
        missing: &[String],
        has_guards: bool,
    ) -> Diagnostic {
        let cases = match missing {
            [only] if only == "_" => format!("every {}", self.ty(subject)),
            _ => listed_cases(missing),
        };
        let message = format!("this `match` does not cover {cases}");
        let mut diagnostic = self.error(420, message);
        if let Some(expr) = self.expr() {
            diagnostic.primary.span = self.head(expr);
            diagnostic.primary.message = format!("this matches {}", self.a(subject));
        }
        if has_guards {
            diagnostic = diagnostic.with_help("an arm with an `if` does not count, as it may fail");
        }
        diagnostic.with_help(match missing {
            [only] if only == "_" => "add an arm `_ => …` for all other values",
            [_] => "add an arm for it",
            _ => "add an arm for each, or `_ => …` for all",
        })
    }

    pub(super) fn refutable(&self, missing: &[String]) -> Diagnostic {
        self.error(421, "this pattern does not match every value")
            .with_label(format!("it misses {}", listed_cases(missing)))
            .with_help("use `match`, `if let` or `let … else { … }` to handle the rest")
    }

    pub(super) fn else_finishes(&self) -> Diagnostic {
        self.error(322, "the `else` of a `let` must not run to its end")
            .with_label("after this block, the names of the pattern would have no value")
            .with_help("end it with `return`, `break`, `continue` or `panic(…)`")
    }

    pub(super) fn unreachable_arm(&self, catch_all: Option<PatIdx>) -> Diagnostic {
        let diagnostic = self.warning(401, "this arm can never match");
        let Some(pat) = catch_all else {
            return diagnostic.with_label("the arms above match all that it does");
        };
        let label = match self.code()[pat] {
            Pat::Bind(_) => "this name matches any value, and compares with nothing",
            _ => "this matches any value",
        };
        diagnostic.with_secondary(self.span(Place::Pat(pat)), label)
    }
}

/// The search for missing cases stops at `MAX_REPORTED`, so their number is known only below that.
fn listed_cases(missing: &[String]) -> String {
    listed_among(missing, Some(missing.len()).filter(|&it| it < MAX_REPORTED))
}
