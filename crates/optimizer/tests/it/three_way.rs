//! Comparisons whose result is a value.

use expect_test::expect;
use optimizer::passes;

use crate::check_pass;

#[test]
fn only_a_tie_is_a_branch() {
    check_pass(
        passes::THREE_WAY,
        "fn f(a: (Int, Float), b: (Int, Float)) -> Ordering { a.cmp(b) }",
        expect![[r#"
            fn f(a%0: Int, a%1: Float, b%2: Int, b%3: Float) -> Int {
                if a%0 < b%2 {
                    return 0  # Ordering::Less
                }
                if a%0 > b%2 {
                    return 2  # Ordering::Greater
                }
                if a%1 < b%3 {
                    return 0  # Ordering::Less
                }
                if a%1 > b%3 {
                    return 2  # Ordering::Greater
                }
                %4 = a%1 != a%1
                %5 = b%3 != b%3
                if %4 < %5 {
                    return 0  # Ordering::Less
                }
                if %4 > %5 {
                    return 2  # Ordering::Greater
                }
                return 1  # Ordering::Equal
            }
            =>
            fn f(a%0: Int, a%1: Float, b%2: Int, b%3: Float) -> Int {
                if a%0 != b%2 {
                    %4 = a%0 > b%2
                    %5 = %4 *% 2
                    return %5
                }
                %6 = a%1 < b%3
                %7 = a%1 > b%3
                %8 = %6 +% %7
                if %8 != 0 {
                    %9 = a%1 > b%3
                    %10 = %9 *% 2
                    return %10
                }
                %11 = a%1 != a%1
                %12 = b%3 != b%3
                if %11 != %12 {
                    %13 = %11 > %12
                    %14 = %13 *% 2
                    return %14
                }
                return 1  # Ordering::Equal
            }
        "#]],
    );
}

#[test]
fn a_test_of_the_result_is_one_comparison() {
    check_pass(
        passes::THREE_WAY,
        "fn f(a: Int, b: Int) -> Bool { a.cmp(b) == Greater }",
        expect![[r#"
            fn f(a%0: Int, b%1: Int) -> Int {
                if a%0 < b%1 {
                    return 0
                }
                if a%0 > b%1 {
                    return 1
                }
                return 0
            }
            =>
            fn f(a%0: Int, b%1: Int) -> Int {
                if a%0 != b%1 {
                    %2 = a%0 > b%1
                    return %2
                }
                return 0
            }
        "#]],
    );
}
