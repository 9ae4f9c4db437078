//! Views of expressions.

use syntax::{BinaryOp, SyntaxKind, SyntaxToken, UnaryOp};

use crate::view::{child, has, name, node_after, token_where};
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

views! {
    /// Text that the parser could make no sense of, and has reported.
    Error {}

    /// `name` or `self`.
    VariableRef {}

    /// `a::b::c`. As an expression it has several segments or is a lone `Self`.
    Path {}

    /// `lhs + rhs` or `lhs plus rhs`.
    ///
    /// The parser does not know fixities, so it binds a named operator to the left and more loosely
    /// than `||`. A chain of operators that holds a named one therefore has a named one at its top,
    /// and [`Self::flatten`] gives the chain back for regrouping.
    BinaryExpr = InfixExpr {
        lhs: Expr = nth(0),
        rhs: Expr = nth(1),
        /// An `Ident` for a named operator.
        op: SyntaxToken = operator(),
    }

    /// `-expr` or `!expr`.
    UnaryExpr = PrefixExpr {
        expr: Expr = child(),
        op: SyntaxToken = operator(),
    }

    /// `place = value` or `place += value`.
    AssignExpr {
        place: Expr = nth(0),
        value: Expr = nth(1),
        op: SyntaxToken = operator(),
    }

    /// `start..end` or `start..=end`. In an index, either end may be left out.
    RangeExpr {
        op: SyntaxToken = operator(),
        is_inclusive: bool = has(DotDotEquals),
    }

    /// `expr as Type`
    CastExpr {
        expr: Expr = nth(0),
        ty: Type = child(),
    }

    /// `(expr)`
    ParenExpr {
        expr: Expr = child(),
    }

    /// `()`, `(a,)` or `(a, b)`.
    TupleExpr {
        elements: [Expr] = children(),
    }

    /// `[a, b]`
    ListExpr {
        elements: [Expr] = children(),
    }

    /// `[key: value]` or `[:]`.
    MapExpr {
        entries: [MapEntry] = children(),
    }

    /// `key: value`
    MapEntry {
        key: Expr = nth(0),
        value: Expr = after(Colon),
    }

    /// `Point { x: 1, y }`
    StructExpr {
        path: Path = child(),
        fields: [FieldInit] = children(),
    }

    /// `name: value`, or the shorthand `name`.
    FieldInit {
        /// For the shorthand, a [`VariableRef`].
        value: Expr = child(),
    }

    /// `callee(args)`
    CallExpr {
        callee: Expr = nth(0),
        args: [Expr] = list(ArgList),
    }

    /// `receiver.name(args)`
    MethodCallExpr {
        receiver: Expr = nth(0),
        name: SyntaxToken = name(),
        args: [Expr] = list(ArgList),
    }

    /// `receiver.name` or `receiver.0`.
    FieldExpr {
        receiver: Expr = nth(0),
        name: SyntaxToken = name(),
        index_token: SyntaxToken = token(Number),
    }

    /// `receiver[index]`
    IndexExpr {
        receiver: Expr = nth(0),
        index: Expr = nth(1),
    }

    /// `expr?`
    TryExpr {
        expr: Expr = child(),
    }

    /// `{ stmts }`
    Block {
        /// Every statement, the [`Self::tail`] included.
        stmts: [Stmt] = children(),
        /// The last of [`Self::stmts`], if it is an expression with no `;` after it.
        tail: Expr = tail(),
    }

    /// `if condition { … } else …`
    IfExpr {
        condition: Condition = nth(0),
        then_branch: Block = nth(1),
        /// A [`Block`] or another [`IfExpr`].
        else_branch: Expr = nth(2),
    }

    /// `let pattern = value`, after `if` or `while`.
    LetCondition {
        pattern: Pattern = child(),
        value: Expr = after(Equals),
    }

    /// `while condition { … }`
    WhileExpr {
        condition: Condition = nth(0),
        body: Block = nth(1),
    }

    /// `for pattern in iterable { … }`
    ForExpr {
        pattern: Pattern = child(),
        iterable: Expr = after(InKw),
    }

    /// `loop { … }`
    LoopExpr {
        body: Block = child(),
    }

    /// `match scrutinee { arms }`
    MatchExpr {
        scrutinee: Expr = nth(0),
        arms: [MatchArm] = children(),
    }

    /// `pattern if guard => body`
    MatchArm {
        pattern: Pattern = child(),
        guard: Expr = inside(Guard),
        body: Expr = after(FatArrow),
    }

    /// `|params| body` or `|params| -> Type { … }`.
    ClosureExpr {
        params: [Param] = list(ParamList),
        return_type: ReturnType = child(),
        body: Expr = child(),
    }

    /// `return value`
    ReturnExpr {
        value: Expr = child(),
    }

    /// `break value`
    BreakExpr {
        value: Expr = child(),
    }

    /// `continue`
    ContinueExpr {}
}

impl VariableRef {
    pub fn name(&self) -> Option<SyntaxToken> {
        token_where(&self.0, |kind| !kind.is_trivia())
    }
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

impl BinaryExpr {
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

impl UnaryExpr {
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

impl AssignExpr {
    /// `Add` for `+=`; `None` for `=`.
    #[doc(hidden)]
    pub fn compound_op(&self) -> Option<BinaryOp> {
        BinaryOp::from_assignment(self.op()?.kind())
    }
}

impl RangeExpr {
    pub fn start(&self) -> Option<Expr> {
        Expr::cast(self.0.first_child_or_token()?.into_node()?)
    }

    pub fn end(&self) -> Option<Expr> {
        node_after(&self.op()?)
    }
}

impl FieldInit {
    pub fn is_shorthand(&self) -> bool {
        name(&self.0).is_none()
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0).or_else(|| child::<VariableRef>(&self.0)?.name())
    }
}

impl FieldExpr {
    /// The position in a tuple.
    pub fn index(&self) -> Option<u32> {
        self.index_token()?.text().parse().ok()
    }
}

impl ForExpr {
    pub fn body(&self) -> Option<Block> {
        Block::cast(self.0.last_child()?)
    }
}
