//! Names that people bring from Rust, Python and JavaScript, and what Eldiro has instead.

use crate::{Member, Ty};

pub(super) enum Habit {
    Rename(&'static str),
    /// The call can go, for this reason.
    Needless(&'static str),
    Advice(&'static str),
}

/// Foreign names, and ours in order of preference.
const RENAMES: &[(&[&str], &[&str])] = &[
    (&["length", "size", "count"], &["len"]),
    (
        &["append", "add", "push_back", "put", "set"],
        &["push", "insert"],
    ),
    (&["clone"], &["copy"]),
    (
        &["includes", "has", "contains", "has_key"],
        &["contains", "contains_key"],
    ),
    (&["delete", "discard", "erase"], &["remove"]),
    (&["items"], &["entries"]),
    (&["empty"], &["is_empty"]),
    (
        &["to_uppercase", "to_ascii_uppercase", "toUpperCase", "upper"],
        &["to_upper"],
    ),
    (
        &["to_lowercase", "to_ascii_lowercase", "toLowerCase", "lower"],
        &["to_lower"],
    ),
    (&["is_ascii_digit", "is_numeric", "isdigit"], &["is_digit"]),
    (&["is_ascii_alphabetic", "isalpha"], &["is_alphabetic"]),
    (&["strip"], &["trim"]),
    (&["lstrip", "trim_left"], &["trim_start"]),
    (&["rstrip", "trim_right"], &["trim_end"]),
    (&["splitlines"], &["lines"]),
    (&["as_bytes"], &["bytes"]),
    (&["parse", "to_int"], &["parse_int"]),
    (&["indexOf", "index_of", "index"], &["position", "find"]),
    (&["powi", "powf"], &["pow"]),
    (&["log"], &["ln"]),
    (&["reduce"], &["fold"]),
    (&["some"], &["any"]),
    (&["every"], &["all"]),
    (&["reversed"], &["rev"]),
    (&["sort_unstable"], &["sort"]),
    (&["to_vec"], &["copy", "to_list"]),
    (&["partial_cmp", "total_cmp"], &["cmp"]),
    (&["setdefault", "entry"], &["get_or_insert"]),
];

/// What a call of `name` on a value with these `members` was probably meant as.
pub(super) fn method(name: &str, members: &[Member]) -> Option<Habit> {
    let has = |name: &str| members.iter().any(|member| member.name == name);
    let renames = RENAMES
        .iter()
        .filter(|(foreign, _)| foreign.contains(&name));
    if let Some(ours) = renames.flat_map(|(_, ours)| *ours).find(|it| has(it)) {
        return Some(Habit::Rename(ours));
    }
    Some(match name {
        "iter" | "into_iter" | "iter_mut" => {
            Habit::Needless("`for`, `map` and their kin work on the collection itself")
        }
        "collect" => Habit::Needless("`map`, `filter` and their kin return lists already"),
        "clone" | "cloned" | "copied" | "to_owned" | "into" | "as_str" | "as_ref" | "as_mut"
        | "as_slice" | "borrow" | "borrow_mut" => {
            Habit::Needless("values are shared freely, with no borrowing")
        }
        "unwrap" => Habit::Needless("this is neither an `Option` nor a `Result`"),
        "for_each" | "forEach" | "each" => Habit::Advice("write a `for` loop"),
        "push" | "push_str" if has("chars") => Habit::Advice("grow a string with `+=`"),
        "join" if has("chars") => Habit::Advice("call it on the list: `parts.join(separator)`"),
        "min" | "max" if !has("len") => Habit::Advice("write `min(a, b)` or `max(a, b)`"),
        "slice" | "substring" | "substr" => Habit::Advice("take a part with `[a..b]`"),
        "format" | "toFixed" => Habit::Advice("use an f-string, such as `f\"{x:.2}\"`"),
        "eq" | "equals" => Habit::Advice("write `a == b`"),
        _ => return None,
    })
}

/// Advice for `Type::name`.
pub(super) fn associated(owner: &Ty, name: &str) -> Option<&'static str> {
    match (owner, name) {
        (Ty::List(_), "new" | "with_capacity") => Some("an empty list is `[]`"),
        (Ty::String, "new" | "with_capacity") => Some("an empty string is `\"\"`"),
        (Ty::String, "from") => Some("a literal is a `String` already; all else has `to_string()`"),
        (Ty::Set(_), "from") => Some("make a set from a list with `to_set()`"),
        (Ty::Map(_), "from") => Some("write `[key: value]`, or `to_map()` on a list of pairs"),
        (Ty::Int | Ty::Float, "from") => Some("convert numbers with `as`"),
        (Ty::Int | Ty::Float, "parse") => Some("a string has `parse_int()` and `parse_float()`"),
        _ => None,
    }
}
