//! Decides when a function is hot: once the VM has spent on it a fair part of what compiling it costs.
//!
//! Work is counted in instructions of the VM, so a program moves at the same places on every run. With
//! the default thresholds, a function of 40 statements is hot after 100,000 + 40 × 1,500 = 160,000 of
//! them, which is about a quarter of a millisecond. Its next call then goes to the JIT.
//!
//! A call that is still running moves at the top of a loop, but later: after half as much work again in an
//! outermost loop, twice that in one inside it, and so on. That gives the start of the function and then the
//! outer loops their chance, where less code has to be made. Each further loop must earn its code anew.

use mir::{FuncId, Program};
use vm::Place;

/// The most work between two looks at a function, so that the program's total is never far out.
const MAX_ALLOWANCE: u64 = 16 << 10;
/// A call that waits in a loop asks in every iteration, which takes as long as so many instructions.
const COST_OF_ASKING: u64 = 16;

#[derive(Debug, Clone, Copy)]
pub struct Thresholds {
    /// The work that makes a function hot, and what each of its statements adds to that.
    pub per_function: u64,
    pub per_statement: u64,
    /// The work, for each statement of a program, before optimising it is worth while.
    pub per_unoptimised_statement: u64,
    /// A program of at most so many statements is optimised before it starts. That is quick, and what
    /// runs unoptimised has lasting costs: a loop cannot keep in registers what was allocated before it.
    pub small_program: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            per_function: 100_000,
            per_statement: 1_500,
            per_unoptimised_statement: 300,
            small_program: 1_500,
        }
    }
}

impl Thresholds {
    /// Whether the program should start unoptimised. One with generators cannot, because the optimiser
    /// decides what their frames hold.
    pub(crate) fn defers_optimising(&self, program: &Program) -> bool {
        let has_generators = program.functions.iter().any(|it| it.generator.is_some());
        !has_generators && program_size(program) > self.small_program
    }
}

pub(super) struct Heat<'a> {
    program: &'a Program,
    thresholds: Thresholds,
    functions: Vec<FunctionHeat>,
    /// The work that the whole program must still do before anything is hot.
    warm_up: u64,
}

#[derive(Default, Clone)]
struct FunctionHeat {
    work: u64,
    last_allowance: u64,
    /// Worked out at the first call.
    threshold: Option<u64>,
    /// The work since it became hot, or since a call last left from one of its loops.
    work_in_loops: u64,
}

impl<'a> Heat<'a> {
    pub(super) fn new(program: &'a Program, thresholds: Thresholds, is_unoptimised: bool) -> Self {
        let unoptimised_size = if is_unoptimised {
            program_size(program)
        } else {
            0
        };
        Self {
            program,
            thresholds,
            functions: vec![FunctionHeat::default(); program.functions.len()],
            warm_up: thresholds.per_unoptimised_statement * unoptimised_size as u64,
        }
    }

    /// See [`UpperTier::allowance`](vm::UpperTier::allowance).
    pub(super) fn allowance(&mut self, id: FuncId, place: Place, overdrawn: u64) -> Option<u32> {
        let Thresholds {
            per_function,
            per_statement,
            ..
        } = self.thresholds;
        let heat = &mut self.functions[id.index()];
        let threshold = *(heat.threshold).get_or_insert_with(|| {
            per_function + per_statement * mir::size(&self.program[id].body) as u64
        });
        let work = std::mem::take(&mut heat.last_allowance) + overdrawn;
        heat.work += work;
        self.warm_up = self.warm_up.saturating_sub(work);

        let wait = threshold.saturating_sub(heat.work).max(self.warm_up);
        if wait > 0 {
            heat.last_allowance = wait.min(MAX_ALLOWANCE);
            return Some(heat.last_allowance as u32);
        }
        if let Place::Loop { depth, .. } = place {
            heat.work_in_loops += work + COST_OF_ASKING;
            if heat.work_in_loops < threshold * u64::from(depth) / 2 {
                return Some(0);
            }
            heat.work_in_loops = 0;
        }
        None
    }
}

fn program_size(program: &Program) -> usize {
    program.functions.iter().map(|it| mir::size(&it.body)).sum()
}

#[cfg(test)]
mod tests {
    use mir::{Function, Label};

    use super::*;

    /// The work after which each of the first three calls leaves the VM, if each turn costs 10.
    fn departures(place: Place) -> Vec<u64> {
        let mut program = Program::default();
        program.functions.push(Function::default());
        let mut heat = Heat::new(&program, Thresholds::default(), false);
        let (mut left, mut departures) = (0_i64, Vec::new());
        for work in (10..).step_by(10) {
            left -= 10;
            if left < 0 {
                let allowance = heat.allowance(FuncId(0), place, left.unsigned_abs());
                left = allowance.map_or(0, i64::from);
                departures.extend(allowance.is_none().then_some(work));
            }
            if departures.len() == 3 {
                break;
            }
        }
        departures
    }

    #[test]
    fn every_call_of_a_hot_function_leaves() {
        assert_eq!(departures(Place::Start), [100_010, 100_020, 100_030]);
    }

    #[test]
    fn a_loop_leaves_later_and_an_inner_one_later_still() {
        let label = Label(0);
        let at_depth = |depth| departures(Place::Loop { label, depth });
        assert_eq!(at_depth(1), [118_600, 137_840, 157_080]);
        assert_eq!(at_depth(2), [137_830, 176_300, 214_770]);
    }
}
