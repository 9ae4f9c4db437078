//! Machine code as text.

use std::mem::offset_of;

use mir::{FuncId, Program};
use runtime::Outcome;
use runtime::abi::Context;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Code;

/// The machine code of a function, with names in place of addresses.
pub fn disassemble(program: &Program, function: FuncId) -> String {
    let listing =
        list(program, function).unwrap_or_else(|failure| format!("  {}\n", failure.kind()));
    format!("fn {}\n{listing}", program[function].name)
}

fn list(program: &Program, function: FuncId) -> Outcome<String> {
    let (translation, compiled) = Code::list(program, function)?;
    let addresses = translation.symbols.iter();
    let mut names: FxHashMap<_, _> = addresses
        .map(|(address, symbol)| (format!("${address:#x}"), symbol.name(program)))
        .collect();
    for (number, (_, symbol)) in translation.callees.iter().enumerate() {
        let name = format!("userextname{number}");
        for spelling in [format!("{name}+0"), format!("User({name})")] {
            names.insert(spelling, symbol.name(program));
        }
    }
    let listing = compiled.vcode.unwrap_or_default();
    let lines = listing.lines().flat_map(|line| line.split("; "));
    let mut lines: Vec<_> = lines.filter_map(|line| reword(line, &names)).collect();
    drop_fall_throughs(&mut lines);
    name_context_words(&mut lines);
    Ok(lines.into_iter().map(|line| line + "\n").collect())
}

/// Turns a line of Cranelift's listing into a label or an aligned instruction, if it is either.
fn reword(line: &str, names: &FxHashMap<String, String>) -> Option<String> {
    let line = line.trim().replace("label", "block");
    let (mnemonic, operands) = line.split_once(' ').unwrap_or((&line, ""));
    let operands = operands
        .trim()
        .split(", ")
        .map(|it| names.get(it).map_or(it, String::as_str));
    let operands = operands.collect::<Vec<_>>().join(", ");
    let mnemonic = match mnemonic {
        label if label.ends_with(':') => return Some(line),
        "uninit" => return None,
        "j" => "jmp",
        "load_ext_name" => "movabsq",
        other => other,
    };
    Some(format!("  {mnemonic:<9} {operands}").trim_end().to_owned())
}

/// Writes `<poll flag>(%rax)` for `0x30(%rax)`, where `%rax` has just been given the context.
fn name_context_words(lines: &mut [String]) {
    let names = [
        (offset_of!(Context, poll_flag), "poll flag"),
        (offset_of!(Context, stack_limit), "stack limit"),
        (offset_of!(Context, globals), "globals"),
        (offset_of!(Context, constants), "constants"),
        (offset_of!(Context, runtime), "runtime"),
        (offset_of!(Context, functions), "functions"),
    ];
    for at in 1..lines.len() {
        let Some((_, register)) = lines[at - 1].split_once(" %r15, ") else {
            continue;
        };
        let base = format!("({register})");
        for (offset, name) in names {
            let spelt = match offset {
                0 => format!(" {base}"),
                1..10 => format!(" {offset}{base}"),
                _ => format!(" {offset:#x}{base}"),
            };
            lines[at] = lines[at].replace(&spelt, &format!(" <{name}>{base}"));
        }
    }
}

/// Removes each jump to the next line, as the assembler does, and the labels that nothing names.
fn drop_fall_throughs(lines: &mut Vec<String>) {
    let mut kept: Vec<String> = Vec::new();
    for line in lines.drain(..) {
        if let Some(label) = line.strip_suffix(':') {
            kept.pop_if(
                |last| matches!(*words(last).collect::<Vec<_>>(), ["jmp" | "b", to] if to == label),
            );
        }
        kept.push(line);
    }
    let instructions = kept.iter().filter(|line| !line.ends_with(':'));
    let named: FxHashSet<_> = instructions.flat_map(|line| words(line)).collect();
    let is_needed = |line: &&String| {
        line.strip_suffix(':')
            .is_none_or(|label| named.contains(label))
    };
    lines.extend(kept.iter().filter(is_needed).cloned());
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}
