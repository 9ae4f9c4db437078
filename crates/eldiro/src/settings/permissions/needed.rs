//! Finds what a script needs permission for, without running it.
//!
//! This is a walk of the call graph, from all that a host can start: the top-level statements of
//! every module, and every function of the script's own file. It works on the checked source and not
//! on the MIR, which a generic function does not have until the host has chosen its types.
//!
//! ```text
//! use log                                       log.eld
//! fn stamp<T>(x: T) { log::info(f"{x}") }       pub fn info(text: String) { print(time::now()) }
//!                                               pub fn save(path: String) { fs::write(path, "") }
//! ```
//!
//! `stamp` leads to `info` and that to the native `time::now`, which needs the clock. Nothing leads to
//! `save`. With no types to go by, a trait's method leads to that method of every `impl`, which is known
//! as class hierarchy analysis.

use std::collections::{HashMap, HashSet};

use hir::{BodyId, Expr, ExprIdx, FunctionId, FunctionKind, ModuleId, ModuleKind, Owner, TraitId};
use mir::Native;
use runtime::Capability;
use types::{Argument, Db, Resolution};

/// What the script in the module `entry` needs. The program has no errors.
pub(super) fn needed_capabilities(db: Db<'_>, entry: ModuleId) -> Vec<Capability> {
    let mut walk = Walk {
        db,
        implementations: HashMap::new(),
        reached: HashSet::new(),
        pending: Vec::new(),
        needed: Vec::new(),
    };
    for module in (0..db.hir.module_count() as u32).map(ModuleId) {
        if !walk.is_library(module) {
            walk.add_module(module);
        }
    }
    for function in db.hir.functions(entry) {
        let hir::Function { owner, kind, .. } = db.hir[function];
        if (owner, kind) == (Owner::Module, FunctionKind::Defined) {
            walk.reach(function);
        }
    }
    while let Some(body) = walk.pending.pop() {
        walk.visit(body);
    }
    walk.needed
}

struct Walk<'a> {
    db: Db<'a>,
    /// The methods that implement each one of the script's own traits.
    implementations: HashMap<(TraitId, &'a str), Vec<FunctionId>>,
    reached: HashSet<FunctionId>,
    pending: Vec<BodyId>,
    needed: Vec<Capability>,
}

impl Walk<'_> {
    /// Reaches the statements of a module, and the code that may run with no call in the source.
    fn add_module(&mut self, module: ModuleId) {
        let hir = self.db.hir;
        self.pending.push(BodyId::Script(module));
        for block in &hir[module].items.impls {
            let Some(of_trait) = block.trait_id() else {
                continue;
            };
            for &method in &block.methods {
                // Printing, sorting and the operators call the methods of the library's traits.
                if self.is_library(of_trait.module) {
                    self.mark(method);
                } else {
                    let key = (of_trait, hir[method].name.as_str());
                    self.implementations.entry(key).or_default().push(method);
                }
            }
        }
        // Decoding evaluates the defaults of fields.
        let variants = hir[module].items.adts.iter().flat_map(|adt| &adt.variants);
        for field in variants.flat_map(|variant| &variant.fields) {
            field.default.into_iter().for_each(|it| self.mark(it));
        }
    }

    /// Reaches a function that is called, or that is taken as a value.
    fn reach(&mut self, function: FunctionId) {
        let hir::Function { owner, name, .. } = &self.db.hir[function];
        self.mark(function);
        if let Owner::Trait(of_trait) = *owner {
            let methods = self.implementations.remove(&(of_trait, name.as_str()));
            methods.into_iter().flatten().for_each(|it| self.mark(it));
        }
    }

    fn mark(&mut self, function: FunctionId) {
        if !self.reached.insert(function) {
            return;
        }
        let hir::Function { kind, params, .. } = &self.db.hir[function];
        for default in params.iter().filter_map(|param| param.default) {
            self.mark(default);
        }
        match kind {
            FunctionKind::Defined | FunctionKind::Default => {
                self.pending.push(BodyId::Function(function));
            }
            FunctionKind::Native => {
                let native = Native::find(&self.db.function_path(function));
                (self.needed).extend(native.map_or(&[][..], Capability::needed_by));
            }
            FunctionKind::Required => {}
        }
    }

    fn visit(&mut self, body: BodyId) {
        let (code, types) = (&self.db.hir.body(body).db, self.db.body(body));
        for (expr, _) in code.exprs.iter() {
            let named = match types.resolution(expr) {
                Some(
                    Resolution::Function(it) | Resolution::Constant(it) | Resolution::Getter(it),
                ) => Some(it),
                _ => None,
            };
            for callee in named.into_iter().chain(types.implicit_calls(expr)) {
                self.reach(callee.function);
            }
        }
        if !self.is_library(body.module()) && self.may_give_a_process_a_folder(body) {
            self.needed.push(Capability::Files);
        }
    }

    /// It does not if every mention of `process::run` or `read` is a call that leaves out `dir`.
    fn may_give_a_process_a_folder(&self, body: BodyId) -> bool {
        let (hir, types) = (self.db.hir, self.db.body(body));
        let code = &hir.body(body).db;
        let dir_position = |expr: ExprIdx| {
            let function = types.function(expr)?.function;
            let is_of_process = hir.module_path(function.module) == "std::process";
            let mut params = hir[function].params.iter();
            is_of_process.then(|| params.position(|param| param.name == "dir"))?
        };
        let is_call_without_dir = |(call, node): &(ExprIdx, &Expr)| match **node {
            Expr::Call { callee, .. } => dir_position(callee).is_some_and(|position| {
                matches!(
                    types.arguments(hir, code, *call)[position],
                    Argument::Default(_)
                )
            }),
            _ => false,
        };
        let mentions = code.exprs.iter().filter_map(|(expr, _)| dir_position(expr));
        mentions.count() > code.exprs.iter().filter(is_call_without_dir).count()
    }

    fn is_library(&self, module: ModuleId) -> bool {
        self.db.hir.kind(module) == ModuleKind::Library
    }
}
