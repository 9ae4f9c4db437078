//! What the copy of the variables may take, and what stops it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use eldiro::{Engine, ErrorKind, InterruptHandle, Opaque, Script, Tracer};
use expect_test::expect;

use super::show;
use crate::check_error;

/// It acts when a reload asks it for its closures, which is in the middle of the copy.
struct Probe(Option<Box<dyn Fn() + Send>>);

impl Opaque for Probe {
    const NAME: &'static str = "Probe";

    fn trace_functions(&self, _: &mut Tracer<'_>) {
        self.0.iter().for_each(|act| act());
    }
}

const PROBED: &str = "let mut probe = idle()\nlet handler = || {}\nlet mut n = 0
    fn show() { f\"{n}\" }\n";

fn load_probed(mut engine: Engine, text: &str, act: impl Fn() + Send + 'static) -> Script {
    engine.register_fn("idle", || Probe(None));
    let mut script = engine.load("a.eld", text).unwrap();
    script.set("probe", Probe(Some(Box::new(act)))).unwrap();
    script.set("n", 7).unwrap();
    // No opaque value is asked unless the host has taken a closure.
    script.get::<eldiro::Function<fn()>>("handler").unwrap();
    script
}

#[test]
fn an_interrupt_stops_the_copy() {
    for engine in crate::engines() {
        let handle = Arc::new(OnceLock::<InterruptHandle>::new());
        let held = handle.clone();
        let interrupt = move || held.get().iter().for_each(|it| it.interrupt());
        let mut script = load_probed(engine, PROBED, interrupt);
        handle.set(script.interrupt_handle()).unwrap();
        let reloaded = script.reload_with_state(PROBED);
        check_error(
            reloaded,
            ErrorKind::Interrupted,
            expect!["cannot keep the variables through the reload: interrupted"],
        );
        assert_eq!(show(&mut script), "7");
    }
}

#[test]
fn the_time_limit_stops_the_copy() {
    let mut engine = Engine::new();
    engine.set_time_limit(Duration::from_millis(300));
    let mut script = load_probed(engine, PROBED, || {
        std::thread::sleep(Duration::from_secs(1))
    });
    let reloaded = script.reload_with_state(PROBED);
    check_error(
        reloaded,
        ErrorKind::TimeLimit,
        expect![
            "cannot keep the variables through the reload: timed out: the time limit of 300ms was reached"
        ],
    );
    assert_eq!(show(&mut script), "7");
}

#[test]
fn what_many_lost_variables_share_is_searched_once() {
    let lets = String::from_iter((0..10).map(|n| format!("let v{n} = [shared]\n")));
    let text = format!(
        "let shared: List<Slot> = []\n{lets}{PROBED}
        fn share() {{ shared.push(Slot::Code(handler)); shared.push(Slot::Probe(probe)) }}
        enum Slot {{ Code(fn()), Probe(Probe) }}"
    );
    let searches = Arc::new(AtomicUsize::new(0));
    let count = searches.clone();
    let mut script = load_probed(Engine::new(), &text, move || {
        _ = count.fetch_add(1, Relaxed)
    });
    let share = script.function::<fn()>("share").unwrap();
    share.call(&mut script).unwrap();
    let report = script.reload_with_state(&text).unwrap();
    assert_eq!(report.kept(), ["probe", "n"]);
    assert_eq!(searches.load(Relaxed), 1);
}

#[test]
fn what_is_kept_must_fit_in_the_memory_limit() {
    for mut engine in crate::engines() {
        engine.set_memory_limit(1 << 20);
        let big = "let big = List::filled(80_000, 1)\nfn show() { f\"{big.sum()}\" }\n";
        let mut script = engine.load("a.eld", &format!("{big}big[0] = 2")).unwrap();
        // The fresh list is garbage by the end, and does not count.
        script.reload_with_state(big).unwrap();
        check_error(
            script.reload_with_state("let big = [0]\nlet other = List::filled(80_000, 1)"),
            ErrorKind::MemoryLimit,
            expect![
                "cannot keep the variables through the reload: out of memory: the limit of 1 MiB was reached"
            ],
        );
        assert_eq!(show(&mut script), "80001");
    }
}

#[test]
fn strings_that_share_a_buffer_take_no_more_room_afterwards() {
    for mut engine in crate::engines() {
        engine.set_memory_limit(1 << 20);
        let lets = "let drafts: List<String> = []\n";
        let old = format!(
            "{lets}let mut text = \"\"\nfor _ in 0..3_000 {{ text += \"éa\"; drafts.push(text) }}"
        );
        let mut script = engine.load("a.eld", &old).unwrap();
        let new = format!(
            "{lets}fn show() {{
                let longer = drafts[999] + \"!\"
                f\"{{longer.len()}} {{drafts[2_999] == \"éa\".repeat(3_000)}}\"
            }}"
        );
        script.reload_with_state(&new).unwrap();
        assert_eq!(show(&mut script), "3001 true");
    }
}

#[test]
fn a_long_chain_is_copied_without_recursion() {
    let lets = "enum Chain { End, Link(Chain) }\nlet mut chain = Chain::End\n";
    let old = format!("{lets}for _ in 0..200_000 {{ chain = Chain::Link(chain) }}");
    let new = format!(
        "{lets}fn show() {{
            let mut count = 0
            while let Chain::Link(rest) = chain {{ chain = rest; count += 1 }}
            f\"{{count}}\"
        }}"
    );
    for engine in crate::engines() {
        let mut script = engine.load("a.eld", &old).unwrap();
        script.reload_with_state(&new).unwrap();
        assert_eq!(show(&mut script), "200000");
    }
}
