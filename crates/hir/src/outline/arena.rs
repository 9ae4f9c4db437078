//! The arenas of each body as they lie in memory: flat, and in the order of allocation.
//!
//! ```text
//! fn next params: pat0 root: #3                for `fn next(n) { n + 1 }`
//!   #0 VariableRef n (1:9) local0
//!   #1 Literal 1
//!   #2 Binary + lhs: #0 rhs: #1
//!   #3 Block tail: #2
//!   pat0 Bind n local0
//!   local0 Local n
//! ```
//!
//! Each line is a row of the tree, with its children beside it instead of below. A part that is in
//! no arena, such as a statement or an arm, stands in parentheses in the node that holds it.

use std::fmt::Write;

use diagnostics::Span;
use observation::Row;
use syntax::outline::Outline;

use super::code::Code;
use super::{Layout, Printer};
use crate::{BodyId, FunctionKind, ItemId, ModuleId, Owner, Program, TypeRef};

impl Program {
    /// A row of the kind `body` for the script and for each function, default and test, in the order
    /// of the text. Below each are its nodes, of the kinds `expr`, `pat`, `local` and `type`.
    pub fn arena(&self, module: ModuleId) -> Vec<Row> {
        let printer = Printer::new(self, module, Layout::Flat, &|_| Vec::new());
        let row = |kind, outline: &Outline| {
            cancellation::check();
            let span = outline.range.map(|range| Span::new(module.file(), range));
            Row::new(kind, one_line(outline)).with_span(span)
        };
        let mut bodies = self.bodies(module);
        bodies.sort_by_key(|&body| self.body_range(body).start());
        let mut rows = Vec::new();
        for body in bodies {
            let code = printer.code(body);
            let is_script = matches!(body, BodyId::Script(_));
            rows.push(row(
                if is_script { "script" } else { "body" },
                &code.heading(),
            ));
            for node in code.nodes() {
                let (arena, _) = node.index.expect("it came from an arena").parts();
                rows.push(row(arena, &node).with_depth(1));
            }
        }
        rows
    }
}

impl Code<'_> {
    /// The body's name, and the indexes from which all of its nodes are reached.
    fn heading(&self) -> Outline {
        let program = self.printer.program;
        let row = match self.id {
            BodyId::Script(_) => Outline::node("script"),
            BodyId::Function(id) => {
                let name = &program[id].name;
                let is_default = program[id].kind == FunctionKind::Default;
                Outline::node(if is_default { "default" } else { "fn" }).with_detail(
                    match self.owner_name(program[id].owner) {
                        Some(owner) => format!("{owner}::{name}"),
                        None => name.to_string(),
                    },
                )
            }
            BodyId::Test(id) => {
                Outline::node("test").with_detail(format!("{:?}", program[id].name))
            }
        };
        let (_, node, _) = program.code_node(self.id);
        let params = self.body.params.iter();
        row.with_range(syntax::trimmed_range(&node))
            .with_children(params.map(|&pat| self.pat(pat).with_role("params")))
            .with_child(self.root().with_role("root"))
    }

    /// The name of a method's trait or type. A type with no name, such as a tuple, is `_`.
    fn owner_name(&self, owner: Owner) -> Option<&str> {
        let program = self.printer.program;
        let id = match owner {
            Owner::Module | Owner::Block => return None,
            Owner::Trait(id) => return Some(&program[id].name),
            Owner::Impl(id) => id,
        };
        Some(match program[id].db[program[id].self_ty] {
            TypeRef::Builtin { ty, .. } => ty.name(),
            TypeRef::Adt { adt, .. } => &program[adt].name,
            TypeRef::Dyn(ref of_trait) => &program[of_trait.id].name,
            TypeRef::Param(index) => &program.type_params(ItemId::Impl(id))[index as usize].name,
            _ => "_",
        })
    }

    fn nodes(&self) -> impl Iterator<Item = Outline> {
        let db = &self.body.db;
        let exprs = db.exprs.iter().map(|(expr, _)| self.expr_row(expr, None));
        let pats = db.pats.iter().map(|(pat, _)| self.pat_row(pat));
        let locals = db.locals.iter().map(|(local, _)| self.local_row(local));
        let types = db.type_refs.iter().map(|(ty, _)| self.types.row(ty));
        exprs.chain(pats).chain(locals).chain(types)
    }
}

/// A row and its children. Neighbours with one role say it once: `args: #1 #2`.
fn one_line(row: &Outline) -> String {
    let mut line = row.heading().to_string();
    let mut previous_role = None;
    for child in &row.children {
        let role = child.role.as_deref();
        if let Some(role) = role.filter(|_| role != previous_role) {
            _ = write!(line, " {role}:");
        }
        previous_role = role;
        let text = one_line(child);
        _ = match text.contains(' ') {
            true => write!(line, " ({text})"),
            false => write!(line, " {text}"),
        };
    }
    line
}
