//! Where variables live, and how closures share them.
//!
//! This is *closure conversion*, with flat closures. A closure becomes a function of its own, whose
//! first parameter is an *environment*: a record with a copy of each variable that it captures. A copy
//! would not see later assignments, so a variable that is both captured and mutable lives in a *cell*
//! on the heap, and what is copied is the pointer to that:
//!
//! ```text
//! let mut n = 0          n%1 = new Record(0)                  the cell
//! || { n += step }       %2 = new Record(n%1, step%0)         the environment
//!                        return &f::closure, %2
//! ```

use hir::{Closure, LocalIdx, Variable};
use mir::{FuncId, Function, Operand, Scalar};
use smallvec::smallvec;
use smol_str::{SmolStr, format_smolstr};
use types::{Db, Ty};

use super::{BodyBuilder, Source};
use crate::Words;
use crate::code::{Emitter, Locals, Structured, words};
use crate::debug_info::{Environment, Meaning};
use crate::repr::Scalars;

#[derive(Clone)]
pub(super) enum Storage {
    /// It never changes, so the name stands for the words themselves.
    Fixed(Words),
    Mutable(Locals),
    /// It changes and a closure shares it, so it is a record on the heap.
    Cell {
        cell: Operand,
        scalars: Scalars,
    },
}

impl BodyBuilder<'_, '_, '_> {
    /// Gives a new variable its first value.
    pub(crate) fn declare(&mut self, variable: Variable, value: Words) {
        let hir = self.out.ctx.db.hir;
        let (name, is_mutable, is_captured) = match variable {
            Variable::Global(id) if hir.is_shared(id) || self.out.ctx.built.keeps_variables => {
                return self.out.define_global(id, &value);
            }
            Variable::Global(id) => (&hir[id].name, hir[id].mutable, false),
            Variable::Local(local) => {
                let local = &self.source.body.db[local];
                (&local.name, local.mutable, local.captured)
            }
        };
        let is_constant =
            |word: &Operand| matches!(word, Operand::Constant(_) | Operand::Function(_));
        if self.out.ctx.built.representation.assigns_constants && value.iter().any(is_constant) {
            self.copy(&value);
        }
        let storage = match (is_mutable, is_captured) {
            (false, _) => Storage::Fixed(value),
            (true, false) => Storage::Mutable(self.copy(&value)),
            (true, true) => Storage::Cell {
                cell: self.out.new_record(&value),
                scalars: self.out.code.scalars_of(&value),
            },
        };
        self.store(variable, name, storage);
    }

    /// The value now, which a later assignment leaves as it is.
    pub(crate) fn read(&mut self, variable: Variable) -> Words {
        match (self.variables.get(&variable).cloned(), variable) {
            (Some(Storage::Fixed(value)), _) => value,
            (Some(Storage::Mutable(locals)), _) => words(&self.copy(&words(&locals))),
            (Some(Storage::Cell { cell, scalars }), _) => {
                self.out.read_mutable_record(cell, &scalars)
            }
            (None, Variable::Global(global)) => self.out.read_global(global),
            // Its `let` is in code that is never reached, and so is this.
            (None, Variable::Local(local)) => {
                let ty = self.source.types.local(local);
                self.out.zeros(&ty.substitute(&self.source.generics))
            }
        }
    }

    pub(super) fn write(&mut self, variable: Variable, value: &[Operand]) {
        match (self.variables.get(&variable).cloned(), variable) {
            (Some(Storage::Mutable(locals)), _) => self.set(&locals, value),
            (Some(Storage::Cell { cell, .. }), _) => self.set_slots(cell, 0.., value),
            (None, Variable::Global(global)) => self.out.write_global(global, value),
            (Some(Storage::Fixed(_)), _) | (None, Variable::Local(_)) => self.out.unreachable(),
        }
    }

    pub(super) fn closure(&mut self, closure: &Closure, ty: &Ty) -> Words {
        let stored = |&local| Some((local, self.variables.get(&Variable::Local(local))?.clone()));
        let captures: Vec<_> = closure.captures.iter().filter_map(stored).collect();
        let captured: Words = captures.iter().flat_map(|(_, it)| it.words()).collect();
        let scalars = self.out.code.scalars_of(&captured);

        let id = self.out.ctx.reserve();
        self.out.ctx.program[id] = self.closure_function(id, closure, ty, captures, &scalars);
        self.out.note_target(ty, 0, id);
        smallvec![Operand::Function(id), self.out.pack(&captured)]
    }

    fn closure_function(
        &mut self,
        id: FuncId,
        closure: &Closure,
        ty: &Ty,
        captures: Vec<(LocalIdx, Storage)>,
        scalars: &[Scalar],
    ) -> Function {
        let (params, result) = ty.as_fn().expect("a closure's type is that of a function");
        let name = match self.out.code.author.as_str() {
            "" => SmolStr::new_static("closure"),
            outer if outer.rsplit("::").next() == Some("closure") => outer.into(),
            outer => format_smolstr!("{outer}::closure"),
        };
        let (cause, span) = (self.out.cause(), self.out.code.span.unwrap_or_default());
        let mut out = Emitter::new(self.out.ctx, cause);
        out.begin(&name, span);
        let environment = out.param_word(Scalar::Ref);
        let args = out.params(params, &[]);

        let (db, source) = (out.ctx.db, &self.source);
        out.note_environment(|| {
            let named = captures.iter().map(|(local, storage)| {
                let meaning = storage.meaning(db, source, Variable::Local(*local));
                (source.body.db[*local].name.clone(), meaning)
            });
            Environment::Captures(named.collect())
        });
        let mut captured = out.unpack(environment, scalars).into_iter();
        let mut inner = BodyBuilder::of(&mut out, self.source.clone());
        for (local, outer) in captures {
            let own: Words = captured.by_ref().take(outer.words().len()).collect();
            let name = &self.source.body.db[local].name;
            inner.store(Variable::Local(local), name, outer.moved_to(own));
        }
        if let Some(local) = closure.own_name {
            let itself = Storage::Fixed(smallvec![Operand::Function(id), environment]);
            let name = &self.source.body.db[local].name;
            inner.out.code.debug_info.own_name = Some(name.clone());
            inner.enter_scope(Variable::Local(local), name, &itself);
            inner.variables.insert(Variable::Local(local), itself);
        }
        let params = closure.params.iter().map(|&(pat, _)| pat).zip(args);
        let value = match closure.is_generator {
            true => inner.start_generator(params.collect(), closure.body, result),
            false => inner.function_body(params.collect(), closure.body, result),
        };
        Function {
            is_address_taken: true,
            ..out.finish(name, result, value)
        }
    }

    pub(super) fn store(&mut self, variable: Variable, name: &SmolStr, storage: Storage) {
        let (db, words) = (self.out.ctx.db, storage.words());
        self.out.code.name(&words, name);
        (self.out).note(&words, || storage.meaning(db, &self.source, variable));
        self.enter_scope(variable, name, &storage);
        self.variables.insert(variable, storage);
    }
}

impl Storage {
    /// What a closure must keep to reach the variable.
    pub(super) fn words(&self) -> Words {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Mutable(locals) => words(locals),
            Self::Cell { cell, .. } => smallvec![*cell],
        }
    }

    pub(super) fn meaning(&self, db: Db<'_>, source: &Source<'_>, variable: Variable) -> Meaning {
        let ty = match variable {
            Variable::Global(id) => db.global(id),
            Variable::Local(local) => source.types.local(local).substitute(&source.generics),
        };
        match self {
            Self::Cell { .. } => Meaning::Cell(ty),
            Self::Fixed(_) | Self::Mutable(_) => Meaning::Value(ty),
        }
    }

    /// The same variable in another function, which has been handed its [words](Self::words).
    pub(super) fn moved_to(&self, words: Words) -> Self {
        match self {
            Self::Cell { scalars, .. } => Self::Cell {
                cell: words[0],
                scalars: scalars.clone(),
            },
            Self::Fixed(_) | Self::Mutable(_) => Self::Fixed(words),
        }
    }
}
