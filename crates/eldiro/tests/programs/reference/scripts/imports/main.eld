use geometry::shapes
use geometry::shapes::{area, Circle as C, Kind}
use names::*
let circle: shapes::Circle = C { radius: 2.0 }
print((area(circle), circle.kind() == Kind::Round, shapes::Kind::Round, shapes::made, first, max(1, 2), own()))
fn own() -> String { "mine" }
# out: shapes
# out: names
# out: (12.0, true, Round, [1], "glob", "hides the prelude", "mine")
