struct P { x: Int, tags: List<String> }
enum E { A, B(P), C { n: Int } }
let p = || P { x: 1, tags: ["a"] }
print((p() == p(), E::B(p()) == E::B(p()), E::A != E::C { n: 0 }, (1, 'c') == (1, 'c'), (0..1) == (0..1), () == ()))
# out: (true, true, true, true, true, true)
print(([1, 2].to_set() == [2, 1].to_set(), [1: 2] == [1: 3], [Float::NAN] == [Float::NAN], 0.0 == -0.0))
# out: (true, false, false, true)
print(([E::B(p()): 1][E::B(p())], [[1, 2].to_set(): 2][[2, 1].to_set()], [(Some("a"), true): 3][(Some("a"), true)]))
# out: (1, 2, 3)
