fn longest(words: List<String>) -> Int {
    let mut best = None
    for word in words {
        if let Some(so_far) = best { if so_far.len() >= word.len() { continue } }
        best = Some(word)
    }
    best.unwrap_or("").len()
}
let rows = []
fn width() { rows[0].len() }
rows.push("abc")
print((longest(["a", "ccc", "bb"]), width()))
# out: (3, 3)
