//! Patterns: a `match` becomes a decision tree (`tree`), and the tree becomes branches (here).
//!
//! Every part of the value is read once, as soon as its parent's shape is known. So a guard that
//! changes the value cannot make a later test read a field or an element that is not there.

mod split;
mod tree;

use hir::{Arm, ExprIdx, Pat, PatIdx, Variable};
use mir::{BinaryOp, CompareOp, Cond, Label, Local, Operand, StmtKind};
use smallvec::smallvec;
use types::Ty;

use self::tree::{Case, Decision, Key, Load, PartId, Tree};
use crate::Words;
use crate::body::BodyBuilder;
use crate::code::{Locals, Structured, words};
use crate::error::Error;

/// Ranges that hold more values than this are tested by their ends, not listed in a `switch`.
const MAX_LISTED_VALUES: u64 = 128;

/// The state of writing one tree.
struct Matcher<'m> {
    tree: &'m Tree,
    /// The value of each part, on the path being written.
    parts: Vec<Words>,
    /// `None` for the pattern of a `let`, a parameter or a `for`.
    arms: Option<Arms<'m>>,
    /// One entry for each arm.
    shared: Vec<Option<SharedArm>>,
    done: Label,
}

/// An arm that several leaves lead to, which is written once, after the tree.
#[derive(Clone)]
struct SharedArm {
    start: Label,
    variables: Vec<(Variable, Locals)>,
}

#[derive(Clone, Copy)]
struct Arms<'m> {
    arms: &'m [Arm],
    ty: &'m Ty,
    result: &'m [Local],
}

impl BodyBuilder<'_, '_, '_> {
    pub(crate) fn match_expr(&mut self, scrutinee: ExprIdx, arms: &[Arm], ty: &Ty) -> Words {
        let (value, result) = (self.expr(scrutinee), self.out.locals(ty));
        let rows: Vec<_> = arms
            .iter()
            .map(|arm| (arm.pat, arm.guard.is_some()))
            .collect();
        self.decide(
            &rows,
            value,
            Some(Arms {
                arms,
                ty,
                result: &result,
            }),
        );
        words(&result)
    }

    /// Declares the variables of a pattern that cannot fail.
    pub(crate) fn bind(&mut self, pat: PatIdx, value: Words) {
        match self.source.body.db[pat] {
            Pat::Wildcard => {}
            Pat::Bind(variable) => self.declare(variable, value),
            _ => self.decide(&[(pat, false)], value, None),
        }
    }

    fn decide(&mut self, rows: &[(PatIdx, bool)], value: Words, arms: Option<Arms<'_>>) {
        let Some(tree) = Tree::new(self.out.ctx.db.hir, &self.source, rows) else {
            let span = self.out.cause().span;
            self.out.ctx.report(Error::MatchTooComplex, span);
            return self.out.unreachable();
        };
        let mut parts = vec![Words::new(); tree.part_types.len()];
        parts[0] = value;
        let shared: Vec<usize> = (0..rows.len())
            .filter(|&arm| tree.leaves[arm] > 1)
            .collect();
        self.labelled(|this, done| {
            let mut matcher = Matcher {
                tree: &tree,
                parts,
                arms,
                shared: Vec::new(),
                done,
            };
            matcher.shared.resize(rows.len(), None);
            this.shared_arms(&mut matcher, rows, &shared);
        });
    }

    /// Writes the tree inside one block for each shared arm, with the arm after that block.
    fn shared_arms(&mut self, matcher: &mut Matcher<'_>, rows: &[(PatIdx, bool)], rest: &[usize]) {
        let Some((&arm, rest)) = rest.split_last() else {
            return self.alternatives(matcher);
        };
        let mut variables = Vec::new();
        self.allot(rows[arm].0, &mut variables);
        self.labelled(|this, start| {
            matcher.shared[arm] = Some(SharedArm {
                start,
                variables: variables.clone(),
            });
            this.shared_arms(matcher, rows, rest);
        });
        for (variable, locals) in variables {
            self.declare(variable, words(&locals));
        }
        self.arm_body(matcher, arm);
    }

    /// Makes locals for the variables that a pattern binds.
    fn allot(&mut self, pat: PatIdx, variables: &mut Vec<(Variable, Locals)>) {
        let body = self.source.body;
        mir::recurse(|| match &body.db[pat] {
            Pat::Bind(it) => variables.push((*it, self.out.locals(&self.source.pat_type(pat)))),
            Pat::Or(choices) => self.allot(choices[0], variables),
            other => other.walk_children(|child| self.allot(child, variables)),
        });
    }

    fn alternatives(&mut self, matcher: &mut Matcher<'_>) {
        for decision in &matcher.tree.alternatives {
            self.labelled(|this, next| this.decision(matcher, decision, next));
        }
        self.out.unreachable();
    }

    /// Writes a decision, every path of which ends in a jump. With no match, that is to `next`.
    fn decision(&mut self, matcher: &mut Matcher<'_>, decision: &Decision, next: Label) {
        match decision {
            Decision::NoMatch => self.emit(StmtKind::Break(next)),
            Decision::Arm {
                arm,
                bindings,
                otherwise,
            } => {
                self.labelled(|this, refused| this.leaf(matcher, *arm, bindings, refused));
                if let Some(otherwise) = otherwise {
                    mir::recurse(|| self.decision(matcher, otherwise, next));
                }
            }
            Decision::Test { part, cases } => self.cases(matcher, *part, cases, next),
        }
    }

    fn leaf(
        &mut self,
        matcher: &Matcher<'_>,
        arm: usize,
        bindings: &[(Variable, PartId)],
        refused: Label,
    ) {
        let guard = matcher.arms.and_then(|arms| arms.arms[arm].guard);
        let shared = &matcher.shared[arm];
        if guard.is_some() || shared.is_none() {
            for &(variable, part) in bindings {
                self.declare(variable, matcher.parts[part].clone());
            }
        }
        if let Some(guard) = guard {
            self.break_when(guard, false, refused);
        }
        let Some(SharedArm { start, variables }) = shared else {
            return self.arm_body(matcher, arm);
        };
        for (variable, locals) in variables {
            for (_, part) in bindings.iter().filter(|(bound, _)| bound == variable) {
                self.set(locals, &matcher.parts[*part]);
            }
        }
        self.emit(StmtKind::Break(*start));
    }

    fn arm_body(&mut self, matcher: &Matcher<'_>, arm: usize) {
        if let Some(Arms { arms, ty, result }) = matcher.arms {
            self.branch(arms[arm].body, ty, result);
        }
        self.emit(StmtKind::Break(matcher.done));
    }

    /// Tests a part against each case but the last, which takes what is left.
    fn cases(&mut self, matcher: &mut Matcher<'_>, part: PartId, cases: &[Case], next: Label) {
        let (ty, value) = (&matcher.tree.part_types[part], matcher.parts[part].clone());
        let subject = match ty {
            Ty::Adt(..) | Ty::Tuple(_) => self.out.tag(ty, &value),
            Ty::List(_) => self.out.len(value[0]),
            _ => value[0],
        };
        let mut enter = |this: &mut Self, index: usize| {
            for &(child, load) in &cases[index].loads {
                matcher.parts[child] = this.load(ty, &value, subject, load);
            }
            mir::recurse(|| this.decision(matcher, &cases[index].then, next));
        };
        let tested = &cases[..cases.len() - 1];
        if let Some(values) = tested.iter().map(listed_values).collect() {
            return self.switch(subject, values, enter);
        }
        for (index, case) in tested.iter().enumerate() {
            self.labelled(|this, miss| {
                this.labelled(|this, hit| {
                    case.keys
                        .iter()
                        .for_each(|key| this.break_on_key(ty, subject, key, hit));
                    this.emit(StmtKind::Break(miss));
                });
                enter(this, index);
            });
        }
        enter(self, tested.len());
    }

    fn break_on_key(&mut self, ty: &Ty, subject: Operand, key: &Key, hit: Label) {
        match *key {
            Key::Literal(ref literal) => {
                let literal = self.literal(literal);
                let cond = self
                    .out
                    .comparison(CompareOp::Eq, ty, &[subject], &[literal]);
                self.break_if(cond, hit);
            }
            Key::Between(low, high) => {
                self.when(
                    Cond::new(CompareOp::Ge, subject, Operand::Int(low)),
                    |this| {
                        this.break_if(Cond::new(CompareOp::Le, subject, Operand::Int(high)), hit);
                    },
                );
            }
        }
    }

    fn load(&mut self, ty: &Ty, value: &[Operand], len: Operand, load: Load) -> Words {
        let number = |number: usize| Operand::Int(number as i64);
        let index = match load {
            Load::Field { variant, index } => return self.out.field(ty, value, variant, index),
            Load::Rest { before, after } => {
                let end = self.binary(BinaryOp::WrappingSub, len, number(after));
                let args: Words = smallvec![value[0], number(before), end];
                return self.out.call_library(ty, "_slice", &args);
            }
            Load::FromStart(index) => number(index),
            Load::FromEnd(count) => self.binary(BinaryOp::WrappingSub, len, number(count)),
        };
        let item = self.out.item(ty, value[0], index);
        self.out.read_item(item, &ty.args()[0])
    }
}

fn listed_values(case: &Case) -> Option<Vec<i64>> {
    let mut values = Vec::new();
    for key in &case.keys {
        match *key {
            Key::Between(low, high) if high.abs_diff(low) < MAX_LISTED_VALUES => {
                values.extend(low..=high);
            }
            _ => return None,
        }
    }
    Some(values)
}
