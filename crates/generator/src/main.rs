//! Prints the program for a seed: `cargo run -p eldiro-generator -- 42`.

use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(seed) = std::env::args().nth(1).and_then(|seed| seed.parse().ok()) else {
        eprintln!("usage: eldiro-generator SEED");
        return ExitCode::from(2);
    };
    print!("{}", generator::program(seed));
    ExitCode::SUCCESS
}
