//! Ways to write, measure, copy, change and drop statements, however deeply they are nested.

use mir::{
    BinaryOp, Block, Callee, CompareOp, Cond, Function, Label, Local, Native, Operand, Program,
    Rvalue, Scalar, Site, SiteData, Stmt, StmtKind, walk, walk_mut,
};
use rustc_hash::FxHashMap;

/// A function whose code is being copied into another, the caller.
pub(crate) struct Import<'a> {
    callee: &'a Function,
    /// For each of its locals, the one that the caller has been given for it.
    locals: Vec<Local>,
}

impl<'a> Import<'a> {
    pub(crate) fn new(caller: &mut Function, callee: &'a Function) -> Self {
        let first = caller.locals.len() as u32;
        caller.locals.extend_from_slice(&callee.locals);
        let locals = callee.local_ids().map(|it| Local(first + it.0)).collect();
        Self { callee, locals }
    }

    /// For one more copy, which shares only these locals of the callee.
    pub(crate) fn again(&self, caller: &mut Function, shared: &[Local]) -> Self {
        let mut import = Self::new(caller, self.callee);
        for &local in shared {
            import.locals[local.index()] = self.local(local);
        }
        import
    }

    pub(crate) fn local(&self, local: Local) -> Local {
        self.locals[local.index()]
    }

    /// Copies arguments to the parameters, from this one on.
    pub(crate) fn pass(&self, first_param: usize, args: &[Operand], call: Site) -> Block {
        let params = self.locals[first_param..].iter().zip(args);
        (params.map(|(&param, &arg)| Stmt::copy(param, arg, call))).collect()
    }

    /// The callee's statements, and the label of the block to put them in. Each `return` assigns
    /// `dests` and leaves that block. The labels and sites are numbered after those of the caller.
    pub(crate) fn body(
        &self,
        caller: &mut Function,
        call: Site,
        dests: &[Local],
    ) -> (Label, Block) {
        let exit = caller.new_label();
        let (first_label, first_site) = (caller.label_count, caller.sites.len() as u32);
        caller.label_count += self.callee.label_count;
        caller.sites.extend(self.callee.sites.iter().map(|data| {
            let outer = data.inlined_at.map(|site| Site(first_site + site.0));
            SiteData {
                inlined_at: outer.or(Some(call)),
                ..data.clone()
            }
        }));

        let mut body = self.callee.body.clone();
        walk_mut(&mut body, |stmt| {
            cancellation::spend(stmt.kind.memory());
            stmt.site.0 += first_site;
            rename_locals(&mut stmt.kind, |local| self.local(local));
            if let Some(label) = label_mut(&mut stmt.kind) {
                label.0 += first_label;
            }
        });
        replace_returns(&mut body, dests, exit);
        (exit, body)
    }
}

/// Writes new statements, which all have one site.
pub(crate) struct Writer<'a> {
    pub(crate) function: &'a mut Function,
    pub(crate) site: Site,
    pub(crate) block: Block,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(function: &'a mut Function, site: Site) -> Self {
        Self {
            function,
            site,
            block: Block::new(),
        }
    }

    pub(crate) fn add(&mut self, kind: StmtKind) {
        self.block.push(Stmt::new(kind, self.site));
    }

    pub(crate) fn copy(&mut self, dest: Local, value: Operand) {
        self.add(StmtKind::Assign(dest, Rvalue::Use(value)));
    }

    pub(crate) fn compute(&mut self, scalar: Scalar, rvalue: Rvalue) -> Local {
        let dest = self.function.new_local(scalar, None);
        self.add(StmtKind::Assign(dest, rvalue));
        dest
    }

    pub(crate) fn increase(&mut self, local: Local, amount: Operand) {
        self.add(StmtKind::Assign(
            local,
            Rvalue::Binary(BinaryOp::WrappingAdd, local.into(), amount),
        ));
    }

    /// Runs `body` and adds 1 to the counter, while that is below the bound.
    pub(crate) fn count_up(&mut self, counter: Local, bound: Rvalue, body: Block) {
        let label = self.function.new_label();
        let mut each = Writer::new(self.function, self.site);
        let bound = match bound {
            Rvalue::Use(bound) => bound,
            _ => each.compute(Scalar::Int, bound).into(),
        };
        let leave = vec![Stmt::new(StmtKind::Break(label), each.site)];
        each.if_all(&[(counter.into(), CompareOp::Ge, bound)], leave);
        each.block.extend(body);
        each.increase(counter, Operand::Int(1));
        let body = each.block;
        self.add(StmtKind::Loop { label, body });
    }

    /// Runs `then` if all the comparisons hold.
    pub(crate) fn if_all(&mut self, conds: &[(Operand, CompareOp, Operand)], mut then: Block) {
        for &(lhs, op, rhs) in conds.iter().rev() {
            let branch = StmtKind::branch(Cond::new(op, lhs, rhs), then, Block::new());
            then = vec![Stmt::new(branch, self.site)];
        }
        self.block.append(&mut then);
    }

    /// Runs `otherwise` unless all the comparisons hold.
    pub(crate) fn unless_all(&mut self, conds: &[(Operand, CompareOp, Operand)], otherwise: Block) {
        let (label, start) = (self.function.new_label(), self.block.len());
        self.if_all(conds, vec![Stmt::new(StmtKind::Break(label), self.site)]);
        let body = self.block.drain(start..).chain(otherwise).collect();
        self.add(StmtKind::Block { label, body });
    }
}

/// Turns each `return` into copies and a `break`. Like any jump, it is the last of its block.
fn replace_returns(block: &mut Block, dests: &[Local], exit: Label) {
    for stmt in block.iter_mut() {
        stmt.kind
            .walk_blocks_mut(|inner| replace_returns(inner, dests, exit));
    }
    if let Some(Stmt {
        kind: StmtKind::Return(values),
        site,
    }) = block.pop_if(|last| matches!(last.kind, StmtKind::Return(_)))
    {
        let results = dests.iter().zip(values);
        block.extend(results.map(|(dest, value)| Stmt::copy(*dest, value, site)));
        block.push(Stmt::new(StmtKind::Break(exit), site));
    }
}

/// A new local with the scalar and the name of another.
pub(crate) fn new_local_like(function: &mut Function, local: Local) -> Local {
    let decl = function.locals[local.index()].clone();
    function.new_local(decl.scalar, decl.name)
}

/// A copy of some code that can stand beside the original. It has new labels, and new locals for
/// those that it writes and that are its own.
pub(crate) fn duplicate(
    function: &mut Function,
    block: &[Stmt],
    is_own: impl Fn(Local) -> bool,
) -> Block {
    let (mut locals, mut labels) = (FxHashMap::default(), FxHashMap::default());
    walk(block, |Stmt { kind, .. }| {
        for &dest in kind.dests().iter().filter(|&&it| is_own(it)) {
            (locals.entry(dest)).or_insert_with(|| new_local_like(function, dest));
        }
        labels.extend(kind.declared_label().map(|it| (it, function.new_label())));
    });
    let mut copy = block.to_vec();
    walk_mut(&mut copy, |Stmt { kind, .. }| {
        rename_locals(kind, |local| *locals.get(&local).unwrap_or(&local));
        if let Some(label) = label_mut(kind) {
            *label = *labels.get(label).unwrap_or(label);
        }
    });
    copy
}

/// Makes one statement of several. Tidying removes the wrapper.
pub(crate) fn sequence(function: &mut Function, body: Block) -> StmtKind {
    let label = function.new_label();
    StmtKind::Block { label, body }
}

/// Replaces each local that the statement itself reads or writes.
pub(crate) fn rename_locals(kind: &mut StmtKind, mut rename: impl FnMut(Local) -> Local) {
    kind.walk_operands_mut(|operand| {
        if let Operand::Local(local) = operand {
            *local = rename(*local);
        }
    });
    for dest in kind.dests_mut() {
        *dest = rename(*dest);
    }
}

/// The label that the statement declares or jumps to.
pub(crate) fn label_mut(kind: &mut StmtKind) -> Option<&mut Label> {
    match kind {
        StmtKind::Block { label, .. }
        | StmtKind::Loop { label, .. }
        | StmtKind::Break(label)
        | StmtKind::Continue(label) => Some(label),
        _ => None,
    }
}

/// Which function of the runtime the statement calls, and its arguments.
pub(crate) fn native_call<'a>(
    program: &Program,
    kind: &'a StmtKind,
) -> Option<(Native, &'a [Operand])> {
    match kind {
        StmtKind::Call {
            callee: Callee::Native(id),
            args,
            ..
        } => Some((program[*id].native?, args)),
        _ => None,
    }
}

pub(crate) fn has_blocks(kind: &StmtKind) -> bool {
    matches!(
        kind,
        StmtKind::If { .. }
            | StmtKind::Switch { .. }
            | StmtKind::Block { .. }
            | StmtKind::Loop { .. }
    )
}

/// The number of statements, if it is within the limit. It looks at no more than that many.
pub(crate) fn size_within(block: &[Stmt], limit: usize) -> Option<usize> {
    let mut size = block.len();
    for stmt in block {
        if size > limit {
            return None;
        }
        stmt.kind.walk_blocks(|inner| {
            let inner = (limit.checked_sub(size)).and_then(|left| size_within(inner, left));
            size = inner.map_or(usize::MAX, |inner| size + inner);
        });
    }
    (size <= limit).then_some(size)
}

/// A drop that cannot overflow the stack.
pub(crate) fn discard(stmts: impl IntoIterator<Item = Stmt>) {
    for mut stmt in stmts {
        stmt.kind.walk_blocks_mut(|block| discard(block.drain(..)));
    }
}

/// The opposite condition. An ordering of floats has none, because NaN fails both.
pub(crate) fn negate(cond: Cond, scalar: Scalar) -> Option<Cond> {
    let op = match cond.op {
        CompareOp::Eq => CompareOp::Ne,
        CompareOp::Ne => CompareOp::Eq,
        _ if scalar == Scalar::Float => return None,
        CompareOp::Lt => CompareOp::Ge,
        CompareOp::Le => CompareOp::Gt,
        CompareOp::Gt => CompareOp::Le,
        CompareOp::Ge => CompareOp::Lt,
    };
    Some(Cond { op, ..cond })
}
