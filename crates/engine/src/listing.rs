//! The code of a unit, for people to read.

mod flow_graph;
mod source;

use diagnostics::{Span, TextRange};
use hir::{FunctionId, FunctionKind, Owner};
use mir::listing::Selection;
use mir::{FuncId, Program};
use monomorph::Entry;
use observation::{Observer, Row, Topic};
use optimizer::passes::{PassSet, VALUE_STRUCTS};
use types::{CheckedProgram, Db, FnRef, Ty};

pub use self::flow_graph::{BasicBlock, FlowGraph};
use self::source::Annotator;
use crate::compiler::{MiddleEnd, optimizer};
use crate::{Compiler, Stop, Unit, jit};

/// A stage that has a listing for each function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Mir,
    Bytecode,
    /// The bytecode, cut into basic blocks.
    Cfg,
    /// The IR that the JIT hands to Cranelift.
    Clif,
    Asm,
}

/// What a listing holds. By default, the functions that the user wrote, as they would run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Detail {
    /// Also the functions of the library that are reached, and those generated for types.
    pub with_library: bool,
    pub is_unoptimized: bool,
    /// The passes to leave out, besides those that the compiler's options do.
    pub skipped_passes: PassSet,
    /// Only the code that came from this part of the unit's text, or of the text of the function that
    /// it names.
    pub focus: Option<TextRange>,
}

impl Compiler {
    /// The code of a unit's statements and functions, or of the function that it names.
    ///
    /// Each function starts with a row of the kind `function`. Deeper ones follow: `instruction`,
    /// the `source` line above it, `label`, `end` for a closing brace, `data`, and `gap` where the
    /// focus leaves some out. A graph has `block` and `edge`. If there is no code, a `note` says so.
    pub fn listing(
        &self,
        program: &CheckedProgram,
        unit: &Unit,
        form: Form,
        detail: Detail,
    ) -> Result<Vec<Row>, Stop> {
        let functions = self.list_each(program, unit, form, detail, |annotator, mir, id| {
            let lines = match form {
                Form::Mir => mir.lines(&mir[id]),
                Form::Bytecode => vm::disassemble(mir, id),
                Form::Cfg => return FlowGraph::new(annotator, mir, id).into_rows(),
                Form::Clif => jit::cranelift_ir(mir, id),
                Form::Asm => jit::disassemble(mir, id),
            };
            annotator.rows(&mir[id], annotator.selection.limit(&mir[id], lines))
        })?;
        if functions.is_empty() {
            let text =
                "# no code comes from there; it may be optimised away, or generic and never called";
            return Ok(vec![Row::new("note", text)]);
        }
        Ok(functions.into_iter().flatten().collect())
    }

    /// The listing of [`Form::Cfg`] as graphs, to be drawn.
    pub fn flow_graphs(
        &self,
        program: &CheckedProgram,
        unit: &Unit,
        detail: Detail,
    ) -> Result<Vec<FlowGraph>, Stop> {
        self.list_each(program, unit, Form::Cfg, detail, FlowGraph::new)
    }

    /// Optimises the code that a listing would hold. Inside [`observation::observe`], each pass that
    /// changes one of its functions gives a row whose kind is the name of the pass. Rows of that kind
    /// before it give its reasons to inline a call or not, and to remove a check or keep it.
    pub fn watch_optimizer(
        &self,
        program: &CheckedProgram,
        unit: &Unit,
        detail: Detail,
    ) -> Result<(), Stop> {
        self.list_each(program, unit, Form::Mir, detail, |_, _, _| ())
            .map(drop)
    }

    /// Compiles a unit afresh, so that nothing depends on what has run before, and calls `list` for
    /// each function that is wanted.
    fn list_each<T: Send>(
        &self,
        program: &CheckedProgram,
        unit: &Unit,
        form: Form,
        detail: Detail,
        list: impl Fn(&mut Annotator<'_>, &Program, FuncId) -> T + Sync,
    ) -> Result<Vec<T>, Stop> {
        unit.require_valid()?;
        let db = program.db();
        let is_optimized = self.middle_end.optimizer.is_some() && !detail.is_unoptimized;
        let skipped_passes = self.skipped_passes | detail.skipped_passes;
        let mut optimizer = is_optimized.then(|| optimizer(skipped_passes));
        let named = unit.named_function(db).map(|named| {
            let chosen = instantiate(db, named.function, &named.args);
            chosen.unwrap_or_else(|| named.clone())
        });
        // A file is listed as `eldiro run` builds it. Later inputs and hosts may change any struct.
        let is_whole = !unit.is_input(db) && !db.hir.has_host();
        let script = match is_whole && is_optimized {
            true => unit.whole_program(self.structs(skipped_passes)),
            false => unit.entry(),
        };
        let file = unit.listed_module(db).file();
        self.supervisor.run_on(program, unit.module(), || {
            let (mut unoptimized, mut mir) = (MiddleEnd::default(), Program::default());
            unoptimized.builder.keep_debug_info();
            unoptimized.is_for_back_end = !is_optimized && form != Form::Mir;
            let entry = named.as_ref().map_or(script, Entry::Function);
            let selection = Selection {
                entry: unoptimized.build(program, &mut mir, entry)?,
                is_library: &|file| db.hir.is_library(file),
                with_library: detail.with_library,
                focus: detail.focus.map(|range| Span::new(file, range)),
            };
            let observer = Observer::of(Topic::Optimize);
            if observer.is_on() {
                for (span, text) in unoptimized.builder.explain_structs(db, &mut mir) {
                    let is_in_focus =
                        || detail.focus.is_none_or(|it| it.contains_range(span.range));
                    let row = || Row::new(VALUE_STRUCTS, text).with_span(span);
                    observer.only_if(is_in_focus).record(row);
                }
            }
            let mut optimize = |mir: &mut Program, first_new| {
                if let Some(optimizer) = &mut optimizer {
                    optimizer.run_observed(mir, first_new, Some(&selection));
                }
            };
            optimize(&mut mir, 0);
            for function in functions_to_list(db, unit) {
                let first_new = mir.functions.len();
                unoptimized.build(program, &mut mir, Entry::Function(&function))?;
                optimize(&mut mir, first_new);
            }

            let mut annotator = Annotator::new(db.hir, &selection, file);
            let others = (0..mir.functions.len() as u32).map(FuncId);
            let ids = (!unit.has_no_script(db))
                .then_some(selection.entry)
                .into_iter()
                .chain(others.filter(|&id| id != selection.entry))
                .filter(|&id| selection.has_function(id, &mir[id]))
                .inspect(|_| cancellation::check());
            Ok(ids.map(|id| list(&mut annotator, &mir, id)).collect())
        })
    }
}

/// A unit's functions, which are listed even if nothing calls them.
fn functions_to_list(db: Db<'_>, unit: &Unit) -> impl Iterator<Item = FnRef> {
    let is_listed = move |&id: &FunctionId| {
        db.hir[id].kind == FunctionKind::Defined && !matches!(db.hir[id].owner, Owner::Trait(_))
    };
    (db.hir.functions(unit.module()).filter(is_listed))
        .filter_map(move |id| instantiate(db, id, &[]))
        .filter(move |it| it.args.is_empty() || unit.is_input(db))
}

/// A generic function has no code until its types are chosen. Where `known` does not say, or has
/// only the default `()`, this picks `Int`, if the bounds allow it.
fn instantiate(db: Db<'_>, function: FunctionId, known: &[Ty]) -> Option<FnRef> {
    let generics = &db.signature(function).generics;
    let chosen = |index| {
        known
            .get(index)
            .filter(|ty: &&Ty| !ty.is_unit())
            .unwrap_or(&Ty::Int)
            .clone()
    };
    let args: types::Args = (0..generics.len()).map(chosen).collect();
    db.meets_bounds(generics, &args)
        .then_some(FnRef { function, args })
}
