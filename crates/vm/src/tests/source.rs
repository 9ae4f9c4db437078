//! What source text compiles to.

use engine::{Detail, Engine, Form, Host, NoModules, Options, Resume, Session, Source, Unit};
use expect_test::{Expect, expect};

fn load(text: &str) -> (Session, Unit) {
    let options = Options {
        engine: Engine::Vm,
        ..Options::default()
    };
    let mut session = Session::new(options, Host::default());
    let source = Source {
        name: "main.eld".into(),
        text: text.into(),
    };
    let unit = session.add_file(source, &mut NoModules);
    (session, unit.unwrap())
}

/// The listing of the function `f`, without its source.
fn listing(text: &str) -> String {
    let (session, unit) = load(text);
    let rows = session
        .compiler()
        .listing(session.program(), &unit, Form::Bytecode, Detail::default())
        .unwrap();
    let mut functions = rows.chunk_by(|_, next| next.kind != "function");
    let rows = functions.find(|it| it[0].text.starts_with("fn f("));
    let code = rows.unwrap().iter().filter(|row| row.kind != "source");
    code.map(|row| format!("{}{}\n", "  ".repeat(row.depth), row.text))
        .collect()
}

fn check(text: &str, expected: Expect) {
    expected.assert_eq(&listing(text));
}

#[test]
fn a_counted_for_is_its_while() {
    let with_for = "fn f(n: Int) -> Int {
        let mut total = 0
        for i in 0..n { total += i }
        total
    }";
    let with_while = "fn f(n: Int) -> Int {
        let mut total = 0
        let mut i = 0
        while i < n { total += i; i += 1 }
        total
    }";
    assert_eq!(listing(with_for), listing(with_while));
    check(
        with_for,
        expect![[r#"
        fn f(r0: n), 3 registers
           0  int             r1 = 0                     # total
           1  int             r2 = 0                     # i
           2  if_le           if r0 <= r2 goto 6
           3  add             r1 = r1 + r2               # total
           4  wrap_add_imm    r2 = r2 + 1                # i
           5  if_lt           if r2 < r0 goto 3
           6  return          return r1
    "#]],
    );
}

#[test]
fn a_call_carries_its_arguments_and_results() {
    check(
        "fn f(n: Int) -> (Int, Int) {
            if n == 0 { return (0, 1) }
            let (a, b) = f(n - 1)
            (b, a + b)
        }",
        expect![[r#"
            fn f(r0: n), 4 registers
               0  if_ne_imm       if r0 != 0 goto 4
               1  int             r1 = 0
               2  int             r2 = 1
               3  return_parts    return r1, r2
               4  sub_imm         r0 = r0 - 1
               5  if_ne_imm       if r0 != 0 goto 10
               6  int             r1 = 0                     # a
               7  int             r2 = 1                     # b
               8  add             r3 = r1 + r2
               9  return_parts    return r2, r3
              10  sub_imm         r0 = r0 - 1
              11  call1           r0, r1 = f(r0)             # a
              12  add             r2 = r0 + r1               # b
              13  add             r3 = r1 + r2
              14  return_parts    return r2, r3
        "#]],
    );
}

#[test]
fn float_operations_pair_up_and_constants_leave_the_loop() {
    check(
        "fn f(mut x: Float, c: Float) -> Float {
            while x < 100.0 { x = x * 1.5 + c }
            x
        }",
        expect![[r#"
            fn f(r0: x, r1: c), 4 registers
               0  float           r2 = 100.0
               1  float           r3 = 1.5
               2  if_not_float_lt if !(r0 < r2) goto 5
               3  float_mul_add   r0 = r0 * r3 + r1          # x
               4  if_float_lt     if r0 < r2 goto 3
               5  return          return r0
        "#]],
    );
}

#[test]
fn a_dense_match_is_a_table_and_a_sparse_one_a_search() {
    check(
        "fn f(n: Int) -> Int {
            match n { 1 => n * 5, 2 | 4 => -n, 1000 => n / 3, 2000 => n >> 1, 3000 => n + 1, _ => n }
        }",
        expect![[r#"
            fn f(r0: n), 2 registers
               0  if_ge_imm       if r0 >= 1000 goto 2
               1  jump_table      on r0 from 1 goto 8, 10, 19, 10 else 19
               2  if_ge_imm       if r0 >= 2000 goto 5
               3  if_eq_imm       if r0 == 1000 goto 13
               4  return          return r0
               5  if_eq_imm       if r0 == 2000 goto 15
               6  if_eq_imm       if r0 == 3000 goto 17
               7  return          return r0
               8  int             r1 = 5
               9  return          return r1
              10  int             r1 = 0
              11  wrap_sub        r1 = r1 - r0
              12  return          return r1
              13  int             r1 = 333
              14  return          return r1
              15  int             r1 = 1000
              16  return          return r1
              17  int             r1 = 3001
              18  return          return r1
              19  return          return r0
        "#]],
    );
}

#[test]
fn a_failure_is_moved_out_of_the_way() {
    check(
        r#"struct Stack { items: List<String> }
        fn f(stack: Stack, name: String) {
            if name.len() == 0 { panic("no name") }
            stack.items.push(name + "!")
        }"#,
        expect![[r#"
            fn f(r0: stack, r1: name), 4 registers
               0  string_len      r2 = len(r1)
               1  if_eq_imm       if r2 == 0 goto 8
               2  null            r2 = null
               3  constant        r3 = "!"
               4  native          r1 = String::_append(r1, r2, r3)
               5  push            r0.push(r1)
               6  barrier         r0 holds r1
               7  return_unit     return
               8  constant        r0 = "no name"
               9  fail            fail r0
        "#]],
    );
}

fn trace(text: &str, resume: impl Fn(usize) -> Resume) -> (String, bool) {
    let (mut session, unit) = load(text);
    let mut lines = Vec::new();
    let outcome = session.trace(&unit, |traced| {
        let step = traced.step;
        let effects = traced.effects.iter();
        let changes = effects.map(|it| format!("  r{} ← {}", it.registers[0], it.value));
        lines.push(format!(
            "{} {}{}\n",
            step.depth,
            step.text,
            changes.collect::<String>()
        ));
        resume(lines.len())
    });
    (lines.concat(), outcome.is_ok())
}

const COUNTDOWN: &str = "fn f(n: Int) -> Int { if n == 0 { 7 } else { f(n - 1) / n } }\n";

#[test]
fn a_trace_shows_each_step_and_what_it_wrote() {
    let (steps, is_ok) = trace(&format!("{COUNTDOWN} print(f(1))"), |_| Resume::Step);
    assert!(is_ok);
    expect![[r#"
        0 int             r0 = 1
        0 call1           r0 = f(r0)
        1 if_ne_imm       if r0 != 0 goto 3
        1 sub_imm         r1 = r0 - 1  r1 ← 0
        1 call1           r1 = f(r1)
        2 if_ne_imm       if r0 != 0 goto 3
        2 int             r1 = 7  r1 ← 7
        2 return          return r1  r1 ← 7
        1 div             r0 = r1 / r0  r0 ← 7
        1 return          return r0  r0 ← 7
        0 call1           print<Int>(r0)
        1 native          r0 = Int::_text(r0)  r0 ← "7"
        1 native          _print(r0)
        1 return_unit     return
        0 return_unit     return
    "#]]
    .assert_eq(&steps);
}

#[test]
fn a_trace_can_be_left_or_stopped() {
    let text = format!("{COUNTDOWN} print(f(1000))");
    for (last, is_ok) in [(Resume::Run, true), (Resume::Stop, false)] {
        let outcome = trace(&text, |count| if count < 5 { Resume::Step } else { last });
        assert_eq!((outcome.0.lines().count(), outcome.1), (5, is_ok));
    }
}
