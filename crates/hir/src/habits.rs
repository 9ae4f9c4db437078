//! Names that people bring from other languages, and what Eldiro has instead.
//!
//! A fix is offered only where Eldiro's name means the same. Otherwise a note says what to write.

use ast::Position;
use syntax::{SyntaxKind, SyntaxToken};

use crate::error::Hint;
use crate::suggest::Expected;

/// What to try for a name that other languages have.
pub(crate) fn habit(token: &SyntaxToken, expected: Expected) -> Option<Hint> {
    match expected {
        Expected::Variant => constant(token.text()).map(replace),
        Expected::Value => value(token),
        _ => type_name(token, expected),
    }
}

/// What a module of `std` has for the job of a function that Rust, Python or Node has there.
pub(crate) fn std_synonym(module: &str, name: &str) -> Option<&'static str> {
    Some(match (module, name) {
        ("fs", "create_dir_all" | "mkdir" | "makedirs") => "create_dir",
        ("fs", "read_to_string" | "read_text" | "readFileSync") => "read",
        ("fs", "remove_file" | "remove_dir" | "unlink") => "remove",
        ("fs", "remove_dir_all" | "rmtree") => "remove_all",
        ("fs", "read_dir" | "listdir") => "list",
        ("fs", "stat") => "metadata",
        ("path", "file_name" | "basename") => "name",
        ("path", "file_stem") => "stem",
        ("path", "dirname") => "parent",
        ("json" | "csv", "from_str" | "load" | "loads") => "decode",
        ("json" | "csv", "to_string" | "dump" | "dumps" | "write") => "encode",
        _ => return None,
    })
}

/// Whether this is the `r` of Rust's `r#"…"#`, all the rest of which is a comment.
pub(crate) fn opens_hashed_raw_string(name: &SyntaxToken) -> bool {
    let is_string = |comment: SyntaxToken| {
        let quoted = comment.text().trim_start_matches('#');
        comment.kind() == SyntaxKind::Comment && quoted.starts_with('"')
    };
    matches!(name.text(), "r" | "br" | "fr" | "rf") && name.next_token().is_some_and(is_string)
}

/// Whether this is one of Rust's integer types that does not have the range of an `Int`.
pub(crate) fn has_other_width(name: &str) -> bool {
    let bits = name.strip_prefix(['i', 'u']);
    matches!(bits, Some("8" | "16" | "32" | "128")) || matches!(name, "u64" | "usize")
}

fn replace(text: &str) -> Hint {
    Hint::Replace(text.into())
}

fn note(text: &str) -> Hint {
    Hint::Note(text.into())
}

fn constant(name: &str) -> Option<&'static str> {
    match name {
        "True" | "TRUE" => Some("true"),
        "False" | "FALSE" => Some("false"),
        "null" | "nil" | "NULL" | "none" | "undefined" | "nullptr" => Some("None"),
        _ => None,
    }
}

fn value(token: &SyntaxToken) -> Option<Hint> {
    let expr = ast::Expr::cast(token.parent()?)?;
    let position = expr.position();
    if position == Position::Assigned {
        return None;
    }
    let call = expr.syntax().parent().and_then(ast::CallExpr::cast);
    Some(match (token.text(), call) {
        (name, None) if let Some(ours) = constant(name) => replace(ours),
        ("this", None) => replace("self"),
        ("pass", None) if position == Position::Statement => replace("()"),
        ("console", _) => note("to write a line, call `print(x)`"),
        ("move", _) => note("a closure shares the variables that it uses, and needs no `move`"),
        ("Math" | "math", _) => note("numbers have methods: `x.sqrt()`"),
        ("str" | "tostring", _) => note("write `x.to_string()` or `f\"{x}\"`"),
        ("int" | "Int", _) => note("write `x as Int`, or `text.parse_int()`"),
        ("float" | "Float", _) => note("write `x as Float`, or `text.parse_float()`"),
        (name, Some(call)) => function(name, &call)?,
        (_, None) => return None,
    })
}

fn function(name: &str, call: &ast::CallExpr) -> Option<Hint> {
    let mut args = call.args();
    let only_arg = args.next().filter(|_| args.next().is_none());
    Some(match (name, only_arg) {
        ("println" | "puts" | "echo", Some(_)) => replace("print"),
        ("eprintln", Some(_)) => replace("eprint"),
        ("println" | "puts" | "echo" | "eprintln" | "printf", _) => {
            note("`print` takes one value and ends the line: `print(f\"x is {x}\")`")
        }
        ("format" | "sprintf", _) => note("an f-string formats values: `f\"x is {x}\"`"),
        ("range", _) => note("a range is written `0..n`"),
        ("input", _) => note("after `use std::io`, `io::read_line()` reads a line"),
        ("not", _) => note("write `!(…)`"),
        ("list", _) => note("an empty list is `[]`; a range or a set has `to_list()`"),
        ("round", _) => note("`x.round()` is a whole `Float`, and `f\"{x:.2}\"` has two decimals"),
        (
            "len" | "abs" | "sqrt" | "floor" | "ceil" | "sum" | "sorted" | "enumerate" | "sin"
            | "cos" | "tan" | "asin" | "acos" | "atan",
            Some(arg),
        ) => Hint::Method {
            range: call.range(),
            text: format!("{}.{name}()", arg.operand_text()),
        },
        ("sum" | "sorted" | "enumerate" | "map" | "filter" | "zip" | "any" | "all", _) => {
            Hint::Note(format!("`{name}` is a method of lists: `xs.{name}(…)`"))
        }
        _ => return None,
    })
}

fn type_name(token: &SyntaxToken, expected: Expected) -> Option<Hint> {
    let name = token.text();
    let path = token.parent()?;
    let ty = path.parent().filter(|it| it.kind() == SyntaxKind::PathType);
    let around = ty.as_ref().unwrap_or(&path).parent()?.kind();
    let cast = ty.as_ref().and_then(|it| ast::CastExpr::cast(it.parent()?));
    let is_cast = cast.is_some();
    if let Some(operand) = cast.and_then(|it| it.expr())
        && cast_may_change(&operand, name)
    {
        return Some(note(match name {
            "f32" => "the nearest that Eldiro has is `Float`, which has 64 bits",
            _ => {
                "the nearest that Eldiro has is `Int`, which has 64 bits and a sign, and does not wrap"
            }
        }));
    }
    let is_before_member = expected == Expected::ModuleOrType;
    let has_args = ty.is_some_and(|ty| ty.children().count() > 1);
    let is_bound = matches!(around, SyntaxKind::TypeParam | SyntaxKind::TraitDef);

    let (ours, means_the_same) = match name {
        "i64" | "isize" | "long" => ("Int", true),
        // `i32::MAX` is another number.
        "int" | "Integer" | "i8" | "i16" | "i32" | "i128" | "u8" | "u16" | "u32" | "u64"
        | "u128" | "usize" => ("Int", !is_before_member),
        "f32" | "f64" | "float" | "double" | "Double" => ("Float", true),
        "str" | "string" | "Str" => ("String", !is_cast),
        "bool" | "boolean" | "Boolean" => ("Bool", !is_cast),
        "char" => ("Char", !is_cast),
        "void" | "Void" | "Unit" if expected == Expected::Type => ("()", true),
        "Vec" | "Array" | "list" | "Vector" => ("List", has_args || is_before_member),
        "HashMap" | "Dict" | "dict" => ("Map", has_args || is_before_member),
        "bytes" | "bytearray" | "ByteArray" | "Uint8Array" => ("Bytes", false),
        "HashSet" => ("Set", has_args || is_before_member),
        "Optional" | "Maybe" => ("Option", has_args),
        // Their methods are not ours, so an `impl` needs more than another name.
        "PartialEq" => ("Eq", is_bound),
        "PartialOrd" => ("Ord", is_bound),
        "Debug" | "ToString" => ("Display", is_bound),
        _ => return type_advice(name).map(note),
    };
    Some(match means_the_same && expected != Expected::Constructor {
        true => replace(ours),
        false => Hint::Note(format!("the nearest that Eldiro has is `{ours}`")),
    })
}

/// Whether a cast to one of Rust's number types may do what one to `Int` or `Float` does not.
fn cast_may_change(operand: &ast::Expr, target: &str) -> bool {
    let exact = match target {
        "i8" => -0x80..=0x7f,
        "u8" => 0..=0xff,
        "i16" => -0x8000..=0x7fff,
        "u16" => 0..=0xffff,
        "i32" => i32::MIN.into()..=i32::MAX.into(),
        "u32" => 0..=u32::MAX.into(),
        "f32" => -(1 << 24)..=1 << 24,
        // These make room for a result that an `Int` cannot hold.
        "i128" | "u128" => return true,
        // A negative index fails in either language.
        "usize" if is_index(operand) => return false,
        "u64" | "usize" => 0..=i64::MAX,
        _ => return false,
    };
    match operand {
        // A length is taken to fit in 32 bits.
        ast::Expr::MethodCallExpr(call) if call.name().is_some_and(|it| it.text() == "len") => {
            *exact.end() <= 0xffff
        }
        _ => !(operand.text().replace('_', "").parse::<i64>()).is_ok_and(|it| exact.contains(&it)),
    }
}

/// Whether the cast of this operand is all that stands between the brackets of `xs[…]`.
fn is_index(operand: &ast::Expr) -> bool {
    let user = operand.syntax().ancestors().nth(2);
    user.is_some_and(|it| it.kind() == syntax::SyntaxKind::IndexExpr)
}

fn type_advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "number" => "a number is an `Int` or a `Float`",
        "BTreeMap" | "BTreeSet" => {
            "`Map` and `Set` keep the order of insertion; for another, sort their keys"
        }
        "VecDeque" => "after `use std::collections::Deque`, write `Deque`",
        "BinaryHeap" => {
            "after `use std::collections::Heap`, write `Heap`, which gives its least element first"
        }
        "Box" | "Rc" | "Arc" | "RefCell" | "Cell" => {
            "values are shared and collected, so they need no wrapper, even in a recursive type"
        }
        "Clone" | "Copy" => {
            "any value can be passed and stored without a bound; collections have `copy()`"
        }
        "Fn" | "FnMut" | "FnOnce" => "the type of a function or a closure is written `fn(A) -> B`",
        "Iterator" | "Iterable" | "Generator" => {
            "a lazy sequence is an `Iter<T>`, which `.iter()` or a function with `yield` makes"
        }
        "Into" => "implement `From` for the other type, and call `Type::from(value)`",
        "AddAssign" | "SubAssign" | "MulAssign" | "DivAssign" => {
            "`a += b` needs only the trait of `a + b`"
        }
        "IndexMut" => "`x[key] = value` calls the trait `SetIndex<K, V>`",
        _ => return None,
    })
}
