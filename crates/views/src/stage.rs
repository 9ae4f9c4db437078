//! The stages that can be printed.

use diagnostics::{Code, Diagnostic, FileId};
use engine::{Detail, Engine, Form, Session, Stop, Unit};
use syntax::SyntaxNode;
use syntax::outline::Outline;

use crate::{Line, highlight, tree};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Tokens,
    Cst,
    Ast,
    Hir,
    Types,
    Mir,
    Bytecode,
    Asm,
}

/// What one stage made of a text. It owns its data, so it outlives a discarded input.
pub enum View {
    Tokens(String),
    Cst(SyntaxNode),
    Outline(Outline),
    Listing(String),
}

impl Stage {
    pub const ALL: [Self; 8] = [
        Self::Tokens,
        Self::Cst,
        Self::Ast,
        Self::Hir,
        Self::Types,
        Self::Mir,
        Self::Bytecode,
        Self::Asm,
    ];
    pub const TREES: [Self; 3] = [Self::Cst, Self::Ast, Self::Hir];

    /// The name, the title and the description.
    #[rustfmt::skip]
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Tokens   => ["tokens",   "Tokens",   "The words and signs of the text"],
            Self::Cst      => ["cst",      "CST",      "The concrete syntax tree, which holds every byte"],
            Self::Ast      => ["ast",      "AST",      "The typed view of that tree"],
            Self::Hir      => ["hir",      "HIR",      "The tree with sugar removed and names resolved"],
            Self::Types    => ["types",    "Types",    "The type of each function and variable"],
            Self::Mir      => ["mir",      "MIR",      "Code over machine words, for one choice of types"],
            Self::Bytecode => ["bytecode", "Bytecode", "The instructions of the VM"],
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
            Self::Hir => number < 300,
            Self::Types | Self::Mir | Self::Bytecode | Self::Asm => true,
        }
    }

    /// The error is a message for the user.
    pub fn require_available(self) -> Result<(), String> {
        if self == Self::Asm && !Engine::Jit.is_supported() {
            let message = "this build has no JIT for this machine, so there is no machine code";
            return Err(message.to_owned());
        }
        Ok(())
    }

    pub fn view(self, session: &Session, unit: &Unit, detail: Detail) -> Result<View, Stop> {
        let (db, module) = (session.db(), unit.module());
        let listing = |form| {
            let listing = session
                .compiler()
                .listing(session.program(), unit, form, detail);
            listing.map(View::Listing)
        };
        match self {
            Self::Tokens => Ok(View::Tokens(db.hir.file_text(module.file()).to_owned())),
            Self::Cst => Ok(View::Cst(db.hir.syntax(module))),
            Self::Ast => {
                let root = ast::Root::cast(db.hir.syntax(module)).expect("every parse has a root");
                Ok(View::Outline(ast::outline(&root)))
            }
            Self::Hir => Ok(View::Outline(db.hir.outline(module))),
            Self::Types => Ok(View::Listing(db.outline_types(module))),
            Self::Mir => listing(Form::Mir),
            Self::Bytecode => listing(Form::Bytecode),
            Self::Asm => listing(Form::Asm),
        }
    }
}

impl View {
    pub fn lines(&self) -> Box<dyn Iterator<Item = Line> + '_> {
        match self {
            Self::Tokens(text) => Box::new(tree::token_lines(text)),
            Self::Cst(root) => Box::new(tree::cst_lines(root)),
            Self::Outline(outline) => Box::new(tree::outline_lines(outline)),
            Self::Listing(text) => Box::new(text.lines().map(highlight)),
        }
    }

    pub fn into_tree(self) -> Option<Outline> {
        match self {
            Self::Cst(root) => Some(tree::cst_outline(&root)),
            Self::Outline(outline) => Some(outline),
            Self::Tokens(_) | Self::Listing(_) => None,
        }
    }
}
