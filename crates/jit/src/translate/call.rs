//! Calls of MIR functions and of native ones.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    ExtFuncData, ExternalName, FuncRef, Inst, InstBuilder, Signature, UserExternalName, Value,
};
use cranelift_frontend::FunctionBuilder;
use mir::{Callee, Local, NativeId, Operand};
use runtime::abi::{self, Context};

use super::{Region, Symbol, Translator};
use crate::machine::{Effort, WORD, script_signature, signature, type_of};
use crate::profile::SourcePlace;
use crate::safepoint::Request;

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, dests: &[Local], callee: Callee, args: &[Operand]) {
        let results = match callee {
            Callee::Native(id) => self.call_native(id, args),
            _ => {
                let function = callee.function().expect("generators have been lowered");
                self.call_function(function, dests, args)
            }
        };
        for (&dest, result) in dests.iter().zip(results) {
            self.assign(dest, result);
        }
    }

    fn call_native(&mut self, id: NativeId, args: &[Operand]) -> Vec<Value> {
        let args = self.operands(args);
        let shortcut = abi::find_shortcut(&self.outside.program[id]);
        let Some(shortcut) = shortcut.filter(|_| self.plan.effort == Effort::Full) else {
            return self.request_native(id, &args);
        };
        let shortcut = self.address(shortcut as usize, Symbol::Native(id));
        let mut words = [self.int(0); 1 + abi::SHORTCUT_ARGS];
        words[0] = self.runtime();
        words[1..=args.len()].copy_from_slice(&args);
        let callee = signature(self.native, words.map(|_| WORD), [WORD]);
        let callee = self.b.import_signature(callee);
        let name = |this: &Self| Symbol::Native(id).name(this.outside.program);
        let call = self.noted(name, |this| {
            this.leave_code(Some(id), |b| {
                b.ins().call_indirect(callee, shortcut, &words)
            })
        });
        let answer = self.b.inst_results(call)[0];
        let is_declined = self
            .b
            .ins()
            .icmp_imm_s(IntCC::Equal, answer, abi::DECLINED as i64);
        let (join, result) = self.join();
        self.rarely(is_declined, |this| {
            let result = this.request_native(id, &args).pop();
            this.jump(join, &[result.unwrap_or(answer)]);
        });
        self.jump(join, &[answer]);
        self.begin(join);
        vec![result; self.outside.program[id].results.len()]
    }

    fn request_native(&mut self, id: NativeId, args: &[Value]) -> Vec<Value> {
        let results = &self.outside.program[id].results;
        let (arg_count, result_count) = (args.len() as u32, results.len() as u32);
        self.request(
            Request::Native {
                id,
                arg_count,
                result_count,
            },
            args,
        );
        (arg_count..)
            .zip(results)
            .map(|(index, &scalar)| self.scratch(index, type_of(scalar)))
            .collect()
    }

    fn call_function(
        &mut self,
        function: Operand,
        dests: &[Local],
        args: &[Operand],
    ) -> Vec<Value> {
        let params: Vec<_> = args
            .iter()
            .map(|&arg| self.function.scalar_of(arg))
            .collect();
        let results: Vec<_> = dests
            .iter()
            .map(|&dest| self.function.scalar_of(dest.into()))
            .collect();
        let signature = script_signature(self.native, &params, &results);
        let args = self.operands(args);
        let safepoint = self.safepoint(Request::None, &[]);
        let call = match function {
            Operand::Function(id) if id == self.id || self.outside.compiled[id.index()] != 0 => {
                let callee = self.callee(
                    self.outside.compiled[id.index()],
                    Symbol::Function(id),
                    || signature,
                );
                self.at_safepoint(safepoint, function, |b| b.ins().call(callee, &args))
            }
            _ => {
                let (signature, code) =
                    (self.b.import_signature(signature), self.look_up(function));
                self.at_safepoint(safepoint, function, |b| {
                    b.ins().call_indirect(signature, code, &args)
                })
            }
        };
        self.b.inst_results(call).to_vec()
    }

    /// Writes a call with its safepoint as its source location, by which its return address is
    /// found. A listing needs no return address, and has the callee's name there.
    fn at_safepoint(
        &mut self,
        safepoint: usize,
        callee: Operand,
        write: impl FnOnce(&mut FunctionBuilder<'_>) -> Inst,
    ) -> Inst {
        if self.outside.is_for_listing {
            let name = |this: &Self| this.callee_name(callee);
            return self.noted(name, |this| write(this.b));
        }
        self.unlocated(|this| {
            (this.b).set_srcloc(SourcePlace::Call(safepoint as u32).encode());
            write(this.b)
        })
    }

    /// Code at a known address, where zero stands for this function. As a plain constant, an
    /// address that only slow paths need would be hoisted out of a loop and take up a register.
    pub(super) fn callee(
        &mut self,
        address: usize,
        symbol: Symbol,
        signature: impl FnOnce() -> Signature,
    ) -> FuncRef {
        *self.callees.entry(address).or_insert_with(|| {
            let name = UserExternalName::new(0, self.output.callees.len() as u32);
            self.output.callees.push((address, symbol));
            let name = ExternalName::user(self.b.func.declare_imported_user_function(name));
            let signature = self.b.import_signature(signature());
            self.b.import_function(ExtFuncData {
                name,
                signature,
                colocated: address == 0,
                patchable: false,
            })
        })
    }

    /// The address of a function, which is bound by the first call that needs it.
    fn look_up(&mut self, function: Operand) -> Value {
        let index = self.operand(function);
        if self.outside.slow_path_stub.is_none() {
            return self.request_word(Request::Bind, &[index]);
        }
        let table = self.context_word(offset_of!(Context, functions), "functions");
        let offset = self.b.ins().ishl_imm_u(index, 3);
        let entry = self.b.ins().iadd(table, offset);
        let known = self.load(Region::Allocator, WORD, entry, 0);
        let is_missing = self.b.ins().icmp_imm_u(IntCC::Equal, known, 0);
        let (join, code) = self.join();
        self.rarely(is_missing, |this| {
            let compiled = this.request_word(Request::Bind, &[index]);
            this.jump(join, &[compiled]);
        });
        self.jump(join, &[known]);
        self.begin(join);
        code
    }
}
