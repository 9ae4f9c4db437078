//! What the MIR forgets and a debugger needs: the source types of words, the variables in scope, and
//! the code as it was before the optimiser, with its [sequence points](mir::debug).
//!
//! It does the job of DWARF. For `let found = xs.pop()` on a `List<Bool>` it says that two locals
//! are the words of an `Option<Bool>`, and [`Representations`] says that the first of those is a tag.
//! So `1, 0` can be shown as `Some(false)`.
//!
//! Nothing is recorded unless a builder is [asked to](Builder::keep_debug_info), and the program's code
//! is the same either way.

use std::sync::Arc;

use diagnostics::TextSize;
use mir::{Callee, FuncId, Function, GeneratorOp, Local, Operand, Program, Scalar, StmtKind};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use types::{Db, Ty};

use crate::Builder;
use crate::code::{Emitter, words};
use crate::context::Context;
use crate::repr::Form;

#[derive(Default)]
pub struct DebugInfo {
    pub(crate) is_on: bool,
    /// A copy of each function as it was built, under the same id.
    unoptimized: Vec<Function>,
    /// [`Function::debug_info`] is an index into these.
    functions: Vec<FunctionInfo>,
    point_count: u32,
}

#[derive(Default)]
pub struct FunctionInfo {
    locals: Vec<Option<Arc<TypedWords>>>,
    /// What the `Ref` of a closure or a `dyn` packs, if this is its function.
    pub environment: Option<Environment>,
    /// [`SiteData::scope`](mir::SiteData::scope) is an index into these.
    variables: Vec<ScopedVariable>,
    /// The name of a `let fn`.
    pub own_name: Option<SmolStr>,
    /// `None` if it is `()`.
    pub result: Option<Ty>,
}

/// A parameter, a capture or a local variable.
#[derive(Clone)]
pub struct ScopedVariable {
    pub name: SmolStr,
    /// Where that is declared.
    pub offset: TextSize,
    pub meaning: Meaning,
    pub words: Vec<Operand>,
    /// The newest that was in scope before it.
    pub(crate) outer: Option<u32>,
}

/// The words of one value in a function.
pub struct TypedWords {
    pub words: Vec<Operand>,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    Value(Ty),
    /// The index of a variant of this type.
    Tag(Ty),
    /// A reference to the record that holds a captured, mutable variable of this type.
    Cell(Ty),
}

pub enum Environment {
    Captures(Vec<(SmolStr, Meaning)>),
    /// The value inside a `dyn`.
    Dyn(Ty),
}

/// Where a top-level variable is among the program's globals.
pub struct VariableSlots {
    pub variable: hir::GlobalId,
    /// It is zero until the `let` has run.
    pub flag: mir::GlobalId,
    pub words: Vec<mir::GlobalId>,
}

/// Answers questions about how types are flattened, without adding to anybody's program.
#[derive(Default)]
pub struct Representations {
    builder: Builder,
    program: Program,
}

/// Where the fields of a tuple, a range, a struct or an enum are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Inline,
    /// Inline, after a first word that is the index of the variant.
    Tagged,
    Nullable,
    Boxed,
}

impl Builder {
    /// Records debug information for all that is built from now on.
    pub fn keep_debug_info(&mut self) {
        self.debug_info.is_on = true;
    }

    pub fn debug_info(&self) -> &DebugInfo {
        &self.debug_info
    }

    pub fn debug_info_mut(&mut self) -> &mut DebugInfo {
        &mut self.debug_info
    }

    /// Every top-level variable that has a place in the program, oldest first.
    pub fn variables(&self) -> Vec<VariableSlots> {
        self.globals.all().collect()
    }

    pub fn variable(&self, variable: hir::GlobalId) -> Option<VariableSlots> {
        self.globals.get(variable)
    }
}

impl DebugInfo {
    /// The program with the functions that were built, in place of those that were optimised.
    pub fn unoptimized(&mut self, program: &mut Program) -> Program {
        let mut unoptimized = self.debuggable(program);
        unoptimized.functions.iter_mut().for_each(mir::debug::strip);
        unoptimized
    }

    /// As [`unoptimized`](Self::unoptimized), with the statements that a debugger needs.
    pub fn debuggable(&mut self, program: &mut Program) -> Program {
        self.add_unoptimized_generators(program);
        let functions = program.functions.iter().enumerate();
        let functions =
            functions.map(|(at, function)| self.unoptimized.get(at).unwrap_or(function));
        let mut unoptimized = Program {
            functions: functions.cloned().collect(),
            layouts: program.layouts.clone(),
            natives: program.natives.clone(),
            constants: program.constants.clone(),
            globals: program.globals.clone(),
            call_groups: program.call_groups.clone(),
        };
        mir::barrier::lower_unoptimized(&mut unoptimized, 0);
        unoptimized
    }

    /// A generator's frame fits one version of its body, and an iterator can be made in either program
    /// and resumed in the other. So both get both versions, and the one that was built gets a new id.
    fn add_unoptimized_generators(&mut self, program: &mut Program) {
        let first_new = program.functions.len();
        let mut new_ids = FxHashMap::default();
        for (function, id) in self.unoptimized.iter_mut().zip((0..).map(FuncId)) {
            if function.yielded().is_some() {
                let optimized = Function {
                    debug_info: None,
                    ..program[id].clone()
                };
                new_ids.insert(id, FuncId(program.functions.len() as u32));
                (program.functions).push(std::mem::replace(function, optimized));
            }
        }
        for function in &mut self.unoptimized {
            mir::walk_mut(&mut function.body, |stmt| {
                if let StmtKind::Call { callee, .. } = &mut stmt.kind
                    && let Callee::Generator(GeneratorOp::Start(body)) = callee
                {
                    *body = *new_ids.get(body).unwrap_or(body);
                }
            });
        }
        mir::barrier::lower_unoptimized(program, first_new);
        self.copy_functions(program, first_new);
    }

    pub fn function(&self, id: FuncId) -> Option<&FunctionInfo> {
        let index = self.unoptimized.get(id.index())?.debug_info?;
        Some(&self.functions[index])
    }

    /// Copies the new functions before the optimiser gets them, and strips the originals.
    pub(crate) fn copy_functions(&mut self, program: &mut Program, first_new: usize) {
        if self.is_on {
            // A build that was taken back may have left some.
            self.unoptimized.truncate(first_new);
            let new = &mut program.functions[self.unoptimized.len()..];
            self.unoptimized.extend_from_slice(new);
            new.iter_mut().for_each(mir::debug::strip);
        }
    }

    /// The sequence points that are built from now on have no smaller number.
    pub fn point_count(&self) -> u32 {
        self.point_count
    }

    pub(crate) fn new_point(&mut self) -> u32 {
        self.point_count += 1;
        self.point_count - 1
    }

    pub(crate) fn add(&mut self, mut function: FunctionInfo, result: &Ty) -> Option<usize> {
        self.is_on.then(|| {
            function.result = (!result.is_unit()).then(|| result.clone());
            self.functions.push(function);
            self.functions.len() - 1
        })
    }
}

impl Meaning {
    pub fn ty(&self) -> &Ty {
        let (Self::Value(ty) | Self::Tag(ty) | Self::Cell(ty)) = self;
        ty
    }
}

impl FunctionInfo {
    /// The value that a local is a word of.
    pub fn value_of(&self, local: Local) -> Option<&TypedWords> {
        self.locals.get(local.index())?.as_deref()
    }

    /// The variables of a scope, newest first, with those that are shadowed.
    pub fn variables(&self, scope: Option<u32>) -> impl Iterator<Item = &ScopedVariable> {
        let variable = |index: Option<u32>| Some(&self.variables[index? as usize]);
        std::iter::successors(variable(scope), move |it| variable(it.outer))
    }

    pub(crate) fn add_variable(&mut self, variable: ScopedVariable) -> u32 {
        self.variables.push(variable);
        self.variables.len() as u32 - 1
    }
}

impl Emitter<'_, '_> {
    #[inline]
    pub(crate) fn keeps_debug_info(&self) -> bool {
        self.ctx.built.debug_info.is_on
    }

    #[inline]
    pub(crate) fn note_locals(&mut self, locals: &[Local], ty: &Ty) {
        if self.keeps_debug_info() {
            self.note_type(&words(locals), ty);
        }
    }

    #[inline]
    pub(crate) fn note_type(&mut self, words: &[Operand], ty: &Ty) {
        self.note(words, || Meaning::Value(ty.clone()));
    }

    /// Says what some words are. A local keeps its first meaning, which is the innermost: the `x`
    /// of `Some(x)` is a word of the option too.
    #[inline]
    pub(crate) fn note(&mut self, words: &[Operand], meaning: impl FnOnce() -> Meaning) {
        if !self.keeps_debug_info() || words.iter().all(|word| word.as_local().is_none()) {
            return;
        }
        let value = Arc::new(TypedWords {
            words: words.to_vec(),
            meaning: meaning(),
        });
        let locals = &mut self.code.debug_info.locals;
        for local in words.iter().filter_map(|word| word.as_local()) {
            locals.resize(locals.len().max(local.index() + 1), None);
            locals[local.index()].get_or_insert_with(|| value.clone());
        }
    }

    pub(crate) fn note_environment(&mut self, environment: impl FnOnce() -> Environment) {
        self.code.debug_info.environment = self.keeps_debug_info().then(environment);
    }
}

impl Representations {
    pub fn scalars(&mut self, db: Db<'_>, ty: &Ty) -> Vec<Scalar> {
        self.context(db).scalars(ty).to_vec()
    }

    /// `None` for a type that has no fields to show, such as a list or an opaque type.
    pub fn placement(&mut self, db: Db<'_>, ty: &Ty) -> Option<Placement> {
        let has_fields = match *ty {
            Ty::Adt(adt, _) => db.hir[adt].kind != hir::AdtKind::Opaque,
            _ => matches!(ty, Ty::Tuple(_) | Ty::Range),
        };
        has_fields.then(|| match self.context(db).compound(ty).form {
            Form::Inline { has_tag: false, .. } => Placement::Inline,
            Form::Inline { has_tag: true, .. } => Placement::Tagged,
            Form::Nullable => Placement::Nullable,
            Form::Boxed { .. } => Placement::Boxed,
        })
    }

    /// The type of each field of a variant, and where its words are among the value's words or the
    /// record's slots. It is `None` if the type has no such variant.
    pub fn fields(&mut self, db: Db<'_>, ty: &Ty, variant: usize) -> Option<Vec<(Ty, Vec<usize>)>> {
        self.placement(db, ty)?;
        let compound = self.context(db).compound(ty);
        let fields = compound.variants.get(variant)?.fields.iter().map(|field| {
            let places = field.places.iter().map(|&place| place as usize);
            (field.ty.clone(), places.collect())
        });
        Some(fields.collect())
    }

    fn context<'a>(&'a mut self, db: Db<'a>) -> Context<'a> {
        Context::new(db, &mut self.program, &mut self.builder)
    }
}
