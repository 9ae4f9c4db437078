//! Shows a program that runs, or has run: its steps, its heap and its collections.

mod collection;
mod heap;
mod trace;

use engine::Place;
use serde_json::{Value, json};

pub use collection::{collection_lines, log_line};
pub use heap::heap_lines;
pub use trace::{TraceStyle, print_trace};

/// `1 cell` or `2 cells`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn with_place(mut object: Value, place: Option<&Place>) -> Value {
    if let Some(Place { file, range }) = place {
        object["file"] = json!(file);
        object["range"] = json!([range.start(), range.end()].map(u32::from));
    }
    object
}
