//! Programs that are long or deep in one way, to load the compiler and not the engine.

pub(super) struct Shape {
    pub(super) name: &'static str,
    /// The smaller of the two sizes that it is measured at.
    pub(super) size: usize,
    pub(super) write: fn(usize) -> Script,
}

pub(super) struct Script {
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
    Shape { name: "data_literal", size: 5000, write: data_literal },
    Shape { name: "literal_of_calls", size: 5000, write: literal_of_calls },
    Shape { name: "unused_variables", size: 1200, write: unused_variables },
];

/// It is piped to the REPL, and has errors.
pub(super) const SESSION: Shape = Shape {
    name: "repl_typos",
    size: 500,
    write: repl_typos,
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
    // The optimiser cannot know that each loop has one turn.
    let start = "let zero = std::env::args().len()\nlet mut sum = 0\n";
    let loops = repeat("for i_THIS in 0..zero + 1 { sum += i_THIS\n", size);
    Script {
        text: format!("{start}{loops}{}\nprint(sum)\n", "}".repeat(size)),
        output: "0".into(),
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

fn repeat(template: &str, count: usize) -> String {
    let copy = |this: usize| {
        template
            .replace("THIS", &this.to_string())
            .replace("NEXT", &(this + 1).to_string())
    };
    (0..count).map(copy).collect()
}
