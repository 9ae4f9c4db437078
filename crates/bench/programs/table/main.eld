# A table of rows: the edit distance between two sequences.

fn sequence(length: Int, seed: Int) -> List<Int> {
    let mut state = seed
    List::generate(length, |_| {
        state = (state * 1021 + 12345) % 1000003
        state % 4
    })
}

fn distance(a: List<Int>, b: List<Int>) -> Int {
    let table = List::generate(a.len() + 1, |_| List::filled(b.len() + 1, 0))
    for i in 0..=a.len() {
        table[i][0] = i
    }
    for j in 0..=b.len() {
        table[0][j] = j
    }
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let cost = if a[i - 1] == b[j - 1] { 0 } else { 1 }
            let gap = min(table[i - 1][j], table[i][j - 1]) + 1
            table[i][j] = min(gap, table[i - 1][j - 1] + cost)
        }
    }
    table[a.len()][b.len()]
}

fn run(rounds: Int) {
    let mut total = 0
    for round in 0..rounds {
        total += distance(sequence(400, round), sequence(500, round + 1000))
    }
    print(total)
}

run(300)
