//! What a command that looks at code is about: some code, a function, or the latest input.

use diagnostics::{Span, TextRange, TextSize};
use engine::{Source, Unit};
use hir::{BodyId, Definition, FunctionId, ModuleId};
use views::Filter;

use crate::{Error, Repl, Result};

pub(crate) enum Subject {
    /// It is checked for the command alone.
    Code(Text),
    /// The latest input, which failed, and whose errors have been printed.
    Failed(Text),
    /// The latest input, which is part of the session.
    Latest,
    /// A function of the session, and a name for it.
    Function(FunctionId, String),
}

#[derive(Clone)]
pub(crate) struct Text {
    pub(crate) source: Source,
    /// Its imports are looked for beside this file.
    pub(crate) path: Option<String>,
}

impl Text {
    pub(crate) fn code(text: &str) -> Self {
        let source = Source {
            name: "<code>".to_owned(),
            text: text.into(),
        };
        Self { source, path: None }
    }
}

impl Repl {
    /// With no code, `--function f` means the same as `f`, unless the latest input has that function.
    /// A name in `code` stands for its function if `is_expanded` says so.
    pub(crate) fn subject(
        &mut self,
        code: &str,
        filter: &mut Filter,
        command: &str,
        is_expanded: impl Fn(&Self, FunctionId) -> bool,
    ) -> Result<Subject> {
        if !code.is_empty() {
            return Ok(match self.inspect(code, Self::named_function)? {
                Some(function) if is_expanded(self, function) => {
                    Subject::Function(function, code.to_owned())
                }
                _ => Subject::Code(Text::code(code)),
            });
        }
        let (root, subject) = match (&self.latest_failure, self.succeeded.last()) {
            (Some(text), _) => (
                parser::parse(&text.source.text).syntax(),
                Some(Subject::Failed(text.clone())),
            ),
            (None, Some(unit)) => (
                self.session.db().hir.syntax(unit.module()),
                Some(Subject::Latest),
            ),
            (None, None) => (parser::parse("").syntax(), None),
        };
        let by_name = Filter {
            lines: None,
            ..filter.clone()
        };
        if let Some(name) = filter
            .function
            .take_if(|_| by_name.select(&root, None).is_err())
        {
            let function = self.function_named(&name)?;
            return Ok(Subject::Function(
                function,
                self.session.db().full_name(function),
            ));
        }
        subject
            .ok_or_else(|| Error::Usage(format!("there is no input yet; try `:{command} 1 + 2`")))
    }

    /// The function that a name means at the prompt, or else the only method of that name.
    pub(crate) fn function_named(&mut self, name: &str) -> Result<FunctionId> {
        if let Some(function) = self.inspect(name, Self::named_function)? {
            return Ok(function);
        }
        let db = self.session.db();
        let modules = self.succeeded.iter().rev().map(Unit::module);
        let defs = modules.flat_map(|module| views::definitions_named(db, module, name, None));
        let mut found: Vec<(String, FunctionId)> = Vec::new();
        for def in defs {
            if let Definition::Function(function) = def
                && let name = format!("`{}`", db.full_name(function))
                && found.iter().all(|it| it.0 != name)
            {
                found.push((name, function));
            }
        }
        let message = match found[..] {
            [(_, function)] => return Ok(function),
            [] => format!("there is no function `{name}`"),
            _ => format!(
                "`{name}` could be {}",
                observation::first_few(found.into_iter().map(|it| it.0), ", ")
            ),
        };
        Err(Error::Usage(message))
    }

    /// The function, defined before it, whose name is all that a unit holds.
    fn named_function(&self, unit: &Unit) -> Option<FunctionId> {
        let db = self.session.db();
        match db
            .hir
            .original(Definition::Function(unit.named_definition(db)?))
        {
            Definition::Function(function) if function.module < unit.module() => Some(function),
            _ => None,
        }
    }

    pub(crate) fn is_own(&self, function: FunctionId) -> bool {
        !self.session.db().hir.is_library(function.module.file())
    }

    pub(crate) fn range_of(&self, function: FunctionId) -> TextRange {
        let hir = self.session.db().hir;
        let declaration = hir.declaration(Definition::Function(function));
        declaration.map_or(hir.body_range(BodyId::Function(function)), |it| {
            syntax::trimmed_range(&it)
        })
    }

    /// Hands `look` a unit that holds the subject, and the part of it that is meant.
    pub(crate) fn with_unit(
        &mut self,
        subject: Subject,
        look: impl Fn(&Self, &Unit, Option<TextRange>) -> Result,
    ) -> Result {
        match subject {
            Subject::Code(text) | Subject::Failed(text) => {
                self.inspect_text(text, |repl, unit| look(repl, unit, None))?
            }
            Subject::Latest => self
                .succeeded
                .last()
                .map_or(Ok(()), |unit| look(self, unit, None)),
            // A name alone may be an error, as that of a trait's default method is.
            Subject::Function(function, name) => {
                self.inspect(&name, |repl, unit| match repl.unit_of(function.module) {
                    Some(home) if unit.report().has_errors() => {
                        look(repl, home, Some(repl.range_of(function)))
                    }
                    _ => look(repl, unit, None),
                })?
            }
        }
    }

    fn unit_of(&self, module: ModuleId) -> Option<&Unit> {
        self.succeeded.iter().rfind(|unit| unit.module() == module)
    }

    /// The statements whose [copies](hir::Program::add_copies) are checked just as a module was: those
    /// that were copied in front of it then, and all of its own.
    pub(crate) fn statements_to_replay(&self, module: ModuleId) -> Vec<Span> {
        let hir = self.session.db().hir;
        let copies = self.unit_of(module).into_iter().flat_map(Unit::copies);
        let earlier = copies.flat_map(|copy| {
            let statements = hir.syntax(copy).children();
            statements.map(move |it| Span::new(copy.file(), it.text_range()))
        });
        let whole = TextRange::up_to(TextSize::of(hir.file_text(module.file())));
        earlier.chain([Span::new(module.file(), whole)]).collect()
    }
}
