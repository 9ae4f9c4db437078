//! What each stage made of a unit, for people to read.

use hir::{BodyId, Expr, ExprIdx, FunctionId, FunctionKind, Owner};
use mir::{FuncId, Program, Site};
use monomorph::Entry;
use syntax::SyntaxNode;
use syntax::outline::Outline;
use types::{FnRef, Resolution, Ty};

use crate::compiler::Compiler;
use crate::{Session, Stop, Unit, jit};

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

impl Session {
    pub fn text(&self, unit: &Unit) -> &str {
        self.program.hir().file_text(unit.module().file())
    }

    pub fn cst(&self, unit: &Unit) -> SyntaxNode {
        self.program.hir().syntax(unit.module())
    }

    pub fn ast(&self, unit: &Unit) -> Outline {
        let root = ast::Root::cast(self.cst(unit)).expect("every parse has a root");
        ast::outline(&root)
    }

    pub fn hir(&self, unit: &Unit) -> Outline {
        self.program.hir().outline(unit.module())
    }

    pub fn types(&self, unit: &Unit) -> String {
        self.db().outline_types(unit.module())
    }

    /// The function that an input names, if that name is all that it holds.
    pub fn named_function(&self, unit: &Unit) -> Option<&FnRef> {
        let script = BodyId::Script(unit.module());
        let name = self.sole_expr(unit).filter(|_| unit.is_input)?;
        match (
            &self.program.hir().body(script).db[name],
            self.db().body(script).resolution(name)?,
        ) {
            (
                Expr::VariableRef { .. } | Expr::Associated { .. },
                Resolution::Function(function),
            ) => Some(function),
            _ => None,
        }
    }

    fn sole_expr(&self, unit: &Unit) -> Option<ExprIdx> {
        let body = self.program.hir().body(BodyId::Script(unit.module()));
        match &body.db[body.root] {
            Expr::Block { stmts, tail } if stmts.is_empty() => *tail,
            _ => None,
        }
    }

    /// The code of a unit's statements and functions, or of the function that it names.
    ///
    /// It is compiled afresh, so the session is untouched and the listing does not depend on what
    /// has run before.
    pub fn listing(&self, unit: &Unit, form: Form, detail: Detail) -> Result<String, Stop> {
        unit.require_valid()?;
        let db = self.db();
        let mut compiler = Compiler::new(self.options.optimize && !detail.is_unoptimized);
        let named = self.named_function(unit).map(|named| {
            let chosen = self.instance(named.function, &named.args);
            chosen.unwrap_or_else(|| named.clone())
        });
        let functions: Vec<_> = self.functions_to_list(unit).collect();
        self.guard(unit.module(), || {
            let entry = compiler.build(db, named.as_ref().map_or(unit.entry(), Entry::Function))?;
            for function in &functions {
                compiler.build(db, Entry::Function(function))?;
            }

            let program = &compiler.program;
            let is_own = |id: FuncId| {
                let span = program[id].sites[Site::ENTRY.index()].span;
                span.is_some_and(|span| !db.hir.is_library(span.file))
            };
            let others = (0..program.functions.len() as u32).map(FuncId);
            let others = others.filter(|&id| id != entry && (detail.with_library || is_own(id)));
            let listings = std::iter::once(entry)
                .chain(others)
                .map(|id| listing(program, id, form));
            Ok(Vec::from_iter(listings).join("\n"))
        })
    }

    /// A unit's functions, which are listed even if nothing calls them.
    fn functions_to_list(&self, unit: &Unit) -> impl Iterator<Item = FnRef> {
        let functions = self.program.hir()[unit.module()]
            .items
            .functions
            .iter()
            .enumerate();
        let functions = functions.filter(|(_, it)| {
            it.kind == FunctionKind::Defined && !matches!(it.owner, Owner::Trait(_))
        });
        functions
            .filter_map(|(index, _)| self.instance(FunctionId::new(unit.module(), index), &[]))
            .filter(|it| it.args.is_empty() || unit.is_input)
    }

    /// A generic function has no code until its types are chosen. Where `known` does not say, or
    /// has only the default `()`, this picks `Int`, if the bounds allow it.
    fn instance(&self, function: FunctionId, known: &[Ty]) -> Option<FnRef> {
        let db = self.db();
        let generics = db.signature(function).generics.iter().enumerate();
        let args = generics.map(|(index, generic)| {
            let ty = known
                .get(index)
                .filter(|ty| !ty.is_unit())
                .unwrap_or(&Ty::Int);
            let fits = generic.bounds.iter().all(|&bound| db.implements(ty, bound));
            fits.then(|| ty.clone())
        });
        Some(FnRef {
            function,
            args: args.collect::<Option<_>>()?,
        })
    }
}

fn listing(program: &Program, id: FuncId, form: Form) -> String {
    cancellation::check();
    match form {
        Form::Mir => program.display(&program[id]).to_string(),
        Form::Bytecode => vm::disassemble(program, id),
        Form::Asm => jit::disassemble(program, id),
    }
}
