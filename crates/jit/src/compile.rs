//! Compiles functions one at a time, and keeps what it takes to call them.

use std::collections::hash_map;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::ExternalName;
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::{CompiledCode, Context, FinalizedRelocTarget};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use mir::{FuncId, Function, Program, Scalar};
use runtime::profile::Activity;
use runtime::{Budget, Failure, Outcome, StopFlag, on_worker};
use rustc_hash::FxHashMap;

use crate::glue::{self, Entry};
use crate::machine::{Effort, host_isa};
use crate::memory::CodeMemory;
use crate::plan::Plan;
use crate::profile::{LineTable, SourcePlace, compile_keeping_locations};
use crate::safepoint::{Caller, Safepoints};
use crate::translate::{self, Surroundings, Symbol, Translation};

/// Cranelift cannot be stopped, so it gets a function with more instructions on another thread.
const MAX_QUICK_INSTRUCTIONS: usize = 3_000;

/// The parameters and the results of a function, which are all that its trampoline depends on.
type Words = (Vec<Scalar>, Vec<Scalar>);

/// Compiling a trampoline is a tenth of the cost of a small program, so programs copy them from here.
static TRAMPOLINES: LazyLock<Mutex<FxHashMap<Words, CompiledCode>>> = LazyLock::new(Mutex::default);

/// The machine code of one program. Each function is compiled by the first call that needs it, on
/// any thread, and never changes afterwards. Dropping it frees the code.
#[derive(Default)]
pub struct Code {
    counts_polls: bool,
    /// Such code is only read, and never runs.
    is_for_listing: bool,
    /// Only code that is sampled has one.
    pub(crate) lines: Option<LineTable>,
    is_available: OnceLock<bool>,
    pub(crate) safepoints: Arc<Safepoints>,
    largest_frame: AtomicUsize,
    /// Running code takes this lock only to bind a function.
    installed: Mutex<Installed>,
}

/// The code that is in memory, and the means to add more.
#[derive(Default)]
struct Installed {
    /// For each function, its code, or zero.
    addresses: Vec<usize>,
    trampolines: FxHashMap<Words, usize>,
    slow_path_stub: Option<usize>,
    barrier_stub: Option<usize>,
    memory: CodeMemory,
    compiler: Compiler,
}

/// Cranelift, with the buffers that it reuses from one function to the next.
#[derive(Default)]
struct Compiler {
    is_sampled: bool,
    isas: [Option<OwnedTargetIsa>; 2],
    /// A compilation that fails leaves them half used, and does not put them back.
    buffers: Option<(Box<Context>, FunctionBuilderContext)>,
}

impl Code {
    /// Code that asks Rust at every poll, so that a test can force a stop at any of them.
    pub fn counting_polls() -> Self {
        Self {
            counts_polls: true,
            ..Self::default()
        }
    }

    /// Code for a [`Sampler`](crate::Sampler).
    pub(crate) fn sampled() -> Self {
        let code = Self {
            lines: Some(LineTable::default()),
            ..Self::default()
        };
        code.lock().compiler.is_sampled = true;
        code
    }

    /// Notes one more runner of the code, for as long as the result is kept. There is none unless
    /// the JIT was [available](crate::is_available) when the first was asked for.
    pub(crate) fn add_user(&self) -> Option<Arc<()>> {
        let is_available = *self.is_available.get_or_init(crate::is_available);
        is_available.then(|| self.lock().memory.add_user())
    }

    /// The bytes in the largest frame so far. It covers each function whose address this thread has
    /// been given, and all that such a function calls directly.
    #[inline]
    pub(crate) fn largest_frame(&self) -> usize {
        self.largest_frame.load(Relaxed)
    }

    /// How the host calls a function. Inlined, it would put the compiler's frame into every call.
    #[cold]
    #[inline(never)]
    pub(crate) fn entry(&self, flag: &StopFlag, program: &Program, id: FuncId) -> Outcome<Entry> {
        let _compiling = flag.begin(Activity::Compiling);
        Ok(Entry {
            trampoline: self.trampoline(flag, &program[id])?,
            code: self.function(flag, program, id)?,
        })
    }

    fn trampoline(&self, flag: &StopFlag, function: &Function) -> Outcome<usize> {
        let params = function.params().iter().map(|param| param.scalar);
        let words = (params.collect(), function.results.clone());
        let mut installed = self.lock();
        if let Some(&address) = installed.trampolines.get(&words) {
            return Ok(address);
        }
        let mut compiled = TRAMPOLINES.lock().unwrap_or_else(PoisonError::into_inner);
        let compiled = match compiled.entry(words.clone()) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(new) => {
                // A short script would otherwise start Cranelift's optimiser for this alone.
                let effort = match function.is_seldom_called {
                    true => Effort::Linear,
                    false => Effort::Full,
                };
                let ((), compiled) = installed.compiler.compile(flag, effort, |b, native| {
                    glue::trampoline(b, native, &words.0, &words.1)
                })?;
                new.insert(compiled)
            }
        };
        let address = installed
            .memory
            .add(compiled.code_buffer())
            .map_err(refused)?;
        let calls = compiled.buffer.call_sites();
        let returns = calls.map(|call| (address + call.ret_addr as usize, Caller::Host));
        self.safepoints.add_callers(returns);
        installed.trampolines.insert(words, address);
        Ok(address)
    }

    /// The address of a function's code, which is compiled if there is none yet.
    pub(crate) fn function(
        &self,
        flag: &StopFlag,
        program: &Program,
        id: FuncId,
    ) -> Outcome<usize> {
        let mut installed = self.lock();
        if let Some(&address @ 1..) = installed.addresses.get(id.index()) {
            return Ok(address);
        }
        let _compiling = flag.begin(Activity::Compiling);
        let (translation, compiled) = self.translate(&mut installed, flag, program, id)?;
        let linked = link(&compiled, &translation.callees)?;
        let address = installed.memory.add(&linked).map_err(refused)?;
        if let Some(lines) = &self.lines {
            lines.add(id, &translation.safepoints, &compiled, address);
        }
        self.add_safepoints(translation, &compiled, address);
        installed.addresses[id.index()] = address;
        Ok(address)
    }

    /// Compiles a function as if it were the first, and notes where each instruction came from.
    pub(crate) fn list(program: &Program, id: FuncId) -> Outcome<(Translation, CompiledCode)> {
        let code = Self {
            is_for_listing: true,
            ..Self::default()
        };
        let mut installed = code.lock();
        code.translate(&mut installed, &StopFlag::default(), program, id)
    }

    fn translate(
        &self,
        installed: &mut Installed,
        flag: &StopFlag,
        program: &Program,
        id: FuncId,
    ) -> Outcome<(Translation, CompiledCode)> {
        // The program may be an earlier version of one that has been seen.
        let count = program.functions.len().max(installed.addresses.len());
        installed.addresses.resize(count, 0);
        let max_memory = flag.limits().compiling.memory.unwrap_or(usize::MAX);
        let plan = flag.compile(|| Plan::new(&program[id], max_memory))?;
        if plan.wants_slow_path_stub() && installed.slow_path_stub.is_none() {
            installed.slow_path_stub = Some(installed.add_stub(flag, glue::slow_path_stub)?);
        }
        if plan.wants_barrier_stub() && installed.barrier_stub.is_none() {
            installed.barrier_stub = Some(installed.add_stub(flag, glue::barrier_stub)?);
        }
        let surroundings = Surroundings {
            program,
            counts_polls: self.counts_polls,
            is_for_listing: self.is_for_listing,
            is_sampled: self.lines.is_some(),
            slow_path_stub: (installed.slow_path_stub).filter(|_| plan.wants_slow_path_stub()),
            barrier_stub: installed.barrier_stub.filter(|_| plan.wants_barrier_stub()),
            compiled: &installed.addresses,
            first_safepoint: self.safepoints.all.count(),
        };
        installed.compiler.compile(flag, plan.effort, |b, native| {
            translate::function(b, native, &surroundings, &plan, id)
        })
    }

    /// The lock must be held since the translation began, so that the numbers are those it assumed.
    fn add_safepoints(&self, translation: Translation, compiled: &CompiledCode, address: usize) {
        let layout = compiled.buffer.frame_layout();
        let layout = layout.expect("a compiled function has a frame");
        let words_below = layout.frame_to_fp_offset - layout.stackslots[translation.words].offset;
        (self.largest_frame).fetch_max(layout.frame_to_fp_offset as usize, Relaxed);
        let first = self.safepoints.all.count() as u32;
        for mut safepoint in translation.safepoints {
            safepoint.shape.words_below = words_below;
            self.safepoints.all.push(safepoint);
        }
        let locations = compiled.buffer.get_srclocs_sorted();
        let calls = compiled.buffer.call_sites().filter_map(|call| {
            let location = locations.get(locations.partition_point(|it| it.end < call.ret_addr))?;
            let SourcePlace::Call(safepoint) = SourcePlace::decode(location.loc)? else {
                return None;
            };
            let caller = Caller::Safepoint(first + safepoint);
            (location.start < call.ret_addr).then_some((address + call.ret_addr as usize, caller))
        });
        self.safepoints.add_callers(calls);
    }

    /// A failed compilation leaves nothing half done, so neither does one that panics.
    fn lock(&self) -> MutexGuard<'_, Installed> {
        self.installed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Installed {
    fn add_stub(
        &mut self,
        flag: &StopFlag,
        build: fn(&mut FunctionBuilder<'_>, CallConv, bool),
    ) -> Outcome<usize> {
        let is_sampled = self.compiler.is_sampled;
        let build = |b: &mut FunctionBuilder<'_>, native| build(b, native, is_sampled);
        let ((), compiled) = self.compiler.compile(flag, Effort::Full, build)?;
        self.memory.add(compiled.code_buffer()).map_err(refused)
    }
}

impl Compiler {
    fn compile<T>(
        &mut self,
        flag: &StopFlag,
        effort: Effort,
        build: impl FnOnce(&mut FunctionBuilder<'_>, CallConv) -> T,
    ) -> Outcome<(T, CompiledCode)> {
        let is_sampled = self.is_sampled;
        let isa = match &mut self.isas[effort as usize] {
            Some(isa) => isa,
            empty => empty
                .insert(host_isa(effort, is_sampled).ok_or_else(|| refused("unknown processor"))?),
        };
        let new_buffers = || (Box::new(Context::new()), FunctionBuilderContext::new());
        let (mut context, mut builder_context) = self.buffers.take().unwrap_or_else(new_buffers);
        context.clear();
        let budget = Budget::new(flag);
        let built = budget.compile(|| {
            let mut builder = FunctionBuilder::new(&mut context.func, &mut builder_context);
            let built = build(&mut builder, isa.default_call_conv());
            builder.finalize(isa.frontend_config());
            built
        })?;

        let is_quick = context.func.dfg.num_insts() <= MAX_QUICK_INSTRUCTIONS;
        let isa = isa.clone();
        let generate = move || {
            let compiled = match is_sampled {
                true => compile_keeping_locations(&mut context, &*isa),
                false => (context.compile_stencil(&*isa, &mut ControlPlane::default()))
                    .map(|code| code.apply_params(&context.func.params)),
            };
            (compiled.map(|code| (context, code))).map_err(|error| refused(format!("{error:?}")))
        };
        let (context, compiled) = match is_quick {
            true => budget.compile(generate)??,
            false => on_worker(|| budget.poll(), |_| generate())??,
        };
        // Buffers that a huge function has stretched would slow every later one.
        if effort == Effort::Full {
            self.buffers = Some((context, builder_context));
        }
        Ok((built, compiled))
    }
}

/// Fills in the addresses of calls. Only those of a function to itself are relative.
fn link(compiled: &CompiledCode, callees: &[(usize, Symbol)]) -> Outcome<Vec<u8>> {
    let mut code = compiled.code_buffer().to_vec();
    for reloc in compiled.buffer.relocs() {
        let field = &mut code[reloc.offset as usize..];
        let to_start = reloc.addend - i64::from(reloc.offset);
        let (bits, len) = match (reloc.kind, &reloc.target) {
            (Reloc::Abs8, FinalizedRelocTarget::ExternalName(ExternalName::User(name))) => {
                (callees[name.as_u32() as usize].0 as i64, 8)
            }
            (Reloc::X86CallPCRel4, _) => (to_start, 4),
            (Reloc::Arm64Call, _) if to_start >= -(1 << 27) => (to_start >> 2 & 0x03ff_ffff, 4),
            (kind, _) => return Err(refused(kind)),
        };
        for (byte, bits) in field[..len].iter_mut().zip(bits.to_le_bytes()) {
            *byte |= bits;
        }
    }
    Ok(code)
}

fn refused(cause: impl std::fmt::Display) -> Failure {
    Failure::message(format!(
        "cannot make machine code ({cause}); the VM may still run this program"
    ))
}
