//! A program of several files as one text, in which a line `# file: NAME.eld` starts a module.

use crate::Generator;

const MARKER: &str = "# file: ";

/// One file of a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct File<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// The files of any text. The first is `main.eld`, which is the one to run.
pub fn files(text: &str) -> Vec<File<'_>> {
    let mut parts = text.split(MARKER);
    let main = File {
        name: "main.eld",
        text: parts.next().unwrap_or_default(),
    };
    let modules = parts.map(|part| {
        let (name, text) = part.split_once('\n').unwrap_or((part, ""));
        File { name, text }
    });
    [main].into_iter().chain(modules).collect()
}

impl Generator {
    /// Moves runs of the first top-level parts to modules, which then run in the same order.
    pub(crate) fn spread_over_modules(&mut self, mut parts: Vec<String>) -> String {
        let mut imports = String::new();
        let mut modules = String::new();
        for index in 0..self.one_of(&[0, 0, 1, 3]) {
            let count = self.below(parts.len());
            let moved: Vec<_> = parts.drain(..count).collect();
            modules += &format!("{MARKER}part{index}.eld\n{imports}{}", moved.concat());
            imports += &format!("use part{index}::*\n");
        }
        format!("{imports}{}{modules}", parts.concat())
    }
}
