//! The JIT on MIR that is built by hand. Whole programs are run on it by the `eldiro` crate's tests.

#![cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little", not(windows))
))]

mod arithmetic;
mod barrier;
mod calls;
mod heap;
mod limits;

use jit::{Code, Jit};
use mir::{
    BinaryOp, Block, Callee, CompareOp, Cond, FuncId, Function, Label, Local, LocalDecl, Operand,
    Program, Rvalue, Scalar, Site, SiteData, Stmt, StmtKind,
};
use runtime::{Outcome, Runtime};

struct Machine {
    program: Program,
    runtime: Box<Runtime>,
    code: Code,
    jit: Jit,
}

impl Machine {
    fn new() -> Self {
        let code = Code::default();
        Self {
            program: Program::default(),
            runtime: Box::default(),
            jit: Jit::new(&code).expect("supported"),
            code,
        }
    }

    fn next_id(&self) -> FuncId {
        FuncId(self.program.functions.len() as u32)
    }

    /// Each statement's site is its number in the order of the text, from 1.
    fn add(
        &mut self,
        param_count: usize,
        locals: &[Scalar],
        results: &[Scalar],
        mut body: Block,
    ) -> FuncId {
        let id = self.next_id();
        let mut count = 0;
        for stmt in &mut body {
            stmt.walk_mut(&mut |stmt| {
                count += 1;
                stmt.site = Site(count);
            });
        }
        self.program.functions.push(Function {
            name: format!("f{}", id.0).into(),
            param_count,
            locals: locals
                .iter()
                .map(|&scalar| LocalDecl { scalar, name: None })
                .collect(),
            results: results.to_vec(),
            body,
            sites: vec![SiteData::default(); count as usize + 1],
            label_count: 2,
            ..Function::default()
        });
        id
    }

    fn call(&mut self, function: FuncId, args: &[i64]) -> Outcome<Vec<i64>> {
        self.runtime.link(&self.program)?;
        let args: Vec<_> = args.iter().map(|&arg| arg as u64).collect();
        let mut results = vec![0; self.program[function].results.len()];
        // SAFETY: the tests build valid MIR, and pass only numbers.
        unsafe {
            self.jit.call(
                &mut self.runtime,
                &self.program,
                &self.code,
                function,
                &args,
                &mut results,
            )?
        };
        Ok(results.into_iter().map(|result| result as i64).collect())
    }
}

fn stmt(kind: StmtKind) -> Stmt {
    Stmt {
        kind,
        site: Site::ENTRY,
    }
}

fn var(index: u32) -> Operand {
    Operand::Local(Local(index))
}

fn assign(dest: u32, rvalue: Rvalue) -> Stmt {
    stmt(StmtKind::Assign(Local(dest), rvalue))
}

fn binary(dest: u32, op: BinaryOp, lhs: Operand, rhs: Operand) -> Stmt {
    assign(dest, Rvalue::Binary(op, lhs, rhs))
}

fn call(dests: &[u32], callee: Callee, args: &[Operand]) -> Stmt {
    let dests = dests.iter().copied().map(Local).collect();
    stmt(StmtKind::Call {
        dests,
        callee,
        args: args.to_vec(),
    })
}

fn ret(values: &[Operand]) -> Stmt {
    stmt(StmtKind::Return(values.to_vec()))
}

fn if_zero(value: Operand, then: Stmt) -> Stmt {
    let cond = Cond::new(CompareOp::Eq, value, Operand::Int(0));
    stmt(StmtKind::If {
        cond,
        then: vec![then],
        otherwise: Vec::new(),
    })
}

/// Runs the body once for each number below the local's, counting down in it.
fn count_down(counter: u32, body: Block) -> Stmt {
    let head = [
        if_zero(var(counter), stmt(StmtKind::Break(Label(0)))),
        binary(counter, BinaryOp::Sub, var(counter), Operand::Int(1)),
    ];
    stmt(StmtKind::Loop {
        label: Label(0),
        body: head.into_iter().chain(body).collect(),
    })
}
