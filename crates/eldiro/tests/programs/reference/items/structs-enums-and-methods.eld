struct Point { x: Float, y: Float }
enum Tree<T> { Leaf, Node(Tree<T>, T, Tree<T>), Named { name: String } }
use Tree::{Leaf, Node}
impl Point {
    fn new(x: Float, y: Float) -> Self { Self { x, y } }
    fn shift(self, dx: Float) { self.x += dx }
}
impl<T: Ord> Tree<T> {
    fn with(self, item: T) -> Self {
        match self {
            Node(left, here, right) if item < here => Node(left.with(item), here, right)
            Node(left, here, right) => Node(left, here, right.with(item))
            Self::Leaf | Self::Named { .. } => Self::Node(Leaf, item, Leaf)
        }
    }
}
let p = Point::new(1.0, 2.5)
p.shift(1.0)
Point::shift(p, 1.0)
print((p, Leaf.with(2).with(1), Tree::Named { name: "n" }))
# out: (Point { x: 3.0, y: 2.5 }, Node(Node(Leaf, 1, Leaf), 2, Leaf), Named { name: "n" })
