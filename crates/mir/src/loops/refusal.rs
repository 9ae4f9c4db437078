//! The reasons for which a loop is left as it is written, and their wording.

use super::MIN_GUARDED_ITERATIONS;
use super::counted::MAX_SIZE;
use crate::print::Printer;
use crate::{Local, Stmt};

#[derive(Debug, Clone, Copy)]
pub enum Refusal<'a> {
    TooLarge,
    HasInnerLoop,
    /// A statement that no counted loop may have.
    Interrupted(&'a Stmt),
    NotCounted,
    Short,
    TooManyCopies,
    FewChecks {
        removable: usize,
        size: usize,
    },
    NoVectorForm(&'a Stmt),
    NotConsecutive(&'a Stmt),
    Conditional(&'a Stmt),
    Dependent {
        store: &'a Stmt,
        other: &'a Stmt,
    },
    Carries(Local),
    WalksNoList,
    OrderedSum,
    Unbounded(&'a Stmt),
}

impl Refusal<'_> {
    /// A clause that can follow "as".
    pub fn describe(self, printer: &Printer<'_>) -> String {
        let quote = |stmt| format!("`{}`", printer.head(stmt));
        match self {
            Self::TooLarge => format!("it has more than {MAX_SIZE} statements"),
            Self::HasInnerLoop => "it has a loop inside it".into(),
            Self::Interrupted(stmt) => format!("it has {}", quote(stmt)),
            Self::NotCounted => "no counter moves in equal steps to a fixed end".into(),
            Self::Short => format!("it seems to end within {MIN_GUARDED_ITERATIONS} iterations"),
            Self::TooManyCopies => "this function has enough code that is compiled twice".into(),
            Self::FewChecks { removable: 0, .. } => "a guard could make none of its checks".into(),
            Self::FewChecks { removable, size } => {
                format!("only {removable} of its {size} statements would lose a check")
            }
            Self::NoVectorForm(stmt) => format!("{} has no vector form", quote(stmt)),
            Self::NotConsecutive(stmt) => {
                format!("{} does not go through its list in step", quote(stmt))
            }
            Self::Conditional(stmt) => format!("only some iterations may do {}", quote(stmt)),
            Self::Dependent { store, other } => {
                format!("{} may need an earlier {}", quote(other), quote(store))
            }
            Self::Carries(local) => format!(
                "{} passes from one iteration to the next, and is no sum",
                printer.local(local)
            ),
            Self::WalksNoList => "it goes through no list".into(),
            Self::OrderedSum => "most of its work is a sum of floats, which keeps its order".into(),
            Self::Unbounded(stmt) => format!("{} may not fit in a lane", quote(stmt)),
        }
    }
}
