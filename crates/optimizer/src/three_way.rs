//! If-conversion of three-way comparisons: computes an `Ordering` without a branch on which is less.
//!
//! ```text
//! if a < b { r = 0 }                        less = a < b; greater = a > b
//! else if a > b { r = 2 }             →     r = 1 - less + greater
//! else { r = 1 }
//!
//! if a < b { return 0 }                     if a != b {
//! if a > b { return 2 }               →         greater = a > b; return 2 * greater
//! … the next field …                        }
//! ```
//!
//! In a sort no processor can guess which is less, though it can that two keys differ. Where the program
//! goes on to branch on the result, [threading](crate::thread) has left none of these shapes. See Allen,
//! Kennedy, Porterfield and Warren, *Conversion of Control Dependence to Data Dependence* (1983).

use mir::{
    BinaryOp, Block, CompareOp, Cond, Function, Local, Operand, Rvalue, Scalar, SiteData, Stmt,
    StmtKind, Usage, walk, walk_mut,
};
use rustc_hash::FxHashMap;

use crate::Context;
use crate::analysis::fold;
use crate::edit::Writer;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let mut is_needed = has_comparison(&function.body);
    walk(&function.body, |stmt| {
        (stmt.kind).walk_blocks(|inner| is_needed |= has_comparison(inner));
    });
    if !is_needed {
        return;
    }
    test_at_writes(function);
    let mut body = std::mem::take(&mut function.body);
    convert(ctx, function, &mut body);
    function.body = body;
}

/// Two branches that test `<` and `>` of the same operands, and differ only in a small constant.
struct Comparison {
    conds: [Cond; 2],
    values: [i64; 2],
    /// The code of the first branch.
    exit: Block,
    /// Whether the second is in the `else` of the first, and not after it.
    is_nested: bool,
}

impl Comparison {
    fn at_start(stmts: &[Stmt]) -> Option<Self> {
        let (first, exit, otherwise) = branch(stmts.first()?)?;
        let is_nested = !otherwise.is_empty();
        let (second, other_exit, rest) = match otherwise {
            [] if exit.last()?.kind.is_jump() => branch(stmts.get(1)?)?,
            [only] => branch(only)?,
            _ => return None,
        };
        let opposite = Cond::new(first.mirrored().op, first.lhs, first.rhs);
        let values = [constant(exit)?, constant(other_exit)?];
        let kinds = |block: &[Stmt]| Vec::from_iter(block.iter().map(|it| it.kind.clone()));
        let is_match = (second == opposite || second.mirrored() == opposite)
            && (is_nested || rest.is_empty())
            && kinds(&with_value(exit, Operand::Int(values[1]))) == kinds(other_exit);
        is_match.then(|| Self {
            conds: [first, second],
            values,
            exit: exit.to_vec(),
            is_nested,
        })
    }

    /// `rest` is what happens if neither holds.
    fn write(&self, out: &mut Writer<'_>, rest: Block) {
        let ([first, second], [if_first, if_second]) = (self.conds, self.values);
        if let ([exit], [tie]) = (&self.exit[..], &rest[..])
            && let Some(if_tied) = constant(&rest)
            && exit.kind.dests() == tie.kind.dests()
        {
            let value = add_if(out, Operand::Int(if_tied), first, if_first - if_tied);
            let value = add_if(out, value, second, if_second - if_tied);
            return out.block.extend(with_value(&self.exit, value));
        }
        let differ = match out.function.scalar_of(first.lhs) {
            // NaN differs from a number that it is neither less nor greater than.
            Scalar::Float => {
                let either = add_if(out, Operand::Int(0), first, 1);
                Cond::is_true(add_if(out, either, second, 1))
            }
            _ => Cond::new(CompareOp::Ne, first.lhs, first.rhs),
        };
        let mut then = Writer::new(out.function, out.site);
        let value = add_if(
            &mut then,
            Operand::Int(if_first),
            second,
            if_second - if_first,
        );
        then.block.extend(with_value(&self.exit, value));
        let then = then.block;
        out.add(StmtKind::branch(differ, then, rest));
    }
}

fn has_comparison(block: &[Stmt]) -> bool {
    (0..block.len()).any(|at| Comparison::at_start(&block[at..]).is_some())
}

fn convert(ctx: &Context<'_>, function: &mut Function, block: &mut Block) {
    let mut stmts = std::mem::take(block).into_iter();
    loop {
        let comparison = Comparison::at_start(stmts.as_slice());
        let Some(mut stmt) = stmts.next() else {
            return;
        };
        let Some(comparison) = comparison else {
            (stmt.kind).walk_blocks_mut(|inner| convert(ctx, function, inner));
            block.push(stmt);
            continue;
        };
        if let Some(watcher) = &ctx.watcher {
            let reason = "removed a branch, as it only chooses the result of a comparison";
            watcher.explain(function, stmt.site, |_| reason.to_owned());
        }
        let second = match comparison.is_nested {
            true => take_else(&mut stmt).pop(),
            false => stmts.next(),
        };
        let mut rest = second.map(|mut it| take_else(&mut it)).unwrap_or_default();
        mir::recurse(|| convert(ctx, function, &mut rest));
        let mut out = Writer::new(function, stmt.site);
        comparison.write(&mut out, rest);
        block.append(&mut out.block);
    }
}

/// A sort asks only whether the `Ordering` is `Greater`. So where a local is only ever given constants
/// and its one read compares it with another, it is given the answers instead.
fn test_at_writes(function: &mut Function) {
    let usage = Usage::new(function);
    let mut constant_writes = vec![0; function.locals.len()];
    let mut tests = FxHashMap::default();
    walk(&function.body, |stmt| match stmt.kind {
        StmtKind::Assign(dest, Rvalue::Use(Operand::Int(_))) => constant_writes[dest.index()] += 1,
        StmtKind::Assign(_, Rvalue::Compare(cond)) if matches!(cond.rhs, Operand::Int(_)) => {
            tests.extend(cond.lhs.as_local().map(|local| (local, cond)));
        }
        _ => {}
    });
    tests.retain(|local: &Local, _| {
        let at = local.index();
        usage.reads[at] == 1 && usage.writes[at] == constant_writes[at]
    });
    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |Stmt { kind, site }| {
        let StmtKind::Assign(dest, rvalue) = kind else {
            return;
        };
        match *rvalue {
            Rvalue::Use(lhs) if let Some(&test) = tests.get(dest) => {
                let holds = fold::compare(Cond { lhs, ..test }) == Some(true);
                *rvalue = Rvalue::Use(Operand::Int(holds.into()));
                let data = function.sites[site.index()].clone();
                *site = function.new_site(SiteData {
                    subject: None,
                    ..data
                });
            }
            Rvalue::Compare(Cond {
                lhs: Operand::Local(local),
                ..
            }) if tests.contains_key(&local) => {
                *rvalue = Rvalue::Use(local.into());
            }
            _ => {}
        }
    });
    function.body = body;
}

/// The parts of an `if` that tests `<` or `>`.
fn branch(stmt: &Stmt) -> Option<(Cond, &[Stmt], &[Stmt])> {
    match &stmt.kind {
        StmtKind::If {
            cond,
            then,
            otherwise,
        } if matches!(cond.op, CompareOp::Lt | CompareOp::Gt) => Some((*cond, then, otherwise)),
        _ => None,
    }
}

fn take_else(stmt: &mut Stmt) -> Block {
    match &mut stmt.kind {
        StmtKind::If { otherwise, .. } => std::mem::take(otherwise),
        _ => Block::new(),
    }
}

/// The `Ordering` or the `Bool`, if a block only returns it, or assigns it and perhaps jumps.
fn constant(block: &[Stmt]) -> Option<i64> {
    let (first, rest) = block.split_first()?;
    let value = match &first.kind {
        StmtKind::Return(values) if values.len() == 1 => values[0],
        StmtKind::Assign(_, Rvalue::Use(value)) => *value,
        _ => return None,
    };
    match value {
        Operand::Int(value @ 0..=2) if rest.iter().all(|it| it.kind.is_jump()) => Some(value),
        _ => None,
    }
}

/// Such a block with another value for its constant.
fn with_value(block: &[Stmt], value: Operand) -> Block {
    let mut block = block.to_vec();
    (block[0].kind).walk_operands_mut(|operand| *operand = value);
    block
}

/// Adds an amount to a number if a condition holds, with no branch.
fn add_if(out: &mut Writer<'_>, number: Operand, cond: Cond, amount: i64) -> Operand {
    if amount == 0 {
        return number;
    }
    let mut compute = |rvalue| match rvalue {
        Rvalue::Use(value) => value,
        _ => out.compute(Scalar::Int, rvalue).into(),
    };
    let holds = compute(Rvalue::Compare(cond));
    let term = compute(fold::simplify(
        BinaryOp::WrappingMul,
        holds,
        Operand::Int(amount.abs()),
    ));
    let op = if amount > 0 {
        BinaryOp::WrappingAdd
    } else {
        BinaryOp::WrappingSub
    };
    compute(fold::simplify(op, number, term))
}
