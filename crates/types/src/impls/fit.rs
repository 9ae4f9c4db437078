//! Whether an `impl` is the one for a type.
//!
//! This is one-way unification, or matching: only the `impl`'s parameters may be bound. Where the
//! answer rests on a part of the type that inference has yet to find, it is "maybe".
//!
//! ```text
//! impl<T> Size for List<T>     against List<Int>     fits, with T = Int
//! impl Size for List<Int>      against List<_>       may fit, once more is known
//! impl Size for List<Int>      against Set<Int>      does not fit
//! ```

use cancellation::recurse;
use hir::ImplId;
use smallvec::{SmallVec, smallvec};

use crate::{Args, Db, Ty};

/// The worst comes first, so the fit of a whole is the least of its parts'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Maybe,
    Yes,
}

impl Db<'_> {
    /// Matches the type of an `impl` against `ty`, and its trait's arguments against as many as are
    /// given. Variables must be resolved. Also returns what the `impl`'s generics stand for, with the
    /// error type for each that the match does not tell.
    pub(crate) fn fit(self, id: ImplId, ty: &Ty, trait_args: &[Ty]) -> (Fit, Args) {
        let mut args = smallvec![None; self.hir[id].generics.len()];
        let mut fit = matches(self.impl_self(id), ty, &mut args);
        if fit != Fit::No && !trait_args.is_empty() {
            let declared = self.impl_trait(id).map_or(&[][..], |it| &it.args);
            fit = fit.min(all(declared, trait_args, |a, b| matches(a, b, &mut args)));
        }
        let args = args.into_iter().map(|it| it.unwrap_or(Ty::Error));
        (fit, args.filter(|_| fit != Fit::No).collect())
    }
}

/// Whether two types are the same. The error type is the same as any.
pub(crate) fn equality(a: &Ty, b: &Ty) -> Fit {
    match (a, b) {
        _ if a == b => Fit::Yes,
        (Ty::Error, _) | (_, Ty::Error) => Fit::Yes,
        (Ty::Var(_), _) | (_, Ty::Var(_)) => Fit::Maybe,
        _ if a.same_head(b) => all(a.args(), b.args(), equality),
        _ => Fit::No,
    }
}

/// How well two lists fit, pair by pair.
pub(crate) fn all(a: &[Ty], b: &[Ty], mut pair: impl FnMut(&Ty, &Ty) -> Fit) -> Fit {
    let mut fit = Fit::Yes;
    for (a, b) in a.iter().zip(b) {
        fit = fit.min(recurse(|| pair(a, b)));
        if fit == Fit::No {
            break;
        }
    }
    fit
}

/// Binds the parameters of `pattern` in `args`.
fn matches(pattern: &Ty, ty: &Ty, args: &mut SmallVec<[Option<Ty>; 4]>) -> Fit {
    match (pattern, ty) {
        (Ty::Param(index), _) => match args.get_mut(*index as usize) {
            Some(Some(earlier)) => equality(earlier, ty),
            Some(arg) => {
                *arg = Some(ty.clone());
                Fit::Yes
            }
            None => Fit::No,
        },
        (Ty::Error, _) | (_, Ty::Error) => Fit::Yes,
        (_, Ty::Var(_)) => Fit::Maybe,
        _ if pattern.same_head(ty) => all(pattern.args(), ty.args(), |a, b| matches(a, b, args)),
        _ => Fit::No,
    }
}
