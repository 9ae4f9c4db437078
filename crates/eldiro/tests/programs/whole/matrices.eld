# Linear algebra that is generic in its numbers, with operators and indexes of several types.

struct Ratio { top: Int, bottom: Int = 1 }

fn ratio(top: Int, bottom: Int = 1) -> Ratio {
    let (mut a, mut b) = (top.abs(), bottom.abs())
    while b != 0 { (a, b) = (b, a % b) }
    Ratio { top: top / a * bottom.signum(), bottom: bottom.abs() / a }
}

impl From<Int> for Ratio { fn from(value: Int) -> Self { Ratio { top: value } } }
impl Display for Ratio {
    fn to_string(self) -> String { if self.bottom == 1 { f"{self.top}" } else { f"{self.top}/{self.bottom}" } }
}
impl Add for Ratio {
    fn add(self, other: Self) -> Self {
        ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)
    }
}
impl Mul for Ratio { fn mul(self, other: Self) -> Self { ratio(self.top * other.top, self.bottom * other.bottom) } }
impl Div for Ratio { fn div(self, other: Self) -> Self { self * ratio(bottom: other.top, top: other.bottom) } }
impl Mul<Int> for Ratio { fn mul(self, other: Int) -> Ratio { self * Ratio::from(other) } }
impl Sub for Ratio { fn sub(self, other: Self) -> Self { self + other * -1 } }

type Rows<T> = List<List<T>>
struct Matrix<T> { rows: Rows<T> }
struct Vector<T> { parts: List<T> }

impl<T> Index<(Int, Int), T> for Matrix<T> { fn index(self, key: (Int, Int)) -> T { self.rows[key.0][key.1] } }
impl<T> SetIndex<(Int, Int), T> for Matrix<T> {
    fn set_index(self, key: (Int, Int), value: T) { self.rows[key.0][key.1] = value }
}
impl<T> Index<Int, Vector<T>> for Matrix<T> { fn index(self, key: Int) -> Vector<T> { Vector { parts: self.rows[key] } } }
impl<T> SetIndex<Int, Vector<T>> for Matrix<T> { fn set_index(self, key: Int, value: Vector<T>) { self.rows[key] = value.parts } }

fn dot<T: Add + Mul>(a: List<T>, b: Iter<T>) -> T { a.iter().zip(b).map(|(x, y)| x * y).reduce(Add::add).unwrap() }

impl<T> Matrix<T> {
    fn column(self, at: Int) -> Iter<T> { for row in self.rows { yield row[at] } }
}
impl<T: Add + Mul> Mul<Vector<T>> for Matrix<T> {
    fn mul(self, other: Vector<T>) -> Vector<T> { Vector { parts: self.rows.map(|row| dot(row, other.parts.iter())) } }
}
impl<T: Add + Mul> Mul for Matrix<T> {
    fn mul(self, other: Self) -> Self {
        Matrix { rows: self.rows.map(|row| (0..other.rows[0].len()).map(|at| dot(row, other.column(at)))) }
    }
}

fn powers<M: Mul>(base: M) -> Iter<M> {
    let mut power = base
    loop { yield power; power *= base }
}

fn convert<T: From<Int>>(rows: Rows<Int>) -> Matrix<T> { Matrix { rows: rows.map(|row| row.map(T::from)) } }

## Gauss and Jordan's elimination, on a matrix whose last column is the right side.
fn solve<T: Sub + Mul + Div + Eq + From<Int>>(m: Matrix<T>) -> Option<Vector<T>> {
    let (size, zero) = (m.rows.len(), T::from(0))
    for at in 0..size {
        let pivot = (at..size).iter().find(|row| m[(row, at)] != zero)?
        (m[at], m[pivot]) = (m[pivot], m[at])
        for row in (0..size).iter().filter(|row| row != at) {
            let factor = m[(row, at)] / m[(at, at)]
            for column in at..=size { m[(row, column)] -= factor * m[(at, column)] }
        }
    }
    Some(Vector { parts: (0..size).map(|at| m[(at, size)] / m[(at, at)]) })
}

let fibonacci = Matrix { rows: [[1, 1], [1, 0]] }
print(powers(fibonacci).map(|m| m[(0, 1)]).step_by(10).take(4).to_list()) # out: [1, 89, 10946, 1346269]

let system: Matrix<Ratio> = convert([[0, 2, 1], [3, 1, 2]])
let solution = solve(system).unwrap()
print(solution.parts) # out: [1/2, 1/2]
let left: Matrix<Ratio> = convert([[0, 2], [3, 1]])
print((left * left * solution).parts) # out: [4, 5]
let singular: Matrix<Ratio> = convert([[1, 2, 3], [2, 4, 5]])
print(solve(singular)) # out: None
