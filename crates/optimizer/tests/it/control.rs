//! Jump threading, tidying and hoisting.

use expect_test::expect;

use crate::check;

#[test]
fn an_option_that_is_taken_apart_at_once() {
    let source = "
        fn half(n: Int) -> Option<Int> { if n < 0 { None } else { Some(n / 2) } }
        fn f(n: Int) -> Int { match half(n) { Some(h) => h + 1, None => 0 } }";
    check(
        source,
        expect![[r#"
            fn f(n%0: Int) -> Int {
                %1, h%2 = call half(n%0)
                block '0 {
                    if %1 == 0 {  # Option::None
                        %3 = 0
                        break '0
                    } else {
                        %4 = h%2 + 1
                        %3 = %4
                        break '0
                    }
                }
                return %3
            }
            =>
            fn f(n%0: Int) -> Int {
                if n%0 < 0 {
                    return 0
                }
                %1 = n%0 >> 1
                %2 = %1 +% 1
                return %2
            }
        "#]],
    );
}

#[test]
fn an_ordering_that_is_matched_at_once() {
    let source =
        "fn f(a: Int, b: Int) -> Int { match a.cmp(b) { Less => 10, Equal => 20, Greater => 30 } }";
    check(
        source,
        expect![[r#"
            fn f(a%0: Int, b%1: Int) -> Int {
                block '0 {
                    if a%0 < b%1 {
                        %2 = 0
                        break '0
                    }
                    if a%0 > b%1 {
                        %2 = 2
                        break '0
                    }
                    %2 = 1
                }
                block '1 {
                    switch %2 {
                        0 => {  # Ordering::Less
                            %3 = 10
                            break '1
                        }
                        1 => {  # Ordering::Equal
                            %3 = 20
                            break '1
                        }
                        _ => {  # Ordering::Greater
                            %3 = 30
                            break '1
                        }
                    }
                }
                return %3
            }
            =>
            fn f(a%0: Int, b%1: Int) -> Int {
                if a%0 < b%1 {
                    return 10
                }
                if a%0 > b%1 {
                    return 30
                }
                return 20
            }
        "#]],
    );
}

#[test]
fn an_iterator_is_a_loop() {
    let source = "
        struct Down { n: Int }
        impl Down { fn next(self) -> Option<Int> { if self.n <= 0 { return None }; self.n -= 1; Some(self.n) } }
        fn f(n: Int) -> Int { let mut bits = 0; for i in (Down { n }) { bits ^= i }; bits }";
    check(
        source,
        expect![[r#"
            fn f(n%0: Int) -> Int {
                bits%1 = 0
                %2 = new Down(n%0)
                loop '0 {
                    %3, i%4 = call Down::next(%2)
                    if %3 == 0 {  # Option::None
                        break '0
                    }
                    %5 = bits%1
                    %6 = %5 ^ i%4
                    bits%1 = %6
                }
                %7 = bits%1
                return %7
            }
            =>
            fn f(n%0: Int) -> Int {
                bits%1 = 0
                loop '0 in strips {
                    if n%0 <= 0 {
                        break '0
                    }
                    n%0 = n%0 -% 1
                    bits%1 = bits%1 ^ n%0
                }
                return bits%1
            }
        "#]],
    );
}

#[test]
fn lazy_operators_are_plain_branches() {
    let source = "fn f(a: Int, b: Int) -> Int { if a > 0 && (b > 0 || a == b) { 1 } else { 2 } }";
    check(
        source,
        expect![[r#"
        fn f(a%0: Int, b%1: Int) -> Int {
            block '0 {
                block '1 {
                    if a%0 > 0 {} else {
                        break '1
                    }
                    block '3 {
                        if b%1 > 0 {
                            break '3
                        }
                        if a%0 == b%1 {} else {
                            break '1
                        }
                    }
                    %2 = 1
                    break '0
                }
                %2 = 2
            }
            return %2
        }
        =>
        fn f(a%0: Int, b%1: Int) -> Int {
            if a%0 > 0 {
                if b%1 > 0 {
                    return 1
                }
                return 2
            }
            return 2
        }
    "#]],
    );
}

#[test]
fn a_load_leaves_the_loop_behind_its_test() {
    let source = "
        struct P { x: Float }
        fn f(p: P, k: Int, n: Int) -> Float { let mut s = 0.0; for _ in 0..n { s += k as Float * p.x }; s }";
    check(
        source,
        expect![[r#"
            fn f(p%0: Ref, k%1: Int, n%2: Int) -> Float {
                s%3 = 0.0
                index%4 = 0
                loop '0 {
                    %5 = index%4
                    if %5 < n%2 {
                        %6 = index%4
                        %7 = s%3
                        %8 = int_to_float k%1
                        %9 = p%0.x
                        %10 = %8 *. %9
                        %11 = %7 +. %10
                        s%3 = %11
                        %12 = index%4
                        %13 = %12 + 1
                        index%4 = %13
                    } else {
                        break '0
                    }
                }
                %14 = s%3
                return %14
            }
            =>
            fn f(p%0: Ref, k%1: Int, n%2: Int) -> Float {
                s%3 = 0.0
                index%4 = 0
                %5 = int_to_float k%1
                if index%4 < n%2 {
                    %6 = p%0.x
                    %7 = %5 *. %6
                    loop '0 in strips {
                        if index%4 >= n%2 {
                            break '0
                        }
                        s%3 = s%3 +. %7
                        index%4 = index%4 +% 1
                    }
                    return s%3
                }
                return s%3
            }
        "#]],
    );
}

#[test]
fn a_check_stays_behind_an_effect() {
    let source =
        "fn f(xs: List<Int>, k: Int, n: Int) { for i in 0..n { xs[0] = i; xs[1] = k * k } }";
    check(
        source,
        expect![[r#"
            fn f(xs%0: Ref, k%1: Int, n%2: Int) {
                i%3 = 0
                loop '0 {
                    %4 = i%3
                    if %4 < n%2 {
                        %5 = i%3
                        xs%0[0] = %5
                        %6 = k%1 * k%1
                        xs%0[1] = %6
                        %7 = i%3
                        %8 = %7 + 1
                        i%3 = %8
                    } else {
                        break '0
                    }
                }
                return
            }
            =>
            fn f(xs%0: Ref, k%1: Int, n%2: Int) {
                i%3 = 0
                loop '0 versioned {
                    if i%3 >= n%2 {
                        break '0
                    }
                    xs%0[0] = i%3
                    %4 = k%1 * k%1
                    xs%0[1] = %4
                    i%3 = i%3 +% 1
                }
                return
            }
        "#]],
    );
}
