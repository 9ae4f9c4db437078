use anyhow::Result;
use mlua::{Function, Lua, UserData, UserDataFields};

use crate::{Contender, Person};

const SCRIPT: &str = "
function add(a, b) return a + b end

function sum(calls)
    local host_add, total = host_add, 0
    for i = 0, calls - 1 do total = host_add(total, i) end
    return total
end

function sort(people)
    table.sort(people, function(a, b) return a.name < b.name end)
    local ids = {}
    for i, person in ipairs(people) do ids[i] = person.id end
    return ids
end
";

impl UserData for Person {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("id", |_, person| Ok(person.id));
        fields.add_field_method_get("name", |lua, person| lua.create_string(&person.name));
    }
}

pub(crate) struct Mlua(Lua);

impl Mlua {
    pub(crate) fn new() -> Result<Self> {
        let lua = Lua::new();
        let host_add = lua.create_function(|_, (a, b): (i64, i64)| Ok(a + b))?;
        lua.globals().set("host_add", host_add)?;
        lua.load(SCRIPT).exec()?;
        Ok(Self(lua))
    }

    fn function(&self, name: &str) -> Result<Function> {
        Ok(self.0.globals().get(name)?)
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

    fn sort(&mut self, people: Vec<Person>) -> Result<Vec<i64>> {
        Ok(self.function("sort")?.call(people)?)
    }

    fn start(&self) -> Result<i64> {
        Ok(Lua::new().load("40 + 2").eval()?)
    }
}
