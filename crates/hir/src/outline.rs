//! A module's HIR as a short tree, with indexes followed and each name saying where it was defined.
//!
//! ```text
//! pat1 VariableDef two
//! └─ #3 Binary +
//!    ├─ #1 VariableRef one (1:5)
//!    └─ #2 Missing
//! ```
//!
//! A row starts with the index of its node. A statement is in no arena, but the row of a `let` of a
//! lone name stands for that pattern too. `arena` prints the same rows without following the indexes.

mod arena;
mod code;
mod items;
mod pat;

use std::hash::BuildHasher;

use cancellation::recurse;
use diagnostics::SourceFile;
use la_arena::Idx;
use rustc_hash::FxBuildHasher;
use syntax::outline::{ArenaIndex, Fact, Outline};

use crate::{BodyId, Definition, ExprIdx, FunctionId, ModuleId, ModuleKind, PatIdx, Program};

/// A node of which a later stage may know more.
#[derive(Debug, Clone, Copy)]
pub enum Node {
    Expr(BodyId, ExprIdx),
    Pat(BodyId, PatIdx),
    Function(FunctionId),
}

impl Program {
    /// The statements and items of a module, in the order of its text.
    pub fn outline(&self, module: ModuleId) -> Outline {
        self.outline_with(module, &|_| Vec::new())
    }

    /// The [outline](Self::outline), with what `facts` says of each node after it.
    pub fn outline_with(&self, module: ModuleId, facts: &dyn Fn(Node) -> Vec<Fact>) -> Outline {
        let printer = Printer::new(self, module, Layout::Tree, facts);
        let mut children = printer.code(BodyId::Script(module)).top_level();
        children.extend(printer.items());
        children.sort_by_key(|child| child.range.map(|range| range.start()));
        Outline::node("Module").with_children(children)
    }
}

struct Printer<'a> {
    program: &'a Program,
    module: ModuleId,
    file: SourceFile,
    layout: Layout,
    facts: &'a dyn Fn(Node) -> Vec<Fact>,
}

/// How a node shows a child that lies in an arena.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// In full, with the child's own children.
    Tree,
    /// As its index alone, which is what the node holds.
    Flat,
}

impl<'a> Printer<'a> {
    fn new(
        program: &'a Program,
        module: ModuleId,
        layout: Layout,
        facts: &'a dyn Fn(Node) -> Vec<Fact>,
    ) -> Self {
        Self {
            program,
            module,
            file: SourceFile::new("", program.file_text(module.file())),
            layout,
            facts,
        }
    }

    /// The row of a child, which `in_full` makes unless its index is enough.
    fn child(&self, index: ArenaIndex, in_full: impl FnOnce() -> Outline) -> Outline {
        match self.layout {
            Layout::Tree => recurse(in_full),
            Layout::Flat => Outline::leaf(index.to_string()),
        }
    }

    /// Gives a child a role that a tree does without, since its shape says as much.
    fn named(&self, role: &'static str, child: Outline) -> Outline {
        match self.layout {
            Layout::Tree => child,
            Layout::Flat => child.with_role(role),
        }
    }

    /// A row that defines a name.
    fn definition(&self, label: &'static str, name: impl Into<String>, def: Definition) -> Outline {
        Outline::node(label)
            .with_detail(name)
            .with_facts(local_of(def))
            .with_id(id_of(def))
    }

    /// A row that uses a name, with the line and column of its definition or the name of its file.
    fn usage(&self, label: &'static str, name: &str, def: Definition) -> Outline {
        let program = self.program;
        let place = match def {
            Definition::Local(body, local) if program.body(body).db[local].generated => {
                "generated".to_owned()
            }
            _ => match def.module() {
                None => "built in".to_owned(),
                Some(module) if module == self.module => {
                    let position = self.file.position(program.span(def).range.start());
                    format!("{}:{}", position.line, position.column)
                }
                Some(module)
                    if program.kind(module) == ModuleKind::File
                        && !program.module_path(module).is_empty() =>
                {
                    program.module_path(module).to_owned()
                }
                Some(module) => program
                    .file_name(module.file())
                    .trim_matches(['<', '>'])
                    .escape_debug()
                    .to_string(),
            },
        };
        Outline::node(label)
            .with_detail(format!("{name} ({place})"))
            .with_facts(local_of(def))
            .with_link(id_of(def))
    }
}

fn local_of(def: Definition) -> Option<Fact> {
    match def {
        Definition::Local(_, local) => Some(Fact::Local(position(local))),
        _ => None,
    }
}

fn position<T>(idx: Idx<T>) -> u32 {
    idx.into_raw().into_u32()
}

fn id_of(def: Definition) -> u64 {
    FxBuildHasher.hash_one(def)
}
