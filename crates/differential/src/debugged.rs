//! Checks that a program does not notice a debugger.
//!
//! It is moved about at random, and at each stop everything in one frame is looked at. Each variable is
//! also put in a list by an expression, which must show the same value. Every allocation collects, so
//! a variable that is no root is soon lost. In the end, the output and the error must be those of a plain run.

use std::ops::Range;
use std::panic::catch_unwind;
use std::time::Duration;

use engine::debugger::{Debugger, Event, Location, Motion, Refusal, Variable};
use engine::{Engine, Options, Session, Stop};
use fastrand::Rng;
use rayon::prelude::*;

use crate::run::{limits, piped_host};
use crate::{Files, Verdict};

const MAX_STOPS: usize = 150;
const MAX_EXPRESSIONS_PER_STOP: usize = 2;

/// A program that a plain run does not finish in this time is too slow to collect at every allocation.
const PATIENCE: Duration = Duration::from_millis(500);

/// The verdict on each seed's program.
pub fn debug_seeds(seeds: Range<u64>) -> Vec<(u64, Verdict)> {
    let verdict = |seed: u64| {
        catch_unwind(|| compare(&generator::program(seed), seed).unwrap_or_else(Verdict::refusal))
            .unwrap_or_else(|_| Verdict::Different("a panic".into()))
    };
    seeds.into_par_iter().map(|it| (it, verdict(it))).collect()
}

fn compare(text: &str, seed: u64) -> Result<Verdict, Stop> {
    let mut files = Files::new(text);
    let plain = Options {
        engine: Engine::Vm,
        limits: limits(PATIENCE),
        optimize: false,
        ..Options::default()
    };
    let (host, expected) = piped_host();
    let mut session = Session::new(plain, host);
    let unit = session.add_file(files.main(), &mut files)?;
    session.compile(&unit)?;
    let expected_end = session.run(&unit);
    if expected_end
        .as_ref()
        .is_err_and(|it| it.is_timeout() || it.is_out_of_memory())
    {
        return Ok(Verdict::Undecided);
    }

    let options = Options {
        collect_always: seed % 4 < 2,
        check_barrier: seed % 4 >= 2,
        optimize: true,
        ..plain
    };
    let (host, actual) = piped_host();
    let mut session = match seed % 2 {
        0 => Session::for_debugging(options, host),
        _ => Session::inspectable(options, host),
    };
    session.keep_variables();
    let unit = session.add_file(files.main(), &mut files)?;
    let end = match wander(&mut session.debug(&unit, &[])?, &mut Rng::with_seed(seed)) {
        Ok(end) => end,
        Err(how) => return Ok(Verdict::Different(how)),
    };
    let has_failed = end.is_err();
    let [expected_end, end] = [expected_end, end].map(|it| it.err().and_then(Stop::into_report));
    Ok(
        if !expected
            .try_iter()
            .flatten()
            .eq(actual.try_iter().flatten())
        {
            Verdict::Different("the output differs under the debugger".into())
        } else if end != expected_end {
            Verdict::Different(format!("expected {expected_end:?}, but found {end:?}"))
        } else if has_failed {
            Verdict::SameError
        } else {
            Verdict::SameOutput
        },
    )
}

/// Gives how the program has ended, or else what the debugger got wrong.
fn wander(debugger: &mut Debugger<'_>, rng: &mut Rng) -> Result<Result<(), Stop>, String> {
    let mut breakpoints = Vec::new();
    for _ in 0..MAX_STOPS {
        let file = rng
            .choice(debugger.files())
            .expect("there is an entry file");
        let line = rng.usize(..=debugger.hir().file_text(file).lines().count());
        let condition = rng.bool().then_some("[1].len() > 0");
        breakpoints.extend(debugger.add_breakpoint(Location::Line(file, line), condition));
        debugger.set_shows_library(rng.u8(..4) == 0);
        let motion = match rng.u8(..16) {
            0 => Motion::Continue,
            1 => Motion::StepOut(0),
            2 => Motion::Pause,
            3..6 => Motion::StepOver(0),
            6..11 => Motion::Instruction,
            _ => Motion::StepIn,
        };
        match debugger.resume(motion) {
            Event::Ended(end) => return Ok(end),
            Event::BadCondition(_, refusal) => return Err(format!("a condition fails: {refusal}")),
            _ => look_around(debugger, rng)?,
        }
    }
    for breakpoint in breakpoints {
        debugger.remove_breakpoint(breakpoint.id);
    }
    loop {
        if let Event::Ended(end) = debugger.resume(Motion::Continue) {
            return Ok(end);
        }
    }
}

fn look_around(debugger: &mut Debugger<'_>, rng: &mut Rng) -> Result<(), String> {
    let frame = rng.usize(..debugger.frame_count().clamp(1, 3));
    let mut variables = [debugger.locals(frame), debugger.globals(frame)].concat();
    let registers = debugger.registers(frame);
    rng.shuffle(&mut variables);
    for variable in variables.iter().take(MAX_EXPRESSIONS_PER_STOP) {
        let Variable { name, text, .. } = variable;
        match debugger.evaluate(Some(frame), &format!("[{name}]")) {
            Ok(list) if list.is_cut || list.text == format!("[{text}]") => {}
            Ok(list) => return Err(format!("`{name}` is {text}, but in a list {}", list.text)),
            Err(Refusal::Reason(reason)) if reason.contains("middle of an assignment") => {}
            Err(refusal) => return Err(format!("`[{name}]` is refused: {refusal}")),
        }
    }
    if debugger.registers(frame) != registers {
        return Err("an expression has changed the registers".into());
    }
    for children in variables.iter().filter_map(|it| it.children) {
        let page = debugger.children(children.id, 0..3).unwrap_or_default();
        if page.len() != children.count.min(3) {
            return Err(format!("{children:?} gives {page:?}"));
        }
    }
    Ok(())
}
