mod arms;
mod extract;
mod fixes;
mod inline;
mod members;
mod properties;
mod rename;
mod signature;

use expect_test::Expect;
use ide::{Edit, Refusal, Workspace};

use crate::fixture::{Project, Selection};

type Outcome = Option<Result<Vec<Edit>, Refusal>>;

/// Snapshots a change. It must add no error, keep what a sound program prints, and do the same to a
/// file with a byte-order mark and CRLF.
#[track_caller]
fn check_change(
    fixture: &str,
    change: impl Fn(&mut Workspace, Selection) -> Outcome,
    expect: Expect,
) {
    let attempt = |mut old: Project| {
        let selection = old.take_selection();
        let outcome = change(&mut old.workspace(), selection);
        let new = outcome.map(|edits| edits.map(|edits| old.edited(&edits)));
        let shown = match &new {
            None => "not offered".to_owned(),
            Some(Err(refusal)) => format!("refused: {refusal}"),
            Some(Ok(new)) => new.changes_since(&old),
        };
        (shown, old, new)
    };
    let (shown, old, new) = attempt(Project::new(fixture));
    expect.assert_eq(&shown);
    if let Some(Ok(new)) = new {
        let errors = old.errors();
        assert!(new.errors().len() <= errors.len(), "{:?}", new.errors());
        if errors.is_empty() {
            assert_eq!(new.run(), old.run());
        }
    }
    if fixture.contains('\n') {
        let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let (other, ..) = attempt(Project::new(fixture).map_texts(windows));
        let has_bare_break = |line: &str| !line.ends_with("\r\n") && !line.starts_with("# file");
        assert!(
            !other
                .split_inclusive('\n')
                .filter(|it| it.ends_with('\n'))
                .any(has_bare_break)
        );
        assert_eq!(other.replace(['\r', '\u{FEFF}'], ""), shown);
    }
}

/// Takes the first action whose title starts with `title`.
#[track_caller]
fn check_action(title: &str, fixture: &str, expect: Expect) {
    let change = |workspace: &mut Workspace, Selection { path, range }| {
        let mut actions = workspace.actions(&path, range).into_iter();
        Some(actions.find(|it| it.title.starts_with(title))?.edits)
    };
    check_change(fixture, change, expect);
}
