//! Links the `eldiro` command at a fixed address on Linux.
//!
//! Otherwise the loader must first relocate some 40,000 pointers in the tables of the compiler and of
//! Cranelift, which is a quarter of the time of a short script. The heap, the stack, the libraries and
//! the JIT's code still have random addresses. A program that embeds the library is not affected.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let cfg = |name: &str| env::var(format!("CARGO_CFG_{name}")).unwrap_or_default();
    let is_static = cfg("TARGET_FEATURE").contains("crt-static");
    if cfg("TARGET_OS") == "linux" && cfg("TARGET_ENV") == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
