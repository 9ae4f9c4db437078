//! Puts names and types to what the collector reports, which knows only words.

use std::collections::HashMap;

use monomorph::debug_info::Representations;
use runtime::{Collection, Label, Marking, RootKind};

use super::HeapRoot;
use super::object::{Entry, references};
use super::reader::{Reader, Reference, Role};
use crate::Session;

/// So many elements of a marked list are searched for the types of the objects marked after it.
const MAX_SEARCHED: usize = 256;

pub struct CollectionView {
    pub collection: Collection,
    pub marked: Vec<MarkedFrom>,
}

/// The objects that were first found from one root.
pub struct MarkedFrom {
    pub kind: RootKind,
    pub variable: Option<HeapRoot>,
    pub count: usize,
    /// The first few of a variable's, in the order in which they were marked.
    pub first: Vec<Label>,
}

impl Session {
    /// Tells the watcher of every later collection, as it ends.
    pub fn watch_collections(&mut self, watcher: impl FnMut(Collection) + Send + 'static) {
        self.instance.runtime.watch_collections(watcher);
    }

    /// Collects garbage now.
    pub fn collect(&mut self) -> CollectionView {
        let collection = self.instance.runtime.collect_and_report();
        let variables = self.variables();
        let mut owners = HashMap::new();
        for (index, variable) in variables.iter().enumerate() {
            owners.extend(variable.slots.words.iter().map(|&word| (word, index)));
        }
        let owner = |marking: &Marking| match marking.root {
            RootKind::Global(word) => owners.get(&word).copied(),
            _ => None,
        };

        let mut representations = Representations::default();
        let mut reader = self.reader(&mut representations);
        // To the collector, each word of a variable is a root of its own.
        let groups =
            (collection.markings).chunk_by(|a, b| owner(a).is_some() && owner(a) == owner(b));
        let marked = groups.map(|markings| {
            let root = owner(&markings[0]).map(|index| reader.root(&variables[index]));
            let first = root.as_ref().map(|(_, value)| {
                let words = markings.iter().flat_map(|it| it.first.iter().copied());
                reader.label_marked(references(value), words)
            });
            MarkedFrom {
                kind: markings[0].root,
                variable: root.map(|(root, _)| root),
                count: markings.iter().map(|it| it.objects).sum(),
                first: first.unwrap_or_default(),
            }
        });
        CollectionView {
            marked: marked.collect(),
            collection,
        }
    }
}

impl Reader<'_> {
    /// The marker comes to an object only after one that refers to it, which tells its type.
    fn label_marked<'r>(
        &mut self,
        roots: impl Iterator<Item = &'r Reference>,
        marked: impl Iterator<Item = u64>,
    ) -> Vec<Label> {
        let mut roles: HashMap<_, _> = roots.map(|it| (it.word, it.role.clone())).collect();
        let labels = marked.map(|word| {
            let role = roles.get(&word).cloned().unwrap_or(Role::Unknown);
            let reference = Reference { word, role };
            let (entries, _) = self.entries(&reference, MAX_SEARCHED);
            let inner = entries.iter().flat_map(Entry::references);
            roles.extend(inner.map(|it| (it.word, it.role.clone())));
            self.label(&reference)
        });
        labels.collect()
    }
}
