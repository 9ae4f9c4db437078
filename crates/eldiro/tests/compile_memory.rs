//! How well the limit on the memory for compiling bounds what the compiler really takes. The test is
//! alone in its process, because it weighs the process. `--nocapture` shows each script's figures.

#![cfg(test)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Write;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use eldiro::{Backend, Engine, ErrorKind};
use generator::sweep;

#[global_allocator]
static ALLOCATOR: Scales = Scales;

struct Scales;

static BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

// SAFETY: the system's allocator does all the work.
unsafe impl GlobalAlloc for Scales {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let before = BYTES.fetch_add(layout.size(), Relaxed);
        PEAK.fetch_max(before + layout.size(), Relaxed);
        // SAFETY: passed on from the caller.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: passed on from the caller.
        unsafe { System.dealloc(block, layout) }
    }
}

const LIMIT: usize = 8 << 20;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, n| {
        writeln!(text, "{}", line(n)).unwrap();
        text
    })
}

/// `f{n}` gives a tuple of 2ⁿ⁺¹ copies of its argument.
fn doubling_functions(count: usize) -> String {
    let next = |n| format!("fn f{}(x) {{ (f{n}(x), f{n}(x)) }}", n + 1);
    format!("fn f0(x) {{ (x, x) }}\n{}", lines(count, next))
}

/// Scripts that are costly to compile, each of a size that grows with `n`.
fn hostile_scripts(n: usize) -> Vec<(&'static str, String)> {
    let list = |count, item: &dyn Fn(usize) -> String| lines(count, |n| item(n) + ",");
    let wide_struct = format!("struct S {{ {} }}\n", list(n, &|n| format!("a{n}: Int")));
    let aliases = lines(8, |n| format!("type T{} = (T{n}, T{n})", n + 1));
    let pair = |n: usize| {
        let flag = |at| if at % 24 == n % 24 { "true" } else { "_" }.to_owned();
        format!("({}) => {n}", list(48, &flag))
    };
    let long = "x".repeat(n * 16);
    // It makes some `n` instances of `f0`, which the text must have.
    let depth = n.ilog2() as usize - 1;
    let fan_out = lines(depth, |n| {
        format!("fn f{}<T>(x: T) {{ f{n}([x]); f{n}(Some(x)) }}", n + 1)
    }) + &format!("f{depth}(1)\n");
    vec![
        ("a long comment", format!("# {}", "x".repeat(n * 4096))),
        (
            "a long string",
            format!("print(\"{}\")", "x".repeat(n * 4096)),
        ),
        ("a long list", format!("print([{}])", "1,".repeat(n * 64))),
        (
            "statements",
            format!("let mut x = 0\n{}", "x+=1\n".repeat(n * 16)),
        ),
        (
            "closures",
            format!("print([{}].len())", "||1,".repeat(n * 8)),
        ),
        ("functions", lines(n * 8, |n| format!("fn f{n}(x){{x}}"))),
        ("syntax errors", ")(}\n".repeat(n * 16)),
        ("unknown names", "x\n".repeat(n * 16)),
        ("type errors", "1+\"\"\n".repeat(n * 16)),
        (
            "warnings",
            format!("fn f() {{\n{}}}", "let x=1\n".repeat(n * 16)),
        ),
        (
            "large types",
            doubling_functions(10) + &lines(n, |n| format!("fn g{n}(x) {{ f10([x]); }}")),
        ),
        (
            "large types in errors",
            doubling_functions(10) + "let a = f10(1)\n" + &"a+1\n".repeat(n * 4),
        ),
        (
            "aliases",
            format!(
                "type T0 = Int\n{aliases}{}",
                lines(n, |n| format!("fn f{n}(x: T8) {{}}"))
            ),
        ),
        (
            "long names in errors",
            format!(
                "struct S{long} {{}}\nlet a = S{long} {{}}\n{}",
                "a+1\n".repeat(n / 4)
            ),
        ),
        (
            "instances",
            format!("{fan_out}fn f0<T>(x: T) {{ print(x) }}"),
        ),
        (
            "instances of long names",
            format!("{fan_out}fn f0<T>(x: T) {{ {long}(x) }}\nfn {long}<T>(x: T) {{}}"),
        ),
        ("instances of wide structs", {
            let fields = list(n, &|n| format!("a{n}: T"));
            format!(
                "{fan_out}fn f0<T>(x: T) {{ let all: List<S<T>> = []; for s in all {{ s.a0 = x }} }}\nstruct S<T> {{ {fields} }}"
            )
        }),
        ("schemas", {
            let uses = |n| {
                format!(
                    "struct U{n} {{ s: S }}\nlet _: Result<U{n}, String> = std::json::decode(\"\")"
                )
            };
            format!("{wide_struct}{}", lines(n / 4, uses))
        }),
        ("overlapping ranges", {
            let arms = list(n, &|at| format!("{at}..={} if x > 0 => 1", at + n));
            format!("fn f(x: Int) -> Int {{ match x {{ {arms} _ => 0 }} }}\nf(1)")
        }),
        ("inlining", {
            let chain = "print(xs.iter().map(|x| x + 1).filter(|x| x > 1).skip(1).sum())\n";
            format!("let xs = [1]\n{}", chain.repeat(n / 4))
        }),
        ("wide records", {
            let first = format!("let s = S {{ {} }}\n", list(n, &|n| format!("a{n}: 0")));
            wide_struct.clone() + &first + &"print(S { a0: 1, ..s }.a1)\n".repeat(n)
        }),
        ("defaults", {
            let params = list(n, &|n| format!("a{n}: Int = 0"));
            format!("fn f({params}) {{}}\n{}", "f()\n".repeat(n))
        }),
        ("live variables", {
            let lets = lines(n, |n| format!("let a{n} = [x]"));
            let uses = lines(n, |n| format!("if x > {n} {{ yield a{n} }}"));
            format!("fn f(x: Int) -> Iter<List<Int>> {{\n{lets}{uses}}}\nprint(f(1).to_list())")
        }),
        ("variables live across calls", {
            let lets = lines(n, |n| format!("let a{n} = [x]"));
            let uses = lines(n, |n| format!("print(a{n})"));
            format!("fn f(x: Int) {{\n{lets}{uses}}}\nf(1)")
        }),
        ("captures", {
            let (lets, all) = (
                lines(n, |n| format!("let a{n} = [x]")),
                list(n, &|n| format!("a{n}")),
            );
            format!(
                "fn f(x: Int) {{\n{lets}{}[{all}] }}\nf(1)",
                "|| ".repeat(n.min(500) / 4)
            )
        }),
        ("a match", {
            let flags = list(48, &|_| "Bool".to_owned());
            format!(
                "fn f(x: ({flags})) -> Int {{ match x {{ {} _ => 0 }} }}",
                list(n / 8, &pair)
            )
        }),
        (
            "traits",
            "trait T0 {}\n".to_owned() + &lines(n * 2, |n| format!("trait T{}: T{n} {{}}", n + 1)),
        ),
        ("modules", lines(n * 2, |n| format!("use empty{n}"))),
        ("glob imports", lines(n, |n| format!("use glob{n}"))),
        ("endless modules", "use next0".to_owned()),
    ]
}

fn module(path: &str) -> Option<String> {
    let name = path.trim_end_matches(|c: char| c.is_ascii_digit());
    let number: usize = path[name.len()..].parse().ok()?;
    Some(match name {
        "empty" => String::new(),
        "glob" => "use names0::*".to_owned(),
        "names" => lines(500, |n| format!("pub fn f{n}() {{}}")),
        "next" => format!("use next{}", number + 1),
        _ => return None,
    })
}

/// The most that loading a script adds to the process, as a share of the limit.
fn weigh_load(engine: &Engine, text: &str) -> f64 {
    // The text is copied once before it is counted.
    let before = BYTES.load(Relaxed) + text.len();
    PEAK.store(before, Relaxed);
    let kind = engine.load("a.eld", text).err().map(|error| error.kind());
    assert_ne!(kind, Some(ErrorKind::Internal));
    let share = (PEAK.load(Relaxed) - before) as f64 / LIMIT as f64;
    // Another thread frees what a failed compilation has made, which would hide a part of the next.
    std::thread::sleep(Duration::from_millis(sweep(1, 50)));
    share
}

#[test]
fn the_real_peak_stays_near_the_limit() {
    let mut engine = Engine::new();
    engine.set_compile_memory_limit(LIMIT);
    engine.set_module_loader(module).set_output(std::io::sink());
    let mut heaviest = 0.0_f64;
    for &backend in sweep(&[Backend::Jit][..], &[Backend::Vm, Backend::Jit]) {
        for &size in sweep(&[1024][..], &[64, 128, 256, 512, 1024, 2048, 4096]) {
            for (name, text) in hostile_scripts(size) {
                let share = weigh_load(engine.set_backend(backend), &text);
                println!("{share:.2} of the limit: {name}, {size}, {backend:?}");
                assert!(share < 2.0);
                heaviest = heaviest.max(share);
            }
        }
    }
    // A count that was far too high would pass that too.
    assert!(heaviest > 0.5);
}
