//! `eldiro run --profile`
//!
//! Shares differ from run to run. So each program here spins until the clock says so, and a test asks only
//! for what holds unless the machine stalls for nearly all of that time.

use expect_test::expect;

use crate::support::{Folder, engines};

/// A row of a table: its four figures but the time, and its text with single spaces.
struct Row {
    own: f64,
    collecting: f64,
    total: f64,
    text: String,
}

struct Report {
    text: String,
    rows: Vec<Row>,
}

impl Report {
    /// The one row whose text starts so.
    fn row(&self, start: &str) -> &Row {
        let rows = Vec::from_iter(self.rows.iter().filter(|it| it.text.starts_with(start)));
        assert_eq!(rows.len(), 1, "rows of `{start}` in\n{}", self.text);
        rows[0]
    }

    fn check(&self, holds: bool) {
        assert!(holds, "{}", self.text);
    }
}

fn all_engines() -> impl Iterator<Item = &'static str> {
    engines().into_iter().chain(["auto"])
}

/// Calls `round()` for half a second, and until the compiler has had much less time than the program.
fn repeating(items: &str) -> String {
    format!(
        "{items}
use std::time
let end = time::now() + 0.5
let mut rounds = 0
while time::now() < end || rounds < 100 {{ round(); rounds += 1 }}
"
    )
}

fn profile(folder: &Folder, engine: &str) -> Report {
    let outcome = folder.run(&["run", "--profile", "--engine", engine, "a.eld"]);
    assert_eq!(
        (outcome.code, &*outcome.stdout),
        (0, ""),
        "{}",
        outcome.stderr
    );
    let row = |line: &str| {
        let share = |start, end| {
            let digits = line.get(start..end)?.trim().strip_suffix('%')?;
            digits.parse::<f64>().ok()
        };
        let words = line.get(34..)?.split_whitespace();
        Some(Row {
            own: share(0, 7)?,
            collecting: share(17, 24).unwrap_or(0.0),
            total: share(24, 32)?,
            text: Vec::from_iter(words).join(" "),
        })
    };
    Report {
        rows: outcome.stderr.lines().filter_map(row).collect(),
        text: format!("on {engine}:\n{}", outcome.stderr),
    }
}

#[test]
fn inlined_functions_and_the_lines_of_one_loop_are_told_apart() {
    let folder = Folder::with_script(repeating(
        "fn heavy(x: Int) -> Int {
    let a = (x * 31 + 7) % 1000003
    let b = (a * 33 + 9) % 1000003
    (b * 37 + 1) % 1000003
}
fn light(x: Int) -> Int { (x * 41 + 3) % 1000003 }
let mut state = 1
fn round() {
    let mut x = state % 1000
    for _ in 0..20000 {
        x = heavy(x)
        x = light(x)
    }
    state = x
}",
    ));
    let mir = folder.run(&["show", "mir", "a.eld"]).stdout;
    assert!(mir.contains("inlined from heavy") && mir.contains("inlined from light"));
    for engine in all_engines() {
        let report = profile(&folder, engine);
        let (heavy, light) = (report.row("heavy a.eld:1"), report.row("light a.eld:6"));
        report.check(heavy.own > light.own && light.own > 0.0);
        for line in ["a.eld:2 let a", "a.eld:3 let b", "a.eld:4 (b * 37"] {
            report.check(report.row(line).own > 0.0);
        }
        report.check(report.row("round").total >= heavy.total);
    }
}

#[test]
fn the_links_of_a_fused_chain_and_the_parts_of_a_vector_have_their_own_time() {
    // Each link waits for the other's result, or the processor could do the work of one behind the other's.
    let folder = Folder::with_script(repeating(
        "let mut last = 2.0
fn roots(n: Int) -> Iter<Float> {
    for _ in 0..n { yield (last + 3.0).sqrt().sqrt().sqrt() }
}
fn soften(x: Float) -> Float { (x + 1.0).sqrt().sqrt().sqrt() }
let xs = List::generate(5000, |i| i as Float)
fn round() {
    xs[0] = roots(2000).map(|x| { last = (x + 5.0).sqrt().sqrt().sqrt(); last }).sum()
    for i in 0..xs.len() { xs[i] = soften(xs[i]) }
}",
    ));
    for engine in all_engines() {
        let report = profile(&folder, engine);
        for function in [
            "roots a.eld:2",
            "soften a.eld:5",
            "round::closure a.eld:8:29",
        ] {
            report.check(report.row(function).own > 0.0);
        }
    }
}

#[test]
fn functions_of_one_name_are_kept_apart() {
    let spin = "fn spin(n: Int) -> Int { if n < 2 { n } else { spin(n - 1) + spin(n - 2) } }";
    let script = format!("{spin}\nuse other\nfn round() {{ assert(spin(17) == other::spin(17)) }}");
    let folder =
        Folder::with_script(repeating(&script)).with("other.eld", format!("\r\npub {spin}"));
    for engine in all_engines() {
        let report = profile(&folder, engine);
        for function in ["spin a.eld:1", "spin other.eld:2"] {
            // A recursion counts once.
            let row = report.row(function);
            report.check(row.own > 0.0 && row.own == row.total);
        }
    }
}

#[test]
fn collections_count_for_the_line_that_allocates() {
    let folder = Folder::with_script(repeating(
        "struct Node { next: Option<Node> }
let mut kept: Option<Node> = None
# With one length, a collection could fall due at the end of every round, where the clock is read.
let mut length = 1
fn round() {
    kept = None
    length = length * 7 % 40009
    for _ in 0..length {
        kept = Some(Node { next: kept })
    }
}",
    ));
    for engine in all_engines() {
        let report = profile(&folder, engine);
        report.check(report.row("a.eld:9").collecting > 0.0);
        report.check(report.row("round").collecting > 0.0);
    }
}

#[test]
fn a_wait_below_a_deep_recursion_leads_to_every_caller() {
    let folder = Folder::with_script(
        "use std::time
fn down(n: Int) -> Int {
    if n == 0 { time::sleep(1.0); 0 } else { across(n - 1) % 7 }
}
fn across(n: Int) -> Int { down(n) + 1 }
down(100000)",
    );
    for engine in all_engines() {
        let report = profile(&folder, engine);
        let sleep = report.row("time::sleep library").own;
        report.check(sleep > 0.0 && report.row("a.eld:3").own >= sleep);
        for function in ["down", "across", "<top level>"] {
            report.check((sleep..=100.0).contains(&report.row(function).total));
        }
    }
}

#[test]
fn what_follows_a_deep_recursion_has_its_own_time() {
    let folder = Folder::with_script(
        "use std::time
fn down(n: Int) -> Int { if n == 0 { time::sleep(0.05); 0 } else { down(n - 1) % 7 + 1 } }
fn nap() { time::sleep(0.4) }
down(900000)
nap()",
    );
    for engine in all_engines() {
        let report = profile(&folder, engine);
        report.check(report.row("nap").total > 0.0);
    }
}

#[test]
fn a_run_ends_as_it_would_have_and_is_reported_all_the_same() {
    let endings = ["", "[1][count]", "std::process::exit(7)", "loop {}"];
    for (engine, ending) in all_engines().flat_map(|it| endings.map(|ending| (it, ending))) {
        let script = format!(
            "let mut count = 0\nwhile count < 300000 {{ count += 1 }}\nprint(count)\n{ending}"
        );
        let folder = Folder::with_script(script);
        let timeout = if ending == "loop {}" { "0.3" } else { "600" };
        let flags = ["run", "--engine", engine, "--timeout", timeout];
        let profiled = folder.run(&[&flags[..], &["--profile=a.svg", "a.eld"]].concat());
        if ending == "loop {}" {
            // On a slow machine the time may run out in the compiler, and then nothing has run.
            let has_begun = !profiled.stderr.contains("none of it has run");
            assert!(profiled.code == 1 && profiled.stderr.contains("\nprofile: ") == has_begun);
            continue;
        }
        let plain = folder.run(&[&flags[..], &["a.eld"]].concat());
        assert_eq!((&*profiled.stdout, profiled.code), ("300000\n", plain.code));
        let report = profiled.stderr.strip_prefix(&plain.stderr).unwrap();
        assert!(report.starts_with("profile: "), "{report}");
        assert!(folder.read("a.svg").trim_end().ends_with("</svg>"));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_is_followed_by_the_report() {
    use std::io::{BufRead, BufReader, read_to_string};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::with_script("eprint(\"ready\")\nloop {}");
    // The process gives itself only a moment to end, which a busy machine may not grant at once.
    let is_reported = || {
        let mut command = folder.command(&["run", "--profile", "a.eld"]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        stderr.read_line(&mut String::new()).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let rest = read_to_string(stderr).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        rest.contains("\nprofile: ")
    };
    assert!((0..10).any(|_| is_reported()));
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_the_picture() {
    let name = "a <b>&c;d\u{1}.eld";
    let folder = Folder::new().with(name, "fn nap() { std::time::sleep(0.5) }\nnap()");
    assert_eq!(folder.run(&["run", "--profile=a.svg", name]).code, 0);
    let picture = folder.read("a.svg");
    assert!(
        picture.contains("<title>nap (a &lt;b&gt;&amp;c\u{37e}d .eld:1) ("),
        "{picture}"
    );
    assert!(!picture.contains("<b>") && !picture.contains('\u{1}'));
}

#[test]
fn a_bad_picture_is_refused_before_the_run() {
    let folder = Folder::with_script("print(1)").with("b.svg", "print(2)");
    std::fs::create_dir(folder.path("folder.svg")).unwrap();
    let check = |args: &[&str], expect| folder.check(&[&["run"], args].concat(), "", expect);
    check(
        &["--profile=a.eld", "a.eld"],
        expect![[r#"
        error: the flame graph needs a file whose name ends in `.svg`, and not `a.eld`
        [exit 2]
    "#]],
    );
    check(
        &["--profile", "out.svg", "a.eld"],
        expect![[r#"
        error: `out.svg` is no script; to draw a flame graph there, write `--profile=out.svg`
        [exit 2]
    "#]],
    );
    check(
        &["--profile=b.svg", "b.svg"],
        expect![[r#"
        error: cannot write `b.svg`: it is a script
        [exit 2]
    "#]],
    );
    check(
        &["--profile=folder.svg", "a.eld"],
        expect![[r#"
        error: cannot write `folder.svg`: it is not a regular file
        [exit 2]
    "#]],
    );
    #[cfg(unix)]
    {
        check(
            &["--profile=missing/a.svg", "a.eld"],
            expect![[r#"
            error: cannot write `missing/a.svg`: no such file or directory
            [exit 2]
        "#]],
        );
        std::os::unix::fs::symlink("a.eld", folder.path("link.svg")).unwrap();
        check(
            &["--profile=link.svg", "b.svg"],
            expect![[r#"
            error: cannot write `link.svg`: it is a script
            [exit 2]
        "#]],
        );
    }
    assert_eq!(
        [folder.read("a.eld"), folder.read("b.svg")],
        ["print(1)", "print(2)"]
    );
}
