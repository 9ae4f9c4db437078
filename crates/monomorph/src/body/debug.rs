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
//! The variables in scope are a linked list, from the newest outwards, and each site has its head. So
//! the table is as long as the function, and a variable is listed only where it has its value.

use diagnostics::{Span, TextRange, TextSize};
use hir::{Definition, Expr, ExprIdx, Stmt, Variable};
use mir::debug::DebugOp;
use mir::{Operand, StmtKind};
use smol_str::SmolStr;

use super::BodyBuilder;
use super::variable::Storage;
use crate::code::Structured;
use crate::debug_info::ScopedVariable;

impl BodyBuilder<'_, '_, '_> {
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
            (Stmt::Expr(expr), Some(_)) if db.sugar(expr).is_some() => map.expr(expr),
            _ => return,
        };
        self.point(Span::new(self.source.file, range));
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
        let is_empty_function = body == self.source.body.root && self.source.body.is_empty();
        if is_empty_function || !(is_made_up || self.is_written_block(body)) {
            self.point(Span::new(self.source.file, range));
        }
    }

    /// The closing brace of a function or a test has a point too, for a breakpoint to see the last values.
    pub(super) fn point_after_block(&mut self, block: ExprIdx) {
        if self.out.keeps_debug_info()
            && block == self.source.body.root
            && self.is_written_block(block)
        {
            let end = self.source.map.expr(block).end();
            let brace = TextRange::new(end - TextSize::of('}'), end);
            self.point(Span::new(self.source.file, brace));
        }
    }

    pub(super) fn point(&mut self, span: Span) {
        if self.out.keeps_debug_info() {
            let number = self.out.ctx.built.debug_info.new_point();
            let outer = self.out.code.span.replace(span);
            self.emit(StmtKind::Debug(DebugOp::Point(number)));
            self.out.code.span = outer;
        }
    }

    /// Brings a variable that has just got its value into scope.
    pub(super) fn enter_scope(&mut self, variable: Variable, name: &SmolStr, storage: &Storage) {
        let is_made_up =
            matches!(variable, Variable::Local(it) if self.source.body.db[it].generated);
        if !self.out.keeps_debug_info() || is_made_up {
            return;
        }
        let words = storage.words().into_vec();
        self.pin(words.clone());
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

    /// Follows a `yield`. The variables are out of sight until the generator has loaded them again.
    pub(super) fn pin_scope(&mut self) {
        let scope = self.out.code.scope.take();
        let variables = self.out.code.debug_info.variables(scope);
        let words = variables.flat_map(|it| it.words.iter().copied()).collect();
        self.pin(words);
        self.out.code.scope = scope;
    }

    fn pin(&mut self, words: Vec<Operand>) {
        if words.iter().any(|word| word.as_local().is_some()) {
            self.emit(StmtKind::Debug(DebugOp::Pin(words)));
        }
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
