//! Expressions, and the ways to walk them.

use std::fmt;

use cancellation::grow_stack;
use text_size::TextRange;

use super::{Definition, File};
use crate::{BinaryOp, BodyId, Expr, ExprIdx, Literal, UnaryOp};

/// An expression of a [`File`], after lowering: parentheses are gone, a `while` is a loop around an
/// `if`, and `a plus b` is a call.
#[derive(Clone, Copy)]
pub struct Expression<'a> {
    file: &'a File,
    body: BodyId,
    idx: ExprIdx,
}

/// What an [`Expression`] is. Each variant says what the expression's children are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExpressionKind<'a> {
    /// A part that is absent or wrong, for which the file has an error: the parts that made sense.
    Error,
    /// A number, `true`, `false`, a character or a plain string: none.
    Literal(&'a Literal),
    /// A name or a path as it is written, which [`Expression::definition`] resolves: none.
    Name(&'a str),
    /// The `new` of `Point::new`, which only types can resolve: none.
    Associated(&'a str),
    /// `-a` or `!a`: the operand.
    Unary(UnaryOp),
    /// `a + b` and the like: the two operands.
    Binary(BinaryOp),
    /// `a = b`, or `a += b` with its operator: the place and the value.
    Assign(Option<BinaryOp>),
    /// `f(a, b)`: the callee, then the arguments.
    Call,
    /// `a.name(b)`: the receiver, then the arguments.
    MethodCall(&'a str),
    /// `a.name`: what has the field.
    Field(&'a str),
    /// `|a| b`: the body.
    Closure,
    /// `{ … }`: each statement, of which a `let` is its value.
    Block,
    /// An `if`: the condition, then the one or two branches.
    If,
    /// A `match`: the value, then the guard, if any, and the body of each arm.
    Match,
    /// Any loop: the value that a `for` iterates over, unless that is a written range; then the body.
    Loop,
    /// A `break`: its value, if any.
    Break,
    /// A `continue`: none.
    Continue,
    /// A `return`: its value, if any.
    Return,
    /// Anything else, such as a list or an f-string: the expressions in it. A later release may give
    /// some of these a variant, so match this with `_`.
    Other,
    /// A `yield`: its value.
    Yield,
    /// `name: a`, among the arguments of a call: the value.
    NamedArgument(&'a str),
    /// `let pattern = a`, among the conditions that `&&` joins: the value.
    Let,
}

impl<'a> Expression<'a> {
    pub(super) fn root(file: &'a File, body: BodyId) -> Self {
        let idx = file.program.body(body).root;
        Self { file, body, idx }
    }

    /// What sort of expression it is, with its name, value or operator.
    pub fn kind(self) -> ExpressionKind<'a> {
        match self.node() {
            Expr::Missing | Expr::Invalid(_) => ExpressionKind::Error,
            Expr::Literal(value) => ExpressionKind::Literal(value),
            Expr::VariableRef { var, .. } => ExpressionKind::Name(var),
            Expr::Associated { name, .. } => ExpressionKind::Associated(name),
            Expr::Unary { op, .. } => ExpressionKind::Unary(*op),
            Expr::Binary { op, .. } => ExpressionKind::Binary(*op),
            Expr::Assign { op, .. } => ExpressionKind::Assign(*op),
            Expr::Call { .. } => ExpressionKind::Call,
            Expr::MethodCall { name, .. } => ExpressionKind::MethodCall(name),
            Expr::Field { name, .. } => ExpressionKind::Field(name),
            Expr::Closure(_) => ExpressionKind::Closure,
            Expr::Block { .. } => ExpressionKind::Block,
            Expr::If { .. } => ExpressionKind::If,
            Expr::Match { .. } => ExpressionKind::Match,
            Expr::Loop { .. } | Expr::For { .. } => ExpressionKind::Loop,
            Expr::Break { .. } => ExpressionKind::Break,
            Expr::Continue { .. } => ExpressionKind::Continue,
            Expr::Return(_) => ExpressionKind::Return,
            Expr::Yield(_) => ExpressionKind::Yield,
            Expr::Named { name, .. } => ExpressionKind::NamedArgument(name),
            Expr::Let { .. } => ExpressionKind::Let,
            Expr::Cast { .. }
            | Expr::Range { .. }
            | Expr::Tuple(_)
            | Expr::List(_)
            | Expr::Map(_)
            | Expr::Struct { .. }
            | Expr::TupleField { .. }
            | Expr::Index { .. }
            | Expr::Try(_)
            | Expr::Discard
            | Expr::Format(_) => ExpressionKind::Other,
        }
    }

    /// The range of its text. One that is [generated](Self::is_generated) has that of the sugar.
    pub fn range(self) -> TextRange {
        self.file.program.source_map(self.body).expr(self.idx)
    }

    /// Whether lowering made it up, as it does the `break` that ends a `while`. Which expressions a
    /// piece of sugar becomes may change between releases.
    pub fn is_generated(self) -> bool {
        let db = &self.file.program.body(self.body).db;
        db.sugar(self.idx).is_some()
    }

    /// What it refers to, if it is a name that has been resolved. A variable that lowering made up
    /// has no definition.
    pub fn definition(self) -> Option<Definition<'a>> {
        let db = &self.file.program.body(self.body).db;
        match db.definition(self.body, db.referent(self.idx)?)? {
            crate::Definition::Local(_, local) if db[local].generated => None,
            id => Some(Definition::new(self.file, id)),
        }
    }

    /// What it calls, if it is a call of a name: a function, a variant, or a variable that holds a
    /// function.
    pub fn callee(self) -> Option<Definition<'a>> {
        match *self.node() {
            Expr::Call { callee, .. } => self.with_idx(callee).definition(),
            _ => None,
        }
    }

    /// The expressions directly inside it, in the order that [`ExpressionKind`] gives.
    pub fn children(self) -> Vec<Self> {
        let mut children = Vec::new();
        self.node()
            .walk_children(|idx| children.push(self.with_idx(idx)));
        children
    }

    /// This expression and all that are inside it, each before its children.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// Computes a value from the inside out: `visit` gets each expression with the values of its
    /// [children](Self::children). No tree is too deep for it.
    ///
    /// ```
    /// let file = hir::tools::File::new("1 + 2 * 3");
    /// let height = file.script().fold(|_, below: Vec<u32>| 1 + below.into_iter().max().unwrap_or(0));
    /// assert_eq!(height, 4); // the block, `+`, `*` and a number
    /// ```
    pub fn fold<T>(self, mut visit: impl FnMut(Self, Vec<T>) -> T) -> T {
        self.fold_with(&mut visit)
    }

    fn fold_with<T>(self, visit: &mut impl FnMut(Self, Vec<T>) -> T) -> T {
        let children = self.children().into_iter();
        let values = grow_stack(|| children.map(|child| child.fold_with(visit)).collect());
        visit(self, values)
    }

    fn node(self) -> &'a Expr {
        &self.file.program.body(self.body).db[self.idx]
    }

    fn with_idx(self, idx: ExprIdx) -> Self {
        Self { idx, ..self }
    }
}

impl fmt::Debug for Expression<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}@{:?}", self.kind(), self.range())
    }
}
