//! What the reader of the output can take: colour, and how many columns.

use std::env;
use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;
use diagnostics::{Report, Style};
use engine::Host;
use engine::stdio::Stdout;
use repl::Console;
use views::Line;

use crate::failure::tell;

#[derive(Debug, Clone, Copy, clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Terminal {
    /// When to use colour; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
    /// Lay the output out for this many columns, rather than for the terminal's
    #[arg(long, global = true, value_name = "COLUMNS", value_parser = clap::value_parser!(u16).range(20..))]
    width: Option<u16>,
}

impl Terminal {
    pub(crate) fn has_color(self) -> bool {
        self.colors(&io::stdout())
    }

    /// Prints to standard output as the lines come, so that a huge listing is never held whole.
    pub(crate) fn print(self, lines: impl IntoIterator<Item = Line>) -> io::Result<()> {
        let color = self.has_color();
        let mut out = io::BufWriter::new(Stdout::default());
        for line in lines {
            match color {
                true => writeln!(out, "{}", line.to_ansi())?,
                false => writeln!(out, "{line}")?,
            }
        }
        out.flush()
    }

    /// Diagnostics as standard error should get them.
    pub(crate) fn render(self, report: &Report) -> String {
        report.render(Style {
            color: self.colors(&io::stderr()),
            width: self.width().unwrap_or(Style::default().width),
        })
    }

    /// Lines as standard error should get them.
    pub(crate) fn render_lines(self, lines: &[Line]) -> String {
        let render = match self.colors(&io::stderr()) {
            true => Line::to_ansi,
            false => Line::to_string,
        };
        lines.iter().map(|line| render(line) + "\n").collect()
    }

    fn colors(self, stream: &impl IsTerminal) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                stream.is_terminal()
                    && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && env::var_os("TERM").is_none_or(|name| name != "dumb")
            }
        }
    }
}

impl Console for Terminal {
    fn width(&self) -> Option<usize> {
        let measured = || {
            let size = terminal_size::terminal_size_of(io::stdout());
            size.map(|(width, _)| width.0)
                .or(io::stdout().is_terminal().then_some(80))
        };
        self.width
            .or_else(measured)
            .map(|width| usize::from(width).max(20))
    }

    fn print_lines(&self, lines: &mut dyn Iterator<Item = Line>) -> io::Result<()> {
        self.print(lines)
    }

    /// Prints diagnostics to standard error.
    fn report(&self, report: &Report) {
        if !report.diagnostics().is_empty() {
            tell(&self.render(report));
        }
    }

    fn warn(&self, message: &str) {
        tell(&format!("warning: {message}\n"));
    }

    fn host(&self) -> Host {
        Host::process(Vec::new())
    }
}
