//! Tiered execution: a whole program starts on the VM, and what gets hot moves to the JIT.
//!
//! Compiling a statement to machine code takes as long as interpreting it thousands of times, and most
//! statements of a script run once. A large program is not even optimised at first:
//!
//! ```text
//! MIR as built ─────────────────────────────▶ bytecode that counts its work
//!      │ when the first function is hot               │ a hot call, or the rest of one
//!      └──▶ optimised MIR ──▶ machine code ◀──────────┘
//! ```
//!
//! The two versions can share one heap, because the optimiser changes no function's id or signature,
//! and no layout. [`heat`] decides what is hot.

mod heat;

use std::collections::HashMap;
use std::sync::Arc;

use mir::{FuncId, Label, Local, Program, SiteData};
use runtime::profile::Activity;
use runtime::{Failure, Outcome, Runtime};
use vm::{HotCall, Place, UpperTier, Vm};

use self::heat::Heat;
pub use self::heat::Thresholds;
use crate::{Compiler, Instance, Module, Script, jit};

/// One run of a module that will not grow any more.
pub struct Tiers<'a> {
    module: &'a Module,
    compiler: &'a mut Compiler,
    heat: Heat<'a>,
    /// The program that the JIT runs, once it is needed. It gains a function for each hot loop.
    hot: Option<Program>,
    /// The loops that a call has left from. The first to leave gets code of its own. Any more are the other
    /// frames of a recursion, and share this.
    loops: HashMap<(FuncId, Label), Option<SharedRest>>,
    machine_code: Arc<jit::Code>,
    sampler: Option<&'a jit::Sampler>,
    jit: jit::Jit,
    /// How many of the innermost frames of a failure are the JIT's.
    hot_frames: usize,
}

/// A function that finishes any call from the top of one loop.
struct SharedRest {
    id: FuncId,
    /// The locals of the call that are its arguments.
    params: Vec<Local>,
}

impl<'a> Tiers<'a> {
    /// `compiler` must be the one that built the module. There is none unless the JIT is available.
    pub fn new(
        module: &'a Module,
        compiler: &'a mut Compiler,
        thresholds: Thresholds,
    ) -> Option<Self> {
        Self::sampled(module, compiler, thresholds, None)
    }

    /// As [`new`](Self::new), with the machine code of a sampler if there is one.
    pub(crate) fn sampled(
        module: &'a Module,
        compiler: &'a mut Compiler,
        thresholds: Thresholds,
        sampler: Option<&'a jit::Sampler>,
    ) -> Option<Self> {
        let machine_code = sampler.map(|it| it.code().clone()).unwrap_or_default();
        Some(Self {
            heat: Heat::new(module.mir(), thresholds, compiler.has_deferred_optimising()),
            jit: jit::Jit::new(&machine_code)?,
            module,
            compiler,
            hot: None,
            loops: HashMap::new(),
            machine_code,
            sampler,
            hot_frames: 0,
        })
    }

    /// # Safety
    ///
    /// As for [`Instance::call`]. The instance must run nothing else afterwards, and nor must these tiers.
    pub unsafe fn run(&mut self, instance: &mut Instance, script: Script) -> Outcome<()> {
        instance.link(self.module)?;
        // SAFETY: the module is linked, and a script has no parameters and no results.
        unsafe {
            Vm::run_tiered(
                &mut instance.runtime,
                self.module.mir(),
                script.function,
                self,
            )
        }
    }

    /// The call trace of the run's failure, innermost first. Each tier numbers its sites in its own way.
    pub fn trace<'b>(&'b self, failure: &'b Failure) -> impl Iterator<Item = &'b SiteData> {
        (failure.trace().iter().enumerate()).flat_map(|(at, &(function, site))| {
            let hot = self.hot.as_ref().filter(|_| at < self.hot_frames);
            hot.unwrap_or(self.module.mir())[function].trace(site)
        })
    }

    /// The program whose functions and sites the machine code has.
    pub(crate) fn hot_program(&self) -> &Program {
        self.hot.as_ref().unwrap_or(self.module.mir())
    }

    /// The function that finishes a call, and its arguments.
    fn prepare(
        &mut self,
        runtime: &mut Runtime,
        call: &HotCall<'_>,
    ) -> Outcome<(FuncId, Vec<u64>)> {
        let cold = self.module.mir();
        let hot = match &mut self.hot {
            Some(hot) => hot,
            None => self.hot.insert(hot_version(cold, self.compiler, runtime)?),
        };
        let function = &cold[call.function];
        // SAFETY: it is asked only for parameters and for live locals, which have been assigned.
        let word_of = |local| unsafe { call.word(local) };
        let Place::Loop { label, .. } = call.place else {
            let params = function.local_ids().take(function.param_count);
            return Ok((call.function, params.map(word_of).collect()));
        };
        let key = (call.function, label);
        if let Some(Some(SharedRest { id, params })) = self.loops.get(&key) {
            return Ok((*id, params.iter().copied().map(word_of).collect()));
        }
        let _compiling = runtime.stop_flag().begin(Activity::Compiling);
        let is_first = !self.loops.contains_key(&key);
        let known = |local| is_first.then(|| word_of(local));
        let cut = || optimizer::rest_of_call(function, label, known);
        let (rest, params) = runtime.stop_flag().compile(cut)?;
        let id = FuncId(hot.functions.len() as u32);
        hot.functions.push(rest);
        self.compiler.optimize_deferred(hot, id.index())?;
        runtime.link(hot)?;
        let args = params.iter().copied().map(word_of).collect();
        self.loops
            .insert(key, (!is_first).then_some(SharedRest { id, params }));
        Ok((id, args))
    }
}

fn hot_version(cold: &Program, compiler: &mut Compiler, runtime: &mut Runtime) -> Outcome<Program> {
    let _compiling = runtime.stop_flag().begin(Activity::Compiling);
    let mut hot = cold.clone();
    compiler.optimize_deferred(&mut hot, 0)?;
    runtime.link(&hot)?;
    Ok(hot)
}

impl UpperTier for Tiers<'_> {
    fn allowance(&mut self, function: FuncId, place: Place, overdrawn: u64) -> Option<u32> {
        match place {
            Place::Loop { label, .. } if self.loops.contains_key(&(function, label)) => None,
            _ => self.heat.allowance(function, place, overdrawn),
        }
    }

    unsafe fn finish(
        &mut self,
        runtime: &mut Runtime,
        call: &HotCall<'_>,
        results: &mut [u64],
    ) -> Outcome<()> {
        let (function, args) = self.prepare(runtime, call)?;
        let hot = self.hot.as_ref().expect("it has just been prepared");
        // SAFETY: this JIT is given no other program, and the runtime has linked this one, which never
        // collects. The arguments are the call's own words.
        let outcome =
            unsafe { (self.jit).run(runtime, hot, &self.machine_code, function, &args, results) };
        self.sampler.inspect(|it| it.end_call());
        outcome.inspect_err(|failure| self.hot_frames = failure.trace().len())
    }
}
