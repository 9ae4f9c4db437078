# heavy
struct Node { next: List<Node> }
let (a, b) = (Node { next: [] }, Node { next: [] })
a.next.push(a)
b.next.push(b)
print(a < b) # runtime-error
