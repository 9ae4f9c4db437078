//! Every code is explained, its wrong example raises it, and its right example is clean.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};

use crate::markdown::{Block, blocks};
use crate::{eldiro, entries, files_under};

pub(crate) fn trials(crates: &Path) -> Vec<Trial> {
    let crates = crates.to_owned();
    let mut trials = vec![Trial::test("explain/every-code", move || {
        every_code_is_explained(&crates)
    })];
    for explanation in diagnostics::explanations() {
        let name = format!("explain/{}", explanation.code);
        trials.push(Trial::test(name, move || {
            check(explanation.code, explanation.text)
        }));
    }
    trials
}

fn check(code: &str, text: &str) -> Result<(), Failed> {
    let blocks = blocks(text);
    // No script can cause these alone: they come from Ctrl-C, a full disk, a host or a bug.
    if blocks.is_empty() && (("E0610"..="E0615").contains(&code) || code.starts_with("E08")) {
        return Ok(());
    }
    for info in ["eldiro,wrong", "eldiro"] {
        if !blocks.iter().any(|block| block.info == info) {
            return Err(format!("there is no ```{info} block").into());
        }
    }
    for block in blocks.iter().filter(|it| it.info.starts_with("eldiro")) {
        let (succeeded, stderr) = run(block)?;
        if block.info == "eldiro,wrong" && !stderr.contains(&format!("[{code}]")) {
            return Err(format!("the wrong example does not raise {code}:\n{stderr}").into());
        }
        if block.info == "eldiro" && !(succeeded && stderr.is_empty()) {
            return Err(format!("the right example is not clean:\n{stderr}").into());
        }
    }
    Ok(())
}

/// An example that needs more than `eldiro run main.eld` gives its command in a first comment.
fn run(block: &Block) -> Result<(bool, String), Failed> {
    let (folder, _) = block.save("main.eld")?;
    let first_line = block.text.lines().next().unwrap_or_default();
    let args = first_line
        .strip_prefix("# eldiro ")
        .unwrap_or("run main.eld");
    let output = eldiro()
        .current_dir(&folder)
        .args(args.split(' '))
        .output()?;
    Ok((output.status.success(), String::from_utf8(output.stderr)?))
}

fn every_code_is_explained(crates: &Path) -> Result<(), Failed> {
    let mut explained = BTreeSet::new();
    if let Some(twice) = diagnostics::explanations().find(|it| !explained.insert(it.code)) {
        return Err(format!("{} is explained twice", twice.code).into());
    }

    let mut missing = BTreeSet::new();
    let sources = entries(crates).into_iter();
    for file in sources.flat_map(|it| files_under(&it.join("src"), "rs")) {
        let text = fs::read_to_string(file)?;
        for (letter, constructor) in [('E', "Error("), ('W', "Warning(")] {
            for rest in text.split(constructor).skip(1) {
                if let Some((number, _)) = rest.split_once(')')
                    && let Ok(number @ 100..) = number.parse::<u16>()
                {
                    missing.insert(format!("{letter}{number:04}"));
                }
            }
        }
    }
    assert!(!missing.is_empty(), "the compiler's sources are missing");
    missing.retain(|code| !explained.contains(code.as_str()));
    match missing.is_empty() {
        true => Ok(()),
        false => Err(format!("not explained: {missing:?}").into()),
    }
}
