//! The numbers by which a client names frames, and whatever has variables.
//!
//! One holds until the program goes on, and is not given out again. So a request that comes late is
//! refused, and never answered about something else.

use std::collections::HashMap;
use std::ops::Range;

use engine::debugger::{ValueId, Variable};

#[derive(Default)]
pub(crate) struct References {
    last: i64,
    /// From a frame's index, so that it has one id however often it is listed.
    frame_ids: HashMap<usize, i64>,
    containers: HashMap<i64, Container>,
}

#[derive(Clone)]
pub(super) enum Container {
    /// With the index of its frame.
    Scope(Scope, usize),
    Children(Children),
}

/// Some of the parts of a value.
#[derive(Clone)]
pub(super) struct Children {
    pub(super) parent: ValueId,
    pub(super) range: Range<usize>,
    pub(super) is_indexed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Locals,
    Returned,
    Globals,
    Registers,
}

impl References {
    /// An empty table for the next stop.
    pub(crate) fn successor(&self) -> Self {
        Self {
            last: self.last,
            ..Self::default()
        }
    }

    pub(super) fn of_frame(&mut self, index: usize) -> i64 {
        *self.frame_ids.entry(index).or_insert_with(|| {
            self.last += 1;
            self.last
        })
    }

    pub(super) fn of_container(&mut self, container: Container) -> i64 {
        self.last += 1;
        self.containers.insert(self.last, container);
        self.last
    }

    pub(super) fn frame(&self, id: i64) -> Result<usize, String> {
        let mut frames = self.frame_ids.iter();
        let index = frames.find_map(|(&index, &it)| (it == id).then_some(index));
        index.ok_or_else(|| format!("there is no frame {id} at this stop"))
    }

    pub(super) fn container(&self, reference: i64) -> Result<Container, String> {
        let container = self.containers.get(&reference).cloned();
        container.ok_or_else(|| format!("there is no reference {reference} at this stop"))
    }
}

impl Container {
    pub(super) fn is_indexed(&self) -> bool {
        matches!(self, Self::Children(children) if children.is_indexed)
    }
}

impl Children {
    pub(super) fn of(variable: &Variable) -> Option<Self> {
        let children = variable.children.as_ref().filter(|it| it.count > 0)?;
        Some(Self {
            parent: children.id,
            range: 0..children.count,
            is_indexed: children.is_indexed,
        })
    }
}
