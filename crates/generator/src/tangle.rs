//! A *tangle*: traits, `impl`s and uses that are chosen with no regard for the rules.
//!
//! It tests the *soundness* of the trait solver: whatever the checker accepts must run. Supertraits
//! form cycles, `impl`s overlap or ask for their own trait, and functions use more than their
//! bounds give. Each line stands alone, so a test can drop those that the checker refuses and run
//! the rest. Every bound is put to use, so one that was wrongly accepted causes a failure.

use crate::Generator;

/// The traits are `R0`, `R1` and so on. Those from [`FIRST_WITH_PARAMETER`] on have a parameter `A`,
/// and their methods take an `a` of that type.
const TRAIT_COUNT: usize = 4;
const FIRST_WITH_PARAMETER: usize = 2;
const FUNCTION_COUNT: usize = 12;
const CALLS_PER_FUNCTION: usize = 4;

const BUILTIN_TRAITS: &[&str] = &["Add", "Add", "Neg", "Eq", "Hash", "Ord", "Ord"];

/// Built-in traits with an argument `@`.
const APPLIED_TRAITS: &[&str] = &["Mul<@>", "Mul<@>", "Index<@, Int>", "From<@>"];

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
    /// A type parameter that is in scope and can be a trait's argument, with a value of it.
    parameter: Option<(&'static str, &'static str)>,
}

impl<'a> Tangle<'a> {
    pub(crate) fn new(generator: &'a mut Generator) -> Self {
        Self {
            simple: generator.several(2, 3, |it| it.one_of(SIMPLE)),
            compound: generator.several(1, 2, |it| it.one_of(COMPOUND)),
            supertraits: Vec::new(),
            parameter: None,
            generator,
        }
    }

    pub(crate) fn lines(mut self) -> Vec<String> {
        let mut lines: Vec<String> = TYPES.iter().map(|&line| line.into()).collect();
        lines.extend((0..TRAIT_COUNT).map(|id| self.declaration(id)));
        for _ in 0..4 + self.generator.below(10) {
            lines.push(self.impl_block());
        }
        for index in 0..FUNCTION_COUNT {
            self.parameter = Some(("T", "x"));
            let bound = self.any_trait();
            let body = self.any_use("x", &bound, index);
            self.parameter = None;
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
        let (generics, param) = match id >= FIRST_WITH_PARAMETER {
            true => ("<A>", ", a: A"),
            false => ("", ""),
        };
        self.parameter = (!generics.is_empty()).then_some(("A", "a"));
        let supertrait = |this: &mut Self| match this.generator.below(10) {
            0 => this.own_trait(),
            1..=5 if id > 0 => {
                let earlier = this.generator.below(id);
                this.applied(earlier)
            }
            _ => this.builtin_trait(),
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
        self.parameter = None;
        format!("pub trait R{id}{generics}{colon}{list} {{ fn m{id}(self{param}) {{ {body} }} }}")
    }

    fn impl_block(&mut self) -> String {
        let (pattern, _, inside) = self.generator.one_of(&self.compound);
        let (ty, value) = match self.generator.below(10) {
            0..=2 => ("T".into(), Some("self")),
            3..=5 => (pattern.replace('@', "T"), Some(inside)),
            _ => (self.concrete_type(), None),
        };
        self.parameter = value.map(|value| ("T", value));
        let of_trait = match self.generator.below(10) {
            0 | 1 => self
                .generator
                .one_of(&["Add", "Ord", "Ord", "Display"])
                .into(),
            2 | 3 => self.applied_builtin(),
            _ => self.own_trait(),
        };
        let (generics, statement) = match value {
            Some(value) => {
                let bound = self.any_trait();
                (format!("<T: {bound}>"), self.direct_use(value, &bound))
            }
            None => (String::new(), "print(0)".into()),
        };
        self.parameter = None;
        let (name, argument) = split_trait(&of_trait);
        let param = argument.map(|it| format!("a: {it}")).unwrap_or_default();
        let method = match name {
            "Add" => format!("fn add(self, other: Self) -> Self {{ {statement}; other }}"),
            "Ord" => format!("fn cmp(self, other: Self) -> Ordering {{ {statement}; Less }}"),
            "Display" => format!("fn to_string(self) -> String {{ {statement}; \"own\" }}"),
            "Mul" => {
                let (result, value) = self.generator.one_of(&[("Self", "self"), ("Int", "1")]);
                format!("fn mul(self, {param}) -> {result} {{ {statement}; {value} }}")
            }
            "Index" => format!("fn index(self, {param}) -> Int {{ {statement}; 1 }}"),
            "From" => {
                let value = self.value_of(&ty);
                format!("fn from({param}) -> Self {{ print(a); {value} }}")
            }
            _ if self.generator.chance(40) => String::new(),
            own => format!("fn m{}(self, {param}) {{ {statement} }}", &own[1..]),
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
        let (name, argument) = split_trait(of_trait);
        let passed = argument.map(|it| self.value_of(it)).unwrap_or_default();
        let id = match name {
            "Mul" => return format!("print([{value}, {value} * {passed}])"),
            "Index" => return format!("print({value}[{passed}] + 1)"),
            "From" => return format!("print([{value}, From::from({passed})])"),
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
                let supertrait = supertrait.replace("<A", &format!("<{}", argument.unwrap_or("A")));
                self.direct_use(value, &supertrait)
            }
            5 => format!("({value} as dyn {of_trait}).m{id}({passed})"),
            _ => format!("{value}.m{id}({passed})"),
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

    /// A value of a type that is a trait's argument. For another type, it is one that does not fit.
    fn value_of(&self, ty: &str) -> String {
        if let Some(item) = ty.strip_prefix("List<").and_then(|it| it.strip_suffix('>')) {
            return format!("[{}]", self.value_of(item));
        }
        let mut known = SIMPLE.iter().chain(&self.parameter);
        known.find(|it| it.0 == ty).map_or("()", |it| it.1).into()
    }

    fn any_trait(&mut self) -> String {
        if self.generator.chance(30) {
            self.builtin_trait()
        } else {
            self.own_trait()
        }
    }

    fn builtin_trait(&mut self) -> String {
        match self.generator.chance(30) {
            true => self.applied_builtin(),
            false => self.generator.one_of(BUILTIN_TRAITS).into(),
        }
    }

    fn applied_builtin(&mut self) -> String {
        let argument = self.argument();
        self.generator
            .one_of(APPLIED_TRAITS)
            .replace('@', &argument)
    }

    fn own_trait(&mut self) -> String {
        let id = self.generator.below(TRAIT_COUNT);
        self.applied(id)
    }

    /// One of the program's traits, with an argument if it takes one.
    fn applied(&mut self, id: usize) -> String {
        match id >= FIRST_WITH_PARAMETER {
            true => format!("R{id}<{}>", self.argument()),
            false => format!("R{id}"),
        }
    }

    fn argument(&mut self) -> String {
        let (ty, _) = match self.parameter {
            Some(parameter) if self.generator.chance(40) => parameter,
            // Most arguments are the same, so that bounds and `impl`s often agree on them.
            _ => self.simple[usize::from(self.generator.chance(20))],
        };
        match self.generator.chance(12) {
            true => format!("List<{ty}>"),
            false => ty.into(),
        }
    }
}

/// The name of a trait as it is written, and its first argument.
fn split_trait(of_trait: &str) -> (&str, Option<&str>) {
    let applied = of_trait.strip_suffix('>').and_then(|it| it.split_once('<'));
    applied.map_or((of_trait, None), |(name, arguments)| {
        (name, arguments.split(',').next())
    })
}
