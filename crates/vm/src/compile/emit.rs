//! Turns a draft into bytecode. Virtual registers become real ones, and labels become the indexes of
//! instructions. A copy whose two sides got the same register is left out.

use mir::{Local, Site};

use super::Draft;
use super::live_ranges::LiveRanges;
use super::registers::Allocation;
use crate::bytecode::{Bytecode, Lists, Origin, RefRange, Write};
use crate::instr::{Dst, Dsts, Field, Instr};

pub(super) fn emit(draft: &Draft, live: &LiveRanges, allocation: &Allocation) -> Bytecode {
    let real = |register: u32| allocation.registers[register as usize];
    let null = |&register| (0, Instr::Null { dst: Dst(register) }, Site::ENTRY);
    let nulls = live.unset_refs.iter().map(null);
    let needed = draft.instrs().filter(
        |(_, instr, _)| !matches!(instr, Instr::Move { dst, src } if real(dst.0) == real(src.0)),
    );
    let needed: Vec<_> = needed.collect();

    let places = draft.label_places();
    let index_of = |label: u32| {
        let before = needed.partition_point(|(index, ..)| *index < places[label as usize]);
        (live.unset_refs.len() + before) as u32
    };

    let ref_ranges = live.ref_ranges.iter();
    let ref_ranges = ref_ranges.map(|(register, range)| RefRange {
        register: real(*register),
        start: *range.start(),
        end: *range.end(),
    });
    let mut code = Bytecode {
        instrs: Vec::new(),
        origins: Vec::new(),
        lists: Lists::default(),
        register_count: allocation.count,
        ref_ranges: ref_ranges.collect(),
        writes: Vec::new(),
        registers: Vec::new(),
        temporaries: Vec::new(),
    };
    code.ref_ranges.sort_by_key(|range| range.start);

    for (index, mut instr, site) in nulls.chain(needed.iter().copied()) {
        draft.lists.walk_writes(instr, |register| {
            code.writes.push(Write {
                at: code.instrs.len() as u32,
                register: real(register),
                scalar: draft.scalars[register as usize],
                local: Local(register),
            });
        });
        let mut copy = |list: u32, change: &dyn Fn(u32) -> u32| {
            code.lists
                .add(draft.lists.get(list).iter().map(|item| change(*item)))
        };
        instr.walk_fields(&mut |field| match field {
            Field::Src(register) | Field::Dst(register) => *register = real(*register),
            Field::Label(label) => *label = index_of(*label),
            Field::Srcs(list) => *list = copy(*list, &real),
            Field::Dsts(list) => list.0 = copy(list.0, &real) | Dsts::LIST,
            Field::Labels(list) => *list = copy(*list, &index_of),
            Field::FrameSize(size) => *size = allocation.count,
        });
        code.instrs.push(instr);
        code.origins.push(Origin {
            site,
            position: 2 * index as u32,
        });
    }
    code
}
