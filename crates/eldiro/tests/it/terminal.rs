//! The REPL through a real pseudo-terminal, read back from an emulated screen.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use vt100::Color;

use crate::support::{Folder, engines};

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const UP: &str = "\x1b[A";
const BACKSPACE: &str = "\x7f";
const CTRL_E: &str = "\x05";
const ROWS: u16 = 60;
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    fn open(folder: &Folder, args: &[&str], columns: u16, env: &[(&str, &str)]) -> Self {
        let size = PtySize {
            rows: ROWS,
            cols: columns,
            ..PtySize::default()
        };
        let pair = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_eldiro"));
        command.args(args);
        command.cwd(folder.path(""));
        command.env_clear();
        command.env("HOME", folder.path(""));
        command.env("TERM", "xterm-256color");
        env.iter()
            .for_each(|(name, value)| command.env(name, value));

        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(len @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..len].to_vec()).is_ok()
            {}
        });
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            keyboard: pair.master.take_writer().unwrap(),
            output,
            screen: vt100::Parser::new(ROWS, columns, 0),
            _master: pair.master,
        }
    }

    /// A REPL that prints values only, at its prompt.
    fn quiet(folder: &Folder) -> Self {
        let mut terminal = Self::open(folder, &["-q"], 80, &[]);
        terminal.press("", "→");
        terminal
    }

    /// Types the keys, and waits until the screen ends in the text.
    fn press(&mut self, keys: &str, ending: &str) -> &mut Self {
        self.press_until(keys, ending, |it| it.text().ends_with(ending))
    }

    fn press_until(&mut self, keys: &str, goal: &str, is_met: impl Fn(&Self) -> bool) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let deadline = Instant::now() + PATIENCE;
        while !is_met(self) {
            match self
                .output
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            {
                Ok(bytes) => self.screen.process(&bytes),
                Err(_) => panic!("the screen does not show {goal:?}:\n{}", self.text()),
            }
        }
        self
    }

    /// Types the keys, and waits until the cursor is at the end of a row with this text.
    fn press_to_row(&mut self, keys: &str, row: &str) -> &mut Self {
        self.press_until(keys, row, |it| {
            let (at, column) = it.screen.screen().cursor_position();
            let shown = it.text().lines().nth(at.into()) == Some(row);
            shown && usize::from(column) == row.chars().count()
        })
    }

    fn text(&self) -> String {
        let rows = self.screen.screen().rows(0, u16::MAX);
        let text: String = rows.map(|row| row.trim_end().to_owned() + "\n").collect();
        text.trim_end().to_owned()
    }

    /// A cell of the row that the cursor is on.
    fn cell(&self, column: u16) -> &vt100::Cell {
        let screen = self.screen.screen();
        screen.cell(screen.cursor_position().0, column).unwrap()
    }

    fn exit_code(&mut self) -> u32 {
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().unwrap();
        }
    }
}

#[test]
fn it_greets_and_ctrl_d_leaves_happily_even_after_an_error() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[], 80, &[]);
    terminal
        .press("", "Ctrl-D leaves.\n→")
        .press(":hide\r", "only\n→");
    terminal.press("oops\r1\r", "1: Int\n→").press(CTRL_D, "");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn trees_are_side_by_side_where_they_fit() {
    for (columns, headings) in [(40, 3), (60, 2), (160, 1)] {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &[], columns, &[]);
        let text = terminal
            .press("", "→")
            .press("5 + 2 * 100\r", "205: Int\n→")
            .text();
        assert_eq!(
            text.lines().filter(|line| line.contains("───")).count(),
            headings,
            "{text}"
        );
    }
}

#[test]
fn code_is_highlighted_and_brackets_are_matched() {
    let folder = Folder::new();
    let mut terminal = Terminal::quiet(&folder);
    terminal.press("let a = (\")\", (1))", "(1))");
    let (keyword, name, string) = (terminal.cell(2), terminal.cell(6), terminal.cell(12));
    assert_eq!(name.fgcolor(), Color::Default);
    assert!(keyword.fgcolor() != Color::Default && keyword.fgcolor() != string.fgcolor());
    let underlined: Vec<_> = (0..30)
        .filter(|&column| terminal.cell(column).underline())
        .collect();
    assert_eq!(underlined, [10, 19]);
}

#[test]
fn no_color_is_honoured() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, &[], 120, &[("NO_COLOR", "1")]);
    terminal.press("", "→").press("oops\r(2)\r", "2: Int\n→");
    let screen = terminal.screen.screen();
    for (row, column) in (0..ROWS).flat_map(|row| (0..120).map(move |column| (row, column))) {
        let cell = screen.cell(row, column).unwrap();
        assert!(cell.fgcolor() == Color::Default && !cell.bold() && !cell.underline());
    }
}

#[test]
fn open_brackets_continue_and_indent_the_input() {
    let folder = Folder::new();
    Terminal::quiet(&folder).press(
        "if true {\r[\r1,\r]\r} else { [] }\r",
        "→ if true {\n…     [\n…         1,\n…     ]\n… } else { [] }\n[1]: List<Int>\n→",
    );
}

#[test]
fn a_trailing_operator_is_answered_at_once_and_alt_enter_adds_a_line() {
    let folder = Folder::new();
    let mut terminal = Terminal::quiet(&folder);
    assert!(
        terminal
            .press("1 +\r2\r", "→ 2\n2: Int\n→")
            .text()
            .contains("error[")
    );
    terminal.press("1 +\x1b\r2\r", "→ 1 +\n… 2\n3: Int\n→");
}

#[test]
fn two_empty_lines_submit_an_open_input() {
    for env in [&[][..], &[("NO_COLOR", "1")]] {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &["-q"], 80, env);
        terminal.press("", "→").press("[1, (2]\r\r", "(2]\n…\n…");
        assert!(terminal.press("\r", "\n→").text().contains("error["));
        terminal.press(UP, "\n→ [1, (2]").press(CTRL_C, "\n→");
        terminal.press("[\r\r1\r\r]\r", "[1]: List<Int>\n→");
        terminal.press("\"\"\"a\r\r\rb\"\"\".lines().len()\r", "4: Int\n→");
    }
}

#[test]
fn backspace_at_a_continuation_prompt_joins_the_lines() {
    let folder = Folder::new();
    let keys = format!("(1\r{}2)\r", BACKSPACE.repeat(5));
    Terminal::quiet(&folder).press(&keys, "→ (12)\n12: Int\n→");
}

#[test]
fn an_input_taller_than_the_screen_can_be_edited() {
    // Some lines wrap, and one is just as wide as the screen.
    let line = |n: usize| format!("  + {n}{}\r", " ".repeat(n.saturating_sub(5)));
    let lines: String = (1..=80).map(line).collect();
    for env in [&[][..], &[("NO_COLOR", "1")]] {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &["-q"], 80, env);
        terminal
            .press("", "→")
            .press(&format!("\x1b[200~(1\r{lines}  )\x1b[201~"), "… )")
            .press_to_row(&format!("{}{CTRL_E}", UP.repeat(78)), "… + 3")
            .press_to_row(&format!("{}{CTRL_E}", UP.repeat(3)), "→ (1")
            .press_to_row("0000", "→ (10000")
            .press("\r", "… )\n13240: Int\n→");
    }
}

#[test]
fn a_paste_is_one_input() {
    let folder = Folder::new();
    let paste = "\x1b[200~let a = later()\rfn later() {\r    7\r}\ra\x1b[201~\r";
    Terminal::quiet(&folder).press(paste, "fn later() {\n    7\n}\na\n7: Int\n→");
}

#[test]
fn tab_completes() {
    let folder = Folder::new().with("scripts/hello.eld", "");
    let mut terminal = Terminal::quiet(&folder);
    terminal.press(
        "struct Pet { nickname: String } let hamster = Pet { nickname: \"\" }; 0\r",
        "0: Int\n→",
    );
    for (typed, completed) in [
        ("hams", "hamster"),
        ("whi", "while"),
        ("hamster.ni", "hamster.nickname"),
        (
            "print(hamster.nickname.to_up",
            "print(hamster.nickname.to_upper",
        ),
        (
            "[[1]].map(|row| row.sort_by_",
            "[[1]].map(|row| row.sort_by_key",
        ),
        ("List::fille", "List::filled"),
        ("use std::js", "use std::json"),
        (":byt", ":bytecode"),
        (":type hams", ":type hamster"),
        (":show cst,byt", ":show cst,bytecode"),
        (":load scripts/h", ":load scripts/hello.eld"),
    ] {
        terminal
            .press(&format!("{typed}\t"), &format!("→ {completed}"))
            .press("\x15", "\n→");
    }
}

#[test]
fn ctrl_c_clears_the_line_or_stops_a_loop_and_keeps_the_variables() {
    for engine in engines() {
        let folder = Folder::new();
        let mut terminal = Terminal::open(&folder, &["-q", "--engine", engine], 80, &[]);
        terminal
            .press("", "→")
            .press("let mut n = 0; 1\r", "1: Int\n→");
        terminal.press("junk", "junk").press(CTRL_C, "junk\n→");
        terminal.press("n = 5; print(\"spinning\"); loop {}\r", "\nspinning");
        assert!(terminal.press(CTRL_C, "\n→").text().contains("interrupted"));
        terminal.press("n\r", "5: Int\n→");
    }
}

#[test]
fn ctrl_c_stops_a_read_and_the_next_line_goes_to_the_repl() {
    let folder = Folder::new();
    let mut terminal = Terminal::quiet(&folder);
    terminal.press("print(6 * 7); std::io::read_line()\r", "\n42");
    assert!(terminal.press(CTRL_C, "\n→").text().contains("interrupted"));
    terminal.press("1 + 1\r", "2: Int\n→");
}

#[test]
fn ctrl_c_ends_a_script_that_spins_or_waits() {
    for script in [
        "print(1); loop {}",
        "use std::io; print(1); print(io::read_line())",
    ] {
        let folder = Folder::with_script(script);
        let mut terminal = Terminal::open(&folder, &["a.eld"], 80, &[]);
        terminal.press("", "1").press(CTRL_C, "");
        assert_eq!(terminal.exit_code(), 130);
    }
}

#[test]
fn two_repls_share_a_history_that_lasts_and_can_be_searched() {
    let folder = Folder::new();
    let (mut left, mut right) = (Terminal::quiet(&folder), Terminal::quiet(&folder));
    left.press("111\r", "111: Int\n→");
    right.press("[\r222\r]\r", "List<Int>\n→");
    left.press("333\r", "333: Int\n→");
    drop((left, right));

    let mut terminal = Terminal::quiet(&folder);
    terminal
        .press(UP, "→ 333")
        .press(UP, "→ [\n…     222\n… ]")
        .press(CTRL_C, "\n→");
    terminal.press(&format!("{CTRL_R}11\r"), "111: Int\n→");
}

#[test]
fn a_history_that_cannot_be_kept_is_only_a_warning() {
    let folder = Folder::new().with("not a folder", "");
    let home = folder.path("not a folder");
    let mut terminal = Terminal::open(&folder, &["-q"], 80, &[("HOME", home.to_str().unwrap())]);
    terminal
        .press("", "→")
        .press("1\r", "1: Int\n→")
        .press(UP, "→ 1");
    assert!(
        terminal
            .text()
            .starts_with("warning: the history will not be kept")
    );
}

#[test]
fn the_debugger_edits_lines_and_an_empty_one_repeats_a_step() {
    let folder = Folder::with_script("let a = 1\nlet b = 2\nprint(a + b)\n");
    let mut terminal = Terminal::open(&folder, &["debug", "a.eld"], 80, &[]);
    terminal
        .press("", "let a = 1\n(debug)")
        .press("next\r", "let b = 2\n(debug)")
        .press("\r", "print(a + b)\n(debug)")
        .press("loc\t\r", "b = 2: Int\n(debug)")
        .press(UP, "(debug) locals")
        .press(CTRL_C, "locals\n(debug)")
        .press(CTRL_D, "");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn ctrl_c_pauses_a_debugged_program_and_ends_an_evaluation() {
    let folder = Folder::with_script("let n = 5\nprint(n * 2)\nloop {}\n").with("in.txt", "");
    for args in [
        &["debug", "a.eld"][..],
        &["debug", "--stdin", "in.txt", "a.eld"],
    ] {
        let mut terminal = Terminal::open(&folder, args, 80, &[]);
        terminal
            .press("", "(debug)")
            .press("continue\r", "\n10")
            .press(CTRL_C, "(pause)\n3 | loop {}\n(debug)")
            .press("print { print(n * 3); loop {} }\r", "\n15")
            .press(CTRL_C, "\n(debug)")
            .press("print n\r", "5: Int\n(debug)");
    }
}

#[test]
fn the_repl_lends_its_editor_to_the_debugger() {
    let folder = Folder::new();
    Terminal::quiet(&folder)
        .press(":deb\tlet line = std::io::read_line()\r", "\n(debug)")
        .press("print 1 + 1\r", "2: Int\n(debug)")
        .press("quit\r", "quit\n→")
        .press(UP, "quit\n→ :debug let line = std::io::read_line()");
}

#[test]
fn a_debugged_program_reads_from_the_terminal() {
    let folder = Folder::with_script("print(42)\nlet line = std::io::read_line()\nprint(line)\n");
    Terminal::open(&folder, &["debug", "a.eld"], 80, &[])
        .press("", "(debug)")
        .press("next 2\r", "\n42")
        .press("hello\r", "3 | print(line)\n(debug)")
        .press("print line\r", "Some(\"hello\"): Option<String>\n(debug)");
}

#[test]
fn a_second_ctrl_c_interrupts_a_debugged_program_that_waits() {
    let folder = Folder::with_script("(print(42), std::io::read_line())");
    let mut terminal = Terminal::open(&folder, &["debug", "a.eld"], 80, &[]);
    terminal
        .press("", "(debug)")
        .press("continue\r", "\n42")
        .press(CTRL_C, "^C");
    // The system merges two signals that come before the first is handled.
    let deadline = Instant::now() + PATIENCE;
    while !terminal.text().ends_with("(debug)") {
        assert!(Instant::now() < deadline, "{}", terminal.text());
        terminal.press(CTRL_C, "");
        while let Ok(bytes) = terminal.output.recv_timeout(Duration::from_millis(200)) {
            terminal.screen.process(&bytes);
        }
    }
    terminal.press(CTRL_D, "");
    assert_eq!(terminal.exit_code(), 130);
}
