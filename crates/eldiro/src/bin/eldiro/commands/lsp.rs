//! `eldiro lsp`

use std::{env, io};

use diagnostics::TextRange;
use engine::stdio::Stdout;
use engine::{Options, Session, Stop};
use lsp::{Ending, Grain, Host, Subject};
use views::{Request, Stage};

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
        stages: Stage::ALL.map(served).into(),
    };
    match lsp::serve(io::stdin(), io::BufWriter::new(Stdout::default()), host)? {
        Ending::AfterShutdown => Ok(()),
        Ending::Abrupt => Err(Failure::Exit(1)),
    }
}

fn served(stage: Stage) -> lsp::Stage {
    lsp::Stage {
        name: stage.name(),
        description: stage.description(),
        grain: match stage {
            Stage::Tokens | Stage::Cst | Stage::Ast | Stage::Hir | Stage::Typed => Grain::Token,
            _ => Grain::Function,
        },
        show: Box::new(move |subject, focus| show(stage, subject, focus)),
    }
}

/// What `eldiro show` prints on standard output. The error is a message for the user.
fn show(
    stage: Stage,
    subject: Subject<'_>,
    focus: Option<TextRange>,
) -> std::result::Result<String, String> {
    let mut request = Request::default();
    request.selection.focus = focus;
    stage.require_available(request.format)?;
    let view = match subject {
        Subject::Entry(source, loader) => {
            let mut session = Session::new(Options::default(), engine::Host::default());
            let unit = session.add_file(source, loader);
            let view = unit.and_then(|unit| stage.view(&session, &unit, request));
            view.map_err(|stop| refusal(stage, stop))?
        }
        Subject::Library(db, module) => stage.view_of_module(db, module).ok_or_else(|| {
            let name = stage.name();
            format!("there is no `{name}` for a file of the library; `eldiro show {name} --all` has what a program uses of it")
        })?,
    };
    let lines = view.lines(request.selection, request.format);
    Ok(lines.map(|line| format!("{line}\n")).collect())
}

fn refusal(stage: Stage, stop: Stop) -> String {
    let mut message = format!("there is no `{}` for a program with errors", stage.name());
    if let Some(mut report) = stop.into_report() {
        report.retain(|_, diagnostic| diagnostic.is_error());
        message += &format!("\n\n{report}");
    }
    message
}
