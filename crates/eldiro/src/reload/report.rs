//! What a reload did with each variable.

use std::fmt;

/// Which top-level variables of the old script a reload has kept, and which it could not.
///
/// A variable of an imported module is named by its path, as `world::seed`. Those that only the new
/// script has are not listed. It displays as a count, and a line for each variable that was lost.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReloadReport {
    kept: Vec<String>,
    lost: Vec<(String, LossReason)>,
}

/// Why a variable has lost its value in a reload. Unless it was removed, it has the value that the new
/// script's top-level statements gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LossReason {
    /// The new script has no variable of that name.
    Removed,
    /// Its type is another, or a struct or an enum in it has other fields or variants.
    TypeChanged,
    /// Its value leads to code of the old script: a function, a closure, a `dyn` value or an iterator.
    HoldsFunction,
    /// It is a constant, and its `let` or something that this uses has changed.
    Redefined,
    /// Its type has too many parts to compare, as one does that holds itself at ever larger types.
    TypeTooLarge,
}

impl ReloadReport {
    pub(super) fn new(
        verdicts: impl IntoIterator<Item = (String, Result<(), LossReason>)>,
    ) -> Self {
        let (mut kept, mut lost) = (Vec::new(), Vec::new());
        for (name, verdict) in verdicts {
            match verdict {
                Ok(()) => kept.push(name),
                Err(reason) => lost.push((name, reason)),
            }
        }
        Self { kept, lost }
    }

    /// The variables that have the values that they had, in the order of the old text.
    pub fn kept(&self) -> &[String] {
        &self.kept
    }

    /// The other variables, in the same order.
    pub fn lost(&self) -> &[(String, LossReason)] {
        &self.lost
    }
}

impl fmt::Display for ReloadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kept, all) = (self.kept.len(), self.kept.len() + self.lost.len());
        let noun = if all == 1 { "variable" } else { "variables" };
        write!(f, "kept {kept} of {all} {noun}")?;
        (self.lost.iter()).try_for_each(|(name, reason)| write!(f, "\n`{name}`: {reason}"))
    }
}

impl fmt::Display for LossReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Removed => "it has been removed",
            Self::TypeChanged => "its type has changed",
            Self::HoldsFunction => "it holds a function, a `dyn` value or an iterator",
            Self::Redefined => "it is a constant whose definition has changed",
            Self::TypeTooLarge => "its type has too many parts",
        })
    }
}
