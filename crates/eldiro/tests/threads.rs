//! What threads an embedder is left with. The test is alone in its process, because it counts them.

#![cfg(test)]
#![cfg(target_os = "linux")]

use std::time::{Duration, Instant};

use eldiro::{Backend, Engine, ErrorKind};

fn thread_count() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

/// A thread whose job is done takes a moment to end.
#[track_caller]
fn check_thread_count_comes_to(count: usize) {
    let start = Instant::now();
    while thread_count() != count && start.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(thread_count(), count);
}

/// It is over each size at which a pass of the command line turns to other threads.
fn large_script() -> String {
    let function = |n| {
        let comment = "-".repeat(64);
        format!(
            "fn f{n}(x: Int) -> Int {{ (x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + {n}) }} # {comment}\n"
        )
    };
    let calls: String = (0..600).map(|n| format!("f{n},")).collect();
    (0..600).map(function).collect::<String>() + &format!("let all = [{calls}]")
}

#[test]
fn scripts_keep_no_threads_and_all_time_limits_share_one() {
    let at_first = thread_count();
    let mut engine = Engine::new();
    engine.set_compile_time_limit(Duration::from_secs(600));
    let large = engine.load("large.eld", &large_script()).unwrap();
    let search = r#"let found = std::regex::Regex::new("a{2}").unwrap().is_match("aa")"#;
    let searcher = engine.load("search.eld", search).unwrap();
    check_thread_count_comes_to(at_first);
    drop((large, searcher));

    let mut scripts = Vec::new();
    for backend in [Backend::Vm, Backend::Jit] {
        engine
            .set_backend(backend)
            .set_time_limit(Duration::from_secs(600));
        let program = engine.compile("a.eld", "let n = 1").unwrap();
        scripts.extend((0..100).map(|_| program.instantiate().unwrap()));

        // A shorter limit gets ahead of those that the timer already waits for.
        engine.set_time_limit(Duration::from_millis(1));
        let error = engine.eval::<()>("loop {}").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimeLimit);
    }
    check_thread_count_comes_to(at_first + 1);
}
