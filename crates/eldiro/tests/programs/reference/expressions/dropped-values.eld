struct Bag { items: Set<Int> }
impl Bag { fn put(self, n: Int) { self.items.insert(n) } }
fn each(items: List<Int>, f: fn(Int)) { for n in items { f(n) } }
fn toggle(set: Set<Int>, on: Bool) { if on { set.insert(0) } else { set.clear() } }
let (bag, stack) = (Bag { items: Set::new() }, [1, 2, 3, 4])
toggle(bag.items, true)
bag.put(1)
each([2], |n| bag.items.insert(n))
for n in 3..4 { bag.items.insert(n) }
if stack.len() > 0 { stack.pop() }
if stack.len() > 9 { bag.items.insert(9) } else { stack.pop() }
match stack.len() { 2 => stack.pop(), _ => print("other") }
print((bag.items, stack))
# out: (Set[0, 1, 2, 3], [1])
