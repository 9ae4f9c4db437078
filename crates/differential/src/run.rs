//! One run, and all that a user would see of it.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use diagnostics::SourceFile;
use engine::{
    Compiler, Host, Instance, Limits, Module, Options, Script, Stop, Thresholds, Tiers, Unit,
};
use mir::SiteData;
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
        Self::with(
            &mut Compiler::new(options, StopFlag::default()),
            program,
            unit,
        )
    }

    fn with(
        compiler: &mut Compiler,
        program: &'a CheckedProgram,
        unit: &Unit,
    ) -> Result<Self, Stop> {
        let mut module = Module::default();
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
        let failure = outcome.as_ref().err();
        let trace = failure.into_iter().flat_map(|it| self.module.trace(it));
        self.transcript(&instance, &printed, failure, trace)
    }

    fn transcript<'b>(
        &self,
        instance: &Instance,
        printed: &Receiver<Vec<u8>>,
        failure: Option<&Failure>,
        trace: impl Iterator<Item = &'b SiteData>,
    ) -> Transcript {
        let printed: Vec<u8> = printed.try_iter().flatten().collect();
        let mut transcript = Transcript {
            text: String::from_utf8_lossy(&printed).into_owned(),
            fuel: instance.runtime.fuel(),
            ..Transcript::default()
        };
        if let Some(failure) = failure {
            let timed_out = matches!(failure.kind(), FailureKind::Time { .. });
            let ran_out = matches!(
                failure.kind(),
                FailureKind::Depth | FailureKind::MemoryLimit { .. }
            );
            transcript.has_failed = true;
            transcript.met_limit = timed_out || ran_out;
            transcript.timed_out_after = timed_out.then_some(transcript.text.len());
            transcript.text += &format!("error: {}\n", failure.kind());
            transcript.text += &describe(self.program.hir(), trace);
        }
        transcript
    }
}

/// Builds a program for one run in tiers, which is on the VM alone where there is no JIT.
pub(crate) fn run_in_tiers(
    program: &CheckedProgram,
    unit: &Unit,
    options: &Options,
    thresholds: Thresholds,
) -> Result<Transcript, Stop> {
    let mut compiler = Compiler::new(options, StopFlag::default());
    compiler.defer_optimising(thresholds);
    let build = Build::with(&mut compiler, program, unit)?;
    let Some(mut tiers) = Tiers::new(&build.module, &mut compiler, thresholds) else {
        return Ok(build.run(options));
    };
    let (host, printed) = piped_host();
    let mut instance = Instance::new(&build.module, options, host);
    // SAFETY: the instance is this module's, and runs nothing else.
    let outcome = unsafe { tiers.run(&mut instance, build.script) };
    let failure = outcome.as_ref().err();
    let trace = failure.into_iter().flat_map(|it| tiers.trace(it));
    Ok(build.transcript(&instance, &printed, failure, trace))
}

fn describe<'a>(hir: &hir::Program, trace: impl Iterator<Item = &'a SiteData>) -> String {
    let line = |site: &SiteData| {
        let span = site.span.filter(|span| !hir.is_library(span.file))?;
        let file = SourceFile::new(hir.file_name(span.file), hir.file_text(span.file));
        let location = file.location(span.range.start());
        Some(format!("  at {location}, in `{}`\n", site.function))
    };
    trace.filter_map(line).collect()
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
