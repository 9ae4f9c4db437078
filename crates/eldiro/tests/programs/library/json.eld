use std::json
use std::json::Json

let text =
    r"""{"z": [1, -2.50, 1e2, true, false, null], "é\n": "\ud83d\ude00\u0001", "o": {}, "l": []}"""
let document = json::parse(text)?
print(json::stringify(document))
# out: {"z":[1,-2.5,100.0,true,false,null],"é\n":"😀\u0001","o":{},"l":[]}
assert_eq(json::parse(json::pretty(document)), Ok(document))
assert_eq(json::parse("\u{feff}[\r\n1]\r\n"), Ok(Json::List([Json::Int(1)])))
print(json::parse(r"""{"a": 1, "b": 2, "a": 3}"""))
# out: Ok(Object(["a": Int(3), "b": Int(2)]))
print(json::parse("[9223372036854775807, 9223372036854775808, 0.1]")?)
# out: List([Int(9223372036854775807), Float(9.223372036854776e18), Float(0.1)])
print(json::stringify(Json::List([Float::NAN, Float::INFINITY, 1.0].map(Json::Float))))
# out: [null,null,1.0]

print(json::pretty(json::parse(r"""{"a": [1, {"b": []}], "c": {}}""")?))
# out: {
# out:   "a": [
# out:     1,
# out:     {
# out:       "b": []
# out:     }
# out:   ],
# out:   "c": {}
# out: }

for wrong in ["", "[1,\n 2,]", "[1] 2", "{1: 2}"] { print(json::parse(wrong).unwrap_err()) }
# out: invalid JSON: EOF while parsing a value at line 1 column 0
# out: invalid JSON: trailing comma at line 2 column 4
# out: invalid JSON: trailing characters at line 1 column 5
# out: invalid JSON: key must be a string at line 1 column 2

let deepest = "[".repeat(1000) + "]".repeat(1000)
assert_eq(json::stringify(json::parse(deepest)?), deepest)
print(json::parse("[".repeat(200_000)).unwrap_err())
# out: invalid JSON: nested more than 1000 deep at line 1 column 1001
json::stringify(Json::List([json::parse(deepest)?])) # runtime-error
# err: nests more than 1000 deep
