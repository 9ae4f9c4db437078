//! Stops each change to a value at its n-th poll and at its n-th allocation, for every n. Whatever
//! the run had done by then, the value must be as it was before the change or as it is after it.

use std::collections::BTreeSet;

use engine::{Engine, Instance, Module, Options};
use runtime::{FailureKind, ForcedStop};

use crate::parts::Parts;

/// One kind of value, and the changes to try on it.
struct Subject<'a> {
    ty: &'a str,
    /// Makes the value `x` afresh for each run.
    new: &'a str,
    /// The body of a function that reads all of `x` and gives a text. It may use `x` up.
    read: &'a str,
    changes: &'a [&'a str],
}

/// The elements are made at run time, so that the collector frees any that are lost. `Key` has a
/// comparison with a loop and an allocation, and `Wide` is too large to be flattened.
const SHARED: &str = r#"
use std::collections::{Deque, Heap}
use std::random::Rng

struct Key { text: String }
impl Ord for Key {
    fn cmp(self, other: Key) -> Ordering { self.text.chars().cmp(other.text.chars()) }
}
enum Shape { Dot, Circle(Float), Label(String, Int) }
enum Wide { No, Yes(String, Int, Int, Int, Int, Int, Int, Int, Int) }
struct Holder { shape: Shape, call: fn() -> String, shown: dyn Display }

fn word(n: Int) -> String { f"w{n * 5 % 7}" }
fn words(count: Int) -> List<String> { List::generate(count, word) }
fn keys(count: Int) -> List<Key> { words(count).map(|text| Key { text }) }
fn wide(n: Int) -> Wide { Wide::Yes(word(n), n, 0, 0, 0, 0, 0, 0, 0) }
fn deque<T>(items: List<T>) -> Deque<T> {
    let deque = Deque::new()
    for item in items { deque.push_front(item) }
    deque
}
fn heap<T: Ord>(items: List<T>) -> Heap<T> {
    let heap = Heap::new()
    for item in items { heap.push(item) }
    heap
}
fn drain<T>(next: fn() -> Option<T>) -> List<T> {
    let items = []
    while let Some(item) = next() { items.push(item) }
    items
}
"#;

const LIST: Subject<'_> = Subject {
    ty: "List<(String, Int)>",
    new: "(words(6) + [word(5)]).map(|text| (text, 1))",
    read: r#"f"{x}""#,
    changes: &[
        "x.push((word(9), 2))",
        "x.pop()",
        "x.insert(1, (word(9), 2))",
        "x.remove(1)",
        "x.clear()",
        "x.extend(x)",
        "x.truncate(2)",
        "x.swap(0, 4)",
        "x.reverse()",
        "x.sort()",
        "x.sort_by(|a, b| b.cmp(a))",
        "x.sort_by_key(|item| item.0)",
        "x.sort_by_key(|item| Key { text: item.0 })",
        r#"x.retain(|item| item.0 < "w4")"#,
        "x.dedup()",
        "x[2] = (word(9), 2)",
        "x.set_index(2, (word(9), 2))",
    ],
};

const OTHER_LISTS: [Subject<'_>; 3] = [
    Subject {
        ty: "List<Key>",
        new: "keys(6)",
        read: r#"f"{x}""#,
        changes: &["x.sort()"],
    },
    Subject {
        ty: "List<Int>",
        new: "[3, 1, 2]",
        read: r#"f"{x}""#,
        changes: &["x.sort()"],
    },
    // A shuffle that is stopped has only made fewer swaps.
    Subject {
        ty: "List<String>",
        new: "words(6)",
        read: r#"f"{x.sorted()}""#,
        changes: &["Rng::new(1).shuffle(x)"],
    },
];

/// It is full, so it grows with the first byte.
const BYTES: Subject<'_> = Subject {
    ty: "Bytes",
    new: "Bytes::filled(1000, 1)",
    read: "x.to_hex()",
    changes: &[
        "x.push(2)",
        "x.extend(x)",
        "x[3] = 2",
        "x.push_int(-2, size: 8)",
        "x.write_int(1, -2, size: 4, signed: true, big_endian: true)",
        "x.push_float(0.1, size: 4)",
        "x.write_float(1, 0.1, size: 8)",
    ],
};

const MAPS: [Subject<'_>; 3] = [
    // It is full, so a new key makes it grow.
    Subject {
        ty: "Map<String, (String, Int)>",
        new: "words(4).map(|text| (text, (text, 1))).to_map()",
        read: r#"f"{x} {x.keys().map(|key| x[key])}""#,
        changes: &[
            "x[word(5)] = (word(6), 2)",
            "x[word(1)] = (word(6), 2)",
            "x.set_index(word(5), (word(6), 2))",
            "x.insert(word(5), (word(6), 2))",
            "x.insert(word(1), (word(6), 2))",
            "x.get_or_insert(word(5), (word(6), 2))",
            "x.get_or_insert_with(word(5), || (word(6), 2))",
            "x.update(word(5), (word(6), 2), |old| (old.0 + word(1), 3))",
            "x.update(word(1), (word(6), 2), |old| (old.0 + word(1), 3))",
            r#"x.retain(|key, _| key < "w2")"#,
            "x.remove(word(1))",
            "x.clear()",
        ],
    },
    Subject {
        ty: "Map<Int, Wide>",
        new: "[1: wide(1)]",
        read: r#"f"{x} {x.keys().map(|key| x[key])}""#,
        changes: &["x[2] = wide(2)", "x.insert(1, wide(2))", "x.remove(1)"],
    },
    // In a loop the VM moves the first instructions to the end, before its backward jump.
    Subject {
        ty: "Map<Int, String>",
        new: "[:]",
        read: r#"f"{x} {x.keys().map(|key| x[key])}""#,
        changes: &[
            r#"let m = x; let mut n = 0; loop { m.get_or_insert(0, "a"); n += 1; if n > 2 { break }; m.clear() }"#,
            r#"for _ in 0..3 { x.clear(); x[0] = "a" }"#,
        ],
    },
];

const SET: Subject<'_> = Subject {
    ty: "Set<Key>",
    new: "keys(4).to_set()",
    read: r#"f"{x} {x.to_list().all(|key| x.contains(key))}""#,
    changes: &[
        "x.insert(Key { text: word(5) })",
        "x.remove(Key { text: word(1) })",
        "x.clear()",
    ],
};

const DEQUES: [Subject<'_>; 2] = [
    Subject {
        ty: "Deque<String>",
        new: "deque(words(4))",
        read: r#"f"{x} {x.len()} {x.back()} {drain(|| x.pop_front())}""#,
        changes: &[
            "x.push_front(word(5))",
            "x.push_back(word(5))",
            "x.pop_front()",
            "x.pop_back()",
        ],
    },
    Subject {
        ty: "Deque<Wide>",
        new: "deque([wide(1), Wide::No])",
        read: r#"f"{x} {x.len()} {x.front()} {drain(|| x.pop_back())}""#,
        changes: &["x.push_front(wide(5))", "x.push_back(wide(5))"],
    },
];

const HEAPS: [Subject<'_>; 2] = [
    Subject {
        ty: "Heap<Key>",
        new: "heap(keys(7))",
        read: r#"f"{x} {drain(|| x.pop())}""#,
        changes: &[r#"x.push(Key { text: "a" })"#, "x.pop()"],
    },
    Subject {
        ty: "Heap<(Int, Int)>",
        new: "heap((0..9).map(|n| (n * 4 % 9, n)))",
        read: r#"f"{x} {drain(|| x.pop())}""#,
        changes: &["x.push((-1, 0))", "x.pop()"],
    },
];

/// A value of several words, of which one says what the others mean.
const PLACES: [Subject<'_>; 3] = [
    Subject {
        ty: "Shape",
        new: "Shape::Circle(1.5)",
        read: r#"f"{x}""#,
        changes: &["x = Shape::Label(word(1), 2)"],
    },
    Subject {
        ty: "Holder",
        new: r#"Holder { shape: Shape::Dot, call: || "none", shown: 1 }"#,
        read: r#"f"{x.shape} {(x.call)()} {x.shown}""#,
        changes: &[
            "x.shape = Shape::Label(word(1), 2)",
            "let text = word(1); x.call = || text",
            "x.shown = words(2)",
        ],
    },
    Subject {
        ty: "String",
        new: "word(1).repeat(600)",
        read: r#"x + "!""#,
        changes: &["x += x"],
    },
];

/// The methods that change no collection.
const READ_ONLY: &str = "
    all any back binary_search chunks contains contains_key copy count difference ends_with
    entries enumerate filter filter_map find first flat_map flatten float fold front get group_by
    index int intersection is_empty iter join keys last len map max max_by_key min min_by_key next
    partition peek position product read_float read_int reduce rev skip skip_while sorted
    sorted_by sorted_by_key starts_with step_by sum take take_while to_hex to_list to_map to_set
    to_string to_text to_text_lossy try_map union values windows zip";

/// A subject's program on one engine.
struct Trial {
    parts: Parts,
    instance: Instance,
}

impl Trial {
    fn new(subject: &Subject<'_>, options: Options) -> Self {
        let Subject { ty, new, read, .. } = subject;
        let mut text = format!(
            "{SHARED}\nlet mut x: {ty} = {new}\nfn reset() {{ x = {new} }}\nfn read() -> String {{ {read} }}\n"
        );
        for (index, change) in subject.changes.iter().enumerate() {
            text += &format!("fn change{index}() {{ {change}; }}\n");
        }
        let parts = Parts::new(Module::counting_polls(), &options, "", &text);
        let instance = parts.instantiate(&options);
        Self { parts, instance }
    }

    /// Collects the garbage, which overwrites what it frees, and then reads the value.
    fn read(&mut self) -> String {
        let read = self.parts.function("read");
        let runtime = &mut self.instance.runtime;
        runtime.collect();
        runtime.set_collect_always(false);
        let [text] = self.parts.call(&mut self.instance, read, &[]).unwrap();
        // SAFETY: the result of a run is live until the next.
        let text = unsafe { self.instance.runtime.object(text) }.text();
        text.unwrap().to_owned()
    }

    /// Returns the value afterwards, and whether the change ran to its end.
    fn run(&mut self, change: usize, stop: ForcedStop) -> (String, bool) {
        let (reset, change) = (
            self.parts.function("reset"),
            self.parts.function(&format!("change{change}")),
        );
        self.parts
            .call::<0>(&mut self.instance, reset, &[])
            .unwrap();
        let runtime = &mut self.instance.runtime;
        runtime.set_collect_always(true);
        runtime.force_stop(stop);
        let outcome = self.parts.call::<0>(&mut self.instance, change, &[]);
        if let Err(failure) = &outcome {
            let expected = match stop {
                ForcedStop::AtPoll(_) | ForcedStop::AtCheck(_) => FailureKind::Interrupt,
                ForcedStop::AtAllocation(_) => FailureKind::OutOfMemory,
            };
            assert_eq!(*failure.kind(), expected);
        }
        (self.read(), outcome.is_ok())
    }
}

/// Returns how many runs were stopped.
fn check_with(subject: &Subject<'_>, options: Options) -> u64 {
    let mut trial = Trial::new(subject, options);
    let before = trial.read();
    let mut stopped = 0;
    for (index, change) in subject.changes.iter().enumerate() {
        let (after, _) = trial.run(index, ForcedStop::AtPoll(u64::MAX));
        for stop_at in [ForcedStop::AtPoll, ForcedStop::AtAllocation] {
            for stop in (0..).map(stop_at) {
                let (value, has_ended) = trial.run(index, stop);
                assert!(
                    value == after || value == before && !has_ended,
                    "`{change}`, {stop:?}, {options:?}\nfrom {before}\ngave {value}\nnot  {after}"
                );
                if has_ended {
                    break;
                }
                stopped += 1;
            }
        }
    }
    stopped
}

fn check(subjects: &[Subject<'_>]) {
    for engine in [Engine::Vm, Engine::Jit] {
        for optimize in [false, true] {
            let options = Options {
                engine,
                optimize,
                ..Options::default()
            };
            for subject in subjects {
                assert!(check_with(subject, options) > 0, "{}", subject.ty);
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn lists() {
    check(&[LIST]);
    check(&OTHER_LISTS);
}

#[test]
fn bytes() {
    check(&[BYTES]);
}

#[test]
fn maps_and_sets() {
    check(&MAPS);
    check(&[SET]);
}

#[test]
fn deques_and_heaps() {
    check(&DEQUES);
    check(&HEAPS);
}

#[test]
fn variables_and_fields() {
    check(&PLACES);
}

/// Only a large map polls while it is indexed, and only a long list while it is copied.
#[test]
fn large_collections() {
    let read = r#"f"{x.len()} {x.keys().all(|key| x.contains_key(key))}""#;
    check(&[
        Subject {
            ty: "Map<Int, Int>",
            new: "(0..8192).map(|n| (n, n)).to_map()",
            read,
            changes: &["x[9000] = 1"],
        },
        Subject {
            ty: "Map<Int, Int>",
            new: "{ let m = (0..10_000).map(|n| (n, n)).to_map(); for n in 1..=5004 { m.remove(n); }; m }",
            read,
            changes: &["x.remove(6000)"],
        },
        Subject {
            ty: "List<Int>",
            new: "List::filled(80_000, 1)",
            read: r#"f"{x.len()} {x.sum()}""#,
            changes: &["x.extend(x)"],
        },
    ]);
}

#[test]
fn every_method_of_a_collection_is_tried_or_known_to_change_nothing() {
    let files = [
        ("list", vec![&LIST]),
        ("bytes", vec![&BYTES]),
        ("map", MAPS.iter().collect()),
        ("set", vec![&SET]),
        ("std::collections", DEQUES.iter().chain(&HEAPS).collect()),
        ("std::random", OTHER_LISTS.iter().collect()),
    ];
    let read_only = BTreeSet::from_iter(READ_ONLY.split_whitespace());
    for (path, subjects) in files {
        let changes = subjects.iter().flat_map(|subject| subject.changes);
        let changes = changes.copied().collect::<String>();
        let lines = library::FILES[library::find(path).unwrap()].source.lines();
        for head in lines.filter_map(|line| line.strip_prefix("    fn ")) {
            let name = head.split(['(', '<']).next().unwrap();
            // A head that ends here has its parameters on the lines below.
            let is_method = head.contains("(self") || head.ends_with('(');
            if is_method && !name.starts_with('_') && !read_only.contains(name) {
                let call = format!(".{name}(");
                assert!(changes.contains(&call), "`{name}` of `{path}` is not tried");
            }
        }
    }
}
