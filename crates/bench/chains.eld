# Each chain of iterators is followed by the loop that one would write in its place. Both take the same
# arguments and give the same number. No chain allocates, which the optimiser's tests check.

struct Input {
    xs: List<Int>
    ys: List<Int>
    ages: Map<Int, Int>
    text: String
    bytes: Bytes
    parts: List<Part>
}

struct Part { count: Int, weight: Float }

fn filter_map_sum(input: Input, k: Int) -> Int {
    input.xs.iter().filter(|x| x % 3 != 0).map(|x| x * k).sum()
}

fn filter_map_sum_by_hand(input: Input, k: Int) -> Int {
    let mut sum = 0
    for x in input.xs {
        if x % 3 != 0 { sum += x * k }
    }
    sum
}

fn eight_links(input: Input, k: Int) -> Int {
    let limit = k + 900
    input.xs
        .iter()
        .skip(3)
        .map(|x| x + k)
        .filter(|x| x & 7 != 0)
        .enumerate()
        .take_while(|(index, x)| index + x < limit * 4 + k)
        .map(|(index, x)| index ^ x)
        .take(800)
        .fold(0, |sum, x| sum + x)
}

fn eight_links_by_hand(input: Input, k: Int) -> Int {
    let (xs, limit) = (input.xs, k + 900)
    let (mut sum, mut index) = (0, 0)
    for at in 3..xs.len() {
        let x = xs[at] + k
        if x & 7 == 0 { continue }
        if index + x >= limit * 4 + k { break }
        sum += index ^ x
        index += 1
        if index == 800 { break }
    }
    sum
}

fn zip(input: Input, k: Int) -> Int {
    input.xs.iter().zip(input.ys.iter().map(|y| y + k)).map(|(x, y)| x * y).sum()
}

fn zip_by_hand(input: Input, k: Int) -> Int {
    let (xs, ys) = (input.xs, input.ys)
    let mut sum = 0
    for at in 0..min(xs.len(), ys.len()) { sum += xs[at] * (ys[at] + k) }
    sum
}

fn chain(input: Input, k: Int) -> Int {
    input.xs.iter().chain(input.ys.iter()).map(|x| x ^ k).max().unwrap_or(0)
}

fn chain_by_hand(input: Input, k: Int) -> Int {
    let mut most = Int::MIN
    for x in input.xs { most = max(most, x ^ k) }
    for y in input.ys { most = max(most, y ^ k) }
    most
}

fn flat_map(_input: Input, k: Int) -> Int {
    (0..45).iter().flat_map(|row| (0..=row).iter().map(|column| row * column + k)).sum()
}

fn flat_map_by_hand(_input: Input, k: Int) -> Int {
    let mut sum = 0
    for row in 0..45 {
        for column in 0..=row { sum += row * column + k }
    }
    sum
}

fn map_source(input: Input, k: Int) -> Int {
    input.ages.iter().filter(|(id, _)| id & 1 == 0).map(|(_, age)| age + k).sum()
}

fn map_source_by_hand(input: Input, k: Int) -> Int {
    let mut sum = 0
    for (id, age) in input.ages {
        if id & 1 == 0 { sum += age + k }
    }
    sum
}

fn string_source(input: Input, k: Int) -> Int {
    input.text.iter().map(|c| c as Int + k).filter(|code| code & 3 == 0).count()
}

fn string_source_by_hand(input: Input, k: Int) -> Int {
    let mut count = 0
    for c in input.text {
        if (c as Int + k) & 3 == 0 { count += 1 }
    }
    count
}

fn bytes_source(input: Input, k: Int) -> Int {
    input.bytes.iter().filter(|byte| byte < 128).map(|byte| byte ^ k).sum()
}

fn bytes_source_by_hand(input: Input, k: Int) -> Int {
    let mut sum = 0
    for byte in input.bytes {
        if byte < 128 { sum += byte ^ k }
    }
    sum
}

fn structs(input: Input, k: Int) -> Int {
    let many = input.parts.iter().filter(|part| part.count > k)
    many.map(|part| part.weight * part.count as Float).sum() as Int
}

fn structs_by_hand(input: Input, k: Int) -> Int {
    let mut sum = 0.0
    for part in input.parts {
        if part.count > k { sum += part.weight * part.count as Float }
    }
    sum as Int
}

fn skip_and_step(input: Input, k: Int) -> Int {
    input.xs.iter().skip(3).step_by(2).fold(k, |sum, x| sum + x)
}

fn skip_and_step_by_hand(input: Input, k: Int) -> Int {
    let (xs, mut sum) = (input.xs, k)
    for at in (3..xs.len()).step_by(2) { sum += xs[at] }
    sum
}

fn neighbours(x: Int, y: Int) -> Iter<(Int, Int)> {
    for dx in -1..=1 {
        for dy in -1..=1 {
            if dx != 0 || dy != 0 { yield (x + dx, y + dy) }
        }
    }
}

fn own_generator(input: Input, k: Int) -> Int {
    let mut sum = 0
    for at in 0..125 {
        for (x, y) in neighbours(input.xs[at], k) { sum += x ^ y }
    }
    sum
}

fn own_generator_by_hand(input: Input, k: Int) -> Int {
    let mut sum = 0
    for at in 0..125 {
        let x = input.xs[at]
        for dx in -1..=1 {
            for dy in -1..=1 {
                if dx != 0 || dy != 0 { sum += (x + dx) ^ (k + dy) }
            }
        }
    }
    sum
}

fn multiples(step: Int) -> Iter<Int> {
    let mut n = 0
    loop {
        yield n
        n += step
    }
}

fn zip_generator(input: Input, k: Int) -> Int {
    input.xs.iter().zip(multiples(k)).map(|(x, n)| x ^ n).sum()
}

fn zip_generator_by_hand(input: Input, k: Int) -> Int {
    let (mut sum, mut n) = (0, 0)
    for x in input.xs {
        sum += x ^ n
        n += k
    }
    sum
}

fn measure(rounds: Int, work: fn(Input, Int) -> Int) {
    let input = Input {
        xs: List::generate(1000, |index| index * 37 % 1009),
        ys: List::generate(1000, |index| index * 53 % 997),
        ages: List::generate(1000, |index| (index * 7, index % 90)).to_map(),
        text: "a naïve text, ".repeat(70),
        bytes: Bytes::from_list(List::generate(1000, |index| index * 37 % 256)),
        parts: List::generate(1000, |index| Part { count: index % 150, weight: index as Float }),
    }
    let mut total = 0
    for round in 0..rounds { total = (total + work(input, round % 100)) % 1000003 }
    print(total)
}
