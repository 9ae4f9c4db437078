trait Named { fn name(self) -> String }
trait Shape: Named + Display {
    fn area(self) -> Float
    fn describe(self) -> String { f"{self.name()} {self} covers {self.area()}" }
}
struct Square { side: Float }
impl Named for Square { fn name(self) -> String { "square" } }
impl Shape for Square { fn area(self) -> Float { self.side * self.side } }
impl Named for Float { fn name(self) -> String { "area" } }
impl Shape for Float { fn area(self) -> Float { self } }

fn pick(big: Bool) -> dyn Shape { if big { Square { side: 3.0 } } else { 0.5 } }
fn area_of<S: Shape>(shape: S) -> Float { shape.area() }
let square = Square { side: 1.0 }
let shapes: List<dyn Shape> = [square, 2.0, pick(false)]
square.side = 2.0
for shape in shapes { print(shape.describe()) }
# out: square Square { side: 2.0 } covers 4.0
# out: area 2.0 covers 2.0
# out: area 0.5 covers 0.5
let nested: Map<Int, Option<(dyn Shape, Int)>> = [1: Some((square, 1)), 2: Some((7.0, 2))]
let named: dyn Named = pick(true)
print((nested, named.name(), area_of(pick(true)), [1.0 as dyn Shape, square].map(|it| it.area())))
# out: ([1: Some((Square { side: 2.0 }, 1)), 2: Some((7.0, 2))], "square", 9.0, [1.0, 4.0])
