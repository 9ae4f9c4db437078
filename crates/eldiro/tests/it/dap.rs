//! `eldiro dap`, as an editor meets it.

mod breakpoints;
mod client;
mod launch;
mod modules;
mod protocol;
mod running;
mod stepping;
mod values;
