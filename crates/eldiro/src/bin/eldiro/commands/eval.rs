//! `eldiro eval`

use engine::{FolderLoader, Source};

use super::running::GcLog;
use super::{report, stopped};
use crate::failure::Result;
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    gc_log: GcLog,
    /// Statements; the value of the last is printed unless it is `()`
    #[arg(allow_hyphen_values = true)]
    code: String,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let source = Source {
        name: "<eval>".to_owned(),
        text: args.code.into(),
    };
    let stopped = |stop| stopped(terminal, stop);
    let mut session = settings.session(Vec::new());
    args.gc_log.attach(&mut session);
    let unit = session
        .add_input(source, &mut FolderLoader::default())
        .map_err(stopped)?;
    report(terminal, &unit)?;
    stop_on_ctrl_c(&session, Then::Exit);
    session.run(&unit).map_err(stopped)?;
    if let Some(value) = unit.value(session.db()) {
        session.print(value).map_err(stopped)?;
    }
    Ok(())
}
