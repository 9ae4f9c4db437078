//! A function's, test's or script's code.

use crate::{Database, Expr, ExprIdx, FunctionId, GlobalId, LocalIdx, PatIdx};

/// The code of one function, default, test or script. It holds its closures, but a nested function has a
/// body of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Body {
    pub db: Database,
    /// One pattern for each of the function's parameters, `self` included.
    pub params: Box<[PatIdx]>,
    /// A block, `Missing` for a function with no body, or the value of a default. A script's tail is
    /// its final expression.
    pub root: ExprIdx,
    /// The functions that it names, sorted, each once. Method calls need types and are not here.
    pub functions: Box<[FunctionId]>,
    /// The top-level variables that it reads or assigns, sorted, each once.
    pub globals: Box<[GlobalId]>,
    /// Whether it holds a `yield` outside its closures.
    pub is_generator: bool,
}

/// The syntax that a generated expression stands for, so that errors can use the user's words.
///
/// Every generated expression has one; those that the user wrote inside it have none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sugar {
    /// `loop { if cond { body } else { break } }`
    While,
    /// `loop { match value { pat => body, _ => break } }`
    WhileLet,
    /// `match value { pat => then, _ => otherwise }`. Without `else` both arms give `()`.
    IfLet,
    /// `let (a, b) = match value { pat => (a, b), _ => otherwise }`. The last arm must diverge.
    LetElse,
    /// `{ let mut i: Int = a; let end: Int = b; loop { if i < end { body; i += 1 } else { break } } }`,
    /// where each `continue` is `{ i += 1; continue }`.
    CountedFor,
    /// The call `name(a, b)` for `a name b`.
    NamedInfix,
}

impl Body {
    /// The local variables that stand in the text, without those that lowering made.
    pub fn written_locals(&self) -> impl Iterator<Item = LocalIdx> {
        let locals = self.db.locals.iter();
        locals.filter_map(|(id, local)| (!local.generated).then_some(id))
    }

    /// Whether it has no statement and no value.
    pub fn is_empty(&self) -> bool {
        matches!(&self.db[self.root], Expr::Block { stmts, tail: None } if stmts.is_empty())
    }
}
