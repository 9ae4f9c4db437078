//! Events to a green tree. Trivia goes into the node of the token before it.

use syntax::{GreenNode, SyntaxKind, TextRange, TextSize};

use crate::pool::{Id, Pool};

/// One step of building the tree.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    /// Opens a node. In `a + b` the parser learns of the `InfixExpr` only after it has finished
    /// `a`, so a node may name a parent whose `Start` lies this many events ahead.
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
            match events[index] {
                Event::Start { .. } => {
                    cancellation::check();
                    self.start(events, index);
                }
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
