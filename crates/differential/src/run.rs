//! One run, and all that a user would see of it.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use diagnostics::SourceFile;
use engine::{Compiler, Host, Instance, Limits, Module, Options, Script, Stop, Unit};
use mir::Program;
use runtime::{Failure, FailureKind, StopFlag};
use types::CheckedProgram;

const MAX_MEMORY: usize = 64 << 20;
const MAX_DEPTH: usize = 1000;

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Transcript {
    /// The output, and then any error with its call trace.
    pub(crate) text: String,
    pub(crate) has_failed: bool,
    pub(crate) met_limit: bool,
    /// What is left, if the code is metered.
    pub(crate) fuel: Option<u64>,
    /// The length of the output, if the run ended because its time was up.
    timed_out_after: Option<usize>,
}

impl Transcript {
    /// Whether this run agreed with the other for as long as it had time.
    pub(crate) fn timed_out_on_the_way_to(&self, whole: &Self) -> bool {
        self.timed_out_after
            .is_some_and(|printed| whole.text.starts_with(&self.text[..printed]))
    }
}

/// A program compiled in one way. All its runs share the module, each with an instance of its own.
pub(crate) struct Build<'a> {
    program: &'a CheckedProgram,
    module: Module,
    script: Script,
}

/// Limits that a program meets only if it runs away.
pub(crate) fn limits(time: Duration) -> Limits {
    Limits {
        memory: Some(MAX_MEMORY),
        time: Some(time),
        depth: MAX_DEPTH,
        ..Limits::default()
    }
}

/// A host that grants nothing, and the end at which its output arrives.
pub(crate) fn piped_host() -> (Host, Receiver<Vec<u8>>) {
    let (sender, printed) = channel();
    let host = Host {
        out: Box::new(Pipe(sender.clone())),
        err: Box::new(Pipe(sender)),
        ..Host::default()
    };
    (host, printed)
}

impl<'a> Build<'a> {
    pub(crate) fn new(
        program: &'a CheckedProgram,
        unit: &Unit,
        options: &Options,
    ) -> Result<Self, Stop> {
        let mut module = Module::default();
        let mut compiler = Compiler::new(options, StopFlag::default());
        compiler.assume_whole_program();
        let script = compiler.build_script(program, &mut module, unit)?;
        Ok(Self {
            program,
            module,
            script,
        })
    }

    pub(crate) fn run(&self, options: &Options) -> Transcript {
        let (host, printed) = piped_host();
        let mut instance = Instance::new(&self.module, options, host);
        // SAFETY: the instance is this module's, whose only script has no parameters.
        let outcome = unsafe { instance.call(&self.module, self.script.function, &[], &mut []) };
        let printed: Vec<u8> = printed.try_iter().flatten().collect();
        let mut transcript = Transcript {
            text: String::from_utf8_lossy(&printed).into_owned(),
            fuel: instance.runtime.fuel(),
            ..Transcript::default()
        };
        if let Err(failure) = outcome {
            let timed_out = matches!(failure.kind(), FailureKind::Time { .. });
            let ran_out = matches!(
                failure.kind(),
                FailureKind::Depth | FailureKind::MemoryLimit { .. }
            );
            transcript.has_failed = true;
            transcript.met_limit = timed_out || ran_out;
            transcript.timed_out_after = timed_out.then_some(transcript.text.len());
            transcript.text += &describe(self.program.hir(), self.module.mir(), &failure);
        }
        transcript
    }
}

fn describe(hir: &hir::Program, program: &Program, failure: &Failure) -> String {
    let mut text = format!("error: {}\n", failure.kind());
    for site in failure
        .trace()
        .iter()
        .flat_map(|&(function, site)| program[function].trace(site))
    {
        if let Some(span) = site.span.filter(|span| !hir.is_library(span.file)) {
            let file = SourceFile::new(hir.file_name(span.file), hir.file_text(span.file));
            text += &format!(
                "  at {}, in `{}`\n",
                file.location(span.range.start()),
                site.function
            );
        }
    }
    text
}

struct Pipe(Sender<Vec<u8>>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
