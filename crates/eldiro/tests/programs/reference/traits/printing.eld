struct Point { x: Float, y: Float }
struct Nothing {}
struct Node { next: Option<Node> }
let empty: Map<Int, Int> = [:]
print(([1, 2], ["a": 1], empty, (1, "a\n"), Some('x'), Point { x: 1.0, y: 2.5 }, [1, 2].to_set(), 0..3, 0..=3))
# out: ([1, 2], ["a": 1], [:], (1, "a\n"), Some('x'), Point { x: 1.0, y: 2.5 }, Set[1, 2], 0..3, 0..=3)
print((|| 1, (), Less, 1e100, "a".to_string(), 'c'.to_string()))
# out: (<fn>, (), Less, 1e100, "a", "c")
print("bare")
print('c')
# out: bare
# out: c
let node = Node { next: None }
let twice = [node, node]
print(twice)
# out: [Node { next: None }, Node { next: None }]
node.next = Some(node)
print(node)
# out: Node { next: Some(...) }
