//! A generator as a state machine whose frame is a set of locals, for the optimiser to inline.
//!
//! Nothing else can reach such a machine. So it need not guard against being resumed while it runs, nor
//! clear a reference, since the collector ignores a dead local.

use super::dispatch::{self, Parts};
use super::segments::Segments;
use super::{FINISHED, FIRST_STATE, HAS_PEEKED, return_item, return_no_item};
use crate::{Block, Cond, Function, Local, Operand, Rvalue, Scalar, Site, Stmt, StmtKind};

pub struct FramelessMachine {
    /// It returns what a `Resume` gives.
    pub function: Function,
    /// The locals that must keep their values from one `Resume` to the next.
    pub kept: Vec<Local>,
    /// What a `Start` must assign, in this order, once it has assigned the parameters.
    pub first_values: Vec<(Local, Operand)>,
    /// The locals that stand for the fields that `peek` sets.
    peek_fields: Vec<Local>,
}

impl FramelessMachine {
    /// The function must be [yielding](super::Generator::Yielding).
    pub fn new(mut function: Function) -> Self {
        // With the first copies out of the way, a generator that yields at the end of its loop starts
        // where it resumes, and needs no state to tell the two apart.
        let as_copy = |stmt: &Stmt| match stmt.kind {
            StmtKind::Assign(dest, Rvalue::Use(value)) => Some((dest, value)),
            _ => None,
        };
        let copies = Vec::from_iter(function.body.iter().map_while(as_copy));
        function.body.drain(..copies.len());
        let segments = Segments::cut(&mut function);

        let state = function.new_local(Scalar::Int, Some("state".into()));
        let set_state = |number, site| Stmt::copy(state, Operand::Int(number), site);
        let peek_scalars = [&[Scalar::Int], function.yielded().unwrap_or_default()].concat();
        let peek_field = |scalar| function.new_local(scalar, Some("peeked".into()));
        let peek_fields = Vec::from_iter(peek_scalars.into_iter().map(peek_field));
        let mut kept = [&segments.saved_locals()[..], &peek_fields].concat();

        // The switch hides which locals each state has assigned, so all start as zero.
        let unset = kept.iter().filter(|it| it.index() >= function.param_count);
        let zeros = unset.map(|&it| (it, Operand::zero(function.scalar_of(it.into()))));
        let first_state = (state, Operand::Int(FIRST_STATE));
        let first_values = zeros.chain(copies).chain([first_state]).collect();
        kept.push(state);

        let parts = Parts {
            state,
            suspend: &set_state,
            on_other_state: Block::new(),
            finish: vec![set_state(FINISHED, Site::ENTRY), return_no_item(&function)],
        };
        let mut body = vec![replay_peeked(peek_fields[0], &peek_fields[1..])];
        body.append(&mut dispatch::join(&mut function, segments, parts));
        Self {
            function: Function { body, ..function },
            kept,
            first_values,
            peek_fields,
        }
    }

    /// The local that stands for a slot of the `Iter`, if that is one that `peek` sets.
    pub fn peek_field(&self, slot: u32) -> Option<Local> {
        let at = slot.checked_sub(HAS_PEEKED)?;
        self.peek_fields.get(at as usize).copied()
    }
}

fn replay_peeked(has_peeked: Local, item: &[Local]) -> Stmt {
    let item = Vec::from_iter(item.iter().copied().map(Operand::Local));
    let replay = vec![
        Stmt::copy(has_peeked, Operand::Int(0), Site::ENTRY),
        return_item(&item, Site::ENTRY),
    ];
    let test = StmtKind::branch(Cond::is_true(has_peeked.into()), replay, Block::new());
    Stmt::new(test, Site::ENTRY)
}
