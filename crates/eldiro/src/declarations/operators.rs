//! Operators, each of which is declared as an `impl` of the language's trait for it.
//!
//! `register_operator("*", |k: f64, v: Vec2| v * k)` becomes:
//!
//! ```text
//! impl Mul<Vec2> for Float {
//!     fn mul(self, other: Vec2) -> Vec2
//! }
//! ```

use super::{Fault, OperatorKey};
use crate::host_function::Erased;
use crate::rust_type::RustType;

/// A trait of the language that has one method, which a host can provide.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operator {
    Ord,
    Display,
    Neg,
    /// The one at this position in [`ARITHMETIC`].
    Arithmetic(usize),
    Index,
    SetIndex,
}

/// Each symbol with its trait and that trait's method.
const ARITHMETIC: [[&str; 3]; 5] = [
    ["+", "Add", "add"],
    ["-", "Sub", "sub"],
    ["*", "Mul", "mul"],
    ["/", "Div", "div"],
    ["%", "Rem", "rem"],
];

impl Operator {
    /// The operator that a symbol stands for, if the function has the parameters for it.
    pub(super) fn find(symbol: &str, function: &Erased) -> Result<Self, Fault> {
        let count = function.params().len();
        let operator = match symbol {
            "-" if count == 1 => Self::Neg,
            "[]" => Self::Index,
            "[]=" => Self::SetIndex,
            _ => {
                let at = ARITHMETIC.iter().position(|it| it[0] == symbol);
                Self::Arithmetic(at.ok_or_else(|| unknown_symbol(symbol))?)
            }
        };
        match operator.params().len() {
            wanted if wanted == count => Ok(operator),
            wanted => Err(format!(
                "the operator `{symbol}` has {wanted} operands, but the closure takes {count}"
            )),
        }
    }

    /// The host's type that the operator is listed under, and what tells it from that type's others.
    pub(super) fn key(self, function: &Erased) -> Result<(String, OperatorKey), Fault> {
        let (params, result) = (function.params(), function.result());
        let operands = Vec::from_iter(params.iter().take(2).map(RustType::to_string));
        let written = self.example(&operands);
        let candidates = if let Self::Arithmetic(_) = self { 2 } else { 1 };
        let is_hosts =
            |it: &&RustType| matches!(it, RustType::Opaque { .. } | RustType::Serde { .. });
        let Some(owner) = params.iter().take(candidates).find(is_hosts) else {
            return Err(format!(
                "the operator in `{written}` must work on a type of the host's"
            ));
        };
        let has_one_type = match self {
            Self::Arithmetic(_) => operands[0] == operands[1],
            other => other == Self::Neg,
        };
        if has_one_type && result.to_string() != operands[0] {
            return Err(format!(
                "`{written}` must give a `{}` and not a `{result}`, as an operator on one type \
                 keeps that type: register a method instead",
                operands[0]
            ));
        }
        if self == Self::SetIndex && *result != RustType::UNIT {
            return Err(format!("the operator in `{written}` must return nothing"));
        }
        Ok((owner.to_string(), (self, operands)))
    }

    /// A use of the operator, with types for its operands.
    pub(super) fn example(self, operands: &[String]) -> String {
        let (left, right) = (&operands[0], &operands[operands.len() - 1]);
        match self {
            Self::Ord => format!("{left} < {right}"),
            Self::Display => format!("print({left})"),
            Self::Neg => format!("-{left}"),
            Self::Arithmetic(at) => format!("{left} {} {right}", ARITHMETIC[at][0]),
            Self::Index => format!("{left}[{right}]"),
            Self::SetIndex => format!("{left}[{right}] = …"),
        }
    }

    /// The trait as an `impl` writes it, given the types of the parameters and then of the result.
    pub(super) fn of_trait(self, types: &[String]) -> String {
        match self {
            Self::Ord => "Ord".to_owned(),
            Self::Display => "Display".to_owned(),
            Self::Neg => "Neg".to_owned(),
            Self::Arithmetic(at) if types[0] == types[1] => ARITHMETIC[at][1].to_owned(),
            Self::Arithmetic(at) => format!("{}<{}>", ARITHMETIC[at][1], types[1]),
            Self::Index => format!("Index<{}, {}>", types[1], types[2]),
            Self::SetIndex => format!("SetIndex<{}, {}>", types[1], types[2]),
        }
    }

    pub(super) fn method(self) -> &'static str {
        match self {
            Self::Ord => "cmp",
            Self::Display => "to_string",
            Self::Neg => "neg",
            Self::Arithmetic(at) => ARITHMETIC[at][2],
            Self::Index => "index",
            Self::SetIndex => "set_index",
        }
    }

    pub(super) fn params(self) -> &'static [&'static str] {
        match self {
            Self::Display | Self::Neg => &["self"],
            Self::Ord | Self::Arithmetic(_) => &["self", "other"],
            Self::Index => &["self", "key"],
            Self::SetIndex => &["self", "key", "value"],
        }
    }
}

fn unknown_symbol(symbol: &str) -> Fault {
    let advice = match symbol {
        "==" | "!=" => "call `register_eq`",
        "<" | "<=" | ">" | ">=" => "call `register_ord`",
        "+=" | "-=" | "*=" | "/=" | "%=" => "it comes with the operator that has no `=`",
        _ => "those that can are `+`, `-`, `*`, `/`, `%`, `[]` and `[]=`",
    };
    format!("{symbol:?} cannot be registered as an operator: {advice}")
}
