//! The flags that say how programs are compiled and run. They suit every command.

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::FalseyValueParser;
use engine::{Engine, Host, Limits, Options, PassSet, Session};

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Compiling and running")]
pub(crate) struct Settings {
    /// What runs the code [default: auto, which compiles to machine code what gets hot]
    #[arg(long, global = true, env = "ELDIRO_ENGINE", value_name = "auto|vm|jit", value_parser = engine)]
    engine: Option<Engine>,
    /// Stop a program that runs for longer than this
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop a program whose heap outgrows this, such as 64MiB
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    max_memory: Option<usize>,
    /// The most threads to compile on [default: one for each core]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Leave the MIR as it is built: no folding and no inlining
    #[arg(long, global = true, env = "ELDIRO_NO_OPTIMIZE", value_parser = FalseyValueParser::new())]
    no_optimize: bool,
    /// Leave out a pass of the optimiser, such as `inline`; may be repeated
    #[arg(long, global = true, value_name = "NAME")]
    skip_pass: Vec<PassSet>,
    /// Collect garbage at every allocation, to test the collector
    #[arg(long, global = true, env = "ELDIRO_COLLECT_ALWAYS", value_parser = FalseyValueParser::new())]
    collect_always: bool,
    /// Collect garbage in tiny increments and check each result, to test the write barrier
    #[arg(long, global = true, env = "ELDIRO_CHECK_BARRIER", value_parser = FalseyValueParser::new())]
    check_barrier: bool,
}

impl Settings {
    /// A session whose programs may do all that the user may.
    pub(crate) fn session(&self, args: Vec<String>) -> Session {
        Session::new(self.options(), Host::process(args))
    }

    pub(crate) fn options(&self) -> Options {
        Options {
            engine: self.engine.unwrap_or_default(),
            jobs: self.jobs,
            optimize: !self.no_optimize,
            skipped_passes: (self.skip_pass.iter()).fold(PassSet::default(), |all, &it| all | it),
            collect_always: self.collect_always,
            check_barrier: self.check_barrier,
            limits: Limits {
                time: self.timeout,
                times_compiling: true,
                memory: self.max_memory,
                ..Limits::default()
            },
        }
    }
}

fn engine(name: &str) -> Result<Engine, &'static str> {
    match name {
        // An empty name is how a shell script unsets a variable for one command.
        "" | "auto" => Ok(Engine::Auto),
        "vm" => Ok(Engine::Vm),
        "jit" if Engine::Jit.is_available() => Ok(Engine::Jit),
        "jit" if Engine::Jit.is_supported() => Err("this process may not make machine code"),
        "jit" => Err("this build has no JIT for this machine"),
        _ => Err("the engines are `auto`, `vm` and `jit`"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = duration.filter(|duration| !duration.is_zero());
    duration.ok_or("expected a number of seconds above zero, such as 2 or 0.5")
}

fn size(text: &str) -> Result<usize, &'static str> {
    let bytes = text.parse::<ByteSize>().ok().filter(|size| size.0 > 0);
    let bytes = bytes.ok_or("expected a size above zero, such as 64MiB or 2GB")?;
    Ok(bytes.0.try_into().unwrap_or(usize::MAX))
}
