//! Programs that are long or deep in one way, to load the compiler and not the engine.

use crate::front_end::repeat;

/// Defines a number whose value the optimiser cannot know.
const UNKNOWN_ZERO: &str = "let zero = std::env::args().len()\n";

pub(super) struct Shape {
    pub(super) name: &'static str,
    /// The smaller of the two sizes that it is measured at.
    pub(super) size: usize,
    pub(super) write: fn(usize) -> Script,
}

pub(super) struct Script {
    /// A line `# file: NAME` starts the module `NAME`.
    pub(super) text: String,
    pub(super) output: String,
}

/// Each is a file, which is checked and run.
#[rustfmt::skip]
pub(super) const FILES: &[Shape] = &[
    Shape { name: "nested_structs", size: 500, write: nested_structs },
    Shape { name: "nested_enums", size: 500, write: nested_enums },
    Shape { name: "impls_on_lists", size: 500, write: impls_on_lists },
    Shape { name: "supertraits", size: 300, write: supertraits },
    Shape { name: "inherited_methods", size: 300, write: inherited_methods },
    Shape { name: "nested_loops", size: 60, write: nested_loops },
    Shape { name: "long_chain", size: 90, write: long_chain },
    Shape { name: "many_chains", size: 100, write: many_chains },
    Shape { name: "data_literal", size: 5000, write: data_literal },
    Shape { name: "literal_of_calls", size: 5000, write: literal_of_calls },
    Shape { name: "unused_variables", size: 1200, write: unused_variables },
    Shape { name: "default_methods", size: 300, write: default_methods },
    Shape { name: "globs_in_modules", size: 300, write: globs_in_modules },
    Shape { name: "globs_in_functions", size: 300, write: globs_in_functions },
    Shape { name: "struct_patterns", size: 300, write: struct_patterns },
];

/// Each is a file with errors, which is only checked.
#[rustfmt::skip]
pub(super) const MISTAKES: &[Shape] = &[
    Shape { name: "unknown_methods", size: 500, write: unknown_methods },
    Shape { name: "missing_arms", size: 300, write: missing_arms },
    Shape { name: "missing_methods", size: 200, write: missing_methods },
    Shape { name: "missing_fields", size: 300, write: missing_fields },
];

/// It is piped to the REPL, and has errors.
pub(super) const TYPOS: Shape = Shape {
    name: "repl_typos",
    size: 500,
    write: repl_typos,
};

/// It is piped to the REPL.
pub(super) const OPERATORS: Shape = Shape {
    name: "repl_operators",
    size: 190,
    write: repl_operators,
};

fn nested_structs(size: usize) -> Script {
    let template = "\
struct SNEXT { x: Option<STHIS> }
fn equal_THIS(a: SNEXT) -> Bool { a == a }
";
    Script {
        text: "struct S0 { x: Int }\n".to_owned() + &repeat(template, size),
        output: String::new(),
    }
}

fn nested_enums(size: usize) -> Script {
    let template = "enum ENEXT { A, B(ETHIS) }\nprint(ENEXT::A == ENEXT::A)\n";
    Script {
        text: "enum E0 { A }\n".to_owned() + &repeat(template, size),
        output: "true\n".repeat(size),
    }
}

fn impls_on_lists(size: usize) -> Script {
    let template = "\
struct STHIS {}
impl T for List<STHIS> { fn f(self) -> Int { THIS } }
print([STHIS {}].f())
";
    Script {
        text: "trait T { fn f(self) -> Int }\n".to_owned() + &repeat(template, size),
        output: repeat("THIS\n", size),
    }
}

fn supertraits(size: usize) -> Script {
    let template = "\
trait TNEXT: TTHIS { fn f_THIS(self) -> Int { THIS } }
impl TNEXT for Int {}
";
    let first = "trait T0 { fn first(self) -> Int { 1 } }\nimpl T0 for Int {}\n";
    Script {
        text: first.to_owned() + &repeat(template, size),
        output: String::new(),
    }
}

fn inherited_methods(size: usize) -> Script {
    let template = "\
fn g_THIS<T: TNEXT>(x: T) -> Int { x.first() * x.f_THIS() }
print(g_THIS(0))
";
    Script {
        text: supertraits(size).text + &repeat(template, size),
        output: repeat("THIS\n", size),
    }
}

fn nested_loops(size: usize) -> Script {
    let start = format!("{UNKNOWN_ZERO}let mut sum = 0\n");
    let loops = repeat("for i_THIS in 0..zero + 1 { sum += i_THIS\n", size);
    Script {
        text: format!("{start}{loops}{}\nprint(sum)\n", "}".repeat(size)),
        output: "0".into(),
    }
}

fn long_chain(size: usize) -> Script {
    let links = repeat("    .filter(|x| x + THIS >= zero)\n", size);
    Script {
        text: format!("{UNKNOWN_ZERO}let sum = (0..4).iter()\n{links}.sum()\nprint(sum)\n"),
        output: "6".into(),
    }
}

fn many_chains(size: usize) -> Script {
    let chain = "sum += (0..zero + 4).iter().filter(|x| x + THIS >= 0).map(|x| x * 2).sum()\n";
    let chains = repeat(chain, size);
    Script {
        text: format!("{UNKNOWN_ZERO}let mut sum = 0\n{chains}print(sum)\n"),
        output: (12 * size).to_string(),
    }
}

fn data_literal(size: usize) -> Script {
    rows(
        "Row { id: THIS, name: \"vTHIS\", parts: [THIS, 2] },\n",
        size,
    )
}

fn literal_of_calls(size: usize) -> Script {
    rows("row(THIS, \"vTHIS\"),\n", size)
}

fn rows(template: &str, size: usize) -> Script {
    let items = "\
struct Row { id: Int, name: String, parts: List<Int> }
fn row(id: Int, name: String) -> Row { Row { id, name, parts: [] } }
";
    let rows = repeat(template, size);
    Script {
        text: format!("{items}let rows = [\n{rows}]\nprint(rows.len())\n"),
        output: size.to_string(),
    }
}

fn unused_variables(size: usize) -> Script {
    let variables = repeat("let vTHIS = 1\n", size);
    Script {
        text: format!("fn f() {{\n{variables}}}\nf()\n"),
        output: String::new(),
    }
}

fn repl_typos(size: usize) -> Script {
    Script {
        text: repeat("let valueTHIS = THIS\nvaluxTHIS\n", size),
        output: String::new(),
    }
}

fn repl_operators(size: usize) -> Script {
    Script {
        text: format!("0 +\n{}  0\n", repeat("  1 +\n", size)),
        output: format!("{size}: Int"),
    }
}

fn default_methods(size: usize) -> Script {
    let user = "struct STHIS {}\nimpl T for STHIS {}\n";
    wide("trait T", "fn fTHIS(self) {}\n", user, size)
}

fn globs_in_modules(size: usize) -> Script {
    let main = repeat("use mTHIS\nprint(mTHIS::f())\n", size);
    let hub = repeat("pub fn hTHIS() -> Int { THIS }\n", size);
    let module = "# file: mTHIS\nuse hub::*\npub fn f() -> Int { hTHIS() }\n";
    Script {
        text: format!("{main}# file: hub\n{hub}{}", repeat(module, size)),
        output: repeat("THIS\n", size),
    }
}

fn globs_in_functions(size: usize) -> Script {
    let user = "fn fTHIS() -> E { use E::*; VTHIS }\n";
    wide("enum E", "VTHIS\n", user, size)
}

fn struct_patterns(size: usize) -> Script {
    let user = "fn gTHIS(s: S) -> Int { let S { fTHIS, .. } = s; fTHIS }\n";
    wide("struct S", "fTHIS: Int\n", user, size)
}

fn unknown_methods(size: usize) -> Script {
    let user = "S {}.metxTHIS()\n";
    wide("struct S {}\nimpl S", "fn methTHIS(self) {}\n", user, size)
}

fn missing_arms(size: usize) -> Script {
    let user = "fn fTHIS(e: E) -> Int { match e { E::VTHIS => 1 } }\n";
    wide("enum E", "VTHIS\n", user, size)
}

fn missing_methods(size: usize) -> Script {
    let user = "struct STHIS {}\nimpl T for STHIS {}\n";
    wide("trait T", "fn fTHIS(self)\n", user, size)
}

fn missing_fields(size: usize) -> Script {
    wide("struct S", "fTHIS: Int\n", "let _ = S { fTHIS: 1 }\n", size)
}

/// One item with so many members, and then as many users of it.
fn wide(header: &str, member: &str, user: &str, size: usize) -> Script {
    let (members, users) = (repeat(member, size), repeat(user, size));
    Script {
        text: format!("{header} {{\n{members}}}\n{users}"),
        output: String::new(),
    }
}
