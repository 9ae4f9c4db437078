//! Binary operators, and the regrouping of chains that hold a named one.
//!
//! A program may declare its own operators, as in `infix 9 minus`. The parser does not know their
//! precedence, so it treats them all as binding most loosely, and this pass corrects the tree
//! afterwards. Haskell does the same, and calls it *fixity resolution*.
//!
//! ```text
//! written      2 * 10 minus 3 + 1
//! parsed       (2 * 10) minus (3 + 1)
//! flattened    2, then the links (* 10) (minus 3) (+ 1)
//! grouped      minus(2 * 10, 3) + 1
//! ```
//!
//! The grouping is the same algorithm as the parser's (Pratt, "Top Down Operator Precedence",
//! 1973), run over the list of links instead of tokens.

use std::iter::Peekable;
use std::vec;

use cancellation::recurse;
use syntax::SyntaxToken;
use text_size::TextRange;

use super::Context;
use super::variables::Access;
use crate::declarations::Fixity;
use crate::error::ExprError;
use crate::names::Namespace;
use crate::resolver::steps::Step;
use crate::{BinaryOp, Expr, ExprIdx, Literal, Sugar};

/// An operator of a chain, with the operand after it.
struct Link {
    op: SyntaxToken,
    /// `None` for a name that is no operator.
    fixity: Option<Fixity>,
    rhs: Operand,
    /// For a word from another language, such as `and`, whether Eldiro's symbol for it would mean
    /// the same here. Only then does the error offer the symbol as a fix.
    fits_symbol: bool,
}

/// An expression with the range of its text, parentheses included.
pub(super) type Operand = (ExprIdx, TextRange);

impl Link {
    fn level(&self) -> u8 {
        self.fixity.map_or(0, |it| it.level)
    }
}

impl Context<'_> {
    pub(super) fn binary(&mut self, binary: &ast::BinaryExpr) -> ExprIdx {
        let range = binary.range();
        let builtin = |op: SyntaxToken| Some((syntax::BinaryOp::from_token(op.kind())?, op));
        let Some((op, token)) = binary.op().and_then(builtin) else {
            return self.chain(binary);
        };
        let lhs = self.required(binary.lhs(), range);
        let rhs = self.required(binary.rhs(), range);
        let (op, focus) = (binary_op(op), Some(token.text_range()));
        self.alloc_focused(Expr::Binary { op, lhs, rhs }, range, focus)
    }

    fn chain(&mut self, chain: &ast::BinaryExpr) -> ExprIdx {
        let (first, rest) = chain.flatten();
        self.regroup(first, &rest, TextRange::empty(chain.range().start()))
            .0
    }

    /// How an operator binds, or `None` for a name that is no operator.
    pub(super) fn fixity(&self, op: &SyntaxToken) -> Option<Fixity> {
        match syntax::BinaryOp::from_token(op.kind()) {
            Some(builtin) => Some(Fixity {
                level: builtin.level(),
                groups_right: false,
            }),
            None => self.resolver.env.fixity(op.text(), op.text_range().start()),
        }
    }

    /// Lowers a flattened chain of operators. `before` is where a missing first operand is blamed.
    pub(super) fn regroup(
        &mut self,
        first: Option<ast::Expr>,
        rest: &[(SyntaxToken, Option<ast::Expr>)],
        before: TextRange,
    ) -> Operand {
        let first = self.operand(first, before);
        let link = |(op, rhs): (SyntaxToken, _)| {
            let fixity = self.fixity(&op);
            Link {
                rhs: self.operand(rhs, op.text_range()),
                op,
                fixity,
                fits_symbol: false,
            }
        };
        let mut links: Vec<_> = rest.iter().cloned().map(link).collect();
        let Some(last) = links.last() else {
            return first;
        };
        self.resolver.note(Step::Chain(first.1.cover(last.rhs.1)));
        self.resolver.depth += 1;
        for index in 0..links.len() {
            self.resolver
                .note(Step::Fixity(&links[index].op, links[index].fixity));
            links[index].fits_symbol =
                links[index].fixity.is_none() && self.fits_symbol(&links, index);
        }
        self.check_grouping(&links);
        let grouped = self.group(first, &mut links.into_iter().peekable(), 0);
        self.resolver.depth -= 1;
        grouped
    }

    pub(super) fn operand(&mut self, operand: Option<ast::Expr>, before: TextRange) -> Operand {
        let range = operand
            .as_ref()
            .map_or(TextRange::empty(before.end()), ast::Expr::range);
        (self.required(operand, before), range)
    }

    /// Whether the word at `index`, which is no operator, could be replaced by a symbol.
    fn fits_symbol(&self, links: &[Link], index: usize) -> bool {
        let Link { op, rhs, .. } = &links[index];
        let is_function = self.locals.get(op.text()).flatten().is_some()
            || self.resolver.lookup(Namespace::Value, op).is_some();
        let neighbours = [index.checked_sub(1), Some(index + 1)];
        let mut neighbours = neighbours.into_iter().filter_map(|it| links.get(it?));
        let right = &self.resolver.db[rhs.0];
        let is_bool = matches!(right, Expr::Literal(Literal::Bool(_)));
        let is_value = matches!(right, Expr::Literal(_) | Expr::List(_) | Expr::Map(_));
        let fits = match op.text() {
            // `name or "nobody"` picks one of two values.
            "and" | "or" => {
                is_bool || !is_value || links.get(index + 1).is_some_and(|it| it.fixity.is_some())
            }
            // `^` binds more tightly than a comparison, and the word does not.
            "xor" => links.len() == 1,
            // Between lists or structs, `is` asks what `same` does.
            "is" => {
                let is_none = matches!(right, Expr::VariableRef { var, .. } if var == "None");
                (is_none || matches!(right, Expr::Literal(_)))
                    && neighbours.all(|it| matches!(it.op.text(), "and" | "or" | "&&" | "||"))
            }
            _ => true,
        };
        fits && !is_function
    }

    /// Reports two operators of one level that cannot be grouped: one associates to the left and
    /// the other to the right, or both are comparisons. `open` is a stack of the operators whose
    /// right operand has not ended, in rising order of level.
    fn check_grouping(&mut self, links: &[Link]) {
        let is_comparison = |link: &Link| {
            syntax::BinaryOp::from_token(link.op.kind()).is_some_and(|op| op.is_comparison())
        };
        let mut open: Vec<&Link> = Vec::new();
        for link in links {
            while open.pop_if(|last| last.level() > link.level()).is_some() {}
            if let Some(last) = open.pop_if(|last| last.level() == link.level()) {
                let [first, second] = [last, link].map(|it| it.op.text().into());
                let first_range = last.op.text_range();
                if last.fixity != link.fixity {
                    let error = ExprError::MixedGrouping {
                        first,
                        second,
                        first_range,
                        level: link.level(),
                    };
                    self.report(link.op.text_range(), error);
                } else if is_comparison(last) && is_comparison(link) {
                    let error = ExprError::ChainedComparison { first_range };
                    self.report_unless_broken(link.op.text_range(), error);
                }
            }
            open.push(link);
        }
    }

    /// Extends `lhs` with every following link whose operator has at least `min_level`.
    fn group(
        &mut self,
        mut lhs: Operand,
        links: &mut Peekable<vec::IntoIter<Link>>,
        min_level: u8,
    ) -> Operand {
        while let Some(link) = links.next_if(|link| link.level() >= min_level) {
            let groups_right = link.fixity.is_some_and(|it| it.groups_right);
            // The right operand takes in operators of the same level only if they group to the right.
            let rhs_level = link.level() + if groups_right { 0 } else { 1 };
            let rhs = recurse(|| self.group(link.rhs, links, rhs_level));
            self.resolver.note(Step::Group(lhs.1, &link.op, rhs.1));
            let range = lhs.1.cover(rhs.1);
            lhs = (self.apply(&link, lhs.0, rhs.0, range), range);
        }
        lhs
    }

    fn apply(&mut self, link: &Link, lhs: ExprIdx, rhs: ExprIdx, range: TextRange) -> ExprIdx {
        let focus = link.op.text_range();
        if let Some(builtin) = syntax::BinaryOp::from_token(link.op.kind()) {
            let op = binary_op(builtin);
            return self.alloc_focused(Expr::Binary { op, lhs, rhs }, range, Some(focus));
        }
        if link.fixity.is_none() {
            let (name, fits_symbol) = (link.op.text().into(), link.fits_symbol);
            self.report(focus, ExprError::NotInfix { name, fits_symbol });
            return self.alloc(Expr::Invalid([lhs, rhs].into()), range);
        }
        let callee = self.name_expr(&link.op, Access::Read);
        let args = [lhs, rhs].into();
        let call = self.alloc_focused(Expr::Call { callee, args }, range, Some(focus));
        self.resolver.db.sugar.insert(call, Sugar::NamedInfix);
        call
    }
}

pub(super) fn binary_op(op: syntax::BinaryOp) -> BinaryOp {
    macro_rules! same_name {
        ($($name:ident)*) => { match op { $(syntax::BinaryOp::$name => BinaryOp::$name),* } };
    }
    same_name!(Add Sub Mul Div Rem Shl Shr BitAnd BitXor BitOr Eq Ne Lt Le Gt Ge And Or)
}
