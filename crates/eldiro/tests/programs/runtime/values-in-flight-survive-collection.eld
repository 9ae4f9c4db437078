# Each string here is, for a moment, held only by a half-made value or by a waiting frame.
struct Pair { left: String, right: List<String> }

fn name(n: Int) -> String { f"n{n}" }

fn nest(depth: Int) -> (String, Pair) {
    let before = name(depth)
    if depth == 0 { return (before, Pair { left: name(7), right: [name(8), name(9)] }) }
    let (inner, pair) = nest(depth - 1)
    pair.right.push(name(depth) + inner)
    (before, pair)
}

let (outer, pair) = nest(40)
print(f"{outer} {pair.left} {pair.right[1]} {pair.right[41]}") # out: n40 n7 n9 n40n39

let rows: List<(String, Int, String)> = []
for i in 0..200 { rows.push((name(i), i, name(-i))) }
print(rows[199]) # out: ("n199", 199, "n-199")
