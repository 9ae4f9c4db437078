//! The tests in `device` need `spirv-val` and a Vulkan driver, so they are ignored unless asked for.

#![cfg(test)]

mod device;
mod errors;
mod modules;
#[expect(dead_code, reason = "only the example asks what the device is")]
#[path = "../../examples/vulkan/device.rs"]
mod vulkan;

use engine::{Host, NoModules, Options, Precision, Session, Shader, Source, Stop, Unit};
use hir::{Definition, FunctionId};

const KERNELS: &str = include_str!("kernels.eld");

fn load(options: Options, text: &str, name: &str) -> (Session, Unit, FunctionId) {
    let source = Source {
        name: "a.eld".into(),
        text: text.into(),
    };
    let mut session = Session::new(options, Host::default());
    let unit = session.add_file(source, &mut NoModules).unwrap();
    assert!(!unit.report().has_errors(), "{}", unit.report());
    let Some(Definition::Function(kernel)) = session.db().hir.find_value(unit.module(), name)
    else {
        panic!("there is no function `{name}`");
    };
    (session, unit, kernel)
}

/// The shader, or the error as a user sees it.
fn compile(text: &str, name: &str, precision: Precision) -> Result<Shader, String> {
    let (session, unit, kernel) = load(Options::default(), text, name);
    let shader = session
        .compiler()
        .shader(session.program(), &[unit], kernel, precision);
    shader.map_err(|stop| match stop {
        Stop::Error(report) => report.to_string(),
        other => panic!("{other:?}"),
    })
}
