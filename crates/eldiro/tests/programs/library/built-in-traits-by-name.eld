# The parameters of the prelude's traits can be named, as those of any function can.
struct Meters { count: Int }
impl From<Int> for Meters { fn from(count: Int) -> Self { Meters { count } } }
print((1.cmp(other: 2), 7.add(other: 2), 7.sub(other: 2), 7.mul(other: 2), 7.div(other: 2), 7.rem(other: 2)))
# out: (Less, 9, 5, 14, 3, 1)
print(Meters::from(value: 3)) # out: Meters { count: 3 }

# Built-in indexing counts as impls of `Index` and `SetIndex`.
fn bump<K, C: Index<K, Int> + SetIndex<K, Int>>(all: C, key: K) {
    all.set_index(value: all.index(key: key) + 1, key: key)
}
fn second<C: Index<Range, C>>(all: C) -> C { all[1..=1] }
let (list, map, bytes) = ([1, 2], ["a": 1], Bytes::from_list([0, 254]))
bump(list, 0)
bump(map, "a")
bump(bytes, 1)
print((list, map, second(list), second("abc"), second(bytes))) # out: ([2, 2], ["a": 2], [2], "b", Bytes[255])
bytes.set_index(1, 256) # runtime-error
# err: a byte must be from 0 to 255
