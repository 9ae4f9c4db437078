trait Shape { fn area(self) -> Float }
trait Make { fn make() -> Int }
trait Pick { fn pick<T>(self, it: T) }
trait Sorted: Ord {}
impl Shape for Float { fn area(self) -> Float { self } }
let floats = [1.0]
let shapes: List<dyn Shape> = floats # compile-error
let text: dyn Shape = "text" # compile-error
fn a(_: dyn Make) {} # compile-error
fn b(_: dyn Pick) {} # compile-error
fn c(_: dyn Sorted) {} # compile-error
print(shapes == shapes) # compile-error
