//! A report as a terminal shows it. The `annotate-snippets` crate draws the source and its labels.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::excerpt::excerpt;
use crate::{Diagnostic, FileId, Label, Report};

/// No more diagnostics than this are printed; the rest are counted.
const MAX_SHOWN: usize = 50;
const MAX_LABELS: usize = 12;
/// A message may quote a name or a type of any length.
const MAX_MESSAGE_LEN: usize = 4000;

/// What the reader's terminal can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Style {
    pub color: bool,
    pub width: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            color: false,
            width: 140,
        }
    }
}

impl Report {
    /// The diagnostics with an empty line between them, ending in a line break unless there are
    /// none. When there are too many, warnings give way to errors.
    pub fn render(&self, style: Style) -> String {
        let renderer = match style.color {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        let renderer = renderer.term_width(style.width);

        let errors = self.diagnostics().iter().filter(|it| it.is_error()).count();
        let warnings = self.diagnostics().len() - errors;
        let mut errors_left = errors.min(MAX_SHOWN);
        let mut warnings_left = warnings.min(MAX_SHOWN - errors_left);
        let hidden = [
            (errors - errors_left, "error"),
            (warnings - warnings_left, "warning"),
        ];

        let mut blocks = Vec::new();
        for diagnostic in self.diagnostics() {
            let left = match diagnostic.is_error() {
                true => &mut errors_left,
                false => &mut warnings_left,
            };
            if *left > 0 {
                *left -= 1;
                blocks.push(self.render_one(&renderer, diagnostic) + "\n");
            }
        }
        for (count, noun) in hidden {
            match count {
                0 => {}
                1 => blocks.push(format!("1 more {noun} is not shown\n")),
                _ => blocks.push(format!("{count} more {noun}s are not shown\n")),
            }
        }
        blocks.join("\n")
    }

    fn render_one(&self, renderer: &Renderer, diagnostic: &Diagnostic) -> String {
        let level = match diagnostic.is_error() {
            true => Level::ERROR,
            false => Level::WARNING,
        };
        let title = level.primary_title(shorten(&diagnostic.message));
        let mut group = Group::with_title(title.id(diagnostic.code.to_string()));

        let mut by_file: Vec<(FileId, Vec<&Label>)> = Vec::new();
        for label in diagnostic.labels().take(MAX_LABELS) {
            match by_file.iter_mut().find(|it| it.0 == label.span.file) {
                Some((_, labels)) => labels.push(label),
                None => by_file.push((label.span.file, vec![label])),
            }
        }

        let mut corrections = Vec::new();
        for (file, labels) in by_file {
            let file = self.file(file);
            let ranges = labels.iter().map(|label| file.clamp(label.span.range));
            let excerpt = excerpt(file, ranges.collect());

            // The renderer counts the column in the excerpt, where a long line may have lost its
            // start. So the location that it will print is noted, to be corrected afterwards.
            let start = labels[0].span.range.start();
            let before = excerpt.text[..excerpt.ranges[0].start].rsplit('\n').next();
            let column = before.unwrap_or_default().chars().count() + 1;
            let shown = format!("{}:{}:{column}\n", file.name(), file.position(start).line);
            corrections.push((shown, file.location(start) + "\n"));

            let annotations = labels.iter().zip(excerpt.ranges).map(|(&label, range)| {
                let kind = match std::ptr::eq(label, &diagnostic.primary) {
                    true => AnnotationKind::Primary,
                    false => AnnotationKind::Context,
                };
                let message = (!label.message.is_empty()).then(|| shorten(&label.message));
                kind.span(range).label(message)
            });
            let snippet = Snippet::source(excerpt.text).path(file.name());
            let snippet = snippet.line_start(excerpt.first_line);
            group = group.element(snippet.annotations(annotations));
        }

        let fix = diagnostic.fix.iter().map(|fix| &fix.title);
        let fix = fix.filter(|title| !diagnostic.help.contains(title));
        let notes = diagnostic.notes.iter().map(|note| (Level::NOTE, note));
        let help = diagnostic.help.iter().chain(fix);
        let help = help.map(|help| (Level::HELP, help));
        let footers = notes
            .chain(help)
            .map(|(level, text)| level.message(shorten(text)));

        let text = renderer.render(&[group.elements(footers)]);
        corrections
            .iter()
            .fold(text, |text, (shown, real)| text.replacen(shown, real, 1))
    }
}

fn shorten(message: &str) -> Cow<'_, str> {
    if message.len() <= MAX_MESSAGE_LEN {
        return Cow::Borrowed(message);
    }
    let start = &message[..message.floor_char_boundary(MAX_MESSAGE_LEN / 20)];
    let end = &message[message.ceil_char_boundary(message.len() - MAX_MESSAGE_LEN / 40)..];
    Cow::Owned(format!("{start}…{end}"))
}

#[cfg(test)]
mod tests;
