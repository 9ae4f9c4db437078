fn sequence(length: usize, mut state: i64) -> Vec<i64> {
    let next = |_| {
        state = (state * 1021 + 12345) % 1000003;
        state % 4
    };
    (0..length).map(next).collect()
}

fn distance(a: &[i64], b: &[i64]) -> i64 {
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        table[i][0] = i as i64;
    }
    for j in 0..=b.len() {
        table[0][j] = j as i64;
    }
    for i in 1..a.len() + 1 {
        for j in 1..b.len() + 1 {
            let cost = if a[i - 1] == b[j - 1] { 0 } else { 1 };
            let gap = table[i - 1][j].min(table[i][j - 1]) + 1;
            table[i][j] = gap.min(table[i - 1][j - 1] + cost);
        }
    }
    table[a.len()][b.len()]
}

fn run(rounds: i64) {
    let mut total = 0;
    for round in 0..rounds {
        total += distance(&sequence(400, round), &sequence(500, round + 1000));
    }
    println!("{total}");
}

fn main() {
    run(std::hint::black_box(300));
}
