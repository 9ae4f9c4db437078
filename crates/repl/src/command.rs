//! The table of `:commands`, from which parsing, `:help` and completion all follow.
//!
//! A new command needs a row in [`COMMANDS`], and an [`Action`] that `execute.rs` carries out.

use views::{Format, Line, Paint, Stage};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Help,
    Show,
    Hide,
    Stage(Stage),
    Steps,
    Why,
    #[cfg(feature = "spirv")]
    Spirv,
    Trace,
    Debug,
    Heap,
    Gc,
    Type,
    Doc,
    Env,
    Explain,
    Time,
    Load,
    Save,
    Reset,
    Quit,
}

/// What follows a command's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Argument {
    Nothing,
    Stages,
    Code,
    OptionalCode,
    /// The name of a pass, and then optional code.
    Pass,
    Name,
    OptionalName,
    Flags,
    File,
    DiagnosticCode,
}

pub(crate) struct Command {
    pub(crate) name: &'static str,
    pub(crate) action: Action,
    pub(crate) argument: Argument,
    help: &'static str,
}

/// A command as it was typed.
pub(crate) struct Call<'a> {
    pub(crate) command: &'static Command,
    /// Whether the name ends in `!`.
    pub(crate) is_forced: bool,
    pub(crate) argument: &'a str,
}

const fn command(
    name: &'static str,
    action: Action,
    argument: Argument,
    help: &'static str,
) -> Command {
    Command {
        name,
        action,
        argument,
        help,
    }
}

const fn stage(name: &'static str, stage: Stage, help: &'static str) -> Command {
    command(name, Action::Stage(stage), Argument::OptionalCode, help)
}

/// In the order of `:help`. Where a prefix fits several names, the first wins: `:t` is `:type` and
/// `:h` is `:help`. A new command must come after every older one that starts as it does.
#[rustfmt::skip]
pub(crate) const COMMANDS: &[Command] = &[
    command("help",    Action::Help,    Argument::Nothing, "this list"),
    command("show",    Action::Show,    Argument::Stages,  "print these stages for every input, or `all`"),
    command("hide",    Action::Hide,    Argument::Stages,  "stop printing them"),
    command("type",    Action::Type,    Argument::Code,    "the type of an expression, without running it"),
    command("doc",     Action::Doc,     Argument::Name,    "the signature and documentation of a name"),
    command("env",     Action::Env,     Argument::Nothing, "everything defined so far"),
    stage("tokens",    Stage::Tokens,   "the words and signs of the text"),
    stage("cst",       Stage::Cst,      "the concrete syntax tree, which holds every byte"),
    stage("ast",       Stage::Ast,      "the typed view of that tree"),
    stage("hir",       Stage::Hir,      "the tree with names resolved and less sugar"),
    stage("arena",     Stage::Arena,    "the nodes of that tree, in order of allocation"),
    stage("types",     Stage::Types,    "the types that inference found"),
    stage("typed",     Stage::Typed,    "the HIR with types and the chosen methods"),
    stage("mir",       Stage::Mir,      "code over machine words, optimised"),
    stage("bytecode",  Stage::Bytecode, "the instructions of the VM"),
    stage("cfg",       Stage::Cfg,      "the basic blocks of the bytecode, and their edges"),
    stage("clif",      Stage::Clif,     "the IR that the JIT hands to Cranelift"),
    stage("asm",       Stage::Asm,      "the machine code of the JIT"),
    #[cfg(feature = "spirv")]
    command("spirv",   Action::Spirv,   Argument::Name,    "a function as a compute shader; `--float32` may follow"),
    command("steps",   Action::Steps,   Argument::Pass,    "each step of parse, resolve, infer, match or optimize"),
    command("why",     Action::Why,     Argument::Name,    "the chain of places that gave it its type"),
    command("trace",   Action::Trace,   Argument::Code,    "run it, showing each instruction and its effect"),
    command("debug",   Action::Debug,   Argument::Code,    "run it in the debugger, whose `help` lists its commands"),
    command("time",    Action::Time,    Argument::Code,    "run it, and say how long that took"),
    command("heap",    Action::Heap,    Argument::OptionalName, "the objects that the variables lead to, or that one does"),
    command("gc",      Action::Gc,      Argument::Flags,   "collect garbage, and say what was marked and freed"),
    command("explain", Action::Explain, Argument::DiagnosticCode, "what an error means, and how to mend it"),
    command("load",    Action::Load,    Argument::File,    "run a file and keep what it defines"),
    command("save",    Action::Save,    Argument::File,    "write the inputs that succeeded as a script"),
    command("reset",   Action::Reset,   Argument::Nothing, "forget everything"),
    command("quit",    Action::Quit,    Argument::Nothing, "leave, as Ctrl-D does"),
];

const NOTES: &str = "\
A stage's command takes code, which it does not run, or the name of a function.
Alone, it prints the last input in full. `--function NAME`, `--lines 3-9`,
`--depth 2` and `--no-trivia` pick a part, and `--format` is json or dot.
From `:mir` on, `!` leaves the optimiser out, and `--skip-pass NAME` one pass.
`:steps!` and `:trace!` print all steps. Any command can be shortened: `:t 1`.

The last value is `it`. Tab completes, Ctrl-R searches the history, Alt-Enter
adds a line, and Ctrl-C clears the line or stops the code that is running.";

/// Finds the command that a name or the start of one stands for.
pub(crate) fn find(name: &str) -> Option<&'static Command> {
    let name = name.trim_end_matches('!');
    let name = match name {
        "" | "?" => "help",
        "exit" => "quit",
        _ => name,
    };
    let exact = COMMANDS.iter().find(|it| it.name == name);
    exact.or_else(|| COMMANDS.iter().find(|it| it.name.starts_with(name)))
}

/// Reads the text after the colon.
pub(crate) fn parse(text: &str) -> Result<Call<'_>> {
    let (name, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let command = find(name).ok_or_else(|| {
        let near = COMMANDS
            .iter()
            .find(|it| strsim::osa_distance(it.name, name) == 1);
        let hint = near.map(|it| format!("did you mean `:{}`?", it.name));
        let hint = hint.as_deref().unwrap_or("`:help` lists them");
        Error::Usage(format!("there is no command `:{name}`; {hint}"))
    })?;

    let argument = argument.trim();
    // A piped session may have comments on any line.
    let argument = match command.argument {
        Argument::Code | Argument::OptionalCode | Argument::Pass => argument,
        _ if argument.starts_with('#') => "",
        _ => argument.split(" #").next().unwrap_or(argument).trim_end(),
    };
    let fits = match command.argument {
        Argument::Nothing => argument.is_empty() || command.action == Action::Help,
        Argument::Stages | Argument::OptionalCode | Argument::OptionalName | Argument::Flags => {
            true
        }
        _ => !argument.is_empty(),
    };
    if !fits {
        return Err(Error::Usage(format!("write it as `{}`", command.usage())));
    }
    Ok(Call {
        command,
        is_forced: name.ends_with('!'),
        argument,
    })
}

/// Reads `cst, hir mir` or `all`.
pub(crate) fn parse_stages(text: &str) -> Result<Vec<Stage>> {
    let mut stages = Vec::new();
    for word in text.split([',', ' ', '\t']).filter(|word| !word.is_empty()) {
        if word == "all" {
            stages.extend(
                Stage::ALL
                    .iter()
                    .filter(|stage| stage.require_available(Format::Text).is_ok()),
            );
            continue;
        }
        let stage = Stage::named(word).ok_or_else(|| {
            let names = stage_names(&Stage::ALL);
            Error::Usage(format!("there is no stage `{word}`; they are {names}"))
        })?;
        stage
            .require_available(Format::Text)
            .map_err(Error::Usage)?;
        stages.push(stage);
    }
    Ok(stages)
}

pub(crate) fn stage_names<'a>(stages: impl IntoIterator<Item = &'a Stage>) -> String {
    Vec::from_iter(stages.into_iter().map(|stage| stage.name())).join(", ")
}

pub(crate) fn help() -> impl Iterator<Item = Line> {
    let commands = COMMANDS.iter().map(|command| {
        let usage = Line::new(Paint::Heading, command.usage());
        usage.padded(21).with(Paint::Plain, command.help)
    });
    commands
        .chain([Line::default()])
        .chain(NOTES.lines().map(Line::plain))
}

impl Command {
    fn usage(&self) -> String {
        let argument = match self.argument {
            Argument::Nothing | Argument::Flags => "",
            Argument::OptionalName => " [NAME]",
            Argument::Stages => " STAGES",
            Argument::Code => " CODE",
            Argument::OptionalCode => " [CODE]",
            Argument::Pass => " STAGE [CODE]",
            Argument::Name => " NAME",
            Argument::File => " FILE",
            Argument::DiagnosticCode => " E0301",
        };
        format!(":{}{argument}", self.name)
    }
}
