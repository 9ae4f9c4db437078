//! Programs of the shapes that the passes look for, around the edges of arithmetic.

mod iterators;

use fastrand::Rng;
use mir::*;

const RECORD: LayoutId = LayoutId(4);
const GLOBAL: GlobalId = GlobalId(0);
const MESSAGE: Operand = Operand::Constant(ConstantId(0));

/// The bodies of generators come first. Every other function is
/// `fn(Int, Int, record, list) -> (Int, Int)`.
pub(super) fn program(seed: u64, body_count: u32, function_count: u32) -> Program {
    let mut program = Program::default();
    program.layouts.push(Layout::Record {
        tag: 0,
        slots: vec![Scalar::Int; 2],
    });
    program.constants.push(Constant::String("failed".into()));
    program.globals.push(Global {
        name: "g".into(),
        scalar: Scalar::Int,
        is_set_once: false,
    });
    program.natives.push(NativeDecl {
        name: "print".into(),
        native: Some(Native::Print),
        params: vec![Scalar::Int],
        results: Vec::new(),
        result_layout: None,
        schema: None,
    });
    let mut rng = Rng::with_seed(seed);
    program.functions = (0..body_count + function_count)
        .map(|id| Generator::function(rng.fork(), id, body_count))
        .collect();
    program
}

struct Generator {
    rng: Rng,
    id: u32,
    body_count: u32,
    function: Function,
    scope: Scope,
}

#[derive(Clone, Default)]
struct Scope {
    ints: Vec<Local>,
    variables: Vec<Local>,
    records: Vec<Local>,
    lists: Vec<Local>,
    iterators: Vec<Local>,
    jumps: Vec<StmtKind>,
    depth: u32,
}

impl Generator {
    fn function(rng: Rng, id: u32, body_count: u32) -> Function {
        let mut function = Function {
            name: format!("f{id}").into(),
            param_count: 4,
            results: vec![Scalar::Int; 2],
            ..Function::default()
        };
        let is_body = id < body_count;
        if is_body {
            function.new_local(Scalar::Ref, None);
        }
        let [a, b, record, list] = [Scalar::Int, Scalar::Int, Scalar::Ref, Scalar::Ref]
            .map(|scalar| function.new_local(scalar, None));
        let scope = Scope {
            ints: vec![a, b],
            variables: vec![b],
            records: vec![record],
            lists: vec![list],
            ..Scope::default()
        };
        let mut this = Self {
            rng,
            id,
            body_count,
            function,
            scope,
        };
        let mut body = Vec::new();
        if is_body {
            this.begin_body(&mut body);
        }
        for _ in 0..this.rng.usize(1..10) {
            this.stmt(&mut body);
        }
        let end = this.return_stmt();
        this.push(&mut body, end);
        Function {
            body,
            ..this.function
        }
    }

    /// Every statement has a site of its own, named after it.
    fn push(&mut self, block: &mut Block, kind: StmtKind) {
        let site = self.function.new_site(SiteData {
            function: format!("f{}:{}", self.id, self.function.sites.len()).into(),
            ..SiteData::default()
        });
        block.push(Stmt { kind, site });
    }

    fn assign(&mut self, block: &mut Block, scalar: Scalar, rvalue: Rvalue) -> Local {
        let local = self.function.new_local(scalar, None);
        self.push(block, StmtKind::Assign(local, rvalue));
        local
    }

    fn define(&mut self, block: &mut Block, rvalue: Rvalue) -> Operand {
        let local = self.assign(block, Scalar::Int, rvalue);
        self.scope.ints.push(local);
        local.into()
    }

    /// Favours recent locals, so that statements depend on one another.
    fn pick(&mut self, choose: fn(&Scope) -> &Vec<Local>) -> Local {
        let locals = choose(&self.scope);
        let first = if self.rng.bool() {
            locals.len().saturating_sub(2)
        } else {
            0
        };
        locals[self.rng.usize(first..locals.len())]
    }

    fn int(&mut self) -> Operand {
        match self.rng.u32(..24) {
            0 => Operand::Int(
                self.rng
                    .choice([i64::MAX, i64::MIN, -1, 8, 63, 64])
                    .unwrap(),
            ),
            1..8 => Operand::Int(self.rng.i64(0..4)),
            _ => self.pick(|scope| &scope.ints).into(),
        }
    }

    fn cond(&mut self) -> Cond {
        use CompareOp::*;
        let op = self.rng.choice([Eq, Ne, Lt, Le, Gt, Ge]).unwrap();
        Cond::new(op, self.int(), self.int())
    }

    fn item(&mut self) -> Item {
        Item {
            list: self.pick(|scope| &scope.lists).into(),
            index: self.int(),
            stride: Stride::Words(1),
            slot: 0,
            is_checked: true,
        }
    }

    fn rvalue(&mut self) -> Rvalue {
        use BinaryOp::*;
        match self.rng.u32(..16) {
            0 | 1 => Rvalue::Use(self.int()),
            2 => Rvalue::Compare(self.cond()),
            3 => Rvalue::Item(self.item()),
            4 => Rvalue::Len(self.pick(|scope| &scope.lists).into()),
            5 | 6 => Rvalue::Field {
                object: self.pick(|scope| &scope.records).into(),
                slot: self.rng.u32(..2),
                is_mutable: true,
            },
            7 => Rvalue::Global(GLOBAL),
            8 => Rvalue::Unary(UnaryOp::Neg, self.int()),
            9..12 => {
                let op = self.rng.choice([Add, Sub]).unwrap();
                Rvalue::Binary(op, self.int(), Operand::Int(self.rng.i64(1..3)))
            }
            _ => {
                let ops = [
                    Add,
                    Sub,
                    Mul,
                    Div,
                    Rem,
                    Shl,
                    Shr,
                    ShrUnsigned,
                    BitAnd,
                    BitOr,
                    BitXor,
                ];
                let wrapping = [WrappingAdd, WrappingSub, WrappingMul, RotateLeft];
                let op = self.rng.choice([&ops[..], &wrapping].concat()).unwrap();
                Rvalue::Binary(op, self.int(), self.int())
            }
        }
    }

    fn nested(&mut self, finish: impl FnOnce(&mut Self, &mut Block)) -> Block {
        let outer = self.scope.clone();
        self.scope.depth += 1;
        let mut block = Vec::new();
        for _ in 0..self.rng.usize(0..4) {
            self.stmt(&mut block);
        }
        finish(self, &mut block);
        self.scope = outer;
        block
    }

    fn branch(&mut self) -> Block {
        self.nested(|this, block| {
            let jump = match this.rng.u32(..24) {
                0 => Some(StmtKind::Fail(MESSAGE)),
                1 | 2 => Some(this.return_stmt()),
                3..12 => this.rng.choice(&this.scope.jumps).cloned(),
                _ => None,
            };
            jump.into_iter().for_each(|jump| this.push(block, jump));
        })
    }

    fn return_stmt(&mut self) -> StmtKind {
        StmtKind::Return(
            (0..self.function.results.len())
                .map(|_| self.int())
                .collect(),
        )
    }

    fn stmt(&mut self, block: &mut Block) {
        if self.body_count > 0 && self.rng.u32(..4) == 0 {
            return self.iterator_stmt(block);
        }
        let choices = if self.scope.depth < 3 { 27 } else { 18 };
        let kind = match self.rng.u32(..choices) {
            0..5 => {
                let rvalue = self.rvalue();
                let value = self.define(block, rvalue);
                if self.rng.bool() {
                    return self.scope.variables.extend(value.as_local());
                }
                return;
            }
            5..8 => {
                let rvalue = self.rvalue();
                let value = self.define(block, rvalue);
                StmtKind::Assign(self.pick(|scope| &scope.variables), Rvalue::Use(value))
            }
            8 | 9 => StmtKind::Call {
                dests: Vec::new(),
                callee: Callee::Native(NativeId(0)),
                args: vec![self.int()],
            },
            10 | 11 => {
                let rvalue = match self.rng.bool() {
                    true => Rvalue::NewRecord(RECORD, vec![self.int(), self.int()]),
                    false => Rvalue::Use(self.pick(|scope| &scope.records).into()),
                };
                if self.rng.u32(..3) > 0 {
                    let record = self.assign(block, Scalar::Ref, rvalue);
                    return self.scope.records.push(record);
                }
                StmtKind::Assign(self.pick(|scope| &scope.records), rvalue)
            }
            12 | 13 => StmtKind::SetField {
                object: self.pick(|scope| &scope.records).into(),
                slot: self.rng.u32(..2),
                value: self.int(),
            },
            14 => StmtKind::SetItem {
                item: self.item(),
                value: self.int(),
            },
            15 => self.rare_stmt(block),
            16 | 17 => return self.call(block),
            18..21 => StmtKind::If {
                cond: self.cond(),
                then: self.branch(),
                otherwise: self.branch(),
            },
            21 => {
                let value = self.int();
                self.switch(value)
            }
            22 => {
                let label = self.function.new_label();
                self.scope.jumps.push(StmtKind::Break(label));
                let body = self.branch();
                self.scope.jumps.pop();
                StmtKind::Block { label, body }
            }
            23 | 24 => self.decide_then_test(block),
            _ => self.counted_loop(block),
        };
        self.push(block, kind);
    }

    fn rare_stmt(&mut self, block: &mut Block) -> StmtKind {
        let list = self.pick(|scope| &scope.lists).into();
        match self.rng.u32(..5) {
            0 | 1 => StmtKind::SetGlobal(GLOBAL, self.int()),
            2 => {
                let len = self.define(block, Rvalue::Len(list));
                let len = self.define(block, Rvalue::Binary(BinaryOp::Shr, len, Operand::Int(1)));
                StmtKind::Truncate { list, len }
            }
            _ => StmtKind::Push {
                list,
                stride: Stride::Words(1),
                values: vec![self.int()],
            },
        }
    }

    fn call(&mut self, block: &mut Block) {
        let is_recursive = self.rng.u32(..12) == 0;
        if self.id < self.body_count || (self.id == self.body_count && !is_recursive) {
            return;
        }
        let id = FuncId(if is_recursive {
            self.id
        } else {
            self.rng.u32(self.body_count..self.id)
        });
        let callee = match self.rng.bool() {
            true => Callee::Direct(id),
            false => {
                let function = Rvalue::Use(Operand::Function(id));
                Callee::Indirect(self.assign(block, Scalar::Int, function).into())
            }
        };
        let [record, list] = [self.pick(|it| &it.records), self.pick(|it| &it.lists)];
        let args = vec![self.int(), self.int(), record.into(), list.into()];
        let fresh = self.function.new_local(Scalar::Int, None);
        let dests = vec![fresh, self.pick(|scope| &scope.variables)];
        self.scope.ints.push(fresh);
        let kind = StmtKind::Call {
            dests,
            callee,
            args,
        };
        self.push(block, kind);
    }

    fn switch(&mut self, value: Operand) -> StmtKind {
        let arms = [vec![0], vec![1, 3]].map(|values| SwitchArm {
            values,
            body: self.branch(),
        });
        StmtKind::Switch {
            value,
            arms: arms.into(),
            default: self.branch(),
        }
    }

    fn decide_then_test(&mut self, block: &mut Block) -> StmtKind {
        let tag = self.function.new_local(Scalar::Int, None);
        let cond = self.cond();
        let [then, otherwise] = [(); 2].map(|()| {
            self.nested(|this, block| {
                let rvalue = match this.rng.u32(..4) {
                    0 => Rvalue::Compare(this.cond()),
                    1 => this.rvalue(),
                    _ => Rvalue::Use(Operand::Int(this.rng.i64(0..3))),
                };
                this.push(block, StmtKind::Assign(tag, rvalue));
            })
        });
        let producer = StmtKind::If {
            cond,
            then,
            otherwise,
        };
        self.push(block, producer);
        self.scope.ints.push(tag);
        self.scope.variables.push(tag);
        if self.rng.u32(..4) == 0 {
            self.stmt(block);
        }
        if self.rng.u32(..3) == 0 {
            return self.switch(tag.into());
        }
        StmtKind::If {
            cond: Cond::is_true(tag.into()),
            then: self.branch(),
            otherwise: self.branch(),
        }
    }

    fn counted_loop(&mut self, block: &mut Block) -> StmtKind {
        let start = Rvalue::Use(self.int());
        let counter = self.assign(block, Scalar::Int, start);
        let outer = self.scope.clone();
        self.scope.ints.push(counter);
        let [label, turn] = [(); 2].map(|()| self.function.new_label());
        let mut body = Vec::new();
        let end = match self.rng.bool() {
            true => self.int(),
            false => {
                let len = Rvalue::Len(self.pick(|scope| &scope.lists).into());
                self.assign(&mut body, Scalar::Int, len).into()
            }
        };
        let mut otherwise = Vec::new();
        self.push(&mut otherwise, StmtKind::Break(label));
        let op = self.rng.choice([CompareOp::Lt, CompareOp::Le]).unwrap();
        let test = StmtKind::If {
            cond: Cond::new(op, counter.into(), end),
            then: Vec::new(),
            otherwise,
        };
        self.push(&mut body, test);

        let step = Rvalue::Binary(BinaryOp::Add, counter.into(), Operand::Int(1));
        let step = StmtKind::Assign(counter, step);
        let steps_first = self.rng.u32(..4) == 0;
        if steps_first {
            self.push(&mut body, step.clone());
            self.scope.jumps.push(StmtKind::Continue(label));
        }
        self.scope.jumps.extend([label, turn].map(StmtKind::Break));
        let inner = self.nested(|this, block| this.stmt(block));
        let kind = StmtKind::Block {
            label: turn,
            body: inner,
        };
        self.push(&mut body, kind);
        if !steps_first {
            self.push(&mut body, step);
        }
        self.scope = outer;
        StmtKind::Loop { label, body }
    }
}
