//! The stages that are printed unasked for each input, made small enough to take in at a glance.
//!
//! A tree that is too tall first loses its trivia and then its deepest levels, so that all of the
//! input is still there in outline. Anything else is cut at the bottom.

use views::{Format, Line, Paint, Panel, Selection, Stage, View};

/// The most rows of a stage, on a terminal and in a pipe.
const MAX_ROWS: usize = 48;
const MAX_PIPED_ROWS: usize = 200;
const MAX_PIPED_WIDTH: usize = 160;
/// An outline with fewer levels says too little, so the tree is cut at the bottom instead.
const MIN_DEPTH: usize = 2;

/// `width` is that of the terminal, if there is one.
pub(crate) fn panel(stage: Stage, view: &View, width: Option<usize>) -> Panel {
    let (rows, width) = width.map_or((MAX_PIPED_ROWS, MAX_PIPED_WIDTH), |width| (MAX_ROWS, width));
    let selection = fitting(view, rows);
    let lines: Vec<_> = view.lines(selection, Format::Text).take(rows + 1).collect();
    let is_cut = selection != Selection::default()
        || lines.len() > rows
        || lines.iter().any(|line| line.width() > width);
    let lines = lines
        .into_iter()
        .take(rows)
        .map(|line| line.abridged(width));
    let note = Line::new(Paint::Faint, format!("… `:{}` shows all", stage.name()));
    Panel {
        title: stage.title(),
        lines: lines.chain(is_cut.then_some(note)).collect(),
    }
}

/// The most of a view that has no more than so many rows.
fn fitting(view: &View, rows: usize) -> Selection {
    let fits = |selection: &Selection| view.lines(*selection, Format::Text).nth(rows).is_none();
    let down_to = |depth| Selection {
        depth,
        hides_trivia: true,
        focus: None,
    };
    if !view.is_tree() || fits(&Selection::default()) {
        return Selection::default();
    }
    let depths = (MIN_DEPTH..rows).map(|depth| down_to(Some(depth)));
    depths
        .take_while(fits)
        .last()
        .unwrap_or(down_to(Some(MIN_DEPTH)))
}
