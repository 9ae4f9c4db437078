//! A module's HIR as a short tree, with indexes followed and each name saying where it was defined.
//!
//! ```text
//! VariableDef two
//! └─ Binary +
//!    ├─ VariableRef one (1:5)
//!    └─ Missing
//! ```

mod code;
mod items;

use std::hash::BuildHasher;

use diagnostics::SourceFile;
use rustc_hash::FxBuildHasher;
use syntax::outline::Outline;

use crate::{BodyId, Definition, ModuleId, ModuleKind, Program};

impl Program {
    /// The statements and items of a module, in the order of its text.
    pub fn outline(&self, module: ModuleId) -> Outline {
        let printer = Printer {
            program: self,
            module,
            file: SourceFile::new("", self.file_text(module.file())),
        };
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
}

impl Printer<'_> {
    /// A row that defines a name.
    fn definition(&self, label: &'static str, name: impl Into<String>, def: Definition) -> Outline {
        Outline::node(label).with_detail(name).with_id(id_of(def))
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
            .with_link(id_of(def))
    }
}

fn id_of(def: Definition) -> u64 {
    FxBuildHasher.hash_one(def)
}
