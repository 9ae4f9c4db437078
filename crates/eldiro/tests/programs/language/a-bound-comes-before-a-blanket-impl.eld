trait Into<T> { fn into(self) -> T }
impl<A, B: From<A>> Into<B> for A { fn into(self) -> B { B::from(self) } }

struct Meters { value: Int }
impl From<Int> for Meters { fn from(value: Int) -> Meters { Meters { value } } }
impl From<String> for Meters { fn from(value: String) -> Meters { Meters { value: value.len() } } }

fn length<T: Into<Meters>>(it: T) -> Int {
    let meters: Meters = it.into()
    meters.value
}
let three: Meters = 3.into()
print((three, length("abcd"), length(2)))
# out: (Meters { value: 3 }, 4, 2)
