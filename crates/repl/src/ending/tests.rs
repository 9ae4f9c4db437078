use super::Draft;

#[test]
fn brackets_and_long_strings_keep_an_input_open() {
    for text in [
        "f(",
        "fn f() {\n[1]\n",
        "\"\"\"\na\n",
        "f\"\"\"{x}\n(\n",
        "## Adds.\n",
    ] {
        assert!(Draft::new(text).is_open(), "{text:?}");
    }
    for text in [
        "",
        "1 +",
        "\"(\" # (",
        "')'; )",
        "\"\"\"\n(\n\"\"\"",
        "f(\"a)",
        "f(f\"{a)",
    ] {
        assert!(!Draft::new(text).is_open(), "{text:?}");
    }
}

#[test]
fn only_a_sound_input_may_go_on_after_an_operator() {
    for text in ["1 +\n", "let a = # soon\n", "a &&\n"] {
        assert!(Draft::new(text).lacks_only_an_operand(), "{text:?}");
    }
    for text in [
        "let a = let b = 1 let c =\n",
        "a;\n",
        "true\n",
        "a?\n",
        "1\n",
    ] {
        assert!(!Draft::new(text).lacks_only_an_operand(), "{text:?}");
    }
}
