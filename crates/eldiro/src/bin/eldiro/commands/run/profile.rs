//! `eldiro run --profile`

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use engine::{Profile, Session, Stop, Unit, cause};
use inferno::flamegraph;
use repl::Console;
use views::running::{folded_stacks, profile_lines};

use crate::commands::stopped;
use crate::failure::{Failure, Result, complain, tell, tell_without_waiting};
use crate::files::real_path;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Flag {
    /// Print where the time goes on standard error; with a file, also draw a flame graph there
    // Without the `=`, the script that follows would be taken for the picture.
    #[arg(long, value_name = "FILE.svg", require_equals = true, value_hint = clap::ValueHint::FilePath)]
    profile: Option<Option<PathBuf>>,
}

impl Flag {
    pub(super) fn is_wanted(&self) -> bool {
        self.profile.is_some()
    }

    /// Refuses a call that is wrong, before anything is read.
    pub(super) fn check(&self, script: &Path) -> Result {
        let message = match &self.profile {
            Some(None) if has_extension(script, "svg") => {
                let picture = script.display();
                format!(
                    "`{picture}` is no script; to draw a flame graph there, write `--profile={picture}`"
                )
            }
            Some(Some(picture)) if !has_extension(picture, "svg") => {
                let picture = picture.display();
                format!(
                    "the flame graph needs a file whose name ends in `.svg`, and not `{picture}`"
                )
            }
            _ => return Ok(()),
        };
        Err(Failure::Usage(message))
    }

    pub(super) fn run(&self, session: Session, unit: &Unit, terminal: Terminal) -> Result {
        let (hir, file) = (session.db().hir, unit.module().file());
        let title = hir.file_name(file).replace(char::is_control, " ");
        let picture = self.profile.as_ref().and_then(Option::as_deref);
        if let Some(picture) = picture {
            let checked = check_writable(picture, hir.file_text(file));
            checked.map_err(|error| Failure::Usage(cannot_write(picture, &error)))?;
        }

        let (outcome, profile) = session.profile_program(unit);
        let is_cut_short = |stop: &Stop| stop.is_timeout() || matches!(stop, Stop::Interrupted(_));
        let tell = match outcome.as_ref().is_err_and(is_cut_short) {
            true => tell_without_waiting,
            false => tell,
        };
        let outcome = outcome.map_err(|stop| stopped(terminal, stop));
        let Some(profile) = profile else {
            return outcome;
        };
        tell(&terminal.render_lines(&profile_lines(&profile, terminal.width())));
        if let Some(picture) = picture
            && let Err(error) = draw(&profile, title, picture)
        {
            complain(&cannot_write(picture, &error));
            return outcome.and(Err(Failure::Files));
        }
        outcome
    }
}

/// Tries the picture's file before the run, which may be long. Links may have given its name to a script.
fn check_writable(picture: &Path, script: &str) -> io::Result<()> {
    let metadata = match File::create_new(picture).map(drop) {
        Ok(()) => return fs::remove_file(picture),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => fs::metadata(picture)?,
        Err(error) => return Err(error),
    };
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let has_script =
        !script.is_empty() && fs::read(picture).is_ok_and(|it| it == script.as_bytes());
    if has_script || has_extension(&real_path(picture), "eld") {
        return Err(io::Error::other("it is a script"));
    }
    File::options().append(true).open(picture)?;
    Ok(())
}

fn draw(profile: &Profile, title: String, picture: &Path) -> io::Result<()> {
    let mut options = flamegraph::Options::default();
    options.title = title;
    options.count_name = "µs".to_owned();
    options.deterministic = true;
    options.text_truncate_direction = flamegraph::TextTruncateDirection::Right;
    let (stacks, mut svg) = (folded_stacks(profile), Vec::new());
    flamegraph::from_lines(&mut options, stacks.iter().map(String::as_str), &mut svg)?;
    fs::write(picture, svg)
}

fn cannot_write(picture: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {}", picture.display(), cause(error))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case(extension))
}
