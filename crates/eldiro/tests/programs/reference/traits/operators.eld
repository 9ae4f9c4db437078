struct V { n: Int }
impl Add for V { fn add(self, other: Self) -> Self { V { n: self.n + other.n } } }
impl Sub for V { fn sub(self, other: Self) -> Self { V { n: self.n - other.n } } }
impl Mul for V { fn mul(self, other: Self) -> Self { V { n: self.n * other.n } } }
impl Div for V { fn div(self, other: Self) -> Self { V { n: self.n / other.n } } }
impl Rem for V { fn rem(self, other: Self) -> Self { V { n: self.n % other.n } } }
impl Neg for V { fn neg(self) -> Self { V { n: -self.n } } }
fn square<T: Mul>(x: T) -> T { x.mul(x) }
let (mut a, b) = (V { n: 7 }, V { n: 2 })
let before = a
a += b
print([before + b, before - b, before * b, before / b, before % b, -b, a, square(b)].map(|v| v.n))
# out: [9, 5, 14, 3, 1, -2, 9, 4]
print((square(1.5), [1, 2].fold(0, Add::add)))
# out: (2.25, 3)
