enum Wrap { Of(Int) }
struct Op { run: fn(Int) -> Int }
impl Op { fn twice(self, n: Int) -> Int { (self.run)((self.run)(n)) } }
fn double(n: Int) -> Int { n * 2 }
let ops: List<fn(Int) -> Int> = [double, |n| n + 1, Int::abs]
print(ops.map(|f| f(-3)))
# out: [-6, -2, 3]
let twice = Op::twice
print(([1].map(Wrap::Of), [1].map(Some), twice(Op { run: double }, 1), [1].map(Int::to_string)))
# out: ([Of(1)], [Some(1)], 4, ["1"])
