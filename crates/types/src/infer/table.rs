//! Inference variables and unification.
//!
//! To *unify* two types is to find values for their variables that make them equal (Robinson, "A
//! Machine-Oriented Logic Based on the Resolution Principle", 1965). The two are compared from the
//! outside in:
//!
//! ```text
//! unify(fn(?0) -> List<?1>, fn(Int) -> List<?2>)
//!     ?0 and Int              a variable and a type: ?0 is now Int
//!     List<?1> and List<?2>   the same constructor: compare the arguments
//!         ?1 and ?2           two variables: they are now one
//! ```
//!
//! The variables form a *union-find* structure (Tarjan, "Efficiency of a Good But Not Linear Set
//! Union Algorithm", 1975), which the `ena` crate supplies. Variables that have been made equal are
//! one set, and the set's *root* holds its type once that is known. So no substitution is ever
//! applied to the program: a reader follows a variable to its root.
//!
//! Each unknown variable has a [`Level`], which says whether it may be generalised. Unification
//! gives both sides the lower level, so that generalisation need not search the environment for the
//! variables that are still in use (Rémy, "Extension of ML Type System with a Sorted Equational
//! Theory on Types", 1992). ML has one level for each nested `let`; Eldiro needs only two.
//!
//! Every walk over a type spends from a budget of [`MAX_TYPE_SIZE`] nodes. In `let b = (a, a)`,
//! `let c = (b, b)` and so on, the type doubles with each line while its representation stays
//! small, so nothing else would bound the work.

use cancellation::recurse;
use ena::unify::{InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};

use crate::ty::{MAX_TYPE_SIZE, Ty};

pub(crate) struct Table {
    vars: InPlaceUnificationTable<Var>,
    /// The variables that were solved or merged into another since this list was last emptied. The
    /// obligations that wait for them are worth another try.
    pub(super) changed: Vec<u32>,
    /// How many nodes one walk over a type may visit.
    budget: u32,
    /// What is left of the budget in the current call of `resolve`.
    fuel: u32,
    /// What the current unification has done so far, if its caller has asked.
    findings: Option<Vec<Finding>>,
}

/// One thing that a unification did. `met` is a variable as the types held it, which may since have
/// been merged into another.
pub(super) enum Finding {
    Merged {
        met: [u32; 2],
        lost: u32,
        kept: u32,
    },
    /// A variable took the type that stood opposite it, on `side`. `path` leads there from the whole
    /// type, by the positions of arguments, and has the outermost last.
    Solved {
        met: u32,
        root: u32,
        side: Side,
        path: Vec<usize>,
    },
}

/// One of the two types of an equation, which is written `found = expected`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Found,
    Expected,
}

/// Which code may still decide an unknown type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// It is part of the type of a top-level variable, or follows from one. Code that has not been
    /// checked yet may decide it, so it stands for one type and is never generalised.
    Script,
    /// Only the function being checked can decide it. If that does not, any type will do.
    Local,
}

/// Why two types cannot be made equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnifyError {
    Different,
    /// The *occurs check* failed: a type would have to contain itself, as in `?0 = List<?0>`.
    Infinite,
    /// A top-level variable would have to hold a function's type parameter.
    Escapes,
    TooLarge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Var(u32);

#[derive(Debug, Clone)]
enum Value {
    Unknown(Level),
    Known(Ty),
}

/// The budget once one type has proved too large. Every type that contains it is too large as well,
/// and finding that out at full price each time would be slow.
const SMALL_BUDGET: u32 = 100;

impl Table {
    pub(crate) fn new() -> Self {
        Self {
            vars: InPlaceUnificationTable::new(),
            changed: Vec::new(),
            budget: MAX_TYPE_SIZE,
            fuel: 0,
            findings: None,
        }
    }

    pub(crate) fn fresh(&mut self, level: Level) -> Ty {
        Ty::Var(self.vars.new_key(Value::Unknown(level)).0)
    }

    /// A variable for each generic of an `impl`, outside any body.
    pub(crate) fn fresh_for(&mut self, generics: &[hir::TypeParam]) -> Vec<Ty> {
        generics.iter().map(|_| self.fresh(Level::Local)).collect()
    }

    /// The level of an unknown variable.
    pub(super) fn level(&mut self, var: u32) -> Option<Level> {
        match self.vars.probe_value(Var(var)) {
            Value::Unknown(level) => Some(level),
            Value::Known(_) => None,
        }
    }

    /// Lowers every unknown in `ty` to the script's level, so that none of them is generalised.
    pub(super) fn keep_monomorphic(&mut self, ty: &Ty) {
        for var in self.resolve(ty).unwrap_or(Ty::Error).vars() {
            self.vars
                .union_value(Var(var), Value::Unknown(Level::Script));
        }
    }

    /// Solves an unknown variable. The caller has made the occurs check, or `ty` has no variables.
    pub(super) fn assign(&mut self, var: u32, ty: Ty) {
        let root = self.vars.find(Var(var));
        self.vars.union_value(root, Value::Known(ty));
        self.changed.push(root.0);
    }

    /// `ty` with its outermost constructor revealed, or the root of its variable.
    pub(super) fn shallow(&mut self, ty: &Ty) -> Ty {
        let Ty::Var(var) = ty else { return ty.clone() };
        let root = self.vars.find(Var(*var));
        match self.vars.probe_value(root) {
            Value::Known(known) => known,
            Value::Unknown(_) => Ty::Var(root.0),
        }
    }

    /// `ty` with all that is known filled in, or `None` if that is too large.
    pub(super) fn resolve(&mut self, ty: &Ty) -> Option<Ty> {
        self.fuel = self.budget;
        let resolved = self.expand(ty);
        if resolved.size() > self.budget || self.fuel == 0 {
            self.budget = SMALL_BUDGET;
            return None;
        }
        Some(resolved)
    }

    /// The start of `ty` with all that is known filled in. Unlike `resolve` it has no effect on later
    /// results, so an observer may call it.
    pub(super) fn peek(&mut self, ty: &Ty) -> Ty {
        fn fill(table: &mut Table, ty: &Ty, fuel: &mut u32) -> Ty {
            let known = table.shallow(ty);
            if *fuel == 0 || !known.has_vars() {
                return known;
            }
            *fuel -= 1;
            known.map_args(|arg| fill(table, arg, fuel))
        }
        fill(self, ty, &mut { SMALL_BUDGET })
    }

    fn expand(&mut self, ty: &Ty) -> Ty {
        let known = self.shallow(ty);
        if !known.has_vars() || matches!(known, Ty::Var(_)) {
            return known;
        }
        if self.fuel == 0 {
            return Ty::Error;
        }
        self.fuel -= 1;
        let expanded = known.map_args(|arg| self.expand(arg));
        // The variable remembers its expanded type. Later calls then return this same value, so the
        // types of nested expressions share their parts instead of copying them.
        if let Ty::Var(var) = *ty
            && self.fuel > 0
            && !expanded.has_vars()
        {
            self.vars
                .union_value(Var(var), Value::Known(expanded.clone()));
        }
        expanded
    }

    /// Makes the two types equal. A failure is rolled back, so that an error shows the types as
    /// they were before the attempt.
    pub(crate) fn unify(&mut self, a: &Ty, b: &Ty) -> Result<(), UnifyError> {
        if a == b {
            return Ok(());
        }
        let snapshot = self.vars.snapshot();
        let changed = self.changed.len();
        let mut steps = self.budget;
        let result = self.equate(a, b, &mut steps);
        if result.is_ok() {
            self.vars.commit(snapshot);
        } else {
            self.vars.rollback_to(snapshot);
            self.changed.truncate(changed);
        }
        result
    }

    /// Like [`unify`](Self::unify), and says what that did.
    pub(super) fn unify_with_findings(
        &mut self,
        found: &Ty,
        expected: &Ty,
    ) -> (Result<(), UnifyError>, Vec<Finding>) {
        self.findings = Some(Vec::new());
        let result = self.unify(found, expected);
        let findings = self.findings.take().filter(|_| result.is_ok());
        (result, findings.unwrap_or_default())
    }

    /// The recursive part of `unify`. `steps` is what is left of the budget.
    fn equate(&mut self, a: &Ty, b: &Ty, steps: &mut u32) -> Result<(), UnifyError> {
        let Some(left) = steps.checked_sub(1) else {
            self.budget = SMALL_BUDGET;
            return Err(UnifyError::TooLarge);
        };
        *steps = left;
        let met = [a, b].map(|ty| ty.as_var().unwrap_or_default());
        match (self.shallow(a), self.shallow(b)) {
            (a, b) if a == b => Ok(()),
            (Ty::Var(a), Ty::Var(b)) => {
                self.vars.union(Var(a), Var(b));
                let kept = self.vars.find(Var(a)).0;
                let lost = if kept == a { b } else { a };
                self.changed.push(lost);
                self.add_finding(|| Finding::Merged { met, lost, kept });
                Ok(())
            }
            (Ty::Var(root), ty) => {
                self.add_finding(|| Finding::solved(met[0], root, Side::Expected));
                self.bind(root, &ty)
            }
            (ty, Ty::Var(root)) => {
                self.add_finding(|| Finding::solved(met[1], root, Side::Found));
                self.bind(root, &ty)
            }
            (Ty::Error, ty) | (ty, Ty::Error) => {
                self.poison(&ty);
                Ok(())
            }
            (a, b) if a.same_head(&b) => recurse(|| self.equate_args(&a, &b, steps)),
            _ => Err(UnifyError::Different),
        }
    }

    fn equate_args(&mut self, a: &Ty, b: &Ty, steps: &mut u32) -> Result<(), UnifyError> {
        for (position, (a, b)) in a.args().iter().zip(b.args()).enumerate() {
            let earlier = self.findings.as_ref().map_or(0, Vec::len);
            self.equate(a, b, steps)?;
            for finding in self.findings.iter_mut().flat_map(|it| &mut it[earlier..]) {
                if let Finding::Solved { path, .. } = finding {
                    path.push(position);
                }
            }
        }
        Ok(())
    }

    fn add_finding(&mut self, finding: impl FnOnce() -> Finding) {
        if let Some(findings) = &mut self.findings {
            findings.push(finding());
        }
    }

    /// Solves every unknown in `ty` with the error type, which unifies with anything. One mistake
    /// then gives one error, instead of another for each type that it leaves unknown.
    pub(super) fn poison(&mut self, ty: &Ty) {
        for var in self.resolve(ty).unwrap_or(Ty::Error).vars() {
            self.assign(var, Ty::Error);
        }
    }

    /// Solves `var` with `ty`, after the occurs check. The variables inside `ty` become part of
    /// `var`, so they are lowered to its level.
    fn bind(&mut self, var: u32, ty: &Ty) -> Result<(), UnifyError> {
        let level = self.level(var).unwrap_or(Level::Local);
        let ty = self.resolve(ty).ok_or(UnifyError::TooLarge)?;
        if level == Level::Script && ty.has_params() {
            return Err(UnifyError::Escapes);
        }
        if ty.has_vars() {
            for inner in ty.vars() {
                if inner == var {
                    return Err(UnifyError::Infinite);
                }
                if level < Level::Local {
                    self.vars.union_value(Var(inner), Value::Unknown(level));
                }
            }
        }
        self.assign(var, ty);
        Ok(())
    }
}

impl Finding {
    fn solved(met: u32, root: u32, side: Side) -> Self {
        let path = Vec::new();
        Self::Solved {
            met,
            root,
            side,
            path,
        }
    }
}

impl UnifyKey for Var {
    type Value = Value;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Var(index)
    }

    fn tag() -> &'static str {
        "Var"
    }
}

impl UnifyValue for Value {
    type Error = NoError;

    fn unify_values(a: &Value, b: &Value) -> Result<Value, NoError> {
        Ok(match (a, b) {
            (Value::Unknown(a), Value::Unknown(b)) => Value::Unknown(*a.min(b)),
            (_, known @ Value::Known(_)) | (known, _) => known.clone(),
        })
    }
}
