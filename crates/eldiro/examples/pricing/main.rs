//! A shop that keeps its pricing rules in a script. The rules change while it runs, and a bad
//! change can neither stop it nor hang it.
//!
//! `cargo run --example pricing`

use std::collections::HashMap;
use std::time::Duration;

use eldiro::{Engine, Error, Function, Script, Serde};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Order {
    items: Vec<Item>,
    is_member: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Item {
    sku: String,
    count: u32,
}

#[derive(Serialize, Deserialize)]
struct Quote {
    goods: u32,
    shipping: u32,
}

type Quoting = fn(Serde<Order>) -> Result<Serde<Quote>, String>;

struct Shop {
    rules: Script,
    quote: Function<Quoting>,
}

impl Shop {
    fn open(rules: &str) -> Result<Self, Error> {
        let catalogue = HashMap::from([("tea", 450), ("pot", 2_900)]);
        let mut engine = Engine::new();
        engine
            .register_serde::<Order>()
            .register_serde::<Quote>()
            .register_fn("catalogue_price", move |sku: &str| {
                catalogue.get(sku).copied()
            })
            .set_memory_limit(8 << 20)
            .set_time_limit(Duration::from_secs(1));
        let mut rules = engine.load("rules.eld", rules)?;
        let quote = rules.function("quote")?;
        Ok(Self { rules, quote })
    }

    fn serve(&mut self, order: &Order) {
        match self.quote.call(&mut self.rules, Serde(order.clone())) {
            Ok(Ok(Serde(Quote { goods, shipping }))) => println!("{goods} + {shipping} shipping"),
            Ok(Err(reason)) => println!("refused: {reason}"),
            Err(error) => println!("the rules failed:\n{error}"),
        }
    }

    fn change_rules(&mut self, rules: &str) {
        if let Err(error) = self.rules.reload(rules) {
            println!("keeping the old rules:\n{error}");
        }
    }
}

fn main() -> Result<(), Error> {
    let rules = include_str!("rules.eld");
    let order_of = |sku: &str, count| Order {
        items: vec![Item {
            sku: sku.to_owned(),
            count,
        }],
        is_member: false,
    };
    let tea = order_of("tea", 10);

    let mut shop = Shop::open(rules)?;
    shop.serve(&tea);
    shop.serve(&order_of("cake", 1));

    println!("\nA sale begins.");
    shop.rules.set("sale_percent", 20)?;
    shop.serve(&tea);

    println!("\nSomeone mistypes a field.");
    shop.change_rules(&rules.replace("order.is_member", "order.is_membre"));
    shop.serve(&tea);

    println!("\nSomeone writes a loop with no end.");
    shop.change_rules(&rules.replace("Ok(Quote", "while goods > 0 {}\n    Ok(Quote"));
    shop.serve(&tea);

    println!("\nShipping becomes free sooner.");
    shop.change_rules(&rules.replace("5_000", "3_000"));
    shop.serve(&tea);
    Ok(())
}

#[test]
fn the_rules_price_an_order() {
    let Shop { mut rules, quote } = Shop::open(include_str!("rules.eld")).unwrap();
    let order = Order {
        items: vec![Item {
            sku: "tea".to_owned(),
            count: 10,
        }],
        is_member: false,
    };
    let Serde(quote) = quote.call(&mut rules, Serde(order)).unwrap().unwrap();
    assert_eq!((quote.goods, quote.shipping), (3_825, 490));
}
