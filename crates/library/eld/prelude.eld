# What is in scope everywhere. Every program parses this file, so it stays short.

## A value that may be absent.
pub enum Option<T> { None, Some(T) }

## A value, or the reason why there is none.
pub enum Result<T, E> { Ok(T), Err(E) }

## How one value compares with another.
pub enum Ordering { Less, Equal, Greater }

# A generator's frame starts with these fields, and goes on with its own locals.
## A lazy sequence, which is walked once.
pub struct Iter<T> { _resume: Int, _state: Int, _has_peeked: Bool, _peeked: T }

## Gives `==`. Every type has it, by structure, unless it holds a function, a `dyn` or an `Iter`.
pub trait Eq {}

## Lets a type be a key. Every `Eq` type has it, unless it holds a `Float`.
pub trait Hash {}

## Lets a type be JSON, CSV or options. Every type has it that holds only plain values.
pub trait Data {}

## Gives `<` and sorting, in declaration order unless the type implements it.
pub trait Ord: Eq {
    ## How `self` compares with `other`.
    fn cmp(self, other: Self) -> Ordering
}

## Gives `print` and `f""`. A value prints as its literal unless its type implements this.
pub trait Display {
    ## The value as text.
    fn to_string(self) -> String
}

# A program never writes `Output`, and `R` is `Self` unless it is written.

## Gives `a + b`, whose `Output` is what the `impl` declares.
pub trait Add<R, Output> { fn add(self, other: R) -> Output }

## Gives `a - b`, whose `Output` is what the `impl` declares.
pub trait Sub<R, Output> { fn sub(self, other: R) -> Output }

## Gives `a * b`, whose `Output` is what the `impl` declares.
pub trait Mul<R, Output> { fn mul(self, other: R) -> Output }

## Gives `a / b`, whose `Output` is what the `impl` declares.
pub trait Div<R, Output> { fn div(self, other: R) -> Output }

## Gives `a % b`, whose `Output` is what the `impl` declares.
pub trait Rem<R, Output> { fn rem(self, other: R) -> Output }

## Gives `-a`.
pub trait Neg { fn neg(self) -> Self }

## Gives `a[key]`.
pub trait Index<K, V> { fn index(self, key: K) -> V }

## Gives `a[key] = value`.
pub trait SetIndex<K, V> { fn set_index(self, key: K, value: V) }

## Makes a value from one of another type. `?` converts errors with it.
pub trait From<T> { fn from(value: T) -> Self }

## Writes a value and a line break to standard output.
pub fn print<T>(value: T) { _print(f"{value}") }

## Writes a value and a line break to standard error.
pub fn eprint<T>(value: T) { _eprint(f"{value}") }

## Ends the program with an error.
pub fn panic<T>(message: String) -> T

## Ends the program with an error unless the condition holds. A message is added to the error.
pub fn assert(condition: Bool, message: String = "") {
    if !condition { panic(_add_message("assertion failed", message)) }
}

## Ends the program with an error that shows both values and any message, unless they are equal.
pub fn assert_eq<T: Eq>(left: T, right: T, message: String = "") {
    if left != right {
        panic(_add_message(_describe_unequal(_pieces(left), _pieces(right)), message))
    }
}

## The lesser value, or `a` if they tie.
pub fn min<T: Ord>(a: T, b: T) -> T { if _less(b, a) { b } else { a } }

## The greater value, or `b` if they tie.
pub fn max<T: Ord>(a: T, b: T) -> T { if _less(b, a) { a } else { b } }

## Whether two structs or collections are one object.
pub fn same<T>(a: T, b: T) -> Bool

pub trait _Number: Add { fn _from_int(n: Int) -> Self }

# `a.cmp(b) == Less`, which unlike `a < b` puts NaN last.
pub fn _less<T: Ord>(a: T, b: T) -> Bool

# Appends the pieces of the text that a value has inside another.
pub fn _show<T>(value: T, out: List<String>)

fn _pieces<T>(value: T) -> List<String> {
    let out: List<String> = []
    _show(value, out)
    out
}

# The message of `assert_eq`. Where the values are long, it shows the first parts that differ.
fn _describe_unequal(left: List<String>, right: List<String>) -> String

fn _add_message(failure: String, message: String) -> String

fn _print(text: String)
fn _eprint(text: String)
