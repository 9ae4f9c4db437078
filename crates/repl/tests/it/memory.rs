//! A console and files that live in memory, as a browser's would.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard};

use diagnostics::Report;
use engine::{Host, Loader, Source, Stop};
use repl::{Config, Console, Error, Existing, Files, Repl, Splitter};
use views::Line;

#[derive(Clone, Default)]
pub(crate) struct Memory {
    pub(crate) width: Option<usize>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub(crate) struct State {
    /// All that the REPL and the running code have printed, in order.
    pub(crate) screen: String,
    pub(crate) files: BTreeMap<String, String>,
}

impl Memory {
    pub(crate) fn with_files(files: &[(&str, &str)]) -> Self {
        let memory = Self::default();
        let files = files.iter().map(|&(path, text)| (path.into(), text.into()));
        memory.state().files.extend(files);
        memory
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder of the lock panics")
    }

    pub(crate) fn repl(&self, config: Config) -> Repl {
        Repl::new(config, Box::new(self.clone()), Box::new(self.clone()))
    }

    /// Hands each input of the text to the REPL, and returns what was printed.
    pub(crate) fn converse(&self, repl: &mut Repl, text: &str) -> String {
        let mut lines = text.split_inclusive('\n').map(str::to_owned);
        let mut splitter = Splitter::default();
        while let Ok(Some(input)) = splitter.next_input(|| Ok::<_, ()>(lines.next())) {
            match repl.handle(&input) {
                Ok(()) => {}
                Err(Error::Usage(message)) => self.show(format!("error: {message}")),
                Err(Error::Stopped(Stop::Error(report))) => self.report(&report),
                Err(Error::Stopped(stop)) => self.show(format!("{stop:?}")),
            }
        }
        std::mem::take(&mut self.state().screen)
    }

    fn show(&self, line: String) {
        self.state().screen.extend([line.as_str(), "\n"]);
    }
}

impl Console for Memory {
    fn width(&self) -> Option<usize> {
        self.width
    }

    fn print_lines(&self, lines: &mut dyn Iterator<Item = Line>) -> io::Result<()> {
        lines.for_each(|line| self.show(line.to_string()));
        Ok(())
    }

    fn report(&self, report: &Report) {
        for diagnostic in report.diagnostics() {
            self.show(format!("{}: {}", diagnostic.code, diagnostic.message));
        }
    }

    fn warn(&self, message: &str) {
        self.show(format!("warning: {message}"));
    }

    fn host(&self) -> Host {
        Host {
            out: Box::new(self.clone()),
            ..Host::default()
        }
    }
}

impl Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.state().screen += &String::from_utf8_lossy(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Files for Memory {
    fn read(&self, path: &str) -> Result<Source, String> {
        let text = self.state().files.get(path).cloned();
        Ok(Source {
            name: path.to_owned(),
            text: text.ok_or(format!("there is no `{path}`"))?.into(),
        })
    }

    fn write(&self, path: &str, text: &str, existing: Existing) -> io::Result<()> {
        let files = &mut self.state().files;
        if existing == Existing::Keep && files.contains_key(path) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        files.insert(path.to_owned(), text.to_owned());
        Ok(())
    }

    fn loader(&self, _: Option<&str>) -> Box<dyn Loader + Send> {
        Box::new(self.clone())
    }

    fn modules_in(&self, folder: &str) -> Vec<String> {
        let module = |path: &String| Some(path.strip_prefix(folder)?.strip_suffix(".eld")?.into());
        self.state().files.keys().filter_map(module).collect()
    }

    fn complete_path(&self, text: &str) -> (usize, Vec<String>) {
        let start = text.rfind(' ').map_or(0, |space| space + 1);
        let mut paths = Vec::from_iter(self.state().files.keys().cloned());
        paths.retain(|path| path.starts_with(&text[start..]));
        (start, paths)
    }
}

impl Loader for Memory {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        Ok(self.read(&format!("{}.eld", path.join("/"))).ok())
    }
}
