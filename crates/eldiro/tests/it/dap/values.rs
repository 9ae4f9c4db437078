//! Scopes, the parts of values, and expressions.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, show_variables, text};

const NODES: &str = r#"struct Node { name: String, next: Option<Node> }
let limit: Int = 3
fn visit(mut node: Node, ages: Map<String, Int>, mut log: List<Int>) {
    node.next = Some(node)
    print((node.name, ages, log, limit))
}
visit(Node { name: "a", next: None }, ["Ann": 30], [1])
"#;

#[test]
fn locals_come_first() {
    let mut client = Client::stopped_at(NODES, 5);
    let names = Vec::from_iter(client.scopes(0).iter().map(|it| text(&it["name"])));
    assert_eq!(names, ["Locals", "Globals", "Registers"]);
    expect![[r#"
        node: Node = Node { name: "a", next: Some(...) }
        ages: Map<String, Int> = ["Ann": 30]
        log: List<Int> = [1]
    "#]]
    .assert_eq(&client.scope(0, "Locals"));
    expect![[r#"
        limit: Int = 3
    "#]]
    .assert_eq(&client.scope(0, "Globals"));
}

#[test]
fn a_cycle_opens_as_far_as_it_is_asked() {
    let mut client = Client::stopped_at(NODES, 5);
    let (mut value, mut path) = (client.evaluate("node"), Vec::new());
    for _ in 0..4 {
        value = client.children(&value, json!({})).pop().unwrap();
        path.push(value.clone());
    }
    expect![[r#"
        next: Option<Node> = Some(Node { name: "a", next: Some(...) })
        0: Node = Node { name: "a", next: Some(...) }
        next: Option<Node> = Some(Node { name: "a", next: Some(...) })
        0: Node = Node { name: "a", next: Some(...) }
    "#]]
    .assert_eq(&show_variables(&path));
}

#[test]
fn a_huge_list_comes_in_pages() {
    let mut client = Client::stopped_at("let xs = List::filled(1_000_000, 7)\nprint(xs.len())", 2);
    let list = client.evaluate("xs");
    assert_eq!(list["indexedVariables"], 1_000_000);
    let end = json!({ "filter": "indexed", "start": 999_998, "count": 100 });
    expect![[r#"
        [999998]: Int = 7
        [999999]: Int = 7
    "#]]
    .assert_eq(&show_variables(&client.children(&list, end)));
    for nothing in [
        json!({ "filter": "named" }),
        json!({ "start": u64::MAX, "count": 1 }),
    ] {
        assert!(client.children(&list, nothing).is_empty());
    }

    let first_page = client.children(&list, json!({}));
    assert_eq!(first_page.len(), 10_001);
    let rest = &first_page[10_000];
    assert_eq!(rest["value"], "990000 more");
    expect![[r#"
        [10000]: Int = 7
    "#]]
    .assert_eq(&show_variables(
        &client.children(rest, json!({ "count": 1 })),
    ));
}

#[test]
fn fields_are_named_and_not_indexed() {
    let mut client = Client::stopped_at(NODES, 4);
    let node = client.evaluate("node");
    assert_eq!(node["namedVariables"], 2);
    assert!(
        client
            .children(&node, json!({ "filter": "indexed" }))
            .is_empty()
    );
    let second = client.children(&node, json!({ "filter": "named", "start": 1, "count": 0 }));
    expect![[r#"
        next: Option<Node> = None
    "#]]
    .assert_eq(&show_variables(&second));
    assert_eq!(second[0]["variablesReference"], 0);
}

#[test]
fn a_reference_of_an_earlier_stop_is_refused() {
    let mut client = Client::stopped_at(NODES, 4);
    let (frame, node) = (client.frame_id(0), client.evaluate("node"));
    client.check(
        "next",
        expect![[r#"
            step at a.eld:5 in visit
        "#]],
    );
    client.scope(0, "Locals");
    let reference = &node["variablesReference"];
    let refusals = [
        client.refusal("scopes", json!({ "frameId": frame })),
        client.refusal("evaluate", json!({ "frameId": frame, "expression": "1" })),
        client.refusal("variables", json!({ "variablesReference": reference })),
    ];
    expect![[r#"
        there is no frame 1 at this stop
        there is no frame 1 at this stop
        there is no reference 2 at this stop"#]]
    .assert_eq(&refusals.join("\n"));
}

/// The result or the error of each expression, in the innermost frame.
fn evaluate(client: &mut Client, context: &str, expressions: &[&str]) -> String {
    let frame = client.frame_id(0);
    let evaluate = |expression: &&str| {
        let arguments = json!({ "expression": expression, "frameId": frame, "context": context });
        let response = client.response("evaluate", arguments);
        let answer = response
            .get("message")
            .unwrap_or(&response["body"]["result"]);
        format!("{expression} → {}\n", client.show(answer))
    };
    expressions.iter().map(evaluate).collect()
}

#[test]
fn a_wrong_expression_leaves_the_run_intact() {
    let mut client = Client::stopped_at(NODES, 5);
    let expressions = ["ages[\"Ann\"] + limit", "nothing", "log[5]", "1 +", ""];
    expect![[r#"
        ages["Ann"] + limit → 33
        nothing → unknown name `nothing`
        log[5] → index 5 is out of range for a list of length 1
        1 + → expected an expression after `+`
         → there is no expression
    "#]]
    .assert_eq(&evaluate(&mut client, "watch", &expressions));
    let expressions = ["nod", "print(1)", "log.push(2)"];
    expect![[r#"
        nod → error[E0201]: unknown name `nod`
         --> <expression>:1:1
          |
        1 | nod
          | ^^^ not found in this scope
          |
          = help: did you mean `node`?
        print(1) → ()
        log.push(2) → ()
    "#]]
    .assert_eq(&evaluate(&mut client, "repl", &expressions));
    client.check(
        "continue",
        expect![[r#"
            1
            ("a", ["Ann": 30], [1, 2], 3)
            exited with 0
        "#]],
    );
}

#[test]
fn a_hover_changes_nothing() {
    let mut client = Client::stopped_at(NODES, 5);
    let expressions = [
        "node.name",
        "-(log[0] + 1)",
        "log.push(2)",
        "log[0] = 5",
        "log[{ log.push(2); 0 }]",
        "print(1)",
    ];
    expect![[r#"
        node.name → "a"
        -(log[0] + 1) → -2
        log.push(2) → that could change the program, so it is run only on request
        log[0] = 5 → that could change the program, so it is run only on request
        log[{ log.push(2); 0 }] → that could change the program, so it is run only on request
        print(1) → that could change the program, so it is run only on request
    "#]]
    .assert_eq(&evaluate(&mut client, "hover", &expressions));
    client.check(
        "continue",
        expect![[r#"
            ("a", ["Ann": 30], [1], 3)
            exited with 0
        "#]],
    );
}

#[test]
fn without_a_frame_the_scope_is_the_entry_files() {
    let mut client = Client::stopped_at(NODES, 5);
    let arguments = |expression| json!({ "expression": expression, "frameId": Value::Null });
    assert_eq!(
        client.request("evaluate", arguments("limit"))["result"],
        "3"
    );
    expect!["unknown name `ages`"].assert_eq(&client.refusal("evaluate", arguments("ages")));
}
