//! Machine code as text.

use mir::{FuncId, Program};
use runtime::{Outcome, Runtime};
use rustc_hash::FxHashMap;

use crate::State;

/// The machine code of a function, with names in place of addresses.
pub fn disassemble(program: &Program, function: FuncId) -> String {
    let listing =
        list(program, function).unwrap_or_else(|failure| format!("  {}\n", failure.kind()));
    format!("fn {}\n{listing}", program[function].name)
}

fn list(program: &Program, function: FuncId) -> Outcome<String> {
    // With a state and a runtime of its own, the text does not depend on what has run.
    let (mut state, mut runtime) = (State::default(), Runtime::new());
    runtime.link(program)?;
    let pointer = &raw mut state;
    state.code.prepare(pointer, &mut runtime, program);
    let (translation, compiled) = state.code.list(&runtime, program, function)?;
    let names: FxHashMap<_, _> = translation
        .symbols
        .iter()
        .map(|(address, symbol)| (format!("${address:#x}"), symbol.name(program)))
        .collect();
    let mut text = String::new();
    for line in compiled.vcode.unwrap_or_default().lines() {
        for word in line.split_inclusive([' ', ',']) {
            let bare = word.trim_end_matches([' ', ',']);
            text += names.get(bare).map_or(bare, String::as_str);
            text += &word[bare.len()..];
        }
        text.push('\n');
    }
    Ok(text)
}
