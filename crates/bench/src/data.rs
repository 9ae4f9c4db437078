//! Jobs on large files, beside Node.js and Python. Each is a folder with a `main` file in every
//! language, which is given the path of its input and a path for any copy that it writes.

mod inputs;

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use self::inputs::Format;
use crate::measure::{Cost, race};
use crate::runner::Runner::{Jit, Node, Vm};
use crate::runner::is_installed;
use crate::{Bench, print_table, row};

struct Job {
    folder: &'static str,
    title: &'static str,
    input: Format,
    megabytes: usize,
    /// Whether it must write its input again, byte for byte.
    writes_copy: bool,
}

const JOBS: [Job; 3] = [
    Job {
        folder: "log",
        title: "Stream a log",
        input: inputs::LOG,
        megabytes: 50,
        writes_copy: false,
    },
    Job {
        folder: "json",
        title: "Decode and encode JSON",
        input: inputs::JSON,
        megabytes: 13,
        writes_copy: true,
    },
    Job {
        folder: "csv",
        title: "Hold a CSV as structs",
        input: inputs::CSV,
        megabytes: 17,
        writes_copy: false,
    },
];

pub(crate) fn report(bench: &Bench) -> Result<()> {
    let (mut names, mut rows) = (Vec::new(), Vec::new());
    for job in &JOBS {
        eprintln!("timing {}", job.folder);
        let commands;
        (names, commands) = contestants(bench, job)?.into_iter().unzip();
        let costs = measure(bench, job, commands)?;
        let title = format!("{}, {} MB", job.title, job.megabytes);
        let seconds = Vec::from_iter(costs.iter().map(|it| it.seconds));
        let peaks = Vec::from_iter(costs.iter().map(|it| it.peak_mib));
        rows.push(row(
            &format!("{title}: seconds"),
            cells(&names, &seconds, 3),
        ));
        rows.push(row("the same: MiB", cells(&names, &peaks, 1)));
    }
    let ratios = ratios(&names).map(|(ours, theirs)| format!("{}/{}", names[ours], names[theirs]));
    let header = row("Job", names.iter().cloned().chain(ratios));
    print_table("Files of data", &header, &rows);
    Ok(())
}

/// The name and the command of each engine and peer that has a program for the job.
fn contestants(bench: &Bench, job: &Job) -> Result<Vec<(String, Command)>> {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    let folder = suite.join(job.folder);
    let mut all = Vec::new();
    for &runner in &bench.runners {
        if matches!(runner, Vm | Jit | Node) {
            all.push((runner.name(), runner.command(bench, &folder)?));
        }
    }
    if is_installed("python3") {
        // `python3` may be a version manager's script, whose time is not Python's.
        let ask = ["-c", "import sys; print(sys.executable)"];
        let path = output_of(Command::new("python3").args(ask))?;
        let mut python = Command::new(path.trim_end());
        python.arg(folder.join("main.py"));
        all.push(("python".into(), python));
    }
    Ok(all)
}

/// All commands must print what the first does.
fn measure(bench: &Bench, job: &Job, mut commands: Vec<Command>) -> Result<Vec<Cost>> {
    let input = bench.scratch.join("input");
    job.input
        .write(File::create(&input)?, job.megabytes * 1_000_000)?;
    let copy = |index| bench.scratch.join(format!("copy{index}"));
    let copies = Vec::from_iter((0..commands.len()).map(copy));
    for (command, copy) in commands.iter_mut().zip(&copies) {
        command.args([&input, copy]);
    }
    let Some(first) = commands.first_mut() else {
        return Ok(Vec::new());
    };
    let expected = output_of(first)?;
    let costs = race(commands, &expected, bench.runs)?;
    for copy in copies.iter().filter(|_| job.writes_copy) {
        ensure!(have_same_bytes(&input, copy)?, "{copy:?} is not the input");
        fs::remove_file(copy)?;
    }
    Ok(costs)
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {errors}");
    Ok(String::from_utf8(output.stdout)?)
}

/// Holds neither file, as this process's memory would count towards the peak of each later child.
fn have_same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    Ok(bytes(a)?.eq(bytes(b)?))
}

/// The pairs of columns whose ratios the table gives.
fn ratios(names: &[String]) -> impl Iterator<Item = (usize, usize)> {
    let column = |name| names.iter().position(|it| it == name);
    let peers = ["python", "node"].into_iter();
    peers.filter_map(move |peer| column("jit").zip(column(peer)))
}

fn cells(names: &[String], figures: &[f64], decimals: usize) -> Vec<String> {
    let ratios = ratios(names).map(|(ours, theirs)| figures[ours] / figures[theirs]);
    let figures = figures.iter().map(|it| format!("{it:.decimals$}"));
    figures.chain(ratios.map(|it| format!("{it:.2}"))).collect()
}
