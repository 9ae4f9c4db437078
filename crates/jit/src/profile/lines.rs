//! The line table of sampled code: for each address, the site that the instruction there came from.
//!
//! Cranelift carries a number, the *source location*, from each instruction of its IR to the bytes that it
//! becomes. Here that number is a [`SourcePlace`].

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::SourceLoc;
use mir::{FuncId, Site};
use runtime::profile::{Location, Tier};

use crate::safepoint::Safepoint;

/// What a source location stands for in code that is to run.
pub(crate) enum SourcePlace {
    /// A call between functions, by the number of its safepoint within the function.
    Call(u32),
    /// Any other instruction, if the code is sampled.
    Site(Site),
}

/// The functions, by the address of their code.
#[derive(Default)]
pub(crate) struct LineTable(RwLock<BTreeMap<usize, FunctionLines>>);

/// Offsets are from the start of the function's code, and in order.
struct FunctionLines {
    function: FuncId,
    len: u32,
    /// Each site has the bytes up to its offset.
    ends: Vec<(u32, Site)>,
    /// Where control may come from elsewhere than the instruction before.
    jump_targets: Vec<u32>,
}

impl SourcePlace {
    const IS_SITE: u32 = 1 << 31;

    pub(crate) fn encode(self) -> SourceLoc {
        SourceLoc::new(match self {
            Self::Call(safepoint) => safepoint,
            Self::Site(site) => site.0 | Self::IS_SITE,
        })
    }

    pub(crate) fn decode(location: SourceLoc) -> Option<Self> {
        (!location.is_default()).then(|| match location.bits() & Self::IS_SITE {
            0 => Self::Call(location.bits()),
            _ => Self::Site(Site(location.bits() & !Self::IS_SITE)),
        })
    }
}

impl LineTable {
    pub(crate) fn add(
        &self,
        function: FuncId,
        safepoints: &[Safepoint],
        compiled: &CompiledCode,
        address: usize,
    ) {
        let ranges = compiled.buffer.get_srclocs_sorted().iter();
        let ends = ranges.filter_map(|range| match SourcePlace::decode(range.loc)? {
            SourcePlace::Call(safepoint) => Some((range.end, safepoints[safepoint as usize].site)),
            SourcePlace::Site(site) => Some((range.end, site)),
        });
        let starts = &compiled.bb_starts;
        let falls_through =
            |from, to| starts.get(starts.partition_point(|&it| it <= from)) == Some(&to);
        let jumps = (compiled.bb_edges.iter()).filter(|&&(from, to)| !falls_through(from, to));
        let mut jump_targets = Vec::from_iter(jumps.map(|&(_, to)| to).chain([0]));
        jump_targets.sort_unstable();
        let lines = FunctionLines {
            function,
            len: compiled.code_buffer().len() as u32,
            ends: ends.collect(),
            jump_targets,
        };
        let mut functions = self.0.write().unwrap_or_else(PoisonError::into_inner);
        functions.insert(address, lines);
    }

    /// An address in the instruction to blame for an interrupt at `pc`. A processor finishes a slow
    /// instruction before it takes the interrupt, so that is the one before, unless it has just jumped.
    pub(super) fn interrupted(&self, pc: usize) -> usize {
        let is_target = self.find(pc, |lines, at| {
            lines.jump_targets.binary_search(&at).is_ok()
        });
        pc.wrapping_sub(usize::from(is_target == Some(false)))
    }

    pub(super) fn locate(&self, address: usize) -> Option<Location> {
        self.find(address, |lines, at| {
            let range = lines.ends.get(lines.ends.partition_point(|it| it.0 <= at));
            Location {
                tier: Tier::Jit,
                function: lines.function,
                site: range.map_or(Site::ENTRY, |it| it.1),
            }
        })
    }

    fn find<T>(&self, address: usize, show: impl FnOnce(&FunctionLines, u32) -> T) -> Option<T> {
        let functions = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (start, lines) = functions.range(..=address).next_back()?;
        (address - start < lines.len as usize).then(|| show(lines, (address - start) as u32))
    }
}
