//! Checks that a program uses the same fuel, and runs out of it at the same place, however it is run.

use engine::{Compiler, Engine, Options, Stop};
use runtime::{Limits, StopFlag};
use types::CheckedProgram;

use crate::run::{Build, limits};
use crate::{AMPLE_TIME, Files, Verdict, first_difference};

/// More than a generated program needs.
const AMPLE_FUEL: u64 = 1 << 40;

/// The verdict on a program that is given ample fuel, and then parts of what it has used.
pub fn check_fuel(text: &str) -> Verdict {
    compare(text).unwrap_or_else(Verdict::refusal)
}

fn compare(text: &str) -> Result<Verdict, Stop> {
    let options = |fuel, engine, optimize, collect_always| Options {
        engine,
        optimize,
        collect_always,
        limits: Limits {
            fuel: Some(fuel),
            ..limits(AMPLE_TIME)
        },
        ..Options::default()
    };
    let reference = |fuel| options(fuel, Engine::Vm, false, false);
    let (mut program, mut files) = (CheckedProgram::new(), Files::new(text));
    let compiler = Compiler::new(&reference(AMPLE_FUEL), StopFlag::default());
    let unit = compiler.check(&mut program, files.main(), |program, main| {
        program.add_file(main, &mut files)
    })?;
    let plain = Build::new(&program, &unit, &reference(AMPLE_FUEL))?;
    let optimised = Build::new(
        &program,
        &unit,
        &options(AMPLE_FUEL, Engine::Vm, true, false),
    )?;

    let whole = plain.run(&reference(AMPLE_FUEL));
    if whole.met_limit {
        return Ok(Verdict::Undecided);
    }
    let used = AMPLE_FUEL - whole.fuel.expect("the code is metered");
    for fuel in [used, used - 1, used / 4 * 3, used / 2, used / 4] {
        let expected = plain.run(&reference(fuel));
        if fuel == used && expected.text != whole.text {
            let difference = first_difference(&whole, &expected);
            return Ok(Verdict::Different(format!(
                "with just enough fuel: {difference}"
            )));
        }
        for (engine, collect_always) in [(Engine::Vm, true), (Engine::Jit, false)] {
            let actual = optimised.run(&options(fuel, engine, true, collect_always));
            if actual != expected {
                return Ok(Verdict::Different(format!(
                    "{engine:?}, of {fuel} units {:?} are left and not {:?}: {}",
                    actual.fuel,
                    expected.fuel,
                    first_difference(&expected, &actual)
                )));
            }
        }
    }
    Ok(match whole.has_failed {
        true => Verdict::SameError,
        false => Verdict::SameOutput,
    })
}
