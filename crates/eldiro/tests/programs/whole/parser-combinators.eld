# Parsers as values of a trait with a parameter, over tokens from a generator.

enum Token { Number(Int), Word(String), Mark(Char) }

fn tokens(text: String, comment: Char = '#') -> Iter<Token> {
    'lines: for line in text.lines() {
        let chars = line.iter()
        let run = |first: Char, test: fn(Char) -> Bool| {
            let mut word = "" + first
            while let Some(c) = chars.peek() && test(c) {
                word += c
                chars.next()
            }
            word
        }
        for c in chars {
            match c {
                ' ' => continue
                _ if c == comment => continue 'lines
                '0'..='9' => yield Token::Number(run(c, Char::is_digit).parse_int().unwrap())
                'a'..='z' => yield Token::Word(run(c, Char::is_alphabetic))
                _ => yield Token::Mark(c)
            }
        }
    }
}

struct Unexpected { found: Option<Token>, wanted: String = "a number" }
enum Error { Syntax(Unexpected), Unknown(String) }
impl From<Unexpected> for Error { fn from(value: Unexpected) -> Self { Error::Syntax(value) } }
impl From<String> for Error { fn from(value: String) -> Self { Error::Unknown(value) } }

type Input = Iter<Token>
type Parsed<T> = Result<T, Error>

fn expect(input: Input, mark: Char) -> Result<(), Unexpected> {
    let found = input.next()
    if found == Some(Token::Mark(mark)) { Ok(()) } else { Err(Unexpected { found, wanted: f"{mark}" }) }
}

trait Parser<T> {
    fn parse(self, input: Input) -> Parsed<T>

    fn list(self, input: Input, separator: Char = ',') -> Parsed<List<T>> {
        let items = [self.parse(input)?]
        while input.peek().is_some() {
            expect(input, mark: separator)?
            items.push(self.parse(input)?)
        }
        Ok(items)
    }
}

struct Sums { names: Map<String, Int> = [:] }

impl Parser<Int> for Sums {
    fn parse(self, input: Input) -> Parsed<Int> {
        let fn sum() -> Parsed<Int> {
            let first = match input.next() {
                Some(Token::Number(n)) => n
                Some(Token::Word(name)) => self.names.get(name).ok_or(name)?
                Some(Token::Mark('(')) => {
                    let inner = sum()?
                    expect(input, ')')?
                    inner
                }
                found => Err(Unexpected { found })?
            }
            if input.peek() != Some(Token::Mark('+')) { return Ok(first) }
            input.next()
            Ok(first + sum()?)
        }
        sum()
    }
}

impl Parser<Range> for Sums {
    fn parse(self, input: Input) -> Parsed<Range> {
        let start: Int = self.parse(input)?
        expect(input, ':')?
        Ok(start..self.parse(input)?)
    }
}

struct Mapped<T, U> { inner: dyn Parser<T>, f: fn(T) -> U }
impl<T, U> Parser<U> for Mapped<T, U> {
    fn parse(self, input: Input) -> Parsed<U> { self.inner.parse(input).map(self.f) }
}

fn total<P: Parser<Int>>(parser: P, text: String) -> Parsed<Int> {
    Ok(parser.list(tokens(text), separator: ';')?.iter().sum())
}

let sums = Sums { names: ["ten": 10] }
print(total(sums, "1 + (2 + ten) # thirteen\n; 100")) # out: Ok(113)
print(total(Sums {}, "ten")) # out: Err(Unknown("ten"))
print(total(sums, "(1 2")) # out: Err(Syntax(Unexpected { found: Some(Number(2)), wanted: ")" }))
print(total(sums, "1 +")) # out: Err(Syntax(Unexpected { found: None, wanted: "a number" }))

let spans: Parsed<List<Range>> = sums.list(tokens("1:3, 4:ten ! the rest", comment: '!'))
print(spans) # out: Ok([1..3, 4..10])
print(total(Mapped { inner: sums as dyn Parser<Range>, f: Range::len }, "1:3; 4:ten")) # out: Ok(8)
