//! `eldiro spirv`

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use engine::stdio::Stdout;
use engine::{Precision, Session, Unit, cause};
use hir::{Definition, FunctionId, Owner};

use super::stopped;
use crate::failure::{Failure, Result};
use crate::files;
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file, or `-` for standard input
    file: PathBuf,
    /// The function to apply to each index of the buffers
    #[arg(long, value_name = "NAME")]
    kernel: String,
    /// The file to write, or `-` for standard output, where text goes by default
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Emit::Binary)]
    emit: Emit,
    /// Make every Float 32 bits wide, which allows `sin`, `exp` and the like
    #[arg(long)]
    float32: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// A module for Vulkan 1.1
    Binary,
    /// Its disassembly
    Text,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let output = args.output_file()?;
    let script = files::read(&args.file)?;
    let mut session = settings.session(Vec::new());
    let unit = files::load(&mut session, script, settings, terminal)?;

    let kernel = find_kernel(&session, &unit, &args.kernel)?;
    let precision = match args.float32 {
        true => Precision::Single,
        false => Precision::Double,
    };
    let shader = session
        .compiler()
        .shader(session.program(), &[unit], kernel, precision);
    let shader = shader.map_err(|stop| stopped(terminal, stop))?;
    let bytes = match args.emit {
        Emit::Binary => shader.to_bytes(),
        Emit::Text => shader.disassemble().into_bytes(),
    };
    let Some(path) = output else {
        let mut out = Stdout::default();
        return Ok(out.write_all(&bytes).and_then(|()| out.flush())?);
    };
    write_whole(path, &bytes).map_err(|error| {
        let path = path.display();
        Failure::Usage(format!("cannot write `{path}`: {}", cause(&error)))
    })
}

impl Args {
    /// `None` for standard output.
    fn output_file(&self) -> Result<Option<&Path>> {
        let is_binary = self.emit == Emit::Binary;
        let file = self.output.as_deref().filter(|path| *path != "-");
        let message = match file {
            None if is_binary && (self.output.is_none() || io::stdout().is_terminal()) => {
                "name a file for the module with `-o OUT.spv`, or print it with `--emit text`"
                    .to_owned()
            }
            Some(path) if is_source(path, &self.file) => {
                format!("the shader would replace the source `{}`", path.display())
            }
            _ => return Ok(file),
        };
        Err(Failure::Usage(message))
    }
}

fn is_source(output: &Path, entry_file: &Path) -> bool {
    fs::canonicalize(output).is_ok_and(|output| {
        output.extension().is_some_and(|it| it == "eld")
            || fs::canonicalize(entry_file).is_ok_and(|it| it == output)
    })
}

fn find_kernel(session: &Session, unit: &Unit, name: &str) -> Result<FunctionId> {
    let (hir, module) = (session.db().hir, unit.module());
    let functions = hir.functions(module).map(|id| &hir[id]);
    let names = functions.filter(|it| it.owner == Owner::Module);
    let mut names = names.map(|it| it.name.as_str());
    if let Some(Definition::Function(function)) = hir.find_value(module, name) {
        return Ok(function);
    }
    let near = names.find(|it| (1..=2).contains(&strsim::osa_distance(it, name)));
    let hint = near.map(|it| format!("; did you mean `{it}`?"));
    Err(Failure::Usage(format!(
        "`{}` defines no function `{name}`{}",
        hir.file_name(module.file()),
        hint.unwrap_or_default()
    )))
}

/// A failure leaves the old file, or none.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_file() => files::replace(path, bytes),
        // A device or a pipe.
        Ok(_) => fs::write(path, bytes),
        Err(_) => fs::write(path, bytes).inspect_err(|_| drop(fs::remove_file(path))),
    }
}
