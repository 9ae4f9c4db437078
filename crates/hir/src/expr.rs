//! Statements and expressions, as they are after desugaring and name resolution.
//!
//! There is no node for parentheses, `while`, `if let` or `let … else`. `For`, `Try`, `Format` and an
//! `Assign` with an operator are sugar too, but they remain until the types are known. A node names
//! its children by their indexes in the body's [`Database`](crate::Database).

use smol_str::SmolStr;

use crate::{ExprIdx, FunctionId, GlobalId, LocalIdx, PatIdx, TypeRefIdx, Variable, VariantId};

/// A statement. Items are not statements: they are collected apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Stmt {
    /// `let pat: ty = value`
    VariableDef {
        /// What the value is bound to.
        pat: PatIdx,
        /// The type, if one is written.
        ty: Option<TypeRefIdx>,
        /// What follows the `=`.
        value: ExprIdx,
    },
    /// An expression evaluated for its effect.
    Expr(ExprIdx),
}

/// An expression. Variants that are not listed here are internal and may change.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Expr {
    /// A part that the text lacks. Its error has been reported.
    Missing,
    /// A number, `true`, `false`, a character or a plain string.
    Literal(Literal),
    /// A name or a path, such as `x` or `io::write`, with what it refers to.
    VariableRef {
        /// The name or the path, as it is written.
        var: SmolStr,
        /// Its type is internal. A tool asks [`Expression::definition`](crate::tools::Expression::definition).
        def: Value,
    },
    /// `lhs op rhs`
    Binary {
        /// The operator.
        op: BinaryOp,
        /// The left operand.
        lhs: ExprIdx,
        /// The right operand.
        rhs: ExprIdx,
    },
    /// `op expr`
    Unary {
        /// The operator.
        op: UnaryOp,
        /// The operand.
        expr: ExprIdx,
    },
    /// Something wrong, whose error has been reported, with the parts still worth checking.
    #[doc(hidden)]
    Invalid(Box<[ExprIdx]>),
    /// `Type::name`, where `name` is no variant. The type has arguments only if an alias gives them.
    #[doc(hidden)]
    Associated { ty: TypeRefIdx, name: SmolStr },
    /// `place = value` or `place op= value`. The place is a `mut` variable, `Field` or `Index`. With no
    /// operator it may also be a `Tuple` of places, among which `Discard` is one.
    #[doc(hidden)]
    Assign {
        place: ExprIdx,
        op: Option<BinaryOp>,
        value: ExprIdx,
    },
    /// The `_` in `(a, _) = pair`.
    #[doc(hidden)]
    Discard,
    #[doc(hidden)]
    Cast { expr: ExprIdx, ty: TypeRefIdx },
    /// An end is absent only directly inside an `Index`.
    #[doc(hidden)]
    Range {
        start: Option<ExprIdx>,
        end: Option<ExprIdx>,
        inclusive: bool,
    },
    /// With no elements, `()`.
    #[doc(hidden)]
    Tuple(Box<[ExprIdx]>),
    #[doc(hidden)]
    List(Box<[ExprIdx]>),
    #[doc(hidden)]
    Map(Box<[(ExprIdx, ExprIdx)]>),
    /// A struct, or a variant with named fields. The fields are in written order. Each that is left out
    /// comes from `base`, or else has a default.
    #[doc(hidden)]
    Struct {
        variant: VariantId,
        fields: Box<[FieldInit]>,
        base: Option<ExprIdx>,
    },
    /// The name is empty in half-typed code; so is a method's.
    #[doc(hidden)]
    Field { base: ExprIdx, name: SmolStr },
    #[doc(hidden)]
    TupleField { base: ExprIdx, index: u32 },
    #[doc(hidden)]
    Index { base: ExprIdx, index: ExprIdx },
    #[doc(hidden)]
    Call {
        callee: ExprIdx,
        args: Box<[ExprIdx]>,
    },
    #[doc(hidden)]
    MethodCall {
        receiver: ExprIdx,
        name: SmolStr,
        args: Box<[ExprIdx]>,
    },
    /// `name: value`. Only the last arguments of a call that parses are named, and no name twice.
    #[doc(hidden)]
    Named { name: SmolStr, value: ExprIdx },
    /// `expr?`
    #[doc(hidden)]
    Try(ExprIdx),
    /// An f-string.
    #[doc(hidden)]
    Format(Box<[FormatPart]>),
    #[doc(hidden)]
    Closure(Box<Closure>),
    #[doc(hidden)]
    Block {
        stmts: Box<[Stmt]>,
        tail: Option<ExprIdx>,
    },
    #[doc(hidden)]
    If {
        cond: ExprIdx,
        then: ExprIdx,
        otherwise: Option<ExprIdx>,
    },
    /// Whether the value fits the pattern, which it then binds. It is always one of the operands that
    /// `&&` joins into the condition of an `If`.
    #[doc(hidden)]
    Let { pat: PatIdx, value: ExprIdx },
    #[doc(hidden)]
    Match {
        scrutinee: ExprIdx,
        arms: Box<[Arm]>,
    },
    #[doc(hidden)]
    Loop { body: ExprIdx },
    /// A `for` over anything but a written range.
    #[doc(hidden)]
    For {
        pat: PatIdx,
        iterable: ExprIdx,
        body: ExprIdx,
    },
    /// Leaves a `Loop` or a `For`. The target counts the loops in between, so 0 is the innermost. Only
    /// a written `loop` is given a value.
    #[doc(hidden)]
    Break { target: u32, value: Option<ExprIdx> },
    #[doc(hidden)]
    Continue { target: u32 },
    /// Leaves the innermost closure, function or test. A script cannot return.
    #[doc(hidden)]
    Return(Option<ExprIdx>),
    /// Suspends the innermost closure or function, which is a generator.
    #[doc(hidden)]
    Yield(ExprIdx),
}

/// The value of a literal.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Literal {
    /// An integer.
    Int(i64),
    /// A floating-point number.
    Float(f64),
    /// `true` or `false`.
    Bool(bool),
    /// A character.
    Char(char),
    /// A string, with its escapes decoded.
    String(SmolStr),
}

// No literal spells NaN.
impl Eq for Literal {}

/// What a name in an expression refers to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub enum Value {
    Local(LocalIdx),
    Global(GlobalId),
    /// A free or nested function, or a trait's method named as `Trait::method`.
    Function(FunctionId),
    /// A variant with no fields, or the constructor of one with positional fields.
    Variant(VariantId),
    /// Nothing. The error has been reported.
    Unresolved,
}

/// An operator between two operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum BinaryOp {
    /// `+`
    Add,
    /// `-`
    Sub,
    /// `*`
    Mul,
    /// `/`
    Div,
    /// `%`
    Rem,
    /// `<<`
    Shl,
    /// `>>`
    Shr,
    /// `&`
    BitAnd,
    /// `^`
    BitXor,
    /// `|`
    BitOr,
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `>`
    Gt,
    /// `>=`
    Ge,
    /// `&&`
    And,
    /// `||`
    Or,
}

/// An operator before its operand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum UnaryOp {
    /// `-`
    Neg,
    /// `!`
    Not,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub struct FieldInit {
    /// The field's position in its declaration.
    pub index: u32,
    pub value: ExprIdx,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(hidden)]
pub struct Arm {
    pub pat: PatIdx,
    pub guard: Option<ExprIdx>,
    pub body: ExprIdx,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(hidden)]
pub struct Closure {
    pub params: Box<[(PatIdx, Option<TypeRefIdx>)]>,
    pub ret: Option<TypeRefIdx>,
    pub body: ExprIdx,
    /// The outer locals that it or a closure inside it uses, in order of first use.
    pub captures: Box<[LocalIdx]>,
    /// The variable by which the closure of a `let fn` calls itself. It is not among the captures.
    pub own_name: Option<LocalIdx>,
    /// Whether its own body holds a `yield`.
    pub is_generator: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[doc(hidden)]
pub enum FormatPart {
    Text(SmolStr),
    Value { expr: ExprIdx, spec: FormatSpec },
}

/// What follows the colon in `{x:*^+#08.3?}`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct FormatSpec {
    pub fill: Option<char>,
    pub align: Option<Align>,
    /// `+`: a sign before positive numbers too.
    pub plus: bool,
    /// `#`: a prefix such as `0x`.
    pub alternate: bool,
    /// `0`: pad with zeros after the sign.
    pub zero: bool,
    /// An `Int` literal or variable, as is the precision.
    pub width: Option<ExprIdx>,
    pub precision: Option<ExprIdx>,
    pub style: FormatStyle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum FormatStyle {
    #[default]
    Display,
    Debug,
    LowerHex,
    UpperHex,
    Octal,
    Binary,
    LowerExp,
    UpperExp,
}

impl BinaryOp {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}

impl UnaryOp {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Neg => "-",
            Self::Not => "!",
        }
    }
}

impl Expr {
    /// The variable that this names, if it is the name of one.
    #[doc(hidden)]
    pub fn as_variable(&self) -> Option<Variable> {
        let Self::VariableRef { def, .. } = *self else {
            return None;
        };
        match def {
            Value::Local(local) => Some(Variable::Local(local)),
            Value::Global(global) => Some(Variable::Global(global)),
            Value::Function(_) | Value::Variant(_) | Value::Unresolved => None,
        }
    }

    /// The variant that this names, as a value or as the function that makes one.
    #[doc(hidden)]
    pub fn as_variant(&self) -> Option<VariantId> {
        match *self {
            Self::VariableRef {
                def: Value::Variant(variant),
                ..
            } => Some(variant),
            _ => None,
        }
    }

    /// Visits the expressions directly inside this one, in the order of evaluation.
    #[doc(hidden)]
    pub fn walk_children(&self, mut visit: impl FnMut(ExprIdx)) {
        match self {
            Self::Missing
            | Self::Literal(_)
            | Self::VariableRef { .. }
            | Self::Associated { .. }
            | Self::Discard
            | Self::Continue { .. } => {}
            Self::Unary { expr, .. }
            | Self::Cast { expr, .. }
            | Self::Field { base: expr, .. }
            | Self::TupleField { base: expr, .. }
            | Self::Loop { body: expr }
            | Self::Named { value: expr, .. }
            | Self::Let { value: expr, .. }
            | Self::Yield(expr)
            | Self::Try(expr) => visit(*expr),
            Self::Binary {
                lhs: first,
                rhs: second,
                ..
            }
            | Self::Assign {
                place: first,
                value: second,
                ..
            }
            | Self::Index {
                base: first,
                index: second,
            }
            | Self::For {
                iterable: first,
                body: second,
                ..
            } => {
                visit(*first);
                visit(*second);
            }
            Self::Invalid(exprs) | Self::Tuple(exprs) | Self::List(exprs) => {
                exprs.iter().copied().for_each(visit)
            }
            Self::Call {
                callee: first,
                args,
            }
            | Self::MethodCall {
                receiver: first,
                args,
                ..
            } => {
                visit(*first);
                args.iter().copied().for_each(visit);
            }
            Self::Range { start, end, .. } => start.iter().chain(end).copied().for_each(visit),
            Self::Map(entries) => entries
                .iter()
                .flat_map(|&(key, value)| [key, value])
                .for_each(visit),
            Self::Struct { fields, base, .. } => {
                let values = fields.iter().map(|field| field.value);
                values.chain(*base).for_each(visit)
            }
            Self::Format(parts) => {
                for part in parts {
                    if let FormatPart::Value { expr, spec } = part {
                        visit(*expr);
                        spec.width
                            .into_iter()
                            .chain(spec.precision)
                            .for_each(&mut visit);
                    }
                }
            }
            Self::Closure(closure) => visit(closure.body),
            Self::Block { stmts, tail } => {
                stmts.iter().map(Stmt::expr).chain(*tail).for_each(visit)
            }
            Self::If {
                cond,
                then,
                otherwise,
            } => [*cond, *then].into_iter().chain(*otherwise).for_each(visit),
            Self::Match { scrutinee, arms } => {
                visit(*scrutinee);
                for arm in arms {
                    arm.guard.into_iter().chain([arm.body]).for_each(&mut visit);
                }
            }
            Self::Break { value, .. } | Self::Return(value) => {
                value.iter().copied().for_each(visit)
            }
        }
    }
}

impl Stmt {
    /// The expression that the statement evaluates.
    pub fn expr(&self) -> ExprIdx {
        match *self {
            Self::VariableDef { value: expr, .. } | Self::Expr(expr) => expr,
        }
    }
}
