//! Records that live in locals.

use expect_test::expect;

use crate::check;

#[test]
fn a_struct_that_is_replaced_on_every_iteration() {
    let source = "
        struct V { x: Float }
        fn f(n: Int) -> Float { let mut v = V { x: 1.0 }; for _ in 0..n { v = V { x: v.x * 3.0 } }; v.x }";
    check(
        source,
        expect![[r#"
            fn f(n%0: Int) -> Float {
                %1 = new V(1.0)
                v%2 = %1
                index%3 = 0
                loop '0 {
                    %4 = index%3
                    if %4 < n%0 {
                        %5 = index%3
                        %6 = v%2
                        %7 = %6.x
                        %8 = %7 *. 3.0
                        %9 = new V(%8)
                        v%2 = %9
                        %10 = index%3
                        %11 = %10 + 1
                        index%3 = %11
                    } else {
                        break '0
                    }
                }
                %12 = v%2
                %13 = %12.x
                return %13
            }
            =>
            fn f(n%0: Int) -> Float {
                v%1 = 1.0
                index%2 = 0
                loop '0 in strips {
                    if index%2 >= n%0 {
                        break '0
                    }
                    v%1 = v%1 *. 3.0
                    index%2 = index%2 +% 1
                }
                return v%1
            }
        "#]],
    );
}

#[test]
fn an_optional_struct() {
    let source = "
        struct V { x: Int }
        fn f(n: Int) -> Int { let mut last = None; for x in 0..n { last = Some(V { x }) }; match last { Some(v) => v.x, None => -1 } }";
    check(
        source,
        expect![[r#"
            fn f(n%0: Int) -> Int {
                last%1 = null
                x%2 = 0
                loop '0 {
                    %3 = x%2
                    if %3 < n%0 {
                        %4 = x%2
                        %5 = new V(%4)
                        last%1 = %5
                        %6 = x%2
                        %7 = %6 + 1
                        x%2 = %7
                    } else {
                        break '0
                    }
                }
                v%8 = last%1
                block '1 {
                    %10 = v%8 != null
                    if %10 == 0 {  # Option::None
                        %11 = neg 1
                        %9 = %11
                        break '1
                    } else {
                        %12 = v%8.x
                        %9 = %12
                        break '1
                    }
                }
                return %9
            }
            =>
            fn f(n%0: Int) -> Int {
                last%1 = 0
                %2 = 0
                x%3 = 0
                loop '0 versioned {
                    if x%3 >= n%0 {
                        break '0
                    }
                    last%1 = x%3
                    %2 = 1
                    x%3 = x%3 +% 1
                }
                if %2 != 0 {
                    return last%1
                }
                return -1
            }
        "#]],
    );
}

#[test]
fn a_shared_struct_that_changes_stays() {
    let source = "
        struct V { x: Int }
        fn f(c: Bool) -> Int { let a = V { x: 1 }; let b = if c { a } else { V { x: 2 } }; b.x = 3; a.x }";
    check(
        source,
        expect![[r#"
            fn f(c%0: Int) -> Int {
                a%1 = new V(1)
                if c%0 != 0 {
                    b%2 = a%1
                } else {
                    %3 = new V(2)
                    b%2 = %3
                }
                b%2.x = 3
                %4 = a%1.x
                return %4
            }
            =>
            fn f(c%0: Int) -> Int {
                a%1 = new V(1)
                if c%0 != 0 {
                    b%2 = a%1
                } else {
                    b%2 = new V(2)
                }
                b%2.x = 3
                %3 = a%1.x
                return %3
            }
        "#]],
    );
}
