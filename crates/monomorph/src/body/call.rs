//! Calls as they are written.
//!
//! The arguments are evaluated in the order of the text, whatever their names, and then the defaults
//! of the parameters that are left. A default is a function of its own, so nothing of it is copied into
//! the caller, though the optimiser will often inline it:
//!
//! ```text
//! pad(fill: f(), text: g())      %1 = call f()
//!                                %2 = call g()
//!                                %3 = call pad.width()
//!                                %4 = call pad(%2, %3, %1)
//! ```

use hir::ExprIdx;
use types::{FnRef, Resolution, Ty};

use super::BodyBuilder;
use crate::Words;

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn call(
        &mut self,
        call: ExprIdx,
        callee: ExprIdx,
        args: &[ExprIdx],
        result: &Ty,
    ) -> Words {
        let code = &self.source.body.db;
        if let Some(variant) = code[callee].as_variant() {
            let fields = self.exprs(args);
            return self.out.construct(result, variant.index as usize, &fields);
        }
        if self.source.types.callee(code, call).is_some() {
            return self.call_by_name(call);
        }
        let words = self.exprs(&[&[callee], args].concat()).concat();
        let ty = self.source.type_of(callee);
        (self.out).call_indirect((&ty, 0), words[0], &words[1..], result)
    }

    /// A call that names a function or a method.
    pub(super) fn call_by_name(&mut self, call: ExprIdx) -> Words {
        let (code, types) = (&self.source.body.db, self.source.types);
        let callee = types
            .callee(code, call)
            .expect("a checked call has a callee");
        let callee = callee.substitute(&self.source.generics);
        let mut given = vec![None; self.out.ctx.db.hir[callee.function].params.len()];
        let mut changed = None;
        for (position, value) in types.given_arguments(code, call) {
            if types.is_stored_back(value) {
                changed = Some((position, self.object(value)));
            } else {
                given[position] = Some(self.expr(value));
            }
        }
        let Some((position, object)) = changed else {
            return self.out.call_with_defaults(&callee, given);
        };
        let mut result = Words::new();
        self.change(&object, &mut |this, copy| {
            given[position] = Some(copy.clone());
            let args = this.out.with_defaults(&callee, given.clone());
            result = this.out.call_on_copy(&callee, &args);
        });
        result
    }

    /// The function that a name, a path or a method call stands for.
    pub(super) fn named_function(&self, expr: ExprIdx) -> Option<FnRef> {
        let function = self.source.types.function(expr)?;
        Some(function.substitute(&self.source.generics))
    }

    /// The value of a constant such as `Int::MAX`.
    pub(super) fn constant(&mut self, expr: ExprIdx) -> Words {
        let Some(Resolution::Constant(it)) = self.source.types.resolution(expr) else {
            self.out.unreachable();
            return Words::new();
        };
        self.call_checked(it, &[])
    }

    /// Calls a function from the checker's tables, whose types are those of the generic body.
    pub(super) fn call_checked(&mut self, callee: &FnRef, args: &[Words]) -> Words {
        self.out
            .call(&callee.substitute(&self.source.generics), args)
    }
}
