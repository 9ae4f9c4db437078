//! `eldiro run`

use std::ffi::OsString;

use super::running::GcLog;
use super::stopped;
use crate::failure::{Failure, Result};
use crate::files;
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    gc_log: GcLog,
    /// The script, or `-` for standard input; all that follows goes to the script
    // One list, so that flags after the file are the script's even if they are also ours.
    #[arg(value_names = ["FILE", "ARGS"], required = true, num_args = 1.., trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    words: Vec<OsString>,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let mut words = args.words.into_iter();
    let script = files::read(words.next().unwrap_or_default().as_ref())?;
    let script_args = words.map(|word| {
        let not_utf8 = |word| Failure::Usage(format!("the argument {word:?} is not UTF-8"));
        word.into_string().map_err(not_utf8)
    });

    let mut session = settings.session(script_args.collect::<Result<_>>()?);
    args.gc_log.attach(&mut session);
    let unit = files::load(&mut session, script, settings, terminal)?;
    stop_on_ctrl_c(&session, Then::Exit);
    session
        .run_program(&unit)
        .map_err(|stop| stopped(terminal, stop))
}
