//! `eldiro completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::failure::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result {
    // The generator panics if its writer fails, which a vector never does.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "eldiro", &mut script);
    Ok(engine::stdio::Stdout::default().write_all(&script)?)
}
