# The stack machine. A Lox call is an Eldiro call of `run`, and a Lox error is an `Err`.

use bytecode::{Capture, Function, Names, Op}
use std::time
use table::Table
use value::{Class, Closure, Instance, Method, Native, Upvalue, Value}

let max_call_depth = 10_000
let max_trace_lines = 20

pub struct Vm {
    names: Names
    ## The number of the name `init`.
    init: Int
    globals: Table<Value>
    stack: List<Value> = []
    frames: List<Frame> = []
    ## The upvalues whose variables are still on the stack, in the order of their slots.
    open_upvalues: List<Upvalue> = []
}

## A call in progress. Its part of the stack starts at `base`, with what was called.
struct Frame { closure: Closure, base: Int, next: Int = 0 }

impl Display for Frame {
    fn to_string(self) -> String {
        let function = self.closure.function
        let name = function.name.map(|name| f"{name}()").unwrap_or("script")
        f"[line {function.lines[self.next - 1]}] in {name}"
    }
}

impl Vm {
    fn new() -> Vm {
        let names = Names {}
        let globals = Table {}
        let clock = Native { run: || Value::Number(time::clock()) }
        globals.set(names.number("clock"), Value::Native(clock))
        Vm { names, init: names.number("init"), globals }
    }

    ## An error ends with its trace, and leaves the globals for the next script.
    fn run_script(self, script: Function) -> Result<(), String> {
        let closure = Closure { function: script, upvalues: [] }
        self.stack.push(Value::Closure(closure))
        let outcome = self.call_closure(closure, 0).map_err(|message| self.with_trace(message))
        self.drop_from(0)
        self.frames.clear()
        outcome
    }

    fn with_trace(self, message: String) -> String {
        let trace = self.frames.rev().take(max_trace_lines).join("\n")
        let hidden = self.frames.len() - max_trace_lines
        if hidden > 0 {
            f"{message}\n{trace}\n... and {hidden} more"
        } else {
            f"{message}\n{trace}"
        }
    }

    ## Runs a call until it returns, and leaves its result in place of its part of the stack.
    fn run(self, frame: Frame) -> Result<(), String> {
        let Closure { function, upvalues } = frame.closure
        let code = function.code
        let stack = self.stack
        loop {
            let op = code[frame.next]
            frame.next += 1
            match op {
                Op::Constant { index } => stack.push(function.constants[index])
                Op::Pop => stack.pop()
                Op::GetLocal { slot } => stack.push(stack[frame.base + slot])
                Op::SetLocal { slot } => stack[frame.base + slot] = self.peek()
                Op::GetUpvalue { index } => {
                    let upvalue = upvalues[index]
                    stack.push(upvalue.closed.unwrap_or_else(|| stack[upvalue.slot]))
                }
                Op::SetUpvalue { index } => {
                    let upvalue = upvalues[index]
                    match upvalue.closed {
                        Some(_) => upvalue.closed = Some(self.peek())
                        None => stack[upvalue.slot] = self.peek()
                    }
                }
                Op::CloseUpvalue => self.drop_from(stack.len() - 1)
                Op::DefineGlobal { name } => self.globals.set(name, self.pop())
                Op::GetGlobal { name } => stack.push(self.global(name)?)
                Op::SetGlobal { name } => {
                    self.global(name)?
                    self.globals.set(name, self.peek())
                }
                Op::GetProperty { name } => {
                    let Value::Instance(instance) = self.peek() else {
                        return Err("Only instances have properties.")
                    }
                    match instance.field(name) {
                        Some(value) => self.replace_top(value)
                        None => self.bind_method(instance.class, name)?
                    }
                }
                Op::SetProperty { name } => {
                    let value = self.pop()
                    let Value::Instance(instance) = self.peek() else {
                        return Err("Only instances have fields.")
                    }
                    instance.set_field(name, value)
                    self.replace_top(value)
                }
                Op::GetSuper { name } => self.bind_method(class_of(self.pop())?, name)?
                Op::Not => self.replace_top(Value::Bool(!self.peek().is_truthy()))
                Op::Negate => match self.peek() {
                    Value::Number(number) => self.replace_top(Value::Number(-number))
                    _ => return Err("Operand must be a number.")
                }
                Op::Add => match (self.pop(), self.peek()) {
                    (Value::Number(b), Value::Number(a)) => self.replace_top(Value::Number(a + b))
                    (Value::String(b), Value::String(a)) => self.replace_top(Value::String(a + b))
                    _ => return Err("Operands must be two numbers or two strings.")
                }
                Op::Subtract => self.combine_numbers(|a, b| Value::Number(a - b))?
                Op::Multiply => self.combine_numbers(|a, b| Value::Number(a * b))?
                Op::Divide => self.combine_numbers(|a, b| Value::Number(a / b))?
                Op::Less => self.combine_numbers(|a, b| Value::Bool(a < b))?
                Op::LessEqual => self.combine_numbers(|a, b| Value::Bool(a <= b))?
                Op::Greater => self.combine_numbers(|a, b| Value::Bool(a > b))?
                Op::GreaterEqual => self.combine_numbers(|a, b| Value::Bool(a >= b))?
                Op::Equal => self.replace_top(Value::Bool(self.pop().equals(self.peek())))
                Op::NotEqual => self.replace_top(Value::Bool(!self.pop().equals(self.peek())))
                Op::Print => print(self.pop())
                Op::Jump { target } => frame.next = target
                Op::JumpUnless { target } => if !self.pop().is_truthy() { frame.next = target }
                Op::And { target } => {
                    if self.peek().is_truthy() { stack.pop() } else { frame.next = target }
                }
                Op::Or { target } => {
                    if self.peek().is_truthy() { frame.next = target } else { stack.pop() }
                }
                Op::Call { count } => self.call(self.peek(count), count)?
                Op::Invoke { name, count } => self.invoke(name, count)?
                Op::InvokeSuper { name, count } => {
                    self.call_closure(self.method(class_of(self.pop())?, name)?, count)?
                }
                Op::Return => {
                    let result = self.peek()
                    self.drop_from(frame.base)
                    stack.push(result)
                    return Ok(())
                }
                Op::Closure { index } => stack.push(self.closure(function.functions[index], frame))
                Op::Class { name } =>
                    stack.push(Value::Class(Class { name: self.names.text(name) }))
                Op::Inherit => {
                    let subclass = class_of(self.pop())?
                    subclass.methods = class_of(self.peek())?.methods.copy()
                }
                Op::Method { name } => {
                    if let Value::Closure(method) = self.pop() {
                        class_of(self.peek())?.methods.set(name, method)
                    }
                }
            }
        }
    }
}

## Of the values that should be classes, only a superclass comes from the program.
fn class_of(value: Value) -> Result<Class, String> {
    match value {
        Value::Class(class) => Ok(class)
        _ => Err("Superclass must be a class.")
    }
}

# Calls. The callee is on the stack under its `count` arguments, and its result replaces them all.
impl Vm {
    fn call(self, callee: Value, count: Int) -> Result<(), String> {
        let base = self.stack.len() - count - 1
        match callee {
            Value::Closure(closure) => self.call_closure(closure, count)
            Value::Method(Method { receiver, closure }) => {
                self.stack[base] = receiver
                self.call_closure(closure, count)
            }
            Value::Class(class) => {
                self.stack[base] = Value::Instance(Instance { class })
                match class.methods.get(self.init) {
                    Some(init) => self.call_closure(init, count)
                    None => check_arity(0, count)
                }
            }
            Value::Native(native) => {
                self.stack[base] = (native.run)()
                check_arity(0, count)
            }
            _ => Err("Can only call functions and classes.")
        }
    }

    fn invoke(self, name: Int, count: Int) -> Result<(), String> {
        let Value::Instance(instance) = self.peek(count) else {
            return Err("Only instances have properties.")
        }
        match instance.field(name) {
            Some(callee) => self.call(callee, count)
            None => self.call_closure(self.method(instance.class, name)?, count)
        }
    }

    fn call_closure(self, closure: Closure, count: Int) -> Result<(), String> {
        check_arity(closure.function.arity, count)?
        if self.frames.len() == max_call_depth { return Err("Stack overflow.") }
        let frame = Frame { closure, base: self.stack.len() - count - 1 }
        self.frames.push(frame)
        self.run(frame)?
        self.frames.pop()
        Ok(())
    }
}

fn check_arity(arity: Int, count: Int) -> Result<(), String> {
    if count == arity { Ok(()) } else { Err(f"Expected {arity} arguments but got {count}.") }
}

# Names.
impl Vm {
    fn global(self, name: Int) -> Result<Value, String> {
        match self.globals.get(name) {
            Some(value) => Ok(value)
            None => Err(f"Undefined variable '{self.names.text(name)}'.")
        }
    }

    fn method(self, class: Class, name: Int) -> Result<Closure, String> {
        match class.methods.get(name) {
            Some(method) => Ok(method)
            None => Err(f"Undefined property '{self.names.text(name)}'.")
        }
    }

    fn bind_method(self, class: Class, name: Int) -> Result<(), String> {
        let method = Method { receiver: self.peek(), closure: self.method(class, name)? }
        self.replace_top(Value::Method(method))
        Ok(())
    }
}

# Captured variables.
impl Vm {
    fn closure(self, function: Function, frame: Frame) -> Value {
        let upvalues = function.captures.map(|capture| match capture {
            Capture::Local(slot) => self.upvalue_at(frame.base + slot)
            Capture::Upvalue(index) => frame.closure.upvalues[index]
        })
        Value::Closure(Closure { function, upvalues })
    }

    ## Closures that capture one variable share one upvalue.
    fn upvalue_at(self, slot: Int) -> Upvalue {
        let open = self.open_upvalues
        let mut at = open.len()
        while at > 0 && open[at - 1].slot >= slot { at -= 1 }
        if at == open.len() || open[at].slot != slot {
            open.insert(at, Upvalue { slot })
        }
        open[at]
    }

    ## Shortens the stack, and moves the captured variables of that part into their upvalues.
    fn drop_from(self, slot: Int) {
        while let Some(upvalue) = self.open_upvalues.last() && upvalue.slot >= slot {
            upvalue.closed = Some(self.stack[upvalue.slot])
            self.open_upvalues.pop()
        }
        self.stack.truncate(slot)
    }
}

# The stack.
impl Vm {
    fn pop(self) -> Value { self.stack.pop().unwrap() }

    fn peek(self, depth: Int = 0) -> Value { self.stack[self.stack.len() - 1 - depth] }

    fn replace_top(self, value: Value) { self.stack[self.stack.len() - 1] = value }

    fn combine_numbers(self, combine: fn(Float, Float) -> Value) -> Result<(), String> {
        match (self.pop(), self.peek()) {
            (Value::Number(b), Value::Number(a)) => Ok(self.replace_top(combine(a, b)))
            _ => Err("Operands must be numbers.")
        }
    }
}
