//! Many instances of one module, and many activations in one instance.

use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use engine::{Engine, Executor, Instance, Limits, Module, Options};
use mir::FuncId;
use runtime::{FailureKind, HostFunctions};

use crate::parts::Parts;

const ENGINES: [Engine; 2] = [Engine::Vm, Engine::Jit];

fn options(engine: Engine) -> Options {
    Options {
        engine,
        collect_always: true,
        // Inlining would leave few functions to bind.
        optimize: false,
        ..Options::default()
    }
}

#[test]
fn instances_on_many_threads_share_code_and_nothing_else() {
    // Each thread takes the steps in another order, so some compile while others run.
    let steps = (0..40).map(|n| format!("fn step{n}() {{ words.push(\"w{n}\") }}\n"));
    let list: Vec<_> = (0..40).map(|n| format!("step{n}")).collect();
    let text = format!(
        "let words: List<String> = []
        {}let steps = [{}]
        fn take(n: Int) -> Int {{ steps[n % 40](); words.join(\"\").len() }}",
        String::from_iter(steps),
        list.join(", ")
    );
    let mut parts = Parts::new(Module::default(), &options(Engine::Vm), "", &text);
    let take = parts.function("take");
    let (parts, barrier) = (&parts, &Barrier::new(6));
    thread::scope(|scope| {
        for (engine, stride) in [Engine::Jit, Engine::Jit, Engine::Vm]
            .into_iter()
            .cycle()
            .zip([1, 3, 7, 9, 11, 13])
        {
            scope.spawn(move || {
                let mut instance = parts.instantiate(&options(engine));
                barrier.wait();
                let lengths = (0..80).map(|n| parts.call(&mut instance, take, &[n * stride]));
                assert_eq!(lengths.last().unwrap().unwrap(), [2 * (10 * 2 + 30 * 3)]);
            });
        }
    });
}

#[test]
fn an_instance_has_its_own_limits_and_outlives_the_one_that_compiled_its_code() {
    let text = "fn count(n: Int) -> Int { let mut i = 0; while i != n { i = (i + 1) % 100 }; i }";
    for engine in ENGINES {
        let mut parts = Parts::new(Module::default(), &options(engine), "", text);
        let count = parts.function("count");
        let limit = Duration::from_millis(20);
        let (mut first, mut second) = (
            parts.instantiate(&options(engine)),
            parts.instantiate(&options(engine)),
        );
        first.runtime.set_limits(Limits {
            time: Some(limit),
            ..Limits::default()
        });
        let failure = parts.call::<1>(&mut first, count, &[100]).unwrap_err();
        assert_eq!(*failure.kind(), FailureKind::Time { limit });
        assert_eq!(parts.call(&mut second, count, &[7]).unwrap(), [7]);
        drop(first);
        assert_eq!(parts.call(&mut second, count, &[99]).unwrap(), [99]);
    }
}

/// `nest(n)` is `n` activations deep, each with a list that only its own frame holds.
const NESTING: &str = r#"
fn nest(n: Int) -> Int {
    if n == 0 { return innermost() }
    let mine = [f"level {n}", f"{n}".repeat(50)]
    let below = again(n - 1)
    assert(mine == [f"level {n}", f"{n}".repeat(50)])
    below + depth(n)
}
fn depth(n: Int) -> Int { if n == 0 { 0 } else { depth(n - 1) + 1 } }
"#;

/// An instance on which `again` calls `nest` back, on the engines of `inner` in turn.
fn nesting(outer: Engine, inner: [Engine; 2], innermost: &str) -> (Arc<Parts>, Instance, FuncId) {
    let text = format!("{NESTING}fn innermost() -> Int {{ {innermost} }}");
    let host = "pub fn again(n: Int) -> Int";
    let mut parts = Parts::new(Module::default(), &options(outer), host, &text);
    let nest = parts.function("nest");
    let parts = Arc::new(parts);
    let shared = parts.clone();
    let again: runtime::HostFn = Arc::new(move |call| {
        let (args, mut result) = ([call.args[0]], [0]);
        let mut executor = Executor::new(&shared.module, inner[usize::from(args != [1])]);
        // SAFETY: this function makes no object, and the module is the runtime's.
        unsafe {
            call.call_back(0, |it| {
                executor.call(it, &shared.module, nest, &args, &mut result)
            })??
        };
        call.results[0] = result[0];
        Ok(())
    });
    let functions = HostFunctions::from_iter([("host::again".into(), again)]);
    let instance = parts.instantiate_with(&options(outer), functions);
    (parts, instance, nest)
}

fn for_each_mix(mut check: impl FnMut(Engine, [Engine; 2])) {
    for mix in 0..8 {
        let engine = |bit: usize| ENGINES[mix >> bit & 1];
        check(engine(0), [engine(1), engine(2)]);
    }
}

#[test]
fn a_collection_sees_the_roots_of_every_activation() {
    for_each_mix(|outer, inner| {
        let garbage = "(0..20).map(|n| f\"{n}\".repeat(50)).len()";
        let (parts, mut instance, nest) = nesting(outer, inner, garbage);
        assert_eq!(parts.call(&mut instance, nest, &[2]).unwrap(), [20 + 1 + 2]);
    });
}

#[test]
fn the_time_limit_of_the_outermost_run_stops_them_all() {
    for_each_mix(|outer, inner| {
        let (parts, mut instance, nest) = nesting(outer, inner, "loop {}");
        let limit = Duration::from_millis(50);
        instance.runtime.set_limits(Limits {
            time: Some(limit),
            ..Limits::default()
        });
        let failure = parts.call::<1>(&mut instance, nest, &[2]).unwrap_err();
        assert_eq!(*failure.kind(), FailureKind::Time { limit });
    });
}

#[test]
fn a_failure_is_traced_through_every_activation_and_leaves_none_behind() {
    for_each_mix(|outer, inner| {
        let (parts, mut instance, nest) = nesting(outer, inner, "depth(-1)");
        instance.runtime.set_limits(Limits {
            depth: 50,
            ..Limits::default()
        });
        for _ in 0..2 {
            let failure = parts.call::<1>(&mut instance, nest, &[2]).unwrap_err();
            assert_eq!(*failure.kind(), FailureKind::Depth);
            let in_nest = failure
                .trace()
                .iter()
                .filter(|(function, _)| *function == nest);
            assert_eq!(in_nest.count(), 3);
        }
    });
}
