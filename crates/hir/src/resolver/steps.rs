//! The words for what name resolution does, as `eldiro steps resolve` prints them.
//!
//! ```text
//! declare  `a` (local0)
//! lookup   `print` among values
//! miss       not in the local variables (`a`)
//! miss       not in this file
//! found      in the prelude: the function `print`
//! ```

use diagnostics::Span;
use observation::{Row, first_few, quote};
use smol_str::SmolStr;
use syntax::SyntaxToken;
use text_size::TextRange;

use super::Resolver;
use crate::declarations::{FILE_SCOPE, Fixity};
use crate::names::{Binding, Meaning, Namespace};
use crate::program::Tier;
use crate::undo_map::UndoMap;
use crate::{AliasId, BodyId, Definition, LocalIdx, ModuleKind, Variable};

type Locals = UndoMap<Option<LocalIdx>>;

/// Something that resolution has just done.
pub(crate) enum Step<'a> {
    Body(BodyId),
    /// It has opened the scope of this construct.
    Enter(&'static str, TextRange),
    /// It closes a scope, which began at this mark of the symbol table.
    Leave(&'a Locals, usize, TextRange),
    Declare(Variable, TextRange),
    /// It starts to search for a name.
    Lookup(Namespace, &'a SyntaxToken),
    /// It has searched the local variables.
    Locals(&'a Locals, Option<LocalIdx>),
    Searched(Tier, Option<Binding>),
    /// It has searched a module, an enum or a trait for the next segment of a path.
    Member(Definition, &'a SyntaxToken, Option<Binding>),
    /// The closure at this depth, counted from the outermost, has gained a free variable.
    Capture(LocalIdx, usize),
    /// It has entered a loop with this label.
    Label(&'a SyntaxToken),
    /// It has found the loop of a label, outside so many others.
    Jump(&'a SyntaxToken, u32),
    /// It has put the type of an alias in the place of a use.
    Expand(AliasId, TextRange),
    /// It has flattened a chain of operators, to group it anew.
    Chain(TextRange),
    Fixity(&'a SyntaxToken, Option<Fixity>),
    Group(TextRange, &'a SyntaxToken, TextRange),
}

impl Resolver<'_> {
    #[inline]
    pub(crate) fn note(&self, step: Step<'_>) {
        if self.observer.is_on() {
            self.record(step);
        }
    }

    #[cold]
    fn record(&self, step: Step<'_>) {
        self.observer.record(|| self.describe(step));
    }

    fn describe(&self, step: Step<'_>) -> Row {
        let file = self.env.module.file();
        let row = |kind, text: String, range| {
            let row = Row::new(kind, text).with_span(Span::new(file, range));
            row.with_depth(self.depth)
        };
        let below = |kind, text: String| Row::new(kind, text).with_depth(self.depth + 1);
        let outcome = |place: &str, found: Option<String>| match found {
            Some(found) => below("found", format!("in {place}: {found}")),
            None => below("miss", format!("not in {place}")),
        };
        match step {
            Step::Body(body) => self.env.program.body_row(body),
            Step::Enter(what, range) => row("enter", format!("the scope of {what}"), range),
            Step::Leave(locals, mark, range) => {
                let text = match variables(locals, locals.names_since(mark)) {
                    names if names.is_empty() => "the scope".to_owned(),
                    names => format!("the scope, and forget {names}"),
                };
                row("leave", text, range)
            }
            Step::Declare(Variable::Local(local), range) => {
                row("declare", self.local(local), range)
            }
            Step::Declare(Variable::Global(_), range) => {
                let text = format!("the top-level variable {}", self.quote(range));
                row("declare", text, range)
            }
            Step::Lookup(namespace, name) => {
                let among = match namespace {
                    Namespace::Module => "modules",
                    Namespace::Type => "types",
                    Namespace::Value => "values",
                };
                let text = format!("{} among {among}", quote(name.text()));
                row("lookup", text, name.text_range())
            }
            Step::Locals(locals, found) => {
                let place = match variables(locals, locals.names().iter()) {
                    names if names.is_empty() => {
                        "the local variables, as there are none".to_owned()
                    }
                    names => format!("the local variables ({names})"),
                };
                outcome(&place, found.map(|local| self.local(local)))
            }
            Step::Searched(tier, found) => {
                outcome(self.tier(tier), found.map(|it| self.meaning(it)))
            }
            Step::Member(parent, name, found) => {
                let place = format!("{} in {}", quote(name.text()), self.definition(parent));
                let text = match found {
                    Some(found) => format!("{place}: {}", self.meaning(found)),
                    None if matches!(parent, Definition::Module(_) | Definition::Trait(_)) => {
                        format!("{place}: not there")
                    }
                    None => format!("{place}: no variant, so it is left to the type checker"),
                };
                row("member", text, name.text_range())
            }
            Step::Capture(local, depth) => {
                let text = format!("{} by the closure at depth {depth}", self.local(local));
                below("capture", text)
            }
            Step::Label(label) => {
                let text = format!("the label {}", quote(label.text()));
                row("declare", text, label.text_range())
            }
            Step::Jump(label, target) => {
                let place = match target {
                    0 => "the innermost loop".to_owned(),
                    1 => "the loop 1 level out".to_owned(),
                    _ => format!("the loop {target} levels out"),
                };
                let text = format!("{} is {place}", quote(label.text()));
                row("label", text, label.text_range())
            }
            Step::Expand(alias, range) => {
                let text = format!(
                    "{} by {}",
                    self.quote(range),
                    self.written(Definition::Alias(alias))
                );
                row("expand", text, range)
            }
            Step::Chain(range) => {
                let text = format!(
                    "{} has a named operator, so it is regrouped",
                    self.quote(range)
                );
                row("chain", text, range)
            }
            Step::Fixity(op, fixity) => {
                let text = match fixity {
                    Some(Fixity {
                        level,
                        groups_right,
                    }) => {
                        let side = if groups_right { "right" } else { "left" };
                        format!("has level {level} and groups to the {side}")
                    }
                    None => "is not declared as an operator".to_owned(),
                };
                row(
                    "fixity",
                    format!("{} {text}", quote(op.text())),
                    op.text_range(),
                )
            }
            Step::Group(lhs, op, rhs) => {
                let (left, right) = (self.quote(lhs), self.quote(rhs));
                let text = format!("{} takes {left} and {right}", quote(op.text()));
                row("group", text, lhs.cover(rhs))
            }
        }
    }

    fn tier(&self, tier: Tier) -> &'static str {
        let is_input = self.env.program.kind(self.env.module) == ModuleKind::Input;
        match tier {
            Tier::TypeParams => "the type parameters",
            Tier::Scope(FILE_SCOPE) if is_input => "this input",
            Tier::Scope(FILE_SCOPE) => "this file",
            Tier::Scope(_) => "the items of an enclosing block",
            Tier::Outer if is_input => "the earlier inputs",
            Tier::Outer => "the host's names",
            Tier::Prelude => "the prelude",
        }
    }

    fn meaning(&self, binding: Binding) -> String {
        match binding.meaning {
            Meaning::Def(def) if binding.import.is_some() => {
                format!("{}, by a `use`", self.definition(def))
            }
            Meaning::Def(def) => self.definition(def),
            Meaning::Ambiguous(..) => "two things, by two `use`s with `*`".to_owned(),
            Meaning::Broken => "a `use` that failed".to_owned(),
        }
    }

    fn definition(&self, def: Definition) -> String {
        let program = self.env.program;
        // Top-level variables shadow one another, so the name alone may not say which is meant.
        if let Definition::Global(_) = def {
            return self.written(def);
        }
        format!("the {} {}", program.noun(def), quote(program.name(def)))
    }

    /// The text that declares something.
    fn written(&self, def: Definition) -> String {
        let program = self.env.program;
        let span = program.span(def);
        let range = program
            .declaration(def)
            .map(|it| syntax::trimmed_range(&it));
        quote(&program.file_text(span.file)[range.unwrap_or(span.range)])
    }

    fn local(&self, local: LocalIdx) -> String {
        let index = local.into_raw().into_u32();
        format!("{} (local{index})", quote(&self.db[local].name))
    }

    fn quote(&self, range: TextRange) -> String {
        quote(&self.env.program.file_text(self.env.module.file())[range])
    }
}

/// The last few of some names, newest first. The table also has an entry for each item of a block, so
/// that it hides any variable outside.
fn variables<'a>(locals: &Locals, names: impl DoubleEndedIterator<Item = &'a SmolStr>) -> String {
    let names = names
        .rev()
        .filter(|name| locals.get(name).flatten().is_some());
    first_few(names.map(|name| quote(name)), ", ")
}

impl crate::Program {
    /// The row under which a trace puts the steps of one body.
    #[doc(hidden)]
    pub fn body_row(&self, body: BodyId) -> Row {
        let file = body.module().file();
        let (kind, title) = match body {
            BodyId::Script(_) => (
                "script",
                format!("the statements of {}", self.file_name(file)),
            ),
            BodyId::Function(function) => {
                let def = Definition::Function(function);
                (
                    "body",
                    format!("the {} {}", self.noun(def), quote(self.name(def))),
                )
            }
            BodyId::Test(test) => ("body", format!("the test {:?}", self[test].name)),
        };
        let range = syntax::trimmed_range(&self.code_node(body).1);
        Row::new(kind, title).with_span(Span::new(file, range))
    }
}
