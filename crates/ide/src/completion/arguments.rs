//! The names of parameters, for the arguments of a call.

use hir::Definition;
use syntax::SyntaxKind::{ArgList, NamedArg};
use syntax::SyntaxNode;

use super::{Completion, Context};
use crate::parameters;

impl Context<'_> {
    /// The parameters that `argument` could name. Any can be named, but until a call names one, only
    /// those with defaults are worth a place among the values.
    pub(super) fn argument_names(&self, argument: &SyntaxNode) -> Option<Vec<Completion>> {
        let (db, args) = (
            self.db,
            argument.parent().filter(|it| it.kind() == ArgList)?,
        );
        let Definition::Function(function) = parameters::callee(db, self.module, &args)? else {
            return None;
        };
        let has_names = args.children().any(|it| it.kind() == NamedArg);
        let colon = if argument.kind() == NamedArg { "" } else { ":" };
        let completion = |position: usize| {
            let param = &db.hir[function].params[position];
            let is_offered = param.name != "self" && (has_names || param.default.is_some());
            let def = parameters::variable(db, function, position).filter(|_| is_offered)?;
            Some(self.of(&format!("{}{colon}", param.name), def))
        };
        let open = parameters::not_given(db, function, &args, Some(argument));
        Some(open.into_iter().filter_map(completion).collect())
    }
}
