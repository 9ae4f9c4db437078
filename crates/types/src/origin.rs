//! Where a type came from: the chain of places that passed it on, back to the one that decided it.
//!
//! The walk follows one part of a type, such as the `Int` of a `List<Int>`, against the flow of
//! inference. Where that part was an inference variable, the [history](crate::infer::history) says
//! which equation solved it. Elsewhere the typing rule of the node says which operand it came from.
//!
//! ```text
//! let n = 1; let ys = []; ys.push(n)
//!
//! the element of `ys`   is that of `[]`,      where it was ?0
//! ?0                    was merged with ?1    as `ys` is the receiver of `push`
//! ?1                    was solved            by the argument `n`
//! the whole of `n`      is that of `1`,       which is an Int by itself
//! ```
//!
//! The idea of keeping a reason with each binding is from Wand, "Finding the Source of Type Errors"
//! (1986).

mod wording;

use std::collections::VecDeque;

use hir::{BinaryOp, BodyId, Definition, Expr, ExprIdx, FieldId, FunctionId, ItemId};
use hir::{Pat, PatIdx, Value, VariantId};
use rustc_hash::FxHashMap;

pub(crate) use self::wording::{code_at, requirement};
use crate::error::{Cause, Place};
use crate::infer::history::{Equation, History, Solution, Source};
use crate::infer::{Side, is_variant};
use crate::{Db, Iteration, Resolution, Ty};

/// A chain is given up after so many steps. One can be as long as the program.
const MAX_STEPS: usize = 1_000;

/// The way from a type to a part of it, by the positions of arguments, with the outermost last.
pub(crate) type Path = Vec<usize>;

/// One place in a chain.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Link {
    pub(crate) body: BodyId,
    pub(crate) place: Place,
    pub(crate) reason: Reason,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reason {
    /// The variable takes its value, or a part of it, from this expression.
    Binds(Definition),
    /// The place had to fit something, while the part was unknown on both sides.
    Merges(Cause),
    /// The place had to fit something, and one side told the other what the part is.
    Decides(Cause),
    /// The type is written here.
    Written,
    /// The expression or pattern has the type by its form alone.
    Intrinsic,
    /// The type is part of this function's signature.
    Signature(FunctionId),
    /// Nothing decided it, so it took the default of this operation.
    Default,
    Generalised,
    /// Nothing decided it, and nothing needs it.
    Undecided,
    /// The chain goes on, further than it is followed.
    TooLong,
}

/// The chain for a part of the type of a variable or a function.
pub(crate) fn of_definition(db: Db<'_>, def: Definition, path: Path) -> Vec<Link> {
    let mut walk = Walk::new(db, path);
    walk.follow(Some(Cursor::Definition(def)));
    walk.links
}

/// The chain for a part of one side of the equation that failed at a place.
pub(crate) fn of_mismatch(
    db: Db<'_>,
    body: BodyId,
    place: Place,
    side: Side,
    path: Path,
) -> Vec<Link> {
    let mut walk = Walk::new(db, path);
    let mut equations = walk.history(body).into_iter().flat_map(|it| &it.equations);
    let failed = equations.rfind(|it| !it.holds && it.body == body && it.place == place);
    walk.follow(failed.map(|equation| Cursor::Side(equation, side)));
    walk.links
}

/// What has the type that is being followed.
#[derive(Clone, Copy)]
enum Cursor<'a> {
    Expr(BodyId, ExprIdx),
    Definition(Definition),
    /// An inference variable of the unit of this body, and the place that held it.
    Unknown(BodyId, Place, u32),
    Side(&'a Equation, Side),
}

struct Walk<'a> {
    db: Db<'a>,
    /// From the cursor's type to the part that is being followed.
    path: Path,
    links: Vec<Link>,
    /// Each link that seems to decide the part: its position, and its equation with the history of that.
    decisions: Vec<(usize, usize, &'a History)>,
}

impl<'a> Walk<'a> {
    fn new(db: Db<'a>, path: Path) -> Self {
        Self {
            db,
            path,
            links: Vec::new(),
            decisions: Vec::new(),
        }
    }

    fn follow(&mut self, mut next: Option<Cursor<'a>>) {
        for _ in 0..MAX_STEPS {
            next = match next {
                Some(Cursor::Expr(body, expr)) => self.expr(body, expr),
                Some(Cursor::Definition(Definition::Function(function))) => self.function(function),
                Some(Cursor::Definition(def)) => self.variable(def),
                Some(Cursor::Unknown(body, place, var)) => self.unknown(body, place, var),
                Some(Cursor::Side(equation, Side::Found)) => self.found(equation),
                Some(Cursor::Side(equation, Side::Expected)) => self.expected(equation),
                None => return,
            };
        }
        if let Some(&Link { body, place, .. }) = self.links.last() {
            self.link(body, place, Reason::TooLong);
        }
    }

    fn history(&self, body: BodyId) -> Option<&'a History> {
        // Asking for the tables of a library's body would check it.
        self.db.body_cell(body).get()?.history.as_deref()
    }

    fn link(&mut self, body: BodyId, place: Place, reason: Reason) {
        self.links.push(Link {
            body,
            place,
            reason,
        });
    }

    fn end(&mut self, body: BodyId, place: Place, reason: Reason) -> Option<Cursor<'a>> {
        self.link(body, place, reason);
        None
    }

    /// Goes on at an expression whose type holds the current one as this argument.
    fn inside(&mut self, body: BodyId, expr: ExprIdx, position: usize) -> Option<Cursor<'a>> {
        self.path.push(position);
        Some(Cursor::Expr(body, expr))
    }

    /// Goes on at the inference variable that the path meets in `ty`, if it meets one.
    fn variable_in(&mut self, body: BodyId, place: Place, ty: &Ty) -> Option<Cursor<'a>> {
        let (leaf, rest) = leaf_on(ty, &self.path)?;
        let var = leaf.as_var()?;
        self.path.truncate(rest);
        Some(Cursor::Unknown(body, place, var))
    }

    /// The same, for the type that a place first had.
    fn variable_at(&mut self, body: BodyId, place: Place) -> Option<Cursor<'a>> {
        let ty = self.history(body)?.open_types.get(&(body, place))?;
        self.variable_in(body, place, ty)
    }

    fn expr(&mut self, body: BodyId, expr: ExprIdx) -> Option<Cursor<'a>> {
        let code = &self.db.hir.body(body).db;
        match code.referent(expr) {
            Some(Value::Local(it)) => return Some(Cursor::Definition(Definition::Local(body, it))),
            Some(Value::Global(it)) => return Some(Cursor::Definition(Definition::Global(it))),
            _ => {}
        }
        if let Expr::Tuple(items) = &code[expr]
            && let Some(position) = self.path.pop()
        {
            return Some(Cursor::Expr(body, *items.get(position)?));
        }
        if let Some(unknown) = self.variable_at(body, Place::Expr(expr)) {
            return Some(unknown);
        }
        self.operands(body, expr)
    }

    /// Follows the typing rule of an expression backwards.
    fn operands(&mut self, body: BodyId, expr: ExprIdx) -> Option<Cursor<'a>> {
        let (code, types) = (&self.db.hir.body(body).db, self.db.body(body));
        match (&code[expr], types.resolution(expr)) {
            (Expr::MethodCall { .. }, Some(Resolution::Function(callee))) => {
                self.path.push(self.db.hir[callee.function].params.len());
                Some(Cursor::Definition(Definition::Function(callee.function)))
            }
            (_, Some(Resolution::Function(named))) => {
                Some(Cursor::Definition(Definition::Function(named.function)))
            }
            (&Expr::Call { callee, .. }, _) if !is_variant(code, callee) => {
                self.inside(body, callee, types.expr(callee).as_fn()?.0.len())
            }
            (_, Some(Resolution::Operator(_) | Resolution::Index { .. })) => {
                let function = types.implicit_calls(expr).next()?.function;
                self.end(body, Place::Focus(expr), Reason::Signature(function))
            }
            (&Expr::Field { base, .. }, Some(&Resolution::Field(index))) => {
                let &Ty::Adt(adt, _) = types.expr(base) else {
                    return None;
                };
                let variant = VariantId { adt, index: 0 };
                self.field(body, FieldId { variant, index })?;
                Some(Cursor::Expr(body, base))
            }
            (&Expr::TupleField { base, index }, _) => self.inside(body, base, index as usize),
            (&Expr::Index { base, index }, _) => match (types.expr(base), types.expr(index)) {
                (Ty::Bytes, Ty::Int) => self.end(body, Place::Expr(expr), Reason::Intrinsic),
                (Ty::Map(_), _) => self.inside(body, base, 1),
                (_, Ty::Range) => Some(Cursor::Expr(body, base)),
                _ => self.inside(body, base, 0),
            },
            (&Expr::Try(operand), _) => self.inside(body, operand, 0),
            (&Expr::Binary { op, lhs, .. }, _) if keeps_type(op) => Some(Cursor::Expr(body, lhs)),
            (
                &Expr::Unary { expr: inner, .. }
                | &Expr::Block {
                    tail: Some(inner), ..
                },
                _,
            ) => Some(Cursor::Expr(body, inner)),
            (&Expr::Cast { ty, .. }, _) => self.end(body, Place::Type(ty), Reason::Written),
            _ => self.end(body, Place::Expr(expr), Reason::Intrinsic),
        }
    }

    /// Turns the path in a field into one in the value that holds it, if the field's declaration
    /// leaves that part to a type parameter. Otherwise the chain ends at the declaration.
    fn field(&mut self, body: BodyId, field: FieldId) -> Option<()> {
        let declared = &self.db.fields(field.variant)[field.index as usize];
        if let Some((&Ty::Param(param), rest)) = leaf_on(declared, &self.path) {
            self.path.truncate(rest);
            self.path.push(param as usize);
            return Some(());
        }
        let written = Place::ItemType(ItemId::Adt(field.variant.adt), self.db.hir[field].ty);
        self.link(body, written, Reason::Written);
        None
    }

    fn function(&mut self, function: FunctionId) -> Option<Cursor<'a>> {
        let (body, place) = (
            BodyId::Function(function),
            Place::Def(Definition::Function(function)),
        );
        let header = &self.db.hir[function];
        let written = self
            .path
            .last()
            .and_then(|&position| match header.params.get(position) {
                Some(param) => param.ty,
                None => header.ret,
            });
        self.variable_at(body, place).or_else(|| match written {
            Some(ty) if !self.db.is_library(function.module) => self.end(
                body,
                Place::ItemType(ItemId::Function(function), ty),
                Reason::Written,
            ),
            _ => self.end(body, place, Reason::Signature(function)),
        })
    }

    fn variable(&mut self, def: Definition) -> Option<Cursor<'a>> {
        let body = match def {
            Definition::Local(body, _) => body,
            _ => BodyId::Script(def.module()?),
        };
        let binder = self.history(body).and_then(|it| it.binders.get(&def));
        let (code, place) = (&self.db.hir.body(body).db, Place::Def(def));
        let (whole, value) = match binder {
            Some(&(whole, Source::Value(value))) => (whole, value),
            Some(&(whole, Source::Items(expr))) => {
                let Expr::For { iterable, .. } = code[expr] else {
                    return None;
                };
                self.link(body, Place::Expr(iterable), Reason::Binds(def));
                self.lift(body, whole, def)?;
                return self.items(body, expr, iterable);
            }
            Some(&(whole, source @ (Source::Annotation(_) | Source::Uses))) => {
                self.lift(body, whole, def)?;
                return self
                    .variable_at(body, Place::Pat(whole))
                    .or_else(|| match source {
                        Source::Annotation(written) => self.end(body, written, Reason::Written),
                        _ => self.end(body, place, Reason::Intrinsic),
                    });
            }
            None => return self.end(body, place, Reason::Intrinsic),
        };
        if !matches!(def, Definition::Local(_, local) if code[local].generated) {
            self.link(body, Place::Expr(value), Reason::Binds(def));
        }
        self.lift(body, whole, def)?;
        Some(Cursor::Expr(body, value))
    }

    /// Turns the path in a variable into one in the value that its pattern takes apart. `None` says
    /// that the chain has ended on the way.
    fn lift(&mut self, body: BodyId, whole: PatIdx, def: Definition) -> Option<()> {
        let code = &self.db.hir.body(body).db;
        let (mut parents, mut pending) = (FxHashMap::default(), vec![whole]);
        let mut pat = loop {
            let pat = pending.pop()?;
            if matches!(code[pat], Pat::Bind(variable) if variable.definition(body) == def) {
                break pat;
            }
            code[pat].walk_children(|part| {
                parents.insert(part, pat);
                pending.push(part);
            });
        };
        while let Some(&parent) = parents.get(&pat) {
            match &code[parent] {
                Pat::Tuple(items) => self.path.push(items.iter().position(|&it| it == pat)?),
                Pat::List { rest, .. } if *rest != Some(pat) => self.path.push(0),
                &Pat::Variant {
                    variant,
                    ref fields,
                } => {
                    let &(index, _) = fields.iter().find(|it| it.1 == pat)?;
                    self.field(body, FieldId { variant, index })?;
                }
                _ => {}
            }
            pat = parent;
        }
        Some(())
    }

    fn items(&mut self, body: BodyId, expr: ExprIdx, iterable: ExprIdx) -> Option<Cursor<'a>> {
        let Resolution::Iteration(iteration) = self.db.body(body).resolution(expr)? else {
            return None;
        };
        let has_arguments = !self.db.body(body).expr(iterable).args().is_empty();
        match iteration {
            Iteration::List | Iteration::Set | Iteration::Iter(_) if has_arguments => {
                self.inside(body, iterable, 0)
            }
            Iteration::Next(next) if self.db.is_library(next.function.module) && has_arguments => {
                self.inside(body, iterable, 0)
            }
            // An item is a pair of the map's own two arguments.
            Iteration::Map if !self.path.is_empty() => Some(Cursor::Expr(body, iterable)),
            Iteration::Next(next) => {
                let place = Place::Def(Definition::Function(next.function));
                self.end(body, place, Reason::Signature(next.function))
            }
            _ => self.end(body, Place::Expr(iterable), Reason::Intrinsic),
        }
    }

    /// Searches the merges, breadth first, for the variable of this set that was solved.
    fn unknown(&mut self, body: BodyId, place: Place, start: u32) -> Option<Cursor<'a>> {
        let history = self.history(body)?;
        let mut reached_by = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        let (mut var, solution) = loop {
            let Some(var) = queue.pop_front() else {
                self.was_unknown_until(history, usize::MAX);
                return self.end(body, place, Reason::Undecided);
            };
            if let Some(solution) = history.solutions.get(&var) {
                break (var, solution);
            }
            for &(next, equation) in history.merges.get(&var).into_iter().flatten() {
                reached_by.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    Some((var, &history.equations[equation]))
                });
            }
        };
        let first = self.links.len();
        while let Some((previous, equation)) = reached_by[&var] {
            self.link(
                equation.body,
                equation.place,
                Reason::Merges(equation.cause),
            );
            var = previous;
        }
        self.links[first..].reverse();

        let solved_at = match *solution {
            Solution::Unified { equation, .. } => equation,
            Solution::Default(..) | Solution::Generalised(_) => usize::MAX,
        };
        self.was_unknown_until(history, solved_at);
        match *solution {
            Solution::Unified {
                equation,
                side,
                ref path,
            } => {
                self.decisions.push((self.links.len(), equation, history));
                let equation = &history.equations[equation];
                self.link(
                    equation.body,
                    equation.place,
                    Reason::Decides(equation.cause),
                );
                self.path.extend(path);
                Some(Cursor::Side(equation, side))
            }
            Solution::Default(body, place) => self.end(body, place, Reason::Default),
            Solution::Generalised(function) => {
                let place = Place::Def(Definition::Function(function));
                self.end(body, place, Reason::Generalised)
            }
        }
    }

    /// An equation such as `?0 = List<?1>` solves a variable and leaves the elements unknown. If they
    /// prove to be decided later, it has only passed them on.
    fn was_unknown_until(&mut self, history: &History, equation: usize) {
        let is_earlier =
            |it: &mut (usize, usize, &History)| std::ptr::eq(it.2, history) && it.1 < equation;
        while let Some((link, ..)) = self.decisions.pop_if(is_earlier) {
            if let Reason::Decides(cause) = self.links[link].reason {
                self.links[link].reason = Reason::Merges(cause);
            }
        }
    }

    fn found(&mut self, equation: &Equation) -> Option<Cursor<'a>> {
        let Equation { body, place, .. } = *equation;
        match place {
            // The answer to a deferred question is not the type that the expression first had.
            Place::Expr(expr) if equation.cause != Cause::Usage => Some(Cursor::Expr(body, expr)),
            _ if let Some(unknown) = self.variable_in(body, place, &equation.found) => {
                Some(unknown)
            }
            Place::Expr(expr) => self.operands(body, expr),
            Place::Type(_) => self.end(body, place, Reason::Written),
            Place::Pat(_) => self.end(body, place, Reason::Intrinsic),
            _ => None,
        }
    }

    fn expected(&mut self, equation: &Equation) -> Option<Cursor<'a>> {
        let Equation { body, place, .. } = *equation;
        if let Some(unknown) = self.variable_in(body, place, &equation.expected) {
            return Some(unknown);
        }
        if let Place::Expr(expr) = place
            && let Some((position, whole)) = self.history(body)?.elements.get(&(body, expr))
        {
            self.path.push(*position);
            return Some(Cursor::Side(whole, Side::Expected));
        }
        // A pattern or a closure hands its cause down to its parts, and the path would not fit those.
        let is_whole = |expr| self.db.body(body).expr(expr).same_head(&equation.expected);
        let code = &self.db.hir.body(body).db;
        match equation.cause {
            Cause::Assigned(other) => Some(Cursor::Expr(body, other)),
            Cause::Pattern(Some(subject)) if is_whole(subject) => Some(Cursor::Expr(body, subject)),
            Cause::Operand(user) | Cause::Key(user) | Cause::Argument(user, _) => {
                match (&code[user], equation.cause) {
                    (&Expr::Binary { lhs, .. } | &Expr::Assign { place: lhs, .. }, _) => {
                        Some(Cursor::Expr(body, lhs))
                    }
                    (&Expr::Index { base, .. }, _)
                        if matches!(self.db.body(body).expr(base), Ty::Map(_)) =>
                    {
                        self.inside(body, base, 0)
                    }
                    (&Expr::Call { callee, ref args }, Cause::Argument(_, index))
                        if place == Place::Expr(args[index as usize]) =>
                    {
                        self.inside(body, callee, index as usize)
                    }
                    _ => None,
                }
            }
            Cause::Param(function, index)
                if let Some(declared) =
                    self.db.signature(function).params().get(index as usize)
                    && declared.same_head(&equation.expected) =>
            {
                self.path.push(index as usize);
                Some(Cursor::Definition(Definition::Function(function)))
            }
            _ => None,
        }
    }
}

/// The variable or type parameter that a path meets in a type, and how much of the path is left.
fn leaf_on<'t>(mut ty: &'t Ty, path: &[usize]) -> Option<(&'t Ty, usize)> {
    let mut rest = path.len();
    while !matches!(ty, Ty::Var(_) | Ty::Param(_)) {
        rest = rest.checked_sub(1)?;
        ty = ty.args().get(path[rest])?;
    }
    Some((ty, rest))
}

/// Whether an operation has the type of its operands.
fn keeps_type(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Sub | Mul | Div | Rem | BitAnd | BitXor | BitOr)
}
