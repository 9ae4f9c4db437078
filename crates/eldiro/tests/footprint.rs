//! What a fresh script of a compiled program takes. The test is alone in its process, because it counts
//! every allocation.

#![cfg(test)]

use std::alloc::System;
use std::fmt::Write;

use cap::Cap;
use eldiro::{Backend, Engine};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

const SCRIPTS: usize = 50;

/// Some 300 lines, with 20 structs, 140 strings, and a top level that fills 40 tables.
fn typical_script() -> String {
    let mut text = "let mut count = 0\n".to_owned();
    for n in 0..20 {
        let part = format!(
            r#"
            struct Item{n} {{ name: String, price: Int, tags: List<String> }}
            let items{n} = [
                Item{n} {{ name: "sword {n}", price: {n}, tags: ["sharp {n}", "heavy"] }},
                Item{n} {{ name: "shield {n}", price: 2 * {n}, tags: [] }},
                Item{n} {{ name: "potion of healing {n}", price: 5, tags: ["red {n}"] }},
            ]
            let by_name{n}: Map<String, Item{n}> = [:]
            for item in items{n} {{ by_name{n}[f"{{item.name}}/{{item.price}}"] = item }}
            fn describe{n}(name: String) -> String {{
                match by_name{n}.get(name) {{
                    Some(item) => f"{{item.name}} costs {{item.price}} in shop {n}",
                    None => "shop {n} has nothing of that name",
                }}
            }}"#
        );
        text.push_str(&part);
    }
    text.push_str("\nfn tick() {\n");
    (0..20).for_each(|n| writeln!(text, "count += describe{n}(\"\").len()").unwrap());
    text + "}"
}

/// The bytes that each script takes once its top level and one function have run.
fn bytes_each(backend: Backend, text: &str) -> usize {
    let mut engine = Engine::new();
    let program = engine.set_backend(backend).compile("a.eld", text).unwrap();
    let tick = program.function::<fn()>("tick").unwrap();
    let start = || {
        let mut script = program.instantiate().unwrap();
        tick.call(&mut script).unwrap();
        script
    };
    // The first makes the code that the others share.
    let _first = start();
    let before = ALLOCATOR.allocated();
    let scripts = Vec::from_iter((0..SCRIPTS).map(|_| start()));
    (ALLOCATOR.allocated() - before) / scripts.len()
}

#[test]
fn a_fresh_script_takes_little_memory() {
    for backend in [Backend::Vm, Backend::Jit] {
        let tiny = bytes_each(
            backend,
            "let seen = [\"a\"]\nfn tick() { seen.push(\"b\") }",
        );
        let typical = bytes_each(backend, &typical_script());
        println!("{backend:?}: {tiny} bytes for a tiny script, {typical} for a typical one");
        assert!(tiny < 6_000 && typical < 48_000);

        let wasteful = "let sum = (0..3_000).map(|n| f\"{n}\").join(\"\").len()\nfn tick() {}";
        assert!(bytes_each(backend, wasteful) < 6_000);
    }
}
