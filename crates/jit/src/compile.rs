//! Compiles functions one at a time, and keeps what it takes to call them.

use std::ptr;

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::ExternalName;
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::{CompiledCode, Context, FinalizedRelocTarget};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use mir::{FuncId, Program, Scalar};
use runtime::{Failure, Outcome, Runtime, StopFlag, Worker};
use rustc_hash::FxHashMap;

use crate::State;
use crate::glue::{self, Entry};
use crate::machine::{Effort, host_isa, is_c_callable};
use crate::memory::CodeMemory;
use crate::plan::Plan;
use crate::safepoint::Safepoints;
use crate::translate::{self, Surroundings, Symbol, Translation};

/// Cranelift cannot be stopped, so it gets a function with more instructions on another thread.
const MAX_QUICK_INSTRUCTIONS: usize = 3_000;

#[derive(Default)]
pub(crate) struct Code {
    /// The start of `addresses`, where generated code can find it.
    pub(crate) table: usize,
    /// For each function, its code, or zero.
    addresses: Vec<usize>,
    entries: Vec<Option<Entry>>,
    trampolines: FxHashMap<(Vec<Scalar>, Vec<Scalar>), usize>,
    detour: Option<usize>,
    pub(crate) safepoints: Safepoints,
    largest_frame: usize,
    bound_to: Addresses,
    memory: CodeMemory,
    compiler: Compiler,
}

/// What the code holds as constants.
#[derive(Default, Clone, Copy, PartialEq)]
struct Addresses {
    state: usize,
    runtime: usize,
    poll_flag: usize,
    counts_polls: bool,
}

/// Cranelift, with the buffers that it reuses from one function to the next.
#[derive(Default)]
struct Compiler {
    isas: [Option<OwnedTargetIsa>; 2],
    /// A compilation that fails leaves them half used, and does not put them back.
    buffers: Option<(Box<Context>, FunctionBuilderContext)>,
    wants_listing: bool,
}

impl Code {
    /// Makes room for the program's new functions, and forgets all code if the runtime has moved.
    #[inline]
    pub(crate) fn prepare(&mut self, state: *mut State, runtime: &mut Runtime, program: &Program) {
        let bound_to = Addresses {
            state: state as usize,
            poll_flag: runtime.poll_flag().as_ptr() as usize,
            counts_polls: runtime.counts_polls(),
            runtime: ptr::from_mut(runtime) as usize,
        };
        if self.bound_to != bound_to {
            *self = Self {
                bound_to,
                ..Self::default()
            };
        }
        if self.addresses.len() < program.functions.len() {
            self.addresses.resize(program.functions.len(), 0);
            self.entries.resize(program.functions.len(), None);
            self.table = self.addresses.as_ptr() as usize;
        }
    }

    #[inline]
    pub(crate) fn largest_frame(&self) -> usize {
        self.largest_frame
    }

    #[inline]
    pub(crate) fn entry(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        id: FuncId,
    ) -> Outcome<Entry> {
        match self.entries[id.index()] {
            Some(entry) => Ok(entry),
            None => self.new_entry(runtime, program, id),
        }
    }

    fn new_entry(&mut self, runtime: &Runtime, program: &Program, id: FuncId) -> Outcome<Entry> {
        let params: Vec<_> = program[id]
            .params()
            .iter()
            .map(|param| param.scalar)
            .collect();
        let results = &program[id].results;
        // An entry that is seldom called is a script. That never calls itself, so its frame is
        // known to be the outermost without a trampoline.
        let trampoline = match program[id].is_seldom_called && is_c_callable(&params, results) {
            true => None,
            false => Some(self.trampoline(runtime, (params, results.clone()))?),
        };
        let entry = Entry {
            code: self.function(runtime, program, id)?,
            trampoline,
        };
        Ok(*self.entries[id.index()].insert(entry))
    }

    fn trampoline(
        &mut self,
        runtime: &Runtime,
        words: (Vec<Scalar>, Vec<Scalar>),
    ) -> Outcome<usize> {
        if let Some(&address) = self.trampolines.get(&words) {
            return Ok(address);
        }
        let (address, compiled) = self.glue(runtime, |b, native| {
            glue::trampoline(b, native, &words.0, &words.1)
        })?;
        let calls = compiled.buffer.call_sites();
        let returns = calls.map(|call| address + call.ret_addr as usize);
        self.safepoints.trampoline_returns.extend(returns);
        self.trampolines.insert(words, address);
        Ok(address)
    }

    fn detour(&mut self, runtime: &Runtime) -> Outcome<usize> {
        let state = self.bound_to.state;
        let address = match self.detour {
            Some(address) => address,
            None => {
                self.glue(runtime, |b, native| glue::detour(b, native, state))?
                    .0
            }
        };
        Ok(*self.detour.insert(address))
    }

    fn glue(
        &mut self,
        runtime: &Runtime,
        build: impl FnOnce(&mut FunctionBuilder<'_>, CallConv),
    ) -> Outcome<(usize, CompiledCode)> {
        let ((), compiled) = self
            .compiler
            .compile(runtime.stop_flag(), Effort::Full, build)?;
        let address = self.memory.add(compiled.code_buffer()).map_err(refused)?;
        Ok((address, compiled))
    }

    /// The address of a function's code, which is compiled if there is none yet.
    pub(crate) fn function(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        id: FuncId,
    ) -> Outcome<usize> {
        if self.addresses[id.index()] != 0 {
            return Ok(self.addresses[id.index()]);
        }
        let (translation, compiled) = self.translate(runtime, program, id)?;
        let address = self
            .memory
            .add(&link(&compiled, &translation.callees)?)
            .map_err(refused)?;
        self.add_safepoints(translation, &compiled, address);
        self.addresses[id.index()] = address;
        Ok(address)
    }

    /// Compiles a function without installing it, and keeps Cranelift's listing.
    pub(crate) fn list(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        id: FuncId,
    ) -> Outcome<(Translation, CompiledCode)> {
        self.compiler.wants_listing = true;
        self.translate(runtime, program, id)
    }

    fn translate(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        id: FuncId,
    ) -> Outcome<(Translation, CompiledCode)> {
        let flag = runtime.stop_flag();
        let plan = flag.compile(|| Plan::new(&program[id]))?;
        let detour = plan
            .wants_detour()
            .then(|| self.detour(runtime))
            .transpose()?;
        let surroundings = Surroundings {
            runtime,
            program,
            state_address: self.bound_to.state,
            runtime_address: self.bound_to.runtime,
            detour,
            compiled: &self.addresses,
            first_safepoint: self.safepoints.all.len(),
        };
        self.compiler.compile(flag, plan.effort, |b, native| {
            translate::function(b, native, &surroundings, &plan, id)
        })
    }

    fn add_safepoints(
        &mut self,
        translation: Translation,
        compiled: &CompiledCode,
        address: usize,
    ) {
        let layout = compiled
            .buffer
            .frame_layout()
            .expect("a compiled function has a frame");
        let words_below = layout.frame_to_fp_offset - layout.stackslots[translation.words].offset;
        self.largest_frame = self.largest_frame.max(layout.frame_to_fp_offset as usize);
        let first = self.safepoints.all.len() as u32;
        for mut safepoint in translation.safepoints {
            safepoint.shape.words_below = words_below;
            self.safepoints.all.push(safepoint);
        }
        // Only calls between functions have a source location, which is their safepoint's number.
        let locations = compiled.buffer.get_srclocs_sorted();
        for call in compiled.buffer.call_sites() {
            let found = locations.get(locations.partition_point(|it| it.end < call.ret_addr));
            if let Some(location) =
                found.filter(|it| it.start < call.ret_addr && !it.loc.is_default())
            {
                let return_address = address + call.ret_addr as usize;
                self.safepoints
                    .by_return_address
                    .insert(return_address, first + location.loc.bits());
            }
        }
    }
}

impl Compiler {
    fn compile<T>(
        &mut self,
        flag: &StopFlag,
        effort: Effort,
        build: impl FnOnce(&mut FunctionBuilder<'_>, CallConv) -> T,
    ) -> Outcome<(T, CompiledCode)> {
        let isa = match &mut self.isas[effort as usize] {
            Some(isa) => isa,
            empty => empty.insert(host_isa(effort).ok_or_else(|| refused("unknown processor"))?),
        };
        let new_buffers = || (Box::new(Context::new()), FunctionBuilderContext::new());
        let (mut context, mut builder_context) = self.buffers.take().unwrap_or_else(new_buffers);
        context.clear();
        context.set_disasm(self.wants_listing);
        let built = flag.compile(|| {
            let mut builder = FunctionBuilder::new(&mut context.func, &mut builder_context);
            let built = build(&mut builder, isa.default_call_conv());
            builder.finalize(isa.frontend_config());
            built
        })?;

        let is_quick = context.func.dfg.num_insts() <= MAX_QUICK_INSTRUCTIONS;
        let isa = isa.clone();
        let generate = move || match context.compile(&*isa, &mut ControlPlane::default()) {
            Ok(_) => Ok(context),
            Err(error) => Err(refused(format!("{:?}", error.inner))),
        };
        let mut context = match is_quick {
            true => flag.compile(generate)??,
            false => Worker::default().run(|| flag.poll_compiling(), |_| generate())??,
        };
        let compiled = context.take_compiled_code().expect("it was just compiled");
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
