//! `:why` and `eldiro why`: the variables and functions of a name, and where their types came from.

use diagnostics::TextRange;
use hir::{BodyId, Definition, FunctionKind, GlobalId, ModuleId};
use observation::Row;
use types::Db;

use crate::rows::{Layout, RowWriter};
use crate::{Line, Request, Selection};

/// The most definitions that are explained at once.
const MAX_EXPLAINED: usize = 20;

/// The variables and functions of a module that have this name and are in focus, in written order.
pub fn definitions_named(
    db: Db<'_>,
    module: ModuleId,
    name: &str,
    focus: Option<TextRange>,
) -> Vec<Definition> {
    let hir = db.hir;
    let globals = (0..hir[module].items.globals.len()).map(|index| GlobalId::new(module, index));
    let mut all = Vec::from_iter(globals.map(Definition::Global));
    for body in hir.bodies(module) {
        let written = hir.body(body).written_locals();
        all.extend(written.map(|local| Definition::Local(body, local)));
        if let BodyId::Function(function) = body
            && hir[function].kind != FunctionKind::Default
        {
            all.push(Definition::Function(function));
        }
    }
    let has_name = |def| match def {
        Definition::Function(function) if name.contains("::") => db.full_name(function) == name,
        _ => hir.name(def) == name,
    };
    let start = |def| hir.span(def).range.start();
    all.retain(|&def| has_name(def) && focus.is_none_or(|focus| focus.contains(start(def))));
    all.sort_by_key(|&def| start(def));
    all
}

/// Explains some definitions of one module.
pub fn why<'a>(
    db: Db<'a>,
    module: ModuleId,
    defs: &'a [Definition],
    request: Request,
) -> impl Iterator<Item = Line> + 'a {
    let selection = Selection {
        focus: None,
        ..request.selection
    };
    let writer = RowWriter::new(
        Layout::Explanation,
        request.format,
        selection,
        module.file(),
    );
    let (explained, rest) = defs.split_at(defs.len().min(MAX_EXPLAINED));
    let note = format!(
        "… and {} more of that name; `--function` or `--lines` picks some",
        rest.len()
    );
    let note = rest.first().map(|_| Row::new("note", note));
    writer.all(
        explained
            .iter()
            .flat_map(move |&def| db.why(def))
            .chain(note),
    )
}
