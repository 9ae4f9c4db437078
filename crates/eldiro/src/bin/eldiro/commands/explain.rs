//! `eldiro explain`

use views::{Line, Paint, explanation};

use crate::failure::{Failure, Result};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as E0301 or W0201; with none, every code is listed
    code: Option<String>,
}

pub(super) fn run(args: Args, terminal: Terminal) -> Result {
    let lines = match args.code {
        Some(code) => explanation(&code).map_err(Failure::Usage)?,
        None => diagnostics::explanations()
            .map(|it| {
                Line::new(Paint::Heading, it.code).with(Paint::Plain, format!("  {}", it.title))
            })
            .collect(),
    };
    Ok(terminal.print(lines)?)
}
