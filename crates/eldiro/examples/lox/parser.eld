# A recursive-descent parser. After a mistake it skips to the next statement and goes on, so one
# run reports them all.

use ast::{Expr, Fun, Operator, Stmt}
use scanner::{Kind, Scanner, Span, Token}
use source::{Mistake, Word}

pub fn parse(text: String) -> Result<List<Stmt>, List<Mistake>> {
    let parser = Parser::new(Scanner::new(text))
    let program = parser.declarations_until(Kind::End)
    if parser.mistakes.is_empty() { Ok(program) } else { Err(parser.mistakes) }
}

type Parsed<T> = Result<T, Mistake>

struct Parser { scanner: Scanner, current: Token, mistakes: List<Mistake> }

# Statements.
impl Parser {
    fn declarations_until(self, end: Kind) -> List<Stmt> {
        let stmts = []
        while !self.is_at(end) && !self.is_at(Kind::End) {
            match self.declaration() {
                Ok(stmt) => stmts.push(stmt)
                Err(mistake) => {
                    self.mistakes.push(mistake)
                    self.synchronize()
                }
            }
        }
        stmts
    }

    fn synchronize(self) {
        while self.advance().kind != Kind::Semicolon {
            match self.current.kind {
                Kind::Class | Kind::Fun | Kind::Var | Kind::For | Kind::If => return
                Kind::While | Kind::Print | Kind::Return | Kind::End => return
                _ => {}
            }
        }
    }

    fn declaration(self) -> Parsed<Stmt> {
        if self.eat(Kind::Class) { return self.class() }
        if self.eat(Kind::Fun) { return self.function("function").map(Stmt::Fun) }
        if self.eat(Kind::Var) { return self.variable() }
        self.statement()
    }

    fn class(self) -> Parsed<Stmt> {
        let name = self.name("class name")?
        let superclass = if self.eat(Kind::Less) {
            Some(self.name("superclass name")?)
        } else {
            None
        }
        self.expect(Kind::LeftBrace, "'{' before class body")?
        let methods = []
        while !self.is_at(Kind::RightBrace) && !self.is_at(Kind::End) {
            methods.push(self.function("method")?)
        }
        self.expect(Kind::RightBrace, "'}' after class body")?
        Ok(Stmt::Class { name, superclass, methods })
    }

    fn function(self, what: String) -> Parsed<Fun> {
        let name = self.name(f"{what} name")?
        self.expect(Kind::LeftParen, f"'(' after {what} name")?
        let params = self.comma_list("parameters", || self.name("parameter name"))?
        self.expect(Kind::RightParen, "')' after parameters")?
        self.expect(Kind::LeftBrace, f"'{{' before {what} body")?
        Ok(Fun { name, params, body: self.block()? })
    }

    fn variable(self) -> Parsed<Stmt> {
        let name = self.name("variable name")?
        let value = if self.eat(Kind::Equal) { self.expression()? } else { Expr::Nil }
        self.expect(Kind::Semicolon, "';' after variable declaration")?
        Ok(Stmt::Var(name, value))
    }

    fn statement(self) -> Parsed<Stmt> {
        if self.eat(Kind::For) { return self.for_loop() }
        if self.eat(Kind::LeftBrace) { return self.block().map(Stmt::Block) }
        if self.eat(Kind::Print) {
            return self.expression_before(Kind::Semicolon, "';' after value").map(Stmt::Print)
        }
        if self.eat(Kind::If) {
            self.expect(Kind::LeftParen, "'(' after 'if'")?
            let condition = self.expression_before(Kind::RightParen, "')' after if condition")?
            let then = self.statement()?
            let otherwise = if self.eat(Kind::Else) { Some(self.statement()?) } else { None }
            return Ok(Stmt::If { condition, then, otherwise })
        }
        if self.eat(Kind::While) {
            self.expect(Kind::LeftParen, "'(' after 'while'")?
            let condition = self.expression_before(Kind::RightParen, "')' after condition")?
            return Ok(Stmt::While { condition, body: self.statement()? })
        }
        if self.is_at(Kind::Return) {
            let keyword = self.word(self.advance())
            let value = self.optional_before(Kind::Semicolon, "';' after return value")?
            return Ok(Stmt::Return { keyword, value })
        }
        self.expression_before(Kind::Semicolon, "';' after expression").map(Stmt::Expr)
    }

    ## `for (start; condition; step) body` is `{ start; while (condition) { body; step; } }`.
    fn for_loop(self) -> Parsed<Stmt> {
        self.expect(Kind::LeftParen, "'(' after 'for'")?
        let start = if self.eat(Kind::Var) {
            self.variable()?
        } else {
            statement_of(self.optional_before(Kind::Semicolon, "';' after expression")?)
        }
        let condition = self.optional_before(Kind::Semicolon, "';' after loop condition")?
        let step = statement_of(self.optional_before(Kind::RightParen, "')' after for clauses")?)
        let body = Stmt::Block([self.statement()?, step])
        let condition = condition.unwrap_or(Expr::Bool(true))
        Ok(Stmt::Block([start, Stmt::While { condition, body }]))
    }

    fn block(self) -> Parsed<List<Stmt>> {
        let stmts = self.declarations_until(Kind::RightBrace)
        self.expect(Kind::RightBrace, "'}' after block")?
        Ok(stmts)
    }
}

fn statement_of(expr: Option<Expr>) -> Stmt { expr.map(Stmt::Expr).unwrap_or(Stmt::Block([])) }

# Expressions, from the loosest to the tightest.
impl Parser {
    fn expression_before(self, end: Kind, what: String) -> Parsed<Expr> {
        let expr = self.expression()?
        self.expect(end, what)?
        Ok(expr)
    }

    fn optional_before(self, end: Kind, what: String) -> Parsed<Option<Expr>> {
        if self.eat(end) { Ok(None) } else { self.expression_before(end, what).map(Some) }
    }

    fn expression(self) -> Parsed<Expr> {
        let target = self.disjunction()?
        if !self.is_at(Kind::Equal) { return Ok(target) }
        let equals = self.word(self.advance())
        let value = self.expression()?
        match target {
            Expr::Variable(name) => Ok(Expr::Assign(name, value))
            Expr::Get { object, name } => Ok(Expr::Set { object, name, value })
            _ => {
                self.mistakes.push(Mistake::at(equals, "Invalid assignment target."))
                Ok(value)
            }
        }
    }

    fn disjunction(self) -> Parsed<Expr> {
        let mut left = self.conjunction()?
        while self.eat(Kind::Or) { left = Expr::Or(left, self.conjunction()?) }
        Ok(left)
    }

    fn conjunction(self) -> Parsed<Expr> {
        let mut left = self.binary()?
        while self.eat(Kind::And) { left = Expr::And(left, self.binary()?) }
        Ok(left)
    }

    ## Operands joined by the operators that bind more tightly than `floor`.
    fn binary(self, floor: Int = 0) -> Parsed<Expr> {
        let mut left = self.unary()?
        while let Some((operator, level)) = binary_operator(self.current.kind) && level > floor {
            let line = self.advance().line
            left = Expr::Binary { left, operator, right: self.binary(floor: level)?, line }
        }
        Ok(left)
    }

    fn unary(self) -> Parsed<Expr> {
        let line = self.current.line
        if self.eat(Kind::Bang) { return self.unary().map(Expr::Not) }
        if self.eat(Kind::Minus) { return Ok(Expr::Negate { operand: self.unary()?, line }) }
        self.postfix()
    }

    fn postfix(self) -> Parsed<Expr> {
        let mut expr = self.primary()?
        loop {
            if self.eat(Kind::LeftParen) {
                let args = self.comma_list("arguments", || self.expression())?
                let line = self.expect(Kind::RightParen, "')' after arguments")?.line
                expr = Expr::Call { callee: expr, args, line }
            } else if self.eat(Kind::Dot) {
                expr = Expr::Get { object: expr, name: self.name("property name after '.'")? }
            } else {
                return Ok(expr)
            }
        }
    }

    fn primary(self) -> Parsed<Expr> {
        if self.eat(Kind::LeftParen) {
            return self.expression_before(Kind::RightParen, "')' after expression").map(Expr::Group)
        }
        if self.is_at(Kind::Super) {
            let keyword = self.word(self.advance())
            self.expect(Kind::Dot, "'.' after 'super'")?
            return Ok(Expr::Super { keyword, name: self.name("superclass method name")? })
        }
        let Span { start, end } = self.current.span
        let expr = match self.current.kind {
            Kind::Nil => Expr::Nil
            Kind::True => Expr::Bool(true)
            Kind::False => Expr::Bool(false)
            Kind::Number => Expr::Number(self.word(self.current).text.parse_float().unwrap())
            Kind::String => Expr::String(self.scanner.text(Span { start: start + 1, end: end - 1 }))
            Kind::This => Expr::This(self.word(self.current))
            Kind::Identifier => Expr::Variable(self.word(self.current))
            _ => return Err(self.mistake("Expect expression."))
        }
        self.advance()
        Ok(expr)
    }
}

fn binary_operator(kind: Kind) -> Option<(Operator, Int)> {
    match kind {
        Kind::EqualEqual => Some((Operator::Equal, 1))
        Kind::BangEqual => Some((Operator::NotEqual, 1))
        Kind::Less => Some((Operator::Less, 2))
        Kind::LessEqual => Some((Operator::LessEqual, 2))
        Kind::Greater => Some((Operator::Greater, 2))
        Kind::GreaterEqual => Some((Operator::GreaterEqual, 2))
        Kind::Plus => Some((Operator::Add, 3))
        Kind::Minus => Some((Operator::Subtract, 3))
        Kind::Star => Some((Operator::Multiply, 4))
        Kind::Slash => Some((Operator::Divide, 4))
        _ => None
    }
}

# Tokens.
impl Parser {
    fn new(scanner: Scanner) -> Parser {
        let mistakes = []
        Parser { scanner, current: next_valid_token(scanner, mistakes), mistakes }
    }

    fn advance(self) -> Token {
        let token = self.current
        self.current = next_valid_token(self.scanner, self.mistakes)
        token
    }

    fn is_at(self, kind: Kind) -> Bool { self.current.kind == kind }

    fn eat(self, kind: Kind) -> Bool {
        let is_there = self.is_at(kind)
        if is_there { self.advance() }
        is_there
    }

    fn expect(self, kind: Kind, what: String) -> Parsed<Token> {
        if self.is_at(kind) { Ok(self.advance()) } else { Err(self.mistake(f"Expect {what}.")) }
    }

    fn name(self, what: String) -> Parsed<Word> {
        Ok(self.word(self.expect(Kind::Identifier, what)?))
    }

    ## Parameters or arguments, up to their `)`.
    fn comma_list<T>(self, what: String, item: fn() -> Parsed<T>) -> Parsed<List<T>> {
        if self.is_at(Kind::RightParen) { return Ok([]) }
        let items = [item()?]
        while self.eat(Kind::Comma) {
            if items.len() == 255 {
                self.mistakes.push(self.mistake(f"Can't have more than 255 {what}."))
            }
            items.push(item()?)
        }
        Ok(items)
    }

    fn word(self, token: Token) -> Word {
        Word { text: self.scanner.text(token.span), line: token.line }
    }

    fn mistake(self, message: String) -> Mistake {
        if self.is_at(Kind::End) {
            Mistake { line: self.current.line, place: " at end", message }
        } else {
            Mistake::at(self.word(self.current), message)
        }
    }
}

fn next_valid_token(scanner: Scanner, mistakes: List<Mistake>) -> Token {
    loop {
        let token = scanner.next_token()
        let Kind::Invalid(message) = token.kind else { return token }
        mistakes.push(Mistake { line: token.line, place: "", message })
    }
}
