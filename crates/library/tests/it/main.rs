//! Checks of the sources as text. What they do is tested in `crates/eldiro/tests/programs/library`.

mod items;

use expect_test::expect;
use items::Item;

fn all_items() -> impl Iterator<Item = Item> {
    library::FILES.iter().flat_map(items::of)
}

#[test]
fn a_function_with_no_body_is_a_native_or_one_of_the_intrinsics() {
    let unlinked: Vec<_> = all_items()
        .filter(|item| item.needs_linking && !runtime::has_native(&item.path()))
        .map(|item| item.path() + "\n")
        .collect();
    expect![[r#"
        panic
        same
        _less
        _show
        Int::wrapping_add
        Int::wrapping_sub
        Int::wrapping_mul
        Int::count_ones
        Float::abs
        Float::sqrt
        Float::pow
        Float::floor
        Float::ceil
        Float::round
        Float::trunc
        Float::sin
        Float::cos
        Float::tan
        Float::atan2
        Float::exp
        Float::ln
        Float::log2
        Float::log10
        Char::_from
        String::len
        String::_byte
        List::len
        List::push
        List::_get
        List::_set
        List::_shrink
        List::_is_plain
        Range::_start
        Range::_end
        Range::_is_inclusive
        Map::len
        Map::_entry_count
        Map::_version
        Map::_is_live
        Map::_key
        Map::_value
        Map::_set_value
        Set::len
        Set::_entry_count
        Set::_version
        Set::_is_live
        Set::_key
    "#]]
    .assert_eq(&unlinked.concat());
}

#[test]
fn every_public_item_has_a_comment() {
    for item in all_items().filter(|item| item.is_public) {
        assert!(!item.doc.is_empty(), "`{}` has no `##`", item.path());
    }
}

#[test]
fn the_reference_has_a_row_for_every_public_item() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/library.md");
    let reference = std::fs::read_to_string(path).unwrap();
    let missing: Vec<_> = all_items()
        .filter(|item| item.is_public)
        .map(|item| row(&item))
        .filter(|row| !reference.contains(row))
        .collect();
    assert!(missing.is_empty(), "it lacks:\n{}", missing.join("\n"));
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
        head.clone()
    };
    format!("| `{call}` | {} |", item.doc)
}
