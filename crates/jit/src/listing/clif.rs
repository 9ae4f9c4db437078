//! Cranelift's IR in its own notation, with a name for each function and address that it refers to.

use cranelift_codegen::ir::{self, Inst, InstructionData};
use cranelift_codegen::write::{FuncWriter, PlainWriter, write_block_header};
use mir::Program;
use mir::listing::LineKind;

use super::Entry;
use crate::translate::Translation;

pub(super) fn entries(program: &Program, translation: &mut Translation) -> Vec<Entry> {
    let mut ir = translation.ir.take().expect("a listing keeps the IR");
    // While it finds the values of variables, the builder leaves some values with two numbers.
    ir.dfg.resolve_all_aliases();

    let mut preamble = String::new();
    // Writing to a string cannot fail.
    let _ = PlainWriter.write_preamble(&mut preamble, &ir);
    let declarations = preamble.lines().map(str::trim);
    // A call names its function, so the table of those would add nothing.
    let mut entries: Vec<_> = (declarations.filter(|line| !line.starts_with("fn")))
        .map(|line| Entry::new(LineKind::Data, line.to_owned()))
        .collect();

    for block in &ir.layout {
        let mut header = String::new();
        let _ = write_block_header(&mut header, &ir, block, 4);
        entries.push(Entry::new(LineKind::Label, header.trim().to_owned()));
        entries.extend(ir.layout.block_insts(block).map(|inst| Entry {
            location: ir.srcloc(inst),
            ..Entry::new(LineKind::Instruction, text(program, translation, &ir, inst))
        }));
    }
    entries
}

fn text(program: &Program, translation: &Translation, ir: &ir::Function, inst: Inst) -> String {
    let text = ir.dfg.display_inst(inst).to_string();
    // Cranelift repeats each constant operand in a comment, where an address would have no name.
    let text = text.split("  ;").next().unwrap_or_default().trim_end();
    let named = match ir.dfg.insts[inst] {
        InstructionData::Call { func_ref, .. } => {
            let (_, symbol) = translation.callees[func_ref.as_u32() as usize];
            Some((func_ref.to_string(), symbol))
        }
        InstructionData::UnaryImm { imm, .. } => {
            let symbol = translation.symbols.get(&(imm.bits() as usize));
            symbol.map(|&symbol| (imm.to_string(), symbol))
        }
        _ => None,
    };
    match named {
        Some((number, symbol)) => text.replacen(&number, &symbol.name(program), 1),
        None => text.to_owned(),
    }
}
