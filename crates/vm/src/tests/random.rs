//! Random MIR must give what a direct reading of it gives. Its control flow is wilder than any
//! source program's, and a root missing from any map shows as a wrong number.

use fastrand::Rng;
use mir::Scalar::{Float, Int, Ref};
use mir::*;

use super::{empty_function, run, stmt};

const BOX: LayoutId = LayoutId(4);
const INTS: [i64; 12] = [0, 1, 2, 3, 7, -1, -5, 63, 64, 1 << 32, i64::MAX, i64::MIN];

#[test]
fn random_programs_agree_with_an_evaluator() {
    let mut finished = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut program = Program::default();
        program.layouts.push(Layout::Record {
            tag: 0,
            slots: vec![Int],
        });
        for is_entry in [false, false, true] {
            let function = generate(&mut rng, &program, is_entry);
            program.functions.push(function);
        }
        let expected = evaluate(&program, FuncId(2), Vec::new());
        finished += usize::from(expected.is_some());
        let listings = || {
            program
                .functions
                .iter()
                .map(|it| program.display(it).to_string())
                .collect::<String>()
        };
        assert_eq!(
            run(&program, &[]).ok(),
            expected,
            "seed {seed}\n{}",
            listings()
        );
    }
    assert!(
        finished > 200,
        "only {finished} programs ran without an error"
    );
}

struct Generator<'a> {
    rng: &'a mut Rng,
    program: &'a Program,
    function: Function,
    in_scope: Vec<Local>,
    /// The labels around this point, and whether each is a loop's.
    labels: Vec<(Label, bool)>,
    /// Counts the iterations of all loops, so that they end.
    iterations: Local,
    /// Every `Int` that is computed is mixed into this, which is returned.
    digest: Local,
}

fn generate(rng: &mut Rng, program: &Program, is_entry: bool) -> Function {
    let mut function = empty_function();
    let scalars = |rng: &mut Rng| -> Vec<Scalar> {
        let count = if is_entry { 0 } else { rng.usize(..4) };
        (0..count)
            .map(|_| [Int, Float, Ref][rng.usize(..3)])
            .collect()
    };
    let in_scope: Vec<Local> = scalars(rng)
        .into_iter()
        .map(|it| function.new_local(it, None))
        .collect();
    function.param_count = in_scope.len();
    function.results = [vec![Int], scalars(rng)].concat();
    let [iterations, digest] = [(); 2].map(|()| function.new_local(Int, None));
    let mut g = Generator {
        rng,
        program,
        function,
        in_scope,
        labels: Vec::new(),
        iterations,
        digest,
    };
    let mut body = [iterations, digest]
        .map(|it| assign(it, Rvalue::Use(Operand::Int(0))))
        .to_vec();
    (0..12).for_each(|_| g.stmt(&mut body, 3));
    g.finish(&mut body);
    Function { body, ..g.function }
}

fn assign(local: Local, rvalue: Rvalue) -> Stmt {
    stmt(StmtKind::Assign(local, rvalue))
}

impl Generator<'_> {
    fn existing(&mut self, scalar: Scalar) -> Option<Local> {
        let fits = |local: &&Local| self.function.locals[local.index()].scalar == scalar;
        let locals: Vec<Local> = self.in_scope.iter().filter(fits).copied().collect();
        self.rng.choice(locals)
    }

    fn dest(&mut self, scalar: Scalar, may_reuse: bool) -> Local {
        self.existing(scalar)
            .filter(|_| may_reuse && self.rng.bool())
            .unwrap_or_else(|| {
                let local = self.function.new_local(scalar, None);
                self.in_scope.push(local);
                local
            })
    }

    fn operand(&mut self, block: &mut Block, scalar: Scalar) -> Operand {
        match (
            self.existing(scalar).filter(|_| self.rng.u8(..4) != 0),
            scalar,
        ) {
            (Some(local), _) => local.into(),
            (None, Int) => {
                let choices = if self.rng.u8(..8) == 0 { INTS.len() } else { 7 };
                Operand::Int(INTS[self.rng.usize(..choices)])
            }
            (None, Float) => Operand::float([0.1, -2.5, 3.0, 1e17, f64::NAN][self.rng.usize(..5)]),
            (None, Ref) => {
                let local = self.dest(Ref, false);
                block.push(assign(
                    local,
                    Rvalue::NewRecord(BOX, vec![self.digest.into()]),
                ));
                local.into()
            }
        }
    }

    fn cond(&mut self, block: &mut Block) -> Cond {
        use CompareOp::*;
        let scalar = [Int, Int, Float][self.rng.usize(..3)];
        let op = [Eq, Ne, Lt, Le, Gt, Ge][self.rng.usize(..6)];
        Cond::new(op, self.operand(block, scalar), self.operand(block, scalar))
    }

    fn mix(&mut self, block: &mut Block, value: Operand) {
        let digest = self.digest;
        block.push(assign(
            digest,
            Rvalue::Binary(BinaryOp::WrappingMul, digest.into(), Operand::Int(31)),
        ));
        block.push(assign(
            digest,
            Rvalue::Binary(BinaryOp::WrappingAdd, digest.into(), value),
        ));
    }

    fn finish(&mut self, block: &mut Block) {
        let others = self.function.results.clone().into_iter().skip(1);
        let mut values = vec![self.digest.into()];
        values.extend(others.map(|scalar| self.operand(block, scalar)));
        block.push(stmt(StmtKind::Return(values)));
    }

    fn block(&mut self, depth: u32) -> Block {
        let (mut block, outer) = (Vec::new(), self.in_scope.len());
        (0..self.rng.u8(..5)).for_each(|_| self.stmt(&mut block, depth));
        match (self.rng.u8(..16), self.rng.choice(self.labels.clone())) {
            (0, _) => self.finish(&mut block),
            (1..4, Some((label, true))) => block.push(stmt(StmtKind::Continue(label))),
            (1..6, Some((label, _))) => block.push(stmt(StmtKind::Break(label))),
            _ => {}
        }
        self.in_scope.truncate(outer);
        block
    }

    fn stmt(&mut self, block: &mut Block, depth: u32) {
        if depth > 0 && self.rng.u8(..3) == 0 {
            return self.control(block, depth - 1);
        }
        use BinaryOp::*;
        let float_op = |rng: &mut Rng| [FloatAdd, FloatSub, FloatMul][rng.usize(..3)];
        let (scalar, rvalue) = match self.rng.u8(..10) {
            0 | 1 => {
                let ops = [
                    Add,
                    Sub,
                    Mul,
                    Div,
                    Rem,
                    Shl,
                    Shr,
                    ShrUnsigned,
                    RotateLeft,
                    WrappingAdd,
                    WrappingSub,
                    WrappingMul,
                    AddOverflows,
                    SubOverflows,
                    MulOverflows,
                    BitAnd,
                    BitOr,
                    BitXor,
                ];
                let op = ops[self.rng.usize(..ops.len())];
                let is_safe =
                    matches!(op, Div | Rem | Shl | Shr | ShrUnsigned) && self.rng.u8(..8) != 0;
                let rhs = if is_safe {
                    Operand::Int(self.rng.i64(1..64))
                } else {
                    self.operand(block, Int)
                };
                (Int, Rvalue::Binary(op, self.operand(block, Int), rhs))
            }
            2 => (Int, Rvalue::Compare(self.cond(block))),
            3 => (Ref, Rvalue::NewRecord(BOX, vec![self.operand(block, Int)])),
            4 | 5 => (
                Int,
                Rvalue::Field {
                    object: self.operand(block, Ref),
                    slot: 0,
                    is_mutable: false,
                },
            ),
            6 => {
                let scalar = [Int, Float, Ref][self.rng.usize(..3)];
                (scalar, Rvalue::Use(self.operand(block, scalar)))
            }
            7 => {
                let [a, b, c] = [(); 3].map(|()| self.operand(block, Float));
                let between = self.function.new_local(Float, None);
                block.push(assign(between, Rvalue::Binary(float_op(self.rng), a, b)));
                let (lhs, rhs) = if self.rng.bool() {
                    (between.into(), c)
                } else {
                    (c, between.into())
                };
                (Float, Rvalue::Binary(float_op(self.rng), lhs, rhs))
            }
            8 if !self.program.functions.is_empty() => return self.call(block),
            _ => (
                Int,
                Rvalue::Unary(UnaryOp::FloatToInt, self.operand(block, Float)),
            ),
        };
        let dest = self.dest(scalar, true);
        block.push(assign(dest, rvalue));
        if scalar == Int {
            self.mix(block, dest.into());
        }
    }

    fn call(&mut self, block: &mut Block) {
        let id = FuncId(self.rng.u32(..self.program.functions.len() as u32));
        let target = &self.program[id];
        let args = target
            .params()
            .iter()
            .map(|param| self.operand(block, param.scalar))
            .collect();
        let dests = target
            .results
            .iter()
            .enumerate()
            .map(|(at, scalar)| self.dest(*scalar, at == 0));
        let dests: Vec<Local> = dests.collect();
        let pointer = self.function.new_local(Int, None);
        block.push(assign(pointer, Rvalue::Use(Operand::Function(id))));
        let callee = if self.rng.bool() {
            Callee::Direct(id)
        } else {
            Callee::Indirect(pointer.into())
        };
        block.push(stmt(StmtKind::Call {
            dests: dests.clone(),
            callee,
            args,
        }));
        self.mix(block, dests[0].into());
    }

    fn control(&mut self, block: &mut Block, depth: u32) {
        let kind = match self.rng.u8(..5) {
            0 | 1 => StmtKind::If {
                cond: self.cond(block),
                then: self.block(depth),
                otherwise: self.block(depth),
            },
            2 => {
                let value = self.operand(block, Int);
                let mut values = INTS;
                self.rng.shuffle(&mut values[..7]);
                let arms = values
                    .chunks(self.rng.usize(1..4))
                    .take(self.rng.usize(..6));
                let arms = arms.map(|values| SwitchArm {
                    values: values.to_vec(),
                    body: self.block(depth),
                });
                StmtKind::Switch {
                    value,
                    arms: arms.collect(),
                    default: self.block(depth),
                }
            }
            choice => {
                let (label, is_loop, iterations) =
                    (self.function.new_label(), choice == 3, self.iterations);
                self.labels.push((label, is_loop));
                let body = self.block(depth);
                self.labels.pop();
                let count = assign(
                    iterations,
                    Rvalue::Binary(BinaryOp::Add, iterations.into(), Operand::Int(1)),
                );
                let cond = Cond::new(
                    CompareOp::Gt,
                    iterations.into(),
                    Operand::Int(4 * i64::from(label.0 + 1)),
                );
                let exit = stmt(StmtKind::If {
                    cond,
                    then: vec![stmt(StmtKind::Break(label))],
                    otherwise: Vec::new(),
                });
                match is_loop {
                    true => StmtKind::Loop {
                        label,
                        body: [vec![count, exit], body].concat(),
                    },
                    false => StmtKind::Block { label, body },
                }
            }
        };
        block.push(stmt(kind));
    }
}

enum Exit {
    Break(Label),
    Continue(Label),
    Return(Vec<u64>),
    Failure,
}

/// A record is never changed or compared, so here it is just the `Int` that it holds.
fn evaluate(program: &Program, id: FuncId, mut locals: Vec<u64>) -> Option<Vec<u64>> {
    let function = &program[id];
    locals.resize(function.locals.len(), 0);
    match (Evaluator {
        program,
        function,
        locals,
    })
    .block(&function.body)
    {
        Err(Exit::Return(results)) => Some(results),
        _ => None,
    }
}

struct Evaluator<'a> {
    program: &'a Program,
    function: &'a Function,
    locals: Vec<u64>,
}

impl Evaluator<'_> {
    fn word(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Local(local) => self.locals[local.index()],
            Operand::Int(int) => int as u64,
            Operand::Float(bits) => bits,
            Operand::Function(id) => id.0.into(),
            _ => panic!("not generated: {operand:?}"),
        }
    }

    fn words(&self, operands: &[Operand]) -> Vec<u64> {
        operands.iter().map(|operand| self.word(*operand)).collect()
    }

    fn holds(&self, cond: Cond) -> bool {
        let (a, b) = (self.word(cond.lhs), self.word(cond.rhs));
        let order = match self.function.scalar_of(cond.lhs) {
            Float => f64::from_bits(a).partial_cmp(&f64::from_bits(b)),
            _ => Some((a as i64).cmp(&(b as i64))),
        };
        order.map_or(cond.op == CompareOp::Ne, |order| match cond.op {
            CompareOp::Eq => order.is_eq(),
            CompareOp::Ne => order.is_ne(),
            CompareOp::Lt => order.is_lt(),
            CompareOp::Le => order.is_le(),
            CompareOp::Gt => order.is_gt(),
            CompareOp::Ge => order.is_ge(),
        })
    }

    fn block(&mut self, block: &[Stmt]) -> Result<(), Exit> {
        block.iter().try_for_each(|stmt| self.stmt(&stmt.kind))
    }

    fn stmt(&mut self, stmt: &StmtKind) -> Result<(), Exit> {
        match stmt {
            StmtKind::Assign(dest, rvalue) => {
                self.locals[dest.index()] = self.rvalue(rvalue).ok_or(Exit::Failure)?
            }
            StmtKind::Call {
                dests,
                callee,
                args,
            } => {
                let id = match *callee {
                    Callee::Indirect(pointer) => FuncId(self.word(pointer) as u32),
                    Callee::Direct(id) => id,
                    Callee::Native(_) | Callee::Generator(_) => panic!("not generated: {callee:?}"),
                };
                let results = evaluate(self.program, id, self.words(args)).ok_or(Exit::Failure)?;
                dests
                    .iter()
                    .zip(results)
                    .for_each(|(dest, word)| self.locals[dest.index()] = word);
            }
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => self.block(if self.holds(*cond) { then } else { otherwise })?,
            StmtKind::Switch {
                value,
                arms,
                default,
            } => {
                let arm = arms
                    .iter()
                    .find(|arm| arm.values.contains(&(self.word(*value) as i64)));
                self.block(arm.map_or(default, |arm| &arm.body))?;
            }
            StmtKind::Block { label, body } | StmtKind::Loop { label, body } => loop {
                match self.block(body) {
                    Err(Exit::Break(target)) if target == *label => break,
                    Err(Exit::Continue(target)) if target == *label => {}
                    Ok(()) if matches!(stmt, StmtKind::Loop { .. }) => {}
                    other => return other,
                }
            },
            StmtKind::Break(label) => return Err(Exit::Break(*label)),
            StmtKind::Continue(label) => return Err(Exit::Continue(*label)),
            StmtKind::Return(values) => return Err(Exit::Return(self.words(values))),
            _ => panic!("not generated: {stmt:?}"),
        }
        Ok(())
    }

    fn rvalue(&self, rvalue: &Rvalue) -> Option<u64> {
        Some(match *rvalue {
            Rvalue::Use(operand)
            | Rvalue::Field {
                object: operand, ..
            } => self.word(operand),
            Rvalue::NewRecord(_, ref slots) => self.word(slots[0]),
            Rvalue::Compare(cond) => self.holds(cond).into(),
            Rvalue::Unary(UnaryOp::FloatToInt, operand) => {
                f64::from_bits(self.word(operand)) as i64 as u64
            }
            Rvalue::Binary(op, a, b) => {
                binary(op, self.word(a) as i64, self.word(b) as i64)? as u64
            }
            _ => panic!("not generated: {rvalue:?}"),
        })
    }
}

fn binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    let (x, y) = (f64::from_bits(a as u64), f64::from_bits(b as u64));
    Some(match op {
        BinaryOp::Add => a.checked_add(b)?,
        BinaryOp::Sub => a.checked_sub(b)?,
        BinaryOp::Mul => a.checked_mul(b)?,
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Rem => (b != 0).then(|| a.wrapping_rem(b))?,
        BinaryOp::Shl => a.checked_shl(b.try_into().ok()?)?,
        BinaryOp::Shr => a.checked_shr(b.try_into().ok()?)?,
        BinaryOp::ShrUnsigned => (a as u64).checked_shr(b.try_into().ok()?)? as i64,
        BinaryOp::RotateLeft => a.rotate_left(b.rem_euclid(64) as u32),
        BinaryOp::WrappingAdd => a.wrapping_add(b),
        BinaryOp::WrappingSub => a.wrapping_sub(b),
        BinaryOp::WrappingMul => a.wrapping_mul(b),
        BinaryOp::AddOverflows => a.checked_add(b).is_none().into(),
        BinaryOp::SubOverflows => a.checked_sub(b).is_none().into(),
        BinaryOp::MulOverflows => a.checked_mul(b).is_none().into(),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::FloatAdd => (x + y).to_bits() as i64,
        BinaryOp::FloatSub => (x - y).to_bits() as i64,
        BinaryOp::FloatMul => (x * y).to_bits() as i64,
        _ => panic!("not generated: {op:?}"),
    })
}
