//! Views of patterns.

use syntax::{SyntaxKind, SyntaxToken};

use crate::view::{child, has, name};
use crate::{Literal, Path, Value};

choice! {
    /// A pattern.
    Pattern {
        WildcardPattern, NamePattern, LiteralPattern, RangePattern, ParenPattern, TuplePattern,
        ListPattern, RestPattern, PathPattern, VariantPattern, StructPattern, OrPattern,
    }
}

views! {
    /// `_`
    WildcardPattern {}

    /// `x`, `mut x` or `None`: whether a lone name binds or is a variant depends on the scope.
    NamePattern {
        is_mut: bool = has(MutKw),
        name: SyntaxToken = name(),
    }

    /// `1`, `-1`, `"a"`, `'a'` or `true`.
    LiteralPattern {
        literal: Literal = child(),
    }

    /// `1..=9`
    RangePattern {
        start: LiteralPattern = nth(0),
        end: LiteralPattern = nth(1),
    }

    /// `(pattern)`
    ParenPattern {
        pattern: Pattern = child(),
    }

    /// `()`, `(a,)` or `(a, b)`.
    TuplePattern {
        elements: [Pattern] = children(),
    }

    /// `[a, b, ..rest]`
    ListPattern {
        elements: [Pattern] = children(),
    }

    /// `..` or `..rest`, at most once among the elements of a list, tuple or variant pattern.
    RestPattern {
        /// Only a list's rest has a name.
        name: SyntaxToken = name(),
    }

    /// `Shape::Empty`
    PathPattern {
        path: Path = child(),
    }

    /// `Some(x)`
    VariantPattern {
        path: Path = child(),
        elements: [Pattern] = children(),
    }

    /// `Point { x, y: 0, .. }`
    StructPattern {
        path: Path = child(),
        fields: [FieldPattern] = children(),
        has_rest: bool = has(DotDot),
    }

    /// `name: pattern`, or the shorthand `name` or `mut name`.
    FieldPattern {
        /// For the shorthand, a [`NamePattern`].
        pattern: Pattern = child(),
    }

    /// `a | b | c`
    OrPattern {
        alternatives: [Pattern] = children(),
    }
}

impl LiteralPattern {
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

impl FieldPattern {
    pub fn is_shorthand(&self) -> bool {
        !has(&self.0, SyntaxKind::Colon)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0).or_else(|| child::<NamePattern>(&self.0)?.name())
    }
}
