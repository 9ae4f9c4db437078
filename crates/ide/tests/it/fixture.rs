//! In a fixture, `$0` is the cursor or, twice, the ends of the selection, and `# file: NAME` ends
//! `main.eld` and starts another file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine::{Host, Limits, Loader, Options, Session, Source};
use hir::ModuleId;
use ide::{Edit, Workspace};
use syntax::{TextRange, TextSize};
use types::Db;

pub(crate) const MAIN: &str = "/project/main.eld";

#[derive(Clone)]
pub(crate) struct Project(pub(crate) Vec<(PathBuf, String)>);

pub(crate) struct Selection {
    pub(crate) path: PathBuf,
    pub(crate) range: TextRange,
}

impl Project {
    pub(crate) fn new(fixture: &str) -> Self {
        let fixture = format!(
            "main.eld\n{}",
            fixture.strip_prefix('\n').unwrap_or(fixture)
        );
        let file = |part: &str| {
            let (name, text) = part.split_once('\n').unwrap();
            (Path::new("/project").join(name), text.to_owned())
        };
        Self(fixture.split("# file: ").map(file).collect())
    }

    pub(crate) fn map_texts(&self, change: impl Fn(&str) -> String) -> Self {
        let files = self.0.iter();
        Self(
            files
                .map(|(path, text)| (path.clone(), change(text)))
                .collect(),
        )
    }

    pub(crate) fn take_selection(&mut self) -> Selection {
        let (path, text) = self.0.iter_mut().find(|it| it.1.contains("$0")).unwrap();
        let start = text.find("$0").unwrap();
        let end = start.max(text.rfind("$0").unwrap().saturating_sub(2));
        *text = text.replace("$0", "");
        Selection {
            path: path.clone(),
            range: TextRange::new(offset(start), offset(end)),
        }
    }

    pub(crate) fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::new("/library".into());
        for (path, text) in &self.0 {
            workspace.set(path, Some(Ok(text.as_str().into())));
        }
        workspace
    }

    pub(crate) fn edited(&self, edits: &[Edit]) -> Self {
        for pair in edits.windows(2) {
            let (first, second) = (&pair[0].location, &pair[1].location);
            assert!((&first.path, first.range.end()) < (&second.path, second.range.start()));
        }
        let mut project = self.clone();
        for Edit { location, text } in edits.iter().rev() {
            let file = project.0.iter_mut().find(|it| it.0 == location.path);
            let range = std::ops::Range::<usize>::from(location.range);
            file.unwrap().1.replace_range(range, text);
        }
        project
    }

    pub(crate) fn errors(&self) -> Vec<String> {
        let mut workspace = self.workspace();
        let analyses = workspace.analyses(self.0.iter().map(|it| it.0.as_path()));
        let diagnostics = analyses.into_iter().flat_map(|it| it.diagnostics());
        let errors = diagnostics.filter(|it| it.is_error());
        errors.map(|it| it.message.clone()).collect()
    }

    /// What `main.eld` prints, and whether it gets to its end.
    pub(crate) fn run(&self) -> (String, bool) {
        self.run_within(Limits::default())
    }

    pub(crate) fn run_within(&self, limits: Limits) -> (String, bool) {
        let output = Output::default();
        let host = Host {
            out: Box::new(output.clone()),
            ..Host::default()
        };
        let options = Options {
            engine: engine::Engine::Vm,
            optimize: false,
            limits,
            ..Options::default()
        };
        let mut session = Session::new(options, host);
        let mut loader = self.clone();
        let unit = session
            .add_file(loader.load(&["main"]).unwrap().unwrap(), &mut loader)
            .unwrap();
        let is_ok = session.run(&unit).is_ok();
        let printed = output.0.lock().unwrap().clone();
        (String::from_utf8(printed).unwrap(), is_ok)
    }

    /// The files that differ from those of `old`, as a fixture.
    pub(crate) fn changes_since(&self, old: &Self) -> String {
        let changed = self.0.iter().zip(&old.0).filter(|(new, old)| new != old);
        let file = |((path, text), _): (&(PathBuf, String), _)| match path.to_str() {
            Some(MAIN) => text.clone(),
            _ => format!(
                "# file: {}\n{text}",
                path.strip_prefix("/project").unwrap().display()
            ),
        };
        changed.map(file).collect()
    }
}

impl Loader for Project {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let name = format!("/project/{}.eld", path.join("/"));
        let file = self.0.iter().find(|it| it.0 == Path::new(&name));
        Ok(file.map(|(_, text)| Source {
            name,
            text: text.as_str().into(),
        }))
    }
}

#[derive(Clone, Default)]
struct Output(Arc<Mutex<Vec<u8>>>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn offset(index: usize) -> TextSize {
    index.try_into().unwrap()
}

/// Asks about the selection of a fixture.
pub(crate) fn ask<T>(fixture: &str, query: impl FnOnce(Db<'_>, ModuleId, TextRange) -> T) -> T {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let mut workspace = project.workspace();
    let (analysis, module) = workspace.analysis(&path).unwrap();
    query(analysis.db(), module, range)
}

/// The line on which `range` starts, with the range in guillemets.
pub(crate) fn marked(text: &str, range: TextRange) -> String {
    let before = text[..range.start().into()].rsplit('\n').next().unwrap();
    let after = text[range.end().into()..].split('\n').next().unwrap();
    format!("{}«{}»{after}", before.trim_start(), &text[range])
}

pub(crate) fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}
