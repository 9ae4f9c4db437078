//! The time from an edit to its diagnostics in `eldiro lsp`, beside a cold `eldiro check`.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::front_end::{ELDIRO, repeat};
use crate::measure::{Trial, race_trials};
use crate::{Bench, print_table, row};

/// Of ten lines each.
const FUNCTIONS: usize = 1_000;
const ROUNDS_PER_RUN: u32 = 10;

/// Each is typed at the end of a line, where it is an error, and is then removed. The line is given
/// by how far down the file its function is, in percent, and by its place among that function's ten.
const EDITS: [(&str, usize, usize, &str); 6] = [
    ("a wrong type in a function", 50, 1, " + true"),
    ("an open bracket in a function", 50, 1, " + ("),
    ("a top-level statement", 50, 9, "1 + true"),
    ("a new function", 50, 9, "fn f() -> Int { true }"),
    ("a new function at the top", 0, 9, "fn f() -> Int { true }"),
    ("a new struct with a method", 0, 9, NEW_STRUCT),
];
const NEW_STRUCT: &str = "struct S { x: Int }; impl S { fn f(self) -> Int { true } }";

pub(crate) fn report(bench: &Bench) -> Result<()> {
    let mut rows = Vec::new();
    for (shape, modules) in [("20 modules", 20), ("One file", 1)] {
        let folder = bench.scratch.join(format!("project{modules}"));
        let text = format!("pub {}", repeat(ELDIRO, FUNCTIONS / modules));
        write_project(&folder, modules, &text)?;
        let mut check = Command::new(&bench.eldiro);
        check.args(["check", "main.eld"]).current_dir(&folder);
        let mut check = [Trial::new(check, "")];
        let mut editor = Editor::open(bench, &folder.join("part0.eld"), &text)?;
        for (edit, percent, line, typed) in EDITS {
            let line = FUNCTIONS / modules * percent / 100 * 10 + line;
            let column = text.lines().nth(line).context("the file is short")?.len();
            let (mut cold, mut warm) = (Vec::new(), Vec::new());
            for _ in 0..bench.runs * ROUNDS_PER_RUN {
                cold.push(race_trials(&mut check, 1)?[0].seconds);
                let start = Instant::now();
                let broken = editor.replace(line, column..column, typed)?;
                let mended = editor.replace(line, column..column + typed.len(), "")?;
                warm.push(start.elapsed().as_secs_f64() / 2.0);
                ensure!(broken > 0 && mended == 0, "the diagnostics are wrong");
            }
            let (cold, warm) = (median(cold), median(warm));
            let figures = [cold * 1e3, warm * 1e3, warm / cold].map(|it| format!("{it:.2}"));
            rows.push(row(&format!("{shape}, {edit}"), figures));
        }
        editor.server.wait()?;
    }
    let header = ["10,000 lines", "Cold check, ms", "Edit, ms", "Ratio"];
    print_table("From an edit to its diagnostics", &header, &rows);
    Ok(())
}

fn write_project(folder: &Path, modules: usize, text: &str) -> Result<()> {
    fs::create_dir(folder)?;
    let mut main = String::new();
    for index in 0..modules {
        fs::write(folder.join(format!("part{index}.eld")), text)?;
        main += &format!("use part{index}\npart{index}::step_0(0, [])\n");
    }
    Ok(fs::write(folder.join("main.eld"), main)?)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A client with one file open.
struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    version: u32,
}

impl Editor {
    fn open(bench: &Bench, path: &Path, text: &str) -> Result<Self> {
        let mut command = Command::new(&bench.eldiro);
        command.arg("lsp").stdin(Stdio::piped());
        let mut server = command.stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(server.stdout.take().context("no output pipe")?);
        let uri = format!("file://{}", path.display());
        let document = json!({ "uri": uri, "languageId": "eldiro", "version": 0, "text": text });
        let mut editor = Self {
            server,
            output,
            uri,
            version: 0,
        };
        let params = json!({ "capabilities": {} });
        editor.send(Request::new(0.into(), "initialize".into(), params).into())?;
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }))?;
        Ok(editor)
    }

    fn replace(
        &mut self,
        line: usize,
        columns: std::ops::Range<usize>,
        text: &str,
    ) -> Result<usize> {
        self.version += 1;
        let [start, end] =
            [columns.start, columns.end].map(|it| json!({ "line": line, "character": it }));
        let params = json!({
            "textDocument": { "uri": self.uri, "version": self.version },
            "contentChanges": [{ "range": { "start": start, "end": end }, "text": text }],
        });
        self.tell("textDocument/didChange", params)
    }

    /// Waits for the diagnostics of the new version, and counts them.
    fn tell(&mut self, method: &str, params: Value) -> Result<usize> {
        self.send(Notification::new(method.into(), params).into())?;
        loop {
            let message = Message::read(&mut self.output)?.context("the server has ended")?;
            if let Message::Notification(Notification { params, .. }) = message
                && params["version"] == self.version
            {
                return Ok(params["diagnostics"].as_array().map_or(0, Vec::len));
            }
        }
    }

    fn send(&mut self, message: Message) -> Result<()> {
        Ok(message.write(self.server.stdin.as_mut().context("no input pipe")?)?)
    }
}
