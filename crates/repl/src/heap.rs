//! `:heap` and `:gc`.

use views::running::{collection_lines, heap_lines};

use crate::flags::{Flags, first_word};
use crate::{Error, Repl, Result};

impl Repl {
    pub(crate) fn print_heap(&self, argument: &str) -> Result {
        let mut flags = Flags::default();
        let (name, rest) = first_word(flags.read(argument)?);
        if name.starts_with('-') || !flags.read(rest)?.is_empty() {
            let usage = "write it as `:heap [--format text|dot|json] [--limit N] [NAME]`";
            return Err(Error::Usage(usage.to_owned()));
        }
        let format = flags.heap_format()?;
        let name = Some(name).filter(|name| !name.is_empty());
        let heap = self.session.heap(name, flags.limit).map_err(Error::Usage)?;
        self.print(heap_lines(&heap, format))
    }

    pub(crate) fn collect(&mut self, argument: &str) -> Result {
        let mut flags = Flags::default();
        if !flags.read(argument)?.is_empty() || flags.limit.is_some() {
            let usage = "write it as `:gc [--format text|json]`";
            return Err(Error::Usage(usage.to_owned()));
        }
        let format = flags.format()?;
        let collection = self.session.collect();
        self.print(collection_lines(&collection, format))
    }
}
