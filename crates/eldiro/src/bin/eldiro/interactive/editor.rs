//! The REPL and the debugger on a terminal: line editing, history, highlighting and indentation.
//!
//! Rustyline reads the keys and draws the line. We bind Enter, Tab, Backspace and the closing
//! brackets, so that an input of several lines is edited as one text and indents itself.
//!
//! Rustyline has no continuation prompt and does not scroll, but it lets a highlighter choose what
//! is printed for the text. Ours draws the prompt over each line's margin, and leaves out the rows
//! that are off the screen.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal};
use std::mem;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use engine::cause;
use engine::debugger::Waker;
use repl::debugger::{Names, Prompt};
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
use super::viewport::{TAB_STOP, Viewport};
use crate::failure::{Failure, Result, complain, tell};
use crate::interrupt::{Then, pause_on_ctrl_c, stop_on_ctrl_c};
use crate::terminal::Terminal;

const PROMPT: &str = "→ ";
const DEBUGGER_PROMPT: &str = "(debug) ";
const CLEAR_ROW: &str = "\r\x1b[K";
const INDENT: &str = "    ";
const MAX_HISTORY: usize = 50_000;

pub(super) fn greet(terminal: Terminal) -> io::Result<()> {
    let title = concat!("Eldiro ", env!("CARGO_PKG_VERSION"));
    let hint = "  Try `1 + 2 * 3`. :help lists the commands, and Ctrl-D leaves.";
    terminal.print([Line::new(Paint::Heading, title).with(Paint::Faint, hint)])
}

/// Reads and answers inputs until the user leaves.
pub(super) fn converse(mut repl: Repl, terminal: Terminal) -> Result {
    stop_on_ctrl_c(repl.session(), Then::Continue);
    let mut lines = LineEditor::new(terminal)?;
    let mut history = open_history(&mut lines.editor);
    loop {
        // The helper has the REPL only while an input is typed, so `:debug` can use the editor.
        lines.helper().repl.replace(Some(repl));
        let text = lines.read(PROMPT).map_err(broken)?;
        repl = lines
            .helper()
            .repl
            .take()
            .expect("the helper keeps the REPL");
        let Some(text) = text else { return Ok(()) };

        // Each entry is saved at once and under a lock, so that two REPLs lose none.
        if !text.trim().is_empty()
            && lines.editor.add_history_entry(&text).map_err(broken)?
            && let Some(path) = &history
            && let Err(error) = lines.editor.append_history(path)
        {
            warn_of_history(&error.to_string());
            history = None;
        }

        match answer(&mut repl, &mut lines, terminal, &text, Then::Continue) {
            Ok(()) if repl.has_quit() => return Ok(()),
            Ok(()) | Err(Failure::Program | Failure::Interrupted) => {}
            Err(failure) => return Err(failure),
        }
    }
}

/// One editor reads both inputs and the debugger's commands, as it holds the keys typed ahead.
pub(super) struct LineEditor {
    editor: Editor<Helper, FileHistory>,
    /// That of the debugger's commands, which is apart from the REPL's and is not saved.
    command_history: FileHistory,
}

impl LineEditor {
    pub(super) fn new(terminal: Terminal) -> Result<Self> {
        Ok(Self {
            editor: new_editor(terminal).map_err(broken)?,
            command_history: FileHistory::new(),
        })
    }

    fn helper(&self) -> &Helper {
        self.editor.helper().expect("the helper is set")
    }

    /// Gives `None` for Ctrl-D.
    fn read(&mut self, prompt: &'static str) -> rustyline::Result<Option<String>> {
        self.helper().prompt.set(prompt);
        let painted = styled(&Line::new(Paint::Node, prompt), self.helper().has_color);
        let prompt = (prompt, painted);
        loop {
            match self.editor.readline(&prompt) {
                Ok(text) if is_given_up(&text) => return Ok(Some(text.trim_end().to_owned())),
                Ok(text) => return Ok(Some(text)),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    complain("the terminal sent text that is not UTF-8");
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Prompt for LineEditor {
    fn read_command(&mut self, names: Names) -> Option<String> {
        self.helper().names.replace(names);
        mem::swap(self.editor.history_mut(), &mut self.command_history);
        let text = self.read(DEBUGGER_PROMPT).and_then(|text| {
            if let Some(text) = &text {
                self.editor.add_history_entry(text)?;
            }
            Ok(text)
        });
        mem::swap(self.editor.history_mut(), &mut self.command_history);
        text.map_err(|error| complain(&unusable(&error))).ok()?
    }

    fn is_interactive(&self) -> bool {
        true
    }

    fn complain(&mut self, message: &str) {
        complain(message);
    }

    fn set_waker(&mut self, waker: Option<Waker>) {
        pause_on_ctrl_c(waker);
    }
}

fn broken(error: ReadlineError) -> Failure {
    Failure::Usage(unusable(&error))
}

fn unusable(error: &ReadlineError) -> String {
    format!("cannot use the terminal: {error}")
}

/// What rustyline asks for completions and colours. It holds the REPL, because rustyline owns it
/// and completing needs the session.
struct Helper {
    /// There is none while the debugger reads a command.
    repl: RefCell<Option<Repl>>,
    names: RefCell<Names>,
    prompt: Cell<&'static str>,
    rewriter: Rewriter,
    has_color: bool,
    /// It changes while the history is searched.
    prompt_width: Cell<usize>,
    /// The line is drawn a last time, with no brackets marked, when it is entered.
    is_final: Cell<bool>,
}

fn new_editor(terminal: Terminal) -> rustyline::Result<Editor<Helper, FileHistory>> {
    let config = Config::builder()
        .max_history_size(MAX_HISTORY)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .tab_stop(TAB_STOP)
        .behavior(
            match io::stdin().is_terminal() && io::stdout().is_terminal() {
                true => Behavior::Stdio,
                false => Behavior::PreferTerm,
            },
        )
        // Without it the highlighter is not asked, which has more to do than to colour.
        .color_mode(ColorMode::Forced);
    let mut editor = Editor::with_config(config.build())?;

    let rewriter = Rewriter::default();
    let mut bind = |key: KeyEvent, handler: Box<dyn ConditionalEventHandler>| {
        editor.bind_sequence(key, EventHandler::Conditional(handler));
    };
    let enter = |modifiers| KeyEvent(KeyCode::Enter, modifiers);
    bind(enter(Modifiers::NONE), Box::new(Enter::MayAccept));
    bind(KeyEvent::ctrl('J'), Box::new(Enter::MayAccept));
    bind(enter(Modifiers::ALT), Box::new(Enter::AddsLine));
    bind(KeyEvent(KeyCode::Tab, Modifiers::NONE), Box::new(Tab));
    let backspace = KeyEvent(KeyCode::Backspace, Modifiers::NONE);
    for key in [')'.into(), ']'.into(), '}'.into(), backspace] {
        bind(key, Box::new(rewriter.clone()));
    }
    editor.set_helper(Some(Helper {
        repl: RefCell::new(None),
        names: RefCell::default(),
        prompt: Cell::new(PROMPT),
        rewriter,
        has_color: terminal.has_color(),
        prompt_width: Cell::new(0),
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

fn styled(line: &Line, has_color: bool) -> String {
    match has_color {
        true => line.to_ansi(),
        false => line.to_string(),
    }
}

/// Whether Enter after this text makes a second empty line.
fn is_given_up(text: &str) -> bool {
    Draft::new(&format!("{text}\n")).is_given_up()
}

/// The space that a line starts with, after this text.
fn indentation(before: &str) -> String {
    match Draft::new(before) {
        draft if draft.is_in_string() => String::new(),
        draft => Draft::MARGIN.to_owned() + &INDENT.repeat(draft.open_brackets()),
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
        let goes_on = is_open && !(ctx.pos() == ctx.line().len() && is_given_up(ctx.line()));
        Some(match *self == Self::AddsLine || goes_on {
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

/// Unindents a line when a closing bracket is the first thing typed on it, and lets Backspace take
/// a line's margin together with the line break before it.
///
/// A key handler can only return one of rustyline's commands, and the only one that replaces text
/// and leaves the cursor after it is completion. So the handler stores the new start of the line
/// here and asks for a completion, which [`Helper::complete`] answers with the stored text.
#[derive(Clone, Default)]
struct Rewriter(Arc<Mutex<Option<(usize, String)>>>);

impl ConditionalEventHandler for Rewriter {
    fn handle(
        &self,
        event: &Event,
        _: RepeatCount,
        _: bool,
        ctx: &EventContext<'_>,
    ) -> Option<Cmd> {
        let before = &ctx.line()[..ctx.pos()];
        let start = blank_line_start(before).filter(|_| !Draft::new(before).is_in_string())?;
        *self.0.lock().ok()? = Some(match event.get(0)?.0 {
            KeyCode::Char(bracket) => {
                let indentation = indentation(&format!("{before}{bracket}"));
                (start, format!("{indentation}{bracket}"))
            }
            _ if before[start..] == *Draft::MARGIN => (start - 1, String::new()),
            _ => return None,
        });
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
        let (start, words) = match self.rewriter.0.lock().ok().and_then(|mut it| it.take()) {
            Some((start, text)) => (start, vec![text]),
            None => match &mut *self.repl.borrow_mut() {
                Some(repl) => repl.complete(&line[..pos]),
                None => self.names.borrow().complete(&line[..pos]),
            },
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
        let is_final = self.is_final.take();
        let input = highlight_input(text, (!is_final).then_some(pos));
        if is_final && pos == text.len() {
            return styled(&input, self.has_color).into();
        }
        let cursor = text[..pos].chars().count();
        let visible = Viewport::measure().scroll(&input, self.prompt_width.get(), cursor);
        // The prompt has been printed already, and belongs to the first row.
        let start = if visible.has_first_row { "" } else { CLEAR_ROW };
        format!("{start}{}", styled(&visible.text, self.has_color)).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(
        &'s self,
        prompt: &'p str,
        is_ours: bool,
    ) -> Cow<'b, str> {
        let plain = if is_ours { self.prompt.get() } else { prompt };
        self.prompt_width.set(Line::plain(plain.to_owned()).width());
        prompt.into()
    }

    /// Whether a key calls for drawing the input again.
    fn highlight_char(&self, text: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        self.has_color || text.contains('\n') || text.len() >= Viewport::measure().columns()
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}

impl rustyline::validate::Validator for Helper {}

impl rustyline::Helper for Helper {}
