//! The write barrier: three tests inline, and a call if all of them hold.
//!
//! ```text
//! watch = color(object) >> 4
//! if watch != 0 && value != null && watch & color(value) == 0 { write_barrier(object, value) }
//! ```
//!
//! The call neither collects nor fails, so it is no safepoint.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_codegen::isa::CallConv;
use mir::Operand;
use runtime::abi;

use super::{Region, Symbol, Translator};
use crate::machine::{WORD, signature};

const SYMBOL: Symbol = Symbol::Named("write barrier");

impl Translator<'_, '_> {
    pub(super) fn barrier(&mut self, object: Operand, value: Operand) {
        let (object, value) = (self.operand(object), self.operand(value));
        let Some(stub) = self.outside.barrier_stub else {
            // Code that seldom runs is kept short, and the runtime makes the same tests.
            let (native, runtime) = (self.native, self.runtime());
            let address = abi::write_barrier as *const () as usize;
            let function = self.callee(address, SYMBOL, || signature(native, [WORD; 3], []));
            self.leave_code(None, |b| b.ins().call(function, &[runtime, object, value]));
            return;
        };
        let after = self.b.create_block();
        let color = self.color(object);
        let watch = self.b.ins().ushr_imm_u(color, i64::from(abi::WATCH_SHIFT));
        for word in [watch, value] {
            let (is_zero, next) = (self.is_zero(word), self.b.create_block());
            self.b.ins().brif(is_zero, after, &[], next, &[]);
            self.begin(next);
        }
        let color = self.color(value);
        let mark = self.b.ins().band(watch, color);
        let is_unmarked = self.is_zero(mark);
        self.rarely(is_unmarked, |this| {
            let signature = || signature(CallConv::PreserveAll, [WORD; 2], []);
            let stub = this.callee(stub, SYMBOL, signature);
            this.b.ins().call(stub, &[object, value]);
            this.jump(after, &[]);
        });
        self.jump(after, &[]);
        self.begin(after);
    }

    fn color(&mut self, object: Value) -> Value {
        let flags = self.flags(Region::Allocator);
        self.b.ins().uload8(WORD, flags, object, abi::COLOR as i32)
    }

    fn is_zero(&mut self, word: Value) -> Value {
        self.b.ins().icmp_imm_u(IntCC::Equal, word, 0)
    }
}
