//! Named arguments and defaults.

use expect_test::expect;

use crate::{check_errors, check_rendered, check_types};

const PAD: &str = "fn pad(text: String, width: Int = 8, fill: Char = ' ') -> String { text }\n";

#[test]
fn a_value_takes_the_parameters_that_are_required_or_expected() {
    check_types(
        &format!(
            "{PAD}\
let least = pad
let most: fn(String, Int, Char) -> String = pad
let folded = [1].fold(\"\", pad)
fn apply(f, x) {{ f(x) }}
let applied = apply(pad, \"\")
let too_few: fn() -> String = pad
"
        ),
        expect![[r#"
            pad: fn(String, Int, Char) -> String
            pad.width: fn() -> Int
            pad.fill: fn() -> Char
            least: fn(String) -> String
            most: fn(String, Int, Char) -> String
            folded: String
            apply: fn<A, B>(fn(A) -> B, A) -> B
            applied: String
            too_few: fn() -> String
            7: E0301 expected `fn() -> String`, found `fn(String) -> String`
        "#]],
    );
}

#[test]
fn a_wrong_call_is_one_error() {
    check_errors(
        &format!(
            "{PAD}\
pad()
pad(\"\", 1, 'c', 4)
pad(\"\", 3, width: 3)
pad(width: 3)
pad(\"\", fill: 1)
print(Some(value: 1))
print((|x| x)(x: 1))
[1].map(change: |x| x.abs())
fn pair((a, b): (Int, Int), c: Int = true) {{}}
pair(a: 1)
"
        ),
        expect![[r#"
            2: E0307 `pad` takes 1 to 3 arguments, not 0
            3: E0307 `pad` takes 1 to 3 arguments, not 4
            4: E0325 the argument `width` is given twice
            5: E0307 this call of `pad` lacks `text`
            6: E0301 expected `Char`, found `Int`
            7: E0325 the fields of `Some` have no names
            8: E0325 a closure or a function value takes no named arguments
            9: E0325 `map` has no parameter `change`
            10: E0301 expected `Int`, found `Bool`
            11: E0325 `pair` has no parameter `a`
        "#]],
    );
}

#[test]
fn a_name_is_that_of_the_trait() {
    check_rendered(
        "
trait Span { fn size(self, from: Int = 0, until: Int = 10) -> Int }
impl Span for Int { fn size(self, start: Int, end: Int) -> Int { end - start } }
print(1.size(end: 2))
print(1.size(untli: 2))
print([1].iter().count(1, 2))
",
        expect![[r#"
            error[E0325]: `size` has no parameter `end`
             --> main.eld:3:14
              |
            1 | trait Span { fn size(self, from: Int = 0, until: Int = 10) -> Int }
              |                 ---- defined here
            2 | impl Span for Int { fn size(self, start: Int, end: Int) -> Int { end - start } }
            3 | print(1.size(end: 2))
              |              ^^^
              |
              = help: it has `from` and `until`

            error[E0325]: `size` has no parameter `untli`
             --> main.eld:4:14
              |
            1 | trait Span { fn size(self, from: Int = 0, until: Int = 10) -> Int }
              |                 ---- defined here
            ...
            4 | print(1.size(untli: 2))
              |              ^^^^^
              |
              = help: did you mean `until`?

            error[E0307]: `count` takes at most 1 argument, not 2
             --> main.eld:5:18
              |
            5 | print([1].iter().count(1, 2))
              |                  ^^^^^^^^^^^
              |
              = note: the signature is `fn count(self, test: fn(T) -> Bool = |_| true) -> Int`
        "#]],
    );
}

#[test]
fn a_missing_method_is_shown_without_its_defaults() {
    check_rendered(
        "trait Step { fn step(self, by: Int = 1) }\nimpl Step for Int {}",
        expect![[r#"
            error[E0407]: this `impl` of `Step` lacks `step`
             --> main.eld:2:1
              |
            2 | impl Step for Int {}
              | ^^^^^^^^^^^^^^^^^
              |
              = help: add `fn step(self, by: Int) { … }`
        "#]],
    );
}
