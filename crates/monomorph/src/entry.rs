//! The functions that a run starts in.

use diagnostics::Diagnostic;
use hir::{Added, BodyId, FunctionKind, GlobalId, ModuleId};
use mir::{Callee, FuncId, Function};
use smallvec::smallvec;
use types::Ty;

use crate::Entry;
use crate::body::{build_script, build_test};
use crate::code::Emitter;
use crate::context::Context;
use crate::instance::{Cause, Instance};

impl Context<'_> {
    pub(crate) fn build(mut self, entry: Entry<'_>) -> Result<FuncId, Box<Diagnostic>> {
        let id = match entry {
            Entry::Script(added) | Entry::WholeProgram(added, _) => {
                self.define(|out| script(out, added))
            }
            Entry::Test(test) => self.define(|out| build_test(out, test)),
            Entry::Expression(module) => self.define(|out| build_script(out, module)),
            Entry::Text { global, quoted } => self.define(|out| text(out, global, quoted)),
            Entry::FunctionValue(function) => {
                let count = self.db.hir[function.function].params.len();
                let instance = Instance::FunctionValue(function.clone(), count);
                self.request(instance, Cause::default())
            }
            Entry::Function(function) => match self.db.hir[function.function].kind {
                FunctionKind::Defined => {
                    self.request(Instance::Function(function.clone()), Cause::default())
                }
                _ => self.define(|out| {
                    let count = out.ctx.db.hir[function.function].params.len();
                    out.forward("", function, count)
                }),
            },
        };
        self.build_pending();
        self.error.map_or(Ok(id), Err)
    }

    fn define(&mut self, build: impl FnOnce(Emitter<'_, '_>) -> Function) -> FuncId {
        let id = self.reserve();
        self.program[id] = build(Emitter::new(self, Cause::default()));
        id
    }
}

/// Calls the script of each module that came with the addition, and then runs its own statements.
fn script(mut out: Emitter<'_, '_>, added: &Added) -> Function {
    for &module in &added.run_order {
        if module != added.module && has_statements(&out, module) {
            let script = out.ctx.define(|out| build_script(out, module));
            out.call_words(Callee::Direct(script), &[], &Ty::UNIT);
        }
    }
    build_script(out, added.module)
}

fn has_statements(out: &Emitter<'_, '_>, module: ModuleId) -> bool {
    let body = out.ctx.db.hir.body(BodyId::Script(module));
    !matches!(&body.db[body.root], hir::Expr::Block { stmts, tail: None } if stmts.is_empty())
}

fn text(mut out: Emitter<'_, '_>, global: GlobalId, quoted: bool) -> Function {
    let db = out.ctx.db;
    let value = out.read_global(global);
    let ty = db.global(global);
    let text = if quoted {
        out.quoted_text(&ty, &value)
    } else {
        out.text(&ty, &value)
    };
    out.finish(
        format!("text of {}", db.hir[global].name).into(),
        &Ty::String,
        smallvec![text],
    )
}
