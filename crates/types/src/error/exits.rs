//! Messages about `?` and `yield`.

use diagnostics::Diagnostic;
use hir::{Expr, ExprIdx};
use syntax::SyntaxKind;

use super::wording::Writer;
use super::{Cause, Place};
use crate::Ty;

impl Writer<'_> {
    pub(super) fn try_mismatch(&self, operand: &Ty, result: &Ty, cause: Cause) -> Diagnostic {
        let is_option = |ty: &Ty| matches!(ty, Ty::Adt(adt, _) if *adt == self.db.lang().option);
        let passed = match operand.args() {
            [_, error] => format!("an `Err` of {}", self.ty(error)),
            _ => "`None`".to_owned(),
        };
        let message = match cause {
            Cause::Yielded(_) => format!(
                "`?` cannot yield {passed} where an item is {}",
                self.ty(result)
            ),
            _ => format!(
                "`?` cannot return {passed} where the result is {}",
                self.ty(result)
            ),
        };
        let help = match (is_option(operand), is_option(result), self.payload(result)) {
            (true, _, None) => "let the function return an `Option`, or use `match` or `unwrap()`",
            (false, _, None) => "let the function return a `Result`, or use `match` or `unwrap()`",
            (true, ..) => "say what the error is, with `.ok_or(error)?`",
            (false, true, _) => "drop the error, with `.ok()?`",
            (false, false, _) => &self.conversion_help(&operand.args()[1], &result.args()[1]),
        };
        let diagnostic = self.error(318, message);
        let cause = match cause {
            Cause::Result(_) if result.is_unit() => Cause::None,
            cause => cause,
        };
        let diagnostic = self.explain_cause(diagnostic, result, cause);
        match self.explain_try_in_closure(diagnostic.clone()) {
            Some(in_closure) if self.payload(result).is_none() => in_closure,
            in_closure => in_closure.unwrap_or(diagnostic).with_help(help),
        }
    }

    fn conversion_help(&self, from: &Ty, to: &Ty) -> String {
        let [source, target] = [from, to].map(|it| self.ty(it).replace('`', ""));
        let for_all = match (from, to) {
            (Ty::Param(_), Ty::Dyn(..)) | (_, Ty::Param(_)) => None,
            (_, Ty::Dyn(..)) => Some(format!("impl {} for {source}", &target["dyn ".len()..])),
            _ if self.db.is_own_type(from) || self.db.is_own_type(to) => {
                Some(format!("impl From<{source}> for {target}"))
            }
            _ => None,
        };
        let here = "convert the error, with `.map_err(…)?`";
        match (for_all, to) {
            (Some(header), _) => format!("{here}, or let `?` do that: write `{header}`"),
            (None, Ty::Param(_)) => {
                format!("{here}, or give `{target}` the bound `From<{source}>`")
            }
            (None, _) => here.to_owned(),
        }
    }

    pub(super) fn not_tryable(&self, found: &Ty) -> Diagnostic {
        let span = self.span(self.place);
        let diagnostic = self
            .error(317, format!("cannot use `?` on {}", self.ty(found)))
            .with_label("`?` needs an `Option` or a `Result`");
        let before = &self.db.hir.file_text(span.file)[..span.range.start().into()];
        let around = self
            .expr()
            .and_then(|it| self.syntax(it)?.syntax().parent());
        match around.map(|it| it.kind()) {
            _ if found.as_fn().is_some() => {
                diagnostic.with_help("this is a function: call it with `(…)`")
            }
            _ if before.ends_with(char::is_whitespace) => diagnostic
                .with_help("to choose between two values, write `if condition { a } else { b }`"),
            Some(SyntaxKind::Hole) => {
                diagnostic.with_help("remove it; to quote a string, write `{x:?}`")
            }
            around => diagnostic
                .with_fix("remove the `?`", span, "")
                .keep_fix_if(around.is_some()),
        }
    }

    pub(super) fn try_in_generator(&self, item: &Ty) -> Diagnostic {
        let label = match item {
            Ty::Var(_) => "nothing says what this one yields".to_owned(),
            _ => format!("this one yields {}", self.a(item)),
        };
        self.error(318, "`?` needs a generator of `Result`s")
            .with_label(label)
            .with_note("there, a `?` that fails yields its `Err` and finishes the generator")
            .with_help("yield `Ok(…)`, or write `let … else { return }` to finish without an item")
    }

    pub(super) fn generator_result(&self, result: &Ty, body: ExprIdx) -> Diagnostic {
        let message = format!("a generator gives an `Iter`, not {}", self.a(result));
        let mut diagnostic = self.error(326, message);
        diagnostic.primary.span = self.first_line(diagnostic.primary.span);
        if let Some(first) = self.first_yield(body) {
            let label = "this makes it a generator".to_owned();
            diagnostic = self.also(diagnostic, self.head(first), label);
        }
        diagnostic.with_help(match (self.place, result) {
            (Place::Expr(_), _) => {
                "to yield from the function around it, write a `for` loop in place of the closure"
                    .to_owned()
            }
            _ if result.is_unit() => "leave the result out, or write an `Iter`".to_owned(),
            (_, Ty::Adt(adt, _)) if self.db.hir[*adt].name == "Iter" => {
                "this `Iter` hides the built-in one: give it another name".to_owned()
            }
            _ => format!(
                "write {}",
                self.ty(&self.db.lang().iter_of(self.likely_item(result)))
            ),
        })
    }

    /// What a generator that was given this result was meant to yield.
    fn likely_item(&self, result: &Ty) -> Ty {
        let lang = self.db.lang();
        match (result, lang.error_of(result)) {
            (_, Some(error)) => lang.result_of(self.likely_item(&result.args()[0]), error.clone()),
            (Ty::List(args), _) => args[0].clone(),
            (Ty::Adt(adt, args), _) if [lang.option, lang.iter].contains(adt) => args[0].clone(),
            _ => result.clone(),
        }
    }

    fn first_yield(&self, body: ExprIdx) -> Option<ExprIdx> {
        let (mut pending, mut yields) = (vec![body], Vec::new());
        while let Some(expr) = pending.pop() {
            match &self.code()[expr] {
                Expr::Yield(_) => yields.push(expr),
                Expr::Closure(_) => {}
                node => node.walk_children(|child| pending.push(child)),
            }
        }
        yields.into_iter().min()
    }
}
