//! The examples in the README and under `docs/`.

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};

use crate::case::Case;
use crate::markdown::{Block, blocks};
use crate::{eldiro, files_under, transcript};

pub(crate) fn trials(root: &Path) -> Vec<Trial> {
    let mut pages = files_under(&root.join("docs"), "md");
    assert!(!pages.is_empty(), "`docs` has no pages");
    pages.push(root.join("README.md"));

    let mut trials = Vec::new();
    for page in pages {
        let mut latest_example = None;
        for block in blocks(&fs::read_to_string(&page).expect("a page can be read")) {
            let name = page.strip_prefix(root).unwrap_or(&page).display();
            let name = format!("{name}:{}", block.line);
            let page = page.clone();
            if block.info == "eldiro" {
                latest_example = Some(block.clone());
            }
            trials.push(match block.info.as_str() {
                "eldiro" => Trial::test(name, move || run(&block, "main.eld")),
                "eldiro,repl" => Trial::test(name, move || run(&block, "main.repl")),
                "eldiro,check" => Trial::test(name, move || exits(&block, "check", 0)),
                "eldiro,test" => Trial::test(name, move || exits(&block, "test", 0)),
                "eldiro,wrong" => Trial::test(name, move || exits(&block, "run", 1)),
                "repl" => Trial::test(name, move || transcript::check(&page, &block, None)),
                "debug" => {
                    let files = latest_example.clone();
                    Trial::test(name, move || {
                        transcript::check(&page, &block, files.as_ref())
                    })
                }
                _ => continue,
            });
        }
    }
    trials
}

fn run(block: &Block, name: &str) -> Result<(), Failed> {
    let (_folder, main) = block.save(name)?;
    let mut case = Case::read(&main)?;
    // An example need not show its output, but what it shows must be all of it.
    case.stdout.take_if(|stdout| stdout.is_empty());
    case.run()
}

fn exits(block: &Block, command: &str, code: i32) -> Result<(), Failed> {
    let (folder, main) = block.save("main.eld")?;
    let output = eldiro()
        .current_dir(&folder)
        .arg(command)
        .arg(main)
        .output()?;
    if output.status.code() != Some(code) {
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(format!("wanted exit code {code}, got {}\n{stderr}", output.status).into());
    }
    Ok(())
}
