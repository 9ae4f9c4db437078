# The syntax tree. It has no `for`: the parser writes one as a `while`.

use source::Word

pub enum Stmt {
    Expr(Expr)
    Print(Expr)
    Var(Word, Expr)
    Block(List<Stmt>)
    If { condition: Expr, then: Stmt, otherwise: Option<Stmt> }
    While { condition: Expr, body: Stmt }
    Return { keyword: Word, value: Option<Expr> }
    Fun(Fun)
    Class { name: Word, superclass: Option<Word>, methods: List<Fun> }
}

pub struct Fun { name: Word, params: List<Word>, body: List<Stmt> }

pub enum Expr {
    Nil
    Bool(Bool)
    Number(Float)
    String(String)
    ## Kept because `(a) = 1` is an error.
    Group(Expr)
    Variable(Word)
    Assign(Word, Expr)
    Not(Expr)
    Negate { operand: Expr, line: Int }
    Binary { left: Expr, operator: Operator, right: Expr, line: Int }
    And(Expr, Expr)
    Or(Expr, Expr)
    Call { callee: Expr, args: List<Expr>, line: Int }
    Get { object: Expr, name: Word }
    Set { object: Expr, name: Word, value: Expr }
    This(Word)
    Super { keyword: Word, name: Word }
}

pub enum Operator {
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
}
