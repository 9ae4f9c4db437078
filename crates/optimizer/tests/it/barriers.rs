//! The write barriers that stay, and those that go.

use expect_test::expect;
use optimizer::passes::BARRIERS;

use crate::check_pass;

#[test]
fn a_new_list_needs_none_while_it_has_room() {
    let source = "fn f(a: String) -> List<String> { let xs = [a, a]; xs.push(a); xs }";
    check_pass(
        BARRIERS,
        source,
        expect![[r#"
        fn f(a%0: Ref) -> Ref {
            xs%1 = new List<Ref>
            push xs%1, a%0
            barrier xs%1, a%0
            push xs%1, a%0
            barrier xs%1, a%0
            push xs%1, a%0
            barrier xs%1, a%0
            return xs%1
        }
        =>
        fn f(a%0: Ref) -> Ref {
            xs%1 = new List<Ref>
            push xs%1, a%0
            push xs%1, a%0
            push xs%1, a%0
            barrier xs%1, a%0
            return xs%1
        }
    "#]],
    );
}

#[test]
fn an_allocation_makes_the_last_object_old() {
    let source = "
        struct Node { next: Option<Node> }
        fn f(old: Node, flag: Bool) -> Node {
            let first = Node { next: None }
            if flag { first.next = Some(old) }
            let second = Node { next: None }
            first.next = Some(second)
            second.next = Some(first)
            first
        }";
    check_pass(
        BARRIERS,
        source,
        expect![[r#"
        fn f(old%0: Ref, flag%1: Int) -> Ref {
            first%2 = new Node(null)
            if flag%1 != 0 {
                first%2.next = old%0
                barrier first%2, old%0
            }
            second%3 = new Node(null)
            first%2.next = second%3
            barrier first%2, second%3
            second%3.next = first%2
            barrier second%3, first%2
            return first%2
        }
        =>
        fn f(old%0: Ref, flag%1: Int) -> Ref {
            first%2 = new Node(null)
            if flag%1 != 0 {
                first%2.next = old%0
            }
            second%3 = new Node(null)
            first%2.next = second%3
            barrier first%2, second%3
            second%3.next = first%2
            return first%2
        }
    "#]],
    );
}

#[test]
fn a_barrier_is_repeated_only_after_a_safepoint() {
    let source = "
        struct Node { left: Option<Node>, right: Option<Node> }
        fn f(a: Node, b: Node) {
            a.left = Some(b)
            a.right = Some(b)
            b.left = Some(b)
            b.right = None
            print(1)
            a.left = Some(b)
        }";
    check_pass(
        BARRIERS,
        source,
        expect![[r#"
        fn f(a%0: Ref, b%1: Ref) {
            a%0.left = b%1
            barrier a%0, b%1
            a%0.right = b%1
            barrier a%0, b%1
            b%1.left = b%1
            barrier b%1, b%1
            b%1.right = null
            %2 = native Int::_text(1)
            native _print(%2)
            a%0.left = b%1
            barrier a%0, b%1
            return
        }
        =>
        fn f(a%0: Ref, b%1: Ref) {
            a%0.left = b%1
            barrier a%0, b%1
            a%0.right = b%1
            b%1.left = b%1
            b%1.right = null
            %2 = native Int::_text(1)
            native _print(%2)
            a%0.left = b%1
            barrier a%0, b%1
            return
        }
    "#]],
    );
}
