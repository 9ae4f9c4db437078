let log = []
fn note(n: Int) -> Int { log.push(n); n }
fn three(_a: Int, _b: Int, _c: Int) {}
three(note(1), note(2) + note(3) * note(4), [note(5), note(6)][note(0)])
let _ = (note(7), [note(8): note(9)], note(10)..note(11), f"{note(12)}{note(13)}")
let _ = note(14).pow(note(1))
let _ = note(15) > note(16) && note(99) > 0 || note(17) > 0 || note(99) > 0
print(log)
# out: [1, 2, 3, 4, 5, 6, 0, 7, 8, 9, 10, 11, 12, 13, 14, 1, 15, 16, 17]
