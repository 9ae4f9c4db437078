//! Views of expressions.

use syntax::{BinaryOp, SyntaxKind, SyntaxToken, UnaryOp};

use crate::view::{child, has, name, node_after, token_where};
use crate::{
    FString, Literal, Param, Pattern, ReturnType, Stmt, Type, TypeArgList, Value, VariableDef,
};

choice! {
    /// An expression.
    Expr {
        VariableRef, Literal, BinaryExpr, CallExpr, MethodCallExpr, FieldExpr, IndexExpr, Block,
        IfExpr, AssignExpr, UnaryExpr, ParenExpr, FString, Path, RangeExpr, CastExpr, TupleExpr,
        ListExpr, MapExpr, StructExpr, TryExpr, WhileExpr, ForExpr, LoopExpr, MatchExpr,
        ClosureExpr, ReturnExpr, BreakExpr, ContinueExpr, YieldExpr, DiscardExpr, Error,
    }
}

choice! {
    /// The head of an `if` or a `while`.
    Condition { LetCondition, LetChain, Expr }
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
        /// The left operand.
        lhs: Expr = nth(0),
        /// The right operand.
        rhs: Expr = nth(1),
        /// An `Ident` for a named operator.
        op: SyntaxToken = operator(),
    }

    /// `-expr` or `!expr`.
    UnaryExpr = PrefixExpr {
        /// The operand.
        expr: Expr = child(),
        /// The `-` or the `!`.
        op: SyntaxToken = operator(),
    }

    /// `place = value` or `place += value`.
    AssignExpr {
        /// What is assigned to.
        place: Expr = nth(0),
        /// What follows the operator.
        value: Expr = nth(1),
        /// The `=`, or the `+=` or the like.
        op: SyntaxToken = operator(),
    }

    /// `start..end` or `start..=end`. In an index, either end may be left out.
    RangeExpr {
        /// The `..` or the `..=`.
        op: SyntaxToken = operator(),
        /// Whether it is written with `..=`.
        is_inclusive: bool = has(DotDotEquals),
    }

    /// `expr as Type`
    CastExpr {
        /// The value to convert.
        expr: Expr = nth(0),
        /// The type to convert it to.
        ty: Type = child(),
    }

    /// `(expr)`
    ParenExpr {
        /// What the parentheses hold.
        expr: Expr = child(),
    }

    /// `()`, `(a,)` or `(a, b)`.
    TupleExpr {
        /// The elements, in order.
        elements: [Expr] = children(),
    }

    /// The `_` of `(a, _) = value`. The parser accepts one in any parentheses.
    DiscardExpr {}

    /// `[a, b]`
    ListExpr {
        /// The elements, in order.
        elements: [Expr] = children(),
    }

    /// `[key: value]` or `[:]`.
    MapExpr {
        /// The entries, in order.
        entries: [MapEntry] = children(),
    }

    /// `key: value`
    MapEntry {
        /// What comes before the colon.
        key: Expr = nth(0),
        /// What follows the colon.
        value: Expr = after(Colon),
    }

    /// `Point { x: 1, y, ..base }`
    StructExpr {
        /// The struct or the variant.
        path: Path = child(),
        /// The fields, in written order.
        fields: [FieldInit] = children(),
        /// Where the other fields come from, if that is written.
        base: StructBase = child(),
    }

    /// `..base`, at the end of a struct literal.
    StructBase {
        /// What follows the dots.
        value: Expr = child(),
    }

    /// `name: value`, or the shorthand `name`.
    FieldInit {
        /// For the shorthand, a [`VariableRef`].
        value: Expr = child(),
    }

    /// `callee(args)`
    CallExpr {
        /// What is called.
        callee: Expr = nth(0),
        /// The arguments that have no name, in order.
        args: [Expr] = list(ArgList),
        /// The arguments that follow those, in written order.
        named_args: [NamedArg] = list(ArgList),
    }

    /// `name: value`, among the arguments of a call.
    NamedArg {
        /// The parameter's name.
        name: SyntaxToken = name(),
        /// What follows the colon.
        value: Expr = child(),
    }

    /// `receiver.name(args)`
    MethodCallExpr {
        /// What comes before the dot.
        receiver: Expr = nth(0),
        /// The method's name.
        name: SyntaxToken = name(),
        /// The arguments that have no name, without the receiver.
        args: [Expr] = list(ArgList),
        /// The arguments that follow those, in written order.
        named_args: [NamedArg] = list(ArgList),
    }

    /// `receiver.name` or `receiver.0`.
    FieldExpr {
        /// What comes before the dot.
        receiver: Expr = nth(0),
        /// The field's name, unless it is a number.
        name: SyntaxToken = name(),
        /// The number of a tuple's field.
        index_token: SyntaxToken = token(Number),
    }

    /// `receiver[index]`
    IndexExpr {
        /// What is indexed.
        receiver: Expr = nth(0),
        /// What the brackets hold.
        index: Expr = nth(1),
    }

    /// `expr?`
    TryExpr {
        /// What comes before the `?`.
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
        /// What is tested.
        condition: Condition = nth(0),
        /// The block that runs if the test passes.
        then_branch: Block = nth(1),
        /// A [`Block`] or another [`IfExpr`].
        else_branch: Expr = nth(2),
    }

    /// `let Some(n) = o && n > 0`, after `if` or `while`.
    LetChain {
        /// The conditions between the `&&`s, in order. None is itself a chain.
        links: [Condition] = children(),
    }

    /// `let pattern = value`, after `if` or `while`.
    ///
    /// Where only names can tell whether an `&&` after a lone `let` starts a chain, the value holds
    /// it: if the pattern is made of lower-case names, or if the condition has a named operator.
    LetCondition {
        /// What the value must match.
        pattern: Pattern = child(),
        /// What follows the `=`.
        value: Expr = after(Equals),
    }

    /// `'label: while condition { … }`
    WhileExpr {
        /// The label with its quote, if one is written.
        label: SyntaxToken = token(Label),
        /// What is tested before each iteration.
        condition: Condition = nth(0),
        /// The block that is repeated.
        body: Block = nth(1),
    }

    /// `'label: for pattern in iterable { … }`
    ForExpr {
        /// The label with its quote, if one is written.
        label: SyntaxToken = token(Label),
        /// What each element is bound to.
        pattern: Pattern = child(),
        /// What follows `in`.
        iterable: Expr = after(InKw),
    }

    /// `'label: loop { … }`
    LoopExpr {
        /// The label with its quote, if one is written.
        label: SyntaxToken = token(Label),
        /// The block that is repeated.
        body: Block = child(),
    }

    /// `match scrutinee { arms }`
    MatchExpr {
        /// The value that is matched.
        scrutinee: Expr = nth(0),
        /// The arms, in order.
        arms: [MatchArm] = children(),
    }

    /// `pattern if guard => body`
    MatchArm {
        /// What the value must match.
        pattern: Pattern = child(),
        /// The condition after `if`.
        guard: Expr = inside(Guard),
        /// What follows the `=>`.
        body: Expr = after(FatArrow),
    }

    /// `|params| body`, `|params| -> Type { … }`, or what follows the name of a `let fn`.
    ClosureExpr {
        /// The parameters, in order.
        params: [Param] = list(ParamList),
        /// The `-> Type`, if it is written.
        return_type: ReturnType = child(),
        /// What a call evaluates.
        body: Expr = child(),
    }

    /// `return value`
    ReturnExpr {
        /// The result, if one is written.
        value: Expr = child(),
    }

    /// `yield value`
    YieldExpr {
        /// The element that the generator gives.
        value: Expr = child(),
    }

    /// `break 'label value`
    BreakExpr {
        /// The label of the loop to leave, if one is written.
        label: SyntaxToken = token(Label),
        /// The value of the loop, if one is written.
        value: Expr = child(),
    }

    /// `continue 'label`
    ContinueExpr {
        /// The label of the loop to go on with, if one is written.
        label: SyntaxToken = token(Label),
    }
}

impl VariableRef {
    /// The name, or the keyword `self`.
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

    /// The `<A, B>` after a path that names a trait, if it is written.
    pub fn trait_args(&self) -> Option<TypeArgList> {
        TypeArgList::cast(self.0.next_sibling()?)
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
    /// What comes before the dots.
    pub fn start(&self) -> Option<Expr> {
        Expr::cast(self.0.first_child_or_token()?.into_node()?)
    }

    /// What follows the dots.
    pub fn end(&self) -> Option<Expr> {
        node_after(&self.op()?)
    }
}

impl FieldInit {
    /// Whether it is a lone name, with no colon.
    pub fn is_shorthand(&self) -> bool {
        name(&self.0).is_none()
    }

    /// The field's name, in either form.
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

impl ClosureExpr {
    /// The name by which the closure of a `let fn` calls itself.
    pub fn own_name(&self) -> Option<SyntaxToken> {
        let def = VariableDef::cast(self.0.parent()?)?;
        def.name().filter(|_| def.is_fn())
    }
}

impl ForExpr {
    /// The block that is repeated.
    pub fn body(&self) -> Option<Block> {
        Block::cast(self.0.last_child()?)
    }
}
