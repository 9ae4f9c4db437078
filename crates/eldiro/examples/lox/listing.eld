# The disassembler.

use bytecode::{Function, Names, Op}
use value::Value

## Prints a function's instructions, and then those of the functions inside it.
pub fn print_function(function: Function, names: Names) {
    print(f"== {function} ==")
    for (offset, op) in function.code.enumerate() {
        print(f"{offset:04}  {op:<36}{note(op, function, names)}".trim_end())
    }
    for inner in function.functions {
        print("")
        print_function(inner, names)
    }
}

## What the number in an instruction stands for.
fn note(op: Op, function: Function, names: Names) -> String {
    match op {
        Op::Constant { index } => match function.constants[index] {
            Value::String(text) => f"{text:?}"
            value => f"{value}"
        }
        Op::Closure { index } => {
            let inner = function.functions[index]
            if inner.captures.is_empty() {
                f"{inner}"
            } else {
                f"{inner} captures {inner.captures}"
            }
        }
        Op::DefineGlobal { name } | Op::GetGlobal { name } | Op::SetGlobal { name } =>
            names.text(name)
        Op::GetProperty { name } | Op::SetProperty { name } | Op::GetSuper { name } =>
            names.text(name)
        Op::Invoke { name, .. } | Op::InvokeSuper { name, .. } => names.text(name)
        Op::Class { name } | Op::Method { name } => names.text(name)
        _ => ""
    }
}
