trait Named { fn name(self) -> String }
trait Pet: Named {
    fn make() -> Self
    fn greet(self) -> String { f"hi {self.name()}" }
    fn tag<T>(self, value: T) -> (String, T) { (self.name(), value) }
}
struct Cat {}
struct Dog {}
impl Named for Cat { fn name(self) -> String { "cat" } }
impl Named for Dog { fn name(self) -> String { "dog" } }
impl Pet for Cat { fn make() -> Self { Cat {} } }
impl Pet for Dog {
    fn make() -> Dog { Dog {} }
    fn greet(self) -> String { "woof" }
}
impl<T: Named> Named for List<T> { fn name(self) -> String { self.map(|it| it.name()).join("+") } }
fn meet<P: Pet + Eq>(pet: P) -> String { f"{pet.name()}: {P::make().greet()} {pet == pet}" }
print((meet(Cat {}), meet(Dog {}), [[Cat {}, Cat {}]].name(), Named::name(Dog {}), Cat::make().tag(1)))
# out: ("cat: hi cat true", "dog: woof true", "cat+cat", "dog", ("cat", 1))
