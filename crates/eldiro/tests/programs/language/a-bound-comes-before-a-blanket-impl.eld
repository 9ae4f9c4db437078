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

# With nothing else to go by, the bound or the `dyn` decides.
fn value<T: Into<Meters>>(it: T) -> Int { it.into().value }
print(value(5))
# out: 5

trait Make<T> { fn make(self) -> T }
impl<A> Make<Bool> for A { fn make(self) -> Bool { true } }
impl Make<String> for Int { fn make(self) -> String { "int" } }
impl Make<Char> for dyn Make<String> { fn make(self) -> Char { 'd' } }
let object: dyn Make<String> = 1
let others: (Bool, Char) = (object.make(), object.make())
print((object.make(), others))
# out: ("int", (true, 'd'))

# A blanket `impl` may rest on another form of its own trait.
trait Parse<T> { fn parse(self) -> T }
impl Parse<Int> for String { fn parse(self) -> Int { self.len() } }
impl<T, A: Parse<T>> Parse<List<T>> for A { fn parse(self) -> List<T> { [self.parse()] } }
let nested: List<List<Int>> = "ab".parse()
print(nested)
# out: [[2]]
