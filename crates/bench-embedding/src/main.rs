//! Gives the same jobs to Eldiro, rhai and mlua, and prints the table of `docs/embedding.md`.

mod with_eldiro;
mod with_mlua;
mod with_rhai;

use std::iter::repeat_with;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use eldiro::Backend;

const CALLS: i64 = 1_000_000;
const PEOPLE: usize = 10_000;
const ENGINES: usize = 200;
const RUNS: usize = 7;

#[derive(Clone)]
struct Person {
    id: i64,
    name: String,
}

/// One library, with its script loaded. Each job is written as a user of it would.
trait Contender {
    /// Sums `0..calls` by calling the script's `add`.
    fn call_script(&mut self, calls: i64) -> Result<i64>;
    /// Has the script sum `0..calls` by calling the host's `host_add`.
    fn call_host(&mut self, calls: i64) -> Result<i64>;
    /// Has the script sort the people by name, and return their ids.
    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>>;
    /// Makes an engine with its standard library, and evaluates `40 + 2`.
    fn start(&self) -> Result<i64>;
}

type Job<'a> = &'a dyn Fn(&mut dyn Contender) -> Result<bool>;

fn main() -> Result<()> {
    let mut contenders: [Box<dyn Contender>; 4] = [
        Box::new(with_eldiro::Eldiro::new(Backend::Vm)?),
        Box::new(with_eldiro::Eldiro::new(Backend::Jit)?),
        Box::new(with_rhai::Rhai::new()?),
        Box::new(with_mlua::Mlua::new()?),
    ];
    let sum = CALLS * (CALLS - 1) / 2;
    let (people, sorted_ids) = people();
    let jobs: [(&str, usize, Job<'_>); 4] = [
        ("Host calls script", CALLS as usize, &|it| {
            Ok(it.call_script(CALLS)? == sum)
        }),
        ("Script calls host", CALLS as usize, &|it| {
            Ok(it.call_host(CALLS)? == sum)
        }),
        ("Script sorts 10,000 host objects", 1, &|it| {
            Ok(it.sort(people.clone())? == sorted_ids)
        }),
        ("New engine evaluates `40 + 2`", ENGINES, &|it| {
            (0..ENGINES).try_fold(true, |is_right, _| Ok(is_right && it.start()? == 42))
        }),
    ];

    println!("| Job | VM | JIT | rhai | mlua | VM ÷ faster peer | JIT ÷ faster peer |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, count, job) in jobs {
        let best = best_times(&mut contenders, job).context(name)?;
        let [vm, jit, rhai, mlua] = best.map(|it| it.as_secs_f64() / count as f64);
        let times = [vm, jit, rhai, mlua].map(show).join(" | ");
        let peer = rhai.min(mlua);
        println!(
            "| {name} | {times} | {:.2} | {:.2} |",
            vm / peer,
            jit / peer
        );
    }
    with_eldiro::report_growth()
}

/// The contenders take turns, so that a busy moment does not fall on one of them.
fn best_times(contenders: &mut [Box<dyn Contender>; 4], job: Job<'_>) -> Result<[Duration; 4]> {
    let mut best = [Duration::MAX; 4];
    for _ in 0..RUNS {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            ensure!(job(contender.as_mut())?, "a wrong answer");
            *best = start.elapsed().min(*best);
        }
    }
    Ok(best)
}

/// People with random names, and their ids in the order of those names.
fn people() -> (Vec<Person>, Vec<i64>) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut name = || repeat_with(|| random.lowercase()).take(12).collect();
    let people: Vec<_> = (0..PEOPLE as i64)
        .map(|id| Person { id, name: name() })
        .collect();
    let mut sorted = people.clone();
    sorted.sort_by(|a, b| a.name.cmp(&b.name));
    (people, sorted.iter().map(|it| it.id).collect())
}

fn show(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}
