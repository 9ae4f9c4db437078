# Enums and `match`: a tree is compiled for a stack machine, and both forms are evaluated.

enum Expr {
    Number(Int)
    Variable(Int)
    Add(Expr, Expr)
    Multiply(Expr, Expr)
    IfEven(Expr, Expr, Expr)
}

enum Op { Push(Int), Load(Int), Add, Multiply, JumpIfOdd(Int), Jump(Int) }

fn grow(depth: Int, seed: Int) -> Expr {
    if depth == 0 {
        return if seed % 2 == 0 { Expr::Number(seed % 100) } else { Expr::Variable(seed % 3) }
    }
    let left = grow(depth - 1, (seed * 1021 + 1) % 1000003)
    let right = grow(depth - 1, (seed * 2039 + 2) % 1000003)
    match seed % 5 {
        0 | 1 => Expr::Add(left, right)
        2 | 3 => Expr::Multiply(left, right)
        _ => Expr::IfEven(Expr::Variable(seed % 3), left, right)
    }
}

fn evaluate(expr: Expr, variables: List<Int>) -> Int {
    match expr {
        Expr::Number(n) => n
        Expr::Variable(slot) => variables[slot]
        Expr::Add(a, b) => (evaluate(a, variables) + evaluate(b, variables)) % 10007
        Expr::Multiply(a, b) => evaluate(a, variables) * evaluate(b, variables) % 10007
        Expr::IfEven(test, yes, no) => {
            evaluate(if evaluate(test, variables) % 2 == 0 { yes } else { no }, variables)
        }
    }
}

fn compile(expr: Expr, code: List<Op>) {
    match expr {
        Expr::Number(n) => code.push(Op::Push(n))
        Expr::Variable(slot) => code.push(Op::Load(slot))
        Expr::Add(a, b) => {
            compile(a, code)
            compile(b, code)
            code.push(Op::Add)
        }
        Expr::Multiply(a, b) => {
            compile(a, code)
            compile(b, code)
            code.push(Op::Multiply)
        }
        Expr::IfEven(test, yes, no) => {
            compile(test, code)
            let branch = code.len()
            code.push(Op::JumpIfOdd(0))
            compile(yes, code)
            let jump = code.len()
            code.push(Op::Jump(0))
            code[branch] = Op::JumpIfOdd(code.len())
            compile(no, code)
            code[jump] = Op::Jump(code.len())
        }
    }
}

fn execute(code: List<Op>, variables: List<Int>, stack: List<Int>) -> Int {
    let mut at = 0
    while at < code.len() {
        let op = code[at]
        at += 1
        match op {
            Op::Push(n) => stack.push(n)
            Op::Load(slot) => stack.push(variables[slot])
            Op::Add => stack.push((stack.pop().unwrap() + stack.pop().unwrap()) % 10007)
            Op::Multiply => stack.push(stack.pop().unwrap() * stack.pop().unwrap() % 10007)
            Op::JumpIfOdd(target) => if stack.pop().unwrap() % 2 != 0 { at = target }
            Op::Jump(target) => at = target
        }
    }
    stack.pop().unwrap()
}

fn run(rounds: Int) {
    let expr = grow(9, 1)
    let code: List<Op> = []
    compile(expr, code)
    let stack: List<Int> = []
    let mut walked = 0
    let mut executed = 0
    for round in 0..rounds {
        let variables = [round % 101, round % 37, round / 16 % 1009]
        walked += evaluate(expr, variables)
        executed += execute(code, variables, stack)
    }
    print(f"{code.len()} {walked} {executed}")
}

run(40000)
