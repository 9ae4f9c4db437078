# A struct may be flattened only where no program could tell.
use std::collections::Heap
use std::json

struct Point { x: Int, y: Int }
struct Segment { from: Point, to: Point, label: String }

let origin = Point { x: 0, y: 0 }
let segments = [Segment { from: Point { x: 2, y: 1 }, to: origin, label: "b" }]
segments.push(Segment { from: origin, label: "a", ..segments[0] })
segments.sort()
print(segments.map(|it| it.label))
# out: ["a", "b"]
print([origin: 1].get(segments[0].to))
# out: Some(1)

# Floats are ordered with NaN last and the two zeros as a tie, and NaN is not equal to itself.
struct Job { due: Float, id: Int }
let jobs = Heap::new()
for (id, due) in [Float::NAN, 0.0, Float::INFINITY, -0.0, Float::INFINITY, -1.0, Float::NAN].enumerate() {
    jobs.push(Job { due, id })
}
print(List::generate(7, |_| jobs.pop().unwrap().id))
# out: [5, 1, 3, 2, 4, 0, 6]
let odd = Job { due: Float::NAN, id: 0 }
print(odd == odd)
# out: false

# What a struct holds is still shared.
struct Basket { items: List<Int> }
let basket = Basket { items: [] }
let baskets = [basket, basket]
baskets[0].items.push(1)
print(baskets[1])
# out: Basket { items: [1] }

# Only generic code asks about these.
struct Ticket { number: Int }
struct Marker {}
fn is(a, b) { same(a, b) }
let ticket = Ticket { number: 1 }
print((is(ticket, ticket), is(ticket, Ticket { number: 1 }), is(Marker {}, Marker {})))
# out: (true, false, false)

# Printing stops at the first object that it meets again.
struct Ring { next: List<Ring> }
let ring = Ring { next: [] }
ring.next.push(ring)
print(ring)
# out: Ring { next: [...] }

struct Echo { n: Int }
struct Hall { echo: Echo }
let hall = Hall { echo: Echo { n: 1 } }
impl Display for Echo { fn to_string(self) -> String { f"echo of {hall}" } }
print(hall)
# out: Hall { echo: echo of ... }

struct Size { width: Int, height: Int }
let sizes: List<Size> = json::decode(json::encode([Size { width: 3, height: 4 }])).unwrap()
print(sizes)
# out: [Size { width: 3, height: 4 }]

# The cycle comes before the difference.
struct Loop { next: List<Loop> }
struct Tag { n: Int }
let cycle = Loop { next: [] }
cycle.next.push(cycle)
print([(cycle, Tag { n: 1 })] == [(cycle, Tag { n: 2 })]) # runtime-error
