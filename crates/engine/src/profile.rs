//! Runs a whole program under a sampling profiler, and tells what it found in the terms of the source.
//!
//! This is the timer of [`runtime::profile`]. Each back end takes its own samples, and [`source`] puts
//! names and lines to them.

mod source;

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use runtime::profile::{PERIOD, Recorder, Tier};
use runtime::{Failure, Outcome};
use vm::Vm;

use self::source::Sources;
use crate::{Engine, Session, Stop, Thresholds, Tiers, Unit, jit};

/// Where the time of one run has gone.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    pub stacks: Vec<ProfiledStack>,
    /// All that the compiler did after checking the program, before the run and during it.
    pub compiling: Duration,
    pub sample_count: usize,
}

/// Calls that were active together, and for how long.
#[derive(Debug, Clone)]
pub struct ProfiledStack {
    /// Outermost first, inlined or not. A recursion has each of its lines only once. There are none for
    /// the time after the last sample.
    pub calls: Vec<ProfiledCall>,
    pub running: Duration,
    /// The time of the collections that the innermost call has set off.
    pub collecting: Duration,
}

#[derive(Debug, Clone)]
pub struct ProfiledCall {
    pub function: Arc<ProfiledFunction>,
    /// None in the library.
    pub line: Option<Arc<ProfiledLine>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProfiledFunction {
    /// Empty for the top level of a file.
    pub name: String,
    /// Where it is defined, as in `main.eld:3`. None in the library.
    pub place: Option<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProfiledLine {
    pub file: String,
    pub number: usize,
    /// Its start, without the indentation.
    pub text: String,
}

impl Session {
    /// As [`run_program`](Self::run_program). There is a profile however the run ends, if it has begun.
    pub fn profile_program(self, unit: &Unit) -> (Result<(), Stop>, Option<Profile>) {
        let this = &mut *ManuallyDrop::new(self);
        let engine = match jit::Sampler::IS_SUPPORTED {
            true => this.engine(),
            false => Engine::Vm,
        };
        let start = Instant::now();
        let script = match this.compile_program(unit, engine) {
            Ok(script) => script,
            Err(stop) => return (Err(stop), None),
        };
        let building = start.elapsed();

        let (module, instance) = (&this.module, &mut this.instance);
        let limits = instance.runtime.limits();
        let recorder = Arc::new(Recorder::new(instance.runtime.stop_flag()));
        let sampler = (engine != Engine::Vm).then(|| jit::Sampler::new(recorder.clone(), limits));
        let sampler = sampler.as_ref();
        let (mut jit, mut tiers) = (None, None);
        match engine {
            Engine::Vm => {}
            Engine::Jit => jit = sampler.and_then(|it| jit::Jit::new(it.code())),
            Engine::Auto => {
                tiers = Tiers::sampled(module, &mut this.compiler, Thresholds::default(), sampler);
            }
        }
        let mut last_tick = Instant::now();
        let outcome = with_timer(&recorder, sampler, &mut last_tick, || {
            instance.link(module)?;
            let (runtime, mir, script) = (&mut instance.runtime, module.mir(), script.function);
            let (Some(jit), Some(sampler)) = (&mut jit, sampler) else {
                let tier = tiers.as_mut().map(|it| it as _);
                // SAFETY: it is the module's only script, which is linked, and nothing runs after it.
                return unsafe { Vm::run_sampled(runtime, mir, script, tier, recorder.clone()) };
            };
            // SAFETY: as above.
            let outcome = unsafe { jit.call(runtime, mir, sampler.code(), script, &[], &mut []) };
            sampler.end_call();
            outcome
        });

        let recording = recorder.finish(last_tick.elapsed());
        let program_of = |tier| match (tier, &tiers) {
            (Tier::Jit, Some(tiers)) => tiers.hot_program(),
            _ => module.mir(),
        };
        let mut profile = Sources::new(this.program.hir(), &program_of).profile(recording);
        profile.compiling += building;
        let origin = unit.module();
        let outcome = outcome.map_err(|failure| match &tiers {
            Some(it) => {
                Stop::explain_trace(&this.program, it.trace(&failure), limits, origin, &failure).0
            }
            None => Stop::explain(&this.program, module, limits, origin, &failure).0,
        });
        (outcome, Some(profile))
    }
}

/// Ticks on another thread for as long as `run` lasts on this one.
fn with_timer(
    recorder: &Recorder,
    sampler: Option<&jit::Sampler>,
    last_tick: &mut Instant,
    run: impl FnOnce() -> Outcome<()>,
) -> Outcome<()> {
    thread::scope(|scope| {
        let (_is_running, has_ended) = mpsc::channel::<()>();
        let keep_time = move || {
            while has_ended.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                let elapsed = last_tick.elapsed();
                *last_tick += elapsed;
                recorder.tick(elapsed);
                // SAFETY: the sampler's thread outlives the scope.
                sampler.inspect(|it| unsafe { it.sample() });
            }
        };
        let timer = thread::Builder::new().name("eldiro-profiler".into());
        timer.spawn_scoped(scope, keep_time).map_err(|error| {
            Failure::message(format!("cannot start the profiler's timer: {error}"))
        })?;
        match sampler {
            Some(sampler) => sampler.listen(run),
            None => run(),
        }
    })
}
