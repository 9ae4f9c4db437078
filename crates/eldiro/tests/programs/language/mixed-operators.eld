struct Vec2<T> { x: T, y: T }
struct Matrix { rows: (Vec2<Float>, Vec2<Float>) }
impl<T: Add> Add for Vec2<T> { fn add(self, other: Self) -> Self { Vec2 { x: self.x + other.x, y: self.y + other.y } } }
impl<T: Mul> Mul<T> for Vec2<T> { fn mul(self, k: T) -> Self { Vec2 { x: self.x * k, y: self.y * k } } }
impl Mul<Vec2<Float>> for Float { fn mul(self, v: Vec2<Float>) -> Vec2<Float> { v * self } }
impl Mul<Vec2<Float>> for Matrix {
    fn mul(self, v: Vec2<Float>) -> Vec2<Float> {
        let dot = |row: Vec2<Float>| row.x * v.x + row.y * v.y
        Vec2 { x: dot(self.rows.0), y: dot(self.rows.1) }
    }
}
impl Mul<Float> for Matrix { fn mul(self, k: Float) -> Matrix { Matrix { rows: (k * self.rows.0, k * self.rows.1) } } }

let (v, swap) = (Vec2 { x: 1.0, y: 2.0 }, Matrix { rows: (Vec2 { x: 0.0, y: 1.0 }, Vec2 { x: 1.0, y: 0.0 }) })
print((swap * 2.0 * (v + 0.5 * v), Vec2 { x: 1, y: 2 } * 3)) # out: (Vec2 { x: 6.0, y: 3.0 }, Vec2 { x: 3, y: 6 })

# The operands of a closure are known only when it is called.
let (double, apply) = (|it| 2.0 * it, |m, it| m * it)
print((double(v).y, apply(swap, v).x)) # out: (4.0, 2.0)

# The methods mean what the operators do.
print((Mul::mul(2.0, v).x, 2.0.mul(4.0), swap.mul(v).x, [2.0, 3.0].fold(v, Mul::mul).x)) # out: (2.0, 8.0, 2.0, 6.0)

fn scale<K, T: Mul<K>>(value: T, factor: K) -> T { value * factor }
fn halve<T: Mul<Float> + Add>(value: T) -> T { let half = |it| it * 0.5; half(value) }
fn quarter(value) { halve(halve(value)) }
print((scale(v, 2.0).x, scale(2, 3), quarter(v).y, quarter(2.0))) # out: (2.0, 6, 0.5, 0.5)

# Nothing tells these operands apart, so they have one type.
fn square(n) { n * n }
fn area(w, h) { let product = w * h; product.abs() + 0.0 * h }
print((square(3), square(1.5), area(2.0, -3.0))) # out: (9, 2.25, 6.0)

# A list on the right is still told the type of the left.
trait Named { fn name(self) -> String }
impl Named for Int { fn name(self) -> String { "int" } }
impl Named for Bool { fn name(self) -> String { "bool" } }
struct Gap {}
impl<T> Add<Gap> for List<T> { fn add(self, _: Gap) -> Int { self.len() } }
let names: List<dyn Named> = [1]
print(((names + [true, 2]).map(|it| it.name()), names + Gap {})) # out: (["int", "bool", "int"], 1)

struct Clock { minutes: Int }
impl Add<Int> for Clock { fn add(self, more: Int) -> Clock { Clock { minutes: (self.minutes + more) % 60 } } }
impl Sub<Int> for Clock { fn sub(self, less: Int) -> Clock { self + (60 - less) } }
let clocks = ["a": Clock { minutes: 50 }]
clocks["a"] += 25
clocks["a"] -= 20
print(clocks["a"].minutes) # out: 55

fn bang(text) { text + '!' }
print((bang("a"), "ab".chars().fold("", |all, c| all + c + if c == 'a' { '-' } else { '.' }))) # out: ("a!", "a-b.")
