# Each mistake is blamed where it is made, and not again where its names are used.
let found = Some(1)
if (let Some(n) = found) && n > 0 { # compile-error
    print(n)
}
if found.is_none() || let Some(n) = found { # compile-error
    print(n)
}
match 1 {
    limit if let Some(n) = found => { # compile-error
        print(n + limit)
    }
    _ => {}
}

let size = 'pick: { # compile-error
    break 'pick 1
}
print(size + 1)

let next = |n = 1| n + 1 # compile-error
print(next())
let fn same<T>( # compile-error
    value: T,
) -> T { value }
print((same(1), same("a")))

trait Source {
    type Item # compile-error
    fn next(self) -> Option<Self::Item>
}
struct Grid {}
impl Index<Int> for Grid { fn index(self, key: Int) -> Int { key } } # compile-error
fn corner(grid: Grid) { print(grid[0]) }
fn by_bound<G: Index>(grid: G) { print(grid[0]) } # compile-error
fn cell(rows: Map<(Int, Int), Int>) -> Int { rows[0, 1] } # compile-error
# err: make a tuple
fn short(word: String) { if let size = word.len() && size < 3 { print(size) } } # compile-error
fn lines() -> Result<Iter<String>, Int> { yield "a" } # compile-error
# err: write `Iter<Result<String, Int>>`
fn search(verbose: Bool = false, depth: Int = 0) { if verbose { search(depth) } } # compile-error
# err: `depth: depth`
impl Grid { fn next(self) -> Option<Int> { None } }
fn three(grid: Grid) { grid.take(3) } # compile-error
# err: Iter::from_fn
fn wrapped(n: Int) -> Grid { n.into() } # compile-error
# err: call its `from`
