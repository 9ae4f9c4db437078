//! The top level of a program: its types, functions and script.

use crate::ty::{Ty, commas};
use crate::{Body, Generator, indent};

impl Generator {
    /// The items and statements, each of which needs only those before it.
    pub(crate) fn script(&mut self) -> Vec<String> {
        let mut parts = self.several(1, 4, Self::type_item);
        parts.extend(self.several(1, 4, |this| this.let_stmt(1)));
        parts.extend(self.several(0, 3, Self::trait_items).concat());
        for _ in 0..=self.below(3) {
            parts.push(self.function_item());
            parts.extend(self.several(2, 5, |this| this.stmt(3)));
        }
        let variables = self
            .variables
            .iter()
            .filter(|variable| !matches!(variable.ty, Ty::Fn(..)));
        parts.extend(variables.map(|variable| format!("print({})", variable.name)));

        let parts = parts.iter().map(|part| indent(&exported(part)));
        [include_str!("prelude.eld").into()]
            .into_iter()
            .chain(parts)
            .collect()
    }

    pub(crate) fn type_item(&mut self) -> String {
        match self.chance(50) {
            true => self.struct_item(),
            false => self.enum_item(),
        }
    }

    fn struct_item(&mut self) -> String {
        let fields = self.several(1, 4, |this| this.ty(1));
        let ty = Ty::Struct(self.structs.len());
        self.structs.push(fields);
        let field = |(name, ty)| format!("{name}: {ty}");
        let list = commas(self.fields(&ty).into_iter().map(field));
        format!("struct {ty} {{ {list} }}\n{}", self.impl_item(&ty))
    }

    fn enum_item(&mut self) -> String {
        let most_fields = self.one_of(&[0, 1, 2, 4]);
        let variants = self.several(1, 5, |this| this.several(0, most_fields, |this| this.ty(1)));
        let list = commas(
            variants
                .iter()
                .enumerate()
                .map(|(index, fields)| match fields.len() {
                    0 => format!("V{index}"),
                    _ => format!("V{index}({})", commas(fields)),
                }),
        );
        let ty = Ty::Enum(self.enums.len());
        self.enums.push(variants);
        format!("enum {ty} {{ {list} }}\n{}", self.impl_item(&ty))
    }

    fn impl_item(&mut self, ty: &Ty) -> String {
        if self.is_kernel {
            return String::new();
        }
        self.scoped(|this| {
            this.declare_as("self", ty);
            let (params, body) = this.callable(&[Ty::Int], &Ty::Int, 1);
            format!("impl Score for {ty} {{\nfn score(self, {params}) -> Int {body}\n}}")
        })
    }

    /// A function, and a call that makes sure that it runs.
    fn function_item(&mut self) -> String {
        // Some have more parameters than any machine has registers.
        let most_params = self.one_of(&[2, 3, 3, 12]);
        let param_tys = self.several(0, most_params, |this| this.ty(2));
        let result = self.ty(2);
        let (params, body) = self.callable(&param_tys, &result, 3);
        let args = self.exprs(&param_tys, 1);
        let name = self.declare(&Ty::Fn(param_tys, Box::new(result.clone())));
        format!("fn {name}({params}) -> {result} {body}\nprint({name}({args}))")
    }

    /// The parameter list and the body of a function or a closure.
    pub(crate) fn callable(&mut self, params: &[Ty], result: &Ty, depth: u32) -> (String, String) {
        self.with_params(params, result, |this| this.value_block(result, depth))
    }

    /// A parameter list, and what `write_body` makes with those parameters in scope.
    pub(crate) fn with_params(
        &mut self,
        params: &[Ty],
        result: &Ty,
        write_body: impl FnOnce(&mut Self) -> String,
    ) -> (String, String) {
        let body = Body {
            result: Some(result.clone()),
            loop_depth: 0,
        };
        let outer = std::mem::replace(&mut self.body, body);
        let text = self.scoped(|this| {
            let param = |ty| format!("{}: {ty}", this.declare(ty));
            let params = commas(params.iter().map(param));
            (params, write_body(this))
        });
        self.body = outer;
        text
    }
}

/// A top-level part as later modules need it.
fn exported(part: &str) -> String {
    let keywords = ["struct ", "enum ", "trait ", "fn ", "let "];
    let declares = keywords.iter().any(|keyword| part.starts_with(keyword));
    format!("{}{part}", if declares { "pub " } else { "" })
}
