use prices::discount

pub struct Item { name: String, cents: Int, count: Int }

pub fn total(items: List<Item>) -> Int {
    let mut sum = 0
    for item in items {
        let full = item.cents * item.count
        let off = discount(full, item.count)
        sum += full - off
    }
    sum
}
