//! Everything known about the types of one program, and how that grows and shrinks.

use std::sync::{Arc, OnceLock};

use diagnostics::Diagnostic;
use hir::{Added, BodyId, ExprIdx, FunctionId, GlobalId, ImplId, Items, ModuleId, Owner, Program};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::hierarchy::{TraitMethods, TraitSet};
use crate::impls::{ImplIndex, WideTraits};
use crate::infer::Outcome;
use crate::reuse::Unit;
use crate::solve::Memo;
use crate::{Args, BodyTypes, Db, Generic, Lang, Signature, Ty};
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
    pub(crate) open: FxHashMap<GlobalId, OpenGlobal>,
    /// The open variables that have been fixed, oldest first.
    fixed: Vec<GlobalId>,
    pub(crate) input_type: Option<Ty>,
    /// For the next version of a program that is being edited, each unit by its first body.
    pub(crate) units: FxHashMap<BodyId, Unit>,
    /// The bodies that could not be taken from the earlier version.
    pub(crate) rechecked: Vec<BodyId>,
}

/// What checking an addition to the program found.
#[derive(Debug, Clone, Default)]
pub struct Checked {
    /// In the order of the modules' ids, then of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// The variables of this REPL input whose `let` cannot run until a later input fixes their type.
    pub waiting: Vec<GlobalId>,
    /// The waiting variables of earlier inputs whose `let` must run before this one does.
    pub fixed: Vec<Initializer>,
}

/// The value of a waiting `let`, which has no effects and mentions no variable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Initializer {
    pub global: GlobalId,
    /// An expression of the script of the variable's module.
    pub value: ExprIdx,
    /// What to substitute into the types of `value`, where the open parts are [`Ty::Param`]s.
    pub args: Args,
}

/// A state that [`Types`] can return to.
#[derive(Debug, Clone, Copy)]
pub struct Checkpoint {
    modules: usize,
    impls: usize,
    fixed: usize,
}

/// A REPL variable whose type was still open at the end of its input.
#[derive(Debug, Clone)]
pub(crate) struct OpenGlobal {
    pub(crate) value: ExprIdx,
    pub(crate) generics: Box<[Generic]>,
    pub(crate) ty: Ty,
    pub(crate) fixed: Option<Args>,
}

/// One cell for each answer about a module. Inference fills some; the rest fill when first read.
pub(crate) struct ModuleTypes {
    pub(crate) signatures: Cells<Signature>,
    pub(crate) fields: Cells<Box<[Args]>>,
    pub(crate) impl_types: Cells<Ty>,
    pub(crate) globals: Cells<Ty>,
    pub(crate) script: OnceLock<Arc<BodyTypes>>,
    pub(crate) functions: Cells<Arc<BodyTypes>>,
    pub(crate) tests: Cells<Arc<BodyTypes>>,
    pub(crate) library_impls: OnceLock<ImplIndex>,
    /// The functions of its traits and `impl`s.
    pub(crate) methods: OnceLock<FxHashMap<(Owner, SmolStr), FunctionId>>,
    pub(crate) trait_methods: OnceLock<TraitMethods>,
    pub(crate) implied_traits: Cells<TraitSet>,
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
            open: FxHashMap::default(),
            fixed: Vec::new(),
            input_type: None,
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
    /// REPL input. Big additions are spread over the current rayon pool.
    pub fn check(&mut self, hir: &Program, added: &Added) -> Checked {
        self.check_after(hir, added, None)
    }

    /// Like [`check`](Self::check), but reuses what it can of an earlier version of the program.
    pub(crate) fn check_after(
        &mut self,
        hir: &Program,
        added: &Added,
        earlier: Option<Db<'_>>,
    ) -> Checked {
        let modules = &added.run_order;
        self.modules.resize_with(hir.module_count(), OnceLock::new);
        for &module in modules {
            self.wide_traits.add_module(hir, module);
            for index in 0..hir[module].items.impls.len() {
                let (db, id) = (self.db(hir), ImplId::new(module, index));
                // A bare `impl` may be in error, but its calls need not be.
                if db.impl_error(id).is_none() || hir[id].of_trait.is_none() {
                    let (ty, entries) = (db.impl_self(id).clone(), ImplIndex::entries_of(db, id));
                    self.impls.insert(&ty, entries);
                    self.memo = Memo::default();
                }
            }
        }

        let units = schedule::check_bodies(self.db(hir), modules, earlier);
        let mut checked = Checked::default();
        for unit in &units {
            self.record_waiting(&unit.memo.value, &mut checked);
        }
        let db = self.db(hir);
        let of_items = items::check(db, modules);
        let of_bodies = units.iter().flat_map(|unit| &unit.memo.value.reports);
        checked.diagnostics = error::diagnostics(db, of_items.iter().chain(of_bodies));
        if earlier.is_some() {
            let inferred = units.iter().filter(|unit| !unit.is_reused);
            let bodies = inferred.flat_map(|unit| &unit.memo.value.bodies);
            self.rechecked = bodies.map(|(id, _)| *id).collect();
            self.units = units.into_iter().map(|it| (it.members[0], it)).collect();
        }
        checked
    }

    fn record_waiting(&mut self, outcome: &Outcome, checked: &mut Checked) {
        for (global, open) in &outcome.waiting {
            self.open.insert(*global, open.clone());
            checked.waiting.push(*global);
        }
        for (global, args) in &outcome.fixed {
            let Some(open) = self.open.get_mut(global) else {
                continue;
            };
            open.fixed = Some(args.clone());
            self.fixed.push(*global);
            checked.fixed.push(Initializer {
                global: *global,
                value: open.value,
                args: args.clone(),
            });
        }
    }

    /// Checks all of a library file, which programs only ever do piece by piece and silently.
    pub fn check_library(&self, hir: &Program, module: ModuleId) -> Vec<Diagnostic> {
        let db = self.db(hir);
        let mut reports = items::check(db, &[module]);
        for body in schedule::signed_bodies(db, module) {
            reports.extend(schedule::check_signed(db, body).reports);
        }
        error::diagnostics(db, reports.iter())
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            modules: self.modules.len(),
            impls: self.impls.len(),
            fixed: self.fixed.len(),
        }
    }

    /// Forgets every check since the checkpoint. Roll the program back with it.
    pub fn rollback(&mut self, checkpoint: Checkpoint) {
        for global in self.fixed.drain(checkpoint.fixed.min(self.fixed.len())..) {
            if let Some(open) = self.open.get_mut(&global) {
                open.fixed = None;
            }
        }
        self.open
            .retain(|global, _| global.module.index() < checkpoint.modules);
        if self.impls.len() > checkpoint.impls {
            self.impls.truncate(checkpoint.impls);
            self.memo = Memo::default();
        }
        self.wide_traits.truncate(checkpoint.modules);
        self.memo.truncate(checkpoint.modules);
        let removed = (self.modules).split_off(checkpoint.modules.min(self.modules.len()));
        let modules = removed.iter().filter_map(OnceLock::get);
        let items = modules.map(|it| it.functions.len() + it.globals.len());
        if items.sum::<usize>() > SLOW_TO_DROP {
            cancellation::drop_in_background(removed);
        }
    }
}

impl ModuleTypes {
    pub(crate) fn new(items: &Items) -> Self {
        fn cells<T>(count: usize) -> Cells<T> {
            (0..count).map(|_| OnceLock::new()).collect()
        }
        Self {
            signatures: cells(items.functions.len()),
            fields: cells(items.adts.len()),
            impl_types: cells(items.impls.len()),
            globals: cells(items.globals.len()),
            script: OnceLock::new(),
            functions: cells(items.functions.len()),
            tests: cells(items.tests.len()),
            library_impls: OnceLock::new(),
            methods: OnceLock::new(),
            trait_methods: OnceLock::new(),
            implied_traits: cells(items.traits.len()),
            allows_dyn: cells(items.traits.len()),
        }
    }
}
