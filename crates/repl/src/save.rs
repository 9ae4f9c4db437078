//! `:save`: turns the inputs into a script, and says where that would not do what they did.
//!
//! An input sees only what came before it, while in a file an item is seen from everywhere. So the
//! same lines can mean something else once they are joined:
//!
//! ```text
//! print(max(1, 2))     # the library's `max` as an input, but the one below in a file
//! fn max(a, b) { a }
//! ```
//!
//! We do not try to foresee every such capture. We compile the script and compare what each name
//! refers to there with what it referred to in its input. Checking each result of a translator in
//! this way is called translation validation (Pnueli, Siegel and Singerman, "Translation
//! Validation", 1998). Where a name has changed its meaning, the script is written once more with
//! new names for the items that bear it, here `max1`. What still differs then is reported, along
//! with the [`hazards`] that no comparison of names can find.

mod hazards;
mod script;

use std::collections::{BTreeMap, HashSet};
use std::io::ErrorKind;

use diagnostics::{Span, TextSize};
use engine::{Host, Session, Source, Unit, cause};
use hir::{Definition, ModuleId, Program};

use crate::names::used_in;
use crate::{Error, Existing, Repl, Result};
use script::Script;

pub(crate) use hazards::may_have_effects;

/// A piece of the script that does not mean what it did in its input.
struct Difference {
    input: ModuleId,
    text: String,
    reason: String,
}

/// Identifies a definition in a way that holds across two programs.
#[derive(PartialEq, Eq, Hash)]
enum Place<'a> {
    /// The offset in the script at which its name ends.
    InScript(TextSize),
    /// The same, in the module with this path.
    InModule(&'a str, TextSize),
}

impl Repl {
    pub(crate) fn save(&mut self, file: &str, existing: Existing) -> Result {
        let db = self.session.db();
        let inputs: Vec<_> = self.succeeded.iter().map(Unit::module).collect();
        let mut script = Script::new(db, &inputs, &HashSet::new());
        let mut differences = self.validate(&script, &inputs, file)?;
        if !differences.is_empty() {
            let clashes = differences.iter().map(|it| it.text.as_str()).collect();
            script = Script::new(db, &inputs, &clashes);
            differences = self.validate(&script, &inputs, file)?;
        }

        let written = self.files.write(file, &script.text, existing);
        written.map_err(|error| {
            Error::Usage(match error.kind() {
                ErrorKind::AlreadyExists => format!("`{file}` exists; `:save! {file}` replaces it"),
                _ => format!("cannot write `{file}`: {}", cause(&error)),
            })
        })?;

        let mut reasons = BTreeMap::new();
        let differences = differences.into_iter().map(|it| (it.input, it.reason));
        for (input, reason) in differences.chain(hazards::find(db, &inputs, &script)) {
            reasons.entry(input).or_insert(reason);
        }
        for (input, reason) in reasons {
            let input = db.hir.file_name(input.file());
            (self.console).warn(&format!("`{file}` may not do what {input} did: {reason}"));
        }
        for input in &self.failed_with_effects {
            let message =
                format!("`{file}` lacks {input}, which may have had effects before it failed");
            self.console.warn(&message);
        }
        match inputs.len() {
            1 => self.remark(format!("saved 1 input to `{file}`")),
            count => self.remark(format!("saved {count} inputs to `{file}`")),
        }
    }

    /// Checks the script in a session of its own, and finds its errors and its captured names.
    fn validate(
        &self,
        script: &Script,
        inputs: &[ModuleId],
        file: &str,
    ) -> Result<Vec<Difference>> {
        let source = Source {
            name: file.to_owned(),
            text: script.text.as_str().into(),
        };
        let mut session = Session::new(self.config.options, Host::default());
        let unit = session.add_file(source, &mut *self.files.loader(Some(file)))?;
        let in_script = |span: Span| (span.file == unit.module().file()).then(|| span.range.end());

        let mut differences = Vec::new();
        for error in unit
            .report()
            .diagnostics()
            .iter()
            .filter(|it| it.is_error())
        {
            // An error in an imported file is put down to the last input, for want of a better one.
            let span = error.primary.span;
            let range = in_script(span).map(|_| span.range);
            let start = range.map_or(TextSize::of(&script.text), |it| it.start());
            differences.extend(script.input_at(start).map(|input| Difference {
                input,
                text: script.text[range.unwrap_or_default()].to_owned(),
                reason: format!("in a file it has an error, which `eldiro check {file}` shows"),
            }));
        }

        let (before, after) = (self.session.db(), session.db());
        let meanings: HashSet<_> = used_in(after, unit.module())
            .into_iter()
            .map(|it| (it.range.end(), place(after.hir, it.def, in_script)))
            .collect();
        for &input in inputs {
            for used in used_in(before, input) {
                // A repeated `use` is not in the script, and `it` is defined by no name in an input.
                let offset = script.end_of(Span::new(input.file(), used.range));
                let Some(offset) = offset.filter(|_| !is_it(before.hir, used.def)) else {
                    continue;
                };
                let meaning = place(before.hir, used.def, |span| script.end_of(span));
                if !meanings.contains(&(offset, meaning)) {
                    let text = before.hir.name(used.def).to_owned();
                    let reason = format!("in a file its `{text}` means something else");
                    differences.push(Difference {
                        input,
                        text,
                        reason,
                    });
                }
            }
        }
        Ok(differences)
    }
}

fn place(
    hir: &Program,
    def: Definition,
    in_script: impl Fn(Span) -> Option<TextSize>,
) -> Place<'_> {
    let span = hir.span(def);
    let path = def.module().map_or("", |module| hir.module_path(module));
    in_script(span).map_or(Place::InModule(path, span.range.end()), Place::InScript)
}

fn is_it(hir: &Program, def: Definition) -> bool {
    matches!(def, Definition::Global(id) if hir[id.module].items.it == Some(id))
}
