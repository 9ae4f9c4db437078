enum Light { Red, Amber, Green }
fn a(x: Light) { match x { Light::Red | Light::Green => () } } # compile-error
# err: Light::Amber
fn b(x: Int) { match x { 0..=9 => () } } # compile-error
fn c(x: Bool) { match x { true => (), _ if !x => () } } # compile-error
fn d(x: List<Int>) { match x { [] | [_, _, ..] => () } } # compile-error
# err: `[_]`
let Some(e) = Some(1) # compile-error
for (1, f) in [(1, 2)] {} # compile-error
