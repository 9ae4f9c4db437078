use std::random::Rng

# SplitMix64's first output for the seed 0 is 0xe220a8397b1dcdaf.
print(f"{Rng::new(0).int(Int::MIN..=Int::MAX) ^ Int::MIN:x}")
# out: e220a8397b1dcdaf

let rng = Rng::new(42)
let rolls = List::generate(1200, |_| rng.int(1..=6))
assert_eq(rolls.to_set().to_list().sorted(), (1..7).to_list())
assert((1..=6).all(|face| (150..250).contains(rolls.count(|roll| roll == face))))
assert_eq((rng.int(5..6), rng.int(Int::MAX..=Int::MAX)), (5, Int::MAX))
assert((0..100).all(|_| rng.int(-5..Int::MAX) >= -5))

let floats = List::generate(1000, |_| rng.float())
assert(floats.all(|x| x >= 0.0 && x < 1.0) && (floats.sum() - 500.0).abs() < 50.0)

let orders = List::generate(100, |_| {
    let items = [1, 2, 3]
    rng.shuffle(items)
    items
})
assert(orders.to_set().len() == 6 && orders.all(|items| items.sorted() == [1, 2, 3]))

assert(Rng::from_entropy().int(0..Int::MAX) != Rng::from_entropy().int(0..Int::MAX))
print(rng)
# out: <Rng>
