//! Loop-invariant code motion: moves work that is the same on every iteration out of its loop.
//!
//! Arithmetic that cannot fail may run early, even if the loop would never have reached it. A load
//! may not, because its object can be null in that case. So loads move only from the part of the
//! body that every iteration runs, and behind a copy of the loop's test:
//!
//! ```text
//! loop {                             if i < n {
//!     if i >= n { break }                x = p.0
//!     x = p.0                    →       loop { if i >= n { break }; … }
//!     …                              }
//! }
//! ```
//!
//! Inner loops are done first, so a statement can move out of several. See Aho, Lam, Sethi and
//! Ullman, *Compilers: Principles, Techniques, and Tools* (2006), chapter 9.

use mir::{Block, Cond, Function, Label, Operand, Rvalue, Stmt, StmtKind, Usage};

use crate::Context;
use crate::analysis::effects::{self, Regions, can_fail};
use crate::edit::negate;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let usage = Usage::new(function);
    let mut body = std::mem::take(&mut function.body);
    let mut hoister = Hoister {
        ctx,
        function,
        usage,
        clock: 0,
        last_write: vec![0; function.locals.len()],
        last_jump: 0,
    };
    hoister.block(&mut body);
    function.body = body;
}

struct Hoister<'a> {
    ctx: &'a Context<'a>,
    function: &'a Function,
    usage: Usage,
    /// Counts statements, so that "inside this loop" is "since it began".
    clock: u32,
    last_write: Vec<u32>,
    last_jump: u32,
}

/// A loop whose body has been visited.
struct Loop {
    label: Label,
    began: u32,
    writes: Regions,
}

/// What a statement may do that keeps later ones from moving ahead of it, from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Barrier {
    None,
    /// It may have failed or changed something, which has to stay first.
    Effect,
    /// It may have gone elsewhere.
    Jump,
}

impl Hoister<'_> {
    /// Returns the memory that the block writes, and the barrier that each of its statements is.
    fn block(&mut self, block: &mut Block) -> (Regions, Vec<Barrier>) {
        let mut writes = Regions::NONE;
        let mut barriers = Vec::with_capacity(block.len());
        for mut stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
            self.clock += 1;
            let began = self.clock;
            writes |= effects::writes(self.ctx, self.function, &stmt.kind);
            for dest in stmt.kind.dests() {
                self.last_write[dest.index()] = began;
            }
            if stmt.kind.is_jump() {
                self.last_jump = began;
            }

            if let StmtKind::Loop { label, body } = &mut stmt.kind {
                let (inner, barriers) = mir::recurse(|| self.block(body));
                writes |= inner;
                let info = Loop {
                    label: *label,
                    began,
                    writes: inner,
                };
                let guarded = self.extract_invariants(&info, body, &barriers, block);
                block.push(self.guard(guarded, stmt));
            } else {
                stmt.kind
                    .walk_blocks_mut(|inner| writes |= self.block(inner).0);
                block.push(stmt);
            }
            for stmt in &block[barriers.len()..] {
                barriers.push(match &stmt.kind {
                    StmtKind::Assign(_, rvalue) if !can_fail(rvalue) => Barrier::None,
                    StmtKind::Assign(..) => Barrier::Effect,
                    _ if self.last_jump >= began => Barrier::Jump,
                    _ => Barrier::Effect,
                });
            }
        }
        (writes, barriers)
    }

    /// Moves statements to `before`, and returns those that need the loop's test to come first.
    fn extract_invariants(
        &mut self,
        info: &Loop,
        body: &mut Block,
        barriers: &[Barrier],
        before: &mut Block,
    ) -> Option<(ExitTest, Block)> {
        let mut test = None;
        let mut guarded = Vec::new();
        let mut so_far = Barrier::None;
        for (stmt, &barrier) in std::mem::take(body).into_iter().zip(barriers) {
            if let StmtKind::Assign(dest, rvalue) = &stmt.kind
                && self.is_invariant(info, *dest, rvalue)
                && so_far <= strongest_crossable(rvalue)
            {
                self.last_write[dest.index()] = info.began;
                let is_free = strongest_crossable(rvalue) == Barrier::Jump && guarded.is_empty();
                if test.is_none() || is_free {
                    before.push(stmt);
                } else {
                    guarded.push(stmt);
                }
                continue;
            }
            match ExitTest::of(&stmt, info.label) {
                Some(found) if body.is_empty() => test = Some(found),
                _ => so_far = so_far.max(barrier),
            }
            body.push(stmt);
        }
        test.filter(|_| !guarded.is_empty())
            .map(|test| (test, guarded))
    }

    fn is_invariant(&self, info: &Loop, dest: mir::Local, rvalue: &Rvalue) -> bool {
        let mut is_invariant = !self.usage.is_reassigned(dest)
            && !matches!(rvalue, Rvalue::NewRecord(..) | Rvalue::NewList(..));
        rvalue.walk_operands(|operand| {
            if let Operand::Local(local) = operand {
                is_invariant &= self.last_write[local.index()] <= info.began;
            }
        });
        let region = effects::read_region(self.ctx.program, rvalue, self.scalar(dest.into()));
        is_invariant && region.is_none_or(|region| !info.writes.contains(region))
    }

    /// Puts the hoisted statements and the loop behind a copy of its test.
    fn guard(&self, guarded: Option<(ExitTest, Block)>, looping: Stmt) -> Stmt {
        let Some((ExitTest { cond, stays_if }, mut inside)) = guarded else {
            return looping;
        };
        let site = looping.site;
        inside.push(looping);
        let kind = match negate(cond, self.scalar(cond.lhs)) {
            _ if stays_if => StmtKind::branch(cond, inside, Vec::new()),
            Some(negated) => StmtKind::branch(negated, inside, Vec::new()),
            None => StmtKind::branch(cond, Vec::new(), inside),
        };
        Stmt::new(kind, site)
    }

    fn scalar(&self, operand: Operand) -> mir::Scalar {
        self.function.scalar_of(operand)
    }
}

/// The strongest barrier that the operation can be moved ahead of.
fn strongest_crossable(rvalue: &Rvalue) -> Barrier {
    match rvalue {
        _ if can_fail(rvalue) => Barrier::None,
        // An earlier check that passed may be the reason why these need none.
        Rvalue::Item(_) | Rvalue::StringByte(..) => Barrier::None,
        Rvalue::Use(_) | Rvalue::Unary(..) | Rvalue::Binary(..) | Rvalue::Compare(_) => {
            Barrier::Jump
        }
        _ => Barrier::Effect,
    }
}

/// An `if` that does nothing but leave a loop.
#[derive(Clone, Copy)]
struct ExitTest {
    cond: Cond,
    /// The outcome of the condition for which the loop goes on.
    stays_if: bool,
}

impl ExitTest {
    fn of(stmt: &Stmt, label: Label) -> Option<Self> {
        let StmtKind::If {
            cond,
            then,
            otherwise,
        } = &stmt.kind
        else {
            return None;
        };
        let (exit, stays_if) = match (then.as_slice(), otherwise.as_slice()) {
            ([exit], []) => (exit, false),
            ([], [exit]) => (exit, true),
            _ => return None,
        };
        (exit.kind == StmtKind::Break(label)).then_some(Self {
            cond: *cond,
            stays_if,
        })
    }
}
