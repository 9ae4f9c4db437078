//! Whatever the formatter accepts, it turns into the same program, formatted for good.

#![no_main]

#[path = "../../fmt/tests/it/soundness.rs"]
mod soundness;

eldiro_fuzz::mutate_trees!();

libfuzzer_sys::fuzz_target!(|text: &str| {
    if fmt::format(text).is_ok() {
        soundness::format_soundly(text);
    }
});
