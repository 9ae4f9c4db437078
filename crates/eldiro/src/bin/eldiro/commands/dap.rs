//! `eldiro dap`

use crate::failure::Result;
use crate::files;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Accepted because some editors add it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

pub(super) fn run(_: Args, settings: &Settings) -> Result {
    Ok(dap::serve(dap::Host {
        options: settings.options(),
        loader_for_tests: &|path, source| files::loader_in_place(settings, path, source),
    })?)
}
