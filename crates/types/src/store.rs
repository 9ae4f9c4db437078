//! Everything that is known about the types of one program.
//!
//! The store mirrors the HIR: it has one [`ModuleTypes`] for each module, and in that one cell for
//! each item. A cell is written once, by inference or by the first question about it, so threads
//! share the store without locks and a library function that nothing uses is never checked.
//!
//! Checking an addition fills only the cells of its own modules, and of the library. So a rollback
//! truncates the list of modules, and the few tables that span modules.

use std::sync::{Arc, OnceLock};

use diagnostics::Diagnostic;
use hir::{Added, BodyId, Checkpoint, FunctionId, ImplId, ModuleId, Owner, Program};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::hierarchy::{TraitMethods, TraitSet};
use crate::impls::{ImplIndex, WideTraits};
use crate::reuse::Unit;
use crate::solve::Memo;
use crate::{Args, BodyTypes, Db, Lang, Signature, TraitRef, Ty};
use crate::{error, items, schedule};

/// The types of more functions and variables than this take milliseconds to free.
const SLOW_TO_DROP: usize = 5_000;

/// The types of a [`Program`]. Every call must be given the same program.
pub struct Types {
    pub(crate) lang: Lang,
    pub(crate) modules: Vec<OnceLock<ModuleTypes>>,
    /// The `impl`s outside the library. Each library file has an index of its own.
    pub(crate) impls: ImplIndex,
    pub(crate) wide_traits: WideTraits,
    pub(crate) memo: Memo,
    pub(crate) input_type: Option<Ty>,
    /// Whether every check keeps its history, even if it finds no mistake.
    pub(crate) keeps_history: bool,
    /// For the next version of a program that is being edited, each unit by its first body.
    pub(crate) units: FxHashMap<BodyId, Unit>,
    /// The bodies that could not be taken from the earlier version.
    pub(crate) rechecked: Vec<BodyId>,
}

/// One cell for each answer about a module. Inference fills some; the rest fill when first read.
pub(crate) struct ModuleTypes {
    pub(crate) signatures: Cells<Signature>,
    pub(crate) fields: Cells<Box<[Args]>>,
    pub(crate) impl_types: Cells<Ty>,
    pub(crate) impl_traits: Cells<Option<TraitRef>>,
    pub(crate) globals: Cells<Ty>,
    pub(crate) script: OnceLock<Arc<BodyTypes>>,
    pub(crate) functions: Cells<Arc<BodyTypes>>,
    pub(crate) tests: Cells<Arc<BodyTypes>>,
    pub(crate) library_impls: OnceLock<ImplIndex>,
    /// The functions of its traits and `impl`s.
    pub(crate) methods: OnceLock<FxHashMap<(Owner, SmolStr), FunctionId>>,
    pub(crate) trait_methods: OnceLock<TraitMethods>,
    pub(crate) implied_traits: Cells<TraitSet>,
    pub(crate) inherited_arguments: Cells<Box<[TraitRef]>>,
    /// Filled for each trait that is known to allow a `dyn`.
    pub(crate) allows_dyn: Cells<()>,
}

type Cells<T> = Box<[OnceLock<T>]>;

impl Types {
    pub fn new(hir: &Program) -> Self {
        let mut types = Self {
            lang: Lang::new(hir),
            modules: Vec::new(),
            impls: ImplIndex::default(),
            wide_traits: WideTraits::default(),
            memo: Memo::default(),
            input_type: None,
            keeps_history: false,
            units: FxHashMap::default(),
            rechecked: Vec::new(),
        };
        types.modules.resize_with(hir.module_count(), OnceLock::new);
        types
    }

    /// Requires the value of every later input to have this concrete type.
    pub fn set_input_type(&mut self, ty: Ty) {
        self.input_type = Some(ty);
    }

    /// Checks what was just added to the program: host declarations, a file with its imports, or a
    /// REPL input. Big additions are spread over the current rayon pool. The diagnostics are in the
    /// order of the modules' ids, and then of the text.
    pub fn check(&mut self, hir: &Program, added: &Added) -> Vec<Diagnostic> {
        self.check_after(hir, added, None)
    }

    /// Like [`check`](Self::check), but reuses what it can of an earlier version of the program.
    pub(crate) fn check_after(
        &mut self,
        hir: &Program,
        added: &Added,
        earlier: Option<Db<'_>>,
    ) -> Vec<Diagnostic> {
        let modules = &added.run_order;
        self.modules.resize_with(hir.module_count(), OnceLock::new);
        for &module in modules {
            self.wide_traits.add_module(hir, module);
            for index in 0..hir[module].items.impls.len() {
                self.add_impl(hir, ImplId::new(module, index));
            }
        }

        let units = self.check_bodies(hir, modules, earlier);
        let db = self.db(hir);
        let of_items = items::check(db, modules);
        let of_bodies = units.iter().flat_map(|unit| &unit.memo.value.reports);
        let diagnostics = error::diagnostics(db, of_items.iter().chain(of_bodies));
        if earlier.is_some() {
            let inferred = units.iter().filter(|unit| !unit.is_reused);
            let bodies = inferred.flat_map(|unit| &unit.memo.value.bodies);
            self.rechecked = bodies.map(|(id, _)| *id).collect();
            self.units = units.into_iter().map(|it| (it.members[0], it)).collect();
        }
        diagnostics
    }

    /// A mismatch is explained from the history of inference, which takes time to keep. So most
    /// checks run without, and one that finds a mismatch runs again. An editor would lose its reuse
    /// by that, and an observer would see each step twice, so for them it is kept from the start.
    fn check_bodies(
        &mut self,
        hir: &Program,
        modules: &[ModuleId],
        earlier: Option<Db<'_>>,
    ) -> Vec<Unit> {
        let keeps_history = self.keeps_history || earlier.is_some() || observation::is_observing();
        let mut units = schedule::check_bodies(self.db(hir), modules, earlier, keeps_history);
        if keeps_history || !units.iter().any(|unit| unit.memo.value.has_mismatch()) {
            return units;
        }
        for module in modules {
            self.modules[module.index()].take();
        }
        // No type comes from behind a written signature, so such a body is not checked again for others.
        let db = self.db(hir);
        units.retain(|unit| {
            schedule::is_signed(db, unit.members[0]) && !unit.memo.value.has_mismatch()
        });
        units.iter().for_each(|unit| unit.memo.value.publish(db));
        units.extend(schedule::check_bodies(db, modules, None, true));
        units
    }

    fn add_impl(&mut self, hir: &Program, id: ImplId) {
        let db = self.db(hir);
        // A bare `impl` that is in error is entered anyway, so that its calls are not errors too.
        if db.impl_error(id).is_some() && hir[id].trait_id().is_some() {
            return;
        }
        let (ty, entries) = (db.impl_self(id).clone(), ImplIndex::entries_of(db, id));
        if let Some(old) = db.redefined_by(id) {
            self.impls.replace(old, id.module);
        }
        self.impls.insert(&ty, entries);
        self.memo = Memo::default();
    }

    /// Checks all of a library file, which programs only ever do piece by piece and silently.
    pub fn check_library(&self, hir: &Program, module: ModuleId) -> Vec<Diagnostic> {
        let db = self.db(hir);
        let mut reports = items::check(db, &[module]);
        for body in schedule::signed_bodies(db, module) {
            reports.extend(schedule::check_signed(db, body, false).reports);
        }
        error::diagnostics(db, reports.iter())
    }

    /// Takes the `impl`s since the checkpoint out of every search. Their modules stay.
    pub(crate) fn withdraw_impls(&mut self, checkpoint: Checkpoint) {
        if self.impls.rollback(checkpoint) {
            self.memo = Memo::default();
        }
    }

    /// Forgets every module since the checkpoint.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        self.withdraw_impls(checkpoint);
        self.wide_traits.rollback(checkpoint);
        self.memo.truncate(checkpoint.module_count());
        let removed = (self.modules).split_off(checkpoint.module_count().min(self.modules.len()));
        let modules = removed.iter().filter_map(OnceLock::get);
        let items = modules.map(|it| it.functions.len() + it.globals.len());
        if items.sum::<usize>() > SLOW_TO_DROP {
            cancellation::drop_in_background(removed);
        }
    }
}

impl ModuleTypes {
    pub(crate) fn new(hir: &Program, module: ModuleId) -> Self {
        fn cells<T>(count: usize) -> Cells<T> {
            (0..count).map(|_| OnceLock::new()).collect()
        }
        let (items, functions) = (&hir[module].items, hir.functions(module).len());
        Self {
            signatures: cells(functions),
            fields: cells(items.adts.len()),
            impl_types: cells(items.impls.len()),
            impl_traits: cells(items.impls.len()),
            globals: cells(items.globals.len()),
            script: OnceLock::new(),
            functions: cells(functions),
            tests: cells(items.tests.len()),
            library_impls: OnceLock::new(),
            methods: OnceLock::new(),
            trait_methods: OnceLock::new(),
            implied_traits: cells(items.traits.len()),
            inherited_arguments: cells(items.traits.len()),
            allows_dyn: cells(items.traits.len()),
        }
    }
}
