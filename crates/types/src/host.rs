//! What a host's declarations say about its opaque types.
//!
//! The language has no syntax for fields that are calls, so they are methods with hidden names:
//!
//! ```text
//! impl Vec2 {
//!     fn _get_x(self) -> Float            v.x
//!     fn _set_x(mut self, value: Float)   v.x = value
//!     fn _copy(self) -> Vec2              a `Vec2` is a value, as a number is
//!     fn normalize(mut self)              this changes the Rust value that it is called on
//! }
//! ```

use hir::{AdtKind, Definition, FunctionId, FunctionKind, ModuleId, ModuleKind, Owner};

use crate::impls::Key;
use crate::{Args, Db, Dispatch, FnRef, Ty};

impl Db<'_> {
    /// The function that assigns the field which `getter` reads.
    pub fn setter(self, getter: FunctionId) -> Option<FunctionId> {
        let Owner::Impl(id) = self.hir[getter].owner else {
            return None;
        };
        let field = self.hir[getter].name.strip_prefix("_get_")?;
        self.host_method(self.impl_self(id), &format!("_set_{field}"))
    }

    /// The function that copies an opaque type, if the host has made that a value.
    pub fn copier(self, ty: &Ty) -> Option<FnRef> {
        let function = self.host_method(ty, "_copy")?;
        let args = Args::EMPTY;
        Some(FnRef { function, args })
    }

    /// Whether a call runs a function of the host's that changes its first argument.
    pub fn changes_host_object(self, callee: &FnRef) -> bool {
        self.host_target(callee)
            .is_some_and(|it| self.hir[it].has_mut_self)
    }

    /// A name that no other function of the host's has: `math::lerp`, `Vec2::length` or
    /// `<Vec2 as Mul<Float>>::mul`.
    pub(crate) fn host_name(self, id: FunctionId) -> String {
        match self.hir[id].owner {
            Owner::Impl(block) if self.hir[block].trait_id().is_some() => format!(
                "<{} as {}>::{}",
                self.display(self.impl_self(block), &[]),
                self.display_impl_trait(block),
                self.hir[id].name
            ),
            Owner::Module => self.hir.qualified_name(Definition::Function(id)),
            _ => self.function_name(id).into(),
        }
    }

    /// The function of the host's that a call runs, if that is known.
    pub(crate) fn host_target(self, callee: &FnRef) -> Option<FunctionId> {
        let function = match self.hir[callee.function].owner {
            Owner::Trait(_) if !self.is_host_opaque(callee.args.first()?) => return None,
            Owner::Trait(_) => match self.resolve(callee)? {
                Dispatch::Function(target) => target.function,
                Dispatch::Builtin(_) | Dispatch::Dynamic => return None,
            },
            _ => callee.function,
        };
        (self.is_host(function.module) && self.hir[function].kind == FunctionKind::Native)
            .then_some(function)
    }

    pub(crate) fn is_host_opaque(self, ty: &Ty) -> bool {
        matches!(*ty, Ty::Adt(adt, _)
            if self.is_host(adt.module) && self.hir[adt].kind == AdtKind::Opaque)
    }

    pub(crate) fn is_host(self, module: ModuleId) -> bool {
        self.hir.kind(module) == ModuleKind::Host
    }

    fn host_method(self, ty: &Ty, name: &str) -> Option<FunctionId> {
        if !self.is_host_opaque(ty) {
            return None;
        }
        let entries = self.user_entries(ty, &Key::Method(name.into()));
        let mut methods = entries.into_iter().filter_map(|entry| entry.method);
        methods.find(|it| self.is_host(it.module))
    }
}
