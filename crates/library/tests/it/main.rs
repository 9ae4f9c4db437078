//! Checks of the sources as text. What they do is tested in `crates/eldiro/tests/programs/library`.

mod items;

use expect_test::{expect, expect_file};
use items::Item;
use library::{Effect, Intrinsic, Native, WRITTEN_IN_ELDIRO};

fn all_items() -> impl Iterator<Item = Item> {
    library::FILES.iter().flat_map(items::of)
}

/// The paths in the tables of natives and of intrinsics.
fn table_paths() -> Vec<&'static str> {
    let natives = Native::TABLE.iter().flat_map(|row| row.1);
    let intrinsics = Intrinsic::TABLE.iter().flat_map(|row| row.1);
    natives.chain(intrinsics).copied().collect()
}

#[test]
fn a_function_with_no_body_has_exactly_one_row() {
    let paths = table_paths();
    for path in all_items()
        .filter(|it| it.needs_linking)
        .map(|it| it.path())
    {
        let rows = paths.iter().filter(|it| **it == path).count();
        assert_eq!(rows, 1, "`{path}` needs one row in `src/functions.rs`");
    }
}

#[test]
fn a_row_is_declared_in_the_library_unless_only_generated_code_calls_it() {
    let bodiless = all_items().filter(|item| item.needs_linking);
    let declared: Vec<_> = bodiless.map(|item| item.path()).collect();
    let mut undeclared = table_paths();
    undeclared.retain(|path| !declared.iter().any(|it| it == path));
    expect!["concat equal enter leave use_fuel pay_for_copy metered String::_append String::_append_char String::_append_int String::_concat_int String::_concat_ints"]
        .assert_eq(&undeclared.join(" "));
}

#[test]
fn the_names_with_effects_are_functions_that_have_a_body_or_methods_of_traits() {
    let defined = all_items().filter(|item| item.is_public && !item.needs_linking);
    let defined: Vec<_> = defined.flat_map(|item| [item.path(), item.name]).collect();
    let names = WRITTEN_IN_ELDIRO.iter().flat_map(|row| row.1.split(' '));
    let others = names.filter(|name| !defined.iter().any(|it| it == name));
    expect!["div rem add mul neg sub cmp to_string"].assert_eq(&Vec::from_iter(others).join(" "));
}

#[test]
fn every_public_function_outside_std_states_its_effects() {
    for file in library::FILES
        .iter()
        .filter(|it| !it.name.starts_with("std::"))
    {
        let functions = items::of(file)
            .into_iter()
            .filter(|it| it.head.contains('('));
        for item in functions.filter(|it| it.is_public) {
            let path = item.path();
            let effects = library::effects(file.name, &path);
            let is_known = effects != [Effect::Anything];
            assert_eq!(
                is_known,
                !walks_an_iterator(&item),
                "the effects of `{path}`"
            );
        }
    }
}

fn walks_an_iterator(item: &Item) -> bool {
    item.owner == "Iter" && !item.head.contains(") -> Iter<")
}

#[test]
fn a_function_that_says_nothing_may_do_anything() {
    assert_eq!(
        library::effects("string", "String::shout"),
        [Effect::Anything]
    );
    assert_eq!(
        library::effects("std::collections", "Heap::len"),
        [Effect::Anything]
    );
}

#[test]
fn every_public_item_has_a_comment() {
    for item in all_items().filter(|item| item.is_public) {
        assert!(!item.doc.is_empty(), "`{}` has no `##`", item.path());
    }
}

#[test]
fn the_page_of_a_file_has_a_row_for_every_public_item() {
    let mut missing = String::new();
    for file in documented_files() {
        let page = page_of(file);
        let text = read_docs(&page);
        for item in items::of(file).iter().filter(|item| item.is_public) {
            if !text.contains(&row(item)) {
                missing += &format!("docs/{page} lacks:\n{}\n", row(item));
            }
        }
    }
    assert!(missing.is_empty(), "{missing}");
}

#[test]
fn the_index_links_to_every_page() {
    let index = read_docs("library.md");
    for page in documented_files().map(page_of) {
        assert!(index.contains(&format!("]({page})")), "no link to {page}");
    }
}

fn documented_files() -> impl Iterator<Item = &'static library::File> {
    library::FILES
        .iter()
        .filter(|file| !file.name.contains("::_"))
}

fn page_of(file: &library::File) -> String {
    format!("library/{}.md", file.name.trim_start_matches("std::"))
}

fn read_docs(page: &str) -> String {
    let path = format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).expect(&path)
}

/// A call may name any parameter, so this file may gain names and lines but never lose or change one.
#[test]
fn the_names_of_parameters_stay() {
    let mut lines = String::new();
    for item in all_items().filter(|item| item.is_public) {
        let names = item.parameter_names();
        if !names.is_empty() {
            lines += &format!("{}({})\n", item.path(), names.join(", "));
        }
    }
    expect_file!["parameters.txt"].assert_eq(&lines);
}

/// A method is written with a dot and no `self`, and any other function of a type with its path.
fn row(item: &Item) -> String {
    let head = &item.head;
    let call = if head.contains("(self") {
        format!(".{}", head.replace("(self, ", "(").replace("(self)", "()"))
    } else if item.owner.starts_with(char::is_uppercase) {
        let is_constant = item.name.starts_with(char::is_uppercase);
        let head = head.replace("() ->", if is_constant { ":" } else { "() ->" });
        format!("{}::{head}", item.owner)
    } else {
        // A program never writes the last parameter of an operator's trait.
        head.replace("<R, Output>", "<R>")
    };
    format!("| `{call}` | {} |", item.doc)
}
