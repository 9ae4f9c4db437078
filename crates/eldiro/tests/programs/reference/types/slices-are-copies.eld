let xs = [1, 2, 3, 4]
let part = xs[1..3]
part[0] = 0
let range = 1..=2
print((xs, part, xs[..1], xs[3..], xs[4..], xs[range]))
# out: ([1, 2, 3, 4], [0, 3], [1], [4], [], [2, 3])
print(xs[2..5]) # runtime-error
