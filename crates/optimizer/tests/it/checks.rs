//! Checks that cannot fail.

use expect_test::expect;

use crate::check;

#[test]
fn a_counted_loop_over_a_list_has_none() {
    let source = "fn f(xs: List<Int>) { for i in 0..xs.len() { xs[i] = i } }";
    check(
        source,
        expect![[r#"
            fn f(xs%0: Ref) {
                i%1 = 0
                end%2 = len xs%0
                loop '0 {
                    %3 = i%1
                    if %3 < end%2 {
                        %4 = i%1
                        %5 = i%1
                        xs%0[%4] = %5
                        %6 = i%1
                        %7 = %6 + 1
                        i%1 = %7
                    } else {
                        break '0
                    }
                }
                return
            }
            =>
            fn f(xs%0: Ref) {
                i%1 = 0
                end%2 = len xs%0
                loop '0 vectorized {
                    if i%1 >= end%2 {
                        break '0
                    }
                    xs%0[unchecked i%1] = i%1
                    i%1 = i%1 +% 1
                }
                return
            }
        "#]],
    );
}

#[test]
fn a_loop_that_may_shrink_the_list_keeps_its_check() {
    let source = "fn f(xs: List<Int>) { for i in 0..xs.len() { xs[i] = 0; xs.clear() } }";
    check(
        source,
        expect![[r#"
        fn f(xs%0: Ref) {
            i%1 = 0
            end%2 = len xs%0
            loop '0 {
                %3 = i%1
                if %3 < end%2 {
                    %4 = i%1
                    xs%0[%4] = 0
                    call List::clear<Int>(xs%0)
                    %5 = i%1
                    %6 = %5 + 1
                    i%1 = %6
                } else {
                    break '0
                }
            }
            return
        }
        =>
        fn f(xs%0: Ref) {
            i%1 = 0
            end%2 = len xs%0
            loop '0 {
                if i%1 >= end%2 {
                    break '0
                }
                xs%0[i%1] = 0
                truncate xs%0, 0
                i%1 = i%1 +% 1
            }
            return
        }
    "#]],
    );
}

#[test]
fn a_neighbour_is_in_range_too() {
    let source = "fn f(xs: List<Int>) { for i in 1..xs.len() { xs[i - 1] = xs[i] } }";
    check(
        source,
        expect![[r#"
            fn f(xs%0: Ref) {
                i%1 = 1
                end%2 = len xs%0
                loop '0 {
                    %3 = i%1
                    if %3 < end%2 {
                        %4 = i%1
                        %5 = %4 - 1
                        %6 = i%1
                        %7 = xs%0[%6]
                        xs%0[%5] = %7
                        %8 = i%1
                        %9 = %8 + 1
                        i%1 = %9
                    } else {
                        break '0
                    }
                }
                return
            }
            =>
            fn f(xs%0: Ref) {
                i%1 = 1
                end%2 = len xs%0
                loop '0 vectorized {
                    if i%1 >= end%2 {
                        break '0
                    }
                    %3 = i%1 -% 1
                    %4 = xs%0[unchecked i%1]
                    xs%0[unchecked %3] = %4
                    i%1 = i%1 +% 1
                }
                return
            }
        "#]],
    );
}

#[test]
fn an_index_is_checked_once() {
    let source = "fn f(xs: List<Int>, i: Int) { xs[i] += 1 }";
    check(
        source,
        expect![[r#"
        fn f(xs%0: Ref, i%1: Int) {
            %2 = xs%0[i%1]
            %3 = %2 + 1
            xs%0[i%1] = %3
            return
        }
        =>
        fn f(xs%0: Ref, i%1: Int) {
            %2 = xs%0[i%1]
            %3 = %2 + 1
            xs%0[unchecked i%1] = %3
            return
        }
    "#]],
    );
}

#[test]
fn dividing_a_natural_number_is_shifting() {
    let source = "fn f(xs: List<Int>, n: Int) -> (Int, Int, Int, Bool) { (xs.len() / 2, xs.len() % 8, n / 2, n % 2 == 0) }";
    check(
        source,
        expect![[r#"
        fn f(xs%0: Ref, n%1: Int) -> (Int, Int, Int, Int) {
            %2 = len xs%0
            %3 = %2 / 2
            %4 = len xs%0
            %5 = rem %4, 8
            %6 = n%1 / 2
            %7 = rem n%1, 2
            %8 = %7 == 0
            return %3, %5, %6, %8
        }
        =>
        fn f(xs%0: Ref, n%1: Int) -> (Int, Int, Int, Int) {
            %2 = len xs%0
            %3 = %2 >> 1
            %4 = %2 & 7
            %5 = n%1 / 2
            %6 = n%1 & 1
            %7 = %6 == 0
            return %3, %4, %5, %7
        }
    "#]],
    );
}
