//! One entry of a trace or of a listing.

use diagnostics::Span;

/// A step that a pass took, or a line of a listing. It says what to show and not how, so one value
/// becomes text or JSON.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// What sort of row it is, such as `unify`. Other programs go by it.
    pub kind: &'static str,
    /// One line, for people.
    pub text: String,
    /// The code that it is about.
    pub span: Option<Span>,
    /// A row belongs to the nearest one before it with a smaller depth.
    pub depth: usize,
    /// More lines, such as those of a diff.
    pub detail: Vec<String>,
}

impl Row {
    pub fn new(kind: &'static str, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
            span: None,
            depth: 0,
            detail: Vec::new(),
        }
    }

    pub fn with_span(mut self, span: impl Into<Option<Span>>) -> Self {
        self.span = span.into();
        self
    }

    pub fn with_depth(mut self, depth: usize) -> Self {
        self.depth = depth;
        self
    }

    pub fn with_detail(mut self, detail: Vec<String>) -> Self {
        self.detail = detail;
        self
    }
}
