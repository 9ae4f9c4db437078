trait Zero { fn zero() -> Self }
impl Zero for Int { fn zero() -> Int { 0 } }
impl Zero for String { fn zero() -> String { "" } }

# A default has the type arguments of its call, even those that its own type does not mention.
fn total<T: Zero + Add>(items: List<T>, start: T = T::zero(), label: String = f"from {T::zero():?}") -> (T, String) {
    (items.fold(start, Add::add), label)
}
print((total([1, 2]), total(["a"], label: "text"), total(start: 5, items: []))) # out: ((3, "from 0"), ("a", "text"), (5, "from 0"))

# Inferred types and defaults may stand in one signature.
fn repeat(item, count: Int = 2) { if count == 0 { [] } else { [item] + repeat(count: count - 1, item: item) } }
print((repeat('a'), repeat(1.5, 1), [true].map(repeat))) # out: (['a', 'a'], [1.5], [[true, true]])

struct Stack<T: Zero> { items: List<T> = [], floor: T = T::zero() }
impl<T: Zero> Stack<T> {
    fn make(items: List<T> = [T::zero()]) -> Self { Stack { items } }
    fn top(self, fallback: Option<T> = None, change: fn(T) -> T = |it| it) -> T {
        change(self.items.last().or(fallback).unwrap_or(self.floor))
    }
}
let (empty, top): (Stack<Int>, fn(Stack<Int>, Option<Int>) -> Int) = (Stack {}, Stack::top)
let words: Stack<String> = Stack::make()
print((empty.top(change: |n| n.abs() + 1), top(empty, Some(4)), words)) # out: (1, 4, Stack { items: [""], floor: "" })

# The receiver may be known only further down, and an argument may become a `dyn`.
trait Shape { fn sides(self, scale: Int = 1) -> Int }
impl Shape for Int { fn sides(self, factor: Int) -> Int { self * factor } }
struct Canvas {}
impl Canvas { fn draw(self, times: Int = 1, shape: dyn Shape = 3) -> Int { shape.sides(scale: times) } }
let draw = |canvas| (canvas.draw(shape: 4), canvas.draw(times: 2))
print(draw(Canvas {})) # out: (4, 6)

# A default may decide the type of a top-level variable.
let pool = []
fn take(from: List<Int> = pool) -> Int { from.len() }
print((take(), [4].iter().count(), List::filled(item: 'x', count: 2))) # out: (0, 1, ['x', 'x'])
for n in (0..5).step_by(step: 4) { print(n) }
# out: 0
# out: 4
