//! After an edit, the editor's answers are those of a fresh start, and no question panics.

#![no_main]

#[expect(dead_code)]
#[path = "../../ide/tests/it/fixture.rs"]
mod fixture;
#[expect(dead_code)]
#[path = "../../ide/tests/it/soundness.rs"]
mod soundness;

use std::path::Path;

use fixture::{MAIN, Project};
use soundness::{ask_everything, everything};

eldiro_fuzz::mutate_trees!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut rng = eldiro_fuzz::rng_for(text);
    let earlier = eldiro_fuzz::graft(&mut rng, text, text).unwrap_or_default();

    let [mut edited, mut fresh] = ["", ""].map(|text| Project::new(text).workspace());
    edited.set(Path::new(MAIN), Some(Ok(earlier.as_str().into())));
    edited.analysis(Path::new(MAIN));
    let [after_edit, after_start] = [&mut edited, &mut fresh].map(|workspace| {
        workspace.set(Path::new(MAIN), Some(Ok(text.into())));
        everything(workspace)
    });
    assert_eq!(after_edit, after_start, "from\n{earlier}\nto\n{text}");

    ask_everything(&mut edited, text, [rng.usize(..=text.len())]);
});
