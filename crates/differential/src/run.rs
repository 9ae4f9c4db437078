//! One engine, and all that a user would see of a run on it.

use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use diagnostics::SourceFile;
use engine::Jit;
use mir::{FuncId, GlobalId, Program};
use runtime::{Failure, FailureKind, Limits, Runtime, Stream};
use vm::Vm;

const MAX_MEMORY: usize = 64 << 20;
const MAX_DEPTH: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Engine {
    Vm,
    /// The VM stands in where the machine is not supported.
    Jit,
}

#[derive(PartialEq, Eq)]
pub(crate) struct Transcript {
    /// The output, and then any error with its call trace.
    pub(crate) text: String,
    pub(crate) has_failed: bool,
    pub(crate) met_limit: bool,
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

/// Runs one program, and keeps its code for the next run.
pub(crate) struct Runner {
    runtime: Box<Runtime>,
    vm: Vm,
    jit: Option<Jit>,
}

impl Runner {
    pub(crate) fn new(engine: Engine) -> Self {
        Self {
            runtime: Box::new(Runtime::new()),
            vm: Vm::new(),
            jit: (engine == Engine::Jit).then(Jit::new).flatten(),
        }
    }

    pub(crate) fn run(
        &mut self,
        hir: &hir::Program,
        program: &Program,
        entry: FuncId,
        collect_always: bool,
        time: Duration,
    ) -> Transcript {
        let runtime = &mut *self.runtime;
        let (sender, printed) = channel();
        for stream in [Stream::Out, Stream::Err] {
            runtime.set_writer(stream, Box::new(Pipe(sender.clone())));
        }
        runtime.set_limits(Limits {
            memory: Some(MAX_MEMORY),
            time: Some(time),
            depth: MAX_DEPTH,
            ..Limits::default()
        });
        runtime.set_collect_always(collect_always);
        let outcome = runtime.link(program).and_then(|()| {
            (0..program.globals.len() as u32)
                .for_each(|global| runtime.set_global(GlobalId(global), 0));
            match &mut self.jit {
                Some(jit) => jit.call(runtime, program, entry, &[], &mut []),
                None => self.vm.call(runtime, program, entry, &[], &mut []),
            }
        });
        let printed: Vec<u8> = printed.try_iter().flatten().collect();
        let printed = String::from_utf8_lossy(&printed).into_owned();
        let failure = outcome.err();
        let error = failure
            .as_ref()
            .map(|failure| describe(hir, program, failure));
        Transcript {
            timed_out_after: failure
                .as_ref()
                .filter(|failure| matches!(failure.kind(), FailureKind::Time { .. }))
                .map(|_| printed.len()),
            text: printed + &error.unwrap_or_default(),
            has_failed: failure.is_some(),
            met_limit: failure.is_some_and(|failure| {
                matches!(
                    failure.kind(),
                    FailureKind::Depth | FailureKind::MemoryLimit { .. } | FailureKind::Time { .. }
                )
            }),
        }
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
