//! The collector at full size. These run on the default engine, as a debug VM would take too long.

mod views;

use crate::support::Folder;

fn output(flags: &[&str], script: &str) -> String {
    let script = format!("struct Node {{ next: Option<Node> }}\n{script}");
    let outcome = Folder::with_script(script).run(&[&["run"], flags, &["a.eld"]].concat());
    outcome.stdout + &outcome.stderr
}

#[test]
fn ten_million_cycles_fit_in_a_small_heap() {
    // `latest` keeps the optimiser from removing the allocation.
    let script = "
        let latest = [Node { next: None }]
        for _ in 0..10_000_000 {
            let node = Node { next: None }
            node.next = Some(node)
            latest[0] = node
        }
        print(latest)";
    let printed = output(&["--max-memory", "2MiB"], script);
    assert_eq!(printed, "[Node { next: Some(...) }]\n");
}

#[test]
fn a_chain_of_five_million_survives() {
    // The lists are together larger than the limit, so the whole chain must be traced.
    let script = "
        let mut head = None
        for _ in 0..5_000_000 { head = Some(Node { next: head }) }
        for _ in 0..4 { assert_eq(List::filled(8_000_000, true).len(), 8_000_000) }
        let mut length = 0
        while let Some(node) = head { length += 1; head = node.next }
        print(length)";
    assert_eq!(output(&["--max-memory", "100MiB"], script), "5000000\n");
}
