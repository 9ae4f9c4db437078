//! Lowering: flattens structured statements into instructions and labels.
//!
//! ```text
//! if a < b {                      if b <= a goto other
//!     x = 1                       x = 1
//! } else {                  →     goto end
//!     x = 2                 other:
//! }                               x = 2
//!                           end:
//! ```
//!
//! Most instructions read only registers, so a constant is loaded into a new one. Inside a loop that
//! load is moved to before the loop. A branch that ends in a failure goes to the end of the function.

use std::mem;

use mir::debug::{DebugOp, pinned_locals};
use mir::{
    Callee, FuncId, Function, Local, Operand, Program, Scalar, Site, Stmt, StmtKind, Stride,
    SwitchArm, Usage, ends_in_failure,
};

use super::{Draft, Node, Purpose, cost};
use crate::bytecode::Lists;
use crate::instr::{Dst, FrameSize, Instr, Label, Labels, RecordSlot, Src, Srcs};

/// The most constants that are loaded before a loop. Each is loaded whether or not its branch runs.
const MAX_HOISTED: usize = 32;

pub(super) fn lower(program: &Program, id: FuncId, purpose: Purpose) -> Draft {
    let function = &program[id];
    let draft = Draft {
        nodes: Vec::new(),
        lists: Lists::default(),
        scalars: function.locals.iter().map(|local| local.scalar).collect(),
        label_count: 2 * function.label_count,
        pinned: (purpose == Purpose::Debugging).then(|| pinned_locals(function)),
    };
    let mut ctx = Lower {
        program,
        function,
        draft,
        usage: Usage::new(function),
        site: Site::ENTRY,
        hoisted: None,
        cold: Vec::new(),
        counted_as: (purpose == Purpose::Tiering).then_some(id),
        open_loops: 0,
    };
    ctx.count(mir::Label(0), &function.body);
    ctx.block(&function.body);
    ctx.emit(Instr::Unreachable {});
    ctx.draft.nodes.append(&mut ctx.cold);
    ctx.draft
}

pub(super) struct Lower<'a> {
    pub(super) program: &'a Program,
    pub(super) function: &'a Function,
    pub(super) draft: Draft,
    usage: Usage,
    site: Site,
    /// Inside a loop, the constants to load before the outermost one.
    hoisted: Option<Vec<(Operand, Src)>>,
    /// Branches that end in a failure. They go last, out of the way of the code that runs.
    cold: Vec<Node>,
    /// The function's own id, if it is to count its work.
    counted_as: Option<FuncId>,
    open_loops: u32,
}

fn start_of(label: mir::Label) -> Label {
    Label(2 * label.0)
}

fn end_of(label: mir::Label) -> Label {
    Label(2 * label.0 + 1)
}

impl Lower<'_> {
    pub(super) fn emit(&mut self, instr: Instr) {
        cancellation::check();
        self.draft.nodes.push(Node::Instr(instr, self.site));
    }

    fn place(&mut self, label: Label) {
        self.draft.nodes.push(Node::Label(label));
    }

    /// Whether a local is written once and read once, so that it need not exist if the two meet.
    pub(super) fn is_used_once(&self, local: Local) -> bool {
        self.usage.reads[local.index()] == 1 && !self.usage.is_reassigned(local)
    }

    /// A register that holds the operand.
    pub(super) fn src(&mut self, operand: Operand) -> Src {
        if let Operand::Local(local) = operand {
            return Src(local.0);
        }
        if let Some((_, src)) = self.hoisted.iter().flatten().find(|(it, _)| *it == operand) {
            return *src;
        }
        let src = Src(self.draft.scalars.len() as u32);
        self.draft.scalars.push(self.function.scalar_of(operand));
        match &mut self.hoisted {
            Some(hoisted) if hoisted.len() < MAX_HOISTED => hoisted.push((operand, src)),
            _ => self.emit(load(Dst(src.0), operand)),
        }
        src
    }

    pub(super) fn srcs(&mut self, operands: &[Operand]) -> Srcs {
        let registers: Vec<u32> = operands
            .iter()
            .map(|operand| self.src(*operand).0)
            .collect();
        Srcs(self.draft.lists.add(registers))
    }

    fn block(&mut self, mut block: &[Stmt]) {
        let outer_site = self.site;
        while let [stmt, rest @ ..] = block {
            self.site = stmt.site;
            block = match rest {
                [next, later @ ..] if self.fuse_float_operations(&stmt.kind, &next.kind) => later,
                _ => {
                    mir::recurse(|| self.stmt(&stmt.kind));
                    rest
                }
            };
        }
        self.site = outer_site;
    }

    fn stmt(&mut self, stmt: &StmtKind) {
        let instr = match stmt {
            StmtKind::Assign(dest, rvalue) => self.rvalue(Dst(dest.0), rvalue),
            StmtKind::SetField {
                object,
                slot,
                value,
            } => Instr::SetField {
                object: self.src(*object),
                slot: RecordSlot(*slot),
                src: self.src(*value),
            },
            StmtKind::SetItem { item, value } => {
                let (list, index, src) =
                    (self.src(item.list), self.src(item.index), self.src(*value));
                match item.stride {
                    Stride::Byte => Instr::SetByte { list, index, src },
                    Stride::Words(1) => Instr::SetItem { list, index, src },
                    Stride::Words(words) => Instr::SetPart {
                        list,
                        index,
                        src,
                        words,
                        slot: item.slot,
                    },
                }
            }
            StmtKind::SetGlobal(global, value) => Instr::SetGlobal {
                global: *global,
                src: self.src(*value),
            },
            StmtKind::Push {
                list,
                stride,
                values,
            } => {
                let list = self.src(*list);
                match (stride, values.as_slice()) {
                    (Stride::Byte, [value]) => Instr::PushByte {
                        list,
                        src: self.src(*value),
                    },
                    (_, [value]) => Instr::Push {
                        list,
                        src: self.src(*value),
                    },
                    _ => Instr::PushParts {
                        list,
                        srcs: self.srcs(values),
                    },
                }
            }
            StmtKind::Barrier { object, value } => Instr::Barrier {
                object: self.src(*object),
                value: self.src(*value),
            },
            StmtKind::Truncate { list, len } => Instr::Truncate {
                list: self.src(*list),
                len: self.src(*len),
            },
            StmtKind::Call {
                dests,
                callee,
                args,
            } => self.call(dests, *callee, args),
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => return self.branch(*cond, then, otherwise),
            StmtKind::Switch {
                value,
                arms,
                default,
            } => return self.switch(*value, arms, default),
            StmtKind::Block { label, body } => {
                self.block(body);
                return self.place(end_of(*label));
            }
            StmtKind::Loop { label, body } => return self.loop_stmt(*label, body),
            StmtKind::Break(label) => Instr::Jump { to: end_of(*label) },
            StmtKind::Continue(label) => Instr::Jump {
                to: start_of(*label),
            },
            StmtKind::Return(values) => self.return_stmt(values),
            &StmtKind::Debug(DebugOp::Point(number)) => Instr::Point { number },
            StmtKind::Debug(DebugOp::Pin(_)) => return,
            StmtKind::Fail(message) => Instr::Fail {
                message: self.src(*message),
            },
        };
        self.emit(instr);
    }

    fn return_stmt(&mut self, values: &[Operand]) -> Instr {
        let instr = match values {
            [] => Instr::ReturnUnit {},
            [value] => Instr::Return {
                src: self.src(*value),
            },
            _ => Instr::ReturnParts {
                srcs: self.srcs(values),
            },
        };
        if self.draft.pinned.is_some() {
            self.emit(Instr::Epilogue {});
        }
        instr
    }

    fn call(&mut self, dests: &[Local], callee: Callee, args: &[Operand]) -> Instr {
        let registers: Vec<u32> = dests.iter().map(|dest| dest.0).collect();
        // The size is known once registers are allocated, and `emit` writes it with them.
        let (dsts, frame) = (self.draft.lists.add_dsts(&registers), FrameSize(0));
        if let Callee::Native(native) = callee {
            let args = self.srcs(args);
            return Instr::Native { dsts, native, args };
        }
        match callee.function().expect("generators have been lowered") {
            Operand::Function(function) => match *args {
                [a] => Instr::Call1 {
                    dsts,
                    frame,
                    function,
                    a: self.src(a),
                },
                [a, b] => Instr::Call2 {
                    dsts,
                    frame,
                    function,
                    a: self.src(a),
                    b: self.src(b),
                },
                _ => Instr::Call {
                    dsts,
                    frame,
                    function,
                    args: self.srcs(args),
                },
            },
            function => {
                let function = self.src(function);
                match *args {
                    [a] => Instr::Apply1 {
                        dsts,
                        frame,
                        function,
                        a: self.src(a),
                    },
                    [a, b] => Instr::Apply2 {
                        dsts,
                        frame,
                        function,
                        a: self.src(a),
                        b: self.src(b),
                    },
                    _ => Instr::Apply {
                        dsts,
                        frame,
                        function,
                        args: self.srcs(args),
                    },
                }
            }
        }
    }

    fn branch(&mut self, cond: mir::Cond, then: &[Stmt], otherwise: &[Stmt]) {
        let (other, end) = (self.draft.new_label(), self.draft.new_label());
        if ends_in_failure(then) {
            let jump = self.jump_if(cond, other);
            self.emit(jump);
            self.cold_block(other, then);
            return self.block(otherwise);
        }
        let jump = self.jump_if(cond, other).inverted(other);
        self.emit(jump.expect("`jump_if` makes a conditional jump"));
        self.block(then);
        if ends_in_failure(otherwise) {
            return self.cold_block(other, otherwise);
        }
        self.emit(Instr::Jump { to: end });
        self.place(other);
        self.block(otherwise);
        self.place(end);
    }

    fn cold_block(&mut self, label: Label, block: &[Stmt]) {
        let hot = mem::replace(&mut self.draft.nodes, vec![Node::Label(label)]);
        let hoisted = self.hoisted.take();
        self.block(block);
        self.hoisted = hoisted;
        self.cold.extend(mem::replace(&mut self.draft.nodes, hot));
    }

    fn loop_stmt(&mut self, label: mir::Label, body: &[Stmt]) {
        let is_outermost = self.hoisted.is_none();
        self.hoisted.get_or_insert_default();
        let start = self.draft.nodes.len();
        self.place(start_of(label));
        self.open_loops += 1;
        self.count(label, body);
        self.block(body);
        self.open_loops -= 1;
        self.emit(Instr::Jump {
            to: start_of(label),
        });
        self.place(end_of(label));
        if is_outermost {
            let constants = self.hoisted.take().into_iter().flatten();
            let loads =
                constants.map(|(operand, src)| Node::Instr(load(Dst(src.0), operand), self.site));
            self.draft.nodes.splice(start..start, loads);
        }
    }

    fn count(&mut self, label: mir::Label, body: &[Stmt]) {
        if let Some(function) = self.counted_as {
            self.emit(Instr::Count {
                function,
                cost: 1 + cost::of(body),
                loops: self.open_loops,
                label: label.0,
            });
        }
    }

    fn switch(&mut self, value: Operand, arms: &[SwitchArm], default: &[Stmt]) {
        let (other, end) = (self.draft.new_label(), self.draft.new_label());
        let labels: Vec<Label> = arms.iter().map(|_| self.draft.new_label()).collect();
        let cases = arms.iter().zip(&labels);
        let cases = cases.flat_map(|(arm, label)| arm.values.iter().map(|value| (*value, *label)));
        let mut cases: Vec<(i64, Label)> = cases.collect();
        cases.sort_unstable_by_key(|(value, _)| *value);
        debug_assert_eq!(self.function.scalar_of(value), Scalar::Int);
        let value = self.src(value);
        self.search(value, &cases, other);
        for (arm, label) in arms.iter().zip(labels) {
            self.place(label);
            self.block(&arm.body);
            self.emit(Instr::Jump { to: end });
        }
        self.place(other);
        self.block(default);
        self.place(end);
    }

    /// Jumps to the case that has the value: by a jump table where the values are dense, and else by
    /// binary search.
    fn search(&mut self, a: Src, cases: &[(i64, Label)], other: Label) {
        let [(first, _), _, .., (last, _)] = *cases else {
            cases
                .iter()
                .for_each(|&(b, to)| self.emit(Instr::IfEqImm { a, b, to }));
            return self.emit(Instr::Jump { to: other });
        };
        let width = last.abs_diff(first);
        if width < 8 * cases.len() as u64 + 64 {
            let mut table = vec![other.0; width as usize + 2];
            cases
                .iter()
                .for_each(|(value, to)| table[value.abs_diff(first) as usize] = to.0);
            let to = Labels(self.draft.lists.add(table));
            return self.emit(Instr::JumpTable { a, first, to });
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let to = self.draft.new_label();
        self.emit(Instr::IfGeImm {
            a,
            b: high[0].0,
            to,
        });
        self.search(a, low, other);
        self.place(to);
        self.search(a, high, other);
    }
}

pub(super) fn load(dst: Dst, operand: Operand) -> Instr {
    match operand {
        Operand::Local(local) => Instr::Move {
            dst,
            src: Src(local.0),
        },
        Operand::Int(value) => Instr::Int { dst, value },
        Operand::Float(bits) => Instr::Float {
            dst,
            value: f64::from_bits(bits),
        },
        Operand::Null => Instr::Null { dst },
        Operand::Constant(constant) => Instr::Constant { dst, constant },
        Operand::Function(function) => Instr::Function { dst, function },
    }
}
