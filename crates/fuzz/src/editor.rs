//! After an edit, the editor's answers are those of a fresh start, and no question panics.

#![no_main]

#[expect(dead_code)]
#[path = "../../ide/tests/it/fixture.rs"]
mod fixture;
#[expect(dead_code)]
#[path = "../../ide/tests/it/soundness.rs"]
mod soundness;

use std::path::{Path, PathBuf};

use eldiro_fuzz::project_files;
use fixture::{MAIN, Project};
use ide::Workspace;
use soundness::{ask_everything, everything};

eldiro_fuzz::mutate_trees!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut rng = eldiro_fuzz::rng_for(text);
    let earlier = eldiro_fuzz::graft(&mut rng, text, text).unwrap_or_default();
    let files = project_files(Path::new(MAIN), text);

    let [mut edited, mut fresh] = ["", ""].map(|text| Project::new(text).workspace());
    let earlier_files = project_files(Path::new(MAIN), &earlier);
    write(&mut edited, &earlier_files);
    edited.analysis(Path::new(MAIN));
    for (path, _) in &earlier_files {
        if files.iter().all(|(kept, _)| kept != path) {
            edited.set(path, None);
        }
    }
    let [after_edit, after_start] = [&mut edited, &mut fresh].map(|workspace| {
        write(workspace, &files);
        everything(workspace)
    });
    assert_eq!(after_edit, after_start, "from\n{earlier}\nto\n{text}");

    let main = &files[0].1;
    ask_everything(&mut edited, main, [rng.usize(..=main.len())]);
});

fn write(workspace: &mut Workspace, files: &[(PathBuf, String)]) {
    for (path, text) in files {
        workspace.set(path, Some(Ok(text.as_str().into())));
    }
}
