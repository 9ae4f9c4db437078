//! Programs that keep to what a compute shader can do.
//!
//! A shader cannot print, so each function mixes what it would have printed into a digest.

use crate::Generator;
use crate::ty::{Ty, commas};

impl Generator {
    pub(crate) fn kernel_file(&mut self) -> String {
        let mut parts = self.several(1, 3, Self::type_item);
        for ty in [Ty::Int, Ty::Float] {
            let value = self.construct(&ty, 0);
            parts.push(format!("let {} = {value}", self.declare(&ty)));
        }
        parts.extend(self.several(1, 3, |this| {
            let params = this.several(1, 3, |this| this.ty(1));
            let name = this.fresh_name();
            let result = this.ty(1);
            let text = this.digesting_function(&name, &params, &result);
            this.declare_as(&name, &Ty::Fn(params, Box::new(result)));
            text
        }));
        let params = [Ty::Int, Ty::Int, Ty::Float, Ty::Bool];
        parts.push(self.digesting_function("kernel", &params, &Ty::Int));
        parts.join("\n")
    }

    fn digesting_function(&mut self, name: &str, params: &[Ty], result: &Ty) -> String {
        self.body.result = Some(result.clone());
        self.scoped(|this| {
            let param = |ty| format!("{}: {ty}", this.declare(ty));
            let params = commas(params.iter().map(param));
            this.declare_as("digest", &Ty::Int);
            let mut stmts = this.several(3, 6, |this| this.stmt(3));
            let variables = this.variables.iter();
            stmts.extend(variables.map(|it| this.show(&it.name, &it.ty)));
            stmts.retain(|stmt| !stmt.is_empty());
            stmts.push(match result {
                Ty::Int => "digest".into(),
                _ => this.expr(result, 2),
            });
            let body = stmts.join("\n");
            format!("fn {name}({params}) -> {result} {{\nlet mut digest = 0\n{body}\n}}")
        })
    }

    /// A statement that makes the value show in the outcome, as far as its type allows.
    pub(crate) fn show(&self, value: &str, ty: &Ty) -> String {
        match (self.is_kernel, self.fingerprint(value, ty)) {
            (false, _) if matches!(ty, Ty::Iter(_)) => format!("print({value}.take(6).to_list())"),
            (false, _) => format!("print({value})"),
            (true, Some(int)) => format!("digest = mix(digest, {int})"),
            (true, None) => String::new(),
        }
    }

    fn fingerprint(&self, value: &str, ty: &Ty) -> Option<String> {
        match ty {
            Ty::Int => Some(value.into()),
            Ty::Float => Some(format!("(({value} * 1e9) as Int)")),
            Ty::Bool | Ty::Char => Some(format!("({value} as Int)")),
            Ty::Option(_) => Some(format!("({value}.is_some() as Int)")),
            _ => (self.fields(ty).iter())
                .filter_map(|(field, ty)| self.fingerprint(&format!("({value}.{field})"), ty))
                .reduce(|first, second| format!("mix({first}, {second})")),
        }
    }

    pub(crate) fn kernel_ty(&mut self, depth: u32) -> Ty {
        if depth == 0 || self.chance(55) {
            return self.one_of(&[Ty::Int, Ty::Int, Ty::Int, Ty::Float, Ty::Bool, Ty::Char]);
        }
        match self.below(5) {
            0 => self.ty(depth - 1).option(),
            1 => Ty::Cell(Box::new(self.ty(depth - 1))),
            2 if !self.structs.is_empty() => Ty::Struct(self.below(self.structs.len())),
            3 if !self.enums.is_empty() => Ty::Enum(self.below(self.enums.len())),
            _ => Ty::Tuple(self.several(2, 3, |this| this.ty(depth - 1))),
        }
    }

    pub(crate) fn kernel_operation(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let (a, b) = (self.expr(ty, depth), self.expr(ty, depth));
        Some(match (self.below(4), ty) {
            (0, _) => format!("pick({}, {a}, {b})", self.expr(&Ty::Bool, depth)),
            (1, _) => format!("{}({a}, {b})", self.one_of(&["min", "max"])),
            (2, Ty::Int | Ty::Float) => {
                format!("{}.unwrap_or({a})", self.expr(&ty.option(), depth))
            }
            _ => return None,
        })
    }
}
