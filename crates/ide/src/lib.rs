//! What an editor asks about a program, with no protocol in it.
//!
//! A [`Workspace`] holds texts, and makes an [`Analysis`] of each program among them. A query is a
//! function of a [`types::Db`], a module and a place in it, so the REPL can ask about its own program
//! too. Queries accept broken code and any offset within the text.
//!
//! ```text
//! workspace.set(path, Some(Ok("let n = 1 + 2".into())));
//! let (analysis, module) = workspace.analysis(path)?;       // parse, lower, infer
//! hover(analysis.db(), module, 4.into())                    // `let n: Int`
//! ```
//!
//! There is no second compiler here. The queries read the HIR, the source maps and the types that
//! the command line makes, and after an edit [`hir::memo`] spares most of that work. The split
//! between this crate and `lsp` is rust-analyzer's.
//!
//! The crate does no I/O, runs no code, and counts in bytes: it knows nothing of lines and columns.
//! It is internal to Eldiro.

#![forbid(unsafe_code)]

mod analysis;
mod completion;
mod dispatch;
mod files;
mod hierarchy;
mod highlight;
mod hints;
mod hover;
mod literals;
mod locate;
mod parameters;
mod patterns;
mod programs;
mod refactor;
mod search;
mod selection_ranges;
mod signature;
mod standalone;
mod structure;
mod symbol;
mod tree;
mod type_definition;
mod workspace;

pub use analysis::{Analysis, Location, file_of};
pub use completion::{Completion, completions};
pub use files::dialect_of;
pub use hierarchy::{Callable, Calls};
pub use highlight::{Highlight, Style, highlights};
pub use hints::{Hint, inlay_hints};
pub use hover::{Hover, describe, hover};
pub use refactor::{Action, ActionKind, Edit, Refusal};
pub use search::{Found, search};
pub use selection_ranges::selection_ranges;
pub use signature::{SignatureHelp, signature_help};
pub use structure::{Fold, FoldKind, Item, folds, items};
pub use symbol::{Kind, Occurrence, definition, occurrences_of, references, symbol_at};
pub use tree::{Grain, Stage, focus, tree};
pub use type_definition::type_definitions;
pub use workspace::{Pass, Probe, Text, Workspace};
