# Lox's values. Objects are Eldiro structs, so Eldiro's collector frees them, cycles included.

use bytecode::Function
use table::Table

pub enum Value {
    Nil
    Bool(Bool)
    Number(Float)
    String(String)
    Native(Native)
    Closure(Closure)
    Class(Class)
    Instance(Instance)
    Method(Method)
}

pub struct Native { run: fn() -> Value }

pub struct Closure { function: Function, upvalues: List<Upvalue> }

## A captured variable. It lives at `slot` of the stack until its scope ends, and then in `closed`.
pub struct Upvalue { slot: Int, closed: Option<Value> = None }

pub struct Class {
    name: String
    methods: Table<Closure> = Table {}
    ## Where instances keep each field that any of them has had.
    slots: Table<Int> = Table {}
    slot_count: Int = 0
}

pub struct Instance { class: Class, fields: Table<Value> = Table {} }

## A method that is bound to its `this`.
pub struct Method { receiver: Value, closure: Closure }

impl Value {
    fn is_truthy(self) -> Bool {
        match self {
            Value::Nil | Value::Bool(false) => false
            _ => true
        }
    }

    ## Lox's `==`, for which an object equals only itself.
    fn equals(self, other: Value) -> Bool {
        match (self, other) {
            (Value::Nil, Value::Nil) => true
            (Value::Bool(a), Value::Bool(b)) => a == b
            (Value::Number(a), Value::Number(b)) => a == b
            (Value::String(a), Value::String(b)) => a == b
            (Value::Native(a), Value::Native(b)) => same(a, b)
            (Value::Closure(a), Value::Closure(b)) => same(a, b)
            (Value::Class(a), Value::Class(b)) => same(a, b)
            (Value::Instance(a), Value::Instance(b)) => same(a, b)
            (Value::Method(a), Value::Method(b)) => same(a, b)
            _ => false
        }
    }
}

impl Display for Value {
    fn to_string(self) -> String {
        match self {
            Value::Nil => "nil"
            Value::Bool(truth) => f"{truth}"
            Value::Number(number) => {
                let text = f"{number}"
                text.strip_suffix(".0").unwrap_or(text)
            }
            Value::String(text) => text
            Value::Native(_) => "<native fn>"
            Value::Closure(closure) | Value::Method(Method { closure, .. }) => f"{closure.function}"
            Value::Class(class) => class.name
            Value::Instance(instance) => f"{instance.class.name} instance"
        }
    }
}

impl Class {
    fn slot_for(self, name: Int) -> Int {
        if let Some(slot) = self.slots.get(name) { return slot }
        self.slots.set(name, self.slot_count)
        self.slot_count += 1
        self.slot_count - 1
    }
}

impl Instance {
    fn field(self, name: Int) -> Option<Value> { self.fields.get(self.class.slots.get(name)?) }

    fn set_field(self, name: Int, value: Value) {
        self.fields.set(self.class.slot_for(name), value)
    }
}
