//! One load of a script: an instance of a program, and the calls of it.

#![allow(unsafe_code, reason = "a call's words carry no types")]

use std::sync::Arc;

use engine::{Instance, Module};
use hir::GlobalId;
use mir::NativeId;
use mir::schema::{Schema, Shape};
use runtime::{Continuation, Failure, Outcome};

use crate::arguments::{Arguments, Pass, Room, Row, copy_words, read_result};
use crate::compilation::Compilation;
use crate::convert::{Converted, Encode, FunctionShape, Writer, reader, writer};
use crate::function::Callee;
use crate::host_module::HostSignature;
use crate::interrupt::{Watched, Watchlist};
use crate::loan::Loans;
use crate::ties::Ties;
use crate::{Error, ErrorKind, FromScript, IntoScript, Program};

pub(crate) struct Loaded {
    pub(crate) instance: Instance,
    pub(crate) program: Program,
    /// The version that the instance has linked. It is let go of while the program grows.
    module: Option<Arc<Module>>,
    /// That version's number, or 0 unless it is wholly linked.
    linked_version: u64,
    /// The identity of the script that this is a load of.
    pub(crate) script: Arc<Watchlist>,
    has_started: bool,
    /// Those of the host's variables and constants that have a value.
    pub(crate) given: Vec<GlobalId>,
    _watched: [Watched; 2],
}

/// How far a run that may park has got.
pub(crate) enum Progress<R> {
    Done(R),
    Parked(Continuation),
}

impl Loaded {
    /// It must be [linked](Self::link) next. An interrupt from now on stops its first run.
    pub(crate) fn new(program: Program, script: Arc<Watchlist>) -> Self {
        let (engine, module) = (&program.0.engine, program.0.compilation.module());
        let mut instance = Instance::new(&module, &engine.options, engine.host());
        // SAFETY: each was fitted to its declaration in this program.
        unsafe { instance.runtime.provide(program.0.host.functions.clone()) };
        instance.runtime.set_host_types(&program.0.host.types);
        instance.runtime.expect_run();
        Self {
            _watched: [&engine.watchlist, &script].map(|it| it.watch(instance.runtime.stop_flag())),
            instance,
            program,
            module: Some(module),
            linked_version: 0,
            script,
            has_started: false,
            given: Vec::new(),
        }
    }

    /// Moves on to the latest version of the program's module.
    #[cold]
    pub(crate) fn link(&mut self) -> Result<(), Error> {
        let module = self.module.insert(self.program.0.compilation.module());
        let linked = self.instance.link(module);
        self.linked_version = if linked.is_ok() { module.version() } else { 0 };
        self.renew_ties();
        linked.map_err(|failure| self.error(&failure))
    }

    /// Asks the program for something that it may have to build.
    pub(crate) fn grow<T>(
        &mut self,
        ask: impl FnOnce(&Compilation) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // If no other script holds the module, it can then grow without a copy.
        (self.module, self.linked_version) = (None, 0);
        let answer = ask(&self.program.0.compilation);
        self.link().and(answer)
    }

    pub(crate) fn run_top_level(&mut self) -> Result<(), Error> {
        let (module, statements) = (held(&self.module), self.program.0.statements);
        // SAFETY: the module is the instance's own, and this is its only script.
        let outcome = unsafe { self.instance.call(module, statements, &[], &mut []) };
        outcome.map_err(|failure| self.error(&failure))?;
        self.note_start();
        Ok(())
    }

    /// The last step before the top level runs. It fails if there has been an interrupt, which a short
    /// top level might not notice.
    pub(crate) fn check_ready(&mut self) -> Result<(), Error> {
        (self.instance.runtime.poll()).map_err(|failure| self.error(&failure))?;
        self.check_given()
    }

    /// Says that the top level has run to its end.
    pub(crate) fn note_start(&mut self) {
        self.has_started = true;
        self.renew_ties();
    }

    /// # Safety
    ///
    /// The callee must be this program's, and the environment that of a closure if it is one. Any other
    /// function may be called only once the top level has run to its end.
    #[inline(always)]
    pub(crate) unsafe fn call<R: FromScript>(
        &mut self,
        target: (&Callee, Option<u64>),
        arguments: Arguments<impl Pass>,
    ) -> Result<R, Error> {
        self.catch_up()?;
        let (mut room, mut result_room, mut loans) =
            (Room::new(), Room::<4>::new(), Loans::default());
        let args = arguments.write(&mut self.instance.runtime, target, &mut room, &mut loans);
        let (callee, mut args) = (target.0, args.inspect_err(|_| self.collect())?);
        let mut results = result_room.for_result(callee.shape(), R::WIDTH);
        let (args, results) = (args.arguments(target.1), results.words());
        // SAFETY: the arguments were written by the schema of the function's type.
        match unsafe { (self.instance).call(held(&self.module), callee.function, args, results) } {
            Ok(()) => read_result(&self.instance.runtime, callee, results),
            Err(failure) => Err(self.error(&failure)),
        }
    }

    /// As [`call`](Self::call), for a run that may park.
    ///
    /// # Safety
    ///
    /// The same, and the caller must close the loans before it returns.
    pub(crate) unsafe fn start<R: FromScript>(
        &mut self,
        target: (&Callee, Option<u64>),
        arguments: Arguments<impl Pass>,
        loans: &mut Loans,
    ) -> Result<Progress<R>, Error> {
        self.catch_up()?;
        let (mut room, mut result_room) = (Room::new(), Room::<4>::new());
        let args = arguments.write(&mut self.instance.runtime, target, &mut room, loans);
        let (callee, mut args) = (target.0, args.inspect_err(|_| self.collect())?);
        let mut results = result_room.for_result(callee.shape(), R::WIDTH);
        let (args, results) = (args.arguments(target.1), results.words());
        // SAFETY: as in `call`.
        let outcome =
            unsafe { (self.instance).start(held(&self.module), callee.function, args, results) };
        self.progress(callee, results, outcome)
    }

    /// The name of a host function, as scripts call it.
    pub(crate) fn host_function_name(&self, function: NativeId) -> &str {
        self.module().mir()[function]
            .name
            .trim_start_matches("host::")
    }

    pub(crate) fn host_signature(&self, function: NativeId) -> &Arc<HostSignature> {
        &self.program.0.host.signatures[self.module().mir()[function].name.as_str()]
    }

    /// Gives the words of a result of the host function that has this schema.
    #[inline(always)]
    pub(crate) fn write_reply<'r, V: Encode>(
        &mut self,
        room: &'r mut Room<4>,
        schema: &Schema,
        value: V,
    ) -> Converted<Row<'r>> {
        let shape = FunctionShape::new(schema, 0);
        let mut reply = room.for_result(shape, V::WIDTH);
        self.instance.runtime.collect_if_due();
        self.instance
            .runtime
            .making_arguments(|allocator, scratch| {
                let take = |words: &[u64]| copy_words(reply.words(), words);
                value.encode_alone(
                    &mut writer(allocator, schema, scratch),
                    shape.result(V::WIDTH),
                    take,
                )
            })?;
        Ok(reply)
    }

    /// Goes on with a parked run, whose host function gives the reply or fails.
    ///
    /// # Safety
    ///
    /// The run must be one that [`start`](Self::start) has begun here with this callee, and the reply must
    /// just have been [written](Self::write_reply) for the function that it waits in.
    #[inline(always)]
    pub(crate) unsafe fn resume<R: FromScript>(
        &mut self,
        callee: &Callee,
        continuation: Continuation,
        reply: Outcome<&[u64]>,
    ) -> Result<Progress<R>, Error> {
        let mut room = Room::<4>::new();
        let mut results = room.for_result(callee.shape(), R::WIDTH);
        let results = results.words();
        // SAFETY: the caller's promise.
        let outcome =
            unsafe { (self.instance).resume(held(&self.module), continuation, reply, results) };
        self.progress(callee, results, outcome)
    }

    pub(crate) fn get<T: FromScript>(&mut self, variable: GlobalId) -> Result<T, Error> {
        if !self.has_value(variable) {
            let name = &self.program.0.compilation.checked.hir()[variable].name;
            return Err(Error::missing(format!(
                "`{name}` has no value, as the script does not use it and has not been given it"
            )));
        }
        let schema = self.grow(|it| it.describe_variable(variable, &T::rust_type()))?;
        self.read(Some(variable), &schema)
    }

    /// Stores a value in a variable, whether or not that is `mut`.
    pub(crate) fn set<T: IntoScript>(&mut self, variable: GlobalId, value: T) -> Result<(), Error> {
        let schema = self.grow(|it| it.describe_variable(variable, &T::rust_type()))?;
        let slots = self.program.0.compilation.slots(variable)?;
        self.store(variable, &slots, &schema, |out, shape| {
            value.encode(out, shape)
        })
    }

    /// Fills a variable's slots by the schema of its type, which was fitted to what is written.
    pub(crate) fn store(
        &mut self,
        variable: GlobalId,
        slots: &[mir::GlobalId],
        schema: &Schema,
        write: impl FnOnce(&mut Writer<'_>, &Shape) -> Converted<()>,
    ) -> Result<(), Error> {
        let mut words = Vec::new();
        let written = self.instance.runtime.making_arguments(|mut allocator, _| {
            allocator.discount_garbage();
            write(
                &mut writer(allocator, schema, &mut words),
                &schema.shapes[0],
            )
        });
        if written.is_ok() {
            for (&slot, word) in slots.iter().zip(words) {
                // SAFETY: the words are a value of the variable's type, and this loop stores them all.
                unsafe { self.instance.runtime.set_global(slot, word) };
            }
            if !self.has_value(variable) {
                self.given.push(variable);
            }
        }
        self.instance.runtime.collect_if_due();
        written.map_err(Error::of_fault)
    }

    /// Reads a variable, or with `None` the value `()`.
    pub(crate) fn read<T: FromScript>(
        &self,
        variable: Option<GlobalId>,
        of: &Arc<Schema>,
    ) -> Result<T, Error> {
        let slots = variable.map(|it| self.program.0.compilation.slots(it));
        let slots = slots.transpose()?.unwrap_or_default();
        let runtime = &self.instance.runtime;
        let words: Vec<u64> = slots.into_iter().map(|slot| runtime.global(slot)).collect();
        T::decode(reader(runtime, of).value(&of.shapes[0], &words)).map_err(Error::of_fault)
    }

    pub(crate) fn collect(&mut self) {
        self.instance.runtime.collect();
    }

    fn module(&self) -> &Module {
        held(&self.module)
    }

    /// Links whatever the program has gained, as the host may use that during the next run.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self) -> Result<(), Error> {
        match self.linked_version >= self.program.0.compilation.version() {
            true => Ok(()),
            false => self.link(),
        }
    }

    #[inline(always)]
    fn progress<R: FromScript>(
        &mut self,
        callee: &Callee,
        results: &[u64],
        outcome: Outcome<Option<Continuation>>,
    ) -> Result<Progress<R>, Error> {
        match outcome {
            Ok(Some(continuation)) => Ok(Progress::Parked(continuation)),
            Ok(None) => read_result(&self.instance.runtime, callee, results).map(Progress::Done),
            Err(failure) => Err(self.error(&failure)),
        }
    }

    fn renew_ties(&mut self) {
        let module = self.module.as_ref().expect("the program is not growing");
        let runtime = &mut self.instance.runtime;
        runtime.set_embedder(Arc::new(Ties {
            program: self.program.clone(),
            module: Arc::downgrade(module),
            version: module.version(),
            script: self.script.clone(),
            runtime: runtime.identity().clone(),
            has_started: self.has_started,
            executors: Default::default(),
        }));
    }

    #[cold]
    fn error(&mut self, failure: &Failure) -> Error {
        let limits = self.instance.runtime.limits();
        let error = Error::from_failure(&self.program, held(&self.module), limits, failure);
        if error.kind() == ErrorKind::MemoryLimit {
            self.collect();
        }
        error
    }
}

#[inline(always)]
fn held(module: &Option<Arc<Module>>) -> &Module {
    module.as_ref().expect("the program is not growing")
}
