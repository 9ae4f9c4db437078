mod barrier;
mod collector;

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mir::Scalar::{Float, Int, Ref};
use mir::{Layout, LayoutId, Native, NativeDecl, NativeId, Program, Scalar};

use crate::{
    FailureKind, HostFn, Limits, List, Map, Obj, Outcome, Roots, Runtime, Str, Stream, abi,
};

/// A runtime with the words that stand for a back end's frames.
#[derive(Default)]
struct Fixture {
    runtime: Runtime,
    program: Program,
    roots: Vec<u64>,
}

struct Caller<'a>(Roots<'a>);

impl crate::CallingRun for Caller<'_> {
    fn mark(&self, marker: &mut crate::Marker) {
        (self.0)(marker);
    }

    fn stack_use(&self, _: crate::StackSize) -> crate::StackSize {
        crate::StackSize { calls: 1, bytes: 0 }
    }
}

impl Fixture {
    fn layout(&mut self, layout: Layout) -> LayoutId {
        let known = self.program.layouts.iter().position(|it| *it == layout);
        let index = known.unwrap_or_else(|| {
            self.program.layouts.push(layout);
            self.program.layouts.len() - 1
        });
        self.runtime.link(&self.program).unwrap();
        LayoutId(index as u32)
    }

    fn native(&mut self, name: &str, params: &[Scalar], results: &[Scalar]) -> NativeId {
        let (params, results) = (params.to_vec(), results.to_vec());
        self.program.natives.push(NativeDecl {
            name: name.into(),
            native: Native::find(name),
            params,
            results,
            result_layout: None,
            schema: None,
        });
        self.runtime.link(&self.program).unwrap();
        NativeId(self.program.natives.len() as u32 - 1)
    }

    fn call(&mut self, native: NativeId, args: &[u64]) -> Outcome<u64> {
        let mut results = vec![0; self.program[native].results.len()];
        let roots = &self.roots;
        let roots = |marker: &mut crate::Marker| roots.iter().for_each(|root| marker.mark(*root));
        // SAFETY: tests pass and keep only live words.
        unsafe {
            match self.runtime.is_host_function(native) {
                true => (self.runtime).call_host(native, args, &mut results, &Caller(&roots))?,
                false => (self.runtime).call_native(native, args, &mut results, &roots)?,
            }
        };
        Ok(results.first().copied().unwrap_or(0))
    }

    fn collect(&mut self) {
        let roots = self.roots.clone();
        self.collect_from(&|marker| roots.iter().for_each(|root| marker.mark(*root)));
    }

    fn collect_from(&mut self, roots: Roots<'_>) {
        // SAFETY: tests mark only live words.
        unsafe { self.runtime.try_collect(None, roots) }.unwrap();
    }

    /// A `List<Int>`, made at a safepoint.
    fn allocate_list(&mut self, capacity: usize, roots: Roots<'_>) -> Outcome<u64> {
        // SAFETY: tests mark only live words.
        unsafe {
            self.runtime
                .allocate_list(LayoutId::INT_LIST, capacity, roots)
        }
    }

    fn insert(&mut self, map: Map<'_>, key: &[u64], value: &[u64]) -> Outcome<()> {
        let entry = [key, value].concat();
        // SAFETY: tests pass a live map, and words that fit its layout.
        unsafe { crate::Allocator(&mut self.runtime.heap).add(map.word(), &entry) }
    }

    fn register(&mut self, name: &str, function: HostFn) {
        let functions = crate::HostFunctions::from_iter([(name.into(), function)]);
        // SAFETY: each function of the tests sets the result that it is declared with.
        unsafe { self.runtime.provide(Arc::new(functions)) };
    }

    fn string(&mut self, text: &str) -> u64 {
        self.runtime.link(&self.program).unwrap();
        self.runtime.heap.new_string(text).unwrap().word()
    }

    fn record(&mut self, slots: &[Scalar], words: &[u64]) -> u64 {
        let layout = self.layout(Layout::Record {
            tag: 0,
            slots: slots.to_vec(),
        });
        self.runtime.heap.new_record(layout, words).unwrap().word()
    }

    fn map(&mut self, key: &[Scalar], value: &[Scalar]) -> Map<'static> {
        let layout = self.layout(Layout::Map {
            key: key.to_vec(),
            value: value.to_vec(),
        });
        self.runtime.heap.new_map(layout).unwrap()
    }

    fn equal(&mut self, a: u64, b: u64) -> Outcome<bool> {
        let equal = self.native("equal", &[Ref, Ref], &[Int]);
        Ok(self.call(equal, &[a, b])? == 1)
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.runtime.set_limits(Limits {
            memory: Some(bytes),
            ..Limits::default()
        });
    }
}

fn text_of<'a>(word: u64) -> &'a str {
    // SAFETY: tests pass a live string, and are done with its text before they collect.
    unsafe { Str::from_word(word) }.as_str()
}

fn set_first_slot(record: u64, word: u64) {
    // SAFETY: tests pass a live record that has a slot.
    unsafe {
        Obj::from_word(record)
            .cast::<u64>()
            .byte_add(abi::SLOTS)
            .write(word)
    }
}

#[test]
fn a_runtime_is_send_and_starts_empty() {
    let runtime = std::thread::spawn(Runtime::new).join().unwrap();
    assert_eq!(runtime.heap.bytes_in_use(), 0);
}

#[test]
fn cycles_are_freed() {
    let mut f = Fixture::default();
    let layout = f.layout(Layout::Record {
        tag: 0,
        slots: vec![Ref],
    });
    for _ in 0..200_000 {
        // SAFETY: the roots mark nothing.
        let record = unsafe { f.runtime.allocate_record(layout, &|_| {}) }.unwrap();
        set_first_slot(record, record);
        assert!(f.runtime.heap.bytes_in_use() < 1 << 20);
    }
    f.collect();
    assert_eq!(f.runtime.heap.bytes_in_use(), 0);
}

#[test]
fn a_long_chain_survives_and_is_compared_without_recursion() {
    let mut f = Fixture::default();
    let layout = f.layout(Layout::Record {
        tag: 0,
        slots: vec![Ref, Int],
    });
    for _ in 0..2 {
        let heap = &mut f.runtime.heap;
        let head = (0..100_000).fold(0, |next, n| {
            heap.new_record(layout, &[next, n]).unwrap().word()
        });
        f.roots.push(head);
    }
    f.collect();
    assert_eq!(f.runtime.heap.bytes_in_use(), 200_000 * 24);
    assert_eq!(f.equal(f.roots[0], f.roots[1]), Ok(true));
}

#[test]
fn objects_of_every_size_keep_their_contents() {
    let mut f = Fixture::default();
    f.runtime.set_collect_always(true);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut texts = Vec::new();
    for iteration in 0..2000_u64 {
        let text = iteration
            .to_string()
            .repeat(rng.usize(..30) * rng.usize(..30));
        let string = f.string(&text);
        let list = f.runtime.heap.new_list(LayoutId::REF_LIST, 0).unwrap();
        for _ in 0..=rng.usize(..20) * rng.usize(..20) {
            list.push(&mut f.runtime.heap, &[string]).unwrap();
        }
        let slots = if iteration % 2 == 0 { 1 } else { 300 };
        let record = f.record(&vec![Ref; slots], &[list.word()]);
        f.roots.push(record);
        texts.push(text);
        if texts.len() > 20 {
            let at = rng.usize(..texts.len());
            f.roots.swap_remove(at);
            texts.swap_remove(at);
        }
        if iteration % 10 == 0 {
            f.collect();
            for (root, text) in f.roots.iter().zip(&texts) {
                let heap = &f.runtime.heap;
                // SAFETY: each root is a record whose first slot is a list.
                let list = unsafe { List::from_word(heap, Obj::from_word(*root).slots(heap)[0]) };
                let last = *list.words(heap).last().unwrap();
                assert_eq!(text_of(last), text);
            }
        }
    }
}

#[test]
fn appending_is_linear_and_leaves_older_strings_alone() {
    let mut f = Fixture::default();
    let concat = f.native("concat", &[Ref, Ref], &[Ref]);
    let [mut text, piece, other] = ["", "ab", "!"].map(|text| f.string(text));
    let mut middle = 0;
    for count in 1..=5000 {
        text = f.call(concat, &[text, piece]).unwrap();
        if count == 2500 {
            middle = text;
        }
    }
    assert_eq!(
        f.runtime.heap.collections(),
        0,
        "copying each time would take 25 MB"
    );
    let branch = f.call(concat, &[middle, other]).unwrap();
    assert_eq!(text_of(text), "ab".repeat(5000));
    assert_eq!(text_of(middle), "ab".repeat(2500));
    assert_eq!(text_of(branch), "ab".repeat(2500) + "!");
}

#[test]
fn a_map_behaves_like_a_list_of_distinct_keys() {
    for (seed, range) in [(1, 6), (2, 40), (3, 400)] {
        let mut f = Fixture::default();
        let mut map = f.map(&[Ref, Int], &[]);
        let find = f.native("Set::_find", &[Ref, Ref, Int], &[Int]);
        let claim = f.native("Set::_claim", &[Ref, Ref, Int], &[Int]);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut model: Vec<u64> = Vec::new();
        for iteration in 0..6000 {
            f.roots = vec![map.word()];
            let oldest = model.first().copied().filter(|_| rng.u8(..4) == 0);
            let key = oldest.unwrap_or(rng.u64(..range));
            let args = [map.word(), f.string(&(key / 2).to_string()), key % 2];
            let found = f.call(find, &args).unwrap() as i64;
            assert_eq!(found >= 0, model.contains(&key));
            let is_shrinking = iteration / 1000 % 2 == 1;
            match (found, rng.u16(..1000)) {
                (_, 0) => {
                    map.clear();
                    model.clear();
                }
                (_, 1..5) => map = map.copy(&mut f.runtime.heap).unwrap(),
                (_, 5..15) => f.collect(),
                (-1, _) if is_shrinking && iteration % 8 != 0 => {}
                (-1, _) => {
                    f.call(claim, &args).unwrap();
                    model.push(key);
                }
                (_, 15..500) => assert_eq!(f.call(claim, &args), Ok(found as u64)),
                _ => {
                    map.remove_at(&mut f.runtime.heap, found as usize).unwrap();
                    model.retain(|it| *it != key);
                }
            }
            let decode = |entry: &[u64]| text_of(entry[0]).parse::<u64>().unwrap() * 2 + entry[1];
            assert_eq!(map.entries().map(decode).collect::<Vec<_>>(), model);
            assert_eq!(map.len(), model.len());
        }
    }
}

#[test]
fn the_oldest_key_is_always_the_first_entry() {
    let mut f = Fixture::default();
    let map = f.map(&[Int], &[]);
    f.roots.push(map.word());
    for key in 0..20_000 {
        f.insert(map, &[key], &[]).unwrap();
        if key >= 100 {
            assert_eq!(map.entry(0)[1], key - 100);
            map.remove_at(&mut f.runtime.heap, 0).unwrap();
        }
    }
    f.collect();
    assert!(f.runtime.heap.bytes_in_use() < 16 * 1024);
}

#[test]
fn maps_are_equal_and_hash_alike_in_any_order() {
    let mut f = Fixture::default();
    let mut make = |pairs: [(u64, &str); 2]| {
        let map = f.map(&[Int], &[Ref]);
        for (key, text) in pairs {
            let string = f.string(text);
            f.insert(map, &[key], &[string]).unwrap();
        }
        map.word()
    };
    let maps = [
        [(1, "a"), (2, "b")],
        [(2, "b"), (1, "a")],
        [(1, "b"), (2, "a")],
    ]
    .map(&mut make);
    assert_eq!(f.equal(maps[0], maps[1]), Ok(true));
    assert_eq!(f.equal(maps[0], maps[2]), Ok(false));
    let set = f.map(&[Ref], &[]);
    maps.iter()
        .for_each(|map| f.insert(set, &[*map], &[]).unwrap());
    assert_eq!(set.len(), 2);
}

#[test]
fn floats_inside_objects_compare_by_ieee() {
    let mut f = Fixture::default();
    let [nan, zero, minus_zero] = [f64::NAN, 0.0, -0.0].map(|x| f.record(&[Float], &[x.to_bits()]));
    assert_eq!(f.equal(nan, nan), Ok(false));
    assert_eq!(f.equal(zero, minus_zero), Ok(true));
    assert_eq!(f.equal(zero, 0), Ok(false));
}

#[test]
fn a_cycle_cannot_be_compared_or_hashed() {
    let mut f = Fixture::default();
    let [a, b] = [7, 11].map(|len| {
        let last = f.record(&[Ref], &[]);
        let first = (0..len).fold(last, |next, _| f.record(&[Ref], &[next]));
        set_first_slot(last, first);
        first
    });
    assert_eq!(f.equal(a, b), Err(FailureKind::Cycle.into()));
    let set = f.map(&[Ref], &[]);
    assert_eq!(f.insert(set, &[a], &[]), Err(FailureKind::Cycle.into()));
}

#[test]
fn an_opaque_value_is_dropped_once_it_is_unreachable() {
    let mut f = Fixture::default();
    f.string("");
    let value = Arc::new(());
    let [rooted, _, framed] = [(); 3].map(|()| {
        f.runtime
            .heap
            .new_opaque(Box::new(value.clone()))
            .unwrap()
            .word()
    });
    // SAFETY: nothing has been collected since the object was made.
    let root = unsafe { f.runtime.root(rooted) };
    f.roots.push(framed);
    f.collect();
    assert_eq!(Arc::strong_count(&value), 3);
    // SAFETY: the root has kept it live.
    let object = unsafe { f.runtime.object(rooted) };
    assert!(matches!(object, crate::Object::Opaque(it) if it.is::<Arc<()>>()));
    drop(root);
    f.collect();
    assert_eq!(Arc::strong_count(&value), 2);
    drop(f);
    assert_eq!(Arc::strong_count(&value), 1);
}

#[test]
fn garbage_does_not_count_against_the_memory_limit() {
    let mut f = Fixture::default();
    f.string("");
    f.limit_memory(1 << 20);
    for _ in 0..10 {
        f.allocate_list(100_000, &|_| {}).unwrap();
    }
    let too_big = f.allocate_list(140_000, &|_| {});
    assert_eq!(
        too_big,
        Err(FailureKind::MemoryLimit { limit: 1 << 20 }.into())
    );
}

#[test]
fn an_absurd_size_is_a_failure() {
    let mut f = Fixture::default();
    f.string("");
    for capacity in [1 << 50, 1 << 60, usize::MAX] {
        let list = f.allocate_list(capacity, &|_| {});
        assert_eq!(list, Err(FailureKind::OutOfMemory.into()));
        assert_eq!(
            f.runtime.heap.check_room(capacity),
            Err(FailureKind::OutOfMemory.into())
        );
    }
}

#[test]
fn a_host_function_runs_once_per_call_even_at_the_limit() {
    let mut f = Fixture::default();
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    f.register(
        "make",
        Arc::new(move |call| {
            counter.fetch_add(1, Ordering::Relaxed);
            call.give(|mut allocator, _, results| {
                allocator.discount_garbage();
                results[0] = allocator.new_string(&"x".repeat(600_000))?;
                Ok(())
            })
        }),
    );
    let make = f.native("make", &[], &[Ref]);
    f.limit_memory(1 << 20);
    (0..5).for_each(|_| assert!(f.call(make, &[]).is_ok()));
    assert_eq!(calls.load(Ordering::Relaxed), 5);
    let kept = (0..5).map_while(|_| f.call(make, &[]).ok().map(|text| f.roots.push(text)));
    assert_eq!(kept.count(), 2, "the limit is passed by one call at most");
}

#[test]
fn a_host_panic_and_a_missing_function_are_failures() {
    let mut f = Fixture::default();
    let half = f.native("half", &[Int], &[Int]);
    assert_eq!(
        f.call(half, &[2]).unwrap_err().to_string(),
        "the host provides no function `half`"
    );
    f.register(
        "half",
        Arc::new(|call| {
            let n = call.args[0];
            assert!(n % 2 == 0, "{n} is odd");
            call.results[0] = n / 2;
            Ok(())
        }),
    );
    let half = f.native("half", &[Int], &[Int]);
    assert_eq!(
        f.call(half, &[3]).unwrap_err().to_string(),
        "the host function `half` panicked: 3 is odd"
    );
    assert_eq!(f.call(half, &[8]), Ok(4));
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Broken(io::ErrorKind);

impl Write for Broken {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(runtime: &mut Runtime, stream: Stream, text: &str) {
    let Runtime { output, watch, .. } = runtime;
    output
        .write(&watch.flag, stream, text.as_bytes(), "")
        .unwrap();
}

#[test]
fn output_is_held_back_but_stays_in_order() {
    let (mut runtime, log) = (Runtime::new(), Log::default());
    runtime.set_writer(Stream::Out, Box::new(log.clone()));
    runtime.set_writer(Stream::Err, Box::new(log.clone()));
    write(&mut runtime, Stream::Out, "a");
    assert_eq!(*log.0.lock().unwrap(), b"");
    write(&mut runtime, Stream::Err, "b");
    write(&mut runtime, Stream::Out, "c\n");
    runtime.finish(Ok(())).unwrap();
    assert_eq!(*log.0.lock().unwrap(), b"abc\n");
}

#[test]
fn lost_output_is_a_failure_even_after_exit() {
    let finish = |error, outcome: Outcome<()>| {
        let mut runtime = Runtime::new();
        runtime.set_writer(Stream::Out, Box::new(Broken(error)));
        write(&mut runtime, Stream::Out, "a");
        runtime.finish(outcome).unwrap_err().kind().clone()
    };
    assert_eq!(
        finish(io::ErrorKind::BrokenPipe, Ok(())),
        FailureKind::ClosedPipe
    );
    let exit = Err(FailureKind::Exit(0).into());
    assert!(matches!(
        finish(io::ErrorKind::StorageFull, exit),
        FailureKind::Output { .. }
    ));
}

fn start(runtime: &mut Runtime) {
    // SAFETY: the run has no arguments.
    unsafe { runtime.start(|| &[], &[]) }.unwrap();
}

#[test]
#[should_panic = "fixed layouts"]
fn a_program_that_redefines_the_layout_of_strings_is_not_linked() {
    let mut program = Program::default();
    program.layouts.reverse();
    let _ = Runtime::new().link(&program);
}

#[test]
#[should_panic = "fit a record"]
fn a_constant_that_is_no_record_is_not_linked() {
    let mut program = Program::default();
    program
        .constants
        .push(mir::Constant::Empty(LayoutId::STRING, "".into()));
    let _ = Runtime::new().link(&program);
}

#[test]
fn a_stop_applies_to_one_run() {
    let mut runtime = Runtime::new();
    let limit = Duration::from_millis(1);
    runtime.set_limits(Limits {
        time: Some(limit),
        ..Limits::default()
    });
    for _ in 0..3 {
        start(&mut runtime);
        let failure = std::iter::repeat_with(|| runtime.poll()).find_map(Result::err);
        assert_eq!(failure, Some(FailureKind::Time { limit }.into()));
        runtime.finish(Ok(())).unwrap();
    }
    runtime.set_limits(Limits::default());
    start(&mut runtime);
    assert_eq!(runtime.poll(), Ok(()));
    runtime.interrupt_handle().interrupt();
    assert_eq!(runtime.poll(), Err(FailureKind::Interrupt.into()));
    start(&mut runtime);
    assert_eq!(runtime.poll(), Ok(()));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic = "`String::trim` declares another type"]
fn a_native_whose_types_differ_from_its_declaration_is_caught() {
    let mut f = Fixture::default();
    let trim = f.native("String::trim", &[Int], &[Ref]);
    _ = f.call(trim, &[1]);
}
