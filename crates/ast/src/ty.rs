//! Views of types, as they are written.

use syntax::SyntaxKind;

use crate::view::{child, children, list};
use crate::{Path, ReturnType};

choice! {
    /// A written type.
    Type { PathType, ParenType, TupleType, FnType, DynType, InferType }
}

view! {
    /// `Int`, `Self`, `shapes::Circle` or `Map<K, V>`.
    PathType
}

impl PathType {
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }

    pub fn args(&self) -> impl Iterator<Item = Type> + use<> {
        list(&self.0, SyntaxKind::TypeArgList)
    }
}

view! {
    /// `(Type)`
    ParenType
}

impl ParenType {
    pub fn ty(&self) -> Option<Type> {
        child(&self.0)
    }
}

view! {
    /// `()`, `(A,)` or `(A, B)`.
    TupleType
}

impl TupleType {
    pub fn elements(&self) -> impl Iterator<Item = Type> + use<> {
        children(&self.0)
    }
}

view! {
    /// `fn(A, B) -> C`
    FnType
}

impl FnType {
    pub fn params(&self) -> impl Iterator<Item = Type> + use<> {
        children(&self.0)
    }

    pub fn return_type(&self) -> Option<ReturnType> {
        child(&self.0)
    }
}

view! {
    /// `dyn Trait`
    DynType
}

impl DynType {
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }
}

view! {
    /// `_`
    InferType
}
