//! Joins inputs into a file that does the same, for `:save`.

use std::collections::HashMap;

use diagnostics::{Span, TextRange};
use engine::Unit;
use hir::{BodyId, Definition, Expr, Owner, Program};
use types::{Db, Resolution, Ty};

use crate::names::defined_in;

/// Text to put in place of a span.
type Edit = (Span, String);

/// The inputs as they were typed, but for what only a REPL allows: `it` gets a `let`, an item that
/// was later defined again gets a name of its own, and a repeated `use` is left out.
pub(crate) fn script(db: Db<'_>, inputs: &[Unit]) -> String {
    let uses = uses(db, inputs);
    let mut edits = renames(db, inputs, &uses);
    edits.extend(
        inputs
            .iter()
            .filter_map(|input| bind_it(db.hir, input, &uses)),
    );
    edits.sort_by_key(|(span, _)| (span.file, span.range.start(), span.range.end()));
    edits.dedup();

    let mut script = String::new();
    let mut imports = Vec::new();
    let mut edits = edits.into_iter().peekable();
    for input in inputs {
        let file = input.module().file();
        let original = db.hir.file_text(file);
        let mut text = String::new();
        let mut copied = 0;
        while let Some((span, new)) = edits.next_if(|(span, _)| span.file <= file) {
            if span.file == file {
                text.extend([&original[copied..span.range.start().into()], &new]);
                copied = span.range.end().into();
            }
        }
        text += &original[copied..];

        let text = text.trim_start_matches('\u{feff}').trim();
        if text.starts_with("use ") && !text.contains(['\n', ';']) {
            if imports.iter().any(|import| import == text) {
                continue;
            }
            imports.push(text.to_owned());
        }
        script.extend([text, "\n"]);
    }
    script
}

fn uses(db: Db<'_>, inputs: &[Unit]) -> HashMap<Definition, Vec<Span>> {
    let mut uses: HashMap<_, Vec<_>> = HashMap::new();
    for module in inputs.iter().map(Unit::module) {
        let mut add = |def, range| {
            uses.entry(def)
                .or_default()
                .push(Span::new(module.file(), range))
        };
        db.hir[module]
            .source_map
            .references()
            .iter()
            .for_each(|it| add(it.def, it.range));
        for body in db.hir.bodies(module) {
            let source_map = db.hir.source_map(body);
            source_map
                .references()
                .iter()
                .for_each(|it| add(it.def, it.range));
            // Only types can say which method is meant.
            for (expr, _) in db.hir.body(body).db.exprs.iter() {
                if let Some(Resolution::Function(callee)) = db.body(body).resolution(expr) {
                    add(
                        Definition::Function(callee.function),
                        source_map.focus(expr),
                    );
                }
            }
        }
    }
    uses
}

/// Where no two items may have one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace<'a> {
    Values,
    Types,
    MethodsOf(&'a Ty),
}

/// In a file an item is seen from everywhere, so it cannot share its name, even with a variable.
fn renames(db: Db<'_>, inputs: &[Unit], uses: &HashMap<Definition, Vec<Span>>) -> Vec<Edit> {
    let mut namesakes: HashMap<_, Vec<_>> = HashMap::new();
    for def in inputs
        .iter()
        .flat_map(|input| defined_in(db, input.module()))
    {
        let namespace = match def {
            Definition::Function(id) => match db.hir[id].owner {
                Owner::Module => Namespace::Values,
                Owner::Impl(it) if db.hir[it].of_trait.is_none() => {
                    Namespace::MethodsOf(db.impl_self(it))
                }
                _ => continue,
            },
            Definition::Global(_) => Namespace::Values,
            _ => Namespace::Types,
        };
        namesakes
            .entry((namespace, db.hir.name(def)))
            .or_default()
            .push(def);
    }

    let mut edits = Vec::new();
    for (&(namespace, name), defs) in &namesakes {
        if defs.iter().all(|def| matches!(def, Definition::Global(_))) {
            continue;
        }
        let new_names = (1..).map(|number| format!("{name}{number}"));
        let new_names = new_names.filter(|it| !namesakes.contains_key(&(namespace, it.as_str())));
        for (&def, new_name) in defs[..defs.len() - 1].iter().zip(new_names) {
            let spans = uses
                .get(&def)
                .into_iter()
                .flatten()
                .copied()
                .chain([db.hir.span(def)]);
            // A type is also used as `Self`.
            let spans = spans.filter(|span| db.hir.file_text(span.file)[span.range] == *name);
            edits.extend(spans.map(|span| (span, new_name.clone())));
        }
    }
    edits
}

fn bind_it(hir: &Program, input: &Unit, uses: &HashMap<Definition, Vec<Span>>) -> Option<Edit> {
    let module = input.module();
    uses.get(&Definition::Global(hir[module].items.it?))?;
    let script = BodyId::Script(module);
    let body = hir.body(script);
    let Expr::Block { tail, .. } = body.db[body.root] else {
        return None;
    };
    let start = hir.source_map(script).expr(tail?).start();
    Some((
        Span::new(module.file(), TextRange::empty(start)),
        "let it = ".to_owned(),
    ))
}
