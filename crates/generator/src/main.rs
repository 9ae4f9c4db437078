//! Prints the program for a seed: `cargo run -p eldiro-generator -- 42`.

use std::process::ExitCode;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let text = match args.as_slice() {
        [seed] => seed.parse().ok().map(generator::program),
        [flag, seed] if flag == "--kernel" => seed.parse().ok().map(generator::kernel),
        _ => None,
    };
    let Some(text) = text else {
        eprintln!("usage: eldiro-generator [--kernel] SEED");
        return ExitCode::from(2);
    };
    print!("{text}");
    ExitCode::SUCCESS
}
