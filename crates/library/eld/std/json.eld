## A JSON value. A number is an `Int` if it is written as one and fits, and an object keeps the
## order of its keys.
pub enum Json {
    Null
    Bool(Bool)
    Int(Int)
    Float(Float)
    String(String)
    List(List<Json>)
    Object(Map<String, Json>)
}

## Reads JSON that nests at most 1,000 deep. An error gives the line and column.
pub fn parse(text: String) -> Result<Json, String> {
    let tokens = _Tokens { codes: [], floats: [], strings: [] }
    _tokenize(text, _max_depth(), tokens.codes, tokens.floats, tokens.strings)?
    Ok(tokens.value(tokens.code()))
}

## Writes JSON with no white space. NaN and the infinities become `null`.
pub fn stringify(json: Json) -> String { _Writer { pieces: [], is_pretty: false }.finish(json) }

## Writes JSON with one element to a line, indented by two spaces.
pub fn pretty(json: Json) -> String { _Writer { pieces: [], is_pretty: true }.finish(json) }

fn _max_depth() -> Int { 1000 }

# A document that the runtime has checked and flattened, with the first token at the end of each
# list. The codes are those of the runtime's `Token`.
struct _Tokens { codes: List<Int>, floats: List<Float>, strings: List<String> }

impl _Tokens {
    fn code(self) -> Int { self.codes.pop().unwrap() }

    fn string(self) -> String { self.strings.pop().unwrap() }

    fn value(self, code: Int) -> Json {
        match code {
            1 => Json::Bool(self.code() == 1)
            2 => Json::Int(self.code())
            3 => Json::Float(self.floats.pop().unwrap())
            4 => Json::String(self.string())
            5 => Json::List(List::generate(self.code(), |_| self.value(self.code())))
            6 => {
                let fields: Map<String, Json> = [:]
                for _ in 0..self.code() {
                    # A key has a code, like any other string.
                    self.code()
                    fields[self.string()] = self.value(self.code())
                }
                Json::Object(fields)
            }
            _ => Json::Null
        }
    }
}

struct _Writer { pieces: List<String>, is_pretty: Bool }

impl _Writer {
    fn finish(self, json: Json) -> String {
        self.value(json, 0)
        self.pieces._join("")
    }

    fn value(self, json: Json, depth: Int) {
        match json {
            Json::Null => self.pieces.push("null")
            Json::Bool(truth) => self.pieces.push(if truth { "true" } else { "false" })
            Json::Int(n) => self.pieces.push(n._text())
            Json::Float(x) => self.pieces.push(_float_text(x))
            Json::String(text) => self.pieces.push(_string_text(text))
            Json::List(items) => {
                self.open("[", depth)
                let mut is_first = true
                for item in items {
                    self.separate(is_first, depth + 1)
                    is_first = false
                    self.value(item, depth + 1)
                }
                self.close("]", is_first, depth)
            }
            Json::Object(fields) => {
                self.open("{", depth)
                let mut is_first = true
                for (key, item) in fields {
                    self.separate(is_first, depth + 1)
                    is_first = false
                    self.pieces.push(_string_text(key))
                    self.pieces.push(if self.is_pretty { ": " } else { ":" })
                    self.value(item, depth + 1)
                }
                self.close("}", is_first, depth)
            }
        }
    }

    fn open(self, bracket: String, depth: Int) {
        if depth == _max_depth() {
            panic(f"cannot write JSON that holds itself or nests more than {depth} deep")
        }
        self.pieces.push(bracket)
    }

    fn separate(self, is_first: Bool, depth: Int) {
        if !is_first { self.pieces.push(",") }
        self.break_line(depth)
    }

    fn close(self, bracket: String, is_empty: Bool, depth: Int) {
        if !is_empty { self.break_line(depth) }
        self.pieces.push(bracket)
    }

    fn break_line(self, depth: Int) {
        if self.is_pretty {
            self.pieces.push("\n")
            self.pieces.push("  ".repeat(depth))
        }
    }
}

fn _tokenize(
    text: String,
    max_depth: Int,
    codes: List<Int>,
    floats: List<Float>,
    strings: List<String>,
) -> Result<(), String>
fn _float_text(x: Float) -> String
fn _string_text(text: String) -> String
