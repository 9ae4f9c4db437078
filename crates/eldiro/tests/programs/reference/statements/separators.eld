struct P {
    x: Int
    y: Int,
}
enum E<A, B,> {
    One(A, B,)
    Two { a: A, }, Three,
}
fn f<T,>(a: T, b: T,) -> (T, T,) { (a, b,) }
let p = P {
    x: 1
    y: 2,
}
let P { x, y, } = p
let add = |a, b,| a + b
let n = match E::One(x, y,) {
    E::One(a, b,) => add(a, b,), E::Two { a, } => a
    E::Three => 0,
}
print((n, f(1, 2,), [1,], [1: 2,], (1,)))
# out: (3, (1, 2), [1], [1: 2], (1,))
