//! Calls of MIR functions and of native ones.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{ExtFuncData, ExternalName, InstBuilder, SourceLoc, Value};
use mir::{Callee, Local, NativeId, Operand};

use super::{Region, Symbol, Translator};
use crate::State;
use crate::machine::{WORD, script_signature, type_of};
use crate::safepoint::Request;

impl Translator<'_, '_> {
    pub(super) fn call(&mut self, dests: &[Local], callee: Callee, args: &[Operand]) {
        let results = match callee {
            Callee::Native(id) => self.call_native(id, args),
            Callee::Direct(id) => self.call_function(Operand::Function(id), dests, args),
            Callee::Indirect(function) => self.call_function(function, dests, args),
        };
        for (&dest, result) in dests.iter().zip(results) {
            self.assign(dest, result);
        }
    }

    fn call_native(&mut self, id: NativeId, args: &[Operand]) -> Vec<Value> {
        let results = &self.outside.program[id].results;
        let (arg_count, result_count) = (args.len() as u32, results.len() as u32);
        let args = self.operands(args);
        self.request(
            Request::Native {
                id,
                arg_count,
                result_count,
            },
            &args,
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
        let signature = self
            .b
            .import_signature(script_signature(self.native, &params, &results));
        let code = (function != Operand::Function(self.id)).then(|| self.code_of(function));
        let args = self.operands(args);
        let safepoint = self.safepoint(Request::None, &[]);
        self.b.set_srcloc(SourceLoc::new(safepoint as u32));
        let call = match code {
            Some(code) => self.b.ins().call_indirect(signature, code, &args),
            None => {
                let name = ExternalName::testcase("self");
                let itself = self.b.import_function(ExtFuncData {
                    name,
                    signature,
                    colocated: true,
                    patchable: false,
                });
                self.b.ins().call(itself, &args)
            }
        };
        self.b.set_srcloc(SourceLoc::default());
        self.b.inst_results(call).to_vec()
    }

    /// The address of a function. Unless it is known by now, the first call to need it compiles it.
    fn code_of(&mut self, function: Operand) -> Value {
        if let Operand::Function(id) = function
            && self.outside.compiled[id.index()] != 0
        {
            return self.address(self.outside.compiled[id.index()], Symbol::Function(id));
        }
        let (index, state) = (self.operand(function), self.state());
        if self.outside.detour.is_none() {
            return self.request_word(Request::Compile, &[index]);
        }
        let table = self.load_steady(state, offset_of!(State, code.table));
        let offset = self.b.ins().ishl_imm_u(index, 3);
        let entry = self.b.ins().iadd(table, offset);
        let known = self.load(Region::Allocator, WORD, entry, 0);
        let is_missing = self.b.ins().icmp_imm_u(IntCC::Equal, known, 0);
        let (join, code) = self.join();
        self.rarely(is_missing, |this| {
            let compiled = this.request_word(Request::Compile, &[index]);
            this.jump(join, &[compiled]);
        });
        self.jump(join, &[known]);
        self.begin(join);
        code
    }
}
