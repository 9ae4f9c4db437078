//! Prints the program for a seed: `cargo run -p eldiro-generator -- 42`.

use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

const USAGE: &str =
    "usage: eldiro-generator [--chains | --kernel | --loops | --tangle | --into FOLDER] SEED";

fn main() -> io::Result<ExitCode> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let seed = args.last().and_then(|seed| seed.parse().ok());
    match (&args[..], seed) {
        ([_], Some(seed)) => print!("{}", generator::program(seed)),
        (["--kernel", _], Some(seed)) => print!("{}", generator::kernel(seed)),
        (["--chains", _], Some(seed)) => print!("{}", generator::chains(seed)),
        (["--loops", _], Some(seed)) => print!("{}", generator::array_loops(seed)),
        (["--tangle", _], Some(seed)) => println!("{}", generator::tangle(seed).join("\n")),
        (["--into", folder, _], Some(seed)) => {
            fs::create_dir_all(folder)?;
            for file in generator::files(&generator::program(seed)) {
                fs::write(Path::new(folder).join(file.name), file.text)?;
            }
        }
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}
