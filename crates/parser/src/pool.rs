//! Makes green tokens and nodes, and shares the small ones that repeat.
//!
//! This is *hash consing*: before a value is built, a table is asked for an equal one. In `x+x+x`,
//! the three `VariableRef` nodes are one allocation. It pays because allocating and freeing is most
//! of the cost of a tree, and most of a program is the same few leaves.
//!
//! Rowan's own builder shares too, but it hashes a node by walking it, which is quadratic on
//! `1+1+…`. Here a node is identified by the ids of its children, so hashing takes constant time.

use std::hash::BuildHasher;

use rowan::{GreenNode, GreenToken, Language, NodeOrToken};
use rustc_hash::FxBuildHasher;
use syntax::{Eldiro, SyntaxKind};

type Element = NodeOrToken<GreenNode, GreenToken>;

/// An index into the pool.
#[derive(Clone, Copy)]
pub(crate) struct Id(u32);

pub(crate) struct Pool {
    elements: Vec<Element>,
    /// A direct-mapped cache: each key has one slot, and replaces what was there. A miss only costs
    /// some sharing. The length is a power of two.
    recent: Vec<Option<(Key, Id)>>,
    /// The tokens of one byte, indexed by that byte. Two tokens in three are that short.
    tiny: [Option<(SyntaxKind, Id)>; 128],
}

/// The identity of a token of up to 16 bytes, or of a node of up to 4 children.
#[derive(Clone, Copy, PartialEq, Hash)]
struct Key {
    kind: SyntaxKind,
    is_node: bool,
    /// The number of bytes or of children that `contents` packs.
    len: u8,
    contents: u128,
}

impl Pool {
    pub(crate) fn new(text_len: usize) -> Self {
        let slots = (text_len / 16).min(4096).next_power_of_two();
        Self {
            elements: Vec::new(),
            recent: vec![None; slots],
            tiny: [None; 128],
        }
    }

    pub(crate) fn token(&mut self, kind: SyntaxKind, text: &str) -> Id {
        let &[byte @ 0..128] = text.as_bytes() else {
            return self.any_token(kind, text);
        };
        match self.tiny[usize::from(byte)] {
            Some((known, id)) if known == kind => id,
            _ => {
                let id = self.any_token(kind, text);
                self.tiny[usize::from(byte)] = Some((kind, id));
                id
            }
        }
    }

    fn any_token(&mut self, kind: SyntaxKind, text: &str) -> Id {
        let key = (text.len() <= 16).then(|| Key {
            kind,
            is_node: false,
            len: text.len() as u8,
            contents: text
                .bytes()
                .fold(0, |packed, byte| packed << 8 | u128::from(byte)),
        });
        self.share(key, |_| {
            GreenToken::new(Eldiro::kind_to_raw(kind), text).into()
        })
    }

    pub(crate) fn node(&mut self, kind: SyntaxKind, children: &[Id]) -> Id {
        let key = (children.len() <= 4).then(|| Key {
            kind,
            is_node: true,
            len: children.len() as u8,
            contents: children
                .iter()
                .fold(0, |packed, id| packed << 32 | u128::from(id.0)),
        });
        self.share(key, |pool| pool.new_node(kind, children).into())
    }

    pub(crate) fn root(self, children: &[Id]) -> GreenNode {
        self.new_node(SyntaxKind::Root, children)
    }

    fn new_node(&self, kind: SyntaxKind, children: &[Id]) -> GreenNode {
        let children = children
            .iter()
            .map(|id| self.elements[id.0 as usize].clone());
        GreenNode::new(Eldiro::kind_to_raw(kind), children)
    }

    #[inline]
    fn share(&mut self, key: Option<Key>, make: impl FnOnce(&Self) -> Element) -> Id {
        let id = Id(self.elements.len() as u32);
        if let Some(key) = key {
            let slot = FxBuildHasher.hash_one(key) as usize & (self.recent.len() - 1);
            match self.recent[slot] {
                Some((known, id)) if known == key => return id,
                _ => self.recent[slot] = Some((key, id)),
            }
        }
        self.elements.push(make(self));
        id
    }
}
