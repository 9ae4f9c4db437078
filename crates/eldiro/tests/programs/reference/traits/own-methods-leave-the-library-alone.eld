trait Odd { fn len(self) -> Int }
impl<T> Odd for List<T> { fn len(self) -> Int { -1 } }
print(([1, 2].len(), [1, 2].last(), [1, 2].is_empty()))
# out: (-1, Some(2), false)
