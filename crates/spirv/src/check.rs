//! Finds the first thing that a kernel reaches and a shader cannot do.

use diagnostics::Diagnostic;
use mir::{
    BinaryOp, Callee, Constant, FuncId, Function, GeneratorOp, NativeDecl, Operand, Program,
    Rvalue, Scalar, Site, SiteData, Stmt, StmtKind, UnaryOp,
};

use crate::error::Problem;
use crate::semantics::STOP;
use crate::{Environment, Precision};

/// SPIR-V allows 1,023 levels, and leaving several loops at once adds one.
const MAX_NESTING: usize = 1000;
const MAX_PARAMS: usize = 255;
const MAX_CASES: usize = 16_383;

/// The functions that are reached, each after those that it calls.
type Checked = Result<Vec<FuncId>, Box<Diagnostic>>;

/// Runs before the optimiser, so that what is allowed does not depend on what it can remove.
pub(crate) fn as_written(env: Environment<'_>, program: &Program, kernel: FuncId) -> Checked {
    search(env, program, kernel, &|function, kind, _| {
        let too_precise = env.precision == Precision::Double;
        let maths = single_precision_only(kind).filter(|_| too_precise);
        let maths = maths.map(|name| Problem::NeedsSinglePrecision { name });
        match maths.or_else(|| unsupported(program, kind)) {
            // The closures of a chain are inlined along with it, if it becomes plain loops.
            Some(Problem::FunctionValues) if serves_iterator(env, program, function, kind) => None,
            problem => problem,
        }
    })
}

/// Whether a statement calls a method of `Iter`, or is inside one.
fn serves_iterator(
    env: Environment<'_>,
    program: &Program,
    function: &Function,
    kind: &StmtKind,
) -> bool {
    let is_method = |it: &Function| env.is_in_library(it) && it.name.starts_with("Iter::");
    is_method(function)
        || matches!(*kind, StmtKind::Call { callee: Callee::Direct(id), .. } if is_method(&program[id]))
}

/// Runs after it, when a reference that is left is one that needs a heap.
pub(crate) fn as_optimized(env: Environment<'_>, program: &Program, kernel: FuncId) -> Checked {
    // An iterator that is left keeps records alive too, which are not the ones to blame.
    search(env, program, kernel, &|_, kind, _| {
        let is_frame = |id: &FuncId| program[*id].generator.is_some();
        function_values(kind)
            .iter()
            .any(is_frame)
            .then_some(Problem::Iterator)
    })?;
    search(env, program, kernel, &|function, kind, depth| {
        let mut has_reference = false;
        let is_reference = |operand| function.scalar_of(operand) == Scalar::Ref;
        kind.walk_operands(|operand| has_reference |= is_reference(*operand));
        has_reference |= kind.dests().iter().any(|&dest| is_reference(dest.into()));
        match kind {
            _ if *kind == STOP => None,
            StmtKind::Fail(_) => Some(Problem::Panic),
            _ if has_reference => Some(Problem::SharedRecord),
            StmtKind::Call { args, .. } if args.len() > MAX_PARAMS => Some(Problem::TooLarge),
            StmtKind::Switch { arms, .. }
                if arms.iter().map(|arm| arm.values.len()).sum::<usize>() > MAX_CASES =>
            {
                Some(Problem::TooLarge)
            }
            _ => (depth > MAX_NESTING || function.param_count > MAX_PARAMS)
                .then_some(Problem::TooLarge),
        }
    })
}

fn unsupported(program: &Program, kind: &StmtKind) -> Option<Problem> {
    let not_constant = |global: mir::GlobalId| {
        let name = program[global].name.split('.').next().unwrap_or_default();
        Problem::NotConstant { name: name.into() }
    };
    match *kind {
        // It may be one that the compiler put where nothing can reach.
        StmtKind::Fail(_) => None,
        StmtKind::SetGlobal(global, _) | StmtKind::Assign(_, Rvalue::Global(global)) => {
            Some(not_constant(global))
        }
        StmtKind::SetItem { .. }
        | StmtKind::Push { .. }
        | StmtKind::Truncate { .. }
        | StmtKind::Assign(_, Rvalue::NewList(..) | Rvalue::Item(_) | Rvalue::Len(_)) => {
            Some(Problem::Lists)
        }
        StmtKind::Call {
            callee: Callee::Native(id),
            ..
        } => Some(native_problem(&program[id])),
        StmtKind::Call {
            callee: Callee::Indirect(_),
            ..
        } => Some(Problem::FunctionValues),
        _ => {
            let mut problem = None;
            kind.walk_operands(|operand| match *operand {
                Operand::Function(_) => problem = Some(Problem::FunctionValues),
                Operand::Constant(id) if matches!(program[id], Constant::String(_)) => {
                    problem = Some(Problem::Strings);
                }
                _ => {}
            });
            problem
        }
    }
}

fn function_values(kind: &StmtKind) -> Vec<FuncId> {
    let mut functions = Vec::new();
    kind.walk_operands(|operand| {
        if let Operand::Function(id) = *operand {
            functions.push(id);
        }
    });
    functions
}

fn native_problem(native: &NativeDecl) -> Problem {
    match native.name.split_once("::").unwrap_or(("", &native.name)) {
        ("", "equal") => Problem::SharedRecord,
        ("", "concat") | ("String", _) | (_, "_text" | "_format" | "_quoted") => Problem::Strings,
        ("List" | "Bytes", _) => Problem::Lists,
        ("Map" | "Set", _) => Problem::Maps,
        _ => Problem::Native {
            name: native.name.clone(),
        },
    }
}

fn single_precision_only(kind: &StmtKind) -> Option<&'static str> {
    let StmtKind::Assign(_, rvalue) = kind else {
        return None;
    };
    Some(match rvalue {
        Rvalue::Unary(UnaryOp::Sin, _) => "sin",
        Rvalue::Unary(UnaryOp::Cos, _) => "cos",
        Rvalue::Unary(UnaryOp::Tan, _) => "tan",
        Rvalue::Unary(UnaryOp::Exp, _) => "exp",
        Rvalue::Unary(UnaryOp::Ln, _) => "ln",
        Rvalue::Unary(UnaryOp::Log2, _) => "log2",
        Rvalue::Unary(UnaryOp::Log10, _) => "log10",
        Rvalue::Unary(UnaryOp::Asin, _) => "asin",
        Rvalue::Unary(UnaryOp::Acos, _) => "acos",
        Rvalue::Unary(UnaryOp::Atan, _) => "atan",
        Rvalue::Unary(UnaryOp::Sinh, _) => "sinh",
        Rvalue::Unary(UnaryOp::Cosh, _) => "cosh",
        Rvalue::Unary(UnaryOp::Tanh, _) => "tanh",
        Rvalue::Unary(UnaryOp::Cbrt, _) => "cbrt",
        Rvalue::Binary(BinaryOp::Pow, ..) => "pow",
        Rvalue::Binary(BinaryOp::Atan2, ..) => "atan2",
        Rvalue::Binary(BinaryOp::Hypot, ..) => "hypot",
        _ => return None,
    })
}

/// Judges a statement of a function, at a depth of nesting.
type Judge<'a> = dyn Fn(&Function, &StmtKind, usize) -> Option<Problem> + 'a;

fn search(env: Environment<'_>, program: &Program, kernel: FuncId, judge: &Judge<'_>) -> Checked {
    let mut search = Search {
        env,
        program,
        judge,
        visits: vec![Visit::NotYet; program.functions.len()],
        path: Vec::new(),
        finished: Vec::new(),
    };
    let Err(problem) = search.function(kernel) else {
        return Ok(search.finished);
    };
    let innermost_first = search.path.iter().rev();
    let sites = innermost_first.flat_map(|&(function, site)| function.trace(site));
    let mut path: Vec<&SiteData> = sites.collect();
    path.reverse();
    Err(Box::new(problem.at(env, &path)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    Running,
    Finished,
}

struct Search<'a> {
    env: Environment<'a>,
    program: &'a Program,
    judge: &'a Judge<'a>,
    visits: Vec<Visit>,
    /// The calls that lead to the current statement, and then that statement.
    path: Vec<(&'a Function, Site)>,
    finished: Vec<FuncId>,
}

impl<'a> Search<'a> {
    fn function(&mut self, id: FuncId) -> Result<(), Problem> {
        let function = &self.program[id];
        match self.visits[id.index()] {
            Visit::Finished => {}
            Visit::Running => {
                let name = function.sites[Site::ENTRY.index()].function.clone();
                return Err(Problem::Recursion { name });
            }
            Visit::NotYet => {
                self.visits[id.index()] = Visit::Running;
                mir::recurse(|| self.block(function, &function.body, 0))?;
                self.visits[id.index()] = Visit::Finished;
                self.finished.push(id);
            }
        }
        Ok(())
    }

    fn block(
        &mut self,
        function: &'a Function,
        block: &'a [Stmt],
        depth: usize,
    ) -> Result<(), Problem> {
        for Stmt { kind, site } in block {
            self.path.push((function, *site));
            let problem = (self.judge)(function, kind, depth);
            if let StmtKind::Call {
                callee: Callee::Direct(callee) | Callee::Generator(GeneratorOp::Start(callee)),
                ..
            } = *kind
                // `print("a")` is better blamed on the call than on the string.
                && (problem.is_none() || self.env.is_in_library(&self.program[callee]))
            {
                self.function(callee)?;
            }
            problem.map_or(Ok(()), Err)?;
            function_values(kind)
                .into_iter()
                .try_for_each(|closure| self.function(closure))?;
            self.path.pop();

            let mut inside = Ok(());
            kind.walk_blocks(|inner| {
                if inside.is_ok() {
                    inside = self.block(function, inner, depth + 1);
                }
            });
            inside?;
        }
        Ok(())
    }
}
