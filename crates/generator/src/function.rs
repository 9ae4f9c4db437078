//! Functions, closures and generators: their parameters, their bodies and the arguments of a call.

use std::fmt;

use crate::ty::{Ty, commas};
use crate::{Body, Generator, Variable};

/// A parameter, or a field of a struct.
#[derive(Clone)]
pub(crate) struct Param {
    pub(crate) name: String,
    pub(crate) ty: Ty,
    pub(crate) default: Option<String>,
}

impl Generator {
    /// A function, and a call that makes sure that it runs.
    pub(crate) fn function_item(&mut self) -> String {
        // Some have more parameters than any machine has registers.
        let most_params = self.one_of(&[2, 3, 3, 12]);
        let tys = self.several(0, most_params, |this| this.ty(2));
        let params = self.params_with_defaults(&tys);
        let result = self.result_ty(2);
        let body = self.function_body(&params, &result, 3, |_| String::new());
        let name = self.fresh_name();
        let header = format!("fn {name}({}) -> {}", commas(&params), self.spell(&result));
        let call = format!("{name}({})", self.arguments(&params, 1));
        let shown = self.show(&call, &result);
        let required = params.iter().filter(|it| it.default.is_none());
        self.variables.push(Variable {
            name,
            ty: Ty::Fn(required.map(|it| it.ty.clone()).collect(), Box::new(result)),
            is_mutable: false,
            params,
        });
        format!("{header} {body}\n{shown}")
    }

    pub(crate) fn closure(&mut self, params: &[Ty], result: &Ty, depth: u32) -> String {
        let params = self.params(params);
        let body = self.function_body(&params, result, depth, |_| String::new());
        format!("(|{}| -> {result} {body})", commas(params))
    }

    /// A `let fn` whose first parameter counts down as it calls itself, and a call of it.
    pub(crate) fn let_fn(&mut self, depth: u32) -> String {
        let (name, other, result) = (self.fresh_name(), self.ty(1), self.result_ty(1));
        let tys = vec![Ty::Int, other.clone()];
        let params = self.params(&tys);
        let body = self.function_body(&params, &result, depth, |this| {
            let (count, argument) = (&params[0].name, this.expr(&other, 1));
            let call = format!("{name}({count} - 1, {argument})");
            let inner = this.declare(&result.option());
            format!(
                "let {inner} = if {count} > 0 && {count} < 3 {{ Some({call}) }} else {{ None }}"
            )
        });
        let call = format!("{name}(2, {})", self.expr(&other, 0));
        let shown = self.show(&call, &result);
        let definition = format!("let fn {name}({}) -> {result} {body}", commas(params));
        self.declare_as(&name, &Ty::Fn(tys, Box::new(result)));
        format!("{definition}\n{shown}")
    }

    /// A type for a function to give, which is an iterator more often than other types are.
    pub(crate) fn result_ty(&mut self, depth: u32) -> Ty {
        match self.chance(30) {
            true => self.ty(depth.min(1)).iter(),
            false => self.ty(depth),
        }
    }

    /// Parameters of these types, with new names.
    pub(crate) fn params(&mut self, tys: &[Ty]) -> Vec<Param> {
        let param = |ty: &Ty| Param {
            name: self.fresh_name(),
            ty: ty.clone(),
            default: None,
        };
        tys.iter().map(param).collect()
    }

    /// The same, where the last few may have defaults.
    pub(crate) fn params_with_defaults(&mut self, tys: &[Ty]) -> Vec<Param> {
        let mut params = self.params(tys);
        let count = self.one_of(&[0, 1, 2, 3]);
        for param in params.iter_mut().rev().take(count) {
            param.default = Some(self.default_value(&param.ty));
        }
        params
    }

    /// The default of a parameter or a field. Many print, which shows when they are evaluated.
    pub(crate) fn default_value(&mut self, ty: &Ty) -> String {
        let value = self.in_body(Body::default(), |this| this.expr(ty, 1));
        match !self.is_kernel && self.chance(50) {
            true => format!("traced({value})"),
            false => value,
        }
    }

    /// The block of a function that starts with what `opening` makes. Most of those that give an
    /// iterator are generators.
    pub(crate) fn function_body(
        &mut self,
        params: &[Param],
        result: &Ty,
        depth: u32,
        opening: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let mut body = Body::default();
        match result {
            Ty::Iter(element) if self.chance(80) => body.element = Some((**element).clone()),
            _ => body.result = Some(result.clone()),
        }
        self.in_body(body, |this| {
            for param in params {
                this.declare_as(&param.name, &param.ty);
            }
            let opening = opening(this);
            let rest = match this.body.element.clone() {
                Some(element) => this.generator_stmts(&element, depth),
                None => this.value_stmts(result, depth),
            };
            format!("{{\n{opening}\n{rest}\n}}")
        })
    }

    fn in_body<T>(&mut self, body: Body, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.body, body);
        let made = self.scoped(make);
        self.body = outer;
        made
    }

    /// A call of a function or a closure that gives this type.
    pub(crate) fn call(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let Variable {
            name,
            ty: callee,
            params,
            ..
        } = self.find_variable(|it| matches!(&it.ty, Ty::Fn(_, result) if **result == *ty))?;
        let Ty::Fn(required, _) = &callee else {
            return None;
        };
        Some(if params.is_empty() {
            format!("{name}({})", self.exprs(required, depth))
        } else if self.chance(20) {
            // As a value, a function takes as many parameters as the expected type has.
            let count = required.len() + self.below(params.len() - required.len() + 1);
            let tys: Vec<_> = params[..count].iter().map(|it| it.ty.clone()).collect();
            let args = self.exprs(&tys, depth);
            format!(
                "{}({args})",
                self.annotated(&Ty::Fn(tys, Box::new(ty.clone())), &name)
            )
        } else {
            format!("{name}({})", self.arguments(&params, depth))
        })
    }

    /// Arguments for some parameters by position, and for the others by name or by default.
    pub(crate) fn arguments(&mut self, params: &[Param], depth: u32) -> String {
        let (positional, named) = params.split_at(self.below(params.len() + 1));
        let mut args: Vec<_> = positional
            .iter()
            .map(|it| self.expr(&it.ty, depth))
            .collect();
        args.extend(self.named_values(named, depth));
        commas(args)
    }

    /// A `name: value` for each of these, in any order, except for some that have a default.
    pub(crate) fn named_values(&mut self, params: &[Param], depth: u32) -> Vec<String> {
        let mut values = Vec::new();
        for Param { name, ty, default } in params {
            if default.is_none() || self.chance(40) {
                let value = format!("{name}: {}", self.expr(ty, depth));
                values.insert(self.below(values.len() + 1), value);
            }
        }
        values
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.ty)?;
        (self.default.iter()).try_for_each(|default| write!(f, " = {default}"))
    }
}
