//! The whole way from a host's registrations to the command line and the editor.

use eldiro::{Engine, Opaque};
use expect_test::expect;
use serde_json::Value;

use super::client::{Client, at};

#[derive(Clone, Copy, PartialEq)]
struct Vec2(f64, f64);

impl Opaque for Vec2 {
    const NAME: &'static str = "Vec2";
}

fn engine() -> Engine {
    let mut engine = Engine::new();
    engine
        .declare_types("## How hard it is.\nenum Level { Easy, Hard }")
        .register_copy::<Vec2>()
        .doc("A place.")
        .register_eq::<Vec2>()
        .register_constant("Vec2::ZERO", Vec2(0.0, 0.0))
        .register_fn("Vec2::new(x, y)", Vec2)
        .register_getter("x", |v: &Vec2| v.0)
        .doc("How far to the right.")
        .register_setter("x", |v: &mut Vec2, x: f64| v.0 = x)
        .register_getter("y", |v: &Vec2| v.1)
        .register_method("flip", |v: &mut Vec2| *v = Vec2(v.1, v.0))
        .register_operator("*", |v: &Vec2, by: f64| Vec2(v.0 * by, v.1 * by))
        .register_constant("math::HALF", 0.5)
        .register_fn("math::mix::lerp(from, to, t)", |a: f64, b: f64, t: f64| {
            a + (b - a) * t
        })
        .doc("Blends two numbers.\n\nAt 0 it gives `from`.")
        .declare_variable::<i64>("score");
    engine
}

const SOUND: &str = "use math::mix::lerp
let mut v = Vec2::new(x: 1.0, y: 2.0) * 2.0
v.x = lerp(v.x, v.y, math::HALF)
v.flip()
let level = if v == Vec2::ZERO { Level::Easy } else { Level::Hard }
fn reward() { score += 1 }
";

const WRONG: [&str; 8] = [
    "Vec2::ZERO.flip()",
    "let mut v = Vec2::ZERO; v.y = 1.0",
    "Vec2::ZERO._get_x()",
    "Vec2::ZERO * 2",
    "[Vec2::ZERO: 1]",
    "math::HALF = 1.0",
    "use math::lerp",
    "let a: Vec3 = score",
];

fn client() -> Client {
    let declarations = engine().declarations().unwrap();
    Client::start(&[("host.d.eld", &declarations), ("game.eld", SOUND)])
}

#[test]
fn the_declarations_are_sound_and_formatted() {
    let client = client();
    client.folder.check(&["check", "."], "", expect![""]);
    client
        .folder
        .check(&["fmt", "--check", "."], "", expect![""]);
    assert!(engine().compile("game.eld", SOUND).is_ok());
}

#[test]
fn check_says_what_the_engine_says() {
    let (client, engine) = (client(), engine());
    for script in WRONG {
        let name = "my café/wrong.eld";
        std::fs::write(client.folder.path(name), script).unwrap();
        let outcome = client.folder.run(&["check", name]);
        let error = engine.compile(name, script).err().unwrap().to_string();
        assert_eq!(
            outcome
                .stderr
                .trim_end()
                .replace("my café/host.d.eld", "<host>"),
            error
        );
    }
}

#[test]
fn the_editor_knows_the_host() {
    let mut client = client();
    client.open("game.eld", SOUND);
    client.check_diagnostics(expect![""]);
    client.check("hover", "game.eld", at(2, 7), expect![[r#"{contents: {kind: "markdown", value: "```eldiro\nfn math::mix::lerp(from: Float, to: Float, t: Float) -> Float\n```\n\nBlends two numbers.\n\nAt 0 it gives `from`."}, range: 2:6-2:10}"#]]);
    client.check("hover", "game.eld", at(1, 13), expect![[r#"{contents: {kind: "markdown", value: "```eldiro\nstruct Vec2 {\n    x: Float\n    y: Float  # read-only\n}\n```\n\nA place."}, range: 1:12-1:16}"#]]);
    client.check("signatureHelp", "game.eld", at(2, 16), expect![[r#"{activeParameter: 1, activeSignature: 0, signatures: [{documentation: {kind: "markdown", value: "Blends two numbers.\n\nAt 0 it gives `from`."}, label: "fn math::mix::lerp(from: Float, to: Float, t: Float) -> Float", parameters: [{label: [19, 30]}, {label: [32, 41]}, {label: [43, 51]}]}]}"#]]);
    client.check(
        "definition",
        "game.eld",
        at(5, 15),
        expect![[r#"{range: 27:12-27:17, uri: "host.d.eld"}"#]],
    );
    client.check(
        "prepareRename",
        "game.eld",
        at(3, 3),
        expect![[r#"{code: -32803, message: "`flip` belongs to the host, which must rename it"}"#]],
    );

    let found = client.ask("textDocument/completion", "game.eld", at(3, 2));
    let items = found.get("items").unwrap_or(&found).as_array().unwrap();
    let labels = Value::from_iter(items.iter().map(|it| it["label"].clone()));
    expect![[r#"["x","y","flip","mul","to_string"]"#]].assert_eq(&labels.to_string());
}
