//! What the value of each top-level variable is computed from, so that a reload can tell which
//! constants have been edited.
//!
//! A program is cut into *pieces*: its top-level items and statements, with each method on its own. A
//! piece is known by a hash of its tokens, and has changed if the old program has none like it. A change
//! then spreads to whatever uses the piece, as it does in a build system:
//!
//! ```text
//! let SPEED = 5.0               was 4.0, so this piece has changed, and with it `SPEED`
//! fn reach() { SPEED * 2.0 }    uses `SPEED`
//! let RANGE = reach()           uses `reach`, so `RANGE` takes its new value too
//! let id = next_id()            uses nothing that has changed, and keeps its value
//! ```
//!
//! A variable that keeps its value has not changed for its users, whatever its `let` says now. So a
//! change passes through a constant by itself, and through any other variable only if it is lost.
//!
//! The new program may be another engine's, so the host's declarations are pieces too. Their text has no
//! values, and so a constant of the host's has changed only if the reload finds that it has.

use std::hash::{DefaultHasher, Hash, Hasher};

use hir::{Definition, FunctionId, GlobalId, ImplId, ModuleId, ModuleKind};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, SyntaxNode, TextSize};
use types::{Db, Resolution, Ty};

/// A graph whose nodes are the variables, in the order that they were given, and then the pieces.
pub(super) struct Recipes {
    nodes: Vec<Node>,
    fingerprints: FxHashSet<u64>,
}

struct Node {
    kind: NodeKind,
    users: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum NodeKind {
    Constant,
    State,
    Piece { fingerprint: u64 },
}

/// Which nodes of the new program's recipes have changed.
pub(super) struct Changes<'a> {
    nodes: &'a [Node],
    is_changed: Vec<bool>,
}

struct Builder<'a> {
    db: Db<'a>,
    nodes: Vec<Node>,
    variables: FxHashMap<GlobalId, usize>,
    /// Where each piece of a module starts, and its node, in the order of the text.
    starts: FxHashMap<ModuleId, Vec<(TextSize, usize)>>,
}

impl Recipes {
    /// Each variable comes with whether it is a constant.
    pub(super) fn new(
        db: Db<'_>,
        modules: &[ModuleId],
        variables: impl Iterator<Item = (GlobalId, bool)>,
    ) -> Self {
        let mut builder = Builder {
            db,
            nodes: Vec::new(),
            variables: FxHashMap::default(),
            starts: FxHashMap::default(),
        };
        for (variable, is_constant) in variables {
            let node = builder.add_node(match is_constant {
                true => NodeKind::Constant,
                false => NodeKind::State,
            });
            builder.variables.insert(variable, node);
        }
        modules.iter().for_each(|&it| builder.add_pieces(it));
        for &module in modules {
            builder.add_uses(module);
            builder.add_trait_methods(module);
        }
        builder.add_lets();
        let fingerprints = builder.nodes.iter().filter_map(Node::fingerprint).collect();
        Self {
            nodes: builder.nodes,
            fingerprints,
        }
    }

    pub(super) fn changes_since(&self, old: &Self) -> Changes<'_> {
        let mut changes = Changes {
            nodes: &self.nodes,
            is_changed: vec![false; self.nodes.len()],
        };
        let is_new = |fingerprint| !old.fingerprints.contains(&fingerprint);
        for (index, node) in self.nodes.iter().enumerate() {
            if node.fingerprint().is_some_and(is_new) {
                changes.spread_from(index);
            }
        }
        changes
    }
}

impl Node {
    fn fingerprint(&self) -> Option<u64> {
        match self.kind {
            NodeKind::Piece { fingerprint } => Some(fingerprint),
            NodeKind::Constant | NodeKind::State => None,
        }
    }
}

impl Changes<'_> {
    pub(super) fn includes(&self, variable: usize) -> bool {
        self.is_changed[variable]
    }

    /// Notes that a node has changed, as a variable has that does not keep its value.
    pub(super) fn spread_from(&mut self, node: usize) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.is_changed[node], true) {
                let users = self.nodes[node].users.iter().copied();
                pending.extend(users.filter(|&it| self.nodes[it].kind != NodeKind::State));
            }
        }
    }
}

impl Builder<'_> {
    fn add_node(&mut self, kind: NodeKind) -> usize {
        let users = Vec::new();
        self.nodes.push(Node { kind, users });
        self.nodes.len() - 1
    }

    fn add_pieces(&mut self, module: ModuleId) {
        let mut starts = Vec::new();
        for item in self.db.hir.syntax(module).children() {
            let mut context = DefaultHasher::new();
            self.db.hir.module_path(module).hash(&mut context);
            let mut pieces = vec![item.clone()];
            if matches!(item.kind(), SyntaxKind::ImplDef | SyntaxKind::TraitDef) {
                // Its header is the first piece, and tells its methods from others of the same text.
                let (methods, header): (Vec<_>, Vec<_>) =
                    (item.children()).partition(|it| it.kind() == SyntaxKind::FnDef);
                header.iter().for_each(|it| hash_tokens(it, &mut context));
                let fingerprint = context.finish();
                let node = self.add_node(NodeKind::Piece { fingerprint });
                starts.push((item.text_range().start(), node));
                pieces = methods;
            }
            for piece in pieces {
                let mut hasher = context.clone();
                hash_tokens(&piece, &mut hasher);
                let fingerprint = hasher.finish();
                let node = self.add_node(NodeKind::Piece { fingerprint });
                starts.push((piece.text_range().start(), node));
            }
        }
        self.starts.insert(module, starts);
    }

    /// Joins each piece to what it names, and to the methods that its types choose.
    fn add_uses(&mut self, module: ModuleId) {
        let db = self.db;
        for reference in db.hir.references(module) {
            let user = self.piece_at(module, reference.range.start());
            self.add_use(user, reference.def);
        }
        for body in db.hir.bodies(module) {
            let (types, source_map) = (db.body(body), db.hir.source_map(body));
            for (expr, _) in db.hir.body(body).db.exprs.iter() {
                let named = match types.resolution(expr) {
                    Some(Resolution::Function(it) | Resolution::Constant(it)) => Some(it),
                    _ => None,
                };
                for callee in named.into_iter().chain(types.implicit_calls(expr)) {
                    let user = self.piece_at(module, source_map.expr(expr).start());
                    self.add_use(user, Definition::Function(callee.function));
                }
            }
        }
    }

    /// Generic code and the library call a trait's methods without naming an `impl`. So a method of
    /// one counts as used by the type that it is for, and by the method of the trait.
    fn add_trait_methods(&mut self, module: ModuleId) {
        let db = self.db;
        for (index, block) in db.hir[module].items.impls.iter().enumerate() {
            let Some(trait_id) = block.trait_id() else {
                continue;
            };
            let ty = match *db.impl_self(ImplId::new(module, index)) {
                Ty::Adt(adt, _) => self.node_of(Definition::Adt(adt)),
                _ => None,
            };
            for &method in &block.methods {
                let has_its_name = |it: &&FunctionId| db.hir[**it].name == db.hir[method].name;
                let declared = db.hir[trait_id].methods.iter().find(has_its_name);
                let declared = declared.and_then(|&it| self.node_of(Definition::Function(it)));
                self.add_use(ty, Definition::Function(method));
                self.add_use(declared, Definition::Function(method));
            }
        }
    }

    fn add_lets(&mut self) {
        for (variable, node) in self.variables.clone() {
            if let Some(statement) = self.piece_of(Definition::Global(variable)) {
                self.nodes[statement].users.push(node);
            }
        }
    }

    fn add_use(&mut self, user: Option<usize>, used: Definition) {
        if let (Some(user), Some(used)) = (user, self.node_of(used))
            && self.nodes[used].users.last() != Some(&user)
        {
            self.nodes[used].users.push(user);
        }
    }

    /// What the library defines has none. Nor has a function of the host's, whose code cannot be compared.
    fn node_of(&self, definition: Definition) -> Option<usize> {
        match definition {
            Definition::Function(it) if self.db.hir.kind(it.module) == ModuleKind::Host => None,
            Definition::Global(variable) => self.variables.get(&variable).copied(),
            Definition::Module(_) | Definition::Local(..) | Definition::Label(..) => None,
            _ => self.piece_of(definition),
        }
    }

    fn piece_of(&self, definition: Definition) -> Option<usize> {
        let module = (definition.module()).filter(|it| self.starts.contains_key(it))?;
        self.piece_at(module, self.db.hir.span(definition).range.start())
    }

    fn piece_at(&self, module: ModuleId, offset: TextSize) -> Option<usize> {
        let starts = self.starts.get(&module)?;
        let earlier = &starts[..starts.partition_point(|&(start, _)| start <= offset)];
        earlier.last().map(|&(_, node)| node)
    }
}

/// Comments and layout are left out, so that an edit of those changes nothing.
fn hash_tokens(node: &SyntaxNode, hasher: &mut DefaultHasher) {
    let tokens = node
        .descendants_with_tokens()
        .filter_map(|it| it.into_token());
    for token in tokens.filter(|it| !it.kind().is_trivia()) {
        token.text().hash(hasher);
    }
}
