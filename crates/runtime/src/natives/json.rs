//! `std::json`. serde_json reads and writes the text, and a schema says what each part of it must be.
//! The `Json` enum is one more type, which accepts anything.

mod decode;
mod encode;

pub(super) use decode::decode;
pub(super) use encode::encode;
