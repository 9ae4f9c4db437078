//! Watching a pass at work, and printing its steps as they come.

use std::cell::RefCell;
use std::io;
use std::ops::{ControlFlow, RangeInclusive};
use std::rc::Rc;

use diagnostics::{FileId, SourceFile};
use engine::{Options, Session, Stop, Unit};
use observation::{Row, Topic, observe};

use crate::rows::{Layout, RowWriter};
use crate::{Format, Line, Paint, Request, Selection, Stage};

/// Lines are handed on in batches of about this many, as each costs a write.
const BATCH_LEN: usize = 256;

/// A part of the compiler whose steps can be printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Parse,
    Resolve,
    Infer,
    Match,
    Optimize,
}

/// Where the lines of a trace go.
pub struct Output {
    pub print: Box<dyn Fn(Vec<Line>) -> io::Result<()>>,
    /// The most lines to print, and the note that then stands for the rest.
    pub limit: Option<(usize, String)>,
}

impl Pass {
    pub const ALL: [Self; 5] = [
        Self::Parse,
        Self::Resolve,
        Self::Infer,
        Self::Match,
        Self::Optimize,
    ];

    /// The name, the description, and what is said if there are no steps.
    #[rustfmt::skip]
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Parse    => ["parse",    "Events, binding powers and recovery", "there is no code"],
            Self::Resolve  => ["resolve",  "The scopes in which each name is looked up", "there are no names"],
            Self::Infer    => ["infer",    "Variables, equations and generalisation", "there is nothing to infer"],
            Self::Match    => ["match",    "The decision tree of each `match`", "there is no `match` with well-typed patterns"],
            Self::Optimize => ["optimize", "What each pass of the optimiser changes, and why", "no pass changed anything"],
        }
    }

    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    pub fn description(self) -> &'static str {
        self.words()[1]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pass| pass.name() == name)
    }

    /// The stage that it works towards, whose errors are its own.
    pub fn stage(self) -> Stage {
        match self {
            Self::Parse => Stage::Cst,
            Self::Resolve => Stage::Hir,
            Self::Infer | Self::Match => Stage::Types,
            Self::Optimize => Stage::Mir,
        }
    }

    /// The topic, and the width of its longest kind of row.
    fn topic(self) -> (Topic, usize) {
        match self {
            Self::Parse => (Topic::Parse, "precede".len()),
            Self::Resolve => (Topic::Resolve, "declare".len()),
            Self::Infer => (Topic::Infer, "instantiate".len()),
            Self::Match => (Topic::Match, "unreachable".len()),
            Self::Optimize => (Topic::Optimize, "propagate".len()),
        }
    }

    /// The error is a message for the user.
    pub fn require_available(self, options: &Options) -> Result<(), String> {
        match self == Self::Optimize && !options.optimize {
            true => Err("the optimiser is turned off, so it takes no steps".to_owned()),
            false => Ok(()),
        }
    }

    /// Prints the steps that the pass takes in `files` while `work` runs. The last of those has this
    /// text, and is what ranges refer to. The parser needs the text alone, so it is run directly.
    pub fn trace(
        self,
        text: &str,
        files: RangeInclusive<FileId>,
        request: Request,
        output: Output,
        work: impl FnOnce() -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (topic, kind_width) = self.topic();
        let (file, files, focus) = match self {
            Self::Parse => (FileId::default(), None, request.selection.focus),
            // The optimiser selects for itself, as it knows where inlined code came from.
            Self::Optimize => (*files.end(), None, None),
            _ => (*files.end(), Some(files), request.selection.focus),
        };
        let selection = Selection {
            focus,
            ..request.selection
        };
        let has_lines = text.trim_end().contains(['\r', '\n']);
        let layout = Layout::Trace(kind_width, has_lines.then(|| SourceFile::new("", text)));
        let stream = Rc::new(RefCell::new(Stream {
            writer: RowWriter::new(layout, request.format, selection, file),
            files,
            is_in_files: true,
            batch: Vec::new(),
            count: 0,
            output,
            result: Ok(()),
        }));

        let sink = Rc::clone(&stream);
        let outcome = observe(
            topic,
            move |row| sink.borrow_mut().push(row),
            || match self {
                Self::Parse => {
                    parser::parse(text);
                    Ok(())
                }
                _ => work(),
            },
        );
        let note = (request.format == Format::Text && outcome.is_ok()).then_some(self.words()[2]);
        let printed = stream.borrow_mut().finish(note);
        outcome.and(printed.map_err(Stop::Output))
    }
}

/// Prints the steps of the optimiser on the code that a listing of the unit would hold.
pub fn trace_optimizer(
    session: &Session,
    unit: &Unit,
    request: Request,
    output: Output,
) -> Result<(), Stop> {
    let file = unit.listed_module(session.db()).file();
    let text = session.db().hir.file_text(file);
    Pass::Optimize.trace(text, file..=file, request, output, || {
        (session.compiler()).watch_optimizer(session.program(), unit, request.focused_detail())
    })
}

struct Stream {
    writer: RowWriter,
    /// The files whose rows are wanted, where the pass also works on imports and the library.
    files: Option<RangeInclusive<FileId>>,
    /// Whether the latest row with a span was wanted. Those without one go with it.
    is_in_files: bool,
    batch: Vec<Line>,
    /// How many lines have been printed.
    count: usize,
    output: Output,
    result: io::Result<()>,
}

impl Stream {
    fn push(&mut self, row: Row) -> ControlFlow<()> {
        if let Some((span, files)) = row.span.zip(self.files.as_ref()) {
            self.is_in_files = files.contains(&span.file);
        }
        if self.is_in_files {
            self.writer.push(row, &mut self.batch);
        }
        if let Some((limit, note)) = &self.output.limit
            && self.count + self.batch.len() > *limit
        {
            self.batch.truncate(limit - self.count);
            self.batch.push(Line::new(Paint::Faint, note.clone()));
            return ControlFlow::Break(());
        }
        if self.batch.len() >= BATCH_LEN {
            self.flush();
        }
        match self.result {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }

    fn flush(&mut self) {
        self.count += self.batch.len();
        if self.result.is_ok() {
            self.result = (self.output.print)(std::mem::take(&mut self.batch));
        }
    }

    fn finish(&mut self, note_if_empty: Option<&str>) -> io::Result<()> {
        self.writer.finish(&mut self.batch);
        if let Some(note) = note_if_empty.filter(|_| self.count + self.batch.len() == 0) {
            self.batch
                .push(Line::new(Paint::Faint, format!("no steps: {note}")));
        }
        self.flush();
        std::mem::replace(&mut self.result, Ok(()))
    }
}
