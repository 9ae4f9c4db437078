//! Writing the decision tree of a `match`, which [`types::matching`] builds, as branches.
//!
//! A test becomes a `switch` or a chain of comparisons. An arm that one leaf leads to is written at
//! that leaf. An arm that several lead to is written once, after a block that those leaves break out
//! of, so no code that someone wrote is copied but for guards:
//!
//! ```text
//! match (a, b) {                 block 'done {
//!     (0, 0) => 1                    block 'shared {
//!     _ => 2                             if a == 0 {
//! }                                          if b == 0 { result = 1; break 'done }
//!                                            else { break 'shared }
//!                                        } else { break 'shared }
//!                                    }
//!                                    result = 2; break 'done
//!                                }
//! ```
//!
//! Every part of the value is read once, as soon as its parent's shape is known. So a guard that
//! changes the value cannot make a later test read a field or an element that is not there.

use cancellation::recurse;
use hir::{Arm, ExprIdx, Pat, PatIdx, Variable};
use mir::{BinaryOp, CompareOp, Cond, Label, Local, Operand, StmtKind};
use rustc_hash::FxHashMap;
use types::Ty;
use types::matching::{Case, Clause, Decision, DecisionId, Keys, PartId, Projection, Test, Tree};

use crate::Words;
use crate::body::BodyBuilder;
use crate::code::{Locals, Structured, words};
use crate::error::Error;

/// Ranges that hold more values than this are tested by their ends, not listed in a `switch`.
const MAX_LISTED_VALUES: u64 = 128;

/// The state of writing one tree.
struct Matcher<'m> {
    tree: &'m Tree,
    clauses: &'m [Clause],
    /// `None` for the pattern of a `let`, a parameter or a `for`.
    bodies: Option<Bodies<'m>>,
    /// The value of each part, on the path being written.
    parts: FxHashMap<PartId, Words>,
    /// The arms that several leaves lead to: the label that leads to each, and its variables.
    shared: FxHashMap<usize, (Label, Vec<(Variable, Locals)>)>,
    done: Label,
    /// Where to go if no clause fits, unless one must.
    misfit: Option<Label>,
    /// The debugger's scope after the tree. The variables of a pattern that has no body stay in it.
    scope_after: Option<u32>,
}

/// The arms of a `match`, and the locals in which each leaves its value of type `ty`.
#[derive(Clone, Copy)]
struct Bodies<'m> {
    arms: &'m [Arm],
    ty: &'m Ty,
    result: &'m [Local],
}

impl BodyBuilder<'_, '_, '_> {
    pub(crate) fn match_expr(&mut self, scrutinee: ExprIdx, arms: &[Arm], ty: &Ty) -> Words {
        let value = self.expr(scrutinee);
        let result = &self.out.locals(ty);
        let clauses: Vec<_> = arms.iter().map(Clause::from).collect();
        self.decide(&clauses, value, Some(Bodies { arms, ty, result }), None);
        words(result)
    }

    /// Declares the variables of a pattern that cannot fail.
    pub(crate) fn bind(&mut self, pat: PatIdx, value: Words) {
        match self.source.body.db[pat] {
            Pat::Wildcard => {}
            Pat::Bind(variable) => self.declare(variable, value),
            _ => self.decide(&[Clause { pat, guard: None }], value, None, None),
        }
    }

    /// Declares the variables of a pattern, or leaves a block if the value does not fit it.
    pub(crate) fn bind_or_break(&mut self, pat: PatIdx, value: Words, misfit: Label) {
        self.decide(&[Clause { pat, guard: None }], value, None, Some(misfit));
    }

    fn decide(
        &mut self,
        clauses: &[Clause],
        value: Words,
        bodies: Option<Bodies<'_>>,
        misfit: Option<Label>,
    ) {
        let code = &self.source.body.db;
        let Some(tree) = &self.out.ctx.db.decision_tree(code, clauses) else {
            self.out.report(Error::MatchTooComplex);
            return self.out.unreachable();
        };
        let shared: Vec<usize> = (0..clauses.len())
            .filter(|&arm| tree.leaf_counts[arm] > 1)
            .collect();
        let mut scope_after = None;
        self.labelled(|this, done| {
            let mut matcher = Matcher {
                tree,
                clauses,
                bodies,
                parts: FxHashMap::from_iter([(0, value)]),
                shared: FxHashMap::default(),
                done,
                misfit,
                scope_after: this.out.code.scope,
            };
            this.tree_inside(&mut matcher, &shared);
            scope_after = matcher.scope_after;
        });
        self.out.code.scope = scope_after;
    }

    /// Writes the tree inside one block for each of the `shared` arms, with the arm after its block.
    fn tree_inside(&mut self, matcher: &mut Matcher<'_>, shared: &[usize]) {
        let Some((&arm, inner)) = shared.split_last() else {
            for &root in &matcher.tree.roots {
                self.labelled(|this, next| this.decision(matcher, root, next));
            }
            return match matcher.misfit {
                Some(label) => self.emit(StmtKind::Break(label)),
                None => self.out.unreachable(),
            };
        };
        let mut variables = Vec::new();
        self.make_locals(matcher.clauses[arm].pat, &mut variables);
        self.labelled(|this, start| {
            matcher.shared.insert(arm, (start, variables.clone()));
            this.tree_inside(matcher, inner);
        });
        let scope = self.out.code.scope;
        for (variable, locals) in variables {
            self.declare(variable, words(&locals));
        }
        self.arm_body(matcher, arm);
        self.out.code.scope = scope;
    }

    /// Makes locals for the variables that a pattern binds.
    fn make_locals(&mut self, pat: PatIdx, variables: &mut Vec<(Variable, Locals)>) {
        let body = self.source.body;
        recurse(|| match &body.db[pat] {
            Pat::Bind(it) => variables.push((*it, self.out.locals(&self.source.pat_type(pat)))),
            Pat::Or(alternatives) => self.make_locals(alternatives[0], variables),
            other => other.walk_children(|child| self.make_locals(child, variables)),
        });
    }

    /// Writes a decision, every path of which ends in a jump. With no match, that is to `next`.
    fn decision(&mut self, matcher: &mut Matcher<'_>, decision: DecisionId, next: Label) {
        recurse(|| match &matcher.tree.decisions[decision] {
            Decision::NoMatch | Decision::Pruned => self.emit(StmtKind::Break(next)),
            Decision::Arm {
                arm,
                bindings,
                otherwise,
            } => {
                let scope = self.out.code.scope;
                self.labelled(|this, refused| {
                    this.leaf(matcher, *arm, bindings, refused);
                    this.out.code.scope = scope;
                });
                if let Some(otherwise) = *otherwise {
                    self.decision(matcher, otherwise, next);
                }
            }
            Decision::Test(test) => self.cases(matcher, test, next),
        });
    }

    /// Takes an arm, or breaks to `refused` if its guard fails.
    fn leaf(
        &mut self,
        matcher: &mut Matcher<'_>,
        arm: usize,
        bindings: &[(Variable, PartId)],
        refused: Label,
    ) {
        let (guard, shared) = (matcher.clauses[arm].guard, matcher.shared.get(&arm));
        if guard.is_some() || shared.is_none() {
            for (variable, part) in bindings {
                self.declare(*variable, matcher.parts[part].clone());
            }
        }
        if let Some(guard) = guard {
            self.break_if_false(guard, refused);
        }
        let Some((start, variables)) = shared else {
            return self.arm_body(matcher, arm);
        };
        for (variable, locals) in variables {
            for (_, part) in bindings.iter().filter(|(bound, _)| bound == variable) {
                self.set(locals, &matcher.parts[part]);
            }
        }
        self.emit(StmtKind::Break(*start));
    }

    fn arm_body(&mut self, matcher: &mut Matcher<'_>, arm: usize) {
        let done = matcher.done;
        let leave = |this: &mut Self| this.emit(StmtKind::Break(done));
        let Some(Bodies { arms, ty, result }) = matcher.bodies else {
            matcher.scope_after = self.out.code.scope;
            return leave(self);
        };
        self.point_before_body(arms[arm].body);
        self.branch(arms[arm].body, ty, result);
        self.at_end(arms[arm].body, leave);
    }

    /// Tests a part against each case but the one with the most keys, which takes what is left.
    fn cases(&mut self, matcher: &mut Matcher<'_>, test: &Test, next: Label) {
        let ty = &self.source.pat_type(test.pat);
        let value = matcher.parts[&test.part].clone();
        let key = match ty {
            Ty::Adt(..) | Ty::Tuple(_) => self.out.tag(ty, &value),
            Ty::List(_) => self.out.len(value[0]),
            _ => value[0],
        };
        let mut cases: Vec<&Case> = test.cases.iter().collect();
        let widest = (0..cases.len()).max_by_key(|&index| key_count(cases[index]));
        cases[widest.unwrap_or(0)..].rotate_left(1);
        let tested = &cases[..cases.len() - 1];

        let mut enter = |this: &mut Self, index: usize| {
            for &(part, projection) in &cases[index].parts {
                let words = this.project(ty, &value, key, projection);
                matcher.parts.insert(part, words);
            }
            this.decision(matcher, cases[index].then, next);
        };
        let is_short = |keys: &Keys| keys.end().abs_diff(*keys.start()) < MAX_LISTED_VALUES;
        if test.literals.is_empty() && tested.iter().all(|case| case.keys.iter().all(is_short)) {
            let listed = |case: &&Case| case.keys.iter().cloned().flatten().collect();
            let (keys, subject) = (tested.iter().map(listed), self.out.ctx.test_subject(ty));
            return self.about(subject, |this| this.switch(key, keys.collect(), enter));
        }
        for (index, case) in tested.iter().enumerate() {
            self.labelled(|this, miss| {
                this.labelled(|this, hit| {
                    for keys in &case.keys {
                        match test.literals.get(*keys.start() as usize) {
                            Some(literal) => this.break_if_equal(ty, key, literal, hit),
                            None => this.break_if_within(key, keys, hit),
                        }
                    }
                    this.emit(StmtKind::Break(miss));
                });
                enter(this, index);
            });
        }
        enter(self, tested.len());
    }

    fn break_if_equal(&mut self, ty: &Ty, value: Operand, literal: &hir::Literal, hit: Label) {
        let literal = self.literal(literal);
        let cond = self.out.comparison(CompareOp::Eq, ty, &[value], &[literal]);
        self.break_if(cond, hit);
    }

    fn break_if_within(&mut self, key: Operand, keys: &Keys, hit: Label) {
        let from_start = Cond::new(CompareOp::Ge, key, Operand::Int(*keys.start()));
        let up_to_end = Cond::new(CompareOp::Le, key, Operand::Int(*keys.end()));
        self.when(from_start, |this| this.break_if(up_to_end, hit));
    }

    /// Reads a part of a value. For a list, `len` is its length.
    fn project(&mut self, ty: &Ty, value: &[Operand], len: Operand, part: Projection) -> Words {
        let number = |number: usize| Operand::Int(number as i64);
        let index = match part {
            Projection::Field { variant, index } => {
                return self.out.field(ty, value, variant, index);
            }
            Projection::Rest { before, after } => {
                let end = self.binary(BinaryOp::WrappingSub, len, number(after));
                let args = [value[0], number(before), end];
                return self.out.call_library(ty, "_slice", &args);
            }
            Projection::FromStart(index) => number(index),
            Projection::FromEnd(count) => self.binary(BinaryOp::WrappingSub, len, number(count)),
        };
        let item = self.out.item(ty, value[0], index);
        self.out.read_item(item, &ty.args()[0])
    }
}

fn key_count(case: &Case) -> u128 {
    let count = |keys: &Keys| u128::from(keys.end().abs_diff(*keys.start())) + 1;
    case.keys.iter().map(count).sum()
}
