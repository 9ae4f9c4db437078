//! Lowering: turns the syntax of one function, test or script into a [`Body`].
//!
//! One recursive walk over the AST does three jobs.
//!
//! - It copies each node into an *arena*, a vector in which a node names its children by index.
//!   Later stages keep what they learn in side tables with the same indexes. The text range of each
//!   node goes into a separate [`SourceMap`]. The design is rust-analyzer's.
//! - It *resolves names*, by keeping a symbol table of the variables in scope.
//! - It *desugars*: each convenient form is rewritten in terms of a few simpler ones.
//!
//! ```text
//! fn f(a) { (a + 1) * 2 }
//!
//! exprs                               locals
//! 0  VariableRef a, local 0           0  a
//! 1  Literal 1
//! 2  Binary + of 0 and 1
//! 3  Literal 2
//! 4  Binary * of 2 and 3              the parentheses have no node
//! 5  Block with tail 4                the root
//! ```
//!
//! Lowering never fails. A part that the text lacks becomes [`Expr::Missing`], and a part that is
//! wrong becomes `Expr::Invalid`, which keeps its children so that they are still checked.

mod expr;
mod infix;
mod pat;
mod stmt;
mod strings;
mod sugar;
mod variables;

use la_arena::ArenaMap;
use rustc_hash::FxHashSet;
use syntax::SyntaxNode;
use text_size::TextRange;

use crate::error::Error;
use crate::resolver::steps::Step;
use crate::resolver::{Lowered, Resolver};
use crate::undo_map::UndoMap;
use crate::*;
use pat::{Bindings, Mutability, PatContext};

pub(crate) fn body(program: &Program, id: BodyId, suggestions: usize) -> Lowered<Body> {
    let (file, node, scope) = program.code_node(id);
    let mut ctx = Context::new(program, id, suggestions);
    ctx.resolver.scope = scope;
    ctx.resolver.note(Step::Body(id));
    ctx.resolver.depth = 1;
    let (params, root) = match id {
        BodyId::Script(_) => (Box::default(), ctx.script(&file, LetBinds::Globals)),
        BodyId::Function(function) => {
            let def = ast::FnDef::cast(node).expect("it was declared as one");
            ctx.function(function, &def)
        }
        BodyId::Test(_) => {
            let def = ast::TestDef::cast(node).expect("it was declared as one");
            let name = def.name().map_or(def.range(), |name| name.range());
            (Box::default(), ctx.required_block(def.body(), name))
        }
    };
    ctx.warn_of_unused_locals(&file);
    ctx.resolver.finish(|db| Body {
        db,
        params,
        root,
        functions: sorted_set(ctx.functions),
        globals: sorted_set(ctx.globals),
        is_generator: false,
    })
}

/// A script with its top-level variables as locals, so that the database alone tells their names.
pub(crate) fn standalone(program: &Program, module: ModuleId) -> (Database, Vec<Stmt>) {
    let mut ctx = Context::new(program, BodyId::Script(module), 0);
    let root = ctx.script(&program.syntax(module), LetBinds::Locals);
    let stmts = match &ctx.resolver.db[root] {
        Expr::Block { stmts, tail } => stmts.iter().copied().chain(tail.map(Stmt::Expr)).collect(),
        _ => Vec::new(),
    };
    (ctx.resolver.db, stmts)
}

fn sorted_set<T: Ord>(mut ids: Vec<T>) -> Box<[T]> {
    ids.sort_unstable();
    ids.dedup();
    ids.into()
}

/// The state of lowering one body.
struct Context<'a> {
    resolver: Resolver<'a>,
    program: &'a Program,
    id: BodyId,
    /// The symbol table: the local that each name means here. `None` says that an item of an inner
    /// block shadows it. Leaving a scope undoes the insertions made inside it.
    locals: UndoMap<Option<LocalIdx>>,
    local_states: ArenaMap<LocalIdx, LocalState>,
    /// The closures around the current expression, outermost first.
    closures: Vec<Captures>,
    innermost_loop: Loop,
    functions: Vec<FunctionId>,
    globals: Vec<GlobalId>,
}

struct LocalState {
    /// How many closures are around its declaration.
    depth: usize,
    is_read: bool,
    is_assigned: bool,
}

/// The outer locals that a closure uses, which are its *free variables*.
#[derive(Default)]
struct Captures {
    in_order: Vec<LocalIdx>,
    seen: FxHashSet<LocalIdx>,
}

/// Which kind of variable the `let`s of a list of statements declare.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LetBinds {
    Locals,
    /// The statements are the top level of a file, so functions can see their variables.
    Globals,
}

/// What a `break` or a `continue` would leave.
enum Loop {
    None,
    /// Nothing, although there is a loop outside the current closure.
    BehindClosure,
    /// Nothing, because this is the condition of a `while`.
    Condition,
    Plain,
    While,
    /// A `for`, with each `continue` met so far. A counted `for` puts its step before them.
    For(Vec<ExprIdx>),
}

impl<'a> Context<'a> {
    fn new(program: &'a Program, id: BodyId, suggestions: usize) -> Self {
        let mut resolver = Resolver::new(program, id.module(), suggestions);
        resolver.infers = true;
        Self {
            resolver,
            program,
            id,
            locals: UndoMap::default(),
            local_states: ArenaMap::default(),
            closures: Vec::new(),
            innermost_loop: Loop::None,
            functions: Vec::new(),
            globals: Vec::new(),
        }
    }

    fn script(&mut self, file: &SyntaxNode, binds: LetBinds) -> ExprIdx {
        let tail = ast::Root::cast(file.clone()).and_then(|root| root.tail());
        let block = self.stmts(file, tail, binds);
        self.alloc(block, syntax::trimmed_range(file))
    }

    fn function(&mut self, id: FunctionId, def: &ast::FnDef) -> (Box<[PatIdx]>, ExprIdx) {
        let (program, function) = (self.program, &self.program[id]);
        let names = |generics: &'a [TypeParam]| generics.iter().map(|it| it.name.clone());
        self.resolver.owner = function.owner;
        if let Owner::Impl(id) = function.owner {
            self.resolver
                .enter_generics(ItemId::Impl(id), names(&program[id].generics));
        }
        self.resolver
            .enter_generics(ItemId::Function(id), names(&function.generics));

        let mut bindings = Bindings::new(PatContext::Irrefutable);
        let mut params = Vec::with_capacity(function.params.len());
        if let Some(param) = def.self_param() {
            let range = param.token().map_or(param.range(), |it| it.text_range());
            let mutability = Mutability::from_mut_keyword(param.is_mut());
            let local = self.new_local("self".into(), mutability, range);
            self.local_states[local].is_read = true;
            self.locals.insert("self".into(), Some(local));
            self.resolver
                .note(Step::Declare(Variable::Local(local), range));
            params.push(self.alloc_pat(Pat::Bind(Variable::Local(local)), param.range()));
        }
        params.extend(
            def.params()
                .map(|param| self.required_pat(&mut bindings, param.pattern(), param.range())),
        );
        self.declare(&bindings);
        (params.into(), self.required_block(def.body(), def.range()))
    }

    fn alloc(&mut self, expr: Expr, range: TextRange) -> ExprIdx {
        let idx = self.resolver.db.exprs.alloc(expr);
        self.resolver.source_map.exprs.insert(idx, range);
        idx
    }

    /// Like `alloc`, and records the token that an error about the expression should point at.
    fn alloc_focused(&mut self, expr: Expr, range: TextRange, focus: Option<TextRange>) -> ExprIdx {
        let idx = self.alloc(expr, range);
        if let Some(focus) = focus {
            self.resolver.source_map.focus.insert(idx, focus);
        }
        idx
    }

    fn alloc_pat(&mut self, pat: Pat, range: TextRange) -> PatIdx {
        let idx = self.resolver.db.pats.alloc(pat);
        self.resolver.source_map.pats.insert(idx, range);
        idx
    }

    fn missing(&mut self, around: TextRange) -> ExprIdx {
        self.alloc(Expr::Missing, TextRange::empty(around.end()))
    }

    fn range_of(&self, expr: ExprIdx) -> TextRange {
        self.resolver.source_map.expr(expr)
    }

    fn report(&mut self, range: TextRange, error: impl Error) {
        self.resolver.report(range, error);
    }

    /// For an error that is more often the symptom of a syntax error, if the file has one.
    fn report_unless_broken(&mut self, range: TextRange, error: impl Error) {
        if !self.program.has_syntax_errors(self.id.module()) {
            self.report(range, error);
        }
    }

    /// Lowers a construct whose variables end with it.
    fn scoped<T>(
        &mut self,
        construct: &'static str,
        range: TextRange,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mark = self.locals.mark();
        self.resolver.note(Step::Enter(construct, range));
        self.resolver.depth += 1;
        let result = lower(self);
        self.resolver.depth -= 1;
        self.resolver.note(Step::Leave(&self.locals, mark, range));
        self.locals.undo_to(mark);
        result
    }

    fn in_loop<T>(&mut self, inner: Loop, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.innermost_loop, inner);
        let result = lower(self);
        self.innermost_loop = outer;
        result
    }
}
