//! The REPL on a terminal: line editing, history, highlighting and indentation.
//!
//! Rustyline reads the keys and draws the line. We bind Enter, Tab and the closing brackets, so that
//! an input of several lines is edited as one text and indents itself.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fs::{self, OpenOptions};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use engine::cause;
use repl::{Draft, Repl, code_start, highlight_input};
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{
    Behavior, Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Editor,
    Event, EventContext, EventHandler, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use views::{Line, Paint};

use super::answer;
use crate::failure::{Failure, Result, tell};
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::terminal::Terminal;

const PROMPT: &str = "→ ";
/// Lines after the first have no prompt, so they start with as much space.
const MARGIN: &str = "  ";
const INDENT: &str = "    ";
const MAX_HISTORY: usize = 50_000;

pub(super) fn greet(terminal: Terminal) -> io::Result<()> {
    let title = concat!("Eldiro ", env!("CARGO_PKG_VERSION"));
    let hint = "  Try `1 + 2 * 3`. :help lists the commands, and Ctrl-D leaves.";
    terminal.print([Line::new(Paint::Heading, title).with(Paint::Faint, hint)])
}

/// Reads and answers inputs until the user leaves.
pub(super) fn converse(repl: Repl, terminal: Terminal) -> Result {
    stop_on_ctrl_c(repl.session(), Then::Continue);
    let broken = |error| Failure::Usage(format!("cannot use the terminal: {error}"));
    let mut editor = new_editor(repl, terminal).map_err(broken)?;
    let mut history = open_history(&mut editor);

    let prompt = (PROMPT, Line::new(Paint::Node, PROMPT).to_ansi());
    loop {
        let text = match editor.readline(&prompt) {
            Ok(text) => text,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                tell("error: the terminal sent text that is not UTF-8\n");
                continue;
            }
            Err(error) => return Err(broken(error)),
        };
        // Each entry is saved at once and under a lock, so that two REPLs lose none.
        if !text.trim().is_empty()
            && editor.add_history_entry(&text).map_err(broken)?
            && let Some(path) = &history
            && let Err(error) = editor.append_history(path)
        {
            warn_of_history(&error.to_string());
            history = None;
        }

        let repl = editor
            .helper_mut()
            .expect("the helper is set")
            .repl
            .get_mut();
        match answer(repl, terminal, &text, Then::Continue) {
            Ok(()) if repl.has_quit() => return Ok(()),
            Ok(()) | Err(Failure::Program | Failure::Interrupted) => {}
            Err(failure) => return Err(failure),
        }
    }
}

/// What rustyline asks for completions and colours. It owns the REPL, because rustyline owns it
/// and completing needs the session.
struct Helper {
    repl: RefCell<Repl>,
    closer: Closer,
    /// The line is drawn a last time, with no brackets marked, when it is entered.
    is_final: Cell<bool>,
}

fn new_editor(repl: Repl, terminal: Terminal) -> rustyline::Result<Editor<Helper, FileHistory>> {
    let config = Config::builder()
        .max_history_size(MAX_HISTORY)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .tab_stop(8)
        .behavior(match io::IsTerminal::is_terminal(&io::stdout()) {
            true => Behavior::Stdio,
            false => Behavior::PreferTerm,
        })
        .color_mode(match terminal.has_color() {
            true => ColorMode::Forced,
            false => ColorMode::Disabled,
        });
    let mut editor = Editor::with_config(config.build())?;

    let closer = Closer::default();
    let mut bind = |key: KeyEvent, handler: Box<dyn ConditionalEventHandler>| {
        editor.bind_sequence(key, EventHandler::Conditional(handler));
    };
    let enter = |modifiers| KeyEvent(KeyCode::Enter, modifiers);
    bind(enter(Modifiers::NONE), Box::new(Enter::MayAccept));
    bind(KeyEvent::ctrl('J'), Box::new(Enter::MayAccept));
    bind(enter(Modifiers::ALT), Box::new(Enter::AddsLine));
    bind(KeyEvent(KeyCode::Tab, Modifiers::NONE), Box::new(Tab));
    for bracket in [')', ']', '}'] {
        bind(KeyEvent::from(bracket), Box::new(closer.clone()));
    }
    editor.set_helper(Some(Helper {
        repl: RefCell::new(repl),
        closer,
        is_final: Cell::new(false),
    }));
    Ok(editor)
}

/// The file that holds the history, if there can be one.
fn open_history(editor: &mut Editor<Helper, FileHistory>) -> Option<PathBuf> {
    let folder = dirs::data_local_dir()?.join("eldiro");
    let path = folder.join("history");
    // Rustyline would create the file before locking it, and so could empty another REPL's.
    let created = fs::create_dir_all(&folder)
        .and_then(|()| OpenOptions::new().append(true).create(true).open(&path));
    let loaded = created.map_err(|error| cause(&error)).and_then(|_| {
        editor
            .load_history(&path)
            .map_err(|error| error.to_string())
    });
    let warn = |cause: &String| warn_of_history(&format!("`{}`: {cause}", path.display()));
    loaded.inspect_err(warn).ok().map(|()| path)
}

fn warn_of_history(cause: &str) {
    tell(&format!("warning: the history will not be kept: {cause}\n"));
}

/// The space that a line starts with, after this text.
fn indentation(before: &str) -> String {
    match Draft::new(before) {
        draft if draft.is_in_string() => String::new(),
        draft => MARGIN.to_owned() + &INDENT.repeat(draft.open_brackets()),
    }
}

/// The start of the cursor's line, if that is a later line with only space before the cursor.
fn blank_line_start(before: &str) -> Option<usize> {
    let start = before.rfind('\n')? + 1;
    before[start..].trim().is_empty().then_some(start)
}

#[derive(PartialEq)]
enum Enter {
    MayAccept,
    AddsLine,
}

impl ConditionalEventHandler for Enter {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, ctx: &EventContext<'_>) -> Option<Cmd> {
        let code = code_start(ctx.line()).map(|start| &ctx.line()[start..]);
        let is_open = code.is_some_and(|code| Draft::new(code).is_open());
        Some(match *self == Self::AddsLine || is_open {
            true => Cmd::Insert(1, format!("\n{}", indentation(&ctx.line()[..ctx.pos()]))),
            false => Cmd::AcceptLine,
        })
    }
}

/// Indents where there is nothing to complete.
struct Tab;

impl ConditionalEventHandler for Tab {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, ctx: &EventContext<'_>) -> Option<Cmd> {
        blank_line_start(&ctx.line()[..ctx.pos()]).map(|_| Cmd::Insert(1, INDENT.to_owned()))
    }
}

/// Unindents a line when a closing bracket is the first thing typed on it.
///
/// A key handler can only return one of rustyline's commands, and the only one that replaces text
/// and leaves the cursor after it is completion. So the handler stores the new start of the line
/// here and asks for a completion, which [`Helper::complete`] answers with the stored text.
#[derive(Clone, Default)]
struct Closer(Arc<Mutex<Option<(usize, String)>>>);

impl ConditionalEventHandler for Closer {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        ctx: &EventContext<'_>,
    ) -> Option<Cmd> {
        let &KeyEvent(KeyCode::Char(bracket), _) = event.get(0)? else {
            return None;
        };
        let before = &ctx.line()[..ctx.pos()];
        let start = blank_line_start(before).filter(|_| !Draft::new(before).is_in_string())?;
        let text = format!("{}{bracket}", indentation(&format!("{before}{bracket}")));
        *self.0.lock().ok()? = Some((start, text));
        Some(Cmd::Complete)
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        pos: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, words) = match self.closer.0.lock().ok().and_then(|mut it| it.take()) {
            Some((start, text)) => (start, vec![text]),
            None => self.repl.borrow_mut().complete(&line[..pos]),
        };
        let pair = |word: String| Pair {
            display: word.trim_end().to_owned(),
            replacement: word,
        };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, text: &'l str, pos: usize) -> Cow<'l, str> {
        let cursor = (!self.is_final.take()).then_some(pos);
        highlight_input(text, cursor).to_ansi().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        true
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl rustyline::validate::Validator for Helper {}

impl rustyline::Helper for Helper {}
