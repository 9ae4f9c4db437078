enum Expr {
    Number(i64),
    Variable(usize),
    Add(Box<Expr>, Box<Expr>),
    Multiply(Box<Expr>, Box<Expr>),
    IfEven(Box<Expr>, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy)]
enum Op {
    Push(i64),
    Load(usize),
    Add,
    Multiply,
    JumpIfOdd(usize),
    Jump(usize),
}

fn grow(depth: i64, seed: i64) -> Box<Expr> {
    let variable = Expr::Variable(seed as usize % 3);
    if depth == 0 {
        return Box::new(if seed % 2 == 0 { Expr::Number(seed % 100) } else { variable });
    }
    let left = grow(depth - 1, (seed * 1021 + 1) % 1000003);
    let right = grow(depth - 1, (seed * 2039 + 2) % 1000003);
    Box::new(match seed % 5 {
        0 | 1 => Expr::Add(left, right),
        2 | 3 => Expr::Multiply(left, right),
        _ => Expr::IfEven(Box::new(variable), left, right),
    })
}

fn evaluate(expr: &Expr, variables: &[i64]) -> i64 {
    match expr {
        Expr::Number(n) => *n,
        Expr::Variable(slot) => variables[*slot],
        Expr::Add(a, b) => (evaluate(a, variables) + evaluate(b, variables)) % 10007,
        Expr::Multiply(a, b) => evaluate(a, variables) * evaluate(b, variables) % 10007,
        Expr::IfEven(test, yes, no) => {
            evaluate(if evaluate(test, variables) % 2 == 0 { yes } else { no }, variables)
        }
    }
}

fn compile(expr: &Expr, code: &mut Vec<Op>) {
    match expr {
        Expr::Number(n) => code.push(Op::Push(*n)),
        Expr::Variable(slot) => code.push(Op::Load(*slot)),
        Expr::Add(a, b) => {
            compile(a, code);
            compile(b, code);
            code.push(Op::Add);
        }
        Expr::Multiply(a, b) => {
            compile(a, code);
            compile(b, code);
            code.push(Op::Multiply);
        }
        Expr::IfEven(test, yes, no) => {
            compile(test, code);
            let branch = code.len();
            code.push(Op::JumpIfOdd(0));
            compile(yes, code);
            let jump = code.len();
            code.push(Op::Jump(0));
            code[branch] = Op::JumpIfOdd(code.len());
            compile(no, code);
            code[jump] = Op::Jump(code.len());
        }
    }
}

fn execute(code: &[Op], variables: &[i64], stack: &mut Vec<i64>) -> i64 {
    let mut at = 0;
    while at < code.len() {
        let op = code[at];
        at += 1;
        match op {
            Op::Push(n) => stack.push(n),
            Op::Load(slot) => stack.push(variables[slot]),
            Op::Add => {
                let sum = stack.pop().unwrap() + stack.pop().unwrap();
                stack.push(sum % 10007);
            }
            Op::Multiply => {
                let product = stack.pop().unwrap() * stack.pop().unwrap();
                stack.push(product % 10007);
            }
            Op::JumpIfOdd(target) => {
                if stack.pop().unwrap() % 2 != 0 {
                    at = target;
                }
            }
            Op::Jump(target) => at = target,
        }
    }
    stack.pop().unwrap()
}

fn run(rounds: i64) {
    let expr = grow(9, 1);
    let mut code = Vec::new();
    compile(&expr, &mut code);
    let mut stack = Vec::new();
    let (mut walked, mut executed) = (0, 0);
    for round in 0..rounds {
        let variables = vec![round % 101, round % 37, round / 16 % 1009];
        walked += evaluate(&expr, &variables);
        executed += execute(&code, &variables, &mut stack);
    }
    println!("{} {walked} {executed}", code.len());
}

fn main() {
    run(std::hint::black_box(40000));
}
