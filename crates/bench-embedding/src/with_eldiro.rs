use anyhow::{Context, Result};
use eldiro::{Backend, Engine, Opaque, Program, Run, Script, Suspend};

use crate::{Contender, Person, long_script};

const SCRIPT: &str = "
fn add(a: Int, b: Int) -> Int { a + b }

fn sum(calls: Int) -> Int {
    let mut total = 0
    for i in 0..calls { total = host_add(total, i) }
    total
}

fn sum_answers(calls: Int) -> Int {
    let mut total = 0
    for i in 0..calls { total += ask(i) }
    total
}

fn sort(people: List<Person>) -> List<Int> {
    people.sort_by(|a, b| a.name.cmp(b.name))
    people.map(|person| person.id)
}
";

const SHOP: &str = r#"
struct Item@ { name: String, cents: Int, count: Int }

let items@ = [
    Item@ { name: "apple@", cents: 40, count: 10 },
    Item@ { name: "bread@", cents: 250, count: 2 },
    Item@ { name: "milk@", cents: 85, count: 2 },
]
let rates@ = ["standard@": 20, "reduced@": 5]

fn worth@() -> Int {
    let mut sum = 0
    for item in items@ { sum += item.cents * item.count }
    sum
}

fn sell@(name: String, count: Int) -> String {
    for item in items@ {
        if item.name == name && item.count >= count {
            item.count -= count
            return "sold from shop @"
        }
    }
    "shop @ has none"
}

fn tax@(kind: String) -> Int { worth@() * rates@[kind] / 100 }

sell@("pear", tax@("reduced@"))
total += worth@()
"#;

impl Opaque for Person {
    const NAME: &'static str = "Person";
}

pub(crate) struct Eldiro {
    backend: Backend,
    program: Program,
    script: Script,
    long_program: Program,
}

impl Eldiro {
    pub(crate) fn new(backend: Backend) -> Result<Self> {
        let mut engine = Engine::new();
        engine
            .set_backend(backend)
            .register_fn("host_add", |a: i64, b: i64| a + b)
            .register_fn("ask", |i: i64| Suspend::<i64>::park(i))
            .register_getter("id", |person: &Person| person.id)
            .register_getter("name", |person: &Person| person.name.clone());
        let program = engine.compile("jobs.eld", SCRIPT)?;
        Ok(Self {
            backend,
            script: program.instantiate()?,
            program,
            long_program: engine.compile("shops.eld", &long_script("let mut total = 0", SHOP))?,
        })
    }

    pub(crate) fn reload(&mut self) -> Result<()> {
        self.script.reload(SCRIPT)?;
        self.call_host(1).map(drop)
    }

    pub(crate) fn park(&mut self) -> Result<Run<i64>> {
        let sum = self.script.function::<fn(i64) -> i64>("sum_answers")?;
        Ok(sum.start(&mut self.script, 1)?)
    }

    pub(crate) fn park_in_new_script(&self) -> Result<(Run<i64>, Script)> {
        let sum = self.program.function::<fn(i64) -> i64>("sum_answers")?;
        let mut script = self.program.instantiate()?;
        Ok((sum.start(&mut script, 1)?, script))
    }

    pub(crate) fn long_script(&self) -> Result<Script> {
        Ok(self.long_program.instantiate()?)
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

    fn suspend(&mut self, calls: i64) -> Option<Result<i64>> {
        let mut answer_all = || {
            let sum = self.script.function::<fn(i64) -> i64>("sum_answers")?;
            let mut run = sum.start(&mut self.script, calls)?;
            while let Some(&i) = run.request::<i64>() {
                run.resume(&mut self.script, i)?;
            }
            run.into_result().context("the run has no result")
        };
        Some(answer_all())
    }

    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>> {
        let sort = self
            .script
            .function::<fn(Vec<Person>) -> Vec<i64>>("sort")?;
        Ok(sort.call(&mut self.script, people)?)
    }

    fn instantiate(&self) -> Result<i64> {
        Ok(self.long_script()?.get("total")?)
    }

    fn start(&self) -> Result<i64> {
        Ok(Engine::new().set_backend(self.backend).eval("40 + 2")?)
    }
}
