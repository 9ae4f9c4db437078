//! Appending to strings, and searching maps.

use expect_test::expect;
use optimizer::passes::{APPEND, IN_PLACE, LOOKUPS};

use crate::check_pass;

#[test]
fn the_pieces_of_an_added_text_are_appended_one_by_one() {
    let source = r#"fn f(s: String, n: Int, c: Char) -> String { s + f"<{n}{c}" }"#;
    check_pass(
        APPEND,
        source,
        expect![[r#"
        fn f(s%0: Ref, n%1: Int, c%2: Int) -> Ref {
            %3 = native Int::_text(n%1)
            %4 = native Char::_text(c%2)
            %5 = native concat("<", %3, %4)
            %6 = native concat(s%0, %5)
            return %6
        }
        =>
        fn f(s%0: Ref, n%1: Int, c%2: Int) -> Ref {
            %3 = native String::_append(s%0, null, "<")
            %4 = native String::_append_int(%3, %3, n%1)
            %5 = native String::_append_char(%4, %4, c%2)
            return %5
        }
    "#]],
    );
}

#[test]
fn a_short_text_with_numbers_is_one_call() {
    let source = r#"fn f(x: Int, y: Int) -> (String, String) { (f"{x}px", f"({x}, {y})") }"#;
    check_pass(
        APPEND,
        source,
        expect![[r#"
        fn f(x%0: Int, y%1: Int) -> (Ref, Ref) {
            %2 = native Int::_text(x%0)
            %3 = native concat(%2, "px")
            %4 = native Int::_text(x%0)
            %5 = native Int::_text(y%1)
            %6 = native concat("(", %4, ", ", %5, ")")
            return %3, %6
        }
        =>
        fn f(x%0: Int, y%1: Int) -> (Ref, Ref) {
            %2 = native String::_concat_int(null, x%0, "px")
            %3 = native String::_concat_ints("(", x%0, ", ", y%1)
            %4 = native String::_append(%3, null, ")")
            return %2, %4
        }
    "#]],
    );
}

#[test]
fn a_number_that_changes_before_it_is_appended_keeps_its_own_string() {
    let source = r#"
        fn f(s: String, mut n: Int) -> String {
            while n > 99 { n = n >> 2 }
            let before = n.to_string()
            while n > 9 { n = n >> 1 }
            s + before + n.to_string()
        }"#;
    check_pass(
        APPEND,
        source,
        expect![[r#"
        fn f(s%0: Ref, n%1: Int) -> Ref {
            loop '0 {
                if n%1 <= 99 {
                    break '0
                }
                n%1 = n%1 >> 2
            }
            before%2 = native Int::_text(n%1)
            loop '1 {
                if n%1 <= 9 {
                    break '1
                }
                n%1 = n%1 >> 1
            }
            %3 = native concat(s%0, before%2)
            %4 = native Int::_text(n%1)
            %5 = native concat(%3, %4)
            return %5
        }
        =>
        fn f(s%0: Ref, n%1: Int) -> Ref {
            loop '0 {
                if n%1 <= 99 {
                    break '0
                }
                n%1 = n%1 >> 2
            }
            before%2 = native Int::_text(n%1)
            loop '1 {
                if n%1 <= 9 {
                    break '1
                }
                n%1 = n%1 >> 1
            }
            %3 = native String::_append(s%0, null, before%2)
            %4 = native String::_append_int(%3, %3, n%1)
            return %4
        }
    "#]],
    );
}

#[test]
fn a_local_is_owned_until_it_is_read() {
    let source = r#"
        fn f(kept: List<String>) -> String {
            let mut s = ""
            while kept.len() < 9 {
                s += "x"
                if kept.is_empty() { kept.push(s) }
            }
            s
        }"#;
    check_pass(
        IN_PLACE,
        source,
        expect![[r#"
        fn f(kept%0: Ref) -> Ref {
            s%1 = ""
            loop '0 {
                %2 = len kept%0
                if %2 >= 9 {
                    break '0
                }
                s%1 = native String::_append(s%1, null, "x")
                if %2 == 0 {
                    push kept%0, s%1
                    barrier kept%0, s%1
                }
            }
            return s%1
        }
        =>
        fn f(kept%0: Ref) -> Ref {
            owned%1 = null
            s%2 = ""
            loop '0 {
                %3 = len kept%0
                if %3 >= 9 {
                    break '0
                }
                s%2 = native String::_append(s%2, owned%1, "x")
                owned%1 = s%2
                if %3 == 0 {
                    owned%1 = null
                    push kept%0, s%2
                    barrier kept%0, s%2
                }
            }
            return s%2
        }
    "#]],
    );
}

#[test]
fn a_field_is_owned_until_a_call_or_a_load_from_its_slot() {
    let source = r#"
        struct Printer { out: String }
        fn f(p: Printer, other: Printer, g: fn()) -> String {
            p.out += "a"
            p.out += "b"
            let seen = other.out
            p.out += "c"
            g()
            p.out += "d"
            seen
        }"#;
    check_pass(
        IN_PLACE,
        source,
        expect![[r#"
        fn f(p%0: Ref, other%1: Ref, g%2: Int, g%3: Ref) -> Ref {
            %4 = p%0.out
            %5 = native String::_append(%4, null, "a")
            p%0.out = %5
            barrier p%0, %5
            %6 = p%0.out
            %7 = native String::_append(%6, null, "b")
            p%0.out = %7
            barrier p%0, %7
            seen%8 = other%1.out
            %9 = p%0.out
            %10 = native String::_append(%9, null, "c")
            p%0.out = %10
            barrier p%0, %10
            call *g%2(g%3)
            %11 = p%0.out
            %12 = native String::_append(%11, null, "d")
            p%0.out = %12
            barrier p%0, %12
            return seen%8
        }
        =>
        fn f(p%0: Ref, other%1: Ref, g%2: Int, g%3: Ref) -> Ref {
            owned%4 = null
            %5 = p%0.out
            %6 = native String::_append(%5, owned%4, "a")
            p%0.out = %6
            barrier p%0, %6
            owned%4 = %6
            %7 = p%0.out
            %8 = native String::_append(%7, owned%4, "b")
            p%0.out = %8
            barrier p%0, %8
            owned%4 = null
            seen%9 = other%1.out
            %10 = p%0.out
            %11 = native String::_append(%10, owned%4, "c")
            p%0.out = %11
            barrier p%0, %11
            owned%4 = null
            call *g%2(g%3)
            %12 = p%0.out
            %13 = native String::_append(%12, owned%4, "d")
            p%0.out = %13
            barrier p%0, %13
            return seen%9
        }
    "#]],
    );
}

#[test]
fn a_field_never_shows_half_of_a_text() {
    let source = r#"
        struct Printer { out: String }
        fn f(p: Printer, n: Int) {
            p.out += "a"
            p.out += f"{n};"
        }"#;
    check_pass(
        IN_PLACE,
        source,
        expect![[r#"
        fn f(p%0: Ref, n%1: Int) {
            %2 = p%0.out
            %3 = native String::_append(%2, null, "a")
            p%0.out = %3
            barrier p%0, %3
            %4 = p%0.out
            %5 = native String::_append_int(%4, null, n%1)
            %6 = native String::_append(%5, null, ";")
            p%0.out = %6
            barrier p%0, %6
            return
        }
        =>
        fn f(p%0: Ref, n%1: Int) {
            owned%2 = null
            %3 = p%0.out
            %4 = native String::_append(%3, owned%2, "a")
            p%0.out = %4
            barrier p%0, %4
            %5 = p%0.out
            %6 = native String::_append_int(%5, null, n%1)
            %7 = native String::_append(%6, %6, ";")
            p%0.out = %7
            barrier p%0, %7
            return
        }
    "#]],
    );
}

#[test]
fn a_store_between_two_searches_matters_only_for_a_key_that_may_change() {
    let source = "
        fn f(by_number: Map<Int, Int>, by_list: Map<List<Int>, Int>, key: List<Int>) -> Bool {
            let had = by_number.contains_key(1) == by_list.contains_key(key)
            key.push(1)
            had == (by_number.contains_key(1) == by_list.contains_key(key))
        }";
    check_pass(
        LOOKUPS,
        source,
        expect![[r#"
        fn f(by_number%0: Ref, by_list%1: Ref, key%2: Ref) -> Int {
            %3 = native Map::_find(by_number%0, 1)
            %4 = %3 >= 0
            %5 = native Map::_find(by_list%1, key%2)
            %6 = %5 >= 0
            had%7 = %4 == %6
            push key%2, 1
            %8 = native Map::_find(by_number%0, 1)
            %9 = %8 >= 0
            %10 = native Map::_find(by_list%1, key%2)
            %11 = %10 >= 0
            %12 = %9 == %11
            %13 = had%7 == %12
            return %13
        }
        =>
        fn f(by_number%0: Ref, by_list%1: Ref, key%2: Ref) -> Int {
            %3 = native Map::_find(by_number%0, 1)
            %4 = %3 >= 0
            %5 = native Map::_find(by_list%1, key%2)
            %6 = %5 >= 0
            had%7 = %4 == %6
            push key%2, 1
            %8 = native Map::_find(by_list%1, key%2)
            %9 = %8 >= 0
            %10 = %4 == %9
            %11 = had%7 == %10
            return %11
        }
    "#]],
    );
}
