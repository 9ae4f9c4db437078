//! `FILE [ARGS]...`, as the commands that start a script take it.

use std::ffi::OsString;
use std::path::Path;

use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(crate) struct Invocation {
    /// The script, or `-` for standard input; all that follows goes to the script
    // One list, so that flags after the file are the script's even if they are also ours.
    #[arg(value_names = ["FILE", "ARGS"], required = true, num_args = 1.., trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    words: Vec<OsString>,
}

impl Invocation {
    pub(crate) fn file(&self) -> &Path {
        self.words.first().map_or(Path::new(""), Path::new)
    }

    pub(crate) fn script_args(&self) -> Result<Vec<String>> {
        let args = self.words.iter().skip(1).map(|word| {
            let not_utf8 = || Failure::Usage(format!("the argument {word:?} is not UTF-8"));
            word.to_str().map(str::to_owned).ok_or_else(not_utf8)
        });
        args.collect()
    }
}
