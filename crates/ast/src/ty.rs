//! Views of types, as they are written.

use crate::{Path, ReturnType};

choice! {
    /// A written type.
    Type { PathType, ParenType, TupleType, FnType, DynType, InferType }
}

views! {
    /// `Int`, `Self`, `shapes::Circle` or `Map<K, V>`.
    PathType {
        /// The name of the type.
        path: Path = child(),
        /// The types between angle brackets.
        args: [Type] = list(TypeArgList),
    }

    /// `<A, B>`, after the name of a type or a trait.
    TypeArgList {
        /// The types, in order.
        types: [Type] = children(),
    }

    /// `(Type)`
    ParenType {
        /// What the parentheses hold.
        ty: Type = child(),
    }

    /// `()`, `(A,)` or `(A, B)`.
    TupleType {
        /// The types of the elements, in order.
        elements: [Type] = children(),
    }

    /// `fn(A, B) -> C`
    FnType {
        /// The types of the parameters, in order.
        params: [Type] = children(),
        /// The `-> Type`, if it is written.
        return_type: ReturnType = child(),
    }

    /// `dyn Trait` or `dyn Trait<A>`.
    DynType {
        /// The trait.
        path: Path = child(),
    }

    /// `_`
    InferType {}
}
