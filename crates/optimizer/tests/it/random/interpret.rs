//! A plain interpreter for generated programs. It panics where a back end would be unsound.
//!
//! It runs a generator as it is written, so that the state machines have something to agree with. A
//! `yield` unwinds and notes the way out, and resuming takes the same way back in.

use mir::*;

/// What was printed, what was left in memory, and the results or the trace of the failure.
#[derive(Debug, PartialEq)]
pub(super) struct Outcome {
    printed: Vec<i64>,
    memory: (Vec<Vec<i64>>, i64),
    end: Result<Vec<i64>, Vec<String>>,
}

/// `None` if it goes on for too long or too deep.
pub(super) fn run(program: &Program, id: FuncId, [a, b]: [i64; 2]) -> Option<Outcome> {
    let mut machine = Machine {
        program,
        heap: vec![vec![1, 2], vec![2, 0, 1, 3, 1]],
        global: 0,
        printed: Vec::new(),
        fuel: 3000,
        depth: 0,
        iterators: Vec::new(),
        way_in: Vec::new(),
    };
    let end = match machine.call(id, vec![a, b, 0, 1]) {
        Ok(results) => Ok(results),
        Err(Stop::Fail(trace)) => Err(trace),
        Err(_) => return None,
    };
    machine.heap.truncate(2);
    Some(Outcome {
        printed: machine.printed,
        memory: (machine.heap, machine.global),
        end,
    })
}

struct Machine<'a> {
    program: &'a Program,
    heap: Vec<Vec<i64>>,
    global: i64,
    printed: Vec<i64>,
    fuel: u32,
    depth: u32,
    /// `None` once it has finished.
    iterators: Vec<Option<Suspended>>,
    /// What is left of the way to the `yield` that is being resumed.
    way_in: Vec<usize>,
}

struct Suspended {
    body: FuncId,
    frame: Vec<i64>,
    /// The position of each statement around the `yield`, and of the branch in it, innermost first.
    way_in: Vec<usize>,
}

enum Stop {
    Break(Label),
    Continue(Label),
    Return(Vec<i64>),
    Fail(Vec<String>),
    Yield { item: i64, way_in: Vec<usize> },
    TooLong,
}

const FAIL: Stop = Stop::Fail(Vec::new());

impl Stop {
    fn out_of(mut self, position: usize) -> Self {
        if let Self::Yield { way_in, .. } = &mut self {
            way_in.push(position);
        }
        self
    }
}

impl Machine<'_> {
    fn call(&mut self, id: FuncId, mut frame: Vec<i64>) -> Result<Vec<i64>, Stop> {
        if self.depth == 12 {
            return Err(Stop::TooLong);
        }
        let function = &self.program[id];
        frame.resize(function.locals.len(), 0xbad);
        self.depth += 1;
        let stop = self.block(function, &mut frame, &function.body);
        self.depth -= 1;
        match stop.unwrap_err() {
            Stop::Return(results) => Ok(results),
            other => Err(other),
        }
    }

    fn generator(&mut self, op: GeneratorOp, args: Vec<i64>) -> Result<Vec<i64>, Stop> {
        match op {
            GeneratorOp::Start(body) => {
                let (mut frame, way_in) = ([vec![0xbad], args].concat(), Vec::new());
                frame.resize(self.program[body].locals.len(), 0xbad);
                (self.iterators).push(Some(Suspended {
                    body,
                    frame,
                    way_in,
                }));
                Ok(vec![self.iterators.len() as i64 - 1])
            }
            GeneratorOp::Yield if self.way_in.pop().is_some() => Ok(Vec::new()),
            GeneratorOp::Yield => Err(Stop::Yield {
                item: args[0],
                way_in: vec![0],
            }),
            GeneratorOp::Resume => {
                let Some(mut it) = self.iterators[args[0] as usize].take() else {
                    return Ok(vec![0, 0]);
                };
                let function = &self.program[it.body];
                self.way_in = it.way_in;
                match self
                    .block(function, &mut it.frame, &function.body)
                    .unwrap_err()
                {
                    Stop::Yield { item, way_in } => {
                        self.iterators[args[0] as usize] = Some(Suspended { way_in, ..it });
                        Ok(vec![1, item])
                    }
                    Stop::Return(_) => Ok(vec![0, 0]),
                    other => Err(other),
                }
            }
        }
    }

    /// Runs the branch that a test has chosen, or else the one that is being resumed.
    fn branch(
        &mut self,
        function: &Function,
        frame: &mut [i64],
        test: &StmtKind,
        chosen: usize,
    ) -> Result<(), Stop> {
        let (at, mut branches) = (self.way_in.pop().unwrap_or(chosen), Vec::new());
        test.walk_blocks(|branch| branches.push(branch));
        (self.block(function, frame, branches[at])).map_err(|stop| stop.out_of(at))
    }

    fn block(
        &mut self,
        function: &Function,
        frame: &mut [i64],
        block: &[Stmt],
    ) -> Result<(), Stop> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::TooLong)?;
        let first = self.way_in.pop().unwrap_or(0);
        for (at, Stmt { kind, site }) in block.iter().enumerate().skip(first) {
            let mut has_blocks = false;
            kind.walk_blocks(|_| has_blocks = true);
            match recurse(|| self.stmt(function, frame, kind)) {
                Err(Stop::Fail(mut trace)) if !has_blocks => {
                    trace.extend(function.trace(*site).map(|it| it.function.to_string()));
                    return Err(Stop::Fail(trace));
                }
                other => other.map_err(|stop| stop.out_of(at))?,
            }
        }
        Ok(())
    }

    fn stmt(
        &mut self,
        function: &Function,
        frame: &mut [i64],
        kind: &StmtKind,
    ) -> Result<(), Stop> {
        let read = |operand: &Operand| word(frame, *operand);
        match kind {
            StmtKind::Assign(dest, rvalue) => frame[dest.index()] = self.rvalue(frame, rvalue)?,
            StmtKind::SetField {
                object,
                slot,
                value,
            } => self.heap[read(object) as usize][*slot as usize] = read(value),
            StmtKind::SetItem { item, value } => *self.item(frame, item)? = read(value),
            StmtKind::SetGlobal(_, value) => self.global = read(value),
            StmtKind::Push { list, values, .. } => {
                self.heap[read(list) as usize].push(read(&values[0]));
            }
            StmtKind::Barrier { .. } | StmtKind::Debug(_) => {}
            StmtKind::Truncate { list, len } => {
                self.heap[read(list) as usize].truncate(read(len) as usize);
            }
            StmtKind::Call {
                dests,
                callee,
                args,
            } => {
                let mut args = args.iter().map(read).collect();
                let results = match callee {
                    Callee::Direct(id) => self.call(*id, args)?,
                    Callee::Indirect(id) => self.call(FuncId(read(id) as u32), args)?,
                    Callee::Generator(op) => self.generator(*op, args)?,
                    Callee::Native(_) => {
                        self.printed.append(&mut args);
                        return Ok(());
                    }
                };
                (dests.iter().zip(results)).for_each(|(dest, it)| frame[dest.index()] = it);
            }
            StmtKind::If { cond, .. } => {
                self.branch(function, frame, kind, usize::from(!holds(frame, cond)))?;
            }
            StmtKind::Switch { value, arms, .. } => {
                let arm = arms
                    .iter()
                    .position(|arm| arm.values.contains(&read(value)));
                self.branch(function, frame, kind, arm.unwrap_or(arms.len()))?;
            }
            StmtKind::Block { label, body } => match self.block(function, frame, body) {
                Err(Stop::Break(target)) if target == *label => {}
                other => other?,
            },
            StmtKind::Loop { label, body } => loop {
                match self.block(function, frame, body) {
                    Err(Stop::Break(target)) if target == *label => break,
                    Err(Stop::Continue(target)) if target == *label => {}
                    other => other?,
                }
            },
            StmtKind::Break(label) => return Err(Stop::Break(*label)),
            StmtKind::Continue(label) => return Err(Stop::Continue(*label)),
            StmtKind::Return(values) => {
                return Err(Stop::Return(values.iter().map(read).collect()));
            }
            StmtKind::Fail(_) => return Err(FAIL),
        }
        Ok(())
    }

    fn rvalue(&mut self, frame: &[i64], rvalue: &Rvalue) -> Result<i64, Stop> {
        let read = |operand: &Operand| word(frame, *operand);
        Ok(match rvalue {
            Rvalue::Use(value) => read(value),
            Rvalue::Unary(UnaryOp::Neg, value) => read(value).checked_neg().ok_or(FAIL)?,
            Rvalue::Binary(op, lhs, rhs) => binary(*op, read(lhs), read(rhs)).ok_or(FAIL)?,
            Rvalue::Compare(cond) => holds(frame, cond).into(),
            Rvalue::Field { object, slot, .. } => self.heap[read(object) as usize][*slot as usize],
            Rvalue::Item(item) => *self.item(frame, item)?,
            Rvalue::Len(list) => self.heap[read(list) as usize].len() as i64,
            Rvalue::Global(id) if self.program[*id].name == Global::RUN_STAMP => -1,
            Rvalue::Global(_) => self.global,
            Rvalue::NewRecord(_, slots) => {
                self.heap.push(slots.iter().map(read).collect());
                self.heap.len() as i64 - 1
            }
            other => panic!("{other:?} is never generated"),
        })
    }

    fn item(&mut self, frame: &[i64], item: &Item) -> Result<&mut i64, Stop> {
        let list = &mut self.heap[word(frame, item.list) as usize];
        let element = list.get_mut(word(frame, item.index) as usize);
        assert!(element.is_some() || item.is_checked, "a check was needed");
        element.ok_or(FAIL)
    }
}

fn word(frame: &[i64], operand: Operand) -> i64 {
    match operand {
        Operand::Local(local) => frame[local.index()],
        Operand::Int(value) => value,
        Operand::Null => -1,
        Operand::Function(id) => id.0.into(),
        other => panic!("{other:?} is never read"),
    }
}

fn holds(frame: &[i64], cond: &Cond) -> bool {
    let (lhs, rhs) = (word(frame, cond.lhs), word(frame, cond.rhs));
    match cond.op {
        CompareOp::Eq => lhs == rhs,
        CompareOp::Ne => lhs != rhs,
        CompareOp::Lt => lhs < rhs,
        CompareOp::Le => lhs <= rhs,
        CompareOp::Gt => lhs > rhs,
        CompareOp::Ge => lhs >= rhs,
    }
}

fn binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    let is_count = (0..64).contains(&b);
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => (b != 0).then(|| a.wrapping_rem(b)),
        BinaryOp::Shl => is_count.then(|| a << b),
        BinaryOp::Shr => is_count.then(|| a >> b),
        BinaryOp::ShrUnsigned => is_count.then(|| (a as u64 >> b) as i64),
        BinaryOp::RotateLeft => Some(a.rotate_left(b.rem_euclid(64) as u32)),
        BinaryOp::WrappingAdd => Some(a.wrapping_add(b)),
        BinaryOp::WrappingSub => Some(a.wrapping_sub(b)),
        BinaryOp::WrappingMul => Some(a.wrapping_mul(b)),
        BinaryOp::AddOverflows => Some(a.checked_add(b).is_none().into()),
        BinaryOp::SubOverflows => Some(a.checked_sub(b).is_none().into()),
        BinaryOp::MulOverflows => Some(a.checked_mul(b).is_none().into()),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        other => panic!("{other:?} is never generated"),
    }
}
