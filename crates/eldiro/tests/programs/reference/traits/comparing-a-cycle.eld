# heavy
struct Node { next: Option<Node> }
let (a, b) = (Node { next: None }, Node { next: None })
a.next = Some(a)
b.next = Some(b)
print(a == b) # runtime-error
