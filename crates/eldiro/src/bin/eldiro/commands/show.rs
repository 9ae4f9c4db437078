//! `eldiro show`, `eldiro steps` and `eldiro why`, which look at a file without running it.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use engine::{Detail, Host, Session, Unit};
use repl::Console;
use views::{Filter, Format, LineRange, Output, Pass, Request, Stage};

use super::{format_parser, report, stage_parser, stopped};
use crate::failure::{Failure, Result};
use crate::files;
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct ShowArgs {
    #[arg(value_parser = stage_parser())]
    stage: Stage,
    #[command(flatten)]
    part: Part,
    #[arg(long, value_parser = format_parser(true), default_value = "text")]
    format: Format,
    /// Leave out whitespace and comments
    #[arg(long)]
    no_trivia: bool,
    /// List the library's functions that the file reaches, too
    #[arg(long)]
    all: bool,
}

#[derive(clap::Args)]
pub(crate) struct StepsArgs {
    #[arg(value_parser = pass_parser(), value_name = "STAGE")]
    pass: Pass,
    #[command(flatten)]
    part: Part,
    #[arg(long, value_parser = format_parser(false), default_value = "text")]
    format: Format,
    /// Watch the optimiser on the library's functions that the file reaches, too
    #[arg(long)]
    all: bool,
}

#[derive(clap::Args)]
pub(crate) struct WhyArgs {
    #[command(flatten)]
    part: Part,
    /// A variable or a function; each one of that name is explained
    name: String,
    #[arg(long, value_parser = format_parser(false), default_value = "text")]
    format: Format,
}

#[derive(clap::Args)]
struct Part {
    /// The file, or `-` for standard input
    file: PathBuf,
    /// Only this function, as `area` or `Circle::area`
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Only these lines, as `7` or `3-9`
    #[arg(long, value_name = "RANGE")]
    lines: Option<LineRange>,
    /// Only so many levels below the outermost
    #[arg(long, value_name = "LEVELS")]
    depth: Option<usize>,
}

pub(super) fn show(args: ShowArgs, settings: &Settings, terminal: Terminal) -> Result {
    let (stage, format) = (args.stage, args.format);
    stage.require_available(format).map_err(Failure::Usage)?;
    let stopped = |stop| stopped(terminal, stop);

    let (source, mut loader) = files::read_with_host(&args.part.file)?;
    let mut session = settings.session(Vec::new());
    let unit = session.add_file(source, &mut loader).map_err(stopped)?;
    let mut request = args.part.request(&session, &unit, format, args.all)?;
    request.selection.hides_trivia = args.no_trivia;
    with_errors(stage, &unit, terminal, || {
        let view = stage.view(&session, &unit, request);
        Ok(terminal.print(view.map_err(stopped)?.lines(request.selection, format))?)
    })
}

pub(super) fn steps(args: StepsArgs, settings: &Settings, terminal: Terminal) -> Result {
    let pass = args.pass;
    (pass.require_available(&settings.options())).map_err(Failure::Usage)?;
    let stopped = |stop| stopped(terminal, stop);

    let (source, mut loader) = files::read_with_host(&args.part.file)?;
    let mut session = settings.session(Vec::new());
    let mut add = |session: &mut Session| session.add_file(source.clone(), &mut loader);
    let unit = add(&mut session).map_err(stopped)?;
    let request = args.part.request(&session, &unit, args.format, args.all)?;
    let output = Output {
        print: Box::new(move |lines| terminal.print(lines)),
        limit: None,
    };
    let file = unit.module().file();
    with_errors(pass.stage(), &unit, terminal, || {
        let traced = match pass {
            Pass::Optimize => views::trace_optimizer(&session, &unit, request, output),
            _ => pass.trace(&source.text, file..=file, request, output, || {
                add(&mut session).map(drop)
            }),
        };
        traced.map_err(stopped)
    })
}

pub(super) fn why(args: WhyArgs, settings: &Settings, terminal: Terminal) -> Result {
    let (source, mut loader) = files::read_with_host(&args.part.file)?;
    let mut session = Session::inspectable(settings.options(), Host::default());
    let unit = session.add_file(source, &mut loader);
    let unit = unit.map_err(|stop| stopped(terminal, stop))?;
    let request = args.part.request(&session, &unit, args.format, false)?;

    let (db, module, name) = (session.db(), unit.module(), &args.name);
    let defs = views::definitions_named(db, module, name, request.selection.focus);
    if defs.is_empty() {
        let message = format!("no variable or function there is called `{name}`");
        return Err(Failure::Usage(message));
    }
    with_errors(Stage::Types, &unit, terminal, || {
        Ok(terminal.print(views::why(db, module, &defs, request))?)
    })
}

/// Prints a stage along with the errors that concern it. If it needs valid code, they stop it.
fn with_errors(
    stage: Stage,
    unit: &Unit,
    terminal: Terminal,
    print: impl FnOnce() -> Result,
) -> Result {
    if stage.needs_valid_code() {
        report(terminal, unit)?;
        return print();
    }
    print()?;
    // A tree is not spoilt by what only a later stage finds.
    let mut report = unit.report().clone();
    report.retain(|_, diagnostic| stage.is_spoilt_by(diagnostic, unit.module().file()));
    terminal.report(&report);
    match report.has_errors() {
        true => Err(Failure::Program),
        false => Ok(()),
    }
}

impl Part {
    fn request(
        &self,
        session: &Session,
        unit: &Unit,
        format: Format,
        with_library: bool,
    ) -> Result<Request> {
        let filter = Filter {
            function: self.function.clone(),
            lines: self.lines,
            depth: self.depth,
            hides_trivia: false,
        };
        let root = session.db().hir.syntax(unit.module());
        Ok(Request {
            selection: filter.select(&root, None).map_err(Failure::Usage)?,
            format,
            detail: Detail {
                with_library,
                ..Detail::default()
            },
        })
    }
}

fn pass_parser() -> impl TypedValueParser<Value = Pass> {
    let values = Pass::ALL.map(|pass| PossibleValue::new(pass.name()).help(pass.description()));
    PossibleValuesParser::new(values).try_map(|name| Pass::named(&name).ok_or("no such stage"))
}
