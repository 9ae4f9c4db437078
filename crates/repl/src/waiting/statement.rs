//! What each statement of an input defines, mentions and may do. Where in doubt, it assumes the worst.

use hir::{AdtKind, BodyId, Definition, Expr, ExprIdx, GlobalId, ModuleId, Owner, Pat, Stmt};
use hir::{FunctionKind, Value, Variable, VariantId};
use types::{Db, Resolution, Ty};

use crate::names::leaves_out_fields;

/// A top-level statement, or a function wherever it is.
pub(super) struct Statement {
    /// What it defines, if it can be copied. This is the latest copy.
    pub(super) defines: Option<Definition>,
    /// The originals of the top-level variables and functions that it names.
    pub(super) mentions: Vec<Definition>,
    /// Whether running it may leave a reference to one of those where no copy would replace it.
    pub(super) may_leak: bool,
}

impl Statement {
    pub(super) fn variable(&self) -> Option<GlobalId> {
        match self.defines {
            Some(Definition::Global(variable)) => Some(variable),
            _ => None,
        }
    }
}

pub(super) fn statements(db: Db<'_>, input: ModuleId) -> Vec<Statement> {
    let mut all = Vec::new();
    for body in db.hir.bodies(input) {
        let code = Code { db, body };
        let root = db.hir.body(body).root;
        match (body, code.expr(root)) {
            (BodyId::Script(_), Expr::Block { stmts, tail }) => {
                all.extend(stmts.iter().map(|stmt| code.statement(stmt)));
                all.extend(tail.and_then(|tail| code.tail(tail)));
            }
            (BodyId::Function(id), _)
                if db.hir[id].owner == Owner::Module
                    && db.hir[id].kind != FunctionKind::Default =>
            {
                let mut function = code.describe(root, Some(Definition::Function(id)));
                function.may_leak |= db.hir.body(body).is_generator;
                all.push(function);
            }
            // A method or a default stays where it is, with the variables that it was compiled for.
            _ => all.push(Statement {
                may_leak: true,
                ..code.describe(root, None)
            }),
        }
    }
    all
}

pub(super) fn mentions_in(db: Db<'_>, body: BodyId) -> Vec<Definition> {
    Code { db, body }.mentions(db.hir.body(body).root)
}

/// Whether code could change the value of a variable without settling its type.
pub(super) fn can_change(db: Db<'_>, variable: GlobalId) -> bool {
    let open = db.open_type(variable);
    let ty = open.map_or_else(|| db.global(variable), |it| it.ty.clone());
    let has_no_values = |ty: &Ty| match (ty, open) {
        (&Ty::Param(index), Some(open)) => !open.generics[index as usize].may_make_values(db),
        _ => false,
    };
    let mut parts = vec![(ty, db.hir[variable].mutable)];
    while let Some((ty, is_assignable)) = parts.pop() {
        match &ty {
            Ty::Fn(_) | Ty::Int | Ty::Float | Ty::Bool | Ty::Char | Ty::String
                if !is_assignable => {}
            Ty::Tuple(items) => parts.extend(items.iter().map(|it| (it.clone(), is_assignable))),
            &Ty::Adt(adt, ref args) if !db.hir.is_library(adt.module.file()) => {
                if db.hir[adt].kind != AdtKind::Struct || !ty.has_params() {
                    return true;
                }
                let fields = db.fields(VariantId { adt, index: 0 }).iter();
                parts.extend(fields.map(|field| (field.substitute(args), true)));
            }
            // What is left with one argument is an `Option` or a collection.
            Ty::Map(args) if args.iter().any(has_no_values) => {}
            _ if !matches!(ty, Ty::Fn(_)) && matches!(ty.args(), [it] if has_no_values(it)) => {}
            _ => return true,
        }
    }
    false
}

#[derive(Clone, Copy)]
struct Code<'a> {
    db: Db<'a>,
    body: BodyId,
}

impl<'a> Code<'a> {
    fn statement(self, stmt: &Stmt) -> Statement {
        let Stmt::VariableDef { pat, value, .. } = *stmt else {
            return self.describe(stmt.expr(), None);
        };
        if let Pat::Bind(Variable::Global(variable)) = self.db.hir.body(self.body).db[pat]
            && self.is_inert(value)
        {
            return self.describe(value, Some(Definition::Global(variable)));
        }
        let mut statement = self.describe(value, None);
        statement.may_leak |= self.may_be_shared(value);
        statement
    }

    /// The last expression defines `it`. If that cannot be copied, it is left as a snapshot.
    fn tail(self, tail: ExprIdx) -> Option<Statement> {
        let it = self.db.hir[self.body.module()].items.it;
        match self.expr(tail) {
            _ if self.is_inert(tail) => Some(self.describe(tail, it.map(Definition::Global))),
            // Showing a variable does nothing to it.
            Expr::VariableRef { .. } => None,
            _ => Some(self.describe(tail, None)),
        }
    }

    fn describe(self, value: ExprIdx, defines: Option<Definition>) -> Statement {
        let mut may_leak = false;
        self.walk(value, |part, parent| {
            let stays_put = match parent {
                Some(&Expr::Call { callee, .. }) => callee == part,
                Some(_) => false,
                // The value of a definition is copied with it.
                None => defines.is_some(),
            };
            // Wherever a generator stays, the iterators that it makes go on running its code.
            let is_generator = matches!(self.expr(part), Expr::Closure(it) if it.is_generator);
            may_leak |= (is_generator || !stays_put) && self.leaks(part);
        });
        Statement {
            defines,
            mentions: self.mentions(value),
            may_leak,
        }
    }

    /// Whether an expression hides a reference in a function value or a `dyn`, or stores one.
    fn leaks(self, expr: ExprIdx) -> bool {
        let types = self.db.body(self.body);
        match self.expr(expr) {
            _ if types.coercion(expr).is_some() => true,
            Expr::Closure(it) => !it.captures.is_empty() || !self.mentions(it.body).is_empty(),
            &Expr::Assign { value, .. } => self.may_be_shared(value) && !self.is_constant(value),
            _ => types.expr(expr).as_fn().is_some(),
        }
    }

    /// Whether a value may be or hold a waiting collection, struct or function, all of which have
    /// type arguments. Tuples and options have no identity of their own.
    fn may_be_shared(self, value: ExprIdx) -> bool {
        let mut parts = vec![self.db.body(self.body).expr(value)];
        while let Some(ty) = parts.pop() {
            match ty {
                Ty::Tuple(_) => parts.extend(ty.args()),
                Ty::Adt(adt, _) if *adt == self.db.lang().option => parts.extend(ty.args()),
                _ if ty.args().is_empty() => {}
                _ => return true,
            }
        }
        false
    }

    fn is_constant(self, value: ExprIdx) -> bool {
        self.is_inert(value) && self.mentions(value).is_empty()
    }

    /// Whether evaluating `value` again has no effects and gives an equal value. This is the value
    /// restriction of ML (Wright, "Simple Imperative Polymorphism", 1995), and more: it also allows
    /// a new collection.
    fn is_inert(self, value: ExprIdx) -> bool {
        let mut parts = vec![value];
        while let Some(part) = parts.pop() {
            match self.expr(part) {
                Expr::Call { callee, args } if self.is_constructor(*callee) => parts.extend(args),
                Expr::Unary { expr, .. } if matches!(self.expr(*expr), Expr::Literal(_)) => {}
                Expr::VariableRef { def, .. } => match *def {
                    Value::Global(variable) if !self.db.hir[variable].mutable => {}
                    Value::Function(_) | Value::Variant(_) => {}
                    _ => return false,
                },
                Expr::Closure(_) => {}
                // A default may have effects, and the fields of a base may have changed.
                node if leaves_out_fields(self.db.hir, node) => return false,
                node @ (Expr::Literal(_)
                | Expr::Tuple(_)
                | Expr::List(_)
                | Expr::Map(_)
                | Expr::Struct { .. }) => node.walk_children(|child| parts.push(child)),
                _ if self.is_constructor(part) => {}
                _ => return false,
            }
        }
        true
    }

    /// Whether it names a variant, or a `new` of the library.
    fn is_constructor(self, expr: ExprIdx) -> bool {
        match (self.expr(expr), self.db.body(self.body).resolution(expr)) {
            (Expr::VariableRef { def, .. }, _) => matches!(def, Value::Variant(_)),
            (Expr::Associated { name, .. }, Some(Resolution::Function(it))) => {
                name == "new" && self.db.hir.is_library(it.function.module.file())
            }
            _ => false,
        }
    }

    fn mentions(self, expr: ExprIdx) -> Vec<Definition> {
        let mut mentions = Vec::new();
        self.walk(expr, |part, _| {
            let Expr::VariableRef { def, .. } = *self.expr(part) else {
                return;
            };
            match def {
                Value::Global(id) => mentions.push(Definition::Global(id)),
                Value::Function(id) => mentions.push(Definition::Function(id)),
                _ => {}
            }
        });
        mentions
            .into_iter()
            .map(|it| self.db.hir.original(it))
            .collect()
    }

    /// Visits an expression and all that is inside it, each with its parent.
    fn walk(self, expr: ExprIdx, mut visit: impl FnMut(ExprIdx, Option<&Expr>)) {
        let mut pending = vec![(expr, None)];
        while let Some((part, parent)) = pending.pop() {
            visit(part, parent);
            let node = self.expr(part);
            node.walk_children(|child| pending.push((child, Some(node))));
        }
    }

    fn expr(self, expr: ExprIdx) -> &'a Expr {
        &self.db.hir.body(self.body).db[expr]
    }
}
