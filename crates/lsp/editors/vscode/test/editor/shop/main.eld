use cart::{Item, total}

let items = [
    Item { name: "pen", cents: 150, count: 4 },
    Item { name: "ink", cents: 700, count: 10 },
    Item { name: "<b>pad</b>", cents: 300, count: 12 },
]
let sum = total(items)
print(f"{items.len()} items\tcost {sum / 100}.{sum % 100:02}")
