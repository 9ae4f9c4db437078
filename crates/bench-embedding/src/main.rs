//! Gives the same jobs to Eldiro, rhai and mlua, and prints the table of `docs/embedding.md`.

mod memory;
mod with_eldiro;
mod with_mlua;
mod with_rhai;

use std::iter::repeat_with;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use eldiro::Backend;

const CALLS: i64 = 1_000_000;
const PEOPLE: usize = 10_000;
const STATES: usize = 200;
const RUNS: usize = 15;
/// A library's `SHOP` is 30 lines, and its long script is so many copies.
const SHOPS: usize = 10;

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
    /// The same, but the script suspends to ask for each number. `None` if the library cannot.
    fn suspend(&mut self, calls: i64) -> Option<Result<i64>>;
    /// Has the script sort the people by name, and return their ids.
    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>>;
    /// Runs the long script, which is compiled already, on a fresh state, and gives its `total`.
    fn instantiate(&self) -> Result<i64>;
    /// Makes an engine with its standard library, and evaluates `40 + 2`.
    fn start(&self) -> Result<i64>;
}

/// It says whether the answer was right, if the library can do it.
type Job<'a> = &'a dyn Fn(&mut dyn Contender) -> Option<Result<bool>>;

fn main() -> Result<()> {
    let mut contenders: [Box<dyn Contender>; 4] = [
        Box::new(with_eldiro::Eldiro::new(Backend::Vm)?),
        Box::new(with_eldiro::Eldiro::new(Backend::Jit)?),
        Box::new(with_rhai::Rhai::new()?),
        Box::new(with_mlua::Mlua::new()?),
    ];
    let is_sum = |total| total == CALLS * (CALLS - 1) / 2;
    let (people, sorted_ids) = people();
    let jobs: [(&str, usize, Job<'_>); 6] = [
        ("Host calls script", CALLS as usize, &|it| {
            Some(it.call_script(CALLS).map(is_sum))
        }),
        ("Script calls host", CALLS as usize, &|it| {
            Some(it.call_host(CALLS).map(is_sum))
        }),
        ("Script suspends, host resumes", CALLS as usize, &|it| {
            Some(it.suspend(CALLS)?.map(is_sum))
        }),
        ("Script sorts 10,000 host objects", 1, &|it| {
            Some(it.sort(people.clone()).map(|ids| ids == sorted_ids))
        }),
        ("Fresh state of a 300-line script", STATES, &|it| {
            Some(always(|| Ok(it.instantiate()? == 1070 * SHOPS as i64)))
        }),
        ("New engine evaluates `40 + 2`", STATES, &|it| {
            Some(always(|| Ok(it.start()? == 42)))
        }),
    ];

    // A word on the command line chooses the jobs whose names have it.
    let filter = std::env::args().nth(1).unwrap_or_default();
    println!("| Job | VM | JIT | rhai | mlua | VM ÷ faster peer | JIT ÷ faster peer |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, count, job) in jobs.into_iter().filter(|job| job.0.contains(&filter)) {
        let best = best_times(&mut contenders, job).context(name)?;
        let seconds = best.map(|it| it.map_or(f64::INFINITY, |it| it.as_secs_f64() / count as f64));
        let [vm, jit, rhai, mlua] = seconds;
        let (times, peer) = (seconds.map(show).join(" | "), rhai.min(mlua));
        println!(
            "| {name} | {times} | {:.2} | {:.2} |",
            vm / peer,
            jit / peer
        );
    }
    match filter.is_empty() {
        true => memory::report(),
        false => Ok(()),
    }
}

/// The contenders take turns, so that a busy moment does not fall on one of them.
fn best_times(
    contenders: &mut [Box<dyn Contender>; 4],
    job: Job<'_>,
) -> Result<[Option<Duration>; 4]> {
    let mut best = [None; 4];
    for _ in 0..RUNS {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            if let Some(is_right) = job(contender.as_mut()) {
                *best = Some(start.elapsed().min(best.unwrap_or(Duration::MAX)));
                ensure!(is_right?, "a wrong answer");
            }
        }
    }
    Ok(best)
}

fn always(attempt: impl Fn() -> Result<bool>) -> Result<bool> {
    (0..STATES).try_fold(true, |is_right, _| Ok(is_right && attempt()?))
}

/// The long script: after its first line, copies of a shop in which each `@` is the copy's number.
fn long_script(first_line: &str, shop: &str) -> String {
    let copies = (0..SHOPS).map(|number| shop.replace('@', &number.to_string()));
    format!("{first_line}{}", copies.collect::<String>())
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
        f64::INFINITY => "cannot".to_owned(),
        _ => format!("{:.1} ms", seconds * 1e3),
    }
}
