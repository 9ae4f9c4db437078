//! Tells instructions from data in the bytes of a function, and gives a name to each place in them.
//!
//! Cranelift puts constants and jump tables among the instructions, so decoding from the first byte
//! to the last would print data as nonsense. This is a *recursive traversal*, which decodes only what
//! control can reach, and learns what the rest is from the instructions that refer to it:
//!
//! ```text
//!  4  imul     qword ptr [C1]     reads 8 bytes at 0x20, so those are an integer
//!  b  jo       L1                 may go to 0x12, so that is code
//! ```
//!
//! See Schwarz, Debray and Andrews, *Disassembly of Executable Code Revisited* (2002).

use std::collections::BTreeMap;
use std::ops::Range;

use cranelift_codegen::ir::SourceLoc;
use mir::listing::LineKind;
use mir::print::commas;
use rustc_hash::FxHashMap;

use super::Entry;

/// Stands in an instruction's operands for the place that it refers to.
pub(super) const PLACE: &str = "@";

pub(super) struct MachineCode<'a> {
    pub(super) bytes: &'a [u8],
    /// By offset, the functions whose addresses are still to be filled in.
    pub(super) relocations: BTreeMap<usize, String>,
    /// The names of the addresses that are there already, by their hexadecimal text.
    pub(super) addresses: FxHashMap<String, String>,
    /// The bytes that each instruction of the IR became, in order.
    pub(super) locations: Vec<(Range<usize>, SourceLoc)>,
}

/// Decodes the instruction at an offset, for one kind of processor.
pub(super) type Decoder = fn(&[u8], usize) -> Option<Instruction>;

pub(super) struct Instruction {
    pub(super) len: usize,
    /// Its mnemonic, a space, and its operands.
    pub(super) text: String,
    pub(super) falls_through: bool,
    /// The offset that it refers to, and what it finds there.
    pub(super) reference: Option<(usize, Content)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Code,
    /// Distances from its own start, of four bytes each.
    JumpTable,
    Int,
    Float,
    /// So many bytes that are not one number, such as a mask.
    Bits(usize),
}

/// What has been found, by offset.
#[derive(Default)]
struct Survey {
    instructions: BTreeMap<usize, Instruction>,
    places: BTreeMap<usize, Content>,
}

impl MachineCode<'_> {
    pub(super) fn entries(&self, decode: Decoder) -> Vec<Entry> {
        let survey = self.survey(decode);
        let names = names(&survey.places);
        let mut entries = Vec::new();
        for (&at, &content) in &survey.places {
            let entry = match content {
                Content::Code => Entry::new(LineKind::Label, format!("{}:", names[&at])),
                _ => {
                    let value = self.value(at, content, &names);
                    Entry::new(LineKind::Data, format!("{}: {value}", names[&at]))
                }
            };
            entries.push((at, entry));
        }
        for (&at, instruction) in &survey.instructions {
            entries.push((at, self.entry(at, instruction, &names)));
        }
        // The sort is stable, so a label stays before its instruction.
        entries.sort_by_key(|(at, _)| *at);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    fn survey(&self, decode: Decoder) -> Survey {
        let mut survey = Survey::default();
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            if at >= self.bytes.len() || survey.instructions.contains_key(&at) {
                continue;
            }
            let instruction = decode(self.bytes, at).unwrap_or_else(|| Instruction {
                len: 1,
                text: "unknown".to_owned(),
                falls_through: false,
                reference: None,
            });
            let mut places = Vec::from_iter(instruction.reference);
            if let Some((table, Content::JumpTable)) = instruction.reference {
                places.extend(self.targets(table).map(|target| (target, Content::Code)));
            }
            for (place, content) in places {
                survey.places.insert(place, content);
                pending.extend((content == Content::Code).then_some(place));
            }
            pending.extend(instruction.falls_through.then_some(at + instruction.len));
            survey.instructions.insert(at, instruction);
        }
        survey
    }

    fn entry(&self, at: usize, instruction: &Instruction, names: &Names) -> Entry {
        let text = instruction.text.as_str();
        let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
        let mut operands: Vec<_> = operands.split(", ").map(str::to_owned).collect();
        let relocation = self.relocations.range(at..at + instruction.len).next();
        if let Some(last) = operands.last_mut()
            && let Some(name) = relocation
                .map(|(_, name)| name)
                .or(self.addresses.get(last))
        {
            last.clone_from(name);
        }
        let (mut operands, mut comment) = (commas(operands), None);
        if let Some((place, content)) = instruction.reference {
            operands = operands.replace(PLACE, &names[&place]);
            if !matches!(content, Content::Code | Content::JumpTable) {
                comment = Some(format!(
                    "{} is {}",
                    names[&place],
                    self.value(place, content, names)
                ));
            }
        }
        let width = format!("{:x}", self.bytes.len()).len();
        let text = format!("{at:0width$x}  {mnemonic:<8} {operands}");
        Entry {
            location: self.location(at).map_or_else(SourceLoc::default, |it| it.1),
            comment,
            ..Entry::new(LineKind::Instruction, text.trim_end().to_owned())
        }
    }

    fn value(&self, at: usize, content: Content, names: &Names) -> String {
        if let Some(function) = self.relocations.get(&at) {
            return function.clone();
        }
        let bytes = self.bytes.get(at..).unwrap_or_default();
        let word = bytes.first_chunk().copied().unwrap_or_default();
        match content {
            Content::Code => names[&at].clone(),
            Content::JumpTable => commas(self.targets(at).map(|target| &names[&target])),
            Content::Int => i64::from_le_bytes(word).to_string(),
            Content::Float => format!("{:?}", f64::from_le_bytes(word)),
            Content::Bits(len) => {
                let digits = bytes.iter().take(len).rev().map(|it| format!("{it:02x}"));
                format!("0x{}", String::from_iter(digits))
            }
        }
    }

    /// Where a jump table leads. It is the last part of the one instruction of the IR that made it.
    fn targets(&self, table: usize) -> impl Iterator<Item = usize> {
        let end = self.location(table).map_or(table, |(bytes, _)| bytes.end);
        let (distances, _) = self.bytes.get(table..end).unwrap_or_default().as_chunks();
        let target = move |&it| table.wrapping_add_signed(i32::from_le_bytes(it) as isize);
        distances.iter().map(target)
    }

    fn location(&self, at: usize) -> Option<&(Range<usize>, SourceLoc)> {
        let index = self.locations.partition_point(|(bytes, _)| bytes.end <= at);
        self.locations
            .get(index)
            .filter(|(bytes, _)| bytes.contains(&at))
    }
}

type Names = FxHashMap<usize, String>;

/// Labels are `L1`, `L2` and so on from the top, tables `T1`, and constants `C1`.
fn names(places: &BTreeMap<usize, Content>) -> Names {
    let mut counts = FxHashMap::<char, usize>::default();
    let name = |(&at, content): (&usize, &Content)| {
        let letter = match content {
            Content::Code => 'L',
            Content::JumpTable => 'T',
            Content::Int | Content::Float | Content::Bits(_) => 'C',
        };
        let count = counts.entry(letter).or_default();
        *count += 1;
        (at, format!("{letter}{count}"))
    };
    places.iter().map(name).collect()
}
