//! Definitions that wait for a later input to settle their types.
//!
//! In a file, `let xs = []` learns its type from the lines below it. At a prompt those have not been
//! typed yet. OCaml's toplevel solves this with weak type variables, which a later phrase may assign.
//! That needs one representation for all values, and our code is specialised to its types.
//!
//! So the `let` runs with the default type, and its statement is remembered here. An input that
//! mentions `xs` is checked and run after a fresh [copy](hir::Program::add_copies) of it:
//!
//! ```text
//! → let xs = []           runs   let xs = []                                  `xs` waits
//! → let f = || xs.len()   runs   let xs = []; let f = || xs.len()             both wait
//! → f()                   runs   let xs = []; let f = || xs.len(); f()        both still wait
//! → xs.push(1)            runs   let xs = []; let f = || xs.len(); xs.push(1) neither waits
//! ```
//!
//! No one can tell the copy from the original as long as three things hold. A definition for which
//! one may not hold stops waiting, and keeps the default type.
//!
//! 1. Its statement has no effects.
//! 2. Its value has not changed. There is no value of a type that nothing has settled, so a list of
//!    that type stays empty whatever is done to it. This is parametricity. A value with other parts,
//!    such as `[[]]`, may change in any input that uses it.
//! 3. Whatever refers to it is copied with it.

mod statement;

use std::collections::{HashMap, HashSet};

use diagnostics::Span;
use engine::Unit;
use hir::{Definition, ModuleId};
use types::Db;

use self::statement::{Statement, can_change, mentions_in, statements};

/// Every definition here is an [original](hir::Program::original), and never a copy.
#[derive(Default)]
pub(crate) struct Waiting(HashMap<Definition, Statement>);

impl Waiting {
    pub(crate) fn contains(&self, db: Db<'_>, def: Definition) -> bool {
        self.0.contains_key(&db.hir.original(def))
    }

    /// The waiting definitions that an input mentions.
    pub(crate) fn mentioned_by(&self, db: Db<'_>, input: ModuleId) -> Vec<Definition> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let bodies = db.hir.bodies(input).into_iter();
        let mentions = bodies.flat_map(|body| mentions_in(db, body));
        mentions.filter(|def| self.0.contains_key(def)).collect()
    }

    /// The statements to copy so that those definitions can be settled, in written order.
    pub(crate) fn statements_for(&mut self, db: Db<'_>, defs: Vec<Definition>) -> Vec<Span> {
        // Each input that shows `xs` defines an `it` that waits with it, and these would pile up.
        let named = self.0.keys().filter(|&&def| db.hir.is_in_outer_scope(def));
        let live = Graph::new(edges(&self.0)).reachable(named.copied());
        self.0.retain(|def, _| live.contains(def));

        let tied = Graph::new(edges(&self.0).flat_map(|(a, b)| [(a, b), (b, a)])).reachable(defs);
        let span = |def: &Definition| {
            let copy = self.0.get(def)?.defines?;
            let range = db.hir.declaration(copy)?.text_range();
            Some(Span::new(copy.module()?.file(), range))
        };
        let mut spans: Vec<_> = tied.iter().filter_map(span).collect();
        spans.sort_by_key(|span| (span.file, span.range.start()));
        spans
    }

    /// Decides what waits after an input, and the copies before it, have run.
    pub(crate) fn update(&mut self, db: Db<'_>, unit: &Unit) {
        // An input that could not be compiled has been taken back.
        if unit.module().index() >= db.hir.module_count() {
            return;
        }
        let inputs = unit.copies().chain([unit.module()]);
        let (mut definitions, mut actions) = (HashMap::new(), Vec::new());
        for statement in inputs.flat_map(|input| statements(db, input)) {
            match statement.defines {
                Some(def) => _ = definitions.insert(db.hir.original(def), statement),
                None => actions.push(statement),
            }
        }
        self.0.retain(|def, _| !definitions.contains_key(def));

        let uses = Graph::new(edges(&definitions));
        let users = Graph::new(edges(&definitions).map(|(user, used)| (used, user)));
        let those = |test: &dyn Fn(&Statement) -> bool| {
            let passing = definitions.iter().filter(|(_, it)| test(it));
            Vec::from_iter(passing.map(|(&def, _)| def))
        };

        // What has been leaked or may have been changed is final, and so is all that it refers to.
        let leaking = users.reachable(those(&|it| it.may_leak));
        let mut fixed = Vec::new();
        for action in &actions {
            if action.may_leak || action.mentions.iter().any(|it| leaking.contains(it)) {
                fixed.extend(&action.mentions);
            }
        }
        let used = uses.reachable(actions.into_iter().flat_map(|it| it.mentions));
        let changeable = those(&|it| it.variable().is_some_and(|it| can_change(db, it)));
        fixed.extend(changeable.into_iter().filter(|it| used.contains(it)));
        let fixed = uses.reachable(fixed);

        let open = those(&|it| it.variable().and_then(|it| db.open_type(it)).is_some());
        let waiting = users.reachable(open.into_iter().filter(|it| !fixed.contains(it)));
        definitions.retain(|def, _| waiting.contains(def));
        self.0.extend(definitions);
    }
}

/// Each definition paired with every one of the others that it mentions.
fn edges(all: &HashMap<Definition, Statement>) -> impl Iterator<Item = (Definition, Definition)> {
    all.iter().flat_map(move |(&user, statement)| {
        let used = statement.mentions.iter().filter(|it| all.contains_key(it));
        used.map(move |&used| (user, used))
    })
}

struct Graph(HashMap<Definition, Vec<Definition>>);

impl Graph {
    fn new(edges: impl Iterator<Item = (Definition, Definition)>) -> Self {
        let mut graph = Self(HashMap::new());
        for (from, to) in edges {
            graph.0.entry(from).or_default().push(to);
        }
        graph
    }

    fn reachable(&self, starts: impl IntoIterator<Item = Definition>) -> HashSet<Definition> {
        let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(starts));
        while let Some(def) = pending.pop() {
            if found.insert(def) {
                pending.extend(self.0.get(&def).into_iter().flatten());
            }
        }
        found
    }
}
