//! Whether a value may be computed at one place instead of another, which compilers call code motion.
//!
//! Extracting a variable moves a value up, and inlining one moves it down. Either way it passes the
//! code that runs between the two places, and it may cross the border of a branch, loop or closure.
//!
//! ```text
//! let n = xs.len()
//! xs.push(1)
//! print(n)
//! ```
//!
//! To inline `n`, the check climbs from its use to the block that holds the `let`, and gathers the
//! effects of all that runs on the way. `xs.push(1)` writes what `xs.len()` reads, so the two do not
//! commute and the move is refused.

use diagnostics::Span;
use hir::{BinaryOp, BodyId, Expr, ExprIdx, LocalIdx, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use types::{Db, Ty};

use super::Refusal;
use super::effects::{self, Effects, Survey};
use super::refusal::Quote;

pub(super) struct Motion<'a> {
    db: Db<'a>,
    body: BodyId,
    code: &'a hir::Database,
    parents: FxHashMap<ExprIdx, ExprIdx>,
    assigned: FxHashSet<LocalIdx>,
}

/// The value that is to move.
pub(super) struct MovedValue {
    pub(super) effects: Effects,
    /// Whether computing it twice makes two things that can be told apart.
    pub(super) is_fresh: bool,
}

impl<'a> Motion<'a> {
    pub(super) fn new(db: Db<'a>, body: BodyId) -> Self {
        let code = &db.hir.body(body).db;
        let mut parents = FxHashMap::default();
        for (parent, expr) in code.exprs.iter() {
            expr.walk_children(|child| _ = parents.insert(child, parent));
        }
        Self {
            db,
            body,
            code,
            parents,
            assigned: effects::assigned_locals(db, body),
        }
    }

    pub(super) fn parent(&self, expr: ExprIdx) -> Option<ExprIdx> {
        self.parents.get(&expr).copied()
    }

    pub(super) fn moved_value(&self, parts: &[ExprIdx]) -> MovedValue {
        let mut survey = self.survey();
        parts.iter().for_each(|&part| survey.run(part));
        MovedValue {
            effects: survey.finish(),
            is_fresh: parts.iter().any(|&part| self.is_fresh(part)),
        }
    }

    pub(super) fn quote(&self, expr: ExprIdx) -> Quote {
        let range = self.db.hir.source_map(self.body).expr(expr);
        Quote::new(self.db, Span::new(self.body.module().file(), range))
    }

    /// Checks a move between the place of `inner` and the start of `outer`, which holds it. If
    /// `after` is given, only the code is passed that follows that child of `outer`.
    pub(super) fn check(
        &self,
        moved: &MovedValue,
        inner: ExprIdx,
        outer: ExprIdx,
        after: Option<ExprIdx>,
    ) -> Result<(), Refusal> {
        let (value, quote) = (&moved.effects, || self.quote(inner));
        let (mut before, mut each_iteration) = (self.survey(), self.survey());
        let (mut is_conditional, mut repeats) = (false, false);
        let mut child = inner;
        while let Some(parent) = self.parent(child).filter(|_| child != outer) {
            let mut earlier = Vec::new();
            self.code[parent].walk_children(|it| earlier.push(it));
            earlier.truncate(earlier.iter().position(|&it| it == child).unwrap_or(0));
            let is_first = earlier.is_empty();
            if let Some(start) = earlier.iter().position(|&it| Some(it) == after) {
                earlier.drain(..=start);
            }
            match self.code[parent] {
                Expr::Closure(_) if !value.is_constant() || moved.is_fresh => {
                    return Err(Refusal::Deferred(quote()));
                }
                Expr::Loop { .. } => {
                    repeats = true;
                    each_iteration.run(parent);
                }
                Expr::For { .. } if !is_first => {
                    (repeats, is_conditional) = (true, true);
                    each_iteration.run(parent);
                }
                Expr::If { .. }
                | Expr::Match { .. }
                | Expr::Binary {
                    op: BinaryOp::And | BinaryOp::Or,
                    ..
                } if !is_first => {
                    is_conditional = true;
                    earlier.retain(|&it| self.is_tested(parent, it));
                }
                // Of a place that is only stored to, just the parts are evaluated.
                Expr::Assign {
                    place, op: None, ..
                } if !is_first => {
                    earlier.clear();
                    for place in self.code.places(place) {
                        self.code[place].walk_children(|it| earlier.push(it));
                    }
                }
                Expr::Format(_) => {
                    let types = self.db.body(self.body);
                    earlier
                        .iter()
                        .for_each(|&it| before.inspect(types.expr(it)));
                }
                _ => {}
            }
            before.run_parts(parent, &earlier);
            child = parent;
        }

        let (before, each_iteration) = (before.finish(), each_iteration.finish());
        if repeats && (value.acts() || moved.is_fresh || each_iteration.disturbs(value)) {
            Err(Refusal::Repeated(quote()))
        } else if (is_conditional || before.jumps) && (value.acts() || value.fails) {
            Err(Refusal::Skipped(quote()))
        } else if !value.commutes_with(&before) {
            Err(Refusal::Reordered(quote()))
        } else {
            Ok(())
        }
    }

    /// Whether `child` runs to choose a branch of `parent`, and is no branch itself.
    fn is_tested(&self, parent: ExprIdx, child: ExprIdx) -> bool {
        match &self.code[parent] {
            Expr::If { cond, .. } => child == *cond,
            Expr::Match { arms, .. } => arms.iter().all(|arm| arm.body != child),
            _ => true,
        }
    }

    fn is_fresh(&self, expr: ExprIdx) -> bool {
        let types = self.db.body(self.body);
        let mut waiting = vec![expr];
        while let Some(expr) = waiting.pop() {
            match self.code[expr] {
                _ if effects::is_plain(self.db, types.expr(expr)) => {}
                Expr::VariableRef { .. } | Expr::Associated { .. } | Expr::Closure(_) => {}
                Expr::Index { index, .. } if *types.expr(index) == Ty::Range => return true,
                _ if types.implicit_calls(expr).next().is_some() => return true,
                Expr::Field { base, .. }
                | Expr::TupleField { base, .. }
                | Expr::Index { base, .. } => {
                    waiting.push(base);
                }
                Expr::Tuple(ref parts) => waiting.extend(parts),
                Expr::Call { callee, ref args }
                    if let Some(Value::Variant(_)) = self.code.referent(callee) =>
                {
                    waiting.extend(args);
                }
                _ => return true,
            }
        }
        false
    }

    fn survey(&self) -> Survey<'_> {
        Survey::new(self.db, self.body, &self.assigned)
    }
}
