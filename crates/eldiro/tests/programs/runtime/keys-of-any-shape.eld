enum Tree { Leaf, Node(Tree, String, Tree) }
use Tree::*

fn grow(depth: Int) -> Tree {
    if depth == 0 { Leaf } else { Node(grow(depth - 1), f"{depth}", Leaf) }
}

let depths: Map<Tree, Int> = [:]
for depth in 0..20 { depths[grow(depth)] = depth }
print(depths[grow(13)]) # out: 13

let groups = [[1, 2].to_set(): "low", [8, 9].to_set(): "high"]
print(groups[[9, 8].to_set()]) # out: high

let names = [Some("a"): 1, None: 2]
print((names[None], names[Some("A".to_lower())])) # out: (2, 1)

let flags = [[true, false]: 1, [true]: 2]
print(flags.get([true, true])) # out: None

let unit = [(): 1]
unit[()] += 1
print(unit) # out: [(): 2]

# A key that changes after it is inserted may be lost, but the map stays whole.
let key = [1]
let lists = [key: "one", [2]: "two"]
key.push(5)
lists.remove([2])
print(lists) # out: [[1, 5]: "one"]
