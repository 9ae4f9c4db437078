//! Metering: makes a program count its own steps, and stop when it has had its share.
//!
//! The steps that are left are the *fuel*, as in Wasmtime. A function pays as it starts, for the
//! longest way through it with each loop taken once. A loop pays for its body each time that it goes
//! round again. So all work is paid for before it is done, and a run stops only where it polls.
//!
//! ```text
//! fn count(n) {              fn count(n) {                    left = fuel
//!     loop {                     use_fuel(5)              →   if left < 5 { use_fuel(5); fail }
//!         if n == 0 { break }    loop {                       left = left - 5
//!         n = n - 1        →         if n == 0 { break }      fuel = left
//!     }                              n = n - 1
//!     return                         use_fuel(4)
//! }                              }
//!                                return
//!                            }
//! ```
//!
//! The payments are [added](Meter::add_payments) before the optimiser runs, which keeps them in their
//! order as it does any effect. What it inlines depends on which functions were built first, and so
//! must not show in the fuel. Afterwards they are [lowered](Meter::lower_payments) to arithmetic on a
//! global, so no back end knows of fuel, and the two cannot disagree.
//!
//! A native function whose work grows with its arguments is called by way of [`Native::Metered`],
//! which pays for that work. A program that is not metered has none of all this.

use std::collections::HashMap;
use std::mem;

use crate::program::intern;
use crate::{
    BinaryOp, Block, Callee, CompareOp, Cond, Constant, ConstantId, Function, Global, GlobalId,
    Label, Local, Native, NativeDecl, NativeId, Operand, Program, Rvalue, Scalar, Site, Stmt,
    StmtKind,
};

/// What a call of a native function or an allocation costs, besides the statement.
const NATIVE_CALL: i64 = 10;
const ALLOCATION: i64 = 3;
/// A statement costs one more for each so many operands and results.
const WORDS_PER_UNIT: usize = 4;

/// What metered code needs from the tables of its program.
pub struct Meter {
    tank: GlobalId,
    use_fuel: NativeId,
    pay_for_copy: NativeId,
    message: Operand,
    /// For each native that pays for its work, the one through which it is called.
    metered: HashMap<NativeId, NativeId>,
}

impl Meter {
    /// Gives the program its tank.
    pub fn new(program: &mut Program) -> Self {
        let tank = Global {
            name: Global::FUEL.into(),
            scalar: Scalar::Int,
            is_set_once: false,
        };
        let mut declare = |native: Native, param| {
            let decl = NativeDecl {
                name: native.path().into(),
                native: Some(native),
                params: vec![param],
                results: Vec::new(),
                result_layout: None,
                schema: None,
            };
            NativeId(intern(&mut program.natives, decl))
        };
        let message = Constant::String("out of fuel".into());
        Self {
            use_fuel: declare(Native::UseFuel, Scalar::Int),
            pay_for_copy: declare(Native::PayForCopy, Scalar::Ref),
            tank: GlobalId(intern(&mut program.globals, tank)),
            message: Operand::Constant(ConstantId(intern(&mut program.constants, message))),
            metered: HashMap::new(),
        }
    }

    /// Makes `program.functions[first_new..]` pay for their steps.
    pub fn add_payments(&mut self, program: &mut Program, first_new: usize) {
        for function in &mut program.functions[first_new..] {
            let mut body = mem::take(&mut function.body);
            let mut loop_costs = vec![0; function.label_count as usize];
            let cost = longest_way(&body, &mut loop_costs);
            let mut payer = Payer {
                meter: self,
                natives: &mut program.natives,
                function,
                loops: loop_costs.iter().map(|&it| (it, Site::ENTRY)).collect(),
            };
            payer.block(&mut body);
            body.insert(0, self.payment(Operand::Int(cost), Site::ENTRY));
            function.body = body;
        }
    }

    /// Writes out each payment, so that only the one that fails is a call.
    pub fn lower_payments(&self, program: &mut Program, first_new: usize) {
        for function in &mut program.functions[first_new..] {
            let mut body = mem::take(&mut function.body);
            self.lower_block(function, &mut body);
            function.body = body;
        }
    }

    fn payment(&self, units: Operand, site: Site) -> Stmt {
        call(self.use_fuel, units, site)
    }

    fn lower_block(&self, function: &mut Function, block: &mut Block) {
        for mut stmt in mem::replace(block, Vec::with_capacity(block.len())) {
            let units = match &stmt.kind {
                StmtKind::Call { callee, args, .. } if *callee == Callee::Native(self.use_fuel) => {
                    args[0]
                }
                _ => {
                    (stmt.kind).walk_blocks_mut(|inner| self.lower_block(function, inner));
                    block.push(stmt);
                    continue;
                }
            };
            let [before, after] = [(); 2].map(|()| function.new_local(Scalar::Int, None));
            let is_short = Cond::new(CompareOp::Lt, before.into(), units);
            // The call never returns, and the `fail` tells a back end so.
            let site = stmt.site;
            let stop = vec![stmt, Stmt::new(StmtKind::Fail(self.message), site)];
            let lowered = [
                StmtKind::Assign(before, Rvalue::Global(self.tank)),
                StmtKind::branch(is_short, stop, Block::new()),
                subtraction(after, before.into(), units),
                StmtKind::SetGlobal(self.tank, after.into()),
            ];
            block.extend(lowered.map(|kind| Stmt::new(kind, site)));
        }
    }
}

/// The most that one pass through a block can cost. It notes that of each loop's body by its label.
fn longest_way(block: &[Stmt], loop_costs: &mut [i64]) -> i64 {
    let mut total = 0;
    for Stmt { kind, .. } in block {
        let mut longest = 0;
        kind.walk_blocks(|inner| longest = longest.max(longest_way(inner, loop_costs)));
        let cost = own_cost(kind) + longest;
        if let StmtKind::Loop { label, .. } = kind {
            loop_costs[label.index()] = cost;
        }
        total += cost;
    }
    total
}

fn own_cost(kind: &StmtKind) -> i64 {
    let mut words = kind.dests().len();
    kind.walk_operands(|_| words += 1);
    let surcharge = match kind {
        StmtKind::Call {
            callee: Callee::Native(_),
            ..
        } => NATIVE_CALL,
        StmtKind::Assign(_, Rvalue::NewRecord(..) | Rvalue::NewList(..)) => ALLOCATION,
        _ => 0,
    };
    1 + (words / WORDS_PER_UNIT) as i64 + surcharge
}

/// Adds the payments of the loops and the native calls in one function.
struct Payer<'a> {
    meter: &'a mut Meter,
    natives: &'a mut Vec<NativeDecl>,
    function: &'a mut Function,
    /// By its label, what each loop pays to go round, and its site once it has been entered.
    loops: Vec<(i64, Site)>,
}

impl Payer<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in mem::replace(block, Vec::with_capacity(block.len())) {
            match &mut stmt.kind {
                StmtKind::Loop { label, body } => {
                    self.loops[label.index()].1 = stmt.site;
                    crate::recurse(|| self.block(body));
                    if !body.last().is_some_and(|last| last.kind.is_jump()) {
                        body.push(self.iteration(*label));
                    }
                }
                StmtKind::Continue(label) => block.push(self.iteration(*label)),
                &mut StmtKind::Call {
                    callee: Callee::Native(id),
                    ..
                } => {
                    self.native_call(id, stmt, block);
                    continue;
                }
                kind => kind.walk_blocks_mut(|inner| self.block(inner)),
            }
            block.push(stmt);
        }
    }

    fn iteration(&self, label: Label) -> Stmt {
        let (cost, site) = self.loops[label.index()];
        self.meter.payment(Operand::Int(cost), site)
    }

    fn native_call(&mut self, id: NativeId, mut stmt: Stmt, block: &mut Block) {
        let (StmtKind::Call { callee, args, .. }, site) = (&mut stmt.kind, stmt.site) else {
            return;
        };
        let decl = &self.natives[id.index()];
        let mut afterwards = Block::new();
        match decl.native {
            None => {
                let is_reference = |arg: &&Operand| self.function.scalar_of(**arg) == Scalar::Ref;
                let references = args.iter().filter(is_reference);
                block.extend(references.map(|&arg| call(self.meter.pay_for_copy, arg, site)));
            }
            // It is the second half of a change, so the run may stop only once it is done.
            Some(Native::ListMoveLastTo) => afterwards = self.move_payment(args[0], args[1], site),
            Some(native) if takes_constant_time(native, decl) => {}
            Some(native) => {
                *callee = Callee::Native(self.metered(id));
                args.insert(0, Operand::Int(native as i64));
            }
        }
        block.push(stmt);
        block.append(&mut afterwards);
    }

    /// Pays for moving the elements of a list from an index on, two for a unit.
    fn move_payment(&mut self, list: Operand, index: Operand, site: Site) -> Block {
        let [len, moved, units] = [(); 3].map(|()| self.function.new_local(Scalar::Int, None));
        let half = Rvalue::Binary(BinaryOp::Shr, moved.into(), Operand::Int(1));
        vec![
            Stmt::new(StmtKind::Assign(len, Rvalue::Len(list)), site),
            Stmt::new(subtraction(moved, len.into(), index), site),
            Stmt::new(StmtKind::Assign(units, half), site),
            self.meter.payment(units.into(), site),
        ]
    }

    /// The native that takes the number of this one, and then its arguments.
    fn metered(&mut self, id: NativeId) -> NativeId {
        *self.meter.metered.entry(id).or_insert_with(|| {
            let mut decl = self.natives[id.index()].clone();
            decl.native = Some(Native::Metered);
            decl.params.insert(0, Scalar::Int);
            self.natives.push(decl);
            NativeId(self.natives.len() as u32 - 1)
        })
    }
}

/// Whether its time does not grow with its arguments, at least on average.
fn takes_constant_time(native: Native, decl: &NativeDecl) -> bool {
    use Native::*;
    match native {
        MapFind | MapClaim => !decl.params[1..].contains(&Scalar::Ref),
        EnterPrinting | LeavePrinting | IntText | CharText | StringShortDecimal | BytesWrite
        | ListMoveInHeap | MapNew | MapRemoveAt => true,
        _ => !decl.params.contains(&Scalar::Ref) && !decl.results.contains(&Scalar::Ref),
    }
}

fn call(native: NativeId, arg: Operand, site: Site) -> Stmt {
    let kind = StmtKind::Call {
        dests: Vec::new(),
        callee: Callee::Native(native),
        args: vec![arg],
    };
    Stmt::new(kind, site)
}

fn subtraction(dest: Local, lhs: Operand, rhs: Operand) -> StmtKind {
    StmtKind::Assign(dest, Rvalue::Binary(BinaryOp::WrappingSub, lhs, rhs))
}
