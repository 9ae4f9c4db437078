# Picks values out of the JSON on standard input, with a small part of jq's language.
#
#     eldiro run json_query.eld '.users[] | select(.age >= 18) | .name' < users.json
#
# A query is stages with `|` between them. Each stage is one of:
#
#     .name  .[2]  .[-1]  .[]    a path: a field, an element, or every element; they chain
#     select(PATH OP JSON)       keeps what passes; OP is one of == != < <= > >=
#     keys  length

use std::json::Json
use std::regex::Regex
use std::{env, io, json}

enum Step { Field(String), Index(Int), Each }

enum Stage {
    Path(List<Step>)
    Select { path: List<Step>, operator: String, operand: Json }
    Keys
    Length
}

## The values that a step or a stage gives, or why it cannot be taken.
type Found = Result<List<Json>, String>

let stage_pattern = Regex::new(r"""(?:"(?:[^"\\]|\\.)*"|[^|])+""").unwrap()
let select_pattern = Regex::new(r"^select\(\s*(\S+?)\s*(==|!=|<=?|>=?)(.+)\)$").unwrap()
let step_pattern = Regex::new(r"^(?:\.([\w-]+)|\.?\[(-?\d{1,18})?\])").unwrap()

fn parse_path(text: String) -> Result<List<Step>, String> {
    let steps = []
    let mut rest = if text == "." { "" } else { text }
    while !rest.is_empty() {
        let Some([whole, name, index]) = step_pattern.captures(rest) else {
            return Err(f"expected `.name`, `[index]` or `[]` at `{rest}`")
        }
        steps.push(match index.parse_int() {
            Some(index) => Step::Index(index)
            None if name.is_empty() => Step::Each
            None => Step::Field(name)
        })
        rest = rest[whole.len()..]
    }
    Ok(steps)
}

fn parse_stage(text: String) -> Result<Stage, String> {
    if let Some([_, path, operator, operand]) = select_pattern.captures(text) {
        let operand = json::parse(operand)?
        return Ok(Stage::Select { path: parse_path(path)?, operator, operand })
    }
    match text {
        "keys" => Ok(Stage::Keys)
        "length" => Ok(Stage::Length)
        _ => parse_path(text).map(Stage::Path)
    }
}

fn kind(value: Json) -> String {
    match value {
        Json::Null => "null"
        Json::Bool(_) => "a boolean"
        Json::Int(_) | Json::Float(_) => "a number"
        Json::String(_) => "a string"
        Json::List(_) => "a list"
        Json::Object(_) => "an object"
    }
}

## Every result of `f` for every value, unless one fails.
fn expand(values: List<Json>, f: fn(Json) -> Found) -> Found { Ok(values.try_map(f)?.flatten()) }

fn take_step(value: Json, step: Step) -> Found {
    match (step, value) {
        (Step::Field(name), Json::Object(_)) => Ok([value.get(name).unwrap_or(Json::Null)])
        (Step::Index(index), Json::List(items)) => {
            let from_start = if index < 0 { items.len() + index } else { index }
            Ok([value.at(from_start).unwrap_or(Json::Null)])
        }
        (Step::Each, Json::List(items)) => Ok(items)
        (Step::Each, Json::Object(fields)) => Ok(fields.values())
        (Step::Field(_) | Step::Index(_), Json::Null) => Ok([Json::Null])
        (Step::Field(name), _) => Err(f"{kind(value)} has no field `{name}`")
        _ => Err(f"{kind(value)} has no elements")
    }
}

fn follow(value: Json, path: List<Step>) -> Found {
    let mut values = [value]
    for step in path { values = expand(values, |value| take_step(value, step))? }
    Ok(values)
}

## Numbers have an order, and so have strings.
fn compare(a: Json, b: Json) -> Option<Ordering> {
    match (a, b) {
        (Json::Int(a), Json::Int(b)) => Some(a.cmp(b))
        (Json::String(a), Json::String(b)) => Some(a.cmp(b))
        _ if a == b => Some(Equal)
        _ => Some(a.as_float()?.cmp(b.as_float()?))
    }
}

fn holds(a: Json, operator: String, b: Json) -> Bool {
    match compare(a, b) {
        Some(Less) => ["<", "<=", "!="].contains(operator)
        Some(Equal) => ["==", "<=", ">="].contains(operator)
        Some(Greater) => [">", ">=", "!="].contains(operator)
        None => operator == "!="
    }
}

fn apply(stage: Stage, value: Json) -> Found {
    match (stage, value) {
        (Stage::Path(path), _) => follow(value, path)
        (Stage::Select { path, operator, operand }, _) => {
            let passes = follow(value, path)?.any(|found| holds(found, operator, operand))
            Ok(if passes { [value] } else { [] })
        }
        (Stage::Keys, Json::Object(fields)) => Ok([Json::List(fields.keys().map(Json::String))])
        (Stage::Keys, _) => Err(f"{kind(value)} has no keys")
        (Stage::Length, Json::Object(fields)) => Ok([Json::Int(fields.len())])
        (Stage::Length, Json::List(items)) => Ok([Json::Int(items.len())])
        (Stage::Length, Json::String(text)) => Ok([Json::Int(text.iter().count())])
        (Stage::Length, _) => Err(f"{kind(value)} has no length")
    }
}

let query = env::args().first().ok_or("usage: json_query.eld QUERY < FILE")?
let mut values = [json::parse(io::read_all())?]
for text in stage_pattern.find_all(query) {
    let stage = parse_stage(text.trim())?
    values = expand(values, |value| apply(stage, value))?
}
for value in values { print(json::pretty(value)) }
