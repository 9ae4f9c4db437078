//! Messages about arguments that do not match the parameters in number or in name.

use std::ops::RangeInclusive;

use diagnostics::{Diagnostic, is_misspelling};
use hir::{Definition, Expr, FunctionId};

use super::wording::{Writer, closest, counted, listed};
use super::{BadArgument, Place};

impl Writer<'_> {
    pub(super) fn arity(
        &self,
        callee: Option<Definition>,
        expected: &RangeInclusive<usize>,
        found: usize,
    ) -> Diagnostic {
        let hir = self.db.hir;
        let name = callee.map_or("this function".to_owned(), |def| {
            format!("`{}`", hir.name(def))
        });
        let takes = match (*expected.start(), *expected.end()) {
            (least, most) if least == most => counted(most, "argument"),
            (0, most) => format!("at most {}", counted(most, "argument")),
            (least, most) if least + 1 == most => format!("{least} or {most} arguments"),
            (least, most) => format!("{least} to {most} arguments"),
        };
        let mut diagnostic = self.error(307, format!("{name} takes {takes}, not {found}"));
        if let Some(call) = self
            .expr()
            .filter(|&it| matches!(self.code()[it], Expr::MethodCall { .. }))
        {
            let start = self.span(Place::Focus(call)).range.start();
            let range = &mut diagnostic.primary.span.range;
            *range = diagnostics::TextRange::new(start, range.end());
        }
        match callee {
            Some(Definition::Function(it))
                if it.module == hir.prelude() && name.ends_with("print`") =>
            {
                diagnostic.with_help(match found {
                    0 => "for an empty line, write `print(\"\")`",
                    _ => "to print several values, write `print(f\"{a} {b}\")`",
                })
            }
            Some(Definition::Function(it))
                if self.db.is_library(it.module)
                    && self.db.function_name(it) == "List::count"
                    && found == 0
                    && let Some(call) = self.expr()
                    && matches!(self.code()[call], Expr::MethodCall { .. }) =>
            {
                let name = self.span(Place::Focus(call));
                diagnostic.with_fix("to count all the elements, write `len`", name, "len")
            }
            Some(def) => self.with_signature(diagnostic, def),
            None => diagnostic,
        }
    }

    pub(super) fn bad_argument(&self, reason: &BadArgument) -> Diagnostic {
        let (hir, name) = (self.db.hir, self.text(self.place));
        match *reason {
            BadArgument::NoNames(Some(variant)) => self
                .error(
                    325,
                    format!("the fields of `{}` have no names", hir.name(variant)),
                )
                .with_help(format!("remove `{name}:`")),
            BadArgument::NoNames(None) => self
                .error(
                    325,
                    "a closure or a function value takes no named arguments",
                )
                .with_note("names belong to the declaration of a function, not to its type")
                .with_help(format!("remove `{name}:`, and give the arguments in order")),
            BadArgument::UnknownName(function) => self.unknown_parameter(function, name),
            BadArgument::GivenTwice(first) => self
                .error(325, format!("the argument `{name}` is given twice"))
                .with_secondary(
                    self.span(Place::Expr(first)),
                    format!("this is `{name}` already"),
                ),
            BadArgument::Missing(function, ref positions) => {
                let names =
                    Vec::from_iter(positions.iter().map(|&at| &hir[function].params[at].name));
                let message = format!(
                    "this call of `{}` lacks {}",
                    hir[function].name,
                    listed(&names)
                );
                self.with_signature(self.error(307, message), Definition::Function(function))
            }
        }
    }

    fn unknown_parameter(&self, function: FunctionId, name: &str) -> Diagnostic {
        let declared = &self.db.hir[function];
        let diagnostic = self.error(
            325,
            format!("`{}` has no parameter `{name}`", declared.name),
        );
        let names = declared.params.iter().map(|it| it.name.as_str());
        let names = Vec::from_iter(names.filter(|it| !matches!(*it, "self" | "_")));
        let diagnostic = match closest(name, names.iter().copied()) {
            Some(meant) => diagnostic
                .with_fix(
                    format!("did you mean `{meant}`?"),
                    self.span(self.place),
                    meant,
                )
                .keep_fix_if(is_misspelling(name, meant)),
            None if names.is_empty() => diagnostic,
            None => diagnostic.with_help(format!("it has {}", listed(&names))),
        };
        self.with_signature(diagnostic, Definition::Function(function))
    }

    /// Points at a declaration, or spells it out if the user cannot see it.
    fn with_signature(&self, diagnostic: Diagnostic, def: Definition) -> Diagnostic {
        match def {
            Definition::Function(it) if self.db.hir.is_privileged(it.module) => {
                diagnostic.with_note(format!("the signature is `{}`", self.db.display_header(it)))
            }
            _ => self.also(diagnostic, self.def(def), "defined here".to_owned()),
        }
    }
}
