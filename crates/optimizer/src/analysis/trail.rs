//! A persistent array: one that can go back to any of its earlier states.
//!
//! A pass that follows control flow needs one state for each branch, and copying it at every
//! branch would be quadratic. Here each change is a node of a tree, a state is a node, and moving
//! between two states undoes and redoes only the changes between them:
//!
//! ```text
//! 0 ── 1: x = 5 ─┬─ 2: y = 1        to go from 2 to 3, undo `y = 1` and redo `y = 2`
//!                └─ 3: y = 2
//! ```
//!
//! Prolog calls such a log of changes a trail. Keeping the branches, so that they can be entered
//! again, is from Baker, *Shallow Binding in Lisp 1.5* (1978).

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Version(u32);

pub(crate) struct Trail<T> {
    cells: Vec<T>,
    /// Version `n` is the state after change `n - 1`, so a parent is less than its children.
    changes: Vec<Change<T>>,
    current: Version,
    redo: Vec<Version>,
}

struct Change<T> {
    parent: Version,
    cell: u32,
    old: T,
    new: T,
}

impl<T: Copy + PartialEq> Trail<T> {
    pub(crate) fn new(cells: Vec<T>) -> Self {
        Self {
            cells,
            changes: Vec::new(),
            current: Version(0),
            redo: Vec::new(),
        }
    }

    /// Adds a cell, which has this value in every earlier state too.
    pub(crate) fn push(&mut self, value: T) {
        self.cells.push(value);
    }

    pub(crate) fn get(&self, cell: usize) -> T {
        self.cells[cell]
    }

    pub(crate) fn set(&mut self, cell: usize, new: T) {
        let old = std::mem::replace(&mut self.cells[cell], new);
        if old != new {
            self.changes.push(Change {
                parent: self.current,
                cell: cell as u32,
                old,
                new,
            });
            self.current = Version(self.changes.len() as u32);
        }
    }

    pub(crate) fn version(&self) -> Version {
        self.current
    }

    pub(crate) fn restore(&mut self, version: Version) {
        self.travel(version, |_| {});
    }

    /// The last state that all of these come from. Reports the cells that have changed since.
    pub(crate) fn common_ancestor(
        &mut self,
        versions: impl IntoIterator<Item = Version>,
        mut changed: impl FnMut(usize),
    ) -> Version {
        let mut versions = versions.into_iter();
        let first = versions.next().unwrap_or(self.current);
        self.restore(first);
        let forks = versions.map(|version| self.travel(version, &mut changed).0);
        Version(forks.fold(first.0, u32::min))
    }

    /// Moves to a state, and returns the one at which undoing turned into redoing.
    fn travel(&mut self, target: Version, mut changed: impl FnMut(usize)) -> Version {
        let (mut from, mut to) = (self.current, target);
        while from != to {
            if from.0 > to.0 {
                let change = &self.changes[from.0 as usize - 1];
                self.cells[change.cell as usize] = change.old;
                changed(change.cell as usize);
                from = change.parent;
            } else {
                self.redo.push(to);
                to = self.changes[to.0 as usize - 1].parent;
            }
        }
        while let Some(version) = self.redo.pop() {
            let change = &self.changes[version.0 as usize - 1];
            self.cells[change.cell as usize] = change.new;
            changed(change.cell as usize);
        }
        self.current = target;
        from
    }
}
