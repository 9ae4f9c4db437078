#![cfg(test)]

mod comments;
mod layout;
mod properties;
mod soundness;
mod wrapping;

use expect_test::Expect;

fn check(text: &str, expect: Expect) {
    expect.assert_eq(&soundness::format_soundly(text));
}
