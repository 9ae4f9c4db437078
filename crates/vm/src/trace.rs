//! Running one instruction at a time, for a person to watch.

use mir::{FuncId, GlobalId, Local, Program, Scalar, Site};
use runtime::{FailureKind, Outcome, Runtime};

use crate::instr::Instr;
use crate::machine::{Call, Machine};
use crate::{Code, Vm, listing};

/// An instruction that has just run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub function: FuncId,
    /// How many calls are active outside this one.
    pub depth: usize,
    /// The instruction's number in the function's listing.
    pub index: usize,
    pub text: String,
    pub site: Site,
    /// The registers that it wrote. Those of a `return` are the caller's.
    pub changes: Option<Changes>,
    /// The global that it wrote.
    pub global: Option<GlobalId>,
    /// The parameters of the function that it called.
    pub call: Option<Changes>,
    pub is_return: bool,
}

/// Registers of one function. Their references are live until the watcher returns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Changes {
    pub function: FuncId,
    pub registers: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub register: u32,
    /// Past the function's last local if the register is one that compiling added.
    pub local: Local,
    pub scalar: Scalar,
    pub word: u64,
}

/// What to do after a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resume {
    Step,
    /// Run the rest at full speed, unwatched.
    Run,
    /// End the run as if it had been interrupted.
    Stop,
}

impl Vm {
    /// Runs a function of no arguments and no results, showing the watcher each instruction,
    /// including one that fails. Output is not flushed between steps, so it should be unbuffered.
    ///
    /// The bytecode is compiled afresh and not kept, so the functions may be changed afterwards.
    ///
    /// # Safety
    ///
    /// The program must be valid MIR that the runtime has linked.
    pub unsafe fn trace(
        runtime: &mut Runtime,
        program: &Program,
        function: FuncId,
        watcher: &mut dyn FnMut(Step, &Runtime) -> Resume,
    ) -> Outcome<()> {
        let mut code = Code::default();
        code.grow(program);
        let call = Call {
            program,
            code: &code,
            function,
            args: &[],
        };
        Self::new().drive(runtime, call, &mut [], |machine| {
            while let Some((function, index)) = machine.place() {
                let (code, depth) = (machine.bytecode(function), machine.depth());
                let line = listing::line(program, &program[function], code, index);
                let instr = code.instrs[index];
                let outcome = machine.step();
                let writer = match machine.place() {
                    _ if outcome.is_err() || instr.is_call() => None,
                    place if instr.is_return() => place.map(|(caller, next)| (caller, next - 1)),
                    _ => Some((function, index)),
                };
                let callee = machine
                    .place()
                    .filter(|_| outcome.is_ok() && instr.is_call());
                let step = Step {
                    function,
                    depth,
                    index,
                    text: line.text,
                    site: line.site,
                    changes: writer.map(|writer| changes(machine, writer)),
                    global: match instr {
                        Instr::SetGlobal { global, .. } => Some(global),
                        _ => None,
                    },
                    call: callee.map(|(callee, _)| arguments(program, machine, callee)),
                    is_return: instr.is_return(),
                };
                let resume = watcher(step, machine.runtime());
                outcome?;
                match resume {
                    Resume::Step => {}
                    Resume::Run => return machine.run(),
                    Resume::Stop => {
                        machine.runtime().interrupt_handle().interrupt();
                        return machine.run().and(Err(FailureKind::Interrupt.into()));
                    }
                }
            }
            Ok(())
        })
    }
}

/// What an instruction of the innermost function has just written.
fn changes(machine: &Machine<'_>, (function, index): (FuncId, usize)) -> Changes {
    let writes = machine.bytecode(function).writes_of(index).iter();
    let registers = writes.map(|write| Change {
        register: write.register,
        local: write.local,
        scalar: write.scalar,
        word: machine.register(write.register),
    });
    Changes {
        function,
        registers: registers.collect(),
    }
}

/// The parameters of the innermost function, which has just been called.
fn arguments(program: &Program, machine: &Machine<'_>, function: FuncId) -> Changes {
    let params = (0..).zip(program[function].params());
    let registers = params.map(|(register, param)| Change {
        register,
        local: Local(register),
        scalar: param.scalar,
        word: machine.register(register),
    });
    Changes {
        function,
        registers: registers.collect(),
    }
}
