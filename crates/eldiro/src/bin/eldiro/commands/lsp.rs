//! `eldiro lsp`

use std::{env, io};

use engine::stdio::Stdout;
use lsp::{Ending, Host};

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Accepted because some editors add it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

pub(super) fn run(_: Args) -> Result {
    let cache = dirs::cache_dir().unwrap_or_else(env::temp_dir);
    let host = Host {
        read_file: |path| {
            Ok(engine::read_file(path)
                .map_err(|error| error.to_string())?
                .text)
        },
        library_folder: cache.join(concat!("eldiro/library-", env!("CARGO_PKG_VERSION"))),
    };
    match lsp::serve(io::stdin(), io::BufWriter::new(Stdout::default()), host)? {
        Ending::AfterShutdown => Ok(()),
        Ending::Abrupt => Err(Failure::Exit(1)),
    }
}
