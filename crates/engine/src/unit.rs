//! A text that has been checked, and the questions that its callers ask of it.

use std::sync::Arc;

use diagnostics::Report;
use hir::{BodyId, Expr, FunctionId, GlobalId, ModuleId, ModuleKind, TestId};
use monomorph::{Entry, Structs};
use types::{Addition, Db, Dispatch, FnRef, Resolution};

use crate::Stop;

/// A compilation unit: a text that has been added to a program, with the modules that it brought in.
pub struct Unit {
    pub(crate) addition: Addition,
    pub(crate) report: Report,
    /// The state of the program before it.
    pub(crate) before: types::Checkpoint,
    /// Tells it from every other unit, even one that has been given the same ids.
    pub(crate) identity: Arc<()>,
}

impl Unit {
    /// The module of the text itself.
    pub fn module(&self) -> ModuleId {
        self.addition.added.module
    }

    /// The copies of earlier statements that were added in front of an input.
    pub fn copies(&self) -> impl Iterator<Item = ModuleId> {
        self.before.modules_until(self.module())
    }

    /// Its errors and warnings, in the order of the files and then of the text.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn into_report(self) -> Report {
        self.report
    }

    /// The variable that holds an input's last value, unless that is `()`.
    pub fn value(&self, db: Db<'_>) -> Option<GlobalId> {
        let it = db.hir[self.module()].items.it;
        it.filter(|&it| !db.global(it).is_unit())
    }

    /// The tests of its own file, with their names.
    pub fn tests(&self, db: Db<'_>) -> Vec<(TestId, String)> {
        let tests = db.hir[self.module()].items.tests.iter().enumerate();
        tests
            .map(|(index, test)| (TestId::new(self.module(), index), test.name.to_string()))
            .collect()
    }

    /// The function that an input names, if that name is all that it holds.
    pub fn named_function<'a>(&self, db: Db<'a>) -> Option<&'a FnRef> {
        let script = BodyId::Script(self.module());
        let body = db.hir.body(script);
        let name = match &body.db[body.root] {
            Expr::Block { stmts, tail } if stmts.is_empty() && self.is_input(db) => (*tail)?,
            _ => return None,
        };
        let Resolution::Function(function) = db.body(script).resolution(name)? else {
            return None;
        };
        matches!(
            body.db[name],
            Expr::VariableRef { .. } | Expr::Associated { .. }
        )
        .then_some(function)
    }

    /// Where the code of the [named function](Self::named_function) is written. For a trait's method
    /// that is in the `impl`, if the name picks one.
    pub fn named_definition(&self, db: Db<'_>) -> Option<FunctionId> {
        let named = self.named_function(db)?;
        Some(match db.resolve(named) {
            Some(Dispatch::Function(target)) => target.function,
            _ => named.function,
        })
    }

    /// The text that a listing's lines and ranges refer to.
    pub fn listed_module(&self, db: Db<'_>) -> ModuleId {
        self.named_definition(db)
            .map_or(self.module(), |it| it.module)
    }

    /// Whether it is an input that only defines items, and so has nothing to run.
    pub(crate) fn has_no_script(&self, db: Db<'_>) -> bool {
        let body = db.hir.body(BodyId::Script(self.module()));
        self.is_input(db) && self.addition.added.run_order.len() == 1 && body.is_empty()
    }

    pub(crate) fn is_input(&self, db: Db<'_>) -> bool {
        db.hir.kind(self.module()) == ModuleKind::Input
    }

    pub(crate) fn require_valid(&self) -> Result<(), Stop> {
        match self.report.has_errors() {
            true => Err(Stop::Error(self.report.clone())),
            false => Ok(()),
        }
    }

    pub(crate) fn entry(&self) -> Entry<'_> {
        Entry::Script(&self.addition.added)
    }

    pub(crate) fn whole_program(&self, structs: Structs) -> Entry<'_> {
        Entry::WholeProgram(&self.addition.added, structs)
    }
}
