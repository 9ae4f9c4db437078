//! Keeps the locals of a generator in a record, its *frame*, which is also the `Iter` itself.
//!
//! A local gets a slot if its value passes from one segment to another. It is stored whenever it is
//! assigned, and a segment starts by loading those that it reads. Saving every live local at every
//! `yield` would take code in proportion to their product.
//!
//! ```text
//! word = words[i]          words = iter.words; i = iter.i
//! i = i + 1                word = words[i]
//! yield(word)        →     i = i + 1; iter.i = i
//! goto 2                   iter.last = null              if `last` was live, and no longer is
//!                          iter.state = 2
//!                          return 1, word
//! ```
//!
//! While it runs, its state is the [stamp](Global::RUN_STAMP) of the present run. To be resumed in
//! that state is an error. But a failure ends the run and leaves the stamp behind, so that of an
//! earlier run means that it has finished. That way nothing has to be done as the stack unwinds.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::dispatch::{self, Parts};
use super::segments::{Segments, Target};
use super::{
    FINISHED, FIRST_STATE, Generator, HAS_PEEKED, PEEKED, RESUME, STATE, return_item,
    return_no_item,
};
use crate::program::intern;
use crate::{
    Block, CompareOp, Cond, Constant, ConstantId, FuncId, Function, Global, GlobalId, Layout,
    LayoutId, Local, Operand, Program, RecordNames, Rvalue, Scalar, Site, SiteData, Stmt, StmtKind,
    Subject, debug, walk,
};

/// The first parameter of a body.
const ITERATOR: Operand = Operand::Local(Local(0));

const ALREADY_RUNNING: &str = "this generator is already running, so it cannot be resumed";

/// How to make the frame of a lowered generator.
#[derive(Debug, Clone)]
pub struct Frame {
    layout: LayoutId,
    slots: Vec<Scalar>,
    /// For each argument of the `Start`, its slot. One that is never read has none.
    arguments: Vec<Option<u32>>,
    /// For listings.
    pub(super) names: Option<Arc<Subject>>,
}

impl Frame {
    /// The tag of its layout, by which a view of the heap tells it from any other record.
    pub const TAG: u32 = u32::MAX;

    /// The field or the variable that a slot holds, if the body was built with debug information.
    pub fn slot_name(&self, slot: u32) -> Option<String> {
        self.names.as_ref()?.slot(slot)
    }

    pub(super) fn allocation(&self, body: FuncId, args: &[Operand]) -> Rvalue {
        let mut values = Vec::from_iter(self.slots.iter().copied().map(Operand::zero));
        values[RESUME as usize] = Operand::Function(body);
        values[STATE as usize] = Operand::Int(FIRST_STATE);
        for (slot, &arg) in self.arguments.iter().zip(args) {
            if let Some(slot) = *slot {
                values[slot as usize] = arg;
            }
        }
        Rvalue::NewRecord(self.layout, values)
    }
}

/// What frames need from the program's tables.
pub(super) struct Tables {
    run_stamp: GlobalId,
    already_running: Operand,
    layouts: HashMap<Layout, LayoutId>,
}

impl Tables {
    pub(super) fn new(program: &mut Program) -> Self {
        let run_stamp = Global {
            name: Global::RUN_STAMP.into(),
            scalar: Scalar::Int,
            is_set_once: false,
        };
        let message = Constant::String(ALREADY_RUNNING.into());
        let layouts = program.layouts.iter().cloned().zip((0..).map(LayoutId));
        Self {
            run_stamp: GlobalId(intern(&mut program.globals, run_stamp)),
            already_running: Operand::Constant(ConstantId(intern(&mut program.constants, message))),
            layouts: layouts.collect(),
        }
    }

    fn record_layout(&mut self, program: &mut Program, slots: Vec<Scalar>) -> LayoutId {
        let layout = Layout::Record {
            tag: Frame::TAG,
            slots,
        };
        *self.layouts.entry(layout).or_insert_with_key(|layout| {
            program.layouts.push(layout.clone());
            LayoutId(program.layouts.len() as u32 - 1)
        })
    }
}

/// Makes a yielding function the one that a `Resume` calls. Its locals keep their numbers, which is
/// what debug information knows them by.
pub(super) fn lower_body(program: &mut Program, tables: &mut Tables, function: &mut Function) {
    let item = function.yielded().unwrap_or_default().to_vec();
    let pinned = debug::pinned_locals(function);
    let mut segments = Segments::cut(function);
    let mut saved = [segments.saved_locals(), pinned.clone()].concat();
    saved.sort_unstable();
    saved.dedup();

    let mut slots = [&[Scalar::Int; PEEKED as usize][..], &item].concat();
    let mut slot_of = vec![None; function.locals.len()];
    for &local in &saved {
        slot_of[local.index()] = Some(slots.len() as u32);
        slots.push(function.scalar_of(local.into()));
    }
    let is_passed =
        |local| !segments.list.is_empty() && segments.is_live(local, Target::Segment(0));
    let params = function.local_ids().take(function.param_count).skip(1);
    let frame = Frame {
        layout: tables.record_layout(program, slots.clone()),
        slots,
        arguments: (params.map(|it| slot_of[it.index()].filter(|_| is_passed(it)))).collect(),
        names: (function.debug_info).map(|_| slot_names(function, item.len(), &saved)),
    };

    let mut writer = Writer::new(function, &frame, slot_of, pinned);
    for at in 0..segments.list.len() {
        writer.segment(function, &mut segments, at);
    }
    let state = function.new_local(Scalar::Int, Some("state".into()));
    let stamp = function.new_local(Scalar::Int, None);
    let mut body = vec![];
    writer.replay_peeked(function, &item, &mut body);
    let read_stamp = StmtKind::Assign(stamp, Rvalue::Global(tables.run_stamp));
    body.extend([
        writer.load(state, STATE, Site::ENTRY),
        Stmt::new(read_stamp, Site::ENTRY),
        writer.store(STATE, stamp.into(), Site::ENTRY),
    ]);

    let pinned = writer.with_slots(writer.pinned.clone()).into_iter();
    body.extend(pinned.map(|(local, slot)| writer.load(local, slot, Site::ENTRY)));

    let is_running = Cond::new(CompareOp::Eq, state.into(), stamp.into());
    let parts = Parts {
        state,
        suspend: &|next, site| writer.store(STATE, Operand::Int(next), site),
        on_other_state: vec![fail_if(function, is_running, tables.already_running)],
        finish: writer.finish(function, &saved),
    };
    body.append(&mut dispatch::join(function, segments, parts));

    function.body = body;
    function.param_count = 1;
    function.param_tags.clear();
    function.results = [&[Scalar::Int], &item[..]].concat();
    function.generator = Some(Box::new(Generator::Lowered(frame)));
}

/// Writes the loads and stores of one frame.
struct Writer {
    slot_of: Vec<Option<u32>>,
    /// The variables that a debugger may ask for, in order. They are loaded first of all, and never cleared.
    pinned: Vec<Local>,
    /// For each site of the body, one with the same source that names the slots.
    sites: Vec<Site>,
}

impl Writer {
    fn new(
        function: &mut Function,
        frame: &Frame,
        slot_of: Vec<Option<u32>>,
        pinned: Vec<Local>,
    ) -> Self {
        let sites = (0..function.sites.len() as u32).map(Site);
        let sites = sites.map(|site| function.site_about(site, frame.names.clone()));
        Self {
            slot_of,
            pinned,
            sites: sites.collect(),
        }
    }

    fn segment(&mut self, function: &Function, segments: &mut Segments, at: usize) {
        let mut body = mem::take(&mut segments.list[at].body);
        let (mut loaded, mut held) = (Vec::new(), Vec::new());
        walk(&body, |stmt| {
            stmt.kind.walk_reads(|local| loaded.push(local));
            held.extend_from_slice(stmt.kind.dests());
        });
        loaded.retain(|&local| segments.is_live(local, Target::Segment(at)));
        segments.live[at].for_each(|number| held.push(segments.tracked.locals[number]));
        held.retain(|&local| function.scalar_of(local.into()) == Scalar::Ref);
        let [loaded, held] = [loaded, held].map(|mut locals| {
            locals.retain(|local| self.pinned.binary_search(local).is_err());
            self.with_slots(locals)
        });

        let site = body.first().map_or(Site::ENTRY, |first| first.site);
        let loads = loaded.iter().map(|&(it, slot)| self.load(it, slot, site));
        segments.list[at].prologue = loads.collect();
        self.write_through(segments, &held, &mut body);
        segments.list[at].body = body;
    }

    /// Stores each saved local after it is assigned. Before each exit, clears the references among
    /// those that the frame may hold that are dead where it leads, so that they can be collected.
    fn write_through(&self, segments: &Segments, held: &[(Local, u32)], block: &mut Block) {
        let exit = segments.exit(block);
        let ending = exit.map_or(0, |exit| 1 + usize::from(exit.suspends));
        let mut ending = block.split_off(block.len() - ending);
        for mut stmt in mem::take(block) {
            (stmt.kind).walk_blocks_mut(|inner| self.write_through(segments, held, inner));
            let (written, site) = (self.with_slots(stmt.kind.dests().to_vec()), stmt.site);
            block.push(stmt);
            block.extend((written.into_iter()).map(|(it, slot)| self.store(slot, it.into(), site)));
        }
        // Finishing clears them all, in one place.
        if let Some(exit) = exit.filter(|exit| exit.suspends || exit.target != Target::Finish) {
            let dead = held
                .iter()
                .filter(|it| !segments.is_live(it.0, exit.target));
            block.extend(dead.map(|&(_, slot)| self.store(slot, Operand::Null, ending[0].site)));
        }
        block.append(&mut ending);
    }

    /// `peek` takes an item and leaves it in the frame, for the next `Resume` to give.
    fn replay_peeked(&self, function: &mut Function, item: &[Scalar], out: &mut Block) {
        let has_peeked = function.new_local(Scalar::Int, None);
        let mut replay = vec![self.store(HAS_PEEKED, Operand::Int(0), Site::ENTRY)];
        let mut words = Vec::new();
        for (&scalar, slot) in item.iter().zip(PEEKED..) {
            let word = function.new_local(scalar, None);
            replay.push(self.load(word, slot, Site::ENTRY));
            if scalar == Scalar::Ref {
                replay.push(self.store(slot, Operand::Null, Site::ENTRY));
            }
            words.push(word.into());
        }
        replay.push(return_item(&words, Site::ENTRY));
        let test = StmtKind::branch(Cond::is_true(has_peeked.into()), replay, Block::new());
        out.push(self.load(has_peeked, HAS_PEEKED, Site::ENTRY));
        out.push(Stmt::new(test, Site::ENTRY));
    }

    fn finish(&self, function: &Function, saved: &[Local]) -> Block {
        let mut code = vec![self.store(STATE, Operand::Int(FINISHED), Site::ENTRY)];
        for (local, slot) in self.with_slots(saved.to_vec()) {
            if function.scalar_of(local.into()) == Scalar::Ref {
                code.push(self.store(slot, Operand::Null, Site::ENTRY));
            }
        }
        code.push(return_no_item(function));
        code
    }

    /// Those of the locals that have a slot, once each.
    fn with_slots(&self, mut locals: Vec<Local>) -> Vec<(Local, u32)> {
        locals.sort_unstable();
        locals.dedup();
        let with_slot = |local: Local| Some((local, self.slot_of[local.index()]?));
        locals.into_iter().filter_map(with_slot).collect()
    }

    fn load(&self, dest: Local, slot: u32, site: Site) -> Stmt {
        let field = Rvalue::Field {
            object: ITERATOR,
            slot,
            is_mutable: true,
        };
        Stmt::new(StmtKind::Assign(dest, field), self.sites[site.index()])
    }

    fn store(&self, slot: u32, value: Operand, site: Site) -> Stmt {
        let kind = StmtKind::SetField {
            object: ITERATOR,
            slot,
            value,
        };
        Stmt::new(kind, self.sites[site.index()])
    }
}

/// The failure has no source of its own, so a trace starts at the code that resumed the generator.
fn fail_if(function: &mut Function, cond: Cond, message: Operand) -> Stmt {
    let nowhere = function.new_site(SiteData::default());
    let fail = vec![Stmt::new(StmtKind::Fail(message), nowhere)];
    Stmt::new(StmtKind::branch(cond, fail, Block::new()), Site::ENTRY)
}

fn slot_names(function: &Function, item_words: usize, saved: &[Local]) -> Arc<Subject> {
    let header = [
        ("resume", 1),
        ("state", 1),
        ("has_peeked", 1),
        ("peeked", item_words),
    ];
    let header = header.map(|(name, words)| (SmolStr::new_static(name), words));
    let locals = saved.iter().map(|local| {
        let name = function.locals[local.index()].name.clone();
        (name.unwrap_or_else(|| format_smolstr!("t{}", local.0)), 1)
    });
    Arc::new(Subject::Record(RecordNames {
        ty: "Iter".into(),
        variant: None,
        fields: header.into_iter().chain(locals).collect(),
    }))
}
