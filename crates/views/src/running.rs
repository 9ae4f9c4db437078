//! Shows a program that runs, or has run: its steps, its heap, its collections and its time.

mod collection;
mod heap;
mod profile;
mod trace;

use engine::Place;
use observation::counted;
use serde_json::{Value, json};

pub use collection::{collection_lines, log_line};
pub use heap::heap_lines;
pub use profile::{folded_stacks, profile_lines};
pub use trace::{TraceStyle, print_trace};

fn with_place(mut object: Value, place: Option<&Place>) -> Value {
    if let Some(Place { file, range }) = place {
        object["file"] = json!(file);
        object["range"] = json!([range.start(), range.end()].map(u32::from));
    }
    object
}
