//! The effects of calls, and of the defaults that they leave out.

use hir::{BodyId, Definition, Expr, ExprIdx, FunctionId, Value};
use library::Effect;
use types::{Argument, Db, Ty};

use super::{Callee, Frame, State, Step, Survey, is_iter};
use crate::symbol;

impl Survey<'_> {
    pub(super) fn call(&mut self, frame: Frame, call: ExprIdx) {
        let (code, types) = (&self.db.hir.body(frame.body).db, self.db.body(frame.body));
        match (types.callee(code, call), &code[call]) {
            (Some(callee), _) => {
                let args = types.arguments(self.db.hir, code, call);
                self.call_function(frame, callee.function, Some(&args));
            }
            (None, &Expr::Call { callee, .. }) => self.call_value(frame, callee),
            (None, _) => self.effects.is_unknown = true,
        }
    }

    /// Calls what `value` gives, with arguments that are not to be seen.
    fn call_value(&mut self, frame: Frame, value: ExprIdx) {
        let (code, types) = (&self.db.hir.body(frame.body).db, self.db.body(frame.body));
        match (&code[value], types.function(value)) {
            (Expr::Closure(closure), _) => {
                for &(pat, _) in &closure.params {
                    self.bind(frame.body, pat);
                }
                let inside = Frame {
                    catches_return: true,
                    ..frame
                };
                if !closure.is_generator {
                    self.waiting.push(Step::Visit(inside, closure.body));
                }
            }
            _ if let Some(Value::Variant(_)) = code.referent(value) => {}
            (Expr::VariableRef { .. } | Expr::Associated { .. }, Some(it)) => {
                self.call_function(frame, it.function, None);
            }
            _ => self.effects.is_unknown = true,
        }
    }

    /// `args` is `None` for a function that is passed as a value, any of whose defaults may run.
    pub(super) fn call_function(
        &mut self,
        frame: Frame,
        function: FunctionId,
        args: Option<&[Argument]>,
    ) {
        for (position, param) in self.db.hir[function].params.iter().enumerate() {
            let is_given = matches!(
                args.and_then(|it| it.get(position)),
                Some(Argument::Given(_))
            );
            if let Some(default) = param.default.filter(|_| !is_given) {
                self.call_default(default);
            }
        }
        match self.db.hir.is_library(function.module.file()) {
            true => self.call_library(frame, function, args),
            false => self.waiting.push(Step::Enter(Callee::Function(function))),
        }
        self.call_impls_of(function);
    }

    pub(super) fn call_default(&mut self, default: FunctionId) {
        self.waiting.push(Step::Enter(Callee::Function(default)));
    }

    /// If `method` is a trait's, enters each of the program's implementations of it.
    pub(super) fn call_impls_of(&mut self, method: FunctionId) {
        if let hir::Owner::Trait(_) = self.db.hir[method].owner {
            let declared = Definition::Function(method);
            self.call_impls(|db, _, it| {
                symbol::canonical(db, Definition::Function(it)) == declared
            });
        }
    }

    /// Enters the chosen methods in the program's own `impl`s of traits.
    fn call_impls(&mut self, is_chosen: impl Fn(Db<'_>, hir::TraitId, FunctionId) -> bool) {
        let db = self.db;
        for block in db
            .hir
            .own_modules()
            .flat_map(|module| &db.hir[module].items.impls)
        {
            for &method in &block.methods {
                if block.trait_id().is_some_and(|it| is_chosen(db, it, method)) {
                    self.waiting.push(Step::Enter(Callee::Function(method)));
                }
            }
        }
    }

    pub(super) fn enter(&mut self, callee: Callee) {
        if !self.called.insert(callee) {
            // Like a loop, a recursion may not end.
            self.effects.fails |= self.active.contains(&callee);
            return;
        }
        self.active.insert(callee);
        self.waiting.push(Step::Leave(callee));
        match callee {
            Callee::Function(function) => self.run_body(function),
            Callee::Builtins => {
                self.call_impls(|db, of_trait, _| db.lang().builtin(of_trait).is_some());
            }
        }
    }

    /// A call of a generator runs none of its body.
    fn run_body(&mut self, function: FunctionId) {
        if !self.db.hir[function].kind.has_body() {
            // A host's function may do anything, and may even call the script back.
            self.effects.is_unknown |= self.db.hir[function].kind == hir::FunctionKind::Native;
            return;
        }
        let frame = Frame {
            body: BodyId::Function(function),
            is_callee: true,
            catches_return: true,
            loops: 0,
        };
        let body = self.db.hir.body(frame.body);
        for &pat in &body.params {
            self.bind(frame.body, pat);
        }
        if !body.is_generator {
            self.waiting.push(Step::Visit(frame, body.root));
        }
    }

    fn call_library(&mut self, frame: Frame, function: FunctionId, args: Option<&[Argument]>) {
        let db = self.db;
        let (params, types) = (db.signature(function).params(), db.body(frame.body));
        self.effects.is_unknown |= args.is_none() && !params.is_empty();
        self.effects.is_unknown |= params.iter().any(|it| is_iter(db, it));
        for (&arg, param) in args.unwrap_or_default().iter().zip(params) {
            match arg {
                Argument::Given(arg) if param.as_fn().is_some() => self.call_value(frame, arg),
                Argument::Given(arg) => {
                    self.inspect(types.expr(arg));
                    self.effects.overflows |= *param == Ty::Range && db.hir[function].name == "len";
                }
                Argument::Default(_) => {}
                Argument::Missing => self.effects.is_unknown = true,
            }
        }
        for effect in db.library_effects(function) {
            match effect {
                Effect::Mutates => _ = self.effects.writes.insert(State::Heap),
                Effect::Io => _ = self.effects.writes.insert(State::World),
                Effect::Fails => self.effects.fails = true,
                Effect::Overflows => self.effects.overflows = true,
                // The library reaches the program's variables only through callbacks and iterators.
                Effect::Anything => {
                    self.effects.writes.extend([State::World, State::Heap]);
                    self.effects.fails = true;
                }
            }
        }
    }
}
