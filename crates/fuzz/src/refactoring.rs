//! A program that runs to its end still does after any refactoring, and prints the same.

#![no_main]

#[expect(dead_code)]
#[path = "../../ide/tests/it/fixture.rs"]
mod fixture;
#[expect(dead_code)]
#[path = "../../ide/tests/it/soundness.rs"]
mod soundness;

use std::path::Path;
use std::time::Duration;

use engine::Limits;
use fixture::{MAIN, Project};
use ide::ActionKind;
use libfuzzer_sys::Corpus;
use syntax::TextRange;

const RANDOM_SELECTIONS: usize = 8;

/// Many mutants loop or recurse for ever.
const BEFORE: Limits = Limits {
    memory: Some(16 << 20),
    time: Some(Duration::from_millis(20)),
    depth: 1000,
    ..Limits::DEFAULT
};

/// Inlining a value may repeat its work.
const AFTER: Limits = Limits {
    memory: Some(256 << 20),
    time: Some(Duration::from_secs(10)),
    depth: 100_000,
    ..Limits::DEFAULT
};

eldiro_fuzz::mutate_trees!();

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let project = Project(eldiro_fuzz::project_files(Path::new(MAIN), text));
    let (printed, has_ended) = project.run_within(BEFORE);
    if !has_ended || !eldiro_fuzz::is_repeatable(text) {
        return Corpus::Reject;
    }
    let mut workspace = project.workspace();
    for range in selections(&project.0[0].1) {
        let actions = workspace.actions(Path::new(MAIN), range).into_iter();
        let refactorings = actions.filter(|action| action.kind != ActionKind::Fix);
        for edits in refactorings.filter_map(|action| action.edits.ok()) {
            let changed = project.edited(&edits);
            let (printed_now, has_ended) = changed.run_within(AFTER);
            let changed = &changed.0[0].1;
            assert!(has_ended, "it fails:\n{text}\n--- became\n{changed}");
            assert_eq!(printed_now, printed, "\n{text}\n--- became\n{changed}");
        }
    }
    Corpus::Keep
});

/// Every variable, which may be inlined, and a few other places, as there are too many to try.
fn selections(text: &str) -> Vec<TextRange> {
    let mut rng = eldiro_fuzz::rng_for(text);
    let others = rng.choose_multiple(soundness::selections(text), RANDOM_SELECTIONS);
    let nodes = parser::parse(text).syntax().descendants();
    let variables = nodes.filter_map(|node| ast::VariableDef::cast(node)?.name());
    variables
        .map(|name| name.text_range())
        .chain(others)
        .collect()
}
