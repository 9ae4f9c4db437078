//! A function that keeps a few objects for long, and stores new ones in them in every way there is.
//!
//! Each new object is held only by an old one, so it is freed too soon if that store has no write
//! barrier. The lists are also rearranged, which must not hide an element from a scan that is under way.
//!
//! ```text
//! for i in 0..14 {
//!     links[i * 5 % links.len()].next = Some(link(i))
//!     links.reverse()
//!     table[f"k{i % 7}"] = link(i)
//! }
//! ```

use crate::Generator;

const ITEMS: [&str; 3] = [
    "struct Link { label: String, next: Option<Link>, notes: List<String> }",
    "fn link(n: Int) -> Link { Link { label: f\"link {n}\", next: None, notes: [] } }",
    "fn trail() -> Iter<Link> {\nlet mut last: Link = link(0)\nloop {\nlet before: Link = last\n\
     last = link(before.label.len())\nyield before\n}\n}",
];

/// The old objects, each with the statements that change it. `@` stands for an index into `links`.
const HOLDERS: [(&str, &str, &[&str]); 7] = [
    (
        "first",
        "let first: Link = links[0]",
        &[
            "first.next = Some(link(i))",
            "first.label += f\"{i} and some more\"",
            "first.notes.push(f\"note {i}\")",
            "links[@].next = first.next\nfirst.next = None",
            "links[@].notes = [f\"note {i}\", first.label]",
        ],
    ),
    (
        "spare",
        "let spare: List<Link> = [link(1)]",
        &[
            "links[@] = link(i)",
            "links.push(link(i))",
            "links.insert(@, link(i))",
            "links.push(link(i))\nspare[0] = links.remove(@)",
            "links.extend([link(i), link(-i)])",
            "links.swap(0, @)",
            "links.reverse()",
            "links.sort_by_key(|it| it.label)",
            "links.sort_by(|a, b| b.label.cmp(a.label))",
        ],
    ),
    (
        "pairs",
        "let pairs: List<(String, Int, String)> = List::filled(6, (\"\", 0, \"\"))",
        &[
            "pairs[i % 6] = (f\"a{i}\", i, f\"b{i}\")",
            "pairs.push((f\"c{i}\", i, f\"d{i}\"))",
            "pairs.sort()",
        ],
    ),
    (
        "table",
        "let table: Map<String, Link> = [:]",
        &[
            "table[f\"k{i}\"] = link(i)",
            "table[f\"k{i % 7}\"] = link(i)",
            "table[f\"k{i}\"] = link(i)\ntable.remove(f\"k{i - 4}\")",
        ],
    ),
    (
        "numbers",
        "let numbers: List<Int> = []",
        &["numbers.push(link(i).label.len())"],
    ),
    (
        "latest",
        "let mut latest: Link = link(2)\nlet setters: List<fn(Int)> = [|n| { latest = link(n) }]",
        &["setters[0](i)"],
    ),
    (
        "trails[0].next()",
        "let trails: List<Iter<Link>> = [trail()]",
        &["links[@].next = trails[0].next()"],
    ),
];

impl Generator {
    /// The items, and then a call of the function. Most programs have none, as these take long.
    pub(crate) fn old_object_items(&mut self) -> Vec<String> {
        if !self.chance(20) {
            return Vec::new();
        }
        let (len, turns) = (1 + self.below(12), 4 + self.below(16));
        let mut setup = format!("let links: List<Link> = List::generate({len}, link)\n");
        let (mut stores, mut shown) = (Vec::new(), "print(links)\n".to_owned());
        for (value, declaration, choices) in HOLDERS {
            if self.chance(35) {
                setup += &format!("{declaration}\n");
                stores.extend(self.several(1, 3, |this| this.store(choices)));
                shown += &format!("print({value})\n");
            }
        }
        self.rng.shuffle(&mut stores);
        let (name, stores) = (self.fresh_name(), stores.join("\n"));
        let function =
            format!("fn {name}() {{\n{setup}for i in 0..{turns} {{\n{stores};\n}}\n{shown}}}");
        let items = ITEMS.into_iter().map(str::to_owned);
        items.chain([function, format!("{name}()")]).collect()
    }

    fn store(&mut self, choices: &[&str]) -> String {
        let index = format!("i * {} % links.len()", 1 + self.below(7));
        self.one_of(choices).replace('@', &index)
    }
}
