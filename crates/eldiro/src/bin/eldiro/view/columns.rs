//! Sets titled blocks of lines side by side.

use super::{Line, Paint};

const GAP: usize = 2;

pub(crate) struct Panel {
    pub(crate) title: &'static str,
    pub(crate) lines: Vec<Line>,
}

/// Puts as many panels beside each other as fit, in order. With no width, each has its own rows.
pub(crate) fn columns(panels: Vec<Panel>, width: Option<usize>) -> Vec<Line> {
    let mut bands: Vec<Vec<Vec<Line>>> = Vec::new();
    let mut used = 0;
    for panel in panels {
        let column = panel.with_heading(width.unwrap_or(80));
        used += GAP + column_width(&column);
        match bands.last_mut() {
            Some(band) if width.is_some_and(|width| used <= width) => band.push(column),
            _ => {
                used = column_width(&column);
                bands.push(vec![column]);
            }
        }
    }
    bands.into_iter().flat_map(side_by_side).collect()
}

impl Panel {
    fn with_heading(mut self, max_width: usize) -> Vec<Line> {
        let width = column_width(&self.lines).min(max_width);
        let rule = "─".repeat(width.saturating_sub(self.title.len() + 1).max(2));
        let heading = Line::new(Paint::Heading, self.title).with(Paint::Faint, format!(" {rule}"));
        self.lines.insert(0, heading);
        self.lines
    }
}

fn side_by_side(band: Vec<Vec<Line>>) -> Vec<Line> {
    let mut rows = vec![Line::default(); band.iter().map(Vec::len).max().unwrap_or(0)];
    let mut left = 0;
    for column in band {
        let width = column_width(&column);
        for (row, line) in rows.iter_mut().zip(column) {
            *row = std::mem::take(row).padded(left).then(line);
        }
        left += width + GAP;
    }
    rows
}

fn column_width(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}
