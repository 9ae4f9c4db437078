#![cfg(test)]

use expect_test::{Expect, expect};
use lexer::{Lexer, TokenKind};

fn check(texts: &[&str], expect: Expect) {
    let line = |text: &&str| {
        let tokens = Lexer::new(text).filter(|token| token.text != " ");
        let tokens: Vec<_> = tokens
            .map(|it| {
                format!(
                    "{:?}‹{}›",
                    it.kind,
                    it.text.replace('\n', "⏎").replace('\r', "␍")
                )
            })
            .collect();
        tokens.join(" ") + "\n"
    };
    expect.assert_eq(&texts.iter().map(line).collect::<String>());
}

#[test]
fn words() {
    check(
        &[
            "let letter _ _a Self self type types test",
            "café 変数 leté _é if→",
            "r f rf",
        ],
        expect![[r#"
            LetKw‹let› Ident‹letter› Underscore‹_› Ident‹_a› SelfTypeKw‹Self› SelfKw‹self› ReservedKw‹type› Ident‹types› Ident‹test›
            Ident‹café› Ident‹変数› Ident‹leté› Ident‹_é› IfKw‹if› Error‹→›
            Ident‹r› Ident‹f› Ident‹rf›
        "#]],
    );
}

#[test]
fn numbers() {
    check(
        &[
            "42 1_000 0xff 0b12 1u8",
            "1.5 1e9 2.5e-3 1e+3 1.5f32",
            "1..2 1.abs() t.0.1 1e-x 0x1e-3 1..2.5",
        ],
        expect![[r#"
            Number‹42› Number‹1_000› Number‹0xff› Number‹0b12› Number‹1u8›
            Float‹1.5› Float‹1e9› Float‹2.5e-3› Float‹1e+3› Float‹1.5f32›
            Number‹1› DotDot‹..› Number‹2› Number‹1› Dot‹.› Ident‹abs› LParen‹(› RParen‹)› Ident‹t› Dot‹.› Number‹0› Dot‹.› Number‹1› Number‹1e› Minus‹-› Ident‹x› Number‹0x1e› Minus‹-› Number‹3› Number‹1› DotDot‹..› Float‹2.5›
        "#]],
    );
}

#[test]
fn operators_take_the_longest_match() {
    check(
        &["<<= >>= ..= :: -> => ||| &&&"],
        expect![[r#"
        LessLessEquals‹<<=› GreaterGreaterEquals‹>>=› DotDotEquals‹..=› ColonColon‹::› Arrow‹->› FatArrow‹=>› PipePipe‹||› Pipe‹|› AmpAmp‹&&› Amp‹&›
    "#]],
    );
}

#[test]
fn comments() {
    check(
        &["a # b\r\n## c", "a // b", "a /* b\n */ c /* d"],
        expect![[r#"
            Ident‹a› Comment‹# b› Whitespace‹␍⏎› Comment‹## c›
            Ident‹a› ForeignComment‹// b›
            Ident‹a› ForeignComment‹/* b⏎ */› Ident‹c› ForeignComment‹/* d›
        "#]],
    );
}

#[test]
fn characters_and_strings() {
    check(
        &[
            r"'a' '\'' '\u{1F600}' 'ab' '",
            r#""" "a\"b" r"a\" "a#b""#,
            "\"\"\"a\n\"b\"\"\"\" c",
            "\"a\nb",
            "\"\"\"a\nb",
            "“a” ‘b’",
        ],
        expect![[r#"
            Char‹'a'› Char‹'\''› Char‹'\u{1F600}'› Char‹'ab'› Error‹'›
            String‹""› String‹"a\"b"› String‹r"a\"› String‹"a#b"›
            String‹"""a⏎"b""""› Ident‹c›
            UnclosedString‹"a› Whitespace‹⏎› Ident‹b›
            UnclosedString‹"""a⏎b›
            CurlyQuoted‹“a”› CurlyQuoted‹‘b’›
        "#]],
    );
}

#[test]
fn f_strings() {
    check(
        &[
            r#"f"a{{{x}}}\u{41}""#,
            r#"f"{["k": {1}]}{a::b}""#,
            r#"f"{f"{x}" + "}"}""#,
            r#"f"{x:>w$.p$}{x::^9}{n:#x}""#,
            r#"rf"\{x}""#,
            "f\"\"\"a\n{x\n}\"\"\"",
        ],
        expect![[r#"
            FStringStart‹f"› FStringText‹a{{› HoleStart‹{› Ident‹x› HoleEnd‹}› FStringText‹}}\u{41}› FStringEnd‹"›
            FStringStart‹f"› HoleStart‹{› LBracket‹[› String‹"k"› Colon‹:› LBrace‹{› Number‹1› RBrace‹}› RBracket‹]› HoleEnd‹}› HoleStart‹{› Ident‹a› ColonColon‹::› Ident‹b› HoleEnd‹}› FStringEnd‹"›
            FStringStart‹f"› HoleStart‹{› FStringStart‹f"› HoleStart‹{› Ident‹x› HoleEnd‹}› FStringEnd‹"› Plus‹+› String‹"}"› HoleEnd‹}› FStringEnd‹"›
            FStringStart‹f"› HoleStart‹{› Ident‹x› Colon‹:› SpecText‹>› Ident‹w› SpecText‹$.› Ident‹p› SpecText‹$› HoleEnd‹}› HoleStart‹{› Ident‹x› Colon‹:› SpecText‹:^9› HoleEnd‹}› HoleStart‹{› Ident‹n› Colon‹:› SpecText‹#x› HoleEnd‹}› FStringEnd‹"›
            FStringStart‹rf"› FStringText‹\› HoleStart‹{› Ident‹x› HoleEnd‹}› FStringEnd‹"›
            FStringStart‹f"""› FStringText‹a⏎› HoleStart‹{› Ident‹x› Whitespace‹⏎› HoleEnd‹}› FStringEnd‹"""›
        "#]],
    );
}

#[test]
fn an_f_string_always_ends() {
    check(
        &["f\"a\nb", "f\"{x \nb", "f\"{x\")", "f\"{x:>\")", "f\"{f\"{"],
        expect![[r#"
            FStringStart‹f"› FStringText‹a› FStringEnd‹› Whitespace‹⏎› Ident‹b›
            FStringStart‹f"› HoleStart‹{› Ident‹x› FStringEnd‹› Whitespace‹⏎› Ident‹b›
            FStringStart‹f"› HoleStart‹{› Ident‹x› FStringEnd‹"› RParen‹)›
            FStringStart‹f"› HoleStart‹{› Ident‹x› Colon‹:› SpecText‹>› FStringEnd‹"› RParen‹)›
            FStringStart‹f"› HoleStart‹{› FStringStart‹f"› HoleStart‹{› FStringEnd‹› FStringEnd‹›
        "#]],
    );
}

#[test]
fn unusual_blanks_are_whitespace() {
    let kinds: Vec<_> = Lexer::new("\u{FEFF}a\u{A0}\t\r\nb")
        .map(|token| token.kind)
        .collect();
    assert_eq!(kinds, [TokenKind::Whitespace, TokenKind::Ident].repeat(2));
}

#[test]
fn a_long_token_needs_no_stack() {
    for opener in ["#", "\"", "a", "'", "“"] {
        let text = opener.to_owned() + &"é".repeat(100_000);
        assert_eq!(
            Lexer::new(&text).map(|it| it.text).collect::<String>(),
            text
        );
    }
}

#[test]
fn any_text_is_covered_by_its_tokens() {
    let pieces: Vec<_> =
        "f\" \" \"\"\" r { } ( ) : :: $ \\ \\u ' # / * . 1 e - a é 😀 “ \n \r \u{A0} >"
            .split(' ')
            .chain([" "])
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..12))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect();
        let (mut joined, mut open_f_strings) = (String::new(), 0);
        for token in Lexer::new(&text) {
            assert_eq!(usize::from(token.range.start()), joined.len(), "{text:?}");
            assert!(
                !token.text.is_empty() || token.kind == TokenKind::FStringEnd,
                "{text:?}"
            );
            open_f_strings += i32::from(token.kind == TokenKind::FStringStart);
            open_f_strings -= i32::from(token.kind == TokenKind::FStringEnd);
            joined += token.text;
        }
        assert_eq!((joined, open_f_strings), (text, 0));
    }
}

#[test]
fn a_label_is_told_from_quoted_text_by_what_is_around_it() {
    check(
        &[
            "'a: loop { break 'a 'b' }",
            "'é :\nfor 'b: # it's",
            "continue 'rows break 'r' ['a': 'b']",
            "'a: { break 'a }",
            "'a while",
            "'no: never' 'wait for me' 'a",
        ],
        expect![[r#"
            Label‹'a› Colon‹:› LoopKw‹loop› LBrace‹{› BreakKw‹break› Label‹'a› Char‹'b'› RBrace‹}›
            Label‹'é› Colon‹:› Whitespace‹⏎› ForKw‹for› Label‹'b› Colon‹:› Comment‹# it's›
            ContinueKw‹continue› Label‹'rows› BreakKw‹break› Char‹'r'› LBracket‹[› Char‹'a'› Colon‹:› Char‹'b'› RBracket‹]›
            Label‹'a› Colon‹:› LBrace‹{› BreakKw‹break› Label‹'a› RBrace‹}›
            Label‹'a› WhileKw‹while›
            Char‹'no: never'› Char‹'wait for me'› Error‹'a›
        "#]],
    );
}
