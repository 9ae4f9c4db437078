use anyhow::{Result, anyhow};
use rhai::{AST, Array, CallFnOptions, Dynamic, Engine, FuncArgs, ImmutableString, Scope};

use crate::{Contender, Person, long_script};

const SCRIPT: &str = "
fn add(a, b) { a + b }

fn sum(calls) {
    let total = 0;
    for i in 0..calls { total = host_add(total, i); }
    total
}

fn sort_people(people) {
    people.sort(|a, b| if a.name < b.name { -1 } else { 1 });
    people.map(|person| person.id)
}
";

const SHOP: &str = r#"
let items@ = [
    #{ name: "apple@", cents: 40, count: 10 },
    #{ name: "bread@", cents: 250, count: 2 },
    #{ name: "milk@", cents: 85, count: 2 },
];
let rates@ = #{ standard@: 20, reduced@: 5 };

fn worth@() {
    let sum = 0;
    for item in this { sum += item.cents * item.count; }
    sum
}

fn sell@(name, count) {
    for (item, at) in this {
        if item.name == name && item.count >= count {
            this[at].count -= count;
            return "sold from shop @";
        }
    }
    "shop @ has none"
}

fn tax@(rate) {
    this.worth@() * rate / 100
}

items@.sell@("pear", items@.tax@(rates@["reduced@"]));
total += items@.worth@();
"#;

pub(crate) struct Rhai {
    engine: Engine,
    ast: AST,
    long_ast: AST,
    scope: Scope<'static>,
}

impl Rhai {
    pub(crate) fn new() -> Result<Self> {
        let mut engine = Engine::new();
        engine
            .register_fn("host_add", |a: i64, b: i64| a + b)
            .register_get("id", |person: &mut Person| person.id)
            .register_get("name", |person: &mut Person| {
                ImmutableString::from(&person.name)
            });
        let ast = engine.compile(SCRIPT)?;
        Ok(Self {
            long_ast: engine.compile(long_script("let total = 0;", SHOP))?,
            engine,
            ast,
            scope: Scope::new(),
        })
    }

    fn call<T: Clone + 'static>(&mut self, name: &str, args: impl FuncArgs) -> Result<T> {
        let options = CallFnOptions::new().eval_ast(false);
        let result =
            self.engine
                .call_fn_with_options(options, &mut self.scope, &self.ast, name, args);
        result.map_err(|error| anyhow!("{error}"))
    }
}

impl Contender for Rhai {
    fn call_script(&mut self, calls: i64) -> Result<i64> {
        (0..calls).try_fold(0, |total: i64, i| self.call("add", (total, i)))
    }

    fn call_host(&mut self, calls: i64) -> Result<i64> {
        self.call("sum", (calls,))
    }

    fn suspend(&mut self, _: i64) -> Option<Result<i64>> {
        None
    }

    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>> {
        let people: Array = people.into_iter().map(Dynamic::from).collect();
        let ids: Array = self.call("sort_people", (people,))?;
        Ok(ids.into_iter().map(Dynamic::cast).collect())
    }

    fn instantiate(&self) -> Result<i64> {
        let mut scope = Scope::new();
        let ran = self.engine.run_ast_with_scope(&mut scope, &self.long_ast);
        ran.map_err(|error| anyhow!("{error}"))?;
        scope.get_value("total").ok_or(anyhow!("there is no total"))
    }

    fn start(&self) -> Result<i64> {
        Engine::new()
            .eval("40 + 2")
            .map_err(|error| anyhow!("{error}"))
    }
}
