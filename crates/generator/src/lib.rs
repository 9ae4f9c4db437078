//! Writes random programs that are well typed, for *differential testing*: every back end must give
//! the same output for the same program (McKeeman, "Differential Testing for Software", 1998).
//! Csmith does this for C (Yang, Chen, Eide and Regehr, "Finding and Understanding Bugs in C
//! Compilers", 2011).
//!
//! Random text would hardly ever pass the type checker. So generation is *type-directed*: it runs
//! the typing rules backwards, from a type to an expression of that type (Pałka, Claessen, Russo
//! and Hughes, "Testing an Optimising Compiler by Generating Random Lambda Terms", 2011).
//!
//! ```text
//! an Int, at depth 2            may be  (if … { … } else { … })
//!   a Bool, at depth 1          may be  (… < …)
//!     two Floats, at depth 0    must be variables, fields or literals, such as v3 and 2.5
//! ```
//!
//! So nothing needs checking afterwards, and this crate knows nothing of the compiler. Loops have
//! small bounds and a function calls only those above it, so nearly every program ends at once. It
//! prints much of its state, and some seeds allow operations that can fail. A [`tangle`] is the
//! exception: it is meant to have errors. This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod array_loops;
mod bytes;
mod chains;
mod dispatch;
mod expr;
mod files;
mod function;
mod instance;
mod item;
mod iter;
mod kernel;
mod loops;
mod old_objects;
mod pattern;
mod stmt;
mod strings;
mod tangle;
mod traits;
mod ty;
mod value;
mod value_structs;

use fastrand::Rng;

pub use crate::chains::chains;
pub use crate::files::{File, files};
use crate::function::Param;
use crate::instance::Instance;
use crate::loops::Loop;
use crate::tangle::Tangle;
use crate::traits::Trait;
use crate::ty::Ty;

/// The size of a sweep: a quick sample for `cargo test`, or all of it where `ELDIRO_FULL_SWEEPS` is
/// set, as it is in `.ci/run`.
pub fn sweep<T>(sample: T, full: T) -> T {
    std::env::var_os("ELDIRO_FULL_SWEEPS").map_or(sample, |_| full)
}

/// The program for a seed, which is the same on every machine. It may have several [`files`].
pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let risk = [0, 0, 1, 3, 12][rng.u32(..5) as usize];
    let is_numeric = rng.bool();
    let mut generator = Generator {
        rng,
        risk,
        is_numeric,
        avoids_iterators: seed % 8 == 1,
        ..Generator::default()
    };
    let mut parts = generator.script();
    if seed % 3 == 2 {
        parts.push(Generator::with_seed(seed).array_loops(1));
    }
    generator.spread_over_modules(parts)
}

/// A program for a seed that has nothing but loops over lists of numbers.
pub fn array_loops(seed: u64) -> String {
    Generator::with_seed(seed).array_loops(4)
}

/// The lines of a program of traits and `impl`s, many of which are wrong. Each is a whole item or
/// statement.
pub fn tangle(seed: u64) -> Vec<String> {
    Tangle::new(&mut Generator::with_seed(seed)).lines()
}

/// A program for a seed whose `fn kernel(Int, Int, Float, Bool) -> Int` can be a compute shader.
pub fn kernel(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        is_numeric: true,
        is_kernel: true,
        ..Generator::default()
    };
    let items = indent(&generator.kernel_file());
    format!("{}\n{items}", include_str!("kernel.eld"))
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    /// The chance, in percent, that an operation is left free to fail.
    risk: u32,
    /// Whether it keeps to a few types, so that more of its variables meet in arithmetic.
    is_numeric: bool,
    /// Whether it makes no `Iter`, as only such a program can start unoptimised when it runs in tiers.
    avoids_iterators: bool,
    /// Whether it keeps to what a shader can do.
    is_kernel: bool,
    name_count: usize,
    /// The fields of the structs `S0`, `S1` and so on.
    structs: Vec<Vec<Param>>,
    /// The variants of the enums `E0`, `E1` and so on, which are named `V0`, `V1` and so on.
    enums: Vec<Vec<Vec<Ty>>>,
    /// The types that `A0`, `A1` and so on stand for.
    aliases: Vec<Ty>,
    traits: Vec<Trait>,
    /// The `impl`s of traits that have parameters.
    instances: Vec<Instance>,
    /// The variables and functions in scope.
    variables: Vec<Variable>,
    body: Body,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Ty,
    is_mutable: bool,
    /// The parameters of a `fn` item, of which `ty` has those with no default. Else empty.
    params: Vec<Param>,
}

/// Where in a function, a closure or the script the generator is.
#[derive(Default)]
struct Body {
    /// What `return` takes. `None` in the script, in a default and in a generator.
    result: Option<Ty>,
    /// What `yield` takes, in a generator.
    element: Option<Ty>,
    /// The loops that a `break` can leave, innermost last.
    loops: Vec<Loop>,
}

impl Generator {
    fn with_seed(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            ..Self::default()
        }
    }

    /// A random number from zero up to, but not including, `bound`.
    fn below(&mut self, bound: usize) -> usize {
        self.rng.u32(..bound as u32) as usize
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// Decides whether the next operation is left free to fail at run time, as by overflow.
    fn may_fail(&mut self) -> bool {
        self.chance(self.risk)
    }

    fn one_of<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// From `least` to `most` results of `make`.
    fn several<T>(
        &mut self,
        least: usize,
        most: usize,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let count = least + self.below(most - least + 1);
        (0..count).map(|_| make(self)).collect()
    }

    fn fresh_name(&mut self) -> String {
        self.name_count += 1;
        format!("v{}", self.name_count)
    }

    /// Brings a new immutable variable into scope, and returns its name.
    fn declare(&mut self, ty: &Ty) -> String {
        let name = self.fresh_name();
        self.declare_as(&name, ty);
        name
    }

    fn declare_as(&mut self, name: &str, ty: &Ty) {
        self.variables.push(Variable {
            name: name.into(),
            ty: ty.clone(),
            is_mutable: false,
            params: Vec::new(),
        });
    }

    fn find_variable(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let found = self.variables.iter().filter(|&variable| fits(variable));
        let found: Vec<_> = found.cloned().collect();
        self.one_of_later(&found)
    }

    /// Picks twice and keeps the later, because the nearest variables are the ones that change.
    fn one_of_later<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        if options.is_empty() {
            return None;
        }
        let (first, second) = (self.below(options.len()), self.below(options.len()));
        Some(options[first.max(second)].clone())
    }

    fn scoped<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let len = self.variables.len();
        let made = make(self);
        self.variables.truncate(len);
        made
    }
}

/// Indents generated code by its braces.
fn indent(text: &str) -> String {
    let mut depth = 0;
    let mut indented = String::new();
    for line in text.lines().filter(|line| !line.is_empty()) {
        depth -= usize::from(line.starts_with('}'));
        indented += &format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    indented
}

#[cfg(test)]
mod tests {
    use super::program;

    #[test]
    fn a_seed_decides_the_program() {
        assert_eq!(program(7), program(7));
        assert_ne!(program(7), program(8));
    }

    #[test]
    fn a_few_seeds_reach_every_kind_of_item() {
        let text: String = (0..50).map(program).collect();
        for part in [
            "trait R1: R0",
            "impl<T> R0 for T",
            "impl<T: R0> R1 for T",
            "impl<T: R0> R0 for List<T>",
            "as dyn R1",
            "# file: part2.eld",
            "as dyn Source<",
            "impl SetIndex<",
            "impl From<",
            "impl Mul<",
            "pub type A0",
            "let fn ",
            " && let ",
            "continue 'v",
            "break 'v",
            ", ..",
            "yield ",
            ".flat_map(",
            "0xffff",
            ".to_hex()",
            "r.out += ",
        ] {
            assert!(text.contains(part), "no program has `{part}`");
        }
    }
}
