//! Closures that are stored in the opaque values that they capture.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use eldiro::{Engine, ErrorKind, Function, Opaque, Script, Tracer};
use expect_test::expect;

use crate::check_error;

type Handler = Function<fn() -> i64>;
type Handlers = Arc<Mutex<Vec<Handler>>>;

/// How a button shows its handlers.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Truthful,
    Twice,
    /// It also shows those that the host has kept.
    Lying,
    Panicking,
}

#[derive(Default)]
struct World {
    alive: AtomicUsize,
    kept: Handlers,
    /// Where a button puts its handlers when it is dropped.
    inherited: Handlers,
}

struct Button {
    id: i64,
    handlers: Handlers,
    manner: Manner,
    world: Arc<World>,
}

impl Opaque for Button {
    const NAME: &'static str = "Button";

    fn trace_functions(&self, tracer: &mut Tracer<'_>) {
        let mut show = |all: &Handlers| all.lock().unwrap().iter().for_each(|it| tracer.show(it));
        show(&self.handlers);
        match self.manner {
            Manner::Truthful => {}
            Manner::Twice => show(&self.handlers),
            Manner::Lying => show(&self.world.kept),
            Manner::Panicking => std::panic::resume_unwind(Box::new("a quiet panic")),
        }
    }
}

impl Drop for Button {
    fn drop(&mut self) {
        self.world.alive.fetch_sub(1, Relaxed);
        if self.id < 0 {
            let mut handlers = self.handlers.lock().unwrap();
            self.world.inherited.lock().unwrap().append(&mut handlers);
        }
    }
}

impl Button {
    fn new(world: &Arc<World>, manner: Manner, id: i64, handlers: Handlers) -> Self {
        world.alive.fetch_add(1, Relaxed);
        let world = world.clone();
        Self {
            id,
            handlers,
            manner,
            world,
        }
    }
}

impl World {
    fn alive_after_collecting(&self, script: &mut Script) -> usize {
        script.collect_garbage();
        self.alive.load(Relaxed)
    }

    fn last_kept(&self) -> Handler {
        self.kept.lock().unwrap().pop().unwrap()
    }
}

fn register(engine: &mut Engine, manner: Manner) -> Arc<World> {
    let world = Arc::new(World::default());
    let (for_new, for_keep) = (world.clone(), world.clone());
    engine
        .register_fn("Button::new", move |id: i64| {
            Button::new(&for_new, manner, id, Handlers::default())
        })
        .register_method("twin", |it: &Button| {
            Button::new(&it.world, it.manner, it.id, it.handlers.clone())
        })
        .register_getter("id", |button: &Button| button.id)
        .register_method("on_click", |button: &Button, handler: Handler| {
            button.handlers.lock().unwrap().push(handler);
        })
        .register_method("leak", |button: &Button| {
            let handler = button.handlers.lock().unwrap()[0].clone();
            button.world.kept.lock().unwrap().push(handler);
        })
        .register_fn("keep", move |handler: Handler| {
            for_keep.kept.lock().unwrap().push(handler);
        });
    world
}

/// Runs the test on both back ends, each also collecting at every allocation.
fn check(manner: Manner, text: &str, test: impl Fn(&World, &mut Script)) {
    for is_on in [false, true] {
        for mut engine in crate::engines() {
            let world = register(engine.set_collect_always(is_on), manner);
            test(&world, &mut engine.load("a.eld", text).unwrap());
            assert_eq!(world.alive.load(Relaxed), 0);
        }
    }
}

fn run(script: &mut Script, name: &str) {
    let function = script.function::<fn()>(name).unwrap();
    function.call(script).unwrap();
}

const MAKE: &str =
    "fn make(id: Int) -> Button { let b = Button::new(id); b.on_click(|| b.id); b }\n";

#[test]
fn a_cycle_is_collected_once_nothing_else_leads_to_it() {
    let text = format!("{MAKE}let all = [make(1), make(2)]\nfn pop() {{ all.pop().unwrap().id; }}");
    for manner in [Manner::Truthful, Manner::Twice] {
        check(manner, &text, |world, script| {
            assert_eq!(world.alive_after_collecting(script), 2);
            run(script, "pop");
            assert_eq!(world.alive_after_collecting(script), 1);
        });
    }
}

#[test]
fn cycles_do_not_fill_the_memory_limit() {
    for mut engine in crate::engines() {
        let world = register(engine.set_memory_limit(256 << 10), Manner::Truthful);
        let text = format!("{MAKE}for id in 0..30_000 {{ make(id) }}");
        let mut script = engine.load("a.eld", &text).unwrap();
        assert_eq!(world.alive_after_collecting(&mut script), 0);
    }
}

#[test]
fn a_live_value_keeps_what_its_closure_captures() {
    let text = "let b = Button::new(0)
        fn wire() { let xs = [4, 5]; b.on_click(|| xs.sum()) }
        fn churn() { for n in 0..100 { hold([n, n]) }; b.leak() }
        fn hold(xs: List<Int>) { keep(|| xs.len()) }";
    check(Manner::Truthful, text, |world, script| {
        run(script, "wire");
        script.collect_garbage();
        run(script, "churn");
        assert_eq!(world.last_kept().call(script).unwrap(), 9);
    });
}

#[test]
fn a_clone_that_the_host_holds_keeps_the_cycle() {
    let text = format!("{MAKE}make(7).leak()");
    for manner in [Manner::Truthful, Manner::Twice] {
        check(manner, &text, |world, script| {
            assert_eq!(world.alive_after_collecting(script), 1);
            assert_eq!(world.last_kept().call(script).unwrap(), 7);
            assert_eq!(world.alive_after_collecting(script), 0);
        });
    }
}

#[test]
fn a_closure_that_two_values_share_lives_while_either_does() {
    let text =
        format!("{MAKE}let twins = [make(7).twin()]\nfn leak() {{ twins.pop().unwrap().leak() }}");
    check(Manner::Truthful, &text, |world, script| {
        assert_eq!(world.alive_after_collecting(script), 2);
        run(script, "leak");
        assert_eq!(world.last_kept().call(script).unwrap(), 7);
        assert_eq!(world.alive_after_collecting(script), 0);
    });
}

#[test]
fn a_long_chain_is_kept_and_freed_whole() {
    let text = "let mut head = Button::new(0)
        for id in 1..20_000 { let last = head; head = Button::new(id); head.on_click(|| last.id) }
        fn cut() { head = Button::new(0) }";
    for mut engine in crate::engines() {
        let world = register(&mut engine, Manner::Truthful);
        let mut script = engine.load("a.eld", text).unwrap();
        assert_eq!(world.alive_after_collecting(&mut script), 20_000);
        run(&mut script, "cut");
        assert_eq!(world.alive_after_collecting(&mut script), 1);
    }
}

#[test]
fn a_closure_that_was_shown_falsely_is_an_error_to_call() {
    let text = "fn f() { let b = Button::new(1); keep(|| b.id) }\nf()";
    check(Manner::Lying, text, |world, script| {
        assert_eq!(world.alive_after_collecting(script), 0);
        check_error(
            world.last_kept().call(script),
            ErrorKind::Mismatch,
            expect![
                "the closure has been collected with the value whose `trace_functions` showed it"
            ],
        );
    });
}

#[test]
fn a_destructor_cannot_bring_a_closure_back() {
    let text = format!("{MAKE}make(-1)");
    check(Manner::Truthful, &text, |world, script| {
        assert_eq!(world.alive_after_collecting(script), 0);
        script.collect_garbage();
        let handler = world.inherited.lock().unwrap().pop().unwrap();
        assert_eq!(
            handler.call(script).unwrap_err().kind(),
            ErrorKind::Mismatch
        );
    });
}

#[test]
fn a_value_whose_tracing_panics_keeps_its_closures() {
    let text = format!("{MAKE}make(1)");
    check(Manner::Panicking, &text, |world, script| {
        assert_eq!(world.alive_after_collecting(script), 1);
    });
}
