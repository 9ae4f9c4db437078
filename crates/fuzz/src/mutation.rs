//! Changes a program by its syntax tree.
//!
//! A changed byte nearly always ends at the parser. An expression that takes the place of another
//! gets as far as the checker, and often runs.

use std::ops::Range;

use fastrand::Rng;
use syntax::{SyntaxElement, SyntaxKind, SyntaxNode};

/// One change in this many is libFuzzer's own, which tries the lexer and the parser's recovery.
const BYTE_CHANGE_EVERY: u32 = 8;

/// One change in this many moves an item to another module.
const MOVE_EVERY: u32 = 32;

/// In a template, `@` is the old part. Of the donor, `$` is any expression, `%` any statement and `&`
/// any type, while `*` stands for `&&`. `~` is one of [`OWN_TRAITS`], and `^` that or one of [`BUILTIN_TRAITS`].
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "{ @ }", "{ $; @ }", "{ let it = @; $; it }", "{ let mut it = @; (|| { it = it })(); it }",
    "(|| @)()", "(|it| it)(@)", "(@, $).0", "[@][0]", "[@, $][1]", "[0: @][0]", "Some(@).unwrap()",
    "Some(@)?", "(loop { break @ })", "(if true { @ } else { $ })", "(if $ { $ } else { @ })",
    "(match @ { it => it })", "{ let it = @; print(it); it }", "{ let it = @; print(it == it); it }",
    "{ let it = @; print(it < it); it }", "{ let it = @; print([it].to_set()); it }", "max(@, $)",
    "{ fn id(it) { it } id(@) }", "(@ + $)", "(-@)", "(!@)", "(@ as Int)", "(@ as Float)",
    "f\"{@:>4}\"", "Some(@)", "Ok(@)", "[@]", "(@, $)", "(|| @)", "@($)", "@[$]", "(@..$)",
    "(return)", "(return @)", "(break)", "(continue)", "panic(\"\")", "()", "[]", "[:]", "None",
    "0", "(-1)", "64", "Int::MAX", "Int::MIN", "(-0.0)", "Float::NAN", "\"\"", "\"é\"",
    "('a: loop { loop { break 'a @ } })", "(break 'a)", "(continue 'a)", "0xffffffffffffffff",
    "(if let it = @ * let Some(_) = Some($) { it } else { $ })", "f\"{@}\".to_bytes()",
    "{ let mut it = $; (it, _) = (@, it); it }", "{ let fn it(n) { if n > 0 { it(0) } else { @ } } it(1) }",
    "{ fn f(a: & = $, b: Int = 0) { a } f(b: 1, a: @) }", "{ fn f(a: & = @) { a } f() }",
    "{ struct D { type: & = @, b: Int = 0 } D { b: 1, ..D {} }.type }",
];

/// These suspend a function halfway, or pass a value through an iterator.
#[rustfmt::skip]
const GENERATORS: &[&str] = &[
    "(yield @)", "{ yield $; @ }", "(@, yield $).0", "(|| { yield @ })()", "@.iter()",
    "(|| { yield @; yield $ })().next().unwrap()", "(|| { yield Ok(@?) })().to_list()",
    "[@].iter().map(|it| it).last().unwrap()", "@.iter().filter(|_| $).to_list()",
    "{ let it = (|| { loop { yield @ } })(); it.next(); $; it.peek().unwrap() }",
];

/// These read a value on both sides of a change, so that a read at the wrong time shows.
const HAZARDS: &[&str] = &[
    "{ let it = @; @ += @; print(it); @ }",
    "{ let it = @; @ = $; print(it); @ }",
    "{ let it = @; @.clear(); print(it); @ }",
    "{ let it = @\n%\nprint(it); @ }",
    "{ print(({ @ += @ }, @)); @ }",
    "{ print(($, @)); @ }",
    "{ print(({\n%\n}, @)); @ }",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "", "@\n@", "{\n@\n}", "for _ in 0..3 {\n@\n}", "(|| {\n@\n})()", "if $ {\n@\n}",
    "fn nested() {\n@\n}\nnested()", "print($)\n@", "@\nprint($)", "$ = $\n@", "$ += $\n@",
    "($, $) = ($, $)\n@", "'a: for _ in 0..3 {\n@\n}", "type T = &\n@", "yield $\n@",
    "for it in (|| {\n@\nyield $\n%\n})() { print(it) }",
];

/// The templates share these few names, so that what one change declares another can use.
const OWN_TRAITS: &[&str] = &["A", "B", "C"];
const BUILTIN_TRAITS: &[&str] = &[
    "Add",
    "Neg",
    "Eq",
    "Hash",
    "Ord",
    "Display",
    "P<Int>",
    "Mul<Float>",
];

const TRAITS: &[&str] = &[
    "trait ~ {}\n@",
    "trait ~: ^ { fn a(self) -> Int { 1 } }\n@",
    "trait ~: ^ + ^ { fn b(self) -> Int { self.a() } }\n@",
    "impl ~ for & {}\n@",
    "impl ~ for dyn ~ {}\n@",
    "impl<T> ~ for T {}\n@",
    "impl<T: ^> ~ for T {}\n@",
    "impl<T: ^> ~ for List<T> {}\n@",
    "impl<T: ^> ~ for (T, &) {}\n@",
    "impl Ord for & { fn cmp(self, other: Self) -> Ordering { Less } }\n@",
    "{ fn f<T: ~>(it: T) { print(it + it) } f($) }\n@",
    "{ fn f<T: ^>(it: T) { print(it == it) } f($) }\n@",
    "{ fn f<T: ^>(it: T) { print(it < it) } f($) }\n@",
    "{ fn f<T: ^>(it: T) { print(it.a()) } f($) }\n@",
    "print(($ as dyn ~).a())\n@",
    "trait P<U>: ^ { fn p(self, it: U, n: Int = 0) -> U { it } }\n@",
    "impl P<&> for & {}\n@",
    "impl<T: ^> P<T> for List<T> {}\n@",
    "print($.p($))\n@",
    "print(($ as dyn P<&>).p(it: $))\n@",
    "impl Mul<Float> for & { fn mul(self, other: Float) -> & { $ } }\n@",
    "impl Index<Int, Int> for & { fn index(self, key: Int) -> Int { key } }\n@",
    "impl From<String> for & { fn from(value: String) -> Self { $ } }\n@",
];

const BOUNDS: &[&str] = &["^", "@ + ^"];

#[rustfmt::skip]
const PATTERNS: &[&str] = &["_", "it", "mut it", "@ | @", "Some(@)", "(@, _)", "[@, ..rest]", "0..=9"];

#[rustfmt::skip]
const TYPES: &[&str] = &["()", "Float", "Self", "List<@>", "Option<@>", "(@, @)", "fn() -> @", "dyn ~", "T", "Iter<@>", "Bytes", "dyn P<@>"];

/// Makes a fuzz target use these changes.
#[macro_export]
macro_rules! mutate_trees {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], len: usize, max_len: usize, seed: u32| {
            $crate::mutate(data, len, max_len, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|text: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::cross(text, donor, out, seed).unwrap_or(0)
        });
    };
}

/// Parts with the same role can stand in for each other.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Statement,
    Expression,
    Pattern,
    Type,
    /// A trait that is named as a bound or as a supertrait.
    Bound,
    Operator,
    Other(SyntaxKind),
}

struct Part {
    role: Role,
    range: Range<usize>,
}

/// Changes the first `len` bytes of `data` in place, and returns their new length.
pub fn mutate(data: &mut [u8], len: usize, max_len: usize, seed: u32) -> usize {
    let text = data[..len].to_vec();
    (!seed.is_multiple_of(BYTE_CHANGE_EVERY))
        .then(|| cross(&text, &text, &mut data[..max_len], seed))
        .flatten()
        .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, len, max_len))
}

/// Writes `text` with one part changed, and returns the length, if there is a change that fits.
pub fn cross(text: &[u8], donor: &[u8], out: &mut [u8], seed: u32) -> Option<usize> {
    let [text, donor] = [text, donor].map(String::from_utf8_lossy);
    let mutant = graft(&mut Rng::with_seed(seed.into()), &text, &donor)?;
    out.get_mut(..mutant.len())?
        .copy_from_slice(mutant.as_bytes());
    Some(mutant.len())
}

/// `text` with one part changed, with the help of the parts of `donor`.
pub fn graft(rng: &mut Rng, text: &str, donor: &str) -> Option<String> {
    if rng.u32(..MOVE_EVERY) == 0 {
        return move_item(rng, text);
    }
    let Part { role, range } = rng.choice(parts(text))?;
    let old = &text[range.clone()];
    let spares = parts(donor);
    let spare = |rng: &mut Rng, role: Role| {
        let fitting = Vec::from_iter(spares.iter().filter(|spare| spare.role == role));
        Some(&donor[rng.choice(fitting)?.range.clone()])
    };
    let new = match rng
        .choice(role.templates())
        .and_then(|group| rng.choice(*group))
    {
        Some(template) if rng.bool() => {
            let fill = |symbol: char| match symbol {
                '@' => Some(old.to_owned()),
                '$' => spare(rng, Role::Expression).map(str::to_owned),
                '%' => spare(rng, Role::Statement).map(str::to_owned),
                '&' => spare(rng, Role::Type).map(str::to_owned),
                '*' => Some("&&".to_owned()),
                '^' if rng.bool() => rng.choice(BUILTIN_TRAITS).map(|&it| it.to_owned()),
                '^' | '~' => rng.choice(OWN_TRAITS).map(|&it| it.to_owned()),
                _ => Some(symbol.to_string()),
            };
            template.chars().map(fill).collect::<Option<String>>()?
        }
        _ if role == Role::Statement => format!("{}\n{old}", spare(rng, role)?),
        _ => spare(rng, role)?.to_owned(),
    };
    (new != old).then(|| [&text[..range.start], &new, &text[range.end..]].concat())
}

/// `text` with one of its items at the end of the last module, which is made if there is none.
fn move_item(rng: &mut Rng, text: &str) -> Option<String> {
    use SyntaxKind::{EnumDef, FnDef, ImplDef, StructDef, TraitDef, TypeAlias};

    let nodes = parser::parse(text).syntax().children();
    let is_item = |it: &SyntaxNode| {
        matches!(
            it.kind(),
            EnumDef | FnDef | ImplDef | StructDef | TraitDef | TypeAlias
        )
    };
    let item = rng.choice(Vec::from_iter(nodes.filter(is_item)))?;
    let range: Range<usize> = syntax::trimmed_range(&item).into();
    let (moved, rest) = (
        &text[range.clone()],
        [&text[..range.start], &text[range.end..]].concat(),
    );
    let needs_pub = item.kind() != ImplDef && !moved.starts_with("pub");
    let visibility = if needs_pub { "pub " } else { "" };
    Some(if generator::files(text).len() > 1 {
        format!("{rest}\n{visibility}{moved}\n")
    } else {
        format!("use other::*\n{rest}\n# file: other.eld\nuse main::*\n{visibility}{moved}\n")
    })
}

fn parts(text: &str) -> Vec<Part> {
    let elements = parser::parse(text).syntax().descendants_with_tokens();
    let mut parts = Vec::new();
    for element in elements {
        match element {
            SyntaxElement::Node(node) => {
                let range = Range::from(syntax::trimmed_range(&node));
                let role = role_of(&node);
                let parent = node.parent().map(|it| it.kind());
                if matches!(parent, Some(SyntaxKind::Root | SyntaxKind::Block)) {
                    parts.push(Part {
                        role: Role::Statement,
                        range: range.clone(),
                    });
                }
                parts.push(Part { role, range });
            }
            SyntaxElement::Token(token) => {
                let role = match token.kind() {
                    kind if syntax::BinaryOp::from_token(kind).is_some() => Role::Operator,
                    kind if kind.is_trivia() || kind.text().is_some() => continue,
                    kind => Role::Other(kind),
                };
                let range = token.text_range().into();
                parts.push(Part { role, range });
            }
        }
    }
    parts
}

fn role_of(node: &SyntaxNode) -> Role {
    if ast::Expr::cast(node.clone()).is_some() {
        Role::Expression
    } else if ast::Pattern::cast(node.clone()).is_some() {
        Role::Pattern
    } else if ast::Type::cast(node.clone()).is_some() {
        Role::Type
    } else if is_bound(node) {
        Role::Bound
    } else {
        Role::Other(node.kind())
    }
}

fn is_bound(node: &SyntaxNode) -> bool {
    let parent = node.parent().map(|it| it.kind());
    node.kind() == SyntaxKind::Path
        && matches!(parent, Some(SyntaxKind::TypeParam | SyntaxKind::TraitDef))
}

impl Role {
    /// Each group is chosen equally often.
    fn templates(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Statement => &[STATEMENTS, TRAITS],
            Self::Bound => &[BOUNDS],
            Self::Expression => &[EXPRESSIONS, HAZARDS, GENERATORS],
            Self::Pattern => &[PATTERNS],
            Self::Type => &[TYPES],
            Self::Operator | Self::Other(_) => &[],
        }
    }
}
