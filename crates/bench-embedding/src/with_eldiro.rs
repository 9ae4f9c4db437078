use anyhow::{Context, Result};
use eldiro::{Backend, Engine, Opaque, Script};

use crate::{Contender, Person};

const SCRIPT: &str = "
fn add(a: Int, b: Int) -> Int { a + b }

fn sum(calls: Int) -> Int {
    let mut total = 0
    for i in 0..calls { total = host_add(total, i) }
    total
}

fn sort(people: List<Person>) -> List<Int> {
    people.sort_by(|a, b| a.name.cmp(b.name))
    people.map(|person| person.id)
}
";

impl Opaque for Person {
    const NAME: &'static str = "Person";
}

pub(crate) struct Eldiro {
    backend: Backend,
    script: Script,
}

impl Eldiro {
    pub(crate) fn new(backend: Backend) -> Result<Self> {
        let script = Engine::new()
            .set_backend(backend)
            .register_fn("host_add", |a: i64, b: i64| a + b)
            .register_getter("id", |person: &Person| person.id)
            .register_getter("name", |person: &Person| person.name.clone())
            .load("jobs.eld", SCRIPT)?;
        Ok(Self { backend, script })
    }
}

impl Contender for Eldiro {
    fn call_script(&mut self, calls: i64) -> Result<i64> {
        let add = self.script.function::<fn(i64, i64) -> i64>("add")?;
        Ok((0..calls).try_fold(0, |total, i| add.call(&mut self.script, total, i))?)
    }

    fn call_host(&mut self, calls: i64) -> Result<i64> {
        let sum = self.script.function::<fn(i64) -> i64>("sum")?;
        Ok(sum.call(&mut self.script, calls)?)
    }

    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>> {
        let sort = self
            .script
            .function::<fn(Vec<Person>) -> Vec<i64>>("sort")?;
        Ok(sort.call(&mut self.script, people)?)
    }

    fn start(&self) -> Result<i64> {
        Ok(Engine::new().set_backend(self.backend).eval("40 + 2")?)
    }
}

pub(crate) fn report_growth() -> Result<()> {
    println!();
    for backend in [Backend::Vm, Backend::Jit] {
        let engines = growth(|| Eldiro::new(backend)?.call_host(1))?;
        let mut eldiro = Eldiro::new(backend)?;
        let reloads = growth(|| {
            eldiro.script.reload(SCRIPT)?;
            eldiro.call_host(1)
        })?;
        println!(
            "{backend:?}: 10,000 engines add {engines} KiB, and 10,000 reloads {reloads} KiB."
        );
    }
    Ok(())
}

/// How many KiB of resident memory 10,000 rounds add, after a few to warm up.
fn growth(mut round: impl FnMut() -> Result<i64>) -> Result<isize> {
    let mut resident_after = |rounds: usize| -> Result<isize> {
        (0..rounds).try_for_each(|_| round().map(drop))?;
        let memory = memory_stats::memory_stats().context("cannot weigh the process")?;
        Ok((memory.physical_mem / 1024) as isize)
    };
    let before = resident_after(100)?;
    Ok(resident_after(10_000)? - before)
}
