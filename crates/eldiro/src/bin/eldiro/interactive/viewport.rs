//! Scrolls an input that is taller than the screen.
//!
//! Rustyline prints the whole input, and then moves the cursor up from its end. A cursor cannot
//! leave the screen, so it stops in the top row, on whatever text is there. We therefore print just
//! one screen of the input, and one that puts the cursor's own row there. With three rows:
//!
//! ```text
//!   → f(
//!   …     1,█     ┐ printed; the cursor is sent up four rows,
//!   …     2,      │ and stops after two
//!   …     3,      ┘
//!   …     4,
//!   … )
//! ```

use views::Line;

pub(super) const TAB_STOP: u8 = 8;

#[derive(Clone, Copy)]
pub(super) struct Viewport {
    columns: usize,
    rows: usize,
}

/// The part of an input that is on the screen.
pub(super) struct Visible {
    pub(super) text: Line,
    pub(super) has_first_row: bool,
}

impl Viewport {
    /// The terminal as it is now, because it can be resized.
    pub(super) fn measure() -> Self {
        let size = terminal_size::terminal_size().map(|(width, height)| (width.0, height.0));
        let (columns, rows) = size.unwrap_or((80, 24));
        Self {
            columns: columns.into(),
            rows: rows.into(),
        }
    }

    pub(super) fn columns(self) -> usize {
        self.columns
    }

    /// `cursor` counts characters.
    pub(super) fn scroll(self, input: &Line, prompt_width: usize, cursor: usize) -> Visible {
        let chars = input.pieces();
        let chars = chars.flat_map(|(paint, text)| text.chars().map(move |c| (paint, c)));
        let chars = Vec::from_iter(chars);
        let (starts, last_column) = self.wrap(chars.iter().map(|it| it.1), prompt_width);

        // After a last row that is full, rustyline starts an empty one.
        let rows = (self.rows - usize::from(last_column == self.columns)).max(1);
        let cursor_row = starts.partition_point(|&start| start <= cursor) - 1;
        let first = cursor_row.min(starts.len().saturating_sub(rows));
        let end = match starts.get(first + rows) {
            Some(&next) if chars[next - 1].1 == '\n' => next - 1,
            Some(&next) => next,
            None => chars.len(),
        };

        let mut text = Line::default();
        for run in chars[starts[first]..end].chunk_by(|a, b| a.0 == b.0) {
            text.push(run[0].0, String::from_iter(run.iter().map(|it| it.1)));
        }
        Visible {
            text,
            has_first_row: first == 0,
        }
    }

    /// The index of the first character of each row, and the column in which the last row ends.
    fn wrap(self, chars: impl Iterator<Item = char>, prompt_width: usize) -> (Vec<usize>, usize) {
        let (mut starts, mut column) = (vec![0], prompt_width);
        for (index, c) in chars.enumerate() {
            let width = match c {
                '\n' => {
                    starts.push(index + 1);
                    column = 0;
                    continue;
                }
                '\t' => usize::from(TAB_STOP) - column % usize::from(TAB_STOP),
                ' '..='~' => 1,
                _ => Line::plain(c.to_string()).width(),
            };
            column += width;
            if column > self.columns {
                starts.push(index);
                column = width;
            }
        }
        (starts, column)
    }
}
