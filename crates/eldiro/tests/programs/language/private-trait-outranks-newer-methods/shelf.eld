pub let name = "shelf"
trait Shelf {
    fn sum(self) -> String { "own sum" }
    fn iter(self) -> String { "own iter" }
}
impl Shelf for List<Int> {}
