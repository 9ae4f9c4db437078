use std::process::exit
fn pick(n: Int) -> String {
    let word: String = match n {
        0 => return "zero"
        1 => panic("one")
        2 => { print("two"); exit(3); }
        3 => loop {}
        _ => "many"
    }
    word
}
for n in [0, -1, 9, -2, 0] {
    let n: Int = if n == -1 { continue } else if n == -2 { break } else { n }
    print(pick(n))
}
# out: zero
# out: many
pick(2)
# out: two
# exit: 3
