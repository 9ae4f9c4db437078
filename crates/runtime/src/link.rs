//! Takes in the tables of a program as they grow.
//!
//! This is dynamic linking. The MIR says "constant 3" or "native 7", and this gives each runtime its
//! own object for that constant and the function for that native.

use std::sync::atomic::Ordering::Relaxed;

use mir::{Constant, Global, GlobalId, Native, NativeDecl, Program, Scalar};

use crate::abi::Shortcut;
use crate::{HostFn, NativeFn, Outcome, Runtime, natives, shortcut};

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
        self.heap.add_layouts(&program.layouts);
        for global in &program.globals[self.globals.len()..] {
            let id = GlobalId(self.globals.len() as u32);
            if global.scalar == Scalar::Ref {
                self.ref_globals.push(id);
            } else if global.name == Global::RUN_STAMP {
                self.run_stamp = Some(id);
            }
            self.globals.push(0);
            if global.name == Global::FUEL {
                self.install_tank(id);
            }
        }
        self.globals_start = self.globals.as_mut_ptr();
        for decl in &program.natives[self.natives.len()..] {
            let implementation = self.find_implementation(decl);
            self.natives.push(LinkedNative {
                decl: decl.clone(),
                implementation,
                shortcut: shortcut::find(decl),
            });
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
        for constant in &program.constants[self.constants.len()..] {
            self.constants.push(match constant {
                Constant::String(text) => self.heap.new_string(text)?.word(),
                Constant::Empty(layout, _) => self.heap.new_record(*layout, &[])?.word(),
            });
        }
        Ok(())
    }

    fn find_implementation(&mut self, decl: &NativeDecl) -> Implementation {
        match decl.native {
            Some(native @ (Native::ListMoveLastTo | Native::ListMoveInHeap)) => {
                Implementation::Completion(natives::bind(native))
            }
            Some(native) => Implementation::Builtin(natives::bind(native)),
            None => Implementation::Host(self.host.function(&decl.name)),
        }
    }
}
