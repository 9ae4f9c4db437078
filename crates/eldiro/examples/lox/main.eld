# An interpreter for Lox, the language of Robert Nystrom's Crafting Interpreters.
#
#     eldiro run main.eld                       a prompt
#     eldiro run main.eld FILE                  runs a file
#     eldiro run main.eld --disassemble FILE    lists its bytecode

use bytecode::{Function, Names}
use compiler
use listing
use parser
use source::Mistake
use std::env
use std::fs
use std::io
use std::process::exit
use vm::Vm

## How a run can fail, with the exit codes of `sysexits.h`.
enum Failure { Usage(String), Unreadable(String), Compile(List<Mistake>), Runtime(String) }

impl From<List<Mistake>> for Failure {
    fn from(mistakes: List<Mistake>) -> Failure { Failure::Compile(mistakes) }
}

impl Failure {
    fn report(self) {
        match self {
            Failure::Usage(text) | Failure::Unreadable(text) | Failure::Runtime(text) =>
                eprint(text)
            Failure::Compile(mistakes) => eprint(mistakes.join("\n"))
        }
    }

    fn exit_code(self) -> Int {
        match self {
            Failure::Usage(_) => 64
            Failure::Compile(_) => 65
            Failure::Runtime(_) => 70
            Failure::Unreadable(_) => 74
        }
    }
}

fn compile(text: String, names: Names) -> Result<Function, Failure> {
    Ok(compiler::compile(parser::parse(text)?, names)?)
}

fn run(vm: Vm, text: String) -> Result<(), Failure> {
    vm.run_script(compile(text, vm.names)?).map_err(Failure::Runtime)
}

fn disassemble(text: String) -> Result<(), Failure> {
    let names = Names {}
    listing::print_function(compile(text, names)?, names)
    Ok(())
}

fn prompt() -> Result<(), Failure> {
    let vm = Vm::new()
    loop {
        io::write("> ")
        let Some(line) = io::read_line() else { break }
        if let Err(failure) = run(vm, line) { failure.report() }
    }
    print("")
    Ok(())
}

fn read(path: String) -> Result<String, Failure> { fs::read(path).map_err(Failure::Unreadable) }

fn main(args: List<String>) -> Result<(), Failure> {
    match args {
        [] => prompt()
        ["--disassemble", path] => disassemble(read(path)?)
        [path] if !path.starts_with("--") => run(Vm::new(), read(path)?)
        _ => Err(Failure::Usage("Usage: lox [[--disassemble] FILE]"))
    }
}

if let Err(failure) = main(env::args()) {
    failure.report()
    exit(failure.exit_code())
}
