//! `eldiro explain`

use crate::failure::{Failure, Result};
use crate::terminal::Terminal;
use crate::view::{Line, Paint, highlight};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as E0301 or W0201; with none, every code is listed
    code: Option<String>,
}

pub(super) fn run(args: Args, terminal: Terminal) -> Result {
    let lines = match args.code {
        Some(code) => explanation(&code)?,
        None => diagnostics::explanations()
            .map(|it| {
                Line::new(Paint::Heading, it.code).with(Paint::Plain, format!("  {}", it.title))
            })
            .collect(),
    };
    Ok(terminal.print(lines)?)
}

pub(crate) fn explanation(code: &str) -> Result<Vec<Line>> {
    let found = diagnostics::explanations().find(|it| it.code.eq_ignore_ascii_case(code));
    let found = found.ok_or_else(|| {
        Failure::Usage(format!(
            "there is no code `{code}`; `eldiro explain` lists them all"
        ))
    })?;

    let heading = format!("{}: {}", found.code, found.title);
    let mut lines = vec![Line::new(Paint::Heading, heading), Line::default()];
    let mut is_code = false;
    for line in found.text.lines() {
        match line.strip_prefix("```") {
            Some(info) => {
                is_code = !is_code;
                match info {
                    "eldiro,wrong" => lines.push(Line::new(Paint::Bad, "Wrong:")),
                    "eldiro" => lines.push(Line::new(Paint::Good, "Right:")),
                    _ => {}
                }
            }
            None if is_code && !line.is_empty() => {
                lines.push(Line::plain("    ").then(highlight(line)))
            }
            None => lines.push(Line::plain(line)),
        }
    }
    Ok(lines)
}
