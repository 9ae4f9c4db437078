//! Whether the fix of a mistake is certain, given the code around it.
//!
//! The grammar sees a mistake through a few tokens, and from those `i++` should be `i += 1`. But in
//! `let j = i++` the value is used, and the fix would change it. Such questions are answered here,
//! from the finished tree.

use diagnostics::Diagnostic;
use lexer::{Lexer, TokenKind};
use syntax::SyntaxKind::{self, *};
use syntax::{SyntaxNode, SyntaxToken, TextSize, token_at};

use super::{Borrowed, Habit, Mistake, SyntaxError, habit, redeclaration};

/// Why a fix is not offered.
pub(super) enum Doubt {
    /// It is one reading of several, and is still worth a line of help.
    Unsure,
    /// It would mislead.
    Wrong,
    /// This help takes its place.
    Instead(&'static str),
}

impl Doubt {
    pub(super) fn withdraw_fix(self, mut diagnostic: Diagnostic) -> Diagnostic {
        let title = diagnostic.fix.take().map(|fix| fix.title);
        diagnostic.help.extend(match self {
            Self::Unsure => title,
            Self::Wrong => None,
            Self::Instead(help) => Some(help.to_owned()),
        });
        diagnostic
    }
}

/// Which kind of `&mut` may be removed from this text.
///
/// Without its `&mut`, a function still changes its caller's list, but no longer its caller's
/// number. Only a parameter's type tells the two apart, so if any is a value type, none is removed.
/// Otherwise those in arguments go first, while those in the types remain as evidence.
pub(super) fn removable_borrow(errors: &[SyntaxError]) -> Option<Borrowed> {
    let borrows = errors.iter().filter_map(|error| match error.mistake {
        Mistake::Habit(Habit::MutableBorrow(borrowed)) => Some(borrowed),
        _ => None,
    });
    let has = |wanted| borrows.clone().any(|it| it == wanted);
    if has(Borrowed::ValueType) || !has(Borrowed::SharedType) {
        None
    } else if has(Borrowed::Expression) {
        Some(Borrowed::Expression)
    } else {
        Some(Borrowed::SharedType)
    }
}

/// The reason to doubt an error's fix, if there is one.
pub(super) fn about(
    error: &SyntaxError,
    root: &SyntaxNode,
    removable: Option<Borrowed>,
) -> Option<Doubt> {
    let token = token_at(root, error.range.start());
    let before = || code_before(root, error.range.start());
    let after = || code_after(root, error.range.end());
    match &error.mistake {
        Mistake::MissingComma | Mistake::SemicolonForComma
            if !are_elements(root, &before()?, &after()?) =>
        {
            Some(Doubt::Wrong)
        }
        Mistake::MissingComma => missing_comma(root, &before()?, &after()?),
        Mistake::StrayCloser { found } => {
            // Anywhere else, it is as likely that an opener is missing.
            let is_doubled = before().is_some_and(|it| it.kind() == *found);
            let is_last = after().is_none_or(|next| {
                [*found, Semicolon].contains(&next.kind()) || starts_line(root, &next)
            });
            (!is_doubled || !is_last).then_some(Doubt::Instead("remove it, or add its opener"))
        }
        Mistake::ForeignComment { .. } => may_divide(root, &token?).then_some(Doubt::Instead(
            "for a comment, write `#`; to divide, write `/`, which rounds `Int`s towards zero",
        )),
        Mistake::Habit(Habit::Spelling { wrong, .. }) if &**wrong == "static" => {
            let is_local = token?.parent_ancestors().any(|it| it.kind() == Block);
            is_local.then_some(Doubt::Instead(
                "to keep its value between calls, declare it with `let mut` at the top level",
            ))
        }
        Mistake::Habit(Habit::Spelling { wrong, .. }) if &**wrong == "var" => {
            redeclaration::may_be_shared(&token?.parent()?, after()?.text()).then_some(Doubt::Instead(
                "`let mut` makes a new variable for this block; to assign to one that exists, remove `var`",
            ))
        }
        Mistake::Habit(Habit::Increment { .. }) => {
            let step = token?.parent()?;
            let is_place = matches!(
                step.first_child()?.kind(),
                VariableRef | FieldExpr | IndexExpr
            );
            (!is_place || !syntax::is_dropped(step, |_| true)).then_some(Doubt::Instead(
                "an assignment has no value: change the variable in a statement of its own",
            ))
        }
        Mistake::Habit(Habit::EqualsInCondition) => equals_in_condition(&token?.parent()?),
        Mistake::Habit(Habit::MutableBorrow(borrowed)) => {
            let is_argument = token?.parent()?.parent()?.kind() == ArgList;
            let is_sure =
                removable == Some(*borrowed) && (is_argument || *borrowed != Borrowed::Expression);
            (!is_sure).then_some(Doubt::Instead(
                "remove it; to change a number or a string, return the new value",
            ))
        }
        Mistake::Habit(Habit::EqualsInField) => {
            // `do { x = 1 }` and `unsafe { x = 1 }` are meant as blocks.
            let path = token?.parent()?.parent()?.first_child()?;
            let is_type = path.text().to_string().contains(char::is_uppercase);
            (!is_type).then_some(Doubt::Wrong)
        }
        Mistake::Habit(Habit::BarePoint { .. }) => {
            // The digits of `1...5` are not those of a `Float`.
            let touching = syntax::token_before(root, error.range.start())?;
            matches!(touching.kind(), Dot | DotDot).then_some(Doubt::Wrong)
        }
        Mistake::Habit(Habit::CallWithoutParens { args, .. }) => {
            let rest = root.covering_element(error.range).into_node()?;
            let has_comma = (rest.children_with_tokens())
                .any(|it| it.kind() == Comma && args.contains_range(it.text_range()));
            let is_continued = after().is_some_and(|next| {
                matches!(next.kind(), Dot | Comma)
                    || syntax::BinaryOp::from_token(next.kind()).is_some()
            });
            (has_comma || is_continued).then_some(Doubt::Unsure)
        }
        _ => None,
    }
}

/// Whether two tokens end one element of a list and start the next.
fn are_elements(root: &SyntaxNode, last: &SyntaxToken, next: &SyntaxToken) -> bool {
    let covering = root.covering_element(last.text_range().cover(next.text_range()));
    let Some(list) = covering.into_node() else {
        return false;
    };
    let has = |kind| list.children_with_tokens().any(|it| it.kind() == kind);
    let is_word_before_value = matches!(last.text(), "new" | "lambda" | "typeof" | "ref" | "not");
    if last.text_range().end() == next.text_range().start() || is_word_before_value {
        return false;
    }
    match list.kind() {
        StructDef | EnumDef | Variant | StructExpr | StructPattern | MatchExpr | MapExpr => true,
        // `f(int x)` and `f(x Int)` have one parameter.
        ParamList => {
            let is_annotated = last.parent().is_some_and(|it| it.kind() != NamePattern);
            is_annotated || !habit::is_type_name(last.text()) && !habit::is_type_name(next.text())
        }
        // Other languages join two strings that stand side by side, and go on after a `;`.
        ArgList => {
            let are_strings = matches!(last.kind(), String | FStringEnd)
                && matches!(next.kind(), String | FStringStart);
            let ends_closure = has(Semicolon) || has(ClosureExpr) && next.kind() != Pipe;
            let takes_one = is_call_of(&list, &["print", "eprint", "panic", "Some", "Ok", "Err"]);
            !are_strings && !ends_closure && !takes_one
        }
        // A comma would turn `(a b)` into a tuple, and `[1, 2; 3, 4]` is a matrix.
        TupleExpr | ListExpr => {
            let is_semicolon = code_after(root, last.text_range().end()).as_ref() != Some(next);
            !is_semicolon && (list.kind() == ListExpr || has(Comma))
        }
        _ => true,
    }
}

/// Someone who separates elements with spaces may not mean the ones that the parser has found.
fn missing_comma(root: &SyntaxNode, last: &SyntaxToken, next: &SyntaxToken) -> Option<Doubt> {
    let digits = |it: &SyntaxToken| it.text().bytes().take_while(u8::is_ascii_digit).count();
    let is_group = last.kind() == Number && digits(last) <= 3 && digits(next) == 3;
    if is_group && !starts_line(root, next) {
        return Some(Doubt::Instead(
            "add a comma; to group the digits of one number, write `1_000`",
        ));
    }
    let list = root.covering_element(last.text_range().cover(next.text_range()));
    let list = list.into_node()?;
    let is_unsure = matches!(list.kind(), ListExpr | TupleExpr | ArgList)
        && list.children().any(|it| may_be_two(root, &it));
    is_unsure.then_some(Doubt::Instead(
        "add a comma after each element: without one, `a -b`, `a (b)` and `a [b]` are each one element",
    ))
}

/// Whether an expression is spaced like two, as `1 -2` and `xs [0]` are.
fn may_be_two(root: &SyntaxNode, expr: &SyntaxNode) -> bool {
    let is_blank = |offset| token_at(root, offset).is_some_and(|it| it.kind().is_trivia());
    let is_spaced = || {
        let first = expr.first_child()?;
        let joint = code_after(root, first.text_range().end())?;
        let may_start = match expr.kind() {
            InfixExpr => !is_blank(joint.text_range().end()),
            _ => matches!(joint.kind(), LParen | LBracket),
        };
        Some(may_start && is_blank(syntax::trimmed_range(&first).end()))
    };
    match expr.kind() {
        InfixExpr | CallExpr | IndexExpr if is_spaced() == Some(true) => true,
        InfixExpr | PrefixExpr | ClosureExpr => expr.children().any(|it| may_be_two(root, &it)),
        CallExpr | IndexExpr | MethodCallExpr | FieldExpr | TryExpr | CastExpr => {
            expr.first_child().is_some_and(|it| may_be_two(root, &it))
        }
        _ => false,
    }
}

fn is_call_of(args: &SyntaxNode, names: &[&str]) -> bool {
    let callee = args.parent().filter(|it| it.kind() == CallExpr);
    let callee = callee.and_then(|it| it.first_child());
    let name = callee.filter(|it| it.kind() == VariableRef);
    name.and_then(|it| it.first_token())
        .is_some_and(|it| names.contains(&it.text()))
}

/// Whether a comment may be Python's division: it follows a number, and goes on like one.
fn may_divide(root: &SyntaxNode, comment: &SyntaxToken) -> bool {
    let Some(rest) = comment.text().strip_prefix("//") else {
        return false;
    };
    let reads_as_divisor = reads_as_code(rest);
    if starts_line(root, comment) {
        // A long formula is broken before an operator, and only inside parentheses.
        let mut around = comment.parent_ancestors();
        let bracket = around.find(|it| matches!(it.kind(), Block | ParenExpr));
        return reads_as_divisor && bracket.is_some_and(|it| it.kind() == ParenExpr);
    }
    let Some(dividend) = code_before(root, comment.text_range().start()) else {
        return false;
    };
    reads_as_divisor && may_end_number(&dividend)
}

fn may_end_number(token: &SyntaxToken) -> bool {
    let mut around = token.parent_ancestors();
    let Some(node) = around.find(|it| !matches!(it.kind(), Path | PathType)) else {
        return false;
    };
    match (token.kind(), node.kind()) {
        (RParen, ArgList) => !is_call_of(&node, &["print", "eprint", "assert", "assert_eq"]),
        (RParen, ParenExpr | Error) | (RBracket, IndexExpr | Error) => true,
        (Ident, kind) => !matches!(kind, FieldDef | Param | Variant | UseTree | ReturnType),
        (kind, _) => matches!(kind, Number | Float | Question | SelfKw),
    }
}

/// Whether a text starts like an operand or with `=`, and has no two words side by side.
fn reads_as_code(text: &str) -> bool {
    use TokenKind as Kind;
    let is_word = |token: &lexer::Token<'_>| {
        matches!(token.kind, Kind::Ident | Kind::Number | Kind::Float)
            && !matches!(token.text, "and" | "or" | "not" | "is" | "div" | "xor")
    };
    let tokens = Lexer::new(text).filter(|it| it.kind != Kind::Whitespace);
    // What follows a `}` may be the text of an f-string.
    let tokens: Vec<_> = tokens.take_while(|it| it.kind != Kind::RBrace).collect();
    let starts_operand = tokens.first().is_some_and(|first| {
        let is_sign = matches!(first.kind, Kind::Minus | Kind::LParen | Kind::Equals);
        is_word(first) || is_sign || first.kind == Kind::SelfKw
    });
    starts_operand && !tokens.windows(2).any(|pair| pair.iter().all(is_word))
}

fn equals_in_condition(comparison: &SyntaxNode) -> Option<Doubt> {
    let (left, right) = (comparison.first_child()?, comparison.last_child()?);
    let is_pattern = match left.kind() {
        CallExpr => (left.first_child()?.text().to_string()).contains(char::is_uppercase),
        kind => matches!(kind, TupleExpr | ListExpr | StructExpr),
    };
    let reads_next = comparison.parent()?.kind() == WhileExpr
        && matches!(right.kind(), CallExpr | MethodCallExpr | TryExpr);
    (is_pattern || reads_next).then_some(Doubt::Instead(
        "to compare, write `==`; to bind a name, write `let Some(x) = …`",
    ))
}

fn code_before(root: &SyntaxNode, offset: TextSize) -> Option<SyntaxToken> {
    let ending_at = |end| syntax::token_before(root, end);
    std::iter::successors(ending_at(offset), |it| ending_at(it.text_range().start()))
        .find(|it| !it.kind().is_trivia())
}

fn code_after(root: &SyntaxNode, offset: TextSize) -> Option<SyntaxToken> {
    std::iter::successors(token_at(root, offset), |it| {
        token_at(root, it.text_range().end())
    })
    .find(|it| !it.kind().is_trivia())
}

fn starts_line(root: &SyntaxNode, token: &SyntaxToken) -> bool {
    syntax::token_before(root, token.text_range().start())
        .is_none_or(|it| it.kind() == SyntaxKind::Whitespace && it.text().contains(['\r', '\n']))
}
