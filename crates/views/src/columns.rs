//! Sets titled blocks of lines side by side.
//!
//! The layout is greedy. The panels that share rows form a band, and each new panel takes the first
//! of three places where it fits:
//!
//! ```text
//! to the right      under the last      in a new band
//! CST  AST  HIR     CST  AST            CST  AST
//!                   ...  HIR            HIR
//! ```

use crate::{Line, Paint};

const GAP: usize = 2;

pub struct Panel {
    pub title: &'static str,
    pub lines: Vec<Line>,
}

/// Lays the panels out within the width. With no width, they come one under another.
pub fn columns(panels: Vec<Panel>, width: Option<usize>) -> Vec<Line> {
    let mut rows = Vec::new();
    let mut band: Vec<Vec<Line>> = Vec::new();
    for panel in panels {
        let lines = panel.with_heading(width.unwrap_or(80));
        let fits_after = |columns: &[Vec<Line>]| {
            let left: usize = columns.iter().map(|it| column_width(it) + GAP).sum();
            !columns.is_empty() && width.is_some_and(|width| left + column_width(&lines) <= width)
        };
        if fits_after(&band) {
            band.push(lines);
        } else if let Some((last, others)) = band.split_last_mut()
            && fits_after(others)
        {
            last.push(Line::default());
            last.extend(lines);
        } else {
            rows.extend(side_by_side(std::mem::replace(&mut band, vec![lines])));
        }
    }
    rows.extend(side_by_side(band));
    rows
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
        for (row, line) in rows
            .iter_mut()
            .zip(column)
            .filter(|(_, line)| line.width() > 0)
        {
            *row = std::mem::take(row).padded(left).then(line);
        }
        left += width + GAP;
    }
    rows
}

fn column_width(lines: &[Line]) -> usize {
    lines.iter().map(Line::width).max().unwrap_or(0)
}
