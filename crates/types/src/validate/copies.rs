//! Changes to copies, which must be stored back if they are to be seen.
//!
//! Structs and collections are shared, so `a.b.c = 1` changes `a.b` where it is. A host brings two
//! kinds of object that are not: a value of a `Copy` type, and whatever a getter or an indexer returns.
//! A change to one of those is followed by an assignment to the place that it came from, which may be
//! a part of another copy:
//!
//! ```text
//! e.pos.x = 1.0       means       let copy = e.pos
//!                                 copy.x = 1.0
//!                                 e.pos = copy
//! ```
//!
//! This is *copy-in copy-out*, which Swift calls writeback. The pass marks each expression that is
//! stored back, and reports a change whose copy has nowhere to go.

use hir::{Expr, ExprIdx, Variable};
use library::Effect;

use super::Validator;
use crate::error::{LostChange, Place, TypeError};
use crate::trait_ref::Goal;
use crate::{FnRef, Resolution, TraitRef, Ty};

/// What assigning to an expression changes.
enum Store {
    /// A variable, or something that the host reaches through a shared reference.
    Directly,
    /// The object that is the value of this expression.
    Inside(ExprIdx),
}

impl Validator<'_> {
    /// Checks an assignment to a field or an index, which is known to allow one.
    pub(super) fn assigned_part(&mut self, place: ExprIdx) {
        if self.db.hir.has_host()
            && let Ok(Store::Inside(object)) = self.store(place)
        {
            self.change(object, self.is_host_accessor(place));
        }
    }

    /// Checks a call that may change one of its arguments.
    pub(super) fn changing_call(&mut self, call: ExprIdx) {
        if self.db.hir.has_host()
            && let Some(callee) = self.types.callee(self.code, call)
            && let Some(position) = self.changed_parameter(callee)
            && let Some(object) = self.argument(call, position)
        {
            self.change(object, false);
        }
    }

    /// The position of the parameter that a function of the host's or of the library changes.
    fn changed_parameter(&self, callee: &FnRef) -> Option<usize> {
        let id = callee.function;
        if !self.db.is_library(id.module) {
            return self.db.changes_host_object(callee).then_some(0);
        }
        // The effects of `std` are not listed. These change all of its values that a host can give.
        match &*self.db.function_name(id) {
            "Rng::shuffle" => Some(1),
            "Deque::push_front" | "Deque::push_back" | "Deque::pop_front" | "Deque::pop_back" => {
                Some(0)
            }
            _ => (self.db.library_effects(id).contains(&Effect::Mutates)).then_some(0),
        }
    }

    fn argument(&self, call: ExprIdx, position: usize) -> Option<ExprIdx> {
        let mut arguments = self.types.given_arguments(self.code, call);
        arguments.find_map(|(at, value)| (at == position).then_some(value))
    }

    /// Follows a changed object outwards, until it is part of one that is shared.
    ///
    /// A lost change is an error if a setter or a `Copy` type has a part in it. Otherwise it is only a
    /// warning, as such code compiled before a host could have either.
    fn change(&mut self, mut object: ExprIdx, mut is_error: bool) {
        let mut copies = Vec::new();
        while self.is_copy(object) {
            let ty = self.types.expr(object).clone();
            let is_value = self.db.copier(&ty).is_some();
            is_error |= is_value;
            copies.push(object);
            match self.store(object) {
                Ok(Store::Directly) => break,
                Ok(Store::Inside(outer)) => {
                    is_error |= self.is_host_accessor(object);
                    object = outer;
                }
                Err(reason) => {
                    let error = TypeError::LostChange {
                        ty,
                        reason,
                        is_error,
                    };
                    return self.report(Place::Expr(object), error);
                }
            }
        }
        self.types.stored_back.extend(copies);
    }

    /// Whether a change to the expression's value would go unseen unless it were stored back.
    fn is_copy(&self, expr: ExprIdx) -> bool {
        self.db.copier(self.types.expr(expr)).is_some() || self.may_come_from_accessor(expr)
    }

    /// Whether the value may be what a getter or an indexer of the host's has given, or a part of that.
    fn may_come_from_accessor(&self, expr: ExprIdx) -> bool {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            if self.is_host_accessor(expr) {
                return true;
            }
            match (&self.code[expr], self.types.resolution(expr)) {
                (&Expr::Field { base, .. }, Some(Resolution::Field(_)))
                | (&Expr::TupleField { base, .. } | &Expr::Index { base, .. }, None)
                | (&Expr::Try(base), _) => pending.push(base),
                (&Expr::Block { tail, .. }, _) => pending.extend(tail),
                (
                    &Expr::If {
                        then, otherwise, ..
                    },
                    _,
                ) => {
                    pending.push(then);
                    pending.extend(otherwise);
                }
                (Expr::Match { arms, .. }, _) => pending.extend(arms.iter().map(|arm| arm.body)),
                (&Expr::Loop { body }, _) => pending.extend(self.break_values(body)),
                (Expr::Call { .. } | Expr::MethodCall { .. }, _) => {
                    let positions = self.passed_on_parameters(expr).iter();
                    pending.extend(positions.filter_map(|&at| self.argument(expr, at)));
                }
                _ => {}
            }
        }
        false
    }

    /// The positions of the arguments that a call of the library may give back, or a part of which it
    /// may give while leaving that inside.
    fn passed_on_parameters(&self, call: ExprIdx) -> &'static [usize] {
        let callee = self.types.callee(self.code, call).map(|it| it.function);
        let Some(id) = callee.filter(|it| self.db.is_library(it.module)) else {
            return &[];
        };
        match &*self.db.hir[id].name {
            "or" | "unwrap_or" => &[0, 1],
            "expect" | "ok" | "ok_or" | "unwrap" | "unwrap_err" | "unwrap_or_else" => &[0],
            "back" | "find" | "first" | "front" | "get" | "last" => &[0],
            "get_or_insert" | "get_or_insert_with" => &[0],
            "max" | "max_by_key" | "min" | "min_by_key" => &[0],
            _ => &[],
        }
    }

    /// What each `break` gives to the loop that has this body.
    fn break_values(&self, body: ExprIdx) -> Vec<ExprIdx> {
        let (mut values, mut pending) = (Vec::new(), vec![(body, 0)]);
        while let Some((expr, depth)) = pending.pop() {
            let inner_body = match self.code[expr] {
                Expr::Loop { body } | Expr::For { body, .. } => Some(body),
                Expr::Break { target, value } if target == depth => {
                    values.extend(value);
                    None
                }
                _ => None,
            };
            self.code[expr].walk_children(|child| {
                pending.push((child, depth + u32::from(Some(child) == inner_body)));
            });
        }
        values
    }

    /// Whether a field or an index is a call of the host.
    fn is_host_accessor(&self, expr: ExprIdx) -> bool {
        let accessor = match self.types.resolution(expr) {
            Some(Resolution::Getter(getter)) => Some(getter),
            Some(Resolution::Index { get, set }) => get.as_ref().or(set.as_ref()),
            _ => None,
        };
        accessor.is_some_and(|it| self.db.host_target(it).is_some())
    }

    fn store(&mut self, place: ExprIdx) -> Result<Store, LostChange> {
        let inside_if = |is_inside, base| match is_inside {
            true => Store::Inside(base),
            false => Store::Directly,
        };
        match (&self.code[place], self.types.resolution(place)) {
            (&Expr::Field { base, .. }, Some(Resolution::Getter(getter))) => {
                let setter = self.db.setter(getter.function);
                let setter = setter.ok_or(LostChange::NoSetter)?;
                Ok(inside_if(self.db.hir[setter].has_mut_self, base))
            }
            (&Expr::Index { base, .. }, Some(Resolution::Index { .. })) => {
                let setter = self.index_setter(place).ok_or(LostChange::NoIndexSetter)?;
                Ok(inside_if(self.db.changes_host_object(&setter), base))
            }
            (&Expr::Field { base, .. } | &Expr::Index { base, .. }, _) if !self.is_fixed(place) => {
                Ok(Store::Inside(base))
            }
            (Expr::TupleField { .. }, _) => Err(LostChange::InTuple),
            (node, _) => match node.as_variable() {
                Some(Variable::Local(id)) if self.code[id].mutable => Ok(Store::Directly),
                Some(Variable::Global(id)) if self.db.hir[id].mutable => Ok(Store::Directly),
                Some(variable) => Err(LostChange::NotMutable(variable)),
                None if self.may_come_from_accessor(place) => Err(LostChange::PassedOn),
                None => Err(LostChange::Temporary),
            },
        }
    }

    /// The `set_index` of an index. Inference has chosen none if the index is only read, as in
    /// `grid[0].x = 1.0`, so this chooses the one that has the key and the value of its `index`.
    fn index_setter(&mut self, place: ExprIdx) -> Option<FnRef> {
        let Some(Resolution::Index { get, set }) = self.types.resolutions.get_mut(&place) else {
            return None;
        };
        if set.is_none() {
            let (id, args) = (self.db.lang().set_index, get.as_ref()?.args.clone());
            let (base, key_and_value): (&Ty, _) = args.split_first()?;
            let goal = Goal::new(base, TraitRef::new(id, key_and_value.iter().cloned()));
            self.db.solve(&goal, self.generics).ok()?;
            let function = self.db.hir[id].methods[0];
            *set = Some(FnRef { function, args });
        }
        set.clone()
    }
}
