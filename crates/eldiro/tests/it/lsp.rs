//! `eldiro lsp`, as an editor meets it.

mod capabilities;
mod client;
#[cfg(unix)]
mod links;
mod protocol;
mod requests;
mod sync;
mod texts;
