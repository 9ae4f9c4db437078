use diagnostics::FileId;
use syntax::TextSize;

const PIECES: &str = "let mut pub fn struct enum impl trait use infix nonfix test if else match for \
    in while loop return break as dyn self Self type var def not elif print a B _ 1 1.5 'a' \"s\" \
    \" \"\"\" f\" f\"{ ( ) [ ] { } < > >> , ; : :: . .. ..= = == => -> + - * & | || ! ? # // /* é \\ \n \n";

#[test]
fn any_text_gives_a_tree_of_that_text() {
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let mut text = String::new();
        for _ in 0..rng.usize(..24) {
            text += pieces[rng.usize(..pieces.len())];
            text += if rng.u8(..4) == 0 { "" } else { " " };
        }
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
