//! Names that people bring from Rust, Python and JavaScript, and what Eldiro has instead.

use crate::{Db, Ty};

pub(super) const FIND_IN_LIST: &str =
    "`xs.position(|x| x == value)` gives the index, in an `Option`";

/// Each row has some foreign names, and then Eldiro's in order of preference. Given the same
/// arguments, they do the same.
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["length", "size", "count"], &["len"]),
    (
        &["append", "add", "push", "push_back"],
        &["push", "push_back"],
    ),
    (
        &["includes", "has", "contains", "has_key"],
        &["contains", "contains_key"],
    ),
    (&["items"], &["entries"]),
    (&["to_uppercase", "toUpperCase", "upper"], &["to_upper"]),
    (&["to_lowercase", "toLowerCase", "lower"], &["to_lower"]),
    (&["is_ascii_digit", "isdigit"], &["is_digit"]),
    (&["isalpha"], &["is_alphabetic"]),
    (&["strip"], &["trim"]),
    (&["lstrip", "trim_left"], &["trim_start"]),
    (&["rstrip", "trim_right"], &["trim_end"]),
    (&["splitlines"], &["lines"]),
    (&["as_bytes", "into_bytes", "encode"], &["to_bytes"]),
    (&["into_iter"], &["iter"]),
    (&["powi", "powf"], &["pow"]),
    (&["log"], &["ln"]),
    (&["some"], &["any"]),
    (&["every"], &["all"]),
    (&["reversed"], &["rev"]),
    (&["sort_unstable"], &["sort"]),
    (&["total_cmp"], &["cmp"]),
    (&["setdefault"], &["get_or_insert"]),
    (&["strftime"], &["format"]),
    (&["isoweekday"], &["weekday"]),
    (&["to_date"], &["date"]),
    (&["groupBy", "into_group_map_by"], &["group_by"]),
    (&["flat"], &["flatten"]),
    (&["captures_iter"], &["captures_all"]),
    (&["hex"], &["to_hex"]),
];

/// The same for maps and sets alone: in a list, `insert` and `remove` take an index.
const KEYED_SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["add", "append", "push", "put", "set"], &["insert"]),
    (&["delete", "discard", "erase"], &["remove"]),
    (&["collect", "to_vec"], &["to_list"]),
];

/// The names that a method of `receiver` may have here, best first.
pub(super) fn synonyms(receiver: &Ty, name: &str) -> Vec<&'static str> {
    let is_keyed = matches!(receiver, Ty::Map(_) | Ty::Set(_) | Ty::Range);
    let rows = SYNONYMS
        .iter()
        .chain(KEYED_SYNONYMS.iter().filter(|_| is_keyed));
    let rows = rows.filter(|(foreign, _)| foreign.contains(&name));
    rows.flat_map(|(_, ours)| *ours).copied().collect()
}

/// Whether `ours` has the effect of the foreign `name`, but may give another result. In JavaScript
/// `add` and `set` give the collection, `push` its length, and `delete` whether the key was there.
pub(super) fn result_differs(receiver: &Ty, name: &str, ours: &str) -> bool {
    matches!(ours, "insert" | "remove" | "push" | "push_back")
        && !matches!(
            (receiver, name),
            (Ty::Set(_), "delete") | (Ty::List(_), "append")
        )
}

/// Advice for a method whose nearest equivalent here takes other arguments or does something else.
pub(super) fn method(receiver: &Ty, name: &str) -> Option<&'static str> {
    Some(match (receiver, name) {
        (Ty::List(_), "append") => "`push` adds one element, and `extend` those of another list",
        (Ty::List(_), "set" | "put") => "to replace an element, write `xs[i] = value`",
        (Ty::List(_), "delete" | "discard" | "erase") => {
            "`remove` takes an index; to take out a value, write `xs.retain(|x| x != value)`"
        }
        (Ty::List(_), "indexOf" | "index_of" | "index") => FIND_IN_LIST,
        (Ty::List(_), "flatten") => {
            "a list of lists has it; for one of `Option`s, write `filter_map(|x| x)`"
        }
        (Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::String, "empty") => {
            "to test for that, write `is_empty()`"
        }
        (Ty::Map(_), "entry") => {
            "write `m.update(k, 0, |n| n + 1)`, or `m.get_or_insert(k, []).push(x)`"
        }
        (Ty::String, "indexOf" | "index_of" | "index") => {
            "`find` gives the byte offset, in an `Option`"
        }
        (Ty::String, "charAt") => "`char_at` takes a byte offset, and gives an `Option`",
        (Ty::String, "matches") => "`count(part)` tells how many times a part occurs",
        (Ty::String, "parse" | "to_int") => "`parse_int` and `parse_float` each give an `Option`",
        (Ty::String, "push" | "push_str" | "append") => "grow a string with `+=`",
        (Ty::String, "join") => "call it on the list: `parts.join(separator)`",
        (Ty::String, "rev" | "reverse" | "reversed") => "write `text.chars().rev().join(\"\")`",
        (Ty::String | Ty::Char, "to_ascii_uppercase" | "to_ascii_lowercase") => {
            "`to_upper` and `to_lower` change the letters of every script, not those of ASCII alone"
        }
        (Ty::Char, "is_ascii_alphabetic") => "`is_alphabetic` is true of every script's letters",
        (Ty::Char, "is_numeric") => "`is_digit` is true of `0` to `9` alone",
        (Ty::Float, "year" | "month" | "day" | "strftime") => {
            "`DateTime::from_unix` makes a date of seconds"
        }
        (Ty::Bytes, "trim" | "lines" | "split" | "parse_int") => {
            "read it as UTF-8 first, with `to_text()`"
        }
        (Ty::Bytes, "push_u8" | "push_u16" | "push_u32" | "push_u64") => {
            "`push_int` takes the width"
        }
        (Ty::Float, "log") => "for any base, write `x.ln() / base.ln()`",
        (Ty::Adt(..), "nth") => "on an `Iter`, write `skip(n).next()`",
        (Ty::Adt(..), "flatten") => "on an `Iter` of iterators, write `flat_map(|inner| inner)`",
        (_, "partial_cmp") => "`cmp` orders all values, so it gives no `Option`",
        (_, "iter_mut") => "to change the elements, assign to `xs[i]` in `for i in 0..xs.len()`",
        (_, "for_each" | "forEach" | "each") => "write a `for` loop",
        (Ty::String | Ty::Char, "min" | "max") => "write `min(a, b)` or `max(a, b)`",
        (_, "slice" | "substring" | "substr") => "take a part with `[a..b]`",
        (_, "format" | "toFixed") => "use an f-string, such as `f\"{x:.2}\"`",
        (_, "eq" | "equals") => "write `a == b`",
        _ => return None,
    })
}

/// Advice for a method or an operator that `Date` and `DateTime` lack.
pub(super) fn calendar(db: Db<'_>, receiver: &Ty, name: &str) -> Option<&'static str> {
    let Ty::Adt(adt, _) = receiver else {
        return None;
    };
    if !db.is_library(adt.module) || db.hir.module_path(adt.module) != "std::time" {
        return None;
    }
    Some(match (db.hir[*adt].name.as_str(), name) {
        ("Date", "+" | "-" | "add" | "sub" | "since" | "until") => {
            "`add_days` and `add_months` move a date either way, and `a.days_since(b)` is a difference"
        }
        (_, "+" | "-" | "add" | "sub" | "since" | "until") => {
            "`add_seconds`, `add_days` and `add_months` move a time either way, and `a.seconds_since(b)` is a difference"
        }
        (_, "add_years") => "write `add_months(12 * years)`",
        (_, "add_weeks") => "write `add_days(7 * weeks)`",
        ("DateTime", "add_hours" | "add_minutes") => "write `add_seconds(3600.0)` for an hour",
        ("DateTime", "timestamp") => "`to_unix()` gives the seconds since 1970",
        ("DateTime", "astimezone" | "in_tz" | "with_timezone" | "to_utc") => {
            "write `in_zone(\"UTC\")`, which gives a `Result`"
        }
        _ => return None,
    })
}

/// Advice for `Type::name`.
pub(super) fn associated(owner: &Ty, name: &str) -> Option<&'static str> {
    match (owner, name) {
        (Ty::List(_), "new" | "with_capacity") => Some("an empty list is `[]`"),
        (Ty::String, "new" | "with_capacity") => Some("an empty string is `\"\"`"),
        (Ty::String, "from") => Some("a literal is a `String` already; all else has `to_string()`"),
        (Ty::String, "from_utf8" | "from_utf8_lossy") => {
            Some("`Bytes` has `to_text()` and `to_text_lossy()`")
        }
        (Ty::Bytes, "from") => Some("write `Bytes::from_list(ints)` or `text.to_bytes()`"),
        (Ty::Adt(..), "default") => {
            Some("give the fields defaults, as in `top: Int = 10`, and leave them out")
        }
        (Ty::Set(_), "from") => Some("make a set from a list with `to_set()`"),
        (Ty::Map(_), "from") => Some("write `[key: value]`, or `to_map()` on a list of pairs"),
        (Ty::Int | Ty::Float, "from") => Some("convert numbers with `as`"),
        (Ty::Int, "from_str_radix") => {
            Some("write `text.parse_int(radix: 16)`, which gives an `Option`")
        }
        (Ty::Float, "MIN") => Some("the least finite `Float` is `-Float::MAX`"),
        (Ty::Int | Ty::Float, "parse") => Some("a string has `parse_int()` and `parse_float()`"),
        _ => None,
    }
}
