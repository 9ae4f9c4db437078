//! Keeps source locations through Cranelift's optimiser, which gives none to the instructions that it makes.
//!
//! Without them most arithmetic would count for whichever line first uses its result. Here all of `f`
//! would count for its caller, as only the last instruction is left as it was:
//!
//! ```text
//! as translated                     optimised
//! v1 = srem v0, 7      in f         v5 = smulhi v0, …      new: a rewrite of `v1`
//! v2 = iadd v1, 1      in f         …
//! store v2             in main      v9 = iadd v8, 1        new: a copy of `v2`, placed beside its constant
//!                                   store v9               in main
//! ```
//!
//! The old instructions stay in the function's tables, though, and their operands are renamed. `v2` now
//! reads `v8`, so that comes from where `v1` did. And `v9` equals `v2`, which value numbering finds out.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::entity::EntityRef;
use cranelift_codegen::ir::{Function, Inst, SourceLoc, Value, ValueDef, ValueListPool};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::{CodegenResult, CompiledCode, Context};
use rustc_hash::FxHashMap;

/// Values that are known to be equal, as a union-find forest whose roots are the oldest.
#[derive(Default)]
struct Classes(FxHashMap<Value, Value>);

/// Makes the same code as [`Context::compile`] does.
pub(crate) fn compile_keeping_locations(
    context: &mut Context,
    isa: &dyn TargetIsa,
) -> CodegenResult<CompiledCode> {
    let function = &context.func;
    let sources = Vec::from_iter(instructions(function).map(|it| operand_sources(function, it)));
    let control = &mut ControlPlane::default();
    context.optimize(isa, control)?;

    let function = &mut context.func;
    let originals = find_copies(function, sources.len());
    // In this order an operand has its location before the search from a later one can reach it.
    for (user, sources) in instructions(function).zip(sources) {
        let operands = Vec::from_iter(function.dfg.inst_values(user));
        // A jump loses the arguments that are constant.
        let is_aligned = operands.len() == sources.len();
        for (operand, source) in operands.into_iter().zip(sources) {
            let source = Some(source).filter(|it| is_aligned && !it.is_default());
            let source = source.unwrap_or(function.srcloc(user));
            locate_rewrite(function, &originals, operand, source);
        }
    }
    for (&copy, &original) in &originals {
        let source = function.srcloc(original);
        if !source.is_default() {
            function.set_srcloc(copy, source);
        }
    }

    let registers = &mut Default::default();
    let code = isa.compile_function(function, &context.domtree, registers, false, control)?;
    Ok(code.apply_params(&function.params))
}

/// All that the function has ever had, oldest first.
fn instructions(function: &Function) -> impl Iterator<Item = Inst> + use<> {
    (0..function.dfg.num_insts()).map(Inst::new)
}

fn operand_sources(function: &Function, user: Inst) -> Vec<SourceLoc> {
    let source = |operand| match function.dfg.value_def(operand).inst() {
        Some(inst) => function.srcloc(inst),
        None => SourceLoc::default(),
    };
    function.dfg.inst_values(user).map(source).collect()
}

/// For each new instruction that does what an older one does, that one. Constants belong to no one line,
/// and are left out.
fn find_copies(function: &Function, old_count: usize) -> FxHashMap<Inst, Inst> {
    let (dfg, mut classes) = (&function.dfg, Classes::default());
    for value in dfg.values() {
        // The optimiser has found two ways to compute it.
        if let ValueDef::Union(one, other) = dfg.value_def(value) {
            classes.join(value, one);
            classes.join(value, other);
        }
    }
    let (mut firsts, mut originals) = (FxHashMap::default(), FxHashMap::default());
    // An old instruction may now read a copy, and must wait until that is known for one.
    let mut in_order = Vec::from_iter(instructions(function));
    in_order.sort_by_cached_key(|&inst| {
        let operands = dfg.inst_args(inst).iter();
        let newest = operands.filter_map(|&it| dfg.value_def(it).inst()).max();
        (newest.max(Some(inst)), newest > Some(inst))
    });
    for inst in in_order {
        let &[result] = dfg.inst_results(inst) else {
            continue;
        };
        // The operands of a call are in the function's pool, and stay as they are.
        let mut data = dfg.insts[inst];
        for operand in data.arguments_mut(&mut ValueListPool::new()) {
            *operand = classes.root(dfg.resolve_aliases(*operand));
        }
        let first = *firsts.entry((data, dfg.value_type(result))).or_insert(inst);
        let is_constant = dfg.inst_args(inst).is_empty();
        if first != inst && (is_constant || inst.index() >= old_count) {
            classes.join(result, dfg.first_result(first));
            originals.extend((!is_constant).then_some((inst, first)));
        }
    }
    originals
}

/// Gives a location to the instructions that compute a value, as far back as they have none.
fn locate_rewrite(
    function: &mut Function,
    originals: &FxHashMap<Inst, Inst>,
    value: Value,
    source: SourceLoc,
) {
    let mut pending = Vec::from_iter((!source.is_default()).then_some(value));
    while let Some(value) = pending.pop() {
        match function.dfg.value_def(value) {
            ValueDef::Union(one, other) => pending.extend([one, other]),
            ValueDef::Result(inst, _) => {
                let inst = *originals.get(&inst).unwrap_or(&inst);
                if function.srcloc(inst).is_default() && !function.dfg.inst_args(inst).is_empty() {
                    function.set_srcloc(inst, source);
                    pending.extend(function.dfg.inst_values(inst));
                }
            }
            ValueDef::Param(..) => {}
        }
    }
}

impl Classes {
    fn root(&self, mut value: Value) -> Value {
        while let Some(&parent) = self.0.get(&value) {
            value = parent;
        }
        value
    }

    fn join(&mut self, one: Value, other: Value) {
        let (one, other) = (self.root(one), self.root(other));
        if one != other {
            self.0.insert(one.max(other), one.min(other));
        }
    }
}
