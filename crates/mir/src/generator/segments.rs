//! Cuts the body of a generator into *segments*, each of which is entered only at its top.
//!
//! Structured code cannot jump into a loop or a branch, as resuming would have to. So a statement that
//! holds a `yield` is taken apart, and all the others stay whole:
//!
//! ```text
//! i = 0                          'a: i = 0; goto 'b
//! loop {                         'b: if i >= n { goto finish }
//!     if i >= n { break }            if is_odd { yield(i); goto 'c }
//!     if is_odd { yield(i) }         goto 'c
//!     i = i + 1                  'c: i = i + 1; goto 'b
//! }
//! return
//! ```
//!
//! No statement is copied, so the result is as long as the body. Until the segments are joined again,
//! a `goto` is written as a `Continue` of the segment's label, and one follows each `yield`.

use std::mem;

use crate::liveness::{BitSet, Liveness, Precision, Tracked};
use crate::{Block, Function, Label, Local, Site, Stmt, StmtKind, ssa_locals};

pub(super) struct Segments {
    /// In the order of the text, so the generator starts at the first.
    pub(super) list: Vec<Segment>,
    /// For each label that names one of the list, its position.
    positions: Vec<Option<usize>>,
    /// Where every `return` goes.
    finish: Label,
    pub(super) tracked: Tracked,
    /// For each of the list, the locals that are live at its top.
    pub(super) live: Vec<BitSet>,
}

pub(super) struct Segment {
    pub(super) label: Label,
    /// What runs when it is entered from elsewhere, but not when it goes back to its own top.
    pub(super) prologue: Block,
    /// Control never reaches its end.
    pub(super) body: Block,
}

/// Where a `goto` leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Segment(usize),
    Finish,
}

/// The end of a block that goes to a segment.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) target: Target,
    /// Whether a `yield` comes before the `goto`, so that the next `Resume` is what goes there.
    pub(super) suspends: bool,
}

impl Segments {
    /// Takes the function's body.
    pub(super) fn cut(function: &mut Function) -> Self {
        let (finish, body) = (function.new_label(), mem::take(&mut function.body));
        let mut cutter = Cutter {
            after: vec![None; function.label_count as usize],
            function,
            list: Vec::new(),
        };
        let first = cutter.new_segment(None);
        let cut = cutter.block(body);
        cutter.list[first].body = cut.head;
        cutter.close(cut.tail.unwrap_or(first), finish, Site::ENTRY);

        let mut list = cutter.link(finish);
        let (tracked, live) = find_live_locals(function, &mut list);
        Self {
            positions: positions(function, &list),
            list,
            finish,
            tracked,
            live,
        }
    }

    /// The locals whose values pass from one segment to another, or from the `Start` to the first.
    pub(super) fn saved_locals(&self) -> Vec<Local> {
        let mut all = self.tracked.empty_set();
        self.live.iter().for_each(|live| all.union(live));
        let mut locals = Vec::new();
        all.for_each(|number| locals.push(self.tracked.locals[number]));
        locals
    }

    pub(super) fn is_live(&self, local: Local, at: Target) -> bool {
        match (at, self.tracked.number(local)) {
            (Target::Segment(at), Some(number)) => self.live[at].contains(number),
            _ => false,
        }
    }

    /// How a block of some segment ends, if that is with a `goto`.
    pub(super) fn exit(&self, block: &[Stmt]) -> Option<Exit> {
        let (last, before) = block.split_last()?;
        let target = match last.kind {
            StmtKind::Continue(label) if label == self.finish => Target::Finish,
            StmtKind::Continue(label) => Target::Segment((*self.positions.get(label.index())?)?),
            _ => return None,
        };
        let suspends = before.last().is_some_and(|it| it.kind.is_yield());
        Some(Exit { target, suspends })
    }

    /// Visits the exits of a block and of the blocks inside it.
    pub(super) fn walk_exits(&self, block: &[Stmt], visit: &mut impl FnMut(Exit)) {
        for stmt in block {
            stmt.kind.walk_blocks(|inner| self.walk_exits(inner, visit));
        }
        self.exit(block).into_iter().for_each(visit);
    }
}

struct Cutter<'a> {
    function: &'a mut Function,
    list: Vec<Segment>,
    /// For the label of each statement that was taken apart, that of the segment after it.
    after: Vec<Option<Label>>,
}

/// What has become of a block.
#[derive(Default)]
struct Cut {
    /// Its code up to the first cut.
    head: Block,
    /// The segment that holds its end, if it has been cut.
    tail: Option<usize>,
}

impl Cutter<'_> {
    fn block(&mut self, block: Block) -> Cut {
        let mut cut = Cut::default();
        for stmt in block {
            let site = stmt.site;
            let label = stmt.kind.declared_label();
            let (code, open_ends) = cancellation::recurse(|| self.stmt(stmt));
            match cut.tail {
                Some(tail) => self.list[tail].body.extend(code),
                None => cut.head.extend(code),
            }
            let Some(open_ends) = open_ends else {
                continue;
            };
            // The statement holds a `yield`, so whatever follows it is a new segment.
            let next = self.new_segment(None);
            let after = self.list[next].label;
            if let Some(label) = label {
                self.after[label.index()] = Some(after);
            }
            if cut.tail.is_none() {
                end_with_goto(&mut cut.head, after, site);
            }
            for end in open_ends.into_iter().chain(cut.tail.replace(next)) {
                self.close(end, after, site);
            }
        }
        cut
    }

    /// Returns the code that takes the statement's place. If it holds a `yield`, also returns the
    /// segments whose ends lead to the next statement.
    fn stmt(&mut self, mut stmt: Stmt) -> (Block, Option<Vec<usize>>) {
        if stmt.kind.is_yield() {
            return (vec![stmt], Some(Vec::new()));
        }
        let top = match stmt.kind {
            StmtKind::Loop { label, .. } => Some(self.new_segment(Some(label))),
            _ => None,
        };
        let mut tails = Vec::new();
        stmt.kind.walk_blocks_mut(|inner| {
            let cut = self.block(mem::take(inner));
            *inner = cut.head;
            tails.extend(cut.tail);
        });
        match (stmt.kind, top) {
            (kind, _) if tails.is_empty() => {
                self.list.truncate(top.unwrap_or(self.list.len()));
                (vec![Stmt::new(kind, stmt.site)], None)
            }
            (StmtKind::Loop { label, body }, Some(top)) => {
                self.list[top].body = body;
                self.close(tails[0], label, stmt.site);
                let enter = Stmt::new(StmtKind::Continue(label), stmt.site);
                (vec![enter], Some(Vec::new()))
            }
            (StmtKind::Block { body, .. }, _) => (body, Some(tails)),
            (branch, _) => (vec![Stmt::new(branch, stmt.site)], Some(tails)),
        }
    }

    /// The top of a loop keeps the loop's label, so a `continue` is a `goto` already.
    fn new_segment(&mut self, label: Option<Label>) -> usize {
        self.list.push(Segment {
            label: label.unwrap_or_else(|| self.function.new_label()),
            prologue: Block::new(),
            body: Block::new(),
        });
        self.list.len() - 1
    }

    fn close(&mut self, segment: usize, next: Label, site: Site) {
        end_with_goto(&mut self.list[segment].body, next, site);
    }

    /// Turns the other jumps that leave a segment into `goto`s, and keeps the segments that do
    /// something and can be reached. So a `yield` at the end of a loop resumes at the loop's top.
    fn link(mut self, finish: Label) -> Vec<Segment> {
        for segment in &mut self.list {
            crate::walk_mut(&mut segment.body, |stmt| match stmt.kind {
                StmtKind::Return(_) => stmt.kind = StmtKind::Continue(finish),
                StmtKind::Break(label) if let Some(after) = self.after[label.index()] => {
                    stmt.kind = StmtKind::Continue(after);
                }
                _ => {}
            });
        }
        let positions = positions(self.function, &self.list);
        let mut forwards = Vec::from_iter(self.list.iter().map(Segment::only_goto));
        let mut resolve = |label: Label| {
            let mut passed = Vec::new();
            let mut last = label;
            while let Some(at) = positions[last.index()]
                && let Some(next) = forwards[at]
            {
                passed.push(at);
                last = next;
            }
            passed.into_iter().for_each(|at| forwards[at] = Some(last));
            last
        };

        let mut is_reached = vec![false; self.list.len()];
        let mut pending = vec![resolve(self.list[0].label)];
        while let Some(label) = pending.pop() {
            if let Some(at) = positions[label.index()]
                && !mem::replace(&mut is_reached[at], true)
            {
                crate::walk_mut(&mut self.list[at].body, |stmt| {
                    if let StmtKind::Continue(label) = &mut stmt.kind {
                        *label = resolve(*label);
                        pending.push(*label);
                    }
                });
            }
        }
        let marked = self.list.into_iter().zip(is_reached);
        marked.filter_map(|(it, kept)| kept.then_some(it)).collect()
    }
}

impl Segment {
    fn only_goto(&self) -> Option<Label> {
        match self.body.first()?.kind {
            StmtKind::Continue(label) => Some(label),
            _ => None,
        }
    }
}

/// To the analysis each segment is a loop, which any other may `continue`.
fn find_live_locals(function: &mut Function, list: &mut [Segment]) -> (Tracked, Vec<BitSet>) {
    let as_loop = |segment: &mut Segment| {
        let (label, body) = (segment.label, mem::take(&mut segment.body));
        Stmt::new(StmtKind::Loop { label, body }, Site::ENTRY)
    };
    function.body = list.iter_mut().map(as_loop).collect();

    // A local that is in SSA form is written and read in one segment.
    let is_ssa = ssa_locals(function);
    let may_cross = |local: &Local| local.index() < function.param_count || !is_ssa[local.index()];
    let tracked = Tracked::new(function, function.local_ids().filter(may_cross), usize::MAX);
    let liveness = Liveness::new(function, &tracked, Precision::Exact);
    let live = list.iter().map(|it| liveness.at_top(it.label).clone());
    let live = live.collect();

    for (segment, mut stmt) in list.iter_mut().zip(mem::take(&mut function.body)) {
        (stmt.kind).walk_blocks_mut(|body| segment.body = mem::take(body));
    }
    (tracked, live)
}

fn positions(function: &Function, list: &[Segment]) -> Vec<Option<usize>> {
    let mut positions = vec![None; function.label_count as usize];
    for (at, segment) in list.iter().enumerate() {
        positions[segment.label.index()] = Some(at);
    }
    positions
}

fn end_with_goto(block: &mut Block, target: Label, site: Site) {
    if !block.last().is_some_and(|last| last.kind.is_jump()) {
        block.push(Stmt::new(StmtKind::Continue(target), site));
    }
}
