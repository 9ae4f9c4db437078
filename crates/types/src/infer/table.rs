//! Inference variables and unification.
//!
//! Every walk over a type spends from a budget of [`MAX_TYPE_SIZE`] nodes. Variables let a type
//! double at each step while its representation stays small, so nothing else bounds the work.

use cancellation::recurse;
use ena::unify::{InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};

use crate::ty::{MAX_TYPE_SIZE, Ty};

pub(crate) struct Table {
    vars: InPlaceUnificationTable<Var>,
    /// The variables that have stopped being unknown roots since this was last emptied.
    pub(super) changed: Vec<u32>,
    budget: u32,
    fuel: u32,
}

/// Who may still learn something about an unknown type. Only `Local` ones are generalised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// It belongs to the script or follows from one that does, so it stands for one type only.
    Script,
    Local,
}

/// Why two types cannot be made equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnifyError {
    Different,
    /// A type would have to contain itself.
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

/// The budget after a first type has proved too large, since all that hold it would be as well.
const SMALL_BUDGET: u32 = 100;

impl Table {
    pub(crate) fn new() -> Self {
        Self {
            vars: InPlaceUnificationTable::new(),
            changed: Vec::new(),
            budget: MAX_TYPE_SIZE,
            fuel: 0,
        }
    }

    pub(crate) fn fresh(&mut self, level: Level) -> Ty {
        Ty::Var(self.vars.new_key(Value::Unknown(level)).0)
    }

    /// The level of an unknown variable.
    pub(super) fn level(&mut self, var: u32) -> Option<Level> {
        match self.vars.probe_value(Var(var)) {
            Value::Unknown(level) => Some(level),
            Value::Known(_) => None,
        }
    }

    /// Hands every unknown in `ty` over to the script.
    pub(super) fn keep_monomorphic(&mut self, ty: &Ty) {
        for var in self.resolve(ty).unwrap_or(Ty::Error).vars() {
            self.vars
                .union_value(Var(var), Value::Unknown(Level::Script));
        }
    }

    /// Decides an unknown variable with no checks, for a `ty` without variables.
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
        // Kept so that the types of nested expressions share their parts.
        if let Ty::Var(var) = *ty
            && self.fuel > 0
            && !expanded.has_vars()
        {
            self.vars
                .union_value(Var(var), Value::Known(expanded.clone()));
        }
        expanded
    }

    /// Makes the two types equal, or changes nothing.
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

    fn equate(&mut self, a: &Ty, b: &Ty, steps: &mut u32) -> Result<(), UnifyError> {
        let Some(left) = steps.checked_sub(1) else {
            self.budget = SMALL_BUDGET;
            return Err(UnifyError::TooLarge);
        };
        *steps = left;
        match (self.shallow(a), self.shallow(b)) {
            (a, b) if a == b => Ok(()),
            (Ty::Var(a), Ty::Var(b)) => {
                self.vars.union(Var(a), Var(b));
                let root = self.vars.find(Var(a));
                self.changed.push(if root.0 == a { b } else { a });
                Ok(())
            }
            (Ty::Var(var), ty) | (ty, Ty::Var(var)) => self.bind(var, &ty),
            (Ty::Error, ty) | (ty, Ty::Error) => {
                self.poison(&ty);
                Ok(())
            }
            (a, b) if a.same_head(&b) => recurse(|| {
                let mut pairs = a.args().iter().zip(b.args());
                pairs.try_for_each(|(a, b)| self.equate(a, b, steps))
            }),
            _ => Err(UnifyError::Different),
        }
    }

    /// Gives up on every unknown in `ty`, so that none of them raises an error of its own.
    pub(super) fn poison(&mut self, ty: &Ty) {
        for var in self.resolve(ty).unwrap_or(Ty::Error).vars() {
            self.assign(var, Ty::Error);
        }
    }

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
