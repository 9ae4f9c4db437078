//! Joins the pages of `explanations/` into one text for the crate to include.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=explanations");
    let pages = fs::read_dir("explanations")?.map(|entry| Ok(entry?.path()));
    let mut text = String::new();
    for page in pages.collect::<io::Result<BTreeSet<_>>>()? {
        let page = fs::read_to_string(page)?.replace("\r\n", "\n");
        // What comes before a page's first section is its title.
        let sections = page.find("## ").map_or("", |start| &page[start..]);
        text.extend(["\n", sections]);
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(PathBuf::from(out).join("explanations.md"), text)
}
