use expect_test::expect;

use crate::check;

#[test]
fn between_statements() {
    check(
        "\n\n#!/usr/bin/env eldiro\n\n\n## Doc.  \nfn f() {   # opens\n\n  # own\n a ; # after\n\n\n b\n\n # last\n\n}\n\n\n# end",
        expect![[r#"
            #!/usr/bin/env eldiro

            ## Doc.
            fn f() { # opens

                # own
                a # after

                b

                # last
            }

            # end
        "#]],
    );
}

#[test]
fn in_lists() {
    check(
        "f(a, # first\n b # second\n)\n[\n # none\n]\n[1, 2, # low\n 3, 4 # high\n]\nstruct P {\n ## X.\n x: Int,\n\n y: Int }",
        expect![[r#"
            f(
                a, # first
                b, # second
            )
            [
                # none
            ]
            [
                1, 2, # low
                3, 4, # high
            ]
            struct P {
                ## X.
                x: Int

                y: Int
            }
        "#]],
    );
}

#[test]
fn in_every_other_kind_of_bracket() {
    check(
        "let n = (\na\n- b\n# last\n)\nxs[\n# why\ni]\nlet ( # first\np): (T # last\n) = [: # none\n]
        fn f<T # last\n>(a: List< # first\nT>) {}\n|a, # first\nb # last\n| a\n(a # inside\n+ b)",
        expect![[r#"
            let n = (
                a - b
                # last
            )
            xs[
                # why
                i
            ]
            let ( # first
                p
            ): (
                T # last
            ) = [
                : # none
            ]
            fn f<
                T, # last
            >(
                a: List< # first
                    T,
                >,
            ) {}
            |
                a, # first
                b, # last
            | a
            (a # inside
                + b)
        "#]],
    );
}

#[test]
fn in_chains() {
    check(
        "a # one\n + b\nxs\n # why\n .f() # how\n .g\nlet c = # what\n d",
        expect![[r#"
            a # one
                + b
            xs
                # why
                .f() # how
                .g
            let c = # what
                d
        "#]],
    );
}

#[test]
fn in_odd_places() {
    check(
        "if a {\nb } # then\n# otherwise\nelse { c }\nlet # name\nd = e + # right\nf",
        expect![[r#"
            if a {
                b
            } # then
            # otherwise
            else {
                c
            }
            let # name
                d = e
                + # right
                    f
        "#]],
    );
}

#[test]
fn a_long_comment_breaks_nothing() {
    let comment = "word ".repeat(30);
    let text = format!("f(a, b) # {comment}end\n");
    assert_eq!(fmt::format(&text).unwrap(), text);
}
