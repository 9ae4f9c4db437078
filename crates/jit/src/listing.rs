//! The text of `show clif` and `show asm`.
//!
//! Both come from one compilation, which is the usual one but for the [origins](Origin) that it
//! keeps. An instruction's origin gives its line of source, and a comment: the statement of the MIR
//! that it starts, or the name of what it reads or calls.

#[cfg(any(target_arch = "aarch64", test))]
mod aarch64;
mod clif;
mod disassembly;
#[cfg(target_arch = "x86_64")]
mod x86_64;

use cranelift_codegen::ir::{ExternalName, SourceLoc};
use cranelift_codegen::{CompiledCode, FinalizedRelocTarget};
use mir::listing::{Line, LineKind};
use mir::{FuncId, Program, Site};

#[cfg(target_arch = "aarch64")]
use self::aarch64::decode;
use self::disassembly::MachineCode;
#[cfg(target_arch = "x86_64")]
use self::x86_64::decode;
use crate::Code;
use crate::translate::{Origin, Translation};

const COMMENT_COLUMN: usize = 44;

/// A line of either listing, before its origin is looked up.
struct Entry {
    kind: LineKind,
    text: String,
    location: SourceLoc,
    comment: Option<String>,
}

/// The IR of a function as it is handed to Cranelift, with names in place of addresses.
pub fn cranelift_ir(program: &Program, id: FuncId) -> Vec<Line> {
    list(program, id, |translation, _| {
        clif::entries(program, translation)
    })
}

/// The machine code of a function, decoded from its bytes, with names in place of addresses.
pub fn disassemble(program: &Program, id: FuncId) -> Vec<Line> {
    list(program, id, |translation, compiled| {
        let relocations = compiled.buffer.relocs().iter().filter_map(|reloc| {
            let FinalizedRelocTarget::ExternalName(ExternalName::User(name)) = reloc.target else {
                return None;
            };
            let (_, symbol) = translation.callees[name.as_u32() as usize];
            Some((reloc.offset as usize, symbol.name(program)))
        });
        let locations = compiled.buffer.get_srclocs_sorted().iter().map(|it| {
            // The prologue has no location, and belongs to the first origin: the function itself.
            let is_prologue = it.start == 0 && it.loc.is_default();
            let location = if is_prologue {
                SourceLoc::new(0)
            } else {
                it.loc
            };
            (it.start as usize..it.end as usize, location)
        });
        let addresses = translation.symbols.iter();
        let code = MachineCode {
            bytes: compiled.code_buffer(),
            relocations: relocations.collect(),
            addresses: (addresses.map(|(at, it)| (format!("{at:#x}"), it.name(program)))).collect(),
            locations: locations.collect(),
        };
        code.entries(decode)
    })
}

fn list(
    program: &Program,
    id: FuncId,
    entries: impl FnOnce(&mut Translation, &CompiledCode) -> Vec<Entry>,
) -> Vec<Line> {
    let heading = Line::new(LineKind::Function, 0, format!("fn {}", program[id].name));
    let mut lines = vec![heading.with_site(Site::ENTRY)];
    match Code::list(program, id) {
        Ok((mut translation, compiled)) => {
            let entries = entries(&mut translation, &compiled);
            lines.extend(annotate(entries, translation.origins));
        }
        Err(failure) => lines.push(Line::new(LineKind::Gap, 1, failure.kind().to_string())),
    }
    lines
}

fn annotate(entries: Vec<Entry>, mut origins: Vec<Origin>) -> Vec<Line> {
    let mut lines = Vec::with_capacity(entries.len());
    for entry in entries {
        let origin = origins.get_mut(entry.location.bits() as usize);
        let (site, note) = origin.map_or((None, None), |it| (Some(it.site), it.note.take()));
        let note = note.filter(|note| !(note.starts_with('<') && entry.text.contains(note)));
        let comments: Vec<_> = note.into_iter().chain(entry.comment).collect();
        let text = match comments.as_slice() {
            [] => entry.text,
            _ => format!("{:COMMENT_COLUMN$} # {}", entry.text, comments.join("; ")),
        };
        let depth = if entry.kind == LineKind::Instruction {
            2
        } else {
            1
        };
        lines.push(Line::new(entry.kind, depth, text).with_site(site));
    }

    // An instruction with no origin, such as a constant or a move, prepares for the next in its block.
    let mut next = None;
    for line in lines.iter_mut().rev() {
        next = line
            .site
            .or(next)
            .filter(|_| line.kind == LineKind::Instruction);
        line.site = next;
    }
    lines
}

impl Entry {
    fn new(kind: LineKind, text: String) -> Self {
        Self {
            kind,
            text,
            location: SourceLoc::default(),
            comment: None,
        }
    }
}
