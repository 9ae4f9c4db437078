//! REPL inputs: what each sees of those before it.

use hir::{BodyId, Definition, Expr, ModuleId, Program, Value};

use crate::{Files, source};

struct Repl(Program, Files);

impl Repl {
    fn new() -> Self {
        Self(Program::new(), Files::new("# file: m.eld\npub fn f() {}"))
    }

    #[track_caller]
    fn add(&mut self, text: &str) -> ModuleId {
        let added = self.0.add_input(source("input", text), &mut self.1);
        assert_eq!(added.diagnostics, []);
        self.0.export(added.module);
        added.module
    }

    /// The module that defines a name, asked in an input that is then rolled back.
    fn owner(&mut self, name: &str) -> Option<ModuleId> {
        let checkpoint = self.0.checkpoint();
        let module = self.0.add_input(source("input", name), &mut self.1).module;
        let owner = self
            .0
            .body(BodyId::Script(module))
            .db
            .exprs
            .values()
            .find_map(|expr| match expr {
                Expr::VariableRef {
                    def: Value::Global(id),
                    ..
                } => Some(id.module),
                Expr::VariableRef {
                    def: Value::Function(id),
                    ..
                } => Some(id.module),
                _ => None,
            });
        self.0.rollback(checkpoint);
        owner
    }
}

#[test]
fn a_later_definition_shadows_an_earlier_one_until_it_is_rolled_back() {
    let mut repl = Repl::new();
    let first = repl.add("let a = 1");
    let checkpoint = repl.0.checkpoint();
    let second = repl.add("fn a() {} let b = 2");
    assert_eq!(repl.owner("a"), Some(second));
    repl.0.rollback(checkpoint);
    assert_eq!((repl.owner("a"), repl.owner("b")), (Some(first), None));
    assert_eq!(repl.add(""), second);
}

#[test]
fn forgetting_names_keeps_the_module() {
    let mut repl = Repl::new();
    let checkpoint = repl.0.checkpoint();
    let module = repl.add("let a = 1");
    repl.0.forget_names(checkpoint);
    assert_eq!(repl.owner("a"), None);
    assert!(matches!(
        repl.0.find_value(module, "a"),
        Some(Definition::Global(_))
    ));
}

#[test]
fn it_is_the_latest_value_that_was_bound() {
    let mut repl = Repl::new();
    let first = repl.add("1");
    let it = repl.0[first].items.it.unwrap();
    repl.0.bind(first, "it".into(), Definition::Global(it));
    let second = repl.add("let a = it; print(a)");
    assert_eq!(
        (repl.owner("it"), repl.owner("a")),
        (Some(first), Some(second))
    );
}

#[test]
fn an_imported_file_sees_the_host_but_no_input() {
    let files = Files::new("# file: m.eld\npub fn f() { log(); a }");
    let mut repl = Repl(Program::new(), files);
    let host = repl.0.add_host(source("host", "pub fn log()")).module;
    let input = repl.add("let a = 1; fn log() {}");
    assert_eq!(repl.owner("log"), Some(input));

    let added = repl.0.add_input(source("input", "use m"), &mut repl.1);
    let messages = Vec::from_iter(added.diagnostics.iter().map(|it| &it.message));
    assert_eq!(messages, ["unknown name `a`"]);
    let uses = repl.0.references(added.run_order[0]);
    assert_eq!(Vec::from_iter(uses.map(|it| it.def.module())), [Some(host)]);
}

#[test]
fn imports_and_top_level_fixities_carry_over() {
    let mut repl = Repl::new();
    repl.add("use m\ninfix 5 min\n{ nonfix min }");
    let module = repl.0.file_module("m");
    repl.add("use m::*\n1 min 2");
    assert_eq!((repl.owner("f"), repl.owner("m::f")), (module, module));
    let again = repl.0.add_input(source("input", "use m"), &mut repl.1);
    assert_eq!(again.run_order, [again.module]);
}

#[test]
fn a_long_session_still_suggests_old_names() {
    let mut repl = Repl::new();
    repl.add("let größe = 1; let counter = 2; enum Colour { Red }");
    for index in 0..300 {
        repl.add(&format!("let filler{index} = 0"));
    }
    let mut diagnose = |name| {
        let checkpoint = repl.0.checkpoint();
        let added = repl.0.add_input(source("input", name), &mut repl.1);
        repl.0.rollback(checkpoint);
        added.diagnostics[0].clone()
    };
    let help = diagnose("fyllar299").help;
    assert_eq!(help, ["did you mean `filler299`?"]);

    let mut suggestion = |name| diagnose(name).fix.unwrap().edits[0].text.clone();
    for typo in ["countr", "counnter", "coumter", "cuonter", "counter_"] {
        assert_eq!(suggestion(typo), "counter");
    }
    assert_eq!(suggestion("gröeß"), "größe");
    assert_eq!(suggestion("Red"), "Colour::Red");
}

#[test]
fn an_alias_and_a_let_fn_carry_over() {
    let mut repl = Repl::new();
    repl.add("struct S { n: Int = 1 } type A = S");
    let module = repl.add("struct S {} let fn go() -> A { go(); A { n: 2 } }");
    assert_eq!(repl.owner("go"), Some(module));
}
