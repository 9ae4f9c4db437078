//! Bytecode in the form that runs, which every VM of a program shares.
//!
//! Loading a function puts each instruction in a [`Slot`] beside its handler, and lays the slots
//! out in one block with the lists of operands that they name:
//!
//! ```text
//! │ link │ slot 0 │ slot 1 │ … │ halt │ list │ list │ …
//! ```
//!
//! The block is position-independent: a jump is a distance in bytes from its own slot, and a list
//! is a distance in `u32`s from the slot after the one that names it. So a handler finds both from
//! its program counter alone. The last slot ends a run. It is where the function returns to when
//! the host has called it, as the link at the front says.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use mir::{FuncId, Program};
use runtime::abi::SHORTCUT_ARGS;
use runtime::{Outcome, StopFlag};

use super::cpu::Handler;
use super::handlers;
use super::stack::Link;
use crate::bytecode::{Bytecode, Lists};
use crate::compile::{Purpose, compile_for};
use crate::instr::{Dsts, Field, Instr};

/// The bytecode of one program. Each function is compiled by the first call that needs it, on any
/// thread, and never changes afterwards. A clone shares the functions that the program has so far.
#[derive(Default, Clone)]
pub struct Code {
    functions: Vec<Cell>,
    pub(super) directory: Arc<Directory>,
    purpose: Purpose,
    /// Takes the place of [`handlers::choose`] in code that is sampled.
    pub(super) choose_handler: Option<ChooseHandler>,
}

type ChooseHandler = fn(&[Instr]) -> Handler;

type Cell = Arc<OnceLock<Loaded>>;

/// The loaded functions, by the address of their first slot.
#[derive(Default)]
pub(super) struct Directory(RwLock<BTreeMap<usize, (FuncId, Cell)>>);

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Slot {
    /// Runs this instruction, and perhaps some that follow it.
    pub(super) handler: Handler,
    pub(super) instr: Instr,
}

const _: () = assert!(size_of::<Slot>() == 32, "two slots fill a cache line");

/// The unit of a function's block.
#[repr(C)]
union Chunk {
    link: Link,
    slot: Slot,
    lists: [u32; ITEMS_PER_CHUNK],
}

const ITEMS_PER_CHUNK: usize = size_of::<Slot>() / size_of::<u32>();

pub(super) struct Loaded {
    block: Vec<Chunk>,
    pub(super) bytecode: Bytecode,
}

/// What a call needs to know of its callee.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) start: *const Slot,
    /// The size of a frame, link included.
    pub(super) words: usize,
}

/// The functions that one VM has called so far, where it can find them without synchronising.
#[derive(Default)]
pub(super) struct Bindings {
    pub(super) entries: Vec<Entry>,
}

impl Code {
    /// Code that counts its work for an [`UpperTier`](super::UpperTier).
    pub(super) fn counting(program: &Program) -> Self {
        Self::new(program, Purpose::Tiering)
    }

    pub(super) fn new(program: &Program, purpose: Purpose) -> Self {
        let mut code = Self {
            purpose,
            ..Self::default()
        };
        code.grow(program);
        code
    }

    /// Makes room for the functions that the program has gained.
    pub fn grow(&mut self, program: &Program) {
        (self.functions).resize_with(program.functions.len(), Cell::default);
    }

    #[inline]
    pub(super) fn loaded(&self, function: FuncId) -> &Loaded {
        let loaded = self.functions[function.index()].get();
        loaded.expect("a function that has started is loaded")
    }

    /// Two threads may compile the same function at once. Then the work of one is dropped, which
    /// is better than a wait that no interrupt could end.
    #[cold]
    fn load(&self, flag: &StopFlag, program: &Program, function: FuncId) -> Outcome<&Loaded> {
        let cell = &self.functions[function.index()];
        if let Some(loaded) = cell.get() {
            return Ok(loaded);
        }
        let bytecode = flag.compile(|| compile_for(program, function, self.purpose))?;
        let choose_handler = self.choose_handler.unwrap_or(handlers::choose);
        let loaded = Loaded::new(bytecode, program[function].results.len(), choose_handler);
        Ok(cell.get_or_init(|| {
            let starts = self.directory.0.write();
            let mut starts = starts.unwrap_or_else(PoisonError::into_inner);
            starts.insert(loaded.start().addr(), (function, cell.clone()));
            loaded
        }))
    }
}

impl Directory {
    /// Shows the function that a slot is in, its bytecode, and the slot's number there.
    pub(super) fn locate<T>(
        &self,
        slot: *const Slot,
        show: impl FnOnce(FuncId, &Bytecode, usize) -> T,
    ) -> T {
        let starts = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let found = starts.range(..=slot.addr()).next_back();
        let (start, (function, cell)) = found.expect("the slot is in loaded code");
        let loaded = cell.get().expect("a function that has started is loaded");
        let at = (slot.addr() - start) / size_of::<Slot>();
        show(*function, &loaded.bytecode, at)
    }
}

// SAFETY: the one pointer in a block leads into that block, which never changes.
unsafe impl Send for Loaded {}
// SAFETY: as above.
unsafe impl Sync for Loaded {}

impl Loaded {
    fn new(bytecode: Bytecode, result_count: usize, choose_handler: ChooseHandler) -> Self {
        let mut lists = Lists::default();
        let mut block = Vec::with_capacity(bytecode.instrs.len() + 2);
        block.push(Chunk {
            lists: [0; ITEMS_PER_CHUNK],
        });
        for at in 0..bytecode.instrs.len() {
            let handler = choose_handler(&bytecode.instrs[at..]);
            let instr = relocate(&bytecode, at, &mut lists);
            let slot = Slot { handler, instr };
            block.push(Chunk { slot });
        }
        let (handler, instr) = (handlers::HALT, Instr::Halt {});
        let slot = Slot { handler, instr };
        block.push(Chunk { slot });

        let results: Vec<u32> = (0..).take(result_count).collect();
        let mut host_dsts = lists.add_dsts(&results);
        if host_dsts.0 & Dsts::LIST != 0 {
            // A return finds its list from the slot that it resumes at, which here is the halt.
            host_dsts.0 += ITEMS_PER_CHUNK as u32;
        }
        (lists.0).resize(lists.0.len().next_multiple_of(ITEMS_PER_CHUNK), 0);
        let (chunks, _) = lists.0.as_chunks();
        block.extend(chunks.iter().map(|&lists| Chunk { lists }));
        block.shrink_to_fit();
        let start = block.as_mut_ptr();
        // The host wants the results in the first registers, which come before the frame.
        let link = Link {
            resume: start.wrapping_add(1 + bytecode.instrs.len()).cast(),
            frame: result_count as u32,
            dsts: host_dsts,
        };
        // SAFETY: the first chunk is there for it.
        unsafe { start.write(Chunk { link }) };
        Self { block, bytecode }
    }

    #[inline]
    fn start(&self) -> *const Slot {
        self.block.as_ptr().wrapping_add(1).cast()
    }

    fn entry(&self) -> Entry {
        Entry {
            start: self.start(),
            words: Link::WORDS + self.bytecode.register_count as usize,
        }
    }
}

/// Turns an instruction's jumps and lists into distances, and copies those lists to `lists`.
fn relocate(bytecode: &Bytecode, at: usize, lists: &mut Lists) -> Instr {
    let distance = |target: usize| {
        let bytes = (target as i64 - at as i64) * size_of::<Slot>() as i64;
        i32::try_from(bytes).expect("no source file makes 2 GiB of code in one function") as u32
    };
    // It is as far from the next slot to the first list as it is from this one to the halt.
    let first_list = distance(bytecode.instrs.len()) / size_of::<u32>() as u32;
    let items = |list: u32| bytecode.lists.get(list).iter().copied();
    let mut instr = bytecode.instrs[at];
    let is_native = matches!(instr, Instr::Native { .. });
    instr.walk_fields(&mut |field| match field {
        Field::Label(target) => *target = distance(*target as usize),
        Field::Labels(list) => {
            *list = first_list + lists.add(items(*list).map(|to| distance(to as usize)));
        }
        Field::Srcs(list) => {
            // A shortcut is always given the same number of words, so the first is repeated.
            let first = items(*list).next().filter(|_| is_native);
            *list = first_list + lists.add(items(*list));
            lists
                .0
                .extend(first.iter().flat_map(|&it| [it; SHORTCUT_ARGS]));
        }
        Field::Dsts(list) => list.0 = (first_list + lists.add(items(list.0))) | Dsts::LIST,
        Field::Src(_) | Field::Dst(_) | Field::FrameSize(_) => {}
    });
    instr
}

impl Entry {
    /// No stack has room for this, so the test for room is also the test for being bound.
    const UNBOUND: Self = Self {
        start: std::ptr::null(),
        words: usize::MAX,
    };

    /// The link of a frame of this bound function that the host calls.
    #[inline]
    pub(super) fn link_to_host(self) -> Link {
        // SAFETY: it is in the chunk before the first slot.
        unsafe { self.start.sub(1).cast::<Link>().read() }
    }
}

impl Bindings {
    /// Makes room for the functions that the program has gained.
    #[inline]
    pub(super) fn grow(&mut self, program: &Program) {
        if self.entries.len() < program.functions.len() {
            self.resize(program.functions.len());
        }
    }

    #[cold]
    fn resize(&mut self, count: usize) {
        self.entries.resize(count, Entry::UNBOUND);
    }

    /// The entry of a function, which is compiled if no VM has called it yet.
    #[inline(always)]
    pub(super) fn bind(
        &mut self,
        flag: &StopFlag,
        program: &Program,
        code: &Code,
        function: FuncId,
    ) -> Outcome<Entry> {
        self.grow(program);
        let entry = &mut self.entries[function.index()];
        if entry.start.is_null() {
            *entry = code.load(flag, program, function)?.entry();
        }
        Ok(*entry)
    }
}

/// Whether a run that has come to this slot is over.
///
/// # Safety
///
/// The slot must be in loaded code.
#[inline]
pub(super) unsafe fn is_halt(slot: *const Slot) -> bool {
    // SAFETY: the caller's promise.
    matches!(unsafe { &(*slot).instr }, Instr::Halt {})
}
