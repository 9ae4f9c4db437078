//! Fields, indexes and assignment.
//!
//! A *place*, which C calls an lvalue, is something that can be read or assigned. Its parts are
//! evaluated once and kept, so in `xs[next()] += 1` there is one call of `next` for both the load and
//! the store.
//!
//! The object that holds a place may be a copy, as `e.pos` is in `e.pos.x = f()` if the host gives it.
//! Such an object is read only once `f` has returned, and is then changed and stored back. So
//! `(v.x, v.y) = (v.y, v.x)` swaps, and nothing that `f` does to `e.pos.y` is undone.

use hir::{BinaryOp, Expr, ExprIdx, Variable};
use mir::{Item, Operand, Rvalue, Scalar};
use types::{FnRef, Resolution, Ty};

use super::BodyBuilder;
use crate::Words;
use crate::code::Structured;

/// Something to read or assign, with its parts evaluated.
enum Place<'a> {
    Variable(Variable),
    Part(Object<'a>, Part<'a>),
    /// Several places, each with the expression that names it.
    Tuple {
        ty: Ty,
        parts: Vec<(ExprIdx, Place<'a>)>,
    },
    Discard,
}

/// What a place is a part of, or what a method changes.
pub(super) struct Object<'a> {
    ty: Ty,
    source: ObjectSource<'a>,
}

enum ObjectSource<'a> {
    Shared(Words),
    CopyOf(Box<Place<'a>>),
}

enum Part<'a> {
    Field(usize),
    /// A field that is a call of this getter, or of its setter.
    Accessor(&'a FnRef),
    /// An element of a list or of `Bytes`.
    Element(Operand),
    /// The value of this key in a map.
    Entry(Words),
    /// An index that is a call of one of these two methods.
    Overloaded {
        get: Option<&'a FnRef>,
        set: Option<&'a FnRef>,
        key: Words,
    },
}

impl<'a> BodyBuilder<'_, '_, 'a> {
    /// The value of a field, a getter, an element or a slice.
    pub(super) fn read_part(&mut self, expr: ExprIdx) -> Words {
        let resolution = self.source.types.resolution(expr);
        match (&self.source.body.db[expr], resolution) {
            (&Expr::Index { base, index }, None)
                if self.source.type_of(index) == Ty::Range
                    && !matches!(self.source.type_of(base), Ty::Map(_)) =>
            {
                self.slice(base, index)
            }
            _ => {
                let place = self.place(expr);
                self.read_place(&place)
            }
        }
    }

    /// The order is: the parts of the place, its old value, the right side, the store.
    pub(super) fn assignment(
        &mut self,
        expr: ExprIdx,
        target: ExprIdx,
        op: Option<BinaryOp>,
        value: ExprIdx,
    ) -> Words {
        let place = self.at(target, |this| this.place(target));
        let value = match op {
            Some(op) => {
                let old = self.at(target, |this| this.read_place(&place));
                self.operation(expr, op, (target, old), value)
            }
            None => self.expr(value),
        };
        self.at(target, |this| this.write_place(&place, &value));
        Words::new()
    }

    pub(super) fn object(&mut self, expr: ExprIdx) -> Object<'a> {
        let source = match self.source.types.is_stored_back(expr) {
            true => ObjectSource::CopyOf(Box::new(self.at(expr, |this| this.place(expr)))),
            false => ObjectSource::Shared(self.expr(expr)),
        };
        let ty = self.source.type_of(expr);
        Object { ty, source }
    }

    /// Changes an object in place, and stores it back if it is a copy.
    pub(super) fn change(
        &mut self,
        object: &Object<'_>,
        action: &mut dyn FnMut(&mut Self, &Words),
    ) {
        let place = match &object.source {
            ObjectSource::Shared(words) => return action(self, words),
            ObjectSource::CopyOf(place) => &**place,
        };
        let mut changed = |this: &mut Self, old: Words| {
            // A value of a `Copy` type never changes where it is, so variables can share its object.
            let new = match this.out.ctx.db.copier(&object.ty) {
                Some(copier) => this.out.call(&copier, &[old]),
                None => old,
            };
            action(this, &new);
            new
        };
        cancellation::recurse(|| match place {
            Place::Part(outer, part) => self.change(outer, &mut |this, words| {
                let old = this.load(&outer.ty, words, part);
                let new = changed(this, old);
                this.store_part(outer, words, part, &new);
            }),
            _ => {
                let old = self.read_place(place);
                let new = changed(self, old);
                self.write_place(place, &new);
            }
        });
    }

    fn place(&mut self, expr: ExprIdx) -> Place<'a> {
        let node = &self.source.body.db[expr];
        match (node, self.source.types.resolution(expr)) {
            (&Expr::Field { base, .. }, Some(&Resolution::Field(index))) => {
                Place::Part(self.object(base), Part::Field(index as usize))
            }
            (&Expr::Field { base, .. }, Some(Resolution::Getter(getter))) => {
                Place::Part(self.object(base), Part::Accessor(getter))
            }
            (&Expr::Index { base, index }, resolution) => {
                let (object, key) = (self.object(base), self.expr(index));
                let part = match (resolution, &object.ty) {
                    (Some(Resolution::Index { get, set }), _) => Part::Overloaded {
                        get: get.as_ref(),
                        set: set.as_ref(),
                        key,
                    },
                    (_, Ty::Map(_)) => Part::Entry(key),
                    _ => Part::Element(key[0]),
                };
                Place::Part(object, part)
            }
            (Expr::Tuple(parts), _) => Place::Tuple {
                ty: self.source.type_of(expr),
                parts: (parts.iter())
                    .map(|&it| (it, self.at(it, |this| this.place(it))))
                    .collect(),
            },
            (Expr::Discard, _) => Place::Discard,
            _ => Place::Variable(node.as_variable().expect("any other place is a variable")),
        }
    }

    fn read_place(&mut self, place: &Place<'_>) -> Words {
        match place {
            Place::Variable(variable) => self.read(*variable),
            Place::Part(Object { ty, source }, part) => match source {
                ObjectSource::Shared(words) => self.load(ty, words, part),
                ObjectSource::CopyOf(outer) => {
                    let words = cancellation::recurse(|| self.read_place(outer));
                    self.load(ty, &words, part)
                }
            },
            // Only `=` assigns to these, and it reads nothing.
            Place::Tuple { .. } | Place::Discard => Words::new(),
        }
    }

    fn write_place(&mut self, place: &Place<'_>, value: &Words) {
        match place {
            Place::Variable(variable) => self.write(*variable, value),
            Place::Part(object, part) => self.change(object, &mut |this, words| {
                this.store_part(object, words, part, value);
            }),
            Place::Tuple { ty, parts } => {
                for (index, (expr, part)) in parts.iter().enumerate() {
                    let value = self.out.field(ty, value, 0, index);
                    self.at(*expr, |this| this.write_place(part, &value));
                }
            }
            Place::Discard => {}
        }
    }

    /// Reads a part of an object of the type `ty`.
    fn load(&mut self, ty: &Ty, object: &Words, part: &Part<'_>) -> Words {
        match part {
            Part::Field(index) => self.out.field(ty, object, 0, *index),
            Part::Accessor(getter) => self.call_checked(getter, std::slice::from_ref(object)),
            Part::Element(index) => {
                let item = self.checked_item(ty, object[0], *index);
                self.out.read_item(item, ty.element())
            }
            Part::Entry(key) => (self.out).call_library(ty, "_index", &[&object[..], key].concat()),
            Part::Overloaded { get, key, .. } => {
                let get = get.expect("an index that is read has `Index`");
                self.call_checked(get, &[object.clone(), key.clone()])
            }
        }
    }

    fn store_part(&mut self, whole: &Object<'_>, object: &Words, part: &Part<'_>, value: &Words) {
        let ty = &whole.ty;
        match part {
            Part::Field(index) => self.out.set_field(ty, object[0], *index, value),
            Part::Accessor(getter) => {
                let setter = self.out.ctx.db.setter(getter.function);
                let setter = FnRef {
                    function: setter.expect("a field that is assigned has a setter"),
                    args: getter.args.clone(),
                };
                self.call_changing(whole, &setter, &[object.clone(), value.clone()]);
            }
            // The library checks that the value is a byte.
            Part::Element(index) if *ty == Ty::Bytes => {
                (self.out).call_library(ty, "_store", &[object[0], *index, value[0]]);
            }
            Part::Element(index) => {
                let item = self.checked_item(ty, object[0], *index);
                self.out.write_item(item, value);
            }
            Part::Entry(key) => {
                (self.out).call_library(ty, "_store", &[&object[..], key, value].concat());
            }
            Part::Overloaded { set, key, .. } => {
                let set = set.expect("an index that is assigned has `SetIndex`");
                self.call_changing(whole, set, &[object.clone(), key.clone(), value.clone()]);
            }
        }
    }

    /// Calls a function from the checker's tables that changes the object, its first argument.
    fn call_changing(&mut self, object: &Object<'_>, callee: &FnRef, args: &[Words]) -> Words {
        let callee = callee.substitute(&self.source.generics);
        match object.source {
            ObjectSource::Shared(_) => self.out.call(&callee, args),
            ObjectSource::CopyOf(_) => self.out.call_on_copy(&callee, args),
        }
    }

    fn checked_item(&mut self, ty: &Ty, list: Operand, index: Operand) -> Item {
        Item {
            is_checked: true,
            ..self.out.item(ty, list, index)
        }
    }

    fn slice(&mut self, base: ExprIdx, range: ExprIdx) -> Words {
        let (ty, whole) = (self.source.type_of(base), self.expr(base)[0]);
        let (start, end, inclusive) = match self.source.body.db[range] {
            Expr::Range {
                start,
                end,
                inclusive,
            } => {
                let [start, end] = [start, end].map(|end| end.map(|end| self.expr(end)[0]));
                (start, end, Operand::Int(inclusive.into()))
            }
            _ => {
                let range = self.expr(range);
                (Some(range[0]), Some(range[1]), range[2])
            }
        };
        let end = match end {
            Some(end) => self.binary(mir::BinaryOp::Add, end, inclusive),
            None if ty == Ty::String => self.assign(Scalar::Int, Rvalue::StringLen(whole)),
            None => self.out.len(whole),
        };
        let start = start.unwrap_or(Operand::Int(0));
        self.out.call_library(&ty, "_slice", &[whole, start, end])
    }
}
