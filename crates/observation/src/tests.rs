use std::rc::Rc;

use super::*;

/// The texts of the first `limit` rows about parsing that `work` records.
fn watch(limit: usize, work: impl FnOnce()) -> Vec<String> {
    let texts = Rc::new(RefCell::new(Vec::new()));
    let seen = Rc::clone(&texts);
    let sink = move |row: Row| {
        seen.borrow_mut().push(row.text);
        match seen.borrow().len() < limit {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    };
    observe(Topic::Parse, sink, work);
    texts.take()
}

#[test]
fn a_row_is_made_only_while_it_is_wanted() {
    let made = Cell::new(0);
    let record = |topic| {
        Observer::of(topic).record(|| Row::new("step", made.replace(made.get() + 1).to_string()));
    };
    record(Topic::Parse);
    let texts = watch(2, || {
        record(Topic::Infer);
        (0..5).for_each(|_| record(Topic::Parse));
    });
    record(Topic::Parse);
    assert_eq!((texts.join(" "), made.get()), ("0 1".to_owned(), 2));
}

#[test]
fn the_watching_ends_even_if_the_work_unwinds() {
    let unwind = || std::panic::resume_unwind(Box::new(()));
    assert!(std::panic::catch_unwind(|| watch(1, unwind)).is_err());
    assert!(!is_observing());
}

#[test]
fn quoted_code_is_short_and_on_one_line() {
    assert_eq!(quote("a\t\u{1b}b\r\nc"), "`a \\u{1b}b…`");
    assert_eq!(quote(&"é".repeat(99)), format!("`{}…`", "é".repeat(32)));
}
