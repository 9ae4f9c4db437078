//! Moves work that is the same on every turn out of its loop.
//!
//! Arithmetic that cannot fail may run early and for nothing. A load may not, because its object
//! can be null where the loop would not have reached it. So loads move only from the part of the
//! body that every turn runs, and behind a copy of the loop's test:
//!
//! ```text
//! loop { if i >= n { break }; x = p.0; … }   →   if i < n { x = p.0; loop { if i >= n { break }; … } }
//! ```

use mir::{Block, Cond, Function, Label, Operand, Rvalue, Stmt, StmtKind};

use crate::Context;
use crate::analysis::effects::{self, Regions, can_fail};
use crate::analysis::usage::Usage;
use crate::edit::{negate, stmt};

pub(crate) fn run(ctx: Context<'_>, function: &mut Function) {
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
    ctx: Context<'a>,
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

/// What a turn may have done by the time that it reaches a statement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Before {
    Nothing,
    /// It may have failed or changed something, which has to stay first.
    Effect,
    /// It may have gone elsewhere.
    Jump,
}

impl Hoister<'_> {
    /// Returns the memory that the block writes, and what each of its statements may do.
    fn block(&mut self, block: &mut Block) -> (Regions, Vec<Before>) {
        let mut writes = Regions::NONE;
        let mut actions = Vec::with_capacity(block.len());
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
                let (inner, actions) = mir::recurse(|| self.block(body));
                writes |= inner;
                let info = Loop {
                    label: *label,
                    began,
                    writes: inner,
                };
                let guarded = self.empty_loop(&info, body, &actions, block);
                block.push(self.guard(guarded, stmt));
            } else {
                (stmt.kind).walk_blocks_mut(|inner| writes |= self.block(inner).0);
                block.push(stmt);
            }
            for stmt in &block[actions.len()..] {
                actions.push(match &stmt.kind {
                    StmtKind::Assign(_, rvalue) if !can_fail(rvalue) => Before::Nothing,
                    StmtKind::Assign(..) => Before::Effect,
                    _ if self.last_jump >= began => Before::Jump,
                    _ => Before::Effect,
                });
            }
        }
        (writes, actions)
    }

    /// Moves statements to `before`, and returns those that need the loop's test to come first.
    fn empty_loop(
        &mut self,
        info: &Loop,
        body: &mut Block,
        actions: &[Before],
        before: &mut Block,
    ) -> Option<(Test, Block)> {
        let mut test = None;
        let mut guarded = Vec::new();
        let mut so_far = Before::Nothing;
        for (stmt, &action) in std::mem::take(body).into_iter().zip(actions) {
            if let StmtKind::Assign(dest, rvalue) = &stmt.kind
                && self.is_invariant(info, *dest, rvalue)
                && so_far <= tolerance(rvalue)
            {
                self.last_write[dest.index()] = info.began;
                let is_free = tolerance(rvalue) == Before::Jump && guarded.is_empty();
                if test.is_none() || is_free {
                    before.push(stmt);
                } else {
                    guarded.push(stmt);
                }
                continue;
            }
            match Test::of(&stmt, info.label) {
                Some(found) if body.is_empty() => test = Some(found),
                _ => so_far = so_far.max(action),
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

    fn guard(&self, guarded: Option<(Test, Block)>, looping: Stmt) -> Stmt {
        let Some((Test { cond, stays_if }, mut inside)) = guarded else {
            return looping;
        };
        let site = looping.site;
        inside.push(looping);
        let (cond, then, otherwise) = match negate(cond, self.scalar(cond.lhs)) {
            _ if stays_if => (cond, inside, Vec::new()),
            Some(negated) => (negated, inside, Vec::new()),
            None => (cond, Vec::new(), inside),
        };
        let kind = StmtKind::If {
            cond,
            then,
            otherwise,
        };
        stmt(kind, site)
    }

    fn scalar(&self, operand: Operand) -> mir::Scalar {
        self.function.scalar_of(operand)
    }
}

/// The most that the operation can be moved ahead of.
fn tolerance(rvalue: &Rvalue) -> Before {
    match rvalue {
        _ if can_fail(rvalue) => Before::Nothing,
        // An earlier check that passed may be the reason why these need none.
        Rvalue::Item(_) | Rvalue::StringByte(..) => Before::Nothing,
        Rvalue::Use(_) | Rvalue::Unary(..) | Rvalue::Binary(..) | Rvalue::Compare(_) => {
            Before::Jump
        }
        _ => Before::Effect,
    }
}

/// An `if` that does nothing but leave a loop.
#[derive(Clone, Copy)]
struct Test {
    cond: Cond,
    stays_if: bool,
}

impl Test {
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
