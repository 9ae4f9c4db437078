//! Checks a patched program against the one that it came from.
//!
//! It passes if it has no new error, each name that is left leads to the same definition, and each
//! expression that is left is still one, of the same type.
//!
//! ```text
//! fn f(a: Int) -> Int { let b = 1; a + b }
//! ```
//!
//! Renaming `b` to `a` leaves a program that compiles, but the `a` of `a + b` would then lead to the
//! `let` and not to the parameter, so the rename is refused. Checking the result, rather than listing
//! every way in which a change can go wrong, is what Schäfer, Ekman and de Moor propose for names in
//! "Sound and Extensible Renaming for Java" (2008).

use diagnostics::{Diagnostic, Span};
use hir::{Definition, Expr, ModuleId};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::TextRange;
use types::{Db, Ty};

use super::Refusal;
use super::patch::{Moves, Patch, Patches, Role};
use super::refusal::Quote;
use crate::{Analysis, symbol};

/// Returns the diagnostics of the patched program.
pub(super) fn run(analysis: &Analysis, patches: &Patches) -> Result<Vec<Diagnostic>, Refusal> {
    let old = analysis.db();
    let (mut files, mut moves) = (analysis.files.clone(), FxHashMap::default());
    for module in old.hir.own_modules() {
        let path = analysis.path(module.file());
        let unchanged = Patch::default();
        let patch = patches.get(&path).unwrap_or(&unchanged);
        let (text, moved) = patch.apply(old.hir.file_text(module.file()));
        moves.insert(module, moved);
        let file = files.parse(&path, text.into());
        files.0.insert(path, file);
    }
    let patched = analysis.with_files(&files);
    let new = patched.db();
    let trial = Trial { old, new, moves };
    // A captured name is often the cause of a type error, so the names are compared first.
    let name_errors = new
        .hir
        .own_modules()
        .flat_map(|module| new.hir.diagnostics(module));
    no_new_error(analysis.diagnostics(), &Vec::from_iter(name_errors))?;
    old.hir
        .own_modules()
        .try_for_each(|module| trial.same_names(module))?;
    no_new_error(analysis.diagnostics(), patched.diagnostics())?;
    old.hir
        .own_modules()
        .try_for_each(|module| trial.same_exprs(module))?;
    Ok(patched.diagnostics().to_vec())
}

/// Errors are counted by their codes, since a patch moves them and a new name rewords them.
fn no_new_error(old: &[Diagnostic], new: &[Diagnostic]) -> Result<(), Refusal> {
    let mut gained = FxHashMap::<_, isize>::default();
    for (diagnostics, step) in [(old, -1), (new, 1)] {
        for diagnostic in diagnostics {
            *gained.entry(diagnostic.code).or_default() += step;
        }
    }
    let known: FxHashSet<_> = old.iter().map(|it| &it.message).collect();
    let suspects = new
        .iter()
        .filter(|it| it.is_error() && gained[&it.code] > 0);
    match suspects.min_by_key(|it| known.contains(&it.message)) {
        Some(error) => Err(Refusal::NewError {
            message: error.message.clone(),
        }),
        None => Ok(()),
    }
}

struct Trial<'a> {
    old: Db<'a>,
    new: Db<'a>,
    moves: FxHashMap<ModuleId, Moves>,
}

impl Trial<'_> {
    fn same_names(&self, module: ModuleId) -> Result<(), Refusal> {
        let quote = |range| Quote::new(self.old, Span::new(module.file(), range));
        let [old_name, new_name] = [self.old, self.new].map(|db| {
            let exists = module.index() < db.hir.module_count();
            exists.then(|| db.hir.file_name(module.file()))
        });
        if old_name != new_name {
            return Err(Refusal::NewError {
                message: "other files would be imported".to_owned(),
            });
        }

        let mut now = FxHashMap::<_, Vec<_>>::default();
        for (range, def) in names(self.new, module) {
            now.entry(range).or_default().push(def);
        }
        for (range, def) in names(self.old, module) {
            for image in self.moves[&module].images(range, Role::of(def)) {
                let mut meanings = now.get(&image).into_iter().flatten();
                if !meanings.any(|&new| self.is_same(def, new)) {
                    return Err(Refusal::Captured(quote(range)));
                }
            }
        }
        Ok(())
    }

    /// Ids change as code moves, so definitions are told apart by their places.
    fn is_same(&self, old: Definition, new: Definition) -> bool {
        let moves = old.module().and_then(|module| self.moves.get(&module));
        let Some(moves) = moves.filter(|_| !matches!(old, Definition::Module(_))) else {
            return old == new;
        };
        let images = moves.images(self.old.hir.span(old).range, Role::of(old));
        old.module() == new.module() && images.contains(&self.new.hir.span(new).range)
    }

    fn same_exprs(&self, module: ModuleId) -> Result<(), Refusal> {
        let mut now = FxHashMap::<_, Vec<_>>::default();
        for (range, ty, _) in exprs(self.new, module) {
            now.entry(range).or_default().push(ty);
        }
        // Writing out a function's generics may number them anew.
        let is_alike = |a: &Ty, b: &Ty| a == b || a.substitute(&[]) == b.substitute(&[]);
        for (range, ty, _) in exprs(self.old, module).filter(|&(.., is_kept)| is_kept) {
            let quote = || Quote::new(self.old, Span::new(module.file(), range));
            for image in self.moves[&module].images(range, Role::Other) {
                let types = now.get(&image).ok_or_else(|| Refusal::Regrouped(quote()))?;
                if !ty.has_error() && !types.iter().any(|new| is_alike(ty, new)) {
                    return Err(Refusal::Retyped(quote()));
                }
            }
        }
        Ok(())
    }
}

/// Every name with a meaning, and each expression that calls a method without naming it.
fn names(db: Db<'_>, module: ModuleId) -> Vec<(TextRange, Definition)> {
    let written = symbol::occurrences(db, module).into_iter();
    let mut names: Vec<_> = written.map(|it| (it.range, it.def)).collect();
    let implicit = symbol::implicit_calls(db, module);
    names.extend(implicit.map(|(body, expr, def)| (db.hir.source_map(body).expr(expr), def)));
    names
}

/// Each expression's range and type, and whether it must still be an expression after the patch.
/// A range need not be, because in the head of a `for` it is lowered to its two ends.
fn exprs(db: Db<'_>, module: ModuleId) -> impl Iterator<Item = (TextRange, &Ty, bool)> {
    db.hir.bodies(module).into_iter().flat_map(move |id| {
        let (body, source_map, types) = (db.hir.body(id), db.hir.source_map(id), db.body(id));
        let exprs = body.db.exprs.iter();
        // The block of a script has the range of the whole file.
        let is_block = matches!(body.db[body.root], Expr::Block { .. });
        let written = exprs.filter(move |&(idx, _)| !is_block || idx != body.root);
        written.map(move |(idx, expr)| {
            let is_kept = body.db.sugar(idx).is_none()
                && !matches!(expr, Expr::Range { .. } | Expr::Missing | Expr::Invalid(_));
            (source_map.expr(idx), types.expr(idx), is_kept)
        })
    })
}
