mod random;
mod size;
mod source;

use mir::{FuncId, Function, Program, Site, SiteData, Stmt, StmtKind};
use runtime::{Outcome, Runtime};

use crate::{Code, Vm};

fn stmt(kind: StmtKind) -> Stmt {
    Stmt {
        kind,
        site: Site::ENTRY,
    }
}

fn empty_function() -> Function {
    Function {
        sites: vec![SiteData::default()],
        ..Function::default()
    }
}

/// Runs the last function, collecting at every allocation.
fn run(program: &Program, args: &[u64]) -> Outcome<Vec<u64>> {
    let mut runtime = Runtime::new();
    runtime.set_collect_always(true);
    runtime.link(program)?;
    let entry = FuncId(program.functions.len() as u32 - 1);
    let mut results = vec![0; program[entry].results.len()];
    let mut code = Code::default();
    code.grow(program);
    // SAFETY: the tests build valid MIR, and pass only numbers.
    unsafe { Vm::new().call(&mut runtime, program, &code, entry, args, &mut results)? };
    Ok(results)
}
