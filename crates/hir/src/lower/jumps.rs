//! Loops, and the ways to leave or suspend code: `break`, `continue`, `return`, `?` and `yield`.
//!
//! A label is resolved to the number of loops that lie between a jump and its loop, as a de Bruijn
//! index counts binders and as WebAssembly's `br` counts blocks. Later stages then need only a stack.
//!
//! ```text
//! 'rows: for row in rows {
//!     for cell in row {
//!         break               target 0
//!         continue 'rows      target 1
//! ```

use smol_str::SmolStr;
use syntax::SyntaxToken;
use text_size::TextRange;

use super::Context;
use crate::error::{DefaultError, JumpError, Similar};
use crate::resolver::steps::Step;
use crate::*;

/// A loop around the current expression.
pub(super) struct Loop {
    pub(super) kind: LoopKind,
    label: Option<LabelIdx>,
    /// Each `continue` of it so far. A counted `for` puts its step before them.
    continues: Vec<ExprIdx>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoopKind {
    Plain,
    /// A `while` whose condition is being lowered. Only a loop around it can be left from there.
    Condition,
    While,
    For,
}

/// How a body or a closure can be left. Whether it is a generator is known only at its end.
#[derive(Default)]
pub(super) struct Exits {
    /// How many loops are outside it, and so out of its reach.
    outer_loops: usize,
    first_yield: Option<TextRange>,
    returns_with_value: Vec<ExprIdx>,
}

impl Context<'_> {
    /// Lowers the inside of a loop, and gives each `continue` of that loop too.
    pub(super) fn in_loop<T>(
        &mut self,
        kind: LoopKind,
        label: Option<SyntaxToken>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<ExprIdx>) {
        let label = label.map(|token| {
            let name = token.text().into();
            let label = self.resolver.db.labels.alloc(Label { name });
            (self.resolver.source_map.labels).insert(label, token.text_range());
            self.resolver.note(Step::Label(&token));
            label
        });
        self.loops.push(Loop {
            kind,
            label,
            continues: Vec::new(),
        });
        let result = lower(self);
        let continues = self.loops.pop().map(|it| it.continues);
        (result, continues.unwrap_or_default())
    }

    /// Lowers the body of a closure, which no jump can leave, and says whether it is a generator.
    pub(super) fn with_own_exits(
        &mut self,
        lower: impl FnOnce(&mut Self) -> ExprIdx,
    ) -> (ExprIdx, bool) {
        let inner = Exits {
            outer_loops: self.loops.len(),
            ..Exits::default()
        };
        let outer = std::mem::replace(&mut self.exits, inner);
        let body = lower(self);
        let inner = std::mem::replace(&mut self.exits, outer);
        (body, self.check_exits(inner))
    }

    /// Whether the code with these exits is a generator. If so, it can return no value.
    pub(super) fn check_exits(&mut self, exits: Exits) -> bool {
        let Some(first_yield) = exits.first_yield else {
            return false;
        };
        for jump in exits.returns_with_value {
            let node = &mut self.resolver.db.exprs[jump];
            if let Expr::Return(value) = *node {
                *node = Expr::Invalid(value.into_iter().collect());
            }
            self.report(
                self.range_of(jump),
                JumpError::ValueFromGenerator { first_yield },
            );
        }
        true
    }

    pub(super) fn loop_expr(&mut self, expr: &ast::LoopExpr) -> Expr {
        let (body, _) = self.in_loop(LoopKind::Plain, expr.label(), |ctx| {
            ctx.required_block(expr.body(), expr.range())
        });
        Expr::Loop { body }
    }

    pub(super) fn break_expr(&mut self, expr: &ast::BreakExpr) -> Expr {
        if let Some((name, range)) = self.unquoted_label(expr) {
            self.report(range, JumpError::UnquotedLabel { name });
            return Expr::Invalid(Box::default());
        }
        let found = self.find_loop("break", expr.label(), expr.range());
        let value = expr.value().map(|value| self.expr(&value));
        let invalid = || Expr::Invalid(value.into_iter().collect());
        let Some((index, target)) = found else {
            return invalid();
        };
        let keyword = match self.loops[index].kind {
            LoopKind::While if value.is_some() => "while",
            LoopKind::For if value.is_some() => "for",
            _ => return Expr::Break { target, value },
        };
        self.report(expr.range(), JumpError::BreakWithValue { keyword });
        invalid()
    }

    /// The `rows` of `break rows`, if a loop is labelled `'rows` and the innermost can take no value.
    fn unquoted_label(&self, expr: &ast::BreakExpr) -> Option<(SmolStr, TextRange)> {
        let Some(ast::Expr::VariableRef(value)) = expr.value() else {
            return None;
        };
        if expr.label().is_some() || self.loops.last()?.kind == LoopKind::Plain {
            return None;
        }
        let written = value.name()?;
        let labels = self.loops.iter().filter_map(|it| it.label);
        let mut names = labels.map(|it| &self.resolver.db.labels[it].name);
        let name = names.find(|it| it[1..] == *written.text())?;
        Some((name.clone(), written.text_range()))
    }

    pub(super) fn continue_expr(&mut self, expr: &ast::ContinueExpr) -> ExprIdx {
        let range = expr.range();
        let Some((index, target)) = self.find_loop("continue", expr.label(), range) else {
            return self.alloc(Expr::Invalid(Box::default()), range);
        };
        let jump = self.alloc(Expr::Continue { target }, range);
        self.loops[index].continues.push(jump);
        jump
    }

    /// The position in `self.loops` of the loop that a jump means, and the count of those inside it.
    fn find_loop(
        &mut self,
        keyword: &'static str,
        label: Option<SyntaxToken>,
        range: TextRange,
    ) -> Option<(usize, u32)> {
        let found = match &label {
            Some(label) => Some(self.labelled_loop(label)?),
            None => self.loops.len().checked_sub(1),
        };
        let error = match found {
            None => JumpError::OutsideLoop { keyword },
            Some(index) if index < self.exits.outer_loops => JumpError::OutOfClosure { keyword },
            Some(index) if self.loops[index].kind == LoopKind::Condition => {
                JumpError::InCondition { keyword }
            }
            Some(index) => {
                let target = (self.loops.len() - 1 - index) as u32;
                if let Some(label) = &label {
                    self.resolver.note(Step::Jump(label, target));
                }
                return Some((index, target));
            }
        };
        self.report(range, error);
        None
    }

    /// The innermost loop with this label.
    fn labelled_loop(&mut self, token: &SyntaxToken) -> Option<usize> {
        let loops = self.loops.iter().enumerate().rev();
        let labels = loops.filter_map(|(index, it)| Some((index, it.label?)));
        let name_of = |label: LabelIdx| &*self.resolver.db.labels[label].name;
        if let Some((index, label)) = labels.clone().find(|it| name_of(it.1) == token.text()) {
            let def = Definition::Label(self.id, label);
            self.resolver.refer(token.text_range(), def);
            return Some(index);
        }
        let error = JumpError::UnknownLabel {
            name: token.text().into(),
            similar: Similar::among(token.text(), labels.map(|it| name_of(it.1))),
        };
        self.report(token.text_range(), error);
        None
    }

    pub(super) fn return_expr(&mut self, expr: &ast::ReturnExpr) -> ExprIdx {
        let (value, range) = (expr.value().map(|value| self.expr(&value)), expr.range());
        let is_in_script = self.closures.is_empty() && matches!(self.id, BodyId::Script(_));
        if is_in_script {
            self.report(range, JumpError::ReturnInScript);
        }
        if is_in_script || self.leaves_default("return", range) {
            return self.alloc(Expr::Invalid(value.into_iter().collect()), range);
        }
        let jump = self.alloc(Expr::Return(value), range);
        self.exits.returns_with_value.extend(value.and(Some(jump)));
        jump
    }

    pub(super) fn try_expr(&mut self, expr: &ast::TryExpr) -> Expr {
        let value = self.required(expr.expr(), expr.range());
        match self.leaves_default("?", expr.range()) {
            true => Expr::Invalid([value].into()),
            false => Expr::Try(value),
        }
    }

    pub(super) fn yield_expr(&mut self, expr: &ast::YieldExpr) -> Expr {
        let range = expr.range();
        let value = self.required(expr.value(), range);
        let is_in_function = !self.closures.is_empty() || matches!(self.id, BodyId::Function(_));
        if !is_in_function {
            self.report(range, JumpError::YieldOutsideFunction);
        }
        if !is_in_function || self.leaves_default("yield", range) {
            return Expr::Invalid([value].into());
        }
        self.exits.first_yield.get_or_insert(range);
        Expr::Yield(value)
    }

    /// Reports an exit from a default. One from a closure inside it is as good as any other.
    fn leaves_default(&mut self, keyword: &'static str, range: TextRange) -> bool {
        let is_in_default = self.defaulted.is_some() && self.closures.is_empty();
        if is_in_default {
            self.report(range, DefaultError::Exit { keyword });
        }
        is_in_default
    }
}
