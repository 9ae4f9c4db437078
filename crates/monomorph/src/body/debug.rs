//! Where a debugger may stop, and which variables it sees there.
//!
//! A sequence point comes before each statement that someone wrote, before a body or an arm that is no
//! block, and wherever a loop goes back to its first line. What lowering has made up gets none:
//!
//! ```text
//! • let mut sum = 0
//! • for x in xs {              and once more after each iteration
//!     • sum += • |y| y         the closure's is for when it is called
//!   }
//! ```
//!
//! The `{` of an inner block and the `}` of a function have one too, at which only a breakpoint stops.
//!
//! The variables in scope are a linked list, from the newest outwards, and each site has its head. So
//! the table is as long as the function, and a variable is listed only where it has its value.

use diagnostics::{Span, TextRange, TextSize};
use hir::{Definition, Expr, ExprIdx, Stmt, Variable};
use mir::StmtKind;
use mir::debug::DebugOp;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::BodyBuilder;
use super::variable::Storage;
use crate::code::Structured;
use crate::debug_info::ScopedVariable;

#[derive(Default)]
pub(super) struct Stops {
    /// The body of the function, closure or test.
    root: Option<ExprIdx>,
    /// The scope of each point so far, by where it starts.
    scopes: FxHashMap<TextSize, Option<u32>>,
}

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn point_before_root(&mut self, root: ExprIdx) {
        self.stops.root = Some(root);
        self.point_before_body(root);
    }

    /// Writes the sequence point of a statement of `block`.
    pub(super) fn point_before_stmt(&mut self, block: ExprIdx, stmt: &Stmt) {
        if !self.out.keeps_debug_info() {
            return;
        }
        let (db, map) = (&self.source.body.db, self.source.map);
        let range = match (*stmt, db.sugar(block)) {
            (Stmt::VariableDef { pat, value, .. }, None) => {
                self.with_let_keyword(map.pat(pat).cover(map.expr(value)))
            }
            (Stmt::Expr(expr), None) if !self.is_written_block(expr) => map.expr(expr),
            // This is the step of a counted `for`, which has the range of the loop's first line.
            (Stmt::Expr(expr), Some(_)) if db.sugar(expr).is_some() => {
                return self.point_of_loop(map.expr(expr));
            }
            _ => return,
        };
        self.point(range);
    }

    pub(super) fn point_before_tail(&mut self, block: ExprIdx, tail: ExprIdx) {
        if self.out.keeps_debug_info() && self.source.body.db.sugar(block).is_none() {
            self.point_before_stmt(block, &Stmt::Expr(tail));
        }
    }

    /// Writes the sequence point of a function's body, a branch or an arm, if no statement in it has one.
    pub(crate) fn point_before_body(&mut self, body: ExprIdx) {
        if !self.out.keeps_debug_info() {
            return;
        }
        let (db, range) = (&self.source.body.db, self.source.map.expr(body));
        let outer_start = self.out.code.span.map(|outer| outer.range.start());
        let is_made_up = db.sugar(body).is_some() && outer_start == Some(range.start());
        let is_empty = matches!(&db[body], Expr::Block { stmts, tail: None } if stmts.is_empty());
        let is_empty_function = is_empty && self.stops.root == Some(body);
        if is_empty_function || !(is_made_up || self.is_written_block(body)) {
            self.point(range);
        }
    }

    /// A brace has a point for breakpoints alone. That of a `{` sees what the line before it has bound.
    pub(super) fn point_at_opening_brace(&mut self, block: ExprIdx) {
        if self.out.keeps_debug_info()
            && self.is_written_block(block)
            && self.stops.root != Some(block)
        {
            let start = self.source.map.expr(block).start();
            self.point(TextRange::at(start, TextSize::of('{')));
        }
    }

    /// That of a function's `}` sees its last values.
    pub(super) fn point_at_closing_brace(&mut self, block: ExprIdx) {
        if self.out.keeps_debug_info()
            && self.is_written_block(block)
            && self.stops.root == Some(block)
        {
            let end = self.source.map.expr(block).end();
            self.point(TextRange::new(end - TextSize::of('}'), end));
        }
    }

    /// Writes the point at which a loop goes back to its first line, where it sees what that line did.
    pub(super) fn point_of_loop(&mut self, whole: TextRange) {
        if self.out.keeps_debug_info() {
            let inner = self.out.code.scope;
            self.out.code.scope = *self.stops.scopes.get(&whole.start()).unwrap_or(&inner);
            self.point(whole);
            self.out.code.scope = inner;
        }
    }

    fn point(&mut self, range: TextRange) {
        let number = self.out.ctx.built.debug_info.new_point();
        self.stops.scopes.insert(range.start(), self.out.code.scope);
        let outer = (self.out.code.span).replace(Span::new(self.source.file, range));
        self.emit(StmtKind::Debug(DebugOp::Point(number)));
        self.out.code.span = outer;
    }

    /// Brings a variable that has just got its value into scope.
    pub(super) fn enter_scope(&mut self, variable: Variable, name: &SmolStr, storage: &Storage) {
        let is_made_up =
            matches!(variable, Variable::Local(it) if self.source.body.db[it].generated);
        if !self.out.keeps_debug_info() || is_made_up {
            return;
        }
        let words = storage.words().into_vec();
        if words.iter().any(|word| word.as_local().is_some()) {
            self.emit(StmtKind::Debug(DebugOp::Pin(words.clone())));
        }
        let declared = match variable {
            Variable::Local(local) => self.source.map.local(local),
            Variable::Global(global) => self.source.hir.span(Definition::Global(global)).range,
        };
        let code = &mut self.out.code;
        code.scope = Some(code.debug_info.add_variable(ScopedVariable {
            name: name.clone(),
            offset: declared.start(),
            meaning: storage.meaning(self.out.ctx.db, &self.source, variable),
            words,
            outer: code.scope,
        }));
    }

    fn is_written_block(&self, expr: ExprIdx) -> bool {
        let db = &self.source.body.db;
        matches!(db[expr], Expr::Block { .. }) && db.sugar(expr).is_none()
    }

    /// The HIR has the range of a `let` only from its pattern on.
    fn with_let_keyword(&self, range: TextRange) -> TextRange {
        let text = self.out.ctx.db.hir.file_text(self.source.file);
        let before = text[TextRange::up_to(range.start())].trim_end();
        let before = before.trim_end_matches("mut").trim_end_matches("fn");
        let start = before.trim_end().strip_suffix("let").map(TextSize::of);
        start.map_or(range, |start| range.cover_offset(start))
    }
}
