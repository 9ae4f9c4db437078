//! Labels for the places that fixed the two types of a mismatch.
//!
//! In `ys.push(1); ys.push("a")` the second call is blamed, but it is wrong only because of the
//! first. The [origin](crate::origin) of the expected `Int` leads there.

use diagnostics::Diagnostic;

use super::wording::Writer;
use super::{Cause, span};
use crate::Ty;
use crate::infer::Side;
use crate::origin::{self, Link, Path, Reason};

impl Writer<'_> {
    pub(super) fn explain_origins(
        &self,
        mut diagnostic: Diagnostic,
        expected: &Ty,
        found: &Ty,
        cause: Cause,
    ) -> Diagnostic {
        let Some((path, parts)) = clash(expected, found).filter(|_| self.suggests) else {
            return diagnostic;
        };
        for (side, part) in [Side::Expected, Side::Found].into_iter().zip(parts) {
            let chain = origin::of_mismatch(self.db, self.body, self.place, side, path.clone());
            let span_of = |link: &Link| span(self.db, link.body, link.place);
            let is_visible = |link: &&Link| {
                let (span, blamed) = (span_of(link), diagnostic.primary.span);
                let is_blamed =
                    span.file == blamed.file && blamed.range.intersect(span.range).is_some();
                !is_blamed && !self.db.hir.is_privileged(hir::ModuleId::of_file(span.file))
            };
            let first = |test: fn(Reason) -> bool| {
                let mut links = chain.iter().filter(is_visible);
                links.find(|link| test(link.reason))
            };
            let decides =
                first(|it| matches!(it, Reason::Decides(by) if !matches!(by, Cause::Receiver(_))));
            // Some causes name a variable or a call, which says nothing of where its type was chosen.
            let declares = || match (cause, side) {
                (Cause::Operand(_), _) => first(|it| matches!(it, Reason::Binds(_))),
                (
                    Cause::Assigned(_) | Cause::Param(..) | Cause::Key(_) | Cause::Argument(..),
                    Side::Expected,
                ) => first(|it| matches!(it, Reason::Binds(_) | Reason::Written)),
                _ => None,
            };
            let Some(link) = decides.or_else(declares) else {
                continue;
            };
            let span = span_of(link);
            let is_labelled = diagnostic.secondary.iter().any(|label| {
                label.span.file == span.file && label.span.range.intersect(span.range).is_some()
            });
            if !is_labelled {
                let label = format!("the {} comes from here", self.ty(part));
                diagnostic = diagnostic.with_secondary(self.first_line(span), label);
            }
        }
        diagnostic
    }
}

/// The first place at which two types have different constructors, and the parts that stand there.
fn clash<'t>(a: &'t Ty, b: &'t Ty) -> Option<(Path, [&'t Ty; 2])> {
    if a == b || a.as_var().is_some() || b.as_var().is_some() {
        return None;
    }
    if !a.same_head(b) {
        return Some((Path::new(), [a, b]));
    }
    let mut pairs = a.args().iter().zip(b.args()).enumerate();
    pairs.find_map(|(position, (a, b))| {
        let (mut path, parts) = cancellation::recurse(|| clash(a, b))?;
        path.push(position);
        Some((path, parts))
    })
}
