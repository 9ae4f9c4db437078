//! Running one instruction at a time, for a person to watch.

use mir::{FuncId, Program, Scalar, Site};
use runtime::{FailureKind, Object, Outcome, Runtime};
use smol_str::SmolStr;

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
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub register: u32,
    pub variable: Option<SmolStr>,
    /// A number, a quoted string, or a sketch of an object such as `list of 3`.
    pub value: String,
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
        watcher: &mut dyn FnMut(Step) -> Resume,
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
                let changes =
                    writer.map_or_else(Vec::new, |writer| changes(program, machine, writer));
                let resume = watcher(Step {
                    function,
                    depth,
                    index,
                    text: line.text,
                    site: line.site,
                    changes,
                });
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
fn changes(
    program: &Program,
    machine: &mut Machine<'_>,
    (function, index): (FuncId, usize),
) -> Vec<Change> {
    let writes = machine.bytecode(function).writes_of(index).to_vec();
    let changes = writes.into_iter().map(|write| {
        let word = machine.register(write.register);
        Change {
            register: write.register,
            variable: listing::variable(&program[function], write.local),
            value: describe(machine.runtime(), write.scalar, word),
        }
    });
    changes.collect()
}

fn describe(runtime: &Runtime, scalar: Scalar, word: u64) -> String {
    match scalar {
        Scalar::Int => (word as i64).to_string(),
        Scalar::Float => format!("{:?}", f64::from_bits(word)),
        Scalar::Ref if word == 0 => "null".to_owned(),
        // SAFETY: the instruction has just written this reference, and nothing has run since.
        Scalar::Ref => match unsafe { runtime.object(word) } {
            Object::String(text) => listing::quoted(text),
            Object::Record { slots, .. } => format!("record of {}", slots.len()),
            Object::Bytes(bytes) => format!("list of {}", bytes.len()),
            Object::List { len, .. } => format!("list of {len}"),
            Object::Map { len, .. } => format!("map of {len}"),
            Object::Opaque(_) => "opaque".to_owned(),
        },
    }
}
