//! The top level of a program: its types, functions and script.

use crate::ty::{Ty, commas};
use crate::{Generator, indent};

/// These can name a field, though nothing else.
const RESERVED_WORDS: [&str; 4] = ["type", "yield", "where", "static"];

impl Generator {
    /// The items and statements, each of which needs only those before it.
    pub(crate) fn script(&mut self) -> Vec<String> {
        let mut parts = self.several(1, 4, Self::type_item);
        parts.extend(self.several(0, 3, Self::alias_item));
        parts.extend(self.several(1, 4, |this| this.let_stmt(1)));
        parts.extend(
            self.several(0, 6, Self::instance_item)
                .into_iter()
                .flatten(),
        );
        parts.extend(self.several(0, 3, Self::trait_items).concat());
        for _ in 0..=self.below(3) {
            parts.push(self.function_item());
            parts.extend(self.several(2, 5, |this| this.stmt(3)));
        }
        if self.chance(20) {
            parts.extend(self.string_parts());
        }
        parts.extend(self.chance(25).then(|| self.value_struct_scene()));
        parts.extend(self.chance(20).then(|| self.dispatch_scene()));
        let variables = self
            .variables
            .iter()
            .filter(|variable| !matches!(variable.ty, Ty::Fn(..)));
        parts.extend(variables.map(|variable| self.show(&variable.name, &variable.ty)));

        parts.extend(self.old_object_items());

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
        let tys = self.several(1, 4, |this| this.ty(1));
        let mut fields = self.params(&tys);
        for (field, word) in fields.iter_mut().zip(RESERVED_WORDS) {
            if self.chance(25) {
                field.name = word.into();
            }
            field.default = self.chance(35).then(|| self.default_value(&field.ty));
        }
        let (ty, list) = (Ty::Struct(self.structs.len()), commas(&fields));
        self.structs.push(fields);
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
        let method = self.own_method(ty, "score", &[Ty::Int], &Ty::Int);
        format!("impl Score for {ty} {{\n{method}\n}}")
    }

    /// A method whose body can use `self`.
    pub(crate) fn own_method(
        &mut self,
        owner: &Ty,
        name: &str,
        params: &[Ty],
        result: &Ty,
    ) -> String {
        let params = self.params(params);
        let body = self.function_body(&params, result, 1, |this| {
            this.declare_as("self", owner);
            String::new()
        });
        format!("fn {name}(self, {}) -> {result} {body}", commas(params))
    }

    fn alias_item(&mut self) -> String {
        let ty = match self.chance(60) {
            true => self.own_ty(),
            false => self.ty(2),
        };
        let item = format!("type A{} = {}", self.aliases.len(), self.spell(&ty));
        self.aliases.push(ty);
        item
    }
}

/// A top-level part as later modules need it.
fn exported(part: &str) -> String {
    let keywords = ["struct ", "enum ", "trait ", "type ", "fn ", "let "];
    let declares = keywords.iter().any(|keyword| part.starts_with(keyword));
    format!("{}{part}", if declares { "pub " } else { "" })
}
