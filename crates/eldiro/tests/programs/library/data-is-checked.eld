use std::collections::Heap
use std::fs::File
use std::{env, json, random, regex}

struct Job { steps: List<fn() -> Int> }
impl Data for Job {} # compile-error

fn a(job: Job) -> String { json::encode(job) } # compile-error
fn b(shown: dyn Display) -> String { json::encode(shown) } # compile-error
fn c(items: Iter<Int>) -> String { json::encode(items) } # compile-error
fn d() -> String { json::encode(0..3) } # compile-error
fn e(rng: random::Rng) -> String { json::encode(rng) } # compile-error
fn f(regex: regex::Regex) -> String { json::encode(regex) } # compile-error
fn g(heap: Heap<Int>) -> String { json::encode(heap) } # compile-error
fn h(file: File) -> String { json::encode(Some(file)) } # compile-error
fn i<T>(value: T) -> String { json::encode(value) } # compile-error
fn j(_value: dyn Data) {} # compile-error

# No default is taken for a type that says what text is accepted.
fn k() -> Bool { json::decode("1").is_ok() } # compile-error
fn l() -> String { json::encode([]) } # compile-error
let (_options, _rest) = env::options()? # compile-error

fn inferred(value) { json::encode([value]) }
print(inferred(std::fs::metadata(".")?))
