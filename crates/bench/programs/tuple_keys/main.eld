# Maps and sets with tuple keys: the Game of Life on an endless board.

fn step(alive: Set<(Int, Int)>) -> Set<(Int, Int)> {
    let neighbours: Map<(Int, Int), Int> = [:]
    for (x, y) in alive {
        for dx in -1..=1 {
            for dy in -1..=1 {
                if dx != 0 || dy != 0 {
                    let cell = (x + dx, y + dy)
                    neighbours[cell] = neighbours.get(cell).unwrap_or(0) + 1
                }
            }
        }
    }
    let next = Set::new()
    for (cell, count) in neighbours {
        if count == 3 || (count == 2 && alive.contains(cell)) {
            next.insert(cell)
        }
    }
    next
}

fn run(generations: Int) {
    let mut alive = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)].to_set()
    let mut total = 0
    for _ in 0..generations {
        alive = step(alive)
        total += alive.len()
    }
    print(f"{alive.len()} {total}")
}

run(2500)
