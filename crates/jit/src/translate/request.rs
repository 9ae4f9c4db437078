//! Safepoints: requests to Rust, failures, and the checks of the stack and the poll flag.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Inst, InstBuilder, MemFlagsData, TrapCode, Value, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;
use mir::{NativeId, Site};
use runtime::abi::Context;

use super::{Region, Symbol, Translator};
use crate::machine::{WORD, signature};
use crate::safepoint::{Fault, FrameShape, Request, Safepoint};
use crate::{glue, serve};

/// Ends a block that control never leaves.
pub(super) const NEVER_REACHED: TrapCode = TrapCode::unwrap_user(1);

impl Translator<'_, '_> {
    /// Stores the operands and the live references, and returns the safepoint's number within the
    /// function.
    pub(super) fn safepoint(&mut self, request: Request, operands: &[Value]) -> usize {
        let scratch = self.plan.word_count;
        for (word, &operand) in (scratch..).zip(operands) {
            self.store_word(word, operand);
        }
        let may_collect = !matches!(
            request,
            Request::Bind | Request::Enter | Request::Poll | Request::Fail(_)
        );
        let live_refs = self.live_refs;
        let mut free_word = scratch + operands.len() as u32;
        let root = |&local: &mir::Local| {
            self.plan.words[local.index()].unwrap_or_else(|| {
                let value = self.local(local);
                self.store_word(free_word, value);
                free_word += 1;
                free_word - 1
            })
        };
        let roots = if may_collect {
            live_refs.iter().map(root).collect()
        } else {
            Box::default()
        };
        self.add_safepoint(request, roots)
    }

    fn add_safepoint(&mut self, request: Request, roots: Box<[u32]>) -> usize {
        let shape = FrameShape {
            function: self.id,
            // Known only when the function is compiled.
            words_below: 0,
            constant_roots: self.plan.constant_roots,
            scratch: self.plan.word_count,
        };
        self.output.safepoints.push(Safepoint {
            request,
            site: self.site,
            roots,
            shape,
        });
        self.output.safepoints.len() - 1
    }

    /// Makes a safepoint, and has `leave` hand its number to Rust.
    fn with_safepoint(
        &mut self,
        request: Request,
        operands: &[Value],
        leave: impl FnOnce(&mut Self, Value),
    ) {
        let index = self.safepoint(request, operands);
        let number = (self.outside.first_safepoint + index) as i64;
        let purpose = |this: &Self| this.purpose(&this.output.safepoints[index].request);
        self.noted(purpose, |this| {
            let number = this.b.ins().iconst(WORD, number);
            leave(this, number);
        });
    }

    pub(super) fn request(&mut self, request: Request, operands: &[Value]) {
        let native = match request {
            Request::Native {
                id,
                arg_count,
                result_count,
            } => Some((id, arg_count, result_count)),
            _ => None,
        };
        let entries = serve::Entries::new(self.outside.is_sampled);
        self.with_safepoint(request, operands, |this, number| {
            match (native, this.outside.slow_path_stub) {
                (Some((id, args, results)), _) if this.outside.program[id].native.is_none() => {
                    let first_scratch = 8 * this.plan.word_count as i32;
                    let scratch = this
                        .b
                        .ins()
                        .stack_addr(WORD, this.output.words, first_scratch);
                    let counts = i64::from(args) << 32 | i64::from(results);
                    let more = [scratch, this.int(id.0.into()), this.int(counts)];
                    this.call_rust(serve::host as *const (), "host", number, &more);
                }
                (Some(_), _) => this.call_rust(entries.native, "native", number, &[]),
                (None, None) => this.call_rust(entries.request, "request", number, &[]),
                (None, Some(stub)) => {
                    let signature = || signature(CallConv::PreserveAll, [WORD], []);
                    let stub = this.callee(stub, Symbol::Named("slow path"), signature);
                    this.b.ins().call(stub, &[number]);
                }
            }
        });
    }

    /// Writes a call of Rust that is no request, such as that of a native's shortcut or a float function.
    pub(super) fn leave_code(
        &mut self,
        native: Option<NativeId>,
        call: impl FnOnce(&mut FunctionBuilder<'_>) -> Inst,
    ) -> Inst {
        if !self.outside.is_sampled {
            return call(self.b);
        }
        // Nothing stops at this safepoint. It only tells a sample whose call this is.
        let request = native.map_or(Request::None, |id| Request::Native {
            id,
            arg_count: 0,
            result_count: 0,
        });
        let number = self.outside.first_safepoint + self.add_safepoint(request, Box::default());
        let number = self.int(number as i64);
        glue::with_exit_frame(self.b, number, call)
    }

    pub(super) fn request_word(&mut self, request: Request, operands: &[Value]) -> Value {
        self.request(request, operands);
        self.scratch(0, WORD)
    }

    pub(super) fn scratch(&mut self, index: u32, ty: types::Type) -> Value {
        let word = self.plan.word_count + index;
        self.word_count = self.word_count.max(word + 1);
        self.load_word(word, ty)
    }

    fn call_rust(
        &mut self,
        function: *const (),
        name: &'static str,
        safepoint: Value,
        more: &[Value],
    ) {
        let native = self.native;
        let function = self.callee(function as usize, Symbol::Named(name), || {
            signature(native, vec![WORD; 3 + more.len()], [])
        });
        let args = [
            self.context(),
            safepoint,
            self.b.ins().get_frame_pointer(WORD),
        ];
        self.b.ins().call(function, &[&args, more].concat());
    }

    /// Ends the present block, and the run.
    pub(super) fn fail(&mut self, fault: Fault, operands: &[Value]) {
        self.with_safepoint(Request::Fail(fault), operands, |this, number| {
            let exit = this.exit.unwrap_or_else(|| this.join().0);
            this.exit = Some(exit);
            this.jump(exit, &[number]);
        });
    }

    pub(super) fn fail_if(&mut self, cond: Value, fault: Fault, operands: &[Value]) {
        self.rarely(cond, |this| this.fail(fault, operands));
    }

    pub(super) fn finish_exit(&mut self) {
        let Some(exit) = self.exit else { return };
        self.b.set_cold_block(exit);
        self.begin(exit);
        self.site = Site::ENTRY;
        self.locate(|_| Some("every failure ends here".to_owned()));
        self.call_rust(
            serve::request as *const (),
            "request",
            self.b.block_params(exit)[0],
            &[],
        );
        self.b.ins().trap(NEVER_REACHED);
    }

    /// Ends the run if it is interrupted or out of time.
    ///
    /// After an atomic load, or a call that returns, Cranelift would load every list's length
    /// again. So the load is plain, which is enough: Cranelift merges no two loads through the
    /// [context](Self::context), and moves only read-only ones out of a loop.
    pub(super) fn poll(&mut self) {
        if self.outside.counts_polls {
            return self.request(Request::Poll, &[]);
        }
        self.test_poll_flag();
    }

    /// Returns the flag, which is zero where the run goes on.
    pub(super) fn test_poll_flag(&mut self) -> Value {
        let (context, offset) = (self.context(), offset_of!(Context, poll_flag));
        self.named("poll flag", |this| {
            let flag = this.load(Region::Fixed, types::I32, context, offset);
            this.fail_if(flag, Fault::Stopped, &[]);
            flag
        })
    }

    /// A function that calls no other needs no check: there is always room for one more frame.
    pub(super) fn check_entry(&mut self) {
        let (context, offset) = (self.context(), offset_of!(Context, stack_limit));
        let limit = self.b.ins().iadd_imm_u(context, offset as i64);
        let limit = self.named("stack limit", |this| {
            (this.b.ins()).atomic_load(WORD, MemFlagsData::trusted(), limit)
        });
        // The frame pointer would do, but Cranelift would keep its copy in a register for later.
        let frame = self.b.ins().stack_addr(WORD, self.output.words, 0);
        let is_deep = self.b.ins().icmp(IntCC::UnsignedLessThan, frame, limit);
        let after = self.b.create_block();
        self.rarely(is_deep, |this| {
            this.request(Request::Enter, &[]);
            this.jump(after, &[]);
        });
        self.jump(after, &[]);
        self.begin(after);
    }

    /// A loop, because there may be tens of thousands.
    pub(super) fn clear_constant_roots(&mut self) {
        if self.plan.constant_roots == 0 {
            return;
        }
        let ((header, end), next) = (self.join(), self.b.create_block());
        let bytes = self.int(8 * i64::from(self.plan.constant_roots));
        self.jump(header, &[bytes]);
        self.b.switch_to_block(header);
        let offset = self.b.ins().iadd_imm_s(end, -8);
        let words = self.b.ins().stack_addr(WORD, self.output.words, 0);
        let (address, null) = (self.b.ins().iadd(words, offset), self.int(0));
        self.store(Region::Frame, null, address, 0);
        self.b
            .ins()
            .brif(offset, header, &[offset.into()], next, &[]);
        self.b.seal_block(header);
        self.begin(next);
    }
}
