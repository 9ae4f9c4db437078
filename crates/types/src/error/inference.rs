//! Messages about types that inference cannot find.

use diagnostics::Diagnostic;
use hir::{Definition, Expr, ExprIdx, FunctionId, Value};

use super::wording::Writer;
use crate::{MAX_TYPE_SIZE, Ty};

impl Writer<'_> {
    pub(super) fn infinite(&self, expected: &Ty, found: &Ty) -> Diagnostic {
        let (found, expected) = (self.ty(found), self.ty(expected));
        self.error(302, "this would need a type that contains itself")
            .with_label(format!("{found} cannot be the same as {expected}"))
            .with_note("a `?` with a number stands for one type that is not known yet")
            .with_help("for nested data, declare a recursive `struct` or `enum`")
    }

    pub(super) fn escapes(&self, expected: &Ty, found: &Ty) -> Diagnostic {
        let generic = self.ty(if found.has_params() { found } else { expected });
        self.error(303, format!("a top-level variable cannot hold {generic}"))
            .with_label("its type changes from call to call")
            .with_help("a variable has one type: pass it in as a parameter instead")
    }

    pub(super) fn needs_signature(&self, function: FunctionId) -> Diagnostic {
        let name = &self.db.hir[function].name;
        let help = format!("write the types of all parameters of `{name}`, and its `->`");
        self.error(305, format!("cannot infer the type of `{name}`"))
            .with_label("this recursion is too general to infer")
            .with_help(help)
    }

    pub(super) fn too_large(&self) -> Diagnostic {
        self.error(306, "this type is too large")
            .with_label(format!("written out, it has over {MAX_TYPE_SIZE} parts"))
            .with_help("keep such data in a list, a struct or an enum")
    }

    /// The type that `user` works on is ambiguous. `bound` is a trait that it was required to have.
    pub(super) fn unknown(&self, user: ExprIdx, bound: Option<hir::TraitId>) -> Diagnostic {
        let label = match (bound, &self.code()[user]) {
            (Some(bound), _) if self.db.needs_data(bound) => {
                "nothing says what type of data this reads or writes".to_owned()
            }
            (Some(bound), _) => {
                format!(
                    "nothing says which `{}` this is for",
                    self.db.trait_name(bound)
                )
            }
            (_, Expr::MethodCall { name, .. }) => format!("it must be known to call `{name}`"),
            (_, Expr::Field { name, .. }) => format!("it must be known to read `{name}`"),
            (_, Expr::TupleField { index, .. }) => format!("it must be known to read `.{index}`"),
            (_, Expr::Index { .. }) => "it must be known to index it".to_owned(),
            (_, Expr::For { .. }) => "it must be known to iterate over it".to_owned(),
            (_, Expr::Try(_)) => "it must be known to use `?`".to_owned(),
            _ => "it must be known to convert it".to_owned(),
        };
        // In `xs[0].len()`, it is `xs` that should be annotated.
        let mut root = self.expr();
        while let Some(Expr::Index { base, .. } | Expr::MethodCall { receiver: base, .. }) =
            root.map(|it| &self.code()[it])
        {
            root = Some(*base);
        }
        let variable = root.and_then(|root| match self.code().referent(root)? {
            Value::Local(local) => Some(Definition::Local(self.body, local)),
            Value::Global(global) => Some(Definition::Global(global)),
            _ => None,
        });
        let message = match (bound, self.short_text(self.place)) {
            (None, Some(text)) => format!("cannot tell the type of `{text}`"),
            _ => "cannot tell which type is meant here".to_owned(),
        };
        let diagnostic = self.error(304, message).with_label(label);
        match variable {
            Some(def) => {
                let name = self.db.hir.name(def);
                diagnostic
                    .with_secondary(self.def(def), format!("annotate it, as in `{name}: Type`"))
            }
            None => diagnostic.with_help("name the value and annotate it: `let name: Type = …`"),
        }
    }
}
