//! The typing rules of blocks, branches, loops and jumps.
//!
//! The branches of an `if` or a `match` are all checked against one type. If the context expects
//! none, it is a new variable, which the first branch decides.
//!
//! The same walk is a simple *reachability analysis*. An expression that never finishes, such as
//! `return`, is said to *diverge*. The language has no type for it, like Rust's `!`: it takes
//! whatever type is expected, and sets the [`Flow`] to dead. A branching expression diverges if all
//! its branches do.
//!
//! ```text
//! let n = if ok { 1 } else { return }     the else diverges, so it is an Int as well
//! return; print(n)                        the flow is dead at `print`, which gets a warning
//! ```

use std::mem;

use hir::{Arm, Database, Expr, ExprIdx, PatIdx, Stmt, Sugar, TypeRefIdx, Value};

use super::exit::{Exit, ExitKind};
use super::history::Source;
use super::obligation::Projection;
use super::{Checker, Expectation};
use crate::Ty;
use crate::error::{Cause, Place, TypeError};

/// The state of the function, closure or script being checked.
pub(super) struct Frame {
    pub(super) exit: Exit,
    pub(super) flow: Flow,
    loops: Vec<Loop>,
    /// The calls that end a branch of a body whose result type is not known yet. If that proves to
    /// be `()`, their values are dropped, so that a body may end in `set.insert(x)` on one path and
    /// in nothing on another. Otherwise they give the result.
    final_calls: Vec<ExprIdx>,
}

/// Whether the code being checked can be reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Live,
    /// It cannot, because this expression never finishes.
    Dead(ExprIdx),
    /// It cannot, and a warning has said so.
    Warned,
}

struct Loop {
    ty: Ty,
    cause: Cause,
    has_break: bool,
}

impl Frame {
    pub(super) fn new(exit: Exit) -> Self {
        Self {
            exit,
            flow: Flow::Live,
            loops: Vec::new(),
            final_calls: Vec::new(),
        }
    }
}

impl Checker<'_> {
    /// Checks a body whose value is its result.
    pub(super) fn returning(&mut self, body: ExprIdx, exit: Exit) {
        let (result, cause) = (exit.ty.clone(), exit.cause);
        let outer = mem::replace(&mut self.frame, Frame::new(exit));
        self.tail(body, &Expectation::HasType(result.clone(), cause));
        let calls = mem::take(&mut self.frame.final_calls);
        if !calls.is_empty() && self.known(&result).is_unit() {
            self.state_mut().dropped.extend(calls);
        } else {
            for call in calls {
                self.give_result(call, |this, ty, cause| {
                    this.coerce(call, &this.type_of(call), ty, cause);
                });
            }
        }
        self.frame = outer;
    }

    /// Runs `check` on a value that the function returns. If that decides the result type, the
    /// value becomes the cause that later mismatches point at.
    fn give_result(&mut self, value: ExprIdx, check: impl FnOnce(&mut Self, &Ty, Cause)) {
        let (ty, cause) = (self.frame.exit.ty.clone(), self.frame.exit.cause);
        let was_open = self.is_open(&ty);
        check(self, &ty, cause);
        if was_open && !self.is_open(&ty) && matches!(cause, Cause::Returned(_)) {
            self.frame.exit.cause = Cause::Returned(Some(last_part(self.code(), value)));
        }
    }

    /// Whether `ty` is still an unsolved variable.
    fn is_open(&mut self, ty: &Ty) -> bool {
        matches!(self.known(ty), Ty::Var(_))
    }

    /// Checks an expression that gives its value to a block, a branch or a body. Where `()` is
    /// expected, a call of any type is allowed and its value is dropped.
    fn tail(&mut self, expr: ExprIdx, expectation: &Expectation) -> Ty {
        let Expectation::HasType(expected, cause) = expectation else {
            return self.expr(expr, expectation);
        };
        let is_result = matches!(cause, Cause::Returned(_)) && *expected == self.frame.exit.ty;
        let known = self.known(expected);
        match (is_call(self.code(), expr), known) {
            (true, known) if known.is_unit() => return self.expr(expr, &Expectation::Dropped),
            (true, Ty::Var(_)) if is_result => {
                let ty = self.infer(expr);
                if self.known(&ty).is_unit() {
                    self.give_result(expr, |this, result, cause| {
                        this.coerce(expr, &ty, result, cause);
                    });
                } else {
                    self.frame.final_calls.push(expr);
                }
            }
            _ if is_result => self.give_result(expr, |this, ty, cause| this.check(expr, ty, cause)),
            _ => return self.expr(expr, expectation),
        }
        expected.clone()
    }

    pub(super) fn block(
        &mut self,
        block: ExprIdx,
        stmts: &[Stmt],
        tail: Option<ExprIdx>,
        expectation: &Expectation,
    ) -> Ty {
        for stmt in stmts {
            match *stmt {
                Stmt::VariableDef { pat, ty, value } => {
                    self.warn_if_dead(block, Place::Pat(pat));
                    self.variable_def(pat, ty, value);
                }
                Stmt::Expr(expr) => {
                    self.warn_if_dead(block, Place::Expr(expr));
                    self.expr(expr, &Expectation::Dropped);
                }
            }
        }
        match tail {
            Some(tail) => {
                self.warn_if_dead(block, Place::Expr(tail));
                self.tail(tail, expectation)
            }
            None if self.frame.flow == Flow::Live => Ty::UNIT,
            None => self.any_type(block, expectation),
        }
    }

    /// A `let` in a chain of conditions.
    pub(super) fn let_expr(&mut self, pat: PatIdx, value: ExprIdx) -> Ty {
        let subject = self.infer(value);
        self.pat(pat, &subject, Some(value));
        self.keep_source(pat, Source::Value(value));
        Ty::Bool
    }

    fn variable_def(&mut self, pat: PatIdx, annotation: Option<TypeRefIdx>, value: ExprIdx) {
        let expectation = annotation.map_or(Expectation::None, |written| {
            let cause = Cause::Declared(Place::Type(written));
            Expectation::HasType(self.annotation(written), cause)
        });
        let ty = self.expr(value, &expectation);
        self.pat(pat, &ty, Some(value));
        let annotation = annotation.map(Place::Type);
        self.keep_source(
            pat,
            annotation.map_or(Source::Value(value), Source::Annotation),
        );
    }

    fn warn_if_dead(&mut self, block: ExprIdx, place: Place) {
        if let Flow::Dead(after) = self.frame.flow
            && self.code().sugar(block).is_none()
        {
            self.frame.flow = Flow::Warned;
            self.report(place, TypeError::UnreachableCode { after });
        }
    }

    /// Notes that `expr` never finishes, which lets it have any type.
    pub(super) fn diverge(&mut self, expr: ExprIdx, expectation: &Expectation) -> Ty {
        self.end_flow(expr);
        self.any_type(expr, expectation)
    }

    pub(super) fn end_flow(&mut self, expr: ExprIdx) {
        if self.frame.flow == Flow::Live {
            self.frame.flow = Flow::Dead(expr);
        }
    }

    /// The type that the context expects, or a new variable if any will do.
    fn any_type(&mut self, expr: ExprIdx, expectation: &Expectation) -> Ty {
        match expectation {
            Expectation::None => self.fresh("the type of", Place::Expr(expr)),
            Expectation::Dropped => Ty::UNIT,
            Expectation::HasType(ty, _) => ty.clone(),
        }
    }

    /// What to expect of each branch of an `if` or a `match`, so that they agree.
    fn branch_expectation(&mut self, expr: ExprIdx, expectation: &Expectation) -> Expectation {
        match expectation {
            Expectation::None => {
                let ty = self.fresh("the branches of", Place::Expr(expr));
                Expectation::HasType(ty, Cause::FirstBranch)
            }
            _ => expectation.clone(),
        }
    }

    /// Checks one branch, and returns whether it can finish.
    fn branch(&mut self, body: ExprIdx, expectation: &mut Expectation) -> bool {
        let before = mem::replace(&mut self.frame.flow, Flow::Live);
        let was_open = matches!(expectation, Expectation::HasType(ty, _) if self.is_open(ty));
        self.tail(body, expectation);
        if let Expectation::HasType(_, cause) = expectation
            && was_open
            && !matches!(cause, Cause::Returned(_))
        {
            *cause = Cause::Branch(last_part(self.code(), body));
        }
        mem::replace(&mut self.frame.flow, before) == Flow::Live
    }

    pub(super) fn if_expr(
        &mut self,
        expr: ExprIdx,
        cond: ExprIdx,
        then: ExprIdx,
        otherwise: Option<ExprIdx>,
        expectation: &Expectation,
    ) -> Ty {
        self.check(cond, &Ty::Bool, Cause::Condition);
        let Some(otherwise) = otherwise else {
            self.branch_without_else(then, expectation);
            return Ty::UNIT;
        };
        let mut expectation = self.branch_expectation(expr, expectation);
        let then_finishes = self.branch(then, &mut expectation);
        let else_finishes = self.branch(otherwise, &mut expectation);
        if !then_finishes && !else_finishes {
            self.end_flow(expr);
        }
        self.any_type(expr, &expectation)
    }

    fn branch_without_else(&mut self, body: ExprIdx, expectation: &Expectation) {
        let dropped = self.state().dropped.len();
        self.branch(body, &mut Expectation::Dropped);
        // If a value is expected, the missing `else` is about to be an error. A warning that the
        // branch's value is dropped would only repeat it.
        if let Expectation::HasType(ty, _) = expectation
            && !matches!(self.known(ty), Ty::Var(_) | Ty::Tuple(_))
        {
            self.state_mut().dropped.truncate(dropped);
        }
    }

    pub(super) fn match_expr(
        &mut self,
        expr: ExprIdx,
        scrutinee: ExprIdx,
        arms: &[Arm],
        expectation: &Expectation,
    ) -> Ty {
        let code = self.code();
        let subject = self.infer(scrutinee);
        if let [arm, other] = arms
            && lacks_else(code, expr)
        {
            self.pat(arm.pat, &subject, Some(scrutinee));
            self.keep_source(arm.pat, Source::Value(scrutinee));
            self.pat(other.pat, &subject, None);
            self.branch_without_else(arm.body, expectation);
            self.expr(other.body, &Expectation::Dropped);
            return Ty::UNIT;
        }
        let mut expectation = self.branch_expectation(expr, expectation);
        let mut finishes = false;
        for (index, arm) in arms.iter().enumerate() {
            self.pat(arm.pat, &subject, Some(scrutinee));
            self.keep_source(arm.pat, Source::Value(scrutinee));
            if let Some(guard) = arm.guard {
                let flow = self.frame.flow;
                self.check(guard, &Ty::Bool, Cause::Condition);
                self.frame.flow = flow;
            }
            if index > 0 && code.sugar(expr) == Some(Sugar::LetElse) {
                self.let_else(arm.body, &expectation);
            } else {
                finishes |= self.branch(arm.body, &mut expectation);
            }
        }
        if !finishes && !arms.is_empty() {
            self.end_flow(expr);
        }
        self.any_type(expr, &expectation)
    }

    /// Checks the `else` block of `let … else`, which must diverge.
    fn let_else(&mut self, body: ExprIdx, expectation: &Expectation) {
        let ty = self.fresh("the type of", Place::Expr(body));
        let finishes = self.branch(body, &mut Expectation::HasType(ty.clone(), Cause::None));
        if !finishes {
            let expected = self.any_type(body, expectation);
            _ = self.unify(Place::Expr(body), &ty, &expected, Cause::None);
        } else if self.known(&ty) != Ty::Error {
            self.report(Place::Expr(body), TypeError::ElseFinishes);
        }
    }

    pub(super) fn loop_expr(
        &mut self,
        expr: ExprIdx,
        body: ExprIdx,
        expectation: &Expectation,
    ) -> Ty {
        let is_written = self.code().sugar(expr).is_none();
        let (ty, cause) = match expectation {
            _ if !is_written => (Ty::UNIT, Cause::None),
            Expectation::HasType(ty, cause) => (ty.clone(), *cause),
            Expectation::None | Expectation::Dropped => (
                self.fresh("the value of", Place::Expr(expr)),
                Cause::FirstBranch,
            ),
        };
        // A written `loop` with no `break` never ends. A generated one is a `while` or a `for`.
        let has_break = self.loop_body(body, ty.clone(), cause);
        if has_break || !is_written {
            ty
        } else {
            self.diverge(expr, expectation)
        }
    }

    pub(super) fn for_expr(
        &mut self,
        expr: ExprIdx,
        pat: PatIdx,
        iterable: ExprIdx,
        body: ExprIdx,
    ) -> Ty {
        let iterable = self.infer(iterable);
        let item = self.project(expr, &iterable, Projection::Item);
        self.pat(pat, &item, None);
        self.keep_source(pat, Source::Items(expr));
        self.loop_body(body, Ty::UNIT, Cause::None);
        Ty::UNIT
    }

    /// Returns whether the body has a `break`.
    fn loop_body(&mut self, body: ExprIdx, ty: Ty, cause: Cause) -> bool {
        self.frame.loops.push(Loop {
            ty,
            cause,
            has_break: false,
        });
        self.branch(body, &mut Expectation::Dropped);
        self.frame.loops.pop().is_some_and(|it| it.has_break)
    }

    pub(super) fn break_expr(
        &mut self,
        expr: ExprIdx,
        loops_between: u32,
        value: Option<ExprIdx>,
        expectation: &Expectation,
    ) -> Ty {
        let Some(depth) = (self.frame.loops.len()).checked_sub(loops_between as usize + 1) else {
            return self.recover(value.as_slice());
        };
        let target = &mut self.frame.loops[depth];
        target.has_break = true;
        let (ty, cause) = (target.ty.clone(), target.cause);
        let was_open = self.is_open(&ty);
        self.jump_value(expr, value, &ty, cause);
        if was_open {
            self.frame.loops[depth].cause = Cause::Branch(value.unwrap_or(expr));
        }
        self.diverge(expr, expectation)
    }

    pub(super) fn return_expr(
        &mut self,
        expr: ExprIdx,
        value: Option<ExprIdx>,
        expectation: &Expectation,
    ) -> Ty {
        if self.frame.exit.kind != ExitKind::Generator {
            self.give_result(value.unwrap_or(expr), |this, ty, cause| {
                this.jump_value(expr, value, ty, cause);
            });
        } else if let Some(reported) = value {
            self.recover(&[reported]);
        }
        self.diverge(expr, expectation)
    }

    fn jump_value(&mut self, jump: ExprIdx, value: Option<ExprIdx>, ty: &Ty, cause: Cause) {
        match value {
            Some(value) => self.check(value, ty, cause),
            None => _ = self.demand(Place::Expr(jump), &Ty::UNIT, ty, cause),
        }
    }
}

/// Whether `expr` calls anything but a constructor.
fn is_call(code: &Database, expr: ExprIdx) -> bool {
    match &code[expr] {
        Expr::MethodCall { .. } => true,
        Expr::Call { callee, .. } => !is_variant(code, *callee),
        _ => false,
    }
}

/// Whether `expr` names a variant, such as `None` or the `Some` of `Some(1)`.
pub(crate) fn is_variant(code: &Database, expr: ExprIdx) -> bool {
    matches!(code[expr], Expr::VariableRef { def, .. } if matches!(def, Value::Variant(_)))
}

/// Whether `expr` is an `if` or `if let` written without `else`.
pub(crate) fn lacks_else(code: &Database, expr: ExprIdx) -> bool {
    match &code[expr] {
        Expr::If { otherwise, .. } => otherwise.is_none(),
        Expr::Match { arms, .. } if code.sugar(expr) == Some(Sugar::IfLet) => {
            arms.last().is_some_and(|arm| {
                code.sugar(arm.body) == Some(Sugar::IfLet)
                    && matches!(code[arm.body], Expr::Tuple(_) | Expr::Block { .. })
            })
        }
        _ => false,
    }
}

/// The expression that gives a block its value, which is the one to point at.
fn last_part(code: &Database, mut expr: ExprIdx) -> ExprIdx {
    while let Expr::Block {
        tail: Some(tail), ..
    } = code[expr]
    {
        expr = tail;
    }
    expr
}
