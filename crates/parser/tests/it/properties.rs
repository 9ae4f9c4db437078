use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use diagnostics::FileId;
use observation::{Row, Topic, observe};
use syntax::{SyntaxElement, TextSize};

const PIECES: &str = "let mut pub fn struct enum impl trait use infix nonfix test if else match for \
    in while loop return break as dyn self Self type yield 'a 'a: && continue var def not elif print a B _ 1 1.5 'a' \"s\" \
    \" \"\"\" f\" f\"{ ( ) [ ] { } < > >> , ; : :: . .. ..= = == => -> + - * & | || ! ? # // /* é \\ \n \n";

fn random_texts() -> impl Iterator<Item = String> {
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(1);
    std::iter::repeat_with(move || {
        let mut text = String::new();
        for _ in 0..rng.usize(..24) {
            text += pieces[rng.usize(..pieces.len())];
            text += if rng.u8(..4) == 0 { "" } else { " " };
        }
        text
    })
}

#[test]
fn any_text_gives_a_tree_of_that_text() {
    for text in random_texts().take(20_000) {
        let parse = parser::parse(&text);
        assert_eq!(parse.syntax().to_string(), text);
        for error in parse.diagnostics(FileId(0)) {
            assert!(
                error
                    .labels()
                    .all(|it| it.span.range.end() <= TextSize::of(&text)),
                "{text:?}"
            );
        }
        let has_junk = parse
            .syntax()
            .descendants()
            .any(|it| it.kind() == syntax::SyntaxKind::Error);
        assert!(parse.has_errors() || !has_junk, "no error for {text:?}");
    }
}

#[test]
fn the_steps_of_a_parse_are_its_tree_in_postorder() {
    for text in random_texts().take(3_000) {
        let rows = Rc::new(RefCell::new(Vec::<Row>::new()));
        let seen = Rc::clone(&rows);
        let sink = move |row| {
            seen.borrow_mut().push(row);
            ControlFlow::Continue(())
        };
        let parse = observe(Topic::Parse, sink, || parser::parse(&text));
        assert_eq!(parse.debug_tree(), parser::parse(&text).debug_tree());

        let rows = rows.take();
        let count = |kinds: &[&str]| rows.iter().filter(|it| kinds.contains(&it.kind)).count();
        assert_eq!(count(&["start", "precede"]), count(&["finish"]), "{text:?}");
        assert_eq!(count(&["error"]) > 0, parse.has_errors(), "{text:?}");

        let ends = rows
            .iter()
            .filter(|it| matches!(it.kind, "token" | "finish"));
        // The end of an f-string that has no closing quote is empty, and the tree leaves it out.
        let ends = ends.filter(|it| it.kind == "finish" || !it.span.unwrap().range.is_empty());
        let observed = ends.map(|row| row.text.split(' ').next().unwrap().to_owned());
        let built = parse
            .syntax()
            .preorder_with_tokens()
            .filter_map(|event| match event {
                rowan::WalkEvent::Leave(SyntaxElement::Node(node)) if node.parent().is_none() => {
                    None
                }
                rowan::WalkEvent::Leave(it) if !it.kind().is_trivia() => {
                    Some(format!("{:?}", it.kind()))
                }
                _ => None,
            });
        assert_eq!(Vec::from_iter(observed), Vec::from_iter(built), "{text:?}");
    }
}
