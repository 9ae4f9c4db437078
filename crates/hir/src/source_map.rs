//! Where in the text each node of a [`Database`](crate::Database) came from.
//!
//! Positions are kept apart from the nodes, so that typing a blank line changes only this map and
//! the types of the body can be reused. A later stage reports an error at a node's index, and the
//! map turns that into a range at the very end.

use la_arena::ArenaMap;
use text_size::{TextRange, TextSize};

use crate::{Definition, ExprIdx, LabelIdx, LocalIdx, PatIdx, TypeRefIdx};

/// The range of every node of one database, without trailing trivia. A generated node has the range
/// of the syntax that it stands for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceMap {
    pub(crate) exprs: ArenaMap<ExprIdx, TextRange>,
    pub(crate) focus: ArenaMap<ExprIdx, TextRange>,
    pub(crate) pats: ArenaMap<PatIdx, TextRange>,
    pub(crate) locals: ArenaMap<LocalIdx, TextRange>,
    pub(crate) labels: ArenaMap<LabelIdx, TextRange>,
    pub(crate) type_refs: ArenaMap<TypeRefIdx, TextRange>,
    pub(crate) references: Vec<Reference>,
}

/// One use of a name. A shorthand field is two: of the field and of the variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference {
    pub range: TextRange,
    pub def: Definition,
}

impl SourceMap {
    pub fn expr(&self, expr: ExprIdx) -> TextRange {
        self.exprs[expr]
    }

    /// The expression's operator, or the name of its field, method or last path segment; failing
    /// those, all of it.
    pub fn focus(&self, expr: ExprIdx) -> TextRange {
        self.focus.get(expr).copied().unwrap_or(self.exprs[expr])
    }

    pub fn pat(&self, pat: PatIdx) -> TextRange {
        self.pats[pat]
    }

    /// The variable's name where it is bound.
    pub fn local(&self, local: LocalIdx) -> TextRange {
        self.locals[local]
    }

    pub fn type_ref(&self, type_ref: TypeRefIdx) -> TextRange {
        self.type_refs[type_ref]
    }

    /// Every use of a name that can be resolved without types.
    pub fn references(&self) -> &[Reference] {
        &self.references
    }

    /// The map of the same code, with each offset where `shift` sends it.
    pub(crate) fn moved(&self, shift: impl Fn(TextSize) -> TextSize) -> Self {
        let mut moved = self.clone();
        let Self {
            exprs,
            focus,
            pats,
            locals,
            labels,
            type_refs,
            references,
        } = &mut moved;
        (exprs.values_mut().chain(focus.values_mut()))
            .chain(pats.values_mut().chain(locals.values_mut()))
            .chain(labels.values_mut().chain(type_refs.values_mut()))
            .chain(references.iter_mut().map(|it| &mut it.range))
            .for_each(|range| *range = TextRange::new(shift(range.start()), shift(range.end())));
        moved
    }
}
