use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("", fixture, expect);
}

#[test]
fn from_each_stage() {
    check("let a = 1 $0// one", expect![]);
    check("let a = 1; $0a = 2; print(a)", expect![]);
    check("let total = 1; print($0totl)", expect![]);
    check("print(1.5 + $01)", expect![]);
    check("let _ = List::filled(2, $0[0])", expect![]);
    check(
        r"
use std::$0io
print(1)
",
        expect![],
    );
    check(
        r"
$0io::write(1)
print(1)
",
        expect![],
    );
}

#[test]
fn only_at_the_diagnostic() {
    check("$0let total = 1; print(totl + total)", expect![]);
}
