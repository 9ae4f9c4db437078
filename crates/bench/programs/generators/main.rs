// Stable Rust has no generators, so these are boxed iterators.
type Iter<'a> = Box<dyn Iterator<Item = i64> + 'a>;

enum Tree {
    Leaf,
    Node(Box<Tree>, i64, Box<Tree>),
}

fn build(low: i64, high: i64) -> Tree {
    if low >= high {
        return Tree::Leaf;
    }
    let middle = (low + high) / 2;
    let (left, right) = (build(low, middle), build(middle + 1, high));
    Tree::Node(Box::new(left), middle, Box::new(right))
}

fn walk(tree: &Tree) -> Iter<'_> {
    match tree {
        Tree::Leaf => Box::new(std::iter::empty()),
        Tree::Node(left, item, right) => Box::new(walk(left).chain([*item]).chain(walk(right))),
    }
}

fn count_from(start: i64, step: usize) -> Iter<'static> {
    Box::new((start..).step_by(step))
}

fn nth_prime(count: i64) -> i64 {
    let mut candidates = count_from(2, 1);
    let mut last = 0;
    for _ in 0..count {
        let prime = candidates.next().unwrap();
        candidates = Box::new(candidates.filter(move |n| n % prime != 0));
        last = prime;
    }
    last
}

fn round_robin(turns: i64) -> i64 {
    let mut tasks = Vec::from_iter((0..10).map(|index| count_from(index, index as usize + 1)));
    let mut total = 0;
    for _ in 0..turns {
        for task in &mut tasks {
            total = (total + task.next().unwrap()) % 1000003;
        }
    }
    total
}

fn main() {
    let (rounds, tree) = (200, build(0, 4000));
    let (mut walked, mut primes) = (0, 0);
    for round in 0..rounds {
        for x in walk(&tree) {
            walked = (walked + x * round) % 1000003;
        }
        primes += nth_prime(40 + round % 50);
    }
    println!("{walked} {primes} {}", round_robin(rounds * 4000));
}
