//! A compiled function.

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
    pub(crate) ref_spans: Vec<RefSpan>,
    /// What each instruction writes, in order.
    pub(crate) writes: Vec<Write>,
}

#[derive(Clone, Copy)]
pub(crate) struct Origin {
    pub(crate) site: Site,
    /// The moment at which the instruction reads its operands. It writes at the next.
    pub(crate) moment: u32,
}

/// From the moment that a reference is written to the last at which it may be read.
#[derive(Clone, Copy)]
pub(crate) struct RefSpan {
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
        let moment = self.origins[at].moment;
        // A callee keeps its own arguments alive, for just as long as it needs them.
        let needed_until = moment + u32::from(self.instrs[at].is_call());
        let started = self
            .ref_spans
            .iter()
            .take_while(move |span| span.start <= moment);
        started
            .filter(move |span| span.end >= needed_until)
            .map(|span| span.register)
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
            Field::Srcs(list) => self.get(*list).iter().for_each(|register| visit(*register)),
            _ => {}
        });
    }

    pub(crate) fn walk_writes(&self, mut instr: Instr, mut visit: impl FnMut(u32)) {
        instr.walk_fields(&mut |field| match field {
            Field::Dst(register) => visit(*register),
            Field::Dsts(list) => self
                .get(list.0)
                .iter()
                .for_each(|register| visit(*register)),
            _ => {}
        });
    }

    pub(crate) fn walk_targets(&self, mut instr: Instr, mut visit: impl FnMut(u32)) {
        instr.walk_fields(&mut |field| match field {
            Field::Target(target) => visit(*target),
            Field::Targets(list) => self.get(*list).iter().for_each(|target| visit(*target)),
            _ => {}
        });
    }
}
