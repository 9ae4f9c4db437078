trait Source { type Item } # compile-error
trait Named { fn name(self) -> String }
trait Pet: Named {}
struct Cat {}
struct Dog {}
impl Named for Cat { fn name(self) -> String { "cat" } }
impl Named for Cat { fn name(self) -> String { "again" } } # compile-error
impl Pet for Dog {} # compile-error
impl Named for Int {} # compile-error
impl Named for Bool { fn name(self) -> Int { 1 } } # compile-error
impl Eq for Dog {} # compile-error
fn name_of<T>(it: T) -> String { it.name() } # compile-error
