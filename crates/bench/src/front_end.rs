//! The time to check a large file, beside the time that Python takes to compile its twin.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::measure::race;
use crate::runner::is_installed;
use crate::{Bench, print_table};

const FUNCTIONS: usize = 10_000;

/// Ten lines. Each function calls the one before it.
pub(crate) const ELDIRO: &str = "\
fn step_THIS(count: Int, items: List<Int>) -> Int {
    let mut total = THIS
    for item in items {
        if item % 3 == 0 && item < count { total += item * 2 } else { total -= 1 }
    }
    let label = f\"{total} of {count}\"
    if count > 0 { total += step_LAST(count - 1, items) }
    total + label.len()
}

";

const PYTHON: &str = "\
def step_THIS(count: int, items: list[int]) -> int:
    total = THIS
    for item in items:
        if item % 3 == 0 and item < count: total += item * 2
        else: total -= 1
    label = f\"{total} of {count}\"
    if count > 0: total += step_LAST(count - 1, items)
    return total + len(label)


";

pub(crate) fn report(bench: &Bench) -> Result<()> {
    for (file, template, count) in [
        ("large.eld", ELDIRO, FUNCTIONS),
        ("small.eld", ELDIRO, FUNCTIONS / 10),
        ("large.py", PYTHON, FUNCTIONS),
    ] {
        fs::write(bench.scratch.join(file), repeat(template, count))?;
    }
    let mut cases = vec![
        ("100,000 lines", "eldiro check large.eld"),
        ("the same, on one thread", "eldiro check --jobs 1 large.eld"),
        (
            "the same, on two threads",
            "eldiro check --jobs 2 large.eld",
        ),
        ("10,000 lines", "eldiro check small.eld"),
    ];
    if is_installed("python3") {
        cases.push(("100,000 lines of Python", "python3 -m py_compile large.py"));
    }
    let commands: Vec<_> = cases.iter().map(|(_, line)| command(bench, line)).collect();
    let costs = race(commands, "", bench.runs)?;
    let mut rows = Vec::new();
    for ((name, line), cost) in cases.iter().zip(&costs) {
        rows.push(vec![
            format!("{name}: `{line}`"),
            format!("{:.3}", cost.seconds),
            format!("{:.2}", cost.seconds / costs[0].seconds),
        ]);
    }
    let header = ["Input", "Seconds", "Relative to the first"];
    print_table("Checking", &header, &rows);
    Ok(())
}

/// Numbered copies of a template, in which `THIS`, `NEXT` and `LAST` stand for the number of the
/// copy and for those of its neighbours.
pub(crate) fn repeat(template: &str, count: usize) -> String {
    let copy = |this: usize| {
        template
            .replace("THIS", &this.to_string())
            .replace("NEXT", &(this + 1).to_string())
            .replace("LAST", &this.saturating_sub(1).to_string())
    };
    (0..count).map(copy).collect()
}

fn command(bench: &Bench, line: &str) -> Command {
    let (tool, args) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(if tool == "eldiro" {
        bench.eldiro.as_os_str()
    } else {
        tool.as_ref()
    });
    command.args(args.split(' ')).current_dir(&bench.scratch);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_files_have_the_lines_that_the_table_says() {
        for template in [ELDIRO, PYTHON] {
            assert_eq!(repeat(template, FUNCTIONS).lines().count(), 100_000);
        }
    }
}
