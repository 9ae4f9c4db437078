//! Notes, for a listing, where each instruction came from and what it is for.
//!
//! Cranelift carries a number, the *source location*, from each instruction of its IR to the bytes
//! that it becomes. In a listing that number is the index of an [`Origin`]. The instructions are the
//! same with or without it. Code that a profiler samples has the site there, and other code nothing.

use cranelift_codegen::ir::SourceLoc;
use mir::print::{Printer, printable, snake_case};
use mir::{Operand, Site, Stmt, StmtKind, Subject};

use super::{Symbol, Translator};
use crate::profile::SourcePlace;
use crate::safepoint::{Fault, Request};

/// A longer statement is cut short.
const MAX_CHARS: usize = 60;

pub(crate) struct Origin {
    pub(crate) site: Site,
    /// A comment for the first instruction that has this origin.
    pub(crate) note: Option<String>,
}

impl Translator<'_, '_> {
    /// The instructions from here on come from the present site.
    pub(super) fn locate(&mut self, note: impl FnOnce(&Self) -> Option<String>) {
        if self.outside.is_for_listing {
            let (site, note) = (self.site, note(self));
            let origins = &mut self.output.origins;
            self.b.set_srcloc(SourceLoc::new(origins.len() as u32));
            origins.push(Origin { site, note });
        } else if self.outside.is_sampled {
            self.b.set_srcloc(SourcePlace::Site(self.site).encode());
        }
    }

    /// For a vector, whose statements are not translated in turn. A profile tells them apart all the same.
    pub(super) fn sampled_as<T>(&mut self, site: Site, write: impl FnOnce(&mut Self) -> T) -> T {
        if !self.outside.is_sampled {
            return write(self);
        }
        let outer = std::mem::replace(&mut self.site, site);
        let written = self.noted(|_| String::new(), write);
        self.site = outer;
        written
    }

    /// Gives some of a statement's instructions a note of their own.
    pub(super) fn noted<T>(
        &mut self,
        note: impl FnOnce(&Self) -> String,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.unlocated(|this| {
            this.locate(|this| Some(note(this)));
            write(this)
        })
    }

    /// For the instructions that read a word of the context.
    pub(super) fn named<T>(&mut self, name: &'static str, write: impl FnOnce(&mut Self) -> T) -> T {
        self.noted(|this| Symbol::Named(name).name(this.outside.program), write)
    }

    /// For instructions that belong to no one line, as Cranelift shares a constant among all its uses.
    pub(super) fn unlocated<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.b.srcloc();
        self.b.set_srcloc(SourceLoc::default());
        let written = write(self);
        self.b.set_srcloc(outer);
        written
    }

    /// The statement as the MIR's listing has it, which names its fields, variants and callee.
    pub(super) fn describe(&self, stmt: &Stmt) -> Option<String> {
        if let StmtKind::Block { .. } | StmtKind::Loop { .. } = stmt.kind {
            return None;
        }
        let printer = Printer::new(self.outside.program, self.function);
        let text = printable(&printer.head(stmt), MAX_CHARS);
        Some(match printer.remark(stmt) {
            Some(remark) => format!("{text} ({})", printable(&remark, MAX_CHARS)),
            None => text,
        })
    }

    pub(super) fn callee_name(&self, callee: Operand) -> String {
        let method = self.function.subject(self.site).and_then(Subject::method);
        match (callee, method) {
            (Operand::Function(id), _) => Symbol::Function(id).name(self.outside.program),
            (_, Some(method)) => format!("<{method}> of a `dyn`"),
            (_, None) => "a function value".to_owned(),
        }
    }

    /// What the runtime does when it is handed the number of a safepoint.
    pub(super) fn purpose(&self, request: &Request) -> String {
        let purpose = match *request {
            Request::Native { id, .. } => &format!("run {}", self.outside.program[id].name),
            Request::None => "a call",
            Request::Bind => "compile the callee",
            Request::Enter => "the stack is full, or the run is to stop",
            Request::Poll => "poll",
            Request::NewRecord(_) => "allocate a record",
            Request::NewList(..) => "allocate a list",
            Request::Push(_) => "grow the list",
            Request::Extend(..) => "append constants",
            Request::Fail(Fault::Overflow(op)) => &format!("fail, overflow in {}", snake_case(op)),
            Request::Fail(Fault::DivisionByZero) => "fail, division by zero",
            Request::Fail(Fault::BadShift) => "fail, shift out of range",
            Request::Fail(Fault::BadIndex) => "fail, index out of range",
            Request::Fail(Fault::Message) => "fail with a message",
            Request::Fail(Fault::Stopped) => "stop the run",
        };
        format!("safepoint: {purpose}")
    }
}
