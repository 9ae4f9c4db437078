//! Control-flow simplification: puts branches, blocks and jumps in their plainest form.
//!
//! ```text
//! loop '0 {                               loop '0 {
//!     block '1 {                              if i >= n { break '0 }
//!         if i < n {                          i = i + 1
//!             i = i + 1           →       }
//!             break '1
//!         } else { break '0 }
//!     }
//! }
//! ```
//!
//! Afterwards a jump goes straight to code that does something, every `block` is broken out of, and
//! an `if` that leaves has no `else`. The walk carries along the jump that running off the end of the
//! current block amounts to. A jump to that same place can be dropped.
//!
//! These are the branch optimisations of Muchnick, *Advanced Compiler Design and Implementation*
//! (1997), chapter 18, done on a tree in place of a graph.

use mir::{Block, CompareOp, Cond, Function, Label, Operand, Rvalue, Site, Stmt, StmtKind};

use crate::Context;
use crate::edit::{self, negate};

/// A block with more early exits than this reads better than the `else`s that could replace it.
const MAX_NESTED_EXITS: u32 = 4;
/// A `return` of more values is not copied into the branches that lead to it.
const MAX_COPIED_RESULTS: usize = 8;

pub(crate) fn run(_: &mut Context<'_>, function: &mut Function) {
    let body = std::mem::take(&mut function.body);
    let mut tidier = Tidier {
        function,
        labels: vec![LabelInfo::default(); function.label_count as usize],
        innermost_loop: None,
    };
    function.body = tidier.block(body, None);
}

/// The jump that running off the end of some code amounts to, if it amounts to one.
type Next<'a> = Option<&'a StmtKind>;

struct Tidier<'a> {
    function: &'a Function,
    labels: Vec<LabelInfo>,
    innermost_loop: Option<Label>,
}

#[derive(Clone, Default)]
struct LabelInfo {
    /// The jump that comes straight after the statement.
    followed_by: Option<StmtKind>,
    is_loop: bool,
    breaks: u32,
    continues: u32,
}

impl Tidier<'_> {
    fn block(&mut self, block: Block, next: Next<'_>) -> Block {
        let mut out = Vec::with_capacity(block.len());
        let mut stmts = block.into_iter().peekable();
        while let Some(current) = stmts.next() {
            cancellation::check();
            let site = current.site;
            if current.kind.is_jump() {
                self.jump(&mut out, current, next);
                break;
            } else if !edit::has_blocks(&current.kind) {
                out.push(current);
            } else {
                let following = stmts.peek().map(|stmt| self.destination(&stmt.kind));
                let next = following.as_ref().map_or(next, Option::as_ref);
                mir::recurse(|| self.compound(&mut out, current, next));
                if !self.falls_through(&out) {
                    break;
                }
            }
            if stmts.peek().is_none() {
                self.copy_return(&mut out, next, site);
            }
        }
        edit::discard(stmts);
        out
    }

    /// A branch that returns for itself saves a jump, and a copy into the result.
    fn copy_return(&self, out: &mut Block, next: Next<'_>, site: Site) {
        if let Some(kind @ StmtKind::Return(values)) = next
            && !values.is_empty()
        {
            out.push(Stmt::new(kind.clone(), site));
        }
    }

    /// Where a jump ends up, after any jumps that it leads to.
    fn destination(&self, kind: &StmtKind) -> Option<StmtKind> {
        match kind {
            StmtKind::Break(label) => {
                let followed_by = self.labels[label.index()].followed_by.as_ref();
                Some(followed_by.unwrap_or(kind).clone())
            }
            StmtKind::Continue(_) => Some(kind.clone()),
            StmtKind::Return(values) if values.len() <= MAX_COPIED_RESULTS => Some(kind.clone()),
            _ => None,
        }
    }

    fn jump(&mut self, out: &mut Block, jump: Stmt, next: Next<'_>) {
        let Some(destination) = self.destination(&jump.kind) else {
            return out.push(jump);
        };
        let has_results = matches!(&destination, StmtKind::Return(values) if !values.is_empty());
        if Some(&destination) == next && !has_results {
            return;
        }
        // A loop's own `break` is kept even if it leads to another jump, because that is how later
        // passes, the back ends and a reader recognise the loop's test.
        let is_break = matches!(jump.kind, StmtKind::Break(_));
        let ends_loop = |label: &Label| {
            self.destination(&StmtKind::Break(*label)).as_ref() == Some(&destination)
        };
        let kind = match (self.innermost_loop.filter(ends_loop), &jump.kind) {
            (Some(label), _) if is_break => StmtKind::Break(label),
            (_, StmtKind::Break(label)) if self.labels[label.index()].is_loop => jump.kind,
            _ => destination,
        };
        match kind {
            StmtKind::Break(label) => self.labels[label.index()].breaks += 1,
            StmtKind::Continue(label) => self.labels[label.index()].continues += 1,
            _ => {}
        }
        out.push(Stmt::new(kind, jump.site));
    }

    fn compound(&mut self, out: &mut Block, Stmt { mut kind, site }: Stmt, next: Next<'_>) {
        match kind {
            StmtKind::Block { label, body } => {
                self.labels[label.index()].followed_by = next.cloned();
                let leave = StmtKind::Break(label);
                let body = self.block(body, next.or(Some(&leave)));
                self.push_block(out, label, body, site);
            }
            StmtKind::Loop { label, body } => {
                self.labels[label.index()].followed_by = next.cloned();
                self.labels[label.index()].is_loop = true;
                let outer = self.innermost_loop.replace(label);
                let body = self.block(body, Some(&StmtKind::Continue(label)));
                self.innermost_loop = outer;
                if self.falls_through(&body) || self.labels[label.index()].continues > 0 {
                    out.push(Stmt::new(StmtKind::Loop { label, body }, site));
                } else {
                    self.push_block(out, label, body, site);
                }
            }
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => {
                let (then, otherwise) = (self.block(then, next), self.block(otherwise, next));
                self.push_if(out, cond, then, otherwise, site);
            }
            _ => {
                kind.walk_blocks_mut(|arm| *arm = self.block(std::mem::take(arm), next));
                self.push_switch(out, kind, site);
            }
        }
    }

    /// Appends an `if`. When one branch leaves, the other moves out to follow the `if`.
    fn push_if(
        &self,
        out: &mut Block,
        cond: Cond,
        mut then: Block,
        mut otherwise: Block,
        site: Site,
    ) {
        let negated = negate(cond, self.function.scalar_of(cond.lhs));
        if let Some(kind) = as_comparison(cond, negated, &then, &otherwise) {
            return out.push(Stmt::new(kind, site));
        }
        let mut rest = match (self.falls_through(&then), self.falls_through(&otherwise)) {
            (true, true) => Vec::new(),
            (true, false) => std::mem::take(&mut then),
            (false, false) if otherwise.len() == 1 && then.len() > 2 => std::mem::take(&mut then),
            (false, _) => std::mem::take(&mut otherwise),
        };
        let (cond, then, otherwise) = match negated {
            Some(negated) if then.is_empty() => (negated, otherwise, then),
            _ => (cond, then, otherwise),
        };
        if !then.is_empty() || !otherwise.is_empty() {
            out.push(Stmt::new(StmtKind::branch(cond, then, otherwise), site));
        }
        out.append(&mut rest);
    }

    fn push_switch(&self, out: &mut Block, mut kind: StmtKind, site: Site) {
        if let StmtKind::Switch {
            value,
            arms,
            default,
        } = &mut kind
        {
            arms.retain(|arm| !(arm.body.is_empty() && default.is_empty()));
            match arms.as_mut_slice() {
                [] => return out.append(default),
                [mir::SwitchArm { values, body }] if values.len() == 1 => {
                    let cond = Cond::new(CompareOp::Eq, *value, Operand::Int(values[0]));
                    let [then, otherwise] = [body, default].map(std::mem::take);
                    return self.push_if(out, cond, then, otherwise, site);
                }
                _ => {}
            }
        }
        out.push(Stmt::new(kind, site));
    }

    /// Turns `block { if c { a; break } b }` into `if c { a } else { b }` where it can.
    fn push_block(&self, out: &mut Block, label: Label, mut body: Block, site: Site) {
        let leaves = |block: &Block| {
            block
                .last()
                .is_some_and(|it| it.kind == StmtKind::Break(label))
        };
        let is_early_exit = |stmt: &Stmt| match &stmt.kind {
            StmtKind::If {
                then, otherwise, ..
            } => leaves(then) != leaves(otherwise),
            _ => false,
        };
        let mut breaks = self.labels[label.index()].breaks;
        if leaves(&body) {
            body.pop();
            breaks -= 1;
        }
        if breaks > MAX_NESTED_EXITS
            || (breaks > 0 && body.iter().filter(|it| is_early_exit(it)).count() != breaks as usize)
        {
            return out.push(Stmt::new(StmtKind::Block { label, body }, site));
        }

        for _ in 0..breaks {
            let after = body.iter().rposition(is_early_exit).map_or(0, |at| at + 1);
            let mut rest = body.split_off(after);
            if let Some(Stmt {
                kind:
                    StmtKind::If {
                        cond,
                        mut then,
                        mut otherwise,
                    },
                site,
            }) = body.pop()
            {
                let (leaving, staying) = match leaves(&then) {
                    true => (&mut then, &mut otherwise),
                    false => (&mut otherwise, &mut then),
                };
                leaving.pop();
                staying.append(&mut rest);
                self.push_if(&mut body, cond, then, otherwise, site);
            }
        }
        out.append(&mut body);
    }

    /// Whether control can reach the end of a block that is already tidy. In such code it can always
    /// reach the end of an `if` or a `block`, so there is no need to look inside them.
    fn falls_through(&self, block: &[Stmt]) -> bool {
        match block.last().map(|last| &last.kind) {
            Some(StmtKind::Loop { label, .. }) => self.labels[label.index()].breaks > 0,
            Some(switch @ StmtKind::Switch { .. }) => {
                let mut any_arm = false;
                switch.walk_blocks(|arm| any_arm = any_arm || self.falls_through(arm));
                any_arm
            }
            Some(other) => !other.is_jump(),
            None => true,
        }
    }
}

/// `if c { x = 1 } else { x = 0 }` is `x = c`.
fn as_comparison(
    cond: Cond,
    negated: Option<Cond>,
    then: &[Stmt],
    otherwise: &[Stmt],
) -> Option<StmtKind> {
    let assigned = |block: &[Stmt]| match block {
        [only] => match only.kind {
            StmtKind::Assign(dest, Rvalue::Use(Operand::Int(value))) => Some((dest, value)),
            _ => None,
        },
        _ => None,
    };
    let ((dest, if_true), (other_dest, if_false)) = (assigned(then)?, assigned(otherwise)?);
    let cond = match (if_true, if_false) {
        (1, 0) => cond,
        (0, 1) => negated?,
        _ => return None,
    };
    (dest == other_dest).then_some(StmtKind::Assign(dest, Rvalue::Compare(cond)))
}
