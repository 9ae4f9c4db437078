//! Finds out whether a variable leads to code of the old program, before anything of it is copied.
//!
//! Many variables may share one graph, so the answer for each object is remembered and no object is
//! searched twice. In a cycle that answer is known only for the whole strongly connected component. The
//! search finds those as it goes (H. N. Gabow, "Path-based depth-first search for strong and biconnected
//! components", 2000). If `a` refers to `b`, `c` and `d`, and `b` back to `a`, and `d` holds a closure:
//!
//! ```text
//! enter a, b       open: [a] [b]
//! b meets a        open: [a b]        one component, so leaving `b` decides nothing
//! enter c          open: [a b] [c]
//! leave c          open: [a b]        `c` is data
//! enter d          open: [a b] [d]    all that is open leads here, and so to code
//! ```
//!
//! # Safety
//!
//! The `unsafe` functions here share the contract of [`Transplant::keep`](super::Transplant::keep).

#![expect(unsafe_op_in_unsafe_fn, reason = "they share the contract above")]

use mir::schema::{Kind, Schema};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Variable;
use super::rows::{Parts, Reference, parts_in_a_row, parts_of, references};
use crate::{FailureKind, List, Obj, Object, Outcome, Root, Runtime, StopFlag, Tracer};

/// What is known of the objects of the old heap.
pub(super) struct Survey {
    /// The addresses of the roots of its closures.
    closures: FxHashSet<usize>,
    marks: FxHashMap<u64, Mark>,
}

#[derive(Clone, Copy)]
enum Mark {
    /// At this position among the open objects.
    Open(usize),
    Data,
    LeadsToCode,
}

/// The search from one variable.
struct Search<'a> {
    old: &'a Runtime,
    flag: &'a StopFlag,
    schema: &'a Schema,
    /// The roots that an opaque value must not hold, if there are any such.
    closures: Option<&'a FxHashSet<usize>>,
    marks: &'a mut FxHashMap<u64, Mark>,
    steps: Vec<Step>,
    /// The objects that have been entered, and whose component is not complete.
    open: Vec<u64>,
    /// Where each component starts among those.
    components: Vec<usize>,
}

enum Step {
    Enter { word: u64, shape: usize },
    Leave { position: usize },
}

impl Survey {
    pub(super) fn new(old: &Runtime) -> Self {
        Self {
            closures: old.heap.roots.borrow().iter().map(Root::address).collect(),
            marks: FxHashMap::default(),
        }
    }

    /// `words` are those of the variable in the old runtime.
    pub(super) unsafe fn leads_to_code(
        &mut self,
        old: &Runtime,
        flag: &StopFlag,
        variable: &Variable<'_>,
        words: &[u64],
    ) -> Outcome<bool> {
        let schema = variable.schema;
        let closures = Some(&self.closures).filter(|it| !variable.is_given && !it.is_empty());
        let may_be_code = |kind: &Kind| match kind {
            Kind::Function { .. } => true,
            Kind::Sealed => closures.is_some(),
            _ => false,
        };
        if !schema.shapes.iter().any(|it| may_be_code(&it.kind)) {
            return Ok(false);
        }
        let mut search = Search {
            old,
            flag,
            schema,
            closures,
            marks: &mut self.marks,
            steps: Vec::new(),
            open: Vec::new(),
            components: Vec::new(),
        };
        search.add_row(words, &parts_in_a_row(schema, &[0]))?;
        let has_found_code = search.run()?;
        search.close_from(0, Mark::LeadsToCode);
        Ok(has_found_code)
    }
}

impl Search<'_> {
    /// It stops at the first code that it finds. If there is none, it leaves nothing open.
    unsafe fn run(&mut self) -> Outcome<bool> {
        while let Some(step) = self.steps.pop() {
            self.flag.poll()?;
            match step {
                Step::Enter { word, shape } => {
                    if self.meets_code(word, shape)? {
                        return Ok(true);
                    }
                }
                Step::Leave { position } => {
                    if self.components.pop_if(|it| *it == position).is_some() {
                        self.close_from(position, Mark::Data);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Whether the word is known at once to lead to code. If it takes a search, this adds the steps.
    unsafe fn meets_code(&mut self, word: u64, shape: usize) -> Outcome<bool> {
        if let Kind::Function { .. } = self.schema.shapes[shape].kind {
            return Ok(true);
        }
        match self.marks.get(&word) {
            Some(Mark::LeadsToCode) => return Ok(true),
            Some(Mark::Data) => {}
            Some(&Mark::Open(position)) => {
                while self.components.pop_if(|start| *start > position).is_some() {}
            }
            None => return self.enter(word, shape),
        }
        Ok(false)
    }

    /// Says whether the object is an opaque value that holds a closure.
    unsafe fn enter(&mut self, word: u64, shape: usize) -> Outcome<bool> {
        let (old, object) = (self.old, Obj::from_word(word));
        let contents = old.object(word);
        if let Object::String(_) | Object::Bytes(_) = contents {
            return Ok(false);
        }
        self.open_object(word)?;
        let parts = parts_of(self.schema, shape, object);
        match contents {
            Object::String(_) | Object::Bytes(_) => {}
            Object::Opaque(_) => return Ok(self.holds_closure(object)),
            Object::Record { slots, .. } => self.add_row(slots, &parts)?,
            Object::List { len, .. } => {
                let list = List::from_word(&old.heap, word);
                (0..len).try_for_each(|at| self.add_row(list.element(&old.heap, at), &parts))?;
            }
            Object::Map { mut entries, .. } => {
                entries.try_for_each(|entry| self.add_row(entry, &parts))?;
            }
        }
        Ok(false)
    }

    fn holds_closure(&self, object: Obj<'_>) -> bool {
        self.closures.is_some_and(|closures| {
            let mut tracer = Tracer::surveying();
            tracer.trace(object);
            tracer.into_roots().any(|root| closures.contains(&root))
        })
    }

    fn add_row(&mut self, row: &[u64], parts: &Parts) -> Outcome<()> {
        self.flag.poll()?;
        for Reference { place, shape } in references(self.schema, row, parts) {
            let word = row[place];
            push(&mut self.steps, Step::Enter { word, shape })?;
        }
        Ok(())
    }

    fn open_object(&mut self, word: u64) -> Outcome<()> {
        let position = self.open.len();
        (self.marks.try_reserve(1)).map_err(|_| FailureKind::OutOfMemory)?;
        self.marks.insert(word, Mark::Open(position));
        push(&mut self.open, word)?;
        push(&mut self.components, position)?;
        push(&mut self.steps, Step::Leave { position })
    }

    fn close_from(&mut self, position: usize, mark: Mark) {
        for word in self.open.drain(position..) {
            self.marks.entry(word).and_modify(|it| *it = mark);
        }
    }
}

fn push<T>(stack: &mut Vec<T>, item: T) -> Outcome<()> {
    stack.try_reserve(1).map_err(|_| FailureKind::OutOfMemory)?;
    stack.push(item);
    Ok(())
}
