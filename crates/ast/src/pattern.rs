//! Views of patterns.

use syntax::{SyntaxKind, SyntaxToken};

use crate::view::{child, children, has, name, nth};
use crate::{Literal, Path, Value};

choice! {
    /// A pattern.
    Pattern {
        WildcardPattern, NamePattern, LiteralPattern, RangePattern, ParenPattern, TuplePattern,
        ListPattern, RestPattern, PathPattern, VariantPattern, StructPattern, OrPattern,
    }
}

view! {
    /// `_`
    WildcardPattern
}

view! {
    /// `x`, `mut x` or `None`: whether a lone name binds or is a variant depends on the scope.
    NamePattern
}

impl NamePattern {
    pub fn is_mut(&self) -> bool {
        has(&self.0, SyntaxKind::MutKw)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }
}

view! {
    /// `1`, `-1`, `"a"`, `'a'` or `true`.
    LiteralPattern
}

impl LiteralPattern {
    pub fn literal(&self) -> Option<Literal> {
        child(&self.0)
    }

    /// The value, with its sign.
    pub fn value(&self) -> Option<Value> {
        let literal = self.literal()?;
        if has(&self.0, SyntaxKind::Minus) {
            literal.negated()
        } else {
            literal.value()
        }
    }
}

view! {
    /// `1..=9`
    RangePattern
}

impl RangePattern {
    pub fn start(&self) -> Option<LiteralPattern> {
        nth(&self.0, 0)
    }

    pub fn end(&self) -> Option<LiteralPattern> {
        nth(&self.0, 1)
    }
}

view! {
    /// `(pattern)`
    ParenPattern
}

impl ParenPattern {
    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }
}

view! {
    /// `()`, `(a,)` or `(a, b)`.
    TuplePattern
}

impl TuplePattern {
    pub fn elements(&self) -> impl Iterator<Item = Pattern> + use<> {
        children(&self.0)
    }
}

view! {
    /// `[a, b, ..rest]`
    ListPattern
}

impl ListPattern {
    pub fn elements(&self) -> impl Iterator<Item = Pattern> + use<> {
        children(&self.0)
    }
}

view! {
    /// `..` or `..rest`, at most once among the elements of a list, tuple or variant pattern.
    RestPattern
}

impl RestPattern {
    /// Only a list's rest has a name.
    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }
}

view! {
    /// `Shape::Empty`
    PathPattern
}

impl PathPattern {
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }
}

view! {
    /// `Some(x)`
    VariantPattern
}

impl VariantPattern {
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }

    pub fn elements(&self) -> impl Iterator<Item = Pattern> + use<> {
        children(&self.0)
    }
}

view! {
    /// `Point { x, y: 0, .. }`
    StructPattern
}

impl StructPattern {
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldPattern> + use<> {
        children(&self.0)
    }

    pub fn has_rest(&self) -> bool {
        has(&self.0, SyntaxKind::DotDot)
    }
}

view! {
    /// `name: pattern`, or the shorthand `name` or `mut name`.
    FieldPattern
}

impl FieldPattern {
    pub fn is_shorthand(&self) -> bool {
        !has(&self.0, SyntaxKind::Colon)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0).or_else(|| child::<NamePattern>(&self.0)?.name())
    }

    /// For the shorthand, a [`NamePattern`].
    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }
}

view! {
    /// `a | b | c`
    OrPattern
}

impl OrPattern {
    pub fn alternatives(&self) -> impl Iterator<Item = Pattern> + use<> {
        children(&self.0)
    }
}
