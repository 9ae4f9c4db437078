//! Values as text.
//!
//! A value that has parts appends its pieces to one list of strings, which is joined at the end, so
//! the time is linear however deep the value is. For `Some(1)` the pieces are `Some(`, `1` and `)`.
//!
//! A value may hold itself. So the runtime keeps the set of those that are being printed, and one
//! that is met again is written `...`.

use hir::{AdtKind, Shape};
use mir::{Cond, Function, Native, Operand, Scalar};
use types::{BuiltinTrait, Ty};

use super::DynMethod;
use crate::Words;
use crate::code::{Emitter, Structured};
use crate::instance::{Instance, instance_name};

impl Emitter<'_, '_> {
    /// The text of a whole value, as `print` writes it.
    pub(crate) fn text(&mut self, ty: &Ty, value: &[Operand]) -> Operand {
        match ty {
            Ty::String => value[0],
            Ty::Char => self.call_library(ty, "_text", value)[0],
            Ty::Dyn(..) => {
                let method = DynMethod::to_string(self.ctx.db);
                self.call_dyn(ty, method, value, &Ty::String)[0]
            }
            _ => self.quoted_text(ty, value),
        }
    }

    /// The text that a value has inside another, or with `{x:?}`.
    pub(crate) fn quoted_text(&mut self, ty: &Ty, value: &[Operand]) -> Operand {
        self.single_piece(ty, value).unwrap_or_else(|| {
            let pieces = self.new_list(&pieces_type(), 8);
            self.show_parts(ty, value, pieces);
            let separator = self.ctx.string("");
            self.call_library(&pieces_type(), "_join", &[pieces, separator])[0]
        })
    }

    /// Appends the quoted text of a value to a list of strings.
    pub(crate) fn show(&mut self, ty: &Ty, value: &[Operand], pieces: Operand) {
        match self.single_piece(ty, value) {
            Some(piece) => self.push(&pieces_type(), pieces, &[piece]),
            None => self.show_parts(ty, value, pieces),
        }
    }

    pub(crate) fn show_function(mut self, ty: &Ty) -> Function {
        let (value, pieces) = (self.param(ty), self.param_word(Scalar::Ref));
        self.note_printed(ty);
        if self.may_hold_itself(ty) {
            let is_new = self.call_native(Native::EnterPrinting, &value, &Ty::Bool)[0];
            let show = |out: &mut Self| {
                out.show_contents(ty, &value, pieces);
                out.call_native(Native::LeavePrinting, &value, &Ty::UNIT);
            };
            self.if_else(Cond::is_true(is_new), show, |out| out.write("...", pieces));
        } else {
            self.show_contents(ty, &value, pieces);
        }
        let name = instance_name(self.ctx.db, "show", std::slice::from_ref(ty));
        self.finish(name, &Ty::UNIT, Words::new())
    }

    /// The quoted text of a value that is not printed by its parts.
    fn single_piece(&mut self, ty: &Ty, value: &[Operand]) -> Option<Operand> {
        let hir = self.ctx.db.hir;
        if let Some(own) = self.ctx.db.own_method(ty, BuiltinTrait::Display) {
            return Some(self.call(&own, &[value.into()])[0]);
        }
        Some(match ty {
            // Nearly every script prints a number, so that goes past the library and loads no file.
            Ty::Int => self.call_native(Native::IntText, value, &Ty::String)[0],
            Ty::Float => self.call_native(Native::FloatText, value, &Ty::String)[0],
            Ty::Char | Ty::String => self.call_library(ty, "_quoted", value)[0],
            Ty::Bool => {
                let [no, yes] = ["false", "true"].map(|text| self.ctx.string(text));
                let text = self.copy(&[no]);
                self.when(Cond::is_true(value[0]), |out| out.set(&text, &[yes]));
                text[0].into()
            }
            Ty::Fn(_) => self.ctx.string("<fn>"),
            Ty::Adt(adt, _) if *adt == self.ctx.db.lang().iter => self.ctx.string("<iter>"),
            Ty::Adt(adt, _) if hir[*adt].kind == AdtKind::Opaque => {
                self.ctx.string(&format!("<{}>", hir[*adt].name))
            }
            _ => return None,
        })
    }

    fn show_parts(&mut self, ty: &Ty, value: &[Operand], pieces: Operand) {
        let args = [value, &[pieces]].concat();
        match ty {
            Ty::Dyn(..) => self.call_dyn(ty, DynMethod::Show, &args, &Ty::UNIT),
            _ => self.call_instance(Instance::Show(ty.clone()), &args, &Ty::UNIT),
        };
    }

    fn show_contents(&mut self, ty: &Ty, value: &[Operand], pieces: Operand) {
        if matches!(ty, Ty::Adt(..) | Ty::Tuple(_)) {
            self.each_variant(ty, value, |out, variant| {
                out.show_variant(ty, value, variant, pieces)
            });
        } else {
            self.call_library(ty, "_show", &[value, &[pieces]].concat());
        }
    }

    fn show_variant(&mut self, ty: &Ty, value: &[Operand], variant: usize, pieces: Operand) {
        let compound = self.ctx.compound(ty);
        let fields = &compound.variants[variant].fields;
        let declared = self.ctx.declared_variant(ty, variant);
        let (open, close) = match declared.map(|it| it.shape) {
            Some(Shape::Unit) => ("", ""),
            Some(Shape::Named) if fields.is_empty() => (" {", "}"),
            Some(Shape::Named) => (" { ", " }"),
            None if fields.len() == 1 => ("(", ",)"),
            Some(Shape::Tuple) | None => ("(", ")"),
        };
        let mut text = format!("{}{open}", declared.map_or("", |it| &it.name));
        for (at, field) in fields.iter().enumerate() {
            if at > 0 {
                text += ", ";
            }
            if let Some(declared) = declared.filter(|it| it.shape == Shape::Named) {
                text += &format!("{}: ", declared.fields[at].name);
            }
            self.write(&std::mem::take(&mut text), pieces);
            let part = self.field(ty, value, variant, at);
            self.show(&field.ty, &part, pieces);
        }
        self.write(&(text + close), pieces);
    }

    fn write(&mut self, text: &str, pieces: Operand) {
        let piece = self.ctx.string(text);
        self.push(&pieces_type(), pieces, &[piece]);
    }

    /// Only a shared value can close a cycle, and only through a declared type or a `dyn`.
    fn may_hold_itself(&mut self, ty: &Ty) -> bool {
        fn mentions_declared(ty: &Ty) -> bool {
            matches!(ty, Ty::Adt(..) | Ty::Dyn(..))
                || cancellation::recurse(|| ty.args().iter().any(mentions_declared))
        }
        match ty {
            _ if !self.ctx.is_shared(ty) => false,
            Ty::Adt(..) => {
                let fields = &self.ctx.compound(ty).variants[0].fields;
                fields.iter().any(|it| mentions_declared(&it.ty))
            }
            _ => mentions_declared(ty),
        }
    }
}

fn pieces_type() -> Ty {
    Ty::list(Ty::String)
}
