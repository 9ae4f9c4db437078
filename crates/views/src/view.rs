//! What a stage made, and the forms in which it can be printed.

use std::io;

use diagnostics::FileId;
use engine::{Detail, FlowGraph};
use observation::Row;
use syntax::SyntaxNode;
use syntax::outline::Outline;

use crate::export::{write_dot, write_json};
use crate::flow_graph::{write_flow_dot, write_flow_json};
use crate::rows::{Layout, RowWriter};
use crate::{Line, Selection, tokens, tree};

/// What one stage made of a text. It owns its data, so it outlives a discarded input.
pub enum View {
    Tokens(String),
    Cst(SyntaxNode),
    Outline(Outline),
    /// Rows about a file, of which a focus has yet to pick some.
    Table(Vec<Row>, FileId),
    /// Rows of code, which hold only what was in focus when they were made.
    Listing(Vec<Row>, FileId),
    Graphs(Vec<FlowGraph>, FileId),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Text,
    /// For Graphviz.
    Dot,
    Json,
}

/// What to show, and in which form.
#[derive(Debug, Clone, Copy, Default)]
pub struct Request {
    pub selection: Selection,
    pub format: Format,
    /// Its own focus gives way to that of the selection.
    pub detail: Detail,
}

impl Request {
    pub(crate) fn focused_detail(self) -> Detail {
        Detail {
            focus: self.selection.focus,
            ..self.detail
        }
    }
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Text, Self::Dot, Self::Json];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Dot => "dot",
            Self::Json => "json",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The error is a message for the user.
    pub fn require_drawable(self, is_drawable: bool) -> Result<(), String> {
        let message = "this cannot be drawn; `cst`, `ast`, `hir` and `typed` are trees, and `cfg` and `heap` graphs";
        match self == Self::Dot && !is_drawable {
            true => Err(message.to_owned()),
            false => Ok(()),
        }
    }
}

impl View {
    pub fn is_tree(&self) -> bool {
        matches!(self, Self::Cst(_) | Self::Outline(_))
    }

    pub fn lines(
        &self,
        selection: Selection,
        format: Format,
    ) -> Box<dyn Iterator<Item = Line> + '_> {
        let export = |tree: Outline| match format {
            Format::Dot => written(|out| write_dot(out, &tree)),
            _ => written(|out| write_json(out, &tree)),
        };
        let listed = |layout, selection, file| RowWriter::new(layout, format, selection, file);
        match (self, format) {
            (Self::Tokens(text), Format::Text) => Box::new(tokens::lines(text, selection)),
            (Self::Tokens(text), _) => Box::new(tokens::json(text, selection)),
            (Self::Cst(root), Format::Text) => Box::new(tree::cst_lines(root, selection)),
            (Self::Cst(root), _) => export(tree::cst_outline(root, selection)),
            (Self::Outline(outline), Format::Text) if selection == Selection::default() => {
                Box::new(tree::outline_lines(outline))
            }
            (Self::Outline(outline), Format::Text) => {
                let pruned = tree::prune(outline, selection);
                Box::new(Vec::from_iter(tree::outline_lines(&pruned)).into_iter())
            }
            (Self::Outline(outline), _) => export(tree::prune(outline, selection)),
            (Self::Table(rows, file), _) => {
                Box::new(listed(Layout::Table, selection, *file).all(rows.iter().cloned()))
            }
            (Self::Listing(rows, file), _) => {
                let selection = Selection {
                    focus: None,
                    ..selection
                };
                Box::new(listed(Layout::Listing, selection, *file).all(rows.iter().cloned()))
            }
            (Self::Graphs(graphs, _), Format::Dot) => written(|out| write_flow_dot(out, graphs)),
            (Self::Graphs(graphs, file), _) => written(|out| write_flow_json(out, graphs, *file)),
        }
    }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Box<dyn Iterator<Item = Line>> {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("a vector takes all that is written");
    let text = String::from_utf8_lossy(&bytes);
    Box::new(Vec::from_iter(text.lines().map(|line| Line::plain(line.to_owned()))).into_iter())
}
