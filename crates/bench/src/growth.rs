//! How time and memory grow when an input grows tenfold.
//!
//! A ratio of two runs on one machine says more than either time: about 10 is linear, and about 100
//! is quadratic.

mod shapes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use anyhow::{Result, ensure};

use self::shapes::Shape;
use crate::measure::{Trial, race_trials};
use crate::runner::Runner;
use crate::{Bench, print_table};

/// The programs in the folder `growth`, each with its two sizes. Given a size, one prints `true`.
const PROGRAMS: &[(&str, [usize; 2])] = &[
    ("collect_under_deep_stack", [90_000, 900_000]),
    ("collect_sparse_pages", [250, 2_500]),
    ("sort_shared_prefixes", [800, 8_000]),
    ("sort_by_shared_prefixes", [800, 8_000]),
    ("regex_on_long_text", [100_000, 1_000_000]),
    ("regex_new_in_loop", [1_000, 10_000]),
    ("string_rest", [200_000, 2_000_000]),
    ("string_suffixes", [200_000, 2_000_000]),
    ("string_split_once", [50_000, 500_000]),
    ("string_queue", [100_000, 1_000_000]),
    ("string_join", [300_000, 3_000_000]),
    // A parser that moves to a new piece of stack at a round depth would pay for it at each array.
    ("json_at_depth", [6, 64]),
];

/// One row of a table: the same command on a small input and on a large one.
struct Pair {
    name: &'static str,
    /// `check`, or the name of an engine.
    way: String,
    sizes: [usize; 2],
    trials: [Trial; 2],
}

pub(crate) fn report(bench: &Bench, only: &[String]) -> Result<()> {
    let mut tables = [
        ("Growth of compiling", compiling(bench)?),
        ("Growth of running", running(bench)),
    ];
    for (_, pairs) in &mut tables {
        pairs.retain(|pair| only.is_empty() || only.iter().any(|name| name == pair.name));
    }
    let is_empty = tables.iter().all(|(_, pairs)| pairs.is_empty());
    ensure!(!is_empty, "there is no input `{}`", only.join("` or `"));

    let header = [
        "Input",
        "Sizes",
        "Seconds, small",
        "Seconds, large",
        "Ratio",
        "MiB, small",
        "MiB, large",
    ];
    for (title, pairs) in tables.into_iter().filter(|(_, pairs)| !pairs.is_empty()) {
        let rows: Result<Vec<_>> = pairs.into_iter().map(|it| measure(bench, it)).collect();
        print_table(title, &header, &rows?);
    }
    Ok(())
}

fn measure(bench: &Bench, mut pair: Pair) -> Result<Vec<String>> {
    eprintln!("timing {}, {}", pair.name, pair.way);
    let costs = race_trials(&mut pair.trials, bench.runs)?;
    let (small, large) = (costs[0], costs[1]);
    Ok(vec![
        format!("{}, {}", pair.name, pair.way),
        format!("{}, {}", pair.sizes[0], pair.sizes[1]),
        format!("{:.3}", small.seconds),
        format!("{:.3}", large.seconds),
        format!("{:.1}", large.seconds / small.seconds),
        format!("{:.0}", small.peak_mib),
        format!("{:.0}", large.peak_mib),
    ])
}

fn compiling(bench: &Bench) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for shape in shapes::FILES {
        pairs.push(pair_of(bench, shape, "check", |file, _| {
            Trial::new(eldiro(bench, &["check"], file), "")
        })?);
        for engine in engines(bench) {
            pairs.push(pair_of(bench, shape, &engine, |file, output| {
                Trial::new(eldiro(bench, &["run", "--engine", &engine], file), output)
            })?);
        }
    }
    for shape in shapes::MISTAKES {
        pairs.push(pair_of(bench, shape, "check", |file, _| {
            Trial::new(eldiro(bench, &["check"], file), "").failing()
        })?);
    }
    for engine in engines(bench) {
        let piped = |file: &Path, output: &str| {
            let mut command = Command::new(&bench.eldiro);
            command.args(["-q", "--engine", &engine]);
            Trial::new(command, output).reading(file)
        };
        pairs.push(pair_of(bench, &shapes::TYPOS, &engine, |file, output| {
            piped(file, output).failing()
        })?);
        pairs.push(pair_of(bench, &shapes::OPERATORS, &engine, piped)?);
    }
    Ok(pairs)
}

/// Writes a shape at both sizes. `trial` is given each file and what it prints.
fn pair_of(
    bench: &Bench,
    shape: &Shape,
    way: &str,
    trial: impl Fn(&Path, &str) -> Trial,
) -> Result<Pair> {
    let sizes = [shape.size, 10 * shape.size];
    let [small, large] = sizes.map(|size| {
        let script = (shape.write)(size);
        let folder = bench.scratch.join(format!("{}_{size}", shape.name));
        write_files(&folder, &script.text).map(|file| trial(&file, &script.output))
    });
    Ok(Pair {
        name: shape.name,
        way: way.into(),
        sizes,
        trials: [small?, large?],
    })
}

/// Returns the entry file.
fn write_files(folder: &Path, text: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut parts = text.split("# file: ");
    let main = folder.join("main.eld");
    fs::write(&main, parts.next().unwrap_or_default())?;
    for (name, text) in parts.filter_map(|part| part.split_once('\n')) {
        fs::write(folder.join(format!("{name}.eld")), text)?;
    }
    Ok(main)
}

fn running(bench: &Bench) -> Vec<Pair> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("growth");
    let mut pairs = Vec::new();
    for &(name, sizes) in PROGRAMS {
        let file = folder.join(format!("{name}.eld"));
        for engine in engines(bench) {
            let trials = sizes.map(|size| {
                let mut command = eldiro(bench, &["run", "--engine", &engine], &file);
                command.arg(size.to_string());
                Trial::new(command, "true")
            });
            pairs.push(Pair {
                name,
                way: engine,
                sizes,
                trials,
            });
        }
    }
    pairs
}

fn engines(bench: &Bench) -> impl Iterator<Item = String> {
    let runners = bench.runners.iter();
    runners
        .filter(|it| matches!(it, Runner::Auto | Runner::Vm | Runner::Jit))
        .map(|it| it.name())
}

fn eldiro(bench: &Bench, args: &[&str], file: &Path) -> Command {
    let mut command = Command::new(&bench.eldiro);
    command.args(args).arg(file);
    command
}
