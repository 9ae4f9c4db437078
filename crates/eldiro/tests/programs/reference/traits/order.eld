enum Rank { Low, Mid(Int), High { n: Int } }
struct Card { suit: Char, value: Int }
print([Rank::High { n: 0 }, Rank::Mid(2), Rank::Low, Rank::Mid(1)].sorted())
# out: [Low, Mid(1), Mid(2), High { n: 0 }]
print((None < Some(0), Ok(9) < Err(0), false < true, [1] < [1, 0], [2] > [1, 9], "Z" < "a", "z" < "é"))
# out: (true, true, true, true, true, true, true)
print((Card { suit: 'a', value: 9 } < Card { suit: 'b', value: 1 }, (1, 2).cmp((1, 1)), "a".cmp("a")))
# out: (true, Greater, Equal)
