//! Bytecode in the form that runs: with handlers, and with jumps as distances in bytes.

use std::collections::BTreeMap;

use mir::{FuncId, Program};
use runtime::abi::SHORTCUT_ARGS;
use runtime::{Outcome, Runtime};

use super::cpu::Handler;
use super::handlers;
use super::stack::Link;
use crate::bytecode::{Bytecode, Lists};
use crate::compile::compile;
use crate::instr::{Dsts, Field, Instr};

#[repr(C, align(32))]
pub(super) struct Slot {
    /// Runs this instruction, and perhaps some that follow it.
    pub(super) handler: Handler,
    pub(super) instr: Instr,
}

const _: () = assert!(size_of::<Slot>() == 32, "two slots fill a cache line");

pub(super) static HALT: Slot = Slot {
    handler: handlers::HALT,
    instr: Instr::Halt {},
};

/// What a call needs to know of its callee.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) start: *const Slot,
    /// The size of a frame, link included.
    pub(super) words: usize,
}

impl Entry {
    /// No stack has room for this, so the test for room is also the test for being compiled.
    const UNCOMPILED: Self = Self {
        start: std::ptr::null(),
        words: usize::MAX,
    };
}

#[derive(Default)]
pub(super) struct Code {
    entries: Vec<Entry>,
    loaded: Vec<Option<Box<Loaded>>>,
    /// The lists of all the loaded functions.
    lists: Lists,
    /// The function whose slots start at each address.
    starts: BTreeMap<usize, FuncId>,
}

struct Loaded {
    /// Held for the entry and the frames that point into it.
    _slots: Vec<Slot>,
    bytecode: Bytecode,
    /// The first registers, as many as it has results.
    host_dsts: Dsts,
}

impl Code {
    #[inline]
    pub(super) fn tables(&self) -> (*const Entry, *const u32) {
        (self.entries.as_ptr(), self.lists.0.as_ptr())
    }

    /// Makes room for functions that the program has gained, and loads this one.
    #[inline]
    pub(super) fn entry_for_host(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        function: FuncId,
    ) -> Outcome<(Entry, Dsts)> {
        if self.entries.len() < program.functions.len() {
            self.entries
                .resize(program.functions.len(), Entry::UNCOMPILED);
            self.loaded.resize_with(program.functions.len(), || None);
        }
        let entry = self.entry(runtime, program, function)?;
        Ok((entry, self.loaded(function).host_dsts))
    }

    #[inline]
    pub(super) fn entry(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        function: FuncId,
    ) -> Outcome<Entry> {
        if self.loaded[function.index()].is_none() {
            self.load(runtime, program, function)?;
        }
        Ok(self.entries[function.index()])
    }

    #[inline]
    fn loaded(&self, function: FuncId) -> &Loaded {
        self.loaded[function.index()]
            .as_ref()
            .expect("a function that has started is loaded")
    }

    pub(super) fn bytecode(&self, function: FuncId) -> &Bytecode {
        &self.loaded(function).bytecode
    }

    /// The function that a slot is in, and its number there.
    pub(super) fn locate(&self, slot: *const Slot) -> (FuncId, usize) {
        let found = self.starts.range(..=slot.addr()).next_back();
        let (start, function) = found.expect("the slot is in loaded code");
        (*function, (slot.addr() - start) / size_of::<Slot>())
    }

    #[cold]
    fn load(&mut self, runtime: &Runtime, program: &Program, function: FuncId) -> Outcome<()> {
        let bytecode = runtime.stop_flag().compile(|| compile(program, function))?;
        let slots = (0..bytecode.instrs.len()).map(|at| Slot {
            handler: handlers::choose(&bytecode.instrs[at..]),
            instr: self.relocate(&bytecode, at),
        });
        let slots: Vec<Slot> = slots.collect();
        let results: Vec<u32> = (0..).take(program[function].results.len()).collect();
        let host_dsts = self.lists.add_dsts(&results);
        let words = Link::WORDS + bytecode.register_count as usize;
        self.entries[function.index()] = Entry {
            start: slots.as_ptr(),
            words,
        };
        self.starts.insert(slots.as_ptr().addr(), function);
        self.loaded[function.index()] = Some(Box::new(Loaded {
            _slots: slots,
            bytecode,
            host_dsts,
        }));
        Ok(())
    }

    fn relocate(&mut self, bytecode: &Bytecode, at: usize) -> Instr {
        let distance = |target: u32| {
            let bytes = (i64::from(target) - at as i64) * size_of::<Slot>() as i64;
            i32::try_from(bytes).expect("no source file makes 2 GiB of code in one function") as u32
        };
        let items = |list: u32| bytecode.lists.get(list).iter().copied();
        let mut instr = bytecode.instrs[at];
        instr.walk_fields(&mut |field| match field {
            Field::Target(target) => *target = distance(*target),
            Field::Targets(list) => *list = self.lists.add(items(*list).map(distance)),
            Field::Srcs(list) => *list = self.lists.add(items(*list)),
            Field::Dsts(list) => list.0 = self.lists.add(items(list.0)) | Dsts::LIST,
            Field::Src(_) | Field::Dst(_) | Field::FrameSize(_) => {}
        });
        if let Instr::Native { args, .. } = &mut instr {
            // A shortcut is always given the same number of words, so the first is repeated.
            let registers = self.lists.get(args.0).to_vec();
            let padding = registers.first().map(|first| [*first; SHORTCUT_ARGS]);
            args.0 = self.lists.add(registers);
            self.lists.0.extend(padding.into_iter().flatten());
        }
        instr
    }
}
