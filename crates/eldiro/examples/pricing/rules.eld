# The shop's pricing rules. `Order`, `Item` and `Quote` are the host's types, and money is in cents.

## The host sets this on the days of a sale.
let mut sale_percent: Int = 0

let free_shipping_from: Int = 5_000

fn quote(order: Order) -> Result<Quote, String> {
    let mut goods: Int = 0
    for item in order.items {
        let price = catalogue_price(item.sku).ok_or(f"we do not sell `{item.sku}`")?
        goods += price * item.count * (100 - percent_off(item)) / 100
    }
    let shipping = if order.is_member || goods >= free_shipping_from { 0 } else { 490 }
    Ok(Quote { goods, shipping })
}

## Discounts do not add up: the better one applies.
fn percent_off(item: Item) -> Int {
    let for_bulk = if item.count >= 10 { 15 } else { 0 }
    max(for_bulk, sale_percent)
}
