# `hooked` cannot see that a `Wrap` of a list has an `impl` of its own, whose bound `Bool` lacks.
struct Wrap<T> { it: T }
impl<T: Add> Ord for Wrap<List<T>> { fn cmp(self, other: Self) -> Ordering { Less } }

struct Hook<T> { it: T, run: fn() }
impl<T: Ord> Ord for Hook<T> { fn cmp(self, other: Self) -> Ordering { self.it.cmp(other.it) } }

fn hooked<T: Ord>(it: T) -> Bool {
    let hook = Hook { it: Wrap { it }, run: || () }
    hook < hook # compile-error
}
print(hooked([true]))
# err: cannot order `fn()`
