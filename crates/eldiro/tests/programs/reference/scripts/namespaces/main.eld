use point
struct point { x: Int }
fn point(x: Int) -> point { point { x: x + point::offset } }
print(point(1).x)
# out: 2
struct Set { size: Int }
enum Maybe { Some(Int), None }
use Maybe::*
print((Set { size: 1 }, Some(1) < None))
# out: (Set { size: 1 }, true)
