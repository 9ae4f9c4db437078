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

mod calls;
mod closures;
mod conditions;
mod expr;
mod fields;
mod infix;
mod jumps;
mod pat;
mod places;
mod stmt;
mod strings;
mod sugar;
mod variables;

use la_arena::ArenaMap;
use syntax::SyntaxNode;
use text_size::TextRange;

use crate::error::Error;
use crate::resolver::steps::Step;
use crate::resolver::{Lowered, Resolver};
use crate::undo_map::UndoMap;
use crate::*;
use closures::Captures;
use jumps::{Exits, Loop};
use pat::{Bindings, Mutability, PatContext};

pub(crate) fn body(program: &Program, id: BodyId, suggestions: usize) -> Lowered<Body> {
    let (file, node, scope) = program.code_node(id);
    let mut ctx = Context::new(program, id, suggestions);
    ctx.resolver.scope = scope;
    ctx.resolver.note(Step::Body(id));
    ctx.resolver.depth = 1;
    let (params, root) = match id {
        // The host sets its own variables, and any other statement of its has been reported.
        BodyId::Script(module) if program.kind(module) == ModuleKind::Host => {
            let (stmts, tail) = Default::default();
            let nothing = ctx.alloc(Expr::Block { stmts, tail }, TextRange::default());
            (Box::default(), nothing)
        }
        BodyId::Script(_) => (Box::default(), ctx.script(&file, LetBinds::Globals)),
        BodyId::Function(function) => match ast::FnDef::cast(node.clone()) {
            Some(def) => ctx.function(function, &def),
            None => (Box::default(), ctx.default(function, &node)),
        },
        BodyId::Test(_) => {
            let def = ast::TestDef::cast(node).expect("it was declared as one");
            let name = def.name().map_or(def.range(), |name| name.range());
            (Box::default(), ctx.required_block(def.body(), name))
        }
    };
    ctx.warn_of_unused_locals(&file);
    let exits = std::mem::take(&mut ctx.exits);
    let is_generator = ctx.check_exits(exits);
    ctx.resolver.finish(|db| Body {
        db,
        params,
        root,
        functions: sorted_set(ctx.functions),
        globals: sorted_set(ctx.globals),
        is_generator,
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
    /// The loops around the current expression, outermost first.
    loops: Vec<Loop>,
    /// Those of the innermost closure, or else of the body.
    exits: Exits,
    /// If the body is a default, its parameter or field.
    defaulted: Option<SyntaxNode>,
    functions: Vec<FunctionId>,
    globals: Vec<GlobalId>,
}

struct LocalState {
    /// How many closures are around its declaration.
    depth: usize,
    is_read: bool,
    is_assigned: bool,
}

/// Which kind of variable the `let`s of a list of statements declare.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LetBinds {
    Locals,
    /// The statements are the top level of a file, so functions can see their variables.
    Globals,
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
            loops: Vec::new(),
            exits: Exits::default(),
            defaulted: None,
            functions: Vec::new(),
            globals: Vec::new(),
        }
    }

    fn script(&mut self, file: &SyntaxNode, binds: LetBinds) -> ExprIdx {
        let tail = ast::Root::cast(file.clone()).and_then(|root| root.tail());
        let block = self.stmts(file, tail, binds);
        self.alloc(block, syntax::trimmed_range(file))
    }

    /// Brings `Self` and the type parameters of a function into scope. Its own belong to `item`.
    fn enter_function(&mut self, id: FunctionId, item: ItemId) {
        let (program, owner) = (self.program, self.program[id].owner);
        self.resolver.owner = owner;
        for item in owner.item().into_iter().chain([item]) {
            let names = program.type_params(item).iter().map(|it| it.name.clone());
            self.resolver.enter_generics(item, names);
        }
    }

    /// The value after the `=` of a parameter or a field.
    fn default(&mut self, id: FunctionId, node: &SyntaxNode) -> ExprIdx {
        self.enter_function(id, self.program.generic_item(ItemId::Function(id)));
        self.defaulted = Some(node.clone());
        let value = match ast::Param::cast(node.clone()) {
            Some(param) => param.default(),
            None => ast::FieldDef::cast(node.clone()).and_then(|field| field.default()),
        };
        self.required(value, syntax::trimmed_range(node))
    }

    fn function(&mut self, id: FunctionId, def: &ast::FnDef) -> (Box<[PatIdx]>, ExprIdx) {
        self.enter_function(id, ItemId::Function(id));
        let mut bindings = Bindings::new(PatContext::Irrefutable);
        let mut params = Vec::new();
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
}
