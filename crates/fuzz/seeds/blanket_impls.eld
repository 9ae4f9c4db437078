trait A: Add { fn a(self) -> Self { self + self } }
trait B: A { fn b(self) -> Self { self.a() } }
trait C: Ord { fn c(self) -> Bool { self < self } }
impl<T: Add> A for T {}
impl<T: C> C for List<T> { fn c(self) -> Bool { self[0].c() } }
impl B for Int {}
impl C for Bool {}
fn twice<T: B>(x: T) -> T { x + x.b() }
fn test_it<T: C>(x: T) -> Bool { x == x && x.c() }
print((twice(1), "a".a(), test_it(true), test_it([[true]])))
