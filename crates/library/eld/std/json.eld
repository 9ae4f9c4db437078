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

impl Json {
    ## The value of a key, if this is an object that has it.
    fn get(self, key: String) -> Option<Json> { self.as_object()?.get(key) }

    ## The element at an index, if this is a list that has it.
    fn at(self, index: Int) -> Option<Json> { self.as_list()?.get(index) }

    ## The number, if this is an `Int`.
    fn as_int(self) -> Option<Int> { if let Json::Int(int) = self { Some(int) } else { None } }

    ## The number, if this is a `Float` or an `Int`.
    fn as_float(self) -> Option<Float> {
        match self {
            Json::Float(float) => Some(float)
            Json::Int(int) => Some(int as Float)
            _ => None
        }
    }

    ## The text, if this is a string.
    fn as_string(self) -> Option<String> {
        if let Json::String(text) = self { Some(text) } else { None }
    }

    ## The truth, if this is `true` or `false`.
    fn as_bool(self) -> Option<Bool> {
        if let Json::Bool(truth) = self { Some(truth) } else { None }
    }

    ## The list itself, if this is one.
    fn as_list(self) -> Option<List<Json>> {
        if let Json::List(items) = self { Some(items) } else { None }
    }

    ## The map itself, if this is an object.
    fn as_object(self) -> Option<Map<String, Json>> {
        if let Json::Object(fields) = self { Some(fields) } else { None }
    }
}

## Reads JSON as the type that is expected. An error gives the place that does not fit.
pub fn decode<T: Data>(text: String) -> Result<T, String> {
    let values: List<T> = std::_data::_decode(|wanted, made| _decode(text, wanted, made))?
    Ok(values[0])
}

## Writes a value as JSON, laid out as by `stringify` or by `pretty`.
pub fn encode<T: Data>(value: T, pretty: Bool = false) -> String { _encode([value], pretty) }

## Reads JSON that nests at most 1,000 deep. An error gives the line and column.
pub fn parse(text: String) -> Result<Json, String> { Ok(_decode(text, [], [])?[0]) }

## Writes JSON with no white space. NaN and the infinities become `null`.
pub fn stringify(json: Json) -> String { _encode([json], false) }

## Writes JSON with one element to a line, indented by two spaces.
pub fn pretty(json: Json) -> String { _encode([json], true) }

# A value travels in a list of one, so that it is one word whatever its type.
fn _decode<T: Data>(
    text: String,
    wanted: List<Int>,
    made: List<std::_data::_Default>,
) -> Result<List<T>, String>
fn _encode<T: Data>(values: List<T>, pretty: Bool) -> String
