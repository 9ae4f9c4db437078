//! What the REPL needs from the program around it.

use std::io;

use diagnostics::Report;
use engine::{Host, Loader, Source};
use views::Line;

/// Where the REPL's output goes. It is written as it is made, so that it stays in order with what
/// the running code prints, and so that a huge listing is never held whole.
pub trait Console {
    /// The number of columns, or `None` where lines do not wrap, as in a pipe. It is asked anew for
    /// each answer, because a window can be resized.
    fn width(&self) -> Option<usize>;

    fn print_lines(&self, lines: &mut dyn Iterator<Item = Line>) -> io::Result<()>;

    /// Shows the warnings of an input. Errors are returned by [`Repl::handle`](crate::Repl::handle).
    fn report(&self, report: &Report);

    /// Shows a warning that belongs to no place in the code.
    fn warn(&self, message: &str);

    /// Where running code prints, and what else it may touch. It is asked again after `:reset`.
    fn host(&self) -> Host;
}

/// The files that `:load`, `:save` and `use` refer to. A path is passed on as the user typed it.
pub trait Files {
    /// The error is a message for the user.
    fn read(&self, path: &str) -> Result<Source, String>;

    /// Fails with [`io::ErrorKind::AlreadyExists`] for a file that is there and is to be kept.
    fn write(&self, path: &str, text: &str, existing: Existing) -> io::Result<()>;

    /// Finds the modules that the file at this path imports, or with `None` that an input does.
    fn loader(&self, importer: Option<&str>) -> Box<dyn Loader + Send>;

    /// The names of the modules and folders in a folder such as `geometry/`, for completion.
    fn modules_in(&self, folder: &str) -> Vec<String>;

    /// Where the path that ends this text starts, and the paths that could stand in its place.
    fn complete_path(&self, text: &str) -> (usize, Vec<String>);
}

/// What [`Files::write`] does with a file that is already there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}
