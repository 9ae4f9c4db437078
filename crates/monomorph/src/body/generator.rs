//! Generators, and the loops that consume them.
//!
//! A function that holds `yield` becomes two. Its body is a function of its own, and all that is left
//! of the original is to start that with the arguments and the captured variables:
//!
//! ```text
//! fn twice(x: Int) -> Iter<Int> {      fn twice(x%0: Int) -> Ref {
//!     yield x                              %1 = start twice::body(x%0)
//!     yield x                              return %1
//! }                                    }
//!                                      fn twice::body(iter%0: Ref, x%1: Int) yields Int {
//!                                          yield(x%1)
//!                                          yield(x%1)
//!                                          return
//!                                      }
//! ```
//!
//! A `yield` is one more statement here. [`mir::generator`] later gives it its meaning.

use hir::{ExprIdx, PatIdx, Variable};
use mir::generator::Generator;
use mir::{Callee, Function, GeneratorOp, Label, Operand, Scalar, StmtKind};
use smol_str::format_smolstr;
use types::Ty;

use super::BodyBuilder;
use crate::Words;
use crate::code::{Emitter, Structured, is_equal, words};
use crate::instance::instance_name;

impl BodyBuilder<'_, '_, '_> {
    /// Takes the place of [`Self::function_body`] in a generator, and returns the iterator.
    pub(super) fn start_generator(
        &mut self,
        params: Vec<(PatIdx, Words)>,
        root: ExprIdx,
        iterator: &Ty,
    ) -> Words {
        // Whatever is in scope before the parameters has been captured.
        let captures = self
            .variables
            .keys()
            .filter_map(|variable| match *variable {
                Variable::Local(local) => Some(local),
                Variable::Global(_) => None,
            });
        let mut captures = Vec::from_iter(captures);
        captures.sort();
        let (id, cause) = (self.out.ctx.reserve(), self.out.cause());
        let (author, span) = (
            &self.out.code.author,
            self.out.code.span.unwrap_or_default(),
        );
        let name = format_smolstr!("{author}::body");
        let name = instance_name(self.out.ctx.db, &name, &self.source.generics);

        let mut out = Emitter::new(self.out.ctx, cause);
        out.begin(author, span);
        (out.code.debug_info.own_name).clone_from(&self.out.code.debug_info.own_name);
        let itself = out.param(iterator);
        out.code.name(&itself, &"iter".into());
        let mut inner = BodyBuilder::of(&mut out, self.source.clone());
        let mut args = Vec::new();
        for local in captures {
            let (variable, name) = (Variable::Local(local), &self.source.body.db[local].name);
            let outer = &self.variables[&variable];
            let scalars = self.out.code.scalars_of(&outer.words()).into_iter();
            let own = scalars.map(|scalar| inner.out.param_word(scalar)).collect();
            inner.store(variable, name, outer.moved_to(own));
            args.extend(outer.words());
        }
        let mut own_params = Vec::new();
        for (pat, value) in &params {
            own_params.push((*pat, inner.out.param(&self.source.pat_type(*pat))));
            args.extend_from_slice(value);
        }
        inner.yielded = Some(iterator.args()[0].clone());
        inner.function_body(own_params, root, &Ty::UNIT);

        let item = out.ctx.scalars(&iterator.args()[0]).to_vec();
        self.out.ctx.program[id] = Function {
            is_address_taken: true,
            generator: Some(Box::new(Generator::Yielding(item))),
            ..out.finish(name, &Ty::UNIT, Words::new())
        };
        for (pat, value) in &params {
            self.name_param(*pat, value);
        }
        self.out.ctx.note_identity(iterator);
        let start = Callee::Generator(GeneratorOp::Start(id));
        self.out.call_words(start, &args, iterator)
    }

    /// Suspends the generator, whose `next` then gives this value.
    pub(super) fn yield_words(&mut self, item: Words) {
        let suspend = Callee::Generator(GeneratorOp::Yield);
        self.out.call_words(suspend, &item, &Ty::UNIT);
    }

    /// The next item of an `Iter`. If there is none, it breaks to `exit`.
    pub(super) fn resume(&mut self, ty: &Ty, iterator: Operand, exit: Label) -> Words {
        self.out.ctx.note_identity(ty);
        let (has_item, item) = (self.local(Scalar::Int), self.out.locals(&ty.args()[0]));
        self.out.note_locals(&[has_item], &Ty::Bool);
        self.emit(StmtKind::Call {
            dests: [&[has_item], &item[..]].concat(),
            callee: Callee::Generator(GeneratorOp::Resume),
            args: vec![iterator],
        });
        self.break_if(is_equal(has_item.into(), 0), exit);
        words(&item)
    }
}
