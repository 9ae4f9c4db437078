//! Writing the statements of one function.
//!
//! The MIR has nested blocks and no `goto`, so it is written by nested closures:
//!
//! ```text
//! out.labelled(|out, done| {           block '0 {
//!     out.break_if(cond, done);            if … { break '0 }
//!     out.set(&result, &value);            %1 = …
//! });                                  }
//! ```
//!
//! The writer knows when control cannot reach the current point, as after a `return`, and drops the
//! statements that it is given there. So its callers need no special case for code that diverges.

use std::mem;
use std::sync::Arc;

use diagnostics::Span;
use mir::{
    BinaryOp, Block, CompareOp, Cond, Function, Label, Local, Operand, Rvalue, Scalar, Site,
    SiteData, Stmt, StmtKind, Subject, SwitchArm,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use smol_str::SmolStr;
use types::Ty;

use crate::Words;
use crate::context::Context;
use crate::debug_info::FunctionInfo;
use crate::error::Error;
use crate::instance::Cause;
use crate::repr::Scalars;

/// Writes a function whose types are concrete, with or without source code behind it.
pub(crate) struct Emitter<'c, 'a> {
    pub(crate) ctx: &'c mut Context<'a>,
    pub(crate) code: Code,
    cause: Cause,
}

/// A function under construction.
#[derive(Default)]
pub(crate) struct Code {
    function: Function,
    /// The innermost open block.
    block: Block,
    /// Whether control cannot get here, in which case statements are not written.
    is_dead: bool,
    /// The labels that a `Break` leads to.
    break_targets: FxHashSet<Label>,
    /// The source of the next statement, and the name that traces give the function.
    pub(crate) span: Option<Span>,
    pub(crate) author: SmolStr,
    subject: Option<Arc<Subject>>,
    pub(crate) call_group: Option<mir::CallGroupId>,
    pub(crate) debug_info: FunctionInfo,
    /// The newest of its variables that is in scope.
    pub(crate) scope: Option<u32>,
}

pub(crate) type Locals = SmallVec<[Local; 2]>;

impl<'c, 'a> Emitter<'c, 'a> {
    pub(crate) fn new(ctx: &'c mut Context<'a>, cause: Cause) -> Self {
        Self {
            ctx,
            code: Code::default(),
            cause,
        }
    }

    /// Starts a function that has source code, which traces call `author`.
    pub(crate) fn begin(&mut self, author: &SmolStr, span: Span) {
        self.code.author = author.clone();
        self.code.span = Some(span);
        self.code.site();
    }

    /// Refuses the program, and blames the nearest place in it that led here.
    pub(crate) fn report(&mut self, error: Error) {
        let span = self.cause().span;
        self.ctx.report(error, span);
    }

    /// Why a function that is requested from here is needed.
    pub(crate) fn cause(&self) -> Cause {
        match self.code.span {
            Some(span) if !self.ctx.db.hir.is_library(span.file) => self.cause.at(span),
            _ => self.cause,
        }
    }

    /// Adds a parameter, which must come before any other local.
    pub(crate) fn param(&mut self, ty: &Ty) -> Words {
        let function = &mut self.code.function;
        let tag = self.ctx.tag_subject(ty);
        (function.param_tags).extend(tag.map(|tag| (function.param_count, tag)));
        let scalars = self.ctx.scalars(ty).into_iter();
        let value: Words = scalars.map(|scalar| self.param_word(scalar)).collect();
        self.note_type(&value, ty);
        value
    }

    /// Adds a parameter for each of the types, with `generics` for their type parameters.
    pub(crate) fn params(&mut self, types: &[Ty], generics: &[Ty]) -> Vec<Words> {
        let param = |ty: &Ty| self.param(&ty.substitute(generics));
        types.iter().map(param).collect()
    }

    pub(crate) fn param_word(&mut self, scalar: Scalar) -> Operand {
        self.code.function.param_count += 1;
        self.local(scalar).into()
    }

    /// Returns `value`, which is of type `result`, and gives the function.
    pub(crate) fn finish(mut self, name: SmolStr, result: &Ty, value: Words) -> Function {
        cancellation::spend(size_of::<Function>() + 3 * name.len());
        self.emit(StmtKind::Return(value.into_vec()));
        self.code.site();
        let results = self.ctx.scalars(result).to_vec();
        Function {
            name,
            results,
            body: self.code.block,
            result_tag: self.ctx.tag_subject(result),
            debug_info: self.ctx.built.debug_info.add(self.code.debug_info, result),
            ..self.code.function
        }
    }

    pub(crate) fn locals(&mut self, ty: &Ty) -> Locals {
        let scalars = self.ctx.scalars(ty).into_iter();
        let locals: Locals = scalars.map(|scalar| self.local(scalar)).collect();
        self.note_locals(&locals, ty);
        locals
    }

    /// Assigns a value of a known type, so that a listing can name its variant.
    pub(crate) fn set_value(&mut self, ty: &Ty, locals: &[Local], value: &[Operand]) {
        let ([first, locals @ ..], [word, value @ ..]) = (locals, value) else {
            return;
        };
        let subject = self.ctx.tag_subject(ty);
        self.about(subject, |this| this.set(&[*first], &[*word]));
        self.set(locals, value);
    }

    /// Stands in for the value of code that never finishes.
    pub(crate) fn zeros(&mut self, ty: &Ty) -> Words {
        let scalars = self.ctx.scalars(ty).into_iter();
        scalars.map(Operand::zero).collect()
    }

    pub(crate) fn fail(&mut self, message: &str) {
        if !self.is_dead() {
            let message = self.ctx.string(message);
            self.emit(StmtKind::Fail(message));
        }
    }

    /// Ends a path that the type checker has shown to be impossible.
    pub(crate) fn unreachable(&mut self) {
        self.fail("reached code that cannot be reached");
    }
}

impl Code {
    /// The site of the current span. The first call makes [`Site::ENTRY`].
    pub(crate) fn site(&mut self) -> Site {
        let address = |subject: &Option<Arc<Subject>>| subject.as_ref().map(Arc::as_ptr);
        match self.function.sites.last() {
            Some(last)
                if last.span == self.span
                    && last.call_group == self.call_group
                    && last.scope == self.scope
                    && address(&last.subject) == address(&self.subject) =>
            {
                Site(self.function.sites.len() as u32 - 1)
            }
            _ => {
                let function = self.author.clone();
                self.function.new_site(SiteData {
                    span: self.span,
                    function,
                    subject: self.subject.clone(),
                    call_group: self.call_group,
                    scope: self.scope,
                    ..SiteData::default()
                })
            }
        }
    }

    /// Gives a variable's name to those of its words that have none.
    pub(crate) fn name(&mut self, value: &[Operand], name: &SmolStr) {
        for local in value.iter().filter_map(|word| word.as_local()) {
            self.function.locals[local.index()]
                .name
                .get_or_insert_with(|| name.clone());
        }
    }

    pub(crate) fn scalar_of(&self, word: Operand) -> Scalar {
        self.function.scalar_of(word)
    }

    pub(crate) fn scalars_of(&self, value: &[Operand]) -> Scalars {
        value.iter().map(|&word| self.scalar_of(word)).collect()
    }
}

/// Statements and nested control flow, for anything that writes [`Code`].
pub(crate) trait Structured: Sized {
    fn code(&mut self) -> &mut Code;

    fn is_dead(&mut self) -> bool {
        self.code().is_dead
    }

    fn emit(&mut self, kind: StmtKind) {
        cancellation::spend(kind.memory());
        let code = self.code();
        if code.is_dead {
            return;
        }
        if let StmtKind::Break(label) = kind {
            code.break_targets.insert(label);
        }
        code.is_dead = kind.is_jump();
        let site = code.site();
        code.block.push(Stmt { kind, site });
    }

    /// Gives a subject to the statements that `write` adds, but not to the blocks inside them.
    fn about<T>(&mut self, subject: Option<Arc<Subject>>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.code().subject, subject);
        let written = write(self);
        self.code().subject = outer;
        written
    }

    fn local(&mut self, scalar: Scalar) -> Local {
        self.code().function.new_local(scalar, None)
    }

    /// Computes a word into a new local.
    fn assign(&mut self, scalar: Scalar, rvalue: Rvalue) -> Operand {
        let local = self.local(scalar);
        self.emit(StmtKind::Assign(local, rvalue));
        local.into()
    }

    /// Applies an operator whose result is of its operands' scalar.
    fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Operand {
        let scalar = self.code().scalar_of(lhs);
        self.assign(scalar, Rvalue::Binary(op, lhs, rhs))
    }

    fn test(&mut self, op: CompareOp, lhs: Operand, rhs: Operand) -> Operand {
        self.assign(Scalar::Int, Rvalue::Compare(Cond::new(op, lhs, rhs)))
    }

    fn set(&mut self, locals: &[Local], value: &[Operand]) {
        for (&local, &word) in locals.iter().zip(value) {
            self.emit(StmtKind::Assign(local, Rvalue::Use(word)));
        }
    }

    /// Puts a value in new locals.
    fn copy(&mut self, value: &[Operand]) -> Locals {
        let scalars = self.code().scalars_of(value).into_iter();
        let locals: Locals = scalars.map(|scalar| self.local(scalar)).collect();
        self.set(&locals, value);
        locals
    }

    /// Stores words in some slots of a record.
    fn set_slots(&mut self, object: Operand, slots: impl Iterator<Item = u32>, value: &[Operand]) {
        for (slot, &value) in slots.zip(value) {
            self.emit(StmtKind::SetField {
                object,
                slot,
                value,
            });
        }
    }

    fn when(&mut self, cond: Cond, then: impl FnOnce(&mut Self)) {
        self.if_else(cond, then, |_| {});
    }

    fn break_if(&mut self, cond: Cond, label: Label) {
        self.when(cond, |this| this.emit(StmtKind::Break(label)));
    }

    /// The condition is not simply negated, as NaN fails both `<` and `>=`.
    fn break_unless(&mut self, cond: Cond, label: Label) {
        self.if_else(cond, |_| {}, |this| this.emit(StmtKind::Break(label)));
    }

    fn if_else(
        &mut self,
        cond: Cond,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (then, then_is_dead) = self.nested(then);
        let (otherwise, otherwise_is_dead) = self.nested(otherwise);
        self.emit(StmtKind::If {
            cond,
            then,
            otherwise,
        });
        self.code().is_dead = then_is_dead && otherwise_is_dead;
    }

    /// Writes one arm for each list of values, and a last one for all other values.
    fn switch(
        &mut self,
        value: Operand,
        cases: Vec<Vec<i64>>,
        mut arm: impl FnMut(&mut Self, usize),
    ) {
        let mut is_dead = true;
        let mut body = |this: &mut Self, index: usize| {
            let (body, ends_dead) = this.nested(|this| arm(this, index));
            is_dead &= ends_dead;
            body
        };
        let numbered = cases.into_iter().enumerate();
        let mut arms: Vec<_> = numbered
            .map(|(index, values)| SwitchArm {
                values,
                body: body(self, index),
            })
            .collect();
        let default = body(self, arms.len());
        match arms.as_mut_slice() {
            [] => self.code().block.extend(default),
            [SwitchArm { values, body }] if values.len() == 1 => {
                self.emit(StmtKind::If {
                    cond: is_equal(value, values[0]),
                    then: mem::take(body),
                    otherwise: default,
                });
            }
            _ => self.emit(StmtKind::Switch {
                value,
                arms,
                default,
            }),
        }
        self.code().is_dead = is_dead;
    }

    /// Writes code that can be left early. If it is not, it needs no block.
    fn labelled(&mut self, body: impl FnOnce(&mut Self, Label)) {
        let code = self.code();
        let (label, start) = (code.function.new_label(), code.block.len());
        cancellation::recurse(|| body(self, label));
        let code = self.code();
        if code.break_targets.remove(&label) {
            let body = code.block.split_off(start);
            code.is_dead = false;
            self.emit(StmtKind::Block { label, body });
        }
    }

    /// Writes a loop, which goes round until something breaks to its label.
    fn repeat(&mut self, body: impl FnOnce(&mut Self, Label)) {
        let label = self.code().function.new_label();
        let (body, _) = self.nested(|this| body(this, label));
        self.emit(StmtKind::Loop { label, body });
        let code = self.code();
        code.is_dead = !code.break_targets.remove(&label);
    }

    /// Writes a block apart, and says whether its end is dead.
    fn nested(&mut self, body: impl FnOnce(&mut Self)) -> (Block, bool) {
        let code = self.code();
        let (outer, was_dead, span) = (mem::take(&mut code.block), code.is_dead, code.span);
        cancellation::recurse(|| self.about(None, body));
        let code = self.code();
        code.span = span;
        (
            mem::replace(&mut code.block, outer),
            mem::replace(&mut code.is_dead, was_dead),
        )
    }
}

impl Structured for Emitter<'_, '_> {
    fn code(&mut self) -> &mut Code {
        &mut self.code
    }
}

pub(crate) fn is_equal(word: Operand, number: i64) -> Cond {
    Cond::new(CompareOp::Eq, word, Operand::Int(number))
}

pub(crate) fn words(locals: &[Local]) -> Words {
    locals.iter().copied().map(Operand::Local).collect()
}
