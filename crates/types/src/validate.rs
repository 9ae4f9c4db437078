//! Checks and warnings that need a body's finished types.
//!
//! While inference runs, the type of `x` in `match x { … }` may still be unknown. So every rule that
//! only reads types, and teaches inference nothing, waits for this pass: that patterns cover all
//! values, that the target of an assignment can change, and that a dropped value was not the point.

mod copies;

use hir::{AdtKind, Arm, BodyId, Database, Expr, ExprIdx, FormatPart, PatIdx, Stmt, TypeRef};
use observation::{Observer, Topic};

use crate::error::{Place, Report, TypeError};
use crate::matching::{Clause, Coverage, MAX_REPORTED, steps};
use crate::{Argument, BodyTypes, Db, Generic, Resolution, Ty};

/// `dropped` are the expressions whose value is not used. The tables gain the incomplete matches.
pub(crate) fn body(
    db: Db<'_>,
    id: BodyId,
    generics: &[Generic],
    types: BodyTypes,
    dropped: &[ExprIdx],
) -> (BodyTypes, Vec<Report>) {
    let body = db.hir.body(id);
    let mut validator = Validator {
        db,
        id,
        code: &body.db,
        generics,
        types,
        errors: Vec::new(),
    };
    for &param in &body.params {
        validator.irrefutable(param);
    }
    for (expr, _) in body.db.exprs.iter() {
        validator.expr(expr);
    }
    for (written, ty) in body.db.type_refs.iter() {
        if let TypeRef::Dyn(object) = ty
            && let Some(error) = db.dyn_error(object.id)
        {
            validator.report(Place::Type(written), error);
        }
    }
    for &expr in dropped {
        validator.dropped(expr);
    }
    let report = |(place, error)| Report {
        body: id,
        place,
        generics: (0..).zip(generics.iter().cloned()).collect(),
        error,
    };
    let reports = validator.errors.into_iter().map(report).collect();
    (validator.types, reports)
}

struct Validator<'a> {
    db: Db<'a>,
    id: BodyId,
    code: &'a Database,
    generics: &'a [Generic],
    types: BodyTypes,
    errors: Vec<(Place, TypeError)>,
}

impl Validator<'_> {
    fn report(&mut self, place: Place, error: TypeError) {
        self.errors.push((place, error));
    }

    fn expr(&mut self, expr: ExprIdx) {
        if matches!(self.code[expr], Expr::Call { .. } | Expr::MethodCall { .. }) {
            self.changing_call(expr);
        }
        match &self.code[expr] {
            Expr::Match { scrutinee, arms } => self.match_expr(expr, *scrutinee, arms),
            Expr::For { pat, .. } => self.irrefutable(*pat),
            Expr::Closure(closure) => {
                for &(pat, _) in &closure.params {
                    self.irrefutable(pat);
                }
            }
            Expr::Block { stmts, .. } => {
                for stmt in stmts {
                    if let Stmt::VariableDef { pat, .. } = *stmt {
                        self.irrefutable(pat);
                    }
                }
            }
            Expr::Assign { place, .. } => self
                .code
                .places(*place)
                .into_iter()
                .for_each(|it| self.place(it)),
            Expr::Index { base, index } => {
                if let Expr::Range { start, end, .. } = self.code[*index]
                    && (start.is_none() || end.is_none())
                    && (matches!(self.types.expr(*base), Ty::Map(it) if it[0] == Ty::Range)
                        || matches!(self.types.resolution(expr), Some(Resolution::Index { .. })))
                {
                    self.report(Place::Expr(*index), TypeError::OpenRangeKey);
                }
            }
            Expr::Call { callee, .. } => self.filled(expr, *callee),
            &Expr::MethodCall {
                receiver, ref name, ..
            } if name == "index" => self.index_method(expr, receiver),
            Expr::VariableRef { .. } => self.same(expr),
            Expr::Format(parts) => parts.iter().for_each(|part| self.precision(part)),
            _ => {}
        }
    }

    fn match_expr(&mut self, expr: ExprIdx, scrutinee: ExprIdx, arms: &[Arm]) {
        let subject = self.types.expr(scrutinee).clone();
        let is_empty = matches!(subject, Ty::Adt(adt, _)
            if self.db.hir[adt].kind == AdtKind::Enum && self.db.hir[adt].variants.is_empty());
        if is_empty || subject.has_error() {
            return;
        }
        let observer = Observer::of(Topic::Match);
        // Lowering ends the matches that it makes with `_`.
        if self.code.sugar(expr).is_some() {
            if observer.is_on() && self.are_well_typed(arms.iter().map(|it| it.pat)) {
                steps::report(self.db, observer, self.id, expr, &Coverage::default());
            }
            return;
        }
        let clauses: Vec<_> = arms.iter().map(Clause::from).collect();
        let Some(coverage) = self.coverage(Place::Expr(scrutinee), &subject, &clauses) else {
            return;
        };
        if observer.is_on() {
            steps::report(self.db, observer, self.id, expr, &coverage);
        }
        let catch_all = clauses.iter().position(|it| it.is_catch_all(self.code));
        for index in coverage.unreachable {
            let catch_all = catch_all.filter(|&at| at < index).map(|at| arms[at].pat);
            let error = TypeError::UnreachableArm { catch_all };
            self.report(Place::Pat(arms[index].pat), error);
        }
        if !coverage.missing.is_empty() {
            self.types.incomplete_matches.insert(expr);
            let error = TypeError::MissingCases {
                subject,
                missing: coverage.missing,
                has_guards: arms.iter().any(|it| it.guard.is_some()),
            };
            self.report(Place::Expr(expr), error);
        }
    }

    /// Checks a pattern that has no other arm to fall back on, such as that of a `let`.
    fn irrefutable(&mut self, pat: PatIdx) {
        let clause = Clause { pat, guard: None };
        if clause.is_catch_all(self.code) {
            return;
        }
        let subject = self.types.pat(pat).clone();
        if let Some(Coverage { missing, .. }) = self.coverage(Place::Pat(pat), &subject, &[clause])
            && !missing.is_empty()
        {
            self.report(Place::Pat(pat), TypeError::Refutable { missing });
        }
    }

    /// `None` if an error has been reported for the patterns.
    fn coverage(&mut self, place: Place, subject: &Ty, clauses: &[Clause]) -> Option<Coverage> {
        if !self.are_well_typed(clauses.iter().map(|it| it.pat)) {
            return None;
        }
        let coverage = self.db.coverage(self.code, subject, clauses, MAX_REPORTED);
        if coverage.is_none() {
            self.report(place, TypeError::MatchTooComplex);
        }
        coverage
    }

    fn are_well_typed(&self, pats: impl Iterator<Item = PatIdx>) -> bool {
        let mut pending = Vec::from_iter(pats);
        while let Some(pat) = pending.pop() {
            if self.types.pat(pat).has_error() {
                return false;
            }
            self.code[pat].walk_children(|child| pending.push(child));
        }
        true
    }

    /// Refuses to assign to a part of a string or a tuple, to a slice or to a getter with no setter.
    fn place(&mut self, place: ExprIdx) {
        let (Expr::Field { base, .. } | Expr::TupleField { base, .. } | Expr::Index { base, .. }) =
            self.code[place]
        else {
            return;
        };
        if self.types.expr(place).has_error() {
            return;
        }
        if self.is_fixed(place) {
            let base = self.types.expr(base).clone();
            return self.report(Place::Expr(place), TypeError::Immutable { base });
        }
        self.assigned_part(place);
    }

    /// Whether a field or an index can only be read.
    fn is_fixed(&self, place: ExprIdx) -> bool {
        match (&self.code[place], self.types.resolution(place)) {
            (_, Some(Resolution::Index { .. })) => false,
            (_, Some(Resolution::Getter(getter))) => self.db.setter(getter.function).is_none(),
            (&Expr::Index { base, index }, _) => match self.types.expr(base) {
                Ty::List(_) | Ty::Bytes => *self.types.expr(index) == Ty::Range,
                other => *other == Ty::String,
            },
            (node, _) => matches!(node, Expr::TupleField { .. }),
        }
    }

    /// Catches `List::filled(n, [])`, whose elements would all be one list.
    fn filled(&mut self, call: ExprIdx, callee: ExprIdx) {
        let is_filled =
            matches!(&self.code[callee], Expr::Associated { name, .. } if name == "filled");
        if !is_filled || !self.calls_library(callee) {
            return;
        }
        let [_, Argument::Given(value)] = self.types.arguments(self.db.hir, self.code, call)[..]
        else {
            return;
        };
        let element = self.types.expr(value).clone();
        if self.is_object(&element) {
            let error = TypeError::SharedFill { call, element };
            self.report(Place::Expr(value), error);
        }
    }

    /// Catches `{pair:.2}`, which would cut the text short and not round the numbers in it.
    fn precision(&mut self, part: &FormatPart) {
        if let FormatPart::Value { expr, spec } = part
            && spec.precision.is_some()
            && let ty @ (Ty::Tuple(_) | Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::Adt(..)) =
                self.types.expr(*expr)
        {
            let error = TypeError::NoPrecision { ty: ty.clone() };
            self.report(Place::Expr(*expr), error);
        }
    }

    /// Catches `xs.index(3)`, which in Python is a search.
    fn index_method(&mut self, call: ExprIdx, receiver: ExprIdx) {
        if let (Ty::List(element), Some(method)) =
            (self.types.expr(receiver), self.types.function(call))
            && self.calls_library(call)
            && element[0] == Ty::Int
            && method.args.get(1) == Some(&Ty::Int)
        {
            self.report(Place::Focus(call), TypeError::IndexMethod);
        }
    }

    /// Catches `same(1, 1)`, as only values that are shared have an identity.
    fn same(&mut self, expr: ExprIdx) {
        if let Some(target) = self.types.function(expr)
            && target.function.module == self.db.hir.prelude()
            && self.db.hir[target.function].name == "same"
            && let [ty] = &target.args[..]
            && !matches!(ty, Ty::Param(_) | Ty::Error)
            && !self.is_object(ty)
        {
            let error = TypeError::NoIdentity { ty: ty.clone() };
            self.report(Place::Expr(expr), error);
        }
    }

    /// Whether values of the type are shared and can change.
    fn is_object(&self, ty: &Ty) -> bool {
        match ty {
            Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::Bytes => true,
            Ty::Adt(adt, _) => {
                self.db.hir[*adt].kind != AdtKind::Enum && self.db.copier(ty).is_none()
            }
            _ => false,
        }
    }

    fn calls_library(&self, expr: ExprIdx) -> bool {
        let function = self.types.function(expr);
        function.is_some_and(|it| self.db.is_library(it.function.module))
    }

    /// Warns of a `Result` that nothing looks at, and of a value that is computed for nothing.
    fn dropped(&mut self, expr: ExprIdx) {
        let ty = self.types.expr(expr);
        if ty.has_error() || ty.is_unit() {
            return;
        }
        if self.db.lang().error_of(ty).is_some() {
            self.report(Place::Expr(expr), TypeError::DroppedResult);
        } else if self.db.lang().item_of(ty).is_some()
            && self.types.callee(self.code, expr).is_some()
        {
            self.report(Place::Expr(expr), TypeError::DroppedIter);
        } else if self.code.sugar(expr).is_none() && self.has_no_effect(expr) {
            self.report(Place::Expr(expr), TypeError::DroppedValue);
        }
    }

    fn has_no_effect(&self, expr: ExprIdx) -> bool {
        let mut parts = vec![expr];
        while let Some(part) = parts.pop() {
            let node = &self.code[part];
            let is_pure = match node {
                Expr::Closure(_) => continue,
                Expr::Index { .. } if self.types.resolution(part).is_some() => false,
                Expr::Call { callee, .. } => self.code[*callee].as_variant().is_some(),
                Expr::MethodCall { receiver, name, .. } => {
                    self.calls_library(part) && only_computes(self.types.expr(*receiver), name)
                }
                Expr::Literal(_)
                | Expr::VariableRef { .. }
                | Expr::Associated { .. }
                | Expr::Binary { .. }
                | Expr::Unary { .. }
                | Expr::Cast { .. }
                | Expr::Range { .. }
                | Expr::Tuple(_)
                | Expr::List(_)
                | Expr::Map(_)
                | Expr::Struct { .. }
                | Expr::Field { .. }
                | Expr::TupleField { .. }
                | Expr::Index { .. }
                | Expr::Named { .. }
                | Expr::Format(_) => true,
                _ => false,
            };
            if !is_pure || self.types.expr(part).has_error() {
                return false;
            }
            node.walk_children(|child| parts.push(child));
        }
        true
    }
}

/// Whether a library method is one that people take for changing its receiver, though it does not.
fn only_computes(receiver: &Ty, name: &str) -> bool {
    match receiver {
        Ty::Int | Ty::Float | Ty::Char | Ty::String => true,
        Ty::List(_) => matches!(name, "sorted" | "rev" | "copy" | "take" | "skip"),
        Ty::Set(_) => matches!(name, "union" | "intersection" | "difference"),
        _ => false,
    }
}
