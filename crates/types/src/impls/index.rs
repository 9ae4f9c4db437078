//! Finding the few `impl`s that may be for a type, however many there are.
//!
//! The index is a discrimination tree, as theorem provers use (McCune, "Experiments with
//! Discrimination-Tree Indexing and Path Indexing for Term Retrieval", 1992). A type is read as the
//! row of its constructors from left to right, with `*` for a type parameter, and rows that start
//! alike share a path:
//!
//! ```text
//! impl Size for List<Int>           Size ─ List ─┬─ Int
//! impl<T> Size for List<(T, Bool)>               └─ pair ─ * ─ Bool
//! ```
//!
//! A search for `List<(Float, Bool)>` follows its own row, and may leave a whole argument out
//! wherever it meets a `*`. The tree does not know that two `*` can be the same parameter, so what
//! it finds still has to be [fitted](Db::fit).

use cancellation::recurse;
use hir::{AdtId, BuiltinType, Checkpoint, Definition, FunctionId, ImplId, ModuleId, TraitId};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;

use super::wide::is_wide;
use crate::{Db, Ty};

#[derive(Default)]
pub(crate) struct ImplIndex {
    roots: FxHashMap<Key, NodeId>,
    nodes: Vec<Node>,
    /// The node and the module of every entry, oldest first.
    journal: Vec<(NodeId, ModuleId)>,
    /// The `impl`s that a later input has defined again, each with that input. No search finds them.
    replaced: FxHashMap<ImplId, ModuleId>,
}

/// What an `impl` is looked up by, besides its type.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Trait(TraitId),
    /// The `impl`s of this operator whose right operand is not `Self`.
    Mixed(TraitId),
    Method(SmolStr),
    /// Every `impl`.
    All,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Entry {
    pub(crate) id: ImplId,
    /// Under a method's name: the method of a bare `impl`, or its declaration in the trait.
    pub(crate) method: Option<FunctionId>,
}

pub(crate) type Entries = SmallVec<[Entry; 2]>;

type NodeId = usize;

#[derive(Default)]
struct Node {
    children: FxHashMap<Head, NodeId>,
    /// The `impl`s whose row ends here.
    entries: SmallVec<[Entry; 1]>,
}

/// The outermost constructor of a type. Those that have arguments know how many.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Head {
    Builtin(BuiltinType),
    Adt(AdtId, usize),
    Tuple(usize),
    Fn(usize),
    Dyn(TraitId, usize),
    /// The `*`.
    Any,
}

impl ImplIndex {
    /// The keys to [insert](Self::insert) an `impl` under.
    pub(crate) fn entries_of(db: Db<'_>, id: ImplId) -> Vec<(Key, Entry)> {
        if *db.impl_self(id) == Ty::Error {
            return Vec::new();
        }
        let block = &db.hir[id];
        let methods: &[FunctionId] = match block.trait_id() {
            Some(of_trait) if is_wide(db.hir, of_trait) => &[],
            Some(of_trait) => &db.hir[of_trait].methods,
            None => &block.methods,
        };
        let mixed = db
            .impl_trait(id)
            .filter(|it| db.lang().is_arithmetic(it.id) && it.args[0] != *db.impl_self(id));
        // Asking for the headers would lower every one in a file of the library.
        let name = |method| db.hir.name(Definition::Function(method)).into();
        let keys = methods
            .iter()
            .map(|&method| (Key::Method(name(method)), Some(method)))
            .chain(block.trait_id().map(|it| (Key::Trait(it), None)))
            .chain(mixed.map(|it| (Key::Mixed(it.id), None)))
            .chain([(Key::All, None)]);
        keys.map(|(key, method)| (key, Entry { id, method }))
            .collect()
    }

    /// Adds the entries of an `impl` for `ty`.
    pub(crate) fn insert(&mut self, ty: &Ty, entries: Vec<(Key, Entry)>) {
        for (key, entry) in entries {
            let unused = self.nodes.len();
            let root = *self.roots.entry(key).or_insert(unused);
            let end = self.add_path(root, ty);
            self.nodes[end].entries.push(entry);
            self.journal.push((end, entry.id.module));
        }
    }

    /// Returns the node at which the row of `ty` ends.
    fn add_path(&mut self, root: NodeId, ty: &Ty) -> NodeId {
        let mut node = self.allocated(root);
        let mut rest: SmallVec<[&Ty; 8]> = smallvec![ty];
        while let Some(ty) = rest.pop() {
            let (head, unused) = (Head::of(ty).unwrap_or(Head::Any), self.nodes.len());
            let child = *self.nodes[node].children.entry(head).or_insert(unused);
            node = self.allocated(child);
            rest.extend(ty.args().iter().rev());
        }
        node
    }

    /// Makes the node, if it is the first that does not exist.
    fn allocated(&mut self, node: NodeId) -> NodeId {
        if node == self.nodes.len() {
            self.nodes.push(Node::default());
        }
        node
    }

    /// Hides an `impl` for as long as the module that replaces it stays.
    pub(crate) fn replace(&mut self, old: ImplId, by: ModuleId) {
        self.replaced.insert(old, by);
    }

    /// Drops the `impl`s since the checkpoint, and says whether there were any. Their paths stay,
    /// and lead to nothing.
    pub(crate) fn rollback(&mut self, checkpoint: Checkpoint) -> bool {
        let len = self.journal.len();
        while let Some((node, _)) = self
            .journal
            .pop_if(|(_, module)| !checkpoint.keeps(*module))
        {
            self.nodes[node].entries.pop();
        }
        self.replaced.retain(|_, by| checkpoint.keeps(*by));
        self.journal.len() < len
    }

    /// The entries that may be for `ty`, by the ids of their `impl`s. A variable or an error in
    /// `ty` may be any type, but a type parameter is only itself.
    pub(crate) fn get(&self, ty: &Ty, key: &Key) -> Entries {
        let mut ends = Nodes::new();
        if let Some(&root) = self.roots.get(key) {
            self.follow(root, ty, &mut ends);
        }
        let entries = ends.iter().flat_map(|&end| &self.nodes[end].entries);
        let entries = entries.filter(|entry| !self.replaced.contains_key(&entry.id));
        let mut entries: Entries = entries.copied().collect();
        entries.sort_by_key(|entry| entry.id);
        entries
    }

    /// Adds to `ends` each node that reading `ty` leads to.
    fn follow(&self, node: NodeId, ty: &Ty, ends: &mut Nodes) {
        let Some(head) = Head::of(ty) else {
            return self.skip_one_type(node, ends);
        };
        let children = &self.nodes[node].children;
        ends.extend(children.get(&Head::Any).copied());
        let Some(&child) = children.get(&head).filter(|_| head != Head::Any) else {
            return;
        };
        let mut reached: Nodes = smallvec![child];
        for arg in ty.args() {
            for node in std::mem::take(&mut reached) {
                recurse(|| self.follow(node, arg, &mut reached));
            }
        }
        ends.extend(reached);
    }

    /// Adds to `ends` each node that reading any one type leads to.
    fn skip_one_type(&self, node: NodeId, ends: &mut Nodes) {
        let mut pending = vec![(node, 1)];
        while let Some((node, types_left)) = pending.pop() {
            if types_left == 0 {
                ends.push(node);
                continue;
            }
            for (head, &child) in &self.nodes[node].children {
                pending.push((child, types_left - 1 + head.arity()));
            }
        }
    }
}

type Nodes = SmallVec<[NodeId; 4]>;

impl Head {
    /// `None` if the type may be anything.
    pub(crate) fn of(ty: &Ty) -> Option<Head> {
        Some(match ty {
            Ty::Tuple(items) => Head::Tuple(items.len()),
            Ty::Fn(args) => Head::Fn(args.len()),
            Ty::Adt(adt, args) => Head::Adt(*adt, args.len()),
            Ty::Dyn(id, args) => Head::Dyn(*id, args.len()),
            Ty::Param(_) => Head::Any,
            Ty::Error | Ty::Var(_) => return None,
            _ => Head::Builtin(ty.as_builtin()?),
        })
    }

    fn arity(self) -> usize {
        match self {
            Head::Builtin(ty) => ty.arity(),
            Head::Adt(_, arity) | Head::Dyn(_, arity) | Head::Tuple(arity) | Head::Fn(arity) => {
                arity
            }
            Head::Any => 0,
        }
    }
}
