//! `:heap` and `:gc`.

use views::running::{collection_lines, heap_lines};

use crate::flags::Flags;
use crate::{Error, Repl, Result};

impl Repl {
    pub(crate) fn print_heap(&self, argument: &str) -> Result {
        let (flags, name) = Flags::split(argument, "--format --limit")?;
        if name.starts_with('-') || name.contains(char::is_whitespace) {
            let usage = "write it as `:heap [--format text|dot|json] [--limit N] [NAME]`";
            return Err(Error::Usage(usage.to_owned()));
        }
        let name = Some(name).filter(|name| !name.is_empty());
        let heap = self.session.heap(name, flags.limit).map_err(Error::Usage)?;
        self.print(heap_lines(&heap, flags.request.format))
    }

    pub(crate) fn collect(&mut self, argument: &str) -> Result {
        let (flags, rest) = Flags::split(argument, "--format")?;
        if !rest.is_empty() {
            let usage = "write it as `:gc [--format text|json]`";
            return Err(Error::Usage(usage.to_owned()));
        }
        let format = flags.text_or_json()?;
        let collection = self.session.collect();
        self.print(collection_lines(&collection, format))
    }
}
