//! `eldiro lsp`, as an editor meets it.

mod capabilities;
mod client;
mod embedded;
mod hosts;
#[cfg(unix)]
mod links;
mod protocol;
mod requests;
mod stages;
mod sync;
mod texts;
