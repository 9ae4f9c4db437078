//! *Error productions*: rules for the syntax of other languages, which people write out of habit.
//!
//! Recognising `def f(x)` or `i++` gives one precise error where the grammar alone would give
//! several vague ones. Where the meaning is plain, the tree is that of the code that was meant:
//! `def` stands in it as a `FnKw`, so the later stages still see the function.
//!
//! No rule here may match a correct program. `def f(x)` could be the operator `f` between `def` and
//! `(x)`, so a word counts only if the name after it is not declared as an operator.

use syntax::SyntaxKind::{self, *};
use syntax::TextRange;

use super::atom::LITERALS;
use super::control::LOOP_FIRST;
use super::expr::EXPR_FIRST;
use super::{OPERAND_LAST, at_stmt_end, ty};
use crate::error::{Borrowed, Habit, Mistake, Reach};
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::token_set::TokenSet;

/// The word here, if an operand or a name follows it directly.
fn word_before_operand<'a>(p: &Parser<'a>) -> Option<&'a str> {
    const OPERAND: TokenSet = LITERALS.with(&[Ident, SelfKw, SelfTypeKw, FStringStart, LetKw]);
    let next = p.nth(1);
    let is_followed = OPERAND.contains(next.kind) && !next.starts_line;
    (matches!(p.current(), Ident | ReservedKw) && is_followed && !p.is_declared_operator(1))
        .then(|| p.nth_text(0))
}

/// The keyword that the word here stands for, if it starts a definition.
pub(super) fn foreign_keyword(p: &Parser<'_>) -> Option<SyntaxKind> {
    match (word_before_operand(p)?, p.nth(1).kind, p.nth(2).kind) {
        ("var" | "val" | "const" | "static" | "local", Ident, Equals | Colon) => Some(LetKw),
        ("def" | "function" | "func" | "fun", Ident, LParen | Less) => Some(FnKw),
        _ => None,
    }
}

/// Takes `keyword`, or the foreign word that stands for it.
pub(super) fn bump_keyword(p: &mut Parser<'_>, keyword: SyntaxKind) {
    if p.at(keyword) {
        return p.bump();
    }
    let right = match (keyword, p.nth_text(0)) {
        (IfKw, _) => "else if",
        (LetKw, "var" | "local") => "let mut",
        _ => keyword.text().unwrap_or_default(),
    };
    respell(p, right, p.nth(0).range);
    p.bump_as(keyword, 1);
}

/// Takes `kind`, or the token that stands in its place.
pub(super) fn bump_expecting(p: &mut Parser<'_>, kind: SyntaxKind) {
    if !p.eat(kind) {
        bump_respelled(p, kind, 1);
    }
}

/// Takes `count` tokens that should have been one `kind`.
fn bump_respelled(p: &mut Parser<'_>, kind: SyntaxKind, count: usize) {
    let range = p.nth(0).range.cover(p.nth(count - 1).range);
    respell(p, kind.text().unwrap_or_default(), range);
    p.bump_as(kind, count);
}

fn respell(p: &mut Parser<'_>, right: &'static str, range: TextRange) {
    let wrong = p.slice(range).into();
    p.report(Habit::Spelling { wrong, right }.into(), range);
}

pub(super) fn at_not(p: &Parser<'_>) -> bool {
    word_before_operand(p) == Some("not") && p.nth(1).kind != LetKw
}

/// `not` and what `operand` parses after it.
pub(super) fn not(
    p: &mut Parser<'_>,
    operand: impl FnOnce(&mut Parser<'_>) -> Option<CompletedMarker>,
) {
    let (start, first) = (p.nth(0).range.start(), *p.nth(1));
    p.bump_as(Bang, 1);
    let kind = operand(p).map(|it| it.kind);
    let at_operator = p.at_on_line(Ident) && !matches!(p.nth_text(0), "and" | "or");
    let reach = match kind {
        _ if at_operator => Reach::Unknown,
        Some(InfixExpr | CastExpr) => Reach::Operation,
        _ => Reach::Operand,
    };
    let operand = p.range_from(first.range.start());
    let word = TextRange::new(start, operand.start());
    p.report(Habit::Not { operand, reach }.into(), word);
}

/// The `:` after the name of a field, or the `=` that stands in its place.
pub(super) fn bump_field_colon(p: &mut Parser<'_>) {
    if p.at(Equals) {
        p.report(Habit::EqualsInField.into(), p.nth(0).range);
    }
    p.bump_as(Colon, 1);
}

pub(super) fn at_elif(p: &Parser<'_>) -> bool {
    let is_word = p.at(Ident) && matches!(p.nth_text(0), "elif" | "elsif" | "elseif");
    is_word
        && match p.nth(1).kind {
            LParen => p.nth(p.past(1)).kind == LBrace && !p.nth(p.past(1)).starts_line,
            Bang => !p.nth(1).starts_line,
            _ => word_before_operand(p).is_some(),
        }
}

/// Skips a statement that starts with a word such as `class`, `import` or `try`, or with a label
/// that has no quote.
pub(super) fn opt_foreign_stmt(p: &mut Parser<'_>) -> bool {
    let next = p.nth(1);
    if p.at(Ident) && next.kind == Colon && LOOP_FIRST.contains(p.nth(2).kind) {
        let name = p.nth_text(0).into();
        p.error(Habit::UnquotedLabel { name }.into(), p.nth(0).range);
        p.skip_until(at_stmt_end);
        return true;
    }
    let opens_form = !next.starts_line && (next.kind == LBrace || next.kind.is_keyword());
    let word = match word_before_operand(p) {
        _ if p.at_reserved("yield") => return false,
        _ if p.at(ReservedKw) && opens_form => p.nth_text(0),
        Some(word) if next.kind != LetKw => word,
        _ => return false,
    };
    let start = p.nth(0).range;
    if matches!(word, "print" | "eprint") {
        let name = p.node(VariableRef, Parser::bump);
        words_side_by_side(p, name, start);
        return true;
    }
    let Some(habit) = Habit::of_statement(word, p.at(ReservedKw)) else {
        return false;
    };
    p.error(habit.into(), start);
    p.skip_until(at_stmt_end);
    true
}

/// Skips the rest of a statement such as `print x` or `int x = 1`, whose first name is parsed.
pub(super) fn words_side_by_side(p: &mut Parser<'_>, name: CompletedMarker, first: TextRange) {
    let second = *p.nth(0);
    let is_definition = second.kind == Ident && p.nth(1).kind == Equals;
    let m = name.precede(p);
    if is_definition {
        let (word, name) = (p.slice(first).into(), p.slice(second.range).into());
        let habit = Habit::TypeBeforeName { word, name };
        p.error(habit.into(), first.cover(second.range));
    }
    p.bump_until(|p| at_stmt_end(p) || p.at(Comma) && !p.is_top_level());
    let args = p.range_from(second.range.start());
    let name = p.slice(first).into();
    let habit = Habit::CallWithoutParens { name, args };
    p.error(habit.into(), first.cover(args));
    m.complete(p, Error);
}

/// `println!(…)`, `fn(x) { … }`, `f'…'`, `.5` or `{"key": value}`.
pub(super) fn opt_foreign_expr(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    let (start, next) = (p.nth(0).range, p.nth(1).kind);
    // `len` is the number of tokens to skip, where a pair of brackets counts as one.
    let (habit, len) = match (p.current(), next) {
        (Ident, Bang) if p.at_joined(Ident, Bang) && p.nth(2).closer().is_some() => {
            (macro_call(p), 3)
        }
        (Ident, Char | String) if p.at_joined(Ident, next) && is_string_prefix(p.nth_text(0)) => {
            let (prefix, literal) = (p.nth_text(0).into(), p.nth_text(1).into());
            (Habit::PrefixedString { prefix, literal }, 2)
        }
        (FnKw, LParen) if p.nth(p.past(1)).kind == LBrace => (Habit::AnonymousFn, 3),
        (FnKw, LParen) => (Habit::AnonymousFn, 2),
        (Dot, Number) if p.at_joined(Dot, Number) => {
            let right = format!("0.{}", p.nth_text(1));
            (Habit::BarePoint { right }, 2)
        }
        (LBrace, String | Number) if p.nth(2).kind == Colon => (Habit::MapInBraces, 1),
        _ => return None,
    };
    let node = p.node(Error, |p| (0..len).for_each(|_| p.bump_group()));
    p.error(habit.into(), p.range_from(start.start()));
    Some(node)
}

fn macro_call(p: &Parser<'_>) -> Habit {
    // The tokens are the name, the `!`, the opening bracket, and then the arguments.
    let closer = p.past(2) - 1;
    let mut args = Vec::new();
    let (mut first, mut n) = (3, 3);
    while first < closer {
        if n == closer || p.nth(n).kind == Comma {
            args.push(p.slice(p.nth(first).range.cover(p.nth(n - 1).range)));
            first = n + 1;
        }
        n = p.past(n);
    }
    let inside = TextRange::new(p.nth(2).range.end(), p.nth(closer).range.start());
    Habit::of_macro(p.nth_text(0), p.slice(inside), &args)
}

fn is_string_prefix(word: &str) -> bool {
    word.len() <= 2 && word.chars().all(|letter| "bfruBFRU".contains(letter))
}

/// The code of a hole that ends in Python's `=` or `!r`.
pub(super) fn opt_foreign_hole(p: &mut Parser<'_>) -> bool {
    let mut end = 0;
    while !matches!(p.nth(end).kind, Colon | HoleEnd | FStringEnd | Eof) {
        end = p.past(end);
    }
    if end < 2 {
        return false;
    }
    let start = p.nth(0).range.start();
    let habit = match (p.nth(end - 2).kind, p.nth_text(end - 1)) {
        (_, "=") => {
            let code = TextRange::new(start, p.nth(end - 2).range.end());
            let code = p.slice(code).into();
            Habit::NamingHole { code }
        }
        // `{!a}` and `{b && !a}` negate a variable.
        (Bang, "r" | "s" | "a") if end > 2 && OPERAND_LAST.contains(p.nth(end - 3).kind) => {
            let is_operator = p.nth(end - 3).kind == Ident && end > 3;
            if is_operator && OPERAND_LAST.contains(p.nth(end - 4).kind) {
                return false;
            }
            Habit::Conversion
        }
        _ => return false,
    };
    p.skip_until(|p| p.at(Colon));
    p.report(habit.into(), p.range_from(start));
    true
}

/// Whether this is the point of `1.`, where a literal has been parsed.
pub(super) fn at_trailing_point(p: &Parser<'_>) -> bool {
    let (number, next) = (p.previous(), p.nth(1));
    let has_name = (next.kind == Ident || next.kind.is_keyword()) && !next.starts_line;
    number.kind == Number
        && number.range.end() == p.nth(0).range.start()
        && !has_name
        && next.kind != Number
}

/// Takes that point, and returns the kind of the number's node.
pub(super) fn trailing_point(p: &mut Parser<'_>) -> SyntaxKind {
    let (number, point) = (p.previous().range, p.nth(0).range);
    let right = format!("{}.0", p.slice(number));
    p.report(Habit::BarePoint { right }.into(), number.cover(point));
    p.bump();
    Error
}

/// `x++` or `x--`, where `x` has been parsed.
pub(super) fn opt_increment(p: &mut Parser<'_>) -> bool {
    let (kind, wrong, right) = match p.current() {
        Plus if p.at_joined(Plus, Plus) => (PlusEquals, "++", "+= 1"),
        Minus if p.at_joined(Minus, Minus) => (MinusEquals, "--", "-= 1"),
        _ => return false,
    };
    if EXPR_FIRST.contains(p.nth(2).kind) && !p.nth(2).starts_line {
        return false;
    }
    let range = p.nth(0).range.cover(p.nth(1).range);
    p.report(Habit::Increment { wrong, right }.into(), range);
    p.bump_as(kind, 2);
    true
}

/// Takes a binary operator, or `===`, `!==`, `**`, `is not` or the `=` of a condition, and returns
/// the kind of its node.
pub(super) fn bump_binary_operator(p: &mut Parser<'_>) -> SyntaxKind {
    match p.current() {
        Equals => {
            p.report(Habit::EqualsInCondition.into(), p.nth(0).range);
            p.bump_as(EqualsEquals, 1);
        }
        Ident if at_is_not(p) => {
            let is_before_none = p.nth_text(2) == "None";
            let range = p.nth(0).range.cover(p.nth(1).range);
            p.report(Habit::IsNot { is_before_none }.into(), range);
            p.bump();
            p.bump();
            return Error;
        }
        kind @ (EqualsEquals | BangEquals) if p.at_joined(kind, Equals) => {
            bump_respelled(p, kind, 2)
        }
        Star if p.at_joined(Star, Star) => {
            p.report(Habit::Power.into(), p.nth(0).range.cover(p.nth(1).range));
            p.bump_as(Error, 2);
            return Error;
        }
        _ => p.bump(),
    }
    InfixExpr
}

fn at_is_not(p: &Parser<'_>) -> bool {
    (p.nth_text(0), p.nth_text(1)) == ("is", "not")
        && LITERALS.with(&[Ident]).contains(p.nth(2).kind)
        && !p.nth(2).starts_line
        && !p.is_declared_operator(2)
}

/// `&` or `&mut` before a type or a pattern, if it is there.
pub(super) fn skip_borrow(p: &mut Parser<'_>) {
    if p.at(Amp) {
        p.node(Error, |p| bump_borrow(p, Borrowed::of_type(p.nth_text(2))));
    }
}

pub(super) fn bump_borrow(p: &mut Parser<'_>, borrowed: Borrowed) {
    let start = p.nth(0).range.start();
    p.bump();
    let habit = match p.eat(MutKw) && !p.at(SelfKw) {
        true => Habit::MutableBorrow(borrowed),
        false => Habit::Borrow,
    };
    // The fix takes the blank after `mut` too.
    let end = if p.nth(0).starts_line {
        p.previous().range.end()
    } else {
        p.nth(0).range.start()
    };
    p.report(habit.into(), TextRange::new(start, end.max(start)));
}

/// `::<T>`
pub(super) fn turbofish(p: &mut Parser<'_>) {
    let (name, start) = (p.slice(p.previous().range), p.nth(0).range.start());
    let first = p.nth_text(2);
    p.node(Error, |p| {
        p.bump();
        ty::type_args(p);
    });
    let range = p.range_from(start);
    // `parse_int` gives an `Option` where Rust's `parse` gives a `Result`. The fix is right only if
    // the next call is one that both have.
    let is_unwrapped =
        p.nth(2).kind == Dot && matches!(p.nth_text(3), "unwrap" | "expect" | "unwrap_or");
    let right = match (name, first) {
        ("parse", "Int" | "i32" | "i64" | "isize") if is_unwrapped => Some("_int"),
        ("parse", "Float" | "f32" | "f64") if is_unwrapped => Some("_float"),
        // Characters may as well be collected into a string.
        ("collect", "Vec" | "List") if !p.slice(range).to_lowercase().contains("<char>") => {
            Some("")
        }
        ("sum" | "Vec" | "List" | "HashMap" | "Map" | "HashSet" | "Set", _) => Some(""),
        _ => None,
    };
    p.report(Habit::Turbofish { right }.into(), range);
}

/// Reports the second bracket of `decode<Row>(text)` or `decode<List<Row>>(text)`, and returns whether it
/// is at one. The first has passed for a comparison.
pub(super) fn call_with_type_arguments(p: &mut Parser<'_>) -> bool {
    let (name, bracket) = (p.previous().range, p.nth(0).range);
    let is_type = |text: &str| text.starts_with(char::is_uppercase);
    let goes_on = match p.nth(0).kind {
        Greater => p.nth(1).kind == LParen,
        _ => p.at(Less) && is_type(p.nth_text(1)),
    };
    let is_habit = goes_on && is_type(p.slice(name)) && name.end() == bracket.start();
    if is_habit {
        p.error(Habit::Turbofish { right: None }.into(), bracket);
    }
    is_habit
}

/// The `from` or `*` with which Python and JavaScript yield all of a sequence, and that sequence.
pub(super) fn opt_delegation(p: &mut Parser<'_>, sequence: impl FnOnce(&mut Parser<'_>)) -> bool {
    let is_there =
        p.at_on_line(Star) || !p.nth(0).starts_line && word_before_operand(p) == Some("from");
    if is_there {
        p.report(
            Habit::Delegation.into(),
            p.previous().range.cover(p.nth(0).range),
        );
        p.node(Error, |p| {
            p.bump();
            sequence(p);
        });
    }
    is_there
}

/// The `..` before the base of a struct literal, or JavaScript's `...`.
pub(super) fn bump_base_dots(p: &mut Parser<'_>) {
    match p.at_joined(DotDot, Dot) {
        true => bump_respelled(p, DotDot, 2),
        false => p.bump(),
    }
}

/// The `Item =` of Rust's `Iterator<Item = Int>` or the `= Self` of its `trait Add<R = Self>`, if
/// the token `n` ahead is such a `=`.
pub(super) fn skip_type_binding(p: &mut Parser<'_>, n: usize) {
    // In `let xs: List<Int = []`, the `>` is missing instead.
    let is_before_type = matches!(
        p.nth(p.past(n + 1)).kind,
        Less | Greater | GreaterGreater | Comma
    );
    if p.nth(n).kind == Equals && is_before_type {
        p.report(Habit::TypeBinding.into(), p.nth(n).range);
        p.node(Error, |p| (0..2).for_each(|_| p.bump_group()));
    }
}

/// `type Item` in a trait or an `impl`, up to the end of its line or to `stop`.
pub(super) fn associated_type(p: &mut Parser<'_>, stop: impl Fn(&Parser<'_>) -> bool) {
    let name = p.nth_text(1);
    p.associated_types.insert(name);
    p.resume();
    p.error(
        Habit::AssociatedType { name: name.into() }.into(),
        p.nth(0).range,
    );
    p.skip_until(|p| stop(p) || p.nth(0).starts_line);
}

/// Skips `Item` or `Self::Item` where a type is expected, if `type Item` has been reported.
pub(super) fn opt_associated_type_use(p: &mut Parser<'_>) -> bool {
    let last = if p.nth(1).kind == ColonColon { 2 } else { 0 };
    let is_there = p.associated_types.contains(p.nth_text(last));
    if is_there {
        p.node(Error, |p| _ = super::path(p));
    }
    is_there
}

/// `[Int]`
pub(super) fn slice_type(p: &mut Parser<'_>) {
    let start = p.nth(0).range.start();
    let element = (p.past(0) == 3).then(|| p.nth_text(1).into());
    p.skip_until(|_| true);
    p.report(Habit::SliceType { element }.into(), p.range_from(start));
}

/// The `; 5` of `[0; 5]`. Returns the kind of the list's node.
pub(super) fn repeated_element(p: &mut Parser<'_>) -> SyntaxKind {
    p.error(Habit::RepeatedElement.into(), p.nth(0).range);
    p.bump_until(|_| false);
    Error
}

/// The parentheses of `for (let i = 0; i < n; i++) { … }` or `for (x in xs) { … }`.
pub(super) fn opt_foreign_for_head(p: &mut Parser<'_>) -> bool {
    let is_foreign = p.at(LParen) && p.nth(p.past(0)).kind == LBrace;
    if is_foreign {
        let start = p.nth(0).range.start();
        p.skip_until(|_| true);
        p.report(Mistake::from(Habit::ForInParens), p.range_from(start));
    }
    is_foreign
}

/// `Fn(A) -> B` where a trait is expected.
pub(super) fn opt_fn_trait(p: &mut Parser<'_>) -> bool {
    let is_there = matches!(p.nth_text(0), "Fn" | "FnMut" | "FnOnce") && p.nth(1).kind == LParen;
    if is_there {
        let start = p.nth(0).range.start();
        p.node(Error, |p| {
            p.bump();
            p.bump_group();
            ty::opt_return_type(p);
        });
        p.report(Habit::FnTrait.into(), p.range_from(start));
    }
    is_there
}
