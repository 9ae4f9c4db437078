//! `process::run`.

use std::io::{self, ErrorKind};
use std::process::Command;

use super::fs::to_path;
use crate::failure::abridged;
use crate::io::{Child, cannot};
use crate::string::as_strings;
use crate::{Arg, Capability, Cx, List, Map, Outcome, Stream};

/// No system takes more in its arguments and variables, and a copy of more might not fit.
const MAX_COMMAND_BYTES: usize = 16 << 20;

/// The parameters of `process::run`, in their order.
pub(super) struct Request<'a> {
    program: &'a str,
    args: List<'a>,
    input: &'a str,
    dir: &'a str,
    env: Map<'a>,
}

impl<'a> Arg<'a> for Request<'a> {
    const WORDS: usize = 5;

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: passed on from the caller, for each field in turn.
        unsafe {
            Self {
                program: Arg::take(cx),
                args: Arg::take(cx),
                input: Arg::take(cx),
                dir: Arg::take(cx),
                env: Arg::take(cx),
            }
        }
    }
}

/// Adds what the program writes to two lists of bytes, and gives its exit code.
pub(super) fn run(
    cx: &mut Cx<'_>,
    request: Request<'_>,
    stdout: List<'_>,
    stderr: List<'_>,
) -> Outcome<Result<i64, String>> {
    cx.require(Capability::Processes)?;
    if request.dir != "." {
        cx.require(Capability::Files)?;
    }
    // The child may read a file that the program has written, or write to the terminal.
    cx.flush()?;
    let child = (request.command(cx)).and_then(|mut command| Child::spawn(&mut command));
    let child = cx.retry_for_descriptors(child)?;
    cx.commit();
    let mut take = |cx: &mut Cx<'_>, stream, piece: &[u8]| match stream {
        Stream::Out => stdout.extend_from_bytes(cx, piece),
        Stream::Err => stderr.extend_from_bytes(cx, piece),
    };
    let code = match child {
        Ok(child) => child.finish(cx, request.input.as_bytes(), &mut take)?,
        Err(error) if error.kind() == ErrorKind::NotFound && request.program.contains(' ') => {
            let advice = "no shell is involved, so the arguments go in a list of their own";
            Err(io::Error::other(format!("{error}; {advice}")))
        }
        Err(error) => Err(error),
    };
    Ok(code.map_err(|error| cannot("run", request.program, error)))
}

impl Request<'_> {
    fn command(&self, cx: &Cx<'_>) -> io::Result<Command> {
        if cfg!(windows) && is_batch_file(self.program) {
            return Err(io::Error::other("only a shell can run a batch file"));
        }
        let mut command = Command::new(to_path(self.program)?);
        let mut room = MAX_COMMAND_BYTES;
        let mut count = |text: &str| {
            let left = room.checked_sub(text.len() + size_of::<&str>());
            room = left.ok_or(ErrorKind::ArgumentListTooLong)?;
            io::Result::Ok(())
        };
        // SAFETY: the library declares a list of strings.
        for arg in unsafe { as_strings(self.args.words(cx)) } {
            count(arg.as_str())?;
            command.arg(arg.as_str());
        }
        for entry in self.env.entries() {
            // SAFETY: the library declares a map from strings to strings.
            let texts = Vec::from_iter(unsafe { as_strings(entry) }.map(|it| it.as_str()));
            texts.iter().try_for_each(|text| count(text))?;
            command.env(variable_name(texts[0])?, texts[1]);
        }
        if self.dir != "." {
            command.current_dir(enterable(self.dir)?);
        }
        Ok(command)
    }
}

/// The system gives the same error for a missing folder as for a missing program, so this asks first.
fn enterable(dir: &str) -> io::Result<std::path::PathBuf> {
    // To look at its `.`, it must be a folder that we may enter.
    let inside = to_path(dir).map(|dir| dir.join("."));
    let inside = inside.and_then(|it| it.metadata().map(|_| it));
    inside.map_err(|error| io::Error::other(cannot("enter", dir, error)))
}

fn variable_name(name: &str) -> io::Result<&str> {
    if name.is_empty() || name.contains('=') {
        let cause = format!("`{}` cannot name a variable", abridged(name));
        return Err(io::Error::other(cause));
    }
    Ok(name)
}

/// Windows hands such a file to `cmd.exe`, which parses the arguments. It ignores dots and spaces at
/// the end of a name.
fn is_batch_file(program: &str) -> bool {
    let name = program.trim_end_matches(['.', ' ']);
    let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
    extension.eq_ignore_ascii_case("bat") || extension.eq_ignore_ascii_case("cmd")
}

#[cfg(test)]
mod tests {
    use super::is_batch_file;

    #[test]
    fn a_batch_file_is_known_however_it_is_spelled() {
        let programs = ["a.bat", "b.CMD", "c.Bat. .", "bat", "d.bat.exe", "e.cmd/f"];
        let batch_files = programs.into_iter().filter(|it| is_batch_file(it));
        assert_eq!(Vec::from_iter(batch_files), programs[..3]);
    }
}
