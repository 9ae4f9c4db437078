//! A *tangle*: traits, `impl`s and uses that are chosen with no regard for the rules.
//!
//! It tests the *soundness* of the trait solver: whatever the checker accepts must run. Supertraits
//! form cycles, `impl`s overlap or ask for their own trait, and functions use more than their
//! bounds give. Each line stands alone, so a test can drop those that the checker refuses and run
//! the rest. Every bound is put to use, so one that was wrongly accepted causes a failure.

use crate::Generator;

const TRAIT_COUNT: usize = 3;
const FUNCTION_COUNT: usize = 8;
const CALLS_PER_FUNCTION: usize = 4;

const BUILTIN_TRAITS: &[&str] = &["Add", "Add", "Neg", "Eq", "Hash", "Ord", "Ord"];

const TYPES: &[&str] = &[
    "pub struct Plain { n: Int }",
    "pub struct Job { run: fn() }",
    "pub struct Wrap<T> { it: T }",
    "pub struct Hook<T> { it: T, run: fn() }",
    "pub struct Ring { next: Option<Wrap<Ring>> }",
    "pub enum Nest<T> { Flat(T), Deep(Nest<(T, T)>) }",
    "impl Ord for Job { fn cmp(self, other: Self) -> Ordering { Equal } }",
];

/// Types, each with a value.
const SIMPLE: &[(&str, &str)] = &[
    ("Int", "1"),
    ("Bool", "true"),
    ("Float", "0.5"),
    ("String", "\"a\""),
    ("fn()", "(|| ())"),
    ("Plain", "(Plain { n: 1 })"),
    ("Job", "(Job { run: || () })"),
    (
        "Ring",
        "(Ring { next: Some(Wrap { it: Ring { next: None } }) })",
    ),
    ("Nest<Int>", "Nest::Flat(1)"),
];

/// Types around a type `@`, each with a value around a value `@`, and the way back from `self`.
const COMPOUND: &[(&str, &str, &str)] = &[
    ("List<@>", "[@]", "self[0]"),
    ("(@, Int)", "(@, 1)", "self.0"),
    ("(@, @)", "(@, @)", "self.1"),
    ("Wrap<@>", "(Wrap { it: @ })", "self.it"),
    ("Hook<@>", "(Hook { it: @, run: || () })", "self.it"),
    ("Wrap<List<@>>", "(Wrap { it: [@] })", "self.it[0]"),
];

/// A tangle keeps to a few of the types, so that its `impl`s and its uses meet.
pub(crate) struct Tangle<'a> {
    generator: &'a mut Generator,
    simple: Vec<(&'static str, &'static str)>,
    compound: Vec<(&'static str, &'static str, &'static str)>,
    supertraits: Vec<Vec<String>>,
}

impl<'a> Tangle<'a> {
    pub(crate) fn new(generator: &'a mut Generator) -> Self {
        Self {
            simple: generator.several(2, 3, |it| it.one_of(SIMPLE)),
            compound: generator.several(1, 2, |it| it.one_of(COMPOUND)),
            supertraits: Vec::new(),
            generator,
        }
    }

    pub(crate) fn lines(mut self) -> Vec<String> {
        let mut lines: Vec<String> = TYPES.iter().map(|&line| line.into()).collect();
        lines.extend((0..TRAIT_COUNT).map(|id| self.declaration(id)));
        for _ in 0..2 + self.generator.below(8) {
            lines.push(self.impl_block());
        }
        for index in 0..FUNCTION_COUNT {
            let bound = self.any_trait();
            let body = self.any_use("x", &bound, index);
            lines.push(format!("pub fn f{index}<T: {bound}>(x: T) {{ {body} }}"));
            lines.extend((0..CALLS_PER_FUNCTION).map(|_| format!("f{index}({})", self.value())));
            // In a REPL, this comes after answers about the earlier `impl`s have been given.
            if self.generator.chance(25) {
                lines.push(self.impl_block());
            }
        }
        lines
    }

    fn declaration(&mut self, id: usize) -> String {
        let supertrait = |this: &mut Self| match this.generator.below(10) {
            0 => this.own_trait(),
            1..=5 if id > 0 => format!("R{}", this.generator.below(id)),
            _ => this.generator.one_of(BUILTIN_TRAITS).into(),
        };
        let count = self.generator.one_of(&[0, 1, 1, 1, 2]);
        let supertraits: Vec<_> = (0..count).map(|_| supertrait(self)).collect();
        let colon = if supertraits.is_empty() { "" } else { ": " };
        let list = supertraits.join(" + ");
        let body = match supertraits.first() {
            Some(supertrait) => self.direct_use("self", supertrait),
            None => "print(self)".into(),
        };
        self.supertraits.push(supertraits);
        format!("pub trait R{id}{colon}{list} {{ fn m{id}(self) {{ {body} }} }}")
    }

    fn impl_block(&mut self) -> String {
        let of_trait = match self.generator.below(10) {
            0 | 1 => self
                .generator
                .one_of(&["Add", "Ord", "Ord", "Display"])
                .into(),
            _ => self.own_trait(),
        };
        let bound = self.any_trait();
        let (pattern, _, inside) = self.generator.one_of(&self.compound);
        let (generics, ty, statement) = match self.generator.below(10) {
            0..=2 => (
                format!("<T: {bound}>"),
                "T".into(),
                self.direct_use("self", &bound),
            ),
            3..=5 => {
                let ty = pattern.replace('@', "T");
                (format!("<T: {bound}>"), ty, self.direct_use(inside, &bound))
            }
            _ => (String::new(), self.concrete_type(), "print(0)".into()),
        };
        let method = match of_trait.as_str() {
            "Add" => format!("fn add(self, other: Self) -> Self {{ {statement}; other }}"),
            "Ord" => format!("fn cmp(self, other: Self) -> Ordering {{ {statement}; Less }}"),
            "Display" => format!("fn to_string(self) -> String {{ {statement}; \"own\" }}"),
            _ if self.generator.chance(40) => String::new(),
            own => format!("fn m{}(self) {{ {statement} }}", &own[1..]),
        };
        format!("impl{generics} {of_trait} for {ty} {{ {method} }}")
    }

    /// A statement that needs something of `value`, and most often what its bound promises.
    fn any_use(&mut self, value: &str, bound: &str, function_count: usize) -> String {
        let (_, wrapper, _) = self.generator.one_of(&self.compound);
        let (wrapped, other) = (wrapper.replace('@', value), self.any_trait());
        match self.generator.below(10) {
            0 => self.direct_use(value, &other),
            1 | 2 => self.direct_use(&wrapped, &other),
            3 | 4 if function_count > 0 => {
                let argument = self.generator.one_of(&[value, &wrapped]);
                format!("f{}({argument})", self.generator.below(function_count))
            }
            5 => format!("print({wrapped})"),
            _ => self.direct_use(value, bound),
        }
    }

    /// A statement that needs `value` to have the trait, or one of its supertraits.
    fn direct_use(&mut self, value: &str, of_trait: &str) -> String {
        let id = match of_trait {
            "Add" => return format!("print({value} + {value})"),
            "Neg" => return format!("print(-{value})"),
            "Eq" => return format!("print({value} == {value})"),
            "Hash" => return format!("print([{value}].to_set().len())"),
            "Ord" => return format!("print({value} < {value})"),
            own => &own[1..],
        };
        let declared = id
            .parse()
            .ok()
            .and_then(|id: usize| self.supertraits.get(id));
        let supertraits = declared.cloned().unwrap_or_default();
        match self.generator.below(10) {
            0..=4 if !supertraits.is_empty() => {
                let supertrait = self.generator.one_of(&supertraits);
                self.direct_use(value, &supertrait)
            }
            5 => format!("({value} as dyn R{id}).m{id}()"),
            _ => format!("{value}.m{id}()"),
        }
    }

    fn concrete_type(&mut self) -> String {
        let (simple, _) = self.generator.one_of(&self.simple);
        match self.generator.below(10) {
            0 => format!("dyn {}", self.own_trait()),
            1 | 2 => self.generator.one_of(&self.compound).0.replace('@', simple),
            _ => simple.into(),
        }
    }

    fn value(&mut self) -> String {
        match self.generator.below(10) {
            0 => format!("({} as dyn {})", self.value(), self.own_trait()),
            1..=3 => {
                let (_, wrapper, _) = self.generator.one_of(&self.compound);
                wrapper.replace('@', &self.value())
            }
            _ => self.generator.one_of(&self.simple).1.into(),
        }
    }

    fn any_trait(&mut self) -> String {
        if self.generator.chance(30) {
            self.generator.one_of(BUILTIN_TRAITS).into()
        } else {
            self.own_trait()
        }
    }

    fn own_trait(&mut self) -> String {
        format!("R{}", self.generator.below(TRAIT_COUNT))
    }
}
