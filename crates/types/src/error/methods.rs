//! The message about a method that a type does not have, and what the call was meant as.
//!
//! Another method is suggested only if it does the same and takes the arguments that were written.

use ast::Position;
use diagnostics::{Diagnostic, Span, TextRange, is_misspelling};
use hir::{AdtKind, Definition, Expr, ExprIdx, FunctionId, Owner, TraitId, VariantId};
use rustc_hash::FxHashSet;
use syntax::{SyntaxKind, SyntaxNode};

use super::members::find;
use super::wording::Writer;
use super::{Place, habits};
use crate::lints::changes_receiver;
use crate::{Db, Member, MemberKind, Resolution, Ty};

const COUNT_CHARS: &str = "chars().len";

pub(super) const STRING_UNITS: &str =
    "`len()` counts bytes, as the positions of a slice do, and `chars().len()` characters";

/// A call of a method that does not exist.
struct Call<'a> {
    expr: ExprIdx,
    receiver: &'a Ty,
    name: &'a str,
    args: &'a [ExprIdx],
    /// The type that the code around the call asks for, if that is known.
    expected: Option<&'a Ty>,
    members: Vec<Member>,
}

impl Writer<'_> {
    pub(super) fn no_method(&self, receiver: &Ty, name: &str, expected: Option<&Ty>) -> Diagnostic {
        let message = format!("{} has no method `{name}`", self.ty(receiver));
        let diagnostic = self.error(311, message);
        let Some(expr) = self.expr().filter(|_| self.suggests) else {
            return diagnostic;
        };
        let Expr::MethodCall { args, .. } = &self.code()[expr] else {
            return diagnostic;
        };
        let members = self.members(receiver);
        if find(&members, name).is_some() {
            return diagnostic.with_help(format!(
                "`{name}` is a field: read it with `x.{name}`, or call what it holds with `(x.{name})(…)`"
            ));
        }
        if self.is_in_payload(receiver, name) {
            return self.suggest_unwrap(diagnostic);
        }
        if let Some(of_trait) = self.trait_with(name) {
            let (ty, of_trait) = (self.ty(receiver), self.db.trait_name(of_trait));
            return diagnostic.with_help(match receiver {
                Ty::Param(_) => format!("give {ty} the bound `{of_trait}`"),
                _ => format!("`{name}` belongs to `{of_trait}`, which {ty} does not implement"),
            });
        }
        let call = Call {
            expr,
            receiver,
            name,
            args,
            expected,
            members,
        };
        self.guess_method(diagnostic, &call)
    }

    fn guess_method(&self, diagnostic: Diagnostic, call: &Call<'_>) -> Diagnostic {
        let &Call {
            receiver,
            name,
            args,
            ..
        } = call;
        let (place, is_iter) = (
            self.span(self.place),
            self.db.lang().item_of(receiver).is_some(),
        );
        if let Some(ours) = self.synonym(receiver, &call.members, name, args) {
            if self.mixes_units(ours) {
                return diagnostic.with_help(STRING_UNITS);
            }
            let is_library = matches!(receiver, Ty::Adt(adt, _) if self.db.is_library(adt.module))
                || !matches!(receiver, Ty::Adt(..) | Ty::Param(_) | Ty::Dyn(..));
            if is_library
                && habits::result_differs(receiver, name, ours)
                && !self.is_dropped(call.expr)
            {
                return diagnostic.with_help(format!(
                    "`{ours}` has that effect, but its result may not be the one that is expected here"
                ));
            }
            return diagnostic
                .with_fix(format!("did you mean `{ours}`?"), place, ours)
                .keep_fix_if(is_library);
        }
        let advice = habits::calendar(self.db, receiver, name);
        if let Some(advice) = advice.or_else(|| habits::method(receiver, name)) {
            return diagnostic.with_help(advice);
        }
        if args.is_empty() {
            match name {
                "clone" | "copy" | "to_owned" | "to_vec" => return self.copying(diagnostic, call),
                "collect" if self.collects_existing_list(call) => {
                    return diagnostic
                        .with_fix("for a list of its own, write `copy`", place, "copy")
                        .keep_fix_if(self.why_needless(call).is_some_and(|(_, is_sure)| is_sure));
                }
                "collect" if is_iter => return self.collecting(diagnostic, call),
                "into" if let Some(to) = call.expected.filter(|it| self.db.is_own_type(it)) => {
                    let to = self.ty(to);
                    return diagnostic
                        .with_help(format!("an `impl From` for {to} converts: call its `from`"));
                }
                "len" if is_iter => {
                    return diagnostic
                        .with_help("`count()` walks an iterator to its end, and gives its length");
                }
                _ if let Some((why, is_sure)) = self.why_needless(call) => {
                    return self.remove_call(diagnostic, call, why).keep_fix_if(is_sure);
                }
                _ => {}
            }
        }
        if let Some((conversion, is_sure)) = self.conversion_to_list(call) {
            let new = format!("{conversion}().{name}");
            return diagnostic
                .with_fix(format!("a list has it: write `{new}`"), place, new)
                .keep_fix_if(is_sure);
        }
        let iterator = self.db.lang().iter_of(Ty::Error);
        if find(&call.members, "iter").is_some() && find(&self.members(&iterator), name).is_some() {
            return diagnostic.with_help(format!("an `Iter` has it: write `iter().{name}(…)`"));
        }
        if find(&call.members, "next").is_some()
            && !is_iter
            && (name == "iter" || find(&self.members(&iterator), name).is_some())
        {
            return diagnostic.with_help("`Iter::from_fn(|| value.next())` makes an `Iter` of it");
        }
        if *receiver == Ty::Int && find(&self.members(&Ty::Float), name).is_some() {
            return diagnostic.with_help(format!("`Float` has it: write `(n as Float).{name}(…)`"));
        }
        let fits = |it: &&Member| self.taking(receiver, it, args).is_some();
        let fitting: Vec<_> = call.members.iter().filter(fits).collect();
        self.suggest_spelling(diagnostic, name, &fitting)
    }

    /// Whether the value is unused. If it ends a function, that means that no caller uses the
    /// result.
    fn is_dropped(&self, expr: ExprIdx) -> bool {
        let drops_result = |function: &SyntaxNode| {
            let def = ast::FnDef::cast(function.clone())?;
            // Only a free function's result is inferred.
            if matches!(
                function.parent()?.kind(),
                SyntaxKind::ImplDef | SyntaxKind::TraitDef
            ) {
                return Some(true);
            }
            let (name, root) = (def.name()?, function.ancestors().last()?);
            let mut uses = root.descendants().filter(|it| {
                it.kind() == SyntaxKind::VariableRef
                    && it.first_token().is_some_and(|it| it.text() == name.text())
            });
            let is_dropped_call = |call: SyntaxNode| {
                call.kind() == SyntaxKind::CallExpr && syntax::is_dropped(call, |it| it == function)
            };
            Some(!def.is_pub() && uses.all(|it| it.parent().is_some_and(is_dropped_call)))
        };
        self.syntax(expr).is_some_and(|it| {
            syntax::is_dropped(it.syntax().clone(), |it| drops_result(it) == Some(true))
        })
    }

    /// Eldiro's name for a method of another language. It may be a chain, such as `chars().len`.
    pub(super) fn synonym(
        &self,
        receiver: &Ty,
        members: &[Member],
        name: &str,
        args: &[ExprIdx],
    ) -> Option<&'static str> {
        let mut synonyms = habits::synonyms(receiver, name).into_iter();
        match synonyms.find(|it| self.method_taking(receiver, members, it, args).is_some())? {
            // Elsewhere the length of a string counts characters, and `len` counts bytes.
            "len" if *receiver == Ty::String => Some(COUNT_CHARS),
            ours => Some(ours),
        }
    }

    /// `x.clone()`. Only a value that cannot change is as good as its copy, and `copy` is shallow.
    fn copying(&self, diagnostic: Diagnostic, call: &Call<'_>) -> Diagnostic {
        let receiver = call.receiver;
        match receiver {
            Ty::List(_) | Ty::Map(_) | Ty::Set(_)
                if receiver.args().iter().any(|it| holds_object(self.db, it)) =>
            {
                diagnostic
                    .with_help("`copy()` makes a new collection, but its elements stay shared")
            }
            Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::Bytes => {
                diagnostic.with_fix("did you mean `copy`?", self.span(self.place), "copy")
            }
            _ if call.name == "to_vec" => diagnostic,
            _ if self.db.lang().item_of(receiver).is_some() => diagnostic
                .with_help("an iterator is walked once: keep its `to_list()`, or make another"),
            &Ty::Adt(adt, _)
                if self.db.is_own_type(receiver) && self.db.hir[adt].kind == AdtKind::Struct =>
            {
                let name = &self.db.hir[adt].name;
                diagnostic.with_help(format!(
                    "build a new value, `{name} {{ ..old }}`, whose fields stay shared"
                ))
            }
            _ if holds_object(self.db, receiver) => diagnostic.with_help(
                "structs and collections are shared: for a copy, build a new value from the parts",
            ),
            _ => self.remove_call(
                diagnostic,
                call,
                "this value never changes, so it needs no copy",
            ),
        }
    }

    /// `x.collect()`, which in Rust makes whatever collection is expected.
    fn collecting(&self, diagnostic: Diagnostic, call: &Call<'_>) -> Diagnostic {
        let (ours, is_sure) = match (call.expected, &call.receiver.args()[0]) {
            (Some(Ty::Set(_)), _) => ("to_set", true),
            (Some(Ty::Map(_)), _) => ("to_map", true),
            (Some(Ty::String), _) => {
                return diagnostic.with_help("for a string, write `join(\"\")`");
            }
            (Some(expected), _) if self.db.lang().error_of(expected).is_some() => {
                return diagnostic.with_help("`try_map` gives a list, or the first `Err`");
            }
            (Some(expected), _) => ("to_list", matches!(expected, Ty::List(_))),
            // Characters are as often collected into a string.
            (None, item) => ("to_list", *item != Ty::Char),
        };
        diagnostic
            .with_fix(
                format!("did you mean `{ours}`?"),
                self.span(self.place),
                ours,
            )
            .keep_fix_if(is_sure)
    }

    /// Whether the receiver is a list that something else may hold, as in `xs.collect()`.
    fn collects_existing_list(&self, call: &Call<'_>) -> bool {
        let Expr::MethodCall { receiver, .. } = self.code()[call.expr] else {
            return false;
        };
        // The library's methods that are declared to return a list make a new one.
        let is_new = matches!(self.types().resolution(receiver), Some(Resolution::Function(it))
            if self.db.is_library(it.function.module)
                && matches!(self.db.signature(it.function).result(), Ty::List(_)));
        matches!(call.receiver, Ty::List(_)) && !is_new
    }

    /// Whether a synonym counts characters in a body that slices strings, which goes by bytes.
    pub(super) fn mixes_units(&self, synonym: &str) -> bool {
        let is_string = |expr| *self.types().expr(expr) == Ty::String;
        let slices_string = |it: &Expr| matches!(*it, Expr::Index { base, .. } if is_string(base));
        synonym == COUNT_CHARS && self.code().exprs.values().any(slices_string)
    }

    /// Why a call with no arguments can go, and whether the program then surely means the same.
    fn why_needless(&self, call: &Call<'_>) -> Option<(&'static str, bool)> {
        let receiver = call.receiver;
        let no_borrowing = "values are shared freely, with no borrowing";
        let is_expected = call.expected.map(|it| it.same_head(receiver));
        let (why, is_sure) = match (call.name, receiver) {
            ("collect", Ty::List(element)) => {
                // Characters are as often collected into a string.
                let is_list = is_expected.unwrap_or(element[0] != Ty::Char);
                (
                    "methods such as `map` and `filter` return lists already",
                    is_list,
                )
            }
            ("cloned" | "copied", _) => (
                no_borrowing,
                !receiver.args().iter().any(|it| holds_object(self.db, it)),
            ),
            ("into", _) => (
                "nothing converts by itself",
                is_expected == Some(true) || *receiver == Ty::String,
            ),
            ("as_str", Ty::String) | ("as_slice", Ty::List(_)) | ("as_ref" | "borrow", _) => {
                (no_borrowing, true)
            }
            ("as_mut" | "borrow_mut", _) => (no_borrowing, holds_object(self.db, receiver)),
            ("iter" | "into_iter" | "peekable" | "by_ref", _)
                if self.db.lang().item_of(receiver).is_some() =>
            {
                ("this is an `Iter` already, and has `peek`", true)
            }
            ("unwrap", _) => ("this is neither an `Option` nor a `Result`", true),
            _ => return None,
        };
        Some((why, is_sure && is_expected != Some(false)))
    }

    /// Offers to delete `.name()`, with the line break before it.
    #[track_caller]
    fn remove_call(&self, diagnostic: Diagnostic, call: &Call<'_>, why: &str) -> Diagnostic {
        let title = format!("{why}: remove `.{}()`", call.name);
        let syntax = self
            .syntax(call.expr)
            .filter(|it| it.position() != Position::Callee);
        let receiver =
            syntax.and_then(|it| ast::MethodCallExpr::cast(it.syntax().clone())?.receiver());
        let Some(receiver) = receiver else {
            return diagnostic.with_help(title);
        };
        let whole = self.span(Place::Expr(call.expr));
        let range = TextRange::new(receiver.range().end(), whole.range.end());
        let has_comment = self.db.hir.file_text(whole.file)[range].contains('#');
        diagnostic
            .with_fix(title, Span { range, ..whole }, "")
            .keep_fix_if(!has_comment)
    }

    /// The method that gives the receiver as a list, if a list has the method that was called, and
    /// whether the result is surely of the kind that was meant.
    fn conversion_to_list(&self, call: &Call<'_>) -> Option<(&'static str, bool)> {
        let conversion = list_method(self.db, call.receiver)?;
        let list = Ty::list(match call.receiver {
            Ty::String => Ty::Char,
            Ty::Map(entry) => Ty::Tuple(entry.clone()),
            other => other.args().first().cloned().unwrap_or(Ty::Int),
        });
        let method = self.method_taking(&list, &self.members(&list), call.name, call.args)?;
        // That would change the copy.
        if changes_receiver(self.db, method) {
            return None;
        }
        let is_sure = match (call.receiver, call.name) {
            (Ty::Range, _) | (_, "any" | "all" | "count" | "fold") => true,
            (Ty::Adt(..) | Ty::Set(_), "sorted" | "sorted_by" | "sorted_by_key") => true,
            (Ty::String, name) => matches!(name, "enumerate" | "to_set"),
            (Ty::Set(_), name) => {
                matches!(name, "sum" | "min" | "max" | "join" | "find" | "enumerate")
            }
            _ => false,
        };
        Some((conversion, is_sure))
    }

    /// The method of this name, if it takes these arguments, or would after their own fixes.
    pub(super) fn method_taking(
        &self,
        receiver: &Ty,
        members: &[Member],
        name: &str,
        args: &[ExprIdx],
    ) -> Option<FunctionId> {
        self.taking(receiver, find(members, name)?, args)
    }

    /// The method behind `member`, if these arguments roughly fit its parameters.
    fn taking(&self, receiver: &Ty, member: &Member, args: &[ExprIdx]) -> Option<FunctionId> {
        let (MemberKind::Method, Definition::Function(method)) = (member.kind, member.def?) else {
            return None;
        };
        let (this, params) = self.db.signature(method).params().split_first()?;
        let known = |param: &'_ Ty| {
            let mut parts = this.args().iter().zip(receiver.args());
            let part = parts.find(|(declared, _)| *declared == param);
            match (part, param) {
                (Some((_, actual)), _) => actual.clone(),
                (None, Ty::Param(_)) => Ty::Error,
                (None, _) => param.clone(),
            }
        };
        let fits = |(param, &arg): (&Ty, &ExprIdx)| match (known(param), self.types().expr(arg)) {
            (Ty::Error | Ty::Var(_) | Ty::Param(_) | Ty::Dyn(..), _) | (_, Ty::Error) => true,
            (Ty::Float, Ty::Int) | (Ty::String, Ty::Char) => true,
            (param, arg) => param.same_head(arg),
        };
        let counts = self.db.required_count(method) - 1..=params.len();
        (counts.contains(&args.len()) && params.iter().zip(args).all(fits)).then_some(method)
    }

    /// Suggests the member that `name` is written most like. Among the library's, only a typo counts:
    /// `acos` is close to `cos`, and no use to someone who wants it.
    pub(super) fn suggest_spelling(
        &self,
        diagnostic: Diagnostic,
        name: &str,
        members: &[&Member],
    ) -> Diagnostic {
        let typos: Vec<_> = members
            .iter()
            .filter(|it| is_misspelling(name, &it.name))
            .collect();
        if let [meant] = typos[..] {
            let title = format!("did you mean `{}`?", meant.name);
            return diagnostic.with_fix(title, self.span(self.place), &*meant.name);
        }
        let is_own = |it: &Member| {
            (it.def.and_then(|it| it.module())).is_some_and(|it| !self.db.is_library(it))
        };
        let candidates = members
            .iter()
            .filter(|it| is_own(it) || is_misspelling(name, &it.name));
        match super::closest(name, candidates.map(|it| &*it.name)) {
            Some(meant) => diagnostic.with_help(format!("did you mean `{meant}`?")),
            None => diagnostic,
        }
    }

    /// A trait of this module or of one that it imports that declares a method of this name.
    fn trait_with(&self, name: &str) -> Option<TraitId> {
        let (hir, home) = (self.db.hir, self.body.module());
        let modules = [home].into_iter().chain(hir[home].imports.iter().copied());
        let traits = modules.flat_map(|module| &hir[module].items.traits);
        let mut methods = traits.flat_map(|it| &it.methods).map(|&it| &hir[it]);
        methods.find_map(|method| match method.owner {
            Owner::Trait(id) if method.name == name => Some(id),
            _ => None,
        })
    }
}

/// The method that gives, as a list, what `for` finds in a value of the type.
fn list_method(db: Db<'_>, ty: &Ty) -> Option<&'static str> {
    match ty {
        Ty::Range | Ty::Set(_) | Ty::Bytes => Some("to_list"),
        Ty::Map(_) => Some("entries"),
        Ty::String => Some("chars"),
        _ => db.lang().item_of(ty).map(|_| "to_list"),
    }
}

/// Whether a value of the type is, holds or may be something that is shared and can change.
pub(super) fn holds_object(db: Db<'_>, ty: &Ty) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    // The type parameters in an enum's fields stand for its arguments, which are looked at too.
    let is_generic = ty.has_params();
    while let Some(ty) = pending.pop() {
        match ty {
            Ty::Adt(adt, _) if db.hir[*adt].kind != AdtKind::Enum => return true,
            Ty::Adt(adt, args) => {
                pending.extend(args.iter());
                if seen.insert(*adt) {
                    let variants = (0..db.hir[*adt].variants.len() as u32)
                        .map(|index| VariantId { adt: *adt, index });
                    pending.extend(variants.flat_map(|it| db.fields(it).iter()));
                }
            }
            Ty::Tuple(parts) => pending.extend(parts.iter()),
            Ty::List(_)
            | Ty::Map(_)
            | Ty::Set(_)
            | Ty::Bytes
            | Ty::Dyn(..)
            | Ty::Var(_)
            | Ty::Error => {
                return true;
            }
            Ty::Int
            | Ty::Float
            | Ty::Bool
            | Ty::Char
            | Ty::String
            | Ty::Range
            | Ty::Fn(_)
            | Ty::Param(_) => {}
        }
    }
    is_generic
}
