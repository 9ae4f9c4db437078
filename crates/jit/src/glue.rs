//! Small functions that stand between Rust and generated code.

use std::mem::offset_of;

use cranelift_codegen::ir::{Inst, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use mir::Scalar;
use runtime::abi::{self, Context};

use crate::machine::{WORD, script_signature, signature, type_of};
use crate::serve;

/// How the host calls one function.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub(crate) code: usize,
    pub(crate) trampoline: usize,
}

impl Entry {
    /// # Safety
    ///
    /// The context must be ready for a run on the present stack, and the words must fit.
    #[inline]
    pub(crate) unsafe fn call(self, context: &Context, args: *const u64, results: *mut u64) {
        type Trampoline = unsafe extern "C" fn(usize, *const u64, *mut u64, *const Context);
        // SAFETY: the trampoline was compiled with this signature.
        unsafe {
            let trampoline = std::mem::transmute::<usize, Trampoline>(self.trampoline);
            trampoline(self.code, args, results, context);
        }
    }
}

/// Puts the context in the pinned register, calls a function with words from one array, and puts
/// its results in another.
pub(crate) fn trampoline(
    b: &mut FunctionBuilder<'_>,
    native: CallConv,
    params: &[Scalar],
    results: &[Scalar],
) {
    b.func.signature = signature(native, [WORD; 4], []);
    let pointers = begin(b);
    // To Rust the register is an ordinary one that a callee must preserve.
    let saved = b.ins().get_pinned_reg(WORD);
    b.ins().set_pinned_reg(pointers[3]);
    let flags = MemFlagsData::trusted();
    let load =
        |(index, &scalar): (i32, _)| b.ins().load(type_of(scalar), flags, pointers[1], 8 * index);
    let args: Vec<_> = (0..).zip(params).map(load).collect();
    let callee = b.import_signature(script_signature(native, params, results));
    let call = b.ins().call_indirect(callee, pointers[0], &args);
    for (index, result) in (0..).zip(b.inst_results(call).to_vec()) {
        b.ins().store(flags, result, pointers[2], 8 * index);
    }
    b.ins().set_pinned_reg(saved);
    b.ins().return_(&[]);
}

/// Makes a request for its caller, and leaves every register as it was. So a path that is rarely
/// taken does not make the code around it keep its values in memory.
pub(crate) fn slow_path_stub(b: &mut FunctionBuilder<'_>, native: CallConv, is_sampled: bool) {
    b.func.signature = signature(CallConv::PreserveAll, [WORD], []);
    let safepoint = begin(b)[0];
    let own_frame = b.ins().get_frame_pointer(WORD);
    let frame = b.ins().load(WORD, MemFlagsData::trusted(), own_frame, 0);
    let context = b.ins().get_pinned_reg(WORD);
    let request = b
        .ins()
        .iconst(WORD, serve::Entries::new(is_sampled).request as i64);
    let callee = b.import_signature(signature(native, [WORD; 3], []));
    b.ins()
        .call_indirect(callee, request, &[context, safepoint, frame]);
    b.ins().return_(&[]);
}

/// Calls the write barrier with an object and a value, and likewise leaves every register as it was.
pub(crate) fn barrier_stub(b: &mut FunctionBuilder<'_>, native: CallConv, is_sampled: bool) {
    b.func.signature = signature(CallConv::PreserveAll, [WORD; 2], []);
    let words = begin(b);
    let (context, offset) = (b.ins().get_pinned_reg(WORD), offset_of!(Context, runtime));
    let runtime = (b.ins()).load(WORD, MemFlagsData::trusted(), context, offset as i32);
    let barrier = b.ins().iconst(WORD, abi::write_barrier as *const () as i64);
    let callee = b.import_signature(signature(native, [WORD; 3], []));
    let args = [runtime, words[0], words[1]];
    let call = |b: &mut FunctionBuilder<'_>| b.ins().call_indirect(callee, barrier, &args);
    if is_sampled {
        // The stub has no safepoint, but its frame leads to its caller.
        let none = b.ins().iconst(WORD, i64::from(u32::MAX));
        with_exit_frame(b, none, call);
    } else {
        call(b);
    }
    b.ins().return_(&[]);
}

/// Leaves the frame and a safepoint's number where a [`Sampler`](crate::Sampler) finds them during a call.
pub(crate) fn with_exit_frame(
    b: &mut FunctionBuilder<'_>,
    safepoint: Value,
    call: impl FnOnce(&mut FunctionBuilder<'_>) -> Inst,
) -> Inst {
    let set = |b: &mut FunctionBuilder<'_>, offset: usize, value| {
        let context = b.ins().get_pinned_reg(WORD);
        (b.ins()).store(MemFlagsData::trusted(), value, context, offset as i32);
    };
    set(b, offset_of!(Context, exit_safepoint), safepoint);
    let frame = b.ins().get_frame_pointer(WORD);
    set(b, offset_of!(Context, exit_frame), frame);
    let call = call(b);
    let none = b.ins().iconst(WORD, 0);
    set(b, offset_of!(Context, exit_frame), none);
    call
}

/// Starts a function's first block, and returns its parameters.
pub(crate) fn begin(b: &mut FunctionBuilder<'_>) -> Vec<Value> {
    let block = b.create_block();
    b.append_block_params_for_function_params(block);
    b.switch_to_block(block);
    b.seal_block(block);
    b.block_params(block).to_vec()
}
