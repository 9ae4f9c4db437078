# A method that yields may leave out its result, and its callers may come before it.
fn total(tree: Tree<Int>) { tree.walk().sum() }
fn by_path(tree: Tree<String>) { Tree::walk(tree).join("") }

let log = []
struct Tree<T> { left: Option<Tree<T>> = None, value: T, right: Option<Tree<T>> = None }
impl<T> Tree<T> {
    fn walk(self) {
        for side in self.before() { for value in side.walk() { yield value } }
        yield self.value
        if let Some(right) = self.right { for value in right.walk() { yield value } }
    }
    fn before(self) { if let Some(left) = self.left { yield left } }
    fn labelled<L>(self, label: L) { for value in self.walk() { yield (label, value, []) } }
    fn logged(self) { for entry in log { yield entry } }
    fn visit(self) { let inner = || { yield 1 }; print(inner().count()) }
}

let tree = Tree { left: Some(Tree { value: 1 }), value: 2, right: Some(Tree { value: 3 }) }
print((total(tree), by_path(Tree { value: "a" })))
# out: (6, "a")
print(tree.labelled('x').map(|(label, n, rest)| (label, rest + [n])).last())
# out: Some(('x', [3]))
let entries = tree.logged()
log.push("late")
print(entries.to_list())
# out: ["late"]
tree.visit()
# out: 1
