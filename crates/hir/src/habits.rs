//! Names that people bring from other languages, and what Eldiro has instead.

use syntax::SyntaxToken;
use text_size::TextRange;

use crate::error::Hint;
use crate::suggest::Expected;

/// A name that other languages have.
pub(crate) fn habit(token: &SyntaxToken, expected: Expected) -> Option<Hint> {
    let name = token.text();
    let replace = |text: &str| Some(Hint::Replace(text.into()));
    let note = |text: &str| Some(Hint::Note(text.into()));
    if matches!(expected, Expected::Value | Expected::Variant) {
        return match name {
            "True" | "TRUE" => replace("true"),
            "False" | "FALSE" => replace("false"),
            "null" | "nil" | "NULL" | "none" | "undefined" | "nullptr" => replace("None"),
            "println" | "puts" | "printf" | "echo" => replace("print"),
            "eprintln" => replace("eprint"),
            "this" => replace("self"),
            "pass" => replace("()"),
            "console" => note("to write a line, call `print(x)`"),
            "move" => note("a closure shares the variables that it uses, and needs no `move`"),
            "range" => note("a range is written `0..n`"),
            "format" | "sprintf" => note("an f-string formats values: `f\"x is {x}\"`"),
            "str" | "tostring" => note("write `x.to_string()` or `f\"{x}\"`"),
            "int" | "Int" => note("write `x as Int`, or `text.parse_int()`"),
            "float" | "Float" => note("write `x as Float`, or `text.parse_float()`"),
            "input" if call_of(token).is_some() => {
                note("after `use std::io`, `io::read_line()` reads a line")
            }
            "Math" | "math" => note("numbers have methods: `x.sqrt()`"),
            "len" | "abs" | "sqrt" | "floor" | "ceil" | "round" | "sum" | "sorted"
            | "enumerate" | "sin" | "cos" => as_method(token),
            _ => None,
        };
    }
    match name {
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "u8" | "u16" | "u32" | "u64" | "u128"
        | "usize" | "int" | "long" | "Integer" => replace("Int"),
        "f32" | "f64" | "float" | "double" | "Double" | "number" => replace("Float"),
        "str" | "string" | "Str" => replace("String"),
        "bool" | "boolean" | "Boolean" => replace("Bool"),
        "char" => replace("Char"),
        "Vec" | "Array" | "list" | "Vector" => replace("List"),
        "HashMap" | "BTreeMap" | "Dict" | "dict" => replace("Map"),
        "HashSet" | "BTreeSet" => replace("Set"),
        "void" | "Void" | "Unit" if expected == Expected::Type => replace("()"),
        "Optional" | "Maybe" => replace("Option"),
        "PartialEq" => replace("Eq"),
        "PartialOrd" => replace("Ord"),
        "Debug" | "ToString" => replace("Display"),
        "VecDeque" => note("after `use std::collections::Deque`, write `Deque`"),
        "BinaryHeap" => note("after `use std::collections::Heap`, write `Heap`"),
        "Box" | "Rc" | "Arc" | "RefCell" | "Cell" => note(
            "values are shared and collected, so they need no wrapper, even in a recursive type",
        ),
        "Clone" | "Copy" => {
            note("any value can be passed and stored without a bound; collections have `copy()`")
        }
        "Fn" | "FnMut" | "FnOnce" => {
            note("the type of a function or a closure is written `fn(A) -> B`")
        }
        "Iterator" => note("`for` takes any value with a method `fn next(self) -> Option<T>`"),
        _ => None,
    }
}

fn call_of(callee: &SyntaxToken) -> Option<ast::CallExpr> {
    ast::CallExpr::cast(callee.parent()?.parent()?)
}

/// `len(x)` for `x.len()`.
fn as_method(token: &SyntaxToken) -> Option<Hint> {
    let call = call_of(token)?;
    let (arg, range): (_, TextRange) = (call.args().next()?, call.range());
    let text = arg.syntax().to_string();
    let text = &text[..arg.range().len().into()];
    let is_loose = matches!(
        arg,
        ast::Expr::BinaryExpr(_)
            | ast::Expr::UnaryExpr(_)
            | ast::Expr::CastExpr(_)
            | ast::Expr::RangeExpr(_)
    );
    let receiver = if is_loose {
        format!("({text})")
    } else {
        text.to_owned()
    };
    Some(Hint::Method {
        range,
        text: format!("{receiver}.{}()", token.text()),
    })
}
