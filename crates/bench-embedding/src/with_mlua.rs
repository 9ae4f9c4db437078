use anyhow::Result;
use mlua::{Function, Lua, UserData, UserDataFields};

use crate::{Contender, Person, long_script};

const SCRIPT: &str = "
function add(a, b) return a + b end

function sum(calls)
    local host_add, total = host_add, 0
    for i = 0, calls - 1 do total = host_add(total, i) end
    return total
end

function sum_answers(calls)
    local ask, total = coroutine.yield, 0
    for i = 0, calls - 1 do total = total + ask(i) end
    return total
end

function sort(people)
    table.sort(people, function(a, b) return a.name < b.name end)
    local ids = {}
    for i, person in ipairs(people) do ids[i] = person.id end
    return ids
end
";

const SHOP: &str = r#"
items@ = {
    { name = "apple@", cents = 40, count = 10 },
    { name = "bread@", cents = 250, count = 2 },
    { name = "milk@", cents = 85, count = 2 },
}
rates@ = { standard@ = 20, reduced@ = 5 }

function worth@()
    local sum = 0
    for _, item in ipairs(items@) do sum = sum + item.cents * item.count end
    return sum
end

function sell@(name, count)
    for _, item in ipairs(items@) do
        if item.name == name and item.count >= count then
            item.count = item.count - count
            return "sold from shop @"
        end
    end
    return "shop @ has none"
end

function tax@(kind)
    return worth@() * rates@[kind] // 100
end

sell@("pear", tax@("reduced@"))
total = total + worth@()
"#;

impl UserData for Person {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("id", |_, person| Ok(person.id));
        fields.add_field_method_get("name", |lua, person| lua.create_string(&person.name));
    }
}

pub(crate) struct Mlua {
    lua: Lua,
    /// That of the long script, stripped.
    bytecode: Vec<u8>,
}

impl Mlua {
    pub(crate) fn new() -> Result<Self> {
        let lua = Lua::new();
        let host_add = lua.create_function(|_, (a, b): (i64, i64)| Ok(a + b))?;
        lua.globals().set("host_add", host_add)?;
        lua.load(SCRIPT).exec()?;
        let bytecode = lua
            .load(long_script("total = 0", SHOP))
            .into_function()?
            .dump(true);
        Ok(Self { lua, bytecode })
    }

    fn function(&self, name: &str) -> Result<Function> {
        Ok(self.lua.globals().get(name)?)
    }
}

impl Contender for Mlua {
    fn call_script(&mut self, calls: i64) -> Result<i64> {
        let add = self.function("add")?;
        Ok((0..calls).try_fold(0, |total: i64, i| add.call((total, i)))?)
    }

    fn call_host(&mut self, calls: i64) -> Result<i64> {
        Ok(self.function("sum")?.call(calls)?)
    }

    fn suspend(&mut self, calls: i64) -> Option<Result<i64>> {
        let answer_all = || {
            let thread = self.lua.create_thread(self.function("sum_answers")?)?;
            let first: i64 = thread.resume(calls)?;
            Ok((0..calls).try_fold(first, |i, _| thread.resume(i))?)
        };
        Some(answer_all())
    }

    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>> {
        Ok(self.function("sort")?.call(people)?)
    }

    fn instantiate(&self) -> Result<i64> {
        let lua = Lua::new();
        lua.load(&self.bytecode).exec()?;
        Ok(lua.globals().get("total")?)
    }

    fn start(&self) -> Result<i64> {
        Ok(Lua::new().load("40 + 2").eval()?)
    }
}
