//! The code of a unit, for people to read.

use hir::{FunctionId, FunctionKind, Owner};
use mir::{FuncId, Program, Site};
use monomorph::Entry;
use optimizer::Optimizer;
use types::{CheckedProgram, Db, FnRef, Ty};

use crate::compiler::MiddleEnd;
use crate::{Compiler, Stop, Unit, jit};

/// A stage that has a listing for each function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Mir,
    Bytecode,
    Asm,
}

/// What a listing holds. By default, the functions that the user wrote, as they would run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Detail {
    /// Also the functions of the library that are reached, and those generated for types.
    pub with_library: bool,
    pub is_unoptimized: bool,
}

impl Compiler {
    /// The code of a unit's statements and functions, or of the function that it names.
    ///
    /// It is compiled afresh, so the listing does not depend on what has run before.
    pub fn listing(
        &self,
        program: &CheckedProgram,
        unit: &Unit,
        form: Form,
        detail: Detail,
    ) -> Result<String, Stop> {
        unit.require_valid()?;
        let db = program.db();
        let (mut middle_end, mut mir) = (MiddleEnd::default(), Program::default());
        if self.middle_end.optimizer.is_some() && !detail.is_unoptimized {
            middle_end.optimizer = Some(Optimizer::default());
        }
        let named = unit.named_function(db).map(|named| {
            let chosen = instantiate(db, named.function, &named.args);
            chosen.unwrap_or_else(|| named.clone())
        });
        self.supervisor.run_on(program, unit.module(), || {
            let entry = named.as_ref().map_or(unit.entry(), Entry::Function);
            let entry = middle_end.build(program, &mut mir, entry)?;
            for function in functions_to_list(db, unit) {
                middle_end.build(program, &mut mir, Entry::Function(&function))?;
            }

            let is_own = |id: FuncId| {
                let span = mir[id].sites[Site::ENTRY.index()].span;
                span.is_some_and(|span| !db.hir.is_library(span.file))
            };
            let others = (0..mir.functions.len() as u32).map(FuncId);
            let others = others.filter(|&id| id != entry && (detail.with_library || is_own(id)));
            let listings = std::iter::once(entry)
                .chain(others)
                .map(|id| listing(&mir, id, form));
            Ok(Vec::from_iter(listings).join("\n"))
        })
    }
}

/// A unit's functions, which are listed even if nothing calls them.
fn functions_to_list(db: Db<'_>, unit: &Unit) -> impl Iterator<Item = FnRef> {
    let functions = db.hir[unit.module()].items.functions.iter().enumerate();
    functions
        .filter(|(_, it)| it.kind == FunctionKind::Defined && !matches!(it.owner, Owner::Trait(_)))
        .filter_map(move |(index, _)| instantiate(db, FunctionId::new(unit.module(), index), &[]))
        .filter(move |it| it.args.is_empty() || unit.is_input(db))
}

/// A generic function has no code until its types are chosen. Where `known` does not say, or has
/// only the default `()`, this picks `Int`, if the bounds allow it.
fn instantiate(db: Db<'_>, function: FunctionId, known: &[Ty]) -> Option<FnRef> {
    let generics = db.signature(function).generics.iter().enumerate();
    let args = generics.map(|(index, generic)| {
        let ty = known.get(index).filter(|ty| !ty.is_unit());
        let ty = ty.unwrap_or(&Ty::Int);
        let fits = generic.bounds.iter().all(|&bound| db.implements(ty, bound));
        fits.then(|| ty.clone())
    });
    Some(FnRef {
        function,
        args: args.collect::<Option<_>>()?,
    })
}

fn listing(program: &Program, id: FuncId, form: Form) -> String {
    cancellation::check();
    match form {
        Form::Mir => program.display(&program[id]).to_string(),
        Form::Bytecode => vm::disassemble(program, id),
        Form::Asm => jit::disassemble(program, id),
    }
}
