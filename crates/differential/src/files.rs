//! The files that one generated text holds.

use hir::{Loader, Source};

/// The files of a text in which a line `# file: NAME.eld` starts a module.
pub struct Files<'a>(Vec<generator::File<'a>>);

impl<'a> Files<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(generator::files(text))
    }

    /// The file to run.
    pub fn main(&self) -> Source {
        source(&self.0[0])
    }
}

impl Loader for Files<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let name = path.join("/") + ".eld";
        Ok(self.0.iter().find(|file| file.name == name).map(source))
    }
}

fn source(file: &generator::File<'_>) -> Source {
    Source {
        name: file.name.into(),
        text: file.text.into(),
    }
}
