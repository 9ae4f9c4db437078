//! Type errors and warnings: what can be wrong, as data, and how it is put into words.
//!
//! The checker never writes a message. It records a [`Report`], which points at HIR nodes instead
//! of text, so that it stays valid when an edit only moves the code. The words come at the very
//! end:
//!
//! ```text
//! let n: Int = "one"
//!
//! report       Mismatch { expected: Int, found: String, cause: Declared(the annotation) }
//! diagnostic   error[E0301]: expected `Int`, found `String`
//! ```
//!
//! The [`Cause`] is what lets the message point at the annotation as well as at the value.
//!
//! To add an error, add a variant to [`TypeError`]. The compiler then leads to the other places.

mod arguments;
mod assumptions;
mod closures;
mod exits;
mod habits;
mod host;
mod inference;
mod members;
mod methods;
mod mismatch;
mod origins;
mod patterns;
mod quotients;
mod reconcile;
mod repairs;
mod traits;
mod warnings;
mod wording;

use std::ops::RangeInclusive;

use hir::{BodyId, Database, Definition, Expr, ExprIdx, FieldId, FunctionId, ImplId, LocalIdx};
use hir::{ItemId, PatIdx, TraitId, TypeRefIdx, Variable};
use smol_str::SmolStr;

pub use self::reconcile::reconcile;
pub(crate) use self::wording::{closest, diagnostics, span};
use crate::lints::Lint;
use crate::solve::Candidate;
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, Generic, Ty};

/// An error or a warning, with what it takes to put it into words.
#[derive(Debug, Clone)]
pub(crate) struct Report {
    /// The body that the indexes in the rest point into.
    pub(crate) body: BodyId,
    pub(crate) place: Place,
    /// The meaning of each `Ty::Param` in the error.
    pub(crate) generics: Vec<(u32, Generic)>,
    pub(crate) error: TypeError,
}

/// What an error blames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Expr(ExprIdx),
    /// An expression's operator, or the name of its field or method.
    Focus(ExprIdx),
    Pat(PatIdx),
    /// A type written in the body.
    Type(TypeRefIdx),
    /// A type written in a declaration.
    ItemType(ItemId, TypeRefIdx),
    Def(Definition),
    Impl(ImplId),
}

#[derive(Debug, Clone)]
pub(crate) enum TypeError {
    Mismatch {
        expected: Ty,
        found: Ty,
        cause: Cause,
    },
    /// The occurs check failed: a type would have to contain itself.
    Infinite {
        expected: Ty,
        found: Ty,
    },
    /// A top-level variable would have to hold a type parameter.
    Escapes {
        expected: Ty,
        found: Ty,
    },
    /// Nothing says what type `user` works on, so it is ambiguous.
    Unknown {
        user: ExprIdx,
        bound: Option<TraitId>,
    },
    /// The function uses polymorphic recursion, which cannot be inferred.
    NeedsSignature {
        function: FunctionId,
    },
    TooLarge,
    Arity {
        callee: Option<Definition>,
        expected: RangeInclusive<usize>,
        found: usize,
    },
    BadArgument(BadArgument),
    NotCallable {
        found: Ty,
    },
    ClosureMisfit {
        expected: Ty,
        params: usize,
    },
    NoField {
        base: Ty,
        name: SmolStr,
    },
    NoMethod {
        receiver: Ty,
        name: SmolStr,
        /// The type that the code around the call asks for, if that is known.
        expected: Option<Ty>,
    },
    NoAssociated {
        owner: Ty,
        name: SmolStr,
    },
    NotAMethod {
        receiver: Ty,
        function: FunctionId,
    },
    Ambiguous {
        candidates: Vec<FunctionId>,
    },
    NotIndexable {
        base: Ty,
    },
    /// The type has `Index`, and is assigned to without `SetIndex`.
    ReadOnlyIndex {
        base: Ty,
    },
    OpenRangeKey,
    NotIterable {
        iterable: Ty,
        /// A method that is called `next` but has another signature.
        next: Option<FunctionId>,
    },
    NotTryable {
        found: Ty,
    },
    TryMismatch {
        operand: Ty,
        result: Ty,
        cause: Cause,
    },
    /// `?` in a generator whose items are not known to be `Result`s.
    TryInGenerator {
        item: Ty,
    },
    /// This body holds a `yield`, but its result is no `Iter`.
    GeneratorResult {
        result: Ty,
        body: ExprIdx,
    },
    BadCast {
        from: Ty,
        to: Ty,
    },
    NotBits {
        found: Ty,
    },
    /// An assignment to a part of `base`, which cannot change.
    Immutable {
        base: Ty,
    },
    /// A copy of this type is changed, and cannot be stored back.
    LostChange {
        ty: Ty,
        reason: LostChange,
        is_error: bool,
    },
    /// The `else` of a `let` can run to its end.
    ElseFinishes,
    /// A format such as `.2` on a value that has neither digits nor a text to cut.
    NoPrecision {
        ty: Ty,
    },
    /// `same` on values that are not objects.
    NoIdentity {
        ty: Ty,
    },

    LacksTrait {
        whole: Goal,
        /// The bound of an `impl` may ask another trait of the part than was asked of the whole.
        part: Goal,
        field: Option<FieldId>,
        origin: ObligationCause,
    },
    /// The type would have the trait by this `impl` only if it had the trait already.
    CircularImpl {
        part: Goal,
        blanket: ImplId,
    },
    /// Nothing chooses between the forms of a trait that a type has.
    UndecidedImpl {
        goal: Goal,
        candidates: Vec<Candidate>,
    },
    UnknownTraitArgument {
        of_trait: TraitId,
    },
    /// Proving a trait for this type would need it for ever larger types.
    EndlessImpls {
        ty: Ty,
        of_trait: TraitId,
    },
    Endless {
        ty: Ty,
    },
    NotDyn {
        object: TraitId,
        reason: NotDyn,
    },
    BadImpl {
        ty: Ty,
        reason: BadImpl,
    },
    DuplicateImpl {
        goal: Goal,
        other: ImplId,
    },
    DuplicateMethod {
        earlier: FunctionId,
    },
    MissingMethods {
        block: ImplId,
        /// As many of them as the message shows.
        first: Vec<FunctionId>,
        count: usize,
    },
    NotInTrait {
        of_trait: TraitId,
        meant: Option<SmolStr>,
    },
    WrongSignature {
        method: FunctionId,
        declaration: FunctionId,
    },
    TraitCycle,
    TooManySupertraits,

    MissingCases {
        subject: Ty,
        missing: Vec<String>,
        has_guards: bool,
    },
    /// A pattern that may fail stands where it must not, as in a plain `let`.
    Refutable {
        missing: Vec<String>,
    },
    MatchTooComplex,

    UnreachableCode {
        after: ExprIdx,
    },
    UnreachableArm {
        catch_all: Option<PatIdx>,
    },
    DroppedResult,
    DroppedValue,
    DroppedIter,
    /// `Index::index` is called as a method of a list of `Int`s.
    IndexMethod,
    /// `List::filled` is given an object, which all the elements would then share.
    SharedFill {
        call: ExprIdx,
        element: Ty,
    },
    Lint(Lint),
}

/// Why a type was expected: the other end of a mismatch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    None,
    Declared(Place),
    /// The written result of a function or closure.
    Result(Place),
    /// An inferred result, with the value that decided it.
    Returned(Option<ExprIdx>),
    Param(FunctionId, u32),
    /// The receiver of this method, or the type before the `::` of this function.
    Receiver(FunctionId),
    /// An argument of this call, whose callee is a value and so declares no parameters.
    Argument(ExprIdx, u32),
    /// The value is called, so it must be a function.
    Called,
    Field(FieldId),
    /// This is the only `impl` that could give a partly known type a trait that it needs.
    OnlyImpl(ImplId),
    /// The type has this trait in one form only, by a bound or as a `dyn`.
    OnlyBound(TraitId),
    /// Nothing has chosen between the meanings of an operator, so its operands get one type.
    OneType,
    /// The inferred items of a generator, with the value that decided them.
    Yielded(Option<ExprIdx>),
    /// The `..base` of a struct literal.
    Base,
    /// The first branch or `break`, which decides the type of all.
    FirstBranch,
    /// The first element, key or value of a literal, which decides the type of all.
    FirstElement,
    /// An earlier branch or `break`.
    Branch(ExprIdx),
    /// An earlier element, key or value of a literal.
    Element(ExprIdx),
    /// The place being assigned.
    Assigned(ExprIdx),
    /// The left operand of this operation.
    Operand(ExprIdx),
    /// This operation, which takes one type only.
    Operator(ExprIdx),
    /// The collection that this expression indexes.
    Key(ExprIdx),
    /// The value being matched.
    Pattern(Option<ExprIdx>),
    /// The same name in an earlier alternative of a pattern.
    Alternative(LocalIdx),
    Condition,
    Index,
    RangeEnd,
    FormatSpec,
    /// The uses of the value, which were checked before its type was known.
    Usage,
}

/// Why a type is required to implement a trait.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ObligationCause {
    Operator,
    Key,
    Dyn,
    Index,
    /// A bound of this function or type, or a supertrait of this trait.
    Bound(Definition),
}

/// Why a trait cannot be used with `dyn`. Rust calls these the rules of *dyn compatibility*.
#[derive(Debug, Clone, Copy)]
pub(crate) enum NotDyn {
    NoSelf(FunctionId),
    Generic(FunctionId),
    MentionsSelf(FunctionId),
    /// This trait gives `Self` to a supertrait as an argument.
    PassesSelf(TraitId),
    /// The trait is or requires `Eq` or `Hash`.
    Structural(TraitId),
}

/// Why the arguments of a call do not match the names of its parameters.
#[derive(Debug, Clone)]
pub(crate) enum BadArgument {
    /// What is called is a value or this variant, which has no names.
    NoNames(Option<Definition>),
    UnknownName(FunctionId),
    /// This earlier argument is for the same parameter.
    GivenTwice(ExprIdx),
    /// The parameters at these positions have neither an argument nor a default.
    Missing(FunctionId, Vec<usize>),
}

/// Why a changed copy cannot be assigned to the place that it came from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum LostChange {
    NotMutable(Variable),
    NoSetter,
    NoIndexSetter,
    InTuple,
    /// It comes from a getter or an indexer by way of something that is no place, such as an `if`.
    PassedOn,
    Temporary,
}

/// Why an `impl` is not allowed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum BadImpl {
    Structural(BuiltinTrait),
    /// The *orphan rule*: neither the trait nor the type is the program's own.
    ForeignTrait(TraitId),
    DynHasIt(TraitId),
    UnusedGeneric(u32),
}

impl Cause {
    /// The cause for a part of the expected type, such as the element of an expected list.
    pub(crate) fn for_part(self, code: &Database) -> Cause {
        match self {
            Cause::Declared(_)
            | Cause::Result(_)
            | Cause::Param(..)
            | Cause::Argument(..)
            | Cause::Field(_) => self,
            Cause::Returned(Some(expr))
            | Cause::Yielded(Some(expr))
            | Cause::Branch(expr)
            | Cause::Element(expr)
            | Cause::Assigned(expr) => Cause::Declared(Place::Expr(expr)),
            Cause::Operand(operation) => match code[operation] {
                Expr::Binary { lhs, .. } | Expr::Assign { place: lhs, .. } => {
                    Cause::Declared(Place::Expr(lhs))
                }
                _ => Cause::None,
            },
            _ => Cause::None,
        }
    }
}

impl TypeError {
    pub(crate) fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::UnreachableCode { .. }
                | Self::UnreachableArm { .. }
                | Self::DroppedResult
                | Self::DroppedValue
                | Self::DroppedIter
                | Self::IndexMethod
                | Self::SharedFill { .. }
                | Self::LostChange {
                    is_error: false,
                    ..
                }
                | Self::Lint(_)
        )
    }

    /// The types that the message mentions.
    pub(crate) fn types(&self) -> Vec<&Ty> {
        match self {
            Self::Mismatch {
                expected: a,
                found: b,
                ..
            }
            | Self::Infinite {
                expected: a,
                found: b,
            }
            | Self::Escapes {
                expected: a,
                found: b,
            }
            | Self::TryMismatch {
                operand: a,
                result: b,
                ..
            }
            | Self::BadCast { from: a, to: b } => vec![a, b],
            Self::LacksTrait { whole, part, .. } => whole.types().chain(part.types()).collect(),
            Self::CircularImpl { part: goal, .. }
            | Self::UndecidedImpl { goal, .. }
            | Self::DuplicateImpl { goal, .. } => goal.types().collect(),
            Self::NotCallable { found: ty }
            | Self::ClosureMisfit { expected: ty, .. }
            | Self::NoField { base: ty, .. }
            | Self::NoMethod { receiver: ty, .. }
            | Self::NoAssociated { owner: ty, .. }
            | Self::NotAMethod { receiver: ty, .. }
            | Self::NotIndexable { base: ty }
            | Self::NotIterable { iterable: ty, .. }
            | Self::NotTryable { found: ty }
            | Self::NotBits { found: ty }
            | Self::Immutable { base: ty }
            | Self::LostChange { ty, .. }
            | Self::NoIdentity { ty }
            | Self::NoPrecision { ty }
            | Self::ReadOnlyIndex { base: ty }
            | Self::TryInGenerator { item: ty }
            | Self::GeneratorResult { result: ty, .. }
            | Self::Endless { ty }
            | Self::EndlessImpls { ty, .. }
            | Self::BadImpl { ty, .. }
            | Self::MissingCases { subject: ty, .. }
            | Self::SharedFill { element: ty, .. } => vec![ty],
            Self::Lint(lint) => lint.ty().into_iter().collect(),
            Self::Unknown { .. }
            | Self::NeedsSignature { .. }
            | Self::TooLarge
            | Self::Arity { .. }
            | Self::Ambiguous { .. }
            | Self::OpenRangeKey
            | Self::ElseFinishes
            | Self::NotDyn { .. }
            | Self::DuplicateMethod { .. }
            | Self::MissingMethods { .. }
            | Self::NotInTrait { .. }
            | Self::WrongSignature { .. }
            | Self::TraitCycle
            | Self::TooManySupertraits
            | Self::BadArgument(_)
            | Self::UnknownTraitArgument { .. }
            | Self::Refutable { .. }
            | Self::MatchTooComplex
            | Self::UnreachableCode { .. }
            | Self::UnreachableArm { .. }
            | Self::DroppedResult
            | Self::DroppedValue
            | Self::DroppedIter
            | Self::IndexMethod => Vec::new(),
        }
    }
}
