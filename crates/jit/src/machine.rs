//! The processor that we run on, as Cranelift sees it.

use cranelift_codegen::ir::{AbiParam, Signature, Type, types};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use mir::Scalar;

/// Whether the JIT can make code for this processor.
pub fn is_supported() -> bool {
    // Without SSE 4.1, rounding a float would be a call to the C library.
    #[cfg(target_arch = "x86_64")]
    return std::arch::is_x86_feature_detected!("sse4.1");
    #[cfg(not(target_arch = "x86_64"))]
    return true;
}

/// How hard Cranelift works on a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Full,
    /// No optimiser, and a register allocator whose time is linear in the code.
    Linear,
}

pub(crate) fn host_isa(effort: Effort, is_sampled: bool) -> Option<OwnedTargetIsa> {
    let (opt_level, regalloc_algorithm) = match effort {
        Effort::Full => ("speed", "backtracking"),
        Effort::Linear => ("none", "single_pass"),
    };
    let verify = if cfg!(debug_assertions) {
        "true"
    } else {
        "false"
    };
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", opt_level),
        ("regalloc_algorithm", regalloc_algorithm),
        ("enable_verifier", verify),
        // The collector and call traces follow the chain of frame pointers.
        ("preserve_frame_pointers", "true"),
        // It holds the address of the runtime's context.
        ("enable_pinned_reg", "true"),
        ("enable_multi_ret_implicit_sret", "true"),
        ("unwind_info", "false"),
        // A line table needs to know where the jumps lead.
        (
            "machine_code_cfg_info",
            if is_sampled { "true" } else { "false" },
        ),
        // Windows commits a stack one page at a time, in order.
        (
            "enable_probestack",
            if cfg!(windows) { "true" } else { "false" },
        ),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).ok()?;
    }
    let mut isa = cranelift_native::builder().ok()?;
    if cfg!(target_arch = "aarch64") {
        // Cranelift signs return addresses on macOS, and a signed one is not in our table of calls.
        isa.set("sign_return_address", "false").ok()?;
    }
    isa.finish(settings::Flags::new(flags)).ok()
}

/// Every word is 64 bits wide, an address included.
pub(crate) const WORD: Type = types::I64;

const MAX_POPPED_WORDS: usize = 8_000;

pub(crate) fn type_of(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Int | Scalar::Ref => WORD,
        Scalar::Float => types::F64,
    }
}

pub(crate) fn signature(
    convention: CallConv,
    params: impl IntoIterator<Item = Type>,
    results: impl IntoIterator<Item = Type>,
) -> Signature {
    Signature {
        params: params.into_iter().map(AbiParam::new).collect(),
        returns: results.into_iter().map(AbiParam::new).collect(),
        call_conv: convention,
    }
}

/// The signature of a MIR function. It depends only on the words, so that a caller needs no more.
pub(crate) fn script_signature(
    native: CallConv,
    params: &[Scalar],
    results: &[Scalar],
) -> Signature {
    // Cranelift's own convention returns more words in registers than C's does. But its callee pops
    // the arguments, and x86 has no instruction to return and pop more than 64 KiB.
    let convention = if params.len() > MAX_POPPED_WORDS {
        native
    } else {
        CallConv::Tail
    };
    let types = |scalars: &[Scalar]| {
        scalars
            .iter()
            .map(|&scalar| type_of(scalar))
            .collect::<Vec<_>>()
    };
    signature(convention, types(params), types(results))
}
