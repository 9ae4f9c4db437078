use std::{csv, env}

struct Sale {
    id: Int
    customer: String
    city: String
    product: String
    quantity: Int
    price: Float
}

let sales: List<Sale> = csv::read(env::args()[0])?.try_map(|sale| sale)?
let revenue: Map<String, Float> = [:]
for sale in sales {
    revenue.update(sale.city, 0.0, |sum| sum + sale.quantity as Float * sale.price)
}
print(f"{sales.len()} sales")
for (city, sum) in revenue { print(f"{city} {sum:.2}") }
