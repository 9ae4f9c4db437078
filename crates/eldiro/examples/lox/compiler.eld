# Turns the syntax tree into bytecode, and finds where each variable lives.

use ast::{Expr, Fun, Operator, Stmt}
use bytecode::{Function, Names, Op}
use scope::{Role, Scope}
use source::{Mistake, Word}
use value::Value

pub fn compile(program: List<Stmt>, names: Names) -> Result<Function, List<Mistake>> {
    let script = Function {}
    let compiler = Compiler { names, scope: Scope::new(script, Role::Script) }
    compiler.body(program)
    if compiler.mistakes.is_empty() { Ok(script) } else { Err(compiler.mistakes) }
}

struct Compiler {
    names: Names
    scope: Scope
    class: ClassKind = ClassKind::Outside
    line: Int = 1
    mistakes: List<Mistake> = []
}

## The class around the code, which decides whether `this` and `super` mean anything.
enum ClassKind { Outside, Plain, Subclass }

# Statements.
impl Compiler {
    fn body(self, stmts: List<Stmt>) {
        for stmt in stmts { self.statement(stmt) }
        self.return_nothing()
    }

    fn statement(self, stmt: Stmt) {
        match stmt {
            Stmt::Expr(expr) => {
                self.expression(expr)
                self.emit(Op::Pop)
            }
            Stmt::Print(expr) => {
                self.expression(expr)
                self.emit(Op::Print)
            }
            Stmt::Var(name, value) => self.define(name, || self.expression(value))
            Stmt::Fun(fun) => self.define(fun.name, || self.function(fun, Role::Function))
            Stmt::Class { name, superclass, methods } => self.class(name, superclass, methods)
            Stmt::Block(stmts) => self.in_block(|| for stmt in stmts { self.statement(stmt) })
            Stmt::If { condition, then, otherwise } => {
                self.expression(condition)
                let skip_then = self.jump_ahead(|target| Op::JumpUnless { target })
                self.statement(then)
                let Some(otherwise) = otherwise else { return skip_then() }
                let skip_otherwise = self.jump_ahead(|target| Op::Jump { target })
                skip_then()
                self.statement(otherwise)
                skip_otherwise()
            }
            Stmt::While { condition, body } => {
                let start = self.scope.function.code.len()
                self.expression(condition)
                let leave = self.jump_ahead(|target| Op::JumpUnless { target })
                self.statement(body)
                self.emit(Op::Jump { target: start })
                leave()
            }
            Stmt::Return { keyword, value } => self.return_statement(keyword, value)
        }
    }

    fn return_statement(self, keyword: Word, value: Option<Expr>) {
        if self.scope.role == Role::Script {
            self.report(keyword, "Can't return from top-level code.")
        }
        let Some(value) = value else { return self.return_nothing() }
        if self.scope.role == Role::Initializer {
            self.report(keyword, "Can't return a value from an initializer.")
        }
        self.expression(value)
        self.emit(Op::Return)
    }

    fn return_nothing(self) {
        match self.scope.role {
            Role::Initializer => self.emit(Op::GetLocal { slot: 0 })
            _ => self.constant(Value::Nil)
        }
        self.emit(Op::Return)
    }

    fn function(self, fun: Fun, role: Role) {
        let outer = self.scope
        let function = Function { name: Some(fun.name.text), arity: fun.params.len() }
        self.scope = Scope::new(function, role, outer: Some(outer))
        for param in fun.params { self.define(param, || ()) }
        self.body(fun.body)
        self.scope = outer
        self.emit(Op::Closure { index: outer.function.functions.len() })
        outer.function.functions.push(function)
    }

    fn class(self, name: Word, superclass: Option<Word>, methods: List<Fun>) {
        self.define(name, || self.emit(Op::Class { name: self.names.number(name.text) }))
        let outer = self.class
        self.class = if superclass.is_some() { ClassKind::Subclass } else { ClassKind::Plain }
        self.in_block(|| {
            if let Some(superclass) = superclass {
                if superclass.text == name.text {
                    self.report(superclass, "A class can't inherit from itself.")
                }
                # Methods capture the superclass as a variable.
                self.read(superclass)
                self.scope.add("super")
                self.read(name)
                self.emit_at(superclass.line, Op::Inherit)
            }
            self.read(name)
            for method in methods {
                let role = if method.name.text == "init" { Role::Initializer } else { Role::Method }
                self.function(method, role)
                self.emit(Op::Method { name: self.names.number(method.name.text) })
            }
            self.emit(Op::Pop)
        })
        self.class = outer
    }
}

# Expressions.
impl Compiler {
    fn expression(self, expr: Expr) {
        match expr {
            Expr::Nil => self.constant(Value::Nil)
            Expr::Bool(truth) => self.constant(Value::Bool(truth))
            Expr::Number(number) => self.constant(Value::Number(number))
            Expr::String(text) => self.constant(Value::String(text))
            Expr::Group(inner) => self.expression(inner)
            Expr::Variable(name) => self.read(name)
            Expr::Assign(name, value) => {
                self.expression(value)
                let (_, set) = self.access(name)
                self.emit_at(name.line, set)
            }
            Expr::Not(operand) => {
                self.expression(operand)
                self.emit(Op::Not)
            }
            Expr::Negate { operand, line } => {
                self.expression(operand)
                self.emit_at(line, Op::Negate)
            }
            Expr::Binary { left, operator, right, line } => {
                self.expression(left)
                self.expression(right)
                self.emit_at(line, instruction_for(operator))
            }
            Expr::And(left, right) => self.short_circuit(left, |target| Op::And { target }, right)
            Expr::Or(left, right) => self.short_circuit(left, |target| Op::Or { target }, right)
            Expr::Call { callee, args, line } => self.call(callee, args, line)
            Expr::Get { object, name } => {
                self.expression(object)
                self.emit_at(name.line, Op::GetProperty { name: self.names.number(name.text) })
            }
            Expr::Set { object, name, value } => {
                self.expression(object)
                self.expression(value)
                self.emit_at(name.line, Op::SetProperty { name: self.names.number(name.text) })
            }
            Expr::This(keyword) => {
                if self.class == ClassKind::Outside {
                    self.report(keyword, "Can't use 'this' outside of a class.")
                }
                self.read(keyword)
            }
            Expr::Super { keyword, name } => {
                self.super_operands(keyword, [])
                self.emit_at(name.line, Op::GetSuper { name: self.names.number(name.text) })
            }
        }
    }

    fn short_circuit(self, left: Expr, jump: fn(Int) -> Op, right: Expr) {
        self.expression(left)
        let skip_right = self.jump_ahead(jump)
        self.expression(right)
        skip_right()
    }

    fn call(self, callee: Expr, args: List<Expr>, line: Int) {
        let count = args.len()
        match callee {
            Expr::Get { object, name } => {
                for operand in [object] + args { self.expression(operand) }
                self.emit_at(line, Op::Invoke { name: self.names.number(name.text), count })
            }
            Expr::Super { keyword, name } => {
                self.super_operands(keyword, args)
                self.emit_at(line, Op::InvokeSuper { name: self.names.number(name.text), count })
            }
            _ => {
                for operand in [callee] + args { self.expression(operand) }
                self.emit_at(line, Op::Call { count })
            }
        }
    }

    ## Pushes `this`, the arguments and the superclass.
    fn super_operands(self, keyword: Word, args: List<Expr>) {
        match self.class {
            ClassKind::Outside => self.report(keyword, "Can't use 'super' outside of a class.")
            ClassKind::Plain => {
                self.report(keyword, "Can't use 'super' in a class with no superclass.")
            }
            ClassKind::Subclass => {}
        }
        self.read(Word { text: "this", ..keyword })
        for arg in args { self.expression(arg) }
        self.read(keyword)
    }
}

fn instruction_for(operator: Operator) -> Op {
    match operator {
        Operator::Add => Op::Add
        Operator::Subtract => Op::Subtract
        Operator::Multiply => Op::Multiply
        Operator::Divide => Op::Divide
        Operator::Equal => Op::Equal
        Operator::NotEqual => Op::NotEqual
        Operator::Less => Op::Less
        Operator::LessEqual => Op::LessEqual
        Operator::Greater => Op::Greater
        Operator::GreaterEqual => Op::GreaterEqual
    }
}

# Variables.
impl Compiler {
    ## Makes a variable of the value that `push_value`'s code leaves on the stack.
    fn define(self, name: Word, push_value: fn()) {
        if self.scope.depth == 0 {
            push_value()
            return self.emit(Op::DefineGlobal { name: self.names.number(name.text) })
        }
        if self.scope.block_declares(name.text) {
            self.report(name, "Already a variable with this name in this scope.")
        }
        let local = self.scope.add(name.text)
        local.is_ready = false
        push_value()
        local.is_ready = true
    }

    fn read(self, name: Word) {
        let (get, _) = self.access(name)
        if let Op::GetLocal { slot } = get && !self.scope.locals[slot].is_ready {
            self.report(name, "Can't read local variable in its own initializer.")
        }
        self.emit_at(name.line, get)
    }

    ## The instructions that read and write a variable.
    fn access(self, variable: Word) -> (Op, Op) {
        if let Some(slot) = self.scope.slot(variable.text) {
            (Op::GetLocal { slot }, Op::SetLocal { slot })
        } else if let Some(index) = self.scope.upvalue(variable.text) {
            (Op::GetUpvalue { index }, Op::SetUpvalue { index })
        } else {
            let name = self.names.number(variable.text)
            (Op::GetGlobal { name }, Op::SetGlobal { name })
        }
    }

    fn in_block(self, compile_contents: fn()) {
        self.scope.depth += 1
        compile_contents()
        for local in self.scope.close_block() {
            self.emit(if local.is_captured { Op::CloseUpvalue } else { Op::Pop })
        }
    }
}

# Output.
impl Compiler {
    fn emit(self, op: Op) {
        self.scope.function.code.push(op)
        self.scope.function.lines.push(self.line)
    }

    fn emit_at(self, line: Int, op: Op) {
        self.line = line
        self.emit(op)
    }

    fn constant(self, value: Value) {
        let constants = self.scope.function.constants
        self.emit(Op::Constant { index: constants.len() })
        constants.push(value)
    }

    ## Emits a jump, and returns a function to call where it should land.
    fn jump_ahead(self, jump: fn(Int) -> Op) -> fn() {
        let code = self.scope.function.code
        let at = code.len()
        self.emit(jump(at))
        || { code[at] = jump(code.len()) }
    }

    fn report(self, word: Word, message: String) { self.mistakes.push(Mistake::at(word, message)) }
}
