//! Inlining, and the records that it frees.

use expect_test::expect;

use crate::check;

#[test]
fn a_small_function_is_inlined() {
    let source = "
        fn square(x: Int) -> Int { x * x }
        fn f(a: Int) -> Int { square(a) + 1 }";
    check(
        source,
        expect![[r#"
        fn f(a%0: Int) -> Int {
            %1 = call square(a%0)
            %2 = %1 + 1
            return %2
        }
        =>
        fn f(a%0: Int) -> Int {
            %1 = a%0 * a%0
            %2 = %1 + 1
            return %2
        }
    "#]],
    );
}

#[test]
fn a_closure_and_what_it_captures_disappear() {
    let source = "fn f(xs: List<Int>) -> Int { let mut seen = 0; xs.fold(0, |sum, x| { seen += 1; sum + x }) + seen }";
    check(
        source,
        expect![[r#"
            fn f(xs%0: Ref) -> Int {
                seen%1 = new Record(0)
                %2 = call List::fold<Int, Int>(xs%0, 0, &f::closure, seen%1)
                %3 = seen%1.0
                %4 = %2 + %3
                return %4
            }
            =>
            fn f(xs%0: Ref) -> Int {
                seen%1 = 0
                value%2 = 0
                %3 = 0
                %4 = len xs%0
                loop '0 vectorized {
                    if %3 >= %4 {
                        break '0
                    }
                    item%5 = xs%0[unchecked %3]
                    seen%1 = seen%1 + 1
                    value%2 = value%2 + item%5
                    %3 = %3 +% 1
                }
                %6 = value%2 + seen%1
                return %6
            }
        "#]],
    );
}

#[test]
fn recursion_is_unrolled_once() {
    let source = "fn f(n: Int) -> Int { if n < 2 { n } else { f(n - 1) + f(n - 2) } }";
    check(
        source,
        expect![[r#"
        fn f(n%0: Int) -> Int {
            if n%0 < 2 {
                %1 = n%0
            } else {
                %2 = n%0 - 1
                %3 = call f(%2)
                %4 = n%0 - 2
                %5 = call f(%4)
                %6 = %3 + %5
                %1 = %6
            }
            return %1
        }
        =>
        fn f(n%0: Int) -> Int {
            if n%0 < 2 {
                return n%0
            }
            %1 = n%0 -% 1
            if %1 < 2 {
                %2 = 1
            } else {
                %3 = %1 -% 1
                %4 = call f(%3)
                %5 = %1 -% 2
                %6 = call f(%5)
                %2 = %4 + %6
            }
            %7 = n%0 -% 2
            if %7 >= 2 {
                %8 = %7 -% 1
                %9 = call f(%8)
                %10 = %7 -% 2
                %11 = call f(%10)
                %7 = %9 + %11
            }
            %12 = %2 + %7
            return %12
        }
    "#]],
    );
}

#[test]
fn a_known_dyn_is_called_directly() {
    let source = "
        trait Sized { fn size(self) -> Int }
        struct Row { n: Int }
        impl Sized for Row { fn size(self) -> Int { self.n } }
        fn f(n: Int) -> Int { (Row { n } as dyn Sized).size() }";
    check(
        source,
        expect![[r#"
            fn f(n%0: Int) -> Int {
                %1 = new Row(n%0)
                %2 = call *&dyn Sized::size<Row>(%1)  # Sized::size
                return %2
            }
            =>
            fn f(n%0: Int) -> Int {
                return n%0
            }
        "#]],
    );
}
