use other::*
pub trait A { fn a(self) -> Int { 1 } }
impl A for Int {}
impl<T: A> A for Wrap<T> { fn a(self) -> Int { self.it.a() + 1 } }
let all: List<dyn B> = [1, Wrap { it: 2 }]
print(all.map(|it| it.a() + it.b()))
# file: other.eld
use main::*
pub trait B: A { fn b(self) -> Int { self.a() * 2 } }
pub struct Wrap<T> { it: T }
impl<T: A> B for T {}
