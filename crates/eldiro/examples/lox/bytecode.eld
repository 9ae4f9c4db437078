# What the compiler makes and the VM runs.

use value::Value

## An instruction of a stack machine. A `name` is a number from `Names`, a `slot` counts from the
## start of the call's part of the stack, and a `target` is an index into the code.
pub enum Op {
    Constant { index: Int }
    Pop
    GetLocal { slot: Int }
    SetLocal { slot: Int }
    GetUpvalue { index: Int }
    SetUpvalue { index: Int }
    ## Pops a local that a closure has captured.
    CloseUpvalue
    DefineGlobal { name: Int }
    GetGlobal { name: Int }
    SetGlobal { name: Int }
    GetProperty { name: Int }
    SetProperty { name: Int }
    GetSuper { name: Int }
    Not
    Negate
    Add
    Subtract
    Multiply
    Divide
    Equal
    NotEqual
    Less
    LessEqual
    Greater
    GreaterEqual
    Print
    Jump { target: Int }
    ## Pops the condition.
    JumpUnless { target: Int }
    ## Jumps and keeps the left operand if it decides the result, and else pops it.
    And { target: Int }
    Or { target: Int }
    Call { count: Int }
    ## `GetProperty` and `Call` in one, which makes no bound method.
    Invoke { name: Int, count: Int }
    InvokeSuper { name: Int, count: Int }
    Return
    Closure { index: Int }
    Class { name: Int }
    Inherit
    Method { name: Int }
}

## Where a closure finds a variable of the function around it.
pub enum Capture { Local(Int), Upvalue(Int) }

pub struct Function {
    ## `None` for the script.
    name: Option<String> = None
    arity: Int = 0
    code: List<Op> = []
    ## The source line of each instruction.
    lines: List<Int> = []
    constants: List<Value> = []
    functions: List<Function> = []
    captures: List<Capture> = []
}

impl Display for Function {
    fn to_string(self) -> String { self.name.map(|name| f"<fn {name}>").unwrap_or("<script>") }
}

## Numbers the names of globals and properties, so that the VM never hashes a string.
pub struct Names { numbers: Map<String, Int> = [:], texts: List<String> = [] }

impl Names {
    fn number(self, text: String) -> Int {
        let number = self.numbers.get_or_insert(text, self.texts.len())
        if number == self.texts.len() { self.texts.push(text) }
        number
    }

    fn text(self, number: Int) -> String { self.texts[number] }
}
