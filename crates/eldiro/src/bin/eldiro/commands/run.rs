//! `eldiro run`

mod profile;

use super::running::GcLog;
use super::stopped;
use crate::failure::Result;
use crate::files;
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::invocation::Invocation;
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    gc_log: GcLog,
    #[command(flatten)]
    profile: profile::Flag,
    #[command(flatten)]
    invocation: Invocation,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    args.profile.check(args.invocation.file())?;
    let script = files::read(args.invocation.file())?;
    let mut session = settings.session(args.invocation.script_args()?);
    args.gc_log.attach(&mut session);
    let unit = files::load(&mut session, script, settings, terminal)?;
    stop_on_ctrl_c(&session, Then::Exit);
    if args.profile.is_wanted() {
        return args.profile.run(session, &unit, terminal);
    }
    session
        .run_program(&unit)
        .map_err(|stop| stopped(terminal, stop))
}
