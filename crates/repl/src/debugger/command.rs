//! The table of the debugger's commands, from which parsing, `help` and completion all follow.

use views::{Line, Paint};

use super::{Result, refusal};
use crate::complete::is_word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Break,
    Breakpoints,
    Delete,
    Continue,
    Step,
    Next,
    Finish,
    StepInstruction,
    Print,
    Locals,
    Globals,
    Registers,
    More,
    Backtrace,
    Up,
    Down,
    Frame,
    List,
    Library,
    Help,
    Quit,
}

pub(super) struct Command {
    /// Its name and then, after spaces, those that it has in gdb and pdb.
    names: &'static str,
    pub(super) action: Action,
    /// What follows the name, as `help` shows it. It is in brackets if it may be left out.
    argument: &'static str,
    help: &'static str,
}

/// A command as it was typed.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub(super) command: &'static Command,
    pub(super) argument: &'a str,
}

const fn command(
    names: &'static str,
    action: Action,
    argument: &'static str,
    help: &'static str,
) -> Command {
    Command {
        names,
        action,
        argument,
        help,
    }
}

/// In the order of `help`. Where a prefix fits several names, the first wins.
#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    command("break",                Action::Break,           "[PLACE] [if COND]", "stop there, perhaps only if the condition holds"),
    command("breakpoints",          Action::Breakpoints,     "",         "list the breakpoints, as `break` alone does"),
    command("delete",               Action::Delete,          "[N…]",     "remove those breakpoints, or all"),
    command("continue run r",       Action::Continue,        "",         "run to the next breakpoint"),
    command("step",                 Action::Step,            "[N]",      "run to the next line, into any call"),
    command("next",                 Action::Next,            "[N]",      "run to the next line, over any call"),
    command("finish",               Action::Finish,          "",         "run until the function returns, and show the result"),
    command("stepi si",             Action::StepInstruction, "[N]",      "run one instruction, and show the registers"),
    command("print pp",             Action::Print,           "EXPR",     "the value of an expression in the frame"),
    command("locals args",          Action::Locals,          "",         "the frame's variables"),
    command("globals",              Action::Globals,         "",         "the top-level variables of its file"),
    command("registers",            Action::Registers,       "",         "its registers, and its next instruction"),
    command("more",                 Action::More,            "[N]",      "the next parts of the last value, or further frames"),
    command("backtrace bt where w", Action::Backtrace,       "[N]",      "the calls that are under way, innermost first"),
    command("up",                   Action::Up,              "[N]",      "select the frame of the caller"),
    command("down d",               Action::Down,            "[N]",      "select the frame that this one called"),
    command("frame f",              Action::Frame,           "[N]",      "select a frame by its number, or show the selected one"),
    command("list l",               Action::List,            "[PLACE]",  "the source around the stop or the place, and then on"),
    command("library",              Action::Library,         "[on|off]", "whether steps and frames include the library's code"),
    command("help ?",               Action::Help,            "",         "this list"),
    command("quit exit",            Action::Quit,            "",         "abandon the program, as Ctrl-D does"),
];

const NOTES: &str = "\
A place is a LINE, a FILE:LINE, a function such as `Circle::area`, or the name
of a test. Any command can be shortened, as to `b`, `c`, `s`, `n`, `p` or `l`;
`si` is `stepi` and `bt` is `backtrace`. At a terminal an empty line repeats a
step, `continue` or `list`, and Ctrl-C pauses the program.";

/// The start of the word that ends `before`, and the commands that could stand in its place.
pub(super) fn complete(before: &str) -> (usize, Vec<String>) {
    let word = before.trim_start();
    let names = COMMANDS.iter().map(Command::name);
    let names = names.filter(|name| name.starts_with(word));
    let names = names.map(|name| format!("{name} "));
    (before.len() - word.len(), names.collect())
}

pub(super) fn takes_place(name: &str) -> bool {
    find(name).is_some_and(|it| matches!(it.action, Action::Break | Action::List))
}

/// Gives `None` for an empty line or a comment.
pub(super) fn parse(text: &str) -> Result<Option<Call<'_>>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() || text.starts_with('#') {
        return Ok(None);
    }
    // The colon is a habit from the REPL, and gdb's `info locals` is our `locals`.
    let (name, argument) = match split_name(text.strip_prefix(':').unwrap_or(text)) {
        ("info" | "i", rest) if !rest.is_empty() => split_name(rest),
        other => other,
    };
    let command = find(name).ok_or_else(|| refusal(unknown(name, text)))?;
    let argument = match command.action {
        Action::Help => "",
        // Only the lexer knows whether a `#` in code starts a comment.
        Action::Print | Action::Break => argument,
        _ => argument.split('#').next().unwrap_or(argument).trim_end(),
    };
    let fits = match argument {
        "" => command.argument.is_empty() || command.argument.starts_with('['),
        _ => !command.argument.is_empty(),
    };
    if !fits {
        return Err(refusal(format!("write it as `{}`", command.usage())));
    }
    Ok(Some(Call { command, argument }))
}

/// The name ends with its word, so `print(x)` works as well as `print x`.
fn split_name(text: &str) -> (&str, &str) {
    let end = match text.starts_with(is_word) {
        true => text.find(|c| !is_word(c)),
        false => text.find(char::is_whitespace),
    };
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    (name, rest.trim_start())
}

fn find(name: &str) -> Option<&'static Command> {
    let exact = COMMANDS
        .iter()
        .find(|it| it.names.split(' ').any(|it| it == name));
    let is_shortened = |it: &&Command| !name.is_empty() && it.name().starts_with(name);
    exact.or_else(|| COMMANDS.iter().find(is_shortened))
}

fn unknown(name: &str, text: &str) -> String {
    let mut names = COMMANDS.iter().map(Command::name);
    match names.find(|it| strsim::osa_distance(it, name) == 1) {
        Some(near) => format!("there is no command `{name}`; did you mean `{near}`?"),
        None if !name.starts_with(is_word) => {
            format!("there is no command `{text}`; `help` lists them")
        }
        None => {
            format!("there is no command `{name}`; `help` lists them, and `print` shows a value")
        }
    }
}

pub(super) fn help() -> impl Iterator<Item = Line> {
    let commands = COMMANDS.iter().map(|command| {
        let usage = Line::new(Paint::Heading, command.usage());
        usage.padded(25).with(Paint::Plain, command.help)
    });
    commands
        .chain([Line::default()])
        .chain(NOTES.lines().map(Line::plain))
}

impl Command {
    fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    fn usage(&self) -> String {
        let usage = format!("{} {}", self.name(), self.argument);
        usage.trim_end().to_owned()
    }
}

impl Call<'_> {
    /// What an empty line after it does.
    pub(super) fn again(&self) -> Option<Call<'static>> {
        use Action::*;
        let repeats = matches!(
            self.command.action,
            Continue | Step | Next | Finish | StepInstruction | More | Up | Down | List
        );
        repeats.then_some(Call {
            command: self.command,
            argument: "",
        })
    }

    pub(super) fn number(&self) -> Result<Option<usize>> {
        let number = (!self.argument.is_empty()).then(|| self.argument.parse());
        number.transpose().map_err(|_| {
            let usage = self.command.usage();
            refusal(format!("write it as `{usage}`, where N is a number"))
        })
    }

    pub(super) fn count_or(&self, default: usize) -> Result<usize> {
        match self.number()? {
            Some(0) => Err(refusal("the count must be 1 or more")),
            count => Ok(count.unwrap_or(default)),
        }
    }
}
