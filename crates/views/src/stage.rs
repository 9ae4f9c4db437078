//! The stages that can be printed.

use diagnostics::{Code, Diagnostic, FileId};
use engine::{Engine, Form, Session, Stop, Unit};
use hir::ModuleId;
use types::Db;

use crate::{Format, Request, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Tokens,
    Cst,
    Ast,
    Hir,
    Arena,
    Types,
    Typed,
    Mir,
    Bytecode,
    Cfg,
    Clif,
    Asm,
}

impl Stage {
    pub const ALL: [Self; 12] = [
        Self::Tokens,
        Self::Cst,
        Self::Ast,
        Self::Hir,
        Self::Arena,
        Self::Types,
        Self::Typed,
        Self::Mir,
        Self::Bytecode,
        Self::Cfg,
        Self::Clif,
        Self::Asm,
    ];
    /// Those that the REPL prints unless it is told otherwise.
    pub const TREES: [Self; 3] = [Self::Cst, Self::Ast, Self::Hir];

    /// The name, the title and the description.
    #[rustfmt::skip]
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Tokens   => ["tokens",   "Tokens",   "The words and signs of the text"],
            Self::Cst      => ["cst",      "CST",      "The concrete syntax tree, which holds every byte"],
            Self::Ast      => ["ast",      "AST",      "The typed view of that tree"],
            Self::Hir      => ["hir",      "HIR",      "The tree with names resolved and less sugar"],
            Self::Arena    => ["arena",    "Arena",    "The nodes of that tree, in order of allocation"],
            Self::Types    => ["types",    "Types",    "The type of each function and variable"],
            Self::Typed    => ["typed",    "Typed",    "The HIR with types and the chosen methods"],
            Self::Mir      => ["mir",      "MIR",      "Code over machine words, for one choice of types"],
            Self::Bytecode => ["bytecode", "Bytecode", "The instructions of the VM"],
            Self::Cfg      => ["cfg",      "CFG",      "The basic blocks of the bytecode, and the edges between them"],
            Self::Clif     => ["clif",     "CLIF",     "The IR that the JIT hands to Cranelift"],
            Self::Asm      => ["asm",      "Asm",      "The machine code of the JIT"],
        }
    }

    pub fn name(self) -> &'static str {
        self.words()[0]
    }

    pub fn title(self) -> &'static str {
        self.words()[1]
    }

    pub fn description(self) -> &'static str {
        self.words()[2]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|stage| stage.title().eq_ignore_ascii_case(name))
    }

    pub fn needs_valid_code(self) -> bool {
        self >= Self::Mir
    }

    /// Whether the work on `file` meets an error by the end of this stage. Each stage has its own
    /// hundred codes, but the first three share one, and read no other file.
    pub fn is_spoilt_by(self, diagnostic: &Diagnostic, file: FileId) -> bool {
        let Code::Error(number) = diagnostic.code else {
            return false;
        };
        let is_syntax_error = number < 200 && diagnostic.primary.span.file == file;
        let (bad_tokens, bad_literals) = (104..=106, 120..=126);
        match self {
            Self::Tokens => is_syntax_error && bad_tokens.contains(&number),
            Self::Cst => is_syntax_error && !bad_literals.contains(&number),
            Self::Ast => is_syntax_error,
            Self::Hir | Self::Arena => number < 300,
            _ => true,
        }
    }

    /// The error is a message for the user.
    pub fn require_available(self, format: Format) -> Result<(), String> {
        if self >= Self::Clif && !Engine::Jit.is_supported() {
            let message = "this build has no JIT for this machine, so there is no machine code";
            return Err(message.to_owned());
        }
        format.require_drawable(
            Self::TREES.contains(&self) || matches!(self, Self::Typed | Self::Cfg),
        )
    }

    /// What a stage of the front end made of a module. The later ones need a unit.
    pub fn view_of_module(self, db: Db<'_>, module: ModuleId) -> Option<View> {
        let file = module.file();
        Some(match self {
            Self::Tokens => View::Tokens(db.hir.file_text(file).to_owned()),
            Self::Cst => View::Cst(db.hir.syntax(module)),
            Self::Ast => View::Outline(ast::outline(&ast::Root::cast(db.hir.syntax(module))?)),
            Self::Hir => View::Outline(db.hir.outline(module)),
            Self::Arena => View::Table(db.hir.arena(module), file),
            Self::Types => View::Table(db.outline_types(module), file),
            Self::Typed => View::Outline(db.typed_outline(module)),
            Self::Mir | Self::Bytecode | Self::Cfg | Self::Clif | Self::Asm => return None,
        })
    }

    pub fn view(self, session: &Session, unit: &Unit, request: Request) -> Result<View, Stop> {
        if let Some(view) = self.view_of_module(session.db(), unit.module()) {
            return Ok(view);
        }
        let (compiler, program) = (session.compiler(), session.program());
        let (detail, file) = (
            request.focused_detail(),
            unit.listed_module(session.db()).file(),
        );
        let form = match self {
            Self::Cfg if request.format != Format::Text => {
                return Ok(View::Graphs(
                    compiler.flow_graphs(program, unit, detail)?,
                    file,
                ));
            }
            Self::Bytecode => Form::Bytecode,
            Self::Cfg => Form::Cfg,
            Self::Clif => Form::Clif,
            Self::Asm => Form::Asm,
            _ => Form::Mir,
        };
        Ok(View::Listing(
            compiler.listing(program, unit, form, detail)?,
            file,
        ))
    }
}
