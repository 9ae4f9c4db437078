//! Draws the Mandelbrot set on whatever Vulkan device is there.
//!
//! `cargo run -p eldiro-spirv --example vulkan`

mod device;

use engine::{Host, NoModules, Options, Precision, Session, Source, Stop};
use hir::Definition;

use crate::device::{Device, Result};

const COLUMNS: usize = 78;
const ROWS: usize = 29;
const SHADES: &[u8] = b" .,:;-=+*#%@";

fn main() -> Result<()> {
    let device = Device::open()?;
    let precision = match device.has_float64 {
        true => Precision::Double,
        false => Precision::Single,
    };
    let buffer = |coordinate: fn(usize) -> f64| -> Vec<u8> {
        let values = (0..COLUMNS * ROWS).map(coordinate);
        match precision {
            Precision::Double => values.flat_map(f64::to_ne_bytes).collect(),
            Precision::Single => values.flat_map(|it| (it as f32).to_ne_bytes()).collect(),
        }
    };
    let re = buffer(|index| (index % COLUMNS) as f64 / 26.0 - 2.2);
    let im = buffer(|index| ((index / COLUMNS) as f64 - 14.0) / 12.0);

    let mut output = vec![0; COLUMNS * ROWS * size_of::<i64>()];
    device.run(&compile(precision)?, &[re, im], &mut output, COLUMNS * ROWS)?;

    let shade = |bytes: &[u8; 8]| {
        let steps = i64::from_ne_bytes(*bytes) as usize;
        char::from(SHADES[(steps / 3).min(SHADES.len() - 1)])
    };
    for row in output.as_chunks().0.chunks(COLUMNS) {
        println!("{}", String::from_iter(row.iter().map(shade)).trim_end());
    }
    println!("computed on {}", device.name);
    Ok(())
}

/// What `eldiro spirv mandelbrot.eld --kernel escape -o OUT` writes.
fn compile(precision: Precision) -> Result<Vec<u8>> {
    let source = Source {
        name: "mandelbrot.eld".into(),
        text: include_str!("mandelbrot.eld").into(),
    };
    let mut session = Session::new(Options::default(), Host::default());
    let unit = session
        .add_file(source, &mut NoModules)
        .expect("nothing stops the compiler");
    let found = session.db().hir.find_value(unit.module(), "escape");
    let Some(Definition::Function(kernel)) = found else {
        return Err("there is no function `escape`".into());
    };
    match session
        .compiler()
        .shader(session.program(), &[unit], kernel, precision)
    {
        Ok(shader) => Ok(shader.to_bytes()),
        Err(Stop::Error(report)) => Err(report.to_string().into()),
        Err(other) => Err(format!("{other:?}").into()),
    }
}
