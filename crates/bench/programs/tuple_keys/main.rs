use std::collections::{HashMap, HashSet};

fn step(alive: &HashSet<(i64, i64)>) -> HashSet<(i64, i64)> {
    let mut neighbours = HashMap::new();
    for (x, y) in alive {
        for dx in -1..=1 {
            for dy in -1..=1 {
                if dx != 0 || dy != 0 {
                    *neighbours.entry((x + dx, y + dy)).or_insert(0) += 1;
                }
            }
        }
    }
    let mut next = HashSet::new();
    for (cell, count) in neighbours {
        if count == 3 || (count == 2 && alive.contains(&cell)) {
            next.insert(cell);
        }
    }
    next
}

fn run(generations: i64) {
    let mut alive = HashSet::from([(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)]);
    let mut total = 0;
    for _ in 0..generations {
        alive = step(&alive);
        total += alive.len();
    }
    println!("{} {total}", alive.len());
}

fn main() {
    run(std::hint::black_box(2500));
}
