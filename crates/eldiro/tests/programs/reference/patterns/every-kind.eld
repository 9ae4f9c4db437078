struct Point { x: Int, y: Int }
enum Shape { Dot, Circle(Float), Rect { w: Int, h: Int } }
fn number(n: Int) -> String {
    match n { -1 | 0 => "small", 1..=9 => "digit", -20..=-10 => "teens", mut m => { m += 1; f"{m}" } }
}
print([-1, 9, -10, 10].map(number))
# out: ["small", "digit", "teens", "11"]
fn letter(c: Char) -> Int { match c { 'a'..='z' | '_' => 1, 'é' => 2, _ => 0 } }
print("z_éA".chars().map(letter))
# out: [1, 1, 2, 0]
fn shape(s: Shape) -> String {
    match s {
        Shape::Circle(0.0) | Shape::Dot => "dot"
        Shape::Circle(r) if r > 1.0 => "big"
        Shape::Rect { w: 1, h } | Shape::Rect { w: h, h: 1 } => f"line {h}"
        Shape::Rect { w, .. } => f"wide {w}"
        _ => "other"
    }
}
let shapes = [Shape::Circle(0.0), Shape::Circle(2.0), Shape::Circle(0.5), Shape::Rect { w: 4, h: 1 }, Shape::Rect { h: 2, w: 3 }]
print(shapes.map(shape))
# out: ["dot", "big", "other", "line 4", "wide 3"]
fn list(xs: List<String>) -> String {
    match xs { [] => "none", ["x"] => "x", [a] => a, [a, b, ..rest] => f"{a}{b}{rest}" }
}
print([[], ["x"], ["y"], ["a", "b"], ["a", "b", "c"]].map(list))
# out: ["none", "x", "y", "ab[]", "ab[\"c\"]"]
let (Point { x, y: height }, (flag, _)) = (Point { x: 1, y: 2 }, (true, ()))
print(match (flag, x) { (false, _) => 0, (true, n) => n + height })
# out: 3
