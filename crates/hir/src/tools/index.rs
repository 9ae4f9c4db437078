//! The definitions of a module and the uses of each, gathered in one pass.
//!
//! Name resolution records each use with its definition. A tool asks the other way round, and once
//! for every definition, so a search for each would take quadratic time.

use rustc_hash::{FxHashMap, FxHashSet};
use text_size::{TextRange, TextSize};

use super::Use;
use crate::*;

#[derive(Default)]
pub(super) struct Index {
    /// In the order of the text, as is each list of uses.
    pub(super) definitions: Vec<Definition>,
    pub(super) uses: FxHashMap<Definition, Vec<Use>>,
    /// The variables that the parameters of functions and closures bind.
    pub(super) params: FxHashSet<Definition>,
    /// Every name that defines or uses something, in the order of the text.
    names: Vec<Reference>,
}

impl Index {
    pub(super) fn new(program: &Program, module: ModuleId) -> Self {
        let mut index = Self::default();
        let mut definitions = program.definitions(module);
        let mut accesses = FxHashMap::default();
        for id in program.bodies(module) {
            index.params.extend(params(program.body(id), id));
            accesses.extend(accesses_in(program, id));
        }

        let with_range = |def| Reference {
            range: program.span(def).range,
            def,
        };
        // Broken text may declare an item that has no name.
        definitions.retain(|&def| !program.name(def).is_empty());
        index.names = definitions.into_iter().map(with_range).collect();
        index.names.sort_by_key(|it| it.range.start());
        index.definitions = index.names.iter().map(|it| it.def).collect();

        let mut references: Vec<_> = program.references(module).collect();
        references.sort_by_key(|it| it.range.start());
        references.dedup();
        for &Reference { range, def } in &references {
            let access = accesses.get(&(range, def)).copied();
            let uses = index.uses.entry(def).or_default();
            uses.push(Use::new(range, access.unwrap_or(Access::Mention)));
        }
        index.names.extend(references);
        // Of the two meanings of a shorthand, the field comes first, so a search finds the variable.
        let is_field = |it: &Reference| matches!(it.def, Definition::Field(_));
        (index.names).sort_by_key(|it| (it.range.start(), !is_field(it)));
        index
    }

    pub(super) fn named_at(&self, offset: TextSize) -> Option<Definition> {
        let after = self.names.partition_point(|it| it.range.start() <= offset);
        let name = self.names[..after].last()?;
        name.range.contains(offset).then_some(name.def)
    }
}

/// What a use of a name does with the value that the name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// `x = …`
    Write,
    /// `x += …`
    Update,
    /// Nothing: the name is not an expression.
    Mention,
}

/// The access of each name that is an expression of the body.
fn accesses_in(program: &Program, id: BodyId) -> FxHashMap<(TextRange, Definition), Access> {
    let (db, source_map) = (&program.body(id).db, program.source_map(id));
    let name = |expr| {
        Some((
            source_map.focus(expr),
            db.definition(id, db.referent(expr)?)?,
        ))
    };
    let mut accesses = FxHashMap::default();
    // A place is allocated before its assignment, which then replaces its entry.
    for (expr, node) in db.exprs.iter() {
        let (named, access) = match *node {
            Expr::Assign { place, op, .. } => (
                db.places(place),
                op.map_or(Access::Write, |_| Access::Update),
            ),
            _ => (vec![expr], Access::Read),
        };
        accesses.extend(
            named
                .into_iter()
                .filter_map(name)
                .map(|name| (name, access)),
        );
    }
    accesses
}

/// The variables that the parameters of a body and of its closures bind.
fn params(body: &Body, id: BodyId) -> Vec<Definition> {
    let mut pats = body.params.to_vec();
    for expr in body.db.exprs.values() {
        if let Expr::Closure(closure) = expr {
            pats.extend(closure.params.iter().map(|&(pat, _)| pat));
        }
    }
    bound_by(pats, body, id)
}

/// The variables that some patterns bind, in no order, and once for each alternative that does.
pub(super) fn bound_by(mut pats: Vec<PatIdx>, body: &Body, id: BodyId) -> Vec<Definition> {
    let mut variables = Vec::new();
    while let Some(pat) = pats.pop() {
        match &body.db[pat] {
            Pat::Bind(variable) => variables.push(variable.definition(id)),
            other => other.walk_children(|child| pats.push(child)),
        }
    }
    variables
}
