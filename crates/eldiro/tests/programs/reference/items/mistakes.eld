struct P { x: Int }
enum E { A { n: Int } }
impl P {
    fn untyped(self, n) {} # compile-error
    fn value(self) { self.x } # compile-error
}
print(P {}) # compile-error
print(P { x: 1, y: 2 }) # compile-error
print(P { x: 1, x: 2 }) # compile-error
print(E::A { n: 1 }.n) # compile-error
print(A { n: 1 }) # compile-error
impl Int { fn double(self) -> Int { self * 2 } } # compile-error
fn twice() {}
fn twice() {} # compile-error
