//! Takes in the tables of a program as they grow.
//!
//! This is dynamic linking. The MIR says "constant 3" or "native 7", and this gives each runtime its
//! own object for that constant and the function for that native. All but the constants and the words
//! of the globals is the same for every runtime of a program, so they share it as [`Tables`].

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use mir::{Constant, Global, GlobalId, LayoutId, Native, NativeDecl, Program, Scalar};

use crate::abi::Shortcut;
use crate::shape::Shape;
use crate::{HostFn, HostFunctions, NativeFn, Outcome, Runtime, natives, shortcut};

/// What linking works out from a program. A clone shares all of it.
#[derive(Clone, Default)]
pub struct Tables {
    shapes: Arc<[Shape]>,
    pub(crate) natives: Arc<[LinkedNative]>,
    /// Those that the latest natives were looked up in.
    host_functions: Option<Arc<HostFunctions>>,
    global_count: usize,
    /// In ascending order.
    pub(crate) ref_globals: Arc<[GlobalId]>,
    /// Where the [stamp of the run](Global::RUN_STAMP) and the fuel are, if the program has them.
    pub(crate) run_stamp: Option<GlobalId>,
    fuel: Option<GlobalId>,
}

#[derive(Clone)]
pub(crate) struct LinkedNative {
    pub(crate) decl: NativeDecl,
    pub(crate) implementation: Implementation,
    pub(crate) shortcut: Option<Shortcut>,
}

#[derive(Clone)]
pub(crate) enum Implementation {
    Builtin(NativeFn),
    /// The second half of a change to a list. It allocates nothing, and is run without a poll or a
    /// collection before it, either of which could stop the run with the change half made.
    Completion(NativeFn),
    /// `None` if the host has not provided it.
    Host(Option<HostFn>),
}

impl Runtime {
    /// Takes in the layouts, constants, globals and natives that are new since the last call. A
    /// runtime serves one program, and what it has taken in must never change.
    ///
    /// A native that nobody provides fails when it is called.
    pub fn link(&mut self, program: &Program) -> Outcome<()> {
        self.link_sharing(program, &OnceLock::new())
    }

    /// As [`link`](Self::link). The first runtime to come leaves its tables in `shared`, which must
    /// serve this one version of the program, and the others take them from there.
    pub fn link_sharing(&mut self, program: &Program, shared: &OnceLock<Tables>) -> Outcome<()> {
        let host_functions = self.host.functions.as_ref();
        let extended = || self.tables.extended(program, host_functions);
        let shared = shared.get_or_init(extended);
        let is_same_host =
            shared.host_functions.as_ref().map(Arc::as_ptr) == host_functions.map(Arc::as_ptr);
        self.tables = if is_same_host {
            shared.clone()
        } else {
            extended()
        };
        self.heap.set_shapes(self.tables.shapes.clone());

        let first_new = self.globals.len();
        self.globals.resize(self.tables.global_count, 0);
        self.globals_start = self.globals.as_mut_ptr();
        if let Some(fuel) = self.tables.fuel.filter(|it| it.index() >= first_new) {
            self.install_tank(fuel);
        }
        // Even with a full heap, the code that would empty it must be able to load.
        let limit = self.limits().memory;
        self.heap.set_limit(None);
        let outcome = self.add_constants(program);
        self.heap.set_limit(limit);
        let context = self.watch.flag.context();
        context.globals.store(self.globals_start as usize, Relaxed);
        (context.constants).store(self.constants.as_ptr() as usize, Relaxed);
        outcome
    }

    fn add_constants(&mut self, program: &Program) -> Outcome<()> {
        let new = &program.constants[self.constants.len()..];
        self.constants.reserve(new.len());
        for constant in new {
            self.constants.push(match constant {
                Constant::String(text) => self.heap.new_string(text)?.word(),
                Constant::Empty(layout, _) => self.heap.new_record(*layout, &[])?.word(),
            });
        }
        Ok(())
    }
}

impl Tables {
    /// These tables, with what the program has gained since they were made.
    fn extended(&self, program: &Program, host_functions: Option<&Arc<HostFunctions>>) -> Self {
        // Natives allocate with the first few layouts, so the collector must agree about those.
        let is_standard = || program.layouts.starts_with(&Program::default().layouts);
        assert!(
            !self.shapes.is_empty() || is_standard(),
            "a program starts with the fixed layouts"
        );
        let layouts = (0..).map(LayoutId).zip(&program.layouts);
        let shapes = layouts
            .skip(self.shapes.len())
            .map(|(id, it)| Shape::new(id, it));
        let natives = program.natives[self.natives.len()..].iter();
        let natives = natives.map(|decl| LinkedNative::new(decl, host_functions));

        let globals = || {
            (0..)
                .map(GlobalId)
                .zip(&program.globals)
                .skip(self.global_count)
        };
        let ref_globals = globals().filter_map(|(id, it)| (it.scalar == Scalar::Ref).then_some(id));
        let find_global = |name| globals().find_map(|(id, it)| (it.name == name).then_some(id));
        Self {
            shapes: append(&self.shapes, shapes),
            natives: append(&self.natives, natives),
            host_functions: host_functions.cloned(),
            global_count: program.globals.len(),
            ref_globals: append(&self.ref_globals, ref_globals),
            run_stamp: find_global(Global::RUN_STAMP).or(self.run_stamp),
            fuel: find_global(Global::FUEL).or(self.fuel),
        }
    }
}

/// A table is copied only if it grows, as most inputs of a REPL add to few of them.
fn append<T: Clone>(table: &Arc<[T]>, new: impl Iterator<Item = T>) -> Arc<[T]> {
    let mut new = new.peekable();
    match new.peek() {
        Some(_) => table.iter().cloned().chain(new).collect(),
        None => table.clone(),
    }
}

impl LinkedNative {
    fn new(decl: &NativeDecl, host_functions: Option<&Arc<HostFunctions>>) -> Self {
        let implementation = match decl.native {
            Some(native @ (Native::ListMoveLastTo | Native::ListMoveInHeap)) => {
                Implementation::Completion(natives::bind(native))
            }
            Some(native) => Implementation::Builtin(natives::bind(native)),
            None => Implementation::Host(host_functions.and_then(|it| it.get(&decl.name).cloned())),
        };
        Self {
            decl: decl.clone(),
            implementation,
            shortcut: shortcut::find(decl),
        }
    }
}
