//! Turns one MIR function into Cranelift's IR, which is a graph of basic blocks in SSA form.
//!
//! It is one walk over the statements. `sum = a + b`, which can overflow, becomes
//!
//! ```text
//!     v2, v3 = sadd_overflow v0, v1
//!     brif v3, block1, block2
//! block1 cold:                        ; ends the run, with the number of its safepoint
//! block2:                             ; goes on, with v2 for `sum`
//! ```
//!
//! A local that is assigned more than once is left to Cranelift's builder, which finds its values
//! by the method of Braun and others, "Simple and Efficient Construction of Static Single Assignment
//! Form" (2013).
//!
//! Cranelift lays out the second target of a branch first, so the path that should fall through is
//! always named second.

mod arithmetic;
mod barrier;
mod call;
mod control;
mod guard;
mod heap;
mod lanes;
mod origin;
mod request;
mod select;
mod strips;
mod vector;

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self, AliasRegion, AliasRegionData, Block, BlockArg, FuncRef, InstBuilder, MemFlagsData,
    StackSlot, StackSlotData, StackSlotKind, Type, Value,
};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, Variable};
use mir::loops::Carried;
use mir::{FuncId, Function, Local, Operand, Program, Rvalue, Scalar, Site, Stmt, StmtKind};
use runtime::abi::{self, Context};
use rustc_hash::FxHashMap;

use self::guard::Settled;
pub(crate) use self::origin::Origin;
use crate::glue;
use crate::machine::{Effort, WORD, script_signature, type_of};
use crate::plan::{Home, Plan};
use crate::safepoint::{Fault, Safepoint};

/// What a function's code refers to.
pub(crate) struct Surroundings<'a> {
    pub(crate) program: &'a Program,
    pub(crate) counts_polls: bool,
    /// Whether to keep [origins](Origin).
    pub(crate) is_for_listing: bool,
    /// Whether it is for a [`Sampler`](crate::Sampler).
    pub(crate) is_sampled: bool,
    /// The [stub](glue::slow_path_stub), if slow paths are to go through it.
    pub(crate) slow_path_stub: Option<usize>,
    /// The [stub](glue::barrier_stub), if the tests of write barriers are to be inline.
    pub(crate) barrier_stub: Option<usize>,
    /// For each function, its code, or zero.
    pub(crate) compiled: &'a [usize],
    /// The number that the function's first safepoint will have.
    pub(crate) first_safepoint: usize,
}

pub(crate) struct Translation {
    pub(crate) safepoints: Vec<Safepoint>,
    /// The frame's array of words.
    pub(crate) words: StackSlot,
    /// The addresses in the code.
    pub(crate) symbols: FxHashMap<usize, Symbol>,
    /// The addresses that are still to be put in the code, by the number of their external name.
    pub(crate) callees: Vec<(usize, Symbol)>,
    /// Only for a listing: the IR before Cranelift works on it, and what its source locations mean.
    pub(crate) ir: Option<Box<ir::Function>>,
    pub(crate) origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    Named(&'static str),
    Function(FuncId),
    Native(mir::NativeId),
}

pub(crate) fn function(
    b: &mut FunctionBuilder<'_>,
    native: CallConv,
    outside: &Surroundings<'_>,
    plan: &Plan,
    id: FuncId,
) -> Translation {
    let function = &outside.program[id];
    let params: Vec<_> = function.params().iter().map(|param| param.scalar).collect();
    b.func.signature = script_signature(native, &params, &function.results);
    let args = glue::begin(b);
    let place = |(home, local): (&Home, &mir::LocalDecl)| match home {
        Home::Value => Place::Value(None),
        Home::Variable => Place::Variable(b.declare_var(type_of(local.scalar))),
        Home::Word => Place::Word,
    };
    let places = plan.homes.iter().zip(&function.locals).map(place).collect();
    let words = b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 0, 3));
    let mut translator = Translator {
        b,
        native,
        outside,
        plan,
        id,
        function,
        places,
        labels: vec![control::LabelBlocks::default(); function.label_count as usize],
        is_reachable: true,
        site: Site::ENTRY,
        live_refs: &[],
        known: Settled::default(),
        settled: FxHashMap::default(),
        is_in_strip: false,
        carried: Carried::new(function),
        word_count: plan.word_count,
        exit: None,
        regions: FxHashMap::default(),
        callees: FxHashMap::default(),
        output: Translation {
            safepoints: Vec::new(),
            words,
            symbols: FxHashMap::default(),
            callees: Vec::new(),
            ir: None,
            origins: Vec::new(),
        },
    };
    translator.body(&args);
    if outside.is_for_listing {
        translator.output.ir = Some(Box::new(translator.b.func.clone()));
    }
    translator.output
}

struct Translator<'a, 'b> {
    b: &'a mut FunctionBuilder<'b>,
    /// The calling convention of Rust's `extern "C"`.
    native: CallConv,
    outside: &'a Surroundings<'a>,
    plan: &'a Plan,
    id: FuncId,
    function: &'a Function,
    places: Vec<Place>,
    labels: Vec<control::LabelBlocks>,
    /// False after a jump, until the next block begins.
    is_reachable: bool,
    /// Of the present statement.
    site: Site,
    live_refs: &'a [Local],
    known: Settled,
    /// For the statements of the loop that is being copied without its checks.
    settled: FxHashMap<*const Stmt, Settled>,
    is_in_strip: bool,
    carried: Carried<'a>,
    /// The frame's words so far, scratch included.
    word_count: u32,
    /// The block that all failures go through.
    exit: Option<Block>,
    regions: FxHashMap<Region, AliasRegion>,
    callees: FxHashMap<usize, FuncRef>,
    output: Translation,
}

#[derive(Clone, Copy)]
enum Place {
    Value(Option<Value>),
    Variable(Variable),
    Word,
}

/// Kinds of memory that never overlap, so that a store to one leaves loads from the others valid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Region {
    /// What never changes in an object once code has read it. A string may grow in place only until then.
    Fixed,
    /// Slots of records whose index has this remainder.
    Slot(u32),
    Len,
    /// Where the elements of a list are, and how many fit.
    Buffer,
    Items(Scalar),
    Globals,
    Allocator,
    Frame,
}

impl Translator<'_, '_> {
    fn body(&mut self, args: &[Value]) {
        self.locate(|_| None);
        self.clear_constant_roots();
        for (index, &arg) in (0..).zip(args) {
            self.assign(Local(index), arg);
        }
        if self.plan.has_calls {
            self.check_entry();
        }
        self.block(&self.function.body);
        if self.is_reachable {
            self.b.ins().trap(request::NEVER_REACHED);
        }
        self.finish_exit();
        self.b.func.sized_stack_slots[self.output.words].size = 8 * self.word_count;
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Assign(dest, rvalue) => {
                let value = self.rvalue(rvalue, self.function.locals[dest.index()].scalar);
                self.assign(*dest, value);
            }
            &StmtKind::SetField {
                object,
                slot,
                value,
            } => self.set_field(object, slot, value),
            StmtKind::SetItem { item, value } => self.set_item(item, *value),
            &StmtKind::SetGlobal(global, value) => self.set_global(global, value),
            StmtKind::Push {
                list,
                stride,
                values,
            } => self.push(*list, *stride, values),
            &StmtKind::Barrier { object, value } => self.barrier(object, value),
            StmtKind::Debug(_) => {}
            &StmtKind::Truncate { list, len } => {
                let (list, len) = (self.operand(list), self.operand(len));
                self.store(Region::Len, len, list, abi::LEN);
            }
            StmtKind::Call {
                dests,
                callee,
                args,
            } => self.call(dests, *callee, args),
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => self.if_stmt(cond, then, otherwise),
            StmtKind::Switch {
                value,
                arms,
                default,
            } => self.switch(*value, arms, default),
            StmtKind::Block { label, body } => self.labelled_block(*label, body),
            StmtKind::Loop { label, body } => self.loop_stmt(*label, body),
            StmtKind::Break(label) => self.break_stmt(*label),
            StmtKind::Continue(label) => self.continue_stmt(*label),
            StmtKind::Return(values) => {
                let values = self.operands(values);
                self.b.ins().return_(&values);
                self.is_reachable = false;
            }
            StmtKind::Fail(message) => {
                let message = self.operand(*message);
                self.fail(Fault::Message, &[message]);
                self.is_reachable = false;
            }
        }
    }

    fn rvalue(&mut self, rvalue: &Rvalue, scalar: Scalar) -> Value {
        let mut field = |object, region, offset| {
            let object = self.operand(object);
            self.load(region, type_of(scalar), object, offset)
        };
        match *rvalue {
            Rvalue::Field { object, slot, .. } => {
                field(object, Region::slot(slot), heap::slot_offset(slot))
            }
            Rvalue::Len(list) => field(list, Region::Len, abi::LEN),
            Rvalue::StringLen(string) => field(string, Region::Fixed, abi::STRING_LEN),
            Rvalue::KeyCount(map) => field(map, Region::Len, abi::KEY_COUNT),
            Rvalue::KeyVersion(map) => field(map, Region::Len, abi::KEY_VERSION),
            Rvalue::Use(operand) => self.operand(operand),
            Rvalue::Unary(op, operand) => self.unary(op, operand),
            Rvalue::Binary(op, lhs, rhs) => self.binary(op, lhs, rhs),
            Rvalue::Compare(cond) => {
                let holds = self.cond(&cond);
                self.b.ins().uextend(WORD, holds)
            }
            Rvalue::Tag(object) => self.tag(object),
            Rvalue::Item(item) => self.item(&item, scalar),
            Rvalue::StringByte(string, index) => self.string_byte(string, index),
            Rvalue::Global(global) => self.global(global, scalar),
            Rvalue::NewRecord(layout, ref slots) => self.new_record(layout, slots),
            Rvalue::NewList(layout, capacity) => self.new_list(layout, capacity),
        }
    }

    fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Local(local) => self.local(local),
            Operand::Float(bits) => {
                let value = f64::from_bits(bits);
                self.noted(|_| format!("{value:?}"), |this| this.float(value))
            }
            Operand::Constant(id) => {
                let constants = self.context_word(offset_of!(Context, constants), "constants");
                self.load_steady(constants, 8 * id.index())
            }
            Operand::Int(int) => self.int(int),
            Operand::Function(id) => self.int(id.0.into()),
            Operand::Null => self.int(0),
        }
    }

    fn operands(&mut self, operands: &[Operand]) -> Vec<Value> {
        operands
            .iter()
            .map(|&operand| self.operand(operand))
            .collect()
    }

    fn local(&mut self, local: Local) -> Value {
        match self.places[local.index()] {
            Place::Value(value) => value.expect("the plan saw it assigned above"),
            Place::Variable(variable) => self.b.use_var(variable),
            Place::Word => {
                let word = self.plan.words[local.index()].expect("its home is a word");
                self.load_word(word, type_of(self.function.locals[local.index()].scalar))
            }
        }
    }

    fn assign(&mut self, local: Local, value: Value) {
        match &mut self.places[local.index()] {
            Place::Value(place) => *place = Some(value),
            Place::Variable(variable) => self.b.def_var(*variable, value),
            Place::Word => {}
        }
        if let Some(word) = self.plan.words[local.index()] {
            self.store_word(word, value);
        }
    }

    fn int(&mut self, int: i64) -> Value {
        self.unlocated(|this| this.b.ins().iconst(WORD, int))
    }

    /// Cranelift makes a float constant anew in each block that uses it, but moves a vector out of a loop.
    fn float(&mut self, value: f64) -> Value {
        if !self.is_in_strip || value.to_bits() == 0 {
            return self.b.ins().f64const(value);
        }
        let vector = self.splat_constant(ir::types::F64X2, value.to_bits() as i64);
        self.b.ins().extractlane(vector, 0)
    }

    fn address(&mut self, address: usize, symbol: Symbol) -> Value {
        self.output.symbols.insert(address, symbol);
        let name = |this: &Self| symbol.name(this.outside.program);
        self.noted(name, |this| this.b.ins().iconst(WORD, address as i64))
    }

    /// The address of the [`Context`]. Cranelift never merges two reads of the pinned register, so
    /// what is loaded through one is not kept in a register for another.
    fn context(&mut self) -> Value {
        self.b.ins().get_pinned_reg(WORD)
    }

    fn context_word(&mut self, offset: usize, name: &'static str) -> Value {
        let context = self.context();
        self.named(name, |this| this.load_steady(context, offset))
    }

    fn runtime(&mut self) -> Value {
        self.context_word(offset_of!(Context, runtime), "runtime")
    }

    fn flags(&mut self, region: Region) -> MemFlagsData {
        let user_id = self.regions.len() as u32;
        let region = self.regions.entry(region).or_insert_with(|| {
            self.b.func.dfg.alias_regions.insert(AliasRegionData {
                user_id,
                description: match self.outside.is_for_listing {
                    true => format!("{region:?}").into(),
                    false => "".into(),
                },
            })
        });
        MemFlagsData::trusted().with_alias_region(Some(*region))
    }

    fn load(&mut self, region: Region, ty: Type, base: Value, offset: usize) -> Value {
        let flags = self.flags(region);
        self.b.ins().load(ty, flags, base, offset as i32)
    }

    fn store(&mut self, region: Region, value: Value, base: Value, offset: usize) {
        let flags = self.flags(region);
        self.b.ins().store(flags, value, base, offset as i32);
    }

    /// Loads a word that changes only while the run is parked. Its address comes from a new read of the
    /// [context](Self::context), so the word is not kept across the call that parks.
    fn load_steady(&mut self, base: Value, offset: usize) -> Value {
        let flags = MemFlagsData::trusted().with_readonly();
        self.b.ins().load(WORD, flags, base, offset as i32)
    }

    fn load_word(&mut self, word: u32, ty: Type) -> Value {
        let address = self
            .b
            .ins()
            .stack_addr(WORD, self.output.words, 8 * word as i32);
        self.load(Region::Frame, ty, address, 0)
    }

    fn store_word(&mut self, word: u32, value: Value) {
        self.word_count = self.word_count.max(word + 1);
        let address = self
            .b
            .ins()
            .stack_addr(WORD, self.output.words, 8 * word as i32);
        self.store(Region::Frame, value, address, 0);
    }

    /// Continues in a block, all of whose predecessors are known.
    fn begin(&mut self, block: Block) {
        self.b.switch_to_block(block);
        self.b.seal_block(block);
        self.is_reachable = true;
    }

    fn jump(&mut self, block: Block, args: &[Value]) {
        let args: Vec<_> = args.iter().map(|&arg| BlockArg::Value(arg)).collect();
        self.b.ins().jump(block, &args);
    }

    /// A block with one parameter, where paths that each make a word meet.
    fn join(&mut self) -> (Block, Value) {
        let block = self.b.create_block();
        (block, self.b.append_block_param(block, WORD))
    }

    /// If the condition holds, which it seldom should, runs code that ends in a jump.
    fn rarely(&mut self, cond: Value, cold_path: impl FnOnce(&mut Self)) {
        let (cold, next) = (self.b.create_block(), self.b.create_block());
        if self.plan.effort == Effort::Full {
            self.b.set_cold_block(cold);
            self.b.ins().brif(cond, cold, &[], next, &[]);
        } else {
            // The single-pass allocator would carry the path's operands through every later block.
            let is_usual = self.b.ins().icmp_imm_u(IntCC::Equal, cond, 0);
            self.b.ins().brif(is_usual, next, &[], cold, &[]);
        }
        self.begin(cold);
        cold_path(self);
        self.begin(next);
    }
}

impl Region {
    /// Cranelift tracks every region in every block, so there must not be too many.
    fn slot(slot: u32) -> Self {
        Self::Slot(slot % 8)
    }
}

impl Symbol {
    pub(crate) fn name(self, program: &Program) -> String {
        match self {
            Self::Named(name) => format!("<{name}>"),
            Self::Function(id) => format!("<{}>", program[id].name),
            Self::Native(id) => format!("<{}>", program[id].name),
        }
    }
}
