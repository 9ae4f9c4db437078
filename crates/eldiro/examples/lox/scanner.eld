# Cuts text into tokens, one at a time, as the parser asks for them.

pub enum Kind {
    LeftParen
    RightParen
    LeftBrace
    RightBrace
    Comma
    Dot
    Semicolon
    Minus
    Plus
    Slash
    Star
    Bang
    BangEqual
    Equal
    EqualEqual
    Greater
    GreaterEqual
    Less
    LessEqual
    Identifier
    String
    Number
    And
    Class
    Else
    False
    For
    Fun
    If
    Nil
    Or
    Print
    Return
    Super
    This
    True
    Var
    While
    ## Text that is no token, and why.
    Invalid(String)
    End
}

## The characters from `start` up to `end`.
pub struct Span { start: Int, end: Int }

pub struct Token { kind: Kind, span: Span, line: Int }

pub struct Scanner { chars: List<Char>, at: Int = 0, line: Int = 1 }

let keywords = [
    "and": Kind::And,
    "class": Kind::Class,
    "else": Kind::Else,
    "false": Kind::False,
    "for": Kind::For,
    "fun": Kind::Fun,
    "if": Kind::If,
    "nil": Kind::Nil,
    "or": Kind::Or,
    "print": Kind::Print,
    "return": Kind::Return,
    "super": Kind::Super,
    "this": Kind::This,
    "true": Kind::True,
    "var": Kind::Var,
    "while": Kind::While,
]

impl Scanner {
    fn new(text: String) -> Scanner { Scanner { chars: text.chars() } }

    fn text(self, span: Span) -> String { self.chars[span.start..span.end].join("") }

    ## The next token. After the last come `End`s without end.
    fn next_token(self) -> Token {
        self.skip_blanks()
        let start = self.at
        let kind = match self.advance() {
            Some(first) => self.finish_token(first, start)
            None => Kind::End
        }
        Token { kind, span: Span { start, end: self.at }, line: self.line }
    }

    fn finish_token(self, first: Char, start: Int) -> Kind {
        match first {
            '(' => Kind::LeftParen
            ')' => Kind::RightParen
            '{' => Kind::LeftBrace
            '}' => Kind::RightBrace
            ',' => Kind::Comma
            '.' => Kind::Dot
            ';' => Kind::Semicolon
            '-' => Kind::Minus
            '+' => Kind::Plus
            '/' => Kind::Slash
            '*' => Kind::Star
            '!' => if self.eat('=') { Kind::BangEqual } else { Kind::Bang }
            '=' => if self.eat('=') { Kind::EqualEqual } else { Kind::Equal }
            '>' => if self.eat('=') { Kind::GreaterEqual } else { Kind::Greater }
            '<' => if self.eat('=') { Kind::LessEqual } else { Kind::Less }
            '"' => {
                self.skip_while(|c| c != '"')
                if self.eat('"') { Kind::String } else { Kind::Invalid("Unterminated string.") }
            }
            '0'..='9' => {
                self.skip_while(Char::is_digit)
                if self.peek(ahead: 1).is_digit() && self.eat('.') {
                    self.skip_while(Char::is_digit)
                }
                Kind::Number
            }
            _ if is_word_char(first) => {
                self.skip_while(is_word_char)
                keywords.get(self.text(Span { start, end: self.at })).unwrap_or(Kind::Identifier)
            }
            _ => Kind::Invalid("Unexpected character.")
        }
    }

    fn skip_blanks(self) {
        loop {
            self.skip_while(Char::is_whitespace)
            if self.peek() != '/' || self.peek(ahead: 1) != '/' { return }
            self.skip_while(|c| c != '\n')
        }
    }

    fn skip_while(self, test: fn(Char) -> Bool) {
        while self.at < self.chars.len() && test(self.chars[self.at]) { self.advance() }
    }

    fn peek(self, ahead: Int = 0) -> Char { self.chars.get(self.at + ahead).unwrap_or('\0') }

    fn eat(self, wanted: Char) -> Bool { self.peek() == wanted && self.advance().is_some() }

    fn advance(self) -> Option<Char> {
        let c = self.chars.get(self.at)?
        self.at += 1
        if c == '\n' { self.line += 1 }
        Some(c)
    }
}

fn is_word_char(c: Char) -> Bool {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => true
        _ => false
    }
}
