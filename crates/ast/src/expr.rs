//! Views of expressions.

use syntax::{BinaryOp, SyntaxKind, SyntaxNode, SyntaxToken, UnaryOp};

use crate::view::{after, child, children, has, list, name, node_after, nth, token, token_where};
use crate::{FString, Literal, Param, Pattern, ReturnType, Stmt, Type, Value};

choice! {
    /// An expression.
    Expr {
        VariableRef, Literal, BinaryExpr, CallExpr, MethodCallExpr, FieldExpr, IndexExpr, Block,
        IfExpr, AssignExpr, UnaryExpr, ParenExpr, FString, Path, RangeExpr, CastExpr, TupleExpr,
        ListExpr, MapExpr, StructExpr, TryExpr, WhileExpr, ForExpr, LoopExpr, MatchExpr,
        ClosureExpr, ReturnExpr, BreakExpr, ContinueExpr, Error,
    }
}

choice! {
    /// The head of an `if` or a `while`.
    Condition { LetCondition, Expr }
}

pub(crate) fn tail(block: &SyntaxNode) -> Option<Expr> {
    let last = block.last_child()?;
    let mut rest = last.siblings_with_tokens(rowan::Direction::Next);
    let is_dropped = rest.any(|element| element.kind() == SyntaxKind::Semicolon);
    Expr::cast(last).filter(|_| !is_dropped)
}

/// The first token directly in `node` that is not trivia.
fn operator(node: &SyntaxNode) -> Option<SyntaxToken> {
    token_where(node, |kind| {
        kind < SyntaxKind::Eof && kind != SyntaxKind::Error && !kind.is_trivia()
    })
}

view! {
    /// Text that the parser could make no sense of, and has reported.
    Error
}

view! {
    /// `name` or `self`.
    VariableRef
}

impl VariableRef {
    pub fn name(&self) -> Option<SyntaxToken> {
        token_where(&self.0, |kind| !kind.is_trivia())
    }
}

view! {
    /// `a::b::c`. As an expression it has several segments or is a lone `Self`.
    Path
}

impl Path {
    /// Each is an `Ident`, a `SelfTypeKw` or, in a `use`, a `SelfKw`.
    pub fn segments(&self) -> impl Iterator<Item = SyntaxToken> + use<> {
        let children = self.0.children_with_tokens();
        let tokens = children.filter_map(|it| it.into_token());
        tokens.filter(|it| it.kind() != SyntaxKind::ColonColon && !it.kind().is_trivia())
    }

    /// False for the half-written `a::`.
    pub fn is_complete(&self) -> bool {
        self.0
            .children_with_tokens()
            .filter(|it| !it.kind().is_trivia())
            .last()
            .is_some_and(|last| last.kind() != SyntaxKind::ColonColon)
    }
}

view! {
    /// `lhs + rhs` or `lhs plus rhs`.
    ///
    /// The parser does not know fixities, so it binds a named operator to the left and more loosely
    /// than `||`. A chain of operators that holds a named one therefore has a named one at its top,
    /// and [`Self::flatten`] gives the chain back for regrouping.
    BinaryExpr = InfixExpr
}

impl BinaryExpr {
    pub fn lhs(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn rhs(&self) -> Option<Expr> {
        nth(&self.0, 1)
    }

    /// An `Ident` for a named operator.
    pub fn op(&self) -> Option<SyntaxToken> {
        operator(&self.0)
    }

    #[doc(hidden)]
    pub fn builtin_op(&self) -> Option<BinaryOp> {
        BinaryOp::from_token(self.op()?.kind())
    }

    /// The first operand and each operator with the operand after it, in source order. No operand
    /// is itself a `BinaryExpr`.
    #[doc(hidden)]
    pub fn flatten(&self) -> (Option<Expr>, Vec<(SyntaxToken, Option<Expr>)>) {
        // An in-order traversal, with `waiting` as its stack.
        let mut operands = Vec::new();
        let mut ops = Vec::new();
        let mut waiting = Vec::new();
        let mut next = Some(Expr::BinaryExpr(self.clone()));
        loop {
            while let Some(Expr::BinaryExpr(binary)) = next {
                next = binary.lhs();
                waiting.push(binary);
            }
            operands.push(next);
            let Some(binary) = waiting.pop() else { break };
            ops.extend(binary.op());
            next = binary.rhs();
        }
        let mut operands = operands.into_iter();
        let first = operands.next().flatten();
        (first, ops.into_iter().zip(operands).collect())
    }
}

view! {
    /// `-expr` or `!expr`.
    UnaryExpr = PrefixExpr
}

impl UnaryExpr {
    pub fn expr(&self) -> Option<Expr> {
        child(&self.0)
    }

    pub fn op(&self) -> Option<SyntaxToken> {
        operator(&self.0)
    }

    #[doc(hidden)]
    pub fn builtin_op(&self) -> Option<UnaryOp> {
        UnaryOp::from_token(self.op()?.kind())
    }

    /// Whether this is `-9223372036854775808`, whose digits alone have no value.
    pub fn is_min_int(&self) -> bool {
        let negated = || child::<Literal>(&self.0)?.negated();
        has(&self.0, SyntaxKind::Minus) && negated() == Some(Value::Int(i64::MIN))
    }
}

view! {
    /// `place = value` or `place += value`.
    AssignExpr
}

impl AssignExpr {
    pub fn place(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn value(&self) -> Option<Expr> {
        nth(&self.0, 1)
    }

    pub fn op(&self) -> Option<SyntaxToken> {
        operator(&self.0)
    }

    /// `Add` for `+=`; `None` for `=`.
    #[doc(hidden)]
    pub fn compound_op(&self) -> Option<BinaryOp> {
        BinaryOp::from_assignment(self.op()?.kind())
    }
}

view! {
    /// `start..end` or `start..=end`. In an index, either end may be left out.
    RangeExpr
}

impl RangeExpr {
    pub fn start(&self) -> Option<Expr> {
        Expr::cast(self.0.first_child_or_token()?.into_node()?)
    }

    pub fn end(&self) -> Option<Expr> {
        node_after(&self.op()?)
    }

    pub fn op(&self) -> Option<SyntaxToken> {
        operator(&self.0)
    }

    pub fn is_inclusive(&self) -> bool {
        has(&self.0, SyntaxKind::DotDotEquals)
    }
}

view! {
    /// `expr as Type`
    CastExpr
}

impl CastExpr {
    pub fn expr(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn ty(&self) -> Option<Type> {
        child(&self.0)
    }
}

view! {
    /// `(expr)`
    ParenExpr
}

impl ParenExpr {
    pub fn expr(&self) -> Option<Expr> {
        child(&self.0)
    }
}

view! {
    /// `()`, `(a,)` or `(a, b)`.
    TupleExpr
}

impl TupleExpr {
    pub fn elements(&self) -> impl Iterator<Item = Expr> + use<> {
        children(&self.0)
    }
}

view! {
    /// `[a, b]`
    ListExpr
}

impl ListExpr {
    pub fn elements(&self) -> impl Iterator<Item = Expr> + use<> {
        children(&self.0)
    }
}

view! {
    /// `[key: value]` or `[:]`.
    MapExpr
}

impl MapExpr {
    pub fn entries(&self) -> impl Iterator<Item = MapEntry> + use<> {
        children(&self.0)
    }
}

view! {
    /// `key: value`
    MapEntry
}

impl MapEntry {
    pub fn key(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn value(&self) -> Option<Expr> {
        after(&self.0, SyntaxKind::Colon)
    }
}

view! {
    /// `Point { x: 1, y }`
    StructExpr
}

impl StructExpr {
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldInit> + use<> {
        children(&self.0)
    }
}

view! {
    /// `name: value`, or the shorthand `name`.
    FieldInit
}

impl FieldInit {
    pub fn is_shorthand(&self) -> bool {
        name(&self.0).is_none()
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0).or_else(|| child::<VariableRef>(&self.0)?.name())
    }

    /// For the shorthand, a [`VariableRef`].
    pub fn value(&self) -> Option<Expr> {
        child(&self.0)
    }
}

view! {
    /// `callee(args)`
    CallExpr
}

impl CallExpr {
    pub fn callee(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn args(&self) -> impl Iterator<Item = Expr> + use<> {
        list(&self.0, SyntaxKind::ArgList)
    }
}

view! {
    /// `receiver.name(args)`
    MethodCallExpr
}

impl MethodCallExpr {
    pub fn receiver(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn args(&self) -> impl Iterator<Item = Expr> + use<> {
        list(&self.0, SyntaxKind::ArgList)
    }
}

view! {
    /// `receiver.name` or `receiver.0`.
    FieldExpr
}

impl FieldExpr {
    pub fn receiver(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    /// The position in a tuple.
    pub fn index(&self) -> Option<u32> {
        self.index_token()?.text().parse().ok()
    }

    pub fn index_token(&self) -> Option<SyntaxToken> {
        token(&self.0, SyntaxKind::Number)
    }
}

view! {
    /// `receiver[index]`
    IndexExpr
}

impl IndexExpr {
    pub fn receiver(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn index(&self) -> Option<Expr> {
        nth(&self.0, 1)
    }
}

view! {
    /// `expr?`
    TryExpr
}

impl TryExpr {
    pub fn expr(&self) -> Option<Expr> {
        child(&self.0)
    }
}

view! {
    /// `{ stmts }`
    Block
}

impl Block {
    /// Every statement, the [`Self::tail`] included.
    pub fn stmts(&self) -> impl Iterator<Item = Stmt> + use<> {
        children(&self.0)
    }

    /// The last of [`Self::stmts`], if it is an expression with no `;` after it.
    pub fn tail(&self) -> Option<Expr> {
        tail(&self.0)
    }
}

view! {
    /// `if condition { … } else …`
    IfExpr
}

impl IfExpr {
    pub fn condition(&self) -> Option<Condition> {
        nth(&self.0, 0)
    }

    pub fn then_branch(&self) -> Option<Block> {
        nth(&self.0, 1)
    }

    /// A [`Block`] or another [`IfExpr`].
    pub fn else_branch(&self) -> Option<Expr> {
        nth(&self.0, 2)
    }
}

view! {
    /// `let pattern = value`, after `if` or `while`.
    LetCondition
}

impl LetCondition {
    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }

    pub fn value(&self) -> Option<Expr> {
        after(&self.0, SyntaxKind::Equals)
    }
}

view! {
    /// `while condition { … }`
    WhileExpr
}

impl WhileExpr {
    pub fn condition(&self) -> Option<Condition> {
        nth(&self.0, 0)
    }

    pub fn body(&self) -> Option<Block> {
        nth(&self.0, 1)
    }
}

view! {
    /// `for pattern in iterable { … }`
    ForExpr
}

impl ForExpr {
    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }

    pub fn iterable(&self) -> Option<Expr> {
        after(&self.0, SyntaxKind::InKw)
    }

    pub fn body(&self) -> Option<Block> {
        Block::cast(self.0.last_child()?)
    }
}

view! {
    /// `loop { … }`
    LoopExpr
}

impl LoopExpr {
    pub fn body(&self) -> Option<Block> {
        child(&self.0)
    }
}

view! {
    /// `match scrutinee { arms }`
    MatchExpr
}

impl MatchExpr {
    pub fn scrutinee(&self) -> Option<Expr> {
        nth(&self.0, 0)
    }

    pub fn arms(&self) -> impl Iterator<Item = MatchArm> + use<> {
        children(&self.0)
    }
}

view! {
    /// `pattern if guard => body`
    MatchArm
}

impl MatchArm {
    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }

    pub fn guard(&self) -> Option<Expr> {
        list(&self.0, SyntaxKind::Guard).next()
    }

    pub fn body(&self) -> Option<Expr> {
        after(&self.0, SyntaxKind::FatArrow)
    }
}

view! {
    /// `|params| body` or `|params| -> Type { … }`.
    ClosureExpr
}

impl ClosureExpr {
    pub fn params(&self) -> impl Iterator<Item = Param> + use<> {
        list(&self.0, SyntaxKind::ParamList)
    }

    pub fn return_type(&self) -> Option<ReturnType> {
        child(&self.0)
    }

    pub fn body(&self) -> Option<Expr> {
        child(&self.0)
    }
}

view! {
    /// `return value`
    ReturnExpr
}

impl ReturnExpr {
    pub fn value(&self) -> Option<Expr> {
        child(&self.0)
    }
}

view! {
    /// `break value`
    BreakExpr
}

impl BreakExpr {
    pub fn value(&self) -> Option<Expr> {
        child(&self.0)
    }
}

view! {
    /// `continue`
    ContinueExpr
}
