//! The verifier: checks the rules of the MIR, which the passes and the back ends rely on without
//! looking. A debug build runs it on the optimiser's input and output.
//!
//! ```text
//! if c != 0 { x = 1 }
//! return x                  `x` may be read before it is assigned
//! ```
//!
//! That rule is definite assignment, as in the Java Language Specification. The walk goes forwards
//! with the set of assigned locals, and where paths meet it keeps those that all of them have.

use std::fmt;

use mir::{
    BinaryOp, Callee, Cond, Function, GeneratorOp, Item, Label, Layout, Local, Operand, Program,
    Rvalue, Scalar, Stmt, StmtKind, UnaryOp,
};
use rustc_hash::FxHashSet;

use crate::analysis::trail::{Trail, Version};

/// A broken rule, which is a bug in the stage that built or rewrote the function.
#[derive(Clone, PartialEq, Eq)]
pub struct Invalid {
    pub problem: String,
    pub listing: String,
}

impl fmt::Debug for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invalid MIR: {}\n{}", self.problem, self.listing)
    }
}

/// Checks `program.functions[first..]`: scalars fit, locals are assigned before they are read,
/// labels are in scope, a jump ends its block, and control never reaches the end.
pub fn validate(program: &Program, first: usize) -> Result<(), Invalid> {
    program.functions[first..].iter().try_for_each(|function| {
        validate_function(program, function).map_err(|problem| Invalid {
            problem,
            listing: program.display(function).to_string(),
        })
    })
}

type Checked<T = ()> = Result<T, String>;

fn validate_function(program: &Program, function: &Function) -> Checked {
    let is_param = (0..function.locals.len()).map(|local| local < function.param_count);
    let mut validator = Validator {
        program,
        function,
        is_assigned: Trail::new(is_param.collect()),
        labels: vec![LabelState::Unused; function.label_count as usize],
    };
    require(!function.sites.is_empty(), || {
        "there is no entry site".into()
    })?;
    let falls_through = validator.block(&function.body)?;
    require(!falls_through, || "control reaches the end".into())
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}

struct Validator<'a> {
    program: &'a Program,
    function: &'a Function,
    is_assigned: Trail<bool>,
    labels: Vec<LabelState>,
}

#[derive(Clone)]
enum LabelState {
    Unused,
    Open { is_loop: bool, breaks: Vec<Version> },
    Closed,
}

impl Validator<'_> {
    /// Returns whether control can reach the end. Code that it cannot reach is not checked.
    fn block(&mut self, block: &[Stmt]) -> Checked<bool> {
        for (at, Stmt { kind, site }) in block.iter().enumerate() {
            require(!kind.is_jump() || at + 1 == block.len(), || {
                format!("{kind:?} is not the last statement of its block")
            })?;
            require(site.index() < self.function.sites.len(), || {
                format!("there is no site {}", site.0)
            })?;
            self.check_reads(kind)?;
            require(self.scalars_fit(kind), || match kind {
                StmtKind::If { cond, .. } => format!("the scalars do not fit in {cond:?}"),
                StmtKind::Switch { value, .. } => format!("the switch on {value:?} is malformed"),
                simple => format!("the scalars do not fit in {simple:?}"),
            })?;
            for dest in kind.dests() {
                self.is_assigned.set(dest.index(), true);
            }
            if !mir::recurse(|| self.follow_control(kind))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn check_reads(&self, kind: &StmtKind) -> Checked {
        let mut unassigned = None;
        kind.walk_operands(|operand| {
            let local = operand.as_local();
            unassigned = unassigned.or(local.filter(|it| !self.is_assigned.get(it.index())));
        });
        unassigned.map_or(Ok(()), |Local(local)| {
            Err(format!("%{local} may be read before it is assigned"))
        })
    }

    fn follow_control(&mut self, kind: &StmtKind) -> Checked<bool> {
        let mut exits = Vec::new();
        match kind {
            StmtKind::If { .. } | StmtKind::Switch { .. } => {
                let before = self.is_assigned.version();
                let mut branches = Vec::new();
                kind.walk_blocks(|branch| branches.push(branch));
                for branch in branches {
                    self.is_assigned.restore(before);
                    exits.extend(self.block(branch)?.then(|| self.is_assigned.version()));
                }
            }
            StmtKind::Block { label, body } | StmtKind::Loop { label, body } => {
                let is_loop = matches!(kind, StmtKind::Loop { .. });
                let breaks = Vec::new();
                let open = LabelState::Open { is_loop, breaks };
                let is_new = matches!(self.replace_label(*label, open)?, LabelState::Unused);
                require(is_new, || format!("{label} is declared twice"))?;
                let falls_through = self.block(body)? && !is_loop;
                if let LabelState::Open { breaks, .. } =
                    self.replace_label(*label, LabelState::Closed)?
                {
                    exits = breaks;
                }
                exits.extend(falls_through.then(|| self.is_assigned.version()));
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                match (self.labels.get_mut(label.index()), kind) {
                    (Some(LabelState::Open { breaks, .. }), StmtKind::Break(_)) => {
                        breaks.push(self.is_assigned.version());
                    }
                    (Some(LabelState::Open { is_loop: true, .. }), _) => {}
                    _ => return Err(format!("{label} cannot be jumped to from here")),
                }
            }
            other => return Ok(!other.is_jump()),
        }
        self.join(&exits);
        Ok(!exits.is_empty())
    }

    fn replace_label(&mut self, label: Label, state: LabelState) -> Checked<LabelState> {
        let slot = self.labels.get_mut(label.index());
        let slot = slot.ok_or_else(|| format!("{label} is past the label count"))?;
        Ok(std::mem::replace(slot, state))
    }

    /// Keeps the locals that every path has assigned.
    fn join(&mut self, paths: &[Version]) {
        let mut everywhere = Vec::new();
        let assigned = &mut self.is_assigned;
        let common = assigned.common_ancestor(paths.iter().copied(), |at| everywhere.push(at));
        for &path in paths {
            assigned.restore(path);
            everywhere.retain(|&local| assigned.get(local));
        }
        assigned.restore(common);
        everywhere
            .into_iter()
            .for_each(|local| assigned.set(local, true));
    }

    fn scalars_fit(&self, kind: &StmtKind) -> bool {
        let program = self.program;
        match kind {
            StmtKind::Assign(dest, rvalue) => self.rvalue_fits(self.of((*dest).into()), rvalue),
            StmtKind::SetField { object, .. } | StmtKind::Push { list: object, .. } => {
                self.of(*object) == Scalar::Ref
            }
            StmtKind::SetItem { item, .. } => self.item_fits(item),
            StmtKind::SetGlobal(global, value) => program[*global].scalar == self.of(*value),
            StmtKind::Debug(_) => false,
            StmtKind::Barrier { object, value } => self.are(&[*object, *value], &[Scalar::Ref; 2]),
            StmtKind::Truncate { list, len } => {
                self.are(&[*list, *len], &[Scalar::Ref, Scalar::Int])
            }
            StmtKind::Call {
                dests,
                callee,
                args,
            } => {
                let dests: Vec<_> = dests.iter().map(|&dest| dest.into()).collect();
                let fits =
                    |params: &[_], results| self.are(args, params) && self.are(&dests, results);
                match *callee {
                    Callee::Direct(id) => {
                        let params = program[id].params().iter().map(|param| param.scalar);
                        fits(&params.collect::<Vec<_>>(), &program[id].results)
                    }
                    Callee::Native(id) => fits(&program[id].params, &program[id].results),
                    Callee::Indirect(function) => self.of(function) == Scalar::Int,
                    // The body of an earlier build has lost its parameters to its frame.
                    Callee::Generator(GeneratorOp::Start(body))
                        if program[body].frame().is_some() =>
                    {
                        self.are(&dests, &[Scalar::Ref])
                    }
                    Callee::Generator(GeneratorOp::Start(body)) => {
                        let params = program[body].params().iter().map(|param| param.scalar);
                        fits(&params.skip(1).collect::<Vec<_>>(), &[Scalar::Ref])
                    }
                    Callee::Generator(GeneratorOp::Resume) => {
                        let has_item = dests.first().map(|&dest| self.of(dest));
                        self.are(args, &[Scalar::Ref]) && has_item == Some(Scalar::Int)
                    }
                    Callee::Generator(GeneratorOp::Yield) => {
                        (self.function.yielded()).is_some_and(|item| fits(item, &[]))
                    }
                }
            }
            StmtKind::If { cond, .. } => self.cond_fits(cond),
            StmtKind::Switch { value, arms, .. } => {
                let mut seen = FxHashSet::default();
                let mut listed = arms.iter().flat_map(|arm| &arm.values);
                self.of(*value) == Scalar::Int && listed.all(|value| seen.insert(value))
            }
            StmtKind::Return(values) => self.are(values, &self.function.results),
            StmtKind::Fail(message) => self.of(*message) == Scalar::Ref,
            StmtKind::Block { .. }
            | StmtKind::Loop { .. }
            | StmtKind::Break(_)
            | StmtKind::Continue(_) => true,
        }
    }

    fn rvalue_fits(&self, dest: Scalar, rvalue: &Rvalue) -> bool {
        use Scalar::{Float, Int, Ref};

        match *rvalue {
            Rvalue::Use(value) => self.of(value) == dest,
            Rvalue::Unary(op, value) => {
                (self.of(value), dest)
                    == match op {
                        UnaryOp::Neg
                        | UnaryOp::BitNot
                        | UnaryOp::CountOnes
                        | UnaryOp::LeadingZeros
                        | UnaryOp::TrailingZeros => (Int, Int),
                        UnaryOp::IntToFloat => (Int, Float),
                        UnaryOp::FloatToInt => (Float, Int),
                        _ => (Float, Float),
                    }
            }
            Rvalue::Binary(op, lhs, rhs) => {
                use BinaryOp::*;
                let scalar = match op {
                    FloatAdd | FloatSub | FloatMul | FloatDiv | FloatRem | Pow | Atan2 | Hypot => {
                        Float
                    }
                    _ => Int,
                };
                dest == scalar && self.are(&[lhs, rhs], &[scalar; 2])
            }
            Rvalue::Compare(cond) => dest == Int && self.cond_fits(&cond),
            Rvalue::Field { object, .. } => self.of(object) == Ref,
            Rvalue::Item(item) => self.item_fits(&item),
            Rvalue::Tag(object)
            | Rvalue::Len(object)
            | Rvalue::StringLen(object)
            | Rvalue::KeyCount(object)
            | Rvalue::KeyVersion(object) => dest == Int && self.of(object) == Ref,
            Rvalue::StringByte(string, at) => dest == Int && self.are(&[string, at], &[Ref, Int]),
            Rvalue::Global(global) => dest == self.program[global].scalar,
            Rvalue::NewRecord(layout, ref values) => {
                let layout = &self.program[layout];
                dest == Ref
                    && matches!(layout, Layout::Record { slots, .. } if self.are(values, slots))
            }
            Rvalue::NewList(layout, _) => {
                dest == Ref && matches!(self.program[layout], Layout::List(_) | Layout::ByteList)
            }
        }
    }

    fn item_fits(&self, item: &Item) -> bool {
        self.are(&[item.list, item.index], &[Scalar::Ref, Scalar::Int])
    }

    fn cond_fits(&self, cond: &Cond) -> bool {
        self.of(cond.lhs) == self.of(cond.rhs)
    }

    fn are(&self, operands: &[Operand], scalars: &[Scalar]) -> bool {
        (operands.iter().map(|&operand| self.of(operand))).eq(scalars.iter().copied())
    }

    fn of(&self, operand: Operand) -> Scalar {
        self.function.scalar_of(operand)
    }
}
