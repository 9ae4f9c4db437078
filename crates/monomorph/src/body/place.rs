//! Fields, indexes and assignment.
//!
//! A *place*, which C calls an lvalue, is something that can be read or assigned. Its parts are
//! evaluated once and kept, so in `xs[next()] += 1` there is one call of `next` for both the load and
//! the store.

use hir::{BinaryOp, Expr, ExprIdx, Variable};
use mir::{Item, Operand, Rvalue, Scalar};
use types::{FnRef, Resolution, Ty};

use super::BodyBuilder;
use crate::Words;
use crate::code::Structured;

/// Something to read or assign, with its parts evaluated.
enum Place<'a> {
    Variable(Variable),
    Field {
        ty: Ty,
        object: Words,
        index: usize,
    },
    Element {
        ty: Ty,
        item: Item,
    },
    Entry {
        ty: Ty,
        map_and_key: Vec<Operand>,
    },
    /// An index that is a call of one of these two methods.
    Overloaded {
        get: Option<&'a FnRef>,
        set: Option<&'a FnRef>,
        base_and_key: [Words; 2],
    },
    /// A store checks its value, so only a load is that of an element.
    Byte {
        item: Item,
    },
    /// Several places, each with the expression that names it.
    Tuple {
        ty: Ty,
        parts: Vec<(ExprIdx, Place<'a>)>,
    },
    Discard,
}

impl<'a> BodyBuilder<'_, '_, 'a> {
    /// The value of a field, a getter, an element or a slice.
    pub(super) fn read_part(&mut self, expr: ExprIdx) -> Words {
        let resolution = self.source.types.resolution(expr);
        match (&self.source.body.db[expr], resolution) {
            (&Expr::Field { base, .. }, Some(Resolution::Getter(_))) => {
                let object = self.expr(base);
                self.call_resolved(expr, &[object])
            }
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
        self.at(target, |this| this.write_place(place, value));
        Words::new()
    }

    fn place(&mut self, expr: ExprIdx) -> Place<'a> {
        let node = &self.source.body.db[expr];
        match (node, self.source.types.resolution(expr)) {
            (&Expr::Field { base, .. }, Some(&Resolution::Field(index))) => Place::Field {
                ty: self.source.type_of(base),
                object: self.expr(base),
                index: index as usize,
            },
            (&Expr::Index { base, index }, Some(Resolution::Index { get, set })) => {
                Place::Overloaded {
                    get: get.as_ref(),
                    set: set.as_ref(),
                    base_and_key: [base, index].map(|it| self.expr(it)),
                }
            }
            (Expr::Tuple(parts), _) => Place::Tuple {
                ty: self.source.type_of(expr),
                parts: (parts.iter())
                    .map(|&it| (it, self.at(it, |this| this.place(it))))
                    .collect(),
            },
            (Expr::Discard, _) => Place::Discard,
            (&Expr::Index { base, index }, _) => {
                let ty = self.source.type_of(base);
                let words = [self.expr(base), self.expr(index)].concat();
                if let Ty::Map(_) = ty {
                    let map_and_key = words;
                    return Place::Entry { ty, map_and_key };
                }
                let item = Item {
                    is_checked: true,
                    ..self.out.item(&ty, words[0], words[1])
                };
                match ty {
                    Ty::Bytes => Place::Byte { item },
                    _ => Place::Element {
                        ty: ty.element().clone(),
                        item,
                    },
                }
            }
            _ => Place::Variable(node.as_variable().expect("any other place is a variable")),
        }
    }

    fn read_place(&mut self, place: &Place<'_>) -> Words {
        match place {
            Place::Variable(variable) => self.read(*variable),
            Place::Field { ty, object, index } => self.out.field(ty, object, 0, *index),
            Place::Element { ty, item } => self.out.read_item(*item, ty),
            Place::Entry { ty, map_and_key } => self.out.call_library(ty, "_index", map_and_key),
            Place::Byte { item } => self.out.read_item(*item, &Ty::Int),
            Place::Overloaded {
                get, base_and_key, ..
            } => self.call_checked(
                get.expect("an index that is read has `Index`"),
                base_and_key,
            ),
            // Only `=` assigns to these, and it reads nothing.
            Place::Tuple { .. } | Place::Discard => Words::new(),
        }
    }

    fn write_place(&mut self, place: Place<'_>, value: Words) {
        match place {
            Place::Variable(variable) => self.write(variable, &value),
            Place::Field { ty, object, index } => self.out.set_field(&ty, object[0], index, &value),
            Place::Element { item, .. } => self.out.write_item(item, &value),
            Place::Entry { ty, map_and_key } => {
                let args = [&map_and_key, &value[..]].concat();
                self.out.call_library(&ty, "_store", &args);
            }
            Place::Byte { item } => {
                self.out
                    .call_library(&Ty::Bytes, "_store", &[item.list, item.index, value[0]]);
            }
            Place::Overloaded {
                set,
                base_and_key: [base, key],
                ..
            } => {
                let set = set.expect("an index that is assigned has `SetIndex`");
                self.call_checked(set, &[base, key, value]);
            }
            Place::Tuple { ty, parts } => {
                for (index, (expr, part)) in parts.into_iter().enumerate() {
                    let value = self.out.field(&ty, &value, 0, index);
                    self.at(expr, |this| this.write_place(part, value));
                }
            }
            Place::Discard => {}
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
