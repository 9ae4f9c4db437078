//! Translating the code that someone wrote: a function, a closure, a test or a script.
//!
//! The translation is *syntax-directed*. Each kind of expression has one rule, which writes the
//! statements that compute it and returns the words that hold its value. Every operation gets a local
//! of its own, as in three-address code:
//!
//! ```text
//! let mut n = 0          n%1 = 0
//! n += x                 %5 = n%1
//!                        %6 = %5 + x%4
//!                        n%1 = %6
//! ```
//!
//! A generic body is translated once for each choice of its types. It is never copied for that:
//! [`Source`] puts the chosen types into each type that it reads from the checker's tables.

mod call;
mod control;
mod debug;
mod expr;
mod format;
mod generator;
mod literal;
mod loops;
mod place;
mod variable;

use diagnostics::{FileId, Span, TextRange, TextSize};
use hir::{BodyId, Definition, Expr, ExprIdx, ModuleId, Pat, PatIdx, Stmt, Variable};
use mir::Function;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use types::{Args, BodyTypes, FnRef, Ty};

use self::debug::Stops;
use self::loops::LoopScope;
use self::variable::Storage;
use crate::Words;
use crate::code::{Code, Emitter, Structured};
use crate::instance::instance_name;

pub(crate) struct BodyBuilder<'o, 'c, 'a> {
    pub(crate) out: &'o mut Emitter<'c, 'a>,
    pub(crate) source: Source<'a>,
    variables: FxHashMap<Variable, Storage>,
    loops: Vec<LoopScope>,
    /// The type to return. A script and a test have none, so there `?` ends the run.
    result: Option<Ty>,
    /// In the body of a generator, the type of its items. Such a body returns `()`.
    yielded: Option<Ty>,
    stops: Stops,
}

/// A body at one choice of its generics.
#[derive(Clone)]
pub(crate) struct Source<'a> {
    pub(crate) body: &'a hir::Body,
    hir: &'a hir::Program,
    types: &'a BodyTypes,
    map: &'a hir::SourceMap,
    file: FileId,
    generics: Args,
}

pub(crate) fn build_function(mut out: Emitter<'_, '_>, function: &FnRef) -> Function {
    let (db, id) = (out.ctx.db, function.function);
    let (name, signature) = (db.function_name(id), db.signature(id));
    out.begin(&name, db.hir.span(Definition::Function(id)));
    let args = out.params(signature.params(), &function.args);
    let result = signature.result().substitute(&function.args);

    let mut builder = BodyBuilder::new(&mut out, BodyId::Function(id), function.args.clone());
    let body = builder.source.body;
    let params = body.params.iter().copied().zip(args).collect();
    let value = match body.is_generator {
        true => builder.start_generator(params, body.root, &result),
        false => builder.function_body(params, body.root, &result),
    };
    out.finish(instance_name(db, &name, &function.args), &result, value)
}

pub(crate) fn build_test(mut out: Emitter<'_, '_>, test: hir::TestId) -> Function {
    let (hir, id) = (out.ctx.db.hir, BodyId::Test(test));
    let name = format_smolstr!("test {:?}", hir[test].name);
    let root = hir.body(id).root;
    let range = hir.source_map(id).expr(root);
    out.begin(&name, Span::new(id.module().file(), range));
    let mut builder = BodyBuilder::new(&mut out, id, Args::EMPTY);
    builder.point_before_root(root);
    builder.effect(root);
    out.finish(name, &Ty::UNIT, Words::new())
}

/// Builds a module's top-level statements.
pub(crate) fn build_script(mut out: Emitter<'_, '_>, module: ModuleId) -> Function {
    let db = out.ctx.db;
    let start = Span::new(module.file(), TextRange::default());
    out.begin(&SmolStr::default(), start);
    let mut builder = BodyBuilder::new(&mut out, BodyId::Script(module), Args::EMPTY);
    let body = builder.source.body;
    if let Expr::Block { stmts, tail } = &body.db[body.root] {
        for stmt in stmts {
            builder.stmt(body.root, stmt);
        }
        tail.inspect(|&tail| builder.point_before_tail(body.root, tail));
        match (*tail, db.hir[module].items.it) {
            (Some(tail), Some(it)) => {
                let value = builder.value_as(tail, &db.global(it));
                builder.at_end(tail, |this| this.out.define_global(it, &value));
            }
            (Some(tail), None) => builder.effect(tail),
            (None, _) => {}
        }
    }
    let name = match db.hir[module].path.as_str() {
        "" => SmolStr::new_static("script"),
        path => format_smolstr!("script {path}"),
    };
    Function {
        is_seldom_called: true,
        ..out.finish(name, &Ty::UNIT, Words::new())
    }
}

impl<'o, 'c, 'a> BodyBuilder<'o, 'c, 'a> {
    fn new(out: &'o mut Emitter<'c, 'a>, id: BodyId, generics: Args) -> Self {
        let db = out.ctx.db;
        let source = Source {
            body: db.hir.body(id),
            hir: db.hir,
            types: db.body(id),
            map: db.hir.source_map(id),
            file: id.module().file(),
            generics,
        };
        Self::of(out, source)
    }

    fn of(out: &'o mut Emitter<'c, 'a>, source: Source<'a>) -> Self {
        Self {
            out,
            source,
            variables: FxHashMap::default(),
            loops: Vec::new(),
            result: None,
            yielded: None,
            stops: Stops::default(),
        }
    }

    fn function_body(&mut self, params: Vec<(PatIdx, Words)>, root: ExprIdx, result: &Ty) -> Words {
        self.result = Some(result.clone());
        for (pat, value) in params {
            self.name_param(pat, &value);
            self.bind(pat, value);
        }
        self.point_before_root(root);
        let value = self.value_as(root, result);
        // What is left to write is the `return`.
        self.out.code.span = Some(self.end_of(root));
        value
    }

    /// A `mut` parameter is copied at once, and the optimiser may keep either of the two.
    fn name_param(&mut self, pat: PatIdx, value: &Words) {
        if let Pat::Bind(Variable::Local(local)) = self.source.body.db[pat] {
            self.out.code.name(value, &self.source.body.db[local].name);
        }
    }

    fn stmt(&mut self, block: ExprIdx, stmt: &Stmt) {
        self.point_before_stmt(block, stmt);
        match *stmt {
            Stmt::VariableDef { pat, value, .. } => {
                let value = self.value_as(value, &self.source.pat_type(pat));
                let span = Span::new(self.source.file, self.source.map.pat(pat));
                let outer = self.out.code.span.replace(span);
                self.bind(pat, value);
                self.out.code.span = outer;
            }
            Stmt::Expr(expr) => self.effect(expr),
        }
    }

    /// Blames an expression for the statements that `build` writes.
    fn at<T>(&mut self, expr: ExprIdx, build: impl FnOnce(&mut Self) -> T) -> T {
        let Source { map, file, .. } = self.source;
        let (whole, focus) = (map.expr(expr), map.focus(expr));
        // In a chain over several lines, the line to blame is that of the method or operator.
        let text = self.out.ctx.db.hir.file_text(file);
        let start = match text.get(usize::from(whole.start())..usize::from(focus.start())) {
            Some(before_focus) if before_focus.contains('\n') => focus.start(),
            _ => whole.start(),
        };
        let span = Span::new(file, TextRange::new(start.min(whole.end()), whole.end()));

        let outer = self.out.code.span.replace(span);
        let built = cancellation::recurse(|| build(self));
        self.out.code.span = outer;
        built
    }

    /// For the statements that pass on an expression's value, which a listing shows under its last line.
    pub(crate) fn at_end(&mut self, expr: ExprIdx, build: impl FnOnce(&mut Self)) {
        let outer = self.out.code.span.replace(self.end_of(expr));
        build(self);
        self.out.code.span = outer;
    }

    /// Where an expression gets its value. In a block that is the tail, or else the closing brace.
    fn end_of(&self, mut expr: ExprIdx) -> Span {
        let Source {
            body, map, file, ..
        } = self.source;
        while let Expr::Block {
            tail: Some(tail), ..
        } = body.db[expr]
        {
            expr = tail;
        }
        let mut range = map.expr(expr);
        // A block that lowering has made need not have braces.
        if let Expr::Block { .. } = body.db[expr]
            && self.out.ctx.db.hir.file_text(file)[range].ends_with('}')
        {
            range = TextRange::new(range.end() - TextSize::of('}'), range.end());
        }
        Span::new(file, range)
    }
}

impl Structured for BodyBuilder<'_, '_, '_> {
    fn code(&mut self) -> &mut Code {
        &mut self.out.code
    }
}

impl Source<'_> {
    /// The type of an expression's value, after it has become a `dyn` if it does.
    pub(crate) fn type_of(&self, expr: ExprIdx) -> Ty {
        let coercion = self.types.coercion(expr);
        let ty = coercion.unwrap_or(self.types.expr(expr));
        ty.substitute(&self.generics)
    }

    /// The type of an expression before that.
    fn own_type(&self, expr: ExprIdx) -> Ty {
        self.types.expr(expr).substitute(&self.generics)
    }

    pub(crate) fn pat_type(&self, pat: PatIdx) -> Ty {
        self.types.pat(pat).substitute(&self.generics)
    }
}
