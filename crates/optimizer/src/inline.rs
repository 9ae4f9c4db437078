//! Replaces a call by the body of its callee, where that is worth the extra code.
//!
//! Each copied site is chained to the site of the call, so a trace still shows both functions.

use mir::{Block, Callee, FuncId, Function, Local, Operand, Rvalue, Site, Stmt, StmtKind};

use crate::analysis::effects::is_call_of;
use crate::edit::{self, copy, label_mut, rename_locals, size_within, stmt, walk, walk_mut};
use crate::{Context, Target};

/// A callee of this many statements is no bigger than the call, so it needs no budget.
const TINY: usize = 4;
/// The largest callee that is inlined at an ordinary call.
const SMALL: usize = 24;
/// The largest in a loop, or where a record may then need no allocation.
const MEDIUM: usize = 72;
/// The largest that is handed a known function, whose calls then become direct.
const LARGE: usize = 240;
/// The largest function that is inlined into itself.
const RECURSIVE: usize = 20;
/// A shader has to inline whatever touches a record, so only this stops an explosion.
const SHADER_LIMIT: usize = 20_000;

/// A function as its callers copy it.
#[derive(Debug)]
pub(crate) struct Template {
    function: Function,
    size: usize,
    has_loop: bool,
    returns_new_record: bool,
}

pub(crate) struct Inliner<'a> {
    ctx: Context<'a>,
    /// How many statements the function may still gain.
    budget: usize,
}

/// How often a call is likely to run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Heat {
    /// On the way to an error.
    Cold,
    Plain,
    InLoop,
}

impl Template {
    pub(crate) fn for_callers(ctx: Context<'_>, id: FuncId, function: &Function) -> Option<Self> {
        let limit = match ctx.target() {
            Target::Cpu => LARGE,
            Target::Shader => SHADER_LIMIT,
        };
        Self::new(function, limit).filter(|_| self_calls(id, function) == 0)
    }

    fn new(function: &Function, limit: usize) -> Option<Self> {
        // A long chain of one-line functions is few statements but many sites.
        let size = size_within(&function.body, limit)?.max(function.sites.len() / 8);
        let is_record = new_records(function);
        let (mut has_loop, mut returns_new_record) = (false, false);
        walk(&function.body, |stmt| match &stmt.kind {
            StmtKind::Loop { .. } => has_loop = true,
            StmtKind::Return(values) => returns_new_record |= any_marked(&is_record, values),
            _ => {}
        });
        (size <= limit).then(|| Self {
            function: Function {
                name: function.name.clone(),
                locals: function.locals.clone(),
                results: function.results.clone(),
                body: edit::duplicate(&function.body),
                sites: function.sites.clone(),
                ..*function
            },
            size,
            has_loop,
            returns_new_record,
        })
    }
}

impl<'a> Inliner<'a> {
    pub(crate) fn new(ctx: Context<'a>, function: &Function) -> Self {
        let mut size = 0;
        walk(&function.body, |_| size += 1);
        let budget = match ctx.target() {
            Target::Cpu => 2 * LARGE + 3 * size,
            Target::Shader => SHADER_LIMIT,
        };
        Self { ctx, budget }
    }

    /// Returns whether it inlined anything.
    pub(crate) fn run(&mut self, function: &mut Function) -> bool {
        let is_record = new_records(function);
        let mut body = std::mem::take(&mut function.body);
        let mut calls = Vec::new();
        collect_calls(&mut body, Heat::Plain, &mut calls);
        // Loops have the first claim on the budget.
        calls.sort_by_key(|(_, heat)| *heat != Heat::InLoop);

        let mut inlined = false;
        for (call, heat) in calls {
            if let StmtKind::Call {
                callee: Callee::Direct(id),
                args,
                ..
            } = &call.kind
                && let Some(callee) = self.ctx.summary(*id).and_then(|it| it.template.as_ref())
                && callee.size <= self.size_limit(callee, heat, args, &is_record)
                && self.spend(callee.size)
            {
                expand(function, call, &callee.function);
                inlined = true;
            }
        }
        function.body = body;
        inlined
    }

    /// One level is enough to save half of the calls of a small recursive function.
    pub(crate) fn inline_into_itself(&self, id: FuncId, function: &mut Function) -> bool {
        let pays = self.ctx.target() == Target::Cpu
            && size_within(&function.body, RECURSIVE).is_some()
            && (1..=2).contains(&self_calls(id, function));
        let template = pays.then(|| Template::new(function, RECURSIVE)).flatten();
        let Some(template) = template.filter(|template| !template.has_loop) else {
            return false;
        };
        let mut body = std::mem::take(&mut function.body);
        let mut calls = Vec::new();
        collect_calls(&mut body, Heat::Plain, &mut calls);
        for (call, _) in calls {
            if is_call_of(id, &call.kind) {
                expand(function, call, &template.function);
            }
        }
        function.body = body;
        true
    }

    fn size_limit(
        &self,
        callee: &Template,
        heat: Heat,
        args: &[Operand],
        is_record: &[bool],
    ) -> usize {
        if self.ctx.target() == Target::Shader {
            let mut locals = callee.function.locals.iter();
            let has_references = locals.any(|local| local.scalar == mir::Scalar::Ref);
            return if has_references { SHADER_LIMIT } else { SMALL };
        }
        let passes_function = args.iter().any(|arg| matches!(arg, Operand::Function(_)));
        let may_save_record = callee.returns_new_record || any_marked(is_record, args);
        match heat {
            Heat::Cold => 1,
            _ if passes_function => LARGE,
            Heat::InLoop => MEDIUM,
            // Next to its own loop, the call costs nothing.
            Heat::Plain if callee.has_loop && !may_save_record => SMALL / 2,
            Heat::Plain if may_save_record => 2 * SMALL,
            Heat::Plain => SMALL,
        }
    }

    fn spend(&mut self, size: usize) -> bool {
        let left = self.budget.checked_sub(size.saturating_sub(TINY));
        self.budget = left.unwrap_or(self.budget);
        left.is_some()
    }
}

fn collect_calls<'a>(block: &'a mut Block, heat: Heat, calls: &mut Vec<(&'a mut Stmt, Heat)>) {
    let fails = matches!(block.last().map(|last| &last.kind), Some(StmtKind::Fail(_)));
    let last_branch = block.iter().rposition(|stmt| edit::has_blocks(&stmt.kind));
    for (at, stmt) in block.iter_mut().enumerate() {
        match stmt.kind {
            StmtKind::Call { .. } if fails && Some(at) > last_branch => {
                calls.push((stmt, Heat::Cold));
            }
            StmtKind::Call { .. } => calls.push((stmt, heat)),
            StmtKind::Loop { .. } => {
                (stmt.kind).walk_blocks_mut(|body| collect_calls(body, Heat::InLoop, calls));
            }
            _ => (stmt.kind).walk_blocks_mut(|inner| collect_calls(inner, heat, calls)),
        }
    }
}

fn expand(caller: &mut Function, call: &mut Stmt, callee: &Function) {
    let StmtKind::Call { dests, args, .. } = &call.kind else {
        return;
    };
    let exit = caller.new_label();
    let first_local = caller.locals.len() as u32;
    let first_label = caller.label_count;
    let first_site = caller.sites.len() as u32;
    caller.locals.extend_from_slice(&callee.locals);
    caller.label_count += callee.label_count;
    caller.sites.extend(callee.sites.iter().map(|data| {
        let outer = data.inlined_at.map(|site| Site(first_site + site.0));
        mir::SiteData {
            inlined_at: outer.or(Some(call.site)),
            ..data.clone()
        }
    }));

    let mut inlined = edit::duplicate(&callee.body);
    walk_mut(&mut inlined, |stmt| {
        stmt.site.0 += first_site;
        rename_locals(&mut stmt.kind, |local| Local(first_local + local.0));
        if let Some(label) = label_mut(&mut stmt.kind) {
            label.0 += first_label;
        }
    });
    replace_returns(&mut inlined, dests, exit);

    let params = (first_local..).map(Local).zip(args);
    let mut body: Block = (params.map(|(param, arg)| copy(param, *arg, call.site))).collect();
    body.append(&mut inlined);
    call.kind = StmtKind::Block { label: exit, body };
}

/// Tidy code has a `return` only at the end of a block.
fn replace_returns(block: &mut Block, dests: &[Local], exit: mir::Label) {
    for stmt in block.iter_mut() {
        (stmt.kind).walk_blocks_mut(|inner| replace_returns(inner, dests, exit));
    }
    if let Some(Stmt {
        kind: StmtKind::Return(values),
        site,
    }) = block.pop_if(|last| matches!(last.kind, StmtKind::Return(_)))
    {
        let results = dests.iter().zip(values);
        block.extend(results.map(|(dest, value)| copy(*dest, value, site)));
        block.push(stmt(StmtKind::Break(exit), site));
    }
}

fn self_calls(id: FuncId, function: &Function) -> usize {
    let mut count = 0;
    walk(&function.body, |stmt| {
        count += usize::from(is_call_of(id, &stmt.kind));
    });
    count
}

/// Marks the locals that are assigned a new record.
fn new_records(function: &Function) -> Vec<bool> {
    let mut is_record = vec![false; function.locals.len()];
    walk(&function.body, |stmt| {
        if let StmtKind::Assign(dest, Rvalue::NewRecord(..)) = stmt.kind {
            is_record[dest.index()] = true;
        }
    });
    is_record
}

fn any_marked(marks: &[bool], operands: &[Operand]) -> bool {
    let mut locals = operands.iter().filter_map(|operand| operand.as_local());
    locals.any(|local| marks[local.index()])
}
