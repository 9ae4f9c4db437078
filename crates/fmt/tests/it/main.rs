#![cfg(test)]

mod comments;
mod layout;
mod properties;

use expect_test::Expect;

fn check(text: &str, expect: Expect) {
    expect.assert_eq(&properties::format_soundly(text));
}
