//! `env::options`: the command line as a struct.
//!
//! ```text
//! --top 5 a.log --dry-run --by=day -- --odd
//!
//! Options { top: 5, dry_run: true, by: By::Day }   and   ["a.log", "--odd"]
//! ```

use std::fmt::Write;

use mir::schema::{Family, Field, FieldDefault, Kind, Schema, Shape};

use crate::data::{Converted, Decoder, Fault, Names, Single, quoted, row_of};
use crate::{Cx, List, Outcome};

/// The arguments, sorted out.
struct Arguments<'t> {
    /// The text of each field's value.
    values: Vec<Option<&'t str>>,
    others: Vec<&'t str>,
}

/// Gives a list of the one struct, and puts the other arguments into `others`.
pub(super) fn options<'a>(
    cx: &mut Cx<'a>,
    others: List<'a>,
    wanted: List<'a>,
    made: List<'a>,
) -> Outcome<Result<List<'a>, String>> {
    let (args, schema) = (cx.runtime.capabilities.args.clone(), cx.schema());
    let refusal = |mistake: &dyn std::fmt::Display| format!("{mistake}\n\n{}", usage(schema));
    if asks_for_help(&args, row_of(schema).1) {
        return Ok(Err(usage(schema)));
    }
    let arguments = match sort_out(&args, schema) {
        Ok(arguments) => arguments,
        Err(mistake) => return Ok(Err(refusal(&mistake))),
    };
    // This may be a second attempt.
    others.truncate(cx, 0);
    for other in arguments.others {
        let other = cx.new_string(other)?;
        others.push(cx, &[other.word()])?;
    }
    let decoded = Decoder::run(cx, 0, [wanted, made], |decoder, list| {
        let (shape, fields) = row_of(schema);
        decoder.out.begin(list)?;
        for (field, text) in fields.iter().zip(arguments.values) {
            write_option(decoder, field, text)?;
        }
        decoder.out.assemble(shape, 0)?;
        decoder.add(list, 1)
    })?;
    Ok(decoded.map_err(|fault| refusal(&fault)))
}

fn asks_for_help(args: &[String], fields: &[Field]) -> bool {
    let is_field = fields.iter().any(|field| field.name == "help");
    let mut options = args.iter().take_while(|arg| *arg != "--");
    !is_field && options.any(|arg| arg == "--help" || arg == "-h")
}

fn sort_out<'t>(args: &'t [String], schema: &Schema) -> Result<Arguments<'t>, String> {
    let (_, fields) = row_of(schema);
    let (mut values, mut others) = (vec![None; fields.len()], Vec::new());
    let mut args = args.iter().map(String::as_str).peekable();
    while let Some(arg) = args.next() {
        if arg == "--" {
            others.extend(args);
            break;
        } else if !looks_like_option(arg) {
            others.push(arg);
            continue;
        }
        let (name, value) = arg
            .split_once('=')
            .map_or((arg, None), |(name, value)| (name, Some(value)));
        let find =
            |name: &str| Names(fields.iter().map(|it| &it.name)).find(&name.replace('-', "_"));
        let found = name.strip_prefix("--").and_then(|name| find(name).index());
        let at = found.ok_or_else(|| format!("there is no option {}", quoted(name)))?;
        let name = option_name(&fields[at]);
        let value = match value {
            Some(value) => value,
            None if single_of(schema, &fields[at]).kind == Kind::Bool => "true",
            None => args
                .next_if(|next| !looks_like_option(next))
                .ok_or_else(|| {
                    format!("`{name}` needs a value; write `{name}=…` if that starts with `-`")
                })?,
        };
        if values[at].replace(value).is_some() {
            return Err(format!("`{name}` is given twice"));
        }
    }
    Ok(Arguments { values, others })
}

/// A `-` alone stands for a standard stream, and `-5` is a number.
fn looks_like_option(arg: &str) -> bool {
    let rest = arg.strip_prefix('-').unwrap_or("");
    rest.starts_with(|c: char| !c.is_ascii_digit() && c != '.')
}

fn write_option(decoder: &mut Decoder<'_>, field: &Field, text: Option<&str>) -> Converted<()> {
    let (shape, name) = (decoder.out.shape(field.shape), option_name(field));
    match text {
        Some(text) => decoder
            .parse(shape, text, '.')
            .map_err(|fault| match fault.failure() {
                Some(_) => fault,
                None => Fault::new(format!("`{name}`: {fault}")),
            }),
        None if decoder.omitted(field)? => Ok(()),
        None if shape.kind == Kind::Bool => decoder.out.word(false.into()),
        None => Err(Fault::new(format!("`{name}` is required"))),
    }
}

fn option_name(field: &Field) -> String {
    format!("--{}", field.name.replace('_', "-"))
}

fn single_of<'s>(schema: &'s Schema, field: &Field) -> &'s Shape {
    schema.without_option(&schema.shapes[field.shape])
}

/// The struct's comment, and a line for each field with its own.
fn usage(schema: &Schema) -> String {
    let (shape, fields) = row_of(schema);
    let mut text = "usage: [OPTIONS] [ARGUMENTS]\n".to_owned();
    if let Some(docs) = shape.compound().and_then(|it| it.docs.as_ref()) {
        _ = write!(text, "\n{docs}\n");
    }
    let forms = Vec::from_iter(fields.iter().map(|field| form(schema, field)));
    let width = forms
        .iter()
        .map(|form| form.chars().count())
        .max()
        .unwrap_or(0);
    for (field, form) in fields.iter().zip(forms) {
        let docs = field.docs.iter().map(|docs| docs.replace('\n', " "));
        let meaning = Vec::from_iter(docs.chain(when_omitted(schema, field))).join(" ");
        text += format!("\n  {form:width$}  {meaning}").trim_end();
    }
    text
}

/// How an option is written: `--top INT`.
fn form(schema: &Schema, field: &Field) -> String {
    let (shape, name) = (single_of(schema, field), option_name(field));
    let value = match (&shape.kind, &field.default) {
        (Kind::Bool, Some(FieldDefault::Word(1))) => return format!("{name}[=false]"),
        (Kind::Bool, _) => return name,
        (Kind::Compound(it), _) if it.family == Family::Enum => {
            Vec::from_iter(it.variants.iter().map(|it| it.name.as_str())).join("|")
        }
        _ => shape.name.to_uppercase(),
    };
    format!("{name} {value}")
}

fn when_omitted(schema: &Schema, field: &Field) -> Option<String> {
    let shape = &schema.shapes[field.shape];
    let is_optional = shape.kind == Kind::Bool || shape.family() == Some(Family::Option);
    let default = match &field.default {
        None => return (!is_optional).then(|| "(required)".to_owned()),
        Some(FieldDefault::Word(0)) if is_optional => return None,
        Some(FieldDefault::Word(word)) => Single::of_word(&shape.kind, *word)?.to_string(),
        Some(FieldDefault::String(text)) => format!("{text:?}"),
        Some(FieldDefault::Variant(at)) if !is_optional => {
            shape.compound()?.variants[*at].name.to_string()
        }
        Some(_) => return None,
    };
    Some(format!("(default: {default})"))
}
