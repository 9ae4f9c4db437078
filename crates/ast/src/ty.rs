//! Views of types, as they are written.

use crate::{Path, ReturnType};

choice! {
    /// A written type.
    Type { PathType, ParenType, TupleType, FnType, DynType, InferType }
}

views! {
    /// `Int`, `Self`, `shapes::Circle` or `Map<K, V>`.
    PathType {
        path: Path = child(),
        args: [Type] = list(TypeArgList),
    }

    /// `(Type)`
    ParenType {
        ty: Type = child(),
    }

    /// `()`, `(A,)` or `(A, B)`.
    TupleType {
        elements: [Type] = children(),
    }

    /// `fn(A, B) -> C`
    FnType {
        params: [Type] = children(),
        return_type: ReturnType = child(),
    }

    /// `dyn Trait`
    DynType {
        path: Path = child(),
    }

    /// `_`
    InferType {}
}
