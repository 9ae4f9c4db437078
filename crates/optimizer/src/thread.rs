//! Jump threading: sends a branch that has just decided a value straight to the code that the value
//! selects.
//!
//! An inlined iterator makes an `Option` in two branches, and its caller takes it apart at once:
//!
//! ```text
//! if i < n { tag = 1; x = … } else { tag = 0 }       if i < n { tag = 1; x = … }
//! if tag == 0 { break }                          →   else { tag = 0; break }
//! ```
//!
//! Here the first statement is the *producer*, the second the *test*, and each way to get from
//! the one to the other an *exit*. An arm of the test that only one exit leads to is moved there. One
//! that several lead to stays where it is, after a new block that they break out of. Removing dead
//! code then finishes the job.
//!
//! See Mueller and Whalley, *Avoiding Conditional Branches by Code Replication* (1995).

use mir::{Block, Cond, Function, Label, Local, Operand, Rvalue, Site, Stmt, StmtKind};

use crate::Context;
use crate::analysis::fold;
use crate::edit::{self, has_blocks, size_within};

const MAX_PRODUCER_SIZE: usize = 200;
/// The assignments between the producer and the test are copied to every exit.
const MAX_BETWEEN: usize = 3;
const MAX_ARMS: usize = 16;
/// The test is copied to each exit that does not know its outcome.
const MAX_TEST_COPIES: usize = 4;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let labels_before = function.label_count;
    let mut body = std::mem::take(&mut function.body);
    thread_block(function, &mut body);
    function.body = body;
    // Every test that is threaded adds a label.
    ctx.has_progressed |= function.label_count != labels_before;
}

fn thread_block(function: &mut Function, block: &mut Block) {
    for mut stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
        stmt.kind
            .walk_blocks_mut(|inner| thread_block(function, inner));
        match Plan::new(block, &stmt.kind) {
            Some(plan) => plan.apply(function, block, stmt),
            None => block.push(stmt),
        }
    }
}

/// What an exit knows about the tested local.
#[derive(Clone, Copy)]
enum Known {
    Constant(Operand),
    NotNull,
    /// It is the result of a comparison, which a copy of the test can branch on directly.
    Comparison,
    Nothing,
}

impl Known {
    fn after(kind: &StmtKind) -> Self {
        match kind {
            StmtKind::Assign(_, Rvalue::Use(Operand::Local(_))) => Self::Nothing,
            StmtKind::Assign(_, Rvalue::Use(constant)) => Self::Constant(*constant),
            StmtKind::Assign(_, Rvalue::NewRecord(..) | Rvalue::NewList(..)) => Self::NotNull,
            StmtKind::Assign(_, Rvalue::Compare(_)) => Self::Comparison,
            _ => Self::Nothing,
        }
    }

    /// Which block of the test runs.
    fn arm(self, test: &StmtKind) -> Option<usize> {
        let holds = match (test, self) {
            (StmtKind::If { cond, .. }, Self::Constant(lhs)) => {
                fold::compare(Cond { lhs, ..*cond })?
            }
            (StmtKind::If { cond, .. }, Self::NotNull) if cond.rhs == Operand::Null => {
                cond.op == mir::CompareOp::Ne
            }
            (StmtKind::Switch { arms, .. }, Self::Constant(Operand::Int(value))) => {
                let listed = arms.iter().position(|arm| arm.values.contains(&value));
                return Some(listed.unwrap_or(arms.len()));
            }
            _ => return None,
        };
        Some(usize::from(!holds))
    }
}

struct Plan {
    local: Local,
    producer_at: usize,
    on_entry: Known,
    /// For each block of the test, whether one exit leads to it, and that from outside any loop.
    is_movable: Vec<bool>,
}

impl Plan {
    /// `None` unless the statement is a test, follows a producer, and is worth threading.
    fn new(before: &mut [Stmt], test: &StmtKind) -> Option<Self> {
        let (local, arm_count) = match test {
            StmtKind::If { cond, .. } if cond.rhs.as_local().is_none() => (cond.lhs.as_local()?, 2),
            StmtKind::Switch { value, arms, .. } if arms.len() < MAX_ARMS => {
                (value.as_local()?, arms.len() + 1)
            }
            _ => return None,
        };
        let is_passed_over =
            |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Assign(dest, _) if dest != local);
        let last_other = |stmts: &[Stmt]| {
            let passed = stmts.iter().rev().take(MAX_BETWEEN);
            stmts
                .len()
                .checked_sub(passed.take_while(is_passed_over).count() + 1)
        };
        let producer_at = last_other(before).filter(|&at| has_blocks(&before[at].kind))?;
        let on_entry = last_other(&before[..producer_at])
            .map(|at| &before[at].kind)
            .filter(|kind| kind.dests() == [local])
            .map_or(Known::Nothing, Known::after);
        let producer = &mut before[producer_at];
        size_within(std::slice::from_ref(producer), MAX_PRODUCER_SIZE)?;

        let mut arrivals = vec![0; arm_count];
        let (mut pays, mut test_copies) = (false, 0);
        for_each_exit(producer, local, on_entry, |exit| {
            // An arm must not move into a loop, so such an exit counts as more than one.
            let weight = if exit.is_in_loop { 2 } else { 1 };
            match exit.known.arm(test) {
                Some(arm) => arrivals[arm] += weight,
                None => {
                    arrivals.iter_mut().for_each(|count| *count += weight);
                    test_copies += 1;
                }
            }
            pays |= exit.known.arm(test).is_some() || matches!(exit.known, Known::Comparison);
        });
        (pays && test_copies <= MAX_TEST_COPIES).then(|| Self {
            local,
            producer_at,
            on_entry,
            is_movable: arrivals.into_iter().map(|count| count <= 1).collect(),
        })
    }

    fn apply(self, function: &mut Function, block: &mut Block, mut test: Stmt) {
        let site = test.site;
        let between = block.split_off(self.producer_at + 1);
        let mut producer = block.remove(self.producer_at);
        let done = function.new_label();
        let mut arms = Vec::new();
        test.kind.walk_blocks_mut(|body| {
            let is_movable = self.is_movable[arms.len()];
            arms.push(Arm::new(function, body, is_movable, done, site));
        });

        for_each_exit(&mut producer, self.local, self.on_entry, |exit| {
            exit.block.pop_if(|last| last.kind.is_jump());
            exit.block.extend_from_slice(&between);
            match exit.known.arm(&test.kind) {
                Some(arm) => exit.block.append(&mut arms[arm].enter(site)),
                None => {
                    let mut test = test.clone();
                    let mut entries = arms.iter_mut().map(|arm| arm.enter(site));
                    test.kind
                        .walk_blocks_mut(|body| *body = entries.next().unwrap_or_default());
                    exit.block.push(test);
                }
            }
        });

        let mut body = vec![producer];
        for arm in arms {
            match arm {
                Arm::Shared(label, mut arm_body) => {
                    body = vec![Stmt::new(StmtKind::Block { label, body }, site)];
                    body.append(&mut arm_body);
                }
                Arm::Moved(unused) | Arm::Copied(unused) => edit::discard(unused),
            }
        }
        block.push(Stmt::new(StmtKind::Block { label: done, body }, site));
    }
}

/// A block of the test, which now ends in a jump.
enum Arm {
    /// It is only the jump, so each exit gets a copy.
    Copied(Block),
    /// At most one exit leads to it, and takes it.
    Moved(Block),
    /// It follows the block with this label, and each exit breaks out of that.
    Shared(Label, Block),
}

impl Arm {
    fn new(
        function: &mut Function,
        body: &mut Block,
        is_movable: bool,
        done: Label,
        site: Site,
    ) -> Self {
        let mut body = std::mem::take(body);
        if !body.last().is_some_and(|last| last.kind.is_jump()) {
            body.push(Stmt::new(StmtKind::Break(done), site));
        }
        match body.len() {
            1 => Self::Copied(body),
            _ if is_movable => Self::Moved(body),
            _ => Self::Shared(function.new_label(), body),
        }
    }

    fn enter(&mut self, site: Site) -> Block {
        match self {
            Self::Copied(jump) => jump.clone(),
            Self::Moved(body) => std::mem::take(body),
            Self::Shared(label, _) => vec![Stmt::new(StmtKind::Break(*label), site)],
        }
    }
}

/// A block whose end, or the `break` there, leads to whatever follows the producer.
struct Exit<'a> {
    block: &'a mut Block,
    known: Known,
    is_in_loop: bool,
}

fn for_each_exit(producer: &mut Stmt, local: Local, known: Known, visit: impl FnMut(Exit<'_>)) {
    let mut search = ExitSearch {
        local,
        labels: Vec::new(),
        writes: 0,
        visit,
    };
    let position = Position {
        is_last: true,
        is_in_loop: false,
    };
    search.compound(&mut producer.kind, known, position);
}

/// Where a statement or a block is within the producer.
#[derive(Clone, Copy)]
struct Position {
    /// Whether running off its end leaves the producer.
    is_last: bool,
    is_in_loop: bool,
}

struct ExitSearch<F> {
    local: Local,
    /// A `break` to one of these leaves the producer.
    labels: Vec<Label>,
    /// How many writes of the local have been passed.
    writes: usize,
    visit: F,
}

impl<F: FnMut(Exit<'_>)> ExitSearch<F> {
    fn compound(&mut self, kind: &mut StmtKind, known: Known, position: Position) {
        if position.is_last
            && let Some(label) = edit::label_mut(kind)
        {
            self.labels.push(*label);
        }
        match kind {
            StmtKind::Loop { body, .. } => {
                let position = Position {
                    is_last: false,
                    is_in_loop: true,
                };
                self.block(body, Known::Nothing, position);
            }
            _ => kind.walk_blocks_mut(|inner| self.block(inner, known, position)),
        }
    }

    fn block(&mut self, block: &mut Block, mut known: Known, position: Position) {
        let (count, leads_out) = match block.last().map(|last| &last.kind) {
            Some(StmtKind::Break(label)) if self.labels.contains(label) => (block.len() - 1, true),
            Some(jump) if jump.is_jump() => (block.len() - 1, false),
            _ => (block.len(), position.is_last),
        };
        for (at, Stmt { kind, .. }) in block[..count].iter_mut().enumerate() {
            if has_blocks(kind) {
                let is_last = leads_out && at + 1 == count;
                let writes_before = self.writes;
                let position = Position {
                    is_last,
                    ..position
                };
                mir::recurse(|| self.compound(kind, known, position));
                if is_last {
                    return;
                } else if self.writes != writes_before {
                    known = Known::Nothing;
                }
            } else if kind.dests().contains(&self.local) {
                known = Known::after(kind);
                self.writes += 1;
            }
        }
        if leads_out {
            (self.visit)(Exit {
                block,
                known,
                is_in_loop: position.is_in_loop,
            });
        }
    }
}
