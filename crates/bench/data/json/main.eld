use std::{env, fs, json}

struct Address { street: String, city: String }
struct Item { product: String, quantity: Int, price: Float }

struct Order {
    id: Int
    customer: String
    paid: Bool
    note: Option<String>
    address: Address
    items: List<Item>
}

let args = env::args()
let orders: List<Order> = json::decode(fs::read(args[0])?)?
fs::write(args[1], json::encode(orders))?
print(f"{orders.len()} orders, {orders.count(|order| order.paid)} paid")
