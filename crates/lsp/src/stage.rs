//! The stages of the compiler, which `eldiro/tree` serves.
//!
//! The late ones need the back ends. So whoever starts the server hands the stages in, and this crate
//! still depends on nothing that can run a program.

use diagnostics::TextRange;
use hir::{Loader, ModuleId, Source};
use ide::Grain;
use types::Db;

pub struct Stage {
    pub name: &'static str,
    pub description: &'static str,
    /// How far a selection is widened before it becomes the focus.
    pub grain: Grain,
    pub show: Box<Show>,
}

/// Prints a stage of a file, or of the part that is in focus. The error is a message for the user.
pub type Show = dyn Fn(Subject<'_>, Option<TextRange>) -> Result<String, String>;

/// The file that a stage is asked of.
pub enum Subject<'a> {
    /// It is to be checked as the entry of a program.
    Entry(Source, &'a mut (dyn Loader + Send)),
    /// It is part of the library, and has been checked.
    Library(Db<'a>, ModuleId),
}
