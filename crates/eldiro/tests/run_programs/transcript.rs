//! Replays an exchange with the REPL or the debugger that a page shows.
//!
//! `UPDATE_EXPECT=1` rewrites the page.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs};

use libtest_mimic::Failed;
use repl::Draft;
use tempfile::TempDir;

use crate::eldiro;
use crate::markdown::Block;

const PROMPTS: [&str; 2] = ["→ ", "(debug) "];
/// About as many columns as a page shows without scrolling.
const WIDTH: &str = "100";

/// `files` is an example that is saved as `main.eld` first.
pub(crate) fn check(page: &Path, block: &Block, files: Option<&Block>) -> Result<(), Failed> {
    let mut lines = block.text.lines().peekable();
    let command = lines.next_if(|line| line.starts_with("$ eldiro"));
    let args: Vec<_> = command
        .iter()
        .flat_map(|it| it.split(' ').skip(2))
        .collect();

    let mut actual = command.map(|it| format!("{it}\n")).unwrap_or_default();
    let mut inputs = String::new();
    let greeting = replay(&args, files, "")?;
    let mut printed = greeting.len();
    actual += &greeting;
    while let Some((prompt, first)) = lines.find_map(split_prompt) {
        let mut input = format!("{first}\n");
        while Draft::new(&input).is_open()
            && let Some(line) = lines.next_if(|line| continues(&input, line))
        {
            input += &format!("{line}\n");
        }
        // A pipe shows no prompts, so each input's answer is what it adds to the output.
        inputs += &input;
        if Draft::new(&input).is_open() {
            inputs += "\n\n";
        }
        let output = replay(&args, files, &inputs)?;
        actual += &format!("{prompt}{input}{}", &output[printed..]);
        printed = output.len();
    }

    if actual == block.text {
        Ok(())
    } else if env::var_os("UPDATE_EXPECT").is_some() {
        static PAGES: Mutex<()> = Mutex::new(());
        let _lock = PAGES.lock()?;
        let [old, new] = [&block.text, &actual].map(|text| format!("```{}\n{text}```", block.info));
        Ok(fs::write(
            page,
            fs::read_to_string(page)?.replacen(&old, &new, 1),
        )?)
    } else {
        Err(format!("it now prints this, which UPDATE_EXPECT=1 accepts:\n{actual}").into())
    }
}

fn split_prompt(line: &str) -> Option<(&str, &str)> {
    let prompt = PROMPTS.into_iter().find(|it| line.starts_with(it))?;
    Some(line.split_at(prompt.len()))
}

/// Whether a line belongs to an open input, rather than to the answer to one that stays open.
fn continues(input: &str, line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', ')', ']', '}']) || Draft::new(input).is_in_string()
}

/// Standard output and standard error together, as a terminal shows them.
fn replay(args: &[&str], files: Option<&Block>, inputs: &str) -> Result<String, Failed> {
    let folder = match files {
        Some(example) => example.save("main.eld")?.0,
        None => TempDir::new()?,
    };
    let stdin = folder.path().join("inputs");
    fs::write(&stdin, inputs)?;
    let (mut reader, writer) = io::pipe()?;
    let mut child = eldiro()
        .args(["--width", WIDTH])
        .args(args)
        .current_dir(&folder)
        .stdin(fs::File::open(stdin)?)
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let mut output = String::new();
    reader.read_to_string(&mut output)?;
    child.wait()?;
    Ok(output)
}
