//! What must hold of every program: tried on those of the project, on generated ones, and on both
//! with their blanks and comments scrambled.

use std::path::Path;

use syntax::SyntaxKind;

use crate::soundness::{format_soundly, tokens};

/// Puts blanks, line breaks and comments after some tokens. The result may be another program.
fn scramble(text: &str, rng: &mut fastrand::Rng) -> String {
    const FILLERS: [&str; 6] = [
        " ",
        "\n",
        "\n\n      ",
        " # c\n",
        " # c\n\t\t\t\t\t",
        "\n\n # c\n # d\n\n",
    ];
    let one_in = rng.u32(4..40);
    let mut scrambled = String::new();
    for token in tokens(&parser::parse(text).syntax()) {
        scrambled += token.text();
        let in_string = token
            .parent_ancestors()
            .any(|node| node.kind() == SyntaxKind::FString);
        if !in_string && rng.u32(..one_in) == 0 {
            scrambled += FILLERS[rng.usize(..FILLERS.len())];
        }
    }
    scrambled
}

/// Makes names longer, so that lines have to break in places where they never would.
fn lengthen(text: &str, rng: &mut fastrand::Rng) -> String {
    let most = rng.usize(10..70);
    let lengthened = |token: syntax::SyntaxToken| match token.kind() {
        SyntaxKind::Ident => format!("{token}{}", "x".repeat(rng.usize(..most))),
        _ => token.to_string(),
    };
    tokens(&parser::parse(text).syntax())
        .map(lengthened)
        .collect()
}

/// Checks a program, and variations of each of its statements. Returns how many of those were sound.
fn check_with_variations(text: &str, rng: &mut fastrand::Rng) -> usize {
    format_soundly(text);
    let stmts = parser::parse(text).syntax().children();
    let variations =
        stmts.flat_map(|stmt| [scramble, lengthen].map(|vary| vary(&stmt.to_string(), rng)));
    let sound = variations.filter(|text| fmt::format(text).is_ok());
    sound.inspect(|text| _ = format_soundly(text)).count()
}

/// Set `ELDIRO_SEED` to try other variations.
fn seed() -> u64 {
    std::env::var("ELDIRO_SEED").map_or(0, |seed| seed.parse().unwrap())
}

#[test]
fn programs_of_the_project() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let entries = walkdir::WalkDir::new(crates)
        .sort_by_file_name()
        .into_iter();
    let mut rng = fastrand::Rng::with_seed(seed());
    let mut sampler = fastrand::Rng::with_seed(seed());
    let mut variations = 0;
    for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|it| it == "eld")
            && generator::sweep(sampler.u8(..20) == 0, true)
        {
            let text = std::fs::read_to_string(path).unwrap();
            // Some are there to be refused.
            if fmt::format(&text).is_ok() {
                variations += check_with_variations(&text, &mut rng);
            }
        }
    }
    assert!(variations > 100);
}

#[test]
fn generated_programs() {
    let mut rng = fastrand::Rng::with_seed(seed());
    let programs = (0..generator::sweep(1, 10))
        .map(|_| generator::program(rng.u64(..)))
        .collect::<Vec<_>>();
    let variations = programs
        .iter()
        .map(|text| check_with_variations(text, &mut rng));
    assert!(variations.sum::<usize>() > generator::sweep(1, 10));
}

#[test]
fn token_soup_that_happens_to_parse() {
    let pieces = "let mut a a b plus 1 0 \"s\" f\"{a}\" ( ) () [ ] [:] { } {} , ; ; : :: . .. = => -> + - - | || ! ? < > \
        as if else match for in return fn struct use _ && yield type loop break 'a 'a: #c\n \n \n";
    let pieces: Vec<_> = pieces.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(seed());
    let mut text = String::new();
    // Growing a sound text a few tokens at a time reaches forms that pure chance would not.
    for _ in 0..generator::sweep(2000, 20_000) {
        let spaces: Vec<_> = text
            .match_indices(' ')
            .map(|(at, _)| at)
            .chain([0])
            .collect();
        let added: String = (0..rng.usize(1..4))
            .flat_map(|_| [" ", pieces[rng.usize(..pieces.len())]])
            .collect();
        let mut longer = text.clone();
        longer.insert_str(spaces[rng.usize(..spaces.len())], &(added + " "));
        if fmt::format(&longer).is_ok() {
            format_soundly(&longer);
            let stretched = lengthen(&longer, &mut rng);
            if fmt::format(&stretched).is_ok() {
                format_soundly(&stretched);
            }
            text = if longer.len() < 80 {
                longer
            } else {
                String::new()
            };
        }
    }
}

#[test]
fn every_width_around_the_limit() {
    let templates = [
        "let Some(first_value) = find(NAME, |x| { x }) else { return }",
        "print(items.map(NAME).filter(|x| { x }), P { NAME })",
        "total = items.rev().filter(|x| { NAME });",
        "fn f(a: NAME) -> T { if NAME { a } else { b } }",
        "match a { Some(value) => g(h(NAME, [value], { 1 })) }",
        "match a { Enumeration::Variant(first, second) if NAME => result_of_it }",
        "let mut by_name: Map<NAME, List<Option<Int>>> = [:]",
        "fn f<T: NAME + Ord>(a: fn(NAME) -> T) -> Result<NAME, (T, T)> {}",
        "impl<T: Display + Ord> NAME for Wrapper<NAME> { fn f(self) {} }",
        "trait Capable: NAME + Display + NAME {}",
        "struct Holder<NAME> { the_long_name_of_a_field: NAME }",
        "let closure = |first: Int, NAME| NAME",
        "for the_index_of_the_element in NAME..NAME { a }",
        "if let Some(the_found_value) = NAME { a }",
        "let Some(first_value) = table_of_values[NAME] else { return }",
        "the_first_receiver.NAME.field.method(NAME as SomeLongTypeName)?.NAME",
        "if let Some(the_found_value) = NAME && NAME && let Ok(other) = f(NAME) { a }",
        "'the_outer_loop: for the_index_of_the_element in NAME { continue 'the_outer_loop }",
        "type TheNameOfTheAlias<T> = Map<NAME, List<NAME>>",
        "let fn walk_the_graph(first: NAME) -> Option<NAME> { NAME }",
        "fn f(the_long_name_of_a_parameter: NAME = NAME) {}",
        "struct Holder { the_long_name_of_a_field: NAME = NAME }",
        "call(NAME, the_long_name_of_a_parameter: NAME, last: |x| { NAME })",
        "impl<T> Convert<NAME, T> for Wrapper<NAME> {}",
        "trait Capable<T>: Parser<NAME> + Index<NAME, T> {}",
        "P { the_long_name_of_a_field: NAME, ..NAME }",
        "P { the_long_name_of_a_field: NAME, map: [NAME: NAME] }",
    ];
    for template in templates {
        for len in 1..80 {
            let formatted = format_soundly(&template.replace("NAME", &"n".repeat(len)));
            assert!(
                formatted.lines().all(|line| line.len() <= 100),
                "{formatted}"
            );
        }
    }
}
