# Generators that escape: a recursive walk of a tree, a pipeline of any length, and a round robin.

enum Tree { Leaf, Node(Tree, Int, Tree) }

fn build(low: Int, high: Int) -> Tree {
    if low >= high { return Tree::Leaf }
    let middle = (low + high) / 2
    Tree::Node(build(low, middle), middle, build(middle + 1, high))
}

fn walk(tree: Tree) -> Iter<Int> {
    if let Tree::Node(left, item, right) = tree {
        for x in walk(left) { yield x }
        yield item
        for x in walk(right) { yield x }
    }
}

fn count_from(start: Int, step: Int) -> Iter<Int> {
    let mut n = start
    loop {
        yield n
        n += step
    }
}

fn without_multiples(source: Iter<Int>, prime: Int) -> Iter<Int> {
    for n in source {
        if n % prime != 0 { yield n }
    }
}

fn nth_prime(count: Int) -> Int {
    let mut candidates = count_from(2, 1)
    let mut prime = 0
    for _ in 0..count {
        prime = candidates.next().unwrap()
        candidates = without_multiples(candidates, prime)
    }
    prime
}

fn round_robin(turns: Int) -> Int {
    let tasks = List::generate(10, |index| count_from(index, index + 1))
    let mut total = 0
    for _ in 0..turns {
        for task in tasks { total = (total + task.next().unwrap()) % 1000003 }
    }
    total
}

fn run(rounds: Int) {
    let tree = build(0, 4000)
    let mut walked = 0
    let mut primes = 0
    for round in 0..rounds {
        for x in walk(tree) { walked = (walked + x * round) % 1000003 }
        primes += nth_prime(40 + round % 50)
    }
    print(f"{walked} {primes} {round_robin(rounds * 4000)}")
}

run(200)
