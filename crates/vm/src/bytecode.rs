//! A compiled function: its instructions, and the tables that go with them.
//!
//! Registers have no tags, so the collector needs a *stack map* that says which of them hold live
//! references at an instruction. One set for each instruction would be quadratic, so the map is kept
//! as a list of ranges, and [`Bytecode::roots`] picks those that cover the instruction.

use std::ops::RangeInclusive;

use mir::{Local, Scalar, Site};

use crate::instr::{Dsts, Field, Instr};

pub(crate) struct Bytecode {
    pub(crate) instrs: Vec<Instr>,
    /// Where each instruction came from.
    pub(crate) origins: Vec<Origin>,
    pub(crate) lists: Lists,
    /// The parameters are the first registers.
    pub(crate) register_count: u32,
    /// When each register holds a live reference, in order of start.
    pub(crate) ref_ranges: Vec<RefRange>,
    /// What each instruction writes, in order.
    pub(crate) writes: Vec<Write>,
    /// In counting and debuggable code, the register of each local, or `u32::MAX` if it needs none.
    pub(crate) registers: Vec<u32>,
    /// Only debuggable code has them.
    pub(crate) temporaries: Vec<Temporary>,
}

/// A local that is no variable, with the positions at which it holds a value that may be read.
pub(crate) struct Temporary {
    pub(crate) local: Local,
    pub(crate) scalar: Scalar,
    pub(crate) ranges: Vec<RangeInclusive<u32>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) site: Site,
    /// The position at which the instruction reads its operands. It writes at the next.
    pub(crate) position: u32,
}

/// From the position that a reference is written to the last at which it may be read.
#[derive(Clone, Copy)]
pub(crate) struct RefRange {
    pub(crate) register: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Write {
    pub(crate) at: u32,
    pub(crate) register: u32,
    pub(crate) scalar: Scalar,
    /// Past the function's last local if the register is one that compiling added.
    pub(crate) local: Local,
}

/// The operands that do not fit in an instruction. A list is its length and then its items, and is
/// named by where it starts.
#[derive(Default)]
pub(crate) struct Lists(pub(crate) Vec<u32>);

impl Bytecode {
    /// The registers whose objects must survive a collection during this instruction.
    pub(crate) fn roots(&self, at: usize) -> impl Iterator<Item = u32> {
        // A callee keeps its own arguments alive, for just as long as it needs them.
        self.references(at, u32::from(self.instrs[at].is_call()))
    }

    /// The same before the instruction has started.
    pub(crate) fn roots_before(&self, at: usize) -> impl Iterator<Item = u32> {
        self.references(at, 0)
    }

    /// The references that are live at an instruction's reads, and for so many positions after.
    fn references(&self, at: usize, positions: u32) -> impl Iterator<Item = u32> {
        let position = self.origins[at].position;
        let needed_until = position + positions;
        let ranges = self.ref_ranges.iter();
        let started = ranges.take_while(move |range| range.start <= position);
        let live = started.filter(move |range| range.end >= needed_until);
        live.map(|range| range.register)
    }

    pub(crate) fn writes_of(&self, at: usize) -> &[Write] {
        let start = self
            .writes
            .partition_point(|write| (write.at as usize) < at);
        let end = self.writes.partition_point(|write| write.at as usize <= at);
        &self.writes[start..end]
    }
}

impl Lists {
    pub(crate) fn add(&mut self, items: impl IntoIterator<Item = u32>) -> u32 {
        let start = self.0.len();
        self.0.push(0);
        self.0.extend(items);
        self.0[start] = (self.0.len() - start - 1) as u32;
        start as u32
    }

    pub(crate) fn add_dsts(&mut self, registers: &[u32]) -> Dsts {
        match registers {
            [register] => Dsts(*register),
            _ => Dsts(self.add(registers.iter().copied()) | Dsts::LIST),
        }
    }

    pub(crate) fn get(&self, list: u32) -> &[u32] {
        let start = (list & !Dsts::LIST) as usize;
        &self.0[start + 1..][..self.0[start] as usize]
    }

    pub(crate) fn get_mut(&mut self, list: u32) -> &mut [u32] {
        let len = self.get(list).len();
        &mut self.0[list as usize + 1..][..len]
    }

    pub(crate) fn walk_reads(&self, mut instr: Instr, mut visit: impl FnMut(u32)) {
        instr.walk_fields(&mut |field| match field {
            Field::Src(register) => visit(*register),
            Field::Srcs(list) => self.get(*list).iter().copied().for_each(&mut visit),
            _ => {}
        });
    }

    pub(crate) fn walk_writes(&self, mut instr: Instr, mut visit: impl FnMut(u32)) {
        instr.walk_fields(&mut |field| match field {
            Field::Dst(register) => visit(*register),
            Field::Dsts(list) => self.get(list.0).iter().copied().for_each(&mut visit),
            _ => {}
        });
    }

    pub(crate) fn walk_targets(&self, mut instr: Instr, mut visit: impl FnMut(u32)) {
        instr.walk_fields(&mut |field| match field {
            Field::Label(target) => visit(*target),
            Field::Labels(list) => self.get(*list).iter().copied().for_each(&mut visit),
            _ => {}
        });
    }
}
