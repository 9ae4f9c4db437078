//! `eldiro lsp`, as an editor meets it.

mod client;
mod protocol;
mod requests;
mod texts;
