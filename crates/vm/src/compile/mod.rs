//! From a MIR function to bytecode.
//!
//! ```text
//! fn f(n%0: Int) -> Int {                 0  mul_imm   r0 = r0 * 3
//!     %1 = n%0 * 3                  →     1  add_imm   r0 = r0 + 1
//!     %2 = %1 + 1                         2  return    return r0
//!     return %2
//! }
//! ```
//!
//! 1. [`lower`] and [`select`] pick instructions over virtual registers, with labels for jumps.
//! 2. [`flow`] shortens the jumps and moves the tests of loops to the bottom.
//! 3. [`live_ranges`] finds where each virtual register holds a value that may be read.
//! 4. [`registers`] shares out real registers, and [`emit`] puts them in.

mod cost;
mod emit;
mod flow;
mod live_ranges;
mod lower;
mod registers;
mod select;

use mir::{FuncId, Program, Scalar, Site};

use crate::bytecode::{Bytecode, Lists};
use crate::instr::{Instr, Label};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    #[default]
    Running,
    /// The code has a [`Count`](Instr::Count) wherever a call can leave for an upper tier.
    Tiering,
    /// It has its [`Point`](Instr::Point)s and [`Epilogue`](Instr::Epilogue)s, and no variable shares a register.
    Debugging,
}

pub(crate) fn compile(program: &Program, id: FuncId) -> Bytecode {
    compile_for(program, id, Purpose::Running)
}

pub(crate) fn compile_for(program: &Program, id: FuncId, purpose: Purpose) -> Bytecode {
    let function = &program[id];
    let draft = flow::simplify(lower::lower(program, id, purpose));
    let live = live_ranges::analyse(&draft, function.param_count);
    let allocation = registers::allocate(&draft, &live, function.param_count);
    let mut bytecode = emit::emit(&draft, &live, &allocation);
    if purpose != Purpose::Running {
        bytecode.registers = allocation.registers;
    }
    bytecode.temporaries = live.temporaries;
    bytecode
}

/// Code over virtual registers: the MIR's locals, followed by those that lowering added.
struct Draft {
    nodes: Vec<Node>,
    lists: Lists,
    /// What each register holds.
    scalars: Vec<Scalar>,
    label_count: u32,
    /// In code for a debugger, the words of its variables, in order.
    pinned: Option<Vec<mir::Local>>,
}

#[derive(Clone, Copy)]
enum Node {
    Label(Label),
    Instr(Instr, Site),
}

impl Draft {
    fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    /// A pass over them can be cancelled.
    fn instrs(&self) -> impl Iterator<Item = (usize, Instr, Site)> {
        self.nodes
            .iter()
            .inspect(|_| cancellation::check())
            .enumerate()
            .filter_map(|(index, node)| match *node {
                Node::Instr(instr, site) => Some((index, instr, site)),
                Node::Label(_) => None,
            })
    }

    /// For each label, the index of the first instruction after it.
    fn label_places(&self) -> Vec<usize> {
        let mut places = vec![self.nodes.len(); self.label_count as usize];
        let mut next = self.nodes.len();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            match node {
                Node::Label(label) => places[label.0 as usize] = next,
                Node::Instr(..) => next = index,
            }
        }
        places
    }
}
