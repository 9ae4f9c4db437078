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
        /// Whether it starts with `mut`.
        is_mut: bool = has(MutKw),
        /// The name of the variable or the variant.
        name: SyntaxToken = name(),
    }

    /// `1`, `-1`, `"a"`, `'a'` or `true`.
    LiteralPattern {
        /// The literal, without any minus before it.
        literal: Literal = child(),
    }

    /// `1..=9`
    RangePattern {
        /// The least value that matches.
        start: LiteralPattern = nth(0),
        /// The greatest value that matches.
        end: LiteralPattern = nth(1),
    }

    /// `(pattern)`
    ParenPattern {
        /// What the parentheses hold.
        pattern: Pattern = child(),
    }

    /// `()`, `(a,)` or `(a, b)`.
    TuplePattern {
        /// The elements, in order.
        elements: [Pattern] = children(),
    }

    /// `[a, b, ..rest]`
    ListPattern {
        /// The elements in order, any [`RestPattern`] among them.
        elements: [Pattern] = children(),
    }

    /// `..` or `..rest`, at most once among the elements of a list, tuple or variant pattern.
    RestPattern {
        /// Only a list's rest has a name.
        name: SyntaxToken = name(),
    }

    /// `Shape::Empty`
    PathPattern {
        /// The variant.
        path: Path = child(),
    }

    /// `Some(x)`
    VariantPattern {
        /// The variant.
        path: Path = child(),
        /// The patterns of its fields, in order.
        elements: [Pattern] = children(),
    }

    /// `Point { x, y: 0, .. }`
    StructPattern {
        /// The struct or the variant.
        path: Path = child(),
        /// The fields, in written order.
        fields: [FieldPattern] = children(),
        /// Whether a `..` stands for the other fields.
        has_rest: bool = has(DotDot),
    }

    /// `name: pattern`, or the shorthand `name` or `mut name`.
    FieldPattern {
        /// For the shorthand, a [`NamePattern`].
        pattern: Pattern = child(),
    }

    /// `a | b | c`
    OrPattern {
        /// The alternatives, in order.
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
    /// Whether it is written with no colon.
    pub fn is_shorthand(&self) -> bool {
        !has(&self.0, SyntaxKind::Colon)
    }

    /// The field's name, in either form.
    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0).or_else(|| child::<NamePattern>(&self.0)?.name())
    }
}
