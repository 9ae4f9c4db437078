//! What running an expression may do, erring on the side of too much.
//!
//! Calls are followed into the program's own functions. The library declares the effects of its
//! own, and a call of a function value may do anything. So may resuming an iterator, and so may a
//! `yield`, which lets the code that resumed it go on.

mod calls;

use hir::{
    BinaryOp, BodyId, Expr, ExprIdx, FormatPart, FunctionId, GlobalId, Literal, LocalIdx, Pat,
    PatIdx, Stmt, UnaryOp, Value,
};
use rustc_hash::FxHashSet;
use types::{Argument, Db, Resolution, Ty};

#[derive(Clone, Default)]
pub(super) struct Effects {
    reads: FxHashSet<State>,
    writes: FxHashSet<State>,
    /// It may read or write all that a function can reach.
    is_unknown: bool,
    /// It may leave by `return`, `break`, `continue` or `?`, or by a `yield` that is never resumed.
    pub(super) jumps: bool,
    /// It may end in a run-time error other than an overflow, or not end.
    pub(super) fails: bool,
    pub(super) overflows: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// A variable that no closure captures.
    Local(LocalIdx),
    Captured(LocalIdx),
    /// A top-level variable that only the script uses.
    Private(GlobalId),
    Shared(GlobalId),
    /// The contents of every list, map, set and struct.
    Heap,
    /// All that is outside the program.
    World,
}

impl Effects {
    /// Whether anything but its value shows that it has run.
    pub(super) fn acts(&self) -> bool {
        self.is_unknown || self.jumps || !self.writes.is_empty()
    }

    /// Whether it gives the same value at any time, and does nothing else.
    pub(super) fn is_constant(&self) -> bool {
        !self.acts() && !self.fails && self.reads.is_empty()
    }

    /// Whether it changes something that `other` uses.
    pub(super) fn disturbs(&self, other: &Self) -> bool {
        let is_reachable = |it: &State| !matches!(it, State::Local(_) | State::Private(_));
        let mut used = other.reads.iter().chain(&other.writes);
        used.any(|it| self.writes.contains(it) || self.is_unknown && is_reachable(it))
            || other.is_unknown && (self.is_unknown || self.writes.iter().any(is_reachable))
    }

    /// Whether the two may run in either order. Of two errors, either may be the one reported.
    pub(super) fn commutes_with(&self, other: &Self) -> bool {
        let interferes = |a: &Self, b: &Self| {
            a.disturbs(b)
                || a.jumps && (b.acts() || b.fails)
                || a.fails && (b.is_unknown || b.writes.contains(&State::World))
        };
        !interferes(self, other) && !interferes(other, self)
    }
}

/// Adds up the effects of some expressions of one body.
pub(super) struct Survey<'a> {
    db: Db<'a>,
    /// The variables of the body that an assignment changes. A `for` does not change its own.
    assigned: &'a FxHashSet<LocalIdx>,
    body: BodyId,
    waiting: Vec<Step>,
    called: FxHashSet<Callee>,
    /// Those that have been entered and not yet left.
    active: FxHashSet<Callee>,
    effects: Effects,
}

enum Step {
    Visit(Frame, ExprIdx),
    Enter(Callee),
    Leave(Callee),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    Function(FunctionId),
    /// Any of the program's own operators, `cmp`s and `to_string`s.
    Builtins,
}

/// Where an expression stands, seen from the code that is surveyed.
#[derive(Clone, Copy)]
struct Frame {
    body: BodyId,
    /// In a function that it calls, whose variables are that call's own.
    is_callee: bool,
    catches_return: bool,
    /// How many of the loops around it are part of the surveyed code.
    loops: u32,
}

/// The variables that the text of a body assigns to.
pub(super) fn assigned_locals(db: Db<'_>, body: BodyId) -> FxHashSet<LocalIdx> {
    let (code, types) = (&db.hir.body(body).db, db.body(body));
    let places = |(idx, expr): (ExprIdx, &Expr)| match *expr {
        Expr::Assign { place, .. } if code.sugar(idx).is_none() => code.places(place),
        _ => Vec::from_iter(types.is_stored_back(idx).then_some(idx)),
    };
    let local = |place| match code.referent(place)? {
        Value::Local(local) => Some(local),
        _ => None,
    };
    code.exprs
        .iter()
        .flat_map(places)
        .filter_map(local)
        .collect()
}

impl<'a> Survey<'a> {
    pub(super) fn new(db: Db<'a>, body: BodyId, assigned: &'a FxHashSet<LocalIdx>) -> Self {
        Self {
            db,
            assigned,
            body,
            waiting: Vec::new(),
            called: FxHashSet::default(),
            active: FxHashSet::default(),
            effects: Effects::default(),
        }
    }

    pub(super) fn run(&mut self, expr: ExprIdx) {
        let frame = Frame {
            body: self.body,
            is_callee: false,
            catches_return: false,
            loops: 0,
        };
        self.waiting.push(Step::Visit(frame, expr));
    }

    /// Runs the first children of `parent`, and the patterns that take their values apart.
    pub(super) fn run_parts(&mut self, parent: ExprIdx, parts: &[ExprIdx]) {
        if !parts.is_empty() {
            self.bind_all(self.body, parent);
        }
        parts.iter().for_each(|&part| self.run(part));
    }

    /// Prints, compares or hashes a value, or applies an operator to it.
    pub(super) fn inspect(&mut self, ty: &Ty) {
        if is_plain(self.db, ty) {
            return;
        }
        self.effects.reads.insert(State::Heap);
        self.waiting.push(Step::Enter(Callee::Builtins));
    }

    pub(super) fn finish(mut self) -> Effects {
        while let Some(step) = self.waiting.pop() {
            match step {
                Step::Visit(frame, expr) => self.visit(frame, expr),
                Step::Enter(callee) => self.enter(callee),
                Step::Leave(callee) => _ = self.active.remove(&callee),
            }
        }
        self.effects
    }

    fn visit(&mut self, mut frame: Frame, idx: ExprIdx) {
        let (code, types) = (&self.db.hir.body(frame.body).db, self.db.body(frame.body));
        if types.is_stored_back(idx) {
            self.assign(frame, &code[idx]);
        }
        match code[idx] {
            Expr::Closure(_) => return,
            Expr::Missing | Expr::Invalid(_) => self.effects.is_unknown = true,
            Expr::VariableRef { def, .. } => {
                let state = self.variable(frame, def);
                self.effects.reads.extend(state);
            }
            Expr::Binary { op, lhs, rhs } => self.operator(op, types.expr(lhs), &code[rhs]),
            Expr::Unary { op, expr } => {
                self.inspect(types.expr(expr));
                self.effects.overflows |= op == UnaryOp::Neg
                    && *types.expr(expr) != Ty::Float
                    && !matches!(code[expr], Expr::Literal(_));
            }
            Expr::Assign { place, op, value } => {
                for place in code.places(place) {
                    self.assign(frame, &code[place]);
                }
                if let Some(op) = op {
                    self.operator(op, types.expr(place), &code[value]);
                }
            }
            Expr::Field { .. } => {
                self.effects.reads.insert(State::Heap);
                self.effects.fails |= matches!(types.resolution(idx), Some(Resolution::Getter(_)));
            }
            Expr::Index { base, .. } => {
                self.inspect(types.expr(base));
                self.effects.fails = true;
            }
            Expr::Map(ref entries) => entries.iter().for_each(|it| self.inspect(types.expr(it.0))),
            Expr::Format(ref parts) => {
                for part in parts {
                    if let FormatPart::Value { expr, spec } = *part {
                        self.inspect(types.expr(expr));
                        // A variable may hold a negative count.
                        let mut counts = spec.width.into_iter().chain(spec.precision);
                        self.effects.fails |=
                            counts.any(|it| !matches!(code[it], Expr::Literal(_)));
                    }
                }
            }
            Expr::Call { .. } | Expr::MethodCall { .. } => self.call(frame, idx),
            Expr::Struct { base: Some(_), .. } => _ = self.effects.reads.insert(State::Heap),
            Expr::Struct {
                variant,
                ref fields,
                ..
            } => {
                let declared = self.db.hir[variant].fields.iter().zip(0..);
                let omitted = declared.filter(|(_, at)| fields.iter().all(|it| it.index != *at));
                omitted
                    .filter_map(|(it, _)| it.default)
                    .for_each(|it| self.call_default(it));
            }
            Expr::Loop { .. } => {
                frame.loops += 1;
                self.effects.fails = true;
            }
            Expr::For { iterable, body, .. } => {
                self.effects.reads.insert(State::Heap);
                self.effects.fails = true;
                for method in types.implicit_calls(idx) {
                    self.call_function(frame, method.function, Some(&[Argument::Given(iterable)]));
                }
                self.waiting.push(Step::Visit(frame, iterable));
                frame.loops += 1;
                return self.waiting.push(Step::Visit(frame, body));
            }
            Expr::Break { target, .. } | Expr::Continue { target } => {
                self.effects.jumps |= target >= frame.loops;
            }
            Expr::Yield(_) => (self.effects.jumps, self.effects.is_unknown) = (true, true),
            Expr::Return(_) | Expr::Try(_) => self.effects.jumps |= !frame.catches_return,
            Expr::Literal(_)
            | Expr::Associated { .. }
            | Expr::Cast { .. }
            | Expr::Range { .. }
            | Expr::Tuple(_)
            | Expr::List(_)
            | Expr::TupleField { .. }
            | Expr::Block { .. }
            | Expr::If { .. }
            | Expr::Let { .. }
            | Expr::Match { .. }
            | Expr::Named { .. }
            | Expr::Discard => {}
        }
        for method in types.implicit_calls(idx) {
            self.call_impls_of(method.function);
        }
        self.bind_all(frame.body, idx);
        code[idx].walk_children(|child| self.waiting.push(Step::Visit(frame, child)));
    }

    /// Matches the patterns of a `match`, of a `let` in a condition, or of those of a block.
    fn bind_all(&mut self, body: BodyId, expr: ExprIdx) {
        match &self.db.hir.body(body).db[expr] {
            Expr::Match { arms, .. } => arms.iter().for_each(|arm| self.bind(body, arm.pat)),
            Expr::Let { pat, .. } => self.bind(body, *pat),
            Expr::Block { stmts, .. } => {
                for stmt in stmts {
                    if let Stmt::VariableDef { pat, .. } = *stmt {
                        self.bind(body, pat);
                    }
                }
            }
            _ => {}
        }
    }

    /// A pattern may look inside a list or a struct.
    fn bind(&mut self, body: BodyId, pat: PatIdx) {
        let is_whole = matches!(self.db.hir.body(body).db[pat], Pat::Bind(_) | Pat::Wildcard);
        if !is_whole && !is_plain(self.db, self.db.body(body).pat(pat)) {
            self.effects.reads.insert(State::Heap);
        }
    }

    fn variable(&self, frame: Frame, value: Value) -> Option<State> {
        let hir = self.db.hir;
        match value {
            Value::Local(local) if !frame.is_callee && self.assigned.contains(&local) => {
                Some(match hir.body(self.body).db[local].captured {
                    true => State::Captured(local),
                    false => State::Local(local),
                })
            }
            Value::Global(global) if hir[global].mutable => Some(match hir.is_shared(global) {
                true => State::Shared(global),
                false => State::Private(global),
            }),
            _ => None,
        }
    }

    fn assign(&mut self, frame: Frame, place: &Expr) {
        let state = match *place {
            Expr::VariableRef { def, .. } => self.variable(frame, def),
            _ => Some(State::Heap),
        };
        self.effects.writes.extend(state);
    }

    fn operator(&mut self, op: BinaryOp, operand: &Ty, rhs: &Expr) {
        self.inspect(operand);
        if matches!(operand, Ty::Float | Ty::String) {
            return;
        }
        match (op, rhs) {
            (BinaryOp::Div | BinaryOp::Rem, Expr::Literal(Literal::Int(1..)))
            | (BinaryOp::Shl | BinaryOp::Shr, Expr::Literal(Literal::Int(0..64))) => {}
            (BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shl | BinaryOp::Shr, _) => {
                self.effects.fails = true;
            }
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, _) => self.effects.overflows = true,
            _ => {}
        }
    }
}

fn is_iter(db: Db<'_>, ty: &Ty) -> bool {
    matches!(*ty, Ty::Adt(adt, _) if adt == db.lang().iter)
}

/// Whether values of the type are free of identity, of parts that can change and of the program's
/// own operators.
pub(super) fn is_plain(db: Db<'_>, ty: &Ty) -> bool {
    let mut waiting = vec![ty];
    while let Some(ty) = waiting.pop() {
        match ty {
            Ty::Int | Ty::Float | Ty::Bool | Ty::Char | Ty::String | Ty::Range | Ty::Tuple(_) => {}
            Ty::Adt(adt, _) if adt.module == db.hir.prelude() && !is_iter(db, ty) => {}
            _ => return false,
        }
        waiting.extend(ty.args());
    }
    true
}
