# heavy
struct Node { next: Option<Node> }
let a = Node { next: None }
a.next = Some(a)
print([a: 1].len()) # runtime-error
