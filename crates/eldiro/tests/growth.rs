//! Engines and scripts give back all that they took. The test is alone in its process, because it
//! weighs the process.

#![cfg(test)]

use std::alloc::System;
use std::time::Duration;

use cap::Cap;
use eldiro::{Backend, Engine, Function};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The count of bytes is exact, so a few rounds show a leak as well as many.
const ROUNDS: usize = 40;

/// The bytes on Rust's heap, and where the system tells, the pages mapped for code and stacks too.
fn weigh() -> (usize, Option<u64>) {
    let status = std::fs::read_to_string("/proc/self/statm").ok();
    let pages = status.and_then(|it| it.split(' ').next()?.parse().ok());
    (ALLOCATOR.allocated(), pages)
}

fn check_steady(mut round: impl FnMut(usize)) {
    (0..ROUNDS).for_each(&mut round);
    let (bytes, pages) = weigh();
    (ROUNDS..2 * ROUNDS).for_each(&mut round);
    let (later_bytes, later_pages) = weigh();
    assert!(
        later_bytes < bytes + ROUNDS * 8,
        "{bytes} bytes became {later_bytes}"
    );
    assert!(
        later_pages <= pages.map(|it| it + ROUNDS as u64 - 1),
        "{pages:?} pages became {later_pages:?}"
    );
}

#[test]
fn engines_and_reloads_do_not_grow_the_process() {
    let text =
        |round: usize| format!("let xs{round:03} = [twice(1)]\nfn make() {{ || xs{round:03}[0] }}");
    for backend in [Backend::Vm, Backend::Jit] {
        let new_engine = || {
            let mut engine = Engine::new();
            engine
                .set_backend(backend)
                .set_time_limit(Duration::from_secs(60));
            engine.register_fn("twice", |n: i64| n * 2);
            engine
        };
        check_steady(|round| drop(new_engine().load("a.eld", &text(round)).unwrap()));

        let mut script = new_engine().load("a.eld", &text(0)).unwrap();
        check_steady(|round| {
            script.reload(&text(round)).unwrap();
            script.reload("oops").unwrap_err();
            let make = script
                .function::<fn() -> Function<fn() -> i64>>("make")
                .unwrap();
            let closure = make.call(&mut script).unwrap();
            assert_eq!(closure.call(&mut script).unwrap(), 2);
        });
    }
}
