use geometry::shapes
print("names")
shapes::made.push(1)
pub let first = "glob"
pub fn max(_a: Int, _b: Int) -> String { "hides the prelude" }
pub fn own() -> String { "theirs" }
