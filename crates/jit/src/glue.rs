//! Small functions that stand between Rust and generated code.

use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use mir::Scalar;

use crate::machine::{WORD, script_signature, signature, type_of};
use crate::serve;

/// How the host calls one function.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) code: usize,
    /// Unless the function is a script, which [needs none](crate::machine::is_c_callable).
    pub(crate) trampoline: Option<usize>,
}

impl Entry {
    /// # Safety
    ///
    /// The state must be ready for a run on the present stack, and the words must fit.
    #[inline]
    pub(crate) unsafe fn call(self, args: &[u64], results: &mut [u64]) {
        type Trampoline = unsafe extern "C" fn(usize, *const u64, *mut u64);
        type Direct = unsafe extern "C" fn() -> u64;
        // SAFETY: the code was compiled with these signatures. Without a result, it leaves some
        // word in the register, which is ignored.
        unsafe {
            if let Some(trampoline) = self.trampoline {
                let trampoline = std::mem::transmute::<usize, Trampoline>(trampoline);
                return trampoline(self.code, args.as_ptr(), results.as_mut_ptr());
            }
            results.fill(std::mem::transmute::<usize, Direct>(self.code)());
        }
    }
}

/// Calls a function with words from one array, and puts its results in another.
pub(crate) fn trampoline(
    b: &mut FunctionBuilder<'_>,
    native: CallConv,
    params: &[Scalar],
    results: &[Scalar],
) {
    b.func.signature = signature(native, [WORD; 3], []);
    let pointers = begin(b);
    let flags = MemFlagsData::trusted();
    let load =
        |(index, &scalar): (i32, _)| b.ins().load(type_of(scalar), flags, pointers[1], 8 * index);
    let args: Vec<_> = (0..).zip(params).map(load).collect();
    let callee = b.import_signature(script_signature(native, params, results));
    let call = b.ins().call_indirect(callee, pointers[0], &args);
    for (index, result) in (0..).zip(b.inst_results(call).to_vec()) {
        b.ins().store(flags, result, pointers[2], 8 * index);
    }
    b.ins().return_(&[]);
}

/// Makes a request for its caller, and leaves every register as it was. So a path that is rarely
/// taken does not make the code around it keep its values in memory.
pub(crate) fn detour(b: &mut FunctionBuilder<'_>, native: CallConv, state: usize) {
    b.func.signature = signature(CallConv::PreserveAll, [WORD], []);
    let safepoint = begin(b)[0];
    let own_frame = b.ins().get_frame_pointer(WORD);
    let frame = b.ins().load(WORD, MemFlagsData::trusted(), own_frame, 0);
    let state = b.ins().iconst(WORD, state as i64);
    let request = b.ins().iconst(WORD, serve::request as *const () as i64);
    let callee = b.import_signature(signature(native, [WORD; 3], []));
    b.ins()
        .call_indirect(callee, request, &[state, safepoint, frame]);
    b.ins().return_(&[]);
}

/// Starts a function's first block, and returns its parameters.
pub(crate) fn begin(b: &mut FunctionBuilder<'_>) -> Vec<Value> {
    let block = b.create_block();
    b.append_block_params_for_function_params(block);
    b.switch_to_block(block);
    b.seal_block(block);
    b.block_params(block).to_vec()
}
