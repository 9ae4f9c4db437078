//! The HIR with the side tables of inference written beside its nodes.
//!
//! ```text
//! #2 Binary + : Point ⇒ Point::add in impl Add for Point
//! ├─ #0 VariableRef a (3:8) local0 : Point
//! └─ #1 VariableRef a (3:8) local0 : Point
//! ```
//!
//! The tables say which function a call names. For a trait's method, [`Db::resolve`] then says which
//! `impl` has the code, as it does when that code is built. Inside a generic function there may be
//! no answer yet, and the row names the bound that promises one.

use hir::{
    BodyId, Expr, ExprIdx, FormatPart, FormatStyle, FunctionId, ModuleId, Node, Owner, UnaryOp,
};
use syntax::outline::{Fact, Outline};

use crate::display::Printer;
use crate::trait_ref::Goal;
use crate::{Argument, BuiltinTrait, Conversion, Db, Dispatch, FnRef, Resolution, TraitRef, Ty};

/// Every row has a type, and one type can have thousands of parts, so each is cut at about this many
/// bytes.
const MAX_TYPE_LEN: usize = 400;

impl Db<'_> {
    /// The outline of a module's HIR, with the type of each function, expression and pattern, and
    /// with what the types chose. What an error left unknown shows as `_`.
    pub fn typed_outline(self, module: ModuleId) -> Outline {
        let describer = |body| Describer { db: self, body };
        self.hir.outline_with(module, &|node| match node {
            Node::Function(function) => vec![Fact::Type(self.display_scheme(function))],
            Node::Expr(body, expr) => describer(body).expr(expr),
            // A method with no body is not inferred, and its signature has the types.
            Node::Pat(BodyId::Function(function), _) if !has_body(self, function) => Vec::new(),
            Node::Pat(body, pat) => vec![Fact::Type(describer(body).ty(self.body(body).pat(pat)))],
        })
    }
}

fn has_body(db: Db<'_>, function: FunctionId) -> bool {
    db.hir[function].kind.has_body()
}

/// Puts the tables of one body into words.
struct Describer<'a> {
    db: Db<'a>,
    body: BodyId,
}

impl Describer<'_> {
    fn expr(&self, expr: ExprIdx) -> Vec<Fact> {
        let types = self.db.body(self.body);
        let coercion = types.coercion(expr).map(|it| self.ty(it));
        let mut facts = vec![Fact::Type(self.ty(types.expr(expr)))];
        facts.extend(coercion.map(Fact::Coercion));
        facts.extend(self.choice(expr).map(Fact::Choice));
        facts.extend(self.defaults(expr).map(Fact::Choice));
        facts
    }

    /// The defaults that a call evaluates.
    fn defaults(&self, call: ExprIdx) -> Option<String> {
        let (db, code) = (self.db, &self.db.hir.body(self.body).db);
        let arguments = db.body(self.body).arguments(db.hir, code, call).into_iter();
        let names = Vec::from_iter(arguments.filter_map(|it| match it {
            Argument::Default(default) => Some(db.hir[default].name.as_str()),
            Argument::Given(_) | Argument::Missing => None,
        }));
        (!names.is_empty()).then(|| format!("default {}", names.join(", ")))
    }

    fn ty(&self, ty: &Ty) -> String {
        let printer = Printer::new(self.db, self.db.generics(self.body), &[ty]);
        printer.shortened(MAX_TYPE_LEN).ty(ty)
    }

    fn choice(&self, expr: ExprIdx) -> Option<String> {
        let (types, node) = (
            self.db.body(self.body),
            &self.db.hir.body(self.body).db[expr],
        );
        match types.resolution(expr) {
            // The name alone has settled a plain function.
            Some(Resolution::Function(callee))
                if callee.args.is_empty() && matches!(node, Expr::VariableRef { .. }) =>
            {
                None
            }
            Some(
                Resolution::Function(callee)
                | Resolution::Constant(callee)
                | Resolution::Getter(callee),
            ) => Some(self.call(callee)),
            Some(Resolution::Field(index)) => Some(format!("field {index}")),
            Some(Resolution::Parameter(_, position)) => Some(format!("parameter {position}")),
            Some(Resolution::Conversion(Conversion::Dyn)) => {
                Some("the error becomes a dyn".to_owned())
            }
            Some(_) => {
                let calls = Vec::from_iter(types.implicit_calls(expr).map(|it| self.call(it)));
                (!calls.is_empty()).then(|| calls.join("; "))
            }
            None => match *node {
                Expr::Binary { op, lhs, .. }
                | Expr::Assign {
                    op: Some(op),
                    place: lhs,
                    ..
                } => self.operator(BuiltinTrait::of_operator(op)?, types.expr(lhs)),
                Expr::Unary {
                    op: UnaryOp::Neg,
                    expr: operand,
                } => self.operator(BuiltinTrait::Neg, types.expr(operand)),
                Expr::Format(ref parts) => self.format(parts),
                _ => None,
            },
        }
    }

    /// The method behind an operator. On a built-in type there is nothing to choose.
    fn operator(&self, builtin: BuiltinTrait, ty: &Ty) -> Option<String> {
        if !matches!(ty, Ty::Adt(..) | Ty::Param(_) | Ty::Dyn(..)) || ty.has_error() {
            return None;
        }
        let of_trait = self.db.lang().plain(builtin, ty);
        Some(match self.db.hir[of_trait.id].methods.first() {
            Some(&function) => self.call(&FnRef {
                function,
                args: of_trait.with_self(ty),
            }),
            None => format!("{} {}", builtin.name(), self.without_impl(of_trait, ty)),
        })
    }

    /// The methods that turn the holes of an f-string into text, each once.
    fn format(&self, parts: &[FormatPart]) -> Option<String> {
        let types = self.db.body(self.body);
        let mut choices = Vec::new();
        for part in parts {
            if let FormatPart::Value { expr, spec } = *part
                && matches!(spec.style, FormatStyle::Display | FormatStyle::Debug)
                && let Some(choice) = self.operator(BuiltinTrait::Display, types.expr(expr))
                && !choices.contains(&choice)
            {
                choices.push(choice);
            }
        }
        (!choices.is_empty()).then(|| choices.join("; "))
    }

    /// What runs when `callee` is called, as far as that is known inside this body.
    fn call(&self, callee: &FnRef) -> String {
        let (Owner::Trait(id), Some(self_ty)) =
            (self.db.hir[callee.function].owner, callee.args.first())
        else {
            return self.function(callee, "");
        };
        // A type that is unknown would fit every `impl`.
        let inherited = &callee.args[..self.db.inherited_count(callee.function)];
        if inherited.iter().any(Ty::has_error) {
            return self.function(callee, "");
        }
        match self.db.resolve(callee) {
            Some(Dispatch::Function(target)) if target.function == callee.function => {
                let how = format!("by default for {}", self.ty(self_ty));
                self.function(&target, &how)
            }
            Some(Dispatch::Function(target)) => self.function(&target, ""),
            Some(Dispatch::Dynamic) => {
                self.function(callee, &format!("through {}", self.ty(self_ty)))
            }
            Some(Dispatch::Builtin(_)) | None => {
                let of_trait = TraitRef::new(id, inherited[1..].iter().cloned());
                self.function(callee, &self.without_impl(of_trait, self_ty))
            }
        }
    }

    /// Why a type has a trait although no `impl` is known to be its own.
    fn without_impl(&self, of_trait: TraitRef, ty: &Ty) -> String {
        let (db, name, generics) = (self.db, self.ty(ty), self.db.generics(self.body));
        let (id, goal) = (of_trait.id, Goal::new(ty, of_trait));
        if db.solve(&goal, generics).is_err() {
            return format!("with no impl for {name}");
        }
        if let Ty::Param(index) = *ty
            && let Some(generic) = generics.get(index as usize)
            && let Some(bound) = (generic.bounds.iter())
                .find(|it| db.forms_within(ty, it, id).contains(&goal.of_trait))
        {
            let bound = Printer::new(db, generics, &[]).trait_ref(ty, bound);
            return format!("through the bound {name}: {bound}");
        }
        let any_instance = ty.map_params(&mut |_| Ty::Error);
        let may_have_impl = matches!(ty, Ty::Param(_))
            || ty.has_params() && !db.trait_impls(&any_instance, id).is_empty();
        match may_have_impl {
            true => format!("for whatever {name} turns out to be"),
            false => format!("built in for {name}"),
        }
    }

    /// A function, `how` it is reached, the `impl` that gives it to a trait, and its type arguments.
    fn function(&self, callee: &FnRef, how: &str) -> String {
        let (db, owner) = (self.db, self.db.hir[callee.function].owner);
        let mut words = vec![db.full_name(callee.function)];
        if !how.is_empty() {
            words.push(how.to_owned());
        }
        if let Owner::Impl(id) = owner
            && db.hir[id].of_trait.is_some()
        {
            words.push(format!("in {}", db.display_impl(id)));
        }
        // The first generic of a trait's method is `Self`, which `how` has told. The others of an
        // operator's are the types of the nodes.
        let told = match owner {
            Owner::Trait(id) if db.lang().is_arithmetic(id) => callee.args.len(),
            Owner::Trait(_) => 1,
            _ => 0,
        };
        let generics = db.signature(callee.function).generics.iter();
        let args: Vec<_> = (generics.zip(callee.args.iter()).skip(told))
            .map(|(generic, arg)| format!("{} = {}", generic.name, self.ty(arg)))
            .collect();
        if !args.is_empty() {
            words.push(format!("with {}", args.join(", ")));
        }
        words.join(" ")
    }
}
