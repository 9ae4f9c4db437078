//! A whole session: a wrong total, in a program of three modules.

use expect_test::expect;
use serde_json::json;

use super::client::{Client, show_variables};

const MAIN: &str = r#"use shop::basket::{Item, total}

let basket = [
    Item { name: "tea", cents: 300, count: 2 },
    Item { name: "rice", cents: 200, count: 12 },
    Item { name: "salt", cents: 100, count: 10 },
]
print(total(basket))
"#;

const BASKET: &str = "use shop::prices::discounted

pub struct Item { name: String, cents: Int, count: Int }

pub fn total(items: List<Item>) -> Int {
    let mut sum = 0
    for item in items {
        let price = discounted(item.cents * item.count, item.count)
        sum += price
    }
    sum
}
";

const PRICES: &str = "## Ten or more of a kind cost a tenth less.
pub fn discounted(cents: Int, count: Int) -> Int {
    if count > 10 {
        return cents - cents / 10
    }
    cents
}
";

#[test]
fn a_conditional_breakpoint_finds_the_bug() {
    let mut client = Client::start(&[
        ("main.eld", MAIN),
        ("shop/basket.eld", BASKET),
        ("shop/prices.eld", PRICES),
    ]);
    client.launch("main.eld", json!({}));
    let full_price_in_bulk = json!([{ "line": 6, "condition": "count >= 10" }]);
    expect![[r#"
        #1 set at shop/prices.eld:6
    "#]]
    .assert_eq(&client.set_breakpoints("shop/prices.eld", full_price_in_bulk));
    client.check(
        "configurationDone",
        expect![[r#"
            breakpoint at shop/prices.eld:6 in discounted
        "#]],
    );
    expect![[r#"
        shop/prices.eld:6 in discounted
        shop/basket.eld:8 in total
        main.eld:8 in <top level>
    "#]]
    .assert_eq(&client.backtrace());
    expect![[r#"
        cents: Int = 1000
        count: Int = 10
    "#]]
    .assert_eq(&client.scope(0, "Locals"));
    assert_eq!(client.evaluate("count > 10")["result"], "false");

    let arguments = json!({ "expression": "item", "frameId": client.frame_id(1) });
    let item = client.request("evaluate", arguments);
    expect![[r#"
        name: String = "salt"
        cents: Int = 100
        count: Int = 10
    "#]]
    .assert_eq(&show_variables(&client.children(&item, json!({}))));

    client.check(
        "stepOut",
        expect![[r#"
            step at shop/basket.eld:8 in total
        "#]],
    );
    expect![[r#"
        result: Int = 1000
    "#]]
    .assert_eq(&client.scope(0, "Returned"));
    client.check(
        "continue",
        expect![[r#"
            3760
            exited with 0
        "#]],
    );
    client.request("disconnect", json!({}));
    assert_eq!(client.exit_code(), Some(0));
}
