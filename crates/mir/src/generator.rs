//! Generators, and the pass that turns each into an ordinary function.
//!
//! A generator is built as two functions. The one that the program calls only *starts* the other, its
//! body, which has the `yield`s. A consumer *resumes* the iterator that it gets:
//!
//! ```text
//! fn count_from(n) {                        fn count_from::body(iter, n) yields Int {
//!     it = start count_from::body(n)            loop {
//!     return it                                     yield(n)
//! }                                                 n = n + 1
//!                                               }
//! has_item, item = resume(it)               }
//! ```
//!
//! The optimiser works on that form, and can often remove the iterator altogether. [`lower`] then
//! replaces what is left by a *state machine*, so that no back end has to suspend a function. The
//! iterator becomes a record, the *frame*, with the locals that outlive a `yield` and a number that
//! says where to go on:
//!
//! ```text
//! it = new Iter(&count_from::body, 1, …, n)     fn count_from::body(iter) -> (Int, Int) {
//!                                                   block 'top {
//! body = it.resume                                      switch iter.state {
//! has_item, item = call *body(it)                           1 => { break 'top }
//!                                                           2 => { iter.n = iter.n + 1; break 'top }
//!                                                           _ => { return 0, 0 }
//!                                                       }
//!                                                   }
//!                                                   iter.state = 2
//!                                                   return 1, iter.n
//!                                               }
//! ```
//!
//! `segments` cuts the body at each `yield`, `dispatch` joins the pieces under the switch, and `frame`
//! moves the locals to the record. C#, Rust and Kotlin compile their generators in the same way: see
//! Bierman and others, *Pause 'n' Play: Formalizing Asynchronous C#* (2012).

mod dispatch;
mod frame;
mod frameless;
mod segments;

pub use self::frame::Frame;
use self::frame::Tables;
pub use self::frameless::FramelessMachine;
use crate::{
    Block, Callee, Function, GeneratorOp, Operand, Program, Rvalue, Scalar, Site, Stmt, StmtKind,
};

/// The state of a generator that has not run yet.
const FIRST_STATE: i64 = 1;
const FINISHED: i64 = 0;

// Every frame starts with the fields that the prelude declares for `Iter`.
const RESUME: u32 = 0;
const STATE: u32 = 1;
const HAS_PEEKED: u32 = 2;
/// The first slot of the item that `peek` has taken. Those before it are `Int`s.
pub const PEEKED: u32 = 3;

/// The body of a generator. Its first parameter is its own iterator, which only the lowered form
/// reads. The others are the arguments of the `Start`.
#[derive(Debug, Clone)]
pub enum Generator {
    /// It yields items of these words, and finishes with a `Return` of nothing.
    Yielding(Vec<Scalar>),
    /// It has no other parameter any more, and returns what a `Resume` gives.
    Lowered(Frame),
}

/// Leaves no [`GeneratorOp`] in `program.functions[first_new..]`.
pub fn lower(program: &mut Program, first_new: usize) {
    let mut tables = None;
    for index in first_new..program.functions.len() {
        if program.functions[index].yielded().is_some() {
            let mut function = std::mem::take(&mut program.functions[index]);
            let tables = tables.get_or_insert_with(|| Tables::new(program));
            frame::lower_body(program, tables, &mut function);
            program.functions[index] = function;
        }
    }
    for index in first_new..program.functions.len() {
        let mut body = std::mem::take(&mut program.functions[index].body);
        lower_uses(program, index, &mut body);
        program.functions[index].body = body;
    }
}

/// Makes each `Start` an allocation, and each `Resume` a call of the function in the frame.
fn lower_uses(program: &mut Program, user: usize, block: &mut Block) {
    let mut has_uses = false;
    for stmt in block.iter_mut() {
        has_uses |= stmt.kind.generator_op().is_some();
        (stmt.kind).walk_blocks_mut(|inner| lower_uses(program, user, inner));
    }
    if !has_uses {
        return;
    }
    for mut stmt in std::mem::take(block) {
        match &mut stmt.kind {
            StmtKind::Call {
                dests,
                callee: Callee::Generator(GeneratorOp::Start(body)),
                args,
            } => {
                let frame = program[*body].frame();
                let frame = frame.expect("every body is lowered before the code that starts it");
                let (record, names) = (frame.allocation(*body, args), frame.names.clone());
                stmt.kind = StmtKind::Assign(dests[0], record);
                stmt.site = program.functions[user].site_about(stmt.site, names);
            }
            StmtKind::Call {
                callee: callee @ Callee::Generator(GeneratorOp::Resume),
                args,
                ..
            } => {
                let body = program.functions[user].new_local(Scalar::Int, Some("resume".into()));
                let load = Rvalue::Field {
                    object: args[0],
                    slot: RESUME,
                    is_mutable: false,
                };
                block.push(Stmt::new(StmtKind::Assign(body, load), stmt.site));
                *callee = Callee::Indirect(body.into());
            }
            _ => {}
        }
        block.push(stmt);
    }
}

impl Function {
    /// The words of each item, if this is the body of a generator and still has its `yield`s.
    pub fn yielded(&self) -> Option<&[Scalar]> {
        match self.generator.as_deref()? {
            Generator::Yielding(item) => Some(item),
            Generator::Lowered(_) => None,
        }
    }

    /// Its frame, if this is the body of a generator and has been lowered.
    pub fn frame(&self) -> Option<&Frame> {
        match self.generator.as_deref()? {
            Generator::Yielding(_) => None,
            Generator::Lowered(frame) => Some(frame),
        }
    }
}

/// The end of a `Resume` that finds the generator finished.
fn return_no_item(body: &Function) -> Stmt {
    let item = body.yielded().into_iter().flatten().copied();
    let zeros = [Scalar::Int].into_iter().chain(item).map(Operand::zero);
    Stmt::new(StmtKind::Return(zeros.collect()), Site::ENTRY)
}

/// The end of a `Resume` that has an item.
fn return_item(item: &[Operand], site: Site) -> Stmt {
    Stmt::new(StmtKind::Return([&[Operand::Int(1)], item].concat()), site)
}
