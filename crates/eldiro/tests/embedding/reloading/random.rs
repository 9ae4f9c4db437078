//! Seeded property tests of the copy.

use std::fmt::Write;

use fastrand::Rng;

use super::{engines, show};

/// A graph with sharing and cycles, which `step` changes and `show` describes in full.
const WORLD: &str = r#"
    enum Tag { Plain, Named(String), Both(Tag, Tag) }
    struct Node { id: Int, links: List<Node>, tag: Tag, best: Option<(Float, Node)> }
    let nodes = [Node { id: 0, links: [], tag: Tag::Plain, best: None }]
    let by_tag: Map<Tag, Node> = [:]
    let by_name: Map<(Int, String), List<Node>> = [:]
    let mut current = nodes[0]
    let mut text = "x".repeat(230)
    let mut count = 0

    fn step(op: Int, a: Int) {
        let other = nodes[a % nodes.len()]
        count += 1
        match op {
            0 | 1 => nodes.push(Node { id: count, links: other.links, tag: other.tag, best: None }),
            2 => current.links.push(other),
            3 => current = other,
            4 => { text += f"{a}"; current.tag = Tag::Named(text) },
            5 => current.tag = Tag::Both(other.tag, Tag::Named(f"{a}")),
            6 => by_tag[other.tag] = current,
            7 => { by_tag.remove(other.tag) },
            8 => by_name[(a % 3, f"{a % 2}")] = other.links,
            9 => current.best = Some((a as Float, other)),
            _ => current.links = [],
        }
    }

    fn ids(nodes: List<Node>) -> List<Int> { nodes.map(|it| it.id) }

    fn show() -> String {
        let lines = nodes.map(|node| {
            let twins = ids(nodes.filter(|it| same(it.links, node.links)))
            let best = node.best.map(|it| (it.0, it.1.id))
            let found = by_tag.get(node.tag).map(|it| it.id)
            f"{node.id} {same(node, current)} {ids(node.links)} {twins} {node.tag} {best} {found}"
        })
        for (key, links) in by_name { lines.push(f"{key} {ids(links)} {same(by_name[key], links)}") }
        for (_, node) in by_tag { lines.push(f"{node.id}") }
        lines.join("\n")
    }
"#;

#[test]
fn a_script_that_is_reloaded_behaves_like_one_that_is_not() {
    for (engine, seed) in engines().zip(1..) {
        // What comes first gives the layouts other ids.
        let texts = ["", "let extra = [[(5, 'c')]: Some([0.5])]"].map(|it| format!("{it}{WORLD}"));
        let programs = texts.map(|text| engine.compile("a.eld", &text).unwrap());
        let mut scripts = [(); 2].map(|()| programs[0].instantiate().unwrap());
        let mut rng = Rng::with_seed(seed);
        for _ in 0..12 {
            for _ in 0..12 {
                let (op, a) = (rng.i64(0..11), rng.i64(0..100));
                for script in &mut scripts {
                    let step = script.function::<fn(i64, i64)>("step").unwrap();
                    step.call(script, op, a).unwrap();
                }
            }
            let [control, reloaded] = &mut scripts;
            let program = &programs[rng.usize(..2)];
            reloaded.reload_with_state_from(program).unwrap();
            assert_eq!(show(reloaded), show(control), "seed {seed}");
        }
    }
}

/// Variables that share the nodes of a graph with cycles, a few of which hold a closure.
#[test]
fn a_variable_is_lost_exactly_if_it_leads_to_code() {
    const NODES: usize = 12;
    let lets = (0..NODES).map(|n| format!("let v{n} = Node {{ links: [], code: None }}\n"));
    let text = format!(
        "struct Node {{ links: List<Node>, code: Option<fn()> }}\n{}
        fn node(n: Int) -> Node {{ [{}][n] }}
        fn link(from: Int, to: Int) {{ node(from).links.push(node(to)) }}
        fn add_code(n: Int) {{ node(n).code = Some(|| {{}}) }}",
        String::from_iter(lets),
        join((0..NODES).map(|n| format!("v{n}"))),
    );
    let program = engines().last().unwrap().compile("a.eld", &text).unwrap();
    let link = program.function::<fn(usize, usize)>("link").unwrap();
    let add_code = program.function::<fn(usize)>("add_code").unwrap();
    for seed in 0..200 {
        let (mut rng, mut script) = (Rng::with_seed(seed), program.instantiate().unwrap());
        let links = [(); 16].map(|()| (rng.usize(..NODES), rng.usize(..NODES)));
        let mut is_lost = [(); NODES].map(|()| rng.usize(..8) == 0);
        for node in (0..NODES).filter(|&it| is_lost[it]) {
            add_code.call(&mut script, node).unwrap();
        }
        for (from, to) in links {
            link.call(&mut script, from, to).unwrap();
        }
        for (from, to) in links.repeat(NODES) {
            is_lost[from] |= is_lost[to];
        }
        let kept = (0..NODES).filter(|&it| !is_lost[it]);
        let kept = Vec::from_iter(kept.map(|n| format!("v{n}")));
        let report = script.reload_with_state_from(&program).unwrap();
        assert_eq!(report.kept(), kept, "seed {seed}");
    }
}

enum Type {
    Scalar(&'static str, [&'static str; 2]),
    List(Box<Type>),
    Map(Box<Type>),
    Option(Box<Type>),
    Result(Box<[Type; 2]>),
    Tuple(Vec<Type>),
    Holder(Box<Type>),
}

impl Type {
    fn random(rng: &mut Rng, depth: usize) -> Self {
        let part = |rng: &mut Rng| Self::random(rng, depth - 1);
        match rng.usize(..if depth == 0 { 5 } else { 15 }) {
            0 => Self::Scalar("Int", ["1", "-7"]),
            1 => Self::Scalar("Float", ["0.5", "2.0"]),
            2 => Self::Scalar("Bool", ["true", "false"]),
            3 => Self::Scalar("String", ["\"short\"", "\"long\".repeat(70)"]),
            4 => Self::Scalar("()", ["()"; 2]),
            5 | 6 => Self::List(part(rng).into()),
            7 => Self::Map(part(rng).into()),
            8 | 9 => Self::Option(part(rng).into()),
            10 | 11 => Self::Result([part(rng), part(rng)].into()),
            12 | 13 => Self::Tuple((0..rng.usize(2..6)).map(|_| part(rng)).collect()),
            _ => Self::Holder(part(rng).into()),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Scalar(name, _) => (*name).to_owned(),
            Self::List(it) => format!("List<{}>", it.text()),
            Self::Map(it) => format!("Map<String, {}>", it.text()),
            Self::Option(it) => format!("Option<{}>", it.text()),
            Self::Result(it) => format!("Result<{}, {}>", it[0].text(), it[1].text()),
            Self::Tuple(items) => format!("({})", join(items.iter().map(Self::text))),
            Self::Holder(it) => format!("Holder<{}>", it.text()),
        }
    }

    fn value(&self, rng: &mut Rng) -> String {
        match self {
            Self::Scalar(_, values) => values[rng.usize(..2)].to_owned(),
            Self::List(it) => format!("[{}]", join((0..rng.usize(..3)).map(|_| it.value(rng)))),
            Self::Map(it) => format!("[\"{}\": {}]", rng.lowercase(), it.value(rng)),
            Self::Option(_) if rng.usize(..3) == 0 => "None".to_owned(),
            Self::Option(it) => format!("Some({})", it.value(rng)),
            Self::Result(it) if rng.bool() => format!("Ok({})", it[0].value(rng)),
            Self::Result(it) => format!("Err({})", it[1].value(rng)),
            Self::Tuple(items) => format!("({})", join(items.iter().map(|it| it.value(rng)))),
            Self::Holder(it) => format!("Holder {{ n: 1, it: {} }}", it.value(rng)),
        }
    }
}

fn join(parts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

#[test]
fn values_of_random_types_are_kept() {
    for (engine, seed) in engines().zip(1..) {
        let mut rng = Rng::with_seed(seed);
        let mut types = Vec::from_iter((0..16).map(|n| (n, Type::random(&mut rng, 3))));
        let [old, new] = [(); 2].map(|()| {
            rng.shuffle(&mut types);
            let mut text = "struct Holder<T> { n: Int, it: T }\n".to_owned();
            for (n, ty) in &types {
                writeln!(text, "let mut v{n}: {} = {}", ty.text(), ty.value(&mut rng)).unwrap();
            }
            let holes = join((0..types.len()).map(|n| format!("{{v{n}}}")));
            text + &format!("fn show() {{ f\"{holes}\" }}")
        });
        let mut script = engine.load("a.eld", &old).unwrap();
        let before = show(&mut script);
        let report = script.reload_with_state(&new).unwrap();
        script.collect_garbage();
        assert_eq!(
            (show(&mut script), report.lost()),
            (before, &[][..]),
            "{old}"
        );
    }
}

/// A variable without `mut` may have parts that are folded into the code, and one with a closure is lost.
/// What either shares with a later variable must still arrive there.
#[test]
fn values_that_variables_of_every_kind_share_are_kept() {
    for (engine, seed) in engines().zip(1..) {
        let mut rng = Rng::with_seed(seed);
        let mut text = "struct Holder<T> { n: Int, it: T }\n".to_owned();
        let mut shown = Vec::new();
        for n in 0..16 {
            let ty = Type::random(&mut rng, n % 3);
            let (keyword, value) = (["let", "let mut"][rng.usize(..4) / 3], ty.value(&mut rng));
            let (other_type, other) = [("List<Int>", "[0]"), ("fn()", "|| {}")][rng.usize(..4) / 3];
            let types = format!("(String, {}, {other_type})", ty.text());
            writeln!(
                text,
                "{keyword} v{n}: {types} = (\"s{n}\", {value}, {other})"
            )
            .unwrap();
            let earlier = rng.usize(..=n);
            writeln!(text, "let mut alias{n} = [(v{earlier}.0, v{earlier}.1)]").unwrap();
            shown.push(format!("{{v{n}.0}} {{v{n}.1}} {{alias{n}}}"));
        }
        text += &format!("fn show() {{ f\"{}\" }}", shown.join(" "));
        let mut script = engine.load("a.eld", &text).unwrap();
        let before = show(&mut script);
        let report = script.reload_with_state(&text).unwrap();
        script.collect_garbage();
        let aliases = report.kept().iter().filter(|it| it.starts_with("alias"));
        assert_eq!((show(&mut script), aliases.count()), (before, 16), "{text}");
    }
}
