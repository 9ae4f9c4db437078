//! Builds the green tree from the grammar's events.
//!
//! The grammar does not build nodes. It emits a flat list of [`Event`]s, as rust-analyzer's does,
//! and so needs to know nothing of trivia or of how a tree is stored.
//!
//! ```text
//! text    events                              tree
//! a + 1   0 Start VariableRef, parent at 3    InfixExpr
//!         1 Token Ident                         VariableRef
//!         2 Finish                                Ident "a"
//!         3 Start InfixExpr                       Whitespace " "
//!         4 Token Plus                          Plus "+"
//!         5 Start Literal                       Whitespace " "
//!         6 Token Number                        Literal
//!         7 Finish                                Number "1"
//!         8 Finish
//! ```
//!
//! Event 3 comes too late, because the parser learns of the `InfixExpr` only when it sees the `+`.
//! Inserting it at the front would shift every event. Instead, event 0 points ahead to it as its
//! *forward parent*, and the sink opens the two in the right order.
//!
//! After each token, the sink adds the trivia that follows it in the text.

use syntax::{GreenNode, SyntaxKind, TextRange, TextSize};

use crate::pool::{Id, Pool};

/// One step of building the tree.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    /// Opens a node. `forward_parent` is the distance to the `Start` of a node that must be opened
    /// before this one, or zero if there is none.
    Start {
        kind: SyntaxKind,
        forward_parent: u32,
    },
    /// Takes the text up to `end` as one token.
    Token {
        kind: SyntaxKind,
        end: TextSize,
    },
    Finish,
    /// A `Start` whose kind is not known yet, or which has been used as a forward parent.
    Placeholder,
}

pub(crate) struct Sink<'a> {
    text: &'a str,
    trivia: &'a [(SyntaxKind, TextRange)],
    offset: TextSize,
    /// The children so far of all open nodes.
    children: Vec<Id>,
    /// The kind of each open node, and where its children begin.
    open: Vec<(SyntaxKind, usize)>,
    pool: Pool,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(text: &'a str, trivia: &'a [(SyntaxKind, TextRange)]) -> Self {
        let mut sink = Self {
            text,
            trivia,
            offset: TextSize::new(0),
            children: Vec::new(),
            open: Vec::new(),
            pool: Pool::new(text.len()),
        };
        sink.take_trivia();
        sink
    }

    /// Empties `events`, in which every node that starts must finish.
    pub(crate) fn drain(&mut self, events: &mut Vec<Event>) {
        for index in 0..events.len() {
            cancellation::check_at_intervals(index);
            match events[index] {
                Event::Start { .. } => self.start(events, index),
                Event::Token { kind, end } => {
                    self.token(kind, end);
                    self.take_trivia();
                }
                Event::Finish => self.finish(),
                Event::Placeholder => {}
            }
        }
        events.clear();
    }

    pub(crate) fn into_root(self) -> GreenNode {
        self.pool.root(&self.children)
    }

    /// Opens the node at `index` and its chain of forward parents, the outermost first. Each event
    /// is erased as it is used, which also ends the loop after a distance of zero.
    fn start(&mut self, events: &mut [Event], mut index: usize) {
        let outermost = self.open.len();
        while let Event::Start {
            kind,
            forward_parent,
        } = events[index]
        {
            events[index] = Event::Placeholder;
            self.open.push((kind, self.children.len()));
            index += forward_parent as usize;
        }
        self.open[outermost..].reverse();
    }

    fn finish(&mut self) {
        let (kind, first_child) = self.open.pop().expect("a marker starts what it finishes");
        let node = self.pool.node(kind, &self.children[first_child..]);
        self.children.truncate(first_child);
        self.children.push(node);
    }

    fn token(&mut self, kind: SyntaxKind, end: TextSize) {
        // The end of an unclosed f-string is an empty token, which the tree does without.
        if end > self.offset {
            let text = &self.text[TextRange::new(self.offset, end)];
            self.offset = end;
            self.children.push(self.pool.token(kind, text));
        }
    }

    fn take_trivia(&mut self) {
        while let [(kind, range), rest @ ..] = self.trivia
            && range.start() == self.offset
        {
            self.token(*kind, range.end());
            self.trivia = rest;
        }
    }
}
