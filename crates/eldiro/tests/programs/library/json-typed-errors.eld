use std::json
use std::time::Date

fn refuse<T: Data>(_like: T, text: String) {
    let decoded: Result<T, String> = json::decode(text)
    print(decoded.map(|_| "accepted").unwrap_or_else(|error| error))
}

enum Shape { Dot, Circle(Float), Line(Int, Int), Rect { w: Int } }
struct User { user_name: String, age: Int = 0 }
struct Twins { ab: Int = 0, a_b: Int = 0 }
let (user, twins, dot) = (User { user_name: "" }, Twins {}, Shape::Dot)

refuse(1, "1.0")
# out: expected a whole number (`Int`), found 1.0
refuse(1, "9223372036854775808")
# out: expected a whole number (`Int`), found a number that is too large
refuse(1.0, "null")
# out: expected a number (`Float`), found null
refuse('a', "\"ab\"")
# out: expected one character (`Char`), found "ab"
refuse((), "{}")
# out: expected null (`()`), found an object
refuse([1], "{\"a\": 1}")
# out: expected an array (`List<Int>`), found an object
refuse((1, 2), "[1]")
# out: expected an array of 2 values, found 1
refuse((1, 2), "[1, 2, [3]]")
# out: expected an array of 2 values, found more
refuse(Bytes::new(), "[0, 256]")
# out: in `[1]`: expected a byte from 0 to 255, found 256
refuse([1: 1], "{\"one\": 1}")
# out: in `one`: expected a whole number (`Int`), found "one"
refuse(["": [1]], "{\"a b\": [1, true, 3], \"c\": []}")
# out: in `["a b"][1]`: expected a whole number (`Int`), found true
refuse(Date::parse("2031-01-01")?, "\"31/01/2031\"")
# out: expected a date such as 2031-12-24 (`Date`), found "31/01/2031"

refuse(dot, "\"Square\"")
# out: expected one of Dot, Circle, Line, Rect (`Shape`), found "Square"
refuse(dot, "\"Circle\"")
# out: expected one of Dot, Circle, Line, Rect (`Shape`), found "Circle" without its fields
refuse(dot, "{\"Dot\": null}")
# out: expected one of Dot, Circle, Line, Rect (`Shape`), found the key "Dot", which has no fields and is written as text
refuse(dot, "{}")
# out: expected one of Dot, Circle, Line, Rect (`Shape`), found an empty object
refuse(dot, "{\"Circle\": 1, \"Dot\": 2}")
# out: expected one of Dot, Circle, Line, Rect (`Shape`), found an object with several keys
refuse(dot, "{\"Line\": 1}")
# out: in `Line`: expected an array of the variant's fields, found 1
refuse(dot, "{\"Rect\": [1]}")
# out: in `Rect`: expected an object of the variant's fields, found an array
refuse(dot, "{\"Rect\": {}}")
# out: in `Rect.w`: expected a whole number (`Int`), found no such key

refuse(user, "[]")
# out: expected an object (`User`), found an array
refuse([user], "[{\"userName\": \"a\"}, {\"age\": 1}]")
# out: in `[1].user_name`: expected text (`String`), found no such key
refuse(user, "{\"user_name\": \"a\", \"age\": null}")
# out: in `age`: expected a whole number (`Int`), found null
refuse(user, "{\"userName\": \"a\", \"User Name\": \"b\"}")
# out: in `userName`: the keys "userName" and "User Name" both mean the field `user_name`
refuse(user, "{\"user_name\": \"a\", \"user_name\": \"b\"}")
# out: in `user_name`: the keys "user_name" and "user_name" both mean the field `user_name`
refuse(twins, "{\"AB\": 1}")
# out: in `AB`: the key could mean `ab` or `a_b`

# An exact key overrules the others, whatever they hold.
refuse(user, "{\"userName\": [5], \"USER_NAME\": 6, \"user_name\": \"a\", \"UserName\": 7}")
# out: accepted
refuse(twins, "{\"AB\": 1, \"ab\": 2, \"a_b\": 3}")
# out: accepted

# A mistake in the syntax comes first, wherever it is.
refuse([1], "[true, 2")
# out: invalid JSON: EOF while parsing a list at line 1 column 8
refuse(user, "")
# out: invalid JSON: EOF while parsing a value at line 1 column 0
